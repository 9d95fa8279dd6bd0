/* A user's map-set: for each type or category, a template or a function of the caller's. */
#ifndef IR_PRINT_MAPSET_H
#define IR_PRINT_MAPSET_H

#include "ir/language.h"
#include "print/template.h"

typedef struct IrMapSet IrMapSet;

typedef struct {
    char *key;
    IrTemplate *template; /* Null: the caller renders the node */
    IrMapSet *owner;
} IrMapping;

typedef enum { IR_LEFT, IR_RIGHT, IR_NONE, IR_PREFIX, IR_POSTFIX } IrFixity;

/* How tightly the nodes of a type bind; the higher level, the tighter. */
typedef struct {
    char *type;
    char *symbol; /* only those with this operator; or null */
    uint32_t level;
    IrFixity fixity;
} IrOperator;

/* All zeroes is an empty set. What it extends must outlive it. */
struct IrMapSet {
    const char *name;
    IrMapSet *extends;
    const IrLanguage *extends_language; /* the end of the chain: a language's own templates */
    IR_VEC(IrMapping) mappings;
    IR_VEC(IrOperator) operators;
    /* What was found in this generation of the tree. */
    uint32_t generation;
    IrMap found_at, operator_at;
    IR_VEC(const IrMapping *) found;
};

bool ir_mapset_add_template(IrMapSet *set, const char *key, IrText text, IrError *error);
void ir_mapset_add_function(IrMapSet *set, const char *key);
/* Copies the operator's strings. */
void ir_mapset_add_operator(IrMapSet *set, IrOperator given);
void ir_mapset_free(IrMapSet *set);

/* The most specific mapping for `node` in the nearest set that has one; or null. */
const IrMapping *ir_mapset_find(IrMapSet *set, IrTree *tree, IrId node);
/* The nearest `UnknownNode`, or null. It warns once for each type in a file. */
const IrMapping *ir_mapset_fallback(const IrMapSet *set, IrTree *tree, IrId node);
/* The nearest set that declares precedence has the whole say. `symbol` is the node's operator. */
bool ir_mapset_has_precedence(const IrMapSet *set);
const IrOperator *ir_mapset_operator(IrMapSet *set, IrTree *tree, IrId node, IrAtom symbol);
/* The language whose own templates the set inherits, or null. */
const IrLanguage *ir_mapset_language(const IrMapSet *set);

const IrTemplate *ir_compile_own_template(const IrTree *tree, IrId node);

/* A language's own template for `node`; null if it has none. */
static inline const IrTemplate *ir_own_template(const IrTree *tree, IrId node) {
    const IrTemplate *known = ir_type(tree, node)->schema->templates[ir_kind(tree, node)];
    return known ? known : ir_compile_own_template(tree, node);
}

#endif
