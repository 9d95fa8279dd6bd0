/* Patterns in Lua: snippets, node:match(), node:find() and rules. */
#include "open.h"

#include "base/scan.h"
#include "ir/rules.h"
#include "ir/walk.h"

#define RULES "irhost.rules"
#define SEARCH "irhost.search"

const IrPattern *lh_pattern(lua_State *L, const IrSchema *schema, int index, unsigned goal) {
    const IrPattern *pattern =
        ir_pattern(lh_tree(L), schema, lh_text(L, index), goal, &lh_host(L)->error);
    lh_check(L, pattern);
    return pattern;
}

static const IrPattern *matchable(lua_State *L, const IrSchema *schema, int index) {
    const IrPattern *pattern = lh_pattern(L, schema, index, IR_ANY_GOAL);
    lh_check(L, ir_pattern_check_matchable(pattern, &lh_host(L)->error));
    return pattern;
}

static void push_captures(lua_State *L, const IrCaptures *captures) {
    lua_createtable(L, 0, (int)captures->list.count);
    for (uint32_t i = 0; i < captures->list.count; i++) {
        IrCapture capture = captures->list.items[i];
        lh_push_text(L, capture.hole.name);
        if (capture.value) lh_push_value(L, capture.value);
        else if (capture.hole.many)
            lh_push_nodes(L, (IrItems){captures->nodes.items + capture.start, capture.count});
        else lh_push_node(L, captures->nodes.items[capture.start]);
        lua_rawset(L, -3);
    }
}

/* Snippets. */

/* Where fields are open, any value is a node, and so is an array. */
static void take_any(lua_State *L, const IrSchema *schema, bool many, IrIds *nodes) {
    IrId id =
        lua_islightuserdata(L, -1) && lua_touserdata(L, -1) ? lh_handle(L, lh_tree(L), -1).id : 0;
    if (!id || !(ir_type(lh_tree(L), id)->options & IR_LIST_VIEW))
        lh_add_items(L, -1, schema, nodes);
    else if (!many) ir_vec_push(nodes, id);
    else
        IR_EACH_CHILD (item, lh_tree(L), id) ir_vec_push(nodes, ir_real(lh_tree(L), item));
}

static void take_values(lua_State *L, const IrPattern *snippet, int table, IrCaptures *captures) {
    captures->list.count = captures->nodes.count = 0;
    for (uint32_t i = 0; i < snippet->holes.count && !lua_isnoneornil(L, table); i++) {
        IrCapture capture = {snippet->holes.items[i], .start = captures->nodes.count};
        luaL_checktype(L, table, LUA_TTABLE);
        lh_push_text(L, capture.hole.name);
        int type = lua_rawget(L, table);
        bool is_plain = type == LUA_TNUMBER || type == LUA_TBOOLEAN;
        if (snippet->schema->language->open_fields)
            take_any(L, snippet->schema, capture.hole.many, &captures->nodes);
        else if (is_plain && !capture.hole.role && !(type == LUA_TNUMBER && capture.hole.is_number))
            lh_fail(L, (IrSpan){},
                    "$%.*s takes a node, or a string as a name; build a literal for a %s",
                    IR_TEXT_ARGS(capture.hole.name), lua_typename(L, type));
        else if (is_plain || type == LUA_TSTRING) capture.value = lh_value(L, -1);
        else lh_add_items(L, -1, snippet->schema, &captures->nodes);
        capture.count = captures->nodes.count - capture.start;
        if (type != LUA_TNIL) ir_vec_push(&captures->list, capture);
        lua_pop(L, 1);
    }
}

/* native.snippet(language, goal, text, values): one node, or a table of none or several */
static int snippet(lua_State *L) {
    LhHost *host = lh_host(L);
    const IrPattern *pattern = lh_pattern(L, lh_schema(L, 1), 3, (unsigned)luaL_checkinteger(L, 2));
    take_values(L, pattern, 4, &host->captures);
    host->items.count = 0;
    lh_check(L, ir_pattern_build(host->tree, pattern, &pattern->readings[0], &host->captures,
                                 &host->items, &host->error));
    if (host->items.count == 1) lh_push_node(L, host->items.items[0]);
    else lh_push_nodes(L, IR_ITEMS_OF(&host->items));
    return 1;
}

/* node:match(pattern) */
static int match(lua_State *L) {
    LhHost *host = lh_host(L);
    IrId id = lh_node(L, 1);
    if (!ir_pattern_match(host->tree, matchable(L, ir_type(host->tree, id)->schema, 2), id,
                          &host->captures))
        return lua_pushnil(L), 1;
    push_captures(L, &host->captures);
    return 1;
}

/* Searches: one walk that tries a set of rules, or looks for a type. */

typedef struct {
    IrRules set;
    IR_VEC(bool) needs_lua;
    uint32_t generation;
    bool is_lasting;
} Rules;

typedef struct {
    IrWalk walk;
    uint32_t generation;
    IrSelector selector;
    const IrPattern *pattern;
    const Rules *rules;
    IrId node;     /* whose later rules are still to be tried; in find(), the one being visited */
    uint32_t rule; /* that matched */
    IrCaptures captures;
    uint8_t wanted[];
} Search;

static int release_rules(lua_State *L) {
    Rules *rules = lua_touserdata(L, 1);
    ir_rules_free(&rules->set);
    ir_vec_free(&rules->needs_lua);
    return 0;
}

static int release_search(lua_State *L) {
    Search *search = lua_touserdata(L, 1);
    ir_walk_end(&search->walk);
    ir_captures_free(&search->captures);
    return 0;
}

/* It keeps the value at index 2 alive. */
static Search *push_search(lua_State *L, size_t kinds) {
    Search *search = lh_new_object(L, sizeof *search + kinds, 1, SEARCH, release_search);
    search->generation = lh_tree(L)->generation;
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, 1);
    return search;
}

static Search *check_search(lua_State *L, int index) {
    Search *search = luaL_checkudata(L, index, SEARCH);
    lh_check_generation(L, search->generation);
    return search;
}

static int find_next(lua_State *L) {
    LhHost *host = lh_host(L);
    Search *search = lua_touserdata(L, lua_upvalueindex(1));
    lh_check_generation(L, search->generation);
    for (IrStep step; ir_walk_next(&search->walk, &step);) {
        if (search->pattern
                ? !ir_pattern_match(host->tree, search->pattern, step.node, &search->captures)
                : !ir_selects(host->tree, &search->selector, step.node))
            continue;
        lh_push_handle(L, host->tree, host->current = step.node, 0);
        if (search->pattern) push_captures(L, &search->captures);
        return search->pattern ? 2 : 1;
    }
    ir_walk_end(&search->walk);
    host->current = search->node;
    return lua_pushnil(L), 1;
}

/* A lone capitalised word is a type, and so is a name that the language takes for one. */
static bool names_type(const IrSchema *schema, IrText text) {
    bool is_dotted = false;
    for (size_t i = 0; i < text.length; i++) {
        is_dotted |= text.data[i] == '.';
        if (text.data[i] == '$' || (!ir_is_word(text.data[i]) && text.data[i] != '.')) return false;
    }
    if (schema->language->open_kind && schema->language->open_kind(text.data)) return true;
    return ir_schema_type(schema, text) ||
           (!is_dotted && text.data[0] >= 'A' && text.data[0] <= 'Z');
}

/* node:find(type_or_pattern) */
static int find(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrId id = lh_node(L, 1);
    const IrSchema *schema = ir_type(tree, id)->schema;
    const IrPattern *pattern =
        names_type(schema, lh_text(L, 2)) ? nullptr : matchable(L, schema, 2);
    Search *search = push_search(L, schema->type_count);
    search->pattern = pattern;
    search->node = lh_host(L)->current;
    if (!pattern) search->selector = lh_selector(L, schema, 2);
    for (uint32_t i = 0; i < (pattern ? pattern->matching_count : 1); i++) {
        IrId root = pattern ? pattern->readings[i].first : 0;
        IrSelector roots = {root && !ir_hole(pattern, root) ? ir_type(tree, root) : nullptr};
        ir_walk_want(search->wanted, schema, pattern ? &roots : &search->selector, IR_ENTER);
    }
    ir_walk_begin(&search->walk, tree, id, search->wanted);
    lua_pushcclosure(L, find_next, 1);
    return 1;
}

/* native.check_query(language, type_or_pattern): whether it is a pattern */
static int check_query(lua_State *L) {
    const IrSchema *schema = lh_schema(L, 1);
    bool is_type = names_type(schema, lh_text(L, 2));
    if (is_type) lh_selector(L, schema, 2);
    else matchable(L, schema, 2);
    lua_pushboolean(L, !is_type);
    return 1;
}

/* Rules. */

/* native.rules(language, { { pattern, replacement, where = }, ... }) */
static int compile_rules(lua_State *L) {
    LhHost *host = lh_host(L);
    const IrSchema *schema = lh_schema(L, 1);
    Rules *rules = lh_new_object(L, sizeof *rules, 0, RULES, release_rules);
    rules->generation = host->tree->generation;
    rules->is_lasting = host->is_preparing;
    for (lua_Integer i = 1; lua_geti(L, 2, i) == LUA_TTABLE; i++, lua_pop(L, 4)) {
        lua_geti(L, -1, 1);
        IrRule rule = {lh_pattern(L, schema, -1, IR_ANY_GOAL)};
        if (lua_geti(L, -2, 2) == LUA_TSTRING)
            rule.replacement = lh_pattern(L, schema, -1, IR_ANY_GOAL);
        bool has_condition = lua_getfield(L, -3, "where") != LUA_TNIL;
        lh_check(L, ir_rules_add(&rules->set, host->tree, rule, IR_LEAVE, &host->error));
        ir_vec_push(&rules->needs_lua, has_condition || !rule.replacement);
    }
    lua_pop(L, 1);
    return 1;
}

/* A match that its replacement does not fit is left as it is, and pointed out. */
static void rewrite_with(IrTree *tree, Search *search, const IrPattern *snippet) {
    IrError cause, warning;
    IrSpan span = ir_location(tree, search->node);
    search->node = 0;
    if (ir_rewrite_with(tree, &search->captures, snippet, &cause)) return;
    ir_fail(&warning, span, "not rewritten: %.400s", cause.message);
    ir_report(tree, IR_WARNING, span, warning.message);
}

/* The iterator: applies the rules that need no Lua, and gives the others' number, node and
 * captures. */
static int next_match(lua_State *L) {
    LhHost *host = lh_host(L);
    Search *search = check_search(L, 1);
    const Rules *rules = search->rules;
    for (search->rule++;; search->rule = 0) {
        if (search->node && ir_rules_match(&rules->set, host->tree, search->node, &search->rule,
                                           &search->captures)) {
            if (rules->needs_lua.items[search->rule]) break;
            lh_check_editable(L, search->node);
            rewrite_with(host->tree, search, rules->set.rules.items[search->rule].replacement);
        }
        IrStep step;
        if (!ir_walk_next(&search->walk, &step)) return ir_walk_end(&search->walk), 0;
        search->node = step.node;
    }
    lua_pushinteger(L, (lua_Integer)search->rule + 1);
    lh_push_node(L, host->current = search->node);
    push_captures(L, &search->captures);
    return 3;
}

/* native.run_rules(node, rules): an iterator and its state */
static int run_rules(lua_State *L) {
    IrId id = lh_node(L, 1);
    Rules *rules = luaL_checkudata(L, 2, RULES);
    if (!rules->is_lasting) lh_check_generation(L, rules->generation);
    lua_pushcfunction(L, next_match);
    Search *search = push_search(L, 0);
    search->rules = rules;
    ir_rules_begin_walk(&rules->set, &search->walk, lh_tree(L), id);
    return 2;
}

/* native.rewrite(state, replacement, function): a snippet, nodes, or nil for the rule's own */
static int rewrite(lua_State *L) {
    LhHost *host = lh_host(L);
    Search *search = check_search(L, 1);
    IrRule rule = search->rules->set.rules.items[search->rule];
    host->culprit = 3;
    lh_check_editable(L, search->node);
    if (lua_type(L, 2) == LUA_TSTRING) {
        rule.replacement = lh_pattern(L, rule.pattern->schema, 2, IR_ANY_GOAL);
        lh_check(L, ir_pattern_check_binds(rule.pattern, rule.replacement, &host->error));
    }
    if (rule.replacement) rewrite_with(host->tree, search, rule.replacement);
    else
        lh_check(L, ir_rewrite(host->tree, &search->captures, lh_items(L, 2, rule.pattern->schema),
                               &host->error));
    search->node = 0;
    host->culprit = 0;
    return 0;
}

void lh_open_patterns(lua_State *L) {
    static const luaL_Reg functions[] = {{"snippet", snippet},     {"check_query", check_query},
                                         {"rules", compile_rules}, {"run_rules", run_rules},
                                         {"rewrite", rewrite},     {}};
    luaL_setfuncs(L, functions, 0);
    lh_add_methods(L, LH_NODE_METHODS, (const luaL_Reg[]){{"match", match}, {"find", find}, {}});
}
