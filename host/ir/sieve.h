/* Tells from a file's bytes alone that no pattern of a set can match in it: each lacks a name. */
#ifndef IR_IR_SIEVE_H
#define IR_IR_SIEVE_H

#include "ir/pattern.h"

enum { IR_SIEVE_BITS = 14 };

typedef struct {
    uint32_t start, count; /* in `names`; the longest comes first */
} IrSieveEntry;

/* All zeroes is an empty set. It must not outlive its patterns. */
typedef struct {
    IR_VEC(IrText) names;
    IR_VEC(IrSieveEntry) patterns;
    bool passes_all; /* some pattern needs no name */
    size_t shortest; /* of the patterns' longest names */
    bool is_indexed;
    uint8_t grams[1 << IR_SIEVE_BITS];
} IrSieve;

void ir_sieve_add(IrSieve *sieve, IrTree *tree, const IrPattern *pattern);
/* `text` must be padded, as a source is. */
bool ir_sieve_passes(IrSieve *sieve, const IrLanguage *language, IrText text);
void ir_sieve_free(IrSieve *sieve);

#endif
