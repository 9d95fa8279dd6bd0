/* Source maps, as ECMA-426 defines them. */
#ifndef IR_DRIVER_SOURCE_MAP_H
#define IR_DRIVER_SOURCE_MAP_H

#include "print/origins.h"

/* Writes `OUTPUT.map` for a `text` that is about to be saved as `output`, and ends the text with a
 * link to it if the language of `output` has a form for that. */
bool ir_source_map_write(IrTree *tree, const char *output, IrBuffer *text, const IrOrigins *origins,
                         IrError *error);

#endif
