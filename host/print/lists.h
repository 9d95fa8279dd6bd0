/* What lists.c and gaps.c share: questions about the source that a list had. An item is native if
 * its place is one that this list had; its index is then that place's, and else FOREIGN. */
#ifndef IR_PRINT_LISTS_H
#define IR_PRINT_LISTS_H

#include "base/scan.h"
#include "ir/trivia.h"
#include "print/state.h"

enum { FOREIGN = UINT32_MAX, MOST_LINE_ENDS = 2 };

static inline IrSpan place_at(const IrPrinter *p, const IrListState *list, uint32_t index) {
    return p->places.items[list->first_place + index];
}

static inline IrSpan place_of(const IrPrinter *p, IrId item) {
    return p->set || p->writer.format == IR_FORMAT_COMPACT ? (IrSpan){} : ir_place(p->tree, item);
}

static inline uint32_t native_index(const IrPrinter *p, const IrListState *list, uint32_t from) {
    uint32_t low = 0, high = list->place_count;
    if (list->next_place < high && place_at(p, list, list->next_place).from == from)
        return list->next_place;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, at = place_at(p, list, middle).from;
        if (at == from) return middle;
        if (at < from) low = middle + 1;
        else high = middle;
    }
    return FOREIGN;
}

static inline IrSpan space_from(const IrPrinter *p, uint32_t at) {
    IrSpan space = {at, at};
    while (ir_is_space(ir_text_base(p->tree)[space.to])) space.to++;
    return space;
}

/* The separator that follows `at`, or an empty span at `at`. */
static inline IrSpan separator_after(const IrPrinter *p, const IrListState *list, uint32_t at) {
    if (!list->token.length) return (IrSpan){at, at};
    uint32_t next = ir_skip_forward(p->tree, at);
    bool found = !memcmp(ir_text_base(p->tree) + next, list->token.data, list->token.length);
    return found ? (IrSpan){next, next + (uint32_t)list->token.length} : (IrSpan){at, at};
}

static inline bool ends_line(const IrPrinter *p, uint32_t at) {
    uint32_t next = ir_skip_forward(p->tree, at);
    return !ir_text_base(p->tree)[next] || ir_count_line_ends(p->tree, (IrSpan){at, next});
}

static inline uint32_t lead_start(const IrPrinter *p, const IrListState *list, uint32_t index) {
    if (!index) return list->head_space.to;
    uint32_t start = ir_lead_start(p->tree, place_at(p, list, index).from);
    if (!list->is_lines) return start;
    return ir_past_semicolon(p->tree, IR_MAX(start, place_at(p, list, index - 1).to));
}

/* Whether a line end would end the statement, for all that the list can tell. */
static inline bool is_unbracketed(const IrPrinter *p, const IrListState *list) {
    return list->is_inline && p->writer.language->line_based;
}

/* Whether the source has `token` in `gap`, and no other. */
static inline bool gap_holds(const IrPrinter *p, IrSpan gap, IrText token) {
    if (!token.length && gap.from == gap.to) return true;
    uint32_t next = ir_skip_forward(p->tree, gap.from);
    return !memcmp(ir_text_base(p->tree) + next, token.data, token.length) &&
           ir_skip_forward(p->tree, next + (uint32_t)token.length) == gap.to;
}

static inline IrText trimmed(IrText text) {
    while (text.length && ir_is_space(text.data[text.length - 1])) text.length--;
    while (text.length && ir_is_space(text.data[0])) text.data++, text.length--;
    return text;
}

static inline const char *joint_before(const IrPrinter *p, IrId previous, IrId item) {
    const IrLanguage *language = p->writer.language;
    return previous && language->joint ? language->joint(p->tree, previous, item) : nullptr;
}

static inline IrAtom indentation(IrPrinter *p, const IrListState *list) {
    return list->indent_at ? ir_writer_shifted(&p->writer, list->shift, list->indent_at)
                           : list->indent;
}

/* The first item of a list with no bracket may only be starting the line of its owner. */
static inline bool starts_own_line(const IrPrinter *p, const IrListState *list, uint32_t index) {
    uint32_t from = place_at(p, list, index).from;
    return (list->on_lines || from > list->region.from) && ir_starts_line(p->tree, from);
}

static inline uint32_t blank_lines_from(const IrPrinter *p, uint32_t at) {
    uint32_t count = ir_count_line_ends(p->tree, space_from(p, at));
    return IR_MIN(count, MOST_LINE_ENDS);
}

/* A comment at either end of a list on one line might end a line where that changes the meaning. */
static inline bool takes_outer_comments(const IrListState *list) {
    return (list->on_lines && !list->is_inline) || list->is_spread;
}

/* Whether the source between two statements, once neighbours, can stand between them now. */
static inline bool keeps_apart(const IrPrinter *p, const IrListState *list, IrId item,
                               uint32_t end) {
    if (!ir_line_ends_at(p->tree, end)) return ir_lines_may_join(p, list, item);
    return ir_past_semicolon(p->tree, end) == end || !p->writer.in_line_comment;
}

/* gaps.c */

/* Prints all that stands between the previous item and `item`. */
void ir_gap_write(IrPrinter *p, IrListState *list, IrId item, uint32_t index);
/* Takes the layout around a native item as the model for new ones after it. */
void ir_gap_follow(IrPrinter *p, IrListState *list, uint32_t index);
/* The layout before an item or a comment. `own` is what it has in this list, or nowhere. */
void ir_gap_write_layout(IrPrinter *p, IrListState *list, IrSpan own, uint32_t line_ends);
/* Passes the places before `index`, and any that were deleted right after them. */
void ir_gap_pass_places(IrPrinter *p, IrListState *list, uint32_t index);
/* Prints what follows the previous item on its line: comments, and a separator if `separated`. */
void ir_gap_close_item(IrPrinter *p, IrListState *list, bool separated, bool is_last);

#endif
