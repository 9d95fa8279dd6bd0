/* Lists of statements in a language where lines have meaning.
 *
 * Each item starts a line, at the indentation of the list's first. The exception is what the source
 * had on one line: neighbours with a `;` between them, and a block on the line of its header. Those
 * stay so for as long as the language allows it. */
#include "base/scan.h"
#include "ir/trivia.h"
#include "print/state.h"

static bool may_share(const IrPrinter *p, IrId item) {
    const IrLanguage *language = p->writer.language;
    return language->shares_line && language->shares_line(p->tree, item) &&
           !ir_extra(p->tree, item)->comments;
}

bool ir_lines_may_join(const IrPrinter *p, const IrListState *list, IrId item) {
    return list->previous && !list->opens_up && !p->writer.in_line_comment &&
           may_share(p, list->previous) && may_share(p, item);
}

bool ir_line_ends_at(const IrTree *tree, uint32_t at) {
    const char *next = ir_text_base(tree) + ir_trail_end(tree, ir_past_semicolon(tree, at));
    next += strspn(next, " \t\f");
    return !*next || ir_is_line_end(*next);
}

/* Items must stay in order, since the last may bring a comment. */
bool ir_lines_must_open(const IrPrinter *p, const IrListState *list) {
    uint32_t done = list->region.from;
    for (IrId item = list->item; item != list->stop; item = ir_next(p->tree, item)) {
        bool is_alone = item == list->item && ir_next(p->tree, item) == list->stop;
        IrSpan place = ir_place(p->tree, item);
        bool is_native = done <= place.from && place.from < place.to && place.to <= list->region.to;
        bool fits = p->writer.language->shares_line ? may_share(p, item)
                                                    : is_alone && !ir_has(p->tree, item, IR_MOVED);
        if (!fits || !(is_alone || is_native)) return true;
        done = place.to;
    }
    return false;
}

/* Whether the place that `item` has now is no other statement's: it is new, or it held `item`. */
static bool has_own_place(const IrTree *tree, IrId item) {
    IrSpan own = ir_node(tree, item)->span, replaced = ir_extra(tree, item)->location;
    uint32_t end = ir_place(tree, item).to;
    return !end || end == own.to || ir_sources_find(&tree->sources, end)->is_snippet ||
           (replaced.from <= own.from && own.from < replaced.to);
}

bool ir_lines_write_tail(IrPrinter *p, IrId item, IrAtom indent) {
    const IrTree *tree = p->tree;
    IrSpan own = ir_node(tree, item)->span;
    if (!keeps_layout(p) || !ir_has(tree, item, IR_MOVED) || !own.from ||
        ir_sources_find(&tree->sources, own.from)->is_snippet || ir_extra(tree, item)->is_copy ||
        !ir_is_statement(tree, item) || !has_own_place(tree, item) ||
        !ir_line_ends_at(tree, own.to))
        return false;
    uint32_t next = ir_skip_forward(tree, own.to);
    size_t depth = ir_sources_indentation(&tree->sources, own.from).length;
    bool was_last =
        depth >
        (ir_text_base(tree)[next] ? ir_sources_indentation(&tree->sources, next).length : 0);
    IrSpan tail = {ir_past_semicolon(tree, own.to),
                   was_last ? ir_block_end(tree, own) : ir_trail_end(tree, own.to)};
    if (!ir_has_comment(tree, tail)) return false;
    ir_write_source(&p->writer, tail, ir_writer_shift(&p->writer, own.from, indent));
    return true;
}

void ir_lines_write_header_comment(IrPrinter *p, const IrListState *list) {
    const IrTree *tree = p->tree;
    uint32_t from = ir_place(tree, list->item).from;
    if (!from || p->writer.in_line_comment ||
        !ir_sources_find(&tree->sources, list->region.from)->is_snippet ||
        ir_sources_find(&tree->sources, from)->is_snippet)
        return;
    uint32_t colon = ir_skip_back(tree, from);
    if (ir_text_base(tree)[colon - 1] == ':')
        ir_write_source(&p->writer, (IrSpan){colon, ir_trail_end(tree, colon)}, (IrShift){});
}
