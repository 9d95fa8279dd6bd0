/* The index is a count and a finger on the item last asked for, which an edit drops. Once reads
 * have jumped about for as long as it would take, it gets a sequence of all items, which edits
 * keep. */
#include "ir/list.h"

#include "base/sequence.h"

enum { SHORT_LIST = 16 };

typedef struct {
    uint32_t count;
    IrId finger; /* or 0 */
    uint32_t finger_at;
    uint64_t jumped;  /* steps in long jumps */
    IrSequence items; /* all, or none */
} IrListIndex;

static IrId same_field(const IrTree *tree, IrId item, unsigned field, bool forward) {
    while (item && ir_node(tree, item)->field != field)
        item = forward ? ir_next(tree, item) : ir_prev(tree, item);
    return item;
}

IrId ir_list_next(const IrTree *tree, IrId item) {
    return same_field(tree, ir_next(tree, item), ir_node(tree, item)->field, true);
}

IrId ir_list_prev(const IrTree *tree, IrId item) {
    return same_field(tree, ir_prev(tree, item), ir_node(tree, item)->field, false);
}

bool ir_precedes(const IrTree *tree, IrId a, IrId b) {
    if (!ir_has(tree, a, IR_MOVED) && !ir_has(tree, b, IR_MOVED))
        return ir_node(tree, a)->span.from < ir_node(tree, b)->span.from;
    IrId after_a = a, after_b = b;
    do after_a = ir_next(tree, after_a), after_b = ir_next(tree, after_b);
    while (after_a && after_b && after_a != b && after_b != a);
    return a != b && (after_a == b || (!after_b && after_a));
}

static IrId end_item(const IrTree *tree, IrId owner, unsigned field, bool first) {
    IrId head = ir_slots(tree, owner)[ir_type(tree, owner)->fields[field].holder];
    return same_field(tree, first ? head : ir_last(tree, head), field, first);
}

static IrListIndex *find_index(const IrTree *tree, IrId owner, unsigned field) {
    if (!ir_has(tree, owner, IR_HAS_INDEX)) return nullptr;
    return ir_tree_attachment(tree, ir_key(IR_KEY_LIST_INDEX, field, owner));
}

static void free_index(void *data) {
    IrListIndex *index = data;
    ir_sequence_free(&index->items);
    free(index);
}

static uint32_t count_items(const IrTree *tree, IrId owner, unsigned field) {
    uint32_t count = 0;
    for (IrId item = end_item(tree, owner, field, true); item; item = ir_list_next(tree, item))
        count++;
    return count;
}

uint32_t ir_list_count(IrTree *tree, IrId owner, unsigned field) {
    IrListIndex *index = find_index(tree, owner, field);
    if (index) return index->count;
    uint32_t count = count_items(tree, owner, field);
    if (count > SHORT_LIST) {
        index = ir_alloc(sizeof *index);
        index->count = count;
        ir_tree_attach(tree,
                       (IrAttachment){ir_key(IR_KEY_LIST_INDEX, field, owner), index, free_index});
        ir_node(tree, owner)->flags |= IR_HAS_INDEX;
    }
    return count;
}

static IrId step(const IrTree *tree, IrId item, uint32_t from, uint32_t to) {
    for (; item && from < to; from++) item = ir_list_next(tree, item);
    for (; item && from > to; from--) item = ir_list_prev(tree, item);
    return item;
}

static uint32_t distance(uint32_t a, uint32_t b) { return a > b ? a - b : b - a; }

IrId ir_list_at(IrTree *tree, IrId owner, unsigned field, uint32_t position) {
    IrId first = end_item(tree, owner, field, true);
    if (position < SHORT_LIST) return step(tree, first, 0, position);
    if (position >= ir_list_count(tree, owner, field)) return 0;
    IrListIndex *index = find_index(tree, owner, field);
    uint32_t at = position < index->count / 2 ? 0 : index->count - 1;
    IrId item = at ? end_item(tree, owner, field, false) : first;
    if (index->finger && distance(index->finger_at, position) < distance(at, position))
        item = index->finger, at = index->finger_at;

    if (distance(at, position) > SHORT_LIST) {
        index->jumped += distance(at, position);
        if (!index->items.root && index->jumped > (uint64_t)2 * index->count)
            for (IrId last = 0, each = first; each; last = each, each = ir_list_next(tree, each))
                ir_sequence_insert(&index->items, last, each);
        if (index->items.root) item = ir_sequence_at(&index->items, at = position);
    }
    index->finger_at = position;
    return index->finger = step(tree, item, at, position);
}

/* The index, if any, of the list that is being edited at `item`. */
static IrListIndex *edited_index(const IrTree *tree, IrId item) {
    IrListIndex *index = find_index(tree, ir_parent(tree, item), ir_node(tree, item)->field);
    if (index) index->finger = 0;
    return index;
}

void ir_list_added(IrTree *tree, IrId item) {
    IrListIndex *index = edited_index(tree, item);
    if (!index) return;
    index->count++;
    if (index->items.root) ir_sequence_insert(&index->items, ir_list_prev(tree, item), item);
}

void ir_list_removing(IrTree *tree, IrId item) {
    IrListIndex *index = edited_index(tree, item);
    if (!index) return;
    index->count--;
    if (index->items.root) ir_sequence_remove(&index->items, item);
}

void ir_list_exchanging(IrTree *tree, IrId item, IrId fresh) {
    IrListIndex *index = edited_index(tree, item);
    if (index && index->items.root) ir_sequence_replace(&index->items, item, fresh);
}

void ir_list_forget(IrTree *tree, IrId owner, unsigned field) {
    IrListIndex *index = find_index(tree, owner, field);
    if (!index) return;
    ir_sequence_free(&index->items);
    *index = (IrListIndex){count_items(tree, owner, field)};
}

void ir_list_zip(IrTree *tree, IrId owner) {
    const IrType *type = ir_type(tree, owner);
    for (unsigned field = 0; field < type->field_count; field++) {
        if (!(type->fields[field].options & IR_ZIPPED)) continue;
        IrId a = end_item(tree, owner, field - 1, true), b = end_item(tree, owner, field, true);
        while (a && b) { /* puts each item of the second list right after its partner */
            IrId next_b = ir_list_next(tree, b);
            ir_unlink(tree, b);
            ir_link(tree, owner, field, b, ir_next(tree, a));
            a = ir_list_next(tree, a);
            b = next_b;
        }
    }
}
