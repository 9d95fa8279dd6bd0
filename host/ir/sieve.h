/* Tells from a file's bytes alone that no pattern of a set can match in it: each lacks a name. */
#ifndef IR_IR_SIEVE_H
#define IR_IR_SIEVE_H

#include "ir/pattern.h"
#include "ir/walk.h"

typedef struct {
    uint32_t start, count; /* in `names`; the longest comes first */
} IrSieveEntry;

/* All zeroes is an empty set. It must not outlive its patterns. */
typedef struct {
    IR_VEC(IrText) names;
    IR_VEC(IrSieveEntry) patterns;
    bool passes_all; /* some pattern needs no name */
    size_t shortest; /* of the patterns' longest names */
    uint8_t *grams;  /* made when first needed */
} IrSieve;

void ir_sieve_add(IrSieve *sieve, IrTree *tree, const IrPattern *pattern);
/* `text` must be padded, as a source is. */
bool ir_sieve_passes(IrSieve *sieve, const IrLanguage *language, IrText text);
/* Has a walk pass over the nodes in `span` whose text lacks the names. Each pattern must match
 * within the text of one node. */
void ir_sieve_guide(IrSieve *sieve, IrWalk *walk, IrSpan span);
void ir_sieve_free(IrSieve *sieve);

#endif
