#include "base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_GUESS = 64 };

bool ir_fail(IrError *error, IrSpan span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->span = span;
    return false;
}

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_GUESS + 1] = {}, width = strnlen(b, LONGEST_GUESS);
    for (size_t j = 0; j <= width; j++) row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_GUESS; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t change = diagonal + (tolower((uint8_t)a[i]) != tolower((uint8_t)b[j - 1]));
            diagonal = row[j];
            row[j] = IR_MIN(change, IR_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

void ir_guess_offer(IrGuess *guess, const char *name) {
    size_t distance = edit_distance(guess->wrong, name);
    if (guess->best && distance >= guess->distance) return;
    guess->best = name;
    guess->distance = distance;
}

bool ir_guess_suggest(const IrGuess *guess, IrError *error) {
    if (!guess->best) return false;
    bool near = guess->distance <= strlen(guess->wrong) / 2 || strstr(guess->best, guess->wrong);
    size_t used = strlen(error->message);
    if (near)
        snprintf(error->message + used, sizeof error->message - used, "; did you mean '%s'?",
                 guess->best);
    return false;
}
