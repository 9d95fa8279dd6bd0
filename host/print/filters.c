#include "print/filters.h"

#include "base/scan.h"
#include "base/unicode.h"

#include <utf8proc.h>

static void quote_json(IrBuffer *out, IrText text) { ir_quote(out, text, '"'); }

/* Three digits, so that an escape cannot run on into the next character. */
static void quote_bytes(IrBuffer *out, IrText text, const char *format, const char *escaped) {
    ir_buffer_char(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '\n') ir_buffer_string(out, "\\n");
        else if (ir_is_one_of(c, escaped)) ir_buffer_format(out, "\\%c", c);
        else if (c < ' ' || c > '~') ir_buffer_format(out, format, (uint8_t)c);
        else ir_buffer_char(out, c);
    }
    ir_buffer_char(out, '"');
}

/* `?` could start a trigraph. */
static void quote_c(IrBuffer *out, IrText text) { quote_bytes(out, text, "\\%03o", "\"\\?"); }
static void quote_lua(IrBuffer *out, IrText text) { quote_bytes(out, text, "\\%03u", "\"\\"); }

static void quote_shell(IrBuffer *out, IrText text) {
    ir_buffer_char(out, '\'');
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\'') ir_buffer_string(out, "'\\'");
        ir_buffer_char(out, text.data[i]);
    }
    ir_buffer_char(out, '\'');
}

typedef int32_t Case(int32_t character);

static int32_t same_case(int32_t character) { return character; }

static bool starts_small(const char *at, const char *end) {
    return at < end && utf8proc_islower(ir_utf8_next(&at, end));
}

/* Changes the case of the first letter of the text, of each later word, and of the rest. With a
 * `joiner`, words also start at a capital next to a small letter, and only it stands
 * between them. */
static void recase(IrBuffer *out, IrText text, Case *first, Case *initial, Case *rest,
                   const char *joiner) {
    int32_t previous = 0;
    bool is_first = true, starts_word = true;
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        const char *from = at;
        int32_t c = ir_utf8_next(&at, end);
        if (joiner && (c == '_' || c == '-' || c == ' ')) {
            starts_word = true;
            continue;
        }
        if (joiner && utf8proc_isupper(c))
            starts_word |= !utf8proc_isupper(previous) || starts_small(at, end);
        if (joiner && starts_word && !is_first) ir_buffer_string(out, joiner);
        if (c == IR_BAD_CHARACTER) ir_buffer_char(out, *from);
        else ir_utf8_add(out, (is_first ? first : starts_word ? initial : rest)(c));
        is_first = starts_word = false;
        previous = c;
    }
}

#define UPPER utf8proc_toupper
#define LOWER utf8proc_tolower

static void upper(IrBuffer *out, IrText text) { recase(out, text, UPPER, UPPER, UPPER, nullptr); }
static void lower(IrBuffer *out, IrText text) { recase(out, text, LOWER, LOWER, LOWER, nullptr); }
static void capital(IrBuffer *out, IrText text) {
    recase(out, text, UPPER, same_case, same_case, nullptr);
}
static void snake(IrBuffer *out, IrText text) { recase(out, text, LOWER, LOWER, LOWER, "_"); }
static void kebab(IrBuffer *out, IrText text) { recase(out, text, LOWER, LOWER, LOWER, "-"); }
static void camel(IrBuffer *out, IrText text) { recase(out, text, LOWER, UPPER, LOWER, ""); }
static void pascal(IrBuffer *out, IrText text) { recase(out, text, UPPER, UPPER, LOWER, ""); }

typedef enum { RECASES, QUOTES, QUOTES_STRINGS } Effect;

static const struct {
    const char *name;
    void (*apply)(IrBuffer *out, IrText text);
    Effect effect;
} filters_by_number[] = {
    {"", nullptr},
    {"json", quote_json, QUOTES_STRINGS},
    {"javascript", quote_json, QUOTES_STRINGS},
    {"c", quote_c, QUOTES},
    {"lua", quote_lua, QUOTES},
    {"shell", quote_shell, QUOTES},
    {"upper", upper},
    {"lower", lower},
    {"capital", capital},
    {"snake", snake},
    {"kebab", kebab},
    {"camel", camel},
    {"pascal", pascal},
};

bool ir_filters_quote(const uint8_t *filters) {
    while (*filters && filters_by_number[*filters].effect == RECASES) filters++;
    return *filters;
}

bool ir_filters_keep_literals(const uint8_t *filters) {
    return filters_by_number[filters[0]].effect == QUOTES_STRINGS && !filters[1];
}

uint8_t ir_filter_named(IrText name, IrError *error) {
    for (size_t i = 1; i < IR_COUNT(filters_by_number); i++)
        if (ir_text_is(name, filters_by_number[i].name)) return (uint8_t)i;
    char *wrong = ir_strndup(name.data, name.length);
    IrGuess guess = {.wrong = wrong};
    for (size_t i = 1; i < IR_COUNT(filters_by_number); i++)
        ir_guess_offer(&guess, filters_by_number[i].name);
    ir_fail(error, (IrSpan){}, "there is no filter '%.60s'", wrong);
    ir_guess_suggest(&guess, error);
    free(wrong);
    return 0;
}

static void add_replacing(IrBuffer *out, IrText text, const char *old, const char *fresh) {
    const char *at = text.data, *end = at + text.length, *found;
    for (; (found = memmem(at, (size_t)(end - at), old, strlen(old))); at = found + strlen(old)) {
        ir_buffer_add(out, at, (size_t)(found - at));
        ir_buffer_string(out, fresh);
    }
    ir_buffer_add(out, at, (size_t)(end - at));
}

void ir_add_keeping_lines(IrBuffer *out, IrText text) {
    add_replacing(out, text, "\n", IR_KEPT_LINE_END);
}

void ir_filters_apply(const uint8_t *filters, IrBuffer *buffer, size_t start) {
    IrBuffer input = {};
    for (; *filters; filters++) {
        IrText text = {ir_buffer_view(buffer).data + start, buffer->length - start};
        input.length = 0;
        if (filters_by_number[*filters].effect == RECASES) ir_buffer_text(&input, text);
        else add_replacing(&input, text, IR_KEPT_LINE_END, "\n");
        buffer->length = start;
        filters_by_number[*filters].apply(buffer, ir_buffer_view(&input));
    }
    ir_buffer_free(&input);
}
