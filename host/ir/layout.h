/* What edits leave behind for the lossless printer: how a node looked when it was parsed, and whose
 * place in the source each node has now. Only the files of this folder change it.
 *
 * Parentheses, and the comments and blank lines around a list item, belong to a place. A node that
 * replaces another takes over its place; an item that is moved by itself takes its place along. */
#ifndef IR_IR_LAYOUT_H
#define IR_IR_LAYOUT_H

#include "ir/edit.h"

/* Before `field` changes: makes the node's origin, if it has text and none yet. */
void ir_layout_remember(IrTree *tree, IrId id, unsigned field);

/* What the nodes that an edit takes out leave to those that it puts in. */
typedef struct {
    IrSpan place, inside, location;
    bool replaces, grouped;
} IrHandover;

/* Called while `old` are still attached. Those that are among `items` keep their places. */
IrHandover ir_layout_give_up(IrTree *tree, IrItems old, IrItems items);
void ir_layout_receive(IrTree *tree, IrId id, const IrHandover *handover, bool first, bool last);

/* `id` is about to move away, and `stand_in` to mark where it was. */
void ir_layout_leave_stand_in(IrTree *tree, IrId id, IrId stand_in);
/* `id` is about to replace the IR_BORROW that stood for it. */
void ir_layout_take_over(IrTree *tree, IrId id, IrId stand_in);

/* Notes that the attached `id` is about to be deleted, which takes its comments too. */
void ir_layout_delete(IrTree *tree, IrId id);
/* The item that was taken from the place that starts at `at` in a list of `owner`; or 0. */
IrId ir_layout_vacated(const IrTree *tree, IrId owner, uint32_t at);

#endif
