/* What the library needs of the job that is running: its output, its root, and its errors. */
#include "open.h"

#include "ir/verify.h"
#include "lang/languages.h"

#include <sys/stat.h>
#include <time.h>

static ssize_t write_output(void *data, const char *bytes, size_t length) {
    IrJob *job = ((LhHost *)data)->job;
    if (job->stream) return (ssize_t)fwrite(bytes, 1, length, job->stream);
    ir_buffer_add(&job->printed, bytes, length);
    return (ssize_t)length;
}

static int print(lua_State *L) {
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        luaL_tolstring(L, i, nullptr);
        luaL_addvalue(&line);
    }
    luaL_addchar(&line, '\n');
    write_output(lh_host(L), luaL_buffaddr(&line), luaL_bufflen(&line));
    return 0;
}

static int keep_open(lua_State *L) {
    ((luaL_Stream *)lua_touserdata(L, 1))->closef = keep_open;
    return lua_pushboolean(L, true), 1;
}

/* Pushes a Lua file that writes where `print` does. */
static void push_output(lua_State *L) {
    LhHost *host = lh_host(L);
    host->output = fopencookie(host, "w", (cookie_io_functions_t){.write = write_output});
    if (!host->output) ir_out_of_memory();
    setvbuf(host->output, nullptr, _IONBF, 0);
    *(luaL_Stream *)lua_newuserdatauv(L, sizeof(luaL_Stream), 0) =
        (luaL_Stream){host->output, keep_open};
    luaL_setmetatable(L, LUA_FILEHANDLE);
}

/* native.fail(message, node) */
static int fail(lua_State *L) {
    lh_fail(L, lua_isnoneornil(L, 2) ? (IrSpan){} : ir_location(lh_tree(L), lh_node(L, 2)), "%s",
            luaL_checkstring(L, 1));
}

/* native.suggest(name, known): "; did you mean 'x'?" or "" */
static int suggest(lua_State *L) {
    IrGuess guess = {.wrong = luaL_checkstring(L, 1)};
    IrError hint = {};
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++, lua_pop(L, 1))
        ir_guess_offer(&guess, lua_tostring(L, -1));
    ir_guess_suggest(&guess, &hint);
    lua_pushstring(L, hint.message);
    return 1;
}

/* native.begin_pass(readonly, hides_dialect): how many errors and how many edits the file
 * has had */
static int begin_pass(lua_State *L) {
    LhHost *host = lh_host(L);
    host->is_readonly = lua_toboolean(L, 1);
    host->tree->hides_dialect = lua_toboolean(L, 2);
    host->current = 0;
    lua_pushinteger(L, host->tree->diagnostics.errors);
    lua_pushinteger(L, host->tree->changes.count);
    return 2;
}

/* native.set_root(node): its language */
static int set_root(lua_State *L) {
    LhHost *host = lh_host(L);
    IrId id = lh_node(L, 1);
    lh_check_editable(L, host->tree->root);
    if (ir_parent(host->tree, id))
        lh_fail(L, ir_location(host->tree, id),
                "a pass may return a new root, but this %s has a parent",
                ir_type_name(host->tree, id));
    ir_settle(host->tree, id);
    lh_check(L, ir_verify(host->tree, id, &host->error));
    host->tree->root = id;
    lh_push_language(L, ir_language_of(host->tree, id));
    return 1;
}

/* native.enter(root): makes it the file that is being worked on */
static int enter(lua_State *L) {
    lh_tree(L)->root = lh_node(L, 1);
    return 0;
}

/* native.verify(root) */
static int verify(lua_State *L) {
    lh_check(L, ir_verify(lh_tree(L), lh_node(L, 1), &lh_host(L)->error));
    return 0;
}

/* native.language_for(path): by its extension, or nil */
static int language_for(lua_State *L) {
    const IrLanguage *language = ir_language_for(luaL_checkstring(L, 1));
    if (language) lh_push_language(L, language);
    return language != nullptr;
}

/* native.same_file(path, path): whether both name one file that exists */
static int same_file(lua_State *L) {
    struct stat a, b;
    lua_pushboolean(L, stat(luaL_checkstring(L, 1), &a) == 0 &&
                           stat(luaL_checkstring(L, 2), &b) == 0 && a.st_dev == b.st_dev &&
                           a.st_ino == b.st_ino);
    return 1;
}

/* native.clock(): this worker's CPU time, in seconds */
static int worker_clock(lua_State *L) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
    return 1;
}

/* native.log(text): for standard error, in the file's turn */
static int log_text(lua_State *L) {
    ir_buffer_text(&lh_host(L)->job->logged, lh_text(L, 1));
    return 0;
}

/* native.collect(bytes) */
static int collect(lua_State *L) {
    ir_buffer_text(&lh_host(L)->job->collected, lh_text(L, 1));
    return 0;
}

/* native.emit(extension, text) */
static int emit(lua_State *L) {
    IrText text = lh_text(L, 2);
    IrEmitted emitted = {ir_strdup(luaL_checkstring(L, 1))};
    emitted.origins = ir_origins_of_rendering(lh_tree(L), text);
    ir_buffer_text(&emitted.text, text);
    if (!text.length || text.data[text.length - 1] != '\n') ir_buffer_char(&emitted.text, '\n');
    ir_vec_push(&lh_host(L)->job->emitted, emitted);
    return 0;
}

/* native.sift(language, patterns): only files that could match one of them are parsed */
static int sift(lua_State *L) {
    LhHost *host = lh_host(L);
    const IrSchema *schema = lh_schema(L, 1);
    LhSieve *sieve = ir_alloc(sizeof *sieve);
    ir_vec_push(&host->sieves, sieve);
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++, lua_pop(L, 1))
        ir_sieve_add(&sieve->sieve, host->tree, lh_pattern(L, schema, -1, IR_ANY_GOAL));
    sieve->language = schema->language;
    return 0;
}

/* native.set_globals(table): what `load`, `dofile` and `require` give their chunks from now on */
static int set_globals(lua_State *L) {
    lua_settop(L, 1);
    lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    return 0;
}

void lh_open_job(lua_State *L) {
    static const luaL_Reg functions[] = {{"print", print},
                                         {"fail", fail},
                                         {"suggest", suggest},
                                         {"begin_pass", begin_pass},
                                         {"set_root", set_root},
                                         {"enter", enter},
                                         {"verify", verify},
                                         {"language_for", language_for},
                                         {"same_file", same_file},
                                         {"clock", worker_clock},
                                         {"log", log_text},
                                         {"collect", collect},
                                         {"emit", emit},
                                         {"sift", sift},
                                         {"set_globals", set_globals},
                                         {}};
    luaL_setfuncs(L, functions, 0);
    push_output(L);
    lua_setfield(L, -2, "output");
}
