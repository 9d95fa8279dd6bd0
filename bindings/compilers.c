/* For ir.compiler, which hands its diagnostics to the script and not to the driver. */
#include "open.h"

#include "ir/parser.h"

#define DIAGNOSTICS "irhost.diagnostics"

static int release(lua_State *L) {
    ir_diagnostics_clear(lua_touserdata(L, 1));
    return 0;
}

static void push_diagnostic(lua_State *L, IrDiagnostic diagnostic) {
    const IrTree *tree = lh_tree(L);
    lua_newtable(L);
    lua_pushstring(L, ir_level_names[diagnostic.level]);
    lua_setfield(L, -2, "level");
    lh_push_text(L, ir_atom_text(tree, diagnostic.message));
    lua_setfield(L, -2, "message");
    if (!diagnostic.span.from) return;
    uint32_t base = ir_sources_find(&tree->sources, diagnostic.span.from)->span.from;
    lh_push_location(L, diagnostic.span);
    lua_pushinteger(L, diagnostic.span.from - base);
    lua_setfield(L, -2, "from");
    lua_pushinteger(L, diagnostic.span.to - base);
    lua_setfield(L, -2, "to");
    lua_setfield(L, -2, "span");
}

/* native.isolated(f): all that `f` reported or raised. The file that is being worked on
 * sees none. */
static int isolated(lua_State *L) {
    LhHost *host = lh_host(L);
    IrTree *tree = host->tree;
    IrDiagnostics *own = lh_new_object(L, sizeof *own, 0, DIAGNOSTICS, release);
    IrDiagnostics outer = tree->diagnostics;
    IrId root = tree->root, current = host->current;
    bool was_readonly = host->is_readonly;
    lua_State *main_thread = host->lua;

    tree->diagnostics = (IrDiagnostics){.keep_repeats = true};
    host->lua = L; /* it may be a coroutine */
    lua_pushvalue(L, 1);
    lh_call(host, "irhost.compiler", "call", 1, 0);
    *own = tree->diagnostics;
    tree->diagnostics = outer;
    tree->root = root;
    host->lua = main_thread;
    host->current = current;
    host->is_readonly = was_readonly;

    lua_newtable(L);
    for (uint32_t i = 0; i < own->list.count; i++) {
        push_diagnostic(L, own->list.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* native.parse_or_report(language, text, name): the root, or nil */
static int parse_or_report(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrError error;
    const IrSource *source =
        ir_sources_add(&tree->sources, luaL_checkstring(L, 3), lh_text(L, 2), &error);
    IrId root = source && ir_source_is_text(&tree->sources, source, &error)
                    ? ir_parse(tree, lh_language(L, 1), source, &error)
                    : 0;
    if (!root) ir_report(tree, IR_ERROR, error.span, error.message);
    lh_push_node(L, root);
    return 1;
}

void lh_open_compilers(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"isolated", isolated}, {"parse_or_report", parse_or_report}, {}};
    luaL_setfuncs(L, functions, 0);
}
