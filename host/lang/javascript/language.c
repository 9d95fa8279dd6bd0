#include "base/scan.h"
#include "lang/javascript/nodes.h"

static const char *const categories[] = {
    "Statement",         "Expression", "Pattern",  "ClassElement", "Declaration",
    "ModuleDeclaration", "Loop",       "Function", "Class",        NULL};

static const IrTypeSpec types[] = {
#define FIELD IR_FIELD_AS_SPEC
#define NODE IR_NODE_AS_SPEC
#include "lang/javascript/nodes.def"
};

static const char *const words[] = {
#define TOKEN(name, text, precedence) text,
#include "lang/javascript/tokens.def"
#undef TOKEN
};

const uint8_t js_token_precedence[T_COUNT] = {
#define TOKEN(name, text, precedence) precedence,
#include "lang/javascript/tokens.def"
};

static const char *const goals[] = {"parse", "expr", "stmt", "property", "member", "case", NULL};

/* A name that patterns are sifted by is ASCII, so only an escape below U+0080 could hide it. */
static bool may_hide_names(IrText text) {
    for (const char *at = text.data, *end = at + text.length;
         (at = memchr(at, '\\', (size_t)(end - at))); at++)
        if (at[1] == 'u' &&
            (at[2] == '{' || (at[2] == '0' && at[3] == '0' && at[4] >= '2' && at[4] <= '7')))
            return true;
    return false;
}

const IrLanguage ir_javascript = {
    .name = "javascript",
    .extensions = ".js .mjs .cjs .jsx",
    .categories = categories,
    .types = types,
    .type_count = IR_COUNT(types),
    .words = words,
    .word_count = IR_COUNT(words),
    .expression_statement = JS_ExpressionStatement,
    .narrow = js_narrow,
    .parse = js_parse,
    .goals = goals,
    .decode = js_decode,
    .may_hide_names = may_hide_names,
    .check_value = js_check_value,
    .value_changed = js_value_changed,
    .enclose = js_enclose,
    .scopes = &js_scope_rules,
    .flow = &js_flow_rules,
    .maps = js_maps,
    .computed = js_computed,
    .indent = "  ",
    .line_comment = "//",
    .block_comment = {"/*", "*/"},
    .normalise = js_normalise,
    .would_join = js_would_join,
    .last_separator = js_last_separator,
    .is_open = js_is_open,
    .terminator_at = js_terminator_at,
};
