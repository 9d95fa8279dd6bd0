/* Reading nodes and linking them. Declared in tree.h. */
#include "ir/language.h"

static IrId first_child_from(const IrTree *tree, IrId parent, const IrType *type, unsigned chain) {
    for (; chain < type->chain_count; chain++) {
        IrId child = ir_slots(tree, parent)[type->chains[chain]];
        if (child) return child;
    }
    return 0;
}

IrId ir_first_child(const IrTree *tree, IrId parent) {
    return first_child_from(tree, parent, ir_type(tree, parent), 0);
}

IrId ir_next_child(const IrTree *tree, IrId child) {
    const IrNode *node = ir_node(tree, child);
    if (node->next) return node->next;
    const IrType *type = ir_type(tree, node->parent);
    unsigned chain = 0, holder = node->prev ? type->fields[node->field].holder : node->field;
    while (type->chains[chain] != holder) chain++;
    return first_child_from(tree, node->parent, type, chain + 1);
}

IrId ir_following(const IrTree *tree, IrId root, IrId id, bool descend) {
    IrId next = descend ? ir_first_child(tree, id) : 0;
    for (; !next && id != root; id = ir_parent(tree, id)) next = ir_next_child(tree, id);
    return next;
}

bool ir_is_within(const IrTree *tree, IrId id, IrId ancestor) {
    /* A path up to `ancestor` is no longer than it has nodes, so counting them bounds the climb. */
    for (IrId counted = ancestor; id && counted; id = ir_parent(tree, id)) {
        if (id == ancestor) return true;
        counted = ir_following(tree, ancestor, counted, true);
    }
    return false;
}

IrAtom ir_value(IrTree *tree, IrId id, unsigned field) {
    IrAtom *slot = &ir_slots(tree, id)[field];
    if (!IR_UNLIKELY(*slot == IR_LAZY)) return *slot;
    IrAtom value = ir_language_of(tree, id)->decode(tree, id, field);
    if (!(ir_type(tree, id)->fields[field].options & IR_CONTEXTUAL)) *slot = value;
    return value;
}

const char *ir_type_name(const IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    IrAtom own = type->options & IR_NAMED ? ir_slots(tree, id)[0] : IR_ABSENT;
    return own ? ir_atom_text(tree, own).data : type->name;
}

IrCategories ir_categories(const IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    if (!(type->options & IR_PLACED) || !ir_parent(tree, id)) return type->categories;
    return type->schema->language->narrow(tree, id);
}

bool ir_selects(const IrTree *tree, const IrSelector *selector, IrId id) {
    if (selector->category) return ir_categories(tree, id) & selector->category;
    if (!selector->type)
        return ir_kind(tree, id) >= IR_FIRST_KIND && ir_role(tree, id) == IR_ROLE_NODE;
    return ir_node(tree, id)->type == selector->type->id &&
           (!selector->open_name || !strcmp(selector->open_name, ir_type_name(tree, id)));
}

IrSpan ir_location(const IrTree *tree, IrId id) {
    for (; id; id = ir_parent(tree, id)) {
        IrSpan span = ir_node(tree, id)->span;
        if (span.from && !ir_sources_find(&tree->sources, span.from)->is_snippet) {
            const IrLanguage *language = ir_language_of(tree, id);
            return language->location ? language->location(tree, id) : span;
        }
        if (ir_extra(tree, id)->location.from) return ir_extra(tree, id)->location;
    }
    return (IrSpan){};
}

void ir_link(IrTree *tree, IrId parent, unsigned field, IrId child, IrId next) {
    const IrField *spec = &ir_type(tree, parent)->fields[field];
    IrId *first = &ir_slots(tree, parent)[spec->holder];
    IrNode *node = ir_node(tree, child);
    node->parent = parent;
    node->field = field;
    if (spec->kind == IR_CHILD) ir_slots(tree, parent)[field] = child;
    if (spec->kind == IR_CHILD && !spec->shared) return;
    if (!next) {
        ir_chain_append(tree, first, child);
    } else {
        node->next = next;
        node->prev = ir_node(tree, next)->prev;
        *(next == *first ? first : &ir_node(tree, node->prev)->next) = child;
        ir_node(tree, next)->prev = child;
    }
}

void ir_unlink(IrTree *tree, IrId child) {
    IrNode *node = ir_node(tree, child);
    const IrField *field = ir_field_of(tree, child);
    IrId *first = &ir_slots(tree, node->parent)[field->holder];
    if (field->kind == IR_CHILD && field->shared) ir_slots(tree, node->parent)[field->index] = 0;
    *(child == *first ? first : &ir_node(tree, node->prev)->next) = node->next;
    if (*first) ir_node(tree, node->next ? node->next : *first)->prev = node->prev;
    node->parent = node->next = node->prev = 0;
}
