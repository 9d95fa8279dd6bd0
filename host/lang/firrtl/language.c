#include "lang/firrtl/analysis.h"

static const char *const categories[] = {"DefModule",  "Statement", "Expression", "Type",
                                         "Width",      "Direction", "Param",      "Literal",
                                         "GroundType", nullptr};

static const IrTypeSpec types[] = {
#define FIELD IR_FIELD_AS_SPEC
#define NODE IR_NODE_AS_SPEC
#include "lang/firrtl/nodes.def"
};

static const char *const words[] = {
#define WORD(text) #text,
#define OPERATION(text, ...) #text,
#include "lang/firrtl/words.def"
#undef WORD
#undef OPERATION
};

const FirArity fir_arities[W_COUNT] = {
#define WORD(text)
#define OPERATION(text, arguments, integers) [W_##text] = {arguments, integers},
#include "lang/firrtl/words.def"
};

static const char *const goals[] = {"parse", "expr", "stmt", "port", "type", "module", nullptr};

const IrLanguage ir_firrtl = {
    .name = "firrtl",
    .extensions = ".fir",
    .categories = categories,
    .types = types,
    .type_count = IR_COUNT(types),
    .words = words,
    .word_count = IR_COUNT(words),
    .has_flat_expressions = true,
    .parse = fir_parse,
    .goals = goals,
    .decode = fir_decode,
    .check_value = fir_check_value,
    .value_changed = fir_value_changed,
    .enclose = fir_enclose,
    .maps = fir_maps,
    .computed = fir_computed,
    .indent = "  ",
    .line_comment = ";",
    .line_based = true,
    .scopes = &fir_scope_rules,
    .copied = fir_copied,
    .splice = fir_splice,
    .normalise = fir_normalise,
};
