/* The Python parser: recursive descent, one token ahead, over the grammar of CPython 3.14
 * (https://docs.python.org/3.14/reference/grammar.html).
 *
 * There are no INDENT and DEDENT tokens: each block compares the indentation of a line with its
 * own. Targets are read as expressions and checked afterwards. Only `match` and `with (` look
 * further ahead, to the end of their line. What CPython refuses after parsing, such as a `return`
 * outside a function, is accepted, as `ast.parse` accepts it. */
#ifndef IR_LANG_PYTHON_PARSER_H
#define IR_LANG_PYTHON_PARSER_H

#include "ir/parser.h"
#include "lang/python/nodes.h"
#include "lang/python/text.h"

/* CPython's own limits. */
enum { PY_BRACKET_LIMIT = 200, PY_BLOCK_LIMIT = 99, PY_DIGIT_LIMIT = 4300 };

typedef struct {
    uint8_t type;
    uint8_t prefix; /* of a string. For an f-string or t-string the token is only its opening */
    uint32_t from, to;
    IrAtom name;
} PyToken;

/* Columns with tabs of 8 and of 1. Two lines must compare alike by both. */
typedef struct {
    uint32_t wide, narrow;
} PyIndent;

typedef struct {
    IrParser base;
    PyToken token;
    uint32_t last_end;       /* of the token before, or of the suite that just ended */
    uint32_t brackets;       /* that are open after the current token */
    uint32_t field_brackets; /* the same just inside the innermost replacement field, or 0 */
    PyIndent line, block;    /* of the current logical line, and of the block being read */
    uint32_t blocks;
    IrText step;        /* the commonest step of indentation so far, */
    uint32_t step_lead; /* and how many votes it is ahead by */
    bool is_snippet;
    IrBuffer scratch;
    IrBuffer pieces; /* the text of the f-strings being read */
} PyParser;

#define py_fail(p, span, ...) ir_parser_fail(&(p)->base, span, __VA_ARGS__)
#define PY_2 "this is Python 2, and only Python 3 is read: "

/* A node from `start` to the end of the last token. The fields must not parse anything. */
#define PY_BUILD(p, Type, ...) PY_BUILD_FROM(p, PY_##Type, Type, __VA_ARGS__, )
/* The same for a kind that has the fields of `Type`. */
#define PY_BUILD_AS(p, kind, Type, ...) PY_BUILD_FROM(p, kind, Type, __VA_ARGS__, )
#define PY_BUILD_FROM(p, kind, Type, start, ...) \
    ir_parser_build(&(p)->base, kind, (IrSpan){start, (p)->last_end}, \
                    &(Py##Type){{}, __VA_ARGS__}, sizeof(Py##Type))

/* lexer.c */
void py_next(PyParser *p);
/* Takes the text up to `at` as read, and goes on from there. */
void py_resume(PyParser *p, uint32_t at);
/* Goes to the first token of the next line that has one, from the start or end of a line. */
void py_next_line(PyParser *p, uint32_t at);
PyToken py_peek(PyParser *p);
/* Checks the escape at the backslash `at`, and returns where it ends. */
const char *py_check_escape(PyParser *p, const char *at, unsigned prefix);
void py_open_bracket(PyParser *p, uint32_t at);

static inline IrTree *py_tree(const PyParser *p) { return p->base.tree; }
static inline IrSpan py_token_span(const PyParser *p) {
    return (IrSpan){p->token.from, p->token.to};
}
static inline IrSpan py_span(const PyParser *p, IrId id) { return ir_node(py_tree(p), id)->span; }
static inline PyKind py_kind(const PyParser *p, IrId id) { return ir_kind(py_tree(p), id); }
static inline IrAtom py_atom(const PyParser *p, PyWord word) {
    return p->base.schema->word_atoms[word];
}
static inline bool py_at(const PyParser *p, PyWord type) { return p->token.type == type; }
static inline bool py_at_name(const PyParser *p, PyWord word) {
    return py_at(p, T_NAME) && p->token.name == py_atom(p, word);
}
/* Whether the token is a snippet's `$$$NAME`. */
static inline bool py_at_run(const PyParser *p) {
    return p->is_snippet && !strncmp(p->base.text + p->token.from, "$$$", 3);
}

static inline bool py_accept(PyParser *p, PyWord type) {
    if (!py_at(p, type)) return false;
    py_next(p);
    return true;
}

/* A place within a logical line, for looking ahead. */
typedef struct {
    PyToken token;
    uint32_t last_end, brackets;
    IrMark mark;
} PyCheckpoint;

/* parse.c */
PyCheckpoint py_checkpoint(const PyParser *p);
void py_go_back(PyParser *p, const PyCheckpoint *checkpoint);
[[noreturn]] void py_expected(PyParser *p, const char *what);
[[noreturn]] void py_expected_token(PyParser *p, PyWord type, uint32_t opener);
IrAtom py_number_atom(PyParser *p, int number);
/* A scalar node for the current token, which it passes. */
IrId py_take_scalar(PyParser *p, IrAtom value);

/* Returns where the token was. */
static inline uint32_t py_expect(PyParser *p, PyWord type) {
    uint32_t from = p->token.from;
    if (!py_accept(p, type)) py_expected_token(p, type, 0);
    return from;
}

static inline IrAtom py_expect_name(PyParser *p) {
    IrAtom name = p->token.name;
    if (!py_accept(p, T_NAME)) py_expected(p, "a name");
    return name;
}

static inline void py_close(PyParser *p, PyWord type, uint32_t opener) {
    if (!py_accept(p, type)) py_expected_token(p, type, opener);
}

/* After an item of a list with commas: whether the list goes on. A last comma is allowed. */
static inline bool py_list_goes_on(PyParser *p, PyWord closer) {
    return py_accept(p, T_COMMA) && !py_at(p, closer);
}

static inline void py_append(PyParser *p, IrId *first, IrId item) {
    ir_chain_append(py_tree(p), first, item);
}

/* The same for an item of one of the lists that share a chain. */
static inline void py_append_as(PyParser *p, IrId *first, unsigned field, IrId item) {
    ir_node(py_tree(p), item)->field = field;
    py_append(p, first, item);
}

/* expressions.c. The names are those of the grammar's rules. */
bool py_at_expression(const PyParser *p);
IrId py_parse_operators(PyParser *p, PyPrecedence lowest);
IrId py_parse_expression(PyParser *p);
IrId py_parse_named_expression(PyParser *p);
IrId py_parse_star_expression(PyParser *p);
IrId py_parse_star_named_expression(PyParser *p);
IrId py_parse_starred_expression(PyParser *p);
/* One item, or a tuple of them with no parentheses. */
IrId py_parse_items(PyParser *p, IrId (*parse_item)(PyParser *));
/* `yield_expr | star_expressions` */
IrId py_parse_value(PyParser *p);
IrId py_parse_star_target(PyParser *p);
void py_check_target(PyParser *p, IrId id, bool deletes);
/* Fails if `id` starts with `*`. */
void py_refuse_starred(PyParser *p, IrId id);

/* primaries.c */
IrId py_parse_primary(PyParser *p);
IrId py_parse_atom(PyParser *p);
IrId py_parse_name(PyParser *p);
/* With their parentheses. A generator may stand alone among those of a call. */
IrId py_parse_arguments(PyParser *p, bool of_call);

/* strings.c */
IrId py_parse_strings(PyParser *p);

/* parameters.c */
IrId py_parse_parameters(PyParser *p, bool of_lambda);
IrId py_parse_type_parameters(PyParser *p);

/* statements.c */
void py_parse_simple_statements(PyParser *p, IrId *first);

/* blocks.c */
/* The items on the lines that are indented as p->block is. */
IrId py_parse_lines(PyParser *p, void (*parse_line)(PyParser *, IrId *first));
void py_parse_statement(PyParser *p, IrId *first);
void py_parse_handler(PyParser *p, IrId *first);
void py_parse_case(PyParser *p, IrId *first);
void py_note_docstring(PyParser *p, IrId body);

/* patterns.c */
IrId py_parse_patterns(PyParser *p);

#endif
