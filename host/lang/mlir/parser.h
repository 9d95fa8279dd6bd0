/* What the parts of the parser share. There is no lexer: `at` is the next character that is no
 * space, and each rule looks at the text.
 *
 *   parse.c         files, the generic syntax, regions, and the names of values and blocks
 *   parse_custom.c  the custom syntax, by an operation's format */
#ifndef IR_LANG_MLIR_PARSER_H
#define IR_LANG_MLIR_PARSER_H

#include "ir/parser.h"
#include "lang/mlir/format.h"

/* `%name:count` */
typedef struct {
    IrAtom name;
    uint32_t count;
    IrSpan span;
} MlirResultGroup;

typedef struct {
    IrParser base;
    IrTree *tree;
    const char *at;
    uint32_t end; /* of the last token */
    MlirScan scan;
    IrId region;         /* the innermost; at first, the file */
    const char *dialect; /* that a name with no dot belongs to, or NULL */

    IrMap names;          /* a visible value by its name; a block by its region and name */
    IrIds visible;        /* the values of the open regions */
    IrIds forward;        /* values and blocks that were used before they were defined */
    IR_VEC(IrAtom) types; /* a stack: each open operation has a part of it */
    IR_VEC(MlirResultGroup) results;
    IrBuffer text, more_text;
} MlirParser;

static inline uint32_t mlir_here(const MlirParser *p) { return (uint32_t)(p->at - p->base.text); }

void mlir_skip_comments(MlirParser *p);

/* Ends the token at `end`, and goes to the next. */
static inline void mlir_advance(MlirParser *p, const char *end) {
    p->end = (uint32_t)(end - p->base.text);
    while (ir_is_space(*end)) end++;
    p->at = end;
    if (IR_UNLIKELY(*end == '/')) mlir_skip_comments(p);
}

static inline bool mlir_accept(MlirParser *p, char c) {
    if (*p->at != c) return false;
    mlir_advance(p, p->at + 1);
    return true;
}

_Noreturn void mlir_expected(MlirParser *p, const char *what, uint32_t opener);
bool mlir_sees(const MlirParser *p, const char *token);
bool mlir_accept_token(MlirParser *p, const char *token);
void mlir_expect(MlirParser *p, const char *token);
/* `{`, but not the `{-#` of resources. */
static inline bool mlir_sees_brace(const MlirParser *p) {
    return p->at[0] == '{' && p->at[1] != '-';
}

/* Takes what a scanner finds. */
IrText mlir_take(MlirParser *p, MlirScanner *scanner);
static inline IrAtom mlir_take_atom(MlirParser *p, MlirScanner *scanner) {
    IrText text = mlir_take(p, scanner);
    return ir_atoms_add_padded(&p->tree->atoms, text.data, text.length);
}

/* A new last child of `parent`, or a detached node if that is 0. */
IrId mlir_add(MlirParser *p, IrId parent, unsigned field, unsigned kind, IrSpan span);
void mlir_add_attribute(MlirParser *p, IrId op, IrAtom name, IrAtom source, bool inherent,
                        IrSpan span);
void mlir_parse_dictionary(MlirParser *p, IrId op, bool inherent);
/* Pushes one or more types that commas separate; or any number in parentheses, or else just one. */
uint32_t mlir_parse_types(MlirParser *p);
uint32_t mlir_parse_result_types(MlirParser *p);
IrAtom mlir_parse_optional_location(MlirParser *p);

/* An operand holds its name until it is resolved. */
IrId mlir_parse_operand(MlirParser *p, IrId op);
void mlir_resolve_operand(MlirParser *p, IrId operand, IrAtom type);
void mlir_parse_successor(MlirParser *p, IrId op);
/* A detached Value with no type. */
IrId mlir_parse_argument_name(MlirParser *p);
/* `arguments` is a chain of such values, which the entry block takes. */
IrId mlir_parse_region(MlirParser *p, IrId op, IrId arguments);

/* parse_custom.c. Reads all from an operation's name up to its location, and pushes the types of
 * its results. */
uint32_t mlir_parse_custom(MlirParser *p, IrId op);

#endif
