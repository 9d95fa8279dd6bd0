#include "lang/python/text.h"

#include "base/scan.h"
#include "base/unicode.h"

#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdio.h>
#include <uniname.h>
#include <utf8proc.h>

enum { LONGEST_DECOMPOSITION = 18 }; /* of U+FDFA */

/* Strings. */

static unsigned prefix_letter(char c) {
    switch (c) {
    case 'r':
    case 'R': return PY_RAW;
    case 'b':
    case 'B': return PY_BYTES;
    case 'u':
    case 'U': return PY_UNICODE;
    case 'f':
    case 'F': return PY_FORMAT;
    case 't':
    case 'T': return PY_TEMPLATE;
    default: return 0;
    }
}

const char *py_read_opening(const char *at, unsigned *prefix) {
    unsigned first = prefix_letter(at[0]), second = first ? prefix_letter(at[1]) : 0;
    *prefix = first | second;
    if (second && (first == second || !(*prefix & PY_RAW) || (*prefix & PY_UNICODE)))
        return nullptr;
    at += (first != 0) + (second != 0);
    if (*at != '\'' && *at != '"') return nullptr;
    if (at[1] != at[0] || at[2] != at[0]) return at + 1;
    *prefix |= PY_TRIPLE;
    return at + 3;
}

const char *py_skip_string(const char *at) {
    unsigned prefix;
    at = py_read_opening(at, &prefix);
    for (char quote = at[-1]; *at; at += *at == '\\' && at[1] ? 2 : 1) {
        if (*at != quote) continue;
        if (!(prefix & PY_TRIPLE)) return at + 1;
        if (at[1] == quote && at[2] == quote) return at + 3;
    }
    return at;
}

const char *py_skip_to_string(const char *at) {
    while (ir_is_space(*at) || *at == '\\' || *at == '#')
        at = *at == '#' ? ir_scan_to(at, 0, 0) : at + 1;
    return at;
}

static int32_t read_hex(const char **at, int digits) {
    uint32_t value = 0;
    for (; digits; digits--, ++*at) {
        if (ir_digit_value(**at) >= 16) return PY_BAD_ESCAPE;
        value = value * 16 + ir_digit_value(**at);
    }
    return value > IR_LAST_CHARACTER ? PY_BAD_ESCAPE : (int32_t)value;
}

/* `{LATIN SMALL LETTER A}` */
static int32_t read_named(const char **at) {
    const char *end = ir_scan_to(*at, '}', 0);
    char name[UNINAME_MAX];
    if (**at != '{' || *end != '}' || end - *at > UNINAME_MAX) return PY_BAD_ESCAPE;
    snprintf(name, sizeof name, "%.*s", (int)(end - *at - 1), *at + 1);
    *at = end + 1;
    ucs4_t character = unicode_name_character(name);
    return character == UNINAME_INVALID ? PY_BAD_ESCAPE : (int32_t)character;
}

static const char escape_letters[] = "\\'\"abfnrtv", escape_values[] = "\\'\"\a\b\f\n\r\t\v";

int32_t py_read_escape(const char **at, unsigned prefix) {
    char c = *(*at)++;
    if (ir_is_one_of(c, escape_letters))
        return escape_values[strchr(escape_letters, c) - escape_letters];
    if (ir_is_line_end(c)) {
        *at += c == '\r' && **at == '\n';
        return PY_NO_CHARACTER;
    }
    if (ir_digit_value(c) < 8) {
        int32_t value = c - '0';
        for (int i = 0; i < 2 && ir_digit_value(**at) < 8; i++) value = value * 8 + *(*at)++ - '0';
        return value;
    }
    if (c == 'x') return read_hex(at, 2);
    if (!(prefix & PY_BYTES) && (c | 32) == 'u') return read_hex(at, c == 'u' ? 4 : 8);
    if (!(prefix & PY_BYTES) && c == 'N') return read_named(at);
    --*at;
    return '\\';
}

void py_unescape(IrBuffer *out, IrText text, unsigned prefix) {
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        const char *start = at;
        while (at < end && *at != '\r' && (*at != '\\' || (prefix & PY_RAW))) at++;
        ir_buffer_add(out, start, (size_t)(at - start));
        if (at == end) break;
        if (*at++ == '\r') {
            if (*at != '\n') ir_buffer_char(out, '\n');
            continue;
        }
        int32_t c = py_read_escape(&at, prefix);
        /* Not ir_utf8_add(): to Python a pair of surrogates is two characters. */
        if (c >= 0 && (prefix & PY_BYTES)) ir_buffer_char(out, (char)c);
        else if (c >= 0)
            out->length += (size_t)utf8proc_encode_char(c, (uint8_t *)ir_buffer_reserve(out, 4));
    }
}

void py_decode_strings(IrBuffer *out, IrText text) {
    for (const char *at = text.data;; at = py_skip_to_string(at)) {
        unsigned prefix;
        const char *inside = py_read_opening(at, &prefix);
        at = py_skip_string(at);
        py_unescape(out, (IrText){inside, (size_t)(at - inside) - (prefix & PY_TRIPLE ? 3 : 1)},
                    prefix);
        if (at >= text.data + text.length) return;
    }
}

static bool is_printable(int32_t c) {
    utf8proc_category_t category = utf8proc_category(c);
    return c == ' ' || (category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZS);
}

void py_escape_character(IrBuffer *out, int32_t c) {
    ir_buffer_format(out, c <= 0xFF ? "\\x%02x" : c <= 0xFFFF ? "\\u%04x" : "\\U%08x", (unsigned)c);
}

void py_escape(IrBuffer *out, IrText value, unsigned prefix, char quote) {
    for (const char *at = value.data, *end = at + value.length; at < end;) {
        int32_t c = prefix & PY_BYTES ? (uint8_t)*at++ : ir_utf8_next(&at, end);
        bool is_brace = (c == '{' || c == '}') && (prefix & PY_HAS_FIELDS);
        bool may_close = c == quote && (!(prefix & PY_TRIPLE) || at == end || *at == quote);
        if (is_brace && !(prefix & PY_SPEC)) ir_buffer_format(out, "%c%c", c, c);
        else if (c == '\n' && (prefix & PY_TRIPLE)) ir_buffer_char(out, '\n');
        else if (may_close || c == '\\' || c == '\n' || c == '\r' || c == '\t')
            ir_buffer_format(out, "\\%c", escape_letters[strchr(escape_values, c) - escape_values]);
        else if (!is_brace && is_printable(c) && (c < 0x80 || !(prefix & PY_BYTES)))
            ir_utf8_add(out, c);
        else py_escape_character(out, c);
    }
}

/* Names. */

/* XID_Start and XID_Continue are ID_Start and ID_Continue, less what is neither after NFKC. */
static bool is_name_part(int32_t c, bool is_first) {
    if (c < 0x80) return c == '_' || ir_is_letter((char)c) || (!is_first && ir_is_digit((char)c));
    if (!(is_first ? ir_is_id_start(c) : ir_is_id_continue(c))) return false;
    int32_t parts[LONGEST_DECOMPOSITION];
    ssize_t count = utf8proc_decompose_char(c, parts, LONGEST_DECOMPOSITION,
                                            UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, nullptr);
    for (ssize_t i = 0; i < count; i++)
        if (!(is_first && !i ? ir_is_id_start(parts[i]) : ir_is_id_continue(parts[i])))
            return false;
    return true;
}

const char *py_skip_name(const char *at, const char *end) {
    for (const char *start = at, *next = at; at < end; at = next) {
        int32_t c = ir_utf8_next(&next, end);
        if (c == IR_BAD_CHARACTER || !is_name_part(c, at == start)) break;
    }
    return at;
}

void py_normalise_name(IrBuffer *out, IrText name) {
    uint8_t *normal = nullptr;
    ssize_t length = utf8proc_map((const uint8_t *)name.data, (ssize_t)name.length, &normal,
                                  UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
    if (length == UTF8PROC_ERROR_NOMEM) ir_out_of_memory();
    ir_buffer_text(out, length < 0 ? name : (IrText){(char *)normal, (size_t)length});
    free(normal);
}

bool py_may_hide_names(IrText text) {
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = ir_scan_ascii(at)) < end;) {
        int32_t c = ir_utf8_next(&at, end);
        bool is_kelvin = c == 0x212A; /* the one letter that is canonically an ASCII one */
        if (is_kelvin || (c > 0 && utf8proc_get_property(c)->decomp_type && ir_is_id_continue(c)))
            return true;
    }
    return false;
}

/* Numbers. */

void py_write_float(IrBuffer *out, double value) {
    char text[40];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, nullptr) == value) break;
    }
    if (isinf(value)) ir_buffer_string(out, value < 0 ? "-1e999" : "1e999");
    else ir_buffer_format(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

void py_write_number(IrBuffer *out, IrText text) {
    IrBuffer plain = {};
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != '_') ir_buffer_char(&plain, text.data[i]);
    const char *digits = ir_buffer_view(&plain).data;
    int base = 10;
    if (digits[0] == '0' && ir_is_one_of(digits[1], "xXoObB"))
        base = (digits[1] | 32) == 'x' ? 16 : (digits[1] | 32) == 'o' ? 8 : 2;
    if (base == 10 && strpbrk(digits, ".eEjJ")) {
        py_write_float(out, strtod(digits, nullptr));
    } else if (base == 10) {
        ir_buffer_string(out, digits[0] == '0' ? "0" : digits);
    } else {
        mpz_t number;
        mpz_init_set_str(number, digits + 2, base);
        char *room = ir_buffer_reserve(out, mpz_sizeinbase(number, 10) + 1);
        out->length += strlen(mpz_get_str(room, 10, number));
        mpz_clear(number);
    }
    ir_buffer_free(&plain);
}
