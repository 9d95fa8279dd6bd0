/* Builds a graph in the order of the code. Every edge but a loop's goes forwards, so whether a
 * block can be reached is known by the time it is placed. */
#include "analysis/flow_rules.h"
#include "ir/edit.h"

typedef enum { VISIT, TEST, EMIT, PLACE, JUMP, FORK, BRANCH, ENTER, LEAVE, ESCAPE, RESUME } Action;

typedef struct {
    Action action;
    IrId node;
    IrBlockId block, other;
    IrEscape escape;
    IrFlowRegion region; /* its label is an escape's too */
} Step;

/* An escape that is waiting for the end of a `finally`. */
typedef struct {
    IrBlockId finally;
    IrEscape escape;
    IrAtom label;
} Waiting;

struct IrFlowBuilder {
    IrTree *tree;
    const IrFlowRules *rules;
    IrFlow *flow;
    IrBlockId current, exit; /* `current` is 0 after a jump */
    uint32_t catchers;       /* open regions that a throw would enter */
    IR_VEC(Step) steps;
    IR_VEC(IrFlowRegion) regions;
    IR_VEC(Waiting) waiting;
};

/* What the language calls. */

static void add(IrFlowBuilder *b, Step step) { ir_vec_push(&b->steps, step); }

IrBlockId ir_flow_block(IrFlowBuilder *b) {
    ir_vec_push(&b->flow->blocks, (IrBlock){});
    return b->flow->blocks.count - 1;
}

void ir_flow_visit(IrFlowBuilder *b, IrId node) {
    if (node) add(b, (Step){VISIT, node});
}
void ir_flow_visit_all(IrFlowBuilder *b, IrId first) {
    IR_EACH (node, b->tree, first) ir_flow_visit(b, node);
}
void ir_flow_test(IrFlowBuilder *b, IrId node, IrBlockId yes, IrBlockId no) {
    if (node) add(b, (Step){TEST, node, yes, no});
}
void ir_flow_emit(IrFlowBuilder *b, IrId node) {
    if (node) add(b, (Step){EMIT, node});
}
void ir_flow_place(IrFlowBuilder *b, IrBlockId block) { add(b, (Step){PLACE, .block = block}); }
void ir_flow_jump(IrFlowBuilder *b, IrBlockId block) { add(b, (Step){JUMP, .block = block}); }
void ir_flow_fork(IrFlowBuilder *b, IrBlockId block) { add(b, (Step){FORK, .block = block}); }
void ir_flow_enter(IrFlowBuilder *b, IrFlowRegion region) {
    add(b, (Step){ENTER, .region = region});
}
void ir_flow_leave(IrFlowBuilder *b) { add(b, (Step){LEAVE}); }
void ir_flow_escape(IrFlowBuilder *b, IrEscape escape, IrAtom label) {
    add(b, (Step){ESCAPE, .escape = escape, .region.label = label});
}
void ir_flow_resume(IrFlowBuilder *b, IrBlockId finally) {
    add(b, (Step){RESUME, .block = finally});
}

/* Blocks and edges. */

static IrBlock *block_at(const IrFlowBuilder *b, IrBlockId id) {
    return &b->flow->blocks.items[id];
}

static void add_edge(IrFlowBuilder *b, IrBlockId to) {
    IrBlock *from = block_at(b, b->current), *target = block_at(b, to);
    if (!b->current || (from->successors.count && ir_vec_last(&from->successors) == to)) return;
    ir_vec_push(&from->successors, to);
    ir_vec_push(&target->predecessors, b->current);
    target->is_reachable |= from->is_reachable;
}

static void place(IrFlowBuilder *b, IrBlockId id) {
    add_edge(b, id);
    ir_vec_push(&b->flow->order, b->current = id);
    block_at(b, id)->number = b->flow->order.count;
    block_at(b, id)->first_node = b->flow->nodes.count;
}

/* The block for what comes next: the current one, unless that has ended. */
static IrBlockId open_block(IrFlowBuilder *b) {
    if (!b->current || block_at(b, b->current)->successors.count) place(b, ir_flow_block(b));
    return b->current;
}

static void wait_for(IrFlowBuilder *b, Waiting escape) {
    for (uint32_t i = b->waiting.count; i--;)
        if (!memcmp(&b->waiting.items[i], &escape, sizeof escape)) return;
    if (block_at(b, b->current)->is_reachable) ir_vec_push(&b->waiting, escape);
}

static IrBlockId first_loop_from(const IrFlowBuilder *b, uint32_t index) {
    while (index < b->regions.count && !b->regions.items[index].on_continue) index++;
    return index < b->regions.count ? b->regions.items[index].on_continue : 0;
}

/* The region that catches an escape, as an index + 1; or 0 if it leaves the unit. */
static uint32_t find_catcher(const IrFlowBuilder *b, IrEscape escape, IrAtom label,
                             IrBlockId *target) {
    for (uint32_t i = b->regions.count; i--;) {
        IrFlowRegion region = b->regions.items[i];
        *target = escape == IR_THROW      ? region.on_throw
                  : region.label != label ? 0
                  : escape == IR_BREAK    ? region.on_break
                  : escape != IR_CONTINUE ? 0
                  : label                 ? first_loop_from(b, i)
                                          : region.on_continue;
        while (*target && escape == IR_CONTINUE && b->regions.items[i].on_continue != *target) i++;
        if (*target) return i + 1;
    }
    *target = b->exit;
    return 0;
}

static void add_escape(IrFlowBuilder *b, IrEscape escape, IrAtom label) {
    IrBlockId target;
    uint32_t catcher = find_catcher(b, escape, label, &target);
    for (uint32_t i = b->regions.count; i-- > catcher;) {
        if (!b->regions.items[i].finally) continue;
        wait_for(b, (Waiting){target = b->regions.items[i].finally, escape, label});
        break;
    }
    add_edge(b, target);
}

static void resume(IrFlowBuilder *b, IrBlockId finally) {
    bool falls_out = false;
    for (uint32_t i = b->waiting.count; i--;) {
        Waiting each = b->waiting.items[i];
        if (each.finally != finally) continue;
        b->waiting.items[i] = ir_vec_pop(&b->waiting);
        if (each.escape == IR_FALL_OUT) falls_out = true;
        else add_escape(b, each.escape, each.label);
    }
    if (!falls_out) b->current = 0;
}

/* Steps. */

static void emit(IrFlowBuilder *b, IrId node) {
    if (b->catchers && b->rules->may_throw(b->tree, node))
        open_block(b), add_escape(b, IR_THROW, 0);
    block_at(b, open_block(b))->node_count++;
    ir_vec_push(&b->flow->nodes, node);
}

static void expand(IrFlowBuilder *b, Step step) {
    IrTree *tree = b->tree;
    if (step.action == TEST) {
        if (b->rules->test(b, tree, step.node, step.block, step.other)) return;
        ir_flow_visit(b, step.node);
        add(b, (Step){BRANCH, .block = step.block, .other = step.other});
        return;
    }
    if (ir_is_statement(tree, step.node)) {
        IrFlowStart start = {step.node, open_block(b)};
        ir_vec_push(&b->flow->starts, start);
    }
    if (ir_kind(tree, step.node) < IR_FIRST_KIND || b->rules->visit(b, tree, step.node)) return;
    if (!b->rules->is_unit(tree, step.node))
        IR_EACH_CHILD (child, tree, step.node) ir_flow_visit(b, child);
    ir_flow_emit(b, step.node);
}

static void count_catcher(IrFlowBuilder *b, int change) {
    if (ir_vec_last(&b->regions).on_throw || ir_vec_last(&b->regions).finally)
        b->catchers += (uint32_t)change;
}

static void carry_out(IrFlowBuilder *b, Step step) {
    switch (step.action) {
    case VISIT:
    case TEST: expand(b, step); break;
    case EMIT: emit(b, step.node); break;
    case PLACE: place(b, step.block); break;
    case FORK: add_edge(b, step.block); break;
    case BRANCH: add_edge(b, step.block), add_edge(b, step.other), b->current = 0; break;
    case JUMP: add_edge(b, step.block), b->current = 0; break;
    case ESCAPE: add_escape(b, step.escape, step.region.label), b->current = 0; break;
    case ENTER: ir_vec_push(&b->regions, step.region), count_catcher(b, 1); break;
    case LEAVE: count_catcher(b, -1), b->regions.count--; break;
    case RESUME: resume(b, step.block); break;
    }
}

/* The steps are a stack, so those just added are turned round. */
static void reverse_from(IrFlowBuilder *b, uint32_t first) {
    for (uint32_t last = b->steps.count; first + 1 < last; first++, last--) {
        Step step = b->steps.items[first];
        b->steps.items[first] = b->steps.items[last - 1];
        b->steps.items[last - 1] = step;
    }
}

/* Structured code has no way into a loop but its head, so one pass forwards is enough. Taking the
 * latest predecessor first keeps a long `else if` linear. */
static void find_dominators(IrFlow *flow) {
    IrBlock *blocks = flow->blocks.items;
    for (uint32_t i = 1; i < flow->order.count; i++) {
        IrBlock *block = &blocks[flow->order.items[i]];
        for (uint32_t j = block->predecessors.count; j--;) {
            IrBlockId other = block->predecessors.items[j], *found = &block->dominator;
            if (!blocks[other].is_reachable || blocks[other].number >= block->number) continue;
            while (*found && *found != other) {
                IrBlockId *later = blocks[*found].number > blocks[other].number ? found : &other;
                *later = blocks[*later].dominator;
            }
            *found = other;
        }
    }
}

void ir_flow_build(IrTree *tree, IrId unit, IrFlow *flow) {
    ir_settle(tree, unit);
    *flow = (IrFlow){unit};
    IrFlowBuilder b = {tree, ir_language_of(tree, unit)->flow, flow};
    ir_flow_block(&b);
    b.exit = ir_flow_block(&b);
    place(&b, ir_flow_block(&b));
    block_at(&b, b.current)->is_reachable = true;
    b.rules->open(&b, tree, unit);
    for (uint32_t first = 0; reverse_from(&b, first), b.steps.count;) {
        Step step = ir_vec_pop(&b.steps);
        first = b.steps.count;
        carry_out(&b, step);
    }
    place(&b, b.exit);
    find_dominators(flow);
    ir_vec_free(&b.steps);
    ir_vec_free(&b.regions);
    ir_vec_free(&b.waiting);
}

void ir_flow_free(IrFlow *flow) {
    for (uint32_t i = 0; i < flow->blocks.count; i++) {
        ir_vec_free(&flow->blocks.items[i].successors);
        ir_vec_free(&flow->blocks.items[i].predecessors);
    }
    ir_vec_free(&flow->blocks);
    ir_vec_free(&flow->order);
    ir_vec_free(&flow->nodes);
    ir_vec_free(&flow->starts);
}

IrId ir_flow_unit(const IrTree *tree, IrId node, IrError *error) {
    const IrLanguage *language = ir_language_of(tree, node);
    if (!language->flow)
        return ir_fail(error, ir_location(tree, node), "%s has no control flow", language->name);
    while (ir_parent(tree, node) && !language->flow->is_unit(tree, node))
        node = ir_parent(tree, node);
    return node;
}

static void add_unreachable(IrTree *tree, IrId unit, IrIds *out) {
    IrFlow flow;
    IrMap is_dead = {};
    ir_flow_build(tree, unit, &flow);
    for (uint32_t i = 0; i < flow.starts.count; i++) {
        IrFlowStart start = flow.starts.items[i];
        if (flow.blocks.items[start.block].is_reachable) continue;
        IrId outer = ir_parent(tree, start.node);
        while (outer && !ir_is_statement(tree, outer)) outer = ir_parent(tree, outer);
        if (!outer || !ir_map_get(&is_dead, outer)) ir_vec_push(out, start.node);
        ir_map_set(&is_dead, start.node, 1);
    }
    ir_map_free(&is_dead);
    ir_flow_free(&flow);
}

bool ir_flow_unreachable(IrTree *tree, IrId root, IrIds *out, IrError *error) {
    if (!ir_flow_unit(tree, root, error)) return false;
    const IrFlowRules *rules = ir_language_of(tree, root)->flow;
    for (IrId id = root; id; id = ir_following(tree, root, id, true))
        if (id == root || rules->is_unit(tree, id)) add_unreachable(tree, id, out);
    return true;
}
