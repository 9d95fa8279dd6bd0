/* Expressions, from tuples down to `await`. Binary operators are read by their precedence. */
#include "lang/python/parser.h"

bool py_at_expression(const PyParser *p) {
    static const bool starts[T_COUNT] = {
        [T_NAME] = true,       [T_NUMBER] = true,   [T_STRING] = true,       [T_OPEN_PAREN] = true,
        [T_OPEN_BRACE] = true, [T_ELLIPSIS] = true, [T_OPEN_BRACKET] = true, [T_TILDE] = true,
        [T_PLUS] = true,       [T_MINUS] = true,    [T_STAR] = true,         [T_NOT] = true,
        [T_FALSE] = true,      [T_NONE] = true,     [T_TRUE] = true,         [T_AWAIT] = true,
        [T_LAMBDA] = true};
    return starts[p->token.type];
}

/* The binary operator that the current token starts, or 0. */
static inline PyWord operator_at(const PyParser *p) {
    return py_is_augmenting(p->token.type) ? T_END : py_words[p->token.type].op;
}

static IrId parse_nested(PyParser *p, PyPrecedence lowest) {
    ir_parser_enter(&p->base, p->token.from);
    IrId id = py_parse_operators(p, lowest);
    ir_parser_leave(&p->base);
    return id;
}

static IrId parse_unary(PyParser *p, PyWord op) {
    uint32_t start = p->token.from;
    py_next(p);
    IrId operand = parse_nested(p, py_words[op].precedence);
    return PY_BUILD(p, UnaryOp, start, py_atom(p, op), operand);
}

/* await_primary: 'await' primary */
static IrId parse_await(PyParser *p) {
    uint32_t start = py_expect(p, T_AWAIT);
    IrId value = py_parse_primary(p);
    return PY_BUILD(p, Await, start, value);
}

static inline IrId parse_operand(PyParser *p, PyPrecedence lowest) {
    switch (p->token.type) {
    case T_NOT: return lowest <= PY_NOT ? parse_unary(p, T_Not) : py_parse_primary(p);
    case T_MINUS: return parse_unary(p, T_USub);
    case T_PLUS: return parse_unary(p, T_UAdd);
    case T_TILDE: return parse_unary(p, T_Invert);
    case T_AWAIT: return parse_await(p);
    default: return py_parse_primary(p);
    }
}

/* disjunction: conjunction ('or' conjunction)+, and likewise for 'and' */
static IrId parse_boolean(PyParser *p, uint32_t start, IrId first, PyWord op) {
    IrId values = 0;
    py_append(p, &values, first);
    while (py_accept(p, op == T_Or ? T_OR : T_AND))
        py_append(p, &values, py_parse_operators(p, py_words[op].precedence + 1));
    return PY_BUILD(p, BoolOp, start, py_atom(p, op), values);
}

/* comparison: bitwise_or (compare_op bitwise_or)+ */
static IrId parse_comparison(PyParser *p, uint32_t start, IrId left) {
    IrId rest = 0;
    for (PyWord op; py_words[op = operator_at(p)].precedence == PY_COMPARISON;) {
        uint32_t from = p->token.from;
        py_next(p);
        if (op == T_NotIn) py_expect(p, T_IN);
        if (op == T_Is && py_accept(p, T_NOT)) op = T_IsNot;
        py_append_as(p, &rest, PY_FIELD(Compare, ops),
                     ir_parser_scalar(&p->base, (IrSpan){from, p->last_end}, py_atom(p, op)));
        py_append_as(p, &rest, PY_FIELD(Compare, comparators), py_parse_operators(p, PY_BIT_OR));
    }
    return PY_BUILD(p, Compare, start, left, rest);
}

static IrId parse_binary(PyParser *p, uint32_t start, IrId left, PyWord op) {
    py_next(p);
    IrId right = parse_nested(p, op == T_Pow ? PY_FACTOR : py_words[op].precedence + 1);
    return PY_BUILD(p, BinOp, start, left, py_atom(p, op), right);
}

IrId py_parse_operators(PyParser *p, PyPrecedence lowest) {
    uint32_t start = p->token.from;
    IrId left = parse_operand(p, lowest);
    for (PyWord op; py_words[op = operator_at(p)].precedence >= lowest;) {
        if (op == T_And || op == T_Or) left = parse_boolean(p, start, left, op);
        else if (py_words[op].precedence == PY_COMPARISON) left = parse_comparison(p, start, left);
        else left = parse_binary(p, start, left, op);
    }
    return left;
}

static IrId parse_nested_expression(PyParser *p) {
    ir_parser_enter(&p->base, p->token.from);
    IrId id = py_parse_expression(p);
    ir_parser_leave(&p->base);
    return id;
}

/* lambdef: 'lambda' [lambda_params] ':' expression */
static IrId parse_lambda(PyParser *p) {
    uint32_t start = py_expect(p, T_LAMBDA);
    ir_parser_enter(&p->base, start);
    IrId args = py_parse_parameters(p, true);
    if (p->field_brackets && p->brackets == p->field_brackets)
        py_fail(p, ((IrSpan){start, p->token.to}), "in an f-string, a lambda needs parentheses");
    py_expect(p, T_COLON);
    IrId body = py_parse_expression(p);
    ir_parser_leave(&p->base);
    return PY_BUILD(p, Lambda, start, args, body);
}

/* expression: disjunction ['if' disjunction 'else' expression] | lambdef */
IrId py_parse_expression(PyParser *p) {
    if (py_at(p, T_LAMBDA)) return parse_lambda(p);
    uint32_t start = p->token.from;
    IrId body = py_parse_operators(p, PY_OR);
    if (!py_accept(p, T_IF)) return body;
    IrId test = py_parse_operators(p, PY_OR);
    py_expect(p, T_ELSE);
    IrId orelse = parse_nested_expression(p);
    return PY_BUILD(p, IfExp, start, body, test, orelse);
}

/* named_expression: NAME ':=' expression | expression */
IrId py_parse_named_expression(PyParser *p) {
    IrId target = py_parse_expression(p);
    if (!py_at(p, T_WALRUS)) return target;
    if (py_kind(p, target) != PY_Name || ir_has(py_tree(p), target, IR_GROUPED))
        py_fail(p, py_span(p, target), "only a plain name can stand before ':='");
    py_next(p);
    IrId value = py_parse_expression(p);
    return PY_BUILD(p, NamedExpr, py_span(p, target).from, target, value);
}

static IrId parse_star(PyParser *p) {
    uint32_t start = py_expect(p, T_STAR);
    IrId value = py_parse_operators(p, PY_BIT_OR);
    return PY_BUILD(p, Starred, start, value, IR_LAZY);
}

/* star_expression: '*' bitwise_or | expression */
IrId py_parse_star_expression(PyParser *p) {
    return py_at(p, T_STAR) ? parse_star(p) : py_parse_expression(p);
}

/* star_named_expression: '*' bitwise_or | named_expression */
IrId py_parse_star_named_expression(PyParser *p) {
    return py_at(p, T_STAR) ? parse_star(p) : py_parse_named_expression(p);
}

/* starred_expression: '*' expression */
IrId py_parse_starred_expression(PyParser *p) {
    uint32_t start = py_expect(p, T_STAR);
    IrId value = py_parse_expression(p);
    return PY_BUILD(p, Starred, start, value, IR_LAZY);
}

IrId py_parse_items(PyParser *p, IrId (*parse_item)(PyParser *)) {
    uint32_t start = p->token.from;
    IrId first = parse_item(p), items = 0;
    if (!py_at(p, T_COMMA)) return first;
    py_append(p, &items, first);
    while (py_accept(p, T_COMMA) && py_at_expression(p)) py_append(p, &items, parse_item(p));
    return PY_BUILD(p, Tuple, start, items, IR_LAZY, .bare = IR_TRUE);
}

/* yield_expr: 'yield' 'from' expression | 'yield' [star_expressions] */
IrId py_parse_value(PyParser *p) {
    uint32_t start = p->token.from;
    if (!py_accept(p, T_YIELD)) return py_parse_items(p, py_parse_star_expression);
    if (py_accept(p, T_FROM)) {
        IrId value = py_parse_expression(p);
        return PY_BUILD(p, YieldFrom, start, value);
    }
    IrId value = py_at_expression(p) ? py_parse_items(p, py_parse_star_expression) : 0;
    return PY_BUILD(p, Yield, start, value);
}

/* Targets. */

void py_refuse_starred(PyParser *p, IrId id) {
    if (py_kind(p, id) == PY_Starred) py_fail(p, py_span(p, id), "'*' cannot unpack a value here");
}

void py_check_target(PyParser *p, IrId id, bool deletes) {
    PyKind kind = py_kind(p, id);
    if (kind == PY_Tuple || kind == PY_List || (kind == PY_Starred && !deletes)) {
        IR_EACH (item, py_tree(p), ir_slots(py_tree(p), id)[0]) py_check_target(p, item, deletes);
    } else if (kind != PY_Name && kind != PY_Attribute && kind != PY_Subscript) {
        py_fail(p, py_span(p, id), "cannot %s this %s", deletes ? "delete" : "assign to",
                ir_type_name(py_tree(p), id));
    }
}

/* star_target: ['*'] target_with_star_atom */
IrId py_parse_star_target(PyParser *p) {
    IrId id = py_at(p, T_STAR) ? parse_star(p) : py_parse_operators(p, PY_BIT_OR);
    py_check_target(p, id, false);
    return id;
}
