/* Tokens, comments and indentation: https://docs.python.org/3.14/reference/lexical_analysis.html */
#include "base/scan.h"
#include "base/unicode.h"
#include "lang/python/parser.h"

enum { TAB_STOP = 8 };

static uint32_t position(const PyParser *p, const char *at) {
    return (uint32_t)(at - p->base.text);
}

static IrSpan span_of(const PyParser *p, const char *from, const char *to) {
    return (IrSpan){position(p, from), position(p, to)};
}

static const char *past_line_end(const char *at) {
    return at + 1 + (at[0] == '\r' && at[1] == '\n');
}

/* Space. */

/* `#!` and a coding declaration mean something only on the first lines. */
static bool is_pinned(const PyParser *p, IrSpan comment) {
    const IrSource *source = p->base.source;
    if (p->last_end > source->start || p->is_snippet) return false;
    IrText text = ir_span_text(py_tree(p), comment);
    if (comment.from == source->start && ir_text_starts(text, "#!")) return true;
    return py_coding_in(text).length &&
           ir_sources_position(&py_tree(p)->sources, comment.from).line <= 2;
}

static const char *skip_comment(PyParser *p, const char *at) {
    const char *end = ir_scan_to(at, 0, 0);
    IrSpan span = span_of(p, at, end);
    ir_parser_trivia(&p->base, (IrTrivia){span, IR_LINE_COMMENT, is_pinned(p, span)});
    return end;
}

static const char *skip_continuation(PyParser *p, const char *at) {
    IrSpan backslash = span_of(p, at, at + 1);
    if (at[1] && !ir_is_line_end(at[1]))
        py_fail(p, backslash,
                "outside a string, a backslash must be the last character of its line");
    const char *next = at[1] ? past_line_end(at + 1) : at + 1;
    if (!*next) py_fail(p, backslash, "expected a line after this backslash");
    ir_parser_trivia(&p->base, (IrTrivia){span_of(p, at, next), IR_FILLER});
    return next;
}

/* Columns run on over a backslash, but the first that is not at the margin settles them. */
static const char *measure_indent(PyParser *p, const char *at) {
    const char *start = at;
    while (*at == ' ') at++;
    PyIndent indent = {(uint32_t)(at - start), (uint32_t)(at - start)};
    for (uint32_t settled = 0;;) {
        if (*at == '\\') {
            settled = settled ? settled : indent.wide;
            at = skip_continuation(p, at);
            continue;
        }
        if (*at == ' ') indent = (PyIndent){indent.wide + 1, indent.narrow + 1};
        else if (*at == '\t')
            indent = (PyIndent){(indent.wide / TAB_STOP + 1) * TAB_STOP, indent.narrow + 1};
        else if (*at == '\f') indent = (PyIndent){};
        else {
            p->line = settled ? (PyIndent){settled, settled} : indent;
            return at;
        }
        at++;
    }
}

/* Numbers. */

[[noreturn]] static void refuse_number(PyParser *p, const char *at, const char *cause) {
    py_fail(p, ((IrSpan){p->token.from, position(p, ir_scan_name(at, '_'))}), "%s", cause);
}

/* digit (["_"] digit)* */
static const char *skip_digits(PyParser *p, const char *at, unsigned base) {
    for (;; at++) {
        if (ir_digit_value(*at) >= base) refuse_number(p, at, "expected a digit in this number");
        while (ir_digit_value(*at) < base) at++;
        if (*at != '_') return at;
    }
}

static void check_integer(PyParser *p, const char *start, const char *end) {
    if (*start == '0' && start + strspn(start, "0_") < end)
        refuse_number(p, end, PY_2 "an octal number now starts with 0o");
    size_t digits = 0;
    if (end - start > PY_DIGIT_LIMIT && *start != '0')
        for (const char *at = start; at < end; at++) digits += *at != '_';
    if (digits > PY_DIGIT_LIMIT)
        py_fail(p, span_of(p, start, end), "a decimal integer may have at most %d digits",
                PY_DIGIT_LIMIT);
}

static const char *skip_decimal(PyParser *p, const char *start) {
    const char *whole_end = *start == '.' ? start : skip_digits(p, start, 10), *at = whole_end;
    if (*at == '.' && ir_is_digit(*++at)) at = skip_digits(p, at, 10);
    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    if ((*at | 32) == 'e' && ir_is_digit(*exponent)) at = skip_digits(p, exponent, 10);
    at += (*at | 32) == 'j';
    if (at == whole_end) check_integer(p, start, at);
    return at;
}

static const char *skip_number(PyParser *p, const char *at) {
    char letter = (char)(at[0] == '0' ? at[1] | 32 : 0);
    unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    at = base ? skip_digits(p, at + 2 + (at[2] == '_'), base) : skip_decimal(p, at);
    if (!ir_is_word(*at)) return at;
    IrText rest = {at, (size_t)(ir_scan_name(at, '_') - at)};
    if (ir_words_have("l L", rest)) refuse_number(p, at, PY_2 "an integer no longer ends in L");
    if (!ir_words_have("and else for if in is not or", rest))
        refuse_number(p, at, "this is no number, and a name cannot start with a digit");
    return at;
}

/* Strings. */

const char *py_check_escape(PyParser *p, const char *at, unsigned prefix) {
    const char *end = at + 1;
    if (ir_is_line_end(*end)) return past_line_end(end);
    if (!*end) return end;
    if ((prefix & PY_RAW) || !ir_is_one_of(*end, "xuUN")) return end + 1;
    if (py_read_escape(&end, prefix) != PY_BAD_ESCAPE) return end;
    py_fail(p, span_of(p, at, end), "%s",
            at[1] == 'N'   ? "expected the name of a known character in braces after \\N"
            : at[1] == 'x' ? "expected 2 hexadecimal digits after \\x"
            : at[1] == 'u' ? "expected 4 hexadecimal digits after \\u"
                           : "expected 8 hexadecimal digits after \\U, up to 0010FFFF");
}

/* `at` is past the opening. */
static const char *skip_string(PyParser *p, const char *at, unsigned prefix) {
    const char *start = p->base.text + p->token.from;
    char quote = at[-1];
    bool has_lines = false;
    for (;;) {
        at = ir_scan_to(at, (uint8_t)quote, '\\');
        if (*at == '\\') {
            has_lines |= ir_is_line_end(at[1]);
            at = py_check_escape(p, at, prefix);
        } else if (*at == quote) {
            if (!(prefix & PY_TRIPLE) || (at[1] == quote && at[2] == quote)) break;
            at++;
        } else if (*at && (prefix & PY_TRIPLE)) {
            has_lines = true;
            at++;
        } else {
            py_fail(p, span_of(p, start, start + 1), "this string does not end");
        }
    }
    at += prefix & PY_TRIPLE ? 3 : 1;
    for (const char *each = start; (prefix & PY_BYTES) && each < at; each++)
        if (*each & 0x80)
            py_fail(p, span_of(p, each, each + 1), "bytes may hold only ASCII characters");
    if (has_lines) ir_parser_trivia(&p->base, (IrTrivia){span_of(p, start, at), IR_LITERAL});
    return at;
}

/* Returns null if no string starts at `at`. */
static const char *read_string(PyParser *p, const char *at) {
    unsigned prefix;
    const char *text = py_read_opening(at, &prefix);
    if (!text && (prefix & PY_UNICODE) && (prefix & PY_RAW))
        py_fail(p, span_of(p, at, at + 2), PY_2 "a string can no longer start with ur");
    if (!text) return nullptr;
    p->token.type = T_STRING;
    p->token.prefix = (uint8_t)prefix;
    return prefix & PY_HAS_FIELDS ? text : skip_string(p, text, prefix);
}

/* Names. */

[[noreturn]] static void refuse_character(PyParser *p, const char *at) {
    const char *end = at;
    int32_t c = ir_utf8_next(&end, p->base.text + p->base.source->span.to);
    if (c == '`') py_fail(p, span_of(p, at, end), PY_2 "`x` is now repr(x)");
    if (c > ' ' && c < 0x7F) py_fail(p, span_of(p, at, end), "unexpected character '%c'", c);
    py_fail(p, span_of(p, at, end), "unexpected character U+%04X", (unsigned)c);
}

/* A name that is not ASCII is never a keyword, even if its normal form is spelt like one. */
static const char *read_unicode_name(PyParser *p, const char *at) {
    const char *end = py_skip_name(at, p->base.text + p->base.source->span.to);
    if (end == at || (*end & 0x80)) refuse_character(p, end);
    p->scratch.length = 0;
    py_normalise_name(&p->scratch, (IrText){at, (size_t)(end - at)});
    p->token.type = T_NAME;
    p->token.name = ir_string(py_tree(p), ir_buffer_view(&p->scratch));
    return end;
}

static inline const char *read_name(PyParser *p, const char *at) {
    const char *end = ir_scan_name(at, p->is_snippet ? '$' : '_');
    if (IR_UNLIKELY(*end & 0x80)) return read_unicode_name(p, at);
    if (IR_UNLIKELY(*end == '\'' || *end == '"') && end - at <= 2) {
        const char *string_end = read_string(p, at);
        if (string_end) return string_end;
    }
    if (IR_UNLIKELY(end == at)) refuse_character(p, at);
    p->token.name = ir_atoms_add_padded(&py_tree(p)->atoms, at, (size_t)(end - at));
    PyWord word = ir_schema_word(p->base.schema, p->token.name);
    p->token.type = py_is_keyword(word) ? word : T_NAME;
    return end;
}

/* Tokens. */

void py_open_bracket(PyParser *p, uint32_t at) {
    if (IR_UNLIKELY(++p->brackets > PY_BRACKET_LIMIT))
        py_fail(p, ((IrSpan){at, at + 1}), "nested too deeply: Python's limit is %d brackets",
                PY_BRACKET_LIMIT);
}

static inline const char *read_plain(PyParser *p, const char *end, PyWord type) {
    p->token.type = type;
    return end;
}

/* An operator, which an `=` makes into the next token type. */
static inline const char *read_operator(PyParser *p, const char *end, PyWord type) {
    return read_plain(p, end + (*end == '='), type + (*end == '='));
}

static inline const char *read_doubled(PyParser *p, const char *at, PyWord once, PyWord twice) {
    return at[1] == at[0] ? read_operator(p, at + 2, twice) : read_operator(p, at + 1, once);
}

static inline const char *read_opener(PyParser *p, const char *at, PyWord type) {
    py_open_bracket(p, position(p, at));
    return read_plain(p, at + 1, type);
}

static inline const char *read_closer(PyParser *p, const char *at, PyWord type) {
    p->brackets -= p->brackets > 0;
    return read_plain(p, at + 1, type);
}

static const char *read_dot(PyParser *p, const char *at) {
    if (ir_is_digit(at[1])) return read_plain(p, skip_number(p, at), T_NUMBER);
    return at[1] == '.' && at[2] == '.' ? read_plain(p, at + 3, T_ELLIPSIS)
                                        : read_plain(p, at + 1, T_DOT);
}

/* Reads the token at or after `at`, and returns where it ends. */
static inline const char *read_token(PyParser *p, const char *at) {
    for (;;) {
        at += *at == ' ';
        p->token.from = position(p, at);
        switch (*at) {
        case ' ':
        case '\t':
        case '\f': at = ir_scan_blanks(at + 1); continue;
        case '#': at = skip_comment(p, at); continue;
        case '\\': at = skip_continuation(p, at); continue;
        case '\n':
        case '\r':
            if (!p->brackets) return read_plain(p, at, T_NEWLINE);
            at = ir_scan_blanks(at + 1);
            continue;
        case '\0': return read_plain(p, at, p->brackets ? T_END : T_NEWLINE);
        case '(': return read_opener(p, at, T_OPEN_PAREN);
        case '[': return read_opener(p, at, T_OPEN_BRACKET);
        case '{': return read_opener(p, at, T_OPEN_BRACE);
        case ')': return read_closer(p, at, T_CLOSE_PAREN);
        case ']': return read_closer(p, at, T_CLOSE_BRACKET);
        case '}': return read_closer(p, at, T_CLOSE_BRACE);
        case ',': return read_plain(p, at + 1, T_COMMA);
        case ';': return read_plain(p, at + 1, T_SEMICOLON);
        case '~': return read_plain(p, at + 1, T_TILDE);
        case '.': return read_dot(p, at);
        case ':': return read_operator(p, at + 1, T_COLON);
        case '=': return read_operator(p, at + 1, T_ASSIGN);
        case '!': return read_operator(p, at + 1, T_BANG);
        case '+': return read_operator(p, at + 1, T_PLUS);
        case '%': return read_operator(p, at + 1, T_PERCENT);
        case '@': return read_operator(p, at + 1, T_AT);
        case '|': return read_operator(p, at + 1, T_BAR);
        case '^': return read_operator(p, at + 1, T_CARET);
        case '&': return read_operator(p, at + 1, T_AMPERSAND);
        case '*': return read_doubled(p, at, T_STAR, T_POWER);
        case '/': return read_doubled(p, at, T_SLASH, T_FLOOR);
        case '>': return read_doubled(p, at, T_GREATER, T_RIGHT_SHIFT);
        case '<':
            if (at[1] == '>') py_fail(p, span_of(p, at, at + 2), PY_2 "<> is now !=");
            return read_doubled(p, at, T_LESS, T_LEFT_SHIFT);
        case '-':
            return at[1] == '>' ? read_plain(p, at + 2, T_ARROW)
                                : read_operator(p, at + 1, T_MINUS);
        case '\'':
        case '"': return read_string(p, at);
        default:
            return ir_is_digit(*at) ? read_plain(p, skip_number(p, at), T_NUMBER)
                                    : read_name(p, at);
        }
    }
}

void py_resume(PyParser *p, uint32_t at) {
    p->last_end = at;
    p->token.to = position(p, read_token(p, p->base.text + at));
}

void py_next(PyParser *p) { py_resume(p, p->token.to); }

void py_next_line(PyParser *p, uint32_t from) {
    const char *at = p->base.text + from;
    for (;; at = past_line_end(at)) {
        if (ir_is_line_end(*at)) continue;
        at = measure_indent(p, at);
        if (*at == '#') at = skip_comment(p, at);
        if (!ir_is_line_end(*at)) break;
    }
    uint32_t last_end = p->last_end;
    py_resume(p, position(p, at));
    p->last_end = last_end;
    if (!*at) p->token.type = T_END;
}

PyToken py_peek(PyParser *p) {
    PyToken current = p->token;
    uint32_t last_end = p->last_end, brackets = p->brackets;
    py_next(p);
    PyToken next = p->token;
    p->token = current;
    p->last_end = last_end;
    p->brackets = brackets;
    return next;
}
