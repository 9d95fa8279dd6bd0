/* A name that is declared in the first space, and separately in others, is two bindings, as a value
 * and a type are in TypeScript. Each can be renamed without the other. */
#include "analysis/scope_state.h"

/* A twin follows its binding in their scope's list. */
static IrBindingId twin_for(IrScopes *s, IrBindingId id) {
    IrBinding first = s->bindings.items[id];
    if (first.twin) return first.twin;
    ir_vec_push(&s->bindings,
                (IrBinding){first.name, first.scope, .next = first.next, .version = 1});
    return s->bindings.items[id].twin = s->bindings.items[id].next = s->bindings.count - 1;
}

static bool is_two(const IrScopes *s, IrBindingId id) {
    const IrBinding *first = &s->bindings.items[id];
    unsigned spaces[2] = {}, all = first->spaces | s->bindings.items[first->twin].spaces;
    for (IrBindingId each = id; each; each = s->bindings.items[each].twin)
        IR_EACH_USE (use, s, s->bindings.items[each].first_declaration) {
            if ((use->flags & IR_JOINS) || use->spaces == all) return false;
            spaces[use->spaces & 1] |= use->spaces;
        }
    if (!all || (spaces[0] & spaces[1])) return false;
    for (IrBindingId each = id; each; each = s->bindings.items[each].twin)
        IR_EACH_USE (use, s, s->bindings.items[each].first_use)
            if (use->flags & IR_JOINS) return false;
    return true;
}

/* Moves the declarations outside the first space. */
static void hand_over(IrScopes *s, IrBindingId from, IrBindingId to) {
    IrBinding *giver = &s->bindings.items[from];
    unsigned before = giver->spaces;
    giver->spaces = giver->is_early = 0;
    for (uint32_t index = giver->first_declaration, next; index; index = next) {
        IrUse *use = &s->uses.items[index];
        next = use->next;
        if (!(use->spaces & 1)) ir_move_use(s, use, to);
        ir_add_declaration(&s->bindings.items[use->binding], use);
    }
    if (giver->spaces != before) ir_resolve_again(s, from);
}

void ir_sort_twins(IrScopes *s) {
    while (s->unsorted.count) {
        const IrBinding *any = &s->bindings.items[ir_vec_pop(&s->unsorted)];
        IrBindingId id = ir_binding_in(s, any->scope, any->name);
        if (is_two(s, id)) hand_over(s, id, twin_for(s, id));
        else if (s->bindings.items[id].twin) hand_over(s, s->bindings.items[id].twin, id);
    }
}
