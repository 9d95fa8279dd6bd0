/* How a grammar's trees are edited and printed. */
#include "base/scan.h"
#include "lang/grammar/grammar.h"

static const GrGrammar *grammar_of(const IrTree *tree, IrId id) {
    return gr_grammar(ir_type(tree, id)->schema);
}

static bool check_value(IrTree *tree, IrId node, unsigned field, IrAtom *value, IrError *error) {
    const GrGrammar *grammar = grammar_of(tree, node);
    const char *tokens = grammar->types[ir_kind(tree, node)].tokens[field];
    IrText text = ir_atom_text(tree, *value);
    if (!tokens || !*value || tokens[gr_lexer_kind_of(grammar->lexer, text)]) return true;
    IrBuffer names = {};
    for (uint32_t kind = GR_FIRST_TOKEN; kind < gr_lexer_kind_count(grammar->lexer); kind++)
        if (tokens[kind])
            ir_buffer_format(&names, "%s%s", names.length ? " or " : "",
                             gr_lexer_name(grammar->lexer, kind));
    ir_fail(error, ir_location(tree, node), "%s.%s takes one %.200s, not '%.100s'",
            ir_type_name(tree, node), ir_type(tree, node)->fields[field].name,
            ir_buffer_view(&names).data, text.data);
    ir_buffer_free(&names);
    return false;
}

/* A `$NAME` that was given a text becomes a node of just that token, of a type that fits. */
static void name_hole(IrTree *tree, IrId hole, const IrField *field) {
    const IrSchema *schema = ir_type(tree, hole)->schema;
    const GrGrammar *grammar = gr_grammar(schema);
    uint32_t token = gr_lexer_kind_of(grammar->lexer, ir_atom_text(tree, ir_value(tree, hole, 0)));
    for (unsigned kind = gr_hole_kind(schema); kind-- > IR_FIRST_KIND;)
        if (grammar->types[kind].is_name && grammar->types[kind].tokens[0][token] &&
            ir_field_accepts(field, &schema->types[kind]))
            ir_node(tree, hole)->type = schema->types[kind].id;
}

static bool splice(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
                   IrError *error) {
    const IrType *type = ir_type(tree, parent);
    for (uint32_t i = 0; i < items.count; i++)
        if (ir_type(tree, items.ids[i]) == &type->schema->types[gr_hole_kind(type->schema)])
            name_hole(tree, items.ids[i], &type->fields[field]);
    return ir_splice(tree, parent, field, old, next, items, error);
}

static const GrForm *form_of(IrTree *tree, IrId id) {
    const GrGrammar *grammar = grammar_of(tree, id);
    const GrType *type = &grammar->types[ir_kind(tree, id)];
    for (uint32_t i = 0; i < type->form_count; i++) {
        const GrForm *form = &grammar->forms[type->first_form + i];
        if (!form->symbol ||
            ir_text_is(ir_atom_text(tree, ir_value(tree, id, form->symbol_field)), form->symbol))
            return form;
    }
    return nullptr;
}

/* The number of the brackets that a node needs where it stands, or 0. */
static unsigned brackets_needed(IrTree *tree, IrId id) {
    const GrForm *outer = ir_parent(tree, id) ? form_of(tree, ir_parent(tree, id)) : nullptr;
    const GrForm *inner = form_of(tree, id);
    const char *needs = outer ? outer->needs[ir_node(tree, id)->field] : nullptr;
    return needs && inner ? (uint8_t)needs[inner - grammar_of(tree, id)->forms] : 0;
}

static IrText bracket(IrTree *tree, IrId node, bool closing) {
    GrBrackets brackets = grammar_of(tree, node)->brackets[brackets_needed(tree, node)];
    return closing ? brackets.close : brackets.open;
}

/* Whether the place of a node has a grouping on one side only, such as a terminator. */
static bool is_half_grouped(const IrTree *tree, IrId id) {
    const IrExtra *extra = ir_extra(tree, id);
    return ir_has(tree, id, IR_GROUPED) &&
           (extra->place.from == extra->inside.from || extra->place.to == extra->inside.to);
}

static void normalise(IrTree *tree, IrId node, IrFormat format) {
    bool keeps_layout = format == IR_FORMAT_KEEP;
    bool is_as_parsed = keeps_layout && !ir_has(tree, node, IR_NEW | IR_EDITED);
    IR_EACH_CHILD (child, tree, node) {
        if (is_as_parsed && !ir_has(tree, child, IR_NEW | IR_EDITED | IR_MOVED)) continue;
        if (brackets_needed(tree, child)) ir_wrap(tree, child, keeps_layout);
        else if (keeps_layout && is_half_grouped(tree, child)) ir_ungroup(tree, child);
    }
}

static bool is_operator_character(char c) { return ir_is_one_of(c, "!#%&*+-./:<=>?@\\^|~"); }

static bool would_join(IrText before, IrText next) {
    char last = before.data[before.length - 1];
    return (ir_is_word(last) && ir_is_word(next.data[0])) ||
           (is_operator_character(last) && is_operator_character(next.data[0]));
}

void gr_grammar_complete(GrGrammar *grammar) {
    static const char *const goals[] = {"parse", "expr", "stmt", "node", nullptr};
    IrLanguage *language = &grammar->language;
    language->parse = gr_parse;
    language->goals = goals;
    language->check_value = check_value;
    language->splice = splice;
    language->normalise = normalise;
    language->bracket = bracket;
    language->would_join = grammar->ignores_spaces ? would_join : nullptr;
    language->line_based = grammar->line_end != 0;
}
