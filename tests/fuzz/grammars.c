/* Grammars are compiled in Lua, so this target holds a pipeline, and has grammars.lua turn each
 * input into a language and a text. */
#include "fuzz.h"

#include "driver/job.h"
#include "host.h"

/* A tree holds only so many languages, and a pipeline keeps each that it compiled. */
enum { INPUTS_PER_PIPELINE = IR_LANGUAGE_LIMIT / 2 };

/* libFuzzer follows these as it does the branches of C. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t line_counts[1 << 16];

/* Notes each step from one line to another. Asking for the file would cost more than the line. */
__attribute__((no_sanitize("address", "undefined"))) static void count_line(lua_State *L,
                                                                            lua_Debug *frame) {
    static unsigned last;
    (void)L;
    line_counts[(last * 397 + (unsigned)frame->currentline) % sizeof line_counts] = 1;
    last = (unsigned)frame->currentline;
}

static void demand_of_lua(lua_State *L, int status) {
    IrError error;
    if (status != LUA_OK)
        fuzz_demand(ir_fail(&error, (IrSpan){}, "%.400s", lua_tostring(L, -1)), "in Lua", &error);
}

/* Leaves the function that reads an input on top of the stack. */
static void open_worker(IrWorker *worker) {
    static const IrOptions options;
    IrOutcome unused = {};
    if (!ir_worker_open(worker, lh_open_pipeline, &(IrPlan){&options}, nullptr, &unused)) abort();
    lua_State *L = ((LhHost *)worker->pipeline)->lua;
    demand_of_lua(L, luaL_dofile(L, ROOT "/tests/fuzz/grammars.lua"));
    lua_getfield(L, -1, "read");
    lua_sethook(L, count_line, LUA_MASKLINE, 0);
}

void fuzz_grammar(IrText text) {
    static IrWorker worker;
    static unsigned count;
    if (count++ % INPUTS_PER_PIPELINE == 0) {
        if (worker.pipeline) ir_worker_close(&worker);
        open_worker(&worker);
    }
    lua_State *L = ((LhHost *)worker.pipeline)->lua;
    lua_pushvalue(L, -1);
    lh_push_text(L, text);
    lua_pushstring(L, ROOT);
    demand_of_lua(L, lua_pcall(L, 2, 3, 0));
    if (!lua_isnil(L, -3)) {
        const IrLanguage *language = lh_language(L, -3);
        fuzz_file(worker.job.tree, language, lh_text(L, -2), lua_toboolean(L, -1));
        fuzz_pattern(worker.job.tree, language, lh_text(L, -2));
    }
    lua_pop(L, 3);
}
