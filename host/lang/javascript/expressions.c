/* Operators (ECMA-262, 13.3 to 13.16). `no_in` is the grammar's [~In], for the head of a `for`.
 * Chains of calls, binary operators and `?:` are loops, so they may be of any length. */
#include "lang/javascript/parser.h"

/* An arrow function is read where a primary is, but no operator may follow it. */
static bool is_bare(const JsParser *p, IrId id, JsKind kind) {
    return js_kind(p, id) == kind && !ir_has(js_tree(p), id, IR_GROUPED);
}

static IrId parse_member(JsParser *p, uint32_t start, IrId object, bool optional) {
    IrId property = js_at(p, T_PRIVATE_NAME) && js_kind(p, object) != JS_Super
                        ? js_parse_private_name(p)
                        : js_parse_word(p);
    return JS_BUILD(p, MemberExpression, start, object, property, false, optional);
}

static IrId parse_index(JsParser *p, uint32_t start, IrId object, bool optional) {
    uint32_t opener = js_expect(p, T_OPEN_BRACKET);
    IrId property = js_parse_expression(p, false);
    js_close(p, T_CLOSE_BRACKET, opener);
    return JS_BUILD(p, MemberExpression, start, object, property, true, optional);
}

/* CoverCallExpressionAndAsyncArrowHead */
static IrId parse_call(JsParser *p, uint32_t start, IrId callee, bool optional) {
    bool may_be_arrow = start == p->arrow_start && p->last_end - start == strlen("async") &&
                        !optional && !p->token.after_newline && is_bare(p, callee, JS_Identifier) &&
                        JS(Identifier, js_tree(p), callee)->name == js_atom(p, T_ASYNC);
    IrId arguments = js_parse_arguments(p);
    if (may_be_arrow && js_at(p, T_ARROW)) return js_parse_arrow(p, start, arguments, true);
    return JS_BUILD(p, CallExpression, start, callee, arguments, optional);
}

static IrId parse_optional(JsParser *p, uint32_t start, IrId base) {
    js_next(p);
    IrId types = ts_parse_type_arguments(p);
    if (types || js_at(p, T_OPEN_PAREN))
        return TS_PUT(p, CallExpression, parse_call(p, start, base, true), typeArguments, types);
    return js_at(p, T_OPEN_BRACKET) ? parse_index(p, start, base, true)
                                    : parse_member(p, start, base, true);
}

static IrId parse_tagged(JsParser *p, uint32_t start, IrId tag, bool is_chain) {
    if (is_chain) js_fail(p, js_token_span(p), "an optional chain cannot be a template's tag");
    IrId quasi = js_parse_template(p, true);
    return JS_BUILD(p, TaggedTemplateExpression, start, tag, quasi);
}

/* `new` takes the first arguments itself, and a decorator leaves `[` to the key that follows it. */
typedef enum { ANYWHERE, IN_NEW, IN_DECORATOR } Place;

/* `!`, or type arguments and what they belong to; or 0. */
[[gnu::noinline]] static IrId parse_typed_suffix(JsParser *p, uint32_t start, IrId base,
                                                 Place place, bool *is_chain) {
    if (!p->token.after_newline && js_accept(p, T_NOT))
        return TS_BUILD(p, TSNonNullExpression, start, base);
    uint32_t end = p->last_end;
    IrId types = ts_at_angle(p) ? ts_try_type_arguments(p) : 0;
    if (!types) return 0;
    if (js_at(p, T_OPEN_PAREN) && place != IN_NEW)
        return TS_PUT(p, CallExpression, parse_call(p, start, base, false), typeArguments, types);
    if (js_at(p, T_BACKTICK))
        return TS_PUT(p, TaggedTemplateExpression, parse_tagged(p, start, base, *is_chain),
                      typeArguments, types);
    if (js_at(p, T_DOT)) js_fail(p, js_token_span(p), "'.' cannot follow type arguments");
    if (*is_chain) {
        base = JS_BUILD(p, ChainExpression, start, base);
        ir_node(js_tree(p), base)->span.to = end;
        *is_chain = false;
    }
    return TS_BUILD(p, TSInstantiationExpression, start, base, types);
}

/* What follows a primary: `.name`, `[index]`, a template, `(arguments)` and `?.` */
static IrId parse_suffixes(JsParser *p, uint32_t start, IrId base, Place place) {
    bool in_new = place == IN_NEW;
    for (bool is_chain = false; !is_bare(p, base, JS_ArrowFunctionExpression);) {
        if (js_accept(p, T_DOT)) {
            base = parse_member(p, start, base, false);
        } else if (js_at(p, T_OPEN_PAREN) && !in_new) {
            base = parse_call(p, start, base, false);
        } else if (js_at(p, T_OPEN_BRACKET) && place != IN_DECORATOR) {
            base = parse_index(p, start, base, false);
        } else if (js_at(p, T_QUESTION_DOT)) {
            if (in_new)
                js_fail(p, js_token_span(p), "an optional chain after 'new' needs parentheses");
            base = parse_optional(p, start, base);
            is_chain = true;
        } else if (js_at(p, T_BACKTICK)) {
            base = parse_tagged(p, start, base, is_chain);
        } else {
            IrId typed = p->is_typed ? parse_typed_suffix(p, start, base, place, &is_chain) : 0;
            if (!typed) return is_chain ? JS_BUILD(p, ChainExpression, start, base) : base;
            base = typed;
        }
    }
    return base;
}

IrId js_take_type_arguments(JsParser *p, IrId *id) {
    if (!is_bare(p, *id, JS_TSInstantiationExpression)) return 0;
    TsTSInstantiationExpression parts = *TS(TSInstantiationExpression, js_tree(p), *id);
    *id = parts.expression;
    ir_node(js_tree(p), parts.typeArguments)->field = 0;
    return parts.typeArguments;
}

/* `new` MemberExpression Arguments? | `new` `.` `target` */
static IrId parse_new(JsParser *p) {
    uint32_t start = p->token.from;
    if (js_peek(p).type == T_DOT) {
        IrId meta = js_parse_word(p);
        js_next(p);
        if (!js_at(p, T_TARGET)) js_expected_token(p, T_TARGET, 0);
        if (!js_may(p, JS_MAY_USE_NEW_TARGET))
            js_fail(p, js_span(p, meta), "'new.target' is outside a function");
        IrId property = js_parse_word(p);
        return JS_BUILD(p, MetaProperty, start, meta, property);
    }
    js_next(p);
    ir_parser_enter(&p->base, start);
    uint32_t callee_start = p->token.from;
    IrId callee = js_at(p, T_NEW) ? parse_new(p) : js_parse_primary(p);
    if (is_bare(p, callee, JS_ImportExpression) ||
        (js_kind(p, callee) == JS_Super && js_at(p, T_OPEN_PAREN)))
        js_fail(p, js_span(p, callee), "this call cannot follow 'new'");
    callee = parse_suffixes(p, callee_start, callee, IN_NEW);
    IrId types = js_take_type_arguments(p, &callee);
    IrId arguments = js_at(p, T_OPEN_PAREN) ? js_parse_arguments(p) : 0;
    ir_parser_leave(&p->base);
    return TS_PUT(p, NewExpression, JS_BUILD(p, NewExpression, start, callee, arguments),
                  typeArguments, types);
}

IrId js_parse_left_hand_side(JsParser *p) {
    uint32_t start = p->token.from;
    static const bool may_be_suffix[T_COUNT] = {[T_DOT] = true,          [T_OPEN_PAREN] = true,
                                                [T_OPEN_BRACKET] = true, [T_QUESTION_DOT] = true,
                                                [T_BACKTICK] = true,     [T_NOT] = true,
                                                [T_LESS] = true,         [T_LEFT_SHIFT] = true};
    IrId base = js_at(p, T_NEW) ? parse_new(p) : js_parse_primary(p);
    return may_be_suffix[p->token.type] ? parse_suffixes(p, start, base, ANYWHERE) : base;
}

IrId js_parse_decorator_expression(JsParser *p) {
    uint32_t start = p->token.from;
    p->arrow_start = 0;
    return parse_suffixes(p, start, js_parse_primary(p), IN_DECORATOR);
}

static IrId parse_unary(JsParser *p);
IrId js_parse_unary(JsParser *p) { return parse_unary(p); }

static void check_delete(JsParser *p, IrId argument) {
    const IrTree *tree = js_tree(p);
    if (js_kind(p, argument) == JS_Identifier)
        js_only_sloppy(p, js_span(p, argument), "deleting a variable");
    if (js_kind(p, argument) == JS_ChainExpression)
        argument = JS(ChainExpression, tree, argument)->expression;
    if (js_kind(p, argument) == JS_MemberExpression &&
        js_kind(p, JS(MemberExpression, tree, argument)->property) == JS_PrivateIdentifier)
        js_fail(p, js_span(p, argument), "a private field cannot be deleted");
}

static IrId parse_prefixed(JsParser *p) {
    uint32_t start = p->token.from;
    JsTokenType type = p->token.type;
    if (type == T_AWAIT) p->context.last_suspension = start;
    js_next(p);
    ir_parser_enter(&p->base, start);
    IrId argument = parse_unary(p);
    ir_parser_leave(&p->base);
    if (type == T_INCREMENT || type == T_DECREMENT) {
        js_check_simple_target(p, argument);
        return JS_BUILD(p, UpdateExpression, start, argument, js_atom(p, type), true);
    }
    if (js_at(p, T_POWER))
        js_fail(p, js_token_span(p), "a unary operator before '**' needs parentheses");
    if (type == T_AWAIT) return JS_BUILD(p, AwaitExpression, start, argument);
    if (type == T_DELETE) check_delete(p, argument);
    return JS_BUILD(p, UnaryExpression, start, argument, js_atom(p, type), true);
}

/* UnaryExpression and UpdateExpression */
static IrId parse_unary(JsParser *p) {
    static const bool is_prefix[T_COUNT] = {
        [T_NOT] = true,    [T_TILDE] = true,     [T_PLUS] = true,
        [T_MINUS] = true,  [T_TYPEOF] = true,    [T_VOID] = true,
        [T_DELETE] = true, [T_INCREMENT] = true, [T_DECREMENT] = true};
    if (is_prefix[p->token.type] || (js_at(p, T_AWAIT) && js_may(p, JS_MAY_AWAIT)))
        return parse_prefixed(p);
    uint32_t start = p->token.from;
    IrId operand = js_parse_left_hand_side(p);
    if (!(js_at(p, T_INCREMENT) || js_at(p, T_DECREMENT)) || p->token.after_newline) return operand;
    js_check_simple_target(p, operand);
    IrAtom operator = js_atom(p, p->token.type);
    js_next(p);
    return JS_BUILD(p, UpdateExpression, start, operand, operator, false);
}

static inline void check_not_mixed(JsParser *p, JsTokenType type, IrId operand) {
    if (is_bare(p, operand, JS_LogicalExpression) &&
        (type == T_COALESCE) !=
            (JS(LogicalExpression, js_tree(p), operand)->operator == js_atom(p, T_COALESCE)))
        js_fail(p, js_span(p, operand), "'?\?' next to '||' or '&&' needs parentheses");
}

/* (`as` | `satisfies`) Type */
[[gnu::noinline]] static IrId parse_cast(JsParser *p, uint32_t start, IrId operand) {
    JsKind kind = js_at(p, T_AS) ? JS_TSAsExpression : JS_TSSatisfiesExpression;
    js_next(p);
    IrId type = ts_parse_type(p);
    return TS_BUILD_AS(p, kind, TSAsExpression, start, operand, type);
}

/* Operators that bind at least as tightly as `loosest`. */
static IrId parse_binary(JsParser *p, JsPrecedence loosest, bool no_in) {
    uint32_t start = p->token.from;
    IrId left = IR_UNLIKELY(js_at(p, T_PRIVATE_NAME)) ? js_parse_private_name(p) : parse_unary(p);
    if (js_kind(p, left) == JS_PrivateIdentifier &&
        (!js_at(p, T_IN) || no_in || loosest > JS_RELATION))
        js_expected_token(p, T_IN, 0);
    for (;;) {
        JsTokenType type = p->token.type;
        JsPrecedence precedence = js_token_precedence[type];
        if (precedence < loosest || (no_in && type == T_IN) ||
            is_bare(p, left, JS_ArrowFunctionExpression))
            return left;
        if (type >= T_FIRST_NAME) {
            if (!p->is_typed || p->token.after_newline) return left;
            left = parse_cast(p, start, left);
            continue;
        }
        js_next(p);
        ir_parser_enter(&p->base, start);
        IrId right = parse_binary(p, precedence + (type != T_POWER), no_in);
        ir_parser_leave(&p->base);
        if (precedence > JS_AND) {
            left = JS_BUILD(p, BinaryExpression, start, left, right, js_atom(p, type));
            continue;
        }
        check_not_mixed(p, type, left);
        check_not_mixed(p, type, right);
        left = JS_BUILD(p, LogicalExpression, start, left, right, js_atom(p, type));
    }
}

/* `yield` | `yield` `*`? AssignmentExpression */
static IrId parse_yield(JsParser *p, bool no_in) {
    static const bool ends_it[T_COUNT] = {
        [T_END] = true,   [T_CLOSE_PAREN] = true, [T_CLOSE_BRACKET] = true, [T_CLOSE_BRACE] = true,
        [T_COMMA] = true, [T_SEMICOLON] = true,   [T_COLON] = true,         [T_IN] = true};
    uint32_t start = p->context.last_suspension = js_expect(p, T_YIELD);
    bool is_alone = p->token.after_newline || ends_it[p->token.type];
    bool delegates = !is_alone && js_accept(p, T_STAR);
    IrId argument = is_alone ? 0 : js_parse_assignment(p, no_in);
    return JS_BUILD(p, YieldExpression, start, argument, delegates);
}

/* An AssignmentExpression, or the test of a conditional one. */
[[gnu::always_inline]] static inline IrId parse_up_to_condition(JsParser *p, bool no_in) {
    if (js_at(p, T_YIELD) && js_may(p, JS_MAY_YIELD)) return parse_yield(p, no_in);
    uint32_t start = p->arrow_start = p->token.from;
    bool outer_no_in = p->no_in;
    p->no_in = no_in;
    IrId left = parse_binary(p, JS_OR, no_in);
    p->no_in = outer_no_in;
    JsTokenType type = p->token.type;
    if (js_token_precedence[type] != JS_ASSIGNS) return left;
    if (type == T_ASSIGN) js_to_pattern(p, left, false);
    else js_check_simple_target(p, left);
    js_next(p);
    if (start == p->before_colon) p->before_colon = p->token.from;
    IrId right = js_parse_assignment(p, no_in);
    return JS_BUILD(p, AssignmentExpression, start, left, right, js_atom(p, type));
}

static bool is_test(const JsParser *p, IrId id) {
    return js_at(p, T_QUESTION) && !is_bare(p, id, JS_ArrowFunctionExpression) &&
           !is_bare(p, id, JS_YieldExpression);
}

/* test `?` AssignmentExpression `:` AssignmentExpression. Each waits for its alternate, and until
 * then its `parent` leads to the one before. */
static IrId parse_conditionals(JsParser *p, uint32_t start, IrId test, bool no_in) {
    IrTree *tree = js_tree(p);
    IrId waiting = 0;
    bool ends_at_colon = start == p->before_colon;
    while (is_test(p, test)) {
        js_next(p);
        p->before_colon = p->token.from;
        IrId consequent = js_parse_assignment(p, false);
        js_expect(p, T_COLON);
        IrId node = JS_BUILD(p, ConditionalExpression, start, test, consequent);
        ir_node(tree, node)->parent = waiting;
        waiting = node;
        start = p->token.from;
        if (ends_at_colon) p->before_colon = start;
        test = parse_up_to_condition(p, no_in);
    }
    for (IrId outer; waiting; test = waiting, waiting = outer) {
        outer = ir_parent(tree, waiting);
        ir_node(tree, waiting)->span.to = p->last_end;
        ir_link(tree, waiting, JS_FIELD(ConditionalExpression, alternate), test, 0);
    }
    return test;
}

[[gnu::noinline]] static IrId parse_assignment(JsParser *p, bool no_in) {
    uint32_t start = p->token.from;
    ir_parser_enter(&p->base, start);
    IrId result = parse_up_to_condition(p, no_in);
    if (js_at(p, T_QUESTION)) result = parse_conditionals(p, start, result, no_in);
    ir_parser_leave(&p->base);
    return result;
}

/* Many are a lone name, which is spared the descent. */
IrId js_parse_assignment(JsParser *p, bool no_in) {
    static const bool ends_it[256] = {[','] = true, [')'] = true, [']'] = true, [';'] = true};
    return js_at(p, T_NAME) && ends_it[(uint8_t)p->base.text[p->token.to]]
               ? js_parse_reference(p)
               : parse_assignment(p, no_in);
}

IrId js_parse_spread_or_assignment(JsParser *p) {
    uint32_t start = p->token.from;
    if (!js_accept(p, T_ELLIPSIS)) return js_parse_assignment(p, false);
    IrId argument = js_parse_assignment(p, false);
    return JS_BUILD(p, SpreadElement, start, argument);
}

/* Expression: AssignmentExpression (`,` AssignmentExpression)* */
IrId js_parse_expression(JsParser *p, bool no_in) {
    uint32_t start = p->token.from;
    IrId first = js_parse_assignment(p, no_in), items = 0;
    if (!js_at(p, T_COMMA)) return first;
    ir_chain_append(js_tree(p), &items, first);
    while (js_accept(p, T_COMMA))
        ir_chain_append(js_tree(p), &items, js_parse_assignment(p, no_in));
    return JS_BUILD(p, SequenceExpression, start, items);
}
