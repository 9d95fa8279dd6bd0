/* Edits. Each checks the schema first: on failure it fills `error`, returns false and leaves the
 * tree as it was. A node that is taken out stays readable.
 *
 * A node has one parent. What happens to an item that is given to an edit:
 *   - If it is detached, it moves.
 *   - If it lies in what the edit takes out, its first use moves, and an IR_BORROW takes its place.
 *   - If the edit is to a draft, the draft only borrows it, and the choice waits until the draft
 *     is itself attached.
 *   - Otherwise it is copied.
 * So wrapping and unwrapping cost O(1), ids stay valid, and using a node twice is safe. */
#ifndef IR_IR_EDIT_H
#define IR_IR_EDIT_H

#include "ir/tree.h"

/* Some nodes, borrowed from the caller. */
typedef struct {
    const IrId *ids;
    uint32_t count;
} IrItems;

#define IR_ITEMS(...) \
    ((IrItems){(const IrId[]){__VA_ARGS__}, IR_COUNT(((const IrId[]){__VA_ARGS__}))})
#define IR_NO_ITEMS ((IrItems){})
#define IR_ITEMS_OF(vec) ((IrItems){(vec)->items, (vec)->count})

/* A draft with no text, and with its fields empty or at their initial values. */
IrId ir_draft(IrTree *tree, const IrType *type);
IrId ir_draft_scalar(IrTree *tree, const IrSchema *schema, IrAtom value);
/* Fails if a field that must have a value has none. */
bool ir_check_complete(IrTree *tree, IrId id, IrError *error);

bool ir_fits(const IrTree *tree, IrId parent, const IrField *field, IrId item);

bool ir_set_value(IrTree *tree, IrId id, unsigned field, IrAtom value, IrError *error);
/* Replaces a child, or a whole list. */
bool ir_set_children(IrTree *tree, IrId id, unsigned field, IrItems items, IrError *error);
/* Inserts into a list, before `next`, or at the end if that is 0. */
bool ir_insert(IrTree *tree, IrId id, unsigned field, IrId next, IrItems items, IrError *error);

/* These put `items`, which may be none, in the place of `old`, or next to `sibling`. Where there is
 * room for one node only, the language may enclose them, as in a block. */
bool ir_replace(IrTree *tree, IrId old, IrItems items, IrError *error);
bool ir_insert_beside(IrTree *tree, IrId sibling, bool after, IrItems items, IrError *error);
/* The same for several neighbours in one list. */
bool ir_replace_run(IrTree *tree, IrItems old, IrItems items, IrError *error);

/* What all of these come down to, less the language's `splice` hook: takes the neighbours `old` out
 * of a field, and puts `items` before `next`. */
bool ir_splice(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
               IrError *error);

/* Turns what is borrowed under `id` into copies, so that it can be traversed. */
void ir_settle(IrTree *tree, IrId id);

/* Detaches what moved into a draft that cannot be finished, so that nothing leads to it. */
void ir_abandon(IrTree *tree, IrId draft);

/* Turns each node of a detached subtree into IR_FREED. What borrows one of them gets a copy. */
void ir_release(IrTree *tree, IrId root);

/* For repairs, which know that they fit the schema. */

/* Sets a scalar, with no check and no hook. */
void ir_put_value(IrTree *tree, IrId id, unsigned field, IrAtom value);
/* Puts the empty draft `wrapper` where `id` is, and `id` in its field. */
void ir_enclose(IrTree *tree, IrId id, IrId wrapper, unsigned field);
/* Has the printer visit `id`. */
void ir_touch(IrTree *tree, IrId id);
/* Has `id` printed from its template; its children keep their text. */
void ir_forget_text(IrTree *tree, IrId id);
/* Drops the parentheses, comments and layout of its place. Its parent must have no text. */
void ir_forget_place(IrTree *tree, IrId id);
/* Has `id` printed in parentheses, if it is not already; or without those of its place. */
void ir_wrap(IrTree *tree, IrId id, bool keeps_layout);
void ir_ungroup(IrTree *tree, IrId id);

#endif
