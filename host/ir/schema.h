/* Schemas: the node types of a language, their categories and their fields.
 *
 * A language declares them once, as data (see declare.h). Accessors, traversal, checks on edits,
 * equality, copying, matching and dumps are all driven by that data. */
#ifndef IR_IR_SCHEMA_H
#define IR_IR_SCHEMA_H

#include "base/atoms.h"
#include "base/error.h"

typedef struct IrLanguage IrLanguage;
typedef struct IrSchema IrSchema;

/* A set of a language's categories, one bit each, in the order that it lists them. */
typedef uint32_t IrCategories;

enum { IR_FIELD_LIMIT = 32, IR_KIND_BITS = 10, IR_KIND_LIMIT = 1 << IR_KIND_BITS };

/* A kind numbers a type within its language. These first ones exist in every language. */
enum {
    IR_FREED,  /* what is left of a node after ir_release() */
    IR_SCALAR, /* a value where a child could be: a hole, an item in a list of names. Never visited
                */
    IR_BORROW, /* stands for a node that is attached elsewhere: see edit.h */
    IR_FIRST_KIND,
};

typedef enum {
    IR_CHILD,
    IR_LIST,
    IR_STRING,
    IR_NUMBER,
    IR_FLAG,
    IR_ANY, /* a string, number, boolean or null */
} IrFieldKind;

enum {
    IR_OPTIONAL = 1 << 0,
    IR_DERIVED = 1 << 1, /* follows from other fields or from the place, so is not compared */
    IR_HIDDEN = 1 << 2,  /* the printer's own: scripts and dumps do not see it */
    IR_HOLES = 1 << 3,   /* a list that may hold null */
    IR_SCALARS = 1 << 4, /* a child or list that may hold any value */
    /* A list interleaved with the list before it. Both are one chain, held by the first, and each
     * item's `field` tells which it belongs to. An optional child may join a chain in the same way,
     * and then has its own slot as well. */
    IR_MERGED = 1 << 5,
    IR_ZIPPED = 1 << 6, /* with IR_MERGED: the items of the two lists take turns */
    IR_TIGHT = 1 << 7, /* a list whose items touch: a space or comment between them would be text */
    IR_CONTEXTUAL =
        1 << 12, /* with IR_DERIVED: decoded from the node's place whenever it is read */
    /* A list whose items are named by their first field. A pattern gives any of them, in any order,
     * and its `$$$NAME` stands for the others. */
    IR_KEYED = 1 << 13,
    IR_TOKEN = 1 << 14, /* its strings are tokens, whose lines no template may indent */
};

typedef struct {
    const char *name; /* a last `_`, which keeps it from being a C keyword, is dropped */
    IrFieldKind kind;
    /* For children, the types and categories that fit; for strings, the allowed values, if they are
     * few. Separated by spaces. */
    const char *accepts;
    unsigned options;
    const char *initial; /* a scalar's value when a constructor omits it; for a flag, "true" */
    const char *group;   /* scripts and dumps see the field inside a record of this name */
    const char *before;  /* the child that this one precedes in source, if it is declared later */
} IrFieldSpec;

enum {
    IR_PLACED = 1 << 0,   /* its categories depend on its place: see IrLanguage.narrow */
    IR_VERBATIM = 1 << 1, /* its text is not code, and nothing may be put next to it */
    IR_NAMED = 1 << 2,    /* its first field holds the name of its type, as for an MLIR operation */
    IR_SPECIFIC = 1 << 3, /* a `$NAME` that is read as this type matches this type only */
    IR_LIST_VIEW = 1 << 9, /* scripts see its one field, a list, in its place */
    IR_REFERENCE = 1 << 8, /* its first field is the id of a node, which scripts see in its place */
};

typedef struct {
    const char *name; /* Null: this dialect lacks the kind */
    const char *categories;
    unsigned options;
    const IrFieldSpec *fields; /* in source order, ended by one with no name */
} IrTypeSpec;

typedef struct IrField {
    const IrFieldSpec *spec;
    const char *name;
    IrFieldKind kind;
    unsigned options;
    bool owns_name;
    uint8_t name_length;
    uint8_t index;
    uint8_t holder;          /* the field that holds the chain: itself, unless IR_MERGED */
    bool shared;             /* its chain holds another field's items too */
    IrCategories categories; /* those that `accepts` names */
} IrField;

typedef struct {
    const IrSchema *schema;
    const char *name;
    uint16_t id; /* unique in a tree: the schema's base plus the kind */
    unsigned options;
    IrCategories categories;
    uint8_t field_count, chain_count;
    uint32_t list_mask;
    uint8_t chains[IR_FIELD_LIMIT]; /* the fields that hold children, in source order */
    IrField *fields;
} IrType;

/* A language as loaded into one tree. */
struct IrSchema {
    const IrLanguage *language;
    uint16_t base;
    uint32_t type_count;
    IrType *types;
    IrCategories statement, expression; /* the categories of those names, or 0 */
    /* The language's `words`: the atom of each, and by atom each word's index, or 0. */
    IrAtom *word_atoms;
    uint8_t *atom_words;
    uint32_t atom_word_count;
    /* By kind, the language's templates, each compiled when the printer first needs it. */
    struct IrTemplate **templates;
};

IrSchema *ir_schema_new(const IrLanguage *language, uint16_t base, IrAtoms *atoms);
void ir_schema_free(IrSchema *schema);

/* These give null or 0 for an unknown name. */
const IrType *ir_schema_type(const IrSchema *schema, IrText name);
IrCategories ir_schema_category(const IrSchema *schema, IrText name);
const IrField *ir_type_field(const IrType *type, IrText name);
/* Whether `name` is the `group` of some field. */
bool ir_type_has_record(const IrType *type, IrText name);

/* The index of `atom` among the language's words, or 0. */
static inline unsigned ir_schema_word(const IrSchema *schema, IrAtom atom) {
    return atom < schema->atom_word_count ? schema->atom_words[atom] : 0;
}

static inline bool ir_field_holds_nodes(const IrField *field) { return field->kind <= IR_LIST; }
bool ir_field_accepts(const IrField *field, const IrType *type);
/* Whether `word` is in `words`, which are separated by spaces. */
bool ir_words_have(const char *words, IrText word);

/* A name in a visitor or query: a type, a category, or `Node`. */
typedef struct {
    const IrType *type;
    IrCategories category;
    const char *open_name; /* the name of an IR_NAMED type; borrowed from the caller */
} IrSelector;

/* Fails with the nearest name if `name` is unknown. */
bool ir_selector_resolve(const IrSchema *schema, const char *name, IrSelector *out, IrError *error);

#endif
