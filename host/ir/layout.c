#include "ir/layout.h"

#include "ir/trivia.h"

static IrId make_origin(IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    IrId origin = ir_node_new(tree, type, ir_node(tree, id)->span);
    ir_node(tree, origin)->parent = ir_parent(tree, id);
    ir_node(tree, origin)->field = ir_node(tree, id)->field;
    for (unsigned i = 0; i < type->field_count; i++)
        if (!ir_field_holds_nodes(&type->fields[i]))
            ir_slots(tree, origin)[i] = ir_value(tree, id, i);
    IR_EACH_CHILD (child, tree, id) {
        IrId mark = ir_node_new(tree, &type->schema->types[IR_BORROW], ir_place(tree, child));
        ir_slots(tree, mark)[0] = ir_real(tree, child);
        ir_link(tree, origin, ir_node(tree, child)->field, mark, 0);
    }
    return origin;
}

void ir_layout_remember(IrTree *tree, IrId id, unsigned field) {
    /* A name has nothing to keep but its one value. */
    const IrType *type = ir_type(tree, id);
    if (type->field_count == 1 && !type->chain_count) ir_node(tree, id)->flags |= IR_NEW;
    if (ir_has(tree, id, IR_NEW)) return;
    IrId origin = ir_has(tree, id, IR_EDITED) ? 0 : make_origin(tree, id);
    IrExtra *extra = ir_extra_for_writing(tree, id);
    if (origin) extra->origin = origin;
    extra->changed |= 1U << field;
    ir_node(tree, id)->flags |= IR_EDITED;
}

static void set_place(IrTree *tree, IrId id, IrSpan place, bool grouped) {
    IrNode *node = ir_node(tree, id);
    if (place.from || place.to || (node->flags & IR_HAS_EXTRA))
        ir_extra_for_writing(tree, id)->place = place;
    node->flags = (node->flags & ~(unsigned)IR_GROUPED) | IR_MOVED | (grouped ? IR_GROUPED : 0);
}

/* A list item keeps its place, so that it can be printed with its comments and its neighbours. */
static void uproot(IrTree *tree, IrId id) {
    bool listed = ir_in_list(tree, id);
    set_place(tree, id, listed ? ir_place(tree, id) : (IrSpan){},
              listed && ir_has(tree, id, IR_GROUPED));
}

void ir_layout_delete(IrTree *tree, IrId id) {
    uint32_t at = ir_place(tree, id).from;
    if (at) ir_map_set(&tree->vacated, ir_pair(ir_parent(tree, id), at), id);
}

IrId ir_layout_vacated(const IrTree *tree, IrId owner, uint32_t at) {
    return ir_map_get(&tree->vacated, ir_pair(owner, at));
}

static bool is_among(const IrTree *tree, IrId id, IrItems items) {
    for (uint32_t i = 0; i < items.count; i++)
        if (items.ids[i] == ir_real(tree, id)) return true;
    return false;
}

/* Whether any of `items` is a neighbour of `old` that the edit only reorders. */
static bool reorders(const IrTree *tree, IrItems old, IrItems items) {
    if (old.count == 1) return is_among(tree, old.ids[0], items);
    for (uint32_t i = 0; i < items.count; i++)
        if (ir_parent(tree, items.ids[i]) == ir_parent(tree, old.ids[0])) return true;
    return false;
}

/* From the first to the last, if they still stand in that order in one text. */
static IrSpan location_of_run(const IrTree *tree, IrId first, IrId last) {
    IrSpan span = ir_location(tree, first);
    if (first == last || !span.from) return span;
    uint32_t end = ir_location(tree, last).to;
    if (end > span.to && end <= ir_sources_find(&tree->sources, span.from)->span.to) span.to = end;
    return span;
}

IrHandover ir_layout_give_up(IrTree *tree, IrItems old, IrItems items) {
    IrHandover handover = {};
    if (!old.count) return handover;
    IrId first = old.ids[0], last = old.ids[old.count - 1];
    if (items.count && !reorders(tree, old, items))
        handover = (IrHandover){
            .replaces = true,
            .place = {ir_place(tree, first).from, ir_place(tree, last).to},
            .inside = ir_extra(tree, first)->inside,
            .grouped = old.count == 1 && items.count == 1 && ir_has(tree, first, IR_GROUPED),
        };
    if (!ir_has(tree, first, IR_DRAFT))
        handover.location = location_of_run(tree, first, handover.replaces ? last : first);
    for (uint32_t i = 0; i < old.count; i++) {
        if (handover.replaces) {
            set_place(tree, old.ids[i], (IrSpan){}, false);
        } else {
            ir_layout_delete(tree, old.ids[i]);
            uproot(tree, old.ids[i]);
        }
    }
    return handover;
}

/* Gives `id` the sides of `place` that are not 0. It keeps its own parentheses only if it keeps
 * both its sides. */
static void inherit(IrTree *tree, IrId id, IrSpan place, const IrSpan *inside) {
    IrSpan own = ir_has(tree, id, IR_MOVED) ? ir_place(tree, id) : (IrSpan){};
    if (!place.from && !place.to) {
        set_place(tree, id, own, own.from && ir_has(tree, id, IR_GROUPED));
        return;
    }
    set_place(tree, id, (IrSpan){place.from ? place.from : own.from, place.to ? place.to : own.to},
              inside != nullptr);
    if (inside) ir_extra_for_writing(tree, id)->inside = *inside;
}

void ir_layout_receive(IrTree *tree, IrId id, const IrHandover *handover, bool first, bool last) {
    IrSpan place = {first ? handover->place.from : 0, last ? handover->place.to : 0};
    inherit(tree, id, place, handover->grouped ? &handover->inside : nullptr);
    if (handover->location.from) ir_extra_for_writing(tree, id)->location = handover->location;
}

void ir_layout_leave_stand_in(IrTree *tree, IrId id, IrId stand_in) {
    IrHandover handover = {.place = ir_place(tree, id),
                           .inside = ir_extra(tree, id)->inside,
                           .grouped = ir_has(tree, id, IR_GROUPED)};
    ir_layout_receive(tree, stand_in, &handover, true, true);
    uproot(tree, id);
}

void ir_layout_take_over(IrTree *tree, IrId id, IrId stand_in) {
    IrSpan inside = ir_extra(tree, stand_in)->inside;
    inherit(tree, id, ir_place(tree, stand_in),
            ir_has(tree, stand_in, IR_GROUPED) ? &inside : nullptr);
}
