/* Where each part of a printed text came from, for source maps. */
#ifndef IR_PRINT_ORIGINS_H
#define IR_PRINT_ORIGINS_H

#include "ir/tree.h"

/* From `at` to the next origin, the text stands for what starts at `source`; 0 is nothing. */
typedef struct {
    size_t at;
    uint32_t source;
} IrOrigin;

/* Of two with one `at`, the later counts. */
typedef IR_VEC(IrOrigin) IrOrigins;

/* For a program: `text` was printed from `root`, and has passed ir_check_output(). */
void ir_origins_of_program(IrTree *tree, IrId root, IrText text, IrOrigins *origins);

/* For map-sets: from now until the tree is rewound, each rendering notes its origins. */
void ir_trace_renderings(IrTree *tree);
/* Gives those of `text`, if the last rendering made it. The caller frees them. */
IrOrigins ir_origins_of_rendering(IrTree *tree, IrText text);

#endif
