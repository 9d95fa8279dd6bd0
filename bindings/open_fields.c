/* Fields that no schema declares: see IrOpenFields. */
#include "open.h"

#include "ir/language.h"

static const IrOpenFields *open_fields(lua_State *L, IrId id) {
    const IrLanguage *language = ir_language_of(lh_tree(L), id);
    if (!language->open_fields) lh_fail(L, (IrSpan){}, "%s declares its fields", language->name);
    return language->open_fields;
}

IrId lh_open_field(lua_State *L, IrId id, int key) {
    const IrOpenFields *open = open_fields(L, id);
    IrText name = lh_text(L, key);
    IrId held = open->get(lh_tree(L), id, name);
    if (held || name.length < 2 || name.data[name.length - 1] != '_') return held;
    return open->get(lh_tree(L), id, (IrText){name.data, name.length - 1});
}

/* native.open_field(node, name): its value, and the text of a plain one */
static int open_field(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrId id = lh_node(L, 1), held = open_fields(L, id)->get(tree, id, lh_text(L, 2));
    lh_push_node(L, held);
    if (ir_kind(tree, held) != IR_SCALAR) return 1;
    lh_push_text(L, ir_atom_text(tree, ir_slots(tree, held)[0]));
    return 2;
}

/* native.set_open_field(node, name, value): a node, a plain value, a list of glue, or nil */
static int set_open_field(lua_State *L) {
    LhHost *host = lh_host(L);
    IrId id = lh_node_to_edit(L, 1), value = 0;
    if (lua_islightuserdata(L, 3) && lua_touserdata(L, 3)) {
        LhHandle handle = lh_handle(L, host->tree, 3);
        bool is_view = ir_type(host->tree, handle.id)->options & IR_LIST_VIEW;
        value = is_view ? handle.id : lh_node(L, 3);
    } else if (!lua_isnoneornil(L, 3)) {
        value = ir_draft_scalar(host->tree, ir_type(host->tree, id)->schema, lh_value(L, 3));
    }
    IrAtom name = ir_string(host->tree, lh_text(L, 2));
    lh_check(L, open_fields(L, id)->set(host->tree, id, name, value, &host->error));
    return 0;
}

void lh_open_open_fields(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"open_field", open_field}, {"set_open_field", set_open_field}, {}};
    luaL_setfuncs(L, functions, 0);
}
