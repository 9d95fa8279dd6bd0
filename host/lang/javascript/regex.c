/* The early errors of a regular expression's pattern (ECMA-262, 22.2.1, and B.1.2 where there is no
 * `u` or `v` flag). The names of Unicode properties are not checked, nor the insides of a `v`
 * class. */
#include "base/scan.h"
#include "base/unicode.h"
#include "lang/javascript/parser.h"
#include "lang/javascript/text.h"

enum { A_SET = -1 }; /* what an escape such as `\d` stands for, in the place of a character */

typedef struct {
    JsParser *parser;
    const char *start, *at, *end;
    bool is_unicode, has_sets, has_names;
    unsigned long groups, highest_reference;
} Regex;

[[noreturn]] static void refuse(const Regex *r, const char *what) {
    uint32_t at = (uint32_t)(r->at - r->parser->base.text);
    js_fail(r->parser, ((IrSpan){at, at}), "this regular expression has %s", what);
}

static bool accept(Regex *r, const char *text) {
    if (!ir_text_starts((IrText){r->at, (size_t)(r->end - r->at)}, text)) return false;
    r->at += strlen(text);
    return true;
}

static unsigned long read_number(Regex *r) { return strtoul(r->at, (char **)&r->at, 10); }

/* Name `>`, or Property `}` */
static void read_name(Regex *r, const char *closer) {
    const char *from = r->at;
    while (r->at < r->end &&
           (ir_is_word(*r->at) || ir_is_one_of(*r->at, *closer == '>' ? "\\{}" : "=")))
        r->at++;
    if (r->at == from || ir_is_digit(*from) || !accept(r, closer)) refuse(r, "a bad name");
}

/* With `u`, an escaped pair of surrogates is one character. */
static int32_t read_code(Regex *r) {
    const char *from = r->at;
    bool is_legacy = false, is_braced = from[0] == 'u' && from[1] == '{';
    int32_t c =
        is_braced && !r->is_unicode ? JS_BAD_ESCAPE : js_read_escape(&r->at, r->end, &is_legacy);
    if (r->is_unicode && (c == JS_BAD_ESCAPE || is_legacy)) refuse(r, "a bad escape");
    if (c == JS_BAD_ESCAPE) return r->at = from + 1, *from;
    const char *next = r->at + 1;
    bool may_pair = r->is_unicode && !is_braced && c >= 0xD800 && c < 0xDC00 &&
                    !strncmp(r->at, "\\u", 2) && r->at[2] != '{';
    int32_t low = may_pair ? js_read_escape(&next, r->end, &is_legacy) : 0;
    if (low < 0xDC00 || low > 0xDFFF) return c;
    r->at = next;
    return 0x10000 + ((c - 0xD800) << 10) + (low - 0xDC00);
}

/* After a backslash: the character that the escape stands for, or A_SET. */
static int32_t read_escape(Regex *r, bool in_class) {
    char c = *r->at;
    if (ir_is_one_of(c, "dDsSwW")) return r->at++, A_SET;
    if (r->is_unicode && (accept(r, "p{") || accept(r, "P{"))) return read_name(r, "}"), A_SET;
    if (c == 'c' && (ir_is_letter(r->at[1]) ||
                     (in_class && !r->is_unicode && (ir_is_digit(r->at[1]) || r->at[1] == '_'))))
        return r->at += 2, r->at[-1] % 32;
    if (c == 'c' && !r->is_unicode) return '\\';
    if (ir_is_digit(c) || ir_is_one_of(c, "bfnrtvxu")) return read_code(r);
    if (r->is_unicode ? !ir_is_one_of(c, "^$\\.*+?()[]{}|/") && !(in_class && c == '-')
                      : c == 'k' && r->has_names)
        refuse(r, "a bad escape");
    return ir_utf8_next(&r->at, r->end);
}

static int32_t read_class_atom(Regex *r) {
    return accept(r, "\\") ? read_escape(r, true) : ir_utf8_next(&r->at, r->end);
}

static void read_class(Regex *r) {
    for (unsigned depth = 1; r->has_sets; r->at++) {
        if (r->at >= r->end) refuse(r, "a '[' with no ']'");
        depth += (unsigned)((*r->at == '[') - (*r->at == ']'));
        if (!depth) break;
        r->at += *r->at == '\\';
    }
    accept(r, "^");
    while (!accept(r, "]")) {
        int32_t low = read_class_atom(r);
        if (r->at[0] != '-' || r->at[1] == ']') continue;
        r->at++;
        int32_t high = read_class_atom(r);
        /* Without `u`, a character past U+FFFF is two units, and the range is between the inner
         * two. */
        if (!r->is_unicode && low > 0xFFFF) low = 0xDC00 + (low & 0x3FF);
        if (!r->is_unicode && high > 0xFFFF) high = 0xD800 + ((high - 0x10000) >> 10);
        if (low == A_SET || high == A_SET ? r->is_unicode : low > high)
            refuse(r, "a range that is empty or out of order");
    }
}

/* `*`, `+`, `?` or `{n,m}` */
static bool read_quantifier(Regex *r) {
    const char *from = r->at;
    if (from[0] == '{' && ir_is_digit(from[1])) {
        r->at++;
        unsigned long fewest = read_number(r),
                      most = accept(r, ",") && ir_is_digit(*r->at) ? read_number(r) : fewest;
        if (!accept(r, "}")) return r->at = from, false;
        if (most < fewest) refuse(r, "bounds that are out of order");
    } else if (r->at < r->end && ir_is_one_of(*r->at, "*+?")) {
        r->at++;
    }
    if (r->at > from) accept(r, "?");
    return r->at > from;
}

static void read_alternatives(Regex *r);

/* After a `(`. Returns whether the group may be repeated. */
static bool read_group(Regex *r) {
    bool repeats = true;
    if (accept(r, "?=") || accept(r, "?!")) {
        repeats = !r->is_unicode;
    } else if (accept(r, "?<=") || accept(r, "?<!")) {
        repeats = false;
    } else if (accept(r, "?<")) {
        read_name(r, ">");
        r->groups++;
    } else if (accept(r, "?")) {
        for (const char *flags = r->at;
             ir_is_one_of(*r->at, "ims-") && !memchr(flags, *r->at, (size_t)(r->at - flags));)
            r->at++;
        if (!strncmp(r->at - 2, "?-", 2) || !accept(r, ":")) refuse(r, "an unknown kind of group");
    } else {
        r->groups++;
    }
    ir_parser_enter(&r->parser->base, (uint32_t)(r->at - r->parser->base.text));
    read_alternatives(r);
    ir_parser_leave(&r->parser->base);
    if (!accept(r, ")")) refuse(r, "a '(' with no ')'");
    return repeats;
}

/* Returns whether it may be repeated. */
static bool read_term(Regex *r) {
    if (accept(r, "|") || accept(r, "^") || accept(r, "$") || accept(r, "\\b") || accept(r, "\\B"))
        return false;
    if (accept(r, "(")) return read_group(r);
    if (accept(r, "[")) {
        read_class(r);
    } else if ((r->is_unicode || r->has_names) && accept(r, "\\k<")) {
        read_name(r, ">");
        if (!r->has_names) refuse(r, "a reference to a group that it lacks");
    } else if (!accept(r, "\\")) {
        if (read_quantifier(r)) refuse(r, "nothing to repeat");
        if (r->is_unicode && ir_is_one_of(*r->at, "]{}"))
            refuse(r, "a bracket that needs a backslash");
        r->at++;
    } else if (*r->at >= '1' && *r->at <= '9') {
        unsigned long number = read_number(r);
        r->highest_reference = IR_MAX(r->highest_reference, number);
    } else {
        read_escape(r, false);
    }
    return true;
}

static void read_alternatives(Regex *r) {
    while (r->at < r->end && *r->at != ')')
        if (read_term(r)) read_quantifier(r);
}

static bool has_named_group(IrText pattern) {
    bool in_class = false;
    for (const char *at = pattern.data; at < pattern.data + pattern.length;
         at += 1 + (*at == '\\')) {
        if (*at == '[' || *at == ']') in_class = *at == '[';
        if (!in_class && !strncmp(at, "(?<", 3) && at[3] != '=' && at[3] != '!') return true;
    }
    return false;
}

void js_check_regex(JsParser *p, IrText pattern, IrText flags) {
    Regex r = {p,
               pattern.data,
               pattern.data,
               pattern.data + pattern.length,
               memchr(flags.data, 'u', flags.length),
               memchr(flags.data, 'v', flags.length),
               has_named_group(pattern)};
    if (r.is_unicode && r.has_sets) refuse(&r, "both the flags 'u' and 'v'");
    r.is_unicode |= r.has_sets;
    read_alternatives(&r);
    if (r.at < r.end) refuse(&r, "a ')' with no '('");
    r.at = r.start;
    if (r.is_unicode && r.highest_reference > r.groups)
        refuse(&r, "a reference to a group that it lacks");
}
