/* A new Lua state: its libraries, `irhost.native`, and the modules of passes-lua. */
#include "open.h"

#include <lualib.h>

void lh_add_methods(lua_State *L, const char *table, const luaL_Reg *methods) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, table);
    luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, table);
}

/* A searcher for `require`. The library keeps the first globals, which are its upvalue; a bundled
 * pass, like any script, gets those of the file. */
static int find_bundled(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    const LhModule *module = lh_modules;
    while (module->name && (module->name[0] != name[0] || strcmp(module->name, name) != 0))
        module++;
    if (!module->name) return 0;
    if (luaL_loadbufferx(L, (const char *)module->code, module->size, name, "b") != LUA_OK)
        return lua_error(L);
    if (!strncmp(name, "irhost", strlen("irhost"))) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_setupvalue(L, -2, 1);
    }
    return 1;
}

/* native.bundled(): the names of all modules */
static int bundled(lua_State *L) {
    lua_newtable(L);
    for (lua_Integer i = 0; lh_modules[i].name; i++) {
        lua_pushstring(L, lh_modules[i].name);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int open_native(lua_State *L) {
    lua_createtable(L, 0, 64);
#define OPEN_PART(name) lh_open_##name(L);
    LH_PARTS(OPEN_PART)
    luaL_setfuncs(L, (const luaL_Reg[]){{"bundled", bundled}, {}}, 0);
    lua_pushglobaltable(L);
    lua_pushcclosure(L, find_bundled, 1);
    lua_setfield(L, -2, "find_bundled");
    return 1;
}

int lh_open(lua_State *L) {
    luaL_openlibs(L);
    luaL_requiref(L, "irhost.native", open_native, false);
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "searchers");
    lua_getfield(L, -3, "find_bundled");
    lua_rawseti(L, -2,
                2); /* in the place of the search for files, which irhost/environment.lua redoes */
    lua_pop(L, 2);
    lua_setfield(L, LUA_REGISTRYINDEX, "irhost.native");
    lua_getglobal(L, "require");
    lua_setfield(L, LUA_REGISTRYINDEX, "irhost.require");
    return 0;
}
