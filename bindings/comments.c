/* node:comments(), and adding and removing them. */
#include "open.h"

#include "ir/comments.h"

typedef struct {
    IrComments list;
} Found;

static int release(lua_State *L) {
    ir_vec_free(&((Found *)lua_touserdata(L, 1))->list);
    return 0;
}

/* comment:remove(), whose upvalues are the node and the comment */
static int remove_comment(lua_State *L) {
    IrId id = lh_node_to_edit(L, lua_upvalueindex(1));
    ir_comment_remove(lh_tree(L), id, lua_touserdata(L, lua_upvalueindex(2)));
    return 0;
}

static void push_comment(lua_State *L, const IrComment *comment) {
    lua_createtable(L, 0, 5);
    lh_push_text(L, comment->text);
    lua_setfield(L, -2, "text");
    lua_pushboolean(L, comment->block);
    lua_setfield(L, -2, "block");
    lua_pushboolean(L, comment->trailing);
    lua_setfield(L, -2, "trailing");
    lh_push_location(L, comment->span);
    lua_setfield(L, -2, "location");
    lua_pushvalue(L, 1);
    *(IrComment *)lua_newuserdatauv(L, sizeof *comment, 0) = *comment;
    lua_pushcclosure(L, remove_comment, 2);
    lua_setfield(L, -2, "remove");
}

/* node:comments(), or node:comments "all" */
static int comments(lua_State *L) {
    IrId id = lh_node(L, 1);
    bool all = luaL_checkoption(L, 2, "own", (const char *const[]){"own", "all", nullptr});
    Found *found = lh_new_object(L, sizeof *found, 0, "irhost.comments", release);
    (all ? ir_comments_within : ir_comments_of)(lh_tree(L), id, &found->list);
    lua_createtable(L, (int)found->list.count, 0);
    for (uint32_t i = 0; i < found->list.count; i++) {
        push_comment(L, &found->list.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static bool option(lua_State *L, const char *name) {
    if (lua_isnoneornil(L, 3)) return false;
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_getfield(L, 3, name);
    bool is_set = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_set;
}

/* node:add_comment(text, { block =, trailing = }) */
static int add_comment(lua_State *L) {
    bool block = option(L, "block"), trailing = option(L, "trailing");
    lh_check(L, ir_comment_add(lh_tree(L), lh_node_to_edit(L, 1), lh_text(L, 2), block, trailing,
                               &lh_host(L)->error));
    return 0;
}

void lh_open_comments(lua_State *L) {
    lh_add_methods(L, LH_NODE_METHODS,
                   (const luaL_Reg[]){{"comments", comments}, {"add_comment", add_comment}, {}});
}
