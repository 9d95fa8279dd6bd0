/* An edited node keeps all of its text that the edit did not concern.
 *
 * Its template is expanded twice: for its origin, and for it as it is now. The origin's pieces are
 * found in the source. Then the two rows are merged, in the order of the operations that gave them:
 * what is in both is copied, what is only in the old is left out, and what is only in the new is
 * printed. The source between two pieces goes with the layout there, or else with the
 * later piece. */
#include "base/scan.h"
#include "ir/trivia.h"
#include "print/state.h"

typedef struct {
    IrPrinter *printer;
    IrSpan own;
    uint32_t first_old, first_new, end_new; /* in the printer's pieces */
    uint32_t done;                          /* source that is copied or left out */
} Aligner;

static IrPiece *piece_at(const Aligner *a, uint32_t index) {
    return &a->printer->pieces.items[index];
}
static bool is_layout(const IrPiece *piece) { return piece->kind <= IR_PIECE_NEWLINE; }

static uint32_t next_child_start(const Aligner *a, uint32_t index) {
    for (; index < a->first_new; index++) {
        const IrPiece *piece = piece_at(a, index);
        if (piece->kind >= IR_PIECE_CHILD && piece->node)
            return ir_node(a->printer->tree, piece->node)->span.from;
    }
    return a->own.to;
}

/* Where `token` is, from `at` on and before `limit`; an empty span at `at` if it is not there. */
static IrSpan find_token(const IrTree *tree, IrText token, uint32_t at, uint32_t limit) {
    const char *text = ir_text_base(tree);
    for (uint32_t next = at; next + token.length <= limit; next++) {
        if (next > at || memcmp(text + next, token.data, token.length) != 0 ||
            ir_has_comment(tree, (IrSpan){at, at + 1}))
            next = ir_skip_forward(tree, next);
        if (next + token.length <= limit && !memcmp(text + next, token.data, token.length))
            return (IrSpan){next, next + (uint32_t)token.length};
    }
    return (IrSpan){at, at};
}

static IrSpan span_of_items(const IrTree *tree, const IrPiece *piece) {
    IrId last = piece->node;
    if (piece->kind == IR_PIECE_LIST)
        last = piece->stop ? ir_prev(tree, piece->stop)
                           : ir_last(tree, ir_slots(tree, ir_parent(tree, last))[piece->field]);
    return (IrSpan){ir_node(tree, piece->node)->span.from, ir_node(tree, last)->span.to};
}

/* The nearest old piece that is not layout, or null. */
static const IrPiece *neighbour(const Aligner *a, uint32_t index, int direction) {
    while ((index += (uint32_t)direction) + 1 > a->first_old && index < a->first_new)
        if (!is_layout(piece_at(a, index))) return piece_at(a, index);
    return nullptr;
}

static bool is_bracket(const IrPiece *piece, const char *brackets) {
    return piece->kind == IR_PIECE_TEXT && ir_is_one_of(piece->op->text.data[0], brackets);
}

/* With no bracket to end it, a block has the comments that are indented as it is. */
static void take_last_comments(const Aligner *a, IrPiece *list) {
    const IrTree *tree = a->printer->tree;
    uint32_t end = list->op->indent.length ? ir_block_end(tree, span_of_items(tree, list))
                                           : ir_trail_end(tree, list->span.to);
    list->span.to = IR_MIN(end, a->own.to);
}

/* A list looks after all the source between its brackets, and before it if it has its own lines. */
static void widen_list(const Aligner *a, uint32_t index) {
    IrPiece *list = piece_at(a, index);
    const IrPiece *before = neighbour(a, index, -1), *after = neighbour(a, index, 1);
    bool opened = !before || is_bracket(before, "([{<");
    bool on_lines = memchr(list->op->separator.data, '\n', list->op->separator.length);
    if (opened || (on_lines && before->kind != IR_PIECE_LIST))
        list->span.from = before ? before->span.to : a->own.from;
    if (after ? opened && is_bracket(after, ")]}>") : list->node || opened)
        list->span.to = after ? after->span.from : a->own.to;
    else if (on_lines && list->node && a->printer->writer.language->line_based)
        take_last_comments(a, list);
}

static void locate(const Aligner *a) {
    uint32_t at = a->own.from;
    for (uint32_t i = a->first_old; i < a->first_new; i++) {
        IrPiece *piece = piece_at(a, i);
        if (piece->kind == IR_PIECE_TEXT || piece->kind == IR_PIECE_VALUE)
            piece->span = find_token(a->printer->tree, ir_piece_text(a->printer, piece), at,
                                     next_child_start(a, i));
        else piece->span = piece->node ? span_of_items(a->printer->tree, piece) : (IrSpan){at, at};
        at = piece->span.to;
    }
    for (uint32_t i = a->first_old; i < a->first_new; i++)
        if (piece_at(a, i)->kind == IR_PIECE_LIST) widen_list(a, i);
    for (uint32_t i = a->first_old; i < a->first_new; i++) {
        const IrPiece *next = neighbour(a, i, 1);
        if (is_layout(piece_at(a, i))) piece_at(a, i)->span.to = next ? next->span.from : a->own.to;
    }
}

static void copy_to(Aligner *a, uint32_t to) {
    if (to > a->done)
        ir_vec_push(&a->printer->pieces, (IrPiece){IR_PIECE_SOURCE, .span = {a->done, to}});
    a->done = IR_MAX(a->done, to);
}

static bool same_value(IrPrinter *printer, const IrPiece *old, const IrPiece *new) {
    if (!old->computed) return old->value == new->value;
    IrAtom before = ir_string(printer->tree, ir_piece_text(printer, old));
    return ir_text_equals(ir_atom_text(printer->tree, before), ir_piece_text(printer, new));
}

/* Whether the source spells a value in some other way, so that it cannot be taken out. */
static bool is_lost(IrPrinter *printer, const IrPiece *old) {
    return old->kind == IR_PIECE_VALUE && old->span.from == old->span.to &&
           ir_piece_text(printer, old).length;
}

static bool merge_pair(Aligner *a, IrPiece old, IrPiece new) {
    bool kept = old.kind <= IR_PIECE_TEXT ||
                (old.kind == IR_PIECE_VALUE && same_value(a->printer, &old, &new)) ||
                (old.kind == IR_PIECE_LIST && !old.node && !new.node);
    if (kept) {
        copy_to(a, old.span.to);
        return true;
    }
    if (is_lost(a->printer, &old)) return false;
    copy_to(a, old.span.from);
    if (old.kind == IR_PIECE_LIST) {
        new.span = (IrSpan){IR_MIN(a->done, old.span.to), old.span.to};
        new.old = old.node;
        new.old_stop = old.stop;
    }
    ir_vec_push(&a->printer->pieces, new);
    a->done = IR_MAX(a->done, old.span.to);
    return true;
}

/* Comments in a list that was empty stay in front of the layout that its new items bring. */
static void keep_comments_in(Aligner *a, IrSpan span) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, a->printer->tree, span)
        if (ir_is_comment(trivia)) copy_to(a, trivia->span.to);
}

static bool merge(Aligner *a) {
    uint32_t old = a->first_old, new = a->first_new;
    while (old < a->first_new || new < a->end_new) {
        IrPiece left = old < a->first_new ? *piece_at(a, old) : (IrPiece){};
        IrPiece right = new < a->end_new ? *piece_at(a, new) : (IrPiece){};
        if (left.kind == IR_PIECE_LIST && !left.node) keep_comments_in(a, left.span);
        if (left.op == right.op) {
            if (!merge_pair(a, left, right)) return false;
            old++, new++;
        } else if (!right.op || (left.op && left.op < right.op)) {
            if (is_lost(a->printer, &left)) return false;
            a->done = IR_MAX(a->done, left.span.to);
            old++;
        } else {
            /* A comment that ends the node's last line stays on that line. */
            if (right.kind == IR_PIECE_NEWLINE && a->done == a->own.to &&
                a->printer->writer.language->line_based)
                copy_to(a, ir_trail_end(a->printer->tree, a->done));
            ir_vec_push(&a->printer->pieces, right);
            new++;
        }
    }
    copy_to(a, a->own.to);
    return true;
}

bool ir_align(IrPrinter *printer, const IrFrame *frame) {
    Aligner a = {printer, ir_own_text(printer->tree, frame->node), printer->pieces.count};
    a.done = a.own.from;
    bool aligned = ir_expand(printer, frame, ir_extra(printer->tree, frame->node)->origin);
    a.first_new = printer->pieces.count;
    aligned = aligned && ir_expand(printer, frame, frame->node);
    a.end_new = printer->pieces.count;
    if (aligned) locate(&a);
    uint32_t count = aligned && (aligned = merge(&a)) ? printer->pieces.count - a.end_new : 0;
    if (count) memmove(piece_at(&a, a.first_old), piece_at(&a, a.end_new), count * sizeof(IrPiece));
    printer->pieces.count = a.first_old + count;
    return aligned;
}
