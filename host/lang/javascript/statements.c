/* Statements and declarations (ECMA-262, clause 14). */
#include "lang/javascript/parser.h"

/* Where a statement stands, which decides what may be declared there. */
typedef enum { IN_LIST, IN_LABEL, IN_IF, IN_BODY } Position;

static IrId parse_statement(JsParser *p, Position position);
static IrId parse_block(JsParser *p);

/* `;`, or where one is inserted (12.10) */
void js_parse_semicolon(JsParser *p) {
    if (js_at(p, T_SEMICOLON)) {
        if (IR_UNLIKELY(p->token.after_newline))
            ir_parser_late_trivia(&p->base, (IrTrivia){js_token_span(p), IR_GUARD});
        js_next(p);
    } else if (!p->token.after_newline && !js_at(p, T_CLOSE_BRACE) && !js_at(p, T_END)) {
        js_expected_token(p, T_SEMICOLON, 0);
    }
}

static bool at_statement_end(const JsParser *p) {
    return js_at(p, T_SEMICOLON) || js_at(p, T_CLOSE_BRACE) || js_at(p, T_END) ||
           p->token.after_newline;
}

/* `(` Expression `)` */
static IrId parse_condition(JsParser *p) {
    uint32_t opener = js_expect(p, T_OPEN_PAREN);
    IrId test = js_parse_expression(p, false);
    js_close(p, T_CLOSE_PAREN, opener);
    return test;
}

/* Variables. */

static bool starts_using(JsParser *p, bool in_for) {
    JsToken next = js_peek(p);
    if (next.type < T_FIRST_NAME || next.after_newline) return false;
    /* `for (using of x)` assigns to `using`. */
    return !in_for || next.type != T_OF || p->base.text[js_skip_space(p, next.to)] == '=';
}

/* The kind of the variable declaration that starts here, or 0. */
static JsTokenType declaration_kind(JsParser *p, bool in_for) {
    if (js_at(p, T_VAR) || js_at(p, T_CONST)) return p->token.type;
    if (js_at(p, T_USING)) return starts_using(p, in_for) ? T_USING : 0;
    if (!js_at(p, T_LET) && !(js_at(p, T_AWAIT) && js_may(p, JS_MAY_AWAIT))) return 0;
    JsToken first = p->token, next = js_peek(p);
    if (first.type == T_LET)
        return next.type >= T_FIRST_NAME || next.type == T_OPEN_BRACKET || next.type == T_OPEN_BRACE
                   ? T_LET
                   : 0;
    if (next.type != T_USING || next.after_newline) return 0;
    p->token = next;
    bool declares = starts_using(p, false);
    p->token = first;
    return declares ? T_AWAIT_USING : 0;
}

/* Binding `!`? Annotation? (`=` AssignmentExpression)? */
static IrId parse_declarator(JsParser *p, JsTokenType kind, bool in_for) {
    uint32_t start = p->token.from;
    if (kind != T_VAR && js_at(p, T_LET))
        js_fail(p, js_token_span(p), "only 'var' can declare the name 'let'");
    IrId id =
        kind == T_USING || kind == T_AWAIT_USING ? js_parse_binding_name(p) : js_parse_binding(p);
    bool definite = p->is_typed && !p->token.after_newline && js_kind(p, id) == JS_Identifier &&
                    js_accept(p, T_NOT);
    if (definite && !js_at(p, T_COLON)) js_expected_token(p, T_COLON, 0);
    if (p->is_typed) ts_annotate(p, id);
    bool is_optional =
        js_may(p, JS_AMBIENT) ||
        ((kind == T_VAR || kind == T_LET || p->is_snippet) && js_kind(p, id) == JS_Identifier) ||
        (in_for && (js_at(p, T_IN) || js_at(p, T_OF)));
    if (!is_optional && !js_at(p, T_ASSIGN)) js_expected_token(p, T_ASSIGN, 0);
    IrId init = js_accept(p, T_ASSIGN) ? js_parse_assignment(p, in_for) : 0;
    if (definite) return TS_BUILD(p, VariableDeclarator, start, id, init, true);
    return JS_BUILD(p, VariableDeclarator, start, id, init);
}

static IrId parse_variables(JsParser *p, JsTokenType kind, bool in_for) {
    uint32_t start = p->token.from;
    IrId items = 0;
    if (kind == T_AWAIT_USING) js_next(p);
    do js_next(p), ir_chain_append(js_tree(p), &items, parse_declarator(p, kind, in_for));
    while (js_at(p, T_COMMA));
    if (!in_for) js_parse_semicolon(p);
    return JS_BUILD(p, VariableDeclaration, start, items, js_atom(p, kind));
}

/* A declaration of any sort; or 0 if none starts here. */
IrId js_parse_declaration(JsParser *p) {
    IrId typed = p->is_typed ? ts_parse_declaration(p, JS_AS_DECLARATION) : 0;
    if (typed) return typed;
    if (js_at(p, T_FUNCTION) || js_at_async_function(p))
        return js_parse_function(p, JS_AS_DECLARATION);
    if (js_at(p, T_CLASS)) return js_parse_class(p, JS_AS_DECLARATION);
    JsTokenType kind = declaration_kind(p, false);
    return kind ? parse_variables(p, kind, false) : 0;
}

/* Loops. */

static IrId parse_loop_body(JsParser *p) {
    unsigned outer = p->context.flags;
    p->context.flags |= JS_MAY_BREAK | JS_MAY_CONTINUE;
    IrId body = parse_statement(p, IN_BODY);
    p->context.flags = outer;
    return body;
}

/* `while` `(` Expression `)` Statement */
static IrId parse_while(JsParser *p) {
    uint32_t start = js_expect(p, T_WHILE);
    IrId test = parse_condition(p), body = parse_loop_body(p);
    return JS_BUILD(p, WhileStatement, start, test, body);
}

/* `do` Statement `while` `(` Expression `)` `;` */
static IrId parse_do_while(JsParser *p) {
    uint32_t start = js_expect(p, T_DO);
    IrId body = parse_loop_body(p);
    js_expect(p, T_WHILE);
    IrId test = parse_condition(p);
    if (js_at(p, T_SEMICOLON)) js_parse_semicolon(p); /* optional even within a line */
    return JS_BUILD(p, DoWhileStatement, start, body, test);
}

static void check_loop_variable(JsParser *p, IrId left, JsToken first) {
    const IrTree *tree = js_tree(p);
    if (js_kind(p, left) != JS_VariableDeclaration) {
        if (js_at(p, T_OF) && first.type == T_LET)
            js_fail(p, js_span(p, left), "the variable of 'for of' cannot start with 'let'");
        js_to_pattern(p, left, false);
        return;
    }
    IrId declarator = JS(VariableDeclaration, tree, left)->declarations;
    const JsVariableDeclarator *only = JS(VariableDeclarator, tree, declarator);
    /* Annex B.3.5 */
    bool may_have_value =
        first.type == T_VAR && js_at(p, T_IN) && js_kind(p, only->id) == JS_Identifier;
    if (ir_next(tree, declarator) || (only->init && !may_have_value))
        js_fail(p, js_span(p, left), "this loop takes one variable, with no initial value");
    if (only->init) js_only_sloppy(p, js_span(p, left), "an initial value in 'for in'");
    if (js_at(p, T_IN) && (first.type == T_USING || first.type == T_AWAIT))
        js_expected_token(p, T_OF, 0);
}

/* `for` `await`? `(` (left (`in` | `of`) right | init? `;` test? `;` update?) `)` Statement */
static IrId parse_for(JsParser *p) {
    uint32_t start = js_expect(p, T_FOR);
    if (js_at(p, T_AWAIT) && !js_may(p, JS_MAY_AWAIT | JS_IN_FUNCTION))
        js_only_module(p, js_token_span(p));
    bool awaits = js_may(p, JS_MAY_AWAIT) && js_accept(p, T_AWAIT);
    uint32_t opener = js_expect(p, T_OPEN_PAREN);
    JsToken first = p->token;
    JsTokenType kind = declaration_kind(p, true);
    IrId init = kind                    ? parse_variables(p, kind, true)
                : js_at(p, T_SEMICOLON) ? 0
                                        : js_parse_expression(p, true);
    if (awaits != js_at(p, T_OF) && (awaits || (first.type == T_ASYNC && first.to == p->last_end)))
        js_expected_token(p, awaits ? T_OF : T_SEMICOLON, 0);
    if (js_at(p, T_IN) || js_at(p, T_OF)) {
        bool is_of = js_at(p, T_OF);
        check_loop_variable(p, init, first);
        js_next(p);
        IrId right = is_of ? js_parse_assignment(p, false) : js_parse_expression(p, false);
        js_close(p, T_CLOSE_PAREN, opener);
        IrId body = parse_loop_body(p);
        return is_of ? JS_BUILD(p, ForOfStatement, start, init, right, body, awaits)
                     : JS_BUILD(p, ForInStatement, start, init, right, body);
    }
    js_expect(p, T_SEMICOLON);
    IrId test = js_at(p, T_SEMICOLON) ? 0 : js_parse_expression(p, false);
    js_expect(p, T_SEMICOLON);
    IrId update = js_at(p, T_CLOSE_PAREN) ? 0 : js_parse_expression(p, false);
    js_close(p, T_CLOSE_PAREN, opener);
    IrId body = parse_loop_body(p);
    return JS_BUILD(p, ForStatement, start, init, test, update, body);
}

/* Branches and jumps. */

/* `if` `(` Expression `)` Statement (`else` Statement)?, with `else if` as a loop */
static IrId parse_if(JsParser *p) {
    IrTree *tree = js_tree(p);
    IrId first = 0, last = 0;
    bool has_else;
    do {
        uint32_t start = js_expect(p, T_IF);
        IrId test = parse_condition(p), consequent = parse_statement(p, IN_IF);
        IrId node = JS_BUILD(p, IfStatement, start, test, consequent);
        if (last) ir_link(tree, last, JS_FIELD(IfStatement, alternate), node, 0);
        else first = node;
        last = node;
    } while ((has_else = js_accept(p, T_ELSE)) && js_at(p, T_IF));
    if (has_else)
        ir_link(tree, last, JS_FIELD(IfStatement, alternate), parse_statement(p, IN_IF), 0);
    for (; last; last = ir_parent(tree, last)) ir_node(tree, last)->span.to = p->last_end;
    return first;
}

/* ((`case` Expression | `default`) `:` Statement*)* */
IrId js_parse_cases(JsParser *p) {
    IrId cases = 0;
    for (unsigned defaults = 0; js_at(p, T_CASE) || js_at(p, T_DEFAULT);) {
        uint32_t start = p->token.from;
        if (js_at(p, T_DEFAULT) && defaults++)
            js_fail(p, js_token_span(p), "a switch may have only one 'default'");
        IrId test = js_accept(p, T_DEFAULT) ? 0 : (js_next(p), js_parse_expression(p, false));
        js_expect(p, T_COLON);
        IrId body = js_parse_statements(p, false, false);
        ir_chain_append(js_tree(p), &cases, JS_BUILD(p, SwitchCase, start, test, body));
    }
    return cases;
}

/* `$$$CASES`, in a pattern */
static IrId parse_case_placeholder(JsParser *p) {
    uint32_t start = p->token.from;
    IrId name = js_parse_word(p), cases = 0;
    ir_chain_append(js_tree(p), &cases, JS_BUILD(p, SwitchCase, start, name));
    return cases;
}

/* `switch` `(` Expression `)` `{` Cases `}` */
static IrId parse_switch(JsParser *p) {
    uint32_t start = js_expect(p, T_SWITCH);
    IrId discriminant = parse_condition(p);
    uint32_t opener = js_expect(p, T_OPEN_BRACE);
    unsigned outer = p->context.flags;
    p->context.flags |= JS_MAY_BREAK;
    IrId cases = js_at_placeholder(p) ? parse_case_placeholder(p) : js_parse_cases(p);
    p->context.flags = outer;
    js_close(p, T_CLOSE_BRACE, opener);
    return JS_BUILD(p, SwitchStatement, start, discriminant, cases);
}

static JsLabel *find_label(JsParser *p, IrId label) {
    for (uint32_t i = p->context.first_label; i < p->labels.count; i++)
        if (p->labels.items[i].name == JS(Identifier, js_tree(p), label)->name)
            return &p->labels.items[i];
    return nullptr;
}

/* (`break` | `continue`) Label? `;` */
static IrId parse_jump(JsParser *p) {
    IrSpan keyword = js_token_span(p);
    bool is_break = js_at(p, T_BREAK);
    js_next(p);
    IrId label = at_statement_end(p) ? 0 : js_parse_reference(p);
    const JsLabel *target = label ? find_label(p, label) : nullptr;
    bool has_target = label ? target && (is_break || target->is_loop)
                            : js_may(p, is_break ? JS_MAY_BREAK : JS_MAY_CONTINUE);
    if (!has_target && !p->is_snippet)
        js_fail(p, keyword, "this '%s' is not inside %s", is_break ? "break" : "continue",
                label      ? "a statement with that label that it could leave"
                : is_break ? "a loop or a switch"
                           : "a loop");
    js_parse_semicolon(p);
    return is_break ? JS_BUILD(p, BreakStatement, keyword.from, label)
                    : JS_BUILD(p, ContinueStatement, keyword.from, label);
}

/* Label `:` Statement, after the colon */
static IrId parse_labelled(JsParser *p, IrId label, Position position) {
    uint32_t start = js_span(p, label).from;
    if (find_label(p, label))
        js_fail(p, js_span(p, label), "this label is inside another of the same name");
    JsLabel own = {JS(Identifier, js_tree(p), label)->name,
                   js_at(p, T_FOR) || js_at(p, T_WHILE) || js_at(p, T_DO), p->token.from};
    for (uint32_t i = p->labels.count; i-- && p->labels.items[i].body == start;)
        p->labels.items[i] = (JsLabel){p->labels.items[i].name, own.is_loop, own.body};
    ir_vec_push(&p->labels, own);
    IrId body = parse_statement(p, position <= IN_LABEL ? IN_LABEL : IN_BODY);
    p->labels.count--;
    return JS_BUILD(p, LabeledStatement, start, label, body);
}

/* `return` Expression? `;` */
static IrId parse_return(JsParser *p) {
    if (!js_may(p, JS_MAY_RETURN))
        js_fail(p, js_token_span(p),
                "this 'return' is outside a function, which only a .cjs file allows");
    uint32_t start = js_expect(p, T_RETURN);
    IrId argument = at_statement_end(p) ? 0 : js_parse_expression(p, false);
    js_parse_semicolon(p);
    return JS_BUILD(p, ReturnStatement, start, argument);
}

/* `throw` Expression `;` */
static IrId parse_throw(JsParser *p) {
    uint32_t start = js_expect(p, T_THROW);
    if (p->token.after_newline)
        js_fail(p, ((IrSpan){start, p->last_end}), "a line cannot end after 'throw'");
    IrId argument = js_parse_expression(p, false);
    js_parse_semicolon(p);
    return JS_BUILD(p, ThrowStatement, start, argument);
}

/* `catch` (`(` Binding Annotation? `)`)? Block */
static IrId parse_catch(JsParser *p) {
    uint32_t start = js_expect(p, T_CATCH), opener = p->token.from;
    IrId param = js_accept(p, T_OPEN_PAREN) ? js_parse_binding(p) : 0;
    if (param && p->is_typed) ts_annotate(p, param);
    if (param) js_close(p, T_CLOSE_PAREN, opener);
    IrId body = parse_block(p);
    return JS_BUILD(p, CatchClause, start, param, body);
}

/* `try` Block Catch? (`finally` Block)? */
static IrId parse_try(JsParser *p) {
    uint32_t start = js_expect(p, T_TRY);
    IrId block = parse_block(p), handler = js_at(p, T_CATCH) ? parse_catch(p) : 0;
    IrId finalizer = js_accept(p, T_FINALLY) ? parse_block(p) : 0;
    if (!handler && !finalizer) js_expected(p, "'catch' or 'finally'");
    return JS_BUILD(p, TryStatement, start, block, handler, finalizer);
}

/* `with` `(` Expression `)` Statement */
static IrId parse_with(JsParser *p) {
    js_only_sloppy(p, js_token_span(p), "'with'");
    uint32_t start = js_expect(p, T_WITH);
    IrId object = parse_condition(p), body = parse_statement(p, IN_BODY);
    return JS_BUILD(p, WithStatement, start, object, body);
}

/* Any statement. */

/* Annex B.3 lets sloppy code put a plain function after a label or in an `if`. */
static void check_lone_declaration(JsParser *p, IrId id, Position position) {
    const JsFunctionDeclaration *function = JS(FunctionDeclaration, js_tree(p), id);
    if (js_kind(p, id) != JS_FunctionDeclaration || function->async || function->generator ||
        position == IN_BODY)
        js_fail(p, js_span(p, id), "this declaration needs a block around it");
    js_only_sloppy(p, js_span(p, id), "a function with no block around it");
}

/* In a snippet, whether `$NAME` or `$$$NAME` stands for statements, with no `;` to end it. */
static bool at_statement_hole(JsParser *p) {
    if (!js_at_placeholder(p)) return false;
    JsTokenType next = js_peek(p).type;
    return next == T_ELSE || next == T_WHILE ||
           (next >= T_FIRST_WORD && !strncmp(p->base.text + p->token.from, "$$$", 3));
}

static IrId parse_declaration_or_expression(JsParser *p, Position position) {
    uint32_t start = p->token.from;
    bool is_var = js_at(p, T_VAR);
    /* Where `let` cannot declare, `let` and a line end is an expression. */
    bool is_name = js_at(p, T_NAME) ||
                   (position != IN_LIST && js_at(p, T_LET) && js_peek(p).type != T_OPEN_BRACKET);
    IrId id = is_name ? 0 : js_parse_declaration(p);
    if (id && position != IN_LIST && !is_var) check_lone_declaration(p, id, position);
    if (id) return id;
    bool is_hole = at_statement_hole(p);
    id = is_hole ? js_parse_word(p) : js_parse_expression(p, false);
    if (js_kind(p, id) == JS_Identifier && js_span(p, id).from == start && js_accept(p, T_COLON))
        return parse_labelled(p, id, position);
    if (!is_hole) js_parse_semicolon(p);
    return JS_BUILD(p, ExpressionStatement, start, id);
}

static IrId parse_by_keyword(JsParser *p, Position position) {
    uint32_t start = p->token.from;
    switch (p->token.type) {
    case T_OPEN_BRACE: return parse_block(p);
    case T_IF: return parse_if(p);
    case T_RETURN: return parse_return(p);
    case T_FOR: return parse_for(p);
    case T_WHILE: return parse_while(p);
    case T_DO: return parse_do_while(p);
    case T_BREAK:
    case T_CONTINUE: return parse_jump(p);
    case T_SWITCH: return parse_switch(p);
    case T_THROW: return parse_throw(p);
    case T_TRY: return parse_try(p);
    case T_WITH: return parse_with(p);
    case T_SEMICOLON: js_next(p); return JS_BUILD(p, EmptyStatement, start);
    case T_DEBUGGER:
        js_next(p);
        js_parse_semicolon(p);
        return JS_BUILD(p, DebuggerStatement, start);
    default: return parse_declaration_or_expression(p, position);
    }
}

static IrId parse_statement(JsParser *p, Position position) {
    ir_parser_enter(&p->base, p->token.from);
    IrId id = parse_by_keyword(p, position);
    ir_parser_leave(&p->base);
    return id;
}

IrId js_parse_item(JsParser *p, bool is_top_level) {
    if (js_at(p, T_AT) && p->is_typed) return ts_parse_decorated_item(p, is_top_level);
    JsTokenType next = js_at(p, T_IMPORT) ? js_peek(p).type : T_DOT;
    if (!js_at(p, T_EXPORT) && (next == T_DOT || next == T_OPEN_PAREN))
        return parse_statement(p, IN_LIST);
    if (!is_top_level)
        js_fail(p, js_token_span(p), "'import' and 'export' may stand only at the top level");
    if (!p->base.depth && !ts_at_alias(p)) js_only_module(p, js_token_span(p)); /* no namespace's */
    return js_at(p, T_EXPORT) ? js_parse_export(p) : js_parse_import(p);
}

/* Directives are the strings that start a body (11.2.1). */
IrId js_parse_directives(JsParser *p) {
    IrTree *tree = js_tree(p);
    IrId items = 0;
    IrSpan octal = {};
    while (js_at(p, T_STRING)) {
        IrSpan string = js_token_span(p);
        if (p->token.is_legacy) octal = string;
        IrId id = parse_statement(p, IN_LIST);
        ir_chain_append(tree, &items, id);
        if (js_kind(p, JS(ExpressionStatement, tree, id)->expression) != JS_Literal) break;
        IrText text = ir_span_text(tree, (IrSpan){string.from + 1, string.to - 1});
        JS(ExpressionStatement, tree, id)->directive = ir_string(tree, text);
        if (ir_text_is(text, "use strict")) p->context.flags |= JS_STRICT;
        if (octal.from) js_only_sloppy(p, octal, "an octal escape");
    }
    return items;
}

IrId js_parse_statements(JsParser *p, bool has_directives, bool is_top_level) {
    IrId items = has_directives ? js_parse_directives(p) : 0;
    while (!js_at_end_of_statements(p))
        ir_chain_append(js_tree(p), &items, js_parse_item(p, is_top_level));
    return items;
}

/* `{` Statement* `}` */
static IrId parse_block(JsParser *p) {
    uint32_t start = js_expect(p, T_OPEN_BRACE);
    IrId body = js_parse_statements(p, false, false);
    js_close(p, T_CLOSE_BRACE, start);
    return JS_BUILD(p, BlockStatement, start, body);
}
