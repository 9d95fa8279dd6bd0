#include "lang/python/nodes.h"
#include "lang/python/text.h"

static const char *const categories[] = {"Statement", "Expression", "Pattern", "TypeParameter",
                                         "Loop",      "Function",   nullptr};

static const IrTypeSpec types[] = {
#define FIELD IR_FIELD_AS_SPEC
#define NODE IR_NODE_AS_SPEC
#include "lang/python/nodes.def"
};

static const char *const words[] = {
#define TOKEN(name, text, op) text,
#define OPERATOR(name, spelling, precedence) #name,
#include "lang/python/tokens.def"
#undef OPERATOR
#undef TOKEN
};

const PyWordInfo py_words[T_COUNT] = {
#define TOKEN(name, text, binary) {.op = T_##binary},
#define OPERATOR(name, text, level) {.precedence = (level), .spelling = (text)},
#include "lang/python/tokens.def"
};

static const char *const goals[] = {"parse", "expr", "stmt", "handler", "case", "pattern", nullptr};

static const char *const file_marks[] = {
    "# type: ignore", "# mypy:", "# pyright:", "# ruff: noqa", "# flake8: noqa", nullptr};

const IrLanguage ir_python = {
    .name = "python",
    .extensions = ".py .pyi .pyw",
    .categories = categories,
    .types = types,
    .type_count = IR_COUNT(types),
    .words = words,
    .word_count = IR_COUNT(words),
    .has_flat_expressions = true,
    .expression_statement = PY_Expr,
    .narrow = py_narrow,
    .location = py_location,
    .parse = py_parse,
    .declared_encoding = py_declared_encoding,
    .goals = goals,
    .decode = py_decode,
    .may_hide_names = py_may_hide_names,
    .check_value = py_check_value,
    .value_changed = py_value_changed,
    .check_rewrite = py_check_rewrite,
    .scopes = &py_scope_rules,
    .flow = &py_flow_rules,
    .maps = py_maps,
    .computed = py_computed,
    .indent = "    ",
    .line_comment = "#",
    .file_marks = file_marks,
    .line_based = true,
    .normalise = py_normalise,
    .spelling = py_spelling,
    .would_join = py_would_join,
    .last_separator = py_last_separator,
    .joint = py_joint,
    .shares_line = py_shares_line,
};
