/* The one printer. It copies what no pass touched, mends what one edited, and prints the rest from
 * templates: the language's own, or a user's map-set. It keeps its own stack, so a tree may be of
 * any depth, and so that it can stop for its caller to render a node. */
#ifndef IR_PRINT_PRINTER_H
#define IR_PRINT_PRINTER_H

#include "print/mapset.h"

/* Repairs the tree under `root` where its language needs that, and prints it as a whole file. */
bool ir_print_file(IrTree *tree, IrId root, IrFormat format, IrBuffer *out, IrError *error);
/* The text of one node. The tree is left as it is. */
bool ir_print_node(IrTree *tree, IrId node, IrBuffer *out, IrError *error);

/* Rendering through a map-set. */

typedef struct IrPrinter IrPrinter;

/* What a name in a template stands for. */
typedef struct {
    enum {
        IR_FOUND_NOTHING,
        IR_FOUND_VALUE,
        IR_FOUND_CHILD,
        IR_FOUND_LIST,
        IR_FOUND_COMPUTED
    } kind;
    IrAtom value;
    IrId node;     /* a child; a list's first item; what a computed name is about */
    bool is_blank; /* a null that stands for no value */
    const IrField *field;
    const IrComputed *computed;
} IrFound;

/* Finds what a name that is no field stands for. */
typedef struct {
    IrFound (*look_up)(void *data, IrText path);
    void *data;
} IrContext;

typedef enum { IR_RENDER_DONE, IR_RENDER_FAILED, IR_RENDER_CALL } IrRenderStatus;

typedef struct {
    IrText text;              /* IR_RENDER_DONE: valid until the printer is freed */
    IrError error;            /* IR_RENDER_FAILED */
    IrId node;                /* IR_RENDER_CALL: the caller renders this, */
    const IrMapping *mapping; /* by this, and gives the text to ir_render_resume() */
} IrRenderResult;

/* Repairs the tree for a set that inherits a language's templates. Once, before rendering. */
void ir_render_prepare(IrTree *tree, const IrMapSet *set, IrId node);
/* If `overridden` is not null, `node` itself is rendered by what that set inherits. If
 * `caller` is not 0, the text is for that node's function, and may need parentheses there. */
IrPrinter *ir_render_begin(IrTree *tree, IrMapSet *set, IrId node, const IrMapSet *overridden,
                           IrId caller);
IrRenderStatus ir_render_run(IrPrinter *printer, IrContext context, IrRenderResult *result);
void ir_render_resume(IrPrinter *printer, IrText text);
void ir_render_free(IrPrinter *printer);

#endif
