/* Where the next token does not tell what is being read: `(` may start parameters, and `<` type
 * arguments. The parser looks a few tokens ahead, and if that does not settle it, guesses and goes
 * back. A guess that was wrong is never made again, so nested ones cannot multiply. */
#include "lang/javascript/parser.h"

JsToken ts_peek_after(JsParser *p, JsToken token) {
    JsToken current = p->token;
    p->token = token;
    JsToken next = js_peek(p);
    p->token = current;
    return next;
}

static IrId run_guarded(JsParser *p, IrId (*rule)(JsParser *p)) {
    if (setjmp(p->base.fail)) return 0;
    return rule(p);
}

IrId ts_guess(JsParser *p, IrId (*rule)(JsParser *p)) {
    uint64_t key = ir_pair(p->token.from, (uint32_t)(uintptr_t)rule);
    if (ir_map_get(&p->wrong_guesses, key)) return 0;
    IrMark mark = ir_tree_mark(js_tree(p));
    JsParser before = *p;
    p->is_guessing = true;
    IrId result = run_guarded(p, rule);
    p->is_guessing = before.is_guessing;
    memcpy(p->base.fail, before.base.fail, sizeof p->base.fail);
    if (result) return result;
    if (p->base.depth > IR_NESTING_LIMIT) longjmp(p->base.fail, 1);

    /* What owns memory may have moved. */
    uint32_t labels = before.labels.count, pattern_only = before.pattern_only.count;
    before.labels = p->labels;
    before.pattern_only = p->pattern_only;
    before.scratch = p->scratch;
    before.wrong_guesses = p->wrong_guesses;
    *p = before;
    p->labels.count = labels;
    p->pattern_only.count = pattern_only;
    ir_tree_backtrack(js_tree(p), mark);
    if (p->is_guessing) ir_map_set(&p->wrong_guesses, key, 1); /* else it is not met again */
    return 0;
}

TsAnswer ts_starts_parameters(JsParser *p, JsToken opener) {
    JsToken first = ts_peek_after(p, opener);
    if (first.type == T_CLOSE_PAREN || first.type == T_ELLIPSIS) return TS_YES;
    if (first.type == T_OPEN_BRACKET || first.type == T_OPEN_BRACE) return TS_MAYBE;
    if (first.type < T_FIRST_NAME && first.type != T_THIS) return TS_NO;
    JsToken second = ts_peek_after(p, first);
    if (second.type == T_COLON) return TS_YES;
    if (second.type == T_COMMA || second.type == T_ASSIGN) return TS_MAYBE;
    if (second.type != T_QUESTION && second.type != T_CLOSE_PAREN) return TS_NO;
    JsTokenType third = ts_peek_after(p, second).type;
    if (second.type == T_CLOSE_PAREN)
        return third == T_ARROW ? TS_YES : third == T_COLON ? TS_MAYBE : TS_NO;
    return third == T_COLON || third == T_COMMA || third == T_CLOSE_PAREN ? TS_YES : TS_NO;
}

/* Arrows. */

/* Next to JSX, only `<T,`, `<T =` and `<T extends U` start type parameters. */
static TsAnswer starts_type_parameters(JsParser *p, JsToken opener) {
    JsToken name = ts_peek_after(p, opener);
    if (name.type == T_CONST) name = ts_peek_after(p, name);
    if (name.type < T_FIRST_NAME) return TS_NO;
    if (!p->has_jsx) return TS_MAYBE;
    JsToken next = ts_peek_after(p, name);
    if (next.type != T_EXTENDS)
        return next.type == T_COMMA || next.type == T_ASSIGN ? TS_YES : TS_NO;
    char after = p->base.text[js_skip_space(p, next.to)];
    return after == '=' || after == '>' || after == '/' ? TS_NO : TS_YES;
}

/* `async`? TypeParameters? `(` Parameters `)` ReturnType?, as an arrow that has no body yet */
static IrId parse_arrow_head(JsParser *p) {
    uint32_t start = p->token.from;
    bool is_async = js_accept(p, T_ASYNC);
    IrId types = ts_parse_type_parameters(p),
         params = js_parse_binding_list(p, T_OPEN_PAREN, T_CLOSE_PAREN);
    IrId result = ts_parse_return_type(p, T_COLON);
    if (!js_at(p, T_ARROW)) js_expected(p, "'=>' after these parameters");
    return TS_BUILD(p, ArrowFunctionExpression, start, .params = params, .async = is_async,
                    .typeParameters = types, .returnType = result);
}

static IrId finish_arrow(JsParser *p, IrId id) {
    TsArrowFunctionExpression head = *TS(ArrowFunctionExpression, js_tree(p), id);
    IrId arrow = js_parse_arrow_body(p, head.node.span.from, head.params, head.async);
    TS_PUT(p, ArrowFunctionExpression, arrow, typeParameters, head.typeParameters);
    return TS_PUT(p, ArrowFunctionExpression, arrow, returnType, head.returnType);
}

/* In `a ? (b) : c => d`, `c` is a return type only if another `:` follows. */
static IrId parse_arrow_before_colon(JsParser *p) {
    uint32_t start = p->token.from;
    IrId head = parse_arrow_head(p);
    p->before_colon = start;
    IrId arrow = finish_arrow(p, head);
    return js_at(p, T_COLON) || !TS(ArrowFunctionExpression, js_tree(p), arrow)->returnType ? arrow
                                                                                            : 0;
}

IrId ts_try_arrow(JsParser *p) {
    uint32_t start = p->token.from;
    if (start != p->arrow_start) return 0;
    JsToken opener = js_at(p, T_ASYNC) ? js_peek(p) : p->token;
    if (js_at(p, T_ASYNC) && opener.after_newline) return 0;
    TsAnswer answer = opener.type == T_OPEN_PAREN ? ts_starts_parameters(p, opener)
                      : opener.type == T_LESS     ? starts_type_parameters(p, opener)
                                                  : TS_NO;
    if (answer == TS_YES && js_at(p, T_ASYNC)) answer = TS_MAYBE; /* it may be a call */
    if (answer == TS_NO) return 0;
    if (answer == TS_MAYBE && start == p->before_colon)
        return ts_guess(p, parse_arrow_before_colon);
    IrId head = answer == TS_YES ? parse_arrow_head(p) : ts_guess(p, parse_arrow_head);
    return head ? finish_arrow(p, head) : 0;
}

/* Type arguments in an expression. */

static bool starts_expression(JsTokenType type) {
    static const bool starts[T_FIRST_NAME] = {
        [T_NUMBER] = true,       [T_BIGINT] = true,       [T_STRING] = true,
        [T_PRIVATE_NAME] = true, [T_OPEN_BRACKET] = true, [T_OPEN_BRACE] = true,
        [T_AT] = true,           [T_NOT] = true,          [T_TILDE] = true,
        [T_INCREMENT] = true,    [T_DECREMENT] = true,    [T_CLASS] = true,
        [T_DELETE] = true,       [T_FALSE] = true,        [T_FUNCTION] = true,
        [T_IMPORT] = true,       [T_NEW] = true,          [T_NULL] = true,
        [T_SUPER] = true,        [T_THIS] = true,         [T_TRUE] = true,
        [T_TYPEOF] = true,       [T_VOID] = true};
    return type >= T_FIRST_NAME ? !js_token_precedence[type] : starts[type];
}

/* They are comparisons after all if an operand follows: `a < b > c`. */
static IrId parse_type_arguments_of_expression(JsParser *p) {
    IrId types = ts_parse_type_arguments(p);
    char next = p->base.text[p->token.from];
    bool splits_operator = next == '=' && p->token.from == p->last_end;
    if (splits_operator || next == '>' || js_at(p, T_PLUS) || js_at(p, T_MINUS) || js_at(p, T_LESS))
        return 0;
    return p->token.after_newline || !starts_expression(p->token.type) ? types : 0;
}

IrId ts_try_type_arguments(JsParser *p) { return ts_guess(p, parse_type_arguments_of_expression); }
