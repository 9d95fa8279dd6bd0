#include "ir/copy.h"

#include "ir/language.h"
#include "ir/layout.h"
#include "ir/trivia.h"

typedef struct {
    IrId a, b;
} Pair;

typedef IR_VEC(Pair) Pairs;

enum { COPIED_FLAGS = IR_NEW | IR_EDITED | IR_DIRTY | IR_MOVED | IR_GROUPED | IR_WRAPPED };

static IrId copy_one(IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    IrId copy = ir_node_new(tree, type, ir_node(tree, id)->span);
    ir_node(tree, copy)->flags = (ir_node(tree, id)->flags & COPIED_FLAGS) | IR_DRAFT | IR_LOOSE;
    for (unsigned i = 0; i < type->field_count; i++)
        if (!ir_field_holds_nodes(&type->fields[i]))
            ir_slots(tree, copy)[i] = ir_slots(tree, id)[i];
    if (ir_has(tree, id, IR_HAS_EXTRA)) {
        IrExtra extra = *ir_extra(tree, id);
        *ir_extra_for_writing(tree, copy) = extra;
    }
    return copy;
}

static IrId copy_subtree(IrTree *tree, IrId root) {
    IrId result = copy_one(tree, root);
    Pairs pending = {};
    for (Pair pair = {root, result};; pair = ir_vec_pop(&pending)) {
        IR_EACH_CHILD (child, tree, pair.a) {
            IrId real = ir_real(tree, child), copy = copy_one(tree, real);
            if (real != child) ir_layout_take_over(tree, copy, child);
            ir_link(tree, pair.b, ir_node(tree, child)->field, copy, 0);
            if (real != child) ir_touch(tree, pair.b);
            if (ir_type(tree, real)->chain_count) ir_vec_push(&pending, (Pair){real, copy});
        }
        if (!pending.count) break;
    }
    ir_vec_free(&pending);
    ir_node(tree, result)->flags |= IR_MOVED;
    const IrLanguage *language = ir_language_of(tree, result);
    if (language->copied) language->copied(tree, result);
    return result;
}

IrId ir_copy(IrTree *tree, IrId id) {
    IrId copy = copy_subtree(tree, id);
    IrExtra *extra = ir_extra_for_writing(tree, copy);
    extra->place = (IrSpan){};
    extra->is_copy = true;
    ir_node(tree, copy)->flags &= ~(unsigned)IR_GROUPED;
    return copy;
}

IrId ir_instantiate(IrTree *tree, IrId id) {
    IrId copy = copy_subtree(tree, id);
    if (ir_next(tree, id) || ir_prev(tree, id) || ir_has(tree, id, IR_GROUPED))
        ir_extra_for_writing(tree, copy)->place = ir_place(tree, id);
    return copy;
}

bool ir_is_copied(const IrTree *tree, IrId id) {
    /* A file's root is the last of its nodes, so these are spared the climb. */
    while (id >= tree->root && id && !ir_extra(tree, id)->is_copy) id = ir_parent(tree, id);
    return ir_extra(tree, id)->is_copy;
}

bool ir_values_equal(IrTree *tree, IrId a, IrId b, const IrField *field) {
    IrAtom x = ir_slots(tree, a)[field->index], y = ir_slots(tree, b)[field->index];
    if (x != IR_LAZY && x == y) return true;
    if (field->options & IR_DERIVED) return true;
    if (x == y && ir_text_equals(ir_span_text(tree, ir_node(tree, a)->span),
                                 ir_span_text(tree, ir_node(tree, b)->span)))
        return true;
    return ir_value(tree, a, field->index) == ir_value(tree, b, field->index);
}

/* Compares two nodes, and leaves the pairs of their children in `pending`. */
static bool shallow_equals(IrTree *tree, Pair pair, Pairs *pending) {
    if (pair.a == pair.b) return true;
    if (ir_node(tree, pair.a)->type != ir_node(tree, pair.b)->type) return false;
    const IrType *type = ir_type(tree, pair.a);
    ir_read_next_line(tree, pair.a, -1);
    ir_read_next_line(tree, pair.b, -1);
    for (unsigned i = type->field_count; i--;) {
        const IrField *field = &type->fields[i];
        if (!ir_field_holds_nodes(field)) {
            IrAtom value = ir_slots(tree, pair.a)[i];
            if (value == ir_slots(tree, pair.b)[i] && value != IR_LAZY) continue;
            if (!ir_values_equal(tree, pair.a, pair.b, field)) return false;
        } else if (!(field->options & IR_DERIVED)) {
            IrId a = ir_slots(tree, pair.a)[i], b = ir_slots(tree, pair.b)[i];
            for (; a && b; a = ir_next(tree, a), b = ir_next(tree, b)) {
                if (ir_node(tree, a)->field != ir_node(tree, b)->field) return false;
                Pair items = {ir_real(tree, a), ir_real(tree, b)};
                if (items.a == items.b) ir_read_ahead(tree, a, 1);
                else ir_vec_push(pending, items);
            }
            if (a || b) return false;
        }
    }
    return true;
}

bool ir_equals(IrTree *tree, IrId a, IrId b, IrId where[2]) {
    const IrLanguage *language = ir_language_of(tree, a);
    if (language->equals) return language->equals(tree, a, b, where);
    Pairs pending = {};
    Pair pair = {a, b};
    bool equal;
    while ((equal = shallow_equals(tree, pair, &pending)) && pending.count)
        pair = ir_vec_pop(&pending);
    ir_vec_free(&pending);
    if (!equal && where) where[0] = pair.a, where[1] = pair.b;
    return equal;
}
