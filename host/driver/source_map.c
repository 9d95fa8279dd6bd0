/* Origins become lines and UTF-16 columns in two sweeps, one over the sources and one over the
 * output, so a file that is one long line costs no more than another. */
#include "driver/source_map.h"

#include "base/records.h"
#include "base/unicode.h"
#include "driver/files.h"
#include "lang/languages.h"

#include <errno.h>
#include <libgen.h>

typedef struct {
    IrOrigin origin;
    uint32_t order;
    int64_t place[3]; /* the source's number, line and column, all from 0 */
} Segment;

typedef struct {
    IrTree *tree;
    IR_VEC(Segment) segments;
    IR_VEC(const IrSource *) sources;
    IrBuffer json;
} Map;

typedef struct {
    const char *at;
    int64_t line, column;
} Cursor;

/* There must be a NUL at or after `to`. */
static void advance(Cursor *cursor, const char *to) {
    while (cursor->at < to) {
        int32_t c = (signed char)*cursor->at >= 0 ? *cursor->at++ : ir_utf8_next(&cursor->at, to);
        if (c == '\n' || (c == '\r' && *cursor->at != '\n') || c == 0x2028 || c == 0x2029)
            cursor->line++, cursor->column = 0;
        else cursor->column += c > 0xFFFF ? 2 : 1;
    }
}

static int by_source(const void *left, const void *right) {
    const Segment *a = left, *b = right;
    return (a->origin.source > b->origin.source) - (a->origin.source < b->origin.source);
}

static int by_output(const void *left, const void *right) {
    const Segment *a = left, *b = right;
    if (a->origin.at != b->origin.at) return a->origin.at < b->origin.at ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void find_places(Map *map) {
    const char *base = ir_text_base(map->tree);
    Cursor cursor = {base};
    ir_vec_sort(&map->segments, by_source);
    for (uint32_t i = 0; i < map->segments.count; i++) {
        Segment *segment = &map->segments.items[i];
        if (!segment->origin.source) continue;
        const IrSource *source = ir_sources_find(&map->tree->sources, segment->origin.source);
        if (!map->sources.count || ir_vec_last(&map->sources) != source) {
            ir_vec_push(&map->sources, source);
            cursor = (Cursor){base + source->start};
        }
        advance(&cursor, base + segment->origin.source);
        memcpy(segment->place, (int64_t[]){map->sources.count - 1, cursor.line, cursor.column},
               sizeof segment->place);
    }
    ir_vec_sort(&map->segments, by_output);
}

/* A base64 VLQ: the sign in the lowest bit, then five bits to a digit. */
static void add_number(IrBuffer *out, int64_t number) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint64_t rest = (uint64_t)llabs(number) << 1 | (number < 0);
    do ir_buffer_char(out, digits[(rest & 31) | (rest > 31 ? 32 : 0)]);
    while (rest >>= 5);
}

static void add_mappings(Map *map, IrText text) {
    Cursor cursor = {text.data + (ir_text_starts(text, "\xEF\xBB\xBF") ? 3 : 0)}, last = {};
    int64_t last_place[3] = {};
    for (uint32_t i = 0; i < map->segments.count; i++) {
        const Segment *segment = &map->segments.items[i];
        if (segment->origin.at >= text.length) break;
        if (i + 1 < map->segments.count && segment[1].origin.at == segment->origin.at) continue;
        advance(&cursor, text.data + segment->origin.at);
        ir_buffer_repeat(&map->json, ir_text(";"), (size_t)(cursor.line - last.line));
        if (cursor.line != last.line) last.column = 0;
        else if (last.at) ir_buffer_char(&map->json, ',');
        add_number(&map->json, cursor.column - last.column);
        last = cursor;
        for (size_t j = 0; j < IR_COUNT(last_place) && segment->origin.source; j++) {
            add_number(&map->json, segment->place[j] - last_place[j]);
            last_place[j] = segment->place[j];
        }
    }
}

/* Adds the URI of `name`, relative to `folder`, a real path. What is no file keeps its name. */
static void add_source_uri(IrBuffer *out, const char *folder, const char *name) {
    char *real = realpath(name, nullptr);
    if (!real && errno == ENOMEM) ir_out_of_memory();
    if (real && folder) {
        size_t shared = 0, i = 0;
        for (; folder[i] && folder[i] == real[i]; i++)
            if (folder[i] == '/') shared = i;
        if (!folder[i] && real[i] == '/') shared = i;
        for (const char *at = folder + shared; *at; at++)
            if (*at == '/' && at[1]) ir_buffer_string(out, "../");
        name = real + shared + 1;
    }
    ir_uri_write(out, name);
    free(real);
}

static void add_sources(Map *map, const char *output) {
    char *copy = ir_strdup(output), *folder = realpath(dirname(copy), nullptr);
    ir_buffer_string(&map->json, "\"sources\": [");
    for (uint32_t i = 0; i < map->sources.count; i++) {
        ir_buffer_string(&map->json, i ? ", \"" : "\"");
        add_source_uri(&map->json, folder, map->sources.items[i]->name);
        ir_buffer_char(&map->json, '"');
    }
    ir_buffer_string(&map->json, "], \"sourcesContent\": [");
    for (uint32_t i = 0; i < map->sources.count; i++) {
        const IrSource *source = map->sources.items[i];
        ir_buffer_string(&map->json, i ? ", " : "");
        ir_quote(&map->json, ir_span_text(map->tree, (IrSpan){source->start, source->span.to}),
                 '"');
    }
    ir_buffer_string(&map->json, "]");
    free(folder);
    free(copy);
}

static void add_link(IrBuffer *text, const char *name) {
    const IrLanguage *language = ir_language_for(name);
    if (language && language->extends) language = language->extends;
    if (!language || !language->source_map_link) return;
    const char *feed = strchr(ir_buffer_view(text).data, '\n'),
               *newline = feed && feed > text->data && feed[-1] == '\r' ? "\r\n" : "\n";
    if (text->length && text->data[text->length - 1] != '\n') ir_buffer_string(text, newline);
    ir_buffer_string(text, language->source_map_link);
    ir_uri_write(text, name);
    ir_buffer_format(text, ".map%s", newline);
}

bool ir_source_map_write(IrTree *tree, const char *output, IrBuffer *text, const IrOrigins *origins,
                         IrError *error) {
    const char *slash = strrchr(output, '/'), *name = slash ? slash + 1 : output;
    Map map = {tree};
    for (uint32_t i = 0; i < origins->count; i++)
        ir_vec_push(&map.segments, (Segment){origins->items[i], i});
    find_places(&map);
    ir_make_folders(output);
    ir_buffer_string(&map.json, "{\"version\": 3, \"file\": ");
    ir_quote(&map.json, ir_text(name), '"');
    ir_buffer_string(&map.json, ", ");
    add_sources(&map, output);
    ir_buffer_string(&map.json, ", \"names\": [], \"mappings\": \"");
    add_mappings(&map, ir_buffer_view(text));
    ir_buffer_string(&map.json, "\"}\n");
    add_link(text, name);

    IrBuffer path = {};
    IrError cause;
    ir_buffer_format(&path, "%s.map", output);
    bool written = ir_file_write(path.data, nullptr, ir_buffer_view(&map.json), &cause) ||
                   ir_fail(error, (IrSpan){}, "%.200s: %.200s", path.data, cause.message);
    ir_buffer_free(&path);
    ir_buffer_free(&map.json);
    ir_vec_free(&map.segments);
    ir_vec_free(&map.sources);
    return written;
}
