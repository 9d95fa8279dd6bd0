/* The queue of the greedy driver, passes-lua/mlir/lib/rewrite.lua. It removes operations as they
 * die, and gives Lua only those that pass the guard of some rule: few of them do. */
#ifndef IR_LANG_MLIR_WORKLIST_H
#define IR_LANG_MLIR_WORKLIST_H

#include "lang/mlir/nodes.h"

/* What a rule asks of one operand. All zeroes asks nothing. */
typedef struct {
    IrAtom definer; /* the name of the operation that defines it */
    enum { MLIR_ANY_VALUE, MLIR_AN_INTEGER, MLIR_A_BOOLEAN } constant;
    int64_t integer;
} MlirOperandGuard;

/* What an operation must pass for a rule to have a chance. Two operands may be in either order. */
typedef struct {
    uint32_t operand_count; /* 0: any */
    bool is_repeated;       /* the first two are one value */
    MlirOperandGuard operands[2];
    uint32_t next; /* the worklist's own: the number of the next rule for this name */
} MlirGuard;

/* All zeroes, but for `tree` and `root`, is empty. Rules are numbered from 1 as they are added. */
typedef struct {
    IrTree *tree;
    IrId root;
    IR_VEC(MlirGuard) guards;
    IrMap first_rule; /* by an operation's name */
    IrIds queue;
    uint32_t taken;
    IrMap waiting;
} MlirWorklist;

void mlir_worklist_add_rule(MlirWorklist *list, IrAtom name, MlirGuard guard);
void mlir_worklist_free(MlirWorklist *list);

/* Queues the operations under `node`, itself included. */
void mlir_worklist_push(MlirWorklist *list, IrId node);
/* Queues those that may be dead, or rewritten, once `op` has changed or gone. */
void mlir_worklist_push_neighbours(MlirWorklist *list, IrId op);

/* The next operation with a rule to try, which `*rule` is set to; or 0. */
IrId mlir_worklist_next(MlirWorklist *list, uint32_t *rule);
/* The next rule to try on `op` after `rule`; or 0. */
uint32_t mlir_worklist_next_rule(const MlirWorklist *list, IrId op, uint32_t rule);

#endif
