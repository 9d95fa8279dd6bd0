/* Languages, and building their nodes: constructors, snippets and whole files. */
#include "open.h"

#include "ir/parser.h"
#include "lang/languages.h"

#define LANGUAGE "irhost.language"

void lh_push_language(lua_State *L, const IrLanguage *language) {
    *(const IrLanguage **)lh_new_object(L, sizeof(void *), 1, LANGUAGE, nullptr) = language;
}

const IrLanguage *lh_language(lua_State *L, int index) {
    return *(const IrLanguage **)luaL_checkudata(L, index, LANGUAGE);
}

const IrSchema *lh_load_schema(lua_State *L, const IrLanguage *language) {
    const IrSchema *schema = ir_tree_schema(lh_tree(L), language);
    if (!schema) lh_fail(L, (IrSpan){}, "one file may use at most %d languages", IR_LANGUAGE_LIMIT);
    return schema;
}

const IrSchema *lh_schema(lua_State *L, int index) {
    const LhHost *host = lh_host(L);
    const IrLanguage *language = lh_language(L, index);
    const IrLanguage *dialect =
        host->tree->root ? ir_language_of(host->tree, host->tree->root) : host->job->language;
    return lh_load_schema(
        L, dialect && dialect->extends == language && !host->is_preparing ? dialect : language);
}

/* native.language(name) */
static int language_named(lua_State *L) {
    const IrLanguage *language = ir_language_named(luaL_checkstring(L, 1), &lh_host(L)->error);
    lh_check(L, language);
    lh_push_language(L, language);
    return 1;
}

/* native.describe_language(language): its name, that of the language it extends, its goals,
 * and a number that tells it from another of that name */
static int describe_language(lua_State *L) {
    const IrLanguage *language = lh_language(L, 1);
    lua_pushstring(L, language->name);
    lua_pushstring(L, language->extends ? language->extends->name : nullptr);
    lua_newtable(L);
    for (int goal = IR_GOAL_EXPRESSION; language->goals && language->goals[goal]; goal++) {
        lua_pushinteger(L, goal);
        lua_setfield(L, -2, language->goals[goal]);
    }
    lua_pushinteger(L, (lua_Integer)language);
    return 4;
}

static const IrType *type_named(lua_State *L, const IrSchema *schema, int index,
                                const char **open_name) {
    IrSelector selector = lh_selector(L, schema, index);
    if (!selector.type)
        lh_fail(L, (IrSpan){}, "%s is a category; only a type has a constructor",
                lua_tostring(L, index));
    *open_name = selector.open_name;
    return selector.type;
}

static bool set_by_name(lua_State *L, IrId id, const IrField *field, const char *format) {
    lua_pushfstring(L, format, field->name);
    bool is_given = lua_rawget(L, 1) != LUA_TNIL;
    if (is_given) lh_set_field(L, id, field, lua_gettop(L));
    lua_pop(L, 1);
    return is_given;
}

/* Fields are set in the order of the schema, so that the result never depends on the table's. */
static void set_fields(lua_State *L, IrId id, const IrType *type) {
    unsigned given = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) given++;
    for (unsigned i = 0; i < type->field_count && given; i++) {
        if (type->fields[i].options & IR_HIDDEN) continue;
        if (lua_getfield(L, 1, type->fields[i].name) != LUA_TNIL)
            lh_set_field(L, id, &type->fields[i], lua_gettop(L)), given--;
        lua_pop(L, 1);
    }
    for (unsigned i = 0; i < type->field_count && given; i++)
        given -= set_by_name(L, id, &type->fields[i], "%s_");
    /* What is left is a record, or a mistake. */
    for (lua_pushnil(L); given && lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            lh_fail(L, (IrSpan){}, "%s takes its fields by name", type->name);
        IrText name = lh_text(L, -2);
        name.length -= name.length && name.data[name.length - 1] == '_';
        if (!ir_type_field(type, name)) lh_set_named(L, id, lua_gettop(L) - 1, lua_gettop(L));
    }
}

/* From the table of fields, or nil, at index 1. */
static void fill(lua_State *L, IrId id) {
    LhHost *host = lh_host(L);
    const IrType *type = ir_type(host->tree, id);
    if (lua_istable(L, 1)) set_fields(L, id, type);
    else if (!lua_isnil(L, 1)) lh_fail(L, (IrSpan){}, "%s takes a table of its fields", type->name);
    lh_check(L, ir_check_complete(host->tree, id, &host->error));
}

static int fill_protected(lua_State *L) { return fill(L, (IrId)lua_tointeger(L, 2)), 0; }

/* If it fails, no child leads to the draft. */
static void fill_or_abandon(lua_State *L, IrId id) {
    lua_pushcfunction(L, fill_protected);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, id);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK) return;
    ir_abandon(lh_tree(L), id);
    lua_error(L);
}

/* A constructor, whose upvalues are its language and its type's name. */
static int construct(lua_State *L) {
    LhHost *host = lh_host(L);
    const char *open_name;
    const IrType *type =
        type_named(L, lh_schema(L, lua_upvalueindex(1)), lua_upvalueindex(2), &open_name);
    IrId id = ir_draft(host->tree, type);
    if (open_name) ir_slots(host->tree, id)[0] = ir_string(host->tree, ir_text(open_name));
    lua_settop(L, 1);
    (type->chain_count ? fill_or_abandon : fill)(L, id);
    lh_push_node(L, id);
    return 1;
}

/* native.constructor(language, name) */
static int constructor(lua_State *L) {
    const char *unused;
    type_named(L, lh_schema(L, 1), 2, &unused);
    lua_settop(L, 2);
    lua_pushcclosure(L, construct, 2);
    return 1;
}

/* native.parse(language, text, name) */
static int parse(lua_State *L) {
    LhHost *host = lh_host(L);
    const IrLanguage *language = lh_schema(L, 1)->language;
    const IrSource *source = ir_sources_add(&host->tree->sources, luaL_optstring(L, 3, "(text)"),
                                            lh_text(L, 2), &host->error);
    lh_check(L, source);
    IrError cause;
    IrId root = ir_parse(host->tree, language, source, &cause);
    if (!root) {
        IrPosition at = ir_sources_position(&host->tree->sources,
                                            cause.span.from ? cause.span.from : source->start);
        lh_fail(L, (IrSpan){}, "%.100s:%u:%u: %.300s", source->name, at.line, at.column,
                cause.message);
    }
    lh_push_node(L, root);
    return 1;
}

void lh_open_languages(lua_State *L) {
    static const luaL_Reg functions[] = {{"language", language_named},
                                         {"describe_language", describe_language},
                                         {"constructor", constructor},
                                         {"parse", parse},
                                         {}};
    luaL_setfuncs(L, functions, 0);
}
