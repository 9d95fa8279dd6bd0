#include "print/check.h"

#include "base/scan.h"
#include "base/unicode.h"
#include "ir/copy.h"
#include "ir/language.h"

enum { SHOWN_BEFORE = 30, SHOWN = 70 };

/* Fails with `cause` and the output around `at`. */
static bool refuse(IrTree *tree, IrSpan where, const char *cause, uint32_t at, IrError *error) {
    const char *text = ir_text_base(tree);
    uint32_t from =
                 IR_MAX(ir_sources_line_start(&tree->sources, at), at - IR_MIN(at, SHOWN_BEFORE)),
             to;
    while (ir_is_blank(text[from]) || ir_utf8_is_tail(text[from])) from++;
    for (to = from;
         text[to] && !ir_is_line_end(text[to]) && (to - from < SHOWN || ir_utf8_is_tail(text[to]));)
        to++;
    return ir_fail(error, where,
                   "the result would be wrong, so nothing is written: %.250s, at its line %u: %.*s",
                   cause, ir_sources_position(&tree->sources, at).line, (int)(to - from),
                   text + from);
}

IrSource *ir_output_source(IrTree *tree, IrId root, IrText text, IrError *error) {
    uint32_t from = ir_node(tree, root)->span.from;
    /* The name may tell the parser which dialect it is. */
    const char *name = from ? ir_sources_find(&tree->sources, from)->name : "(output)";
    return ir_sources_add(&tree->sources, name, text, error);
}

bool ir_check_output(IrTree *tree, IrId root, IrText text, IrError *error) {
    const IrSchema *schema = ir_type(tree, root)->schema;
    IrSource *source = ir_output_source(tree, root, text, error);
    if (!source) return false;
    source->printed_from = root;
    IrId again = 0, where[2];
    IrError cause;
    if (!schema->language->parse(tree, schema, source, IR_GOAL_FILE, &again, &cause))
        return refuse(tree, (IrSpan){}, cause.message,
                      cause.span.from ? cause.span.from : source->start, error);
    if (ir_equals(tree, root, again, where)) return true;
    ir_fail(&cause, (IrSpan){}, "this %s would be read back as a different %s",
            ir_type_name(tree, where[0]), ir_type_name(tree, where[1]));
    return refuse(tree, ir_location(tree, where[0]), cause.message,
                  IR_MAX(ir_node(tree, where[1])->span.from, source->start), error);
}
