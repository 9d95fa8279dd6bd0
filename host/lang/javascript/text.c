#include "lang/javascript/text.h"

#include "base/scan.h"
#include "base/unicode.h"

#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdio.h>

/* Reads from `fewest` to `most` digits. */
static int32_t read_digits(const char **at, unsigned base, unsigned fewest, unsigned most) {
    int32_t value = 0;
    unsigned count = 0;
    for (; count < most && ir_digit_value(**at) < base && value <= IR_LAST_CHARACTER; count++)
        value = value * (int32_t)base + (int32_t)ir_digit_value(*(*at)++);
    return count >= fewest && value <= IR_LAST_CHARACTER ? value : JS_BAD_ESCAPE;
}

int32_t js_read_escape(const char **at, const char *end, bool *is_legacy) {
    static const char names[] = "bfnrtv", meanings[] = "\b\f\n\r\t\v";
    char c = **at;
    if (ir_is_digit(c)) {
        *is_legacy |= c != '0' || ir_is_digit((*at)[1]);
        return c >= '8' ? *(*at)++ : read_digits(at, 8, 1, c <= '3' ? 3 : 2);
    }
    if (*at >= end) return JS_BAD_ESCAPE;
    int32_t character = ir_utf8_next(at, end);
    if (ir_is_one_of(c, names)) return meanings[strchr(names, c) - names];
    if (c == 'x') return read_digits(at, 16, 2, 2);
    if (c == 'u' && **at != '{') return read_digits(at, 16, 4, 4);
    if (c == 'u') {
        ++*at;
        character = read_digits(at, 16, 1, UINT32_MAX);
        if (**at != '}') return JS_BAD_ESCAPE;
        ++*at;
        return character;
    }
    *at += c == '\r' && **at == '\n';
    if (ir_is_line_end(c) || character == 0x2028 || character == 0x2029)
        return JS_LINE_CONTINUATION;
    return character == IR_BAD_CHARACTER ? 0xFFFD : character;
}

bool js_is_name_start(int32_t c) { return c == '$' || c == '_' || (c > 0 && ir_is_id_start(c)); }
bool js_is_name_part(int32_t c) { return c == '$' || (c > 0 && ir_is_id_continue(c)); }

bool js_is_name(IrText text, bool dashes) {
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        bool is_first = at == text.data;
        if (ir_is_letter(*at) && at++) continue;
        int32_t c = ir_utf8_next(&at, end);
        if (is_first ? !js_is_name_start(c) : !js_is_name_part(c) && !(dashes && c == '-'))
            return false;
    }
    return text.length;
}

bool js_unescape(IrBuffer *out, IrText text, bool is_template) {
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        char c = *at++;
        bool is_legacy = false;
        if (c == '\r') { /* only a template can hold one, and it counts as a line feed */
            at += at < end && *at == '\n';
            c = '\n';
        }
        if (c != '\\') {
            ir_buffer_char(out, c);
            continue;
        }
        int32_t character = js_read_escape(&at, end, &is_legacy);
        if (character == JS_BAD_ESCAPE || (is_legacy && is_template)) return false;
        if (character != JS_LINE_CONTINUATION) ir_utf8_add(out, character);
    }
    return true;
}

typedef struct {
    const char *name;
    int32_t character;
} Entity;

static int32_t entity_value(IrText name) {
    static const Entity entities[] = {
#include "lang/javascript/entities.def"
    };
    if (ir_text_starts(name, "#")) {
        bool is_hex = ir_text_starts(name, "#x");
        const char *at = name.data + 1 + is_hex;
        int32_t value = read_digits(&at, is_hex ? 16 : 10, 1, UINT32_MAX);
        return at == name.data + name.length ? value : JS_BAD_ESCAPE;
    }
    for (size_t i = 0; i < IR_COUNT(entities); i++)
        if (ir_text_is(name, entities[i].name)) return entities[i].character;
    return JS_BAD_ESCAPE;
}

void js_unescape_jsx(IrBuffer *out, IrText text) {
    enum { LONGEST_ENTITY = 10 };
    for (const char *at = text.data, *end = at + text.length; at < end; at++) {
        const char *stop =
            *at == '&' ? memchr(at, ';', (size_t)IR_MIN(end - at, LONGEST_ENTITY + 1)) : nullptr;
        int32_t character =
            stop ? entity_value((IrText){at + 1, (size_t)(stop - at - 1)}) : JS_BAD_ESCAPE;
        if (character != JS_BAD_ESCAPE) {
            ir_utf8_add(out, character);
            at = stop;
        } else if (at[0] != '\r' || at + 1 == end || at[1] != '\n') {
            ir_buffer_char(out, *at);
        }
    }
}

void js_escape_jsx(IrBuffer *out, IrText value, const char *special) {
    for (size_t i = 0; i < value.length; i++) {
        char c = value.data[i];
        const char *name = c == '&'   ? "amp"
                           : c == '<' ? "lt"
                           : c == '>' ? "gt"
                           : c == '"' ? "quot"
                                      : nullptr;
        if (c != '&' && c != '\r' && !ir_is_one_of(c, special)) ir_buffer_char(out, c);
        else if (name) ir_buffer_format(out, "&%s;", name);
        else ir_buffer_format(out, "&#%d;", c);
    }
}

/* Copies a literal's digits, less its prefix, separators and suffix, and returns their base. */
static int plain_digits(IrText text, IrBuffer *digits) {
    int base = 10;
    if (text.length > 1 && text.data[0] == '0') {
        char letter = (char)(text.data[1] | 32);
        base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
        if (base != 10) text = (IrText){text.data + 2, text.length - 2};
        else if (strspn(text.data, "01234567") >= text.length) base = 8;
    }
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != '_' && text.data[i] != 'n') ir_buffer_char(digits, text.data[i]);
    ir_buffer_view(digits);
    return base;
}

void js_write_bigint(IrBuffer *out, IrText text) {
    IrBuffer digits = {};
    int base = plain_digits(text, &digits);
    mpz_t number;
    mpz_init_set_str(number, digits.data, base);
    out->length +=
        strlen(mpz_get_str(ir_buffer_reserve(out, mpz_sizeinbase(number, 10) + 2), 10, number));
    mpz_clear(number);
    ir_buffer_free(&digits);
}

double js_number_value(IrText text) {
    IrBuffer digits = {};
    if (plain_digits(text, &digits) != 10) {
        digits.length = 0;
        js_write_bigint(&digits, text);
    }
    double value = strtod(ir_buffer_view(&digits).data, nullptr);
    ir_buffer_free(&digits);
    return value;
}

void js_write_number(IrBuffer *out, double value) {
    if (signbit(value)) ir_buffer_char(out, '-');
    double size = fabs(value);
    char text[32];
    if (isinf(value)) {
        ir_buffer_string(out, "1e999");
    } else if (size < 0x1p53 && size == (double)(uint64_t)size) {
        ir_buffer_unsigned(out, (uint64_t)size);
        if (size == 0 && signbit(value))
            ir_buffer_string(out, ".0"); /* or Lua reads the integer 0 */
    } else {
        int digits = size < DBL_MIN ? 1 : DBL_DIG;
        do snprintf(text, sizeof text, "%.*g", digits++, size);
        while (strtod(text, nullptr) != size);
        ir_buffer_string(out, text);
    }
}
