/* The spelling of names, strings and numbers: read by the lexer, read again when a value is asked
 * for, and written for a new value. */
#ifndef IR_LANG_PYTHON_TEXT_H
#define IR_LANG_PYTHON_TEXT_H

#include "base/buffer.h"

/* What a string's opening says. */
enum {
    PY_RAW = 1 << 0,
    PY_BYTES = 1 << 1,
    PY_UNICODE = 1 << 2,
    PY_FORMAT = 1 << 3,
    PY_TEMPLATE = 1 << 4,
    PY_TRIPLE = 1 << 5,
    PY_SPEC = 1 << 6, /* for py_escape(): the text is in a format specification */
    PY_HAS_FIELDS = PY_FORMAT | PY_TEMPLATE,
};

enum { PY_BAD_ESCAPE = -1, PY_NO_CHARACTER = -2 };

/* Reads a string's prefix and quote. Returns where its text starts, or null if `at` starts none. */
const char *py_read_opening(const char *at, unsigned *prefix);
/* Past the string at `at`, which is known to end. It does not look into replacement fields. */
const char *py_skip_string(const char *at);
/* From the end of one of several adjacent strings to the start of the next. */
const char *py_skip_to_string(const char *at);

/* Reads the escape after a backslash. An unknown one is the backslash itself. */
int32_t py_read_escape(const char **at, unsigned prefix);
/* Adds the value of a string's text, which the lexer has checked. */
void py_unescape(IrBuffer *out, IrText text, unsigned prefix);
/* Adds the value of one or more whole strings. */
void py_decode_strings(IrBuffer *out, IrText text);
/* Adds the text that has this value between two `quote`s. */
void py_escape(IrBuffer *out, IrText value, unsigned prefix, char quote);
/* Adds the escape that gives a character by its number. */
void py_escape_character(IrBuffer *out, int32_t c);

/* Past the name at `at`, which is `at` itself if none starts there. */
const char *py_skip_name(const char *at, const char *end);
/* Adds a name as Python compares it: in the normal form NFKC. */
void py_normalise_name(IrBuffer *out, IrText name);
/* Whether `text` has a character that may stand for an ASCII one in a name. */
bool py_may_hide_names(IrText text);

/* Adds the value of a number, in decimal and less its `j`. A float's has a point or an exponent. */
void py_write_number(IrBuffer *out, IrText text);
void py_write_float(IrBuffer *out, double value);

#endif
