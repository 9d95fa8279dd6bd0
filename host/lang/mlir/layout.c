/* An operation owns the comments above it and the one that ends its line. Where it has not moved,
 * the source before it is copied; else its comments are set at the indentation of its new place. */
#include "ir/trivia.h"
#include "lang/mlir/printer.h"

static void end_line(MlirPrinter *p) {
    if (p->out->length > p->start) mlir_put(p, p->newline);
    p->in_comment = false;
}

void mlir_newline(MlirPrinter *p) {
    end_line(p);
    if (p->format == IR_FORMAT_COMPACT) return;
    ir_buffer_text(p->out, p->indent.base);
    ir_buffer_repeat(p->out, p->step, p->indent.steps);
}

static void put_comment(MlirPrinter *p, IrText text, bool trailing) {
    if (trailing && !p->in_comment) mlir_put(p, " ");
    else mlir_newline(p);
    mlir_put(p, "//");
    ir_buffer_text(p->out, text);
    p->in_comment = true;
}

static bool shows_comments(const MlirPrinter *p, IrId id) {
    return p->format != IR_FORMAT_COMPACT &&
           (p->tree->trivia.count || ir_has(p->tree, id, IR_HAS_EXTRA));
}

static void put_comments_of(MlirPrinter *p, IrId id, bool trailing) {
    if (!shows_comments(p, id)) return;
    p->comments.count = 0;
    ir_comments_of(p->tree, id, &p->comments);
    for (uint32_t i = 0; i < p->comments.count; i++) {
        IrComment comment = p->comments.items[i];
        if (comment.trailing == trailing &&
            (!comment.span.from || comment.span.from >= p->header_end))
            put_comment(p, comment.text, trailing);
    }
}

static void put_comments_in(MlirPrinter *p, IrSpan span, bool trailing) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, p->tree, span)
        if (!trivia->removed && p->format != IR_FORMAT_COMPACT &&
            trivia->span.from >= p->header_end)
            put_comment(p, ir_span_text(p->tree, (IrSpan){trivia->span.from + 2, trivia->span.to}),
                        trailing);
}

/* Copies the space and comments in `span`, unless a pass removed one or the line must end first. */
static bool copy_layout(MlirPrinter *p, IrSpan span) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, p->tree, span)
        if (trivia->removed) return false;
    const char *text = ir_text_base(p->tree);
    if (p->in_comment && !ir_count_line_ends(p->tree, span)) return false;
    if (p->out->length == p->start)
        while (span.from < span.to && ir_is_line_end(text[span.from])) span.from++;
    mlir_put_source(p, span.from, span.to);
    p->in_comment = false;
    return true;
}

static bool is_in_place(const MlirPrinter *p, IrId id) {
    IrSpan span = ir_node(p->tree, id)->span;
    return p->keeps_lines && span.from < span.to && !ir_has(p->tree, id, IR_MOVED) &&
           !ir_extra(p->tree, id)->comments;
}

static bool starts_with_blank_line(const IrTree *tree, uint32_t at) {
    const char *text = ir_text_base(tree);
    IrSpan space = {ir_lead_start(tree, at)};
    for (space.to = space.from; ir_is_space(text[space.to]);) space.to++;
    return ir_count_line_ends(tree, space) > 1;
}

void mlir_lead(MlirPrinter *p, IrId id) {
    uint32_t at = p->format == IR_FORMAT_KEEP ? ir_place(p->tree, id).from : 0;
    bool is_first = at == p->header_end;
    if (is_in_place(p, id) && is_first && p->out->length == p->start) return;
    if (is_in_place(p, id) && !is_first && copy_layout(p, (IrSpan){ir_lead_start(p->tree, at), at}))
        return;
    if (at && !is_first && ir_prev(p->tree, id) && starts_with_blank_line(p->tree, at)) end_line(p);
    put_comments_of(p, id, false);
    mlir_newline(p);
}

static void trail_from(MlirPrinter *p, uint32_t at) {
    IrSpan span = {at, ir_trail_end(p->tree, at)};
    if (span.to == at) return;
    if (p->format == IR_FORMAT_KEEP && copy_layout(p, span)) p->in_comment = true;
    else put_comments_in(p, span, true);
}

void mlir_trail(MlirPrinter *p, IrId id) {
    if (!shows_comments(p, id)) return;
    if (is_in_place(p, id)) trail_from(p, ir_node(p->tree, id)->span.to);
    else put_comments_of(p, id, true);
}

void mlir_trail_opener(MlirPrinter *p, uint32_t at) {
    if (at && p->tree->trivia.count) trail_from(p, at);
}

void mlir_lead_closer(MlirPrinter *p, uint32_t at) {
    IrSpan span = {at ? ir_lead_start(p->tree, at) : 0, at};
    if (at && p->keeps_lines && copy_layout(p, span)) return;
    uint32_t deeper = p->depth > 0;
    p->indent.steps += deeper;
    put_comments_in(p, span, false);
    p->indent.steps -= deeper;
    mlir_newline(p);
}

MlirIndent mlir_indent_of(const MlirPrinter *p, IrId first, uint32_t steps) {
    const IrTree *tree = p->tree;
    for (IrId op = p->keeps_lines ? first : 0; op; op = ir_next(tree, op)) {
        uint32_t at = ir_node(tree, op)->span.from;
        if (is_in_place(p, op) && ir_starts_line(tree, at))
            return (MlirIndent){ir_sources_indentation(&tree->sources, at)};
    }
    return (MlirIndent){p->indent.base, p->indent.steps + steps};
}
