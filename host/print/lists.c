/* Printing a list: how it begins, going from item to item, and how it ends. */
#include "print/lists.h"

static bool speaks_for_file(const IrPrinter *p, const IrTrivia *comment) {
    IrText text = ir_span_text(p->tree, comment->span);
    for (const char *const *mark = p->writer.language->file_marks; mark && *mark; mark++) {
        size_t length = strlen(*mark);
        const char *at = memmem(text.data, text.length, *mark, length);
        if (at && !(ir_is_word(at[length - 1]) && ir_is_word(at[length]))) return true;
    }
    return comment->pinned;
}

/* A file's header is the comments at its top that speak for all of it, or stand apart from the
 * first item. */
static uint32_t header_end(const IrPrinter *p, IrSpan lead) {
    const IrTrivia *trivia;
    uint32_t end = lead.from;
    IR_EACH_TRIVIA (trivia, p->tree, lead)
        if (speaks_for_file(p, trivia) ||
            ir_count_line_ends(p->tree, space_from(p, trivia->span.to)) > 1)
            end = trivia->span.to;
    return end;
}

/* Copies a run of untouched native items, all but the last, at once. Returns the last. */
static IrId copy_run(IrPrinter *p, IrListState *list, IrId item, uint32_t *index) {
    const IrTree *tree = p->tree;
    uint32_t from = place_at(p, list, *index).from;
    for (IrId next;
         !ir_has(tree, item, IR_DIRTY | IR_MOVED) && (next = ir_next(tree, item)) != list->stop;
         item = next) {
        if (*index + 1 == list->place_count || list->opens_up || joint_before(p, item, next) ||
            ir_has(tree, next, IR_DIRTY | IR_MOVED) ||
            ir_place(tree, next).from != place_at(p, list, *index + 1).from)
            break;
        ++*index;
    }
    ir_write_source(&p->writer, (IrSpan){from, place_at(p, list, *index).from}, list->shift);
    list->next_place = IR_MAX(list->next_place, *index + 1);
    if (!list->is_tight) ir_gap_follow(p, list, *index);
    return item;
}

/* The ends of the list. */

static bool wants_last_separator(const IrPrinter *p, const IrListState *list, bool had) {
    if (!list->previous || !list->token.length) return false;
    IrLastSeparator (*rule)(const IrTree *, IrId) = p->writer.language->last_separator;
    IrLastSeparator wanted = rule ? rule(p->tree, list->previous) : IR_LAST_AS_WRITTEN;
    return wanted == IR_LAST_ALWAYS || (wanted == IR_LAST_AS_WRITTEN && had);
}

static void end_with_source(IrPrinter *p, IrListState *list) {
    uint32_t end = place_at(p, list, list->place_count - 1).to;
    IrSpan separator = separator_after(p, list, end), tail = {end, list->region.to};
    bool had = separator.to > end && separator.to <= tail.to,
         wanted = wants_last_separator(p, list, had);
    if (!list->previous || ir_place(p->tree, list->previous).to != end || wanted != had ||
        (list->is_lines && !keeps_apart(p, list, list->previous, end))) {
        if (list->previous) ir_gap_close_item(p, list, wanted, true);
        ir_gap_pass_places(p, list, list->place_count);
        tail.from = ir_trail_end(p->tree, had              ? separator.to
                                          : list->is_lines ? ir_past_semicolon(p->tree, end)
                                                           : end);
        IrSpan space = space_from(p, tail.from);
        bool is_needless = list->owner == p->root
                               ? ir_writer_at_line_start(&p->writer)
                               : space.to >= tail.to &&
                                     (list->token.length || !ir_count_line_ends(p->tree, space));
        if (!list->started && is_needless) tail.from = space.to;
    }
    ir_write_source(&p->writer, tail, list->shift);
}

/* The pretty format also keeps the comments after the last item. */
static void write_last_comments(IrPrinter *p, IrListState *list) {
    const IrTree *tree = p->tree;
    IrSpan own = ir_node(tree, list->owner)->span, rest = own;
    if (list->previous && ir_next_child(tree, list->previous)) return; /* they lead up to that */
    uint32_t end = list->previous ? place_of(p, list->previous).to : 0;
    if (end) rest.from = ir_trail_end(tree, separator_after(p, list, end).to);
    bool is_block = list->is_lines && list->op->indent.length && list->owner != p->root;
    if (end && is_block)
        rest.to = ir_block_end(tree, (IrSpan){ir_place(tree, list->previous).from, rest.from});
    else if (end && list->is_lines && list->owner != p->root) return;
    else if (end) rest.to = ir_skip_forward(tree, rest.from);
    else if (list->previous || ir_type(tree, list->owner)->chain_count > 1) return;
    const IrTrivia *trivia;
    if (rest.from < own.from || rest.to > own.to ||
        (rest.to == own.to && end && !is_block && list->owner != p->root))
        return;
    IR_EACH_TRIVIA (trivia, tree, rest) {
        if (!ir_is_comment(trivia)) continue;
        ir_gap_write_layout(p, list, (IrSpan){}, blank_lines_from(p, rest.from));
        ir_write_comment(&p->writer, trivia);
        rest.from = trivia->span.to;
    }
}

/* What closes the list starts a line, less the blanks that the snippet has before it. */
static void end_spread(IrPrinter *p, IrListState *list) {
    ir_gap_close_item(p, list, wants_last_separator(p, list, ir_list_had_last_separator(p, list)),
                      true);
    ir_write_newlines(&p->writer, 1, list->outer_indent);
    for (uint32_t i = ir_vec_last(&p->frames).next_piece;
         i < p->pieces.count && p->pieces.items[i].kind == IR_PIECE_SOURCE; i++) {
        IrSpan *span = &p->pieces.items[i].span;
        span->from = IR_MIN(space_from(p, span->from).to, span->to);
        if (span->from < span->to) break;
    }
}

static void end_list(IrPrinter *p, IrListState *list) {
    if (list->is_tight) {
        p->writer.tight = true;
    } else if (list->is_spread) {
        end_spread(p, list);
    } else if (list->place_count) {
        end_with_source(p, list);
    } else if (list->is_soft) {
        if (list->previous) ir_gap_close_item(p, list, wants_last_separator(p, list, false), true);
        if (!keeps_layout(p) && takes_outer_comments(list) && place_of(p, list->owner).from)
            write_last_comments(p, list);
        if (list->owner == p->root && p->is_file && keeps_layout(p))
            ir_write_newlines(&p->writer, 1, 0);
    }
    p->places.count = list->first_place;
    p->lists.count--;
}

static bool is_at_home(const IrPrinter *p, const IrListState *list, IrId item) {
    return list->place_count && native_index(p, list, ir_node(p->tree, item)->span.from) != FOREIGN;
}

IrId ir_list_step(IrPrinter *p) {
    IrListState *list = &ir_vec_last(&p->lists);
    IrId item = list->item;
    list->has_tail = list->is_lines && ir_has(p->tree, list->previous, IR_MOVED) &&
                     !is_at_home(p, list, list->previous) &&
                     ir_lines_write_tail(p, list->previous, indentation(p, list));
    if (item == list->stop) {
        end_list(p, list);
        return 0;
    }
    uint32_t index =
        list->place_count ? native_index(p, list, ir_place(p->tree, item).from) : FOREIGN;
    p->writer.tight |= list->is_tight;
    ir_gap_write(p, list, item, index);
    p->writer.tight |= list->is_tight;
    if (index != FOREIGN) item = copy_run(p, list, item, &index);
    p->writer.tight |= list->is_tight;
    list->previous = item;
    list->item = ir_next(p->tree, item);
    return item;
}

/* If the items were a whole list in brackets elsewhere, all that stood between those
 * comes along. */
static bool take_filling(IrPrinter *p, IrListState *list, const IrPiece *piece) {
    const IrTree *tree = p->tree;
    const char *text = ir_text_base(tree);
    IrExtra extra = *ir_extra(tree, list->owner);
    if (!extra.filling.from || extra.filled_field != piece->field || !list->region.from ||
        list->is_tight)
        return false;
    IrSpan region = {ir_skip_back(tree, extra.filling.from),
                     ir_skip_forward(tree, separator_after(p, list, extra.filling.to).to)};
    if (!ir_is_one_of(text[region.from - 1], "([{") || !ir_is_one_of(text[region.to], ")]}") ||
        !ir_is_one_of(text[list->region.from - 1], "([{") || ir_has_comment(tree, list->region))
        return false;
    uint32_t end = extra.filling.from;
    for (IrId item = list->item; item != list->stop && end; item = ir_next(tree, item)) {
        IrSpan place = ir_place(tree, item);
        const char *joint = joint_before(p, ir_prev(tree, item), item);
        bool follows = item == list->item
                           ? place.from == end
                           : gap_holds(p, (IrSpan){end, place.from},
                                       joint ? trimmed(ir_text(joint)) : list->token);
        ir_vec_push(&p->places, place);
        end = follows ? place.to : 0;
    }
    if (end != extra.filling.to) {
        p->places.count = list->first_place;
        return false;
    }
    list->region = region;
    list->shift = ir_writer_shift(&p->writer, region.from - 1, ir_writer_indentation(&p->writer));
    if (list->item == list->stop) ir_write_source(&p->writer, region, list->shift);
    return true;
}

static void begin_with_source(IrPrinter *p, IrListState *list) {
    IrSpan lead = {list->region.from, place_at(p, list, 0).from};
    uint32_t end = list->owner == p->root ? header_end(p, lead) : ir_trail_end(p->tree, lead.from);
    end = IR_MIN(end, lead.to);
    ir_write_source(&p->writer, (IrSpan){lead.from, end}, list->shift);
    list->head_space = space_from(p, end);
    list->head_space.to = IR_MIN(list->head_space.to, lead.to);
    if (list->is_lines) {
        bool is_on_header = list->op->indent.length && list->region.from < lead.to &&
                            !ir_line_ends_at(p->tree, lead.from);
        list->opens_up = is_on_header && ir_lines_must_open(p, list);
        list->indent_at = is_on_header ? 0 : lead.to;
        if (list->op->indent.length && !is_on_header) ir_lines_write_header_comment(p, list);
        return;
    }
    if (is_unbracketed(p, list)) return;
    if (list->place_count > 1) ir_gap_follow(p, list, 1);
    if (list->place_count == 1 || starts_own_line(p, list, 0))
        list->breaks = starts_own_line(p, list, 0);
    if (starts_own_line(p, list, 0)) list->indent_at = lead.to;
}

static void begin_spread(IrPrinter *p, IrListState *list) {
    ir_unwrite_layout(&p->writer);
    list->is_spread = list->breaks = list->opens_up = true;
    list->is_inline = false;
    list->outer_indent = ir_writer_indentation(&p->writer);
    list->indent = ir_writer_deeper(&p->writer, list->outer_indent, ir_text("  "), true);
}

void ir_list_begin(IrPrinter *p, const IrFrame *frame, const IrPiece *piece) {
    IrText separator = piece->op->separator;
    const IrField *field = &ir_type(p->tree, frame->node)->fields[piece->field];
    IrListState list = {.owner = frame->node,
                        .item = piece->node,
                        .stop = piece->stop,
                        .op = piece->op,
                        .token = trimmed(separator),
                        .is_soft = frame->template->soft,
                        .is_inline = piece->is_inline,
                        .on_lines = memchr(separator.data, '\n', separator.length),
                        .region = piece->span,
                        .shift = frame->shift,
                        .first_place = p->places.count};
    list.is_tight = list.is_soft && (field->options & IR_TIGHT);
    list.breaks = list.on_lines && !list.is_inline;
    list.is_lines = list.breaks && !list.token.length && p->writer.language->line_based;
    IrText blanks = list.is_soft && !list.on_lines ? ir_text("  ") : piece->op->indent;
    list.indent = ir_writer_deeper(&p->writer, frame->indent, blanks, list.is_soft);

    bool is_filled = take_filling(p, &list, piece);
    if (!is_filled && ir_list_spreads(p, &list)) begin_spread(p, &list);
    else if (!is_filled)
        for (IrId mark = piece->old; mark != piece->old_stop; mark = ir_next(p->tree, mark))
            ir_vec_push(&p->places, ir_node(p->tree, mark)->span);
    list.place_count = p->places.count - list.first_place;
    if (list.place_count && !list.is_tight) begin_with_source(p, &list);
    else if (list.owner == p->root && list.breaks && list.is_soft &&
             !ir_writer_at_line_start(&p->writer) && p->is_file)
        ir_write_newlines(&p->writer, 1, 0);
    ir_vec_push(&p->lists, list);
}
