#include "base/records.h"

#include "base/unicode.h"

typedef struct {
    const char *path;
    IrPosition from, to; /* zeroes for a whole file */
} Place;

void ir_uri_write(IrBuffer *out, const char *path) {
    static const char unreserved[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    while (ir_text_starts(ir_text(path), "./")) path += 1 + strspn(path + 1, "/");
    if (*path == '/') ir_buffer_string(out, "file://");
    for (; *path; path++) {
        if (strchr(unreserved, *path)) ir_buffer_char(out, *path);
        else ir_buffer_format(out, "%%%02X", (uint8_t)*path);
    }
}

static void write_json(IrBuffer *out, Place place, IrLevel level, IrText message) {
    ir_buffer_string(out, "{\"file\": ");
    ir_quote(out, ir_text(place.path), '"');
    if (place.from.line)
        ir_buffer_format(out,
                         ", \"line\": %u, \"column\": %u, \"end_line\": %u, \"end_column\": %u",
                         place.from.line, place.from.column, place.to.line, place.to.column);
    ir_buffer_format(out, ", \"level\": \"%s\", \"message\": ", ir_level_names[level]);
    ir_quote(out, message, '"');
    ir_buffer_string(out, "}\n");
}

static void write_result(IrBuffer *out, Place place, IrLevel level, IrText message) {
    /* A lone brace would start a placeholder: SARIF 2.1.0, section 3.11.5. */
    IrBuffer plain = {};
    for (size_t i = 0; i < message.length; i++) {
        char c = message.data[i];
        if (c == '{' || c == '}') ir_buffer_char(&plain, c);
        ir_buffer_char(&plain, c);
    }
    ir_buffer_format(out, "{\"ruleId\": \"irhost\", \"level\": \"%s\", \"message\": {\"text\": ",
                     ir_level_names[level]);
    ir_quote(out, ir_buffer_view(&plain), '"');
    ir_buffer_free(&plain);
    ir_buffer_string(
        out, "}, \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"");
    ir_uri_write(out, place.path);
    ir_buffer_string(out, "\"}");
    if (place.from.line)
        ir_buffer_format(out,
                         ", \"region\": {\"startLine\": %u, \"startColumn\": %u, "
                         "\"endLine\": %u, \"endColumn\": %u}",
                         place.from.line, place.from.column, place.to.line, place.to.column);
    ir_buffer_string(out, "}}]}\n");
}

void ir_record_write(IrBuffer *out, IrDiagnosticFormat format, const IrSources *sources,
                     const char *path, IrLevel level, IrSpan span, IrText message) {
    Place place = {path};
    if (span.from)
        place = (Place){ir_sources_find(sources, span.from)->name,
                        ir_sources_position(sources, span.from),
                        ir_sources_position(sources, IR_MAX(span.from, span.to))};
    (format == IR_AS_SARIF ? write_result : write_json)(out, place, level, message);
}

void ir_sarif_write(IrBuffer *out, IrText results) {
    ir_buffer_string(out, "{\"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": {\"name\": "
                          "\"irhost\"}}, \"columnKind\": \"unicodeCodePoints\", \"results\": [\n");
    for (size_t i = 0; i < results.length; i++) {
        if (results.data[i] == '\n' && i + 1 < results.length) ir_buffer_char(out, ',');
        ir_buffer_char(out, results.data[i]);
    }
    ir_buffer_string(out, "]}]}\n");
}
