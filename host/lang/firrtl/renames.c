/* What a rename concerns beyond the uses of the name: a port is also a field of each instance, an
 * external module's name is also that of its Verilog, and annotations name their targets. */
#include "lang/firrtl/analysis.h"
#include "lang/firrtl/mentions.h"

/* How one module's instances are used. It is kept while its ports are renamed one after another. */
typedef struct {
    IrId module;
    uint32_t changes; /* how many the tree had when this was last right */
    FirMentions fields;
    IrId whole; /* a node that relies on the names of all the ports, or 0 */
} Instances;

static void free_instances(void *data) {
    ir_map_free(&((Instances *)data)->fields);
    free(data);
}

static Instances *instances_of(IrTree *tree) {
    uint64_t key = ir_key(IR_KEY_LANGUAGE, FIR_KEY_PORTS, 0);
    if (!ir_tree_attachment(tree, key))
        ir_tree_attach(tree, (IrAttachment){key, ir_alloc(sizeof(Instances)), free_instances});
    return ir_tree_attachment(tree, key);
}

static void survey(IrTree *tree, IrId module, Instances *found) {
    IrScopes *scopes = fir_scopes(tree, module);
    IrIds users = {}, uses = {};
    ir_map_free(&found->fields);
    *found = (Instances){module, tree->changes.count};
    ir_binding_nodes(scopes, ir_binding_of(scopes, module), IR_REFERENCES, &users);
    for (uint32_t i = 0; i < users.count; i++) {
        FirKind kind = ir_kind(tree, users.items[i]);
        if (kind == FIR_DefInstance || kind == FIR_DefObject)
            ir_binding_nodes(scopes, ir_binding_of(scopes, users.items[i]), IR_REFERENCES, &uses);
        else if (kind != FIR_Circuit && kind != FIR_FormalTest) found->whole = users.items[i];
    }
    for (uint32_t i = 0; i < uses.count; i++) {
        IrId user = ir_parent(tree, uses.items[i]);
        if (ir_kind(tree, user) == FIR_SubField)
            fir_mention(&found->fields, fir_name(tree, user), user);
        else if (ir_kind(tree, user) != FIR_IsInvalid) found->whole = uses.items[i];
    }
    ir_vec_free(&users);
    ir_vec_free(&uses);
}

bool fir_check_rename(IrTree *tree, const IrSchema *, IrId id, IrAtom name, IrError *error) {
    IrText text = ir_atom_text(tree, name);
    if (!fir_is_name(text)) return ir_fail(error, (IrSpan){}, "'%.60s' is not a name", text.data);
    if (ir_kind(tree, id) != FIR_Port) return true;
    Instances *instances = instances_of(tree);
    if (instances->module != ir_parent(tree, id) || instances->changes != tree->changes.count)
        survey(tree, ir_parent(tree, id), instances);
    return !instances->whole || ir_fail(error, ir_location(tree, instances->whole),
                                        "the module's ports are used as a whole here");
}

void fir_before_rename(IrTree *tree, IrId declaration) {
    if (ir_kind(tree, declaration) == FIR_ExtModule && !FIR(ExtModule, tree, declaration)->defname)
        ir_put_value(tree, declaration, FIR_FIELD(ExtModule, defname), fir_name(tree, declaration));
}

static void rename_fields(IrTree *tree, FirMentions *mentions, IrAtom old_name, IrAtom name) {
    IrIds fields = {};
    fir_find_mentions(mentions, old_name, &fields);
    for (uint32_t i = 0; i < fields.count; i++) {
        if (fir_name(tree, fields.items[i]) != old_name) continue;
        ir_put_value(tree, fields.items[i], FIR_FIELD(SubField, name), name);
        fir_mention(mentions, name, fields.items[i]);
    }
    ir_vec_free(&fields);
}

void fir_after_rename(IrTree *tree, IrId declaration, IrAtom old_name) {
    Instances *instances = ir_kind(tree, declaration) == FIR_Port ? instances_of(tree) : nullptr;
    if (instances) rename_fields(tree, &instances->fields, old_name, fir_name(tree, declaration));
    if (ir_kind(tree, declaration) != FIR_DefTypeAlias)
        fir_follow_rename(tree, declaration, old_name);
    if (instances) instances->changes = tree->changes.count;
}
