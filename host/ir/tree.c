/* The life of a tree and of what is attached to it. node.c reads nodes. */
#include "ir/language.h"

/* Node 0 is all zeroes, with room for any fields, so reading through "none" is harmless. */
enum { FIRST_ID = IR_HEADER_WORDS + IR_FIELD_LIMIT, IDS_PER_STRETCH = 64 };

IrTree *ir_tree_new() {
    IrTree *tree = ir_alloc(sizeof *tree);
    tree->region = ir_region_reserve(sizeof *tree->words << 32);
    tree->words = (uint32_t *)tree->region.base;
    tree->top = FIRST_ID;
    tree->limit = (uint32_t)(tree->region.size / sizeof *tree->words - (size_t)2 * FIRST_ID);
    ir_atoms_init(&tree->atoms);
    ir_sources_init(&tree->sources);
    return tree;
}

IrMark ir_tree_mark(const IrTree *tree) {
    return (IrMark){.top = tree->top,
                    .schemas = tree->schema_count,
                    .atoms = tree->atoms.records.count,
                    .sources = tree->sources.list.count,
                    .trivia = tree->trivia.count,
                    .extras = tree->extras.count,
                    .attachments = tree->attachments.count};
}

static void drop_last_extra(IrTree *tree) {
    const IrExtraLink *last = &ir_vec_pop(&tree->extras);
    tree->last_extras.items[last->node / IDS_PER_STRETCH] = last->earlier;
}

void ir_tree_backtrack(IrTree *tree, IrMark mark) {
    ir_region_clear(tree->region, mark.top * sizeof *tree->words, tree->top * sizeof *tree->words);
    tree->top = mark.top;
    tree->trivia.count = mark.trivia;
    while (tree->borrows.count && ir_vec_last(&tree->borrows) >= mark.top) tree->borrows.count--;
    /* Stale extras do no harm: only a node with IR_HAS_EXTRA is looked up, and its own is later. */
    while (tree->extras.count > mark.extras && ir_vec_last(&tree->extras).node >= mark.top)
        drop_last_extra(tree);
}

/* Drops attachments and schemas since the mark, and all record of edits. */
static void forget(IrTree *tree, IrMark mark) {
    while (tree->attachments.count > mark.attachments) {
        IrAttachment last = ir_vec_pop(&tree->attachments);
        ir_map_set(&tree->attachment_of, last.key, last.hidden);
        last.free(last.data);
    }
    while (tree->schema_count > mark.schemas) ir_schema_free(tree->schemas[--tree->schema_count]);
    ir_vec_free(&tree->changes);
    ir_vec_free(&tree->borrows);
    ir_vec_free(&tree->added_comments);
    ir_map_free(&tree->vacated);
    ir_diagnostics_clear(&tree->diagnostics);
    tree->root = 0;
    tree->hides_dialect = false;
}

void ir_tree_rewind(IrTree *tree, IrMark mark) {
    forget(tree, mark);
    tree->generation++;
    ir_tree_backtrack(tree, mark);
    while (tree->extras.count > mark.extras) drop_last_extra(tree);
    ir_atoms_rewind(&tree->atoms, mark.atoms);
    ir_sources_rewind(&tree->sources, mark.sources);
    /* A map that is mostly stale is made again, so that it does not grow from file to file. */
    if (tree->attachment_of.count > 2 * mark.attachments + 1024) {
        ir_map_free(&tree->attachment_of);
        for (uint32_t i = 0; i < mark.attachments; i++)
            ir_map_set(&tree->attachment_of, tree->attachments.items[i].key, i + 1);
    }
}

void ir_tree_free(IrTree *tree) {
    forget(tree, (IrMark){});
    ir_vec_free(&tree->attachments);
    ir_map_free(&tree->attachment_of);
    ir_vec_free(&tree->extras);
    ir_vec_free(&tree->last_extras);
    ir_vec_free(&tree->trivia);
    ir_sources_free(&tree->sources);
    ir_atoms_free(&tree->atoms);
    ir_region_free(tree->region);
    free(tree);
}

const IrSchema *ir_tree_schema(IrTree *tree, const IrLanguage *language) {
    uint32_t index = 0;
    for (; index < tree->schema_count; index++)
        if (tree->schemas[index]->language == language) return tree->schemas[index];
    if (index == IR_LANGUAGE_LIMIT) return nullptr;
    IrSchema *schema = ir_schema_new(language, (uint16_t)(index << IR_KIND_BITS), &tree->atoms);
    tree->schemas[tree->schema_count++] = schema;
    tree->types_of[index] = schema->types;
    return schema;
}

void ir_tree_attach(IrTree *tree, IrAttachment attachment) {
    attachment.hidden = ir_map_get(&tree->attachment_of, attachment.key);
    ir_vec_push(&tree->attachments, attachment);
    ir_map_set(&tree->attachment_of, attachment.key, tree->attachments.count);
}

void *ir_tree_attachment(const IrTree *tree, uint64_t key) {
    uint32_t number = ir_map_get(&tree->attachment_of, key);
    return number ? tree->attachments.items[number - 1].data : nullptr;
}

static IrExtra *find_extra(const IrTree *tree, IrId id) {
    IrExtraLink *link = &tree->extras.items[tree->last_extras.items[id / IDS_PER_STRETCH] - 1];
    while (link->node != id) link = &tree->extras.items[link->earlier - 1];
    return &link->extra;
}

const IrExtra *ir_extra(const IrTree *tree, IrId id) {
    static const IrExtra none;
    return ir_has(tree, id, IR_HAS_EXTRA) ? find_extra(tree, id) : &none;
}

IrExtra *ir_extra_for_writing(IrTree *tree, IrId id) {
    if (ir_has(tree, id, IR_HAS_EXTRA)) return find_extra(tree, id);
    ir_node(tree, id)->flags |= IR_HAS_EXTRA;
    ir_vec_extend(&tree->last_extras, id / IDS_PER_STRETCH + 1);
    uint32_t *last = &tree->last_extras.items[id / IDS_PER_STRETCH];
    ir_vec_push(&tree->extras, (IrExtraLink){id, *last});
    *last = tree->extras.count;
    return &ir_vec_last(&tree->extras).extra;
}

void ir_report(IrTree *tree, IrLevel level, IrSpan span, const char *message) {
    ir_diagnostics_add(&tree->diagnostics,
                       (IrDiagnostic){level, span, ir_string(tree, ir_text(message))});
}
