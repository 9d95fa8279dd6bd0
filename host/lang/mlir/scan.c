/* The scanners of syntax.h. */
#include "ir/parser.h"
#include "ir/pattern.h"
#include "lang/mlir/syntax.h"

#include <limits.h>

static const char *fail(MlirScan *scan, const char *at, const char *expected, const char *opener) {
    scan->at = at;
    scan->expected = expected;
    scan->opener = opener;
    return nullptr;
}

static inline bool is_word_part(char c) {
    return ir_is_letter(c) || ir_is_digit(c) || c == '_' || c == '.' || c == '$';
}

static const char *scan_digits(const char *at) {
    while (ir_is_digit(*at)) at++;
    return at;
}

const char *mlir_scan_word(const char *at) {
    if (!ir_is_letter(*at) && *at != '_') return at;
    while (is_word_part(*at)) at++;
    return at;
}

const char *mlir_scan_suffix(const char *at) {
    if (ir_is_digit(*at)) return scan_digits(at);
    while (is_word_part(*at) || *at == '-') at++;
    return at;
}

const char *mlir_scan_space(const char *at) {
    for (;;) {
        while (ir_is_space(*at)) at++;
        if (at[0] != '/' || at[1] != '/') return at;
        at += strcspn(at, "\r\n");
    }
}

const char *mlir_scan_string(MlirScan *scan, const char *at) {
    if (*at != '"') return fail(scan, at, "a string", nullptr);
    for (const char *next = at + 1;; next++) {
        next += strcspn(next, "\"\\\n\v\f");
        if (*next == '"') return next + 1;
        if (*next++ != '\\') return fail(scan, next - 1, "'\"'", at);
        if (!ir_is_one_of(*next, "\"\\nt") &&
            (ir_digit_value(next[0]) > 15 || ir_digit_value(next[1]) > 15))
            return fail(scan, next, "one of \" \\ n t, or two hex digits, after '\\'", nullptr);
    }
}

static bool enter(MlirScan *scan, const char *at) {
    return ++scan->depth <= IR_NESTING_LIMIT ||
           fail(scan, at, "at most 5000 levels of nesting", nullptr);
}

static const char *leave(MlirScan *scan, const char *end) {
    scan->depth--;
    return end;
}

/* An arrow is no bracket, and nor is a comparison in an integer set. */
const char *mlir_scan_brackets(MlirScan *scan, const char *at) {
    static const bool stops[UCHAR_MAX + 1] = {[0] = 1,   ['"'] = 1, ['<'] = 1, ['('] = 1,
                                              ['['] = 1, ['{'] = 1, ['>'] = 1, [')'] = 1,
                                              [']'] = 1, ['}'] = 1, ['/'] = 1};
    const char *opener = at++, *closer = *opener == '<'   ? "'>'"
                                         : *opener == '(' ? "')'"
                                         : *opener == '[' ? "']'"
                                                          : "'}'";
    if (!enter(scan, opener)) return nullptr;
    while (at) {
        while (!stops[(uint8_t)*at]) at++;
        bool is_operator = (*at == '>' && (at[-1] == '-' || (at[1] == '=' && *opener != '<'))) ||
                           (*at == '<' && at[1] == '=');
        if (is_operator) at++;
        else if (*at == closer[1]) return leave(scan, at + 1);
        else if (*at == '/')
            at = at[1] == '/' && ir_is_space(at[-1]) ? mlir_scan_space(at) : at + 1;
        else if (*at == '"') at = mlir_scan_string(scan, at);
        else if (ir_is_one_of(*at, "<([{")) at = mlir_scan_brackets(scan, at);
        else return fail(scan, at, closer, opener);
    }
    return nullptr;
}

static const char *scan_body(MlirScan *scan, const char *at, const char *opener) {
    at = mlir_scan_space(at);
    return *at == opener[1] ? mlir_scan_brackets(scan, at) : fail(scan, at, opener, nullptr);
}

/* Items between brackets, the first of which is at `at`. */
static const char *scan_list(MlirScan *scan, const char *at, const char *closer,
                             MlirScanner *item) {
    const char *opener = at;
    if (!enter(scan, at)) return nullptr;
    at = mlir_scan_space(at + 1);
    for (bool more = *at != closer[1]; more;) {
        if (!(at = item(scan, at))) return nullptr;
        at = mlir_scan_space(at);
        more = *at == ',';
        if (more) at = mlir_scan_space(at + 1);
    }
    return *at == closer[1] ? leave(scan, at + 1) : fail(scan, at, closer, opener);
}

/* `!dialect.type<...>`, `#dialect<...>` or an alias */
static const char *scan_extended(MlirScan *scan, const char *at) {
    const char *end = mlir_scan_suffix(at + 1);
    if (end == at + 1) return fail(scan, end, "a name", nullptr);
    if (*end == '<') return mlir_scan_brackets(scan, end);
    if (!scan->aliases || memchr(at, '.', (size_t)(end - at))) return end;
    IrAtom name = ir_string((IrTree *)scan->aliases, (IrText){at, (size_t)(end - at)});
    return mlir_resolve(scan->aliases, name) != name
               ? end
               : fail(scan, at, "an alias that is defined earlier", nullptr);
}

/* function-type: `(` type* `)` `->` (`(` type* `)` | non-function-type) */
static const char *scan_function_type(MlirScan *scan, const char *at) {
    if (!(at = scan_list(scan, at, "')'", mlir_scan_type))) return nullptr;
    at = mlir_scan_space(at);
    if (at[0] != '-' || at[1] != '>') return fail(scan, at, "'->'", nullptr);
    at = mlir_scan_space(at + 2);
    return *at == '(' ? scan_list(scan, at, "')'", mlir_scan_type) : mlir_scan_type(scan, at);
}

static bool is_hole(const MlirScan *scan, const char *at) {
    return scan->has_holes && ir_scan_hole(at) > at;
}

const char *mlir_scan_type(MlirScan *scan, const char *at) {
    if (*at == '(') return scan_function_type(scan, at);
    if (*at == '!') return scan_extended(scan, at);
    const char *end = mlir_scan_word(at), *letter = at + (*at == 's' || *at == 'u');
    IrText word = {at, (size_t)(end - at)};
    if (*letter == 'i' && ir_is_digit(letter[1]) && scan_digits(letter + 1) == end) return end;
    if (word.length &&
        ir_words_have("index f64 f32 f16 bf16 tf32 f80 f128 none f8E5M2 f8E4M3 f8E3M4 "
                      "f8E4M3FN f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ f8E8M0FNU "
                      "f6E2M3FN f6E3M2FN f4E2M1FN",
                      word))
        return end;
    if (word.length && ir_words_have("memref tensor vector complex tuple", word))
        return scan_body(scan, end, "'<'");
    return is_hole(scan, at) ? ir_scan_hole(at) : fail(scan, at, "a type", nullptr);
}

const char *mlir_scan_symbol(MlirScan *scan, const char *at) {
    if (*at != '@') return fail(scan, at, "a symbol, such as @name", nullptr);
    if (at[1] == '"') return mlir_scan_string(scan, at + 1);
    const char *end = mlir_scan_word(at + 1);
    return end > at + 1 ? end : fail(scan, end, "a name after '@'", nullptr);
}

const char *mlir_scan_location(MlirScan *scan, const char *at) {
    if (strncmp(at, "loc", 3) != 0) return fail(scan, at, "'loc'", nullptr);
    return scan_body(scan, at + 3, "'('");
}

static const char *scan_number(MlirScan *scan, const char *at) {
    if (*at == '-') at = mlir_scan_space(at + 1);
    if (!ir_is_digit(*at)) return fail(scan, at, "a number", nullptr);
    if (at[0] == '0' && at[1] == 'x' && ir_digit_value(at[2]) < 16) {
        for (at += 2; ir_digit_value(*at) < 16;) at++;
        return at;
    }
    if (*(at = scan_digits(at)) != '.') return at;
    if ((*(at = scan_digits(at + 1)) | 32) != 'e') return at;
    const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
    return ir_is_digit(*exponent) ? scan_digits(exponent) : at;
}

/* (bare-id | string) (`=` attribute)? */
static const char *scan_entry(MlirScan *scan, const char *at) {
    const char *end = *at == '"' ? mlir_scan_string(scan, at) : mlir_scan_word(at);
    if (end == at) return fail(scan, at, "the name of an attribute", nullptr);
    if (!end || *mlir_scan_space(end) != '=') return end;
    return mlir_scan_attribute(scan, mlir_scan_space(mlir_scan_space(end) + 1));
}

static const char *scan_symbol_path(MlirScan *scan, const char *at) {
    while ((at = mlir_scan_symbol(scan, at)) && !strncmp(mlir_scan_space(at), "::", 2))
        at = mlir_scan_space(mlir_scan_space(at) + 2);
    return at;
}

/* (`:` type)? */
static const char *scan_typed(MlirScan *scan, const char *end) {
    const char *colon = end ? mlir_scan_space(end) : nullptr;
    if (!colon || *colon != ':') return end;
    scan->type_at = mlir_scan_space(colon + 1);
    return mlir_scan_type(scan, scan->type_at);
}

static const char *scan_named_attribute(MlirScan *scan, const char *at) {
    const char *end = mlir_scan_word(at);
    IrText word = {at, (size_t)(end - at)};
    if (!word.length && *at != '(' && *at != '!') return fail(scan, at, "an attribute", nullptr);
    if (!word.length) return mlir_scan_type(scan, at);
    if (ir_words_have("true false unit", word)) return end;
    if (ir_words_have("array affine_map affine_set strided", word))
        return scan_body(scan, end, "'<'");
    if (ir_words_have("dense dense_resource sparse", word))
        return scan_typed(scan, scan_body(scan, end, "'<'"));
    if (ir_text_is(word, "loc")) return mlir_scan_location(scan, at);
    if (ir_text_is(word, "distinct"))
        return (end = scan_body(scan, end, "'['")) ? scan_body(scan, end, "'<'") : nullptr;
    end = mlir_scan_type(scan, at);
    return end || scan->at != at ? end : fail(scan, at, "an attribute", nullptr);
}

const char *mlir_scan_attribute(MlirScan *scan, const char *at) {
    scan->type_at = nullptr;
    if (*at == '[' || *at == '{') {
        at = *at == '[' ? scan_list(scan, at, "']'", mlir_scan_attribute)
                        : scan_list(scan, at, "'}'", scan_entry);
        scan->type_at = nullptr;
        return at;
    }
    if (*at == '#') return scan_typed(scan, scan_extended(scan, at));
    if (*at == '"') return scan_typed(scan, mlir_scan_string(scan, at));
    if (*at == '-' || ir_is_digit(*at)) return scan_typed(scan, scan_number(scan, at));
    if (is_hole(scan, at)) return scan_typed(scan, ir_scan_hole(at));
    return *at == '@' ? scan_symbol_path(scan, at) : scan_named_attribute(scan, at);
}

const char *mlir_scan_untyped(MlirScan *scan, const char *at) {
    return is_hole(scan, at) ? ir_scan_hole(at) : mlir_scan_attribute(scan, at);
}
