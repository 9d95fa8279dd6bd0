/* Templates, compiled to a list of operations.
 *
 *     {field}  {a.b}  {field?}  {field|filter}  {list:, }  {list where test:, }  {super}
 *     {if test} ... {elseif test} ... {else} ... {endif}
 *
 * A test is `[not] path`, `[not] path == word` or `[not] path is Type`. A brace that no name
 * follows is text, as are `\{` and `\}`. A line that holds only a conditional's tag leaves no
 * trace.
 *
 * A language's own templates are soft: a space or line end is layout that a format may drop, two
 * spaces at the start of a line are one step of the file's indentation, and `{inline}` keeps the
 * rest of the node on one line. Two lists that take turns have two separators: `{keys:: |, }`.
 * What stands between two IR_TOKEN_MARKs is one token, whatever it holds. */
#ifndef IR_PRINT_TEMPLATE_H
#define IR_PRINT_TEMPLATE_H

#include "base/error.h"

typedef enum {
    IR_OP_TEXT,
    IR_OP_SPACE,
    IR_OP_NEWLINE,
    IR_OP_FIELD,
    IR_OP_SUPER,
    IR_OP_INLINE,
    IR_OP_UNLESS, /* goes to `target` unless its test holds */
    IR_OP_JUMP,
} IrOpKind;

/* What a name is known to mean, in a template that serves one type only. Both may be null. */
typedef struct {
    const struct IrField *field;
    const struct IrComputed *computed;
} IrMeaning;

typedef struct {
    IrText path;    /* empty: no test */
    IrText operand; /* of `==` or `is` */
    bool negated, is_type;
} IrTest;

enum { IR_FILTER_LIMIT = 4, IR_TOKEN_MARK = 1 };

typedef struct {
    IrOpKind kind;
    uint32_t target;
    IrText text;   /* for IR_OP_FIELD, the path */
    IrText indent; /* of the template's line; for IR_OP_NEWLINE, of the line that it starts */
    IrText separator;
    IrTest test;
    IrMeaning meaning; /* of a placeholder's path, or of a conditional's */
    bool optional;
    bool is_alone;                        /* a placeholder with a line to itself */
    uint8_t filters[IR_FILTER_LIMIT + 1]; /* see filters.h; ended by 0 */
} IrOp;

typedef struct IrTemplate {
    bool soft;
    bool is_flat; /* known to have no line end and no list, so it needs no indentation */
    uint32_t count;
    IrOp ops[];
} IrTemplate;

/* One block, released with free(), that does not refer to `text`. Null on error. */
IrTemplate *ir_template_compile(IrText text, bool soft, IrError *error);

#endif
