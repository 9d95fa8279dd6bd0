/* Repairs to f-strings and t-strings.
 *
 * An edit within a replacement field leaves the text around it alone. Any other edit has the whole
 * string spelt again, as one literal. Before 3.12 a field could hold neither the quote of a string
 * around it nor, between single quotes, a line end; so what comes into a field avoids both. */
#include "base/scan.h"
#include "ir/edit.h"
#include "ir/trivia.h"
#include "lang/python/nodes.h"
#include "lang/python/text.h"

#include <stdio.h>

static const char *const quotes[] = {"\"", "'", "\"\"\"", "'''"};

static const char *tripled(char quote) { return quotes[quote == '"' ? 2 : 3]; }

static IrText text_of(const IrTree *tree, IrAtom atom) { return ir_atom_text(tree, atom); }

/* A field's `quote` lists those of all the strings around it, innermost first. */
static const char *own_quote(const IrTree *tree, IrId field) {
    const char *all = text_of(tree, PY(FormattedValue, tree, field)->quote).data;
    return tripled(all[0]) + (all[0] && all[1] == all[0] ? 0 : 2);
}

static bool holds_any(IrText text, const char *list) {
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (memmem(text.data, text.length, list, length)) return true;
    }
    return false;
}

/* Spelling again. */

/* Makes each piece text or a field, and joins neighbouring texts. */
static void tidy_pieces(IrTree *tree, IrId id) {
    PyKind field_kind = ir_kind(tree, id) == PY_TemplateStr ? PY_Interpolation : PY_FormattedValue;
    for (IrId piece = PY(JoinedStr, tree, id)->values, next; piece; piece = next) {
        next = ir_next(tree, piece);
        if (py_is_replacement_field(ir_kind(tree, piece))) continue;
        if (!py_is_string(tree, piece)) {
            ir_enclose(tree, piece, py_draft(tree, id, field_kind),
                       PY_FIELD(FormattedValue, value));
            continue;
        }
        IrError unused;
        IrBuffer value = {};
        ir_forget_text(tree, piece);
        ir_buffer_text(&value, text_of(tree, PY(Constant, tree, piece)->value));
        for (; py_is_string(tree, next); next = ir_next(tree, piece)) {
            ir_buffer_text(&value, text_of(tree, ir_value(tree, next, PY_FIELD(Constant, value))));
            ir_replace(tree, next, IR_NO_ITEMS, &unused);
        }
        PY(Constant, tree, piece)->value = ir_string(tree, ir_buffer_view(&value));
        if (!value.length) ir_replace(tree, piece, IR_NO_ITEMS, &unused);
        ir_buffer_free(&value);
    }
}

static void spell_piece(IrTree *tree, IrId piece, const char *quote, bool in_spec) {
    PyConstant *constant = PY(Constant, tree, piece);
    IrBuffer raw = {};
    py_escape(&raw, text_of(tree, constant->value),
              PY_FORMAT | (quote[1] ? PY_TRIPLE : 0) | (in_spec ? PY_SPEC : 0), quote[0]);
    py_escape_strangers(tree, &raw);
    constant->raw = py_take_raw(tree, &raw);
    constant->kind = IR_ABSENT;
    constant->is_piece = IR_TRUE;
}

static void spell(IrTree *tree, IrId id, const char *quote) {
    bool is_spec = py_is_spec(tree, id);
    char opening[8] = ":";
    if (!is_spec)
        snprintf(opening, sizeof opening, "%c%s", ir_kind(tree, id) == PY_TemplateStr ? 't' : 'f',
                 quote);
    ir_forget_text(tree, id);
    tidy_pieces(tree, id);
    PY(JoinedStr, tree, id)->opening = ir_string(tree, ir_text(opening));
    IR_EACH_CHILD (piece, tree, id) {
        ir_ungroup(tree, piece);
        if (ir_kind(tree, piece) == PY_Constant) {
            spell_piece(tree, piece, quote, is_spec);
            continue;
        }
        PyFormattedValue *field = PY(FormattedValue, tree, piece);
        if (field->shows_text || ir_has(tree, piece, IR_MOVED) || !field->quote ||
            strcmp(own_quote(tree, piece), quote) != 0) {
            ir_forget_text(tree, piece);
            field->quote = ir_string(tree, ir_text(quote));
            field->shows_text = IR_ABSENT;
        }
        if (field->format_spec) ir_forget_text(tree, field->format_spec);
    }
}

/* The text of `{x=}` is a piece too, which must not change with `x`. */
static bool has_stale_text(const IrTree *tree, IrId id) {
    IR_EACH_CHILD (piece, tree, id)
        if (ir_has(tree, piece, IR_DIRTY) && (!py_is_replacement_field(ir_kind(tree, piece)) ||
                                              PY(FormattedValue, tree, piece)->shows_text))
            return true;
    return ir_has(tree, id, IR_NEW | IR_EDITED);
}

void py_normalise_pieces(IrTree *tree, IrId id, IrFormat format) {
    if (format == IR_FORMAT_KEEP && !has_stale_text(tree, id)) return;
    /* A program can read the spelling of what a t-string holds. */
    IR_EACH_CHILD (piece, tree, id)
        if (ir_kind(tree, piece) == PY_Interpolation && format != IR_FORMAT_KEEP &&
            !ir_has(tree, piece, IR_DIRTY))
            PY(Interpolation, tree, piece)->as_written = IR_TRUE;
    const char *quote = strpbrk(text_of(tree, PY(JoinedStr, tree, id)->opening).data, "'\"");
    spell(tree, id,
          py_is_spec(tree, id) ? own_quote(tree, ir_parent(tree, id))
          : quote              ? quote
                               : quotes[0]);
}

/* What a field holds. */

/* What needed no escape, such as a tab, gets none: before 3.12 a field could hold no backslash. */
static void requote(IrTree *tree, IrId id, const char *quote) {
    PyConstant *constant = PY(Constant, tree, id);
    bool has_no_escape = constant->raw && !holds_any(text_of(tree, constant->raw), "\\ \r \n");
    py_spell(tree, id, quote);
    if (!has_no_escape || !py_is_string(tree, id)) return;
    IrBuffer raw = {};
    ir_buffer_format(&raw, "%s%s", constant->kind ? "u" : "", quote);
    ir_buffer_text(&raw, text_of(tree, constant->value));
    ir_buffer_string(&raw, quote);
    constant->raw = py_take_raw(tree, &raw);
}

/* Gives a string other quotes if it has any of those in `around`. False if none will do. */
static bool avoid_quotes(IrTree *tree, IrId id, const char *around) {
    bool is_plain = ir_kind(tree, id) == PY_Constant, is_new = ir_has(tree, id, IR_NEW);
    IrText text = is_plain ? text_of(tree, ir_value(tree, id, PY_FIELD(Constant, raw)))
                  : is_new ? text_of(tree, PY(JoinedStr, tree, id)->opening)
                           : ir_span_text(tree, ir_node(tree, id)->span);
    if (text.length && !holds_any(text, around)) return true;
    IrText value =
        is_plain ? text_of(tree, ir_value(tree, id, PY_FIELD(Constant, value))) : ir_text("");
    for (size_t i = 0; i < IR_COUNT(quotes) && !holds_any(value, around); i++) {
        bool needs_escape = holds_any(value, quotes[i]) ||
                            (value.length && value.data[value.length - 1] == quotes[i][0]);
        if (holds_any(ir_text(quotes[i]), around) || needs_escape) continue;
        (is_plain ? requote : spell)(tree, id, quotes[i]);
        return true;
    }
    return false;
}

/* Tells the fields of a string, itself within a field, of the quotes `around` that. */
static void pass_on_quotes(IrTree *tree, IrId string, const char *around) {
    IrBuffer all = {};
    IR_EACH_CHILD (piece, tree, string) {
        if (!py_is_replacement_field(ir_kind(tree, piece)) ||
            !PY(FormattedValue, tree, piece)->quote)
            continue;
        all.length = 0;
        ir_buffer_format(&all, "%s %s", own_quote(tree, piece), around);
        PY(FormattedValue, tree, piece)->quote = ir_string(tree, ir_buffer_view(&all));
    }
    ir_buffer_free(&all);
}

static bool is_newcomer(const IrTree *tree, IrId field, IrId id) {
    IrSpan own = ir_node(tree, id)->span, home = ir_node(tree, field)->span;
    return ir_has(tree, field, IR_NEW) || ir_has(tree, id, IR_NEW) || own.from < home.from ||
           own.to > home.to;
}

static bool fit_contents(IrTree *tree, IrId field, IrFormat format) {
    const char *around = text_of(tree, PY(FormattedValue, tree, field)->quote).data;
    IrId root = PY(FormattedValue, tree, field)->value;
    bool fits = true, is_one_line = format == IR_FORMAT_KEEP && !own_quote(tree, field)[1];
    for (IrId id = root; id; id = ir_following(tree, root, id, !py_has_pieces(ir_kind(tree, id)))) {
        bool is_new = is_newcomer(tree, field, id), has_pieces = py_has_pieces(ir_kind(tree, id));
        if (is_new && is_one_line && !ir_has(tree, id, IR_NEW) &&
            ir_count_line_ends(tree, ir_node(tree, id)->span))
            py_flatten(tree, id);
        if (is_new && (has_pieces || ir_kind(tree, id) == PY_Constant))
            fits &= avoid_quotes(tree, id, around);
        if (has_pieces) pass_on_quotes(tree, id, around);
    }
    return fits;
}

static bool starts_with_brace(IrTree *tree, IrId id, bool keeps_layout) {
    for (; id; id = ir_first_child(tree, id)) {
        if (ir_has(tree, id, IR_WRAPPED | (keeps_layout ? IR_GROUPED : 0)) ||
            py_needs_parentheses(tree, id, keeps_layout))
            return false;
        switch (ir_kind(tree, id)) {
        case PY_Set:
        case PY_Dict:
        case PY_SetComp:
        case PY_DictComp: return true;
        case PY_Tuple:
            if (!PY(Tuple, tree, id)->bare) return false;
            continue;
        case PY_BoolOp:
        case PY_BinOp:
        case PY_IfExp:
        case PY_Compare:
        case PY_Call:
        case PY_Attribute:
        case PY_Subscript: continue;
        default: return false;
        }
    }
    return false;
}

void py_normalise_replacement_field(IrTree *tree, IrId id, IrFormat format) {
    IrId string = ir_parent(tree, id);
    PyFormattedValue *field = PY(FormattedValue, tree, id);
    if (!string ||
        (ir_kind(tree, id) == PY_Interpolation && PY(Interpolation, tree, id)->as_written))
        return;
    bool is_outermost = text_of(tree, field->quote).length == 1 && !py_is_spec(tree, string);
    if (!fit_contents(tree, id, format) && is_outermost) {
        spell(tree, string, tripled(own_quote(tree, id)[0]));
        /* The fields before this one are printed anew too. */
        for (IrId piece = ir_first_child(tree, string); piece != id; piece = ir_next(tree, piece))
            for (IrId each = piece; each; each = ir_following(tree, piece, each, true))
                if (ir_kind(tree, each) >= IR_FIRST_KIND) py_normalise(tree, each, format);
        fit_contents(tree, id, format);
    }
    /* `{{` would be text. */
    bool is_copied = format == IR_FORMAT_KEEP && !ir_has(tree, id, IR_NEW);
    bool has_space = is_copied && ir_is_space(ir_text_base(tree)[field->node.span.from + 1]);
    if (!has_space && starts_with_brace(tree, field->value, format == IR_FORMAT_KEEP))
        ir_put_value(tree, id, PY_FIELD(FormattedValue, padded), IR_TRUE);
}
