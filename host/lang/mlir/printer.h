/* What the parts of the printer share.
 *
 *   print.c         chooses how to print an operation: by copying its text, by copying around the
 *                   operands and regions that changed, or afresh; and the generic syntax
 *   print_custom.c  the custom syntax, by an operation's format
 *   layout.c        line ends, indentation and comments */
#ifndef IR_LANG_MLIR_PRINTER_H
#define IR_LANG_MLIR_PRINTER_H

#include "ir/comments.h"
#include "lang/mlir/format.h"

/* Some blanks of the source, and then so many steps. */
typedef struct {
    IrText base;
    uint32_t steps;
} MlirIndent;

typedef struct {
    IrTree *tree;
    IrBuffer *out;
    IrFormat format;
    const char *newline;
    IrText step;
    MlirIndent indent;   /* of the operation that is being printed */
    bool keeps_lines;    /* it is where its text was, so the lines in it need no new indentation */
    bool in_comment;     /* so the line must end first */
    size_t start;        /* no line end is written while the output is this short */
    uint32_t header_end; /* the comments before this place in the source are printed already */
    const char *dialect; /* that a name may leave out here, or null */
    uint32_t depth;
    IrId too_deep;
    IrComments comments;
    IrIds patches; /* a stack: each open operation has a part of it */
} MlirPrinter;

static inline void mlir_put(MlirPrinter *p, const char *text) { ir_buffer_string(p->out, text); }

static inline void mlir_put_atom(MlirPrinter *p, IrAtom atom) {
    ir_buffer_text(p->out, ir_atom_text(p->tree, atom));
}

/* layout.c */
/* Copies a part of the text of `id`, less the comments that a pass removed. */
void mlir_put_source(MlirPrinter *p, IrId id, uint32_t from, uint32_t to);
/* All that stands between an operation or a label and what came before it; and after it on its
 * line. */
void mlir_lead(MlirPrinter *p, IrId id);
void mlir_trail(MlirPrinter *p, IrId id);
/* The same before the `}` or the end of the file at `at`, and after the `{` that ends there. 0: it
 * is new. */
void mlir_lead_closer(MlirPrinter *p, IrId id, uint32_t at);
void mlir_trail_opener(MlirPrinter *p, IrId id, uint32_t at);
/* The indentation for the operations from `first` on, which lie `steps` deeper than their owner. */
MlirIndent mlir_indent_of(const MlirPrinter *p, IrId first, uint32_t steps);

/* print.c */
typedef struct {
    bool is_custom;
    bool hides_arguments; /* those of the entry block are written before the region */
    bool implies_block;
    bool implies_terminator;
} MlirRegionForm;

void mlir_print_region(MlirPrinter *p, IrId region, MlirRegionForm form);
/* A Value, an Operand or a Successor. */
void mlir_print_name(MlirPrinter *p, IrId id);
/* These separate by commas. */
void mlir_print_names(MlirPrinter *p, MlirRun run);
void mlir_print_types(MlirPrinter *p, MlirRun run);
/* In parentheses, unless there is just one. */
void mlir_print_result_types(MlirPrinter *p, MlirRun run);
/* The attributes that `wanted` picks, if there are any, between `opener` and `closer`. */
typedef bool MlirAttributeFilter(const MlirAttribute *attribute, const MlirFormat *format);
void mlir_print_attributes(MlirPrinter *p, IrId op, MlirAttributeFilter *wanted,
                           const MlirFormat *format, const char *opener, const char *closer);

/* print_custom.c. Prints from an operation's name up to its location; or prints nothing and returns
 * false, if its format cannot say all that it holds. */
bool mlir_print_custom(MlirPrinter *p, IrId op);

#endif
