/* What a language says about its control flow. For a node it gives a short program of the steps
 * below, which are carried out after it returns; so nothing recurses, however deep the tree. */
#ifndef IR_ANALYSIS_FLOW_RULES_H
#define IR_ANALYSIS_FLOW_RULES_H

#include "analysis/flow.h"

typedef struct IrFlowBuilder IrFlowBuilder;

typedef struct IrFlowRules {
    bool (*is_unit)(const IrTree *tree, IrId node);
    /* The steps of a unit's own code. The node may also be any root. */
    void (*open)(IrFlowBuilder *builder, IrTree *tree, IrId unit);
    /* False: the node's children are evaluated in order, and then the node; of a unit, only the
     * node. */
    bool (*visit)(IrFlowBuilder *builder, IrTree *tree, IrId node);
    /* For a node that is a condition. False: it is evaluated, and then may go either way. */
    bool (*test)(IrFlowBuilder *builder, IrTree *tree, IrId node, IrBlockId yes, IrBlockId no);
    bool (*may_throw)(const IrTree *tree, IrId node);
} IrFlowRules;

typedef enum { IR_BREAK, IR_CONTINUE, IR_RETURN, IR_THROW, IR_FALL_OUT } IrEscape;

/* A stretch of code that catches some escapes. Its blocks may be 0. */
typedef struct {
    IrBlockId on_break, on_continue, on_throw;
    IrBlockId finally; /* takes every escape, IR_FALL_OUT too, until ir_flow_resume() */
    IrAtom label;      /* if not 0, only a break or continue that names this is caught; a continue
                        * then goes to the first loop inside */
} IrFlowRegion;

/* A block to be placed later. Each must be. */
IrBlockId ir_flow_block(IrFlowBuilder *builder);

/* These take 0 for a node, and then do nothing. */
void ir_flow_visit(IrFlowBuilder *builder, IrId node);
void ir_flow_visit_all(IrFlowBuilder *builder, IrId first);
void ir_flow_test(IrFlowBuilder *builder, IrId node, IrBlockId yes, IrBlockId no);
/* The node itself is evaluated now. */
void ir_flow_emit(IrFlowBuilder *builder, IrId node);

/* Goes on in `block`, which the code before runs into. */
void ir_flow_place(IrFlowBuilder *builder, IrBlockId block);
void ir_flow_jump(IrFlowBuilder *builder, IrBlockId block);
/* May go to `block`, or else goes on. */
void ir_flow_fork(IrFlowBuilder *builder, IrBlockId block);

void ir_flow_enter(IrFlowBuilder *builder, IrFlowRegion region);
void ir_flow_leave(IrFlowBuilder *builder);
void ir_flow_escape(IrFlowBuilder *builder, IrEscape escape, IrAtom label);
/* At the end of a `finally`, outside its region: goes on with each escape that entered it. */
void ir_flow_resume(IrFlowBuilder *builder, IrBlockId finally);

#endif
