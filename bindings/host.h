/* What the bindings share: one Lua state's view of its job, errors, and handles.
 *
 * Lua's errors are longjmps, so a function here owns no memory while it calls Lua: it uses the
 * host's scratch space, or a userdata with a finaliser. */
#ifndef IR_BINDINGS_HOST_H
#define IR_BINDINGS_HOST_H

#include "driver/pipeline.h"
#include "ir/pattern.h"
#include "ir/sieve.h"

#include <lauxlib.h>
#include <lua.h>
#include <setjmp.h>

/* What a Lua string means for a type (members.c) or for a language (a selector). Lua interns its
 * short strings and the host keeps these alive, so they are compared as pointers. */
typedef struct {
    const char *key;
    const IrLanguage *language;
    uint16_t kind; /* of the type; 0 for a selector */
    uint8_t meaning;
    uint32_t detail;
} LhName;

enum { LH_NAME_CACHE = 1024 };

typedef struct {
    const IrLanguage *language;
    IrSieve sieve;
} LhSieve;

enum { LH_GRAIN = 8, LH_LARGEST_POOLED = 512 };

typedef struct {
    IrRegion region;
    size_t used;
    void *unused[LH_LARGEST_POOLED / LH_GRAIN + 1]; /* by size, a list of freed blocks */
} LhHeap;

/* heap.c. Has the state allocate from `heap`, whose region is to be freed after the state. */
void lh_heap_open(LhHeap *heap, lua_State *L);

/* What lists held before `node.field = ...`: see replaced.c. */
typedef struct {
    uint32_t generation; /* of the tree, plus 1 */
    IrMap editions;      /* (node, field) -> how often it has been set */
    IrMap starts;        /* (node, field and edition) -> an index + 1 into `items` */
    IrIds items;         /* runs, each ended by 0 */
} LhReplaced;

typedef struct {
    IrPipeline pipeline;
    lua_State *lua;
    LhHeap heap;
    IrJob *job;
    IrTree *tree;
    const IrOptions *options;
    bool is_readonly;
    bool is_preparing; /* what is put in the tree now outlasts each file */
    IrId current;      /* the node last given to a handler, where errors are reported */
    IrSpan failed_at;  /* the place that goes with the last lh_fail() */
    int culprit;       /* the stack index of a function to blame for what it returned, or 0 */
    IR_VEC(LhSieve *) sieves;
    LhReplaced replaced;
    jmp_buf *closed; /* see abandon() in pipeline.c */
    FILE *output;    /* what scripts know as io.stdout */
    /* Scratch space, good until the next call into Lua. */
    IrIds items;
    IrCaptures captures;
    IrBuffer text;
    IrError error;
    LhName names[LH_NAME_CACHE];
} LhHost;

static inline LhHost *lh_host(lua_State *L) { return *(LhHost **)lua_getextraspace(L); }
static inline IrTree *lh_tree(lua_State *L) { return lh_host(L)->tree; }

/* errors.c. Each raises an error that starts with the line of the script that is running. */
[[noreturn]] void lh_fail(lua_State *L, IrSpan span, const char *format, ...) IR_PRINTF(3, 4);
/* With the host's `error`. */
[[noreturn]] void lh_raise(lua_State *L);
/* Whether a frame, with its "S" filled in, runs C or a module of `irhost`. */
bool lh_is_library(const lua_Debug *frame);
/* Calls a function of a bundled module, with `arguments` from the stack. On error it leaves a
 * message in the tree's diagnostics, and no results. */
bool lh_call(LhHost *host, const char *module, const char *function, int arguments, int results);

/* Takes the result of a call that was given `&lh_host(L)->error`. */
static inline void lh_check(lua_State *L, bool done) {
    if (!done) lh_raise(L);
}

/* handles.c. A node or a list is a light userdata: the tree's generation, a list's edition and its
 * field + 1, and an id; its top bit tells it from any real pointer. `ir.null` is the null pointer.
 */
typedef struct {
    IrId id;
    unsigned list; /* the field + 1, or 0 for a node */
    unsigned edition;
} LhHandle;

enum { LH_LIST_SHIFT = 32, LH_EDITION_SHIFT = 38, LH_EDITIONS = 4, LH_GENERATION_SHIFT = 40 };
enum { LH_LISTS = 1 << (LH_EDITION_SHIFT - LH_LIST_SHIFT) };

static inline uint64_t lh_stamp(const IrTree *tree) {
    return (uint64_t)tree->generation << LH_GENERATION_SHIFT | (uint64_t)1 << 63;
}

static inline void lh_push_handle(lua_State *L, const IrTree *tree, IrId id, unsigned list) {
    uint64_t bits = lh_stamp(tree) | (uint64_t)list << LH_LIST_SHIFT | id;
    lua_pushlightuserdata(L, (void *)bits); /* NOLINT(performance-no-int-to-ptr) */
}

[[noreturn]] void lh_refuse_handle(lua_State *L, int index);

static inline LhHandle lh_handle(lua_State *L, const IrTree *tree, int index) {
    uint64_t bits = (uint64_t)lua_touserdata(L, index);
    LhHandle handle = {(IrId)bits, (bits >> LH_LIST_SHIFT) % LH_LISTS,
                       (bits >> LH_EDITION_SHIFT) % LH_EDITIONS};
    if (IR_UNLIKELY((bits ^ lh_stamp(tree)) >> LH_GENERATION_SHIFT || handle.id >= tree->top ||
                    ir_kind(tree, handle.id) == IR_FREED))
        lh_refuse_handle(L, index);
    return handle;
}

IrId lh_node(lua_State *L, int index);
/* A node that is about to be edited. */
IrId lh_node_to_edit(lua_State *L, int index);
void lh_check_editable(lua_State *L, IrId id);
/* nil for 0, and the value of a scalar. */
void lh_push_node(lua_State *L, IrId id);
void lh_push_nodes(lua_State *L, IrItems nodes); /* as a table */
void lh_push_value(lua_State *L, IrAtom value);
IrAtom lh_value(lua_State *L, int index);
/* Adds to `items` a node, a list, a table of nodes, or plain values as scalars of `schema`. */
void lh_add_items(lua_State *L, int index, const IrSchema *schema, IrIds *items);
/* The same, in the host's scratch space. */
IrItems lh_items(lua_State *L, int index, const IrSchema *schema);

static inline IrText lh_text(lua_State *L, int index) {
    IrText text;
    text.data = luaL_checklstring(L, index, &text.length);
    return text;
}

static inline void lh_push_text(lua_State *L, IrText text) {
    lua_pushlstring(L, text.data, text.length);
}

/* A zeroed userdata whose memory `release` frees when Lua is done with it. */
void *lh_new_object(lua_State *L, size_t size, int values, const char *type, lua_CFunction release);
/* Fails if the job that an object was made in has ended. */
void lh_check_generation(lua_State *L, uint32_t generation);

/* members.c: fields and methods by name. */
void lh_set_field(lua_State *L, IrId id, const IrField *field, int index);
/* Sets a field, or a record of fields, by the name at `key`. Fails if there is none. */
void lh_set_named(lua_State *L, IrId id, int key, int value);
IrSelector lh_selector(lua_State *L, const IrSchema *schema, int index);

/* replaced.c */
static inline unsigned lh_edition(const LhHost *host, IrId id, unsigned field) {
    if (host->replaced.generation != host->tree->generation + 1) return 0;
    return ir_map_get(&host->replaced.editions, ir_pair(id, field)) % LH_EDITIONS;
}
static inline void lh_push_list(lua_State *L, IrId id, unsigned field) {
    lh_push_handle(L, lh_tree(L), id, field + 1 + lh_edition(lh_host(L), id, field) * LH_LISTS);
}
/* ir_set_children() for a list, which then has a new edition. */
void lh_replace_list(lua_State *L, IrId id, unsigned field, IrItems items);
/* Makes a handle that edits its list mean that list from now on, wherever it is put. */
void lh_forget_former_items(lua_State *L, LhHandle list);
bool lh_has_former_items(lua_State *L, LhHandle list);
/* Adds what a list held when this handle was taken. */
void lh_add_former_items(lua_State *L, LhHandle list, IrIds *items);
void lh_replaced_free(LhReplaced *replaced);

/* open_fields.c. What the field named at `key` holds, or 0. */
IrId lh_open_field(lua_State *L, IrId id, int key);

/* nodes.c. Pushes what node:location() gives, or nil for a span that is nowhere. */
void lh_push_location(lua_State *L, IrSpan span);

/* lists.c, for members.c. */
int lh_list_index(lua_State *L, LhHandle list);
int lh_list_assign(lua_State *L, LhHandle list);
int lh_list_length(lua_State *L);

/* languages.c. A language is a userdata that starts with a pointer to it. */
void lh_push_language(lua_State *L, const IrLanguage *language);
const IrLanguage *lh_language(lua_State *L, int index);
/* Fails if the tree has too many languages. */
const IrSchema *lh_load_schema(lua_State *L, const IrLanguage *language);
/* Its schema, or that of the file's dialect of it. */
const IrSchema *lh_schema(lua_State *L, int index);

/* patterns.c */
const IrPattern *lh_pattern(lua_State *L, const IrSchema *schema, int index, unsigned goal);

/* library.c: the modules that are compiled in. */
typedef struct {
    const char *name;
    const unsigned char *code;
    size_t size;
} LhModule;

extern const LhModule lh_modules[]; /* ended by one with no name */

/* Sets up a new state, with the module `irhost.native`. Each file adds its functions to that, which
 * is on top of the stack; and methods to the tables of these names, in it and in the registry. */
int lh_open(lua_State *L);
#define LH_NODE_METHODS "node_methods"
#define LH_LIST_METHODS "list_methods"
void lh_add_methods(lua_State *L, const char *table, const luaL_Reg *methods);

/* pipeline.c */
IrOpenPipeline lh_open_pipeline;

#endif
