/* Objects as nodes. A flat object's members are its fields. A wrapper's fields are the members of
 * its "fields", and then its own others. */
#include "lang/json/json.h"

static IrText key_of(const IrTree *tree, IrId member) {
    return ir_atom_text(tree, JSON(Member, tree, ir_real(tree, member))->key);
}

/* Of several with one name the last counts, as for JSON.parse. */
static inline IrId member_named(const IrTree *tree, IrId object, IrText name) {
    IrId first = JSON(Object, tree, object)->json_members;
    for (IrId member = ir_last(tree, first); member; member = ir_node(tree, member)->prev) {
        if (ir_text_equals(key_of(tree, member), name)) return ir_real(tree, member);
        if (member == first) break;
    }
    return 0;
}

static inline IrId value_named(const IrTree *tree, IrId object, IrText name) {
    return ir_real(tree, JSON(Member, tree, member_named(tree, object, name))->value);
}

static bool has_only_wrapping_keys(const IrTree *tree, IrId object) {
    IR_EACH (member, tree, JSON(Object, tree, object)->json_members)
        if (!ir_words_have("type fields span", key_of(tree, member))) return false;
    return true;
}

void json_classify(IrTree *tree, IrId object, IrId type, IrId fields) {
    IrAtom name = ir_kind(tree, type) == IR_SCALAR ? ir_slots(tree, type)[0] : IR_ABSENT;
    JSONObject *outer = JSON(Object, tree, object), *inner = JSON(Object, tree, fields);
    outer->json_type = ir_is_string(tree, name) ? name : IR_ABSENT;
    /* "fields" may also be a field of a flat node, and hold a node. */
    if (!outer->json_type || !json_is_object(tree, fields) ||
        (inner->json_type && !has_only_wrapping_keys(tree, object)))
        return;
    outer->json_form = JSON_WRAPPER;
    inner->json_form = JSON_FIELDS;
    inner->json_type = IR_ABSENT;
}

void json_reclassify(IrTree *tree, IrId object) {
    json_classify(tree, object, value_named(tree, object, ir_text("type")),
                  value_named(tree, object, ir_text("fields")));
}

static IrRole role(const IrTree *tree, IrId id) {
    if (!json_is_object(tree, id))
        return ir_kind(tree, id) < IR_FIRST_KIND ? IR_ROLE_NODE : IR_ROLE_GLUE;
    const JSONObject *object = JSON(Object, tree, id);
    return object->json_type                  ? IR_ROLE_NODE
           : object->json_form == JSON_FIELDS ? IR_ROLE_GLUE
                                              : IR_ROLE_RECORD;
}

/* The object whose members are the fields of `node`. */
static inline IrId holder_of(const IrTree *tree, IrId node) {
    if (JSON(Object, tree, node)->json_form != JSON_WRAPPER) return node;
    IrId fields = value_named(tree, node, ir_text("fields"));
    return json_is_object(tree, fields) ? fields : node;
}

static IrId get(const IrTree *tree, IrId node, IrText name) {
    if (!json_is_object(tree, node)) return 0;
    IrId holder = holder_of(tree, node), value = value_named(tree, holder, name);
    if (!value && holder != node) value = value_named(tree, node, name);
    return value == holder ? 0 : value;
}

static bool add_member(IrTree *tree, IrId object, IrAtom name, IrId value, IrError *error) {
    IrId member = ir_draft(tree, &ir_type(tree, object)->schema->types[KIND_JSONMember]);
    JSON(Member, tree, member)->key = name;
    return ir_set_children(tree, member, IR_FIELD_INDEX(JSONMember, value), IR_ITEMS(value),
                           error) &&
           ir_insert(tree, object, IR_FIELD_INDEX(JSONObject, json_members), 0, IR_ITEMS(member),
                     error);
}

static bool set(IrTree *tree, IrId node, IrAtom name, IrId value, IrError *error) {
    IrText key = ir_atom_text(tree, name);
    if (!json_is_object(tree, node))
        return ir_fail(error, ir_location(tree, node), "%s has no field '%.100s'",
                       ir_type_name(tree, node), key.data);
    IrId holder = holder_of(tree, node), member = member_named(tree, holder, key);
    if (!member && !ir_words_have("type fields", key) && (member = member_named(tree, node, key)))
        holder = node;
    bool done = true;
    if (!value)
        for (; done && member; member = member_named(tree, holder, key))
            done = ir_replace(tree, member, IR_NO_ITEMS, error);
    else if (!member) done = add_member(tree, holder, name, value, error);
    else
        done = ir_set_children(tree, member, IR_FIELD_INDEX(JSONMember, value), IR_ITEMS(value),
                               error);
    if (holder == node && ir_words_have("type fields", key)) json_reclassify(tree, node);
    return done;
}

static IrAtom name_of(const IrTree *tree, IrId id) {
    do id = ir_parent(tree, id);
    while (ir_kind(tree, id) == KIND_JSONArray);
    return ir_kind(tree, id) == KIND_JSONMember ? JSON(Member, tree, id)->key : IR_ABSENT;
}

const IrOpenFields json_open_fields = {role, get, set, name_of};
