/* Turns the tables that irhost/grammar works out into a GrGrammar. Its arrays are userdata and its
 * strings are Lua's; the language keeps them all alive. The library is the only caller, so the
 * tables are trusted. */
#include "open.h"

#include "lang/grammar/grammar.h"

#define LEXER "irhost.lexer"

/* Stack slots of native.grammar(). */
enum { PROGRAM = 1, KEPT };

static int release_lexer(lua_State *L) {
    gr_lexer_free(*(GrLexer **)lua_touserdata(L, 1));
    return 0;
}

/* These read a field of the table on top of the stack. */

static IrText text_of(lua_State *L, const char *name) {
    IrText text = {};
    if (lua_getfield(L, -1, name) == LUA_TSTRING) text = lh_text(L, -1);
    lua_pop(L, 1);
    return text;
}

static const char *string_of(lua_State *L, const char *name) { return text_of(L, name).data; }

static uint32_t number_of(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    lua_Integer number = lua_isboolean(L, -1) ? lua_toboolean(L, -1) : lua_tointeger(L, -1);
    lua_pop(L, 1);
    return (uint32_t)number;
}

static uint32_t length_of(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    lua_Unsigned length = lua_rawlen(L, -1);
    lua_pop(L, 1);
    return (uint32_t)length;
}

/* Runs with each item of an array on top of the stack. */
#define EACH_ITEM(i, L, name) \
    for (uint32_t i = (luaL_checkstack(L, 4, nullptr), lua_getfield(L, -1, name), 0); \
         lua_rawgeti(L, -1, (lua_Integer)(i) + 1) != LUA_TNIL || (lua_pop(L, 2), false); \
         (i)++, lua_pop(L, 1))

/* native.lexer { tokens = { { name =, pattern = or literal =, ignore = }, ... } } */
static int new_lexer(lua_State *L) {
    GrLexer **lexer = lh_new_object(L, sizeof *lexer, 1, LEXER, release_lexer);
    *lexer = gr_lexer_new();
    lua_pushvalue(L, 1);
    EACH_ITEM(i, L, "tokens") {
        const char *name = string_of(L, "name");
        if (string_of(L, "literal")) gr_lexer_add_literal(*lexer, name, text_of(L, "literal"));
        else
            lh_check(L, gr_lexer_add_pattern(*lexer, name, text_of(L, "pattern"),
                                             number_of(L, "ignore"), &lh_host(L)->error));
    }
    lua_setiuservalue(L, -2, 1);
    return 1;
}

/* native.token_kind(lexer, text) */
static int token_kind(lua_State *L) {
    lua_pushinteger(L, gr_lexer_kind_of(*(GrLexer **)luaL_checkudata(L, 1, LEXER), lh_text(L, 2)));
    return 1;
}

static void *new_array(lua_State *L, size_t count, size_t size) {
    void *array = memset(lua_newuserdatauv(L, count * size, 0), 0, count * size);
    luaL_ref(L, KEPT);
    return array;
}

static int choice_of(lua_State *L, const char *name, const char *const *choices) {
    lua_getfield(L, -1, name);
    int choice = luaL_checkoption(L, -1, nullptr, choices);
    lua_pop(L, 1);
    return choice;
}

static GrOp *read_op(lua_State *L) {
    static const char *const codes[] = {"token",  "rule", "sequence", "choice", "option",
                                        "repeat", "not",  "and",      nullptr};
    GrOp *op = new_array(L, 1, sizeof *op);
    *op = (GrOp){.code = choice_of(L, "code", codes),
                 .field = (int)number_of(L, "field") - 1,
                 .starts = string_of(L, "starts"),
                 .rule = number_of(L, "rule") - 1,
                 .is_listed = number_of(L, "is_listed")};
    const GrOp **link = &op->first;
    EACH_ITEM(i, L, "operands") {
        GrOp *operand = read_op(L);
        *link = operand;
        link = &operand->next;
    }
    return op;
}

static unsigned kind_of(lua_State *L, const char *name) {
    uint32_t number = number_of(L, name);
    return number ? IR_FIRST_KIND + number - 1 : 0;
}

static GrRule read_rule(lua_State *L) {
    GrRule rule = {.count = length_of(L, "alternatives"),
                   .cycle = number_of(L, "cycle"),
                   .grows = string_of(L, "grows"),
                   .grows_once = number_of(L, "grows_once")};
    GrAlternative *alternatives = new_array(L, rule.count, sizeof *alternatives);
    EACH_ITEM(i, L, "alternatives") {
        alternatives[i] = (GrAlternative){read_op(L), kind_of(L, "type"), number_of(L, "recurs"),
                                          number_of(L, "needs_seed")};
        rule.needs_seed |= alternatives[i].needs_seed;
    }
    rule.alternatives = alternatives;
    rule.level_count = length_of(L, "levels");
    uint32_t *levels = new_array(L, rule.level_count, sizeof *levels);
    EACH_ITEM(i, L, "levels") levels[i] = (uint32_t)lua_tointeger(L, -1) - 1;
    rule.levels = levels;
    return rule;
}

static IrTypeSpec read_type(lua_State *L, GrType *type) {
    static const char *const kinds[] = {"child", "list", "string", nullptr};
    IrFieldSpec *fields = new_array(L, length_of(L, "fields") + 1, sizeof *fields);
    type->is_name = number_of(L, "is_name");
    EACH_ITEM(i, L, "fields") {
        fields[i] = (IrFieldSpec){string_of(L, "name"), choice_of(L, "kind", kinds),
                                  string_of(L, "accepts"),
                                  IR_TOKEN | (number_of(L, "is_optional") ? IR_OPTIONAL : 0) |
                                      (number_of(L, "has_tokens") ? IR_SCALARS : 0) |
                                      (number_of(L, "is_merged") ? IR_MERGED : 0)};
        type->tokens[i] = string_of(L, "tokens");
    }
    return (IrTypeSpec){string_of(L, "name"), string_of(L, "categories"), 0, fields};
}

static void read_schema(lua_State *L, GrGrammar *grammar) {
    IrLanguage *language = &grammar->language;
    const char **categories = new_array(L, length_of(L, "categories") + 1, sizeof *categories);
    EACH_ITEM(i, L, "categories") categories[i] = lua_tostring(L, -1);
    language->categories = categories;

    language->type_count = length_of(L, "types");
    IrTypeSpec *specs = new_array(L, language->type_count, sizeof *specs);
    GrType *types = new_array(L, IR_FIRST_KIND + language->type_count, sizeof *types);
    const char **maps = new_array(L, IR_FIRST_KIND + language->type_count, sizeof *maps);
    EACH_ITEM(i, L, "types") {
        specs[i] = read_type(L, &types[IR_FIRST_KIND + i]);
        maps[IR_FIRST_KIND + i] = string_of(L, "template");
    }
    language->types = specs;
    language->maps = maps;
    grammar->types = types;

    GrForm *forms = new_array(L, length_of(L, "forms"), sizeof *forms);
    EACH_ITEM(i, L, "forms") {
        forms[i] =
            (GrForm){kind_of(L, "type"), string_of(L, "symbol"), number_of(L, "symbol_field") - 1};
        if (!types[forms[i].kind].form_count++) types[forms[i].kind].first_form = i;
        EACH_ITEM(field, L, "needs") forms[i].needs[field] = lua_tostring(L, -1);
    }
    grammar->forms = forms;
}

/* native.grammar(program): a language */
static int new_grammar(lua_State *L) {
    lua_settop(L, PROGRAM);
    lua_newtable(L);
    lua_pushvalue(L, PROGRAM);
    GrGrammar *grammar = new_array(L, 1, sizeof *grammar);
    *grammar = (GrGrammar){.language = {.name = string_of(L, "name"),
                                        .extensions = string_of(L, "extensions"),
                                        .expression_statement = kind_of(L, "expression_statement"),
                                        .line_comment = string_of(L, "comment")},
                           .rule_count = length_of(L, "rules"),
                           .line_end = number_of(L, "line_end"),
                           .ignores_spaces = number_of(L, "ignores_spaces")};
    read_schema(L, grammar);
    GrRule *rules = new_array(L, grammar->rule_count, sizeof *rules);
    EACH_ITEM(i, L, "rules") rules[i] = read_rule(L);
    for (GrRule *rule = rules; rule < rules + grammar->rule_count; rule++) {
        if (!rule->level_count) continue;
        for (rule->operand = rules[rule->levels[0]].alternatives; rule->operand->needs_seed;)
            rule->operand++;
    }
    grammar->rules = rules;
    EACH_ITEM(i, L, "goals") grammar->goals[i] = read_op(L);
    GrBrackets *brackets = new_array(L, length_of(L, "brackets"), sizeof *brackets);
    EACH_ITEM(i, L, "brackets") brackets[i] = (GrBrackets){text_of(L, "open"), text_of(L, "close")};
    grammar->brackets = brackets;
    lua_getfield(L, PROGRAM, "lexer");
    grammar->lexer = *(GrLexer **)luaL_checkudata(L, -1, LEXER);
    lua_pop(L, 1);
    luaL_ref(L, KEPT);

    gr_grammar_complete(grammar);
    lh_push_language(L, &grammar->language);
    lua_pushvalue(L, KEPT);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

void lh_open_grammars(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"lexer", new_lexer}, {"token_kind", token_kind}, {"grammar", new_grammar}, {}};
    luaL_setfuncs(L, functions, 0);
}
