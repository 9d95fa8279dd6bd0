/* Messages about an input, kept as data and worded later. */
#ifndef IR_BASE_DIAGNOSTICS_H
#define IR_BASE_DIAGNOSTICS_H

#include "base/atoms.h"
#include "base/map.h"
#include "base/source.h"

typedef enum { IR_ERROR, IR_WARNING, IR_NOTE } IrLevel;

extern const char *const ir_level_names[];

typedef struct {
    IrLevel level;
    IrSpan span; /* nowhere: about the file as a whole */
    IrAtom message;
} IrDiagnostic;

/* All zeroes is an empty list. */
typedef struct {
    IR_VEC(IrDiagnostic) list;
    uint32_t errors;
    bool keep_repeats;
    IrMap seen;
} IrDiagnostics;

/* Adds one, unless it repeats an earlier one exactly. */
void ir_diagnostics_add(IrDiagnostics *diagnostics, IrDiagnostic diagnostic);
/* Empties the list and releases its memory. */
void ir_diagnostics_clear(IrDiagnostics *diagnostics);

/* Writes `path:line:column: level: message`, then the line, clipped around a caret. `path` is used
 * for a span that is nowhere. */
void ir_diagnostic_write(IrBuffer *out, const IrSources *sources, const char *path, IrLevel level,
                         IrSpan span, IrText message, bool colour);

#endif
