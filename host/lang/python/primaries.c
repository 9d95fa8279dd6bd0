/* Atoms, displays and comprehensions, and the calls, subscripts and attributes that follow them. */
#include "lang/python/parser.h"

IrId py_parse_name(PyParser *p) {
    uint32_t start = p->token.from;
    IrAtom name = py_expect_name(p);
    return PY_BUILD(p, Name, start, name, IR_LAZY);
}

static IrId parse_constant(PyParser *p, IrAtom value, PyWord kind) {
    uint32_t start = p->token.from;
    py_next(p);
    return PY_BUILD(p, Constant, start, value, py_atom(p, kind), IR_LAZY);
}

/* Comprehensions. */

static bool at_for(const PyParser *p) { return py_at(p, T_FOR) || py_at(p, T_ASYNC); }

/* for_if_clause: ['async'] 'for' star_targets 'in' disjunction ('if' disjunction)* */
static IrId parse_clause(PyParser *p) {
    uint32_t start = p->token.from;
    bool is_async = py_accept(p, T_ASYNC);
    py_expect(p, T_FOR);
    IrId target = py_parse_items(p, py_parse_star_target), ifs = 0;
    py_expect(p, T_IN);
    IrId iter = py_parse_operators(p, PY_OR);
    while (py_accept(p, T_IF)) py_append(p, &ifs, py_parse_operators(p, PY_OR));
    return PY_BUILD(p, comprehension, start, target, iter, ifs, is_async);
}

static IrId parse_clauses(PyParser *p, IrId element) {
    IrId first = 0;
    py_refuse_starred(p, element);
    while (at_for(p)) py_append(p, &first, parse_clause(p));
    return first;
}

static IrId parse_comprehension(PyParser *p, PyKind kind, uint32_t start, IrId elt, PyWord closer) {
    IrId generators = parse_clauses(p, elt);
    py_close(p, closer, start);
    return PY_BUILD_AS(p, kind, ListComp, start, elt, generators);
}

/* Displays. */

/* The elements of a list, tuple or set whose first is read, and its closing bracket. */
static IrId parse_elements(PyParser *p, uint32_t start, IrId first, PyWord closer) {
    IrId items = 0;
    if (first) py_append(p, &items, first);
    while (first && py_list_goes_on(p, closer))
        py_append(p, &items, py_parse_star_named_expression(p));
    py_close(p, closer, start);
    return items;
}

/* tuple | group | genexp */
static IrId parse_parenthesized(PyParser *p) {
    uint32_t start = py_expect(p, T_OPEN_PAREN);
    bool yields = py_at(p, T_YIELD);
    IrId first = yields                    ? py_parse_value(p)
                 : py_at(p, T_CLOSE_PAREN) ? 0
                                           : py_parse_star_named_expression(p);
    if (!yields && at_for(p))
        return parse_comprehension(p, PY_GeneratorExp, start, first, T_CLOSE_PAREN);
    if (!yields && (!first || py_at(p, T_COMMA))) {
        IrId items = parse_elements(p, start, first, T_CLOSE_PAREN);
        return PY_BUILD(p, Tuple, start, items, IR_LAZY);
    }
    py_close(p, T_CLOSE_PAREN, start);
    py_refuse_starred(p, first);
    ir_parser_group(&p->base, first, (IrSpan){start, p->last_end});
    return first;
}

/* list | listcomp */
static IrId parse_list(PyParser *p) {
    uint32_t start = py_expect(p, T_OPEN_BRACKET);
    IrId first = py_at(p, T_CLOSE_BRACKET) ? 0 : py_parse_star_named_expression(p);
    if (at_for(p)) return parse_comprehension(p, PY_ListComp, start, first, T_CLOSE_BRACKET);
    IrId items = parse_elements(p, start, first, T_CLOSE_BRACKET);
    return PY_BUILD(p, List, start, items, IR_LAZY);
}

/* double_starred_kvpair: '**' bitwise_or | expression ':' expression */
static void parse_entry(PyParser *p, IrId *items) {
    bool is_run = py_at_run(p), unpacks = py_at(p, T_POWER);
    py_append(p, items, unpacks ? py_take_scalar(p, IR_NULL) : py_parse_expression(p));
    if (is_run) return;
    if (!unpacks) py_expect(p, T_COLON);
    py_append_as(p, items, PY_FIELD(Dict, values),
                 unpacks ? py_parse_operators(p, PY_BIT_OR) : py_parse_expression(p));
}

/* `items` are the entries that are read. */
static IrId parse_dict(PyParser *p, uint32_t start, IrId items) {
    if (!items && !py_at(p, T_CLOSE_BRACE)) parse_entry(p, &items);
    while (items && py_list_goes_on(p, T_CLOSE_BRACE)) parse_entry(p, &items);
    py_close(p, T_CLOSE_BRACE, start);
    return PY_BUILD(p, Dict, start, items);
}

/* After the first key and its colon. */
static IrId parse_keyed(PyParser *p, uint32_t start, IrId key) {
    py_refuse_starred(p, key);
    if (py_kind(p, key) == PY_NamedExpr && !ir_has(py_tree(p), key, IR_GROUPED))
        py_fail(p, py_span(p, key), "as a key, ':=' needs parentheses");
    IrId value = py_parse_expression(p), items = 0;
    if (at_for(p)) {
        IrId generators = parse_clauses(p, value);
        py_close(p, T_CLOSE_BRACE, start);
        return PY_BUILD(p, DictComp, start, key, value, generators);
    }
    py_append(p, &items, key);
    py_append_as(p, &items, PY_FIELD(Dict, values), value);
    return parse_dict(p, start, items);
}

/* In a snippet, whether the `$$$NAME,` that starts some braces has an entry of a dict after it. */
static bool run_starts_dict(PyParser *p) {
    PyCheckpoint start = py_checkpoint(p);
    py_next(p);
    bool is_dict = py_list_goes_on(p, T_CLOSE_BRACE) &&
                   (py_at(p, T_POWER) || (py_parse_star_named_expression(p) && py_at(p, T_COLON)));
    py_go_back(p, &start);
    return is_dict;
}

/* dict | set | dictcomp | setcomp */
static IrId parse_braces(PyParser *p) {
    uint32_t start = py_expect(p, T_OPEN_BRACE);
    if (py_at(p, T_CLOSE_BRACE) || py_at(p, T_POWER) || (py_at_run(p) && run_starts_dict(p)))
        return parse_dict(p, start, 0);
    IrId first = py_parse_star_named_expression(p);
    if (py_accept(p, T_COLON)) return parse_keyed(p, start, first);
    if (at_for(p)) return parse_comprehension(p, PY_SetComp, start, first, T_CLOSE_BRACE);
    IrId items = parse_elements(p, start, first, T_CLOSE_BRACE);
    return PY_BUILD(p, Set, start, items);
}

IrId py_parse_atom(PyParser *p) {
    switch (p->token.type) {
    case T_NAME: return py_parse_name(p);
    case T_STRING: return py_parse_strings(p);
    case T_NUMBER:
        return parse_constant(p, IR_LAZY,
                              (p->base.text[p->token.to - 1] | 32) == 'j' ? T_KIND_COMPLEX : T_END);
    case T_NONE: return parse_constant(p, IR_NULL, T_END);
    case T_TRUE: return parse_constant(p, IR_TRUE, T_END);
    case T_FALSE: return parse_constant(p, IR_FALSE, T_END);
    case T_ELLIPSIS: return parse_constant(p, IR_NULL, T_KIND_ELLIPSIS);
    case T_OPEN_PAREN: return parse_parenthesized(p);
    case T_OPEN_BRACKET: return parse_list(p);
    case T_OPEN_BRACE: return parse_braces(p);
    default: py_expected(p, "an expression");
    }
}

/* Calls. */

/* Most names touch the token after them, which spares them the look ahead. */
static bool at_keyword(PyParser *p) {
    char next = p->base.text[p->token.to];
    return py_at(p, T_NAME) && next != ',' && next != ')' && next != '.' && next != '(' &&
           py_peek(p).type == T_ASSIGN;
}

/* starred_expression | '**' expression | NAME '=' expression | named_expression */
static IrId parse_argument(PyParser *p) {
    uint32_t start = p->token.from;
    IrAtom name = IR_ABSENT;
    if (py_at(p, T_STAR)) return py_parse_starred_expression(p);
    if (at_keyword(p)) {
        name = py_expect_name(p);
    } else if (!py_at(p, T_POWER)) {
        return py_parse_named_expression(p);
    }
    py_next(p);
    IrId value = py_parse_expression(p);
    return PY_BUILD(p, keyword, start, name, value);
}

static IrId parse_bare_generator(PyParser *p, uint32_t start, IrId elt, bool may_stand) {
    IrId generators = parse_clauses(p, elt);
    if (!may_stand || py_at(p, T_COMMA))
        py_fail(p, ((IrSpan){start, p->last_end}),
                "a generator needs parentheses unless it is the only argument of a call");
    return PY_BUILD(p, GeneratorExp, start, elt, generators, .bare = IR_TRUE);
}

IrId py_parse_arguments(PyParser *p, bool of_call) {
    uint32_t opener = py_expect(p, T_OPEN_PAREN);
    unsigned field = of_call ? PY_FIELD(Call, args) : PY_FIELD(ClassDef, bases);
    IrId items = 0;
    bool has_keyword = false, has_mapping = false;
    for (bool more = !py_at(p, T_CLOSE_PAREN); more; more = py_list_goes_on(p, T_CLOSE_PAREN)) {
        uint32_t start = p->token.from;
        bool is_run = py_at_run(p);
        IrId item = parse_argument(p);
        bool is_keyword = py_kind(p, item) == PY_keyword;
        if (!is_keyword && at_for(p))
            item = parse_bare_generator(p, start, item, of_call && !items);
        if (!is_keyword && !is_run && (py_kind(p, item) == PY_Starred ? has_mapping : has_keyword))
            py_fail(p, py_span(p, item), "a positional argument cannot follow a keyword argument");
        has_keyword |= is_keyword;
        has_mapping |= is_keyword && !PY(keyword, py_tree(p), item)->arg;
        py_append_as(p, &items, field + is_keyword, item);
    }
    py_close(p, T_CLOSE_PAREN, opener);
    return items;
}

/* Subscripts. */

static IrId parse_bound(PyParser *p) { return py_at_expression(p) ? py_parse_expression(p) : 0; }

/* slice: [expression] ':' [expression] [':' [expression]] | named_expression */
static IrId parse_slice(PyParser *p) {
    if (py_at(p, T_STAR)) return py_parse_starred_expression(p);
    uint32_t start = p->token.from;
    IrId lower = py_at(p, T_COLON) ? 0 : py_parse_named_expression(p);
    if (!py_accept(p, T_COLON)) return lower;
    if (py_kind(p, lower) == PY_NamedExpr && !ir_has(py_tree(p), lower, IR_GROUPED))
        py_fail(p, py_span(p, lower), "in a slice, ':=' needs parentheses");
    IrId upper = parse_bound(p);
    bool has_colon = py_accept(p, T_COLON);
    IrId step = has_colon ? parse_bound(p) : 0;
    return PY_BUILD(p, Slice, start, lower, upper, step, has_colon && !step);
}

/* slices: slice !',' | ','.(slice | starred_expression)+ [','] */
static IrId parse_slices(PyParser *p) {
    uint32_t start = p->token.from;
    IrId first = parse_slice(p), items = 0;
    if (!py_at(p, T_COMMA) && py_kind(p, first) != PY_Starred) return first;
    py_append(p, &items, first);
    while (py_list_goes_on(p, T_CLOSE_BRACKET)) py_append(p, &items, parse_slice(p));
    return PY_BUILD(p, Tuple, start, items, IR_LAZY, .bare = IR_TRUE);
}

/* primary: atom ('.' NAME | '(' [arguments] ')' | '[' slices ']')* */
IrId py_parse_primary(PyParser *p) {
    uint32_t start = p->token.from;
    for (IrId id = py_parse_atom(p);;) {
        if (py_accept(p, T_DOT)) {
            IrAtom name = py_expect_name(p);
            id = PY_BUILD(p, Attribute, start, id, name, IR_LAZY);
        } else if (py_at(p, T_OPEN_PAREN)) {
            IrId args = py_parse_arguments(p, true);
            id = PY_BUILD(p, Call, start, id, args);
        } else if (py_at(p, T_OPEN_BRACKET)) {
            uint32_t opener = py_expect(p, T_OPEN_BRACKET);
            IrId slice = parse_slices(p);
            py_close(p, T_CLOSE_BRACKET, opener);
            id = PY_BUILD(p, Subscript, start, id, slice, IR_LAZY);
        } else {
            return id;
        }
    }
}
