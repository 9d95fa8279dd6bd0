/* What stands between the items of a list.
 *
 * Between two items whose places were next to each other, the source is copied. Anywhere else the
 * gap is put together: the separator, the comments that trail the one item, those that deleted
 * items leave behind, line ends as the neighbours have them, and the comments that lead up to the
 * other. An item that is tied to the one before it (see IrLanguage.joint) has none of that.
 * An item is native if its place is one that this list had. */
#include "base/scan.h"
#include "ir/layout.h"
#include "ir/trivia.h"
#include "print/state.h"

enum { FOREIGN = UINT32_MAX, MOST_LINE_ENDS = 2 };

static IrSpan place_at(const IrPrinter *p, const IrListState *list, uint32_t index) {
    return p->places.items[list->first_place + index];
}

static bool keeps_layout(const IrPrinter *p) { return p->writer.format == IR_FORMAT_KEEP; }

static IrSpan place_of(const IrPrinter *p, IrId item) {
    return p->set || p->writer.format == IR_FORMAT_COMPACT ? (IrSpan){0} : ir_place(p->tree, item);
}

static uint32_t native_index(const IrPrinter *p, const IrListState *list, uint32_t from) {
    uint32_t low = 0, high = list->place_count;
    if (list->next_place < high && place_at(p, list, list->next_place).from == from)
        return list->next_place;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, at = place_at(p, list, middle).from;
        if (at == from) return middle;
        if (at < from) low = middle + 1;
        else high = middle;
    }
    return FOREIGN;
}

/* Reading the source. */

static IrSpan space_from(const IrPrinter *p, uint32_t at) {
    IrSpan space = {at, at};
    while (ir_is_space(ir_text_base(p->tree)[space.to])) space.to++;
    return space;
}

/* The separator that follows `at`, or an empty span at `at`. */
static IrSpan separator_after(const IrPrinter *p, const IrListState *list, uint32_t at) {
    if (!list->token.length) return (IrSpan){at, at};
    uint32_t next = ir_skip_forward(p->tree, at);
    bool found = !memcmp(ir_text_base(p->tree) + next, list->token.data, list->token.length);
    return found ? (IrSpan){next, next + (uint32_t)list->token.length} : (IrSpan){at, at};
}

static bool ends_line(const IrPrinter *p, uint32_t at) {
    uint32_t next = ir_skip_forward(p->tree, at);
    return !ir_text_base(p->tree)[next] || ir_count_line_ends(p->tree, (IrSpan){at, next});
}

static uint32_t last_comment_end(const IrPrinter *p, IrSpan span) {
    const IrTrivia *trivia;
    uint32_t end = 0;
    IR_EACH_TRIVIA (trivia, p->tree, span)
        if (ir_is_comment(trivia)) end = trivia->span.to;
    return end;
}

/* A file's header is the comments at its top that are pinned or stand apart from the first item. */
static uint32_t header_end(const IrPrinter *p, IrSpan lead) {
    const IrTrivia *trivia;
    uint32_t end = lead.from;
    IR_EACH_TRIVIA (trivia, p->tree, lead)
        if (trivia->pinned || ir_count_line_ends(p->tree, space_from(p, trivia->span.to)) > 1)
            end = trivia->span.to;
    return end;
}

static uint32_t lead_start(const IrPrinter *p, const IrListState *list, uint32_t index) {
    if (!index) return list->head_space.to;
    uint32_t start = ir_lead_start(p->tree, place_at(p, list, index).from);
    if (!list->is_lines) return start;
    return ir_past_semicolon(p->tree, IR_MAX(start, place_at(p, list, index - 1).to));
}

/* Whether a line end would end the statement, for all that the list can tell. */
static bool is_unbracketed(const IrPrinter *p, const IrListState *list) {
    return list->is_inline && p->writer.language->line_based;
}

/* Whether the source has `token` in `gap`, and no other. */
static bool gap_holds(const IrPrinter *p, IrSpan gap, IrText token) {
    if (!token.length && gap.from == gap.to) return true;
    uint32_t next = ir_skip_forward(p->tree, gap.from);
    return !memcmp(ir_text_base(p->tree) + next, token.data, token.length) &&
           ir_skip_forward(p->tree, next + (uint32_t)token.length) == gap.to;
}

static IrText trimmed(IrText text) {
    while (text.length && ir_is_space(text.data[text.length - 1])) text.length--;
    while (text.length && ir_is_space(text.data[0])) text.data++, text.length--;
    return text;
}

static const char *joint_before(const IrPrinter *p, IrId previous, IrId item) {
    const IrLanguage *language = p->writer.language;
    return previous && language->joint ? language->joint(p->tree, previous, item) : NULL;
}

/* Layout. */

static IrAtom indentation(IrPrinter *p, const IrListState *list) {
    return list->indent_at ? ir_writer_shifted(&p->writer, list->shift, list->indent_at)
                           : list->indent;
}

/* The first item of a list with no bracket may only be starting the line of its owner. */
static bool starts_own_line(const IrPrinter *p, const IrListState *list, uint32_t index) {
    uint32_t from = place_at(p, list, index).from;
    return (list->on_lines || from > list->region.from) && ir_starts_line(p->tree, from);
}

/* Takes the layout around a native item as the model for new ones after it. */
static void follow(IrPrinter *p, IrListState *list, uint32_t index) {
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

/* The layout before an item or a comment. `own` is what it has in this list, or nowhere. */
static void write_layout(IrPrinter *p, IrListState *list, IrSpan own, uint32_t line_ends) {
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

/* What write_layout() takes as `own` for a place whose lead starts with `space`. */
static IrSpan own_space(const IrListState *list, uint32_t index, IrSpan space) {
    return index                                         ? space
           : list->started && !starts_with_comment(list) ? (IrSpan){0}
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

static uint32_t blank_lines_from(const IrPrinter *p, uint32_t at) {
    uint32_t count = ir_count_line_ends(p->tree, space_from(p, at));
    return IR_MIN(count, MOST_LINE_ENDS);
}

/* Prints what leads up to an item from elsewhere: its comments, with the line ends between them. */
static void write_foreign_lead(IrPrinter *p, IrListState *list, IrSpan lead) {
    const IrTrivia *trivia;
    write_layout(p, list, (IrSpan){0}, list->breaks ? blank_lines_from(p, lead.from) : 0);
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
    follow(p, list, index);
    if (comments_end) {
        write_layout(p, list, own_space(list, index, space), 0);
        ir_write_source(&p->writer, (IrSpan){space.to, comments_end}, list->shift);
        space = space_from(p, comments_end);
    }
    uint32_t line_ends = ir_count_line_ends(p->tree, space);
    list->owed = IR_MAX(list->owed, line_ends);
    if (ir_is_statement(p->tree, deleted)) {
        ir_vec_push(&p->dropped, trail);
    } else if (ir_has_comment(p->tree, trail)) {
        write_layout(p, list, (IrSpan){0}, 0);
        write_inline_comments(p, trail);
    }
}

/* Passes the places before `index`, and any that were deleted right after them. */
static void pass_places(IrPrinter *p, IrListState *list, uint32_t index) {
    for (; list->next_place < list->place_count; list->next_place++) {
        IrId left =
            ir_layout_vacated(p->tree, list->owner, place_at(p, list, list->next_place).from);
        bool deleted = left && !ir_parent(p->tree, left) && list->next_place != index;
        if (!deleted && (index == FOREIGN || list->next_place >= index)) break;
        if (deleted && !list->is_tight) write_remains(p, list, list->next_place, left);
    }
}

/* A comment at either end of a list on one line might end a line where that changes the meaning. */
static bool takes_outer_comments(const IrListState *list) {
    return (list->on_lines && !list->is_inline) || list->is_spread;
}

static bool takes_inner_comments(const IrPrinter *p, const IrListState *list) {
    return keeps_layout(p) && !is_unbracketed(p, list);
}

static void write_separator(IrPrinter *p, const IrListState *list) {
    if (list->token.length && list->token.data > list->op->separator.data)
        ir_write_space(&p->writer);
    ir_write_token(&p->writer, list->token);
}

static void close_item(IrPrinter *p, IrListState *list, bool separated, bool is_last) {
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
    write_layout(p, list, was_joined ? (IrSpan){0} : own_space(list, index, space), 0);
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
        write_layout(p, list, own_space(list, index, space), 0);
        ir_write_source(&p->writer, (IrSpan){space.to, from}, list->shift);
        return;
    }
    bool is_on_header = list->is_lines && list->place_count && !list->indent_at && !list->opens_up;
    if (from && !is_on_header &&
        (takes_outer_comments(list) || (takes_inner_comments(p, list) && list->previous)))
        write_foreign_lead(p, list, (IrSpan){foreign_lead_start(p, list, from), from});
    else write_layout(p, list, (IrSpan){0}, 0);
}

/* Whether the source between two statements, once neighbours, can stand between them now. */
static bool keeps_apart(const IrPrinter *p, const IrListState *list, IrId item, uint32_t end) {
    if (!ir_line_ends_at(p->tree, end)) return ir_lines_may_join(p, list, item);
    return ir_past_semicolon(p->tree, end) == end || !p->writer.in_line_comment;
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
    const char *bar = list->is_soft && field->shared ? memchr(text.data, '|', text.length) : NULL;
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
    if (list->previous) close_item(p, list, true, false);
    pass_places(p, list, index);
    open_item(p, list, item, index);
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
    if (!list->is_tight) follow(p, list, *index);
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
        if (list->previous) close_item(p, list, wanted, true);
        pass_places(p, list, list->place_count);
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
        write_layout(p, list, (IrSpan){0}, blank_lines_from(p, rest.from));
        ir_write_comment(&p->writer, trivia);
        rest.from = trivia->span.to;
    }
}

/* What closes the list starts a line, less the blanks that the snippet has before it. */
static void end_spread(IrPrinter *p, IrListState *list) {
    close_item(p, list, wants_last_separator(p, list, ir_list_had_last_separator(p, list)), true);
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
        if (list->previous) close_item(p, list, wants_last_separator(p, list, false), true);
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
    const char *joint = joint_before(p, list->previous, item);
    if (joint) write_joint(p, list, item, ir_text(joint));
    else if (!copy_gap(p, list, item, index)) build_gap(p, list, item, index);
    p->writer.tight |= list->is_tight;
    if (index != FOREIGN) item = copy_run(p, list, item, &index);
    p->writer.tight |= list->is_tight;
    list->previous = item;
    list->item = ir_next(p->tree, item);
    return item;
}

/* If the items were a whole list in brackets elsewhere, all that stood between those comes along.
 */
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
    if (list->place_count > 1) follow(p, list, 1);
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
