/* Python's kinds, a struct for each, its words, and what the files of this folder share. */
#ifndef IR_LANG_PYTHON_NODES_H
#define IR_LANG_PYTHON_NODES_H

#include "ir/declare.h"
#include "ir/language.h"

extern const IrLanguage ir_python;

typedef enum {
    PY_BEFORE_KINDS = IR_FIRST_KIND - 1,
#define NODE(name, ...) PY_##name,
#include "lang/python/nodes.def"
#undef NODE
    PY_KIND_COUNT
} PyKind;

#define FIELD IR_FIELD_AS_MEMBER
#define NODE(name, categories, options, fields) \
    typedef struct { \
        IrNode node; \
        fields \
    } Py##name;
#include "lang/python/nodes.def"
#undef NODE
#undef FIELD

/* The fields of a node that is known to be a `Type`, and the index of one. Types that nodes.def
 * declares with one macro share those fields: an AsyncFor may be read as a For. */
#define PY(Type, tree, id) ((Py##Type *)ir_node(tree, id))
#define PY_FIELD(Type, field) IR_FIELD_INDEX(Py##Type, field)

/* Whether `id` is in this field of a parent of this kind. */
#define PY_IS_AT(tree, id, Type, name) \
    (ir_kind(tree, ir_parent(tree, id)) == PY_##Type && \
     ir_node(tree, id)->field == PY_FIELD(Type, name))

/* In the order of `categories` in language.c. */
enum {
    PY_STATEMENT = 1 << 0,
    PY_EXPRESSION = 1 << 1,
    PY_PATTERN = 1 << 2,
    PY_TYPE_PARAMETER = 1 << 3,
    PY_LOOP = 1 << 4,
    PY_FUNCTION = 1 << 5,
};

enum { PY_GOAL_HANDLERS = IR_FIRST_OWN_GOAL, PY_GOAL_CASES, PY_GOAL_PATTERN };

/* How tightly an expression binds. The first few are not ordered: each place says which
 * it takes. */
typedef enum {
    PY_GENERATOR, /* with no parentheses of its own */
    PY_YIELD,
    PY_TUPLE, /* likewise */
    PY_NAMED,
    PY_TEST, /* a conditional or a lambda */
    PY_OR,
    PY_AND,
    PY_NOT,
    PY_COMPARISON,
    PY_BIT_OR,
    PY_BIT_XOR,
    PY_BIT_AND,
    PY_SHIFT,
    PY_SUM,
    PY_TERM,
    PY_FACTOR,
    PY_POWER,
    PY_AWAIT,
    PY_PRIMARY,
} PyPrecedence;

/* A token's type is also its index among the language's words. */
typedef enum {
#define TOKEN(name, ...) T_##name,
#define OPERATOR TOKEN
#include "lang/python/tokens.def"
#undef OPERATOR
#undef TOKEN
    T_COUNT,
    T_FIRST_KEYWORD = T_AND,
    T_LAST_KEYWORD = T_YIELD,
    T_FIRST_GENERIC = T_Optional,
    T_LAST_GENERIC = T_Tuple,
} PyWord;

typedef struct {
    uint8_t op;         /* for a token, the binary operator that it is or assigns with */
    uint8_t precedence; /* for an operator */
    const char *spelling;
} PyWordInfo;

extern const PyWordInfo py_words[T_COUNT];

/* The word that a string field of `id` holds, such as its operator; or 0. */
static inline PyWord py_word(const IrTree *tree, IrId id, IrAtom value) {
    return ir_schema_word(ir_type(tree, id)->schema, value);
}

static inline IrAtom py_word_atom(const IrTree *tree, IrId like, PyWord word) {
    return ir_type(tree, like)->schema->word_atoms[word];
}

static inline bool py_is_keyword(PyWord word) {
    return word >= T_FIRST_KEYWORD && word <= T_LAST_KEYWORD;
}

/* Whether a token is `+=` or the like. */
static inline bool py_is_augmenting(PyWord word) {
    return word > T_PLUS && word <= T_AMPERSAND_ASSIGN && (word - T_PLUS) % 2;
}

static inline bool py_is(const IrTree *tree, IrId id, IrCategories categories) {
    return id && (ir_type(tree, id)->categories & categories);
}

/* Whether a node of this kind ends in a suite. */
static inline bool py_is_compound(unsigned kind) {
    return kind >= PY_FunctionDef && kind <= PY_match_case;
}

static inline bool py_is_definition(unsigned kind) {
    return kind >= PY_FunctionDef && kind <= PY_ClassDef;
}

static inline bool py_has_pieces(unsigned kind) {
    return kind == PY_JoinedStr || kind == PY_TemplateStr;
}

static inline bool py_is_replacement_field(unsigned kind) {
    return kind == PY_FormattedValue || kind == PY_Interpolation;
}

static inline bool py_is_future_import(const IrTree *tree, IrId id) {
    const PyImportFrom *import = PY(ImportFrom, tree, id);
    return ir_kind(tree, id) == PY_ImportFrom && py_word(tree, id, import->module) == T_FUTURE &&
           ir_text_is(ir_atom_text(tree, import->level), "0");
}

/* The `arguments` of a function or a lambda. */
static inline IrId py_parameters_of(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) == PY_Lambda ? PY(Lambda, tree, id)->args
                                          : PY(FunctionDef, tree, id)->args;
}

/* scopes.c and flow.c */
extern const struct IrScopeRules py_scope_rules;
extern const struct IrFlowRules py_flow_rules;

/* parse.c */
bool py_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
              IrId *result, IrError *error);

/* encoding.c */
bool py_declared_encoding(IrText text, IrBuffer *name, IrError *error);
/* The name that a comment declares as an encoding; empty if it declares none. */
IrText py_coding_in(IrText comment);

/* repertoire.c */
/* The name, which may have dots, as the file spells it. */
IrAtom py_spelling(IrTree *tree, IrAtom name);
/* Escapes each character of a string's `text` that the file may be unable to hold. */
void py_escape_strangers(IrTree *tree, IrBuffer *text);

/* places.c: what a node's place makes of it. */
IrCategories py_narrow(const IrTree *tree, IrId id);
IrSpan py_location(const IrTree *tree, IrId id);
/* Whether `id` is the format specification of a replacement field. */
bool py_is_spec(const IrTree *tree, IrId id);
/* T_Load, T_Store or T_Del. */
PyWord py_context(const IrTree *tree, IrId id);

/* rewrites.c */
bool py_check_rewrite(const IrTree *tree, IrId old, IrId item, IrError *error);

/* values.c */
IrAtom py_decode(IrTree *tree, IrId id, unsigned field);
bool py_check_value(IrTree *tree, IrId id, unsigned field, IrAtom *value, IrError *error);
void py_value_changed(IrTree *tree, IrId id, unsigned field);
/* Whether `id` is a Constant that is a `str`. */
bool py_is_string(IrTree *tree, IrId id);
/* Gives a Constant new text for its value. A string goes between `quote`s. */
void py_spell(IrTree *tree, IrId id, const char *quote);
/* Frees `raw`, and returns it with the line ends of the file. */
IrAtom py_take_raw(IrTree *tree, IrBuffer *raw);

/* maps.c */
extern const char *const py_maps[PY_KIND_COUNT];
extern const IrComputed py_computed[];

/* spacing.c */
bool py_would_join(IrText before, IrText next);
IrLastSeparator py_last_separator(const IrTree *tree, IrId item);
const char *py_joint(const IrTree *tree, IrId previous, IrId item);
bool py_shares_line(const IrTree *tree, IrId item);

/* normalise.c, and the files that it hands lists, f-strings and parentheses to. */
void py_normalise(IrTree *tree, IrId id, IrFormat format);
IrId py_draft(IrTree *tree, IrId like, PyKind kind);
bool py_has_slice(const IrTree *tree, IrId tuple);
/* Has all of an expression printed from templates, and so on one line. */
void py_flatten(IrTree *tree, IrId root);
void py_normalise_suites(IrTree *tree, IrId id);
void py_order_items(IrTree *tree, IrId id);
void py_normalise_pieces(IrTree *tree, IrId id, IrFormat format);
void py_normalise_replacement_field(IrTree *tree, IrId id, IrFormat format);
void py_add_parentheses(IrTree *tree, IrId id, IrFormat format);
/* Whether `id` would need parentheses where it is. */
bool py_needs_parentheses(IrTree *tree, IrId id, bool keeps_layout);

#endif
