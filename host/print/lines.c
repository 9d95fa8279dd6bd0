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

uint32_t ir_past_semicolon(const IrTree *tree, uint32_t at) {
    const char *text = ir_text_base(tree), *next = text + at;
    while (ir_is_blank(*next) || (*next == '\\' && ir_is_line_end(next[1])))
        next += *next != '\\' ? 1 : 2 + (next[1] == '\r' && next[2] == '\n');
    return *next == ';' && ir_skip_forward(tree, at) > (uint32_t)(next - text)
               ? (uint32_t)(next + 1 - text)
               : at;
}

uint32_t ir_lines_lead_start(const IrTree *tree, uint32_t at) {
    const IrTrivia *trivia;
    uint32_t start = ir_past_semicolon(tree, ir_lead_start(tree, at));
    IR_EACH_TRIVIA (trivia, tree, ((IrSpan){start, at})) {
        if (ir_sources_indentation(&tree->sources, trivia->span.from).length <=
            ir_sources_indentation(&tree->sources, at).length)
            break;
        start = ir_is_comment(trivia) ? trivia->span.to : start;
    }
    return start;
}

bool ir_lines_must_open(const IrPrinter *p, const IrListState *list) {
    for (IrId item = list->item; item != list->stop; item = ir_next(p->tree, item)) {
        bool is_alone = item == list->item && ir_next(p->tree, item) == list->stop;
        IrSpan place = ir_place(p->tree, item);
        bool is_native = place.from >= list->region.from && place.to <= list->region.to && place.to;
        bool fits = p->writer.language->shares_line ? may_share(p, item)
                                                    : is_alone && !ir_has(p->tree, item, IR_MOVED);
        if (!fits || !(is_alone || is_native)) return true;
    }
    return false;
}
