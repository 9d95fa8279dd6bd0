/* What a rule may not do. Python's tree calls targets, `*a` and `a:b` expressions like any other,
 * so the schema lets them fit where the syntax does not. */
#include "lang/python/nodes.h"

static bool takes_starred(const IrTree *tree, IrId place) {
    unsigned kind = ir_kind(tree, ir_parent(tree, place));
    return kind == PY_Tuple || kind == PY_List || kind == PY_Set || kind == PY_arg ||
           PY_IS_AT(tree, place, Call, args) || PY_IS_AT(tree, place, ClassDef, bases) ||
           PY_IS_AT(tree, place, Subscript, slice);
}

static IrId first_misplaced_target(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    if (kind != PY_Tuple && kind != PY_List && kind != PY_Starred)
        return kind == PY_Name || kind == PY_Attribute || kind == PY_Subscript ? 0 : id;
    IrId found = 0;
    IR_EACH (item, tree, ir_slots(tree, id)[0])
        if (!found) found = first_misplaced_target(tree, ir_real(tree, item));
    return found;
}

/* Why `id` cannot stand where `place` does, or null. The tuple around a slice answers for it. */
static const char *objection(const IrTree *tree, IrId place, IrId id) {
    unsigned kind = ir_kind(tree, id);
    if (kind == PY_Starred && !takes_starred(tree, place)) return "'*' cannot unpack a value here";
    if (kind == PY_Slice && ir_kind(tree, ir_parent(tree, place)) == PY_Tuple) return nullptr;
    bool is_index = kind == PY_Slice || (kind == PY_Tuple && py_has_slice(tree, id));
    if (is_index && !PY_IS_AT(tree, place, Subscript, slice))
        return "a slice can stand only in a subscript";
    return nullptr;
}

bool py_check_rewrite(const IrTree *tree, IrId old, IrId item, IrError *error) {
    for (IrId id = item; id; id = ir_following(tree, item, id, ir_has(tree, id, IR_DRAFT))) {
        IrId place = id == item ? old : id, real = ir_real(tree, id);
        if (!py_is(tree, real, PY_EXPRESSION)) continue;
        const char *cause = objection(tree, place, real);
        if (cause) return ir_fail(error, ir_location(tree, old), "%s", cause);
        PyWord context = py_context(tree, place);
        IrId wrong = context == T_Load ? 0 : first_misplaced_target(tree, real);
        if (wrong)
            return ir_fail(error, ir_location(tree, old), "cannot %s a %s",
                           context == T_Del ? "delete" : "assign to", ir_type_name(tree, wrong));
    }
    return true;
}
