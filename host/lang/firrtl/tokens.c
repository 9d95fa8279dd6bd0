/* White space, tokens, and the errors about them. */
#include "base/unicode.h"
#include "ir/pattern.h"
#include "lang/firrtl/parser.h"

#include <stdio.h>

static IrSpan span_of(const FirParser *p, const char *from, const char *to) {
    return (IrSpan){(uint32_t)(from - p->base.text), (uint32_t)(to - p->base.text)};
}

static const char *scan_spaces(const char *at) { IR_SCAN_UNTIL(at, bytes != ' ') }

static void skip_space(FirParser *p, const char *line) {
    const char *at = p->now.at;
    for (;;) {
        at = scan_spaces(at);
        if (ir_is_line_end(*at)) {
            line = ++at;
        } else if (*at == '\t') {
            p->has_tabs = true;
            at++;
        } else if (*at == ';') {
            const char *end = ir_scan_to(at, 0, 0);
            ir_parser_trivia(&p->base, (IrTrivia){span_of(p, at, end), IR_LINE_COMMENT});
            at = end;
        } else {
            break;
        }
    }
    p->now.at = at;
    p->now.indent = !*at ? 0 : line ? (int)(at - line) : FIR_MID_LINE;
}

void fir_skip_space(FirParser *p) { skip_space(p, nullptr); }

void fir_begin(FirParser *p) {
    p->now.at = p->now.last_end = p->base.text + p->base.source->start;
    skip_space(p, p->now.at);
}

bool fir_in_block(FirParser *p, FirHeader header) {
    if (fir_at(p, '\0')) return false;
    if (fir_mid_line(p)) fir_expected(p, "the end of the line");
    FirHeader own = fir_header(p);
    if (IR_UNLIKELY(p->has_tabs) && header.indent > 0 &&
        memcmp(own.blanks, header.blanks, (size_t)IR_MIN(own.indent, header.indent)) != 0)
        fir_fail(p, span_of(p, own.blanks, p->now.at),
                 "tabs and spaces are mixed, so it is unclear which block this line is in");
    return own.indent > header.indent;
}

/* Errors. */

/* The next token; or the end of this line, if the next starts another. A character past ASCII may
 * look like a space, so it is named instead. */
static IrSpan found_token(FirParser *p, bool at_line_end) {
    const char *at = p->now.at, *end = at;
    if (at_line_end && !fir_mid_line(p) && p->now.last_end > p->base.text + p->base.source->start) {
        end = ir_scan_to(p->now.last_end, 0, 0);
        return span_of(p, end, end);
    }
    if (*at & 0x80) {
        int32_t c = ir_utf8_next(&end, p->base.text + p->base.source->span.to);
        if (c > 0) fir_fail(p, span_of(p, at, end), "unexpected character U+%04X", (unsigned)c);
    }
    while (ir_is_word(*end)) end++;
    return span_of(p, at, end + (end == at && *at));
}

void fir_expected(FirParser *p, const char *what) {
    ir_parser_expected(&p->base, found_token(p, false), what, 0);
}

void fir_expected_byte(FirParser *p, char c, uint32_t opener) {
    ir_parser_expected(&p->base, found_token(p, true), (char[]){'\'', c, '\'', 0}, opener);
}

void fir_refuse_since(FirParser *p, unsigned version, uint32_t at, const char *what) {
    if (p->version >= version)
        fir_fail(p, (IrSpan){at, at + 1}, "%s was removed in FIRRTL %u.%u, and this file is %u.%u",
                 what, version / 1000, version % 1000, p->version / 1000, p->version % 1000);
}

static const char *ended(FirParser *p, const char *end, const char *what) {
    if (!end) fir_fail(p, span_of(p, p->now.at, p->now.at + 1), "this %s is not closed", what);
    return end;
}

/* Names. */

IrAtom fir_text_from(FirParser *p, uint32_t start) {
    return ir_string(fir_tree(p), ir_span_text(fir_tree(p), fir_span_from(p, start)));
}

static IrAtom take_text(FirParser *p, const char *end) {
    uint32_t start = fir_here(p);
    fir_advance(p, end);
    return fir_text_from(p, start);
}

/* The end of the `$NAME` or `$$$NAME` that is next. */
static const char *hole_end(FirParser *p) {
    const char *end = ir_scan_hole(p->now.at);
    if (ir_is_word(*end)) fir_expected(p, "a $NAME in upper case");
    return end;
}

IrAtom fir_take_odd_name(FirParser *p, const char *what) {
    const char *at = p->now.at;
    if (fir_at_hole(p)) return take_text(p, hole_end(p));
    if (*at != '`') fir_expected(p, what);
    const char *end = ir_scan_name(at + 1, '$');
    fir_advance(p, ended(p, *end == '`' && end > at + 1 ? end + 1 : nullptr, "name in backticks"));
    return ir_string(fir_tree(p), (IrText){at + 1, (size_t)(end - at - 1)});
}

IrAtom fir_take_field_name(FirParser *p) {
    if (ir_is_digit(*p->now.at)) return take_text(p, ir_scan_name(p->now.at, '$'));
    return fir_take_name(p, "the name of a field");
}

IrAtom fir_take_path(FirParser *p, const char *what) {
    uint32_t start = fir_here(p);
    do fir_take_name(p, what);
    while (fir_accept(p, '.'));
    return fir_text_from(p, start);
}

void fir_expect_word(FirParser *p, FirWord word) {
    if (fir_accept_word(p, word)) return;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", ir_firrtl.words[word]);
    fir_expected(p, quoted);
}

void fir_expect_arrow(FirParser *p) {
    if (strncmp(p->now.at, "=>", 2) != 0) fir_expected(p, "'=>'");
    fir_advance(p, p->now.at + 2);
}

/* Numbers. A number whose text is `$NAME` is a hole in a pattern. */

IrAtom fir_take_integer(FirParser *p) {
    const char *at = p->now.at, *end;
    if (*at == '"') {
        fir_refuse_since(p, FIR_VERSION(3, 0), fir_here(p), "an integer in quotes");
        end = ended(p, fir_string_end(at), "string");
    } else if (fir_at_hole(p)) {
        end = hole_end(p);
    } else if (fir_at_integer(p)) {
        end = ir_scan_name(at + 1, '$');
    } else {
        fir_expected(p, "an integer");
    }
    IrText text = {at, (size_t)(end - at)};
    IrAtom value = *at == '$' ? ir_atoms_add(&fir_tree(p)->atoms, IR_ATOM_NUMBER, text)
                              : fir_integer(fir_tree(p), text);
    if (!value) ir_parser_expected(&p->base, span_of(p, at, end), "an integer", 0);
    fir_advance(p, end);
    return value;
}

IrAtom fir_take_count(FirParser *p, const char *what) {
    uint32_t start = fir_here(p);
    IrAtom value = fir_take_integer(p);
    if (ir_is_string(fir_tree(p), value) || ir_atom_text(fir_tree(p), value).data[0] == '-')
        fir_fail(p, fir_span_from(p, start), "%s must be from 0 to 2^63 - 1", what);
    return value;
}

static const char *scan_digits(const char *at) { return at + strspn(at, "0123456789"); }

IrAtom fir_take_double(FirParser *p) {
    if (fir_at_hole(p)) return fir_take_name(p, nullptr);
    const char *digits = p->now.at + ir_is_one_of(*p->now.at, "+-"), *end = scan_digits(digits);
    if (end == digits) fir_expected(p, "a decimal number");
    if (end[0] == '.' && ir_is_digit(end[1])) end = scan_digits(end + 1);
    if ((*end | 32) == 'e') {
        digits = end + 1 + ir_is_one_of(end[1], "+-");
        if (ir_is_digit(*digits)) end = scan_digits(digits);
    }
    return take_text(p, end);
}

/* Strings and infos. */

/* Past the next `closer` on this line that no backslash escapes. */
static const char *past(const char *at, char closer) {
    for (;; at += 2) {
        at = ir_scan_to(at, (uint8_t)closer, '\\');
        if (*at == closer) return at + 1;
        if (*at != '\\' || !at[1] || ir_is_line_end(at[1])) return nullptr;
    }
}

const char *fir_string_end(const char *quote) { return past(quote + 1, *quote); }
const char *fir_info_end(const char *at_sign) { return past(at_sign + 2, ']'); }

const char *fir_brackets_end(const char *opener) {
    size_t depth = 0;
    for (const char *at = opener; at && *at;) {
        depth += *at == '[' || *at == '{';
        if ((*at == ']' || *at == '}') && !--depth) return at + 1;
        at = *at == '"' ? fir_string_end(at) : at + 1;
    }
    return nullptr;
}

IrAtom fir_take_string(FirParser *p, IrAtom *raw) {
    if (fir_at_hole(p)) return *raw = fir_take_name(p, nullptr);
    if (!fir_at(p, '"')) fir_expected(p, "a string");
    *raw = take_text(p, ended(p, fir_string_end(p->now.at), "string"));
    return fir_unquote(fir_tree(p), ir_atom_text(fir_tree(p), *raw));
}

IrAtom fir_take_lazy_info(FirParser *p) {
    if (!fir_at(p, '@') || p->now.at[1] != '[') return IR_ABSENT;
    fir_advance(p, ended(p, fir_info_end(p->now.at), "'@['"));
    return IR_LAZY;
}

IrAtom fir_take_info(FirParser *p) {
    const char *text = p->now.at + 2;
    if (!fir_take_lazy_info(p)) return IR_ABSENT;
    return ir_string(fir_tree(p), (IrText){text, (size_t)(p->now.last_end - 1 - text)});
}
