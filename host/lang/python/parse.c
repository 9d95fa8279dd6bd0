/* Where parsing starts, and its messages. */
#include "base/scan.h"
#include "base/unicode.h"
#include "lang/python/parser.h"

#include <stdio.h>

void py_expected(PyParser *p, const char *what) {
    ir_parser_expected(&p->base, py_token_span(p), what, 0);
}

void py_expected_token(PyParser *p, PyWord type, uint32_t opener) {
    char what[16];
    snprintf(what, sizeof what, "'%s'", ir_python.words[type]);
    ir_parser_expected(&p->base, py_token_span(p), what, opener);
}

PyCheckpoint py_checkpoint(const PyParser *p) {
    return (PyCheckpoint){p->token, p->last_end, p->brackets, ir_tree_mark(py_tree(p))};
}

void py_go_back(PyParser *p, const PyCheckpoint *checkpoint) {
    p->token = checkpoint->token;
    p->last_end = checkpoint->last_end;
    p->brackets = checkpoint->brackets;
    ir_tree_backtrack(py_tree(p), checkpoint->mark);
}

IrAtom py_number_atom(PyParser *p, int number) {
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    return ir_atoms_add(&py_tree(p)->atoms, IR_ATOM_NUMBER, ir_text(text));
}

IrId py_take_scalar(PyParser *p, IrAtom value) {
    IrId id = ir_parser_scalar(&p->base, py_token_span(p), value);
    py_next(p);
    return id;
}

/* After this the lexer may take the text to be UTF-8, and a NUL to be its end. It stays out
 * of line so that setjmp() does not concern its variables. */
[[gnu::noinline]] static void check_characters(PyParser *p) {
    const char *text = p->base.text, *end = text + p->base.source->span.to;
    for (const char *at = text + p->base.source->start; (at = ir_scan_ascii(at)) < end;) {
        IrSpan span = {(uint32_t)(at - text), (uint32_t)(at - text) + 1};
        int32_t c = ir_utf8_next(&at, end);
        if (!c) py_fail(p, span, "Python source cannot hold a NUL byte");
        if (c == IR_BAD_CHARACTER || ir_is_surrogate(c))
            py_fail(p, span,
                    "the byte 0x%02X is not UTF-8; if the file has another encoding, declare it on "
                    "the first line, as in '# coding: latin-1'",
                    (uint8_t)text[span.from]);
    }
}

static void check_features(PyParser *p, IrId body) {
    static const char features[] =
        "nested_scopes generators division absolute_import with_statement "
        "print_function unicode_literals barry_as_FLUFL generator_stop annotations";
    const IrTree *tree = py_tree(p);
    if (py_kind(p, body) == PY_Expr && PY(Expr, tree, body)->is_docstring)
        body = ir_next(tree, body);
    for (; py_is_future_import(tree, body); body = ir_next(tree, body))
        IR_EACH (alias, tree, PY(ImportFrom, tree, body)->names)
            if (!ir_words_have(features, ir_atom_text(tree, PY(alias, tree, alias)->name)))
                py_fail(p, py_span(p, alias), "__future__ has no such feature");
}

static IrId parse_module(PyParser *p) {
    IrId body = py_parse_lines(p, py_parse_statement);
    py_note_docstring(p, body);
    check_features(p, body);
    p->last_end = p->base.source->span.to;
    return PY_BUILD(p, Module, p->base.source->start, body);
}

static IrId parse_lone_expression(PyParser *p) {
    return py_at(p, T_YIELD) ? py_parse_value(p)
                             : py_parse_items(p, py_parse_star_named_expression);
}

static IrId parse_one_line(PyParser *p, IrId (*parse)(PyParser *)) {
    IrId id = parse(p);
    if (!py_at(p, T_NEWLINE)) py_expected(p, "an operator");
    py_next_line(p, p->token.to);
    return id;
}

static IrId parse_goal(PyParser *p, unsigned goal) {
    switch (goal) {
    case IR_GOAL_FILE: return parse_module(p);
    case IR_GOAL_EXPRESSION: return parse_one_line(p, parse_lone_expression);
    case IR_GOAL_STATEMENTS: return py_parse_lines(p, py_parse_statement);
    case PY_GOAL_HANDLERS: return py_parse_lines(p, py_parse_handler);
    case PY_GOAL_CASES: return py_parse_lines(p, py_parse_case);
    default: return parse_one_line(p, py_parse_patterns);
    }
}

static bool attempt(PyParser *p, unsigned goal, IrId *result) {
    if (setjmp(p->base.fail)) return false;
    check_characters(p);
    py_next_line(p, p->base.source->start);
    if (p->is_snippet) p->block = p->line; /* it may be indented as a whole */
    *result = parse_goal(p, goal);
    if (!py_at(p, T_END)) py_expected(p, "the end of the text");
    return true;
}

bool py_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
              IrId *result, IrError *error) {
    PyParser p = {.is_snippet = source->is_snippet, .step = ir_text("")};
    ir_parser_init(&p.base, tree, schema, source, error);
    bool parsed = attempt(&p, goal, result);
    if (parsed) ir_sources_find(&tree->sources, source->span.from)->indent = p.step;
    ir_buffer_free(&p.scratch);
    ir_buffer_free(&p.pieces);
    return parsed;
}
