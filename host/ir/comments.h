/* Comments as passes see them. A node has those that stand right before it, and those that end its
 * line; of several nodes that start or end at one place, the outermost has them. */
#ifndef IR_IR_COMMENTS_H
#define IR_IR_COMMENTS_H

#include "ir/tree.h"

typedef struct {
    IrText text; /* without delimiters */
    IrSpan span; /* nowhere, if a pass added it */
    bool block, trailing;
    uint32_t index; /* into the tree's trivia, or else its added comments */
} IrComment;

typedef IR_VEC(IrComment) IrComments;

/* Appends the comments of `id`, in the order in which they print. */
void ir_comments_of(IrTree *tree, IrId id, IrComments *out);
/* Appends every comment in the source text of `id`. */
void ir_comments_within(IrTree *tree, IrId id, IrComments *out);

/* Adds `text` as a comment; nothing in it can end the comment. A node that cannot have one of
 * the wanted form gets the other form, or passes it up to its statement. */
bool ir_comment_add(IrTree *tree, IrId id, IrText text, bool block, bool trailing, IrError *error);
/* Adds a comment that a snippet holds. */
void ir_comment_adopt(IrTree *tree, IrId id, const IrTrivia *trivia, bool trailing);
/* Where there are only line comments: passes those added to a draft up to its statement, now that
 * it has one. */
void ir_comments_settle(IrTree *tree, IrId id);
/* Whether a comment that is beside or within `id` was removed there. */
bool ir_comment_is_removed(const IrTree *tree, IrId id, const IrTrivia *trivia);
void ir_comment_remove(IrTree *tree, IrId id, const IrComment *comment);

#endif
