/* UTF-8, through utf8proc. A lone surrogate, which JavaScript and Python strings may hold, is
 * stored as the three bytes that its number would take (WTF-8). */
#ifndef IR_BASE_UNICODE_H
#define IR_BASE_UNICODE_H

#include "base/buffer.h"

enum { IR_BAD_CHARACTER = -1, IR_LAST_CHARACTER = 0x10FFFF };

/* Reads one character and moves `*at` past it. A byte that starts none is IR_BAD_CHARACTER. */
int32_t ir_utf8_next(const char **at, const char *end);
/* Adds one character. A low surrogate joins a high one that the buffer ends with. */
void ir_utf8_add(IrBuffer *buffer, int32_t character);
bool ir_utf8_is_valid(IrText text);
/* The number of characters. */
size_t ir_utf8_count(IrText text);

static inline bool ir_is_surrogate(int32_t c) { return c >= 0xD800 && c <= 0xDFFF; }
static inline bool ir_utf8_is_tail(char byte) { return (byte & 0xC0) == 0x80; }

/* ID_Start and ID_Continue of Unicode Standard Annex 31, and the category Zs. */
bool ir_is_id_start(int32_t character);
bool ir_is_id_continue(int32_t character);
bool ir_is_space_separator(int32_t character);

/* Adds `text` between `quote`s, escaped so that both JSON (with '"') and JavaScript read it back.
 * A byte that is not UTF-8 becomes U+FFFD. */
void ir_quote(IrBuffer *buffer, IrText text, char quote);

#endif
