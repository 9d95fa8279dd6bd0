/* A libFuzzer target for the language named by $LANGUAGE. Whatever parses must verify, come back
 * byte for byte through the printer, and print afresh as the same tree. With $LANGUAGE set to
 * "patterns" or "templates", the input is compiled as one of those. */
#include "base/unicode.h"
#include "ir/parser.h"
#include "ir/pattern.h"
#include "ir/verify.h"
#include "lang/languages.h"
#include "print/check.h"
#include "print/printer.h"

#include <stdio.h>

static IrError error;

static void demand(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", what, error.message);
    abort();
}

static void try_file(IrTree *tree, const IrLanguage *language, IrText text) {
    const IrSource *source = ir_sources_add(&tree->sources, "input", text, &error);
    IrId root = tree->root = ir_parse(tree, language, source, &error);
    if (!root) return;
    demand(ir_verify(tree, root, &error), "the tree is wrong");
    IrBuffer out = {0};
    ir_touch(tree, root);
    demand(ir_print_file(tree, root, IR_FORMAT_KEEP, &out, &error), "it does not print");
    demand(ir_text_equals(ir_buffer_view(&out), text), "the bytes changed");
    /* A string that is not UTF-8 may have no other spelling, and is then refused. */
    demand((ir_print_file(tree, root, IR_FORMAT_PRETTY, &out, &error) &&
            ir_check_output(tree, root, ir_buffer_view(&out), &error)) ||
               !ir_utf8_is_valid(text),
           "pretty");
    ir_buffer_free(&out);
}

/* A pattern with no holes must match its own copy. */
static void try_pattern(IrTree *tree, const IrLanguage *language, IrText text) {
    const IrPattern *pattern =
        ir_pattern(tree, ir_tree_schema(tree, language), text, IR_ANY_GOAL, &error);
    if (!pattern || !ir_pattern_check_matchable(pattern, &error)) return;
    IrCaptures captures = {0};
    IrIds built = {0};
    bool matches = ir_pattern_match(tree, pattern, pattern->readings[0].first, &captures);
    demand(matches || pattern->holes.count, "the pattern does not match itself");
    if (matches)
        ir_pattern_build(tree, pattern, &pattern->readings[0], &(IrCaptures){0}, &built, &error);
    ir_captures_free(&captures);
    ir_vec_free(&built);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static IrTree *tree;
    static IrMark empty;
    const char *name = getenv("LANGUAGE");
    IrText text = {(const char *)data, size};
    if (!tree) {
        tree = ir_tree_new();
        for (const IrLanguage *const *each = ir_languages; *each; each++)
            ir_tree_schema(tree, *each);
        empty = ir_tree_mark(tree);
    }
    if (!strcmp(name, "templates")) free(ir_template_compile(text, size % 2, &error));
    else if (strcmp(name, "patterns") != 0) try_file(tree, ir_language_named(name, &error), text);
    else
        for (const IrLanguage *const *each = ir_languages; *each; each++)
            try_pattern(tree, *each, text);
    ir_tree_rewind(tree, empty);
    return 0;
}
