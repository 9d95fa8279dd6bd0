/* MLIR's kinds, a struct for each, and the hooks that the files of this folder supply. */
#ifndef IR_LANG_MLIR_NODES_H
#define IR_LANG_MLIR_NODES_H

#include "ir/declare.h"
#include "ir/language.h"

extern const IrLanguage ir_mlir;

typedef enum {
    MLIR_BEFORE_KINDS = IR_FIRST_KIND - 1,
#define NODE(name, ...) MLIR_##name,
#include "lang/mlir/nodes.def"
#undef NODE
} MlirKind;

#define FIELD IR_FIELD_AS_MEMBER
#define NODE(name, categories, options, fields) \
    typedef struct { \
        IrNode node; \
        fields \
    } Mlir##name;
#include "lang/mlir/nodes.def"
#undef NODE
#undef FIELD

/* The fields of a node that is known to be a `Type`, and the index of one. A Block may be read as a
 * Value up to its name, and a Successor as an Operand. */
#define MLIR(Type, tree, id) ((Mlir##Type *)ir_node(tree, id))
#define MLIR_FIELD(Type, field) IR_FIELD_INDEX(Mlir##Type, field)

/* The details of this language's keys for attachments. */
enum { MLIR_KEY_OPERATION = 'M' << 16, MLIR_KEY_ALIAS };

/* For a node that may be of any language. */
static inline bool mlir_is(const IrTree *tree, IrId id, unsigned kind) {
    return ir_kind(tree, id) == kind && ir_language_of(tree, id) == &ir_mlir;
}

static inline IrId mlir_target(const IrTree *tree, IrId use) {
    return MLIR(Operand, tree, use)->target;
}

/* The type of a Value or an Operand. */
static inline IrAtom mlir_type_of(const IrTree *tree, IrId id) {
    return MLIR(Value, tree, ir_kind(tree, id) == MLIR_Operand ? mlir_target(tree, id) : id)->tpe;
}

static inline uint32_t mlir_count(const IrTree *tree, IrId first) {
    uint32_t count = 0;
    IR_EACH (item, tree, first) count++;
    return count;
}

/* Where an item is in its list, from 1. */
static inline uint32_t mlir_position(const IrTree *tree, IrId item) {
    uint32_t position = 1;
    while ((item = ir_prev(tree, item))) position++;
    return position;
}

/* Whether a result, which may be 0, is written as part of the `%name:count` before it. */
static inline bool mlir_follows_in_group(const IrTree *tree, IrId result) {
    return result && strchr(ir_atom_text(tree, MLIR(Value, tree, result)->name).data, '#');
}

/* An operation's Attribute of that name, or 0. */
static inline IrId mlir_attribute(const IrTree *tree, IrId op, IrAtom name) {
    IrId attribute = MLIR(Operation, tree, op)->attrs;
    while (attribute && MLIR(Attribute, tree, attribute)->name != name)
        attribute = ir_next(tree, attribute);
    return attribute;
}

/* The operation whose region holds `op`, or 0. */
static inline IrId mlir_owner(const IrTree *tree, IrId op) {
    return ir_parent(tree, ir_parent(tree, ir_parent(tree, op)));
}

static inline bool mlir_is_from_snippet(const IrTree *tree, IrId op) {
    uint32_t at = ir_node(tree, op)->span.from;
    return at && ir_has(tree, op, IR_NEW) && ir_sources_find(&tree->sources, at)->is_snippet;
}

/* parse.c */
bool mlir_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
                IrId *result, IrError *error);

/* print.c */
bool mlir_print(IrTree *tree, IrId node, IrFormat format, bool is_file, IrBuffer *out,
                IrError *error);

/* names.c. Gives each value under `root`, or each block of `region`, a name that no other hides. */
void mlir_name_values(IrTree *tree, IrId root);
void mlir_name_blocks(IrTree *tree, IrId region);

/* compare.c. Values and blocks defined inside correspond; those from outside must be the same. */
bool mlir_equals(IrTree *tree, IrId a, IrId b, IrId where[2]);
bool mlir_equals_but_for_locations(IrTree *tree, IrId a, IrId b);

/* verify.c. Checks dominance, successors, and the types that formats demand; and if `only_edited`,
 * all of validity.h on what came from snippets. */
bool mlir_verify(IrTree *tree, IrId root, bool only_edited, IrError *error);
/* Checks all of that everywhere. Reports what is wrong, and returns whether nothing is. */
bool mlir_report_faults(IrTree *tree, IrId root);

#endif
