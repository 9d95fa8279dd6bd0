/* What edits mean in a graph: a value given as an operand is referred to, a replaced operation's
 * results are rewired, and nothing that is still used is removed. */
#include "ir/copy.h"
#include "lang/mlir/uses.h"

#include <stdio.h>

typedef struct {
    IrTree *tree;
    IrId parent, next;
    unsigned field;
    IrItems old, items;
    IrError *error;
    IrIds fresh; /* what goes in, in place of `items` */
} Splice;

static bool apply(Splice *s, IrItems items) {
    return ir_splice(s->tree, s->parent, s->field, s->old, s->next, items, s->error);
}

/* The Value or Block that `item` stands for where a reference of `kind` is wanted; or 0. */
static IrId referent(const IrTree *tree, IrId item, unsigned kind) {
    if (mlir_is(tree, item, kind)) return mlir_target(tree, item);
    if (mlir_is(tree, item, kind == MLIR_Operand ? MLIR_Value : MLIR_Block)) return item;
    if (kind != MLIR_Operand || !mlir_is(tree, item, MLIR_Operation)) return 0;
    IrId result = MLIR(Operation, tree, item)->results;
    return ir_next(tree, result) ? 0 : result;
}

static bool splice_references(Splice *s, unsigned kind) {
    IrTree *tree = s->tree;
    for (uint32_t i = 0; i < s->items.count; i++) {
        IrId item = s->items.ids[i], target = referent(tree, item, kind);
        if (!target)
            return ir_fail(
                s->error, ir_location(tree, s->parent), "%s of %s must be %s, not %s",
                kind == MLIR_Operand ? "an operand" : "a successor", ir_type_name(tree, s->parent),
                kind == MLIR_Operand ? "a Value, or an operation with one result" : "a Block",
                ir_type_name(tree, item));
        if (s->old.count == 1 && s->items.count == 1)
            return mlir_retarget(tree, s->old.ids[0], target), true;
        IrId use = ir_draft(tree, &ir_type(tree, s->parent)->schema->types[kind]);
        mlir_link_use(tree, use, target);
        ir_vec_push(&s->fresh, use);
    }
    return apply(s, IR_ITEMS_OF(&s->fresh));
}

/* Attributes are never borrowed, so that they can be read in a draft. */
static bool splice_attributes(Splice *s) {
    for (uint32_t i = 0; i < s->items.count; i++) {
        IrId item = s->items.ids[i];
        if (ir_parent(s->tree, item)) item = ir_copy(s->tree, item);
        ir_vec_push(&s->fresh, item);
    }
    return apply(s, IR_ITEMS_OF(&s->fresh));
}

/* Removal. */

/* The child of `parent` that `id` is or lies under; or 0. */
static IrId child_holding(const IrTree *tree, IrId parent, IrId id) {
    while (id && ir_parent(tree, id) != parent) id = ir_parent(tree, id);
    return id;
}

static bool check_unused(Splice *s, IrId definition, const IrMap *going) {
    IrTree *tree = s->tree;
    MLIR_EACH_USE (use, tree, definition) {
        IrId holder = child_holding(tree, s->parent, use), user = ir_parent(tree, use);
        if (holder && ir_map_get(going, holder)) continue;
        uint32_t at = ir_location(tree, user).from;
        char line[32] = "";
        if (at)
            snprintf(line, sizeof line, " on line %u",
                     ir_sources_position(&tree->sources, at).line);
        return ir_fail(s->error, ir_location(tree, definition),
                       "this %s cannot be removed: %s%s still uses it",
                       ir_type_name(tree, child_holding(tree, s->parent, definition)),
                       ir_type_name(tree, user), line);
    }
    return true;
}

static bool splice_definitions(Splice *s) {
    IrTree *tree = s->tree;
    IrMap going = {};
    bool right = true;
    for (uint32_t i = 0; i < s->old.count; i++) ir_map_set(&going, s->old.ids[i], true);
    for (uint32_t i = 0; i < s->items.count && right; i++) {
        IrId item = s->items.ids[i];
        if (ir_map_get(&going, item)) ir_map_set(&going, item, false);
        else if (mlir_is(tree, item, MLIR_Value) && ir_parent(tree, item))
            right = ir_fail(s->error, ir_location(tree, item),
                            "this value already has a definition, and cannot go in %s.%s",
                            ir_type_name(tree, s->parent),
                            ir_type(tree, s->parent)->fields[s->field].name);
    }
    for (uint32_t i = 0; i < s->old.count && right; i++) {
        IrId old = s->old.ids[i];
        unsigned kind = ir_kind(tree, old);
        if (!ir_map_get(&going, old)) continue;
        if (kind == MLIR_Value || kind == MLIR_Block) right = check_unused(s, old, &going);
        if (kind != MLIR_Operation) continue;
        IR_EACH (result, tree, MLIR(Operation, tree, old)->results)
            right = right && check_unused(s, result, &going);
    }
    ir_map_free(&going);
    return right && apply(s, s->items);
}

/* Replacing one operation. */

typedef struct {
    IrId use;
    uint32_t result;
} Rewiring;

typedef IR_VEC(Rewiring) Rewirings;

/* New operations take the `loc` of the one that they replace. Returns the last of them. */
static IrId pass_on_location(Splice *s) {
    IrTree *tree = s->tree;
    IrId last =
        s->next ? ir_prev(tree, s->next) : ir_last(tree, ir_slots(tree, s->parent)[s->field]);
    IrAtom loc = MLIR(Operation, tree, s->old.ids[0])->loc;
    for (IrId op = last, left = s->fresh.count; left && loc; left--, op = ir_prev(tree, op))
        if (ir_kind(tree, op) == MLIR_Operation && !MLIR(Operation, tree, op)->loc)
            ir_put_value(tree, op, MLIR_FIELD(Operation, loc), loc);
    return last;
}

static void pass_on_names(IrTree *tree, IrId old, const IrIds *values) {
    uint32_t index = 0;
    IR_EACH (result, tree, MLIR(Operation, tree, old)->results) {
        if (index == values->count) break;
        MlirValue *fresh = MLIR(Value, tree, values->items[index++]);
        if (!fresh->name) fresh->name = MLIR(Value, tree, result)->name;
    }
}

/* The items are operations to put in and values to use instead; with no values, the last one's. */
static bool replace_operation(Splice *s, IrIds *values, Rewirings *uses) {
    IrTree *tree = s->tree;
    IrId old = s->old.ids[0];
    for (uint32_t i = 0; i < s->items.count; i++) {
        IrId item = s->items.ids[i];
        if (mlir_is(tree, item, MLIR_Operand)) item = mlir_target(tree, item);
        ir_vec_push(mlir_is(tree, item, MLIR_Value) ? values : &s->fresh, item);
    }
    uint32_t wanted = 0, given = values->count;
    IR_EACH (result, tree, MLIR(Operation, tree, old)->results) {
        MLIR_EACH_USE (use, tree, result)
            if (ir_parent(tree, use) != old &&
                !(MLIR(Operation, tree, old)->regions && child_holding(tree, old, use)))
                ir_vec_push(uses, (Rewiring){use, wanted});
        wanted++;
    }
    bool takes_results = !given && mlir_is(tree, ir_vec_last(&s->fresh), MLIR_Operation);
    if (takes_results)
        given = mlir_count(tree, MLIR(Operation, tree, ir_vec_last(&s->fresh))->results);
    if (uses->count && given != wanted)
        return ir_fail(s->error, ir_location(tree, old),
                       "this %s is still used and has %u result%s, but its replacement has %u",
                       ir_type_name(tree, old), wanted, wanted == 1 ? "" : "s", given);
    if (!apply(s, IR_ITEMS_OF(&s->fresh))) return false;
    IrId last = pass_on_location(s);
    if (takes_results) {
        IR_EACH (result, tree, MLIR(Operation, tree, last)->results) ir_vec_push(values, result);
        pass_on_names(tree, old, values);
    }
    for (uint32_t i = 0; i < uses->count; i++)
        mlir_retarget(tree, uses->items[i].use, values->items[uses->items[i].result]);
    return true;
}

static bool replaces_operation(const Splice *s) {
    if (s->old.count != 1 || ir_kind(s->tree, s->old.ids[0]) != MLIR_Operation) return false;
    for (uint32_t i = 0; i < s->items.count; i++)
        if (s->items.ids[i] == s->old.ids[0]) return false;
    return s->items.count;
}

static bool splice_by_field(Splice *s) {
    if (ir_kind(s->tree, s->parent) == MLIR_Operation) {
        if (s->field == MLIR_FIELD(Operation, operands)) return splice_references(s, MLIR_Operand);
        if (s->field == MLIR_FIELD(Operation, successors))
            return splice_references(s, MLIR_Successor);
        if (s->field == MLIR_FIELD(Operation, attrs)) return splice_attributes(s);
    }
    if (!replaces_operation(s)) return splice_definitions(s);
    IrIds values = {};
    Rewirings uses = {};
    bool done = replace_operation(s, &values, &uses);
    ir_vec_free(&values);
    ir_vec_free(&uses);
    return done;
}

bool mlir_splice(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
                 IrError *error) {
    Splice splice = {tree, parent, next, field, old, items, error};
    bool done = splice_by_field(&splice);
    ir_vec_free(&splice.fresh);
    return done;
}

void mlir_erase(IrTree *tree, IrId id) {
    IrError unused;
    ir_splice(tree, ir_parent(tree, id), ir_node(tree, id)->field, IR_ITEMS(id), 0, IR_NO_ITEMS,
              &unused);
}

bool mlir_move(IrTree *tree, IrId id, IrId parent, IrId next, IrError *error) {
    const IrType *type = ir_type(tree, parent);
    unsigned field = type->chain_count ? type->chains[type->chain_count - 1] : 0;
    if (!type->chain_count || !ir_fits(tree, parent, &type->fields[field], id))
        return ir_fail(error, ir_location(tree, id), "a %s cannot be moved into a %s",
                       ir_type_name(tree, id), ir_type_name(tree, parent));
    if (id == tree->root || ir_is_within(tree, parent, id))
        return ir_fail(error, ir_location(tree, id), "this %s cannot be moved into itself",
                       ir_type_name(tree, id));
    if (id == next) return true;
    if (ir_parent(tree, id)) mlir_erase(tree, id);
    return ir_splice(tree, parent, field, IR_NO_ITEMS, next, IR_ITEMS(id), error);
}

/* A copy starts out with its original's links, and a definition's first use tells which that is. */
void mlir_copied(IrTree *tree, IrId copy) {
    IrMap copy_of = {};
    for (IrId id = copy; id; id = ir_following(tree, copy, id, true)) {
        if (ir_kind(tree, id) != MLIR_Value && ir_kind(tree, id) != MLIR_Block) continue;
        IrId *uses = &MLIR(Value, tree, id)->uses;
        if (*uses) ir_map_set(&copy_of, mlir_target(tree, *uses), id);
        *uses = 0;
    }
    for (IrId id = copy; id; id = ir_following(tree, copy, id, true)) {
        if (!(ir_type(tree, id)->options & IR_REFERENCE) || !mlir_target(tree, id)) continue;
        IrId own = ir_map_get(&copy_of, mlir_target(tree, id));
        mlir_link_use(tree, id, own ? own : mlir_target(tree, id));
    }
    ir_map_free(&copy_of);
}
