/* What can only be decided when all is printed. A comment that was printed twice, or that a pass
 * removed, is taken out. One that was not printed, because the text around it was replaced, is put
 * next to the node that it stood by, or else before its statement. A statement with no terminator
 * gets one if what now follows would run on from it. */
#include "base/scan.h"
#include "ir/layout.h"
#include "ir/trivia.h"
#include "print/state.h"

enum { UNPRINTED, ONLY_IN_COPIES, PRINTED, KEPT, DROPPED };

static void patch(IrPrinter *p, size_t start, size_t end, IrText text) {
    ir_vec_push(&p->patches, (IrPatch){start, end, ir_string(p->tree, text), p->patches.count + 1});
}

void ir_patch_insert(IrPrinter *p, size_t at, IrText text) { patch(p, at, at, text); }

static size_t blanks_before(IrText out, size_t at) {
    while (at && ir_is_blank(out.data[at - 1])) at--;
    return at;
}

static size_t blanks_after(IrText out, size_t at) { return at + strspn(out.data + at, " \t"); }
static bool starts_line(IrText out, size_t at) { return !at || ir_is_line_end(out.data[at - 1]); }
static bool ends_line(IrText out, size_t at) {
    return at == out.length || ir_is_line_end(out.data[at]);
}

/* Anchors. */

static void note_position(IrMap *map, uint32_t source, size_t output) {
    if (output < UINT32_MAX) ir_map_set(map, source, (uint32_t)output + 1);
}

static void note_statement(IrPrinter *p, IrSpan span, size_t start) {
    /* With no bracket to end a block, its last comments lie past its last token. */
    if (span.from && p->writer.language->line_based) span.to = ir_skip_forward(p->tree, span.to);
    if (span.from && ir_has_comment(p->tree, span))
        ir_vec_push(&p->anchors, (IrAnchor){span, start});
}

/* Most nodes have a token on each side on their own line, which spares them the searches. No
 * comment ends in one of the first characters, or starts with one of the others. */
static inline bool follows_token(const char *at) {
    static const bool ends_token[UINT8_MAX + 1] = {['('] = 1, ['['] = 1, [','] = 1, ['.'] = 1,
                                                   ['='] = 1, [':'] = 1, ['?'] = 1, ['&'] = 1,
                                                   ['|'] = 1, ['+'] = 1};
    return at[-1] != ' ' ? ends_token[(uint8_t)at[-1]]
                         : ends_token[(uint8_t)at[-2]] || ir_is_letter(at[-2]);
}

static inline bool precedes_token(const char *at) {
    static const bool starts_token[UINT8_MAX + 1] = {[')'] = 1, [']'] = 1, [','] = 1, ['.'] = 1,
                                                     ['='] = 1, [':'] = 1, ['?'] = 1, ['&'] = 1,
                                                     ['|'] = 1, ['+'] = 1};
    return *at == '(' || *at == ';' || starts_token[(uint8_t)at[*at == ' ']];
}

[[gnu::noinline]] static void note_anchors(IrPrinter *p, IrId node, size_t start) {
    const IrTree *tree = p->tree;
    const char *text = ir_text_base(tree);
    IrText out = {p->writer.out.data, p->writer.out.length};
    bool is_statement = ir_is_statement(tree, node) ||
                        (p->writer.language->line_based && ir_parent(tree, node) == p->root);
    IrSpan own = ir_own_text(tree, node);
    bool takes_lines = is_statement && (!p->writer.language->line_based ||
                                        starts_line(out, blanks_before(out, start)));
    if (takes_lines && ir_in_list(tree, node)) {
        note_statement(p, own, start);
        note_statement(p, ir_extra(tree, node)->location, start);
    }
    const IrType *type = ir_type(tree, node);
    if (!own.from || p->writer.in_copy || (type->options & IR_VERBATIM) ||
        !(is_statement || ir_in_list(tree, node) || (type->categories & type->schema->expression)))
        return;
    uint32_t from = own.from;
    bool may_be_grouped = text[from - 1] == '(' && ir_is_one_of(text[from - 2], " /");
    if (may_be_grouped && ir_has(tree, node, IR_MOVED) && !ir_has(tree, node, IR_GROUPED))
        from--; /* the parentheses that it had are gone */
    if (!follows_token(text + from) &&
        ir_has_comment(tree, (IrSpan){ir_skip_back(tree, from), from}))
        note_position(takes_lines ? &p->before_statement : &p->before_node, from, start);
    if (!precedes_token(text + own.to) &&
        ir_has_comment(tree, (IrSpan){own.to, ir_skip_forward(tree, own.to)})) {
        note_position(&p->after_node, own.to, out.length);
        if (takes_lines && !p->writer.language->line_based)
            note_position(&p->statement_starts, own.to, start);
    }
}

void ir_note_anchors(IrPrinter *p, IrId node, size_t start) {
    const IrTree *tree = p->tree;
    const char *text = ir_text_base(tree);
    IrSpan span = ir_node(tree, node)->span;
    bool is_clear = !ir_has(tree, node, IR_MOVED) && span.from && follows_token(text + span.from) &&
                    precedes_token(text + span.to);
    if (!is_clear || ir_is_statement(tree, node) || ir_parent(tree, node) == p->root)
        note_anchors(p, node, start);
}

/* Comments that are printed too often. */

static void erase_comment(IrPrinter *p, IrPrintedComment comment) {
    IrText out = ir_buffer_view(&p->writer.out);
    size_t start = blanks_before(out, comment.start), end = blanks_after(out, comment.end);
    const char *filler = "";
    if (ends_line(out, end)) {
        if (starts_line(out, start) && end < out.length)
            end += 1 + ir_text_starts((IrText){out.data + end, out.length - end}, "\r\n");
    } else if (starts_line(out, start)) {
        start = comment.start;
    } else if (memchr(out.data + comment.start, '\n', comment.end - comment.start)) {
        filler = p->writer.newline; /* it counted as a line end */
    } else {
        bool (*would_join)(IrText, IrText) = p->writer.language->would_join;
        bool spaced = start < comment.start && !ir_is_one_of(out.data[end], ",;)]");
        if (spaced || (would_join && would_join((IrText){out.data, start},
                                                (IrText){out.data + end, out.length - end})))
            filler = " ";
    }
    patch(p, start, end, ir_text(filler));
}

static void mark_dropped(const IrPrinter *p, uint8_t *states, IrSpan span, bool even_if_printed) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, p->tree, span) {
        uint8_t *state = &states[trivia - p->tree->trivia.items];
        if (*state == UNPRINTED || even_if_printed) *state = DROPPED;
    }
}

/* Of several prints of a comment, the first in its original node stays. `states` may be null. */
static void erase_repeats(IrPrinter *p, uint8_t *states) {
    IrWriter *w = &p->writer;
    for (uint32_t i = 0; states && i < w->comments.count; i++) {
        uint8_t *state = &states[w->comments.items[i].trivia];
        *state = IR_MAX(*state, w->comments.items[i].in_copy ? ONLY_IN_COPIES : PRINTED);
    }
    for (uint32_t i = 0; states && i < p->dropped.count; i++)
        mark_dropped(p, states, p->dropped.items[i], true);
    for (uint32_t i = 0; i < w->comments.count; i++) {
        IrPrintedComment comment = w->comments.items[i];
        const IrTrivia *trivia = &p->tree->trivia.items[comment.trivia];
        bool stays = !trivia->removed && !(trivia->removed_from_copies && comment.in_copy);
        if (states && stays &&
            states[comment.trivia] != (comment.in_copy ? ONLY_IN_COPIES : PRINTED))
            stays = ir_sources_find(&p->tree->sources, trivia->span.from)->is_snippet;
        if (!stays) erase_comment(p, comment);
        else if (states) states[comment.trivia] = KEPT;
    }
}

/* Comments that are not printed. */

/* Comments go with a statement that is deleted, or that is wholly inside what was replaced. */
static void drop_with_statements(const IrPrinter *p, uint8_t *states) {
    const IrTree *tree = p->tree;
    for (uint32_t i = 0; i < tree->changes.count; i++) {
        IrChange change = tree->changes.items[i];
        IrId root = change.removed;
        if (!root || change.added || ir_parent(tree, root)) continue;
        uint32_t from = ir_place(tree, root).from;
        bool deleted = ir_layout_vacated(tree, change.parent,
                                         from ? from : ir_node(tree, root)->span.from) == root;
        for (IrId id = root; id;) {
            bool goes =
                ir_is_statement(tree, id) && (id == root ? deleted : !ir_has(tree, id, IR_LOOSE));
            IrSpan span = ir_node(tree, id)->span, location = ir_extra(tree, id)->location;
            if (goes && span.from)
                mark_dropped(
                    p, states,
                    (IrSpan){span.from, id == root ? span.to : ir_trail_end(tree, span.to)}, false);
            if (goes && id == root) mark_dropped(p, states, location, false);
            id = ir_following(tree, root, id, !goes);
        }
    }
}

static void insert_before(IrPrinter *p, size_t at, const IrTrivia *comment, bool on_own_line) {
    IrText out = ir_buffer_view(&p->writer.out), text = ir_span_text(p->tree, comment->span);
    size_t indented = blanks_before(out, at);
    if (at && out.data[at - 1] == text.data[0]) ir_patch_insert(p, at, ir_text(" "));
    /* A comment of another form, as JavaScript's `-->`, may be one only at the start of a line. */
    const char *opener = p->writer.language->line_comment;
    if (comment->kind == IR_LINE_COMMENT && opener && !ir_text_starts(text, opener) &&
        !starts_line(out, indented))
        ir_patch_insert(p, at, ir_text(opener));
    ir_patch_insert(p, at, text);
    on_own_line = comment->kind == IR_LINE_COMMENT || (on_own_line && starts_line(out, indented));
    ir_patch_insert(p, at, ir_text(on_own_line ? p->writer.newline : " "));
    if (on_own_line && starts_line(out, indented))
        ir_patch_insert(p, at, (IrText){out.data + indented, at - indented});
}

/* Here and below, `gap` is from the token before the comment to the token after it. */
static bool place_by_node(IrPrinter *p, const IrTrivia *comment, IrSpan gap, size_t *ended_line) {
    const IrTree *tree = p->tree;
    IrText out = ir_buffer_view(&p->writer.out);
    bool is_inline = comment->kind == IR_BLOCK_COMMENT && !ir_count_line_ends(tree, comment->span);
    bool starts_own_line = ir_starts_line(tree, comment->span.from);
    uint32_t after = starts_own_line ? 0 : ir_map_get(&p->after_node, gap.from);
    uint32_t statement = ir_map_get(&p->before_statement, gap.to),
             node = ir_map_get(&p->before_node, gap.to);
    if (after && after != *ended_line && (is_inline ? !node : ends_line(out, after - 1))) {
        ir_patch_insert(p, after - 1, ir_text(" "));
        ir_patch_insert(p, after - 1, ir_span_text(tree, comment->span));
        if (!is_inline) *ended_line = after;
    } else if (statement || (node && is_inline)) {
        insert_before(p, (statement ? statement : node) - 1, comment, statement && starts_own_line);
    } else {
        return false;
    }
    return true;
}

/* A comment that ended a block goes below the statement that was last in it. */
static bool place_below_statement(IrPrinter *p, const IrTrivia *comment, IrSpan gap) {
    const IrTree *tree = p->tree;
    IrText out = ir_buffer_view(&p->writer.out);
    uint32_t end = gap.from, start = ir_map_get(&p->statement_starts, end);
    if (!start--) return false;
    size_t at = ir_map_get(&p->after_node, end) - 1, indented = blanks_before(out, start);
    IrText trail = ir_span_text(tree, (IrSpan){end, ir_trail_end(tree, end)});
    if (trail.length <= out.length - at && !memcmp(out.data + at, trail.data, trail.length))
        at += trail.length;
    if (!starts_line(out, indented) || !ends_line(out, at)) return false;
    ir_patch_insert(p, at, ir_text(p->writer.newline));
    ir_patch_insert(p, at, (IrText){out.data + indented, start - indented});
    ir_patch_insert(p, at, ir_span_text(tree, comment->span));
    return true;
}

/* Outer statements first; of equal ones, the one printed first comes last, and so is
 * the innermost. */
static int compare_anchors(const void *left, const void *right) {
    const IrAnchor *a = left, *b = right;
    if (a->span.from != b->span.from) return a->span.from < b->span.from ? -1 : 1;
    if (a->span.to != b->span.to) return a->span.to > b->span.to ? -1 : 1;
    return (a->start < b->start) - (a->start > b->start);
}

static void place_at_end(IrPrinter *p, const IrTrivia *comment) {
    IrText out = ir_buffer_view(&p->writer.out), newline = ir_text(p->writer.newline);
    bool ended = starts_line(out, out.length);
    if (!ended) ir_patch_insert(p, out.length, newline);
    ir_patch_insert(p, out.length, ir_span_text(p->tree, comment->span));
    if (ended) ir_patch_insert(p, out.length, newline);
}

static void place_orphans(IrPrinter *p, uint8_t *states, IrSpan whole) {
    const IrTrivia *trivia;
    IR_VEC(IrAnchor) around = {};
    uint32_t next_anchor = 0;
    size_t ended_line = 0;
    IrSpan gap = {};
    IR_EACH_TRIVIA (trivia, p->tree, whole) {
        const uint8_t *state = &states[trivia - p->tree->trivia.items];
        if (*state != UNPRINTED || !ir_is_comment(trivia) || trivia->removed ||
            trivia->removed_from_copies)
            continue;
        if (!gap.to) {
            drop_with_statements(p, states);
            ir_vec_sort(&p->anchors, compare_anchors);
        }
        if (trivia->span.from >= gap.to)
            gap = (IrSpan){ir_skip_back(p->tree, trivia->span.from),
                           ir_skip_forward(p->tree, trivia->span.to)};
        if (*state == DROPPED || place_by_node(p, trivia, gap, &ended_line) ||
            place_below_statement(p, trivia, gap))
            continue;
        for (; next_anchor < p->anchors.count &&
               p->anchors.items[next_anchor].span.from <= trivia->span.from;
             next_anchor++)
            ir_vec_push(&around, p->anchors.items[next_anchor]);
        while (around.count && ir_vec_last(&around).span.to < trivia->span.to) around.count--;
        if (around.count) insert_before(p, ir_vec_last(&around).start, trivia, true);
        else place_at_end(p, trivia);
    }
    ir_vec_free(&around);
}

/* Applying. */

static void add_terminators(IrPrinter *p) {
    IrWriter *w = &p->writer;
    for (uint32_t i = 0; i < w->open_ends.count; i++) {
        size_t end = w->open_ends.items[i],
               at = w->language->terminator_at(ir_buffer_view(&w->out), end);
        if (at == SIZE_MAX) continue;
        ir_patch_insert(p, at, ir_text(";"));
        ir_vec_last(&p->patches).order = at == end ? 0 : UINT32_MAX; /* inside any comments there */
    }
}

static int compare_patches(const void *left, const void *right) {
    const IrPatch *a = left, *b = right;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* The text is first moved up by all that is inserted, so that writing never overtakes reading. */
static void apply_in_place(IrPrinter *p) {
    IrBuffer *out = &p->writer.out;
    size_t inserted = 0, done = 0;
    for (uint32_t i = 0; i < p->patches.count; i++)
        inserted += ir_atom_text(p->tree, p->patches.items[i].text).length;
    ir_buffer_reserve(out, inserted);
    const char *old = memmove(out->data + inserted, out->data, out->length);
    char *to = out->data;
    for (uint32_t i = 0; i < p->patches.count; i++) {
        IrPatch each = p->patches.items[i];
        IrText text = ir_atom_text(p->tree, each.text);
        size_t kept = each.start > done ? each.start - done : 0;
        memmove(to, old + done, kept);
        to = mempcpy(to + kept, text.data, text.length);
        done = IR_MAX(done, each.end);
    }
    memmove(to, old + done, out->length - done);
    out->length = (size_t)(to - out->data) + out->length - done;
}

void ir_patches_apply(IrPrinter *p) {
    IrWriter *w = &p->writer;
    add_terminators(p);
    uint8_t *states = p->is_file ? ir_alloc(p->tree->trivia.count) : nullptr;
    erase_repeats(p, states);
    if (states && w->home && w->format != IR_FORMAT_COMPACT && ir_node(p->tree, p->root)->span.from)
        place_orphans(p, states, w->home->span);
    free(states);
    if (!p->patches.count) return;

    ir_vec_sort(&p->patches, compare_patches);
    apply_in_place(p);
}
