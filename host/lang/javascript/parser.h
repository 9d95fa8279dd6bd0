/* The JavaScript parser: recursive descent over ECMA-262's grammar, one token ahead.
 *
 * What may be an expression or a pattern is read as an expression and converted if `=` or `=>`
 * follows. The lexer knows no context: the parser has it read a `/` again as a regular expression,
 * and reads templates and JSX text itself. Early errors that need scopes are left to a pass.
 *
 * TypeScript is a mode of it: the files named ts_* hold the rules that it adds. */
#ifndef IR_LANG_JAVASCRIPT_PARSER_H
#define IR_LANG_JAVASCRIPT_PARSER_H

#include "ir/parser.h"
#include "lang/javascript/nodes.h"

typedef struct {
    uint8_t type;
    bool after_newline;
    bool is_legacy; /* an octal number or escape, which strict code refuses */
    uint32_t from, to;
    IrAtom name;
} JsToken;

/* What the code being read is inside of. */
enum {
    JS_STRICT = 1 << 0,
    JS_MAY_RETURN = 1 << 1,
    JS_MAY_AWAIT = 1 << 2,
    JS_MAY_YIELD = 1 << 3,
    JS_MAY_BREAK = 1 << 4,
    JS_MAY_CONTINUE = 1 << 5,
    JS_MAY_CALL_SUPER = 1 << 6,
    JS_MAY_USE_SUPER = 1 << 7,
    JS_MAY_USE_NEW_TARGET = 1 << 8,
    JS_IN_INITIALISER = 1 << 9, /* of a class field or a static block: no `arguments`, no `await` */
    JS_IN_FUNCTION = 1 << 10,
    JS_AMBIENT = 1 << 11,       /* a type or a `declare`, where nothing runs */
    JS_MAY_LACK_BODY = 1 << 12, /* for js_parse_method() only */
};

typedef struct {
    IrAtom name;
    bool is_loop;
    uint32_t body; /* where the labelled statement starts */
} JsLabel;

/* The part of the state that a function starts afresh. */
typedef struct {
    unsigned flags;
    uint32_t first_label;
    uint32_t last_suspension; /* the latest `yield` or `await`, which parameters may not hold */
    uint32_t last_await_name;
} JsContext;

typedef struct {
    IrParser base;
    JsToken token;
    uint32_t last_end;     /* of the token before */
    uint32_t arrow_start;  /* where an arrow function could start */
    bool no_in;            /* whether its body would have to stop at `in` */
    uint32_t before_colon; /* where an expression starts that the `:` of a conditional will end */
    JsContext context;
    bool is_snippet, is_module, is_typed, has_jsx;
    bool is_guessing; /* see ts_guess() */
    IrMap wrong_guesses;
    bool may_be_module; /* nothing has said that it is a script */
    bool needs_script;  /* something was read that a module would refuse or read otherwise */
    bool wants_module;  /* something was read that only a module may hold */
    IR_VEC(JsLabel) labels;
    IrIds pattern_only; /* properties that are wrong unless their object becomes a pattern */
    IrBuffer scratch;
} JsParser;

#define js_fail(p, span, ...) ir_parser_fail(&(p)->base, span, __VA_ARGS__)

static const uint8_t js_field_kinds[][8] = {
#define FIELD IR_FIELD_AS_KIND
#define NODE(name, categories, options, fields) [JS_##name] = {fields 0},
#include "lang/javascript/nodes.def"
#undef NODE
#undef FIELD
};

/* A node from `start` to the end of the last token. The fields must not parse anything. */
#define JS_BUILD(p, Type, ...) JS_BUILD_FROM(p, Type, __VA_ARGS__, )
#define JS_BUILD_FROM(p, Type, start, ...) \
    ir_parser_build_known(&(p)->base, JS_##Type, (IrSpan){start, (p)->last_end}, \
                          &(Js##Type){{}, __VA_ARGS__}, sizeof(Js##Type), \
                          js_field_kinds[JS_##Type])

#define TS_BUILD(p, Type, ...) TS_BUILD_AS(p, JS_##Type, Type, __VA_ARGS__, )
/* A node of a kind that has the fields of `Type`. */
#define TS_BUILD_AS(p, kind, Type, start, ...) \
    ir_parser_build(&(p)->base, kind, (IrSpan){start, (p)->last_end}, \
                    &(Ts##Type){{}, __VA_ARGS__}, sizeof(Ts##Type))
/* Puts a child or a list, unless it is 0, in a field that was left empty. Gives the node. */
#define TS_PUT(p, Type, id, field, first) ts_put(p, id, JS_FIELD(Type, field), first)

/* lexer.c */
void js_next(JsParser *p);
/* Takes the text up to `at` as read, and goes on from there. */
void js_resume(JsParser *p, uint32_t at);
JsToken js_peek(JsParser *p);
/* Passes space and comments, and returns where the next token starts. */
uint32_t js_skip_space(JsParser *p, uint32_t at);
/* Makes the current `/` or `/=` token a whole regular expression. */
void js_read_regex(JsParser *p);
/* Reads a template's text from `at`, and returns where its "`" or "${" is. */
uint32_t js_read_template_text(JsParser *p, uint32_t at, bool is_tagged);
/* Notes a token that spans lines. */
void js_note_literal(JsParser *p, IrSpan span);

/* regex.c. Both texts are in the source. */
void js_check_regex(JsParser *p, IrText pattern, IrText flags);

static inline IrTree *js_tree(const JsParser *p) { return p->base.tree; }
static inline IrSpan js_token_span(const JsParser *p) {
    return (IrSpan){p->token.from, p->token.to};
}
static inline IrSpan js_span(const JsParser *p, IrId id) { return ir_node(js_tree(p), id)->span; }
static inline JsKind js_kind(const JsParser *p, IrId id) { return ir_kind(js_tree(p), id); }
static inline IrAtom js_atom(const JsParser *p, JsTokenType type) {
    return p->base.schema->word_atoms[type];
}
static inline bool js_at(const JsParser *p, JsTokenType type) { return p->token.type == type; }
static inline bool js_may(const JsParser *p, unsigned flags) { return p->context.flags & flags; }

static inline bool js_accept(JsParser *p, JsTokenType type) {
    if (!js_at(p, type)) return false;
    js_next(p);
    return true;
}

/* parse.c */
[[noreturn]] void js_expected(JsParser *p, const char *what);
[[noreturn]] void js_expected_token(JsParser *p, JsTokenType type, uint32_t opener);
/* Fails in strict code; otherwise notes that this is no module. */
void js_only_sloppy(JsParser *p, IrSpan span, const char *what);
/* Fails in a script; otherwise reads on as a module. */
void js_only_module(JsParser *p, IrSpan span);
bool js_at_placeholder(const JsParser *p);

/* Returns where the token was. */
static inline uint32_t js_expect(JsParser *p, JsTokenType type) {
    uint32_t from = p->token.from;
    if (!js_accept(p, type)) js_expected_token(p, type, 0);
    return from;
}

static inline void js_close(JsParser *p, JsTokenType type, uint32_t opener) {
    if (!js_accept(p, type)) js_expected_token(p, type, opener);
}

/* After an item of a list with commas: whether the list goes on. A last comma is allowed. */
static inline bool js_list_goes_on(JsParser *p, JsTokenType closer) {
    return js_accept(p, T_COMMA) && !js_at(p, closer);
}

/* A hole in an array, at its comma. */
static inline IrId js_hole(JsParser *p) {
    return ir_parser_scalar(&p->base, (IrSpan){p->token.from, p->token.from}, IR_NULL);
}

/* names.c */
IrId js_parse_word(JsParser *p);
IrId js_parse_private_name(JsParser *p);
IrId js_parse_reference(JsParser *p);
IrId js_parse_binding_name(JsParser *p);
void js_check_name(JsParser *p, IrId name, bool is_assigned);

/* expressions.c */
IrId js_parse_expression(JsParser *p, bool no_in);
IrId js_parse_assignment(JsParser *p, bool no_in);
IrId js_parse_spread_or_assignment(JsParser *p);
IrId js_parse_left_hand_side(JsParser *p);
IrId js_parse_unary(JsParser *p);
/* If `*id` is `a<T>`, makes it `a` and gives `<T>`; or else 0. */
IrId js_take_type_arguments(JsParser *p, IrId *id);
/* What follows `@`. */
IrId js_parse_decorator_expression(JsParser *p);

/* primaries.c */
IrId js_parse_primary(JsParser *p);
IrId js_parse_literal(JsParser *p);
IrId js_parse_template(JsParser *p, bool is_tagged);
/* A template whose holes are types. */
IrId js_parse_template_type(JsParser *p);
IrId js_parse_arguments(JsParser *p);

/* patterns.c */
IrId js_parse_binding(JsParser *p);
/* The elements of an array pattern or the parameters of a function, with their brackets. */
IrId js_parse_binding_list(JsParser *p, JsTokenType opener, JsTokenType closer);
/* Converts an expression to the pattern that it spells. */
void js_to_pattern(JsParser *p, IrId id, bool binds);
void js_to_element(JsParser *p, IrId id, bool binds);
void js_check_simple_target(JsParser *p, IrId id);

/* functions.c */
typedef enum { JS_AS_EXPRESSION, JS_AS_DECLARATION, JS_AS_DEFAULT_EXPORT } JsForm;
bool js_at_async_function(JsParser *p);
IrId js_parse_function(JsParser *p, JsForm form);
/* `flags` are those that the body adds: JS_MAY_AWAIT, JS_MAY_YIELD, JS_MAY_CALL_SUPER. */
IrId js_parse_method(JsParser *p, unsigned flags);
/* At the `=>`, with the parameters read as expressions. */
IrId js_parse_arrow(JsParser *p, uint32_t start, IrId params, bool is_async);
/* The same, with the parameters read as such. */
IrId js_parse_arrow_body(JsParser *p, uint32_t start, IrId params, bool is_async);
/* Starts a function's context, and returns the one to go back to. */
JsContext js_enter_function(JsParser *p, unsigned flags);

/* members.c */
bool js_starts_key(JsToken token);
IrId js_parse_object(JsParser *p);
IrId js_parse_property(JsParser *p);
IrId js_parse_key(JsParser *p, uint32_t *computed);
/* The rest of a shorthand property, whose key is read. */
IrId js_parse_shorthand(JsParser *p, IrId key, bool is_assigned);
IrId js_parse_class(JsParser *p, JsForm form);
IrId js_parse_class_members(JsParser *p, unsigned constructor_flags);

/* statements.c */
IrId js_parse_statements(JsParser *p, bool has_directives, bool is_top_level);
IrId js_parse_directives(JsParser *p);
IrId js_parse_item(JsParser *p, bool is_top_level);
IrId js_parse_declaration(JsParser *p);
IrId js_parse_cases(JsParser *p);
void js_parse_semicolon(JsParser *p);

static inline bool js_at_end_of_statements(const JsParser *p) {
    return js_at(p, T_CLOSE_BRACE) || js_at(p, T_END) || js_at(p, T_CASE) || js_at(p, T_DEFAULT);
}

/* reuse.c */
IrId js_parse_function_body(JsParser *p);
IrId js_parse_program(JsParser *p);

/* modules.c and jsx.c */
IrId js_parse_string(JsParser *p);
IrId js_parse_import(JsParser *p);
IrId js_parse_export(JsParser *p);
IrId js_parse_jsx(JsParser *p);

/* ts_guesses.c: where the next token does not tell what is being read. */

/* The token after `token`, which is itself ahead. */
JsToken ts_peek_after(JsParser *p, JsToken token);
/* What `rule` gives. If that is 0, or if it fails, nothing has been read. */
IrId ts_guess(JsParser *p, IrId (*rule)(JsParser *p));
typedef enum { TS_NO, TS_MAYBE, TS_YES } TsAnswer;
/* Whether the `(` that is `opener` starts parameters. */
TsAnswer ts_starts_parameters(JsParser *p, JsToken opener);
/* These give 0, and read nothing, if that is not what follows. */
IrId ts_try_arrow(JsParser *p);
IrId ts_try_type_arguments(JsParser *p);

/* ts_types.c. Those whose part is optional give 0 if it is not there. */
IrId ts_parse_type(JsParser *p);
IrId ts_parse_entity_name(JsParser *p);
IrId ts_parse_annotation(JsParser *p);
IrId ts_parse_return_type(JsParser *p, JsTokenType lead);
IrId ts_parse_type_parameters(JsParser *p);
IrId ts_parse_type_arguments(JsParser *p);
IrId ts_parse_type_assertion(JsParser *p);
/* Reads a pattern's annotation, if it has one, into it. */
void ts_annotate(JsParser *p, IrId pattern);

/* ts_members.c */
typedef struct {
    IrId decorators;
    IrAtom accessibility;
    bool is_static, is_abstract, is_accessor, declare, override, readonly;
} TsModifiers;
IrId ts_parse_decorators(JsParser *p);
TsModifiers ts_parse_modifiers(JsParser *p);
IrId ts_parse_parameter(JsParser *p);
/* The parameters of a type, with their parentheses. */
IrId ts_parse_signature_parameters(JsParser *p);
bool ts_at_index_signature(JsParser *p);
IrId ts_parse_index_signature(JsParser *p, uint32_t start, TsModifiers modifiers);
IrId ts_parse_signatures(JsParser *p);
IrId ts_parse_object_type(JsParser *p);
IrId ts_parse_heritage(JsParser *p, JsTokenType word, JsKind kind);

/* ts_declarations.c. These give 0 if nothing of TypeScript's starts here. */
IrId ts_parse_declaration(JsParser *p, JsForm form);
/* At an `@` in a list of statements. */
IrId ts_parse_decorated_item(JsParser *p, bool is_top_level);
IrId ts_parse_export(JsParser *p, uint32_t start);
/* Whether `import a = b.c` is next, which a script may hold too. */
bool ts_at_alias(JsParser *p);
/* From the name on. */
IrId ts_parse_import_equals(JsParser *p, uint32_t start, IrAtom kind);

static inline IrId ts_put(JsParser *p, IrId id, unsigned field, IrId first) {
    if (first) ir_slots(js_tree(p), id)[field] = first;
    IR_EACH (item, js_tree(p), first) {
        ir_node(js_tree(p), item)->parent = id;
        ir_node(js_tree(p), item)->field = field;
    }
    return id;
}

static inline bool ts_at_angle(const JsParser *p) {
    return p->is_typed && (js_at(p, T_LESS) || js_at(p, T_LEFT_SHIFT));
}

#endif
