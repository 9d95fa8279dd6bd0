/* A snippet keeps its own spelling, but it is written without seeing the code that it replaces. So
 * a few habits of that code outlast it: the `;` at the end of a statement, the line breaks in a
 * chain of calls and after an operator, and a line for each item of a long list. */
#include "base/scan.h"
#include "ir/trivia.h"
#include "print/state.h"

static bool is_in_snippet(const IrTree *tree, uint32_t at) {
    return at && ir_sources_find(&tree->sources, at)->is_snippet;
}

static bool has_free_layout(const IrPrinter *p) {
    return keeps_layout(p) && !p->writer.language->line_based;
}

bool ir_replaces_terminated(const IrTree *tree, IrId node) {
    IrSpan old = ir_extra(tree, node)->location;
    if (old.to - old.from < 2 || !is_in_snippet(tree, ir_node(tree, node)->span.from)) return false;
    const char *end = ir_text_base(tree) + old.to;
    return end[-1] == ';' && !ir_starts_line(tree, old.to - 1);
}

void ir_join_header(IrPrinter *p, IrId node) {
    const IrTree *tree = p->tree;
    const IrLanguage *language = p->writer.language;
    if (!language->joins_header || !has_free_layout(p) || ir_in_list(tree, node) ||
        !language->joins_header(tree, node))
        return;
    uint32_t from = ir_place(tree, node).from;
    if (!from || is_in_snippet(tree, from) || !ir_starts_line(tree, from) ||
        ir_has_comment(tree, (IrSpan){ir_skip_back(tree, from), from}))
        return;
    ir_unwrite_layout(&p->writer);
    ir_write_space(&p->writer);
}

/* The text of the file that a capture has, or that what it replaced had; or nothing. */
static IrSpan text_in_file(const IrTree *tree, IrId capture) {
    IrSpan span = ir_node(tree, capture)->span;
    if (ir_extra(tree, capture)->is_copy) return (IrSpan){};
    return is_in_snippet(tree, span.from) ? ir_extra(tree, capture)->location : span;
}

/* The space and comments before `at`, if an operator comes before them; or nothing. */
static IrSpan gap_after_operator(const IrTree *tree, uint32_t at) {
    uint32_t from = ir_skip_back(tree, at);
    return ir_is_one_of(ir_text_base(tree)[from - 1], "|&+-*/%?:=<>") ? (IrSpan){from, at}
                                                                      : (IrSpan){};
}

void ir_write_operand_break(IrPrinter *p, IrId node) {
    const IrTree *tree = p->tree;
    if (ir_has(tree, node, IR_GROUPED) || !has_free_layout(p) || ir_in_list(tree, node) ||
        ir_is_statement(tree, node))
        return;
    uint32_t at = ir_place(tree, node).from, from = text_in_file(tree, node).from;
    if (!from || !ir_starts_line(tree, from) || !is_in_snippet(tree, at)) return;
    IrSpan own = gap_after_operator(tree, at), old = gap_after_operator(tree, from);
    if (!old.from || !ir_text_is(ir_span_text(tree, own), " ")) return;
    IrWriter *w = &p->writer;
    ir_unwrite_layout(w);
    ir_write_source(w, old, ir_writer_shift(w, old.from, ir_writer_indentation(w)));
}

void ir_write_chain_break(IrPrinter *p, const IrFrame *frame) {
    const IrTree *tree = p->tree;
    if (frame->is_bare || !has_free_layout(p)) return;
    const char *text = ir_text_base(tree);
    uint32_t at = ir_place(tree, frame->node).to;
    if (!is_in_snippet(tree, at) || !ir_is_one_of(text[at], ".?")) return;
    IrSpan old = text_in_file(tree, frame->node);
    if (!old.from) return;
    IrSpan gap = {old.to, ir_skip_forward(tree, old.to)};
    if (frame->is_wrapped && text[gap.to] == ')')
        gap = (IrSpan){gap.to + 1, ir_skip_forward(tree, gap.to + 1)};
    bool goes_on = text[gap.to] == '.' || (text[gap.to] == '?' && text[gap.to + 1] == '.');
    if (goes_on && ir_count_line_ends(tree, gap))
        ir_write_source(&p->writer, gap, ir_writer_shift(&p->writer, old.from, frame->shift.to));
}

/* The place that an item had in the file, if it still has it. */
static IrSpan place_in_file(const IrTree *tree, IrId item) {
    IrSpan place = ir_place(tree, item);
    return place.from && place.to && !is_in_snippet(tree, place.from) ? place : (IrSpan){};
}

/* The token after an item, or after its separator. */
static uint32_t next_token(const IrTree *tree, const IrListState *list, uint32_t end,
                           bool *separated) {
    uint32_t next = ir_skip_forward(tree, end);
    *separated = list->token.length &&
                 !memcmp(ir_text_base(tree) + next, list->token.data, list->token.length);
    return *separated ? ir_skip_forward(tree, next + (uint32_t)list->token.length) : next;
}

bool ir_list_spreads(const IrPrinter *p, const IrListState *list) {
    const IrTree *tree = p->tree;
    const char *text = ir_text_base(tree);
    IrSpan region = list->region;
    if (!has_free_layout(p) || list->is_tight || !is_in_snippet(tree, region.from) ||
        ir_count_line_ends(tree, region) || ir_has_comment(tree, region))
        return false;
    bool is_bracketed =
        ir_is_one_of(text[region.from - 1], "([{") && ir_is_one_of(text[region.to], ")]}");
    bool is_in_tag = ir_is_one_of(text[ir_skip_forward(tree, region.to)], "/>") &&
                     ir_text_is(list->op->separator, " ");
    if (!is_bracketed && !is_in_tag) return false;
    unsigned reasons = 0; /* two lines, or one line and a comment */
    for (IrId item = list->item; item != list->stop && reasons < 2; item = ir_next(tree, item)) {
        IrSpan place = place_in_file(tree, item);
        if (!place.from || !ir_starts_line(tree, place.from)) continue;
        if (ir_is_statement(tree, item)) return true;
        bool separated;
        IrSpan before = {ir_lead_start(tree, place.from), place.from},
               after = {place.to, next_token(tree, list, place.to, &separated)};
        reasons += 1 + (ir_has_comment(tree, before) || ir_has_comment(tree, after));
    }
    return reasons >= 2;
}

bool ir_list_had_last_separator(const IrPrinter *p, const IrListState *list) {
    const IrTree *tree = p->tree;
    IrId item = list->previous;
    while (item && !place_in_file(tree, item).from) item = ir_prev(tree, item);
    bool separated = false;
    if (item) next_token(tree, list, ir_place(tree, item).to, &separated);
    return separated;
}
