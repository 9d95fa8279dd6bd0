/* Types, attributes and locations, as text. The scanners read NUL-terminated text, so they serve
 * the parser and check what scripts supply. What stands between `<` and `>` need only balance. */
#ifndef IR_LANG_MLIR_SYNTAX_H
#define IR_LANG_MLIR_SYNTAX_H

#include "base/scan.h"
#include "lang/mlir/nodes.h"

typedef struct {
    const IrTree *aliases; /* if not null, an alias must have been defined in it */
    bool has_holes;        /* `$NAME` may stand for a type or an attribute */
    uint32_t depth;
    const char *type_at; /* the type after the last attribute's `:`, or null */
    /* After a failure. */
    const char *at, *expected, *opener;
} MlirScan;

/* Each returns the end of what starts at `at`, or null. */
typedef const char *MlirScanner(MlirScan *scan, const char *at);
MlirScanner mlir_scan_type, mlir_scan_attribute, mlir_scan_location, mlir_scan_string,
    mlir_scan_brackets, mlir_scan_symbol;
/* An attribute; but a hole is taken without the `: type` after it. */
MlirScanner mlir_scan_untyped;

/* These return `at` if there is none: a bare-id, and the suffix-id that follows `%` or `^`. */
const char *mlir_scan_word(const char *at);
const char *mlir_scan_suffix(const char *at);
/* Past spaces and comments. */
const char *mlir_scan_space(const char *at);

typedef enum { MLIR_A_TYPE, MLIR_AN_ATTRIBUTE, MLIR_A_LOCATION } MlirText;
/* Fails unless `*text` is just that. Trims it. */
bool mlir_check_text(IrTree *tree, MlirText what, IrAtom *text, IrError *error);

IrAtom mlir_atom(IrTree *tree, const char *format, ...) IR_PRINTF(2, 3);
void mlir_quote(IrBuffer *out, IrText text);
/* Adds the contents of a string literal, which has been scanned. */
void mlir_unquote(IrBuffer *out, IrText literal);
/* Adds `name` bare if it can be, and else quoted. */
void mlir_write_name(IrBuffer *out, IrText name);

/* What lies between the first bracket of `text` and its partner. */
IrText mlir_inside(IrText text);
/* The results of a function type, as such a list. */
IrText mlir_function_results(IrText type);
/* Takes the first item off a list that commas separate. False if the list is empty. */
bool mlir_take_item(IrText *list, IrText *item);

void mlir_define_alias(IrTree *tree, IrAtom name, IrAtom source);
/* What a type or attribute stands for if it is an alias, and else itself. */
IrAtom mlir_resolve(const IrTree *tree, IrAtom text);
/* Whether two texts are the same but for spaces and aliases. */
bool mlir_same_text(IrTree *tree, IrAtom a, IrAtom b);
/* Whether two types differ for certain: a layout or a dialect's type may have many spellings. */
bool mlir_types_differ(IrTree *tree, IrAtom a, IrAtom b);

/* The signed number that a value is, if an `arith.constant` gives it in decimal and its type is
 * `index` or `i2` to `i64`. Most constants are so; passes-lua/mlir/lib/graph.lua reads the others.
 */
bool mlir_plain_integer(const IrTree *tree, IrId value, int64_t *number);

/* These give 0 if there is none. */
IrAtom mlir_attribute_type(IrTree *tree, IrAtom attribute);
IrAtom mlir_element_type(IrTree *tree, IrAtom shaped);
/* `i1`, or a vector or tensor of it with the shape of `type`. */
IrAtom mlir_bool_like(IrTree *tree, IrAtom type);
/* The tensor with the shape and elements of a memref. */
IrAtom mlir_tensor_like(IrTree *tree, IrAtom memref);

#endif
