/* Entering a node puts all its children on a stack, so edits cannot make the walk lose its way.
 * After each stop it reads the tree's new changes: what was added is searched for old nodes that
 * have not been met, and from then on a node must prove that it is attached by climbing to an open
 * one, which is never far. */
#include "ir/walk.h"

#include "ir/edit.h"
#include "ir/language.h"

enum { SEEN = 1, OPEN = 2, PREFETCHED_WORDS = 1024 };

/* Nodes are more than four words apart, so id / 4 tells them apart. */
enum {
    IDS_PER_MARK = 4,
    MARKS_PER_WORD = 32,
    IDS_PER_PAGE = sizeof(IrMarkPage) * 4 * IDS_PER_MARK
};

static void turn_page(IrWalk *walk, uint32_t page) {
    uint32_t number = ir_map_get(&walk->page_of, page);
    if (!number) {
        ir_vec_push(&walk->pages, (IrMarkPage){});
        ir_map_set(&walk->page_of, page, number = walk->pages.count);
    }
    walk->last_page = page;
    walk->last_page_index = number - 1;
}

static inline uint64_t *mark_word(IrWalk *walk, IrId id) {
    uint32_t page = id / IDS_PER_PAGE + 1;
    if (IR_UNLIKELY(page != walk->last_page)) turn_page(walk, page);
    return &walk->pages.items[walk->last_page_index]
                .bits[id % IDS_PER_PAGE / IDS_PER_MARK / MARKS_PER_WORD];
}

static inline uint64_t mark_bit(IrId id, uint64_t mark) {
    return mark << id / IDS_PER_MARK % MARKS_PER_WORD * 2;
}

static inline bool is_marked(IrWalk *walk, IrId id, unsigned mark) {
    return *mark_word(walk, id) & mark_bit(id, mark);
}

/* Of the nodes that nobody wants, only these, one in sixteen, are marked and opened. That is enough
 * to keep climbs short, and to keep a moved subtree from being searched again. */
static inline bool is_landmark(IrId id) { return !(id * 0x9E3779B1U >> 28); }

static bool is_root(const IrWalk *walk, IrId id) {
    for (uint32_t i = 0; i < walk->roots.count; i++)
        if (walk->roots.items[i] == id) return true;
    return false;
}

static inline bool is_attached(IrWalk *walk, IrId id) {
    if (!walk->edited) return true;
    for (; id; id = ir_parent(walk->tree, id)) {
        if (walk->path.count && ir_parent(walk->tree, id) == ir_vec_last(&walk->path)) return true;
        if (is_marked(walk, id, OPEN) || is_root(walk, id)) return true;
    }
    return false;
}

static inline void close_last(IrWalk *walk) {
    IrId id = ir_vec_pop(&walk->path);
    if (IR_UNLIKELY(walk->edited)) *mark_word(walk, id) &= ~mark_bit(id, OPEN);
}

static inline void push_children(IrWalk *walk, IrId id, const IrType *type) {
    const IrTree *tree = walk->tree;
    for (unsigned i = type->chain_count; i--;) {
        IrId first = ir_slots(tree, id)[type->chains[i]];
        if (!first) continue;
        IrId last = ir_last(tree, first);
        for (IrId child = last ? last : first;; child = ir_node(tree, child)->prev) {
            unsigned kind = ir_kind(tree, child);
            const IrType *own = &walk->schema->types[kind];
            if (walk->wanted[kind] ||
                (!(own->categories & walk->barren) && ir_has_children(tree, child, own)))
                ir_vec_push(&walk->pending, (IrStep){child, IR_ENTER});
            if (child == first) break;
            if (type->categories & walk->schema->statement) ir_read_ahead(tree, child, -1);
        }
    }
}

/* Returns false if it has no children to walk. */
static inline bool open_node(IrWalk *walk, IrId id, const IrType *type) {
    if (!ir_has_children(walk->tree, id, type)) return false;
    ir_vec_push(&walk->pending, (IrStep){id, IR_LEAVE});
    if (IR_UNLIKELY(walk->edited)) *mark_word(walk, id) |= mark_bit(id, OPEN);
    ir_vec_push(&walk->path, id);
    push_children(walk, id, type);
    return true;
}

/* Until something is edited, nobody asks which nodes are open. */
static void note_edit(IrWalk *walk) {
    for (uint32_t i = 0; !walk->edited && i < walk->path.count; i++)
        *mark_word(walk, walk->path.items[i]) |= mark_bit(walk->path.items[i], OPEN);
    walk->edited = true;
}

static bool lacks_clues(IrWalk *walk, IrId id) {
    IrSpan span = ir_node(walk->tree, id)->span;
    if (span.from < walk->searched.from || span.to > walk->searched.to ||
        ir_has(walk->tree, id, IR_DIRTY | IR_LOOSE))
        return false;
    /* Nodes come in the order of their text, but for those that moved. */
    const uint32_t *clues = walk->clues.items;
    uint32_t low = walk->next_clue, high = low;
    if (low && clues[low - 1] >= span.from) low = 0;
    if (high < walk->clues.count && clues[high] < span.from) high = walk->clues.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (clues[middle] < span.from) low = middle + 1;
        else high = middle;
    }
    walk->next_clue = low;
    return low == walk->clues.count || clues[low] >= span.to;
}

/* Follows the root through its replacement, and closes the nodes that are no longer in place. */
static void note_removal(IrWalk *walk, IrChange change, IrId *old_root) {
    for (uint32_t i = 0; !change.added && i < walk->roots.count; i++) {
        if (walk->roots.items[i] != change.removed) continue;
        *old_root = change.removed;
        walk->roots.items[i] = ir_vec_pop(&walk->roots);
    }
    if (change.added && change.removed == *old_root) ir_vec_push(&walk->roots, change.added);
    while (is_marked(walk, change.removed, OPEN)) close_last(walk);
}

static void catch_up(IrWalk *walk) {
    const IrTree *tree = walk->tree;
    IrId old_root = 0;
    for (uint32_t i = walk->changes; i < tree->changes.count; i++) {
        if (!tree->changes.items[i].removed) continue;
        note_edit(walk);
        note_removal(walk, tree->changes.items[i], &old_root);
    }
    for (uint32_t i = tree->changes.count; i-- > walk->changes && !walk->skip;) {
        IrId added = tree->changes.items[i].added;
        /* What was put under the node just entered is reached in its turn. */
        if (!added || tree->changes.items[i].parent == walk->entered) continue;
        if (ir_type(tree, added)->schema != walk->schema) continue; /* `wanted` has no word on it */
        note_edit(walk);
        ir_vec_push(&walk->pending, (IrStep){added, IR_ENTER});
    }
    walk->changes = tree->changes.count;
}

static IrCategories barren_categories(const IrSchema *schema, const uint8_t *wanted) {
    if (!schema->language->has_flat_expressions) return 0;
    for (unsigned kind = IR_FIRST_KIND; kind < schema->type_count; kind++)
        if (wanted[kind] && !(schema->types[kind].categories & schema->statement)) return 0;
    return schema->expression;
}

void ir_walk_begin(IrWalk *walk, IrTree *tree, IrId root, const uint8_t *wanted) {
    ir_settle(tree, root);
    *walk = (IrWalk){
        .tree = tree, .wanted = wanted, .first_new = tree->top, .changes = tree->changes.count};
    walk->schema = ir_type(tree, root)->schema;
    walk->barren = barren_categories(walk->schema, wanted);
    ir_vec_push(&walk->roots, root);
    ir_vec_push(&walk->pending, (IrStep){root, IR_ENTER});
}

/* Deals with what the user did at the last stop. */
[[gnu::noinline]] static void resume(IrWalk *walk) {
    if (walk->changes != walk->tree->changes.count) catch_up(walk);
    IrId id = walk->entered;
    unsigned kind = ir_kind(walk->tree, id);
    if (id && is_attached(walk, id) &&
        (walk->skip || !open_node(walk, id, &walk->schema->types[kind])) &&
        (walk->wanted[kind] & IR_LEAVE))
        ir_vec_push(&walk->pending, (IrStep){id, IR_LEAVE});
    walk->entered = 0;
    walk->skip = false;
}

bool ir_walk_next(IrWalk *walk, IrStep *step) {
    const IrTree *tree = walk->tree;
    if (walk->changes != tree->changes.count || walk->entered) resume(walk);
    while (walk->pending.count) {
        /* Field by field: one wide load would wait for the two stores that have just pushed it. */
        const IrStep *top = &walk->pending.items[--walk->pending.count];
        IrId id = step->node = top->node;
        /* A parser lays nodes out in the order in which they are left. */
        __builtin_prefetch(tree->words + id + PREFETCHED_WORDS);
        unsigned kind = ir_kind(tree, id), wanted = id < walk->first_new ? walk->wanted[kind] : 0;
        step->moment = IR_LEAVE;
        if (top->moment == IR_LEAVE) {
            if (walk->path.count && ir_vec_last(&walk->path) == id) close_last(walk);
            if ((wanted & IR_LEAVE) && is_attached(walk, id)) return true;
            continue;
        }
        if (walk->searched.to && lacks_clues(walk, id)) continue;
        if (!wanted && !is_landmark(id)) {
            push_children(walk, id, &walk->schema->types[kind]);
            continue;
        }
        if (!is_attached(walk, id)) continue;
        uint64_t *marks = mark_word(walk, id);
        if (*marks & mark_bit(id, SEEN)) continue;
        *marks |= mark_bit(id, SEEN);
        if (wanted & IR_ENTER) {
            walk->entered = id;
            step->moment = IR_ENTER;
            return true;
        }
        if (!open_node(walk, id, &walk->schema->types[kind]) && wanted) return true;
    }
    return false;
}

void ir_walk_skip(IrWalk *walk) { walk->skip = walk->entered; }

void ir_walk_end(IrWalk *walk) {
    ir_vec_free(&walk->roots);
    ir_vec_free(&walk->path);
    ir_vec_free(&walk->pending);
    ir_vec_free(&walk->clues);
    ir_vec_free(&walk->pages);
    ir_map_free(&walk->page_of);
    walk->entered = walk->last_page = 0;
}

void ir_walk_want(uint8_t *wanted, const IrSchema *schema, const IrSelector *selector,
                  unsigned moments) {
    if (selector->type) {
        wanted[selector->type - schema->types] |= moments;
        return;
    }
    for (unsigned kind = IR_FIRST_KIND; kind < schema->type_count; kind++)
        if (!selector->category || (schema->types[kind].categories & selector->category))
            wanted[kind] |= moments;
}
