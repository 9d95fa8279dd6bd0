/* Blocks are walked down their dominator tree. A value that may be used at the present place is
 * marked with the number of isolated operations around it. */
#include "ir/parser.h"
#include "lang/mlir/dominance.h"
#include "lang/mlir/validity.h"

typedef struct {
    IrTree *tree;
    bool only_edited;
    IrError *error;
    IrId root;
    uint32_t level, depth;
    IrIds visible;
    IrMap symbols;
} Verifier;

static void show(Verifier *v, IrId first) {
    IR_EACH (value, v->tree, first) {
        if (MLIR(Value, v->tree, value)->mark) continue;
        MLIR(Value, v->tree, value)->mark = v->level;
        ir_vec_push(&v->visible, value);
    }
}

static void hide_from(Verifier *v, uint32_t count) {
    while (v->visible.count > count) MLIR(Value, v->tree, ir_vec_pop(&v->visible))->mark = 0;
}

static void show_results(Verifier *v, IrId first) {
    IR_EACH (op, v->tree, first)
        if (ir_kind(v->tree, op) == MLIR_Operation) show(v, MLIR(Operation, v->tree, op)->results);
}

static bool refuse_use(Verifier *v, IrId use) {
    IrTree *tree = v->tree;
    IrId value = mlir_target(tree, use), top = value, op = ir_parent(tree, use);
    while (top && top != v->root) top = ir_parent(tree, top);
    const char *why =
        MLIR(Value, tree, value)->mark ? "is defined outside the function that uses it"
        : top                          ? "is not defined on every path to this use"
              : "has no definition here: its operation was removed, or never attached";
    IrAtom name = MLIR(Value, tree, value)->name;
    return ir_fail(v->error, ir_location(tree, use), "%.60s, an operand of %.100s, %s",
                   name ? ir_atom_text(tree, name).data : "a new value", ir_type_name(tree, op),
                   why);
}

static bool verify_successors(Verifier *v, IrId op) {
    IrTree *tree = v->tree;
    IR_EACH (successor, tree, MLIR(Operation, tree, op)->successors) {
        IrId block = mlir_target(tree, successor), region = ir_parent(tree, ir_parent(tree, op));
        const char *why = ir_next(tree, op) ? "must be the last operation of its block"
                          : ir_parent(tree, block) != region
                              ? "branches to a block that is not in its region"
                          : !ir_prev(tree, block) ? "branches to the entry block of its region"
                                                  : nullptr;
        if (why)
            return ir_fail(v->error, ir_location(tree, op), "%.100s %s", ir_type_name(tree, op),
                           why);
    }
    return true;
}

/* A region that a snippet took over must suit its new owner too. */
static bool verify_snippet(Verifier *v, IrId op) {
    IrId owner = ir_next(v->tree, op) ? 0 : mlir_owner(v->tree, op);
    return !(mlir_is_from_snippet(v->tree, op) || mlir_is_from_snippet(v->tree, owner)) ||
           (mlir_check_alone(v->tree, op, v->error) &&
            mlir_check_relations(v->tree, op, &v->symbols, v->error));
}

static bool verify_region(Verifier *v, IrId region, bool may_be_graph);

static bool verify_regions(Verifier *v, IrId op) {
    unsigned traits = mlir_info(v->tree, op)->traits;
    bool is_isolated = traits & MLIR_ISOLATED, right = true;
    if (is_isolated && v->only_edited && !ir_has(v->tree, op, IR_DIRTY)) return true;
    if (v->depth == IR_NESTING_LIMIT)
        return ir_fail(v->error, ir_location(v->tree, op),
                       "nested too deeply: the limit is %d levels", IR_NESTING_LIMIT);
    v->depth++;
    v->level += is_isolated;
    IR_EACH (region, v->tree, MLIR(Operation, v->tree, op)->regions)
        right = right && verify_region(v, region, traits & MLIR_GRAPH);
    v->level -= is_isolated;
    v->depth--;
    return right;
}

static bool verify_operation(Verifier *v, IrId id) {
    const MlirOperation *op = MLIR(Operation, v->tree, id);
    IR_EACH (use, v->tree, op->operands)
        if (MLIR(Value, v->tree, mlir_target(v->tree, use))->mark != v->level)
            return refuse_use(v, use);
    bool is_checked = !v->only_edited || ir_has(v->tree, id, IR_DIRTY);
    if (!verify_successors(v, id) || (is_checked && !mlir_check_format(v->tree, id, v->error)) ||
        (v->only_edited && !verify_snippet(v, id)) || (op->regions && !verify_regions(v, id)))
        return false;
    show(v, op->results);
    return true;
}

static bool verify_items(Verifier *v, IrId first) {
    IR_EACH (op, v->tree, first)
        if (ir_kind(v->tree, op) == MLIR_Operation && !verify_operation(v, op)) return false;
    return true;
}

/* A block that cannot be reached may use any value of its region. */
static bool verify_unreachable(Verifier *v, IrId region, const MlirBlockOrder *order) {
    IrTree *tree = v->tree;
    IrMap reached = {};
    bool right = true;
    for (uint32_t i = 0; i < order->count; i++) ir_map_set(&reached, order->items[i].block, true);
    IR_EACH (block, tree, MLIR(Region, tree, region)->blocks) {
        show(v, MLIR(Block, tree, block)->arguments);
        show_results(v, MLIR(Block, tree, block)->operations);
    }
    IR_EACH (block, tree, MLIR(Region, tree, region)->blocks)
        right = right && (ir_map_get(&reached, block) ||
                          verify_items(v, MLIR(Block, tree, block)->operations));
    ir_map_free(&reached);
    return right;
}

static bool verify_region(Verifier *v, IrId region, bool may_be_graph) {
    IrTree *tree = v->tree;
    uint32_t outer = v->visible.count, count = mlir_count(tree, MLIR(Region, tree, region)->blocks);
    MlirBlockOrder order = {};
    IR_VEC(uint32_t) scopes = {};
    bool right = true;
    mlir_order_blocks(tree, region, &order);
    for (uint32_t i = 0; i < order.count && right; i++) {
        const MlirBlock *block = MLIR(Block, tree, order.items[i].block);
        while (scopes.count > order.items[i].depth) hide_from(v, ir_vec_pop(&scopes));
        ir_vec_push(&scopes, v->visible.count);
        show(v, block->arguments);
        if (may_be_graph && count == 1) show_results(v, block->operations);
        right = verify_items(v, block->operations);
    }
    if (right && order.count < count) right = verify_unreachable(v, region, &order);
    hide_from(v, outer);
    ir_vec_free(&order);
    ir_vec_free(&scopes);
    return right;
}

bool mlir_verify(IrTree *tree, IrId root, bool only_edited, IrError *error) {
    if (only_edited && !ir_has(tree, root, IR_DIRTY)) return true;
    bool is_file = ir_kind(tree, root) == MLIR_File;
    if (!is_file && ir_kind(tree, root) != MLIR_Operation)
        return ir_fail(error, ir_location(tree, root),
                       "a program is a File or an operation, not a %s", ir_type_name(tree, root));
    ir_settle(tree, root);
    Verifier v = {tree, only_edited, error, root, .level = 1};
    if (is_file) show_results(&v, MLIR(File, tree, root)->body);
    bool right =
        is_file ? verify_items(&v, MLIR(File, tree, root)->body) : verify_operation(&v, root);
    right = right && (!only_edited || mlir_check_callers(tree, root, &v.symbols, error));
    hide_from(&v, 0);
    ir_vec_free(&v.visible);
    ir_map_free(&v.symbols);
    return right;
}

bool mlir_report_faults(IrTree *tree, IrId root) {
    IrError error;
    if (!mlir_verify(tree, root, false, &error))
        return ir_report(tree, IR_ERROR, error.span, error.message), false;
    IrMap symbols = {};
    bool right = true;
    for (IrId id = root; id; id = ir_following(tree, root, id, true)) {
        if (ir_kind(tree, id) != MLIR_Operation ||
            (mlir_check_alone(tree, id, &error) &&
             mlir_check_relations(tree, id, &symbols, &error)))
            continue;
        ir_report(tree, IR_ERROR, error.span, error.message);
        right = false;
    }
    ir_map_free(&symbols);
    return right;
}
