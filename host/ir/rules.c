#include "ir/rules.h"

#include "ir/language.h"

/* Finds the deepest name under `id` that a path can reach. `path` has come as far as `id`. */
static void find_name(IrTree *tree, const IrPattern *pattern, IrId id, IrNamePath path,
                      IrNamePath *best, IrAtom *name) {
    if (ir_hole(pattern, id) || path.length == IR_PATH_LIMIT) return;
    const IrType *type = ir_type(tree, id);
    path.length++;
    for (unsigned i = 0; i < type->field_count; i++) {
        const IrField *field = &type->fields[i];
        uint32_t slot = ir_slots(tree, id)[i];
        path.fields[path.length - 1] = (uint8_t)i;
        if (!slot || (field->options & IR_DERIVED)) continue;
        if (ir_field_holds_nodes(field)) {
            find_name(tree, pattern, slot, path, best, name);
        } else if (field->kind == IR_STRING && !ir_value_hole(pattern, id, i) &&
                   path.length >= best->length) {
            *best = path;
            *name = slot;
        }
    }
}

static IrAtom name_at(IrTree *tree, IrId id, const IrNamePath *path) {
    for (unsigned step = 0; step < path->length && id; step++) {
        const IrType *type = ir_type(tree, id);
        unsigned field = path->fields[step];
        if (field >= type->field_count) break;
        bool is_child = ir_field_holds_nodes(&type->fields[field]);
        if (step + 1 == path->length) return is_child ? IR_ABSENT : ir_value(tree, id, field);
        id = is_child ? ir_real(tree, ir_slots(tree, id)[field]) : 0;
    }
    return IR_ABSENT;
}

static void add_link(IrRules *set, IrNamePath path, IrAtom name) {
    uint32_t index = 0;
    while (index < set->paths.count && memcmp(&set->paths.items[index], &path, sizeof path) != 0)
        index++;
    if (index == set->paths.count) ir_vec_push(&set->paths, path);
    uint64_t key = ir_pair(index + 1, name);
    ir_vec_push(&set->links, (IrRuleLink){set->rules.count, 0});
    uint32_t last = ir_map_get(&set->first_link, key);
    while (last && set->links.items[last - 1].next) last = set->links.items[last - 1].next;
    if (last) set->links.items[last - 1].next = set->links.count;
    else ir_map_set(&set->first_link, key, set->links.count);
}

bool ir_rules_add(IrRules *set, IrTree *tree, IrRule rule, unsigned moments, IrError *error) {
    const IrPattern *pattern = rule.pattern;
    if (!ir_pattern_check_matchable(pattern, error)) return false;
    if (rule.replacement && !ir_pattern_check_binds(pattern, rule.replacement, error)) return false;
    for (uint32_t i = 0; i < pattern->matching_count; i++) {
        IrId root = pattern->readings[i].first;
        IrNamePath path = {.kind = (uint16_t)(ir_hole(pattern, root) ? 0 : ir_kind(tree, root))};
        IrAtom name = pattern->type_name;
        if (name) path.length = 1;
        if (!pattern->schema->language->patterns)
            find_name(tree, pattern, root, path, &path, &name);
        add_link(set, path, name);
        set->sieve.passes_all |= ir_next(tree, root) || pattern->schema->language->patterns;
        for (unsigned kind = IR_FIRST_KIND; kind < pattern->schema->type_count; kind++)
            if (!path.kind || path.kind == kind) set->wanted[kind] |= moments;
    }
    ir_sieve_add(&set->sieve, tree, pattern);
    ir_vec_push(&set->rules, rule);
    return true;
}

void ir_rules_free(IrRules *set) {
    ir_vec_free(&set->rules);
    ir_vec_free(&set->paths);
    ir_vec_free(&set->links);
    ir_map_free(&set->first_link);
    ir_sieve_free(&set->sieve);
}

void ir_rules_begin_walk(IrRules *set, IrWalk *walk, IrTree *tree, IrId root) {
    ir_walk_begin(walk, tree, root, set->wanted);
    uint32_t from = ir_node(tree, root)->span.from;
    if (from) ir_sieve_guide(&set->sieve, walk, ir_sources_find(&tree->sources, from)->span);
}

/* The first rule from `from` on that may match, or the number of rules. */
static uint32_t next_candidate(const IrRules *set, IrTree *tree, IrId node, uint32_t from) {
    uint32_t best = set->rules.count;
    for (uint32_t i = 0; i < set->paths.count; i++) {
        const IrNamePath *path = &set->paths.items[i];
        if (path->kind && path->kind != ir_kind(tree, node)) continue;
        uint32_t link = ir_map_get(&set->first_link, ir_pair(i + 1, name_at(tree, node, path)));
        while (link && set->links.items[link - 1].rule < from)
            link = set->links.items[link - 1].next;
        if (link) best = IR_MIN(best, set->links.items[link - 1].rule);
    }
    return best;
}

static bool fits_place_of(const IrTree *tree, IrId old, IrId item) {
    return ir_parent(tree, old) &&
           ir_fits(tree, ir_parent(tree, old), ir_field_of(tree, old), item);
}

/* A rule about expressions passes over a dialect's nodes that are spelt alike, unless its
 * replacement can stand there too: `undefined` may become `void 0`, but not in a type. */
static bool is_meant(const IrTree *tree, IrRule rule, IrId node) {
    const IrSchema *schema = rule.pattern->schema;
    if (!schema->language->dialect_goal || !rule.replacement || ir_is_statement(tree, node) ||
        (ir_categories(tree, node) & schema->expression) ||
        ir_kind(tree, node) == ir_kind(tree, rule.pattern->readings[0].first))
        return true;
    for (uint32_t i = 0; i < rule.replacement->reading_count; i++) {
        IrId first = rule.replacement->readings[i].first;
        if (first ? ir_hole(rule.replacement, first) || fits_place_of(tree, node, first)
                  : ir_in_list(tree, node))
            return true;
    }
    return false;
}

bool ir_rules_match(const IrRules *set, IrTree *tree, IrId node, uint32_t *index,
                    IrCaptures *captures) {
    for (; (*index = next_candidate(set, tree, node, *index)) < set->rules.count; ++*index)
        if (ir_pattern_match(tree, set->rules.items[*index].pattern, node, captures) &&
            is_meant(tree, set->rules.items[*index], node))
            return true;
    return false;
}

bool ir_rewrite(IrTree *tree, const IrCaptures *captures, IrItems items, IrError *error) {
    IrItems old = {captures->nodes.items, captures->matched};
    IrId first = old.ids[0], statement = ir_parent(tree, first);
    const IrLanguage *language = ir_language_of(tree, first);
    if (language->patterns && language->patterns->replace)
        return language->patterns->replace(tree, old, items, error);
    for (uint32_t i = 0; i < items.count && language->check_rewrite; i++)
        if (ir_language_of(tree, items.ids[i]) == language &&
            !language->check_rewrite(tree, first, items.ids[i], error))
            return false;
    bool is_expression = ir_categories(tree, first) & ir_type(tree, first)->schema->expression;
    if (ir_is_whole_statement(tree, first) &&
        (items.count != 1 || !fits_place_of(tree, first, items.ids[0])))
        old = (IrItems){&statement, 1};
    else if (!items.count && is_expression)
        return ir_fail(error, ir_location(tree, first),
                       "only a whole statement can be deleted, and this value is used");

    /* An expression may stand for the statement that it would make. */
    const IrSchema *schema = ir_type(tree, first)->schema;
    unsigned kind = language->expression_statement;
    IrIds fitted = {};
    for (uint32_t i = 0; i < items.count; i++) {
        IrId item = items.ids[i];
        if (kind && ir_is_statement(tree, old.ids[0]) && !fits_place_of(tree, old.ids[0], item)) {
            IrId wrapper = ir_draft(tree, &schema->types[kind]);
            if (ir_set_children(tree, wrapper, schema->types[kind].chains[0], IR_ITEMS(item),
                                error))
                item = wrapper;
        }
        ir_vec_push(&fitted, item);
    }
    bool done = ir_replace_run(tree, old, IR_ITEMS_OF(&fitted), error);
    ir_vec_free(&fitted);
    return done;
}

static const IrReading *best_reading(const IrTree *tree, const IrPattern *snippet, IrId old) {
    /* Some places take both, but a declaration that became an expression would declare nothing. */
    for (uint32_t i = 0; i < snippet->reading_count && ir_is_statement(tree, old); i++) {
        IrId first = snippet->readings[i].first;
        if (first && ir_is_statement(tree, first) && fits_place_of(tree, old, first))
            return &snippet->readings[i];
    }
    for (IrId place = old; place;
         place = ir_is_whole_statement(tree, place) ? ir_parent(tree, place) : 0)
        for (uint32_t i = 0; i < snippet->reading_count; i++) {
            IrId first = snippet->readings[i].first;
            if (first && fits_place_of(tree, place, first)) return &snippet->readings[i];
        }
    return &snippet->readings[0];
}

bool ir_rewrite_with(IrTree *tree, const IrCaptures *captures, const IrPattern *snippet,
                     IrError *error) {
    const IrReading *reading = best_reading(tree, snippet, captures->nodes.items[0]);
    IrIds built = {};
    bool done = ir_pattern_build(tree, snippet, reading, captures, &built, error) &&
                ir_rewrite(tree, captures, IR_ITEMS_OF(&built), error);
    ir_vec_free(&built);
    return done;
}
