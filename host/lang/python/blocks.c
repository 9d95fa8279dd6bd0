/* Indentation, and compound statements.
 *
 * The text of a compound statement is more than CPython's position for it: it has its decorators,
 * and the comments that end its last suite. See py_location(). */
#include "ir/trivia.h"
#include "lang/python/parser.h"

/* Blocks. */

/* Whether the current line is indented less (-1), alike (0) or more (1) than the block. */
static int compare_indent(PyParser *p) {
    if (py_at(p, T_END)) return -1;
    int order = (p->line.wide > p->block.wide) - (p->line.wide < p->block.wide);
    if (order >= 0 &&
        order != (p->line.narrow > p->block.narrow) - (p->line.narrow < p->block.narrow))
        py_fail(p, py_token_span(p),
                "tabs and spaces are mixed so that the indentation depends on the width of a tab");
    return order;
}

static bool at_clause(PyParser *p, PyWord keyword) {
    return py_at(p, keyword) && !compare_indent(p);
}

IrId py_parse_lines(PyParser *p, void (*parse_line)(PyParser *, IrId *first)) {
    IrId first = 0;
    int order;
    while (!(order = compare_indent(p))) parse_line(p, &first);
    if (order > 0)
        py_fail(p, py_token_span(p), "%s",
                py_is_compound(py_kind(p, ir_last(py_tree(p), first)))
                    ? "this line is not indented like any block around it"
                    : "this line is indented, but no block starts here");
    return first;
}

/* Only blocks tell a file's step: its other lines may be aligned with anything. */
static void vote_for_step(PyParser *p) {
    uint32_t length = p->line.narrow - p->block.narrow;
    if (length > p->token.from - p->last_end) return;
    IrText step = {p->base.text + p->token.from - length, length};
    if (strspn(step.data, " \t") != length) return;
    if (!p->step_lead) p->step = step;
    p->step_lead = ir_text_equals(step, p->step) ? p->step_lead + 1 : p->step_lead - 1;
}

/* ':' NEWLINE INDENT line+ DEDENT */
static IrId parse_indented(PyParser *p, void (*parse_line)(PyParser *, IrId *first)) {
    if (!py_at(p, T_NEWLINE)) py_expected(p, "the end of the line");
    py_next_line(p, p->token.to);
    if (compare_indent(p) <= 0) py_expected(p, "an indented block");
    if (++p->blocks > PY_BLOCK_LIMIT)
        py_fail(p, py_token_span(p), "nested too deeply: Python's limit is %d blocks",
                PY_BLOCK_LIMIT);
    vote_for_step(p);
    PyIndent outer = p->block;
    p->block = p->line;
    IrId first = py_parse_lines(p, parse_line);
    p->block = outer;
    p->blocks--;
    return first;
}

static void end_suite(PyParser *p, IrId first) {
    IrSpan items = {py_span(p, first).from, py_span(p, ir_last(py_tree(p), first)).to};
    p->last_end = ir_block_end(py_tree(p), items);
}

/* ':' block */
static IrId parse_suite(PyParser *p) {
    IrId first = 0;
    py_expect(p, T_COLON);
    if (py_at(p, T_NEWLINE)) first = parse_indented(p, py_parse_statement);
    else py_parse_simple_statements(p, &first);
    end_suite(p, first);
    return first;
}

static IrId parse_optional_suite(PyParser *p, PyWord keyword) {
    if (!at_clause(p, keyword)) return 0;
    py_next(p);
    return parse_suite(p);
}

/* Looking ahead. */

static void skip_token(PyParser *p) {
    if (py_at(p, T_STRING)) py_parse_strings(p);
    else py_next(p);
}

/* No line that starts with a name ends in a colon, unless it starts a `match`. */
static bool at_match(PyParser *p) {
    if (!py_at_name(p, T_MATCH)) return false;
    PyCheckpoint start = py_checkpoint(p);
    bool after_colon = false;
    for (; !py_at(p, T_NEWLINE) && !py_at(p, T_END); skip_token(p)) after_colon = py_at(p, T_COLON);
    py_go_back(p, &start);
    return after_colon;
}

/* Whether the parentheses after `with` hold its items, rather than start an expression. */
static bool at_parenthesized_items(PyParser *p) {
    if (!py_at(p, T_OPEN_PAREN)) return false;
    PyCheckpoint start = py_checkpoint(p);
    py_next(p);
    bool are_items = !py_at(p, T_CLOSE_PAREN);
    for (PyWord last = T_COMMA; p->brackets && !py_at(p, T_END); skip_token(p)) {
        if (p->brackets == 1 && (py_at(p, T_FOR) || py_at(p, T_YIELD) || py_at(p, T_WALRUS) ||
                                 (py_at(p, T_STAR) && last == T_COMMA)))
            are_items = false;
        last = p->token.type;
    }
    are_items = are_items && py_peek(p).type == T_COLON;
    py_go_back(p, &start);
    return are_items;
}

/* Statements. */

/* if_stmt: 'if' named_expression suite ('elif' named_expression suite)* ['else' suite]
 * Each `elif` is a child of the one before, but a long chain must not recurse. */
static IrId parse_if(PyParser *p) {
    IrTree *tree = py_tree(p);
    IrId first = 0, last = 0;
    do {
        uint32_t start = py_expect(p, p->token.type);
        IrId test = py_parse_named_expression(p), body = parse_suite(p);
        IrId orelse = parse_optional_suite(p, T_ELSE);
        IrId id = PY_BUILD(p, If, start, test, body, orelse, .is_elif = last != 0);
        if (last) {
            ir_link(tree, last, PY_FIELD(If, orelse), id, 0);
            PY(If, tree, last)->has_elif = IR_TRUE;
        }
        first = first ? first : id;
        last = id;
    } while (!PY(If, tree, last)->orelse && at_clause(p, T_ELIF));
    for (IrId id = last; id; id = ir_parent(tree, id)) ir_node(tree, id)->span.to = p->last_end;
    return first;
}

/* while_stmt: 'while' named_expression suite ['else' suite] */
static IrId parse_while(PyParser *p) {
    uint32_t start = py_expect(p, T_WHILE);
    IrId test = py_parse_named_expression(p), body = parse_suite(p);
    IrId orelse = parse_optional_suite(p, T_ELSE);
    return PY_BUILD(p, While, start, test, body, orelse);
}

/* for_stmt: 'for' star_targets 'in' star_expressions suite ['else' suite] */
static IrId parse_for(PyParser *p, uint32_t start, PyKind kind) {
    py_expect(p, T_FOR);
    IrId target = py_parse_items(p, py_parse_star_target);
    py_expect(p, T_IN);
    IrId iter = py_parse_items(p, py_parse_star_expression), body = parse_suite(p);
    IrId orelse = parse_optional_suite(p, T_ELSE);
    return PY_BUILD_AS(p, kind, For, start, target, iter, body, orelse);
}

/* with_item: expression ['as' star_target] */
static IrId parse_with_item(PyParser *p) {
    uint32_t start = p->token.from;
    IrId value = py_parse_expression(p), target = py_accept(p, T_AS) ? py_parse_star_target(p) : 0;
    return PY_BUILD(p, withitem, start, value, target);
}

/* with_stmt: 'with' ('(' ','.with_item+ [','] ')' | ','.with_item+) suite */
static IrId parse_with(PyParser *p, uint32_t start, PyKind kind) {
    py_expect(p, T_WITH);
    uint32_t opener = at_parenthesized_items(p) ? py_expect(p, T_OPEN_PAREN) : 0;
    IrId items = 0;
    do py_append(p, &items, parse_with_item(p));
    while (py_list_goes_on(p, opener ? T_CLOSE_PAREN : T_END));
    if (opener) py_close(p, T_CLOSE_PAREN, opener);
    IrId body = parse_suite(p);
    return PY_BUILD_AS(p, kind, With, start, items, body, opener != 0);
}

/* A snippet's `$$$NAME` on a line of its own, in the place of cases. */
static IrId parse_run_of_cases(PyParser *p) {
    IrId id = ir_node_new(py_tree(p), &p->base.schema->types[PY_match_case], py_token_span(p));
    py_next(p);
    if (!py_at(p, T_NEWLINE)) py_expected(p, "the end of the line");
    py_next_line(p, p->token.to);
    return id;
}

/* except_block: 'except' ['*'] [expression 'as' NAME | expressions] suite */
void py_parse_handler(PyParser *p, IrId *first) {
    uint32_t start = py_expect(p, T_EXCEPT);
    bool is_star = py_accept(p, T_STAR);
    IrId type = !is_star && py_at(p, T_COLON) ? 0 : py_parse_items(p, py_parse_expression);
    if (py_at(p, T_AS) && py_kind(p, type) == PY_Tuple && PY(Tuple, py_tree(p), type)->bare)
        py_fail(p, py_span(p, type), "before 'as', several exception types need parentheses");
    if (*first && is_star != PY(ExceptHandler, py_tree(p), *first)->is_star)
        py_fail(p, ((IrSpan){start, p->last_end}),
                "a 'try' cannot have both 'except' and 'except*'");
    IrAtom name = py_accept(p, T_AS) ? py_expect_name(p) : IR_ABSENT;
    IrId body = parse_suite(p);
    py_append(p, first, PY_BUILD(p, ExceptHandler, start, type, name, body, is_star));
}

/* try_stmt: 'try' suite (except_block+ ['else' suite] ['finally' suite] | 'finally' suite) */
static IrId parse_try(PyParser *p) {
    uint32_t start = py_expect(p, T_TRY);
    IrId body = parse_suite(p), handlers = 0;
    while (at_clause(p, T_EXCEPT)) py_parse_handler(p, &handlers);
    IrId orelse = handlers ? parse_optional_suite(p, T_ELSE) : 0;
    IrId finalbody = parse_optional_suite(p, T_FINALLY);
    if (!handlers && !finalbody) py_expected(p, "'except' or 'finally'");
    bool is_star = handlers && PY(ExceptHandler, py_tree(p), handlers)->is_star;
    return PY_BUILD_AS(p, is_star ? PY_TryStar : PY_Try, Try, start, body, handlers, orelse,
                       finalbody);
}

/* case_block: "case" patterns ['if' named_expression] suite */
void py_parse_case(PyParser *p, IrId *first) {
    if (py_at_run(p) && p->blocks) {
        py_append(p, first, parse_run_of_cases(p));
        return;
    }
    if (!py_at_name(p, T_CASE)) py_expected(p, "'case'");
    uint32_t start = py_expect(p, T_NAME);
    IrId pattern = py_parse_patterns(p);
    IrId guard = py_accept(p, T_IF) ? py_parse_named_expression(p) : 0, body = parse_suite(p);
    py_append(p, first, PY_BUILD(p, match_case, start, pattern, guard, body));
}

/* match_stmt: "match" subject_expr ':' NEWLINE INDENT case_block+ DEDENT */
static IrId parse_match(PyParser *p) {
    uint32_t start = py_expect(p, T_NAME);
    IrId subject = py_parse_items(p, py_parse_star_named_expression);
    py_refuse_starred(p, subject);
    py_expect(p, T_COLON);
    IrId cases = parse_indented(p, py_parse_case);
    end_suite(p, cases);
    return PY_BUILD(p, Match, start, subject, cases);
}

/* Definitions. */

void py_note_docstring(PyParser *p, IrId body) {
    IrTree *tree = py_tree(p);
    if (py_kind(p, body) == PY_Expr && py_is_string(tree, PY(Expr, tree, body)->value))
        PY(Expr, tree, body)->is_docstring = IR_TRUE;
}

/* function_def_raw: 'def' NAME [type_params] '(' [params] ')' ['->' expression] suite */
static IrId parse_function(PyParser *p, uint32_t start, IrId decorators, PyKind kind) {
    py_expect(p, T_DEF);
    IrAtom name = py_expect_name(p);
    IrId type_params = py_parse_type_parameters(p), args = py_parse_parameters(p, false);
    IrId returns = py_accept(p, T_ARROW) ? py_parse_expression(p) : 0, body = parse_suite(p);
    py_note_docstring(p, body);
    return PY_BUILD_AS(p, kind, FunctionDef, start, name, decorators, .type_params = type_params,
                       args, returns, body);
}

/* class_def_raw: 'class' NAME [type_params] ['(' [arguments] ')'] suite */
static IrId parse_class(PyParser *p, uint32_t start, IrId decorators) {
    py_expect(p, T_CLASS);
    IrAtom name = py_expect_name(p);
    IrId type_params = py_parse_type_parameters(p);
    bool parenthesized = py_at(p, T_OPEN_PAREN);
    IrId bases = parenthesized ? py_parse_arguments(p, false) : 0, body = parse_suite(p);
    py_note_docstring(p, body);
    return PY_BUILD(p, ClassDef, start, name, decorators, .type_params = type_params, bases,
                    .body = body, parenthesized && !bases);
}

/* ('@' named_expression NEWLINE)* (function_def_raw | class_def_raw) */
static IrId parse_definition(PyParser *p) {
    uint32_t start = p->token.from;
    IrId decorators = 0;
    while (py_at(p, T_AT)) {
        py_append_as(p, &decorators, PY_FIELD(FunctionDef, marks),
                     py_take_scalar(p, py_atom(p, T_AT)));
        py_append(p, &decorators, py_parse_named_expression(p));
        if (!py_at(p, T_NEWLINE)) py_expected(p, "the end of the line");
        py_next_line(p, p->token.to);
        if (compare_indent(p)) py_expected(p, "a definition that is indented like its decorator");
    }
    if (py_at(p, T_CLASS)) return parse_class(p, start, decorators);
    return parse_function(p, start, decorators,
                          py_accept(p, T_ASYNC) ? PY_AsyncFunctionDef : PY_FunctionDef);
}

static IrId parse_async(PyParser *p) {
    uint32_t start = py_expect(p, T_ASYNC);
    if (py_at(p, T_FOR)) return parse_for(p, start, PY_AsyncFor);
    if (py_at(p, T_WITH)) return parse_with(p, start, PY_AsyncWith);
    if (!py_at(p, T_DEF)) py_expected(p, "'def', 'for' or 'with' after 'async'");
    return parse_function(p, start, 0, PY_AsyncFunctionDef);
}

/* Returns 0 if no compound statement starts here. */
static IrId parse_compound(PyParser *p) {
    switch (p->token.type) {
    case T_IF: return parse_if(p);
    case T_WHILE: return parse_while(p);
    case T_FOR: return parse_for(p, p->token.from, PY_For);
    case T_WITH: return parse_with(p, p->token.from, PY_With);
    case T_TRY: return parse_try(p);
    case T_ASYNC: return parse_async(p);
    case T_AT:
    case T_DEF:
    case T_CLASS: return parse_definition(p);
    default: return at_match(p) ? parse_match(p) : 0;
    }
}

void py_parse_statement(PyParser *p, IrId *first) {
    IrId compound = parse_compound(p);
    if (compound) py_append(p, first, compound);
    else py_parse_simple_statements(p, first);
}
