/* libFuzzer's entry. $TARGET is "patterns", "templates", "grammars" or the name of a language. */
#include "fuzz.h"

#include "lang/languages.h"

#include <stdio.h>

void fuzz_demand(bool holds, const char *what, const IrError *error) {
    if (holds) return;
    fprintf(stderr, "BROKEN: %s: %s\n", what, error->message);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static IrTree *tree;
    static IrMark empty;
    if (!tree) {
        tree = ir_tree_new();
        for (const IrLanguage *const *each = ir_languages; *each; each++)
            ir_tree_schema(tree, *each);
        empty = ir_tree_mark(tree);
    }
    const char *target = getenv("TARGET");
    IrText text = {(const char *)data, size};
    if (!strcmp(target, "grammars")) {
        fuzz_grammar(text);
    } else if (!strcmp(target, "templates")) {
        fuzz_template(tree, text);
    } else if (!strcmp(target, "patterns")) {
        for (const IrLanguage *const *each = ir_languages; *each; each++)
            fuzz_pattern(tree, *each, text);
    } else {
        IrError error;
        const IrLanguage *language = ir_language_named(target, &error);
        fuzz_demand(language, "no such target", &error);
        fuzz_file(tree, language, text, false);
    }
    ir_tree_rewind(tree, empty);
    return 0;
}
