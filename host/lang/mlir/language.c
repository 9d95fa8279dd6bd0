/* MLIR as the core sees it: its schema, and the checks on what a script puts in a field. */
#include "lang/mlir/patterns.h"
#include "lang/mlir/uses.h"

static const char *const categories[] = {"Statement", nullptr};

static const IrTypeSpec types[] = {
#define FIELD IR_FIELD_AS_SPEC
#define NODE IR_NODE_AS_SPEC
#include "lang/mlir/nodes.def"
};

static unsigned open_kind(const char *name) {
    const char *dot = strchr(name, '.');
    return dot && dot != name && !strpbrk(name, "\"\\\n\r\v\f") ? MLIR_Operation : 0;
}

/* Nothing is lazy, but a link may happen to equal IR_LAZY. */
static IrAtom decode(IrTree *tree, IrId node, unsigned field) {
    return ir_slots(tree, node)[field];
}

static bool check_name(IrTree *tree, const char *sigils, IrAtom *value, IrError *error) {
    IrText text = ir_atom_text(tree, *value);
    const char *bare = text.data + ir_is_one_of(text.data[0], sigils),
               *end = mlir_scan_suffix(bare);
    if (end == bare || end != text.data + text.length)
        return ir_fail(error, (IrSpan){}, "'%.100s' cannot be a name in MLIR", text.data);
    if (bare == text.data) *value = mlir_atom(tree, "%c%s", sigils[0], bare);
    return true;
}

static bool check_value(IrTree *tree, IrId node, unsigned field, IrAtom *value, IrError *error) {
    const char *name = ir_type(tree, node)->fields[field].name;
    unsigned kind = ir_kind(tree, node);
    if (!ir_is_string(tree, *value) || kind == MLIR_Resources) return true;
    if (!strcmp(name, "tpe")) return mlir_check_text(tree, MLIR_A_TYPE, value, error);
    if (!strcmp(name, "loc")) return mlir_check_text(tree, MLIR_A_LOCATION, value, error);
    if (!strcmp(name, "source")) return mlir_check_text(tree, MLIR_AN_ATTRIBUTE, value, error);
    switch (kind) {
    case MLIR_Value: return check_name(tree, "%", value, error);
    case MLIR_Block: return check_name(tree, "^", value, error);
    case MLIR_Alias: return check_name(tree, "#!", value, error);
    case MLIR_Operation:
        return open_kind(ir_atom_text(tree, *value).data) ||
               ir_fail(error, (IrSpan){}, "an operation is named 'dialect.name', not '%.100s'",
                       ir_atom_text(tree, *value).data);
    default: return true;
    }
}

static void value_changed(IrTree *tree, IrId node, unsigned field) {
    unsigned kind = ir_kind(tree, node);
    if (kind == MLIR_Value || kind == MLIR_Block)
        mlir_touch_uses(tree, node, field == MLIR_FIELD(Value, tpe));
}

static const IrPatternRules patterns = {mlir_study, .replace = mlir_rewrite, .match = mlir_match,
                                        .build = mlir_build};

const IrLanguage ir_mlir = {
    .name = "mlir",
    .extensions = ".mlir",
    .categories = categories,
    .types = types,
    .type_count = IR_COUNT(types),
    .open_kind = open_kind,
    .parse = mlir_parse,
    .goals = (const char *const[]){"parse", "expr", "stmt", nullptr},
    .patterns = &patterns,
    .decode = decode,
    .check_value = check_value,
    .value_changed = value_changed,
    .indent = "  ",
    .line_comment = "//",
    .splice = mlir_splice,
    .copied = mlir_copied,
    .equals = mlir_equals,
    .print = mlir_print,
};
