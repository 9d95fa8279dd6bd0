/* The values of literals and names: decoded from their text when first read, checked when set, and
 * spelt again in `raw`, which is what gets printed. */
#include "base/scan.h"
#include "base/unicode.h"
#include "ir/pattern.h"
#include "lang/javascript/nodes.h"
#include "lang/javascript/text.h"

#include <math.h>

static IrAtom take(IrTree *tree, IrAtomKind kind, IrBuffer *text) {
    IrAtom atom = ir_atoms_add(&tree->atoms, kind, ir_buffer_view(text));
    ir_buffer_free(text);
    return atom;
}

static IrAtom number(IrTree *tree, double value) {
    IrBuffer text = {};
    js_write_number(&text, value);
    return take(tree, IR_ATOM_NUMBER, &text);
}

static IrAtom unescaped(IrTree *tree, IrText text, bool is_template) {
    IrBuffer value = {};
    if (js_unescape(&value, text, is_template)) return take(tree, IR_ATOM_STRING, &value);
    ir_buffer_free(&value);
    return IR_NULL;
}

static IrAtom unescaped_jsx(IrTree *tree, IrText text) {
    IrBuffer value = {};
    js_unescape_jsx(&value, text);
    return take(tree, IR_ATOM_STRING, &value);
}

/* A template's raw text has line feeds, whatever the file has. */
static IrAtom with_line_feeds(IrTree *tree, IrText text) {
    IrBuffer value = {};
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != '\n' || !i || text.data[i - 1] != '\r')
            ir_buffer_char(&value, (char)(text.data[i] == '\r' ? '\n' : text.data[i]));
    return take(tree, IR_ATOM_STRING, &value);
}

static IrAtom decode_literal(IrTree *tree, IrId id, unsigned field, IrText text) {
    IrText inner = {text.data + 1, text.length - 2};
    const char *slash = memrchr(text.data, '/', text.length);
    IrBuffer digits = {};
    switch (field) {
    case JS_FIELD(Literal, raw): return ir_string(tree, text);
    case JS_FIELD(Literal, pattern):
        return ir_string(tree, (IrText){inner.data, (size_t)(slash - inner.data)});
    case JS_FIELD(Literal, flags):
        return ir_string(tree, (IrText){slash + 1, (size_t)(text.data + text.length - slash - 1)});
    case JS_FIELD(Literal, bigint):
        js_write_bigint(&digits, text);
        return take(tree, IR_ATOM_STRING, &digits);
    default:
        if (!ir_is_one_of(text.data[0], "'\"")) return number(tree, js_number_value(text));
        if (JS(Literal, tree, id)->in_jsx) return unescaped_jsx(tree, inner);
        return memchr(inner.data, '\\', inner.length) ? unescaped(tree, inner, false)
                                                      : ir_string(tree, inner);
    }
}

/* The names after each `@jsx` and `@jsxFrag` in a file, each ended by a space. */
static IrAtom jsx_factories(IrTree *tree, IrText text) {
    IrBuffer names = {};
    const char *at = text.data, *end = at + text.length;
    while ((at = memmem(at, (size_t)(end - at), "@jsx", 4))) {
        at += strncmp(at + 4, "Frag", 4) ? 4 : 8;
        size_t gap = strspn(at, " \t"), length = gap ? strcspn(at + gap, " \t\r\n.*") : 0;
        if (length) ir_buffer_format(&names, "%.*s ", (int)length, at + gap);
    }
    IrAtom all = ir_string(tree, ir_buffer_view(&names));
    ir_buffer_free(&names);
    return all;
}

IrAtom js_decode(IrTree *tree, IrId id, unsigned field) {
    IrText text = ir_span_text(tree, ir_node(tree, id)->span);
    if (ir_kind(tree, id) == JS_Program) return jsx_factories(tree, text);
    if (ir_kind(tree, id) == JS_Literal) return decode_literal(tree, id, field, text);
    if (ir_kind(tree, id) == JS_JSXText)
        return field == JS_FIELD(JSXText, raw) ? ir_string(tree, text) : unescaped_jsx(tree, text);
    return field == JS_FIELD(TemplateElement, raw) ? with_line_feeds(tree, text)
                                                   : unescaped(tree, text, true);
}

bool js_is_string(IrTree *tree, IrId id) {
    return ir_kind(tree, id) == JS_Literal &&
           ir_is_string(tree, ir_value(tree, id, JS_FIELD(Literal, value)));
}

/* Checking. */

/* The node of `kind` that `before`, `text` and `after` spell, with nothing around it; or 0. */
static IrId spelt(IrTree *tree, IrId like, JsKind kind, const char *before, IrText text,
                  const char *after) {
    IrBuffer code = {};
    ir_buffer_string(&code, before);
    ir_buffer_text(&code, text);
    ir_buffer_string(&code, after);
    IrId id = ir_spelt_expression(tree, ir_type(tree, like)->schema, ir_buffer_view(&code), kind);
    ir_buffer_free(&code);
    return id;
}

static bool is_template_text(IrText text) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '`' || text.data[i] == '\r' ||
            (text.data[i] == '$' && text.data[i + 1] == '{'))
            return false;
        if (text.data[i] == '\\' && ++i == text.length) return false;
    }
    return true;
}

/* What `text` should have been, or null if it is right. */
static const char *fault_in_literal(IrTree *tree, IrId id, unsigned field, IrText text) {
    switch (field) {
    case JS_FIELD(Literal, raw):
        return spelt(tree, id, JS_Literal, "", text, "") ? nullptr : "one literal";
    case JS_FIELD(Literal, pattern):
        return spelt(tree, id, JS_Literal, "/", text, "/")
                   ? nullptr
                   : "a regular expression with each '/' escaped";
    case JS_FIELD(Literal, flags):
        return spelt(tree, id, JS_Literal, "/a/", text, "") ? nullptr : "flags from 'dgimsuvy'";
    case JS_FIELD(Literal, bigint):
        return strspn(text.data, "0123456789") == text.length &&
                       spelt(tree, id, JS_Literal, "", text, "n")
                   ? nullptr
                   : "decimal digits";
    default: return nullptr;
    }
}

static const char *fault_in(IrTree *tree, IrId id, unsigned field, IrText text) {
    JsTokenType word = js_word(tree, id, ir_string(tree, text));
    if (!ir_utf8_is_valid(text)) return "UTF-8 text";
    switch (ir_kind(tree, id)) {
    case JS_Identifier:
    case JS_PrivateIdentifier: return js_is_name(text, false) ? nullptr : "a name";
    case JS_JSXIdentifier: return js_is_name(text, true) ? nullptr : "a name";
    case JS_Literal: return fault_in_literal(tree, id, field, text);
    case JS_JSXText:
        return field == JS_FIELD(JSXText, raw) && strpbrk(text.data, "<>{}")
                   ? "text with none of < > { }"
                   : nullptr;
    case JS_TemplateElement:
        return field == JS_FIELD(TemplateElement, raw) && !is_template_text(text)
                   ? "text with ` and ${ escaped"
                   : nullptr;
    case JS_VariableDeclaration:
        return word == T_VAR || word == T_LET || word == T_CONST || word == T_USING ||
                       word == T_AWAIT_USING
                   ? nullptr
                   : "var, let, const, using or await using";
    default: return nullptr;
    }
}

bool js_check_value(IrTree *tree, IrId id, unsigned field, IrAtom *value, IrError *error) {
    IrText text = ir_atom_text(tree, *value);
    if (ir_kind(tree, id) == JS_TSMappedType) {
        if (*value == IR_FALSE) *value = IR_ABSENT;
        return *value <= IR_TRUE || ir_words_have("+ -", text) ||
               ir_fail(error, ir_location(tree, id),
                       "TSMappedType.%s takes a boolean, '+' or '-', not '%.60s'",
                       ir_type(tree, id)->fields[field].name, text.data);
    }
    const char *wanted = ir_is_string(tree, *value) ? fault_in(tree, id, field, text) : nullptr;
    if (ir_atoms_kind(&tree->atoms, *value) == IR_ATOM_NUMBER) {
        double parsed = strtod(text.data, nullptr);
        bool is_exact =
            strpbrk(text.data, ".eni") || (long double)parsed == strtold(text.data, nullptr);
        if (isnan(parsed)) wanted = "a number that has a literal";
        else if (!is_exact) wanted = "a number that JavaScript can hold exactly";
        else *value = number(tree, parsed);
    }
    return !wanted || ir_fail(error, ir_location(tree, id), "%s.%s takes %s, not '%.60s'",
                              ir_type_name(tree, id), ir_type(tree, id)->fields[field].name, wanted,
                              text.data);
}

/* Spelling. */

static void spell_literal(IrTree *tree, IrId id) {
    IrText old = ir_atom_text(tree, ir_value(tree, id, JS_FIELD(Literal, raw)));
    const JsLiteral *literal = JS(Literal, tree, id);
    IrText value = ir_atom_text(tree, literal->value);
    char quote = old.data[0] == '\'' ? '\'' : '"';
    IrBuffer raw = {};
    if (literal->pattern) {
        ir_buffer_format(&raw, "/%s/%s", ir_atom_text(tree, literal->pattern).data,
                         ir_atom_text(tree, literal->flags).data);
    } else if (literal->bigint) {
        ir_buffer_format(&raw, "%sn", ir_atom_text(tree, literal->bigint).data);
    } else if (!ir_is_string(tree, literal->value)) {
        ir_buffer_text(&raw, value);
    } else if (literal->in_jsx) {
        ir_buffer_char(&raw, quote);
        js_escape_jsx(&raw, value, quote == '"' ? "\"\n" : "'\n");
        ir_buffer_char(&raw, quote);
    } else {
        ir_quote(&raw, value, quote);
    }
    ir_put_value(tree, id, JS_FIELD(Literal, raw), take(tree, IR_ATOM_STRING, &raw));
}

static void literal_changed(IrTree *tree, IrId id, unsigned field) {
    ir_forget_text(tree, id);
    JsLiteral *literal = JS(Literal, tree, id);
    if (field == JS_FIELD(Literal, raw)) {
        IrId model = spelt(tree, id, JS_Literal, "", ir_atom_text(tree, literal->raw), "");
        for (unsigned i = 0; i < ir_type(tree, id)->field_count; i++)
            ir_put_value(tree, id, i, ir_value(tree, model, i));
        return;
    }
    if (field == JS_FIELD(Literal, value)) literal->pattern = literal->bigint = IR_ABSENT;
    if (field == JS_FIELD(Literal, bigint)) literal->pattern = IR_ABSENT;
    if (literal->pattern) literal->bigint = IR_ABSENT;
    if (literal->pattern || literal->bigint) literal->value = IR_NULL;
    literal->flags = !literal->pattern ? IR_ABSENT
                     : literal->flags  ? literal->flags
                                       : ir_string(tree, ir_text(""));
    spell_literal(tree, id);
}

static IrAtom template_text(IrTree *tree, IrText value) {
    IrBuffer raw = {};
    for (size_t i = 0; i < value.length; i++) {
        char c = value.data[i];
        if (c == '\\' || c == '`' || c == '\r' || (c == '$' && value.data[i + 1] == '{'))
            ir_buffer_char(&raw, '\\');
        ir_buffer_char(&raw, (char)(c == '\r' ? 'r' : c));
    }
    return take(tree, IR_ATOM_STRING, &raw);
}

void js_value_changed(IrTree *tree, IrId id, unsigned field) {
    IrAtom atom = ir_slots(tree, id)[field];
    IrText text = ir_atom_text(tree, atom);
    IrBuffer raw = {};
    if (ir_kind(tree, id) == JS_Literal) {
        literal_changed(tree, id, field);
    } else if (ir_kind(tree, id) == JS_TemplateElement && ir_is_string(tree, atom)) {
        ir_forget_text(tree, id);
        if (field == JS_FIELD(TemplateElement, raw))
            JS(TemplateElement, tree, id)->cooked = unescaped(tree, text, true);
        else JS(TemplateElement, tree, id)->raw = template_text(tree, text);
    } else if (ir_kind(tree, id) == JS_JSXText) {
        ir_forget_text(tree, id);
        if (field == JS_FIELD(JSXText, raw)) {
            JS(JSXText, tree, id)->value = unescaped_jsx(tree, text);
            return;
        }
        js_escape_jsx(&raw, text, "<>{}");
        JS(JSXText, tree, id)->raw = take(tree, IR_ATOM_STRING, &raw);
    }
}
