#include "base/unicode.h"

#include <utf8proc.h>

/* The surrogate whose three bytes are at `at`, or 0. */
static int32_t surrogate_at(const char *at, const char *end) {
    if (end - at < 3 || (uint8_t)at[0] != 0xED || (at[1] & 0xE0) != 0xA0 || !ir_utf8_is_tail(at[2]))
        return 0;
    return 0xD000 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F);
}

int32_t ir_utf8_next(const char **at, const char *end) {
    int32_t character = surrogate_at(*at, end);
    ssize_t length = character ? 3 : utf8proc_iterate((const uint8_t *)*at, end - *at, &character);
    *at += length > 0 ? length : 1;
    return length > 0 ? character : IR_BAD_CHARACTER;
}

void ir_utf8_add(IrBuffer *buffer, int32_t character) {
    if (character >= 0xDC00 && character <= 0xDFFF && buffer->length >= 3) {
        const char *end = buffer->data + buffer->length;
        int32_t high = surrogate_at(end - 3, end);
        if (high && high < 0xDC00) {
            buffer->length -= 3;
            character = 0x10000 + ((high - 0xD800) << 10) + (character - 0xDC00);
        }
    }
    uint8_t *room = (uint8_t *)ir_buffer_reserve(buffer, 4);
    buffer->length += (size_t)utf8proc_encode_char(character, room);
}

bool ir_utf8_is_valid(IrText text) {
    for (const char *at = text.data, *end = at + text.length; at < end;)
        if (ir_utf8_next(&at, end) == IR_BAD_CHARACTER) return false;
    return true;
}

size_t ir_utf8_count(IrText text) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++) count += !ir_utf8_is_tail(text.data[i]);
    return count;
}

bool ir_is_id_start(int32_t c) {
    utf8proc_category_t category = utf8proc_category(c);
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO)
        return c != 0x2E2F; /* the one letter in Pattern_Syntax */
    bool other_id_start =
        c == 0x1885 || c == 0x1886 || c == 0x2118 || c == 0x212E || c == 0x309B || c == 0x309C;
    return category == UTF8PROC_CATEGORY_NL || other_id_start;
}

bool ir_is_id_continue(int32_t c) {
    utf8proc_category_t category = utf8proc_category(c);
    bool other_id_continue = c == 0xB7 || c == 0x387 || (c >= 0x1369 && c <= 0x1371) ||
                             c == 0x19DA || c == 0x200C || c == 0x200D || c == 0x30FB ||
                             c == 0xFF65;
    return ir_is_id_start(c) || other_id_continue || category == UTF8PROC_CATEGORY_MN ||
           category == UTF8PROC_CATEGORY_MC || category == UTF8PROC_CATEGORY_ND ||
           category == UTF8PROC_CATEGORY_PC;
}

bool ir_is_space_separator(int32_t c) { return utf8proc_category(c) == UTF8PROC_CATEGORY_ZS; }

void ir_quote(IrBuffer *buffer, IrText text, char quote) {
    static const char names[' '] = {
        ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    ir_buffer_char(buffer, quote);
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        const char *start = at;
        while (at < end && (signed char)*at >= ' ' && *at != quote && *at != '\\') at++;
        ir_buffer_add(buffer, start, (size_t)(at - start));
        if (at == end) break;
        int32_t c = ir_utf8_next(&at, end);
        if (c == IR_BAD_CHARACTER) ir_utf8_add(buffer, 0xFFFD);
        else if (c == quote || c == '\\') ir_buffer_format(buffer, "\\%c", c);
        else if (c < ' ' && names[c]) ir_buffer_format(buffer, "\\%c", names[c]);
        else if (c < ' ' || ir_is_surrogate(c) || c == 0x2028 || c == 0x2029)
            ir_buffer_format(buffer, "\\u%04x", (unsigned)c);
        else ir_utf8_add(buffer, c);
    }
    ir_buffer_char(buffer, quote);
}
