/* The parameters of functions and lambdas, and type parameters. */
#include "lang/python/parser.h"

typedef struct {
    bool of_lambda;
    IrId items, vararg, kwarg;
    IrId star; /* its mark */
    bool has_slash, has_default, awaits_keyword;
} Parameters;

/* param: NAME [':' expression] */
static IrId parse_parameter(PyParser *p, Parameters *all, unsigned field) {
    uint32_t start = p->token.from;
    if (py_at(p, T_OPEN_PAREN))
        py_fail(p, py_token_span(p), PY_2 "a parameter can no longer unpack a tuple");
    IrAtom name = py_expect_name(p);
    IrId annotation = 0;
    if (!all->of_lambda && py_accept(p, T_COLON))
        annotation = field == PY_FIELD(arguments, vararg) ? py_parse_star_expression(p)
                                                          : py_parse_expression(p);
    IrId id = PY_BUILD(p, arg, start, name, annotation);
    py_append_as(p, &all->items, field, id);
    return id;
}

static IrId parse_mark(PyParser *p, Parameters *all) {
    IrId mark = py_take_scalar(p, py_atom(p, p->token.type));
    py_append_as(p, &all->items, PY_FIELD(arguments, marks), mark);
    return mark;
}

static void parse_slash(PyParser *p, Parameters *all) {
    if (!all->items || all->has_slash || all->star)
        py_fail(p, py_token_span(p), "'/' may stand only once, after a parameter and before '*'");
    IR_EACH (item, py_tree(p), all->items)
        if (py_kind(p, item) == PY_arg)
            ir_node(py_tree(p), item)->field = PY_FIELD(arguments, posonlyargs);
    all->has_slash = true;
    parse_mark(p, all);
}

static void parse_star(PyParser *p, Parameters *all) {
    if (all->star) py_fail(p, py_token_span(p), "'*' may stand only once among parameters");
    all->star = parse_mark(p, all);
    all->awaits_keyword = !py_at(p, T_NAME);
    if (!all->awaits_keyword) all->vararg = parse_parameter(p, all, PY_FIELD(arguments, vararg));
}

static void parse_positional(PyParser *p, Parameters *all) {
    bool is_run = py_at_run(p);
    IrId id = parse_parameter(p, all, PY_FIELD(arguments, args));
    if (py_accept(p, T_ASSIGN)) {
        py_append_as(p, &all->items, PY_FIELD(arguments, defaults), py_parse_expression(p));
        all->has_default = true;
    } else if (all->has_default && !is_run) {
        py_fail(p, py_span(p, id), "this parameter needs a default, since one before it has one");
    }
}

static void parse_keyword_only(PyParser *p, Parameters *all) {
    bool is_run = py_at_run(p);
    parse_parameter(p, all, PY_FIELD(arguments, kwonlyargs));
    all->awaits_keyword = false;
    if (is_run) return;
    IrId value = py_accept(p, T_ASSIGN)
                     ? py_parse_expression(p)
                     : ir_parser_scalar(&p->base, (IrSpan){p->last_end, p->last_end}, IR_NULL);
    py_append_as(p, &all->items, PY_FIELD(arguments, kw_defaults), value);
}

static void parse_item(PyParser *p, Parameters *all) {
    if (all->kwarg) py_fail(p, py_token_span(p), "no parameter can follow the one with '**'");
    if (py_at(p, T_POWER)) {
        parse_mark(p, all);
        all->kwarg = parse_parameter(p, all, PY_FIELD(arguments, kwarg));
    } else if (py_at(p, T_SLASH)) {
        parse_slash(p, all);
    } else if (py_at(p, T_STAR)) {
        parse_star(p, all);
    } else {
        (all->star ? parse_keyword_only : parse_positional)(p, all);
    }
}

/* A function's node includes the parentheses. */
IrId py_parse_parameters(PyParser *p, bool of_lambda) {
    PyWord closer = of_lambda ? T_COLON : T_CLOSE_PAREN;
    uint32_t start = of_lambda ? p->token.from : py_expect(p, T_OPEN_PAREN);
    Parameters all = {of_lambda};
    for (bool more = !py_at(p, closer); more; more = py_list_goes_on(p, closer))
        parse_item(p, &all);
    if (all.awaits_keyword)
        py_fail(p, py_span(p, all.star), "a named parameter must follow a bare '*'");
    if (!of_lambda) py_close(p, closer, start);
    return PY_BUILD(p, arguments, IR_MIN(start, p->last_end), all.items, .vararg = all.vararg,
                    .kwarg = all.kwarg, .bare = of_lambda);
}

/* type_param: NAME [':' expression] [default] | '*' NAME [default] | '**' NAME [default] */
static IrId parse_type_parameter(PyParser *p) {
    uint32_t start = p->token.from;
    PyKind kind = py_accept(p, T_STAR)    ? PY_TypeVarTuple
                  : py_accept(p, T_POWER) ? PY_ParamSpec
                                          : PY_TypeVar;
    IrAtom name = py_expect_name(p);
    IrId bound = kind == PY_TypeVar && py_accept(p, T_COLON) ? py_parse_expression(p) : 0,
         value = 0;
    if (py_accept(p, T_ASSIGN))
        value = kind == PY_TypeVarTuple ? py_parse_star_expression(p) : py_parse_expression(p);
    return kind == PY_TypeVar ? PY_BUILD(p, TypeVar, start, name, bound, value)
                              : PY_BUILD_AS(p, kind, ParamSpec, start, name, value);
}

/* ['[' ','.type_param+ [','] ']'] */
IrId py_parse_type_parameters(PyParser *p) {
    uint32_t opener = p->token.from;
    IrId first = 0;
    if (!py_accept(p, T_OPEN_BRACKET)) return 0;
    do py_append(p, &first, parse_type_parameter(p));
    while (py_list_goes_on(p, T_CLOSE_BRACKET));
    py_close(p, T_CLOSE_BRACKET, opener);
    return first;
}
