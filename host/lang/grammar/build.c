/* Nodes are built as soon as they match, and those of an alternative that then fails are left where
 * they lie. A memoised node may thus be wanted by a second parent, which gets a shallow copy. */
#include "lang/grammar/matcher.h"

static IrSpan span_between(const GrMatcher *m, uint32_t from, uint32_t to) {
    uint32_t end = m->tokens.items[to - 1].span.to;
    return (IrSpan){from < to ? m->tokens.items[from].span.from : end, end};
}

static inline IrAtom token_text(const GrMatcher *m, uint32_t at) {
    IrSpan span = m->tokens.items[at].span;
    return ir_atoms_add_padded(&m->base.tree->atoms, m->base.text + span.from, span.to - span.from);
}

/* A label on several tokens in a row, as in `operator:('not' 'in')`. */
static IrAtom joined(GrMatcher *m, IrAtom earlier, IrAtom later) {
    IrTree *tree = m->base.tree;
    m->text.length = 0;
    ir_buffer_format(&m->text, "%s %s", ir_atom_text(tree, earlier).data,
                     ir_atom_text(tree, later).data);
    return ir_string(tree, ir_buffer_view(&m->text));
}

IrId gr_claim(GrMatcher *m, GrCapture capture) {
    IrTree *tree = m->base.tree;
    IrSpan place = span_between(m, capture.from, capture.to);
    IrId id = capture.node;
    if (!id) return ir_parser_scalar(&m->base, place, token_text(m, capture.from));
    IrSpan own = ir_node(tree, id)->span;
    if (IR_UNLIKELY(ir_parent(tree, id))) {
        const IrType *type = ir_type(tree, id);
        id = ir_node_new(tree, type, own);
        memcpy(ir_slots(tree, id), ir_slots(tree, capture.node), type->field_count * sizeof(IrId));
        m->has_copies = true;
    }
    if (capture.from < capture.to && (own.from != place.from || own.to != place.to))
        ir_parser_group(&m->base, id, place);
    return id;
}

IrId gr_build(GrMatcher *m, unsigned kind, uint32_t from, uint32_t first) {
    IrTree *tree = m->base.tree;
    const IrType *type = &m->base.schema->types[kind];
    IrSpan span = span_between(m, from, m->at);
    IrId id = ir_node_new(tree, type, span);
    for (uint32_t i = first; i < m->captures.count; i++) {
        GrCapture capture = m->captures.items[i];
        const IrField *field = &type->fields[capture.field];
        uint32_t *slot = &ir_slots(tree, id)[field->holder];
        if (field->kind == IR_STRING) {
            IrAtom text = token_text(m, capture.from);
            *slot = IR_UNLIKELY(*slot) ? joined(m, *slot, text) : text;
            continue;
        }
        IrId child = gr_claim(m, capture);
        IrNode *node = ir_node(tree, child);
        node->parent = id;
        node->field = capture.field;
        /* A first child with no text stands after the token before its parent. */
        if (IR_UNLIKELY(node->span.from < span.from)) node->span = (IrSpan){span.from, span.from};
        if (field->kind == IR_LIST) ir_chain_append(tree, slot, child);
        else *slot = child;
    }
    return id;
}

IrId gr_copy_empty(GrMatcher *m, IrId model) {
    IrTree *tree = m->base.tree;
    const IrType *type = ir_type(tree, model);
    IrId id = ir_node_new(tree, type, ir_node(tree, model)->span);
    IR_EACH_CHILD (child, tree, model) {
        IrId copy = gr_copy_empty(m, child);
        ir_link(tree, id, ir_node(tree, child)->field, copy, 0);
    }
    return id;
}

IrId gr_build_hole(GrMatcher *m, uint32_t at) {
    const IrSchema *schema = m->base.schema;
    IrId id =
        ir_node_new(m->base.tree, &schema->types[gr_hole_kind(schema)], m->tokens.items[at].span);
    ir_slots(m->base.tree, id)[0] = token_text(m, at);
    return id;
}

void gr_mend_parents(const GrMatcher *m, IrId root) {
    IrTree *tree = m->base.tree;
    for (IrId id = root; id && m->has_copies; id = ir_following(tree, root, id, true))
        ir_adopt_children(tree, id, ir_type(tree, id));
}
