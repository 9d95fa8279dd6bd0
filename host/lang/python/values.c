/* The values of constants and names: decoded from their text when first read, checked when set, and
 * spelt again in `raw`, which is what gets printed. */
#include "base/scan.h"
#include "base/unicode.h"
#include "ir/pattern.h"
#include "lang/python/nodes.h"
#include "lang/python/text.h"

enum { DEEPEST_IMPORT = 1000 };

static IrAtom take(IrTree *tree, IrAtomKind kind, IrBuffer *text) {
    IrAtom atom = ir_atoms_add(&tree->atoms, kind, ir_buffer_view(text));
    ir_buffer_free(text);
    return atom;
}

static bool starts_number(IrText text) { return ir_is_digit(text.data[0]) || text.data[0] == '.'; }

IrAtom py_decode(IrTree *tree, IrId id, unsigned field) {
    if (ir_kind(tree, id) != PY_Constant) return py_word_atom(tree, id, py_context(tree, id));
    IrText text = ir_span_text(tree, ir_node(tree, id)->span);
    if (field == PY_FIELD(Constant, raw)) return ir_string(tree, text);
    IrBuffer value = {};
    (starts_number(text) ? py_write_number : py_decode_strings)(&value, text);
    return take(tree, starts_number(text) ? IR_ATOM_NUMBER : IR_ATOM_STRING, &value);
}

bool py_is_string(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) != PY_Constant) return false;
    const PyConstant *constant = PY(Constant, tree, id);
    if (py_word(tree, id, constant->kind) == T_KIND_BYTES) return false;
    return constant->value == IR_LAZY ? !starts_number(ir_span_text(tree, constant->node.span))
                                      : ir_is_string(tree, constant->value);
}

/* Checking. */

/* The Constant that `text` spells, with nothing around it; or 0. */
static IrId spelt(IrTree *tree, IrId like, IrText text) {
    return ir_spelt_expression(tree, ir_type(tree, like)->schema, text, PY_Constant);
}

static bool is_name(IrTree *tree, IrId like, IrText text, bool may_have_dots) {
    for (const char *at = text.data, *end = at + text.length;; at++) {
        IrText part = {at, (size_t)(py_skip_name(at, end) - at)};
        if (!part.length || py_is_keyword(py_word(tree, like, ir_string(tree, part)))) return false;
        at += part.length;
        if (at == end || *at != '.' || !may_have_dots) return at == end;
    }
}

/* These give what the value should have been, or null if it is right. */

static const char *fault_in_constant(IrTree *tree, IrId id, unsigned field, IrAtom *value) {
    IrText text = ir_atom_text(tree, *value);
    if (field == PY_FIELD(Constant, raw)) return spelt(tree, id, text) ? nullptr : "one literal";
    if (ir_atoms_kind(&tree->atoms, *value) == IR_ATOM_NUMBER && strpbrk(text.data, ".eE")) {
        IrBuffer usual = {};
        py_write_float(&usual, strtod(text.data, nullptr));
        *value = take(tree, IR_ATOM_NUMBER, &usual);
    }
    return nullptr;
}

static const char *fault_in_name(IrTree *tree, IrId id, unsigned field, IrAtom *value) {
    unsigned kind = ir_kind(tree, id);
    bool is_module = (kind == PY_alias || kind == PY_ImportFrom) && field == 0;
    if (kind == PY_alias && is_module && py_word(tree, id, *value) == T_STAR) return nullptr;
    if (!is_name(tree, id, ir_atom_text(tree, *value), is_module))
        return is_module ? "a dotted name" : "a name";
    IrBuffer normal = {};
    py_normalise_name(&normal, ir_atom_text(tree, *value));
    *value = take(tree, IR_ATOM_STRING, &normal);
    return nullptr;
}

static const char *fault_in(IrTree *tree, IrId id, const IrField *field, IrAtom *value) {
    IrText text = ir_atom_text(tree, *value);
    unsigned kind = ir_kind(tree, id);
    if (kind == PY_Constant) return fault_in_constant(tree, id, field->index, value);
    if (kind == PY_MatchSingleton) return *value < IR_LAZY ? nullptr : "a boolean or ir.null";
    if (field->kind == IR_NUMBER && kind == PY_ImportFrom)
        return strspn(text.data, "0123456789") == text.length &&
                       strtod(text.data, nullptr) <= DEEPEST_IMPORT
                   ? nullptr
                   : "a number of dots";
    if (field->kind == IR_NUMBER)
        return ir_words_have("-1 115 114 97", text) ? nullptr
                                                    : "-1, or the code of 's', 'r' or 'a'";
    bool holds_name = field->kind == IR_STRING && *value && !field->spec->accepts &&
                      !(field->options & IR_DERIVED);
    return holds_name ? fault_in_name(tree, id, field->index, value) : nullptr;
}

bool py_check_value(IrTree *tree, IrId id, unsigned field, IrAtom *value, IrError *error) {
    const IrField *spec = &ir_type(tree, id)->fields[field];
    const char *wanted = fault_in(tree, id, spec, value);
    return !wanted ||
           ir_fail(error, ir_location(tree, id), "%s.%s takes %s, not '%.60s'",
                   ir_type_name(tree, id), spec->name, wanted, ir_atom_text(tree, *value).data);
}

/* Spelling. */

IrAtom py_take_raw(IrTree *tree, IrBuffer *raw) {
    uint32_t at = ir_node(tree, tree->root)->span.from;
    const char *newline =
        at ? ir_source_newline(&tree->sources, ir_sources_find(&tree->sources, at)) : "\n";
    IrBuffer converted = {};
    for (size_t i = 0; i < raw->length; i++)
        ir_buffer_text(&converted,
                       raw->data[i] == '\n' ? ir_text(newline) : (IrText){raw->data + i, 1});
    ir_buffer_free(raw);
    return take(tree, IR_ATOM_STRING, &converted);
}

static void spell_string(IrBuffer *raw, IrText value, PyWord kind, const char *quote) {
    ir_buffer_format(raw, "%s%s", kind == T_KIND_BYTES ? "b" : kind == T_KIND_U ? "u" : "", quote);
    py_escape(raw, value, (kind == T_KIND_BYTES ? PY_BYTES : 0) | (quote[1] ? PY_TRIPLE : 0),
              quote[0]);
    ir_buffer_string(raw, quote);
}

/* Drops a kind that the value cannot have, and makes the value fit a kind that it can. */
static PyWord settle_kind(IrTree *tree, IrId id) {
    PyConstant *constant = PY(Constant, tree, id);
    PyWord kind = py_word(tree, id, constant->kind);
    IrText value = ir_atom_text(tree, constant->value);
    if (ir_is_string(tree, constant->value)) {
        kind = !ir_utf8_is_valid(value) ? T_KIND_BYTES : kind <= T_KIND_BYTES ? kind : T_END;
    } else if (kind == T_KIND_COMPLEX && constant->value >= IR_FIRST_ATOM) {
        IrBuffer number = {};
        py_write_float(&number, strtod(value.data, nullptr));
        constant->value = take(tree, IR_ATOM_NUMBER, &number);
    } else if (kind != T_KIND_ELLIPSIS || constant->value != IR_NULL) {
        kind = T_END;
    }
    constant->kind = py_word_atom(tree, id, kind);
    return kind;
}

void py_spell(IrTree *tree, IrId id, const char *quote) {
    ir_forget_text(tree, id);
    PyWord kind = settle_kind(tree, id);
    PyConstant *constant = PY(Constant, tree, id);
    IrAtom value = constant->value;
    IrBuffer raw = {};
    if (ir_is_string(tree, value)) spell_string(&raw, ir_atom_text(tree, value), kind, quote);
    else if (value == IR_NULL) ir_buffer_string(&raw, kind ? "..." : "None");
    else if (value < IR_FIRST_ATOM) ir_buffer_string(&raw, value == IR_TRUE ? "True" : "False");
    else ir_buffer_format(&raw, "%s%s", ir_atom_text(tree, value).data, kind ? "j" : "");
    constant->raw = py_take_raw(tree, &raw);
    constant->is_piece = IR_ABSENT;
}

/* A string keeps the quotes that it had. */
static const char *quote_of(IrTree *tree, IrId id) {
    unsigned prefix;
    const char *inside = py_read_opening(
        ir_atom_text(tree, ir_value(tree, id, PY_FIELD(Constant, raw))).data, &prefix);
    if (!inside || PY(Constant, tree, id)->is_piece) return "\"";
    return (inside[-1] == '"' ? "\"\"\"" : "'''") + (prefix & PY_TRIPLE ? 0 : 2);
}

void py_value_changed(IrTree *tree, IrId id, unsigned field) {
    if (ir_kind(tree, id) != PY_Constant) return;
    PyConstant *constant = PY(Constant, tree, id);
    ir_forget_text(tree, id);
    if (field == PY_FIELD(Constant, raw)) {
        IrId model = spelt(tree, id, ir_atom_text(tree, constant->raw));
        for (unsigned i = 0; i < ir_type(tree, id)->field_count; i++)
            ir_put_value(tree, id, i, ir_value(tree, model, i));
        return;
    }
    PyWord kind = py_word(tree, id, constant->kind);
    if (field == PY_FIELD(Constant, kind) && kind == T_KIND_ELLIPSIS) constant->value = IR_NULL;
    if (constant->value) py_spell(tree, id, quote_of(tree, id));
}
