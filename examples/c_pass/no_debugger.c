/* A pass in C: prints a JavaScript file without its `debugger` statements. */
#include <irhost.h>

#include <stdio.h>

static bool remove_debuggers(IrTree *tree, IrId root, IrError *error) {
    const IrSchema *schema = ir_type(tree, root)->schema;
    uint8_t wanted[IR_KIND_LIMIT] = {};
    IrSelector debuggers;
    if (!ir_selector_resolve(schema, "DebuggerStatement", &debuggers, error)) return false;
    ir_walk_want(wanted, schema, &debuggers, IR_LEAVE);

    IrWalk walk;
    bool done = true;
    ir_walk_begin(&walk, tree, root, wanted);
    for (IrStep step; done && ir_walk_next(&walk, &step);)
        done = ir_replace(tree, step.node, IR_NO_ITEMS, error);
    ir_walk_end(&walk);
    return done;
}

static bool transform(IrTree *tree, const char *path, IrBuffer *out, IrError *error) {
    const IrLanguage *language = ir_language_named("javascript", error);
    const IrSource *source = language ? ir_file_read(&tree->sources, path, path, error) : nullptr;
    IrId root = source ? ir_parse(tree, language, source, error) : 0;
    return root && remove_debuggers(tree, root, error) &&
           ir_print_file(tree, root, IR_FORMAT_KEEP, out, error) &&
           ir_check_output(tree, root, ir_buffer_view(out), error);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: no_debugger FILE.js\n", stderr);
        return 2;
    }
    IrTree *tree = ir_tree_new();
    IrBuffer out = {};
    IrError error;
    bool done = transform(tree, argv[1], &out, &error);
    if (!done) {
        out.length = 0;
        ir_diagnostic_write(&out, &tree->sources, argv[1], IR_ERROR, error.span,
                            ir_text(error.message), false);
    }
    fwrite(ir_buffer_view(&out).data, 1, out.length, done ? stdout : stderr);
    ir_buffer_free(&out);
    ir_tree_free(tree);
    return done ? 0 : 1;
}
