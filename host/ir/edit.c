/* Every edit of children is one splice: take some out, put others in. */
#include "ir/edit.h"

#include "ir/copy.h"
#include "ir/language.h"
#include "ir/layout.h"
#include "ir/list.h"
#include "ir/trivia.h"
#include "ir/verify.h"

static void record(IrTree *tree, IrChange change) {
    if (!ir_has(tree, change.parent, IR_DRAFT)) ir_vec_push(&tree->changes, change);
}

void ir_touch(IrTree *tree, IrId id) {
    for (; id && !ir_has(tree, id, IR_DIRTY); id = ir_parent(tree, id))
        ir_node(tree, id)->flags |= IR_DIRTY;
}

static void begin_change(IrTree *tree, IrId id, unsigned field) {
    ir_layout_remember(tree, id, field);
    ir_touch(tree, id);
}

static IrAtom initial_value(IrTree *tree, const IrField *field) {
    if (!field->spec->initial) return field->options & IR_CONTEXTUAL ? IR_LAZY : IR_ABSENT;
    if (field->kind == IR_FLAG) return IR_TRUE;
    return ir_atoms_add(&tree->atoms, field->kind == IR_NUMBER ? IR_ATOM_NUMBER : IR_ATOM_STRING,
                        ir_text(field->spec->initial));
}

IrId ir_draft(IrTree *tree, const IrType *type) {
    IrId id = ir_node_new(tree, type, (IrSpan){});
    ir_node(tree, id)->flags = IR_NEW | IR_DIRTY | IR_MOVED | IR_DRAFT | IR_LOOSE;
    for (unsigned i = 0; i < type->field_count; i++)
        ir_slots(tree, id)[i] = initial_value(tree, &type->fields[i]);
    return id;
}

IrId ir_draft_scalar(IrTree *tree, const IrSchema *schema, IrAtom value) {
    IrId id = ir_draft(tree, &schema->types[IR_SCALAR]);
    ir_slots(tree, id)[0] = value;
    return id;
}

void ir_put_value(IrTree *tree, IrId id, unsigned field, IrAtom value) {
    if (ir_value(tree, id, field) == value) return;
    begin_change(tree, id, field);
    ir_slots(tree, id)[field] = value;
    record(tree, (IrChange){.parent = id});
}

bool ir_set_value(IrTree *tree, IrId id, unsigned field, IrAtom value, IrError *error) {
    const IrLanguage *language = ir_language_of(tree, id);
    if (ir_value(tree, id, field) == value) return true;
    if (!ir_check_value(tree, id, &ir_type(tree, id)->fields[field], value, error)) return false;
    if (ir_type(tree, id)->fields[field].options & IR_CONTEXTUAL) return true;
    if (language->check_value && !language->check_value(tree, id, field, &value, error))
        return false;
    if (ir_value(tree, id, field) == value) return true;
    ir_put_value(tree, id, field, value);
    if (language->value_changed) language->value_changed(tree, id, field);
    return true;
}

/* Claiming items. */

static IrId borrow(IrTree *tree, IrId target) {
    IrId id = ir_draft(tree, &ir_type(tree, target)->schema->types[IR_BORROW]);
    ir_slots(tree, id)[0] = target;
    ir_vec_push(&tree->borrows, id);
    return id;
}

/* Puts the detached `fresh` exactly where `old` is. */
static void exchange(IrTree *tree, IrId old, IrId fresh) {
    IrNode place = *ir_node(tree, old);
    ir_list_exchanging(tree, old, fresh);
    ir_unlink(tree, old);
    ir_link(tree, place.parent, place.field, fresh, place.next);
}

/* Moves `id` out of a displaced subtree, which goes on showing it through an IR_BORROW. */
static void lend(IrTree *tree, IrId id) {
    IrId stand_in = borrow(tree, id);
    ir_layout_leave_stand_in(tree, id, stand_in);
    exchange(tree, id, stand_in);
    for (IrId up = ir_parent(tree, stand_in); up && !ir_has(tree, up, IR_LOOSE);
         up = ir_parent(tree, up))
        ir_node(tree, up)->flags |= IR_LOOSE;
}

static bool is_displaced(const IrTree *tree, IrId id, IrId edited) {
    while (id && id != edited && !ir_has(tree, id, IR_DISPLACED)) id = ir_parent(tree, id);
    return ir_has(tree, id, IR_DISPLACED);
}

/* A detached node that stands for `item` in an edit of `edited`, by the rules in edit.h. */
static IrId claim(IrTree *tree, IrId item, IrId edited, bool may_move) {
    if (!ir_parent(tree, item)) {
        bool moves = may_move && item != tree->root && !ir_is_within(tree, edited, item);
        if (!moves) return ir_copy(tree, item);
        ir_node(tree, item)->flags &= ~(unsigned)IR_DISPLACED;
        return item;
    }
    if (may_move && is_displaced(tree, item, edited)) {
        const IrNode *node = ir_node(tree, item);
        if (ir_has(tree, edited, IR_DRAFT)) /* so there is no record of where it goes */
            record(tree, (IrChange){node->parent, item, .field = node->field});
        lend(tree, item);
        return item;
    }
    /* Never borrowing a draft rules out cycles of borrowed nodes. */
    bool waits = ir_has(tree, edited, IR_DRAFT) && !ir_has(tree, item, IR_DRAFT);
    return waits ? borrow(tree, item) : ir_copy(tree, item);
}

static void redeem(IrTree *tree, IrId borrowed, IrId real) {
    ir_layout_take_over(tree, real, borrowed);
    exchange(tree, borrowed, real);
    ir_touch(tree, ir_parent(tree, real));
}

static void settle(IrTree *tree, IrId root, IrId edited) {
    for (IrId id = root; id;) {
        if (ir_kind(tree, id) == IR_BORROW) {
            IrId target = ir_real(tree, id);
            IrId real = claim(tree, target, edited, edited && target != root);
            redeem(tree, id, real);
            id = real;
        }
        bool loose = ir_has(tree, id, IR_LOOSE);
        ir_node(tree, id)->flags &= ~(unsigned)(IR_LOOSE | IR_DRAFT);
        id = ir_following(tree, root, id, loose);
    }
}

void ir_settle(IrTree *tree, IrId id) {
    /* All of a draft is settled at once: a draft must have only drafts above it. */
    while (ir_has(tree, ir_parent(tree, id), IR_DRAFT)) id = ir_parent(tree, id);
    if (ir_has(tree, id, IR_LOOSE)) settle(tree, id, 0);
}

void ir_abandon(IrTree *tree, IrId draft) {
    for (IrId id = draft, next; id; id = next) {
        next = ir_following(tree, draft, id, id >= draft);
        if (id < draft) ir_unlink(tree, id);
    }
}

void ir_release(IrTree *tree, IrId root) {
    IrIds all = {};
    for (IrId id = root; id; id = ir_following(tree, root, id, true)) ir_vec_push(&all, id);
    for (uint32_t i = 0; i < all.count; i++) ir_node(tree, all.items[i])->flags |= IR_DISPLACED;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tree->borrows.count; i++) {
        IrId id = tree->borrows.items[i];
        if (!ir_parent(tree, id) || ir_has(tree, id, IR_DISPLACED)) continue;
        if (ir_has(tree, ir_real(tree, id), IR_DISPLACED))
            redeem(tree, id, ir_copy(tree, ir_real(tree, id)));
        else tree->borrows.items[kept++] = id;
    }
    tree->borrows.count = kept;
    for (uint32_t i = 0; i < all.count; i++)
        *ir_node(tree, all.items[i]) = (IrNode){.type = ir_type(tree, all.items[i])->schema->base};
    ir_vec_free(&all);
}

/* Splicing. */

/* False where it is quick to see that `item` is not displaced. Filling a snippet's hole would
 * otherwise climb to the root, which makes a rule quadratic on a long chain. */
static bool may_take(const IrTree *tree, IrId parent, IrItems old, IrId item) {
    return !ir_has(tree, parent, IR_DRAFT) || !ir_parent(tree, item) || old.count > 1 ||
           (old.count && ir_is_within(tree, item, old.ids[0]));
}

bool ir_splice(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
               IrError *error) {
    const IrField *spec = &ir_type(tree, parent)->fields[field];
    for (uint32_t i = 0; i < items.count; i++)
        if (!ir_check_child(tree, parent, spec, items.ids[i], error)) return false;
    if (!old.count && !items.count) return true;

    begin_change(tree, parent, spec->holder);
    IrHandover handover = ir_layout_give_up(tree, old, items);
    for (uint32_t i = 0; i < old.count; i++) {
        ir_list_removing(tree, old.ids[i]);
        ir_unlink(tree, old.ids[i]);
        ir_node(tree, old.ids[i])->flags |= IR_DISPLACED;
        record(tree, (IrChange){parent, old.ids[i], .field = (uint8_t)field});
    }
    /* An item may be a copy of what surrounds the edit, which must not have a gap in it. */
    IrId stand_in = old.count == 1 && items.count ? borrow(tree, ir_real(tree, old.ids[0])) : 0;
    for (uint32_t i = 0; i < items.count; i++) {
        if (stand_in && !i) ir_link(tree, parent, field, stand_in, next);
        IrId item = claim(tree, items.ids[i], parent, may_take(tree, parent, old, items.ids[i]));
        if (!ir_has(tree, parent, IR_DRAFT)) settle(tree, item, parent);
        if (stand_in && !i) ir_unlink(tree, stand_in);
        ir_layout_receive(tree, item, &handover, i == 0, i + 1 == items.count);
        ir_link(tree, parent, field, item, next);
        ir_list_added(tree, item);
        record(tree, (IrChange){parent, old.count ? old.ids[0] : 0, item});
    }
    for (uint32_t i = 0; i < old.count; i++)
        ir_node(tree, old.ids[i])->flags &= ~(unsigned)IR_DISPLACED;
    return true;
}

static bool splice(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
                   IrError *error) {
    const IrLanguage *language = ir_language_of(tree, parent);
    return (language->splice ? language->splice : ir_splice)(tree, parent, field, old, next, items,
                                                             error);
}

static bool set_child(IrTree *tree, IrId id, const IrField *field, IrItems items, IrError *error) {
    IrId old = ir_slots(tree, id)[field->index], enclosed = 0;
    if (items.count == 1 && items.ids[0] == old) return true;
    if (items.count > 1 || (!items.count && !(field->options & IR_OPTIONAL))) {
        const IrLanguage *language = ir_language_of(tree, id);
        for (uint32_t i = 0; i < items.count; i++)
            if (!ir_check_child(tree, id, field, items.ids[i], error)) return false;
        if (language->enclose)
            enclosed = language->enclose(tree, field, id, items.ids, items.count);
        if (!enclosed)
            return ir_fail(error, ir_location(tree, old ? old : id),
                           "%s.%s must hold one node, not %u", ir_type_name(tree, id), field->name,
                           items.count);
        if (!items.count && old) ir_layout_delete(tree, old);
        items = (IrItems){&enclosed, 1};
    }
    return splice(tree, id, field->index, (IrItems){&old, old != 0}, ir_next(tree, old), items,
                  error);
}

bool ir_set_children(IrTree *tree, IrId id, unsigned field, IrItems items, IrError *error) {
    const IrField *spec = &ir_type(tree, id)->fields[field];
    if (spec->kind == IR_CHILD) return set_child(tree, id, spec, items, error);
    IrIds old = {};
    IR_EACH (item, tree, ir_slots(tree, id)[spec->holder])
        if (ir_node(tree, item)->field == field) ir_vec_push(&old, item);
    bool same = old.count == items.count &&
                (!old.count || !memcmp(old.items, items.ids, old.count * sizeof *old.items));
    IrId next = old.count ? ir_next(tree, ir_vec_last(&old)) : 0;
    bool done = same || splice(tree, id, field, IR_ITEMS_OF(&old), next, items, error);
    ir_vec_free(&old);
    return done;
}

bool ir_insert(IrTree *tree, IrId id, unsigned field, IrId next, IrItems items, IrError *error) {
    return splice(tree, id, field, IR_NO_ITEMS, next, items, error);
}

static bool check_attached(const IrTree *tree, IrId id, IrError *error) {
    return ir_parent(tree, id) ||
           ir_fail(error, ir_location(tree, id), "this %s has no parent: it is %s",
                   ir_type_name(tree, id), id == tree->root ? "the root" : "detached");
}

bool ir_replace_run(IrTree *tree, IrItems old, IrItems items, IrError *error) {
    IrId first = old.ids[0], parent = ir_parent(tree, first);
    if (!check_attached(tree, first, error)) return false;
    for (uint32_t i = 1; i < old.count; i++)
        if (ir_next(tree, old.ids[i - 1]) != old.ids[i])
            return ir_fail(error, ir_location(tree, first),
                           "these nodes are no longer next to each other");
    if (old.count == 1 && items.count == 1 && items.ids[0] == first) return true;
    if (ir_field_of(tree, first)->kind == IR_CHILD)
        return set_child(tree, parent, ir_field_of(tree, first), items, error);
    return splice(tree, parent, ir_node(tree, first)->field, old,
                  ir_next(tree, old.ids[old.count - 1]), items, error);
}

bool ir_replace(IrTree *tree, IrId old, IrItems items, IrError *error) {
    return ir_replace_run(tree, IR_ITEMS(old), items, error);
}

bool ir_insert_beside(IrTree *tree, IrId sibling, bool after, IrItems items, IrError *error) {
    if (!check_attached(tree, sibling, error)) return false;
    if (ir_field_of(tree, sibling)->kind == IR_LIST)
        return ir_insert(tree, ir_parent(tree, sibling), ir_node(tree, sibling)->field,
                         after ? ir_next(tree, sibling) : sibling, items, error);
    IrIds all = {};
    if (after) ir_vec_push(&all, sibling);
    for (uint32_t i = 0; i < items.count; i++) ir_vec_push(&all, items.ids[i]);
    if (!after) ir_vec_push(&all, sibling);
    bool done = ir_replace(tree, sibling, IR_ITEMS_OF(&all), error);
    ir_vec_free(&all);
    return done;
}

/* Repairs. */

void ir_enclose(IrTree *tree, IrId id, IrId wrapper, unsigned field) {
    IrError unused;
    if (ir_replace(tree, id, IR_ITEMS(wrapper), &unused))
        ir_set_children(tree, wrapper, field, IR_ITEMS(id), &unused);
}

void ir_forget_text(IrTree *tree, IrId id) {
    for (unsigned i = 0; i < ir_type(tree, id)->field_count; i++) ir_value(tree, id, i);
    ir_node(tree, id)->flags |= IR_NEW;
    ir_touch(tree, id);
}

void ir_forget_place(IrTree *tree, IrId id) {
    ir_extra_for_writing(tree, id)->place = (IrSpan){};
    ir_node(tree, id)->flags = (ir_node(tree, id)->flags & ~(unsigned)IR_GROUPED) | IR_MOVED;
}

void ir_wrap(IrTree *tree, IrId id, bool keeps_layout) {
    if (keeps_layout && ir_has(tree, id, IR_GROUPED)) return;
    ir_node(tree, id)->flags |= IR_WRAPPED;
    ir_touch(tree, id);
}

void ir_ungroup(IrTree *tree, IrId id) {
    if (!ir_has(tree, id, IR_GROUPED)) return;
    begin_change(tree, ir_parent(tree, id), ir_field_of(tree, id)->holder);
    ir_node(tree, id)->flags = (ir_node(tree, id)->flags & ~(unsigned)IR_GROUPED) | IR_MOVED;
}
