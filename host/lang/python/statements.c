/* Simple statements: those that may share a line. */
#include "lang/python/parser.h"

static bool at_end(const PyParser *p) { return py_at(p, T_NEWLINE) || py_at(p, T_SEMICOLON); }

/* Assignments. */

static bool is_single_target(const PyParser *p, IrId id) {
    PyKind kind = py_kind(p, id);
    return kind == PY_Name || kind == PY_Attribute || kind == PY_Subscript;
}

static void check_single_target(PyParser *p, IrId target, const char *statement) {
    if (!is_single_target(p, target))
        py_fail(p, py_span(p, target), "%s takes a name, an attribute or a subscript, not this %s",
                statement, ir_type_name(py_tree(p), target));
}

/* CPython's grammar commits to `(target)` as the whole of an annotated target. */
static bool starts_with_grouped_target(const PyParser *p, IrId id) {
    const IrTree *tree = py_tree(p);
    IrId start = id;
    while (!ir_has(tree, start, IR_GROUPED) &&
           (py_kind(p, start) == PY_Call ||
            (is_single_target(p, start) && py_kind(p, start) != PY_Name)))
        start = ir_slots(tree, start)[0];
    return start != id && ir_has(tree, start, IR_GROUPED) && is_single_target(p, start);
}

/* single_target ':' expression ['=' annotated_rhs] */
static IrId parse_annotated(PyParser *p, uint32_t start, IrId target) {
    check_single_target(p, target, "an annotation");
    if (starts_with_grouped_target(p, target))
        py_fail(p, py_span(p, target), "an annotated target cannot start with a name in brackets");
    py_next(p);
    IrId annotation = py_parse_expression(p),
         value = py_accept(p, T_ASSIGN) ? py_parse_value(p) : 0;
    bool simple = py_kind(p, target) == PY_Name && !ir_has(py_tree(p), target, IR_GROUPED);
    return PY_BUILD(p, AnnAssign, start, target, annotation, value, simple);
}

/* single_target augassign annotated_rhs */
static IrId parse_augmented(PyParser *p, uint32_t start, IrId target) {
    check_single_target(p, target, "an augmented assignment");
    PyWord op = py_words[p->token.type].op;
    py_next(p);
    IrId value = py_parse_value(p);
    return PY_BUILD(p, AugAssign, start, target, py_atom(p, op), value);
}

/* (star_targets '=')+ annotated_rhs */
static IrId parse_assignment(PyParser *p, uint32_t start, IrId value) {
    IrId targets = 0;
    for (; py_accept(p, T_ASSIGN); value = py_parse_value(p)) {
        py_check_target(p, value, false);
        py_append(p, &targets, value);
    }
    return PY_BUILD(p, Assign, start, targets, value);
}

static void refuse_old_statement(PyParser *p, IrId value) {
    IrAtom name = py_kind(p, value) == PY_Name ? PY(Name, py_tree(p), value)->id : IR_ABSENT;
    if (py_at_expression(p) && (name == py_atom(p, T_PRINT) || name == py_atom(p, T_EXEC)))
        py_fail(p, py_span(p, value), PY_2 "%s is now a function, and needs parentheses",
                ir_atom_text(py_tree(p), name).data);
}

static IrId parse_expression_statement(PyParser *p) {
    uint32_t start = p->token.from;
    IrId first = py_parse_value(p);
    if (py_at(p, T_ASSIGN)) return parse_assignment(p, start, first);
    if (py_at(p, T_COLON)) return parse_annotated(p, start, first);
    if (py_is_augmenting(p->token.type)) return parse_augmented(p, start, first);
    if (!at_end(p)) refuse_old_statement(p, first);
    return PY_BUILD(p, Expr, start, first);
}

/* type_alias: "type" NAME [type_params] '=' expression */
static IrId parse_type_alias(PyParser *p) {
    uint32_t start = py_expect(p, T_NAME);
    IrId name = py_parse_name(p), parameters = py_parse_type_parameters(p);
    py_expect(p, T_ASSIGN);
    IrId value = py_parse_expression(p);
    return PY_BUILD(p, TypeAlias, start, name, parameters, value);
}

/* Imports. */

/* dotted_name: '.'.NAME+ */
static IrAtom parse_dotted_name(PyParser *p) {
    IrAtom name = py_expect_name(p);
    if (!py_at(p, T_DOT)) return name;
    ir_buffer_text(&p->pieces, ir_atom_text(py_tree(p), name));
    while (py_accept(p, T_DOT)) {
        ir_buffer_char(&p->pieces, '.');
        ir_buffer_text(&p->pieces, ir_atom_text(py_tree(p), py_expect_name(p)));
    }
    name = ir_string(py_tree(p), ir_buffer_view(&p->pieces));
    p->pieces.length = 0;
    return name;
}

static IrId parse_alias(PyParser *p, bool is_dotted) {
    uint32_t start = p->token.from;
    IrAtom name = is_dotted ? parse_dotted_name(p) : py_expect_name(p);
    IrAtom asname = py_accept(p, T_AS) ? py_expect_name(p) : IR_ABSENT;
    return PY_BUILD(p, alias, start, name, asname);
}

/* import_name: 'import' ','.(dotted_name ['as' NAME])+ */
static IrId parse_import(PyParser *p) {
    uint32_t start = py_expect(p, T_IMPORT);
    IrId names = 0;
    do py_append(p, &names, parse_alias(p, true));
    while (py_accept(p, T_COMMA));
    return PY_BUILD(p, Import, start, names);
}

/* import_from_targets: '(' import_from_as_names [','] ')' | import_from_as_names | '*' */
static IrId parse_imported_names(PyParser *p) {
    uint32_t start = p->token.from;
    IrId names = 0;
    if (py_accept(p, T_STAR)) {
        py_append(p, &names, PY_BUILD(p, alias, start, py_atom(p, T_STAR)));
        return names;
    }
    bool parenthesized = py_accept(p, T_OPEN_PAREN);
    do py_append(p, &names, parse_alias(p, false));
    while (py_list_goes_on(p, parenthesized ? T_CLOSE_PAREN : T_END));
    if (parenthesized) py_close(p, T_CLOSE_PAREN, start);
    return names;
}

/* import_from: 'from' ('.' | '...')* [dotted_name] 'import' import_from_targets */
static IrId parse_import_from(PyParser *p) {
    uint32_t start = py_expect(p, T_FROM);
    int level = 0;
    for (; py_at(p, T_DOT) || py_at(p, T_ELLIPSIS); py_next(p)) level += py_at(p, T_DOT) ? 1 : 3;
    IrAtom module = level && py_at(p, T_IMPORT) ? IR_ABSENT : parse_dotted_name(p);
    py_expect(p, T_IMPORT);
    bool parenthesized = py_at(p, T_OPEN_PAREN);
    IrId names = parse_imported_names(p);
    return PY_BUILD(p, ImportFrom, start, module, names, py_number_atom(p, level), parenthesized);
}

/* The rest. */

/* return_stmt: 'return' [star_expressions] */
static IrId parse_return(PyParser *p) {
    uint32_t start = py_expect(p, T_RETURN);
    IrId value = at_end(p) ? 0 : py_parse_items(p, py_parse_star_expression);
    return PY_BUILD(p, Return, start, value);
}

/* raise_stmt: 'raise' [expression ['from' expression]] */
static IrId parse_raise(PyParser *p) {
    uint32_t start = py_expect(p, T_RAISE);
    IrId exc = at_end(p) ? 0 : py_parse_expression(p);
    if (py_at(p, T_COMMA)) py_fail(p, py_token_span(p), PY_2 "'raise E, x' is now 'raise E(x)'");
    IrId cause = py_accept(p, T_FROM) ? py_parse_expression(p) : 0;
    return PY_BUILD(p, Raise, start, exc, cause);
}

/* assert_stmt: 'assert' expression [',' expression] */
static IrId parse_assert(PyParser *p) {
    uint32_t start = py_expect(p, T_ASSERT);
    IrId test = py_parse_expression(p), msg = py_accept(p, T_COMMA) ? py_parse_expression(p) : 0;
    return PY_BUILD(p, Assert, start, test, msg);
}

/* del_stmt: 'del' ','.del_target+ [','] */
static IrId parse_delete(PyParser *p) {
    uint32_t start = py_expect(p, T_DEL);
    IrId targets = 0;
    do {
        IrId target = py_parse_star_expression(p);
        py_check_target(p, target, true);
        py_append(p, &targets, target);
    } while (py_accept(p, T_COMMA) && !at_end(p));
    return PY_BUILD(p, Delete, start, targets);
}

/* ('global' | 'nonlocal') ','.NAME+ */
static IrId parse_declaration(PyParser *p, PyKind kind) {
    uint32_t start = py_expect(p, p->token.type);
    IrId names = 0;
    do {
        IrSpan span = py_token_span(p);
        py_append(p, &names, ir_parser_scalar(&p->base, span, py_expect_name(p)));
    } while (py_accept(p, T_COMMA));
    return PY_BUILD_AS(p, kind, Global, start, names);
}

static IrId parse_keyword_alone(PyParser *p, PyKind kind) {
    uint32_t start = py_expect(p, p->token.type);
    return PY_BUILD_AS(p, kind, Pass, start);
}

static IrId parse_simple_statement(PyParser *p) {
    switch (p->token.type) {
    case T_RETURN: return parse_return(p);
    case T_IMPORT: return parse_import(p);
    case T_FROM: return parse_import_from(p);
    case T_RAISE: return parse_raise(p);
    case T_ASSERT: return parse_assert(p);
    case T_DEL: return parse_delete(p);
    case T_GLOBAL: return parse_declaration(p, PY_Global);
    case T_NONLOCAL: return parse_declaration(p, PY_Nonlocal);
    case T_PASS: return parse_keyword_alone(p, PY_Pass);
    case T_BREAK: return parse_keyword_alone(p, PY_Break);
    case T_CONTINUE: return parse_keyword_alone(p, PY_Continue);
    default:
        if (py_at_name(p, T_TYPE) && py_peek(p).type == T_NAME) return parse_type_alias(p);
        if (!py_at_expression(p) && !py_at(p, T_YIELD)) py_expected(p, "a statement");
        return parse_expression_statement(p);
    }
}

/* simple_stmts: ';'.simple_stmt+ [';'] NEWLINE */
void py_parse_simple_statements(PyParser *p, IrId *first) {
    for (;;) {
        py_append(p, first, parse_simple_statement(p));
        if (!py_at(p, T_SEMICOLON)) break;
        ir_parser_trivia(&p->base, (IrTrivia){py_token_span(p), IR_FILLER});
        py_next(p);
        if (py_at(p, T_NEWLINE)) break;
    }
    if (!py_at(p, T_NEWLINE)) py_expected(p, "the end of the statement");
    py_next_line(p, p->token.to);
}
