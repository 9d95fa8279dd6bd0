/* The spelling of names, strings and numbers: read by the lexer, and again when a value is asked
 * for. */
#ifndef IR_LANG_JAVASCRIPT_TEXT_H
#define IR_LANG_JAVASCRIPT_TEXT_H

#include "base/buffer.h"

enum { JS_BAD_ESCAPE = -1, JS_LINE_CONTINUATION = -2 };

/* Reads the escape after a backslash. Sets `*is_legacy` for an octal one, and `\8` and `\9`. */
int32_t js_read_escape(const char **at, const char *end, bool *is_legacy);

bool js_is_name_start(int32_t character);
bool js_is_name_part(int32_t character);
/* Whether `text` is an IdentifierName with no escapes; or else, with `dashes`, a JSX name. */
bool js_is_name(IrText text, bool dashes);

/* Whether U+2028 or U+2029 is at `at`. */
static inline bool js_is_separator(const char *at) {
    return at[0] == '\xE2' && at[1] == '\x80' && (at[2] == '\xA8' || at[2] == '\xA9');
}

/* Adds the value of a string's or template's text. False if an escape is wrong there. */
bool js_unescape(IrBuffer *out, IrText text, bool is_template);
/* Adds the value of JSX text, or the JSX text for a value. */
void js_unescape_jsx(IrBuffer *out, IrText text);
void js_escape_jsx(IrBuffer *out, IrText value, const char *special);

/* The value of a numeric literal, and the shortest decimal text that gives a value. */
double js_number_value(IrText text);
void js_write_number(IrBuffer *out, double value);
/* Adds the decimal digits of a BigInt literal. */
void js_write_bigint(IrBuffer *out, IrText text);

#endif
