/* What stands between the items of a list.
 *
 * Between two items whose places were next to each other, the source is copied. Anywhere else the
 * gap is put together: the separator, the comments that trail the one item, those that deleted
 * items leave behind, line ends as the neighbours have them, and the comments that lead up to the
 * other. An item that is tied to the one before it (see IrLanguage.joint) has none of that. */
#include "ir/layout.h"
#include "print/lists.h"

static uint32_t last_comment_end(const IrPrinter *p, IrSpan span) {
    const IrTrivia *trivia;
    uint32_t end = 0;
    IR_EACH_TRIVIA (trivia, p->tree, span)
        if (ir_is_comment(trivia)) end = trivia->span.to;
    return end;
}

/* Layout. */

void ir_gap_follow(IrPrinter *p, IrListState *list, uint32_t index) {
    if (list->is_lines || is_unbracketed(p, list)) return;
    IrSpan place = place_at(p, list, index);
    uint32_t before = index ? place_at(p, list, index - 1).to : 0;
    bool was_tied = before && list->token.length && separator_after(p, list, before).to == before;
    if (was_tied) return;
    bool starts_line = starts_own_line(p, list, index);
    if (starts_line) list->indent_at = place.from;
    list->breaks = list->on_lines && !list->token.length ? ends_line(p, place.to) : starts_line;
}

/* If so, `head_space` is the comment's, which need not be indented as its block is. */
static bool starts_with_comment(const IrListState *list) {
    return list->is_lines && list->indent_at > list->head_space.to;
}

void ir_gap_write_layout(IrPrinter *p, IrListState *list, IrSpan own, uint32_t line_ends) {
    IrWriter *w = &p->writer;
    uint32_t own_ends = ir_count_line_ends(p->tree, own);
    line_ends = IR_MAX(IR_MAX(line_ends, list->owed), own.from ? own_ends : list->breaks);
    if (list->is_lines) line_ends = list->started ? IR_MAX(line_ends, 1) : 1;
    if (!list->started && starts_with_comment(list) && own.from != list->head_space.from)
        ir_write_newlines(w, ir_count_line_ends(p->tree, list->head_space), indentation(p, list));
    else if (!list->started && !list->opens_up) ir_write_source(w, list->head_space, list->shift);
    else if (own.from && own_ends == line_ends && (own_ends || !w->in_line_comment))
        ir_write_source(w, own, list->shift);
    else if (line_ends || w->in_line_comment)
        ir_write_newlines(w, IR_MAX(line_ends, 1), indentation(p, list));
    else if (w->format == IR_FORMAT_COMPACT && ir_text_is(list->op->separator, " "))
        ir_write_token(w, ir_text(" "));
    else if (list->token.length < list->op->separator.length) ir_write_space(w);
    list->started = true;
    list->owed = 0;
}

/* What ir_gap_write_layout() takes as `own` for a place whose lead starts with `space`. */
static IrSpan own_space(const IrListState *list, uint32_t index, IrSpan space) {
    return index                                         ? space
           : list->started && !starts_with_comment(list) ? (IrSpan){}
                                                         : list->head_space;
}

/* Prints the comments in `span`, each after a space. */
static void write_inline_comments(IrPrinter *p, IrSpan span) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, p->tree, span) {
        if (!ir_is_comment(trivia)) continue;
        ir_write_space(&p->writer);
        ir_write_comment(&p->writer, trivia);
    }
}

/* Prints what leads up to an item from elsewhere: its comments, with the line ends between them. */
static void write_foreign_lead(IrPrinter *p, IrListState *list, IrSpan lead) {
    const IrTrivia *trivia;
    ir_gap_write_layout(p, list, (IrSpan){}, list->breaks ? blank_lines_from(p, lead.from) : 0);
    IR_EACH_TRIVIA (trivia, p->tree, lead) {
        if (!ir_is_comment(trivia)) continue;
        ir_write_comment(&p->writer, trivia);
        uint32_t line_ends = blank_lines_from(p, trivia->span.to);
        if (line_ends) ir_write_newlines(&p->writer, line_ends, indentation(p, list));
        else ir_write_space(&p->writer);
    }
}

/* Items. */

/* A deleted item leaves the comments before it. Those after it go with it if it is a statement. */
static void write_remains(IrPrinter *p, IrListState *list, uint32_t index, IrId deleted) {
    IrSpan place = place_at(p, list, index), lead = {lead_start(p, list, index), place.from};
    IrSpan space = space_from(p, lead.from),
           trail = {place.to, separator_after(p, list, place.to).to};
    trail.to = ir_trail_end(p->tree, trail.to);
    if (is_unbracketed(p, list)) trail.to = IR_MIN(trail.to, list->region.to);
    uint32_t comments_end = last_comment_end(p, lead);
    ir_gap_follow(p, list, index);
    if (comments_end) {
        ir_gap_write_layout(p, list, own_space(list, index, space), 0);
        ir_write_source(&p->writer, (IrSpan){space.to, comments_end}, list->shift);
        space = space_from(p, comments_end);
    }
    uint32_t line_ends = ir_count_line_ends(p->tree, space);
    list->owed = IR_MAX(list->owed, line_ends);
    if (ir_is_statement(p->tree, deleted)) {
        ir_vec_push(&p->dropped, trail);
    } else if (ir_has_comment(p->tree, trail)) {
        ir_gap_write_layout(p, list, (IrSpan){}, 0);
        write_inline_comments(p, trail);
    }
}

void ir_gap_pass_places(IrPrinter *p, IrListState *list, uint32_t index) {
    for (; list->next_place < list->place_count; list->next_place++) {
        IrId left =
            ir_layout_vacated(p->tree, list->owner, place_at(p, list, list->next_place).from);
        bool deleted = left && !ir_parent(p->tree, left) && list->next_place != index;
        if (!deleted && (index == FOREIGN || list->next_place >= index)) break;
        if (deleted && !list->is_tight) write_remains(p, list, list->next_place, left);
    }
}

static bool takes_inner_comments(const IrPrinter *p, const IrListState *list) {
    return keeps_layout(p) && !is_unbracketed(p, list);
}

static void write_separator(IrPrinter *p, const IrListState *list) {
    if (list->token.length && list->token.data > list->op->separator.data)
        ir_write_space(&p->writer);
    ir_write_token(&p->writer, list->token);
}

void ir_gap_close_item(IrPrinter *p, IrListState *list, bool separated, bool is_last) {
    uint32_t end = place_of(p, list->previous).to;
    bool is_native = end >= list->region.from && end <= list->region.to;
    bool has_comments =
        takes_outer_comments(list) || (takes_inner_comments(p, list) && (is_native || !is_last)) ||
        (list->place_count && is_native && end < place_at(p, list, list->place_count - 1).to);
    if (!end || !has_comments ||
        (list->has_tail && end == ir_node(p->tree, list->previous)->span.to)) {
        if (separated) write_separator(p, list);
        return;
    }
    IrSpan separator = separator_after(p, list, end);
    if (separator.to == end && list->token.length && !ends_line(p, end))
        separator.from = separator.to = ir_skip_forward(p->tree, end);
    write_inline_comments(p, (IrSpan){end, separator.from});
    if (separated) write_separator(p, list);
    IrSpan trail = {separator.to, ir_trail_end(p->tree, separator.to)};
    bool is_verbatim = !list->is_lines || ir_past_semicolon(p->tree, end) == end;
    if (keeps_layout(p) && is_verbatim) ir_write_source(&p->writer, trail, list->shift);
    else write_inline_comments(p, trail);
}

/* A native statement that followed a `;` does so again if it can. */
static void open_line(IrPrinter *p, IrListState *list, IrId item, uint32_t index) {
    IrSpan lead = {lead_start(p, list, index), place_at(p, list, index).from};
    bool was_joined = index && !ir_line_ends_at(p->tree, place_at(p, list, index - 1).to);
    if (was_joined && !list->owed && ir_lines_may_join(p, list, item)) {
        ir_write_token(&p->writer, ir_text(";"));
        ir_write_space(&p->writer);
        return;
    }
    IrSpan space = space_from(p, lead.from);
    ir_gap_write_layout(p, list, was_joined ? (IrSpan){} : own_space(list, index, space), 0);
    if (ir_has_comment(p->tree, lead))
        ir_write_source(&p->writer, (IrSpan){space.to, lead.to}, list->shift);
}

/* Comments that are indented more than an item end the block before it. If that block's text stops
 * short of them, nothing else will print them in the pretty format. */
static uint32_t foreign_lead_start(const IrPrinter *p, const IrListState *list, uint32_t from) {
    uint32_t start = ir_lead_start(p->tree, from);
    if (!list->is_lines) return start;
    bool is_left = !keeps_layout(p) && ir_node(p->tree, list->previous)->span.to <= start;
    return is_left ? ir_past_semicolon(p->tree, start) : ir_lines_lead_start(p->tree, from);
}

/* As a first decorator does. What leads up to it is the statement's. */
static bool starts_its_statement(const IrPrinter *p, const IrListState *list, uint32_t from) {
    return from == ir_node(p->tree, list->owner)->span.from && ir_in_list(p->tree, list->owner) &&
           ir_is_statement(p->tree, list->owner);
}

static void open_item(IrPrinter *p, IrListState *list, IrId item, uint32_t index) {
    uint32_t from = place_of(p, item).from;
    if (index != FOREIGN && list->is_lines) {
        open_line(p, list, item, index);
        return;
    }
    if (index != FOREIGN) {
        IrSpan space = space_from(p, lead_start(p, list, index));
        space.to = IR_MIN(space.to, from);
        /* A continuation of the line must not come first. */
        if (!list->started && is_unbracketed(p, list) &&
            !ir_has_comment(p->tree, (IrSpan){space.to, from}))
            space.to = from;
        if (ir_starts_line(p->tree, from)) list->indent_at = from;
        ir_gap_write_layout(p, list, own_space(list, index, space), 0);
        ir_write_source(&p->writer, (IrSpan){space.to, from}, list->shift);
        return;
    }
    bool is_on_header = list->is_lines && list->place_count && !list->indent_at && !list->opens_up;
    if (from && !is_on_header && !starts_its_statement(p, list, from) &&
        (takes_outer_comments(list) || (takes_inner_comments(p, list) && list->previous)))
        write_foreign_lead(p, list, (IrSpan){foreign_lead_start(p, list, from), from});
    else ir_gap_write_layout(p, list, (IrSpan){}, 0);
}

/* Copies the source between the previous item and `item`, if their places are neighbours. */
static bool copy_gap(IrPrinter *p, IrListState *list, IrId item, uint32_t index) {
    if (!list->previous || !keeps_layout(p)) return false;
    IrSpan gap = {ir_place(p->tree, list->previous).to, ir_place(p->tree, item).from};
    if (!gap.from || gap.to < gap.from) return false;
    if (list->is_lines && !keeps_apart(p, list, item, gap.from)) return false;
    if (index != FOREIGN) {
        if (!index || place_at(p, list, index - 1).to != gap.from) return false;
        if (ir_field_of(p->tree, item)->shared && p->writer.language->joint &&
            !gap_holds(p, gap, list->token))
            return false;
        ir_write_source(&p->writer, gap, list->shift);
        return true;
    }
    if (list->is_tight || list->has_tail || !gap_holds(p, gap, list->token) ||
        (ir_count_line_ends(p->tree, gap) ? list->is_inline : list->is_spread))
        return false;
    ir_write_source(&p->writer, gap, ir_writer_shift(&p->writer, gap.to, indentation(p, list)));
    return true;
}

static void write_joint(IrPrinter *p, const IrListState *list, IrId item, IrText joint) {
    IrSpan gap = {ir_place(p->tree, list->previous).to, ir_place(p->tree, item).from};
    bool may_copy = keeps_layout(p) && gap.from && gap.to >= gap.from;
    if (may_copy && gap_holds(p, gap, trimmed(joint))) {
        ir_write_source(&p->writer, gap, list->shift);
    } else if (may_copy && list->token.length && ir_is_word(list->token.data[0]) &&
               gap_holds(p, gap, list->token) &&
               native_index(p, list, ir_place(p->tree, item).from) != FOREIGN) {
        IrSpan old = separator_after(p, list, gap.from); /* an operator that was changed */
        ir_write_source(&p->writer, (IrSpan){gap.from, old.from}, list->shift);
        ir_write_token(&p->writer, trimmed(joint));
        ir_write_source(&p->writer, (IrSpan){old.to, gap.to}, list->shift);
    } else {
        ir_write_token(&p->writer, joint);
    }
}

/* Separators that are text, with nothing to keep around them. */
static void write_plain_separator(IrPrinter *p, const IrListState *list, IrId item) {
    IrText text = list->op->separator;
    const IrField *field = ir_field_of(p->tree, item);
    const char *bar =
        list->is_soft && field->shared ? memchr(text.data, '|', text.length) : nullptr;
    if (bar && field->index != field->holder) text.length = (size_t)(bar - text.data);
    else if (bar) text = (IrText){bar + 1, text.length - (size_t)(bar + 1 - text.data)};
    for (const char *feed; (feed = memchr(text.data, '\n', text.length));) {
        ir_write_lines(&p->writer, (IrText){text.data, (size_t)(feed - text.data)});
        ir_write_newlines(&p->writer, 1, list->indent);
        text = (IrText){feed + 1, text.length - (size_t)(feed + 1 - text.data)};
    }
    ir_write_lines(&p->writer, text);
}

static void build_gap(IrPrinter *p, IrListState *list, IrId item, uint32_t index) {
    if (list->is_tight || !list->is_soft) {
        if (list->previous) write_plain_separator(p, list, item);
        return;
    }
    if (list->previous) ir_gap_close_item(p, list, true, false);
    ir_gap_pass_places(p, list, index);
    open_item(p, list, item, index);
}

void ir_gap_write(IrPrinter *p, IrListState *list, IrId item, uint32_t index) {
    const char *joint = joint_before(p, list->previous, item);
    if (joint) write_joint(p, list, item, ir_text(joint));
    else if (!copy_gap(p, list, item, index)) build_gap(p, list, item, index);
}
