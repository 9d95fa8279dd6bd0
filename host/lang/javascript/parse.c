/* The parser's entry, its errors, and the choice between script and module.
 *
 * A file that may be either is read as a script until something that only a module may hold. If
 * nothing so far would have been read differently it goes on as a module, and else starts again. */
#include "base/scan.h"
#include "lang/javascript/parser.h"

#include <stdio.h>
#include <strings.h>

void js_expected(JsParser *p, const char *what) {
    if (p->is_guessing) longjmp(p->base.fail, 1); /* nobody reads the message */
    ir_parser_expected(&p->base, js_token_span(p), what, 0);
}

void js_expected_token(JsParser *p, JsTokenType type, uint32_t opener) {
    if (p->is_guessing) longjmp(p->base.fail, 1);
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", p->base.schema->language->words[type]);
    ir_parser_expected(&p->base, js_token_span(p), quoted, opener);
}

void js_only_sloppy(JsParser *p, IrSpan span, const char *what) {
    if (js_may(p, JS_STRICT) && !p->is_snippet)
        js_fail(p, span, "%s is not allowed in strict code", what);
    p->needs_script = true;
}

void js_only_module(JsParser *p, IrSpan span) {
    if (p->is_module || p->is_snippet) return;
    p->wants_module = true;
    if (!p->may_be_module || p->needs_script || js_may(p, JS_IN_FUNCTION | JS_IN_INITIALISER) ||
        p->base.depth > 1)
        js_fail(p, span, "only a module may hold this, and a .cjs file is a script");
    p->is_module = true;
    p->context.flags |= JS_STRICT | JS_MAY_AWAIT;
}

bool js_at_placeholder(const JsParser *p) {
    return p->is_snippet && js_at(p, T_NAME) && p->base.text[p->token.from] == '$';
}

static IrId parse_properties(JsParser *p) {
    IrId first = 0;
    do ir_chain_append(js_tree(p), &first, js_parse_property(p));
    while (js_list_goes_on(p, T_END));
    return first;
}

static IrId parse_goal(JsParser *p, unsigned goal) {
    switch (goal) {
    case IR_GOAL_FILE: return js_parse_program(p);
    case IR_GOAL_EXPRESSION: return js_parse_expression(p, false);
    case IR_GOAL_STATEMENTS: return js_parse_statements(p, true, true);
    case JS_GOAL_PROPERTIES: return parse_properties(p);
    case JS_GOAL_MEMBERS: return js_parse_class_members(p, JS_MAY_CALL_SUPER);
    case JS_GOAL_CASES: return js_parse_cases(p);
    case JS_GOAL_TYPE: return ts_parse_type(p);
    default: return ts_parse_signatures(p);
    }
}

static void check_patterns(JsParser *p) {
    for (uint32_t i = 0; i < p->pattern_only.count; i++) {
        IrId property = p->pattern_only.items[i], parent = ir_parent(js_tree(p), property);
        if (!parent || js_kind(p, parent) == JS_ObjectPattern) continue;
        js_fail(p, js_span(p, property), "%s",
                JS(Property, js_tree(p), property)->shorthand
                    ? "expected ':' here: only a pattern may give a name a default with '='"
                    : "an object may set __proto__ only once");
    }
}

static bool attempt(JsParser *p, unsigned goal, IrId *result) {
    volatile bool parsed = false;
    if (!setjmp(p->base.fail)) {
        js_resume(p, p->base.source->start);
        *result = parse_goal(p, goal);
        if (!js_at(p, T_END))
            js_expected(p, goal == IR_GOAL_EXPRESSION || goal == JS_GOAL_TYPE ? "an operator"
                                                                              : "a statement");
        check_patterns(p);
        parsed = true;
    }
    ir_vec_free(&p->labels);
    ir_vec_free(&p->pattern_only);
    ir_buffer_free(&p->scratch);
    ir_map_free(&p->wrong_guesses);
    return parsed;
}

/* Whether the name ends in `.mjs`, `.cjs` or the like, with this first letter. */
static bool has_extension(const IrSource *source, char letter) {
    const char *dot = strrchr(source->name, '.');
    return dot && (dot[1] | 32) == letter && strlen(dot) == 4 && (dot[3] | 32) == 's';
}

static bool ends_with(const IrSource *source, const char *ending) {
    size_t length = strlen(source->name), wanted = strlen(ending);
    return length >= wanted && !strcasecmp(source->name + length - wanted, ending);
}

bool js_has_jsx(const IrSource *source) {
    return !ends_with(source, ".ts") && !ends_with(source, ".mts") && !ends_with(source, ".cts");
}

/* `a.d.ts`, `a.d.mts`, `a.d.css.ts` */
static bool is_declaration_file(const IrSource *source) {
    const char *slash = strrchr(source->name, '/');
    return !js_has_jsx(source) && strcasestr(slash ? slash : source->name, ".d.");
}

static void start(JsParser *p, bool is_module, bool has_jsx) {
    const IrSource *source = p->base.source;
    p->is_snippet = source->is_snippet;
    p->is_module = is_module;
    p->is_typed = p->base.schema->language == &ir_typescript;
    p->has_jsx = has_jsx;
    p->may_be_module = p->is_typed || !has_extension(source, 'c');
    /* A snippet may be put anywhere, and Node.js runs a .cjs file inside a function. */
    if (p->is_snippet) p->context.flags = (JS_IN_INITIALISER - 1) & ~(unsigned)JS_STRICT;
    else if (is_module) p->context.flags = JS_STRICT | JS_MAY_AWAIT;
    else if (!p->may_be_module) p->context.flags = JS_MAY_RETURN;
    if (p->is_typed && is_declaration_file(source)) p->context.flags |= JS_AMBIENT;
}

static bool parse_dialect(IrTree *tree, const IrSchema *schema, const IrSource *source,
                          unsigned goal, bool has_jsx, IrId *result, IrError *error) {
    IrMark mark = ir_tree_mark(tree);
    JsParser p = {};
    ir_parser_init(&p.base, tree, schema, source, error);
    start(&p, has_extension(source, 'm'), has_jsx);
    if (attempt(&p, goal, result)) return true;
    /* Outside a function, `await x` is a name and then an error in a script. */
    if (p.is_module || p.is_snippet || !p.may_be_module || !(p.wants_module || p.needs_script))
        return false;

    bool is_sure = p.wants_module;
    IrError as_script = *error;
    ir_tree_backtrack(tree, mark);
    p = (JsParser){};
    ir_parser_init(&p.base, tree, schema, source, error);
    start(&p, true, has_jsx);
    if (attempt(&p, goal, result)) return true;
    if (!is_sure && error->span.from <= as_script.span.from) *error = as_script;
    return false;
}

bool js_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
              IrId *result, IrError *error) {
    bool is_typed = schema->language == &ir_typescript, has_jsx = !is_typed || js_has_jsx(source);
    IrMark mark = ir_tree_mark(tree);
    if (parse_dialect(tree, schema, source, goal, has_jsx, result, error)) return true;
    if (!is_typed || !has_jsx || ends_with(source, ".tsx")) return false;

    /* In a snippet, or a file whose name says nothing, `<T>x` is a cast if it is no element. */
    IrError with_jsx = *error;
    ir_tree_backtrack(tree, mark);
    if (parse_dialect(tree, schema, source, goal, false, result, error)) return true;
    if (error->span.from <= with_jsx.span.from) *error = with_jsx;
    return false;
}
