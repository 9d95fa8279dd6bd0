#include "print/writer.h"

#include "base/scan.h"
#include "ir/trivia.h"

void ir_writer_init(IrWriter *w, IrTree *tree, IrId root, IrFormat format) {
    *w = (IrWriter){
        .tree = tree, .language = ir_language_of(tree, root), .format = format, .newline = "\n"};
    if (w->language->line_based && format == IR_FORMAT_COMPACT) w->format = IR_FORMAT_PRETTY;
    IrId model = tree->root && ir_language_of(tree, tree->root) == w->language ? tree->root : root;
    uint32_t at = ir_node(tree, model)->span.from;
    if (at) w->home = ir_sources_find(&tree->sources, at);
    if (w->home && format == IR_FORMAT_KEEP) {
        w->newline = ir_source_newline(&tree->sources, w->home);
        w->step = ir_source_indent_step(&tree->sources, w->home);
    }
    if (!w->step.length) w->step = ir_text(w->language->indent ? w->language->indent : "  ");
}

void ir_writer_free(IrWriter *w) {
    ir_buffer_free(&w->out);
    ir_buffer_free(&w->scratch);
    ir_vec_free(&w->comments);
    ir_vec_free(&w->open_ends);
}

/* Lines. */

static void find_line_start(IrWriter *w) {
    for (const char *each = "\n\r"; *each && w->scanned_to < w->out.length; each++) {
        const char *end =
            memrchr(w->out.data + w->scanned_to, *each, w->out.length - w->scanned_to);
        if (!end) continue;
        w->scanned_to = w->line_start = (size_t)(end + 1 - w->out.data);
        w->line_indent = 0;
    }
    w->scanned_to = w->out.length;
}

static size_t blanks_end(IrWriter *w) {
    size_t at = w->line_start;
    return at < w->out.length ? at + strspn(ir_buffer_view(&w->out).data + at, " \t") : at;
}

IrAtom ir_writer_indentation(IrWriter *w) {
    find_line_start(w);
    if (w->line_indent) return w->line_indent;
    size_t end = blanks_end(w);
    IrText blanks = {ir_buffer_view(&w->out).data + w->line_start, end - w->line_start};
    bool is_last = w->last_indent && ir_text_equals(ir_atom_text(w->tree, w->last_indent), blanks);
    IrAtom indent = is_last ? w->last_indent : ir_string(w->tree, blanks);
    if (end < w->out.length) w->line_indent = indent;
    return indent;
}

bool ir_writer_at_line_start(IrWriter *w) {
    find_line_start(w);
    return blanks_end(w) == w->out.length || ir_text_is(ir_buffer_view(&w->out), "\xEF\xBB\xBF");
}

static void break_line(IrWriter *w, uint32_t count, IrAtom indent) {
    if (w->indented_to == w->out.length) { /* a blank line has no indentation */
        while (w->out.length && ir_is_blank(w->out.data[w->out.length - 1])) w->out.length--;
        w->scanned_to = IR_MIN(w->scanned_to, w->out.length);
    }
    while (count--)
        for (const char *at = w->newline; *at; at++) ir_buffer_char(&w->out, *at);
    ir_buffer_text(&w->out, ir_atom_text(w->tree, indent));
    w->indented_to = w->out.length;
    w->last_indent = indent;
    w->in_line_comment = false;
    w->copied_to = 0;
}

void ir_write_newlines(IrWriter *w, uint32_t count, IrAtom indent) {
    if (w->format != IR_FORMAT_COMPACT) break_line(w, count, indent);
}

void ir_write_space(IrWriter *w) {
    if (w->format == IR_FORMAT_COMPACT || w->in_line_comment) return;
    if (w->out.length && !ir_is_space(w->out.data[w->out.length - 1])) ir_buffer_char(&w->out, ' ');
    w->copied_to = 0;
}

void ir_unwrite_layout(IrWriter *w) {
    while (w->out.length && ir_is_space(w->out.data[w->out.length - 1])) w->out.length--;
    w->scanned_to = w->line_start = w->indented_to = 0;
    w->line_indent = w->copied_to = 0;
}

static IrAtom followed_by(IrWriter *w, IrAtom indent, IrText blanks) {
    w->scratch.length = 0;
    ir_buffer_text(&w->scratch, ir_atom_text(w->tree, indent));
    ir_buffer_text(&w->scratch, blanks);
    return ir_string(w->tree, ir_buffer_view(&w->scratch));
}

IrAtom ir_writer_deeper(IrWriter *w, IrAtom indent, IrText blanks, bool soft) {
    if (!soft) return blanks.length ? followed_by(w, indent, blanks) : indent;
    for (size_t count = blanks.length / 2; count; count--) {
        size_t at = ir_atom_text(w->tree, indent).length / w->step.length % IR_COUNT(w->steps);
        if (w->steps[at].indent != indent || !w->steps[at].deeper) {
            w->steps[at].indent = indent;
            w->steps[at].deeper = followed_by(w, indent, w->step);
        }
        indent = w->steps[at].deeper;
    }
    return indent;
}

/* New text. */

static inline void separate(IrWriter *w, IrText next) {
    if (w->in_line_comment) break_line(w, 1, ir_writer_indentation(w));
    else if (!w->tight && w->out.length && w->out.data[w->out.length - 1] != ' ' &&
             w->language->would_join &&
             w->language->would_join((IrText){w->out.data, w->out.length}, next))
        ir_buffer_char(&w->out, ' ');
}

void ir_write_token(IrWriter *w, IrText text) {
    if (!text.length) return;
    separate(w, text);
    if (text.length == 1) ir_buffer_char(&w->out, text.data[0]);
    else ir_buffer_text(&w->out, text);
    w->copied_to = 0;
    w->tight = w->is_open = false;
}

void ir_write_lines(IrWriter *w, IrText text) {
    IrAtom indent = 0;
    for (const char *at = text.data, *end = at + text.length, *feed; at < end; at = feed + 1) {
        feed = memchr(at, '\n', (size_t)(end - at));
        w->tight = true;
        ir_write_token(w, (IrText){at, (size_t)((feed ? feed : end) - at)});
        if (!feed) break;
        if (!indent) indent = ir_writer_indentation(w);
        break_line(w, 1, indent);
    }
    w->tight = false;
}

void ir_write_open_end(IrWriter *w) {
    if (!w->is_open) ir_vec_push(&w->open_ends, w->out.length);
    w->is_open = true;
}

void ir_write_terminator(IrWriter *w) {
    if (w->is_open) w->open_ends.count--;
    ir_write_token(w, ir_text(";"));
}

/* Copied text. */

IrShift ir_writer_shift(IrWriter *w, uint32_t at, IrAtom to) {
    IrSources *sources = &w->tree->sources;
    bool is_home = w->home && at >= w->home->span.from && at <= w->home->span.to &&
                   w->format == IR_FORMAT_KEEP;
    return (IrShift){ir_string(w->tree, ir_sources_indentation(sources, at)), to,
                     is_home ? nullptr : ir_sources_find(sources, at)};
}

static void add_shifted(IrWriter *w, IrBuffer *out, IrShift shift, IrText own) {
    IrText from = ir_atom_text(w->tree, shift.from), to = ir_atom_text(w->tree, shift.to);
    if (own.length < from.length) {
        ir_buffer_add(out, to.data, to.length - IR_MIN(from.length - own.length, to.length));
        return;
    }
    ir_buffer_text(out, to);
    IrText rest = {own.data + from.length, own.length - from.length};
    IrText step =
        shift.foreign ? ir_source_indent_step(&w->tree->sources, shift.foreign) : (IrText){};
    for (; step.length && rest.length >= step.length && !memcmp(rest.data, step.data, step.length);
         rest.data += step.length, rest.length -= step.length)
        ir_buffer_text(out, w->step);
    ir_buffer_text(out, rest);
}

IrAtom ir_writer_shifted(IrWriter *w, IrShift shift, uint32_t at) {
    w->scratch.length = 0;
    add_shifted(w, &w->scratch, shift, ir_sources_indentation(&w->tree->sources, at));
    return ir_string(w->tree, ir_buffer_view(&w->scratch));
}

static const char *find_line_end(const char *at, const char *end) {
    for (; at < end; at += sizeof(IrBytes)) {
        IrBytes bytes = ir_bytes_at(at);
        unsigned index = ir_first_hit((bytes == '\n') | (bytes == '\r'));
        if (index < sizeof bytes) return IR_MIN(at + index, end);
    }
    return end;
}

static void copy_lines(IrWriter *w, uint32_t from, uint32_t to, IrShift shift) {
    const char *at = ir_text_base(w->tree) + from, *end = at + (to - from);
    while (at < end && (shift.from != shift.to || shift.foreign)) {
        const char *line_end = find_line_end(at, end);
        if (line_end == end) break;
        const char *next =
            line_end + 1 + (line_end[0] == '\r' && line_end[1] == '\n' && line_end + 1 < end);
        const char *code = IR_MIN(ir_scan_blanks(next), end);
        ir_buffer_add(&w->out, at, (size_t)((shift.foreign ? line_end : next) - at));
        if (shift.foreign) ir_buffer_string(&w->out, w->newline);
        if (!ir_is_line_end(*code))
            add_shifted(w, &w->out, shift, (IrText){next, (size_t)(code - next)});
        at = code;
    }
    ir_buffer_add(&w->out, at, (size_t)(end - at));
}

static void copy_literal(IrWriter *w, IrText text, bool converts_line_ends) {
    if (!converts_line_ends) ir_buffer_text(&w->out, text);
    for (size_t i = 0; converts_line_ends && i < text.length; i++) {
        if (!ir_is_line_end(text.data[i])) ir_buffer_char(&w->out, text.data[i]);
        else if (text.data[i] == '\n' || text.data[i + 1] != '\n')
            ir_buffer_string(&w->out, w->newline);
    }
}

/* A guard that starts a copy ended some other statement. It stays only if it has one to end. */
static bool keeps_guard(IrWriter *w, const IrTrivia *guard, uint32_t start) {
    if (ir_skip_back(w->tree, guard->span.from) > start) return true;
    if (!w->is_open) return false;
    w->open_ends.count--;
    w->is_open = false;
    return true;
}

static void copy_trivia(IrWriter *w, uint32_t index, IrSpan part, uint32_t start, IrShift shift) {
    const IrTrivia *trivia = &w->tree->trivia.items[index];
    if (trivia->kind == IR_GUARD && !keeps_guard(w, trivia, start)) return;
    size_t at = w->out.length;
    if (trivia->kind != IR_LITERAL) copy_lines(w, part.from, part.to, shift);
    else copy_literal(w, ir_span_text(w->tree, part), shift.foreign && w->language->line_based);
    if (ir_is_comment(trivia))
        ir_vec_push(&w->comments, (IrPrintedComment){index, w->in_copy, at, w->out.length});
}

void ir_write_source(IrWriter *w, IrSpan span, IrShift shift) {
    if (span.from >= span.to) return;
    const IrTree *tree = w->tree;
    const char *text = ir_text_base(tree);
    if (w->in_line_comment) {
        span.from = IR_MIN((uint32_t)(ir_scan_blanks(text + span.from) - text), span.to);
        if (span.from == span.to) return;
        if (ir_is_line_end(text[span.from])) w->in_line_comment = false;
    }
    if (w->copied_to != span.from || w->in_line_comment) separate(w, ir_span_text(tree, span));

    uint32_t at = span.from, index = ir_trivia_index(tree, at);
    for (; index < tree->trivia.count && tree->trivia.items[index].span.from < span.to; index++) {
        const IrTrivia *trivia = &tree->trivia.items[index];
        IrSpan part = {IR_MAX(trivia->span.from, at), IR_MIN(trivia->span.to, span.to)};
        copy_lines(w, at, part.from, shift);
        copy_trivia(w, index, part, span.from, shift);
        at = part.to;
        w->in_line_comment = trivia->kind == IR_LINE_COMMENT && at == span.to;
    }
    copy_lines(w, at, span.to, shift);
    w->copied_to = span.to;
    w->tight = false;
    if (w->is_open && ir_skip_forward(tree, span.from) < span.to) w->is_open = false;
}

void ir_write_comment(IrWriter *w, const IrTrivia *comment) {
    ir_write_source(w, comment->span,
                    ir_writer_shift(w, comment->span.from, ir_writer_indentation(w)));
}
