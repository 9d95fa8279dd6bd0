/* Finding the holes of a text that has been read, each with its role. */
#include "lang/mlir/patterns.h"

#include "lang/mlir/operations.h"

typedef struct {
    IrTree *tree;
    IrPattern *pattern;
    IrError *error;
    IrMap defined, used; /* the names of values and blocks */
} Study;

const char *mlir_next_hole(const char *at, const char *end) {
    while (at < end && ir_scan_hole(at) == at) {
        const char *string = *at == '"' ? mlir_scan_string(&(MlirScan){}, at) : nullptr;
        at = string ? string : at + 1;
    }
    return IR_MIN(at, end);
}

static bool add(Study *s, IrHole hole, const char *role) {
    hole.role = role;
    return ir_pattern_add_hole(s->pattern, 0, hole, s->error);
}

static bool add_name(Study *s, IrAtom name, const char *role) {
    IrHole hole = mlir_hole(s->tree, name);
    hole.is_local = hole.name.length && ir_map_get(&s->defined, name);
    return add(s, hole, role);
}

static bool add_text(Study *s, IrAtom atom, bool may_be_run) {
    IrText text = ir_atom_text(s->tree, atom);
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = mlir_next_hole(at, end)) < end; at = ir_scan_hole(at)) {
        IrHole hole;
        ir_read_hole((IrText){at, (size_t)(ir_scan_hole(at) - at)}, &hole);
        if (hole.many && !(may_be_run && at == text.data))
            return ir_fail(s->error, (IrSpan){},
                           "$$$%.*s cannot stand here: a run of types goes with a run of operands, "
                           "or with results",
                           IR_TEXT_ARGS(hole.name));
        if (!add(s, hole, "a type or attribute")) return false;
    }
    return true;
}

static bool add_value(Study *s, IrId id, bool is_use) {
    const MlirValue *value = MLIR(Value, s->tree, id);
    IrHole type = mlir_hole(s->tree, value->tpe);
    bool may_be_run = !is_use || mlir_is_run(s->tree, value->name) || !type.name.length;
    if (is_use) ir_map_set(&s->used, value->name, true);
    bool is_named = is_use || mlir_hole(s->tree, value->name).name.length;
    return (!is_named || add_name(s, value->name, "a value")) &&
           add_text(s, value->tpe, may_be_run);
}

static bool add_node(Study *s, IrId id) {
    IrTree *tree = s->tree;
    switch (ir_kind(tree, id)) {
    case MLIR_Value: return add_value(s, id, false);
    case MLIR_Operand: return add_value(s, mlir_target(tree, id), true);
    case MLIR_Successor:
        return add_name(s, MLIR(Block, tree, mlir_target(tree, id))->name, "a block");
    case MLIR_Attribute:
        if (mlir_attribute(tree, ir_parent(tree, id), MLIR(Attribute, tree, id)->name) != id)
            s->pattern->unmatchable = "a pattern can name each attribute only once";
        return mlir_is_run(tree, MLIR(Attribute, tree, id)->name)
                   ? add_name(s, MLIR(Attribute, tree, id)->name, "attributes")
                   : add_text(s, MLIR(Attribute, tree, id)->source, false);
    case MLIR_Region:
        if (mlir_region_hole(tree, id)) return add_name(s, mlir_region_hole(tree, id), "a region");
        if (MLIR(Region, tree, id)->blocks)
            s->pattern->unmatchable = "in a pattern, a region is { $$$ } or { $$$NAME }";
        return true;
    default: return true;
    }
}

static bool note_definition(Study *s, IrId id) {
    bool defines = ir_kind(s->tree, id) == MLIR_Value || ir_kind(s->tree, id) == MLIR_Block;
    if (defines && MLIR(Value, s->tree, id)->name)
        ir_map_set(&s->defined, MLIR(Value, s->tree, id)->name, true);
    return true;
}

/* What the parser puts in a region that is a hole does not count. */
static bool visit_all(Study *s, bool (*visit)(Study *s, IrId id)) {
    IrTree *tree = s->tree;
    IR_EACH (root, tree, s->pattern->readings[0].first)
        for (IrId id = root; id;) {
            if (!visit(s, id)) return false;
            bool is_hole = ir_kind(tree, id) == MLIR_Region && mlir_region_hole(tree, id);
            id = ir_following(tree, root, id, !is_hole);
        }
    return true;
}

static bool is_used(const Study *s, IrId op) {
    IR_EACH (result, s->tree, MLIR(Operation, s->tree, op)->results) {
        IrAtom name = MLIR(Value, s->tree, result)->name;
        if (mlir_hole(s->tree, name).name.length && ir_map_get(&s->used, name)) return true;
    }
    return false;
}

static void find_root(Study *s) {
    IrTree *tree = s->tree;
    IrId first = s->pattern->readings[0].first, last = ir_last(tree, first);
    IR_EACH (item, tree, first)
        if (ir_kind(tree, item) != MLIR_Operation)
            s->pattern->unmatchable = "an MLIR pattern is an operation, not a value";
        else if (item != last && !is_used(s, item))
            s->pattern->unmatchable = "each operation of a pattern but the last must define a "
                                      "value that a later one uses";
    /* A terminator may be implied, and then its file does not spell it. */
    if (first && !s->pattern->unmatchable && !(mlir_info(tree, last)->traits & MLIR_TERMINATOR))
        s->pattern->type_name = MLIR(Operation, tree, last)->name;
}

bool mlir_study(IrTree *tree, IrPattern *pattern, IrError *error) {
    Study s = {tree, pattern, error};
    bool right = visit_all(&s, note_definition) && visit_all(&s, add_node);
    find_root(&s);
    ir_map_free(&s.defined);
    ir_map_free(&s.used);
    return right;
}
