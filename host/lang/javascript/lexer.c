/* Tokens (ECMA-262, clause 12). Strings and numbers are only checked here; text.c gives their
 * values when a pass asks. */
#include "base/scan.h"
#include "base/unicode.h"
#include "lang/javascript/parser.h"
#include "lang/javascript/text.h"

static uint32_t position(const JsParser *p, const char *at) {
    return (uint32_t)(at - p->base.text);
}
static const char *text_end(const JsParser *p) { return p->base.text + p->base.source->span.to; }

[[noreturn]] static void fail_at(JsParser *p, const char *at, const char *message) {
    js_fail(p, ((IrSpan){position(p, at), position(p, at)}), "%s", message);
}

static void note(JsParser *p, const char *from, const char *to, IrTriviaKind kind) {
    bool pinned = kind <= IR_BLOCK_COMMENT && (from[0] == '#' || from[2] == '!');
    ir_parser_trivia(&p->base,
                     (IrTrivia){{position(p, from), position(p, to)}, (uint8_t)kind, pinned});
}

void js_note_literal(JsParser *p, IrSpan span) {
    note(p, p->base.text + span.from, p->base.text + span.to, IR_LITERAL);
}

/* Space and comments. */

static const char *skip_line_comment(JsParser *p, const char *start) {
    const char *at = start;
    while (at = ir_scan_to(at, 0xE2, 0),
           !ir_is_line_end(*at) && !js_is_separator(at) && at < text_end(p))
        at++;
    note(p, start, at, IR_LINE_COMMENT);
    return at;
}

static const char *skip_block_comment(JsParser *p, const char *start) {
    const char *at = start + 2;
    do at = at < text_end(p) ? memchr(at + 1, '/', (size_t)(text_end(p) - at)) : nullptr;
    while (at && at[-1] != '*');
    if (!at) fail_at(p, start, "expected '*/' to close this comment, found the end of the file");
    for (const char *inner = start;
         !p->token.after_newline && (inner = ir_scan_to(inner + 1, '/', 0xE2)) < at;)
        p->token.after_newline = ir_is_line_end(*inner) || js_is_separator(inner);
    note(p, start, at + 1, IR_BLOCK_COMMENT);
    return at + 1;
}

/* Annex B.1.1: in a script, `<!--` starts a comment, and so does `-->` at the start of a line.
 * TypeScript has neither. */
static bool starts_html_comment(JsParser *p, const char *at) {
    bool starts_line = p->token.after_newline || p->last_end <= p->base.source->start;
    if (p->is_module || p->is_typed ||
        !(!strncmp(at, "<!--", 4) || (starts_line && !strncmp(at, "-->", 3))))
        return false;
    return p->needs_script = true;
}

/* Passes what is rarer than blanks and line ends; returns `at` if a token starts there. */
static const char *skip_other_space(JsParser *p, const char *at) {
    if (at[0] == '/' && at[1] == '*') return skip_block_comment(p, at);
    bool is_hashbang = at[0] == '#' && at[1] == '!' && position(p, at) == p->base.source->start;
    if ((at[0] == '/' && at[1] == '/') || is_hashbang || starts_html_comment(p, at))
        return skip_line_comment(p, at);
    if (ir_is_space(*at)) return at + 1;
    if (!(*at & 0x80)) return at;
    const char *next = at;
    int32_t c = ir_utf8_next(&next, text_end(p));
    if (c != 0xFEFF && !js_is_separator(at) && (c < 0 || !ir_is_space_separator(c))) return at;
    p->token.after_newline |= js_is_separator(at);
    note(p, at, next, IR_FILLER);
    return next;
}

static inline const char *skip_blank_lines(JsParser *p, const char *at) {
    at += *at == ' ';
    while ((uint8_t)*at <= ' ' && (ir_is_line_end(*at) || ir_is_blank(*at))) {
        p->token.after_newline |= ir_is_line_end(*at);
        at = ir_scan_blanks(at + 1);
    }
    return at;
}

uint32_t js_skip_space(JsParser *p, uint32_t from) {
    const char *at = skip_blank_lines(p, p->base.text + from);
    for (const char *next; (next = skip_other_space(p, at)) != at;) at = skip_blank_lines(p, next);
    return position(p, at);
}

/* Names. */

[[gnu::noinline]] static const char *read_unusual_name(JsParser *p, const char *start) {
    const char *at = start;
    bool has_escape = false, is_legacy = false;
    for (p->scratch.length = 0;;) {
        const char *next = at + (*at == '\\');
        bool is_escape = next > at, is_first = at == start;
        int32_t c = !is_escape     ? ir_utf8_next(&next, text_end(p) + 1)
                    : *next == 'u' ? js_read_escape(&next, text_end(p), &is_legacy)
                                   : JS_BAD_ESCAPE;
        if (!(is_first ? js_is_name_start(c) : js_is_name_part(c))) {
            if (is_escape) fail_at(p, at, "this escape gives no character of a name");
            if (is_first && c == IR_BAD_CHARACTER)
                fail_at(p, at, "this byte is not UTF-8; save the file as UTF-8");
            if (is_first)
                js_fail(p, ((IrSpan){position(p, at), position(p, next)}),
                        "unexpected character U+%04X", (unsigned)c);
            break;
        }
        has_escape |= is_escape;
        ir_utf8_add(&p->scratch, c);
        at = next;
    }
    p->token.name = ir_string(js_tree(p), ir_buffer_view(&p->scratch));
    unsigned word = has_escape ? 0 : ir_schema_word(p->base.schema, p->token.name);
    p->token.type = (uint8_t)(word ? word : T_NAME);
    return at;
}

[[gnu::always_inline]] static inline const char *read_name(JsParser *p, const char *start) {
    const char *at = ir_scan_name(start, '$');
    if (IR_UNLIKELY(*at == '\\' || (*at & 0x80))) return read_unusual_name(p, start);
    p->token.name = ir_atoms_add_padded(&js_tree(p)->atoms, start, (size_t)(at - start));
    unsigned word = ir_schema_word(p->base.schema, p->token.name);
    p->token.type = (uint8_t)(word ? word : T_NAME);
    return at;
}

/* Numbers. */

static const char *read_digits(JsParser *p, const char *at, unsigned base, bool required) {
    if (required && ir_digit_value(*at) >= base) fail_at(p, at, "expected a digit");
    while (ir_digit_value(*at) < base) {
        if (*++at != '_') continue;
        if (ir_digit_value(*++at) >= base) fail_at(p, at, "expected a digit after '_'");
    }
    return at;
}

static const char *read_number(JsParser *p, const char *start) {
    char letter = (char)(start[0] == '0' ? start[1] | 32 : 0);
    unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    const char *at =
        base == 10 ? read_digits(p, start, 10, false) : read_digits(p, start + 2, base, true);
    p->token.is_legacy = base == 10 && start[0] == '0' && at - start > 1;
    if (p->token.is_legacy && memchr(start, '_', (size_t)(at - start)))
        fail_at(p, start, "a number that starts with 0 cannot hold '_'");
    p->token.type = *at == 'n' && !p->token.is_legacy ? T_BIGINT : T_NUMBER;
    if (js_at(p, T_BIGINT)) {
        at++;
    } else if (base == 10 && !(p->token.is_legacy && start + strspn(start, "01234567") == at)) {
        if (*at == '.') at = read_digits(p, at + 1, 10, false);
        if ((*at | 32) == 'e')
            at = read_digits(p, at + 1 + (at[1] == '+' || at[1] == '-'), 10, true);
    }
    const char *next = at;
    if (*at == '\\' || (ir_is_word(*at) && js_is_name_part(ir_utf8_next(&next, text_end(p)))))
        fail_at(p, at, "a name or digit cannot follow this number at once");
    return at;
}

/* Strings, templates and regular expressions. */

static const char *read_string(JsParser *p, const char *start) {
    bool spans_lines = false;
    const char *at = start + 1;
    while (at = ir_scan_to(at, (uint8_t)*start, '\\'), *at != *start) {
        if (ir_is_line_end(*at) || at >= text_end(p))
            fail_at(p, start, "this string has no closing quote on its line");
        if (*at++ != '\\') continue;
        const char *escape = at - 1;
        int32_t c = js_read_escape(&at, text_end(p), &p->token.is_legacy);
        if (c == JS_BAD_ESCAPE) fail_at(p, escape, "this escape is incomplete or out of range");
        spans_lines |= c == JS_LINE_CONTINUATION;
    }
    if (spans_lines) note(p, start, at + 1, IR_LITERAL);
    p->token.type = T_STRING;
    return at + 1;
}

static const char *scan_template(const char *at) {
    IR_SCAN_UNTIL(at, (bytes == '`') | (bytes == '$') | (bytes == '\\') | (bytes <= '\r'));
}

uint32_t js_read_template_text(JsParser *p, uint32_t from, bool is_tagged) {
    const char *start = p->base.text + from, *at = start;
    bool spans_lines = false, is_legacy = false;
    while (at = scan_template(at), *at != '`' && !(at[0] == '$' && at[1] == '{')) {
        if (at >= text_end(p))
            fail_at(p, start - 1, "expected '`' to close this template, found the end of the file");
        const char *here = at++;
        spans_lines |= ir_is_line_end(*here) || (*here == '\\' && ir_is_line_end(*at));
        if (*here == '\\' &&
            (js_read_escape(&at, text_end(p), &is_legacy) == JS_BAD_ESCAPE || is_legacy) &&
            !is_tagged)
            fail_at(p, here, "only a tagged template may hold this escape");
    }
    if (spans_lines) note(p, start, at, IR_LITERAL);
    return position(p, at);
}

void js_read_regex(JsParser *p) {
    const char *start = p->base.text + p->token.from, *at = start + 1;
    for (bool in_class = false; in_class || *at != '/'; at++) {
        if (*at == '[' || *at == ']') in_class = *at == '[';
        at += *at == '\\';
        if (ir_is_line_end(*at) || js_is_separator(at) || at >= text_end(p))
            fail_at(p, start, "this regular expression has no closing '/' on its line");
    }
    const char *flags = ++at;
    for (; ir_is_word(*at) && *at > 0; at++)
        if (!strchr("dgimsuvy", *at) || memchr(flags, *at, (size_t)(at - flags)))
            fail_at(p, at, "this flag of a regular expression is unknown or repeated");
    js_check_regex(p, (IrText){start + 1, (size_t)(flags - start - 2)},
                   (IrText){flags, (size_t)(at - flags)});
    p->token.to = position(p, at);
}

/* Punctuators. */

static inline const char *token(JsParser *p, JsTokenType type, const char *end) {
    p->token.type = (uint8_t)type;
    return end;
}

/* An operator, or its assignment. */
static inline const char *operator(JsParser *p, JsTokenType type, const char *end) {
    return token(p, type + (*end == '='), end + (*end == '='));
}

static const char *read_greater(JsParser *p, const char *at) {
    if (at[1] != '>') return operator(p, T_GREATER, at + 1);
    return at[2] == '>' ? operator(p, T_ZERO_SHIFT, at + 3) : operator(p, T_RIGHT_SHIFT, at + 2);
}

static const char *read_equality(JsParser *p, const char *at, JsTokenType alone, JsTokenType loose,
                                 JsTokenType strict) {
    if (at[1] != '=') return token(p, alone, at + 1);
    return at[2] == '=' ? token(p, strict, at + 3) : token(p, loose, at + 2);
}

static const char *read_private_name(JsParser *p, const char *at) {
    if (!ir_is_word(at[1]) && at[1] != '\\') fail_at(p, at, "expected a name after '#'");
    return token(p, T_PRIVATE_NAME, read_unusual_name(p, at + 1));
}

static const char *read_punctuator(JsParser *p, const char *at) {
    switch (*at) {
    case '"':
    case '\'': return read_string(p, at);
    case '#': return read_private_name(p, at);
    case '.':
        return ir_is_digit(at[1])             ? read_number(p, at)
               : at[1] == '.' && at[2] == '.' ? token(p, T_ELLIPSIS, at + 3)
                                              : token(p, T_DOT, at + 1);
    case '=':
        return at[1] == '>' ? token(p, T_ARROW, at + 2)
                            : read_equality(p, at, T_ASSIGN, T_EQUAL, T_SAME);
    case '!': return read_equality(p, at, T_NOT, T_NOT_EQUAL, T_NOT_SAME);
    case '?':
        if (at[1] == '?') return operator(p, T_COALESCE, at + 2);
        return at[1] == '.' && !ir_is_digit(at[2]) ? token(p, T_QUESTION_DOT, at + 2)
                                                   : token(p, T_QUESTION, at + 1);
    case '+': return at[1] == '+' ? token(p, T_INCREMENT, at + 2) : operator(p, T_PLUS, at + 1);
    case '-': return at[1] == '-' ? token(p, T_DECREMENT, at + 2) : operator(p, T_MINUS, at + 1);
    case '*': return at[1] == '*' ? operator(p, T_POWER, at + 2) : operator(p, T_STAR, at + 1);
    case '&': return at[1] == '&' ? operator(p, T_AND, at + 2) : operator(p, T_AMPERSAND, at + 1);
    case '|': return at[1] == '|' ? operator(p, T_OR, at + 2) : operator(p, T_BAR, at + 1);
    case '<': return at[1] == '<' ? operator(p, T_LEFT_SHIFT, at + 2) : operator(p, T_LESS, at + 1);
    case '>': return read_greater(p, at);
    case '/': return operator(p, T_SLASH, at + 1);
    case '%': return operator(p, T_PERCENT, at + 1);
    case '^': return operator(p, T_CARET, at + 1);
    default:
        if (at >= text_end(p)) return token(p, T_END, at);
        return ir_is_digit(*at) ? read_number(p, at) : read_unusual_name(p, at);
    }
}

/* By its first character: a token that is always just that, or T_NAME, or else 0. */
static const uint8_t starting_with[256] = {
    ['('] = T_OPEN_PAREN,   [')'] = T_CLOSE_PAREN,  ['['] = T_OPEN_BRACKET, [']'] = T_CLOSE_BRACKET,
    ['{'] = T_OPEN_BRACE,   ['}'] = T_CLOSE_BRACE,  [','] = T_COMMA,        [';'] = T_SEMICOLON,
    [':'] = T_COLON,        ['`'] = T_BACKTICK,     ['~'] = T_TILDE,        ['@'] = T_AT,
    ['a' ... 'z'] = T_NAME, ['A' ... 'Z'] = T_NAME, ['_'] = T_NAME,         ['$'] = T_NAME,
};

static inline bool may_start_space(char c) {
    return c <= ' ' || c == '/' || c == '<' || c == '-' || c == '#' || (c & 0x80);
}

/* These are apart from js_next() so that it saves no registers for a token of one character. */

[[gnu::noinline, gnu::flatten]] static void next_name(JsParser *p, const char *at) {
    p->token.to = position(p, read_name(p, at));
}

[[gnu::noinline]] static void next_other(JsParser *p, const char *at) {
    if (may_start_space(*at)) at = p->base.text + (p->token.from = js_skip_space(p, p->token.from));
    uint8_t type = starting_with[(uint8_t)*at];
    if (type == T_NAME) next_name(p, at);
    else p->token.to = position(p, type ? token(p, type, at + 1) : read_punctuator(p, at));
}

void js_next(JsParser *p) {
    const char *at = p->base.text + (p->last_end = p->token.to);
    p->token.after_newline = p->token.is_legacy = false;
    __builtin_prefetch(at + IR_READ_AHEAD);
    at += *at == ' ';
    if (ir_is_line_end(*at)) {
        p->token.after_newline = true;
        at = ir_scan_blanks(at + 1 + (at[1] == '\n'));
    }
    p->token.from = position(p, at);
    p->token.type = starting_with[(uint8_t)*at];
    if (p->token.type == T_NAME) next_name(p, at);
    else if (p->token.type) p->token.to = p->token.from + 1;
    else if (*at == '.' && ir_is_letter(at[1])) p->token.to = position(p, token(p, T_DOT, at + 1));
    else next_other(p, at);
}

void js_resume(JsParser *p, uint32_t at) {
    p->token.to = at;
    js_next(p);
}

JsToken js_peek(JsParser *p) {
    JsToken current = p->token;
    uint32_t last_end = p->last_end;
    js_next(p);
    JsToken next = p->token;
    p->token = current;
    p->last_end = last_end;
    return next;
}
