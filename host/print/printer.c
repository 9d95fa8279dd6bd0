/* What comes before and after the loop of frames.c: for a file, for a node, and for a rendering. */
#include "base/scan.h"
#include "ir/comments.h"
#include "ir/copy.h"
#include "ir/trivia.h"
#include "print/state.h"

static void normalise(IrTree *tree, IrId root, IrFormat format) {
    const IrLanguage *language = ir_language_of(tree, root);
    ir_settle(tree, root);
    for (IrId id = root; id && language->normalise;) {
        bool is_printed = format != IR_FORMAT_KEEP || ir_has(tree, id, IR_DIRTY);
        if (is_printed && tree->added_comments.count) ir_comments_settle(tree, id);
        if (is_printed && ir_kind(tree, id) >= IR_FIRST_KIND) language->normalise(tree, id, format);
        if (is_printed) ir_read_next_line(tree, id, 1);
        else ir_read_ahead(tree, id, 1);
        id = ir_following(tree, root, id, is_printed);
    }
}

static IrPrinter *new_printer(IrTree *tree, IrId root, IrFormat format) {
    IrPrinter *p = ir_alloc(sizeof *p);
    p->tree = tree;
    p->root = p->waiting = root;
    ir_writer_init(&p->writer, tree, root, format);
    return p;
}

void ir_render_free(IrPrinter *p) {
    ir_writer_free(&p->writer);
    ir_buffer_free(&p->value);
    ir_vec_free(&p->frames);
    ir_vec_free(&p->pieces);
    ir_vec_free(&p->lists);
    ir_vec_free(&p->places);
    ir_map_free(&p->before_node);
    ir_map_free(&p->before_statement);
    ir_map_free(&p->after_node);
    ir_map_free(&p->statement_starts);
    ir_vec_free(&p->anchors);
    ir_vec_free(&p->dropped);
    ir_vec_free(&p->patches);
    ir_vec_free(&p->origins);
    free(p);
}

static bool finish(IrPrinter *p, IrBuffer *out, IrError *error) {
    bool done = !p->failed;
    if (done) {
        ir_patches_apply(p);
        ir_buffer_free(out);
        *out = p->writer.out;
        p->writer.out = (IrBuffer){};
    } else {
        *error = p->error;
    }
    ir_render_free(p);
    return done;
}

/* Pinned comments at the top of a file stay there in every format. */
static void write_pinned_comments(IrPrinter *p, IrSpan whole) {
    const IrTrivia *trivia;
    uint32_t first = ir_node(p->tree, ir_first_child(p->tree, p->root))->span.from;
    uint32_t end = ir_skip_forward(p->tree, whole.from);
    if (p->writer.language->line_based) end = first > end && first < whole.to ? first : end;
    IR_EACH_TRIVIA (trivia, p->tree, ((IrSpan){whole.from, end})) {
        if (!trivia->pinned) continue;
        ir_write_comment(&p->writer, trivia);
        ir_buffer_char(&p->writer.out, '\n');
        p->writer.in_line_comment = false;
    }
}

bool ir_print_file(IrTree *tree, IrId root, IrFormat format, IrBuffer *out, IrError *error) {
    const IrLanguage *language = ir_language_of(tree, root);
    if (language->print) return language->print(tree, root, format, true, out, error);
    normalise(tree, root, format);
    IrPrinter *p = new_printer(tree, root, format);
    IrWriter *w = &p->writer;
    IrSpan own = ir_node(tree, root)->span, whole = own;
    if (own.from) whole = ir_sources_find(&tree->sources, own.from)->span;
    p->is_file = true;
    ir_buffer_reserve(&w->out, (whole.to - whole.from) * (size_t)9 / 8);
    if (format == IR_FORMAT_KEEP) ir_write_source(w, (IrSpan){whole.from, own.from}, (IrShift){});
    else if (own.from) write_pinned_comments(p, own);
    ir_frames_run(p);
    if (format == IR_FORMAT_KEEP && own.from)
        ir_write_source(w, (IrSpan){own.to, whole.to}, (IrShift){});
    else if (w->out.length && !ir_is_line_end(w->out.data[w->out.length - 1]))
        ir_buffer_string(&w->out, w->newline);
    return finish(p, out, error);
}

bool ir_print_node(IrTree *tree, IrId node, IrBuffer *out, IrError *error) {
    const IrLanguage *language = ir_language_of(tree, node);
    if (language->print) return language->print(tree, node, IR_FORMAT_KEEP, false, out, error);
    IrMark mark = ir_tree_mark(tree);
    uint32_t changes = tree->changes.count;
    /* Repairs are for its place alone, so they are made to a copy. */
    IrId copy = ir_copy(tree, node);
    ir_extra_for_writing(tree, copy)->is_copy = ir_is_copied(tree, node);
    normalise(tree, copy, IR_FORMAT_KEEP);
    IrPrinter *p = new_printer(tree, copy, IR_FORMAT_KEEP);
    ir_frames_run(p);
    bool done = finish(p, out, error);
    tree->changes.count = changes;
    if (tree->attachments.count == mark.attachments) ir_tree_backtrack(tree, mark);
    return done;
}

void ir_render_prepare(IrTree *tree, const IrMapSet *set, IrId node) {
    if (ir_mapset_language(set)) normalise(tree, node, IR_FORMAT_PRETTY);
    else ir_settle(tree, node);
}

IrPrinter *ir_render_begin(IrTree *tree, IrMapSet *set, IrId node, const IrMapSet *overridden,
                           IrId caller) {
    IrPrinter *p = new_printer(tree, node, IR_FORMAT_PRETTY);
    p->caller = caller;
    p->trace = ir_trace_of(tree);
    p->most_frames = tree->top;
    p->set = set;
    p->overridden = overridden;
    return p;
}

IrRenderStatus ir_render_run(IrPrinter *p, IrContext context, IrRenderResult *result) {
    p->context = context;
    ir_frames_run(p);
    if (p->failed) {
        result->error = p->error;
        return IR_RENDER_FAILED;
    }
    if (p->is_calling) {
        p->changes = p->tree->changes.count;
        result->node = ir_vec_last(&p->frames).node;
        result->mapping = ir_vec_last(&p->frames).mapping;
        return IR_RENDER_CALL;
    }
    if (p->trace) ir_trace_end(p);
    result->text = ir_buffer_view(&p->writer.out);
    return IR_RENDER_DONE;
}

/* Whether the caller took out a node that the frames above its own may still refer to. */
static bool is_undermined(const IrPrinter *p) {
    const IrTree *tree = p->tree;
    const IrFrame *frames = p->frames.items, *last = &ir_vec_last(&p->frames);
    if (ir_kind(tree, p->root) == IR_FREED || ir_kind(tree, last->node) == IR_FREED) return true;
    for (uint32_t i = p->changes; i < tree->changes.count; i++) {
        IrChange change = tree->changes.items[i];
        if (!change.removed || ir_is_within(tree, change.parent, last->node)) continue;
        for (const IrFrame *each = frames; each < last; each++) {
            if (each > frames && ir_parent(tree, each->node) == each[-1].node) continue;
            if (ir_is_within(tree, change.parent, each->node) ||
                ir_is_within(tree, each->node, change.removed))
                return true;
        }
    }
    return false;
}

void ir_render_resume(IrPrinter *p, IrText text) {
    if (is_undermined(p)) {
        p->failed = !ir_fail(&p->error, ir_location(p->tree, ir_vec_last(&p->frames).node),
                             "the map for %.100s removed or replaced a node that is being "
                             "rendered; a map may only do that under its own node",
                             ir_vec_last(&p->frames).mapping->key);
        return;
    }
    ir_write_lines(&p->writer, text);
    if (p->trace) ir_trace_result(p, text);
    p->is_calling = false;
    ir_frame_close(p);
}
