/* How library code says what went wrong. */
#ifndef IR_BASE_ERROR_H
#define IR_BASE_ERROR_H

#include "base/buffer.h"

/* The bytes [from, to) of a tree's text. No text starts at 0, so {0, 0} is "nowhere". */
typedef struct {
    uint32_t from, to;
} IrSpan;

typedef struct {
    IrSpan span;
    char message[512];
} IrError;

/* Fills `error` and returns false, so that a caller can `return ir_fail(...)`. */
bool ir_fail(IrError *error, IrSpan span, const char *format, ...) IR_PRINTF(3, 4);

/* Finds the known name nearest to a misspelt one: start with {.wrong = name}, offer each. */
typedef struct {
    const char *wrong;
    const char *best;
    size_t distance;
} IrGuess;

void ir_guess_offer(IrGuess *guess, const char *name);
/* Adds "; did you mean 'x'?" to the message, if any offer was near. Returns false. */
bool ir_guess_suggest(const IrGuess *guess, IrError *error);

#endif
