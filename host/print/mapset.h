/* A user's map-set: for each type or category, a template or a function of the caller's. */
#ifndef IR_PRINT_MAPSET_H
#define IR_PRINT_MAPSET_H

#include "ir/language.h"
#include "print/template.h"

typedef struct IrMapSet IrMapSet;

typedef struct {
    char *key;
    IrTemplate *template; /* NULL: the caller renders the node */
    IrMapSet *owner;
} IrMapping;

/* All zeroes is an empty set. What it extends must outlive it. */
struct IrMapSet {
    const char *name;
    IrMapSet *extends;
    const IrLanguage *extends_language; /* the end of the chain: a language's own templates */
    IR_VEC(IrMapping) mappings;
    /* What ir_mapset_find() found in this generation of the tree. */
    uint32_t generation;
    IrMap found_at;
    IR_VEC(const IrMapping *) found;
};

bool ir_mapset_add_template(IrMapSet *set, const char *key, IrText text, IrError *error);
void ir_mapset_add_function(IrMapSet *set, const char *key);
void ir_mapset_free(IrMapSet *set);

/* The most specific mapping for `node` in the nearest set that has one; or NULL. */
const IrMapping *ir_mapset_find(IrMapSet *set, IrTree *tree, IrId node);
/* The nearest `UnknownNode`, or NULL. It warns once for each type. */
const IrMapping *ir_mapset_fallback(const IrMapSet *set, IrTree *tree, IrId node);
/* The language whose own templates the set inherits, or NULL. */
const IrLanguage *ir_mapset_language(const IrMapSet *set);

/* A language's own template for `node`; NULL if it has none. */
const IrTemplate *ir_own_template(const IrTree *tree, IrId node);

#endif
