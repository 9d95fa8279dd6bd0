/* A traversal that its user may edit under.
 *
 * It goes left to right, and stops before and after the children of the types that were asked for.
 * A node is met at most once, and still is if it moved to somewhere else under the root. Nodes
 * that were removed, and nodes made after the walk began, are not met. Any number of walks may be
 * under way on one tree. */
#ifndef IR_IR_WALK_H
#define IR_IR_WALK_H

#include "ir/tree.h"

typedef enum { IR_ENTER = 1, IR_LEAVE = 2 } IrMoment;

typedef struct {
    IrId node;
    IrMoment moment;
} IrStep;

typedef struct {
    uint64_t bits[32];
} IrMarkPage;

typedef struct {
    IrTree *tree;
    const IrSchema *schema;
    const uint8_t *wanted; /* by kind, the moments to stop at */
    IrCategories barren;   /* nothing that is wanted can be under these */
    IrId first_new;
    IrId entered; /* the node last given for IR_ENTER, if its children are still to come */
    bool skip;
    uint32_t changes; /* how many of the tree's it has caught up with */
    bool edited;
    IrIds roots; /* the root, and what replaced it */
    IrIds path;  /* open nodes: entered, not left, and known to be attached */
    IR_VEC(IrStep) pending;
    /* Its user may set these. An unedited node whose text is in `searched` and holds none of the
     * `clues`, which are places in order, is passed over with all that is under it. */
    IrSpan searched;
    IR_VEC(uint32_t) clues;
    uint32_t next_clue;
    /* Two bits a node, in pages, so that a walk of a small subtree stays cheap. */
    IR_VEC(IrMarkPage) pages;
    IrMap page_of;
    uint32_t last_page, last_page_index;
} IrWalk;

/* `wanted` has an entry for each kind of the root's language, and must outlive the walk. */
void ir_walk_begin(IrWalk *walk, IrTree *tree, IrId root, const uint8_t *wanted);
/* False when the walk is over. */
bool ir_walk_next(IrWalk *walk, IrStep *step);
/* After IR_ENTER: passes over the node's children. It is still left. */
void ir_walk_skip(IrWalk *walk);
/* May be called at any time, and more than once. */
void ir_walk_end(IrWalk *walk);

/* Adds `moments` to the entries of the kinds that `selector` may select. */
void ir_walk_want(uint8_t *wanted, const IrSchema *schema, const IrSelector *selector,
                  unsigned moments);

#endif
