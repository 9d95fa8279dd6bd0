/* Values keep the names that they have, unless one would hide another; then the one that moved is
 * numbered, as are new values. Numbers start above all that a function can see. */
#include "ir/parser.h"
#include "lang/mlir/operations.h"
#include "lang/mlir/syntax.h"
#include "lang/mlir/uses.h"

typedef struct {
    IrId value;
    uint32_t unit;
} Unnamed;

typedef struct {
    IrTree *tree;
    IrMap visible; /* by name */
    IR_VEC(IrAtom) defined;
    IR_VEC(Unnamed) unnamed;
    IR_VEC(uint64_t) next_number; /* for each function; the first is for what lies in none */
    uint32_t unit, depth;
} Namer;

static void unname(Namer *n, IrId value) {
    MLIR(Value, n->tree, value)->name = 0;
    ir_vec_push(&n->unnamed, (Unnamed){value, n->unit});
}

static bool has_moved(const IrTree *tree, IrId value) {
    return ir_has(tree, ir_parent(tree, value), IR_MOVED) || ir_has(tree, value, IR_DIRTY);
}

static void define(Namer *n, IrId value) {
    IrTree *tree = n->tree;
    IrAtom name = MLIR(Value, tree, value)->name;
    IrId other = name ? ir_map_get(&n->visible, name) : 0;
    if (MLIR(Value, tree, other)->name != name) other = 0;
    if (!name || (other && (has_moved(tree, value) || !has_moved(tree, other) ||
                            mlir_follows_in_group(tree, ir_next(tree, other))))) {
        unname(n, value);
        return;
    }
    if (other) unname(n, other), ir_vec_last(&n->unnamed).unit = 0;
    ir_map_set(&n->visible, name, value);
    ir_vec_push(&n->defined, name);
    const char *digits = ir_atom_text(tree, name).data + 1;
    uint64_t *next = &n->next_number.items[n->unit];
    if (ir_is_digit(*digits))
        *next = IR_MAX(*next, IR_MIN(strtoull(digits, nullptr, 10), UINT32_MAX) + 1);
}

/* `%a#2` must still be two after `%a`. */
static void define_all(Namer *n, IrId first) {
    IrTree *tree = n->tree;
    IrAtom base = 0;
    uint32_t index = 0;
    IR_EACH (value, tree, first) {
        if (!mlir_follows_in_group(tree, value)) {
            define(n, value);
            base = ir_kind(tree, ir_parent(tree, value)) == MLIR_Operation
                       ? MLIR(Value, tree, value)->name
                       : 0;
            index = 0;
        } else if (!base || MLIR(Value, tree, value)->name !=
                                mlir_atom(tree, "%s#%u", ir_atom_text(tree, base).data, ++index)) {
            unname(n, value);
            base = 0;
        }
    }
}

/* Results that the source leaves without names stay so until one is used. */
static bool needs_names(IrTree *tree, IrId first) {
    IR_EACH (value, tree, first)
        if (MLIR(Value, tree, value)->name || ir_has(tree, value, IR_DIRTY) ||
            mlir_first_use(tree, value))
            return true;
    return false;
}

static void name_operation(Namer *n, IrId op);

static void name_region(Namer *n, IrId region) {
    uint32_t defined = n->defined.count;
    IR_EACH (block, n->tree, MLIR(Region, n->tree, region)->blocks) {
        define_all(n, MLIR(Block, n->tree, block)->arguments);
        IR_EACH (op, n->tree, MLIR(Block, n->tree, block)->operations) name_operation(n, op);
    }
    while (n->defined.count > defined) ir_map_set(&n->visible, ir_vec_pop(&n->defined), 0);
}

/* As in the parser, an operation's results are not yet visible in its regions. */
static void name_operation(Namer *n, IrId id) {
    const MlirOperation *op = MLIR(Operation, n->tree, id);
    if (op->regions && n->depth < IR_NESTING_LIMIT) {
        uint32_t outer = n->unit;
        if (!outer &&
            (mlir_info(n->tree, id)->traits & (MLIR_ISOLATED | MLIR_GRAPH)) == MLIR_ISOLATED) {
            n->unit = n->next_number.count;
            ir_vec_push(&n->next_number, 0);
        }
        n->depth++;
        IR_EACH (region, n->tree, op->regions) name_region(n, region);
        n->depth--;
        n->unit = outer;
    }
    if (needs_names(n->tree, op->results)) define_all(n, op->results);
}

static void rename_definition(IrTree *tree, IrId id, IrAtom name) {
    MLIR(Value, tree, id)->name = name;
    if (ir_kind(tree, id) == MLIR_Value) ir_touch(tree, id);
    mlir_touch_uses(tree, id, false);
}

/* Those in functions come first, so that the others can be numbered above them all. */
static void number_values(Namer *n) {
    uint64_t *next = n->next_number.items, outside = next[0];
    for (int in_function = 1; in_function >= 0; in_function--) {
        for (uint32_t i = 0; i < n->unnamed.count; i++) {
            Unnamed each = n->unnamed.items[i];
            if ((each.unit != 0) != in_function) continue;
            next[each.unit] = IR_MAX(next[each.unit], outside);
            rename_definition(n->tree, each.value,
                              mlir_atom(n->tree, "%%%llu", (unsigned long long)next[each.unit]++));
        }
        for (uint32_t unit = 1; unit < n->next_number.count; unit++)
            next[0] = IR_MAX(next[0], next[unit]);
    }
}

void mlir_name_values(IrTree *tree, IrId root) {
    Namer n = {tree};
    ir_vec_push(&n.next_number, 0);
    if (ir_kind(tree, root) == MLIR_Operation) name_operation(&n, root);
    if (ir_kind(tree, root) == MLIR_File)
        IR_EACH (item, tree, MLIR(File, tree, root)->body)
            if (ir_kind(tree, item) == MLIR_Operation) name_operation(&n, item);
    number_values(&n);
    ir_map_free(&n.visible);
    ir_vec_free(&n.defined);
    ir_vec_free(&n.unnamed);
    ir_vec_free(&n.next_number);
}

void mlir_name_blocks(IrTree *tree, IrId region) {
    IrMap taken = {};
    IrId first = MLIR(Region, tree, region)->blocks;
    IR_EACH (block, tree, first) {
        IrAtom name = MLIR(Block, tree, block)->name;
        if (name && !ir_map_get(&taken, name)) ir_map_set(&taken, name, block);
    }
    uint32_t number = 0;
    IR_EACH (block, tree, first) {
        IrAtom name = MLIR(Block, tree, block)->name;
        if (name && ir_map_get(&taken, name) == block) continue;
        if (name) ir_forget_text(tree, block);
        do name = mlir_atom(tree, "^bb%u", number++);
        while (ir_map_get(&taken, name));
        rename_definition(tree, block, name);
    }
    ir_map_free(&taken);
}
