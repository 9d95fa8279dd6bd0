/* What must hold of a file and of a pattern, in any language. */
#include "fuzz.h"

#include "ir/parser.h"
#include "ir/pattern.h"
#include "ir/verify.h"
#include "lang/mlir/nodes.h"
#include "print/check.h"
#include "print/printer.h"

#include <unistr.h>

void fuzz_file(IrTree *tree, const IrLanguage *language, IrText text, bool may_refuse) {
    IrError error = {};
    const IrSource *source = ir_sources_add(&tree->sources, "input", text, &error);
    IrId root = tree->root = ir_parse(tree, language, source, &error);
    if (!root) return;
    fuzz_demand(ir_verify(tree, root, &error), "the tree is wrong", &error);
    IrBuffer out = {};
    ir_touch(tree, root);
    bool prints = ir_print_file(tree, root, IR_FORMAT_KEEP, &out, &error);
    /* MLIR is parsed without a look at dominance, but is not written without one. */
    if (!prints && language == &ir_mlir && !mlir_verify(tree, root, false, &error)) return;
    fuzz_demand(prints, "it does not print", &error);
    fuzz_demand(ir_text_equals(ir_buffer_view(&out), text), "the bytes changed", &error);
    /* A string that is not UTF-8 may have no other spelling, and is then refused. */
    fuzz_demand((ir_print_file(tree, root, IR_FORMAT_PRETTY, &out, &error) &&
                 ir_check_output(tree, root, ir_buffer_view(&out), &error)) ||
                    may_refuse || u8_check((const uint8_t *)text.data, text.length),
                "pretty", &error);
    ir_buffer_free(&out);
}

void fuzz_pattern(IrTree *tree, const IrLanguage *language, IrText text) {
    IrError error = {};
    const IrPattern *pattern =
        ir_pattern(tree, ir_tree_schema(tree, language), text, IR_ANY_GOAL, &error);
    if (!pattern || !ir_pattern_check_matchable(pattern, &error)) return;
    IrCaptures captures = {};
    IrIds built = {};
    bool matches = ir_pattern_match(tree, pattern, pattern->readings[0].first, &captures);
    fuzz_demand(matches || pattern->holes.count, "the pattern does not match itself", &error);
    if (matches)
        ir_pattern_build(tree, pattern, &pattern->readings[0], &(IrCaptures){}, &built, &error);
    ir_captures_free(&captures);
    ir_vec_free(&built);
}
