/* The greedy driver's queue in Lua: see lang/mlir/worklist.h. */
#include "open.h"

#include "lang/mlir/worklist.h"

#define WORKLIST "irhost.mlir.worklist"

typedef struct {
    MlirWorklist list;
    uint32_t generation;
    IrId op; /* the one last given */
    uint32_t rule;
} Queue;

static int release(lua_State *L) {
    mlir_worklist_free(&((Queue *)lua_touserdata(L, 1))->list);
    return 0;
}

static Queue *check_queue(lua_State *L) {
    Queue *queue = luaL_checkudata(L, 1, WORKLIST);
    lh_check_generation(L, queue->generation);
    return queue;
}

/* From an item of the pattern on top of the stack. */
static MlirOperandGuard operand_guard(lua_State *L, int position) {
    MlirOperandGuard guard = {};
    int type = lua_geti(L, -1, position);
    if (type == LUA_TNUMBER || type == LUA_TBOOLEAN)
        guard.definer = ir_string(lh_tree(L), ir_text("arith.constant"));
    if (type == LUA_TBOOLEAN) guard.constant = MLIR_A_BOOLEAN;
    if (lua_isinteger(L, -1))
        guard.constant = MLIR_AN_INTEGER, guard.integer = lua_tointeger(L, -1);
    if (type == LUA_TTABLE) {
        lua_geti(L, -1, 1);
        guard.definer = ir_string(lh_tree(L), lh_text(L, -1));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return guard;
}

/* Adds a rule for the pattern on top of the stack. */
static void add_rule(lua_State *L, MlirWorklist *list) {
    MlirGuard guard = {(uint32_t)luaL_len(L, -1) - 1,
                       .operands = {operand_guard(L, 2), operand_guard(L, 3)}};
    lua_geti(L, -1, 1);
    lua_geti(L, -2, 2);
    lua_geti(L, -3, 3);
    guard.is_repeated = lua_type(L, -1) == LUA_TSTRING && lua_rawequal(L, -1, -2) &&
                        !ir_text_is(lh_text(L, -1), "$_");
    mlir_worklist_add_rule(list, ir_string(list->tree, lh_text(L, -3)), guard);
    lua_pop(L, 3);
}

/* native.mlir_worklist(root, patterns): a queue of all its operations, and their number */
static int new_queue(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrId root = lh_node_to_edit(L, 1);
    luaL_argcheck(L, ir_language_of(tree, root) == &ir_mlir, 1, "expected an MLIR node");
    Queue *queue = lh_new_object(L, sizeof *queue, 0, WORKLIST, release);
    *queue = (Queue){{tree, root}, tree->generation};
    for (lua_Integer i = 1; lua_geti(L, 2, i) == LUA_TTABLE; i++, lua_pop(L, 1))
        add_rule(L, &queue->list);
    lua_pop(L, 1);
    ir_settle(tree, root);
    mlir_worklist_push(&queue->list, root);
    lua_pushinteger(L, queue->list.queue.count);
    return 2;
}

/* native.mlir_next(queue): an operation, and the number of a rule to try on it; or nothing */
static int next(lua_State *L) {
    Queue *queue = check_queue(L);
    bool is_open = queue->rule && ir_parent(lh_tree(L), queue->op);
    queue->rule = is_open ? mlir_worklist_next_rule(&queue->list, queue->op, queue->rule) : 0;
    if (!queue->rule) queue->op = mlir_worklist_next(&queue->list, &queue->rule);
    if (!queue->op) return 0;
    lh_push_node(L, lh_host(L)->current = queue->op);
    lua_pushinteger(L, queue->rule);
    return 2;
}

/* native.mlir_rewritten(queue): a rule applies to the operation last given, so no more are tried */
static int rewritten(lua_State *L) {
    Queue *queue = check_queue(L);
    if (ir_kind(lh_tree(L), queue->op) == MLIR_Operation)
        mlir_worklist_push_neighbours(&queue->list, queue->op);
    queue->rule = 0;
    return 0;
}

/* native.mlir_push(queue, nodes) */
static int push(lua_State *L) {
    Queue *queue = check_queue(L);
    IrItems items = lh_items(L, 2, lh_load_schema(L, &ir_mlir));
    for (uint32_t i = 0; i < items.count; i++)
        if (ir_language_of(lh_tree(L), items.ids[i]) == &ir_mlir)
            mlir_worklist_push(&queue->list, items.ids[i]);
    return 0;
}

void lh_open_mlir_worklist(lua_State *L) {
    static const luaL_Reg functions[] = {{"mlir_worklist", new_queue},
                                         {"mlir_next", next},
                                         {"mlir_rewritten", rewritten},
                                         {"mlir_push", push},
                                         {}};
    luaL_setfuncs(L, functions, 0);
}
