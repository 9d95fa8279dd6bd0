/* A sequence of distinct non-zero values, which is edited by value and read by position, each in
 * logarithmic time over a run of calls. All zeroes is an empty sequence. */
#ifndef IR_BASE_SEQUENCE_H
#define IR_BASE_SEQUENCE_H

#include "base/map.h"

typedef struct {
    uint32_t value, size, parent, children[2];
} IrSequenceNode;

typedef struct {
    IR_VEC(IrSequenceNode) nodes; /* 0 is "none" */
    IrMap node_of;
    uint32_t root;
} IrSequence;

/* Puts `value` after `previous`, or first if that is 0. */
void ir_sequence_insert(IrSequence *sequence, uint32_t previous, uint32_t value);
void ir_sequence_remove(IrSequence *sequence, uint32_t value);
void ir_sequence_replace(IrSequence *sequence, uint32_t old, uint32_t value);
/* `position` counts from 0, and must be inside. */
uint32_t ir_sequence_at(IrSequence *sequence, uint32_t position);
void ir_sequence_free(IrSequence *sequence);

#endif
