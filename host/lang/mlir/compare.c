/* Two trees are walked in step, and each definition is marked with its partner. A use whose target
 * has no partner yet is looked at again at the end. */
#include "lang/mlir/syntax.h"

typedef struct {
    IrId a, b;
} Pair;

typedef struct {
    IrTree *tree;
    bool with_locations;
    IR_VEC(Pair) lists; /* the first items of lists still to be compared */
    IR_VEC(Pair) uses;
    IrIds marked;
    Pair last;
} Comparison;

static void push(Comparison *c, IrId a, IrId b) {
    if (a || b) ir_vec_push(&c->lists, (Pair){a, b});
}

static void pair_up(Comparison *c, IrId a, IrId b) {
    MLIR(Value, c->tree, a)->mark = b;
    ir_vec_push(&c->marked, a);
}

static bool same_values(Comparison *c, IrId a, IrId b) {
    IrTree *tree = c->tree;
    for (; a && b; a = ir_next(tree, a), b = ir_next(tree, b)) {
        const MlirValue *x = MLIR(Value, tree, ir_real(tree, a)),
                        *y = MLIR(Value, tree, ir_real(tree, b));
        if (!mlir_same_text(tree, x->tpe, y->tpe) || (c->with_locations && x->loc != y->loc))
            return false;
        pair_up(c, ir_real(tree, a), ir_real(tree, b));
    }
    return !a && !b;
}

static bool same_uses(Comparison *c, IrId a, IrId b) {
    const IrTree *tree = c->tree;
    for (; a && b; a = ir_next(tree, a), b = ir_next(tree, b))
        if (MLIR(Value, tree, mlir_target(tree, a))->mark != mlir_target(tree, b))
            ir_vec_push(&c->uses, (Pair){a, b});
    return !a && !b;
}

static bool same_attribute(IrTree *tree, IrId a, IrId b) {
    const MlirAttribute *x = MLIR(Attribute, tree, a), *y = MLIR(Attribute, tree, b);
    return x->name == y->name && mlir_same_text(tree, x->source, y->source);
}

/* In any order, though mostly in the same. */
static bool same_attributes(IrTree *tree, IrId a, IrId b) {
    uint32_t count = mlir_count(tree, b);
    if (mlir_count(tree, a) != count) return false;
    for (IrId other = b; a; a = ir_next(tree, a)) {
        bool found = false;
        for (uint32_t left = count; left && !found; left--) {
            found = same_attribute(tree, a, other);
            other = ir_next(tree, other) ? ir_next(tree, other) : b;
        }
        if (!found) return false;
    }
    return true;
}

static bool same_operation(Comparison *c, const MlirOperation *a, const MlirOperation *b) {
    push(c, a->regions, b->regions);
    return a->name == b->name && (!c->with_locations || a->loc == b->loc) &&
           same_values(c, a->results, b->results) && same_uses(c, a->operands, b->operands) &&
           same_uses(c, a->successors, b->successors) &&
           same_attributes(c->tree, a->attrs, b->attrs);
}

static bool same_node(Comparison *c, IrId a, IrId b) {
    IrTree *tree = c->tree;
    c->last = (Pair){a, b};
    if (ir_node(tree, a)->type != ir_node(tree, b)->type) return false;
    switch (ir_kind(tree, a)) {
    case MLIR_Operation:
        return same_operation(c, MLIR(Operation, tree, a), MLIR(Operation, tree, b));
    case MLIR_Block:
        pair_up(c, a, b);
        push(c, MLIR(Block, tree, a)->operations, MLIR(Block, tree, b)->operations);
        return same_values(c, MLIR(Block, tree, a)->arguments, MLIR(Block, tree, b)->arguments);
    case MLIR_File:
    case MLIR_Region: return push(c, ir_slots(tree, a)[0], ir_slots(tree, b)[0]), true;
    case MLIR_Alias:
    case MLIR_Attribute: return same_attribute(tree, a, b);
    case MLIR_Value: return a == b;
    default: return ir_slots(tree, a)[0] == ir_slots(tree, b)[0];
    }
}

static bool same_trees(Comparison *c, IrId a, IrId b) {
    IrTree *tree = c->tree;
    if (!same_node(c, a, b)) return false;
    while (c->lists.count) {
        Pair pair = ir_vec_pop(&c->lists);
        if (!pair.a || !pair.b) return false;
        push(c, ir_next(tree, pair.a), ir_next(tree, pair.b));
        if (!same_node(c, ir_real(tree, pair.a), ir_real(tree, pair.b))) return false;
    }
    for (uint32_t i = 0; i < c->uses.count; i++) {
        c->last = c->uses.items[i];
        IrId target = mlir_target(tree, c->last.a), partner = MLIR(Value, tree, target)->mark;
        if ((partner ? partner : target) != mlir_target(tree, c->last.b)) return false;
    }
    return true;
}

static bool compare(Comparison *c, IrId a, IrId b) {
    bool same = same_trees(c, a, b);
    for (uint32_t i = 0; i < c->marked.count; i++)
        MLIR(Value, c->tree, c->marked.items[i])->mark = 0;
    ir_vec_free(&c->lists);
    ir_vec_free(&c->uses);
    ir_vec_free(&c->marked);
    return same;
}

bool mlir_equals(IrTree *tree, IrId a, IrId b, IrId where[2]) {
    /* An operation that is a root reads back as a file of one. */
    if (a == tree->root && ir_kind(tree, a) == MLIR_Operation &&
        ir_type(tree, b) == &ir_type(tree, a)->schema->types[MLIR_File] &&
        mlir_count(tree, MLIR(File, tree, b)->body) == 1)
        b = MLIR(File, tree, b)->body;
    Comparison comparison = {tree, .with_locations = true};
    bool same = compare(&comparison, a, b);
    if (!same && where) where[0] = comparison.last.a, where[1] = comparison.last.b;
    return same;
}

bool mlir_equals_but_for_locations(IrTree *tree, IrId a, IrId b) {
    return compare(&(Comparison){tree}, a, b);
}
