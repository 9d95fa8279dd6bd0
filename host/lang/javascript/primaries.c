/* Primary expressions (ECMA-262, 13.2), but for objects, classes, functions and JSX. */
#include "lang/javascript/parser.h"

IrId js_parse_literal(JsParser *p) {
    uint32_t start = p->token.from;
    JsLiteral fields = {.value = IR_LAZY, .raw = IR_LAZY};
    if (p->token.is_legacy)
        js_only_sloppy(p, js_token_span(p),
                       js_at(p, T_STRING) ? "an octal escape" : "a number that starts with 0");
    if (js_at(p, T_SLASH) || js_at(p, T_SLASH_ASSIGN)) {
        js_read_regex(p);
        fields.pattern = fields.flags = IR_LAZY;
    }
    if (js_at(p, T_BIGINT)) fields.bigint = IR_LAZY;
    if (fields.pattern || fields.bigint || js_at(p, T_NULL)) fields.value = IR_NULL;
    if (js_at(p, T_TRUE) || js_at(p, T_FALSE)) fields.value = js_at(p, T_TRUE) ? IR_TRUE : IR_FALSE;
    js_next(p);
    return ir_parser_build_known(&p->base, JS_Literal, (IrSpan){start, p->last_end}, &fields,
                                 sizeof fields, js_field_kinds[JS_Literal]);
}

/* "`" text (`${` Expression `}` text)* "`" */
static IrId parse_template(JsParser *p, bool is_tagged, bool holds_types) {
    uint32_t start = p->token.from;
    IrId items = 0;
    for (;;) {
        uint32_t from = p->token.to, to = p->last_end = js_read_template_text(p, from, is_tagged);
        bool is_tail = p->base.text[to] == '`';
        ir_chain_append(js_tree(p), &items,
                        JS_BUILD(p, TemplateElement, from, IR_LAZY, IR_LAZY, is_tail));
        js_resume(p, to + (is_tail ? 1 : 2));
        if (is_tail && holds_types && ir_next(js_tree(p), items))
            return TS_BUILD(p, TSTemplateLiteralType, start, items);
        if (is_tail) return JS_BUILD(p, TemplateLiteral, start, items);
        IrId expression = holds_types ? ts_parse_type(p) : js_parse_expression(p, false);
        ir_node(js_tree(p), expression)->field = JS_FIELD(TemplateLiteral, expressions);
        ir_chain_append(js_tree(p), &items, expression);
        if (!js_at(p, T_CLOSE_BRACE)) js_expected_token(p, T_CLOSE_BRACE, to + 1);
    }
}

IrId js_parse_template(JsParser *p, bool is_tagged) { return parse_template(p, is_tagged, false); }
IrId js_parse_template_type(JsParser *p) { return parse_template(p, false, true); }

/* `(` (`...`? AssignmentExpression),* `)` */
IrId js_parse_arguments(JsParser *p) {
    uint32_t opener = js_expect(p, T_OPEN_PAREN);
    IrId items = 0;
    for (bool more = !js_at(p, T_CLOSE_PAREN); more; more = js_list_goes_on(p, T_CLOSE_PAREN))
        ir_chain_append(js_tree(p), &items, js_parse_spread_or_assignment(p));
    js_close(p, T_CLOSE_PAREN, opener);
    return items;
}

/* `[` (`...`? AssignmentExpression)?,* `]` */
static IrId parse_array(JsParser *p) {
    uint32_t start = js_expect(p, T_OPEN_BRACKET);
    IrId items = 0;
    for (bool more = !js_at(p, T_CLOSE_BRACKET); more; more = js_list_goes_on(p, T_CLOSE_BRACKET))
        ir_chain_append(js_tree(p), &items,
                        js_at(p, T_COMMA) ? js_hole(p) : js_parse_spread_or_assignment(p));
    js_close(p, T_CLOSE_BRACKET, start);
    return JS_BUILD(p, ArrayExpression, start, items);
}

/* CoverParenthesizedExpressionAndArrowParameterList */
static IrId parse_parenthesized(JsParser *p) {
    IrTree *tree = js_tree(p);
    bool may_be_arrow = p->token.from == p->arrow_start, only_parameters = false;
    IrId arrow = p->is_typed ? ts_try_arrow(p) : 0;
    if (arrow) return arrow;
    uint32_t start = js_expect(p, T_OPEN_PAREN);
    IrSpan inner = {p->token.from, 0};
    IrId items = 0;
    for (bool more = !js_at(p, T_CLOSE_PAREN); more; more = js_list_goes_on(p, T_CLOSE_PAREN)) {
        only_parameters |= js_at(p, T_ELLIPSIS);
        ir_chain_append(tree, &items, js_parse_spread_or_assignment(p));
        inner.to = p->last_end;
    }
    only_parameters |= inner.to != p->last_end;
    if (only_parameters && !may_be_arrow) js_expected(p, "an expression");
    js_close(p, T_CLOSE_PAREN, start);
    if (may_be_arrow && js_at(p, T_ARROW)) return js_parse_arrow(p, start, items, false);
    if (only_parameters) js_expected(p, "'=>' after these parameters");
    if (ir_next(tree, items)) {
        items = JS_BUILD(p, SequenceExpression, inner.from, items);
        ir_node(tree, items)->span.to = inner.to;
    }
    ir_node(tree, items)->prev = 0;
    ir_parser_group(&p->base, items, (IrSpan){start, p->last_end});
    return items;
}

/* `import` `.` `meta` | `import` `(` AssignmentExpression (`,` AssignmentExpression)? `,`? `)` */
static IrId parse_import_expression(JsParser *p) {
    uint32_t start = p->token.from;
    JsToken next = js_peek(p);
    bool is_deferred = p->is_typed && next.type == T_DOT && ts_peek_after(p, next).type == T_DEFER;
    if (is_deferred) js_resume(p, next.to);
    else if (next.type == T_DOT) {
        js_only_module(p, js_token_span(p));
        IrId meta = js_parse_word(p);
        js_next(p);
        if (!js_at(p, T_META)) js_expected_token(p, T_META, 0);
        IrId property = js_parse_word(p);
        return JS_BUILD(p, MetaProperty, start, meta, property);
    }
    js_next(p);
    uint32_t opener = js_expect(p, T_OPEN_PAREN);
    IrId source = js_parse_assignment(p, false);
    IrId options = js_list_goes_on(p, T_CLOSE_PAREN) ? js_parse_assignment(p, false) : 0;
    if (options) js_accept(p, T_COMMA);
    js_close(p, T_CLOSE_PAREN, opener);
    if (is_deferred)
        return TS_BUILD(p, ImportExpression, start, source, options, js_atom(p, T_DEFER));
    return JS_BUILD(p, ImportExpression, start, source, options);
}

static IrId parse_super(JsParser *p) {
    IrSpan span = js_token_span(p);
    js_next(p);
    if (!js_at(p, T_OPEN_PAREN) && !js_at(p, T_DOT) && !js_at(p, T_OPEN_BRACKET))
        js_expected(p, "'(', '.' or '[' after 'super'");
    if (js_at(p, T_OPEN_PAREN) && !js_may(p, JS_MAY_CALL_SUPER))
        js_fail(p, span, "'super()' is outside the constructor of a derived class");
    if (!js_may(p, JS_MAY_USE_SUPER)) js_fail(p, span, "'super' is outside a method");
    return JS_BUILD(p, Super, span.from);
}

static IrId parse_arrow_from_name(JsParser *p, uint32_t start, IrId name, bool is_async) {
    IrId params = 0;
    ir_chain_append(js_tree(p), &params, name);
    return js_parse_arrow(p, start, params, is_async);
}

/* A name, or what starts with one: `x => ...`, `async x => ...`, `async function`. */
static IrId parse_name_or_arrow(JsParser *p) {
    uint32_t start = p->token.from;
    if (IR_UNLIKELY(js_at(p, T_ASYNC))) {
        if (js_at_async_function(p)) return js_parse_function(p, JS_AS_EXPRESSION);
        IrId arrow = p->is_typed ? ts_try_arrow(p) : 0;
        if (arrow) return arrow;
        JsToken next = js_peek(p);
        /* `for await (async of x)` and `async as T` have no arrow. */
        bool is_name = (next.type == T_OF || js_token_precedence[next.type]) &&
                       strncmp(p->base.text + js_skip_space(p, next.to), "=>", 2) != 0;
        if (start == p->arrow_start && next.type >= T_FIRST_NAME && !next.after_newline &&
            !is_name) {
            js_next(p);
            return parse_arrow_from_name(p, start, js_parse_reference(p), true);
        }
    }
    IrId name = js_parse_reference(p);
    return js_at(p, T_ARROW) && start == p->arrow_start
               ? parse_arrow_from_name(p, start, name, false)
               : name;
}

/* An arrow with type parameters, an element or a cast. */
static IrId parse_angled(JsParser *p) {
    IrId arrow = p->is_typed ? ts_try_arrow(p) : 0;
    return arrow ? arrow : p->has_jsx ? js_parse_jsx(p) : ts_parse_type_assertion(p);
}

IrId js_parse_primary(JsParser *p) {
    uint32_t start = p->token.from;
    if (p->token.type >= T_FIRST_NAME) return parse_name_or_arrow(p);
    switch (p->token.type) {
    case T_NUMBER:
    case T_BIGINT:
    case T_STRING:
    case T_NULL:
    case T_TRUE:
    case T_FALSE:
    case T_SLASH:
    case T_SLASH_ASSIGN: return js_parse_literal(p);
    case T_OPEN_PAREN: return parse_parenthesized(p);
    case T_OPEN_BRACKET: return parse_array(p);
    case T_OPEN_BRACE: return js_parse_object(p);
    case T_BACKTICK: return js_parse_template(p, false);
    case T_FUNCTION: return js_parse_function(p, JS_AS_EXPRESSION);
    case T_CLASS: return js_parse_class(p, JS_AS_EXPRESSION);
    case T_IMPORT: return parse_import_expression(p);
    case T_SUPER: return parse_super(p);
    case T_LESS: return parse_angled(p);
    case T_AT:
        if (!p->is_typed) js_expected(p, "an expression");
        return ts_parse_declaration(p, JS_AS_EXPRESSION);
    case T_THIS: js_next(p); return JS_BUILD(p, ThisExpression, start);
    default: js_expected(p, "an expression");
    }
}
