/* What JSON adds to the patterns of every language. Members are IR_KEYED, which does the rest. */
#include "lang/json/json.h"

static bool study(IrTree *tree, IrPattern *pattern, IrError *) {
    IrId first = pattern->readings[0].first;
    IrAtom type = json_is_object(tree, first) ? JSON(Object, tree, first)->json_type : IR_ABSENT;
    if (type && ir_atom_text(tree, type).data[0] != '$') pattern->type_name = type;
    if (ir_kind(tree, first) == IR_SCALAR)
        pattern->unmatchable = "a JSON pattern starts with an object or an array";
    return true;
}

/* Whether a member says nothing about its object: it is a node's "span", or a later one
 * hides it. */
static bool is_passed_over(const IrTree *tree, IrId object, IrId member) {
    const JSONObject *self = JSON(Object, tree, object);
    IrText key = ir_atom_text(tree, JSON(Member, tree, ir_real(tree, member))->key);
    return (self->json_type && ir_text_is(key, "span")) ||
           ir_keyed_item(tree, self->json_members, member) != member;
}

static void push_pair(const IrTree *tree, IrIds *pairs, IrId a, IrId b) {
    ir_vec_push(pairs, ir_real(tree, a));
    ir_vec_push(pairs, ir_real(tree, b));
}

static bool pair_members(const IrTree *tree, IrIds *pairs, IrId a, IrId b) {
    uint32_t unpaired = 0;
    IR_EACH_CHILD (member, tree, b) unpaired += !is_passed_over(tree, b, member);
    IR_EACH_CHILD (member, tree, a) {
        if (is_passed_over(tree, a, member)) continue;
        push_pair(tree, pairs, member,
                  ir_keyed_item(tree, JSON(Object, tree, b)->json_members, member));
        unpaired--;
    }
    return !unpaired;
}

/* Compares two nodes, and leaves the pairs of their children in `pairs`. */
static bool pair_children(const IrTree *tree, IrIds *pairs, IrId a, IrId b) {
    if (ir_kind(tree, a) != ir_kind(tree, b)) return false;
    if (json_is_object(tree, a)) return pair_members(tree, pairs, a, b);
    if (ir_kind(tree, a) != KIND_JSONArray && ir_slots(tree, a)[0] != ir_slots(tree, b)[0])
        return false;
    IrId x = ir_first_child(tree, a), y = ir_first_child(tree, b);
    for (; x && y; x = ir_next(tree, x), y = ir_next(tree, y)) push_pair(tree, pairs, x, y);
    return !x && !y;
}

static bool are_alike(IrTree *tree, IrId a, IrId b) {
    IrIds pairs = {};
    bool alike;
    while ((alike = pair_children(tree, &pairs, a, b)) && pairs.count) {
        b = ir_vec_pop(&pairs);
        a = ir_vec_pop(&pairs);
    }
    ir_vec_free(&pairs);
    return alike;
}

static void filled(IrTree *tree, IrId root) {
    for (IrId id = root; id; id = ir_following(tree, root, id, true))
        if (json_is_object(tree, id) && JSON(Object, tree, id)->json_form != JSON_FIELDS)
            json_reclassify(tree, id);
}

/* A root stays the node that it is, and takes the members of its replacement. */
static bool replace(IrTree *tree, IrItems old, IrItems items, IrError *error) {
    IrId root = old.ids[0];
    if (ir_parent(tree, root) || !json_is_object(tree, root) || items.count != 1 ||
        ir_type(tree, items.ids[0]) != ir_type(tree, root))
        return ir_replace_run(tree, old, items, error);
    IrIds members = {};
    IR_EACH_CHILD (member, tree, items.ids[0]) ir_vec_push(&members, ir_real(tree, member));
    bool done = ir_set_children(tree, root, IR_FIELD_INDEX(JSONObject, json_members),
                                IR_ITEMS_OF(&members), error);
    ir_vec_free(&members);
    JSON(Object, tree, root)->json_form = JSON_FLAT;
    json_reclassify(tree, root);
    return done;
}

const IrPatternRules json_patterns = {study, are_alike, filled, replace};
