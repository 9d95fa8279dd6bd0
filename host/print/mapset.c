#include "print/mapset.h"

#include <assert.h>

bool ir_mapset_add_template(IrMapSet *set, const char *key, IrText text, IrError *error) {
    IrError cause;
    IrTemplate *template = ir_template_compile(text, false, &cause);
    if (!template)
        return ir_fail(error, (IrSpan){}, "in the map for %.100s: %.300s", key, cause.message);
    ir_vec_push(&set->mappings, (IrMapping){ir_strdup(key), template, set});
    return true;
}

void ir_mapset_add_function(IrMapSet *set, const char *key) {
    ir_vec_push(&set->mappings, (IrMapping){ir_strdup(key), nullptr, set});
}

void ir_mapset_add_operator(IrMapSet *set, IrOperator given) {
    given.type = ir_strdup(given.type);
    if (given.symbol) given.symbol = ir_strdup(given.symbol);
    ir_vec_push(&set->operators, given);
}

void ir_mapset_free(IrMapSet *set) {
    for (uint32_t i = 0; i < set->operators.count; i++) {
        free(set->operators.items[i].type);
        free(set->operators.items[i].symbol);
    }
    ir_vec_free(&set->operators);
    ir_map_free(&set->operator_at);
    for (uint32_t i = 0; i < set->mappings.count; i++) {
        free(set->mappings.items[i].key);
        free(set->mappings.items[i].template);
    }
    ir_vec_free(&set->mappings);
    ir_vec_free(&set->found);
    ir_map_free(&set->found_at);
}

static const IrMapping *with_key(const IrMapSet *set, const char *key) {
    for (uint32_t i = 0; i < set->mappings.count; i++)
        if (!strcmp(set->mappings.items[i].key, key)) return &set->mappings.items[i];
    return nullptr;
}

static const IrMapping *most_specific(const IrMapSet *set, const IrTree *tree, IrId node) {
    const IrType *type = ir_type(tree, node);
    const IrMapping *mapping = with_key(set, ir_type_name(tree, node));
    if (!mapping) mapping = with_key(set, type->name);
    IrCategories categories = ir_categories(tree, node);
    for (unsigned bit = 32; !mapping && bit--;)
        if (categories >> bit & 1) mapping = with_key(set, type->schema->language->categories[bit]);
    return mapping || ir_role(tree, node) != IR_ROLE_NODE ? mapping : with_key(set, "Node");
}

static void forget_if_stale(IrMapSet *set, const IrTree *tree) {
    if (set->generation == tree->generation) return;
    set->generation = tree->generation;
    set->found.count = 0;
    ir_map_free(&set->found_at);
    ir_map_free(&set->operator_at);
}

const IrMapping *ir_mapset_find(IrMapSet *set, IrTree *tree, IrId node) {
    forget_if_stale(set, tree);
    const IrType *type = ir_type(tree, node);
    uint64_t key = ir_pair(type->id, type->options & IR_NAMED ? ir_slots(tree, node)[0]
                                                              : ir_categories(tree, node));
    uint32_t number = ir_map_get(&set->found_at, key);
    if (number) return set->found.items[number - 1];
    const IrMapping *mapping = nullptr;
    for (const IrMapSet *each = set; each && !mapping; each = each->extends)
        mapping = most_specific(each, tree, node);
    ir_vec_push(&set->found, mapping);
    ir_map_set(&set->found_at, key, set->found.count);
    return mapping;
}

const IrMapping *ir_mapset_fallback(const IrMapSet *set, IrTree *tree, IrId node) {
    const IrMapping *mapping = nullptr;
    for (; set && !mapping; set = set->extends) mapping = with_key(set, "UnknownNode");
    uint64_t key = ir_key(IR_KEY_UNMAPPED, tree->root & 0xFFFFFF,
                          ir_string(tree, ir_text(ir_type_name(tree, node))));
    if (mapping && !ir_tree_attachment(tree, key)) {
        IrError warning;
        ir_fail(&warning, (IrSpan){}, "no map for %.200s: UnknownNode is used",
                ir_type_name(tree, node));
        ir_report(tree, IR_WARNING, ir_location(tree, node), warning.message);
        ir_tree_attach(tree, (IrAttachment){key, ir_alloc(1), free});
    }
    return mapping;
}

bool ir_mapset_has_precedence(const IrMapSet *set) {
    while (set && !set->operators.count) set = set->extends;
    return set;
}

const IrOperator *ir_mapset_operator(IrMapSet *set, IrTree *tree, IrId node, IrAtom symbol) {
    while (!set->operators.count) set = set->extends;
    forget_if_stale(set, tree);
    const IrType *type = ir_type(tree, node);
    uint32_t name = type->options & IR_NAMED ? ir_slots(tree, node)[0] | 1U << 31 : type->id;
    uint32_t number = ir_map_get(&set->operator_at, ir_pair(name, symbol));
    if (!number) { /* an index + 2, or 1 for none */
        number = 1;
        for (uint32_t i = 0; i < set->operators.count; i++) {
            const IrOperator *each = &set->operators.items[i];
            if (!strcmp(each->type, ir_type_name(tree, node)) &&
                (each->symbol ? ir_text_is(ir_atom_text(tree, symbol), each->symbol) : number == 1))
                number = i + 2;
        }
        ir_map_set(&set->operator_at, ir_pair(name, symbol), number);
    }
    return number > 1 ? &set->operators.items[number - 2] : nullptr;
}

const IrLanguage *ir_mapset_language(const IrMapSet *set) {
    while (set->extends) set = set->extends;
    return set->extends_language;
}

static void bind_names(IrTemplate *template, const IrType *type) {
    const IrLanguage *language = type->schema->language;
    for (IrOp *op = template->ops; op < template->ops + template->count; op++) {
        IrText name = op->kind == IR_OP_UNLESS ? op->test.path : op->text;
        if (op->kind != IR_OP_UNLESS && op->kind != IR_OP_FIELD) continue;
        if (!language->open_fields) op->meaning.field = ir_type_field(type, name);
        for (const IrComputed *each = language->computed; each && each->name; each++)
            if (ir_text_is(name, each->name)) op->meaning.computed = each;
    }
}

static bool is_flat(const IrTemplate *template) {
    for (const IrOp *op = template->ops; op < template->ops + template->count; op++) {
        bool is_single = op->meaning.field ? op->meaning.field->kind != IR_LIST
                                           : op->meaning.computed != nullptr;
        if (op->kind == IR_OP_NEWLINE || (op->kind == IR_OP_FIELD && !is_single)) return false;
    }
    return true;
}

const IrTemplate *ir_compile_own_template(const IrTree *tree, IrId node) {
    const IrSchema *schema = ir_type(tree, node)->schema;
    unsigned kind = ir_kind(tree, node);
    const char *text = schema->language->maps ? schema->language->maps[kind] : nullptr;
    if (!text) return nullptr;
    IrError error;
    IrTemplate *template = ir_template_compile(ir_text(text), true, &error);
    assert(template);
    bind_names(template, ir_type(tree, node));
    template->is_flat = is_flat(template);
    return schema->templates[kind] = template;
}
