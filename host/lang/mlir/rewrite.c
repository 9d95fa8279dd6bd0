/* A rule replaces an operation only by what can stand in its place. What ties the new operations to
 * others, such as a call to its function, is checked when the file is written: a later step may
 * still mend that. */
#include "lang/mlir/patterns.h"
#include "lang/mlir/uses.h"
#include "lang/mlir/validity.h"

static bool check_new(IrTree *tree, IrId old, IrId root, IrError *error) {
    for (IrId id = root; id; id = ir_following(tree, root, id, true)) {
        bool is_use = mlir_is(tree, id, MLIR_Operand);
        if (is_use || (id == root && mlir_is(tree, id, MLIR_Value))) {
            if (ir_parent(tree, is_use ? mlir_target(tree, id) : id) == old)
                return ir_fail(error, ir_location(tree, old),
                               "the replacement uses a result of the %s that it replaces",
                               ir_type_name(tree, old));
        } else if (mlir_is(tree, id, MLIR_Operation) && ir_has(tree, id, IR_NEW) &&
                   !(mlir_check_format(tree, id, error) && mlir_check_alone(tree, id, error))) {
            return false;
        }
    }
    return true;
}

static bool check_result(IrTree *tree, IrId result, IrId value, IrError *error) {
    IrAtom wanted = mlir_type_of(tree, result), found = mlir_type_of(tree, value);
    return !mlir_first_use(tree, result) || mlir_same_text(tree, wanted, found) ||
           ir_fail(error, ir_location(tree, result),
                   "this result of %s is used as %.150s, but its replacement is %.150s",
                   ir_type_name(tree, ir_parent(tree, result)), ir_atom_text(tree, wanted).data,
                   ir_atom_text(tree, found).data);
}

/* The values among the items take over the uses, or else the results of the last operation. */
static bool check_results(IrTree *tree, IrId old, IrItems items, IrId last, IrError *error) {
    IrId first = MLIR(Operation, tree, old)->results, result = first;
    for (uint32_t i = 0; i < items.count && result; i++) {
        if (!mlir_is(tree, items.ids[i], MLIR_Value)) continue;
        if (!check_result(tree, result, items.ids[i], error)) return false;
        result = ir_next(tree, result);
    }
    IrId value = result == first ? MLIR(Operation, tree, last)->results : 0;
    for (; result && value; result = ir_next(tree, result), value = ir_next(tree, value))
        if (!check_result(tree, result, value, error)) return false;
    return true;
}

/* The results that take over the uses are to take over the names, whatever a snippet calls them. */
static void free_names(IrTree *tree, IrId old, IrItems items) {
    IrAtom taken = MLIR(Value, tree, MLIR(Operation, tree, old)->results)->name;
    for (uint32_t i = 0; i < items.count; i++) {
        IrId op = items.ids[i];
        if (!mlir_is(tree, op, MLIR_Operation) || ir_parent(tree, op) ||
            !mlir_is_from_snippet(tree, op))
            continue;
        IR_EACH (result, tree, MLIR(Operation, tree, op)->results)
            if (taken && (i + 1 == items.count || MLIR(Value, tree, result)->name == taken))
                MLIR(Value, tree, result)->name = 0;
    }
}

static bool has_trait(IrTree *tree, IrId op, unsigned traits) {
    return op && (mlir_info(tree, op)->traits & traits);
}

bool mlir_rewrite(IrTree *tree, IrItems matched, IrItems items, IrError *error) {
    IrId old = matched.ids[0], last = 0;
    bool stays = false;
    for (uint32_t i = 0; i < items.count; i++) stays |= items.ids[i] == old;
    for (uint32_t i = 0; i < items.count; i++) {
        IrId item = items.ids[i];
        if (item != old && !check_new(tree, stays ? item : old, item, error)) return false;
        if (!mlir_is(tree, item, MLIR_Operation)) continue;
        bool is_followed = i + 1 < items.count || ir_next(tree, old);
        if (is_followed && has_trait(tree, item, MLIR_TERMINATOR))
            return ir_fail(error, ir_location(tree, old),
                           "%s must be the last operation of its block", ir_type_name(tree, item));
        last = item;
    }
    /* An operation that is not declared may be a terminator. */
    if (has_trait(tree, old, MLIR_TERMINATOR) &&
        !has_trait(tree, last, MLIR_TERMINATOR | MLIR_GRAPH))
        return ir_fail(error, ir_location(tree, old),
                       "%s ends its block, so its replacement must end in a terminator",
                       ir_type_name(tree, old));
    if (!stays && !check_results(tree, old, items, last, error)) return false;
    if (!stays) free_names(tree, old, items);
    return ir_replace_run(tree, matched, items, error);
}
