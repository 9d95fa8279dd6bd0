/* An operation owns the comments above it and the one that ends its line. Where it has not moved,
 * the source before it is copied; else its comments are set at the indentation of its new place. */
#include "base/scan.h"
#include "ir/trivia.h"
#include "lang/mlir/printer.h"

static void end_line(MlirPrinter *p) {
    if (p->out->length > p->start) mlir_put(p, p->newline);
    p->in_comment = false;
}

static void new_line(MlirPrinter *p) {
    end_line(p);
    if (p->format == IR_FORMAT_COMPACT) return;
    ir_buffer_text(p->out, p->indent.base);
    ir_buffer_repeat(p->out, p->step, p->indent.steps);
}

static void put_comment(MlirPrinter *p, IrText text, bool trailing) {
    if (trailing && !p->in_comment) mlir_put(p, " ");
    else new_line(p);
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

static void put_comments_in(MlirPrinter *p, IrId id, IrSpan span, bool trailing) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, p->tree, span)
        if (!ir_comment_is_removed(p->tree, id, trivia) && p->format != IR_FORMAT_COMPACT &&
            trivia->span.from >= p->header_end)
            put_comment(p, ir_span_text(p->tree, (IrSpan){trivia->span.from + 2, trivia->span.to}),
                        trailing);
}

void mlir_put_source(MlirPrinter *p, IrId id, uint32_t from, uint32_t to) {
    const char *text = ir_text_base(p->tree);
    const IrSpan whole = {from, to};
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, p->tree, whole) {
        if (!ir_comment_is_removed(p->tree, id, trivia)) continue;
        IrSpan gone = trivia->span;
        if (ir_starts_line(p->tree, gone.from))
            gone.to += text[gone.to] == '\r', gone.to += text[gone.to] == '\n';
        while (gone.from > from && ir_is_blank(text[gone.from - 1])) gone.from--;
        ir_buffer_text(p->out, ir_span_text(p->tree, (IrSpan){from, gone.from}));
        from = IR_MIN(gone.to, to);
    }
    ir_buffer_text(p->out, ir_span_text(p->tree, (IrSpan){from, to}));
}

/* Copies the space and comments in `span`, unless a pass removed one or the line must end first. */
static bool copy_layout(MlirPrinter *p, IrId id, IrSpan span) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, p->tree, span)
        if (ir_comment_is_removed(p->tree, id, trivia)) return false;
    const char *text = ir_text_base(p->tree);
    if (p->in_comment && !ir_count_line_ends(p->tree, span)) return false;
    if (p->out->length == p->start)
        while (span.from < span.to && ir_is_line_end(text[span.from])) span.from++;
    mlir_put_source(p, id, span.from, span.to);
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
    if (is_in_place(p, id) && !is_first &&
        copy_layout(p, id, (IrSpan){ir_lead_start(p->tree, at), at}))
        return;
    if (at && !is_first && ir_prev(p->tree, id) && starts_with_blank_line(p->tree, at)) end_line(p);
    put_comments_of(p, id, false);
    new_line(p);
}

static void trail_from(MlirPrinter *p, IrId id, uint32_t at) {
    IrSpan span = {at, ir_trail_end(p->tree, at)};
    if (span.to == at) return;
    if (p->format == IR_FORMAT_KEEP && copy_layout(p, id, span)) p->in_comment = true;
    else put_comments_in(p, id, span, true);
}

void mlir_trail(MlirPrinter *p, IrId id) {
    if (!shows_comments(p, id)) return;
    if (is_in_place(p, id)) trail_from(p, id, ir_node(p->tree, id)->span.to);
    else put_comments_of(p, id, true);
}

void mlir_trail_opener(MlirPrinter *p, IrId id, uint32_t at) {
    if (at && p->tree->trivia.count) trail_from(p, id, at);
}

void mlir_lead_closer(MlirPrinter *p, IrId id, uint32_t at) {
    IrSpan span = {at ? ir_lead_start(p->tree, at) : 0, at};
    if (at && p->keeps_lines && copy_layout(p, id, span)) return;
    uint32_t deeper = p->depth > 0;
    p->indent.steps += deeper;
    put_comments_in(p, id, span, false);
    p->indent.steps -= deeper;
    new_line(p);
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
