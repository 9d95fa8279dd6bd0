/* MLIR's patterns and snippets. A text is operations, and then perhaps values.
 *
 * It is first read with its holes left open. Each operand and successor then has a detached
 * stand-in, which holds its name (`$X`, `$$$X`, `%x`) and its type as written; types and attributes
 * keep their `$NAME`s as text; `{$$$X}` is an attribute of that name, or a region with a block of
 * that name. To build, the text is read again with the captures at hand, so that all which a format
 * derives from them comes out right.
 *
 *   holes.c    which holes a text has, and whether it can be matched
 *   match.c    matching
 *   snippet.c  building
 *   rewrite.c  what a rule may replace an operation by */
#ifndef IR_LANG_MLIR_PATTERNS_H
#define IR_LANG_MLIR_PATTERNS_H

#include "ir/pattern.h"
#include "lang/mlir/syntax.h"

/* A type that follows from others, which may be holes. */
#define MLIR_DERIVED_TYPE "$?"

static inline bool mlir_is_run(const IrTree *tree, IrAtom text) {
    return ir_text_starts(ir_atom_text(tree, text), "$$$");
}

/* The hole of a `$NAME`; or that of a `%name` or `^name`, whose sigil is part of it. */
static inline IrHole mlir_hole(const IrTree *tree, IrAtom name) {
    IrHole hole;
    IrText text = ir_atom_text(tree, name);
    return ir_read_hole(text, &hole) ? hole : (IrHole){text};
}

/* The `$$$NAME` that is all of a region; or 0. */
static inline IrAtom mlir_region_hole(const IrTree *tree, IrId region) {
    IrAtom name = MLIR(Block, tree, MLIR(Region, tree, region)->blocks)->name;
    return mlir_is_run(tree, name) ? name : 0;
}

/* The first hole from `at` up to `end` that is in no string; or `end`. */
const char *mlir_next_hole(const char *at, const char *end);

/* See IrPatternRules. */
bool mlir_study(IrTree *tree, IrPattern *pattern, IrError *error);
bool mlir_match(IrTree *tree, const IrPattern *pattern, IrId node, IrCaptures *captures);
bool mlir_build(IrTree *tree, const IrPattern *pattern, const IrCaptures *captures, IrIds *out,
                IrError *error);
bool mlir_rewrite(IrTree *tree, IrItems old, IrItems items, IrError *error);

#endif
