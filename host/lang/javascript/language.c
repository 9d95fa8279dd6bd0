#include "base/scan.h"
#include "lang/javascript/nodes.h"

#define CATEGORIES \
    "Statement", "Expression", "Pattern", "ClassElement", "Declaration", "ModuleDeclaration", \
        "Loop", "Function", "Class"
#define GOALS "parse", "expr", "stmt", "property", "member", "case"

static const char *const file_marks[] = {"/// <",
                                         "@ts-check",
                                         "@ts-nocheck",
                                         "@flow",
                                         "@noflow",
                                         "@jsx",
                                         "@jsxImportSource",
                                         "@jsxRuntime",
                                         "@jest-environment",
                                         "@vitest-environment",
                                         "eslint-disable ",
                                         nullptr};

static const IrTypeSpec types[] = {
#define FIELD IR_FIELD_AS_SPEC
#define NODE IR_NODE_AS_SPEC
#include "lang/javascript/nodes.def"
};

static const IrTypeSpec typed_types[] = {
#define WITH_TYPES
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

/* A name that patterns are sifted by is ASCII, so only an escape below U+0080 could hide it. */
static bool may_hide_names(IrText text) {
    for (const char *at = text.data, *end = at + text.length;
         (at = memchr(at, '\\', (size_t)(end - at))); at++)
        if (at[1] == 'u' &&
            (at[2] == '{' || (at[2] == '0' && at[3] == '0' && at[4] >= '2' && at[4] <= '7')))
            return true;
    return false;
}

/* clang-format off */
#define SHARED \
    .words = words, \
    .expression_statement = JS_ExpressionStatement, \
    .narrow = js_narrow, \
    .parse = js_parse, \
    .decode = js_decode, \
    .may_hide_names = may_hide_names, \
    .check_value = js_check_value, \
    .value_changed = js_value_changed, \
    .check_rewrite = js_check_rewrite, \
    .file_marks = file_marks, \
    .enclose = js_enclose, \
    .scopes = &js_scope_rules, \
    .flow = &js_flow_rules, \
    .computed = js_computed, \
    .indent = "  ", \
    .line_comment = "//", \
    .block_comment = {"/*", "*/"}, \
    .would_join = js_would_join, \
    .last_separator = js_last_separator, \
    .joins_header = js_joins_header, \
    .is_open = js_is_open, \
    .must_close = js_must_close, \
    .terminator_at = js_terminator_at
/* clang-format on */

const IrLanguage ir_javascript = {
    .name = "javascript",
    .extensions = ".js .mjs .cjs .jsx",
    .categories = (const char *const[]){CATEGORIES, nullptr},
    .types = types,
    .type_count = IR_COUNT(types),
    .word_count = T_FIRST_TYPED,
    .goals = (const char *const[]){GOALS, nullptr},
    .maps = js_maps,
    .source_map_link = "//# sourceMappingURL=",
    .normalise = js_normalise,
    SHARED,
};

const IrLanguage ir_typescript = {
    .name = "typescript",
    .extensions = ".ts .mts .cts .tsx",
    .extends = &ir_javascript,
    .categories = (const char *const[]){CATEGORIES, "Type", "TypeElement", nullptr},
    .types = typed_types,
    .type_count = IR_COUNT(typed_types),
    .word_count = T_COUNT,
    .goals = (const char *const[]){GOALS, "type", "signature", nullptr},
    .dialect_goal = JS_GOAL_TYPE,
    .maps = ts_maps,
    .normalise = ts_normalise,
    SHARED,
};
