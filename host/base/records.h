/* Diagnostics for programs to read. */
#ifndef IR_BASE_RECORDS_H
#define IR_BASE_RECORDS_H

#include "base/diagnostics.h"

typedef enum { IR_AS_TEXT, IR_AS_JSON, IR_AS_SARIF } IrDiagnosticFormat;

/* Writes one line: a JSON object, or for SARIF a result. The arguments are those of
 * ir_diagnostic_write(). */
void ir_record_write(IrBuffer *out, IrDiagnosticFormat format, const IrSources *sources,
                     const char *path, IrLevel level, IrSpan span, IrText message);
/* Writes a SARIF 2.1.0 log around such lines. */
void ir_sarif_write(IrBuffer *out, IrText results);

/* Writes a path as a relative reference, or as a `file:` URI if it is absolute. */
void ir_uri_write(IrBuffer *out, const char *path);

#endif
