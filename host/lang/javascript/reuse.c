/* When a printed file is parsed again to be checked, a function's body or a statement is skipped if
 * its text and its context are both as they were: see ir_parser_reuse(). That is most of a file. */
#include "lang/javascript/parser.h"

/* The `context` of a body or a program is the parser's flags where it started, and these. Those
 * from NEEDS_SCRIPT on tell what its own code did. */
enum {
    WAS_PARSED = 1 << 16,
    IN_MODULE = 1 << 17,
    HAS_JSX = 1 << 18,
    NEEDS_SCRIPT = 1 << 19,
    IS_STRICT = 1 << 20
};

static unsigned context_here(const JsParser *p) {
    return p->context.flags | (p->is_snippet ? 0 : WAS_PARSED) | (p->is_module ? IN_MODULE : 0) |
           (p->has_jsx ? HAS_JSX : 0);
}

static unsigned outcome(const JsParser *p) {
    return (p->needs_script ? NEEDS_SCRIPT : 0) | (js_may(p, JS_STRICT) ? IS_STRICT : 0);
}

static bool is_body(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) == JS_BlockStatement && js_is(tree, ir_parent(tree, id), JS_FUNCTION);
}

/* Whether its last token is sure to end it. An `else` or a `finally` could follow that, but would
 * then be an error here and a different tree in a whole parse: the check fails either way. */
static bool is_closed(const IrTree *tree, IrId id) {
    return ir_text_base(tree)[ir_node(tree, id)->span.to - 1] == ';' ||
           !js_ends_with_semicolon(tree, id);
}

static IrId skip(JsParser *p, unsigned then) {
    IrId borrowed = ir_parser_reuse(&p->base, p->token.from);
    if (!borrowed) return 0;
    p->needs_script |= (then & NEEDS_SCRIPT) != 0;
    js_resume(p, js_span(p, borrowed).to);
    return borrowed;
}

/* The statements of a body or a program. `model` is its like in the printed tree, or 0, and `then`
 * is that one's context. */
static IrId parse_items(JsParser *p, IrId model, unsigned then, bool is_top_level) {
    IrTree *tree = js_tree(p);
    IrId items = js_parse_directives(p), old = ir_slots(tree, model)[0];
    IR_EACH (directive, tree, items) old = ir_next(tree, old);
    for (; !js_at_end_of_statements(p); old = ir_next(tree, old)) {
        unsigned now = context_here(p) | JS_STRICT | (outcome(p) & IS_STRICT);
        if (old) p->base.model = old, p->base.model_is_reused = false;
        bool is_alike = old && now == ((then | JS_STRICT) & ~(unsigned)NEEDS_SCRIPT) &&
                        !ir_has(tree, old, IR_DIRTY | IR_MOVED) && is_closed(tree, old);
        IrId item = is_alike ? skip(p, then) : 0;
        ir_chain_append(tree, &items, item ? item : js_parse_item(p, is_top_level));
    }
    return items;
}

IrId js_parse_function_body(JsParser *p) {
    IrTree *tree = js_tree(p);
    IrId model = p->base.model ? ir_parser_next_model(&p->base, is_body) : 0;
    unsigned now = context_here(p), then = JS(BlockStatement, tree, model)->context;
    IrId body = (then & (NEEDS_SCRIPT - 1)) == now && model ? skip(p, then) : 0;
    if (body && (then & IS_STRICT)) p->context.flags |= JS_STRICT;
    if (body) return body;
    uint32_t start = js_expect(p, T_OPEN_BRACE);
    IrId items = parse_items(p, model, then, false);
    js_close(p, T_CLOSE_BRACE, start);
    return JS_BUILD(p, BlockStatement, start, items, .context = now | outcome(p));
}

/* What was read before a file turned out to be a module would have been read alike in one. */
IrId js_parse_program(JsParser *p) {
    IrId model = js_kind(p, p->base.model) == JS_Program ? p->base.model : 0;
    IrId items = parse_items(p, model, JS(Program, js_tree(p), model)->context, true);
    p->last_end = p->base.source->span.to;
    return JS_BUILD(p, Program, p->base.source->start, items,
                    js_atom(p, p->is_module ? T_MODULE : T_SCRIPT), context_here(p) | outcome(p),
                    IR_LAZY);
}
