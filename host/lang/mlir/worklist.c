#include "lang/mlir/worklist.h"

#include "lang/mlir/effects.h"
#include "lang/mlir/syntax.h"
#include "lang/mlir/uses.h"

void mlir_worklist_add_rule(MlirWorklist *list, IrAtom name, MlirGuard guard) {
    ir_vec_push(&list->guards, guard);
    uint32_t last = ir_map_get(&list->first_rule, name);
    while (last && list->guards.items[last - 1].next) last = list->guards.items[last - 1].next;
    if (last) list->guards.items[last - 1].next = list->guards.count;
    else ir_map_set(&list->first_rule, name, list->guards.count);
}

void mlir_worklist_free(MlirWorklist *list) {
    ir_vec_free(&list->guards);
    ir_map_free(&list->first_rule);
    ir_vec_free(&list->queue);
    ir_map_free(&list->waiting);
}

/* Guards. */

/* Only a plain integer can be ruled out here; any other constant is left to the rule. */
static bool may_be_constant(const IrTree *tree, const MlirOperandGuard *guard, IrId value) {
    int64_t number;
    return !mlir_plain_integer(tree, value, &number) ||
           (guard->constant == MLIR_AN_INTEGER && number == guard->integer);
}

static bool operand_passes(const IrTree *tree, const MlirOperandGuard *guard, IrId operand) {
    if (!guard->definer) return true;
    IrId value = mlir_target(tree, operand), op = ir_parent(tree, value);
    return ir_kind(tree, op) == MLIR_Operation &&
           MLIR(Operation, tree, op)->name == guard->definer &&
           (!guard->constant || may_be_constant(tree, guard, value));
}

static bool passes(const IrTree *tree, const MlirGuard *guard, IrId op) {
    IrId a = MLIR(Operation, tree, op)->operands, b = ir_next(tree, a);
    const MlirOperandGuard *first = &guard->operands[0], *second = &guard->operands[1];
    if (!guard->operand_count) return true;
    if (mlir_count(tree, a) != guard->operand_count ||
        (guard->is_repeated && mlir_target(tree, a) != mlir_target(tree, b)))
        return false;
    return (operand_passes(tree, first, a) && operand_passes(tree, second, b)) ||
           (guard->operand_count == 2 && operand_passes(tree, first, b) &&
            operand_passes(tree, second, a));
}

uint32_t mlir_worklist_next_rule(const MlirWorklist *list, IrId op, uint32_t rule) {
    const MlirGuard *guards = list->guards.items;
    rule = rule ? guards[rule - 1].next
                : ir_map_get(&list->first_rule, MLIR(Operation, list->tree, op)->name);
    while (rule && !passes(list->tree, &guards[rule - 1], op)) rule = guards[rule - 1].next;
    return rule;
}

/* The queue. An operation waits in it at most once. */

static void push(MlirWorklist *list, IrId op) {
    if (ir_kind(list->tree, op) != MLIR_Operation || ir_map_get(&list->waiting, op)) return;
    ir_map_set(&list->waiting, op, true);
    ir_vec_push(&list->queue, op);
}

void mlir_worklist_push(MlirWorklist *list, IrId node) {
    IrTree *tree = list->tree;
    for (IrId id = node; id;) {
        push(list, id);
        bool is_leaf = ir_kind(tree, id) == MLIR_Operation && !MLIR(Operation, tree, id)->regions;
        id = ir_following(tree, node, id, !is_leaf);
    }
}

void mlir_worklist_push_neighbours(MlirWorklist *list, IrId op) {
    IrTree *tree = list->tree;
    IR_EACH (operand, tree, MLIR(Operation, tree, op)->operands)
        push(list, ir_parent(tree, mlir_target(tree, operand)));
    IR_EACH (result, tree, MLIR(Operation, tree, op)->results) {
        MLIR_EACH_USE (use, tree, result) push(list, ir_parent(tree, use));
    }
}

static bool is_under_root(const MlirWorklist *list, IrId id) {
    do id = ir_parent(list->tree, id);
    while (id && id != list->root);
    return id;
}

IrId mlir_worklist_next(MlirWorklist *list, uint32_t *rule) {
    while (list->taken < list->queue.count) {
        IrId op = list->queue.items[list->taken++];
        ir_map_set(&list->waiting, op, false);
        if (!is_under_root(list, op)) continue;
        if (mlir_is_dead(list->tree, op)) {
            mlir_worklist_push_neighbours(list, op);
            mlir_erase(list->tree, op);
        } else if ((*rule = mlir_worklist_next_rule(list, op, 0))) {
            return op;
        }
    }
    return 0;
}
