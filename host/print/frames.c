/* The printer's loop: a frame for each open node, which is copied, mended or printed afresh. */
#include "ir/comments.h"
#include "ir/trivia.h"
#include "print/filters.h"
#include "print/state.h"

static bool is_soft(const IrFrame *frame) { return !frame->template || frame->template->soft; }

static bool is_tight(const IrTree *tree, IrId id) {
    return ir_in_list(tree, id) && (ir_field_of(tree, id)->options & IR_TIGHT);
}

/* Whether it is among the items of a tight list, or beside them as a tag is. */
static bool borders_text(const IrTree *tree, IrId id) {
    const IrType *outer = ir_parent(tree, id) ? ir_type(tree, ir_parent(tree, id)) : nullptr;
    for (unsigned i = 0; outer && i < outer->field_count; i++)
        if (outer->fields[i].options & IR_TIGHT) return true;
    return ir_type(tree, id)->options & IR_VERBATIM;
}

/* Comments that a pass added. Where one would be text, it goes before the statement. */
static void write_added_comments(IrPrinter *p, IrId id, bool trailing) {
    IrWriter *w = &p->writer;
    if (!ir_extra(p->tree, id)->comments || w->format == IR_FORMAT_COMPACT || p->set) return;
    IrComments comments = {};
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
        /* A grammar's node may end in its line end, which must follow the comment. */
        bool ends_line = trailing && w->out.length && w->out.data[w->out.length - 1] == '\n';
        if (ends_line) ir_unwrite_layout(w);
        if (trailing || (w->out.length && w->out.data[w->out.length - 1] == text.data[0]))
            ir_write_space(w);
        ir_write_lines(w, text);
        w->is_open = is_open;
        if (trailing && ir_is_statement(p->tree, id)) p->commented_to = w->out.length;
        if (ends_line) ir_write_newlines(w, 1, 0);
        else if (trailing) w->in_line_comment = !comment.block;
        else if (own_line) ir_write_newlines(w, 1, ir_writer_indentation(w));
        else ir_write_space(w);
    }
    ir_vec_free(&comments);
}

/* Opening and closing nodes. */

/* Chooses the mapping or template of a frame. `overridden` is the set to look past, or null. */
static bool choose_map(IrPrinter *p, IrFrame *frame, const IrMapSet *overridden) {
    if (!p->set && (frame->template = ir_own_template(p->tree, frame->node))) return true;
    IrMapSet *set = overridden ? overridden->extends : p->set;
    const IrLanguage *language = ir_language_of(p->tree, frame->node),
                     *inherited = p->set ? ir_mapset_language(p->set) : language;
    frame->mapping = set ? ir_mapset_find(set, p->tree, frame->node) : nullptr;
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
        else if (value != IR_NULL) write_value(p, ir_atom_text(tree, value), nullptr, !p->set);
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
    return p->frames.count ? ir_vec_last(&p->frames).shift : (IrShift){};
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
    frame->template = nullptr;
    frame->mapping = nullptr;
    frame->placeholder = placeholder;
    frame->shift = outer_shift(p);
    frame->was_in_copy = p->writer.in_copy;
    frame->in_list = false;
    frame->is_bare = !p->frames.count || is_overridden;
    frame->first_piece = frame->next_piece = p->pieces.count;
    frame->map = (IrMapState){};
    return frame;
}

static void open_node(IrPrinter *p, IrId id, const IrOp *placeholder, const IrMapSet *overridden) {
    IrTree *tree = p->tree;
    IrWriter *w = &p->writer;
    IrFrame *frame = next_frame(p, id, placeholder, overridden);
    ir_read_next_line(tree, id, 1);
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
        ir_read_ahead(tree, before = child, 1);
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
    open_node(p, child, nullptr, nullptr);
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
            open_node(p, item, op, nullptr);
            return true;
        }
        if (frame->next_piece == p->pieces.count) return false;
        const IrPiece *piece = &p->pieces.items[frame->next_piece++];
        switch (piece->kind) {
        case IR_PIECE_SPACE: ir_write_space(w); break;
        case IR_PIECE_NEWLINE:
            ir_write_newlines(w, 1, ir_writer_deeper(w, frame->indent, piece->op->indent, true));
            break;
        case IR_PIECE_TEXT: write_value(p, piece->op->text, nullptr, true); break;
        case IR_PIECE_VALUE: write_value(p, ir_piece_text(p, piece), piece->op, true); break;
        case IR_PIECE_SOURCE: ir_write_source(w, piece->span, frame->shift); break;
        case IR_PIECE_LIST:
            ir_list_begin(p, frame, piece);
            frame->in_list = true;
            break;
        case IR_PIECE_CHILD: open_node(p, piece->node, piece->op, nullptr); return true;
        }
    }
}

static bool step_map(IrPrinter *p, IrFrame *frame) {
    IrId next = ir_step_map(p, frame);
    if (next)
        open_node(p, next, nullptr,
                  frame->map.op->kind == IR_OP_SUPER ? frame->mapping->owner : nullptr);
    return next;
}

void ir_frame_close(IrPrinter *p) { close_node(p, &ir_vec_pop(&p->frames)); }

void ir_frames_run(IrPrinter *p) {
    if (p->waiting) open_node(p, p->waiting, nullptr, p->overridden);
    p->waiting = 0;
    while (p->frames.count && !p->failed && !p->is_calling) {
        IrFrame *frame = &ir_vec_last(&p->frames);
        bool goes_on = !frame->template        ? step_source(p, frame)
                       : frame->template->soft ? step_pieces(p, frame)
                                               : step_map(p, frame);
        if (!goes_on) ir_frame_close(p);
    }
}
