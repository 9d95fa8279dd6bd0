/* The kinds of JavaScript and TypeScript, a struct for each, their tokens, and what the files of
 * this folder share. */
#ifndef IR_LANG_JAVASCRIPT_NODES_H
#define IR_LANG_JAVASCRIPT_NODES_H

#include "ir/declare.h"
#include "ir/language.h"

extern const IrLanguage ir_javascript, ir_typescript;

typedef enum {
    JS_BEFORE_KINDS = IR_FIRST_KIND - 1,
#define WITH_TYPES
#define NODE(name, ...) JS_##name,
#include "lang/javascript/nodes.def"
#undef WITH_TYPES
#undef NODE
    JS_KIND_COUNT
} JsKind;

#define FIELD IR_FIELD_AS_MEMBER
#define NODE(name, categories, options, fields) \
    typedef struct { \
        IrNode node; \
        fields \
    } Js##name;
#include "lang/javascript/nodes.def"
#undef NODE
#define WITH_TYPES
#define NODE(name, categories, options, fields) \
    typedef struct { \
        IrNode node; \
        fields \
    } Ts##name;
#include "lang/javascript/nodes.def"
#undef WITH_TYPES
#undef NODE
#undef FIELD

/* The fields of a node that is known to be a `Type`, and the index of one. */
#define JS(Type, tree, id) ((Js##Type *)ir_node(tree, id))
#define JS_FIELD(Type, field) IR_FIELD_INDEX(Ts##Type, field)
/* The same, with TypeScript's fields, for a node that is known to be TypeScript's. */
#define TS(Type, tree, id) ((Ts##Type *)ir_node(tree, id))
/* A field that only TypeScript's nodes have; for JavaScript's, 0. */
#define TS_GET(Type, tree, id, field) (js_is_typed(tree, id) ? TS(Type, tree, id)->field : 0)

/* In the order of `categories` in language.c. */
enum {
    JS_STATEMENT = 1 << 0,
    JS_EXPRESSION = 1 << 1,
    JS_PATTERN = 1 << 2,
    JS_CLASS_ELEMENT = 1 << 3,
    JS_DECLARATION = 1 << 4,
    JS_MODULE_DECLARATION = 1 << 5,
    JS_LOOP = 1 << 6,
    JS_FUNCTION = 1 << 7,
    JS_CLASS = 1 << 8,
    JS_TYPE = 1 << 9,
    JS_TYPE_ELEMENT = 1 << 10,
};

enum {
    JS_GOAL_PROPERTIES = IR_FIRST_OWN_GOAL,
    JS_GOAL_MEMBERS,
    JS_GOAL_CASES,
    JS_GOAL_TYPE,
    JS_GOAL_SIGNATURES
};

/* How tightly an expression binds. */
typedef enum {
    JS_SEQUENCE,
    JS_ASSIGNS, /* and arrows, `yield` */
    JS_CONDITION,
    JS_OR,
    JS_AND,
    JS_BIT_OR,
    JS_BIT_XOR,
    JS_BIT_AND,
    JS_EQUALITY,
    JS_RELATION,
    JS_SHIFT,
    JS_SUM,
    JS_PRODUCT,
    JS_POWER,
    JS_UNARY,
    JS_UPDATE,
    JS_BARE_NEW, /* `new X`, with no arguments */
    JS_PRIMARY,  /* and calls and members */
} JsPrecedence;

/* A token's type is also its index among the language's words. */
typedef enum {
#define TOKEN(name, ...) T_##name,
#include "lang/javascript/tokens.def"
#undef TOKEN
    T_COUNT,
    T_FIRST_WORD = T_BREAK,
    T_FIRST_NAME = T_AWAIT,
    T_FIRST_TYPED = T_ABSTRACT,
} JsTokenType;

extern const uint8_t js_token_precedence[T_COUNT];

/* The token that a string field of `id` holds, such as its operator; or 0. */
static inline JsTokenType js_word(const IrTree *tree, IrId id, IrAtom value) {
    return ir_schema_word(ir_type(tree, id)->schema, value);
}

static inline bool js_is(const IrTree *tree, IrId id, IrCategories categories) {
    return id && (ir_type(tree, id)->categories & categories);
}

static inline bool js_is_typed(const IrTree *tree, IrId id) {
    return ir_language_of(tree, id) == &ir_typescript;
}

/* Whether `id` only says what type its first field has: `as`, `satisfies`, `<T>` or `!`. */
static inline bool ts_is_cast(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) >= JS_TSAsExpression && ir_kind(tree, id) <= JS_TSNonNullExpression;
}

static inline IrId ts_without_casts(const IrTree *tree, IrId id) {
    while (ts_is_cast(tree, id)) id = ir_slots(tree, id)[0];
    return id;
}

/* Whether `id` can be part of an optional chain, and whether it has a `?.` of its own. */
static inline bool js_is_link(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    return kind == JS_MemberExpression || kind == JS_CallExpression ||
           kind == JS_TSNonNullExpression;
}

static inline bool js_is_optional_link(const IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_CallExpression) return JS(CallExpression, tree, id)->optional;
    return ir_kind(tree, id) == JS_MemberExpression && JS(MemberExpression, tree, id)->optional;
}

/* Whether `id` is a member or call with a `?.` somewhere along what it is made from. */
static inline bool js_has_optional_link(const IrTree *tree, IrId id) {
    for (; js_is_link(tree, id); id = ir_slots(tree, id)[0])
        if (js_is_optional_link(tree, id)) return true;
    return false;
}

static inline bool js_is_inner_link(const IrTree *tree, IrId id) {
    IrId parent = ir_parent(tree, id);
    return !ir_node(tree, id)->field &&
           (js_is_link(tree, parent) || ir_kind(tree, parent) == JS_ChainExpression);
}

/* Whether `id` is in this field of a parent of this kind. */
#define JS_IS_AT(tree, id, Type, name) \
    (ir_kind(tree, ir_parent(tree, id)) == JS_##Type && \
     ir_node(tree, id)->field == JS_FIELD(Type, name))

/* parse.c */
bool js_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
              IrId *result, IrError *error);

/* Whether `<` starts an element in a file of this name. */
bool js_has_jsx(const IrSource *source);

/* places.c: what a node's place makes of it. */
IrCategories js_narrow(const IrTree *tree, IrId id);
/* The `computed` flag that governs `id`, if it is a key or a member's property; or null. */
const uint32_t *js_computed_flag(const IrTree *tree, IrId id);
bool js_is_method(const IrTree *tree, IrId function);
bool js_is_loop_head(const IrTree *tree, IrId id);

/* values.c */
IrAtom js_decode(IrTree *tree, IrId id, unsigned field);
bool js_check_value(IrTree *tree, IrId id, unsigned field, IrAtom *value, IrError *error);
void js_value_changed(IrTree *tree, IrId id, unsigned field);
bool js_is_string(IrTree *tree, IrId id);

/* maps.c */
extern const char *const js_maps[JS_KIND_COUNT], *const ts_maps[JS_KIND_COUNT];
extern const IrComputed js_computed[];
/* Whether a function's text starts at its parameters, as a method's does. */
bool js_is_written_as_method(const IrTree *tree, IrId function);
bool js_arrow_is_bare(IrTree *tree, IrId id);
bool js_new_has_arguments(IrTree *tree, IrId id);

/* normalise.c, normalise_jsx.c and parentheses.c */
void js_normalise(IrTree *tree, IrId id, IrFormat format);
IrId js_enclose(IrTree *tree, const IrField *field, IrId parent, const IrId *items, uint32_t count);
IrId js_draft(IrTree *tree, IrId like, JsKind kind);
void js_normalise_jsx(IrTree *tree, IrId id);
/* The operand that `id` ends with, if an arrow function could stand there; or 0. */
IrId js_last_operand(const IrTree *tree, IrId id);
void js_add_parentheses(IrTree *tree, IrId id, IrFormat format);

/* ts_declarations.c: whether this declares only a type, or is ambient. */
bool ts_is_erased(const IrTree *tree, IrId declaration);

/* rewrites.c */
bool js_check_rewrite(const IrTree *tree, IrId old, IrId item, IrError *error);

/* ts_normalise.c */
void ts_normalise(IrTree *tree, IrId id, IrFormat format);
/* Whether a type parameter needs a comma after it, so as not to be read as a tag. */
bool ts_looks_like_tag(const IrTree *tree, IrId parameter);

/* scopes.c and flow.c */
extern const struct IrScopeRules js_scope_rules;
extern const struct IrFlowRules js_flow_rules;

/* spacing.c */
bool js_would_join(IrText before, IrText next);
IrLastSeparator js_last_separator(const IrTree *tree, IrId item);
bool js_joins_header(const IrTree *tree, IrId body);
/* Whether the grammar ends this statement with one, be it written or not. */
bool js_ends_with_semicolon(const IrTree *tree, IrId id);
bool js_is_open(const IrTree *tree, IrId id, IrText printed);
bool js_must_close(const IrTree *tree, IrId id);
size_t js_terminator_at(IrText output, size_t end);

#endif
