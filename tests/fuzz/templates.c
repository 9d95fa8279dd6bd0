/* The input is the template of one type, in a map-set that leaves the other types to their language
 * or to a fallback. */
#include "fuzz.h"

#include "ir/parser.h"
#include "lang/languages.h"
#include "print/printer.h"

typedef struct {
    const char *language, *text, *key;
    bool extends_language;
} Sample;

static const Sample samples[] = {
    {"javascript", "if (a) {\n  f(1, 'b', [c, , d], `e\n${g}`);\n}\n", "CallExpression", true},
    {"javascript", "function f(a, b = 1) {\n  return a + b;\n}\n", "FunctionDeclaration", true},
    {"python", "def f():\n    g(a, *b, c=1)\n", "Call", true},
    {"firrtl", "circuit A :\n  module A :\n    node n = add(a, UInt<2>(1))\n", "DoPrim", true},
    {"mlir", "%a = \"a.b\"() {name = 1} : () -> i32\n", "Node", false},
    {"json",
     "{\"type\": \"A\", \"name\": \"a \\\"b\\\"\\nc\", \"value\": 1.5, \"left\": null, \"items\": "
     "[1, [\"x\", []], {\"type\": \"B\", \"name\": true}, null]}",
     "A", false},
};

static IrFound look_up_nothing(void *, IrText) { return (IrFound){}; }

/* Returns false if the template is refused, when it is compiled or when it runs. */
static bool render(IrTree *tree, const Sample *sample, IrText template, IrBuffer *out) {
    IrError error = {};
    const IrLanguage *language = ir_language_named(sample->language, &error);
    IrMapSet set = {.extends_language = sample->extends_language ? language : nullptr};
    if (!ir_mapset_add_template(&set, sample->key, template, &error)) return false;
    if (!sample->extends_language)
        ir_mapset_add_template(&set, "UnknownNode", ir_text("<{type}>"), &error);
    const IrSource *source = ir_sources_add(&tree->sources, "input", ir_text(sample->text), &error);
    IrId root = tree->root = ir_parse(tree, language, source, &error);
    fuzz_demand(root, "a sample does not parse", &error);
    ir_render_prepare(tree, &set, root);
    if (ir_role(tree, root) == IR_ROLE_GLUE) root = ir_first_child(tree, root);

    IrPrinter *printer = ir_render_begin(tree, &set, root, nullptr, 0);
    IrRenderResult result;
    bool done = ir_render_run(printer, (IrContext){look_up_nothing}, &result) == IR_RENDER_DONE;
    out->length = 0;
    if (done) ir_buffer_text(out, result.text);
    ir_render_free(printer);
    ir_mapset_free(&set);
    ir_diagnostics_clear(&tree->diagnostics);
    return done;
}

void fuzz_template(IrTree *tree, IrText text) {
    IrError error = {};
    free(ir_template_compile(text, true, &error)); /* as a grammar's templates are */
    IrBuffer out = {}, plain = {}, escaped = {};
    for (size_t i = 0; i < IR_COUNT(samples); i++) render(tree, &samples[i], text, &out);

    /* Line ends are layout, a backslash has no escape, and what is not UTF-8 may be a mark. */
    for (const char *at = text.data; at < text.data + text.length; at++) {
        if (strchr("\r\n\\", *at) || (uint8_t)*at > 127) continue;
        if (*at == '{') ir_buffer_char(&escaped, '\\');
        ir_buffer_char(&escaped, *at);
        ir_buffer_char(&plain, *at);
    }
    fuzz_demand(render(tree, &samples[IR_COUNT(samples) - 1], ir_buffer_view(&escaped), &out) &&
                    ir_text_equals(ir_buffer_view(&out), ir_buffer_view(&plain)),
                "escaped text does not render as itself", &error);
    ir_buffer_free(&out);
    ir_buffer_free(&plain);
    ir_buffer_free(&escaped);
}
