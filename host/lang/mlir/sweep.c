/* Dead code. Walking backwards, an operation's users are gone before it is looked at. */
#include "ir/parser.h"
#include "lang/mlir/effects.h"
#include "lang/mlir/uses.h"

enum { KEEPS = MLIR_WRITE | MLIR_GLOBAL | MLIR_TRAP | MLIR_TERMINATOR };

typedef struct {
    IrTree *tree;
    uint32_t removed, depth;
    bool may_have_missed; /* something was removed where uses may come before definitions */
} Sweep;

static unsigned sweep_items(Sweep *s, IrId first, bool is_ordered);

static unsigned sweep_operation(Sweep *s, IrId op, bool is_ordered) {
    IrTree *tree = s->tree;
    unsigned traits = mlir_info(tree, op)->traits;
    if (s->depth == IR_NESTING_LIMIT) return traits | MLIR_GLOBAL;
    s->depth++;
    IR_EACH (region, tree, MLIR(Operation, tree, op)->regions) {
        IrId first = MLIR(Region, tree, region)->blocks;
        unsigned inner = mlir_effects_of_branching(tree, region);
        bool in_order =
            (is_ordered || (traits & MLIR_ISOLATED)) && !inner && !(traits & MLIR_GRAPH);
        for (IrId block = ir_last(tree, first); block; block = ir_prev(tree, block))
            inner |= sweep_items(s, MLIR(Block, tree, block)->operations, in_order);
        if (traits & MLIR_REGIONS) traits |= inner;
    }
    s->depth--;
    return traits;
}

static bool is_used(IrTree *tree, IrId op) {
    IR_EACH (result, tree, MLIR(Operation, tree, op)->results)
        if (mlir_first_use(tree, result)) return true;
    return MLIR(Operation, tree, op)->successors;
}

bool mlir_is_dead(IrTree *tree, IrId op) {
    return !is_used(tree, op) &&
           !((mlir_info(tree, op)->traits | mlir_effects(tree, op, nullptr)) & KEEPS);
}

/* Returns the effects of what stays. */
static unsigned sweep_items(Sweep *s, IrId first, bool is_ordered) {
    IrTree *tree = s->tree;
    unsigned effects = 0;
    for (IrId op = ir_last(tree, first), previous; op; op = previous) {
        previous = ir_prev(tree, op);
        if (ir_kind(tree, op) != MLIR_Operation) continue;
        unsigned traits = sweep_operation(s, op, is_ordered);
        if ((traits & KEEPS) || is_used(tree, op)) {
            effects |= traits & MLIR_EFFECTS;
            continue;
        }
        mlir_erase(tree, op);
        s->removed++;
        s->may_have_missed |= !is_ordered;
    }
    return effects;
}

uint32_t mlir_sweep(IrTree *tree, IrId root) {
    Sweep s = {tree};
    ir_settle(tree, root);
    do {
        s.may_have_missed = false;
        if (ir_kind(tree, root) == MLIR_File) sweep_items(&s, MLIR(File, tree, root)->body, false);
        else sweep_operation(&s, root, true);
    } while (s.may_have_missed);
    return s.removed;
}
