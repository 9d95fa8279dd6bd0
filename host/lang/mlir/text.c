/* The rest of syntax.h: quoting, taking types and attributes apart, and comparing them. */
#include "lang/mlir/syntax.h"

#include <stdarg.h>
#include <stdio.h>

/* Aliases of aliases can double at each step. */
enum { DEEPEST_ALIAS = 64, LONGEST_EXPANSION = 1 << 20 };

bool mlir_check_text(IrTree *tree, MlirText what, IrAtom *text, IrError *error) {
    static MlirScanner *const scanners[] = {mlir_scan_type, mlir_scan_attribute,
                                            mlir_scan_location};
    static const char *const names[] = {"a type", "an attribute", "a location"};
    IrText whole = ir_atom_text(tree, *text);
    MlirScan scan = {};
    const char *start = mlir_scan_space(whole.data), *end = scanners[what](&scan, start);
    if (end && mlir_scan_space(end) != whole.data + whole.length)
        scan = (MlirScan){.at = end, .expected = "its end"};
    if (!end || scan.expected)
        return ir_fail(error, (IrSpan){}, "'%.100s' is not %s: expected %s at byte %d", whole.data,
                       names[what], scan.expected, (int)(scan.at - whole.data) + 1);
    if ((size_t)(end - start) < whole.length)
        *text = ir_string(tree, (IrText){start, (size_t)(end - start)});
    return true;
}

IrAtom mlir_atom(IrTree *tree, const char *format, ...) {
    va_list arguments;
    char *text;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) ir_out_of_memory();
    va_end(arguments);
    IrAtom atom = ir_string(tree, ir_text(text));
    free(text);
    return atom;
}

void mlir_quote(IrBuffer *out, IrText text) {
    ir_buffer_char(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        uint8_t c = (uint8_t)text.data[i];
        if (c < ' ' || c > '~' || c == '"' || c == '\\') ir_buffer_format(out, "\\%02X", c);
        else ir_buffer_char(out, (char)c);
    }
    ir_buffer_char(out, '"');
}

void mlir_unquote(IrBuffer *out, IrText literal) {
    for (const char *at = literal.data + 1; at < literal.data + literal.length - 1; at++) {
        char c = *at;
        if (c == '\\' && ir_digit_value(*++at) < 16) {
            c = (char)(ir_digit_value(at[0]) << 4 | ir_digit_value(at[1]));
            at++;
        } else if (c == '\\') {
            c = (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at);
        }
        ir_buffer_char(out, c);
    }
    ir_buffer_reserve(out, 0);
}

void mlir_write_name(IrBuffer *out, IrText name) {
    if (name.length && mlir_scan_word(name.data) == name.data + name.length)
        ir_buffer_text(out, name);
    else mlir_quote(out, name);
}

static IrText trimmed(const char *from, const char *to) {
    while (from < to && ir_is_space(*from)) from++;
    while (from < to && ir_is_space(to[-1])) to--;
    return (IrText){from, (size_t)(to - from)};
}

IrText mlir_inside(IrText text) {
    const char *opener = text.data + strcspn(text.data, "<([{"), *end = nullptr;
    if (opener < text.data + text.length) end = mlir_scan_brackets(&(MlirScan){}, opener);
    return end ? trimmed(opener + 1, end - 1) : (IrText){"", 0};
}

IrText mlir_function_results(IrText type) {
    const char *arrow = mlir_scan_space(mlir_scan_brackets(&(MlirScan){}, type.data));
    IrText results = trimmed(mlir_scan_space(arrow + 2), type.data + type.length);
    return results.data[0] == '(' ? mlir_inside(results) : results;
}

bool mlir_take_item(IrText *list, IrText *item) {
    const char *at = list->data, *end = at + list->length;
    if (!list->length) return false;
    while (at && at < end && *at != ',')
        at = *at == '"'                  ? mlir_scan_string(&(MlirScan){}, at)
             : ir_is_one_of(*at, "<([{") ? mlir_scan_brackets(&(MlirScan){}, at)
                                         : at + 1;
    if (!at || at > end) at = end;
    *item = trimmed(list->data, at);
    *list = trimmed(at + (at < end), end);
    return true;
}

/* Aliases. */

void mlir_define_alias(IrTree *tree, IrAtom name, IrAtom source) {
    IrAtom *resolved = ir_alloc(sizeof *resolved);
    *resolved = mlir_resolve(tree, source);
    ir_tree_attach(tree,
                   (IrAttachment){ir_key(IR_KEY_LANGUAGE, MLIR_KEY_ALIAS, name), resolved, free});
}

IrAtom mlir_resolve(const IrTree *tree, IrAtom text) {
    const IrAtom *source = ir_tree_attachment(tree, ir_key(IR_KEY_LANGUAGE, MLIR_KEY_ALIAS, text));
    return source ? *source : text;
}

/* Adds a text less its spaces, and with its aliases expanded. */
static void squeeze(IrTree *tree, IrAtom text, IrBuffer *out, unsigned depth) {
    for (const char *at = ir_atom_text(tree, text).data, *end; *(at = mlir_scan_space(at));
         at = end) {
        bool is_name = *at == '!' || *at == '#';
        end = is_name      ? mlir_scan_suffix(at + 1)
              : *at == '"' ? mlir_scan_string(&(MlirScan){}, at)
                           : nullptr;
        if (!end) end = at + 1;
        IrText token = {at, (size_t)(end - at)};
        IrAtom name = is_name && *end != '<' ? ir_string(tree, token) : 0;
        if (mlir_resolve(tree, name) != name && depth < DEEPEST_ALIAS &&
            out->length < LONGEST_EXPANSION)
            squeeze(tree, mlir_resolve(tree, name), out, depth + 1);
        else ir_buffer_text(out, token);
    }
}

/* How much of a squeezed type has only one spelling. */
static size_t certain_length(const char *type) {
    size_t length = strcspn(type, ",>(!");
    return type[length] == '!' ? length + strcspn(type + length, ".<,>") : length;
}

static bool agree(IrTree *tree, IrAtom a, IrAtom b, bool where_certain) {
    IrBuffer x = {}, y = {};
    squeeze(tree, a, &x, 0);
    squeeze(tree, b, &y, 0);
    IrText first = ir_buffer_view(&x), second = ir_buffer_view(&y);
    if (where_certain) {
        first.length = certain_length(first.data);
        second.length = certain_length(second.data);
    }
    bool same = ir_text_equals(first, second);
    ir_buffer_free(&x);
    ir_buffer_free(&y);
    return same;
}

bool mlir_same_text(IrTree *tree, IrAtom a, IrAtom b) { return a == b || agree(tree, a, b, false); }

bool mlir_types_differ(IrTree *tree, IrAtom a, IrAtom b) {
    return a != b && !agree(tree, a, b, true);
}

/* Constants. */

bool mlir_plain_integer(const IrTree *tree, IrId value, int64_t *number) {
    const MlirOperation *op = MLIR(Operation, tree, ir_parent(tree, value));
    if (ir_kind(tree, ir_parent(tree, value)) != MLIR_Operation ||
        !ir_text_is(ir_atom_text(tree, op->name), "arith.constant"))
        return false;
    const MlirAttribute *attribute = MLIR(Attribute, tree, op->attrs);
    const char *text = ir_atom_text(tree, attribute->source).data,
               *type = ir_atom_text(tree, mlir_type_of(tree, value)).data;
    if (type[0] != 'i' || !ir_text_is(ir_atom_text(tree, attribute->name), "value")) return false;
    char *end;
    uint64_t bits = strtoull(text, &end, 10);
    long width = ir_is_digit(type[1]) ? strtol(type + 1, nullptr, 10) : 64;
    if (end == text || *end != ' ' || width < 2 || width > 64) return false;
    *number = (int64_t)(bits << (64 - width)) >> (64 - width);
    return true;
}

/* Derived types. */

IrAtom mlir_attribute_type(IrTree *tree, IrAtom attribute) {
    IrText text = ir_atom_text(tree, mlir_resolve(tree, attribute));
    MlirScan scan = {};
    if (!mlir_scan_attribute(&scan, text.data)) return 0;
    const char *type = scan.type_at;
    if (ir_text_is(text, "true") || ir_text_is(text, "false")) type = "i1";
    if (!type && (ir_is_digit(text.data[0]) || text.data[0] == '-'))
        type = strchr(text.data, '.') ? "f64" : "i64";
    return type ? ir_string(tree, ir_text(type)) : 0;
}

typedef struct {
    IrText kind, shape, element, rest; /* `tensor`, `4x?x`, `f32`, `, #encoding>` */
} Shaped;

static bool split_shaped(const IrTree *tree, IrAtom type, Shaped *parts) {
    const char *start = ir_atom_text(tree, mlir_resolve(tree, type)).data,
               *opener = mlir_scan_word(start);
    parts->kind = (IrText){start, (size_t)(opener - start)};
    if (!parts->kind.length || !ir_words_have("memref tensor vector", parts->kind)) return false;
    const char *shape = mlir_scan_space(opener) + 1,
               *element = shape + strspn(shape, "0123456789x?*[] \t\r\n"),
               *end = mlir_scan_type(&(MlirScan){}, element);
    if (!end) return false;
    parts->shape = (IrText){shape, (size_t)(element - shape)};
    parts->element = (IrText){element, (size_t)(end - element)};
    parts->rest = ir_text(end);
    return true;
}

IrAtom mlir_element_type(IrTree *tree, IrAtom shaped) {
    Shaped parts;
    return split_shaped(tree, shaped, &parts) ? ir_string(tree, parts.element) : 0;
}

IrAtom mlir_bool_like(IrTree *tree, IrAtom type) {
    Shaped parts;
    if (!split_shaped(tree, type, &parts)) return ir_string(tree, ir_text("i1"));
    return mlir_atom(tree, "%.*s<%.*si1%s", IR_TEXT_ARGS(parts.kind), IR_TEXT_ARGS(parts.shape),
                     parts.rest.data);
}

IrAtom mlir_tensor_like(IrTree *tree, IrAtom memref) {
    Shaped parts;
    if (!split_shaped(tree, memref, &parts)) return 0;
    return mlir_atom(tree, "tensor<%.*s%.*s>", IR_TEXT_ARGS(parts.shape),
                     IR_TEXT_ARGS(parts.element));
}
