/* Scalars: reading their spellings, and checking and spelling those that a pass sets. */
#include "base/scan.h"
#include "ir/edit.h"
#include "lang/firrtl/analysis.h"

enum { SHORT_DECIMAL = 18 }; /* digits that always fit a Lua integer */

/* Integers. */

IrAtom fir_integer_of(IrTree *tree, const mpz_t value) {
    char small[64];
    size_t size = mpz_sizeinbase(value, 10) + 2;
    char *digits = mpz_get_str(size <= sizeof small ? small : ir_alloc(size), 10, value);
    IrAtom atom = ir_atoms_add(
        &tree->atoms, mpz_fits_slong_p(value) ? IR_ATOM_NUMBER : IR_ATOM_STRING, ir_text(digits));
    if (digits != small) free(digits);
    return atom;
}

static unsigned radix_named(char letter) {
    return letter == 'h' ? 16 : letter == 'd' ? 10 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

static IrAtom integer_from_digits(IrTree *tree, IrText digits, unsigned radix, bool negative) {
    for (size_t i = 0; i < digits.length; i++)
        if (ir_digit_value(digits.data[i]) >= radix) return IR_ABSENT;
    if (!digits.length) return IR_ABSENT;
    while (digits.length > 1 && digits.data[0] == '0') digits.data++, digits.length--;
    bool is_own_text = radix == 10 ? digits.length <= SHORT_DECIMAL
                                   : digits.length == 1 && ir_is_digit(digits.data[0]);
    if (is_own_text && !negative) return ir_atoms_add(&tree->atoms, IR_ATOM_NUMBER, digits);
    char *text = ir_strndup(digits.data, digits.length);
    mpz_t value;
    mpz_init_set_str(value, text, (int)radix);
    if (negative) mpz_neg(value, value);
    IrAtom atom = fir_integer_of(tree, value);
    mpz_clear(value);
    free(text);
    return atom;
}

IrAtom fir_integer(IrTree *tree, IrText text) {
    const char *at = text.data, *end = at + text.length;
    unsigned radix = 0;
    if (text.length > 3 && *at == '"') {
        radix = radix_named(at[1]);
        if (!radix) return IR_ABSENT;
        at += 2, end--;
    }
    bool negative = at < end && *at == '-';
    at += negative || (at < end && *at == '+');
    if (!radix && end - at > 2 && *at == '0' && (radix = radix_named(at[1]))) at += 2;
    return integer_from_digits(tree, (IrText){at, (size_t)(end - at)}, radix ? radix : 10,
                               negative);
}

int64_t fir_count(const IrTree *tree, IrAtom number) {
    return strtoll(ir_atom_text(tree, number).data, nullptr, 10);
}

bool fir_read_version(IrText text, unsigned *version) {
    unsigned parts[3] = {}, part = 0, digits = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '.' && digits && part < 2) part++, digits = 0;
        else if (ir_is_digit(text.data[i]) && digits++ < 3)
            parts[part] = parts[part] * 10 + ir_digit_value(text.data[i]);
        else return false;
    }
    *version = FIR_VERSION(parts[0], parts[1]);
    return part == 2 && digits;
}

/* Strings. A backslash before any other character stands for itself, as in `\{`. */

static const char escape_letters[] = "ntrbf\\\"'", escaped[] = "\n\t\r\b\f\\\"'";

IrAtom fir_unquote(IrTree *tree, IrText quoted) {
    IrBuffer text = {};
    for (const char *at = quoted.data + 1; at < quoted.data + quoted.length - 1; at++) {
        const char *letter = *at == '\\' ? strchr(escape_letters, at[1]) : nullptr;
        ir_buffer_char(&text, *(letter ? &escaped[letter - escape_letters] : at));
        at += letter != nullptr;
    }
    IrAtom value = ir_string(tree, ir_buffer_view(&text));
    ir_buffer_free(&text);
    return value;
}

static IrAtom quote(IrTree *tree, IrText value) {
    IrBuffer text = {};
    ir_buffer_char(&text, '"');
    for (const char *at = value.data; at < value.data + value.length; at++) {
        const char *special = *at && *at != '\'' ? strchr(escaped, *at) : nullptr;
        if (special) ir_buffer_char(&text, '\\');
        ir_buffer_char(&text, *(special ? &escape_letters[special - escaped] : at));
    }
    ir_buffer_char(&text, '"');
    IrAtom raw = ir_string(tree, ir_buffer_view(&text));
    ir_buffer_free(&text);
    return raw;
}

/* The parser leaves only infos lazy: they are half of the bytes that Chisel writes. */
IrAtom fir_decode(IrTree *tree, IrId id, unsigned) {
    if (ir_kind(tree, id) == FIR_Circuit) return fir_current_annotations(tree, id);
    const char *at = ir_text_base(tree) + ir_node(tree, id)->span.from;
    while (*at != '@')
        at = *at == '"' || *at == '\'' ? fir_string_end(at)
             : *at == ';'              ? ir_scan_to(at, 0, 0)
                                       : ir_scan_name(at + 1, 0);
    return ir_string(tree, (IrText){at + 2, (size_t)(fir_info_end(at) - at - 3)});
}

/* An info is kept as it is written, but that nothing in it may end it. */
static IrAtom closed_info(IrTree *tree, IrText info) {
    IrBuffer text = {};
    for (const char *at = info.data, *end = at + info.length; at < end; at++) {
        bool is_escape = *at == '\\' && at + 1 < end && !ir_is_line_end(at[1]);
        if (is_escape) ir_buffer_char(&text, *at++);
        else if (ir_is_one_of(*at, "]\\\n\r")) ir_buffer_char(&text, '\\');
        ir_buffer_char(&text, *(*at == '\n' ? "n" : *at == '\r' ? "r" : at));
    }
    IrAtom atom = ir_string(tree, ir_buffer_view(&text));
    ir_buffer_free(&text);
    return atom;
}

/* Checks. */

bool fir_is_name(IrText text) {
    for (size_t i = 0; i < text.length; i++)
        if (!ir_is_word(text.data[i]) || (text.data[i] & 0x80)) return false;
    return text.length;
}

static bool check_integer(IrTree *tree, IrId id, const IrField *field, IrAtom *value,
                          IrError *error) {
    IrText text = ir_atom_text(tree, *value), digits = text;
    if (text.length > 2 && !strcmp(text.data + text.length - 2, ".0")) digits.length -= 2;
    *value = *value >= IR_FIRST_ATOM ? fir_integer(tree, digits) : IR_ABSENT;
    bool is_signed = field->kind != IR_NUMBER && ir_kind(tree, id) != FIR_UIntLiteral;
    if (*value && (is_signed || ir_atom_text(tree, *value).data[0] != '-')) return true;
    return ir_fail(error, ir_location(tree, id), "%s.%s takes %s, not %.60s",
                   ir_type_name(tree, id), field->name,
                   is_signed ? "an integer" : "an integer that is not negative", text.data);
}

static bool check_operation(const IrTree *tree, IrId id, IrAtom value, IrError *error) {
    bool (*is_right)(FirWord) =
        ir_kind(tree, id) == FIR_DoPrim ? fir_is_primitive : fir_is_property_operation;
    if (is_right(fir_word(tree, id, value))) return true;
    IrGuess guess = {.wrong = ir_atom_text(tree, value).data};
    for (FirWord word = 0; word < W_COUNT; word++)
        if (is_right(word)) ir_guess_offer(&guess, ir_firrtl.words[word]);
    ir_fail(error, ir_location(tree, id), "%s has no operation '%.60s'", ir_type_name(tree, id),
            guess.wrong);
    return ir_guess_suggest(&guess, error);
}

bool fir_check_value(IrTree *tree, IrId id, unsigned field, IrAtom *value, IrError *error) {
    const IrField *spec = &ir_type(tree, id)->fields[field];
    IrText name = ir_text(spec->name), text = ir_atom_text(tree, *value);
    unsigned version;
    if (!*value || spec->kind == IR_FLAG) return true;
    if (spec->kind != IR_STRING) return check_integer(tree, id, spec, value, error);
    if (strlen(text.data) < text.length)
        return ir_fail(error, ir_location(tree, id), "FIRRTL cannot spell a NUL byte");
    if (ir_words_have("info else_info", name)) *value = closed_info(tree, text);
    if (ir_text_is(name, "op") && !spec->spec->accepts)
        return check_operation(tree, id, *value, error);
    if (ir_text_is(name, "version") && !fir_read_version(text, &version))
        return ir_fail(error, ir_location(tree, id), "'%.60s' is not a version such as 4.0.0",
                       text.data);
    if (ir_words_have("name main module variant option domain defname", name) && !fir_is_name(text))
        return ir_fail(error, ir_location(tree, id), "'%.60s' is not a name", text.data);
    return true;
}

void fir_value_changed(IrTree *tree, IrId id, unsigned field) {
    const IrType *type = ir_type(tree, id);
    const IrField *raw = field + 1 < type->field_count ? &type->fields[field + 1] : nullptr;
    if (!raw || raw->kind != IR_STRING || !(raw->options & IR_HIDDEN)) return;
    IrText text = ir_atom_text(tree, ir_slots(tree, id)[field]);
    ir_put_value(tree, id, raw->index,
                 type->fields[field].kind == IR_ANY ? ir_string(tree, text) : quote(tree, text));
}
