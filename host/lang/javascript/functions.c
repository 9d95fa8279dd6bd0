/* Functions, methods and arrows (ECMA-262, 15.1 to 15.9). */
#include "lang/javascript/parser.h"

enum {
    INHERITED_BY_ARROWS =
        JS_MAY_CALL_SUPER | JS_MAY_USE_SUPER | JS_MAY_USE_NEW_TARGET | JS_IN_INITIALISER
};

JsContext js_enter_function(JsParser *p, unsigned flags) {
    JsContext outer = p->context;
    /* What a snippet will be put inside of is not known. */
    if (p->is_snippet) flags |= JS_MAY_CALL_SUPER | JS_MAY_USE_SUPER;
    p->context = (JsContext){(outer.flags & (JS_STRICT | JS_AMBIENT)) | JS_IN_FUNCTION | flags,
                             p->labels.count};
    return outer;
}

static bool says_use_strict(const JsParser *p, IrId body) {
    const IrTree *tree = js_tree(p);
    for (IrId id = JS(BlockStatement, tree, body)->body; js_kind(p, id) == JS_ExpressionStatement;
         id = ir_next(tree, id)) {
        IrAtom directive = JS(ExpressionStatement, tree, id)->directive;
        if (!directive || ir_text_is(ir_atom_text(tree, directive), "use strict")) return directive;
    }
    return false;
}

/* A function's name and parameters are strict if its body says so. */
static IrId parse_body(JsParser *p, IrId name, IrId params) {
    IrId body = js_parse_function_body(p);
    if (p->is_typed || !js_may(p, JS_STRICT) || !says_use_strict(p, ir_real(js_tree(p), body)))
        return body;
    IR_EACH (param, js_tree(p), params) {
        if (js_kind(p, param) != JS_Identifier)
            js_fail(p, js_span(p, param),
                    "a function that says \"use strict\" may have only plain parameters");
        js_check_name(p, param, true);
    }
    p->context.flags &= JS_STRICT;
    if (name) js_check_name(p, name, true);
    return body;
}

static void check_parameters(JsParser *p, uint32_t start) {
    uint32_t at = p->context.last_suspension;
    if (at >= start) js_fail(p, ((IrSpan){at, at}), "parameters cannot hold 'yield' or 'await'");
}

/* TypeParameters? `(` FormalParameters `)` ReturnType? (`{` FunctionBody `}` | `;`) */
static IrId parse_from_parameters(JsParser *p, JsKind kind, uint32_t start, IrId name,
                                  unsigned flags) {
    JsContext outer = js_enter_function(p, (flags & ~(unsigned)JS_MAY_LACK_BODY) | JS_MAY_RETURN |
                                               JS_MAY_USE_NEW_TARGET);
    IrId types = p->is_typed ? ts_parse_type_parameters(p) : 0;
    IrId params = js_parse_binding_list(p, T_OPEN_PAREN, T_CLOSE_PAREN);
    check_parameters(p, start);
    IrId result = p->is_typed ? ts_parse_return_type(p, T_COLON) : 0, body = 0;
    if (p->is_typed && (flags & JS_MAY_LACK_BODY) && !js_at(p, T_OPEN_BRACE)) {
        kind = kind == JS_FunctionDeclaration ? JS_TSDeclareFunction
                                              : JS_TSEmptyBodyFunctionExpression;
        js_parse_semicolon(p);
    } else {
        body = parse_body(p, name, params);
    }
    p->context = outer;
    TsFunctionExpression fields = {
        {},    name,  params, body, !!(flags & JS_MAY_AWAIT), !!(flags & JS_MAY_YIELD),
        false, types, result};
    return ir_parser_build(&p->base, kind, (IrSpan){start, p->last_end}, &fields,
                           p->is_typed ? sizeof fields : sizeof(JsFunctionExpression));
}

bool js_at_async_function(JsParser *p) {
    if (!js_at(p, T_ASYNC)) return false;
    JsToken next = js_peek(p);
    return next.type == T_FUNCTION && !next.after_newline;
}

/* `async`? `function` `*`? BindingIdentifier? ... */
IrId js_parse_function(JsParser *p, JsForm form) {
    uint32_t start = p->token.from;
    unsigned flags = js_accept(p, T_ASYNC) ? JS_MAY_AWAIT : 0;
    js_expect(p, T_FUNCTION);
    if (js_accept(p, T_STAR)) flags |= JS_MAY_YIELD;
    /* An expression's name belongs to the function itself; a declaration's, to what is
     * around it. */
    JsContext outer = form == JS_AS_EXPRESSION ? js_enter_function(p, flags) : p->context;
    IrId name =
        form == JS_AS_DECLARATION || p->token.type >= T_FIRST_WORD ? js_parse_binding_name(p) : 0;
    if (form != JS_AS_EXPRESSION) flags |= JS_MAY_LACK_BODY;
    p->context = outer;
    return parse_from_parameters(
        p, form == JS_AS_EXPRESSION ? JS_FunctionExpression : JS_FunctionDeclaration, start, name,
        flags);
}

IrId js_parse_method(JsParser *p, unsigned flags) {
    return parse_from_parameters(p, JS_FunctionExpression, p->token.from, 0,
                                 flags | JS_MAY_USE_SUPER);
}

IrId js_parse_arrow(JsParser *p, uint32_t start, IrId params, bool is_async) {
    IR_EACH (param, js_tree(p), params) js_to_element(p, param, true);
    return js_parse_arrow_body(p, start, params, is_async);
}

/* ArrowParameters `=>` (`{` FunctionBody `}` | AssignmentExpression) */
IrId js_parse_arrow_body(JsParser *p, uint32_t start, IrId params, bool is_async) {
    uint32_t await_name = p->context.last_await_name;
    if (p->token.after_newline) js_fail(p, js_token_span(p), "a line cannot end before '=>'");
    if (is_async && await_name >= start)
        js_fail(p, ((IrSpan){await_name, await_name}), "'await' cannot be a name here");
    check_parameters(p, start);
    js_expect(p, T_ARROW);
    if (start == p->before_colon) p->before_colon = p->token.from;
    JsContext outer = js_enter_function(p, (p->context.flags & INHERITED_BY_ARROWS) |
                                               JS_MAY_RETURN | (is_async ? JS_MAY_AWAIT : 0));
    bool is_expression = !js_at(p, T_OPEN_BRACE);
    IrId body = is_expression ? js_parse_assignment(p, p->no_in) : parse_body(p, 0, params);
    p->context = outer;
    return JS_BUILD(p, ArrowFunctionExpression, start, 0, params, body, is_async, false,
                    is_expression);
}
