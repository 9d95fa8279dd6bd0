/* What --test, --repl and --watch need of the driver. */
#include "open.h"

#include "driver/depends.h"
#include "driver/diff.h"
#include "driver/files.h"
#include "driver/terminal.h"
#include "driver/trial.h"

#include <unistd.h>

/* The string must be kept alive by the table at index 1. */
static const char *string_field(lua_State *L, const char *name) {
    const char *value = lua_getfield(L, 1, name) == LUA_TSTRING ? lua_tostring(L, -1) : nullptr;
    lua_pop(L, 1);
    return value;
}

/* native.trial({ kind, text, replacement, language, path }, input, name, value...): runs that step
 * with those settings. Gives the result, what was printed, and the diagnostics as JSON lines. */
static int trial(lua_State *L) {
    IrSetting *settings = lua_newuserdatauv(L, (size_t)lua_gettop(L) * sizeof *settings, 0);
    uint32_t count = 0;
    for (int i = 3; i < lua_gettop(L); i += 2)
        settings[count++] = (IrSetting){luaL_checkstring(L, i), luaL_checkstring(L, i + 1)};
    IrStepOption step = {string_field(L, "kind"), string_field(L, "text"),
                         string_field(L, "replacement")};
    const char *path = string_field(L, "path");
    luaL_argcheck(L, step.kind && path, 1, "a step and a path are needed");
    IrOptions options = {.steps = {&step, 1},
                         .settings = {settings, count},
                         .paths = {&path, 1},
                         .language = string_field(L, "language"),
                         .diagnostics = IR_AS_JSON};
    IrOutcome outcome = {};
    ir_trial(&options, lh_open_pipeline, lh_text(L, 2), &outcome);
    lh_push_text(L, ir_buffer_view(&outcome.out));
    lh_push_text(L, ir_buffer_view(&outcome.error));
    lh_push_text(L, ir_buffer_view(&outcome.records));
    ir_outcome_free(&outcome);
    return 3;
}

/* native.diff(before, after, for_terminal): with the lines that name the file */
static int diff(lua_State *L) {
    LhHost *host = lh_host(L);
    host->text.length = 0;
    lh_check(L, ir_diff(&host->text, "file", lh_text(L, 1), lh_text(L, 2),
                        lua_toboolean(L, 3) && host->job->colour, &host->error));
    lh_push_text(L, ir_buffer_view(&host->text));
    return 1;
}

/* native.take_diagnostics(): as text; they then no longer count against the file */
static int take_diagnostics(lua_State *L) {
    LhHost *host = lh_host(L);
    IrTree *tree = host->tree;
    host->text.length = 0;
    for (uint32_t i = 0; i < tree->diagnostics.list.count; i++) {
        IrDiagnostic each = tree->diagnostics.list.items[i];
        ir_diagnostic_write(&host->text, &tree->sources, host->job->path, each.level, each.span,
                            ir_atom_text(tree, each.message), host->job->colour);
    }
    ir_diagnostics_clear(&tree->diagnostics);
    lh_push_text(L, ir_buffer_view(&host->text));
    return 1;
}

/* native.depend(path): the result depends on this file, which need not exist */
static int depend(lua_State *L) {
    ir_depends_note(IR_READS_FILE, luaL_checkstring(L, 1));
    return 0;
}

/* native.write_file(path, text): whole or not at all, and with its folders */
static int write_file(lua_State *L) {
    IrError cause;
    if (!ir_file_write(luaL_checkstring(L, 1), nullptr, lh_text(L, 2), &cause))
        lh_fail(L, (IrSpan){}, "%.200s: %.200s", lua_tostring(L, 1), cause.message);
    return 0;
}

/* native.has_input() */
static int has_input(lua_State *L) {
    lua_pushboolean(L, lh_host(L)->options->paths.count != 0);
    return 1;
}

/* native.open_terminal(history): whether there is one */
static int open_terminal(lua_State *L) {
    bool is_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (is_terminal) lh_check(L, ir_terminal_open(lua_tostring(L, 1), &lh_host(L)->error));
    lua_pushboolean(L, is_terminal);
    return 1;
}

/* The function is at index 2, and the list that it last gave at 3. No error may leave libedit. */
static const char *offer(void *data, IrText line, int index) {
    lua_State *L = data;
    lua_settop(L, index ? 3 : 2);
    if (!index) {
        lua_pushvalue(L, 2);
        lh_push_text(L, line);
        lua_pcall(L, 1, 1, 0);
    }
    if (!lua_istable(L, 3)) return nullptr;
    lua_rawgeti(L, 3, index + 1);
    return lua_tostring(L, -1);
}

/* native.read_line(prompt, complete): nil at the end of the input */
static int read_line(lua_State *L) {
    char *line = ir_terminal_read(luaL_checkstring(L, 1), (IrCompleter){offer, L});
    lua_pushstring(L, line);
    free(line);
    return 1;
}

void lh_open_workbench(lua_State *L) {
    static const luaL_Reg functions[] = {{"trial", trial},
                                         {"diff", diff},
                                         {"take_diagnostics", take_diagnostics},
                                         {"depend", depend},
                                         {"has_input", has_input},
                                         {"write_file", write_file},
                                         {"open_terminal", open_terminal},
                                         {"read_line", read_line},
                                         {}};
    luaL_setfuncs(L, functions, 0);
}
