/* Common subexpressions, in one walk down the dominator tree with a scoped hash table.
 *
 * Memory is tracked by a clock. Each write stamps what it may change: a private allocation, a named
 * resource, or else the heap. A read or a store in the table still holds while all that it touches
 * has older stamps. A loop's writes are stamped before its body is entered. */
#include "ir/parser.h"
#include "lang/mlir/dominance.h"
#include "lang/mlir/effects.h"
#include "lang/mlir/syntax.h"
#include "lang/mlir/uses.h"

typedef struct {
    uint64_t hash;
    IrId op;
    uint32_t time;
    uint32_t hidden; /* the entry that had this hash before, as an index + 1 */
} Entry;

enum { HEAP = 1 }; /* no id is as low */

typedef struct {
    IrTree *tree;
    IrMap table; /* hash -> index + 1 */
    IR_VEC(Entry) entries;
    IrMap class_of; /* a value -> itself, if it is private, or HEAP */
    IrMap stamps;   /* (name, class) */
    uint32_t clock, global_stamp, universal_stamp;
    bool knows_memory;
    uint32_t removed, depth;
} Sharing;

/* Memory. */

static uint64_t class_of(Sharing *s, MlirTouch touch) {
    if (!touch.value) return ir_pair(touch.name, HEAP);
    if (!ir_map_get(&s->class_of, touch.value))
        ir_map_set(&s->class_of, touch.value,
                   mlir_is_private(s->tree, touch.value) ? touch.value : HEAP);
    return ir_map_get(&s->class_of, touch.value);
}

static void stamp(Sharing *s, MlirTouch touch) {
    if (touch.writes) ir_map_set(&s->stamps, class_of(s, touch), ++s->clock);
}

static void stamp_loop(Sharing *s, IrId op) {
    MlirTouches touches = {};
    if (mlir_effects(s->tree, op, &touches) & MLIR_GLOBAL) s->global_stamp = ++s->clock;
    for (uint32_t i = 0; i < touches.count; i++) stamp(s, touches.items[i]);
    ir_vec_free(&touches);
}

static bool still_holds(Sharing *s, const Entry *entry) {
    const MlirInfo *info = mlir_info(s->tree, entry->op);
    for (unsigned i = 0; i < info->access_count; i++) {
        uint64_t class = class_of(s, mlir_touch_of(s->tree, entry->op, info->accesses[i]));
        if (ir_map_get(&s->stamps, class) > entry->time || s->universal_stamp > entry->time ||
            ((uint32_t)class == HEAP && s->global_stamp > entry->time))
            return false;
    }
    return true;
}

/* Equality. */

static inline uint64_t mix(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

static uint64_t hash_operands(const IrTree *tree, IrId first, bool in_any_order) {
    uint64_t hash = 1;
    IR_EACH (operand, tree, first)
        hash = in_any_order ? hash + mix(0, mlir_target(tree, operand))
                            : mix(hash, mlir_target(tree, operand));
    return hash;
}

static bool same_operands(const IrTree *tree, IrId a, IrId b) {
    while (a && b && mlir_target(tree, a) == mlir_target(tree, b))
        a = ir_next(tree, a), b = ir_next(tree, b);
    return !a && !b;
}

static bool swapped_operands(const IrTree *tree, IrId a, IrId b) {
    return mlir_count(tree, a) == 2 && mlir_count(tree, b) == 2 &&
           mlir_target(tree, a) == mlir_target(tree, ir_next(tree, b)) &&
           mlir_target(tree, b) == mlir_target(tree, ir_next(tree, a));
}

/* The generic syntax spells out flags that are off, and the custom syntax does not. */
static bool is_default(const IrTree *tree, IrId attribute) {
    IrText text = ir_atom_text(tree, MLIR(Attribute, tree, attribute)->source);
    return ir_text_is(text, "#arith.overflow<none>") || ir_text_is(text, "#arith.fastmath<none>");
}

static bool has_attributes_of(const IrTree *tree, IrId op, IrId other) {
    IR_EACH (id, tree, MLIR(Operation, tree, other)->attrs) {
        const MlirAttribute *wanted = MLIR(Attribute, tree, id);
        if (MLIR(Attribute, tree, mlir_attribute(tree, op, wanted->name))->source !=
                wanted->source &&
            !is_default(tree, id))
            return false;
    }
    return true;
}

static uint64_t hash_operation(const IrTree *tree, IrId id, unsigned traits) {
    const MlirOperation *op = MLIR(Operation, tree, id);
    uint64_t hash = mix(hash_operands(tree, op->operands, traits & MLIR_COMMUTATIVE), op->name);
    IR_EACH (result, tree, op->results) hash = mix(hash, MLIR(Value, tree, result)->tpe);
    IR_EACH (attribute, tree, op->attrs)
        if (!is_default(tree, attribute))
            hash += mix(MLIR(Attribute, tree, attribute)->name,
                        MLIR(Attribute, tree, attribute)->source);
    return hash;
}

static bool same_operation(IrTree *tree, IrId x, IrId y, unsigned traits) {
    const MlirOperation *a = MLIR(Operation, tree, x), *b = MLIR(Operation, tree, y);
    if (a->regions || b->regions) return mlir_equals_but_for_locations(tree, x, y);
    IrId first = a->results, second = b->results;
    while (first && second && mlir_type_of(tree, first) == mlir_type_of(tree, second))
        first = ir_next(tree, first), second = ir_next(tree, second);
    return a->name == b->name && !first && !second && has_attributes_of(tree, x, y) &&
           has_attributes_of(tree, y, x) &&
           (same_operands(tree, a->operands, b->operands) ||
            ((traits & MLIR_COMMUTATIVE) && swapped_operands(tree, a->operands, b->operands)));
}

/* The table. */

static const Entry *look_up(Sharing *s, uint64_t hash) {
    uint32_t number = ir_map_get(&s->table, hash | 1);
    return number && (!s->knows_memory || still_holds(s, &s->entries.items[number - 1]))
               ? &s->entries.items[number - 1]
               : nullptr;
}

static void remember(Sharing *s, uint64_t hash, IrId op) {
    ir_vec_push(&s->entries, (Entry){hash | 1, op, s->clock, ir_map_get(&s->table, hash | 1)});
    ir_map_set(&s->table, hash | 1, s->entries.count);
}

static void forget_from(Sharing *s, uint32_t count) {
    while (s->entries.count > count) {
        Entry last = ir_vec_pop(&s->entries);
        ir_map_set(&s->table, last.hash, last.hidden);
    }
}

/* `values` is a list of results, or of operands. */
static void replace(Sharing *s, IrId op, IrId values) {
    IR_EACH (result, s->tree, MLIR(Operation, s->tree, op)->results) {
        mlir_replace_uses(s->tree, result,
                          ir_kind(s->tree, values) == MLIR_Operand ? mlir_target(s->tree, values)
                                                                   : values);
        values = ir_next(s->tree, values);
    }
    mlir_erase(s->tree, op);
    s->removed++;
}

/* A store is kept under the hash of its address. */
static bool forward_store(Sharing *s, IrId load) {
    IrTree *tree = s->tree;
    const MlirOperation *op = MLIR(Operation, tree, load);
    const Entry *entry = look_up(s, hash_operands(tree, op->operands, false));
    if (!entry || !(mlir_info(tree, entry->op)->traits & MLIR_STORE)) return false;
    IrId stored = MLIR(Operation, tree, entry->op)->operands;
    if (mlir_count(tree, op->results) != 1 ||
        mlir_type_of(tree, stored) != mlir_type_of(tree, op->results) ||
        !same_operands(tree, ir_next(tree, stored), op->operands))
        return false;
    replace(s, load, stored);
    return true;
}

/* The walk. Each function returns the effects of what it walked. */

static unsigned share_items(Sharing *s, IrId first);

static unsigned share_region(Sharing *s, IrId region) {
    MlirBlockOrder order = {};
    IR_VEC(uint32_t) scopes = {};
    uint32_t outer = s->entries.count;
    mlir_order_blocks(s->tree, region, &order);
    unsigned effects = order.count > 1 ? MLIR_TRAP : 0;
    for (uint32_t i = 0; i < order.count; i++) {
        while (scopes.count > order.items[i].depth) forget_from(s, ir_vec_pop(&scopes));
        ir_vec_push(&scopes, s->entries.count);
        if (i) s->universal_stamp = ++s->clock; /* other paths lead here too */
        effects |= share_items(s, MLIR(Block, s->tree, order.items[i].block)->operations);
    }
    forget_from(s, outer);
    ir_vec_free(&order);
    ir_vec_free(&scopes);
    return effects;
}

/* A region that is not known to run in place may be isolated, so it starts with an empty table. */
static unsigned share_regions(Sharing *s, IrId op, unsigned traits) {
    if (s->depth == IR_NESTING_LIMIT) return s->universal_stamp = ++s->clock, MLIR_GLOBAL;
    bool is_apart = (traits & (MLIR_REGIONS | MLIR_ISOLATED)) != MLIR_REGIONS;
    IrMap outer = s->table;
    unsigned effects = 0;
    if (is_apart) s->table = (IrMap){};
    else if ((traits & MLIR_LOOP) && s->knows_memory) stamp_loop(s, op);
    s->depth++;
    IR_EACH (region, s->tree, MLIR(Operation, s->tree, op)->regions)
        effects |= share_region(s, region);
    s->depth--;
    if (is_apart) ir_map_free(&s->table), s->table = outer;
    return traits & MLIR_REGIONS ? effects : 0;
}

static unsigned share_operation(Sharing *s, IrId id) {
    IrTree *tree = s->tree;
    const MlirOperation *op = MLIR(Operation, tree, id);
    const MlirInfo *info = mlir_info(tree, id);
    if (info->traits & MLIR_GLOBAL) s->global_stamp = ++s->clock;
    unsigned inner = op->regions ? share_regions(s, id, info->traits) : 0,
             traits = info->traits | inner;
    if (info->traits & MLIR_GLOBAL) s->global_stamp = ++s->clock;
    for (unsigned i = 0; i < info->access_count; i++)
        stamp(s, mlir_touch_of(tree, id, info->accesses[i]));
    s->knows_memory |= info->access_count > 0;
    if ((traits & MLIR_STORE) && op->operands)
        remember(s, hash_operands(tree, ir_next(tree, op->operands), false), id);
    if ((traits & (MLIR_ALLOCATE | MLIR_WRITE | MLIR_GLOBAL | MLIR_TERMINATOR)) ||
        (inner & MLIR_READ) || op->successors || ((traits & MLIR_LOAD) && forward_store(s, id)))
        return traits & MLIR_EFFECTS;
    uint64_t hash = hash_operation(tree, id, traits);
    const Entry *entry = look_up(s, hash);
    if (entry && same_operation(tree, entry->op, id, traits))
        replace(s, id, MLIR(Operation, tree, entry->op)->results);
    else remember(s, hash, id);
    return traits & MLIR_EFFECTS;
}

static unsigned share_items(Sharing *s, IrId first) {
    unsigned effects = 0;
    for (IrId op = first, next; op; op = next) {
        next = ir_next(s->tree, op);
        if (ir_kind(s->tree, op) == MLIR_Operation) effects |= share_operation(s, op);
    }
    return effects;
}

uint32_t mlir_share(IrTree *tree, IrId root) {
    Sharing s = {tree};
    ir_settle(tree, root);
    if (ir_kind(tree, root) == MLIR_File) share_items(&s, MLIR(File, tree, root)->body);
    else share_regions(&s, root, mlir_info(tree, root)->traits);
    ir_map_free(&s.table);
    ir_map_free(&s.class_of);
    ir_map_free(&s.stamps);
    ir_vec_free(&s.entries);
    return s.removed;
}
