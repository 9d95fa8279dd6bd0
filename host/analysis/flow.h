/* The control-flow graph of one function, or of a file's top level.
 *
 * A block holds nodes in the order in which they are evaluated: operands before their operator, a
 * simple statement after its parts. A nested function is one node. There is one copy of a
 * `finally`, which goes on to each place that something entering it was bound for. */
#ifndef IR_ANALYSIS_FLOW_H
#define IR_ANALYSIS_FLOW_H

#include "ir/language.h"

/* An index into IrFlow.blocks; 0 is "none". */
typedef uint32_t IrBlockId;
typedef IR_VEC(IrBlockId) IrBlockIds;

typedef struct {
    uint32_t first_node, node_count;     /* in IrFlow.nodes */
    IrBlockIds successors, predecessors; /* after a test, the successor for true comes first */
    IrBlockId dominator; /* the nearest block that each path to this one passes; 0 if unreachable */
    uint32_t number;     /* its place in IrFlow.order, from 1 */
    bool is_reachable;
} IrBlock;

typedef struct {
    IrId node;
    IrBlockId block;
} IrFlowStart;

typedef struct {
    IrId unit;
    IR_VEC(IrBlock) blocks;
    IrBlockIds order; /* entry first, exit last; only a loop's edge goes backwards */
    IrIds nodes;
    IR_VEC(IrFlowStart) starts; /* where each statement starts */
} IrFlow;

/* The function that `node` is or is in, or else its root. 0, with `error` set, if the language has
 * no control flow. */
IrId ir_flow_unit(const IrTree *tree, IrId node, IrError *error);
/* The graph is a snapshot, which the caller frees. */
void ir_flow_build(IrTree *tree, IrId unit, IrFlow *flow);
void ir_flow_free(IrFlow *flow);

/* Appends the statements under `root` that no path reaches, less those inside others of them, one
 * function after another. */
bool ir_flow_unreachable(IrTree *tree, IrId root, IrIds *out, IrError *error);

/* Writes the graph of each function under `root` for Graphviz. */
bool ir_flow_dump(IrTree *tree, IrId root, IrBuffer *out, IrError *error);

#endif
