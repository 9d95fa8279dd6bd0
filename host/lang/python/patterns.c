/* The patterns of a `match` statement. */
#include "lang/python/parser.h"

static IrId parse_pattern(PyParser *p);

/* Values. */

static IrId parse_number(PyParser *p) {
    if (!py_at(p, T_NUMBER)) py_expected(p, "a number");
    return py_parse_atom(p);
}

/* signed_number | signed_real_number ('+' | '-') imaginary_number */
static IrId parse_numeric(PyParser *p) {
    uint32_t start = p->token.from;
    bool is_negative = py_accept(p, T_MINUS);
    IrId real = parse_number(p);
    IrId left = is_negative ? PY_BUILD(p, UnaryOp, start, py_atom(p, T_USub), real) : real;
    PyWord op = py_words[p->token.type].op;
    if (!py_accept(p, T_PLUS) && !py_accept(p, T_MINUS)) return left;
    IrId right = parse_number(p);
    if (PY(Constant, py_tree(p), real)->kind || !PY(Constant, py_tree(p), right)->kind)
        py_fail(p, ((IrSpan){start, p->last_end}), "expected a real and then an imaginary number");
    return PY_BUILD(p, BinOp, start, left, py_atom(p, op), right);
}

/* name_or_attr: '.'.NAME+ */
static IrId parse_dotted(PyParser *p) {
    uint32_t start = p->token.from;
    IrId id = py_parse_name(p);
    while (py_accept(p, T_DOT)) {
        IrAtom name = py_expect_name(p);
        id = PY_BUILD(p, Attribute, start, id, name, IR_LAZY);
    }
    return id;
}

/* literal_expr | attr */
static IrId parse_value(PyParser *p) {
    switch (p->token.type) {
    case T_NUMBER:
    case T_MINUS: return parse_numeric(p);
    case T_STRING:
    case T_NONE:
    case T_TRUE:
    case T_FALSE: return py_parse_atom(p);
    case T_NAME:
        if (!p->is_snippet && py_peek(p).type != T_DOT)
            py_expected(p, "a literal or a dotted name");
        return parse_dotted(p);
    default: py_expected(p, "a pattern");
    }
}

/* Captures. */

static IrAtom parse_name_or_wildcard(PyParser *p) {
    IrAtom name = py_expect_name(p);
    return name == py_atom(p, T_WILDCARD) ? IR_ABSENT : name;
}

static IrAtom parse_capture_target(PyParser *p) {
    if (py_at_name(p, T_WILDCARD)) py_expected(p, "a name to bind");
    return py_expect_name(p);
}

/* Sequences, mappings and classes. */

/* maybe_star_pattern: '*' NAME | pattern */
static IrId parse_maybe_star(PyParser *p) {
    uint32_t start = p->token.from;
    if (!py_accept(p, T_STAR)) return parse_pattern(p);
    IrAtom name = parse_name_or_wildcard(p);
    return PY_BUILD(p, MatchStar, start, name);
}

static IrId lone_pattern(PyParser *p, IrId id) {
    if (py_kind(p, id) == PY_MatchStar)
        py_fail(p, py_span(p, id), "a pattern with '*' must be in a sequence");
    return id;
}

/* group_pattern | sequence_pattern */
static IrId parse_bracketed(PyParser *p, PyWord closer) {
    uint32_t start = py_expect(p, p->token.type);
    IrId items = 0;
    for (bool more = !py_at(p, closer); more; more = py_list_goes_on(p, closer)) {
        IrId item = parse_maybe_star(p);
        if (!items && closer == T_CLOSE_PAREN && py_accept(p, closer)) {
            ir_parser_group(&p->base, lone_pattern(p, item), (IrSpan){start, p->last_end});
            return item;
        }
        py_append(p, &items, item);
    }
    py_close(p, closer, start);
    return PY_BUILD(p, MatchSequence, start, items, .parenthesized = closer == T_CLOSE_PAREN);
}

/* mapping_pattern: '{' ','.(value ':' pattern)* [',' '**' NAME] [','] '}' */
static IrId parse_mapping(PyParser *p) {
    uint32_t start = py_expect(p, T_OPEN_BRACE);
    IrId items = 0;
    IrAtom rest = IR_ABSENT;
    for (bool more = !py_at(p, T_CLOSE_BRACE); more && !rest;
         more = py_list_goes_on(p, T_CLOSE_BRACE)) {
        if (py_accept(p, T_POWER)) {
            rest = parse_capture_target(p);
            continue;
        }
        py_append(p, &items, parse_value(p));
        py_expect(p, T_COLON);
        py_append_as(p, &items, PY_FIELD(MatchMapping, patterns), parse_pattern(p));
    }
    py_close(p, T_CLOSE_BRACE, start);
    return PY_BUILD(p, MatchMapping, start, items, .rest = rest);
}

/* class_pattern: name_or_attr '(' ','.pattern* ','.(NAME '=' pattern)* [','] ')' */
static IrId parse_class(PyParser *p, uint32_t start, IrId cls) {
    uint32_t opener = py_expect(p, T_OPEN_PAREN);
    unsigned field = PY_FIELD(MatchClass, patterns);
    IrId items = 0;
    for (bool more = !py_at(p, T_CLOSE_PAREN); more; more = py_list_goes_on(p, T_CLOSE_PAREN)) {
        if (py_at(p, T_NAME) && py_peek(p).type == T_ASSIGN) {
            py_append_as(p, &items, PY_FIELD(MatchClass, kwd_attrs),
                         py_take_scalar(p, p->token.name));
            py_next(p);
            field = PY_FIELD(MatchClass, kwd_patterns);
        } else if (field != PY_FIELD(MatchClass, patterns) && !py_at_run(p)) {
            py_fail(p, py_token_span(p), "a positional pattern cannot follow a keyword pattern");
        }
        py_append_as(p, &items, field, parse_pattern(p));
    }
    py_close(p, T_CLOSE_PAREN, opener);
    return PY_BUILD(p, MatchClass, start, cls, items);
}

/* Patterns. */

static IrId parse_closed_pattern(PyParser *p) {
    uint32_t start = p->token.from;
    if (py_at(p, T_OPEN_PAREN)) return parse_bracketed(p, T_CLOSE_PAREN);
    if (py_at(p, T_OPEN_BRACKET)) return parse_bracketed(p, T_CLOSE_BRACKET);
    if (py_at(p, T_OPEN_BRACE)) return parse_mapping(p);
    if (py_accept(p, T_NONE)) return PY_BUILD(p, MatchSingleton, start, IR_NULL);
    if (py_accept(p, T_TRUE)) return PY_BUILD(p, MatchSingleton, start, IR_TRUE);
    if (py_accept(p, T_FALSE)) return PY_BUILD(p, MatchSingleton, start, IR_FALSE);
    bool is_name = py_at(p, T_NAME);
    PyWord next = is_name && !py_at_name(p, T_WILDCARD) ? py_peek(p).type : T_END;
    if (is_name && next != T_DOT && next != T_OPEN_PAREN) {
        IrAtom name = parse_name_or_wildcard(p);
        return PY_BUILD(p, MatchAs, start, .name = name);
    }
    IrId value = is_name ? parse_dotted(p) : parse_value(p);
    return is_name && py_at(p, T_OPEN_PAREN) ? parse_class(p, start, value)
                                             : PY_BUILD(p, MatchValue, start, value);
}

/* pattern: '|'.closed_pattern+ ['as' NAME] */
static IrId parse_pattern(PyParser *p) {
    uint32_t start = p->token.from;
    IrId id = parse_closed_pattern(p), choices = 0;
    if (py_at(p, T_BAR)) {
        py_append(p, &choices, id);
        while (py_accept(p, T_BAR)) py_append(p, &choices, parse_closed_pattern(p));
        id = PY_BUILD(p, MatchOr, start, choices);
    }
    if (!py_accept(p, T_AS)) return id;
    IrAtom name = parse_capture_target(p);
    return PY_BUILD(p, MatchAs, start, id, name);
}

/* patterns: open_sequence_pattern | pattern */
IrId py_parse_patterns(PyParser *p) {
    uint32_t start = p->token.from;
    IrId first = parse_maybe_star(p), items = 0;
    if (!py_at(p, T_COMMA)) return lone_pattern(p, first);
    py_append(p, &items, first);
    while (py_accept(p, T_COMMA) && py_at_expression(p)) py_append(p, &items, parse_maybe_star(p));
    return PY_BUILD(p, MatchSequence, start, items, .bare = IR_TRUE);
}
