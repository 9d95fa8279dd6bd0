/* FIRRTL's kinds, a struct for each, its words, and what the files of this folder share. */
#ifndef IR_LANG_FIRRTL_NODES_H
#define IR_LANG_FIRRTL_NODES_H

#include "ir/declare.h"
#include "ir/language.h"

#include <gmp.h>

extern const IrLanguage ir_firrtl;

typedef enum {
    FIR_BEFORE_KINDS = IR_FIRST_KIND - 1,
#define NODE(name, ...) FIR_##name,
#include "lang/firrtl/nodes.def"
#undef NODE
    FIR_KIND_COUNT
} FirKind;

#define FIELD IR_FIELD_AS_MEMBER
#define NODE(name, categories, options, fields) \
    typedef struct { \
        IrNode node; \
        fields \
    } Fir##name;
#include "lang/firrtl/nodes.def"
#undef NODE
#undef FIELD

/* The fields of a node that is known to be a `Type`, and the index of one. */
#define FIR(Type, tree, id) ((Fir##Type *)ir_node(tree, id))
#define FIR_FIELD(Type, field) IR_FIELD_INDEX(Fir##Type, field)
/* Whether `id` is in this field of a parent of this kind. */
#define FIR_IS_AT(tree, id, Type, name) \
    (ir_kind(tree, ir_parent(tree, id)) == FIR_##Type && \
     ir_node(tree, id)->field == FIR_FIELD(Type, name))

enum { FIR_GOAL_PORTS = IR_FIRST_OWN_GOAL, FIR_GOAL_TYPE, FIR_GOAL_DECLARATIONS };

/* An index among the language's words. */
typedef enum {
#define WORD(text) W_##text,
#define OPERATION(text, ...) W_##text,
#include "lang/firrtl/words.def"
#undef WORD
#undef OPERATION
    W_COUNT
} FirWord;

enum { FIR_ANY_NUMBER = UINT8_MAX };

typedef struct {
    uint8_t arguments, integers;
} FirArity;

extern const FirArity fir_arities[W_COUNT];

static inline bool fir_is_primitive(FirWord word) { return word >= W_add && word <= W_squz; }
static inline bool fir_is_property_operation(FirWord word) {
    return word >= W_integer_add && word <= W_string_concat;
}

/* The word that a string field of `id` holds, such as its operation; or W_none. */
static inline FirWord fir_word(const IrTree *tree, IrId id, IrAtom value) {
    return ir_schema_word(ir_type(tree, id)->schema, value);
}

static inline IrAtom fir_name(const IrTree *tree, IrId id) { return ir_slots(tree, id)[0]; }

static inline bool fir_is_module(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) >= FIR_Module && ir_kind(tree, id) <= FIR_ExtClass;
}

/* Whether `id` is a field or an element of its first child. */
static inline bool fir_is_selection(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) >= FIR_SubField && ir_kind(tree, id) <= FIR_SubAccess;
}

/* Whether a statement has indented lines under it. */
static inline bool fir_has_lines(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    return kind == FIR_DefMemory || kind == FIR_DefInstanceChoice ||
           (kind >= FIR_Conditionally && kind <= FIR_Contract);
}

/* A version of the specification, as a number that compares. A file that names none has 0. */
#define FIR_VERSION(major, minor) ((major) * 1000U + (minor))

/* circuit.c */
bool fir_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
               IrId *result, IrError *error);

/* tokens.c. Each takes the start of a token and gives its end, or null if it has none. */
const char *fir_string_end(const char *quote);
const char *fir_info_end(const char *at_sign);
const char *fir_brackets_end(const char *opener);

/* values.c */
/* Reads `12`, `-0h1f` or `"h-1f"`. An integer that Lua can hold is a number, and any other a string
 * of decimal digits. IR_ABSENT if the text is no integer. */
IrAtom fir_integer(IrTree *tree, IrText text);
IrAtom fir_integer_of(IrTree *tree, const mpz_t value);
/* The value of a number field that is known to be a count. */
int64_t fir_count(const IrTree *tree, IrAtom number);
IrAtom fir_unquote(IrTree *tree, IrText quoted);
/* False if the text is not MAJOR.MINOR.PATCH. */
bool fir_read_version(IrText text, unsigned *version);
IrAtom fir_decode(IrTree *tree, IrId id, unsigned field);
bool fir_check_value(IrTree *tree, IrId id, unsigned field, IrAtom *value, IrError *error);
void fir_value_changed(IrTree *tree, IrId id, unsigned field);
bool fir_is_name(IrText text);

/* maps.c */
extern const char *const fir_maps[FIR_KIND_COUNT];
extern const IrComputed fir_computed[];

/* normalise.c */
void fir_normalise(IrTree *tree, IrId id, IrFormat format);
IrId fir_enclose(IrTree *tree, const IrField *field, IrId parent, const IrId *items,
                 uint32_t count);
/* ir_splice(), after which new statements have the info of the one that they replace. */
bool fir_splice(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
                IrError *error);
IrId fir_draft(IrTree *tree, IrId like, FirKind kind);

/* versions.c */
/* The circuit that `id` lies in, or else the one that is being worked on; or 0. */
IrId fir_circuit_of(const IrTree *tree, IrId id);
unsigned fir_version_of(const IrTree *tree, IrId circuit);
/* The source that was read in the version that a circuit has now; it may be none. */
IrSpan fir_own_text(const IrTree *tree, IrId circuit);
/* Has all that is new under `root` written as its circuit's version demands. */
void fir_respell(IrTree *tree, IrId root);

#endif
