/* `native.mlir()`: what passes-lua/mlir/lib needs of MLIR's graph and its table of operations. */
#include "open.h"

#include "lang/mlir/dominance.h"
#include "lang/mlir/effects.h"
#include "lang/mlir/format.h"
#include "lang/mlir/uses.h"

/* The node at `index`, which must be of one of two kinds. */
static IrId either(lua_State *L, int index, unsigned kind, unsigned other) {
    IrTree *tree = lh_tree(L);
    IrId id = lh_node(L, index);
    if (ir_language_of(tree, id) != &ir_mlir ||
        (ir_kind(tree, id) != kind && ir_kind(tree, id) != other))
        lh_fail(L, ir_location(tree, id), "expected an MLIR %s, found a %s",
                ir_mlir.types[kind - IR_FIRST_KIND].name, ir_type_name(tree, id));
    return id;
}

static IrId operation(lua_State *L, int index) {
    return either(L, index, MLIR_Operation, MLIR_Operation);
}
static IrId value(lua_State *L, int index) { return either(L, index, MLIR_Value, MLIR_Value); }
static IrId definition(lua_State *L, int index) { return either(L, index, MLIR_Value, MLIR_Block); }
static IrId program(lua_State *L) { return either(L, 1, MLIR_Operation, MLIR_File); }
static IrAtom atom(lua_State *L, int index) { return ir_string(lh_tree(L), lh_text(L, index)); }

/* Building. */

static IrId draft(lua_State *L, unsigned kind) {
    return ir_draft(lh_tree(L), &lh_load_schema(L, &ir_mlir)->types[kind]);
}

static void set_text(lua_State *L, IrId id, unsigned field, int index) {
    lh_check(L, ir_set_value(lh_tree(L), id, field, lh_value(L, index), &lh_host(L)->error));
}

/* Links a new Value for each type in the list at `index`, which may be nil. */
static void add_values(lua_State *L, IrId owner, unsigned field, int index) {
    if (lua_isnoneornil(L, index)) return;
    if (!lua_istable(L, index))
        lh_fail(L, (IrSpan){}, "expected a list of types, found a %s", luaL_typename(L, index));
    for (lua_Integer i = 1; lua_rawgeti(L, index, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        IrId id = draft(L, MLIR_Value);
        set_text(L, id, MLIR_FIELD(Value, tpe), -1);
        ir_link(lh_tree(L), owner, field, id, 0);
    }
    lua_pop(L, 1);
}

/* operation(name, types, operands, loc, at) */
static int new_operation(lua_State *L) {
    IrTree *tree = lh_tree(L);
    lua_settop(L, 5);
    IrId op = draft(L, MLIR_Operation);
    luaL_checkstring(L, 1);
    set_text(L, op, MLIR_FIELD(Operation, name), 1);
    add_values(L, op, MLIR_FIELD(Operation, results), 2);
    lh_set_field(L, op, &ir_type(tree, op)->fields[MLIR_FIELD(Operation, operands)], 3);
    set_text(L, op, MLIR_FIELD(Operation, loc), 4);
    if (!lua_isnil(L, 5)) {
        IrSpan location = ir_location(tree, lh_node(L, 5));
        ir_extra_for_writing(tree, op)->location = location;
    }
    lh_push_node(L, op);
    return 1;
}

/* block(types) */
static int new_block(lua_State *L) {
    IrId block = draft(L, MLIR_Block);
    add_values(L, block, MLIR_FIELD(Block, arguments), 1);
    lh_push_node(L, block);
    return 1;
}

/* Attributes and types. */

/* attribute(op, name) */
static int attribute(lua_State *L) {
    lh_push_node(L, mlir_attribute(lh_tree(L), operation(L, 1), atom(L, 2)));
    return 1;
}

/* set_attribute(op, name, source, is_property): it is one anyway if the format spells it */
static int set_attribute(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrId op = operation(L, 1);
    lh_check_editable(L, op);
    IrAtom name = atom(L, 2);
    luaL_argcheck(L, lua_rawlen(L, 2), 2, "an attribute's name cannot be empty");
    IrId old = mlir_attribute(tree, op, name), id = old ? old : draft(L, MLIR_Attribute);
    set_text(L, id, MLIR_FIELD(Attribute, source), 3);
    if (old) return 0;
    MLIR(Attribute, tree, id)->name = name;
    MLIR(Attribute, tree, id)->inherent =
        lua_toboolean(L, 4) || mlir_format_spells(mlir_info(tree, op)->format, name);
    lh_check(
        L, ir_insert(tree, op, MLIR_FIELD(Operation, attrs), 0, IR_ITEMS(id), &lh_host(L)->error));
    return 0;
}

/* choices(op, name): the words of an enumeration, separated by commas, and its type; or nothing */
static int choices(lua_State *L) {
    const MlirFormat *format = mlir_info(lh_tree(L), operation(L, 1))->format;
    IrAtom name = atom(L, 2);
    for (unsigned i = 0; format && i < format->count; i++) {
        if (format->elements[i].kind != MLIR_ENUM || format->elements[i].text != name) continue;
        lh_push_value(L, format->elements[i].choices);
        lh_push_value(L, format->elements[i].detail);
        return 2;
    }
    return 0;
}

static int quote(lua_State *L) {
    IrBuffer *text = &lh_host(L)->text;
    text->length = 0;
    mlir_quote(text, lh_text(L, 1));
    lh_push_text(L, ir_buffer_view(text));
    return 1;
}

/* unquote(text): the contents of the string that it starts with, or nothing */
static int unquote(lua_State *L) {
    IrBuffer *text = &lh_host(L)->text;
    const char *start = luaL_checkstring(L, 1), *end = mlir_scan_string(&(MlirScan){}, start);
    if (!end) return 0;
    text->length = 0;
    mlir_unquote(text, (IrText){start, (size_t)(end - start)});
    lh_push_text(L, ir_buffer_view(text));
    return 1;
}

static int resolve(lua_State *L) {
    return lh_push_value(L, mlir_resolve(lh_tree(L), atom(L, 1))), 1;
}
static int attribute_type(lua_State *L) {
    return lh_push_value(L, mlir_attribute_type(lh_tree(L), atom(L, 1))), 1;
}
static int element_type(lua_State *L) {
    return lh_push_value(L, mlir_element_type(lh_tree(L), atom(L, 1))), 1;
}

/* plain_integer(value): see syntax.h */
static int plain_integer(lua_State *L) {
    int64_t number;
    if (!mlir_plain_integer(lh_tree(L), value(L, 1), &number)) return 0;
    return lua_pushinteger(L, number), 1;
}

static void push_items(lua_State *L, IrText list) {
    lua_newtable(L);
    IrText item;
    for (lua_Integer i = 1; mlir_take_item(&list, &item); i++) {
        lh_push_text(L, item);
        lua_rawseti(L, -2, i);
    }
}

/* split(text): the items in its first brackets; and for a function type, its results too */
static int split(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrAtom whole = mlir_resolve(tree, atom(L, 1));
    lh_check(L, mlir_check_text(tree, MLIR_AN_ATTRIBUTE, &whole, &lh_host(L)->error));
    IrText text = ir_atom_text(tree, whole);
    push_items(L, mlir_inside(text));
    if (text.data[0] != '(') return 1;
    push_items(L, mlir_function_results(text));
    return 2;
}

/* Uses. */

/* uses(value or block): the operation and the position of each, in turns */
static int uses(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrId used = definition(L, 1);
    lua_Integer count = 0;
    lua_newtable(L);
    MLIR_EACH_USE (use, tree, used) {
        lh_push_node(L, ir_parent(tree, use));
        lua_rawseti(L, -2, ++count);
        lua_pushinteger(L, mlir_position(tree, use));
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

/* target(operand or successor): pushing a reference gives what it refers to */
static int target(lua_State *L) {
    return lh_push_node(L, either(L, 1, MLIR_Operand, MLIR_Successor)), 1;
}

static int is_used(lua_State *L) {
    return lua_pushboolean(L, mlir_first_use(lh_tree(L), definition(L, 1)) != 0), 1;
}

/* is_within(node, ancestor) */
static int is_within(lua_State *L) {
    return lua_pushboolean(L, ir_is_within(lh_tree(L), lh_node(L, 1), lh_node(L, 2))), 1;
}

static int replace_all_uses(lua_State *L) {
    IrId old = definition(L, 1);
    unsigned kind = ir_kind(lh_tree(L), old);
    lh_check_editable(L, old);
    mlir_replace_uses(lh_tree(L), old, either(L, 2, kind, kind));
    return 0;
}

/* move(node, parent, next) */
static int move(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrId id = either(L, 1, MLIR_Operation, MLIR_Block), parent = lh_node_to_edit(L, 2);
    IrId next = lua_isnoneornil(L, 3) ? 0 : lh_node(L, 3);
    lh_check_editable(L, id);
    luaL_argcheck(L,
                  !next || (ir_parent(tree, next) == parent && ir_kind(tree, next) != MLIR_Value),
                  3, "not in that list");
    lh_check(L, mlir_move(tree, id, parent, next, &lh_host(L)->error));
    return 0;
}

static int release_order(lua_State *L) {
    ir_vec_free((MlirBlockOrder *)lua_touserdata(L, 1));
    return 0;
}

/* region:reachable(): its blocks down the dominator tree, and the depth of each */
static int reachable(lua_State *L) {
    IrId region = either(L, 1, MLIR_Region, MLIR_Region);
    MlirBlockOrder *order = lh_new_object(L, sizeof *order, 0, "irhost.mlir.order", release_order);
    ir_settle(lh_tree(L), region);
    mlir_order_blocks(lh_tree(L), region, order);
    lua_createtable(L, (int)order->count, 0);
    lua_createtable(L, (int)order->count, 0);
    for (uint32_t i = 0; i < order->count; i++) {
        lh_push_node(L, order->items[i].block);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
        lua_pushinteger(L, order->items[i].depth);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 2;
}

/* Effects. */

/* declare(name, traits, format) */
static int declare(lua_State *L) {
    lh_check(L, mlir_declare(lh_tree(L), atom(L, 1), luaL_optstring(L, 2, nullptr),
                             luaL_optstring(L, 3, nullptr), &lh_host(L)->error));
    return 0;
}

/* op:has(trait) */
static int has(lua_State *L) {
    unsigned traits = mlir_info(lh_tree(L), operation(L, 1))->traits;
    lua_pushboolean(L, (int)(traits >> luaL_checkoption(L, 2, nullptr, mlir_trait_names) & 1));
    return 1;
}

static int is_pure(lua_State *L) {
    return lua_pushboolean(L, !mlir_effects(lh_tree(L), operation(L, 1), nullptr)), 1;
}

static int is_dead(lua_State *L) {
    return lua_pushboolean(L, mlir_is_dead(lh_tree(L), operation(L, 1))), 1;
}

static int release_touches(lua_State *L) {
    ir_vec_free((MlirTouches *)lua_touserdata(L, 1));
    return 0;
}

static void set_resources(lua_State *L, const char *name, const MlirTouches *touches, bool writes) {
    lua_newtable(L);
    for (uint32_t i = 0, count = 0; i < touches->count; i++) {
        MlirTouch touch = touches->items[i];
        if (touch.writes != writes || (!touch.value && !touch.name)) continue;
        if (touch.value) lh_push_node(L, touch.value);
        else lh_push_value(L, touch.name);
        lua_rawseti(L, -2, ++count);
    }
    lua_setfield(L, -2, name);
}

/* op:effects() */
static int effects(lua_State *L) {
    IrId op = operation(L, 1);
    MlirTouches *touches =
        lh_new_object(L, sizeof *touches, 0, "irhost.mlir.touches", release_touches);
    unsigned found = mlir_effects(lh_tree(L), op, touches);
    lua_createtable(L, 0, 8);
    lua_pushboolean(L, !found);
    lua_setfield(L, -2, "pure");
    for (unsigned bit = 0; 1U << bit < MLIR_EFFECTS; bit++) {
        lua_pushboolean(L, (int)(found >> bit & 1));
        lua_setfield(L, -2, mlir_trait_names[bit]);
    }
    set_resources(L, "read", touches, false);
    set_resources(L, "write", touches, true);
    return 1;
}

static int is_private(lua_State *L) {
    return lua_pushboolean(L, mlir_is_private(lh_tree(L), value(L, 1))), 1;
}
static int may_alias(lua_State *L) {
    return lua_pushboolean(L, mlir_may_alias(lh_tree(L), value(L, 1), value(L, 2))), 1;
}

static int share(lua_State *L) {
    lh_check_editable(L, program(L));
    return lua_pushinteger(L, mlir_share(lh_tree(L), program(L))), 1;
}

static int sweep(lua_State *L) {
    lh_check_editable(L, program(L));
    return lua_pushinteger(L, mlir_sweep(lh_tree(L), program(L))), 1;
}

/* verify(root): reports the faults, and gives whether there are none */
static int verify(lua_State *L) {
    return lua_pushboolean(L, mlir_report_faults(lh_tree(L), program(L))), 1;
}

/* The table is made only for a job that asks for it. */
static int open_functions(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"operation", new_operation},
        {"block", new_block},
        {"attribute", attribute},
        {"set_attribute", set_attribute},
        {"choices", choices},
        {"quote", quote},
        {"unquote", unquote},
        {"resolve", resolve},
        {"attribute_type", attribute_type},
        {"element_type", element_type},
        {"plain_integer", plain_integer},
        {"split", split},
        {"uses", uses},
        {"target", target},
        {"is_used", is_used},
        {"replace_all_uses", replace_all_uses},
        {"move", move},
        {"reachable", reachable},
        {"declare", declare},
        {"has", has},
        {"is_pure", is_pure},
        {"is_dead", is_dead},
        {"is_within", is_within},
        {"effects", effects},
        {"is_private", is_private},
        {"may_alias", may_alias},
        {"share", share},
        {"sweep", sweep},
        {"verify", verify},
        {},
    };
    luaL_newlib(L, functions);
    return 1;
}

void lh_open_mlir(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"mlir", open_functions}, {}}, 0);
}
