#include "base/source.h"

#include "base/scan.h"
#include "base/unicode.h"

enum {
    CHARACTER_BLOCK = 256, /* keeps columns cheap on a minified line */
    SNIFF_BYTES = 4096,
    SNIFF_LINES = 2000,
    WIDEST_STEP = 8,
};

void ir_sources_init(IrSources *sources) {
    *sources = (IrSources){.region = ir_region_reserve(UINT32_MAX), .length = IR_SCAN_PADDING};
}

void ir_sources_rewind(IrSources *sources, uint32_t count) {
    while (sources->list.count > count) {
        IrSource *source = ir_vec_pop(&sources->list);
        sources->length = source->span.from;
        ir_vec_free(&source->lines);
        ir_vec_free(&source->characters);
        free(source->name);
        free(source);
    }
}

void ir_sources_free(IrSources *sources) {
    ir_sources_rewind(sources, 0);
    ir_vec_free(&sources->list);
    ir_region_free(sources->region);
}

char *ir_sources_room(IrSources *sources, size_t length, IrError *error) {
    if (length > IR_SOURCE_LIMIT)
        ir_fail(error, (IrSpan){}, "too large: the limit is 1 GiB (%d bytes)", IR_SOURCE_LIMIT);
    else if (sources->length + length + (size_t)2 * IR_SCAN_PADDING > sources->region.size)
        ir_fail(error, (IrSpan){}, "too large: one job has room for %zu MiB of text",
                sources->region.size >> 20);
    else return sources->region.base + sources->length;
    return nullptr;
}

IrSource *ir_sources_add(IrSources *sources, const char *name, IrText text, IrError *error) {
    char *room = ir_sources_room(sources, text.length, error);
    if (!room) return nullptr;
    if (text.length && text.data != room) memcpy(room, text.data, text.length);
    memset(room + text.length, 0, IR_SCAN_PADDING);
    IrSource *source = ir_alloc(sizeof *source);
    source->name = ir_strdup(name);
    source->span = (IrSpan){sources->length, sources->length + (uint32_t)text.length};
    source->start = source->span.from + (ir_text_starts(text, "\xEF\xBB\xBF") ? 3 : 0);
    sources->length = source->span.to + IR_SCAN_PADDING;
    ir_vec_push(&sources->list, source);
    return source;
}

IrSource *ir_sources_find(const IrSources *sources, uint32_t at) {
    uint32_t low = 0, high = sources->list.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(sources->list.items[middle]->span.from <= at ? &low : &high) = middle;
    }
    return sources->list.items[low];
}

bool ir_source_is_text(const IrSources *sources, const IrSource *source, IrError *error) {
    IrText text = ir_sources_text(sources, source->span);
    size_t length = IR_MIN(text.length, SNIFF_BYTES), zeroes = 0, controls = 0, pairs = 0;
    if (!memchr(text.data, 0, length)) length = 0; /* both tests below need a zero */
    for (size_t i = 0; i < length; i++) {
        zeroes += !text.data[i];
        controls += (uint8_t)text.data[i] < ' ' && !ir_is_space(text.data[i]);
        pairs += i % 2 && !text.data[i] != !text.data[i - 1];
    }
    if (ir_text_starts(text, "\xFF\xFE") || ir_text_starts(text, "\xFE\xFF") ||
        (pairs && pairs * 2 >= length * 4 / 5))
        return ir_fail(error, (IrSpan){}, "this is UTF-16 or UTF-32 text; save it as UTF-8");
    if (zeroes && controls * 16 > length)
        return ir_fail(error, (IrSpan){}, "this is a binary file, not source text");
    return true;
}

const char *ir_source_newline(const IrSources *sources, IrSource *source) {
    if (source->newline) return source->newline;
    IrText text = ir_sources_text(sources, source->span);
    const char *feed = memchr(text.data, '\n', text.length);
    if (feed) source->newline = feed[-1] == '\r' ? "\r\n" : "\n";
    else source->newline = memchr(text.data, '\r', text.length) ? "\r" : "\n";
    return source->newline;
}

static void index_lines(const IrSources *sources, IrSource *source) {
    const char *base = sources->region.base, *end = base + source->span.to;
    ir_vec_push(&source->lines, source->start);
    for (const char *at = base + source->start; (at = ir_scan_to(at, 0, 0)) < end; at++)
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            ir_vec_push(&source->lines, (uint32_t)(at + 1 - base));
}

static uint32_t line_index(const IrSources *sources, IrSource *source, uint32_t at) {
    if (!source->lines.count) index_lines(sources, source);
    uint32_t low = 0, high = source->lines.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(source->lines.items[middle] <= at ? &low : &high) = middle;
    }
    return low;
}

static uint32_t count_characters(const IrSources *sources, uint32_t from, uint32_t to) {
    return (uint32_t)ir_utf8_count(ir_sources_text(sources, (IrSpan){from, to}));
}

static uint32_t characters_before(const IrSources *sources, IrSource *source, uint32_t at) {
    uint32_t block = (at - source->span.from) / CHARACTER_BLOCK;
    if (!source->characters.count) ir_vec_push(&source->characters, 0);
    while (source->characters.count <= block) {
        uint32_t to = source->span.from + source->characters.count * CHARACTER_BLOCK;
        uint32_t total =
            ir_vec_last(&source->characters) + count_characters(sources, to - CHARACTER_BLOCK, to);
        ir_vec_push(&source->characters, total);
    }
    return source->characters.items[block] +
           count_characters(sources, source->span.from + block * CHARACTER_BLOCK, at);
}

IrPosition ir_sources_position(const IrSources *sources, uint32_t at) {
    IrSource *source = ir_sources_find(sources, at);
    at = IR_MAX(at, source->start);
    uint32_t line = line_index(sources, source, at), start = source->lines.items[line];
    uint32_t column = at - start <= CHARACTER_BLOCK ? count_characters(sources, start, at)
                                                    : characters_before(sources, source, at) -
                                                          characters_before(sources, source, start);
    return (IrPosition){line + 1, column + 1};
}

uint32_t ir_sources_line_start(const IrSources *sources, uint32_t at) {
    for (uint32_t back = at; back > IR_SCAN_PADDING && at - back < CHARACTER_BLOCK; back--) {
        char c = sources->region.base[back - 1];
        if (c == '\n' || (c == '\r' && sources->region.base[back] != '\n')) return back;
        if (!c) break;
    }
    IrSource *source = ir_sources_find(sources, at);
    if (at == source->start) return at; /* as for a file's first comment, which needs no index */
    uint32_t line = line_index(sources, source, at);
    return source->lines.items[line];
}

IrText ir_sources_indentation(const IrSources *sources, uint32_t at) {
    const char *start = sources->region.base + ir_sources_line_start(sources, at);
    return (IrText){start, (size_t)(ir_scan_blanks(start) - start)};
}

IrText ir_source_indent_step(const IrSources *sources, IrSource *source) {
    if (source->indent.data) return source->indent;
    uint32_t votes[WIDEST_STEP + 1] = {}; /* by width; [0] is a tab */
    const char *at = sources->region.base + source->start;
    ptrdiff_t previous = 0;
    for (int line = 0; line < SNIFF_LINES && *at; line++) {
        const char *code = ir_scan_blanks(at);
        /* A `*` is most likely the margin of a block comment. */
        if (*code && !ir_is_line_end(*code) && *code != '*') {
            ptrdiff_t step = code - at - previous;
            if (step > 0 && step <= WIDEST_STEP) votes[code[-1] == '\t' ? 0 : step]++;
            previous = code - at;
        }
        for (at = ir_scan_to(code, 0, 0); ir_is_line_end(*at);) at++;
    }
    size_t best = 0;
    for (size_t width = 1; width <= WIDEST_STEP; width++)
        if (votes[width] > votes[best]) best = width;
    source->indent = best ? (IrText){"        ", best} : (IrText){"\t", votes[0] > 0};
    return source->indent;
}
