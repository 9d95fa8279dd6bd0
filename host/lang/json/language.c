#include "base/unicode.h"
#include "lang/json/json.h"

static const IrTypeSpec types[] = {
#define FIELD IR_FIELD_AS_SPEC
#define NODE IR_NODE_AS_SPEC
#include "lang/json/nodes.def"
};

static const char *const maps[JSON_KIND_COUNT] = {
    [KIND_JSONObject] = "{\n  {json_members:,\n}\n}",
    [KIND_JSONMember] = "{json_key}: {value}",
    [KIND_JSONArray] = "[\n  {items:,\n}\n]",
    [KIND_JSONDocument] = "{value}",
};

static void write_scalar(IrTree *tree, IrAtom value, IrBuffer *out) {
    if (ir_is_string(tree, value)) ir_quote(out, ir_atom_text(tree, value), '"');
    else ir_buffer_text(out, ir_atom_text(tree, value));
}

static void write_key(IrTree *tree, IrId node, IrBuffer *out) {
    write_scalar(tree, JSON(Member, tree, node)->key, out);
}

static const IrComputed computed[] = {{"json_key", .write = write_key}, {}};

static unsigned open_kind(const char *name) { return *name ? KIND_JSONObject : 0; }

static bool may_hide_names(IrText text) { return memmem(text.data, text.length, "\\u", 2); }

/* A node that is removed from a member leaves null. */
static IrId enclose(IrTree *tree, const IrField *, IrId parent, const IrId *, uint32_t count) {
    return count ? 0 : ir_draft_scalar(tree, ir_type(tree, parent)->schema, IR_NULL);
}

const IrLanguage ir_json = {
    .name = "json",
    .extensions = ".json",
    .only_when_named = true,
    .types = types,
    .type_count = IR_COUNT(types),
    .open_kind = open_kind,
    .open_fields = &json_open_fields,
    .parse = json_parse,
    .goals = (const char *const[]){"parse", "expr", nullptr},
    .patterns = &json_patterns,
    .may_hide_names = may_hide_names,
    .enclose = enclose,
    .maps = maps,
    .computed = computed,
    .indent = "  ",
    .write_scalar = write_scalar,
};
