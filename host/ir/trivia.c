#include "ir/trivia.h"

#include "base/scan.h"

/* Questions come in the order of the text, so the last answer is mostly right again. */
uint32_t ir_trivia_index(const IrTree *tree, uint32_t at) {
    const IrTrivia *items = tree->trivia.items;
    uint32_t low = IR_MIN(tree->last_trivia, tree->trivia.count), high = low;
    if (low && items[low - 1].span.to > at)
        low = low > 1 && items[low - 2].span.to <= at ? low - 1 : 0;
    else if (high < tree->trivia.count && items[high].span.to <= at)
        high = high + 1 < tree->trivia.count && items[high + 1].span.to > at ? high + 1
                                                                             : tree->trivia.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (items[middle].span.to <= at) low = middle + 1;
        else high = middle;
    }
    return ((IrTree *)tree)->last_trivia = low;
}

/* The comment or filler that holds the byte at `at`, or null. */
static const IrTrivia *skippable_at(const IrTree *tree, uint32_t at) {
    uint32_t index = ir_trivia_index(tree, at);
    if (index == tree->trivia.count) return nullptr;
    const IrTrivia *trivia = &tree->trivia.items[index];
    return trivia->span.from <= at && trivia->kind != IR_LITERAL ? trivia : nullptr;
}

uint32_t ir_skip_forward(const IrTree *tree, uint32_t at) {
    for (;;) {
        while (ir_is_space(ir_text_base(tree)[at])) at++;
        const IrTrivia *trivia = skippable_at(tree, at);
        if (!trivia) return at;
        at = trivia->span.to;
    }
}

uint32_t ir_skip_back(const IrTree *tree, uint32_t at) {
    for (;;) {
        while (ir_is_space(ir_text_base(tree)[at - 1])) at--;
        const IrTrivia *trivia = skippable_at(tree, at - 1);
        if (!trivia) return at;
        at = trivia->span.from;
    }
}

uint32_t ir_trail_end(const IrTree *tree, uint32_t at) {
    const char *text = ir_text_base(tree);
    if (text[at - 1] == '\n') return at; /* a grammar's node may end in its line end */
    for (uint32_t end = at, next = at;;) {
        while (ir_is_blank(text[next])) next++;
        if (!text[next] || ir_is_line_end(text[next])) return end;
        const IrTrivia *trivia = skippable_at(tree, next);
        if (!trivia) return at;
        next = trivia->span.to;
        if (ir_is_comment(trivia)) end = next;
    }
}

uint32_t ir_lead_start(const IrTree *tree, uint32_t at) {
    uint32_t previous = ir_skip_back(tree, at);
    if (previous <= ir_sources_find(&tree->sources, at)->start) return previous;
    uint32_t trail_end = ir_trail_end(tree, previous);
    return IR_MIN(trail_end, at);
}

uint32_t ir_past_semicolon(const IrTree *tree, uint32_t at) {
    const char *text = ir_text_base(tree), *next = text + at;
    while (ir_is_blank(*next) || (*next == '\\' && ir_is_line_end(next[1])))
        next += *next != '\\' ? 1 : 2 + (next[1] == '\r' && next[2] == '\n');
    /* In FIRRTL it starts a comment. */
    const IrTrivia *trivia = *next == ';' ? skippable_at(tree, (uint32_t)(next - text)) : nullptr;
    bool is_spare =
        trivia && !ir_is_comment(trivia) && ir_skip_forward(tree, at) > (uint32_t)(next - text);
    return is_spare ? (uint32_t)(next + 1 - text) : at;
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

uint32_t ir_block_end(const IrTree *tree, IrSpan items) {
    const char *text = ir_text_base(tree);
    for (uint32_t end = items.to;;) {
        uint32_t next = end;
        while (ir_is_space(text[next])) next++;
        const IrTrivia *trivia = ir_is_word(text[next]) ? nullptr : skippable_at(tree, next);
        if (!trivia || !(ir_is_comment(trivia) || trivia->span.to == next + 1)) return end;
        if (ir_count_line_ends(tree, (IrSpan){end, next}) &&
            !(ir_starts_line(tree, items.from) &&
              ir_sources_indentation(&tree->sources, next).length >=
                  ir_sources_indentation(&tree->sources, items.from).length))
            return end;
        end = trivia->span.to;
    }
}

bool ir_starts_line(const IrTree *tree, uint32_t at) {
    const char *text = ir_text_base(tree);
    while (ir_is_blank(text[at - 1]) || (text[at - 1] == ';' && skippable_at(tree, at - 1))) at--;
    return ir_is_line_end(text[at - 1]) || at <= ir_sources_find(&tree->sources, at)->start;
}

uint32_t ir_count_line_ends(const IrTree *tree, IrSpan span) {
    const char *text = ir_text_base(tree);
    uint32_t count = 0;
    for (uint32_t at = span.from; at < span.to; at++)
        count += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
    return count;
}

bool ir_has_comment(const IrTree *tree, IrSpan span) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, tree, span)
        if (ir_is_comment(trivia)) return true;
    return false;
}

IrSpan ir_own_text(const IrTree *tree, IrId id) {
    IrSpan span = ir_node(tree, id)->span;
    const char *end = ir_text_base(tree) + span.to;
    /* A guard starts its line, which spares most nodes the search. */
    if (span.to > span.from && end[-1] == ';' && ir_is_space(end[-2]) &&
        skippable_at(tree, span.to - 1))
        span.to = ir_parent(tree, id) || ir_is_statement(tree, id) ? ir_skip_back(tree, span.to)
                                                                   : span.to;
    return span;
}

IrSpan ir_place(const IrTree *tree, IrId id) {
    if (ir_has(tree, id, IR_MOVED | IR_GROUPED)) return ir_extra(tree, id)->place;
    return ir_own_text(tree, id);
}
