/* What a rename concerns beyond the uses of the name: a port is also a field of each instance, an
 * external module's name is also that of its Verilog, and annotations name their targets. */
#include "lang/firrtl/analysis.h"

/* Appends the references to each instance of the port's module. Returns a node, other than an
 * instance, that relies on the names of its ports; or 0. */
static IrId find_instance_uses(IrTree *tree, IrScopes *scopes, IrId port, IrIds *uses) {
    IrIds users = {0};
    IrId other = 0;
    ir_binding_nodes(scopes, ir_binding_of(scopes, ir_parent(tree, port)), IR_REFERENCES, &users);
    for (uint32_t i = 0; i < users.count; i++) {
        FirKind kind = ir_kind(tree, users.items[i]);
        if (kind == FIR_DefInstance || kind == FIR_DefObject)
            ir_binding_nodes(scopes, ir_binding_of(scopes, users.items[i]), IR_REFERENCES, uses);
        else if (kind != FIR_Circuit && kind != FIR_FormalTest) other = users.items[i];
    }
    ir_vec_free(&users);
    return other;
}

bool fir_check_rename(IrTree *tree, const IrSchema *schema, IrId id, IrAtom name, IrError *error) {
    (void)schema;
    IrText text = ir_atom_text(tree, name);
    if (!fir_is_name(text)) return ir_fail(error, (IrSpan){0}, "'%.60s' is not a name", text.data);
    if (ir_kind(tree, id) != FIR_Port) return true;
    IrIds uses = {0};
    IrId other = find_instance_uses(tree, fir_scopes(tree, id), id, &uses);
    for (uint32_t i = 0; i < uses.count; i++) {
        FirKind user = ir_kind(tree, ir_parent(tree, uses.items[i]));
        if (user != FIR_SubField && user != FIR_IsInvalid) other = uses.items[i];
    }
    ir_vec_free(&uses);
    return !other ||
           ir_fail(error, ir_location(tree, other), "the module's ports are used as a whole here");
}

void fir_before_rename(IrTree *tree, IrId declaration) {
    if (ir_kind(tree, declaration) == FIR_ExtModule && !FIR(ExtModule, tree, declaration)->defname)
        ir_put_value(tree, declaration, FIR_FIELD(ExtModule, defname), fir_name(tree, declaration));
}

void fir_after_rename(IrScopes *scopes, IrTree *tree, IrId declaration, IrAtom old_name) {
    IrIds uses = {0};
    if (ir_kind(tree, declaration) == FIR_Port)
        find_instance_uses(tree, scopes, declaration, &uses);
    for (uint32_t i = 0; i < uses.count; i++) {
        IrId field = ir_parent(tree, uses.items[i]);
        if (ir_kind(tree, field) == FIR_SubField && fir_name(tree, field) == old_name)
            ir_put_value(tree, field, FIR_FIELD(SubField, name), fir_name(tree, declaration));
    }
    ir_vec_free(&uses);
    if (ir_kind(tree, declaration) != FIR_DefTypeAlias)
        fir_follow_rename(tree, declaration, old_name);
}
