/* Schemas as Lua data, for irhost/schema.lua. */
#include "open.h"

#include "lang/languages.h"

/* An absent `value` sets nothing. */
static void set_string(lua_State *L, const char *name, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, name);
}

static void set_flag(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

static void append(lua_State *L) { lua_rawseti(L, -2, luaL_len(L, -2) + 1); }

static void push_field(lua_State *L, const IrField *field) {
    static const char *const kinds[] = {"child", "list", "string", "number", "flag", "any"};
    lua_newtable(L);
    set_string(L, "name", field->name);
    set_string(L, "kind", kinds[field->kind]);
    set_string(L, "accepts", field->spec->accepts);
    set_string(L, "group", field->spec->group);
    set_flag(L, "optional", field->options & IR_OPTIONAL);
    set_flag(L, "derived", field->options & IR_DERIVED);
    set_flag(L, "holes", field->options & IR_HOLES);
    set_flag(L, "scalars", field->options & IR_SCALARS);
}

static void set_categories(lua_State *L, const IrLanguage *language, IrCategories categories) {
    lua_newtable(L);
    for (unsigned i = 0; language->categories && language->categories[i]; i++) {
        if (!(categories >> i & 1)) continue;
        lua_pushstring(L, language->categories[i]);
        append(L);
    }
    lua_setfield(L, -2, "categories");
}

static void push_type(lua_State *L, const IrType *type) {
    lua_newtable(L);
    set_string(L, "name", type->name);
    set_flag(L, "reference", type->options & IR_REFERENCE);
    set_categories(L, type->schema->language, type->categories);
    lua_newtable(L);
    for (unsigned i = 0; i < type->field_count; i++) {
        if (type->fields[i].options & IR_HIDDEN) continue;
        push_field(L, &type->fields[i]);
        append(L);
    }
    lua_setfield(L, -2, "fields");
}

/* native.schema(language): an ir.Schema */
static int describe_schema(lua_State *L) {
    const IrSchema *schema = lh_schema(L, 1);
    lua_newtable(L);
    set_string(L, "extensions", schema->language->extensions);
    set_categories(L, schema->language, ~(IrCategories)0);
    lua_newtable(L);
    for (unsigned kind = IR_FIRST_KIND; kind < schema->type_count; kind++) {
        if (!schema->language->types[kind - IR_FIRST_KIND].name) continue;
        push_type(L, &schema->types[kind]);
        append(L);
    }
    lua_setfield(L, -2, "types");
    return 1;
}

/* native.language_names(): of the built-in languages */
static int language_names(lua_State *L) {
    lua_newtable(L);
    for (const IrLanguage *const *each = ir_languages; *each; each++) {
        lua_pushstring(L, (*each)->name);
        append(L);
    }
    return 1;
}

void lh_open_schemas(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"schema", describe_schema}, {"language_names", language_names}, {}};
    luaL_setfuncs(L, functions, 0);
}
