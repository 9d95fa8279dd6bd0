/* The driver's pipeline, which is irhost/pipeline.lua. */
#include "host.h"

#define MODULE "irhost.pipeline"

static LhHost *host_of(IrPipeline *pipeline) { return (LhHost *)pipeline; }

static void set_string(lua_State *L, const char *name, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, name);
}

static void set_settings(lua_State *L, const IrOptions *options) {
    lua_newtable(L);
    for (uint32_t i = 0; i < options->settings.count; i++) {
        luaL_getsubtable(L, -1, options->settings.items[i].name);
        lua_pushstring(L, options->settings.items[i].value);
        lua_rawseti(L, -2, luaL_len(L, -2) + 1);
        lua_pop(L, 1);
    }
    lua_setfield(L, -2, "settings");
}

static void push_options(lua_State *L, const IrOptions *options) {
    lua_newtable(L);
    set_string(L, "language", options->language);
    lua_pushboolean(L, options->watch || options->depfile);
    lua_setfield(L, -2, "notes_files");
    set_settings(L, options);
    lua_newtable(L);
    for (uint32_t i = 0; i < options->steps.count; i++) {
        lua_newtable(L);
        set_string(L, "kind", options->steps.items[i].kind);
        set_string(L, "text", options->steps.items[i].text);
        set_string(L, "replacement", options->steps.items[i].replacement);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "steps");
}

static bool prepare(IrPipeline *pipeline, const IrLanguage *language, bool every, IrError *why) {
    LhHost *host = host_of(pipeline);
    lua_State *L = host->lua;
    lh_push_language(L, language);
    lua_pushboolean(L, every);
    host->is_preparing = true;
    bool called = lh_call(host, MODULE, "prepare", 2, 1);
    host->is_preparing = false;
    if (!called)
        return ir_fail(
            why, (IrSpan){}, "%s",
            ir_atom_text(host->tree, ir_vec_last(&host->tree->diagnostics.list).message).data);
    bool applies = lua_isnil(L, -1) || ir_fail(why, (IrSpan){}, "%s", lua_tostring(L, -1));
    lua_pop(L, 1);
    return applies;
}

static bool wants(IrPipeline *pipeline, IrText text) {
    const LhHost *host = host_of(pipeline);
    for (uint32_t i = 0; i < host->sieves.count; i++)
        if (host->sieves.items[i]->language == host->job->language)
            return ir_sieve_passes(&host->sieves.items[i]->sieve, host->job->language, text);
    return true;
}

static bool run(IrPipeline *pipeline, const IrParsed *files, uint32_t count, bool afresh) {
    LhHost *host = host_of(pipeline);
    lua_State *L = host->lua;
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_createtable(L, 0, 3);
        set_string(L, "path", files[i].path);
        lh_push_language(L, ir_language_of(host->tree, files[i].root));
        lua_setfield(L, -2, "language");
        lh_push_node(L, files[i].root);
        lua_setfield(L, -2, "root");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushboolean(L, afresh);
    return lh_call(host, MODULE, "run", 2, 0);
}

static bool finish(IrPipeline *pipeline, uint32_t index) {
    lua_pushinteger(host_of(pipeline)->lua, (lua_Integer)index + 1);
    return lh_call(host_of(pipeline), MODULE, "finish", 1, 0);
}

static bool report(IrPipeline *pipeline, IrText collected, bool afresh) {
    LhHost *host = host_of(pipeline);
    if (afresh)
        host->job->printed.length = 0; /* by the scripts' trial run, if no file came since */
    lh_push_text(host->lua, collected);
    lua_pushboolean(host->lua, afresh);
    return lh_call(host, MODULE, "report", 2, 0);
}

static void close_pipeline(IrPipeline *pipeline) {
    LhHost *host = host_of(pipeline);
    lua_close(host->lua);
    ir_region_free(host->heap.region);
    fclose(host->output);
    while (host->sieves.count) {
        LhSieve *last = ir_vec_pop(&host->sieves);
        ir_sieve_free(&last->sieve);
        free(last);
    }
    ir_vec_free(&host->sieves);
    lh_replaced_free(&host->replaced);
    ir_vec_free(&host->items);
    ir_captures_free(&host->captures);
    ir_buffer_free(&host->text);
    free(host);
}

/* lua_close() calls finalisers, the oldest last, and only then frees. This is the oldest. */
static int stop_closing(lua_State *L) {
    if (lh_host(L)->closed) longjmp(*lh_host(L)->closed, 1);
    return 0;
}

static void abandon(IrPipeline *pipeline) {
    jmp_buf closed;
    host_of(pipeline)->closed = &closed;
    if (!setjmp(closed)) lua_close(host_of(pipeline)->lua);
    fclose(host_of(pipeline)->output);
}

/* Outside a script, Lua can fail only for want of memory. */
static int panic(lua_State *L) {
    (void)L;
    ir_out_of_memory();
}

IrPipeline *lh_open_pipeline(const IrOptions *options, IrJob *job) {
    LhHost *host = ir_alloc(sizeof *host);
    host->pipeline = (IrPipeline){.prepare = prepare,
                                  .wants = wants,
                                  .run = run,
                                  .finish = finish,
                                  .report = report,
                                  .close = close_pipeline,
                                  .abandon = abandon};
    host->job = job;
    host->tree = job->tree;
    host->options = options;
    lua_State *L = host->lua = luaL_newstate();
    if (!L) ir_out_of_memory();
    *(LhHost **)lua_getextraspace(L) = host;
    lh_heap_open(&host->heap, L);
    lua_atpanic(L, panic);
    lua_gc(L, LUA_GCSTOP); /* the library makes no garbage as it loads: irhost/pipeline.lua starts
                              it again */
    lh_new_object(L, 0, 0, "irhost.oldest", stop_closing);
    luaL_ref(L, LUA_REGISTRYINDEX);
    lh_open(L);
    push_options(L, options);
    if (!lh_call(host, MODULE, "open", 1, 4)) {
        close_pipeline(&host->pipeline);
        return nullptr;
    }
    host->pipeline.is_readonly = lua_toboolean(L, -4);
    host->pipeline.emits = lua_toboolean(L, -3);
    host->pipeline.wants_all = lua_toboolean(L, -2);
    if (!lua_isnil(L, -1)) host->pipeline.own_language = lh_language(L, -1);
    lua_pop(L, 4);
    return &host->pipeline;
}
