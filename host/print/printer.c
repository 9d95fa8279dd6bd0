#include "base/scan.h"
#include "ir/comments.h"
#include "ir/copy.h"
#include "ir/edit.h"
#include "ir/trivia.h"
#include "print/filters.h"
#include "print/state.h"

static bool keeps_layout(const IrPrinter *p) { return p->writer.format == IR_FORMAT_KEEP; }
static bool is_soft(const IrFrame *frame) { return !frame->template || frame->template->soft; }

static bool is_tight(const IrTree *tree, IrId id) {
    return ir_in_list(tree, id) && (ir_field_of(tree, id)->options & IR_TIGHT);
}

/* Whether it is among the items of a tight list, or beside them as a tag is. */
static bool borders_text(const IrTree *tree, IrId id) {
    const IrType *outer = ir_parent(tree, id) ? ir_type(tree, ir_parent(tree, id)) : NULL;
    for (unsigned i = 0; outer && i < outer->field_count; i++)
        if (outer->fields[i].options & IR_TIGHT) return true;
    return ir_type(tree, id)->options & IR_VERBATIM;
}

/* Comments that a pass added. Where one would be text, it goes before the statement. */
static void write_added_comments(IrPrinter *p, IrId id, bool trailing) {
    IrWriter *w = &p->writer;
    if (!ir_extra(p->tree, id)->comments || w->format == IR_FORMAT_COMPACT || p->set) return;
    IrComments comments = {0};
    ir_comments_of(p->tree, id, &comments);
    for (uint32_t i = 0; i < comments.count; i++) {
        IrComment comment = comments.items[i];
        if (comment.span.from || comment.trailing != trailing) continue;
        IrText text = ir_atom_text(p->tree, p->tree->added_comments.items[comment.index].text);
        if (borders_text(p->tree, id)) {
            ir_patch_insert(p, p->statement_start, text);
            ir_patch_insert(p, p->statement_start, ir_text(comment.block ? " " : w->newline));
            continue;
        }
        bool own_line =
            !comment.block || (ir_is_statement(p->tree, id) && ir_writer_at_line_start(w));
        bool is_open = w->is_open;
        if (trailing || (w->out.length && w->out.data[w->out.length - 1] == text.data[0]))
            ir_write_space(w);
        ir_write_lines(w, text);
        w->is_open = is_open;
        if (trailing && ir_is_statement(p->tree, id)) p->commented_to = w->out.length;
        if (trailing) w->in_line_comment = !comment.block;
        else if (own_line) ir_write_newlines(w, 1, ir_writer_indentation(w));
        else ir_write_space(w);
    }
    ir_vec_free(&comments);
}

/* Opening and closing nodes. */

/* Chooses the mapping or template of a frame. `overridden` is the set to look past, or NULL. */
static bool choose_map(IrPrinter *p, IrFrame *frame, const IrMapSet *overridden) {
    if (!p->set && (frame->template = ir_own_template(p->tree, frame->node))) return true;
    IrMapSet *set = overridden ? overridden->extends : p->set;
    const IrLanguage *language = ir_language_of(p->tree, frame->node),
                     *inherited = p->set ? ir_mapset_language(p->set) : language;
    frame->mapping = set ? ir_mapset_find(set, p->tree, frame->node) : NULL;
    if (!frame->mapping && inherited && ir_language_is(language, inherited))
        frame->template = ir_own_template(p->tree, frame->node);
    if (!frame->mapping && !frame->template && p->set)
        frame->mapping = ir_mapset_fallback(p->set, p->tree, frame->node);
    if (frame->mapping) frame->template = frame->mapping->template;
    p->failed = !frame->mapping && !frame->template;
    return !p->failed ||
           ir_fail(&p->error, ir_location(p->tree, frame->node), "%s has no map for %s",
                   p->set && p->set->name ? p->set->name
                   : p->set               ? "the map-set"
                                          : language->name,
                   ir_type_name(p->tree, frame->node));
}

static inline void write_value(IrPrinter *p, IrText text, const IrOp *op, bool soft) {
    IrWriter *w = &p->writer;
    if (op && op->filters[0]) {
        size_t start = w->out.length;
        ir_buffer_text(&w->out, text);
        ir_filters_apply(op->filters, &w->out, start);
    } else if (soft) {
        ir_write_token(w, text);
        if (p->set && text.length && memchr(text.data, '\n', text.length)) {
            w->out.length -= text.length;
            ir_add_keeping_lines(&w->out, text);
        }
    } else {
        ir_write_lines(w, text);
    }
}

static bool is_in_own_template(const IrPrinter *p) {
    return p->frames.count && is_soft(&ir_vec_last(&p->frames));
}

/* Half of all nodes are one token, which needs neither pieces nor a frame. */
static bool write_leaf(IrPrinter *p, const IrFrame *frame) {
    const IrOp *op = frame->template->ops;
    const IrField *field = op->meaning.field;
    if (frame->template->count != 1 || p->writer.language->spelling) return false;
    if (op->kind == IR_OP_TEXT) write_value(p, op->text, op, true);
    else if (field && field->kind == IR_STRING)
        write_value(p, ir_atom_text(p->tree, ir_value(p->tree, frame->node, field->index)), op,
                    true);
    else return false;
    return true;
}

/* Returns whether the frame has more to print. */
static bool begin_text(IrPrinter *p, IrFrame *frame, const IrMapSet *overridden) {
    IrTree *tree = p->tree;
    IrId id = frame->node;
    bool has_text = keeps_layout(p) && !ir_has(tree, id, IR_NEW);
    if (has_text && !ir_has(tree, id, IR_EDITED)) {
        IrSpan own = ir_own_text(tree, id);
        frame->child = ir_has(tree, id, IR_DIRTY) ? ir_first_child(tree, id) : 0;
        frame->done = own.from;
        if (!frame->child) ir_write_source(&p->writer, own, frame->shift);
        return frame->child;
    }
    const char *const *maps = p->writer.language->maps;
    if (ir_kind(tree, id) == IR_SCALAR && !(maps && maps[IR_SCALAR] && is_in_own_template(p))) {
        IrAtom value = ir_slots(tree, id)[0];
        if (p->writer.language->write_scalar)
            p->writer.language->write_scalar(tree, value, &p->writer.out);
        else if (value != IR_NULL) write_value(p, ir_atom_text(tree, value), NULL, !p->set);
        return false;
    }
    if (!choose_map(p, frame, overridden)) return true;
    p->is_calling = !frame->template;
    if (p->is_calling || !frame->template->is_flat)
        frame->indent = ir_writer_indentation(&p->writer);
    else if (!has_text && write_leaf(p, frame)) return false;
    if (!p->is_calling && is_soft(frame) && !(has_text && ir_align(p, frame)))
        ir_expand(p, frame, id);
    return true;
}

static IrShift outer_shift(const IrPrinter *p) {
    return p->frames.count ? ir_vec_last(&p->frames).shift : (IrShift){0};
}

static bool is_grouped(const IrPrinter *p, const IrFrame *frame) {
    return keeps_layout(p) && !frame->is_bare && ir_has(p->tree, frame->node, IR_GROUPED);
}

/* Whether the source before the node is not the source that it had. */
static bool is_uprooted(const IrPrinter *p, IrId id) {
    return !keeps_layout(p) || ir_has(p->tree, id, IR_MOVED) ||
           ir_has(p->tree, ir_parent(p->tree, id), IR_NEW);
}

static void note_if_open(IrPrinter *p, IrId id) {
    IrWriter *w = &p->writer;
    if (w->language->is_open &&
        w->language->is_open(p->tree, id, (IrText){w->out.data, w->out.length})) {
        if ((keeps_layout(p) && ir_replaces_terminated(p->tree, id)) ||
            w->language->must_close(p->tree, id))
            ir_write_terminator(w);
        else ir_write_open_end(w);
    }
}

static void write_bracket(IrPrinter *p, IrId id, bool closing) {
    const IrLanguage *language = p->writer.language;
    bool is_own = language->bracket &&
                  (!p->set || (ir_mapset_language(p->set) && ir_has(p->tree, id, IR_WRAPPED)));
    ir_write_token(&p->writer,
                   is_own ? language->bracket(p->tree, id, closing) : ir_text(closing ? ")" : "("));
}

static void close_node(IrPrinter *p, const IrFrame *frame) {
    IrTree *tree = p->tree;
    IrWriter *w = &p->writer;
    IrId id = frame->node;
    p->pieces.count = frame->first_piece;
    if (frame->placeholder && frame->placeholder->filters[0]) {
        ir_filters_apply(frame->placeholder->filters, &w->out, frame->start);
        w->scanned_to = IR_MIN(w->scanned_to, frame->start);
        w->line_start = IR_MIN(w->line_start, frame->start);
    }
    /* After a comment, the statement that it follows has answered for those that end with it. */
    if (is_soft(frame) && !p->set && !w->in_line_comment && p->commented_to != w->out.length)
        note_if_open(p, id);
    if (p->is_file && w->format != IR_FORMAT_COMPACT && ir_parent(tree, id) &&
        (is_uprooted(p, id) || ir_has(tree, id, IR_DIRTY)) && !is_tight(tree, id))
        ir_note_anchors(p, id, frame->start);
    w->tight |= (ir_type(tree, id)->options & IR_VERBATIM) != 0;
    w->in_copy = frame->was_in_copy;
    if (frame->is_wrapped) write_bracket(p, id, true);
    if (is_grouped(p, frame))
        ir_write_source(w, (IrSpan){ir_extra(tree, id)->inside.to, ir_extra(tree, id)->place.to},
                        outer_shift(p));
    if (p->tree->added_comments.count && !frame->is_bare) write_added_comments(p, id, true);
    if (ir_has(tree, id, IR_MOVED)) ir_write_chain_break(p, frame);
    if (p->trace && p->frames.count) ir_trace_node(p, ir_vec_last(&p->frames).node);
}

/* What had lines of its own in brackets, and now follows a `(`, keeps its later lines indented. */
static IrAtom later_indentation(IrPrinter *p, const IrFrame *frame) {
    IrWriter *w = &p->writer;
    IrAtom indent = ir_writer_indentation(w);
    bool hangs =
        frame->is_wrapped && w->language->line_based &&
        ir_starts_line(p->tree, ir_node(p->tree, frame->node)->span.from) &&
        !ir_sources_find(&p->tree->sources, ir_node(p->tree, frame->node)->span.from)->is_snippet;
    return hangs ? ir_writer_deeper(w, indent, ir_text("  "), true) : indent;
}

/* It lies just past the top of the stack, and is filled there: clearing and copying a whole frame
 * would cost a leaf more than its printing does. */
static IrFrame *next_frame(IrPrinter *p, IrId id, const IrOp *placeholder, bool is_overridden) {
    ir_vec_reserve(&p->frames, (size_t)p->frames.count + 1);
    IrFrame *frame = &p->frames.items[p->frames.count];
    frame->node = id;
    frame->template = NULL;
    frame->mapping = NULL;
    frame->placeholder = placeholder;
    frame->shift = outer_shift(p);
    frame->was_in_copy = p->writer.in_copy;
    frame->in_list = false;
    frame->is_bare = !p->frames.count || is_overridden;
    frame->first_piece = frame->next_piece = p->pieces.count;
    frame->map = (IrMapState){0};
    return frame;
}

static void open_node(IrPrinter *p, IrId id, const IrOp *placeholder, const IrMapSet *overridden) {
    IrTree *tree = p->tree;
    IrWriter *w = &p->writer;
    IrFrame *frame = next_frame(p, id, placeholder, overridden);
    if (!frame->is_bare && ir_has(tree, id, IR_MOVED)) {
        ir_join_header(p, id);
        ir_write_operand_break(p, id);
    }
    if (tree->added_comments.count) {
        if (ir_is_statement(tree, id)) p->statement_start = w->out.length;
        if (!frame->is_bare) write_added_comments(p, id, false);
    }
    if (is_grouped(p, frame))
        ir_write_source(w,
                        (IrSpan){ir_extra(tree, id)->place.from, ir_extra(tree, id)->inside.from},
                        frame->shift);
    if (p->set) frame->is_wrapped = !overridden && ir_map_needs_parentheses(p, id);
    else
        frame->is_wrapped =
            !frame->is_bare && ir_has(tree, id, IR_WRAPPED) && !is_grouped(p, frame);
    if (frame->is_wrapped) write_bracket(p, id, false);
    if (w->in_line_comment) ir_write_newlines(w, 1, ir_writer_indentation(w));

    uint32_t from = ir_node(tree, id)->span.from;
    /* A clause may have changed its depth without moving, as where `elif` becomes `else: if`. */
    if (keeps_layout(p) && from && p->frames.count &&
        (is_uprooted(p, id) || (w->language->line_based && ir_is_statement(tree, id))))
        frame->shift = ir_writer_shift(w, from, later_indentation(p, frame));
    w->in_copy |= ir_has(tree, id, IR_HAS_EXTRA) && ir_extra(tree, id)->is_copy;
    w->tight |= (ir_type(tree, id)->options & IR_VERBATIM) != 0;
    frame->start = w->out.length;
    if (p->trace) ir_trace_node(p, id);
    if (begin_text(p, frame, overridden)) p->frames.count++;
    else close_node(p, frame);
}

/* Going on with the innermost frame. */

/* Copies the source up to the next child that has changed, and opens it. */
static bool step_source(IrPrinter *p, IrFrame *frame) {
    const IrTree *tree = p->tree;
    IrId child = frame->child, before = 0;
    for (; child && !ir_has(tree, child, IR_DIRTY); child = ir_next_child(tree, child))
        before = child;
    if (!child) {
        ir_write_source(&p->writer, (IrSpan){frame->done, ir_own_text(tree, frame->node).to},
                        frame->shift);
        return false;
    }
    IrSpan place = ir_place(tree, child);
    if (before && ir_in_list(tree, before) && ir_own_text(tree, before).to <= place.from) {
        ir_write_source(&p->writer, (IrSpan){frame->done, ir_own_text(tree, before).to},
                        frame->shift);
        frame->done = ir_own_text(tree, before).to;
        note_if_open(p, before);
    }
    frame->child = ir_next_child(tree, child);
    /* In a shorthand two children have one text, and the later prints it. */
    if (frame->child && ir_place(tree, frame->child).from < place.to) return true;
    ir_write_source(&p->writer, (IrSpan){frame->done, place.from}, frame->shift);
    frame->done = place.to;
    open_node(p, child, NULL, NULL);
    return true;
}

static bool step_pieces(IrPrinter *p, IrFrame *frame) {
    IrWriter *w = &p->writer;
    for (;;) {
        if (frame->in_list) {
            const IrOp *op = ir_vec_last(&p->lists).op;
            IrId item = ir_list_step(p);
            frame->in_list = item;
            if (!item) continue;
            open_node(p, item, op, NULL);
            return true;
        }
        if (frame->next_piece == p->pieces.count) return false;
        const IrPiece *piece = &p->pieces.items[frame->next_piece++];
        switch (piece->kind) {
        case IR_PIECE_SPACE: ir_write_space(w); break;
        case IR_PIECE_NEWLINE:
            ir_write_newlines(w, 1, ir_writer_deeper(w, frame->indent, piece->op->indent, true));
            break;
        case IR_PIECE_TEXT: write_value(p, piece->op->text, NULL, true); break;
        case IR_PIECE_VALUE: write_value(p, ir_piece_text(p, piece), piece->op, true); break;
        case IR_PIECE_SOURCE: ir_write_source(w, piece->span, frame->shift); break;
        case IR_PIECE_LIST:
            ir_list_begin(p, frame, piece);
            frame->in_list = true;
            break;
        case IR_PIECE_CHILD: open_node(p, piece->node, piece->op, NULL); return true;
        }
    }
}

static bool step_map(IrPrinter *p, IrFrame *frame) {
    IrId next = ir_step_map(p, frame);
    if (next)
        open_node(p, next, NULL, frame->map.op->kind == IR_OP_SUPER ? frame->mapping->owner : NULL);
    return next;
}

static void close_frame(IrPrinter *p) { close_node(p, &ir_vec_pop(&p->frames)); }

static void run(IrPrinter *p) {
    if (p->waiting) open_node(p, p->waiting, NULL, p->overridden);
    p->waiting = 0;
    while (p->frames.count && !p->failed && !p->is_calling) {
        IrFrame *frame = &ir_vec_last(&p->frames);
        bool goes_on = !frame->template        ? step_source(p, frame)
                       : frame->template->soft ? step_pieces(p, frame)
                                               : step_map(p, frame);
        if (!goes_on) close_frame(p);
    }
}

/* Entry points. */

static void normalise(IrTree *tree, IrId root, IrFormat format) {
    const IrLanguage *language = ir_language_of(tree, root);
    ir_settle(tree, root);
    for (IrId id = root; id && language->normalise;) {
        bool is_printed = format != IR_FORMAT_KEEP || ir_has(tree, id, IR_DIRTY);
        if (is_printed && tree->added_comments.count) ir_comments_settle(tree, id);
        if (is_printed && ir_kind(tree, id) >= IR_FIRST_KIND) language->normalise(tree, id, format);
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
        p->writer.out = (IrBuffer){0};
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
    if (format == IR_FORMAT_KEEP) ir_write_source(w, (IrSpan){whole.from, own.from}, (IrShift){0});
    else if (own.from) write_pinned_comments(p, own);
    run(p);
    if (format == IR_FORMAT_KEEP && own.from)
        ir_write_source(w, (IrSpan){own.to, whole.to}, (IrShift){0});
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
    run(p);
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
    run(p);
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
    close_frame(p);
}
