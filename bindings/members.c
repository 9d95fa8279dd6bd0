/* `node.name`, for fields, built-in names and methods. A language may add members of its own in the
 * module `<language>.lib.api`: see irhost/language.lua. */
#include "open.h"

#include "ir/edit.h"

typedef enum {
    FIELD, /* `detail` is its index */
    TYPE,
    PARENT,
    METHOD,   /* or another constant; `detail` is a reference to it */
    PROPERTY, /* a reference to a table with `get` and perhaps `set` */
    RECORD,   /* a group of fields */
    OPEN,     /* a field that the schema does not declare */
    FOREIGN,  /* a field of some other type, which reads as nil */
} Meaning;

#define KEPT_NAMES "irhost.kept_names"

static inline LhName *cache_entry(LhHost *host, const char *key, unsigned kind) {
    return &host->names[((uintptr_t)key / 8 + (uintptr_t)kind * 37) % LH_NAME_CACHE];
}

/* Keeps the value on top of the stack alive, once, and returns a reference to it. */
static uint32_t keep(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, KEPT_NAMES);
    lua_pushvalue(L, -2);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pushvalue(L, -3);
        lua_pushvalue(L, -1);
        lua_pushinteger(L, luaL_ref(L, LUA_REGISTRYINDEX));
        lua_copy(L, -1, -3);
        lua_rawset(L, -4);
    }
    uint32_t reference = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 3);
    return reference;
}

static void remember(lua_State *L, int key, LhName name) {
    enum { LONGEST_INTERNED = 40 };
    if (lua_rawlen(L, key) > LONGEST_INTERNED) return;
    lua_pushvalue(L, key);
    keep(L);
    *cache_entry(lh_host(L), name.key, name.kind) = name;
}

static const IrField *visible_field(const IrType *type, IrText name) {
    const IrField *field = ir_type_field(type, name);
    if (!field && name.length > 1 && name.data[name.length - 1] == '_')
        field = ir_type_field(type, (IrText){name.data, name.length - 1});
    return field && !(field->options & IR_HIDDEN) ? field : nullptr;
}

[[noreturn]] static void refuse_name(lua_State *L, IrId id, const char *name) {
    LhHost *host = lh_host(L);
    const IrType *type = ir_type(host->tree, id);
    IrGuess guess = {.wrong = name};
    for (unsigned i = 0; i < type->field_count; i++)
        if (!(type->fields[i].options & IR_HIDDEN)) ir_guess_offer(&guess, type->fields[i].name);
    lua_getfield(L, LUA_REGISTRYINDEX, LH_NODE_METHODS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        ir_guess_offer(&guess, lua_tostring(L, -2));
    ir_fail(&host->error, ir_location(host->tree, id), "%s has no field '%.100s'",
            ir_type_name(host->tree, id), name);
    ir_guess_suggest(&guess, &host->error);
    lh_raise(L);
}

/* Pushes a method, a property or nil, as the library knows them. */
static int push_added_member(lua_State *L, IrId id, int key) {
    lua_getfield(L, LUA_REGISTRYINDEX, "irhost.native");
    lua_getfield(L, -1, "find_member");
    lua_pushstring(L, ir_language_of(lh_tree(L), id)->name);
    lua_pushvalue(L, key);
    lua_pushboolean(L, visible_field(ir_type(lh_tree(L), id), lh_text(L, key)) != nullptr);
    lua_call(L, 3, 1);
    lua_remove(L, -2);
    return lua_type(L, -1);
}

static bool is_field_elsewhere(const IrSchema *schema, IrText name) {
    for (unsigned kind = IR_FIRST_KIND; kind < schema->type_count; kind++)
        if (visible_field(&schema->types[kind], name) ||
            ir_type_has_record(&schema->types[kind], name))
            return true;
    return false;
}

[[gnu::noinline]] static LhName resolve(lua_State *L, IrId id, int key) {
    const IrType *type = ir_type(lh_tree(L), id);
    if (lua_type(L, key) != LUA_TSTRING)
        lh_fail(L, ir_location(lh_tree(L), id), "a %s is a node, not a list",
                ir_type_name(lh_tree(L), id));
    IrText text = lh_text(L, key);
    LhName name = {text.data, type->schema->language, (uint16_t)ir_kind(lh_tree(L), id)};
    const IrField *field = visible_field(type, text);
    int added = push_added_member(L, id, key);
    if (ir_text_is(text, "type")) name.meaning = TYPE;
    else if (ir_text_is(text, "parent")) name.meaning = PARENT;
    else if (added != LUA_TNIL) name.meaning = added == LUA_TTABLE ? PROPERTY : METHOD;
    else if (field) name.meaning = FIELD, name.detail = field->index;
    else if (ir_type_has_record(type, text)) name.meaning = RECORD;
    else if (type->schema->language->open_fields) name.meaning = OPEN;
    else if (is_field_elsewhere(type->schema, text)) name.meaning = FOREIGN;
    else refuse_name(L, id, text.data);
    if (added == LUA_TNIL) lua_pop(L, 1);
    else name.detail = keep(L);
    /* Pushing a kept string is cheaper than having Lua intern it again. */
    if (name.meaning == TYPE && !(type->options & IR_NAMED)) {
        lua_pushstring(L, type->name);
        name.meaning = METHOD, name.detail = keep(L);
    }
    remember(L, key, name);
    return name;
}

static inline LhName member(lua_State *L, LhHost *host, IrId id, int key) {
    const char *pointer = lua_tolstring(L, key, nullptr);
    unsigned kind = ir_kind(host->tree, id);
    const LhName *cached = cache_entry(host, pointer, kind);
    if (cached->key == pointer && cached->kind == kind &&
        cached->language == ir_language_of(host->tree, id))
        return *cached;
    return resolve(L, id, key);
}

IrSelector lh_selector(lua_State *L, const IrSchema *schema, int index) {
    LhHost *host = lh_host(L);
    const char *key = luaL_checkstring(L, index);
    const LhName *cached = cache_entry(host, key, 0);
    if (cached->key == key && !cached->kind && cached->language == schema->language)
        return cached->meaning == TYPE ? (IrSelector){&schema->types[cached->detail]}
                                       : (IrSelector){.category = cached->detail};
    IrSelector selector;
    lh_check(L, ir_selector_resolve(schema, key, &selector, &host->error));
    if (!selector.open_name)
        remember(L, index,
                 (LhName){key, schema->language, 0, selector.type ? TYPE : FIELD,
                          selector.type ? (uint32_t)(selector.type - schema->types)
                                        : selector.category});
    return selector;
}

/* Reading. */

static inline void push_field(lua_State *L, IrId id, const IrField *field) {
    IrTree *tree = lh_tree(L);
    if (field->kind == IR_CHILD) lh_push_node(L, ir_slots(tree, id)[field->index]);
    else if (field->kind == IR_LIST) lh_push_list(L, id, field->index);
    else if (field->kind == IR_FLAG) lua_pushboolean(L, ir_slots(tree, id)[field->index] != 0);
    else lh_push_value(L, ir_value(tree, id, field->index));
}

/* Calls `get(node, name)` or `set(node, name, value)` of the table on top of the stack. */
static int call_accessor(lua_State *L, const char *accessor, int arguments) {
    if (lua_getfield(L, -1, accessor) == LUA_TNIL)
        lh_fail(L, ir_location(lh_tree(L), lh_node(L, 1)), "'%s' cannot be set",
                lua_tostring(L, 2));
    for (int i = 1; i <= arguments; i++) lua_pushvalue(L, i);
    lua_call(L, arguments, 1);
    return 1;
}

static int index_handle(lua_State *L) {
    LhHost *host = lh_host(L);
    LhHandle handle = lh_handle(L, host->tree, 1);
    if (handle.list) return lh_list_index(L, handle);
    LhName name = member(L, host, handle.id, 2);
    switch (name.meaning) {
    case FIELD:
        push_field(L, handle.id, &ir_type(host->tree, handle.id)->fields[name.detail]);
        return 1;
    case TYPE: lua_pushstring(L, ir_type_name(host->tree, handle.id)); return 1;
    case PARENT: lh_push_node(L, ir_visible_parent(host->tree, handle.id)); return 1;
    case OPEN: lh_push_node(L, lh_open_field(L, handle.id, 2)); return 1;
    case METHOD: lua_rawgeti(L, LUA_REGISTRYINDEX, name.detail); return 1;
    case PROPERTY:
        lua_rawgeti(L, LUA_REGISTRYINDEX, name.detail);
        return call_accessor(L, "get", 2);
    case RECORD:
        lua_getfield(L, LUA_REGISTRYINDEX, "irhost.native");
        return call_accessor(L, "record", 2);
    default: return 0;
    }
}

static const IrField *named_field(lua_State *L, IrId id, int key) {
    const IrField *field = visible_field(ir_type(lh_tree(L), id), lh_text(L, key));
    if (!field) refuse_name(L, id, lua_tostring(L, key));
    return field;
}

/* node:get(name) */
static int get(lua_State *L) {
    IrId id = lh_node(L, 1);
    const IrField *field = visible_field(ir_type(lh_tree(L), id), lh_text(L, 2));
    if (field) push_field(L, id, field);
    else if (ir_language_of(lh_tree(L), id)->open_fields) lh_push_node(L, lh_open_field(L, id, 2));
    else return index_handle(L);
    return 1;
}

/* Writing. */

void lh_set_field(lua_State *L, IrId id, const IrField *field, int index) {
    LhHost *host = lh_host(L);
    if (ir_field_holds_nodes(field)) {
        bool is_absent =
            field->kind == IR_CHILD && !(field->options & IR_SCALARS) &&
            (lua_islightuserdata(L, index) ? !lua_touserdata(L, index) : !lua_toboolean(L, index));
        IrItems items =
            is_absent ? IR_NO_ITEMS : lh_items(L, index, ir_type(host->tree, id)->schema);
        lh_check(L, ir_set_children(host->tree, id, field->index, items, &host->error));
        return;
    }
    IrAtom value = lh_value(L, index);
    lh_check(L, ir_set_value(host->tree, id, field->index,
                             field->kind == IR_FLAG && value == IR_FALSE ? IR_ABSENT : value,
                             &host->error));
}

static void set_record(lua_State *L, IrId id, const char *name, int record) {
    const IrType *type = ir_type(lh_tree(L), id);
    if (!lua_istable(L, record))
        lh_fail(L, ir_location(lh_tree(L), id), "%s.%s takes a table", type->name, name);
    /* Derived fields come first, so that the others have the last word. */
    for (int is_derived = 1; is_derived >= 0; is_derived--) {
        for (unsigned i = 0; i < type->field_count; i++) {
            const IrField *field = &type->fields[i];
            if (!field->spec->group || strcmp(field->spec->group, name) != 0 ||
                is_derived != !!(field->options & IR_DERIVED))
                continue;
            if (lua_getfield(L, record, field->name) != LUA_TNIL)
                lh_set_field(L, id, field, lua_gettop(L));
            lua_pop(L, 1);
        }
    }
}

void lh_set_named(lua_State *L, IrId id, int key, int value) {
    const char *name = luaL_checkstring(L, key);
    if (ir_type_has_record(ir_type(lh_tree(L), id), ir_text(name))) set_record(L, id, name, value);
    else lh_set_field(L, id, named_field(L, id, key), value);
}

/* The language's library turns Lua's values into its own. */
static int assign_open(lua_State *L, IrId id) {
    lua_getfield(L, LUA_REGISTRYINDEX, "irhost.native");
    lua_getfield(L, -1, "assign_open");
    lua_pushstring(L, ir_language_of(lh_tree(L), id)->name);
    for (int i = 1; i <= 3; i++) lua_pushvalue(L, i);
    lua_call(L, 4, 0);
    return 0;
}

static void assign_field(lua_State *L, IrId id, const IrField *field) {
    if (field->kind != IR_LIST) lh_set_field(L, id, field, 3);
    else lh_replace_list(L, id, field->index, lh_items(L, 3, ir_type(lh_tree(L), id)->schema));
}

static int assign(lua_State *L) {
    LhHost *host = lh_host(L);
    LhHandle handle = lh_handle(L, host->tree, 1);
    lh_check_editable(L, handle.id);
    if (handle.list) return lh_list_assign(L, handle);
    LhName name = member(L, host, handle.id, 2);
    if (name.meaning == FIELD) {
        assign_field(L, handle.id, &ir_type(host->tree, handle.id)->fields[name.detail]);
    } else if (name.meaning == OPEN) {
        assign_open(L, handle.id);
    } else if (name.meaning == PROPERTY) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, name.detail);
        call_accessor(L, "set", 3);
    } else if (name.meaning == RECORD || name.meaning == FOREIGN) {
        lh_set_named(L, handle.id, 2, 3);
    } else {
        lh_fail(L, ir_location(host->tree, handle.id),
                "'%s' is built in and cannot be set; node:replace() changes a node", name.key);
    }
    return 0;
}

/* node:set(name, value) */
static int set(lua_State *L) {
    IrId id = lh_node_to_edit(L, 1);
    lua_settop(L, 3);
    const IrField *field = visible_field(ir_type(lh_tree(L), id), lh_text(L, 2));
    if (!field) return ir_language_of(lh_tree(L), id)->open_fields ? assign_open(L, id) : assign(L);
    assign_field(L, id, field);
    return 0;
}

/* native.record_fields(node, name): the names of the fields in a record, or nil if it is absent */
static int record_fields(lua_State *L) {
    IrId id = lh_node(L, 1);
    const IrType *type = ir_type(lh_tree(L), id);
    lua_newtable(L);
    for (unsigned i = 0, count = 0; i < type->field_count; i++) {
        const char *group = type->fields[i].spec->group;
        if (!group || strcmp(group, luaL_checkstring(L, 2)) != 0) continue;
        if (!count && !ir_value(lh_tree(L), id, i)) return 0;
        lua_pushstring(L, type->fields[i].name);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int describe(lua_State *L) {
    IrTree *tree = lh_tree(L);
    if (!lua_touserdata(L, 1)) return lua_pushliteral(L, "null"), 1;
    LhHandle handle = lh_handle(L, tree, 1);
    IrSpan span = ir_location(tree, handle.id);
    lua_pushstring(L, ir_type_name(tree, handle.id));
    if (handle.list)
        lua_pushfstring(L, ".%s", ir_type(tree, handle.id)->fields[handle.list - 1].name);
    if (span.from) {
        IrPosition at = ir_sources_position(&tree->sources, span.from);
        lua_pushfstring(L, " at %s:%d:%d", ir_sources_find(&tree->sources, span.from)->name,
                        (int)at.line, (int)at.column);
    }
    lua_concat(L, lua_gettop(L) - 1);
    return 1;
}

void lh_open_members(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"record_fields", record_fields}, {}}, 0);
    lh_add_methods(L, LH_NODE_METHODS, (const luaL_Reg[]){{"get", get}, {"set", set}, {}});
    lua_pushlightuserdata(L, nullptr);
    lua_createtable(L, 0, 16); /* roomy, so that `__index` is found at its first place */
    luaL_setfuncs(L,
                  (const luaL_Reg[]){{"__index", index_handle},
                                     {"__newindex", assign},
                                     {"__len", lh_list_length},
                                     {"__tostring", describe},
                                     {}},
                  0);
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "null");
}
