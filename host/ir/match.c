/* Matching a pattern. Each function also matches all that remains after its own part, so that a
 * `$$$NAME` can give items back when something later, at any depth, fails. */
#include "base/scan.h"
#include "ir/copy.h"
#include "ir/language.h"
#include "ir/pattern.h"
#include "ir/trivia.h"

typedef struct {
    IrId first, owner;
    uint32_t count;
    IrAtom value;
    IrId named; /* an IR_KEYED list of the pattern, whose keys the run passes over */
} Binding;

typedef struct {
    IrTree *tree;
    const IrPattern *pattern;
    uint64_t bound; /* a bit for each hole */
    IrId end;       /* the sibling after what the whole pattern matched */
    Binding bindings[IR_NAME_LIMIT];
} Matcher;

/* A pair of nodes whose chains, from `chain` on, remain to be matched. */
typedef struct Rest {
    IrId wanted, found;
    unsigned chain;
    const struct Rest *outer;
    bool is_keyed; /* the chain before `chain` */
} Rest;

IrAtom ir_name_of(IrTree *tree, IrId node) {
    const IrType *type = ir_type(tree, node);
    if (ir_kind(tree, node) == IR_SCALAR && ir_is_string(tree, ir_slots(tree, node)[0]))
        return ir_slots(tree, node)[0];
    bool is_name = type->field_count && type->fields[0].kind == IR_STRING &&
                   !ir_first_child(tree, node) && !(type->options & IR_VERBATIM);
    return is_name ? ir_value(tree, node, 0) : IR_ABSENT;
}

static IrAtom name_bound(IrTree *tree, Binding binding) {
    return binding.value ? binding.value : ir_name_of(tree, ir_real(tree, binding.first));
}

IrId ir_keyed_item(const IrTree *tree, IrId first, IrId like) {
    IrAtom key = ir_slots(tree, ir_real(tree, like))[0];
    IrId item = ir_last(tree, first);
    while (item && ir_slots(tree, ir_real(tree, item))[0] != key) item = ir_prev(tree, item);
    return item;
}

/* The item of a run after `item`; or its first, after 0. */
static IrId next_of(const IrTree *tree, const Binding *run, IrId item) {
    item = item ? ir_next(tree, item) : run->first;
    while (run->named && item && ir_keyed_item(tree, run->named, item)) item = ir_next(tree, item);
    return item;
}

static bool are_alike(IrTree *tree, IrId a, IrId b) {
    const IrPatternRules *rules = ir_language_of(tree, a)->patterns;
    return rules && rules->are_alike ? rules->are_alike(tree, a, b)
                                     : ir_equals(tree, a, b, nullptr);
}

static bool same_binding(IrTree *tree, Binding a, Binding b) {
    if (a.value || b.value) return name_bound(tree, a) == name_bound(tree, b);
    if (a.count != b.count) return false;
    for (IrId x = 0, y = 0; a.count--;) {
        x = next_of(tree, &a, x);
        y = next_of(tree, &b, y);
        if (!are_alike(tree, ir_real(tree, x), ir_real(tree, y))) return false;
    }
    return true;
}

static bool bind(Matcher *m, const IrHole *hole, Binding binding) {
    size_t index = (size_t)(hole - m->pattern->holes.items);
    if (!hole->name.length) return true;
    if (m->bound >> index & 1) return same_binding(m->tree, m->bindings[index], binding);
    m->bound |= (uint64_t)1 << index;
    m->bindings[index] = binding;
    return true;
}

static bool match_values(Matcher *m, IrId wanted, IrId found) {
    const IrType *type = ir_type(m->tree, wanted);
    for (unsigned i = 0; i < type->field_count; i++) {
        const IrField *field = &type->fields[i];
        if (ir_field_holds_nodes(field)) continue;
        const IrHole *hole =
            field->kind != IR_FLAG ? ir_value_hole(m->pattern, wanted, i) : nullptr;
        IrAtom value = hole ? ir_value(m->tree, found, i) : IR_ABSENT;
        if (hole ? !value || !bind(m, hole, (Binding){.value = value})
                 : !ir_values_equal(m->tree, wanted, found, field))
            return false;
    }
    return true;
}

static bool match_items(Matcher *m, IrId wanted, IrId found, const Rest *rest);

/* Goes on with the next chain of `rest`, or else after that pair of nodes. */
static bool match_rest(Matcher *m, const Rest *rest) {
    const IrTree *tree = m->tree;
    const IrType *type = ir_type(tree, rest->wanted);
    if (rest->chain == type->chain_count)
        return match_items(m, ir_next(tree, rest->wanted), ir_next(tree, rest->found), rest->outer);
    Rest after = *rest;
    unsigned field = type->chains[after.chain++];
    if (type->fields[field].options & IR_DERIVED) return match_rest(m, &after);
    after.is_keyed = type->fields[field].options & IR_KEYED;
    return match_items(m, ir_slots(tree, rest->wanted)[field],
                       ir_slots(tree, ir_real(tree, rest->found))[field], &after);
}

static bool fills(const IrTree *tree, IrId hole, IrId found) {
    return !(ir_type(tree, hole)->options & IR_SPECIFIC) ||
           ir_kind(tree, hole) == ir_kind(tree, ir_real(tree, found));
}

static bool match_run(Matcher *m, const IrHole *hole, IrId wanted, IrId found, const Rest *rest) {
    IrId after = ir_next(m->tree, wanted);
    Binding run = {.first = found, .owner = rest ? ir_real(m->tree, rest->found) : 0};
    for (uint64_t bound = m->bound;;
         m->bound = bound, run.count++, found = ir_next(m->tree, found)) {
        if ((after || !found) && bind(m, hole, run) && match_items(m, after, found, rest))
            return true;
        if (!found || !fills(m->tree, wanted, found)) return false;
    }
}

/* Each item of an IR_KEYED list is looked up, wherever the one before it was found. */
static bool match_keyed(Matcher *m, IrId wanted, const Rest *rest) {
    const IrTree *tree = m->tree;
    if (!wanted) return match_rest(m, rest);
    unsigned field = ir_node(tree, wanted)->field;
    IrId first = ir_slots(tree, ir_real(tree, rest->found))[field],
         named = ir_slots(tree, rest->wanted)[field];
    const IrHole *hole = ir_hole(m->pattern, wanted);
    if (!hole && ir_keyed_item(tree, named, wanted) != wanted)
        return match_keyed(m, ir_next(tree, wanted), rest);
    if (!hole) {
        IrId found = ir_keyed_item(tree, first, wanted);
        return found && match_rest(m, &(Rest){wanted, found, 0, rest});
    }
    Binding others = {first, .named = named};
    for (IrId item = 0; (item = next_of(tree, &others, item));) others.count++;
    return bind(m, hole, others) && match_keyed(m, ir_next(tree, wanted), rest);
}

static bool match_items(Matcher *m, IrId wanted, IrId found, const Rest *rest) {
    const IrTree *tree = m->tree;
    if (rest && rest->is_keyed) return match_keyed(m, wanted, rest);
    if (!wanted && !rest) m->end = found;
    if (!wanted) return !rest || (!found && match_rest(m, rest));
    const IrHole *hole = ir_hole(m->pattern, wanted);
    if (hole && hole->many) return match_run(m, hole, wanted, found, rest);
    if (!found || (rest && ir_node(tree, wanted)->field != ir_node(tree, found)->field))
        return false;
    IrId real = ir_real(tree, found);
    if (hole)
        return (ir_kind(tree, real) != IR_SCALAR || ir_kind(tree, wanted) == IR_SCALAR) &&
               fills(tree, wanted, found) && bind(m, hole, (Binding){.first = found, .count = 1}) &&
               match_items(m, ir_next(tree, wanted), ir_next(tree, found), rest);
    return ir_node(tree, wanted)->type == ir_node(tree, real)->type &&
           match_values(m, wanted, real) && match_rest(m, &(Rest){wanted, found, 0, rest});
}

/* The text of a run that is a whole list; for an empty one, the place before its
 * closing bracket. */
static IrSpan filling_of(const IrTree *tree, Binding run, IrId last) {
    if (run.count) {
        bool whole = !ir_prev(tree, run.first) && !ir_next(tree, last);
        return whole ? (IrSpan){ir_place(tree, run.first).from, ir_place(tree, last).to}
                     : (IrSpan){};
    }
    uint32_t end = ir_node(tree, run.owner)->span.to;
    if (!end || run.first || !ir_is_one_of(ir_text_base(tree)[end - 1], ")]}")) return (IrSpan){};
    return (IrSpan){end - 1, end - 1};
}

static void deliver(const Matcher *m, IrId node, IrCaptures *captures) {
    const IrTree *tree = m->tree;
    captures->list.count = captures->nodes.count = 0;
    for (IrId id = node; id != m->end; id = ir_next(tree, id)) ir_vec_push(&captures->nodes, id);
    captures->matched = captures->nodes.count;
    for (uint32_t i = 0; i < m->pattern->holes.count; i++) {
        if (!(m->bound >> i & 1)) continue;
        Binding binding = m->bindings[i];
        IrCapture capture = {
            m->pattern->holes.items[i], binding.value, captures->nodes.count, binding.count, {}};
        IrId last = 0;
        for (uint32_t n = 0; n < binding.count; n++) {
            last = next_of(tree, &binding, last);
            ir_vec_push(&captures->nodes, ir_real(tree, last));
        }
        if (capture.hole.many && !binding.named) capture.filling = filling_of(tree, binding, last);
        ir_vec_push(&captures->list, capture);
    }
}

bool ir_pattern_match(IrTree *tree, const IrPattern *pattern, IrId node, IrCaptures *captures) {
    const IrPatternRules *rules = pattern->schema->language->patterns;
    if (pattern->type_name && ir_slots(tree, node)[0] != pattern->type_name) return false;
    if (rules && rules->match) return rules->match(tree, pattern, node, captures);
    Matcher m;
    m.tree = tree;
    m.pattern = pattern;
    for (uint32_t i = 0; i < pattern->matching_count; i++) {
        IrReading reading = pattern->readings[i];
        IrCategories expression = pattern->schema->expression;
        if (tree->hides_dialect && reading.goal >= pattern->schema->language->dialect_goal)
            continue;
        m.bound = m.end = 0;
        if (!match_items(&m, reading.first, node, nullptr)) continue;
        /* The `b` of `a.b` is spelt like the expression `b`, but is none. */
        if (reading.goal == IR_GOAL_EXPRESSION && expression &&
            !(ir_categories(tree, node) & expression))
            continue;
        deliver(&m, node, captures);
        return true;
    }
    return false;
}

const IrCapture *ir_capture_named(const IrCaptures *captures, IrText name) {
    for (uint32_t i = 0; i < captures->list.count; i++)
        if (ir_text_equals(captures->list.items[i].hole.name, name))
            return &captures->list.items[i];
    return nullptr;
}

void ir_captures_free(IrCaptures *captures) {
    ir_vec_free(&captures->list);
    ir_vec_free(&captures->nodes);
}
