#include "lang/mlir/uses.h"

static IrId top_of(const IrTree *tree, IrId id) {
    while (ir_parent(tree, id)) id = ir_parent(tree, id);
    return id;
}

static bool counts(const IrTree *tree, IrId use) {
    IrId block = ir_parent(tree, ir_parent(tree, use)), target = mlir_target(tree, use);
    if (block && block == ir_parent(tree, ir_parent(tree, target))) return true;
    IrId top = top_of(tree, use);
    return top == tree->root || top == top_of(tree, target);
}

IrId mlir_next_use(const IrTree *tree, IrId use) {
    IrId first = MLIR(Value, tree, mlir_target(tree, use))->uses;
    do use = MLIR(Operand, tree, use)->next_use;
    while (use != first && !counts(tree, use));
    return use == first ? 0 : use;
}

/* The ring is turned to its first use, so that removing the users one by one stays linear. */
IrId mlir_first_use(IrTree *tree, IrId target) {
    IrId *first = &MLIR(Value, tree, target)->uses;
    IrId use = !*first || counts(tree, *first) ? *first : mlir_next_use(tree, *first);
    if (use) *first = use;
    return use;
}

static void unlink_use(IrTree *tree, IrId use) {
    const MlirOperand *self = MLIR(Operand, tree, use);
    IrId *first = &MLIR(Value, tree, self->target)->uses;
    MLIR(Operand, tree, self->prev_use)->next_use = self->next_use;
    MLIR(Operand, tree, self->next_use)->prev_use = self->prev_use;
    if (*first == use) *first = self->next_use == use ? 0 : self->next_use;
}

static void touch_use(IrTree *tree, IrId use, bool is_retyped) {
    ir_touch(tree, use);
    if (is_retyped && ir_parent(tree, use)) ir_forget_text(tree, ir_parent(tree, use));
}

void mlir_retarget(IrTree *tree, IrId use, IrId target) {
    if (mlir_target(tree, use) == target) return;
    touch_use(tree, use,
              ir_kind(tree, use) == MLIR_Operand &&
                  mlir_type_of(tree, use) != mlir_type_of(tree, target));
    unlink_use(tree, use);
    mlir_link_use(tree, use, target);
    if (!ir_has(tree, ir_parent(tree, use), IR_DRAFT))
        ir_vec_push(&tree->changes, (IrChange){.parent = ir_parent(tree, use)});
}

void mlir_replace_uses(IrTree *tree, IrId old, IrId fresh) {
    for (IrId use; old != fresh && (use = mlir_first_use(tree, old));)
        mlir_retarget(tree, use, fresh);
}

void mlir_touch_uses(IrTree *tree, IrId target, bool is_retyped) {
    IrId first = MLIR(Value, tree, target)->uses;
    for (IrId use = first; use;) {
        touch_use(tree, use, is_retyped);
        use = MLIR(Operand, tree, use)->next_use;
        if (use == first) break;
    }
}
