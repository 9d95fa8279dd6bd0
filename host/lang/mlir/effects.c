#include "lang/mlir/effects.h"

#include "ir/parser.h"
#include "lang/mlir/uses.h"

MlirTouch mlir_touch_of(const IrTree *tree, IrId op, MlirAccess access) {
    IrId operand = access.operand ? MLIR(Operation, tree, op)->operands : 0;
    for (uint32_t i = 1; i < access.operand && operand; i++) operand = ir_next(tree, operand);
    return (MlirTouch){access.writes, operand ? mlir_target(tree, operand) : 0, access.name};
}

/* A region of several blocks may loop for ever. */
static unsigned effects_of_branching(const IrTree *tree, IrId region) {
    return ir_next(tree, MLIR(Region, tree, region)->blocks) ? MLIR_TRAP : 0;
}

unsigned mlir_effects(IrTree *tree, IrId op, MlirTouches *touches) {
    unsigned effects = 0;
    for (IrId id = op; id;) {
        unsigned kind = ir_kind(tree, id);
        const MlirInfo *info = kind == MLIR_Operation ? mlir_info(tree, id) : NULL;
        effects |= info                  ? info->traits
                   : kind == MLIR_Region ? effects_of_branching(tree, id)
                   : kind == IR_BORROW   ? MLIR_GLOBAL
                                         : 0;
        for (unsigned i = 0; info && touches && i < info->access_count; i++)
            ir_vec_push(touches, mlir_touch_of(tree, id, info->accesses[i]));
        id = ir_following(tree, op, id, !info || (info->traits & MLIR_REGIONS));
    }
    return effects & MLIR_EFFECTS;
}

/* Aliasing. */

static bool is_allocated(IrTree *tree, IrId value) {
    IrId op = ir_parent(tree, value);
    return ir_kind(tree, op) == MLIR_Operation && (mlir_info(tree, op)->traits & MLIR_ALLOCATE);
}

static bool is_parameter(IrTree *tree, IrId value) {
    IrId block = ir_parent(tree, value), owner = ir_parent(tree, ir_parent(tree, block));
    return ir_kind(tree, block) == MLIR_Block && !ir_prev(tree, block) && owner &&
           (mlir_info(tree, owner)->traits & MLIR_ISOLATED);
}

/* Whether a use only reads or writes the memory, and does so where it stands. */
static bool is_access(IrTree *tree, IrId use, IrId region) {
    IrId op = ir_parent(tree, use);
    const MlirInfo *info = mlir_info(tree, op);
    uint32_t position = 1;
    for (IrId each = use; (each = ir_prev(tree, each));) position++;
    bool declared = info->traits & MLIR_INSPECT;
    for (unsigned i = 0; i < info->access_count; i++)
        declared |= info->accesses[i].operand == position;
    /* A result that is memory too may be a view of it. */
    IrId result = MLIR(Operation, tree, op)->results;
    if (result && !(info->traits & (MLIR_LOAD | MLIR_ALLOCATE)) &&
        strpbrk(ir_atom_text(tree, MLIR(Value, tree, result)->tpe).data, "<!"))
        return false;
    while (op && ir_parent(tree, ir_parent(tree, op)) != region) {
        op = mlir_owner(tree, op);
        if (op && !(mlir_info(tree, op)->traits & MLIR_REGIONS)) return false;
    }
    return declared && !(info->traits & MLIR_GLOBAL);
}

bool mlir_is_private(IrTree *tree, IrId value) {
    if (!is_allocated(tree, value)) return false;
    IrId region = ir_parent(tree, ir_parent(tree, ir_parent(tree, value)));
    MLIR_EACH_USE(use, tree, value)
    if (!is_access(tree, use, region)) return false;
    return true;
}

bool mlir_may_alias(IrTree *tree, IrId a, IrId b) {
    if (a == b) return true;
    bool is_new[] = {is_allocated(tree, a), is_allocated(tree, b)};
    if ((is_new[0] && (is_new[1] || is_parameter(tree, b))) || (is_new[1] && is_parameter(tree, a)))
        return false;
    return !mlir_is_private(tree, a) && !mlir_is_private(tree, b);
}

/* Dead code. Walking backwards, an operation's users are gone before it is looked at. */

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
        unsigned inner = effects_of_branching(tree, region);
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
           !((mlir_info(tree, op)->traits | mlir_effects(tree, op, NULL)) & KEEPS);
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
