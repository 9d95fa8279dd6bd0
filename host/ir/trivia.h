/* The text between nodes: space, comments and fillers, found through the tree's table of trivia. */
#ifndef IR_IR_TRIVIA_H
#define IR_IR_TRIVIA_H

#include "ir/tree.h"

static inline bool ir_is_comment(const IrTrivia *trivia) {
    return trivia->kind <= IR_BLOCK_COMMENT;
}

/* The index of the first trivia that ends after `at`. */
uint32_t ir_trivia_index(const IrTree *tree, uint32_t at);

/* Runs over the trivia that overlap a span. */
#define IR_EACH_TRIVIA(item, tree, within) \
    for (uint32_t item##_at = ir_trivia_index(tree, (within).from); \
         item##_at < (tree)->trivia.count && \
         (tree)->trivia.items[item##_at].span.from < (within).to && \
         ((item) = &(tree)->trivia.items[item##_at]); \
         item##_at++)

/* The start of the next token at or after `at`, and the end of the last token at or before it. */
uint32_t ir_skip_forward(const IrTree *tree, uint32_t at);
uint32_t ir_skip_back(const IrTree *tree, uint32_t at);

/* The end of the comments that trail `at` on its line, if nothing else does; or `at`. */
uint32_t ir_trail_end(const IrTree *tree, uint32_t at);
/* Where the text that leads up to the token at `at` starts: past what trails the token before. */
uint32_t ir_lead_start(const IrTree *tree, uint32_t at);

/* For languages where lines have meaning. */

/* Past the `;` filler that follows `at` on its line, if one does. */
uint32_t ir_past_semicolon(const IrTree *tree, uint32_t at);
/* Like ir_lead_start(), but past that `;`, and past the comments that end a deeper block. */
uint32_t ir_lines_lead_start(const IrTree *tree, uint32_t at);
/* Where an indented block ends, given the span of its items: after the fillers and the comment on
 * its last line, and after the comments below that are indented at least as its first item is. */
uint32_t ir_block_end(const IrTree *tree, IrSpan items);

/* Whether only blanks stand before `at` on its line. */
bool ir_starts_line(const IrTree *tree, uint32_t at);
/* How many lines end in `span`. */
uint32_t ir_count_line_ends(const IrTree *tree, IrSpan span);
bool ir_has_comment(const IrTree *tree, IrSpan span);

/* A node's text, less a guard that it ends with, unless it is a root. */
IrSpan ir_own_text(const IrTree *tree, IrId id);
/* The source that a node stands in place of, parentheses included: see IrExtra.place. */
IrSpan ir_place(const IrTree *tree, IrId id);

#endif
