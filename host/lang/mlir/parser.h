/* What the parts of the parser share. There is no lexer: `at` is the next character that is no
 * space, and each rule looks at the text.
 *
 *   parse_tokens.c  tokens, attributes and types
 *   parse_names.c   the names of values and blocks
 *   parse.c         files, snippets, regions and the generic syntax
 *   reading.h       the custom syntax, by an operation's format */
#ifndef IR_LANG_MLIR_PARSER_H
#define IR_LANG_MLIR_PARSER_H

#include "ir/parser.h"
#include "ir/pattern.h"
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
    const char *dialect; /* that a name with no dot belongs to, or null */

    IrMap names;          /* a visible value by its name; a block by its region and name */
    IrIds visible;        /* the values of the open regions */
    IrIds forward;        /* values and blocks that were used before they were defined */
    IR_VEC(IrAtom) types; /* a stack: each open operation has a part of it */
    IR_VEC(MlirResultGroup) results;
    IrBuffer text, more_text;

    const IrCaptures *captures; /* for a snippet that is being built: see patterns.h */
    IrBuffer filled;
} MlirParser;

/* Whether a snippet is being read with its holes left open. */
static inline bool mlir_is_open(const MlirParser *p) { return p->scan.has_holes && !p->captures; }

static inline bool mlir_is_hole(const MlirParser *p, const char *at) {
    return IR_UNLIKELY(*at == '$') && p->scan.has_holes && ir_scan_hole(at) > at;
}

static inline bool mlir_sees_run(const MlirParser *p) {
    return mlir_is_hole(p, p->at) && p->at[1] == '$';
}

static inline bool mlir_is_value(const MlirParser *p, const char *at) {
    return *at == '%' || mlir_is_hole(p, at);
}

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

[[noreturn]] void mlir_expected(MlirParser *p, const char *what, uint32_t opener);
bool mlir_sees(const MlirParser *p, const char *token);
bool mlir_accept_token(MlirParser *p, const char *token);
void mlir_expect(MlirParser *p, const char *token);
/* `{`, but not the `{-#` of resources. */
static inline bool mlir_sees_brace(const MlirParser *p) {
    return p->at[0] == '{' && p->at[1] != '-';
}

/* A bracket, given in quotes as a message shows it. Opening gives its position. */
static inline uint32_t mlir_open_with(MlirParser *p, const char *quoted) {
    uint32_t opener = mlir_here(p);
    if (!mlir_accept(p, quoted[1])) mlir_expected(p, quoted, 0);
    return opener;
}

static inline void mlir_close_with(MlirParser *p, const char *quoted, uint32_t opener) {
    if (!mlir_accept(p, quoted[1])) mlir_expected(p, quoted, opener);
}

/* Takes the text up to `end`. */
static inline IrAtom mlir_take_to(MlirParser *p, const char *end) {
    IrAtom atom = ir_atoms_add_padded(&p->tree->atoms, p->at, (size_t)(end - p->at));
    mlir_advance(p, end);
    return atom;
}

static inline IrAtom mlir_take_name(MlirParser *p, char sigil, const char *what) {
    const char *end = *p->at == sigil ? mlir_scan_suffix(p->at + 1) : p->at;
    if (mlir_is_hole(p, p->at)) end = ir_scan_hole(p->at);
    if (end <= p->at + 1) mlir_expected(p, what, 0);
    return mlir_take_to(p, end);
}

static inline IrSpan mlir_since(const MlirParser *p, uint32_t from) {
    return (IrSpan){from, p->end};
}

static inline const char *mlir_spelling(const MlirParser *p, IrAtom atom) {
    return ir_atom_text(p->tree, atom).data;
}

static inline void mlir_adopt(IrTree *tree, IrId parent, unsigned field, IrId child) {
    ir_node(tree, child)->parent = parent;
    ir_node(tree, child)->field = field;
    ir_chain_append(tree, &ir_slots(tree, parent)[field], child);
}

uint32_t mlir_take_count(MlirParser *p);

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
void mlir_parse_properties(MlirParser *p, IrId op);
/* Pushes one or more types that commas separate; or any number in parentheses, or else just one. */
uint32_t mlir_parse_types(MlirParser *p);
uint32_t mlir_parse_result_types(MlirParser *p);
IrAtom mlir_parse_optional_location(MlirParser *p);

/* Whether these types are `($$$)` or `$$$_`, which fits any number of values. */
bool mlir_are_any_types(const MlirParser *p, uint32_t start, uint32_t count);

/* Each adds to `run`. An operand holds its name until it is resolved. */
IrId mlir_add_operand(MlirParser *p, IrId op, MlirRun *run, IrSpan span);
void mlir_parse_operand(MlirParser *p, IrId op, MlirRun *run, bool may_be_many);
void mlir_resolve_operand(MlirParser *p, IrId operand, IrAtom type);
void mlir_parse_successor(MlirParser *p, IrId op);
/* A detached Value with no type. */
IrId mlir_parse_argument_name(MlirParser *p);
/* `%name#index` */
IrAtom mlir_result_name(MlirParser *p, IrAtom name, uint32_t index);
void mlir_define_value(MlirParser *p, IrId id);
/* The block of that name, which has no parent until it is defined. */
IrId mlir_parse_label(MlirParser *p, bool is_use);
[[noreturn]] void mlir_refuse_redefinition(MlirParser *p, IrSpan span, IrId earlier);
/* At the end: fails if a name that was used is still not defined. */
void mlir_check_forward(MlirParser *p);

/* `arguments` is a chain of such values, which the entry block takes. */
IrId mlir_parse_region(MlirParser *p, IrId op, IrId arguments);

/* parse_custom.c. Reads all from an operation's name up to its location, and pushes the types of
 * its results. */
uint32_t mlir_parse_custom(MlirParser *p, IrId op);

/* Adds a snippet's operations and values to `out`. With no `captures` its holes stay open. */
bool mlir_parse_snippet(IrTree *tree, const IrSchema *schema, const IrSource *source,
                        const IrCaptures *captures, IrIds *out, IrError *error);

/* snippet.c: filling holes. The text must still suit `scanner` afterwards. */
IrText mlir_fill_text(MlirParser *p, IrText text, MlirScanner *scanner);
/* Pushes the types of a run, and returns how many. */
uint32_t mlir_fill_types(MlirParser *p, IrAtom name);
/* These give false or 0 for a name that the snippet must define itself. */
bool mlir_fill_operands(MlirParser *p, IrId op, IrAtom name, MlirRun *run);
IrId mlir_fill_successor(MlirParser *p, IrAtom name);
/* Fills the holes that are regions and attributes, and makes a draft of it all. */
void mlir_finish_operation(MlirParser *p, IrId op);

#endif
