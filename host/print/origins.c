/* A program's text is parsed again, and each node paired with the one that it was printed from; so
 * the printer, which may copy, patch or be a language's own, need know nothing.
 *
 * A map-set's text cannot be parsed, so the printer notes each node that it opens and closes. A map
 * that is a function gets its children as strings, from renderings of their own. These are kept
 * until it returns, and are then looked for in its result. */
#include "ir/parser.h"
#include "print/check.h"
#include "print/state.h"

#include <ctype.h>

enum { MOST_MISSES = 16 }; /* for one function: each costs a search of all its text */

typedef struct {
    IrId printed, parsed;
} Pair;

/* New code that only the root gives a location to has no origin. */
static uint32_t source_of(const IrTree *tree, IrId id, IrId root) {
    IrSpan span = ir_location(tree, id), whole = ir_node(tree, root)->span;
    if (span.from != whole.from || span.to != whole.to) return span.from;
    return ir_node(tree, id)->span.from == span.from || ir_extra(tree, id)->location.from
               ? span.from
               : 0;
}

void ir_origins_of_program(IrTree *tree, IrId root, IrText text, IrOrigins *origins) {
    IrError unused;
    const IrSource *output = ir_output_source(tree, root, text, &unused);
    IrId own_root = tree->root,
         again = output ? ir_parse(tree, ir_language_of(tree, root), output, &unused) : 0;
    tree->root = own_root;
    if (!again) return;
    /* Parents first: each pair on the stack is the next to be taken at its depth. */
    IR_VEC(Pair) stack = {};
    ir_vec_push(&stack, (Pair){ir_first_child(tree, root), ir_first_child(tree, again)});
    while (stack.count) {
        Pair pair = ir_vec_pop(&stack);
        if (!pair.printed || !pair.parsed) continue;
        uint32_t at = ir_node(tree, pair.parsed)->span.from,
                 source = source_of(tree, pair.printed, root);
        if (at) ir_vec_push(origins, (IrOrigin){at - output->span.from, source});
        ir_vec_push(&stack,
                    (Pair){ir_next_child(tree, pair.printed), ir_next_child(tree, pair.parsed)});
        ir_vec_push(&stack,
                    (Pair){ir_first_child(tree, pair.printed), ir_first_child(tree, pair.parsed)});
    }
    ir_vec_free(&stack);
}

/* Renderings. */

typedef struct {
    IrBuffer text;
    IrOrigins origins;
} Rendered;

struct IrTrace {
    IR_VEC(Rendered) done; /* that no function's result has yet been searched for */
};

static void forget_from(IrTrace *trace, uint32_t count) {
    while (trace->done.count > count) {
        Rendered last = ir_vec_pop(&trace->done);
        ir_buffer_free(&last.text);
        ir_vec_free(&last.origins);
    }
}

static void free_trace(void *data) {
    IrTrace *trace = data;
    forget_from(trace, 0);
    ir_vec_free(&trace->done);
    free(trace);
}

IrTrace *ir_trace_of(const IrTree *tree) {
    return ir_tree_attachment(tree, ir_key(IR_KEY_TRACE, 0, 0));
}

void ir_trace_renderings(IrTree *tree) {
    ir_tree_attach(
        tree, (IrAttachment){ir_key(IR_KEY_TRACE, 0, 0), ir_alloc(sizeof(IrTrace)), free_trace});
}

IrOrigins ir_origins_of_rendering(IrTree *tree, IrText text) {
    IrTrace *trace = ir_trace_of(tree);
    IrOrigins origins = {};
    if (!trace || !trace->done.count) return origins;
    Rendered *last = &ir_vec_last(&trace->done);
    if (ir_text_equals(ir_buffer_view(&last->text), text)) {
        origins = last->origins;
        last->origins = (IrOrigins){};
    }
    forget_from(trace, 0);
    return origins;
}

void ir_trace_node(IrPrinter *p, IrId node) {
    ir_vec_push(&p->origins, (IrOrigin){p->writer.out.length, ir_location(p->tree, node).from});
    p->first_nested = p->trace->done.count;
}

void ir_trace_cut(IrPrinter *p) {
    while (p->origins.count && ir_vec_last(&p->origins).at > p->writer.out.length)
        p->origins.count--;
}

void ir_trace_end(IrPrinter *p) {
    Rendered rendered = {.origins = p->origins};
    p->origins = (IrOrigins){};
    ir_buffer_text(&rendered.text, ir_buffer_view(&p->writer.out));
    ir_vec_push(&p->trace->done, rendered);
}

static bool joins(const char *left) {
    return isalnum((uint8_t)left[0]) && isalnum((uint8_t)left[1]);
}

/* The first place from `from` on where `part` stands, and not as a piece of a word; or null. */
static const char *find_part(IrText text, const char *from, IrText part) {
    const char *end = text.data + text.length;
    for (; (from = memmem(from, (size_t)(end - from), part.data, part.length)); from++)
        if ((from == text.data || !joins(from - 1)) &&
            (from + part.length == end || !joins(from + part.length - 1)))
            break;
    return from;
}

/* Makes places in `text` places in the output, which it ends, but with its lines indented. A place
 * is as far from the end of its line in both. */
static void place_in_output(IrPrinter *p, uint32_t first, IrText text) {
    const char *out = p->writer.out.data;
    size_t end = text.length, out_end = p->writer.out.length;
    for (uint32_t i = p->origins.count; i-- > first;) {
        size_t *at = &p->origins.items[i].at;
        *at = IR_MIN(*at, end); /* the indentation before it may since have been dropped */
        for (const char *feed; (feed = memrchr(text.data + *at, '\n', end - *at));) {
            const char *out_feed = memrchr(out, '\n', out_end);
            end = (size_t)(feed - text.data);
            out_end = out_feed ? (size_t)(out_feed - out) : 0;
        }
        out_end -= IR_MIN(end - *at, out_end);
        end = *at;
        *at = out_end;
    }
}

void ir_trace_result(IrPrinter *p, IrText text) {
    IrTrace *trace = p->trace;
    uint32_t first = p->origins.count, misses = 0,
             own = ir_location(p->tree, ir_vec_last(&p->frames).node).from;
    const char *from = text.data;
    for (uint32_t i = p->first_nested; i < trace->done.count && misses < MOST_MISSES; i++) {
        Rendered *part = &trace->done.items[i];
        const char *found =
            part->text.length ? find_part(text, from, ir_buffer_view(&part->text)) : nullptr;
        misses += !found && part->text.length;
        if (!found) continue;
        size_t offset = (size_t)(found - text.data);
        for (uint32_t j = 0; j < part->origins.count; j++) {
            IrOrigin each = part->origins.items[j];
            ir_vec_push(&p->origins,
                        (IrOrigin){offset + IR_MIN(each.at, part->text.length), each.source});
        }
        ir_vec_push(&p->origins, (IrOrigin){offset + part->text.length, own});
        from = found + part->text.length;
    }
    forget_from(trace, p->first_nested);
    place_in_output(p, first, text);
}
