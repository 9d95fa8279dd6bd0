/* Adjacent strings, and the pieces of f-strings and t-strings.
 *
 * Plain strings make one Constant, which is decoded when it is read. If any has fields, all their
 * text between two fields makes one piece, whatever quotes stand in it. */
#include "base/scan.h"
#include "ir/trivia.h"
#include "lang/python/parser.h"

enum { DEEPEST_SPEC = 3 }; /* CPython's limit on fields within format specifications */

/* The pieces of one node. The value of the piece being read is the end of PyParser.pieces. */
typedef struct {
    IrId first;
    size_t value_start;
    IrSpan text; /* of that piece; nowhere if there is none */
    IrAtom kind;
} Pieces;

/* The string that is being read. */
typedef struct {
    IrSpan opening;
    unsigned prefix;
    IrText quote;
} Literal;

static void extend_piece(Pieces *pieces, IrSpan span) {
    pieces->text = (IrSpan){pieces->text.from ? pieces->text.from : span.from, span.to};
}

static void end_piece(PyParser *p, Pieces *pieces) {
    IrText value = {ir_buffer_view(&p->pieces).data + pieces->value_start,
                    p->pieces.length - pieces->value_start};
    if (value.length) {
        IrId id = PY_BUILD(p, Constant, 0, ir_string(py_tree(p), value), pieces->kind, IR_LAZY,
                           .is_piece = IR_TRUE);
        ir_node(py_tree(p), id)->span = pieces->text;
        py_append(p, &pieces->first, id);
    }
    p->pieces.length = pieces->value_start;
    pieces->text = (IrSpan){};
    pieces->kind = IR_ABSENT;
}

static void note_if_lines(PyParser *p, IrSpan span) {
    if (ir_count_line_ends(py_tree(p), span) && !ir_has_comment(py_tree(p), span))
        ir_parser_trivia(&p->base, (IrTrivia){span, IR_LITERAL});
}

/* Adds the source of an expression, less its comments. */
static void add_source(PyParser *p, IrBuffer *out, IrSpan span) {
    const IrTrivia *trivia;
    IrSpan rest = span;
    IR_EACH_TRIVIA (trivia, py_tree(p), span) {
        if (!ir_is_comment(trivia)) continue;
        py_unescape(out, ir_span_text(py_tree(p), (IrSpan){rest.from, trivia->span.from}), PY_RAW);
        rest.from = trivia->span.to;
    }
    py_unescape(out, ir_span_text(py_tree(p), rest), PY_RAW);
}

static uint32_t parse_text(PyParser *p, Pieces *pieces, const Literal *literal, uint32_t from,
                           unsigned depth);

/* fstring_conversion: "!" NAME */
static int parse_conversion(PyParser *p) {
    if (!py_accept(p, T_BANG)) return -1;
    char letter = p->base.text[p->last_end];
    if (!ir_is_one_of(letter, "sra") || p->token.to != p->last_end + 1)
        py_expected(p, "'s', 'r' or 'a' right after '!'");
    py_next(p);
    return letter;
}

/* fstring_full_format_spec: ':' fstring_format_spec* */
static IrId parse_spec(PyParser *p, const Literal *literal, unsigned depth) {
    uint32_t start = p->token.from;
    Pieces pieces = {.value_start = p->pieces.length};
    Literal own = *literal;
    own.prefix = (own.prefix & ~(unsigned)PY_TEMPLATE) | PY_FORMAT;
    uint32_t end = parse_text(p, &pieces, &own, start + 1, depth + 1);
    end_piece(p, &pieces);
    py_resume(p, end);
    return PY_BUILD(p, JoinedStr, start, pieces.first, py_atom(p, T_COLON));
}

/* The `str` of an Interpolation, which keeps the space at its end. */
static IrAtom expression_source(PyParser *p, IrSpan span) {
    p->scratch.length = 0;
    add_source(p, &p->scratch, span);
    return ir_string(py_tree(p), ir_buffer_view(&p->scratch));
}

/* fstring_replacement_field: '{' annotated_rhs '='? [conversion] [format_spec] '}'
 * Returns where it ends. The lexer is not let past the `}`, since text follows. */
static uint32_t parse_field(PyParser *p, Pieces *pieces, const Literal *literal, uint32_t start,
                            unsigned depth) {
    if (depth == DEEPEST_SPEC)
        py_fail(p, ((IrSpan){start, start + 1}), "format specifications are nested too deeply");
    uint32_t outer_brackets = p->field_brackets;
    py_open_bracket(p, start);
    p->field_brackets = p->brackets;
    py_resume(p, start + 1);
    IrId value = py_parse_value(p);
    IrSpan source = {start + 1, p->token.from};
    bool is_template = literal->prefix & PY_TEMPLATE, shows_text = py_accept(p, T_ASSIGN);
    IrAtom str = is_template ? expression_source(p, source) : IR_ABSENT;
    source.to = p->token.from;
    if (shows_text) {
        add_source(p, &p->pieces, source);
        extend_piece(pieces, source);
    }
    if (shows_text || is_template) note_if_lines(p, source);
    end_piece(p, pieces);

    int conversion = parse_conversion(p);
    IrId spec = py_at(p, T_COLON) || py_at(p, T_WALRUS) ? parse_spec(p, literal, depth) : 0;
    if (shows_text && conversion < 0 && !spec) conversion = 'r';
    if (!py_at(p, T_CLOSE_BRACE)) py_expected_token(p, T_CLOSE_BRACE, start);
    p->field_brackets = outer_brackets;
    p->last_end = p->token.to;
    IrId id = PY_BUILD_AS(p, is_template ? PY_Interpolation : PY_FormattedValue, FormattedValue,
                          start, value, py_number_atom(p, conversion), spec,
                          ir_string(py_tree(p), literal->quote), shows_text);
    if (is_template) PY(Interpolation, py_tree(p), id)->str = str;
    py_append(p, &pieces->first, id);
    return p->last_end;
}

/* To the next brace or closing quote. */
static const char *skip_text(PyParser *p, const Literal *literal, const char *at) {
    while (*at != '{' && *at != '}' &&
           memcmp(at, literal->quote.data, literal->quote.length) != 0) {
        if (!*at || (ir_is_line_end(*at) && !(literal->prefix & PY_TRIPLE)))
            py_fail(p, literal->opening, "this string does not end");
        bool escapes = *at == '\\' && at[1] != '{' && at[1] != '}';
        at = escapes ? py_check_escape(p, at, literal->prefix) : at + 1;
    }
    return at;
}

/* Reads text and fields, and returns where the closing quote is; in a format specification, which
 * `depth` counts, where the closing brace is. */
static uint32_t parse_text(PyParser *p, Pieces *pieces, const Literal *literal, uint32_t from,
                           unsigned depth) {
    for (const char *text = p->base.text;;) {
        const char *at = skip_text(p, literal, text + from);
        bool is_doubled = !depth && (*at == '{' || *at == '}') && at[1] == *at;
        uint32_t to = (uint32_t)(at - text);
        IrSpan span = {from, to + (is_doubled ? 2 : 0)};
        py_unescape(&p->pieces, (IrText){text + from, to + is_doubled - from}, literal->prefix);
        if (span.to > from) extend_piece(pieces, span);
        note_if_lines(p, span);
        if (is_doubled) from = span.to;
        else if (*at == '{') from = parse_field(p, pieces, literal, to, depth);
        else if ((*at == '}') == (depth > 0)) return to;
        else if (depth) py_fail(p, ((IrSpan){to, to + 1}), "expected '}' before the string ends");
        else py_fail(p, ((IrSpan){to, to + 1}), "in an f-string, a plain '}' is written '}}'");
    }
}

static void parse_with_fields(PyParser *p, Pieces *pieces) {
    size_t quotes = p->token.prefix & PY_TRIPLE ? 3 : 1;
    Literal literal = {
        py_token_span(p), p->token.prefix, {p->base.text + p->token.to - quotes, quotes}};
    py_resume(p, parse_text(p, pieces, &literal, p->token.to, 0) + (uint32_t)quotes);
}

static void parse_plain_piece(PyParser *p, Pieces *pieces) {
    if (!pieces->text.from && p->base.text[p->token.from] == 'u')
        pieces->kind = py_atom(p, T_KIND_U);
    py_decode_strings(&p->pieces, ir_span_text(py_tree(p), py_token_span(p)));
    extend_piece(pieces, py_token_span(p));
    py_next(p);
}

static void check_mixture(PyParser *p, unsigned first_prefix) {
    unsigned differences = p->token.prefix ^ first_prefix;
    if (differences & (PY_BYTES | PY_TEMPLATE))
        py_fail(p, py_token_span(p), "%s cannot be joined to other strings",
                differences & PY_BYTES ? "bytes" : "a t-string");
}

static IrId parse_joined(PyParser *p) {
    PyToken first = p->token;
    Pieces pieces = {.value_start = p->pieces.length};
    IrAtom opening = IR_ABSENT;
    while (py_at(p, T_STRING)) {
        check_mixture(p, first.prefix);
        bool has_fields = p->token.prefix & PY_HAS_FIELDS;
        if (has_fields && !opening)
            opening = ir_string(py_tree(p), ir_span_text(py_tree(p), py_token_span(p)));
        (has_fields ? parse_with_fields : parse_plain_piece)(p, &pieces);
    }
    end_piece(p, &pieces);
    return PY_BUILD_AS(p, first.prefix & PY_TEMPLATE ? PY_TemplateStr : PY_JoinedStr, JoinedStr,
                       first.from, pieces.first, opening);
}

/* strings: (fstring | string)+ | tstring+ */
IrId py_parse_strings(PyParser *p) {
    PyToken first = p->token;
    uint32_t brackets = p->brackets;
    for (; py_at(p, T_STRING); py_next(p)) {
        check_mixture(p, first.prefix);
        if (!(p->token.prefix & PY_HAS_FIELDS)) continue;
        p->token = first;
        p->brackets = brackets;
        return parse_joined(p);
    }
    PyWord kind = first.prefix & PY_BYTES           ? T_KIND_BYTES
                  : p->base.text[first.from] == 'u' ? T_KIND_U
                                                    : T_END;
    return PY_BUILD(p, Constant, first.from, IR_LAZY, py_atom(p, kind), IR_LAZY);
}
