/* What an operation does, and which memory it may do that to. */
#include "lang/mlir/effects.h"

#include "lang/mlir/uses.h"

MlirTouch mlir_touch_of(const IrTree *tree, IrId op, MlirAccess access) {
    IrId operand = access.operand ? MLIR(Operation, tree, op)->operands : 0;
    for (uint32_t i = 1; i < access.operand && operand; i++) operand = ir_next(tree, operand);
    return (MlirTouch){access.writes, operand ? mlir_target(tree, operand) : 0, access.name};
}

unsigned mlir_effects(IrTree *tree, IrId op, MlirTouches *touches) {
    unsigned effects = 0;
    for (IrId id = op; id;) {
        unsigned kind = ir_kind(tree, id);
        const MlirInfo *info = kind == MLIR_Operation ? mlir_info(tree, id) : nullptr;
        effects |= info                  ? info->traits
                   : kind == MLIR_Region ? mlir_effects_of_branching(tree, id)
                   : kind == IR_BORROW   ? MLIR_GLOBAL
                                         : 0;
        for (unsigned i = 0; info && touches && i < info->access_count; i++)
            ir_vec_push(touches, mlir_touch_of(tree, id, info->accesses[i]));
        id = ir_following(tree, op, id, !info || (info->traits & MLIR_REGIONS));
    }
    return effects & MLIR_EFFECTS;
}

/* Aliasing. */

static bool is_allocated(IrTree *tree, IrId value) {
    IrId op = ir_parent(tree, value);
    return ir_kind(tree, op) == MLIR_Operation && (mlir_info(tree, op)->traits & MLIR_ALLOCATE);
}

static bool is_parameter(IrTree *tree, IrId value) {
    IrId block = ir_parent(tree, value), owner = ir_parent(tree, ir_parent(tree, block));
    return ir_kind(tree, block) == MLIR_Block && !ir_prev(tree, block) && owner &&
           (mlir_info(tree, owner)->traits & MLIR_ISOLATED);
}

/* Whether a use only reads or writes the memory, and does so where it stands. */
static bool is_access(IrTree *tree, IrId use, IrId region) {
    IrId op = ir_parent(tree, use);
    const MlirInfo *info = mlir_info(tree, op);
    uint32_t position = mlir_position(tree, use);
    bool declared = info->traits & MLIR_INSPECT;
    for (unsigned i = 0; i < info->access_count; i++)
        declared |= info->accesses[i].operand == position;
    /* A result that is memory too may be a view of it. */
    IrId result = MLIR(Operation, tree, op)->results;
    if (result && !(info->traits & (MLIR_LOAD | MLIR_ALLOCATE)) &&
        strpbrk(ir_atom_text(tree, MLIR(Value, tree, result)->tpe).data, "<!"))
        return false;
    while (op && ir_parent(tree, ir_parent(tree, op)) != region) {
        op = mlir_owner(tree, op);
        if (op && !(mlir_info(tree, op)->traits & MLIR_REGIONS)) return false;
    }
    return declared && !(info->traits & MLIR_GLOBAL);
}

bool mlir_is_private(IrTree *tree, IrId value) {
    if (!is_allocated(tree, value)) return false;
    IrId region = ir_parent(tree, ir_parent(tree, ir_parent(tree, value)));
    MLIR_EACH_USE (use, tree, value)
        if (!is_access(tree, use, region)) return false;
    return true;
}

bool mlir_may_alias(IrTree *tree, IrId a, IrId b) {
    if (a == b) return true;
    bool is_new[] = {is_allocated(tree, a), is_allocated(tree, b)};
    if ((is_new[0] && (is_new[1] || is_parameter(tree, b))) || (is_new[1] && is_parameter(tree, a)))
        return false;
    return !mlir_is_private(tree, a) && !mlir_is_private(tree, b);
}
