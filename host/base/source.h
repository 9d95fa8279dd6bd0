/* Source text. Every text of a job (the file, snippets, the output being checked) lies in one
 * buffer, so a position is one 32-bit number and names its source too. */
#ifndef IR_BASE_SOURCE_H
#define IR_BASE_SOURCE_H

#include "base/error.h"

enum { IR_SOURCE_LIMIT = 1 << 30 }; /* bytes in one source */

typedef struct {
    char *name;
    IrSpan span;           /* a NUL and padding follow it */
    uint32_t start;        /* past a byte order mark */
    bool is_snippet;       /* written in a script: its places are no use in messages */
    uint32_t printed_from; /* the root of the tree that it is the text of, or 0: see ir/parser.h */
                           /* Worked out on demand. */
    const char *newline;
    IrText indent;
    IR_VEC(uint32_t) lines;
    IR_VEC(uint32_t) characters; /* how many precede each block of bytes */
} IrSource;

typedef struct {
    IrRegion region;
    uint32_t length;
    IR_VEC(IrSource *) list;
} IrSources;

typedef struct {
    uint32_t line, column; /* both from 1; columns count characters */
} IrPosition;

void ir_sources_init(IrSources *sources);
void ir_sources_free(IrSources *sources);
/* Forgets every source from the `count`th on. */
void ir_sources_rewind(IrSources *sources, uint32_t count);

/* Where `length` more bytes may be written, or null with `error` set if that is too many. Writing
 * there and passing the same bytes to ir_sources_add() saves a copy. */
char *ir_sources_room(IrSources *sources, size_t length, IrError *error);
IrSource *ir_sources_add(IrSources *sources, const char *name, IrText text, IrError *error);
/* The source that holds a position, which must not be 0. */
IrSource *ir_sources_find(const IrSources *sources, uint32_t at);

static inline IrText ir_sources_text(const IrSources *sources, IrSpan span) {
    return (IrText){sources->region.base + span.from, span.to - span.from};
}

/* Refuses UTF-16, UTF-32 and binary data by name. */
bool ir_source_is_text(const IrSources *sources, const IrSource *source, IrError *error);

IrPosition ir_sources_position(const IrSources *sources, uint32_t at);
uint32_t ir_sources_line_start(const IrSources *sources, uint32_t at);
/* The blanks that start the line of `at`. */
IrText ir_sources_indentation(const IrSources *sources, uint32_t at);
/* The source's first line end, or "\n". */
const char *ir_source_newline(const IrSources *sources, IrSource *source);
/* The source's commonest step of indentation; empty if it never indents. A parser that knows
 * better sets `indent` itself. */
IrText ir_source_indent_step(const IrSources *sources, IrSource *source);

#endif
