#include "base/diagnostics.h"

#include "base/scan.h"
#include "base/unicode.h"

enum { SHOWN_AROUND_CARET = 80 };

const char *const ir_level_names[] = {"error", "warning", "note"};

static bool same(IrDiagnostic a, IrDiagnostic b) {
    return a.level == b.level && a.message == b.message && a.span.from == b.span.from;
}

void ir_diagnostics_add(IrDiagnostics *diagnostics, IrDiagnostic diagnostic) {
    uint64_t key = ir_pair(diagnostic.span.from, diagnostic.message * 4 + diagnostic.level + 1);
    uint32_t earlier = ir_map_get(&diagnostics->seen, key);
    if (earlier && same(diagnostics->list.items[earlier - 1], diagnostic)) return;
    ir_vec_push(&diagnostics->list, diagnostic);
    if (!diagnostics->keep_repeats) ir_map_set(&diagnostics->seen, key, diagnostics->list.count);
    diagnostics->errors += diagnostic.level == IR_ERROR;
}

void ir_diagnostics_clear(IrDiagnostics *diagnostics) {
    ir_vec_free(&diagnostics->list);
    ir_map_free(&diagnostics->seen);
    diagnostics->errors = 0;
}

static void write_excerpt(IrBuffer *out, const IrSources *sources, uint32_t at, bool colour) {
    const char *text = sources->region.base;
    uint32_t line = ir_sources_line_start(sources, at), end = ir_sources_find(sources, at)->span.to;
    at = IR_MAX(at, line);
    uint32_t from = at - IR_MIN(at - line, SHOWN_AROUND_CARET), to = at;
    while (from < at && ir_utf8_is_tail(text[from])) from++;
    while (to < end && !ir_is_line_end(text[to]) && to - at < SHOWN_AROUND_CARET) to++;
    while (to > at && ir_utf8_is_tail(text[to])) to--;

    ir_buffer_string(out, from > line ? "  ..." : "  ");
    for (uint32_t i = from; i < to; i++) { /* an input must not be able to drive the terminal */
        bool control = ((uint8_t)text[i] < ' ' && text[i] != '\t') || text[i] == 0x7F;
        ir_buffer_char(out, (char)(control ? '?' : text[i]));
    }
    ir_buffer_string(out, to < end && !ir_is_line_end(text[to]) ? "...\n" : "\n");
    ir_buffer_string(out, from > line ? "     " : "  ");
    for (uint32_t i = from; i < at; i++)
        if (!ir_utf8_is_tail(text[i])) ir_buffer_char(out, text[i] == '\t' ? '\t' : ' ');
    ir_buffer_string(out, colour ? "\033[1;32m^\033[0m\n" : "^\n");
}

void ir_diagnostic_write(IrBuffer *out, const IrSources *sources, const char *path, IrLevel level,
                         IrSpan span, IrText message, bool colour) {
    static const char *const colours[] = {"\033[1;31m", "\033[1;35m", "\033[1;36m"};
    if (colour) ir_buffer_string(out, "\033[1m");
    ir_buffer_string(out, span.from ? ir_sources_find(sources, span.from)->name : path);
    if (span.from) {
        IrPosition position = ir_sources_position(sources, span.from);
        ir_buffer_format(out, ":%u:%u", position.line, position.column);
    }
    ir_buffer_format(out, ": %s%s:%s ", colour ? colours[level] : "", ir_level_names[level],
                     colour ? "\033[0m" : "");
    ir_buffer_text(out, message);
    ir_buffer_char(out, '\n');
    if (span.from) write_excerpt(out, sources, span.from, colour);
}
