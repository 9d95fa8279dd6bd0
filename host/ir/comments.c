#include "ir/comments.h"

#include "base/scan.h"
#include "ir/copy.h"
#include "ir/edit.h"
#include "ir/language.h"
#include "ir/layout.h"
#include "ir/trivia.h"

static IrComment describe(const IrLanguage *language, IrText text) {
    const char *const *block = language->block_comment;
    IrComment comment = {.text = text, .block = block[0] && ir_text_starts(text, block[0])};
    const char *start = comment.block ? block[0] : language->line_comment;
    size_t opener = start && ir_text_starts(text, start) ? strlen(start) : 0;
    comment.text.data += opener;
    comment.text.length -= opener + (comment.block ? strlen(block[1]) : 0);
    return comment;
}

bool ir_comment_is_removed(const IrTree *tree, IrId id, const IrTrivia *trivia) {
    return trivia->removed || (trivia->removed_from_copies && ir_is_copied(tree, id));
}

static void add_written(IrTree *tree, IrId id, IrSpan span, bool trailing, IrComments *out) {
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, tree, span) {
        if (!ir_is_comment(trivia) || ir_comment_is_removed(tree, id, trivia)) continue;
        IrComment comment = describe(ir_language_of(tree, id), ir_span_text(tree, trivia->span));
        comment.span = trivia->span;
        comment.trailing = trailing;
        comment.index = (uint32_t)(trivia - tree->trivia.items);
        ir_vec_push(out, comment);
    }
}

static void add_added(IrTree *tree, IrId id, bool trailing, IrComments *out) {
    uint32_t first = out->count;
    for (uint32_t number = ir_extra(tree, id)->comments; number;) {
        IrAddedComment added = tree->added_comments.items[number - 1];
        if (added.text && added.trailing == trailing) {
            IrComment comment = describe(ir_language_of(tree, id), ir_atom_text(tree, added.text));
            comment.trailing = trailing;
            comment.index = number - 1;
            ir_vec_push(out, comment);
        }
        number = added.earlier;
    }
    /* The chain starts with the last. */
    for (uint32_t end = out->count; first + 1 < end; first++) {
        IrComment later = out->items[first];
        out->items[first] = out->items[--end];
        out->items[end] = later;
    }
}

void ir_comments_of(IrTree *tree, IrId id, IrComments *out) {
    IrId parent = ir_parent(tree, id);
    IrSpan place = parent ? ir_place(tree, id) : (IrSpan){};
    IrSpan outer = ir_parent(tree, parent) ? ir_own_text(tree, parent) : (IrSpan){};
    bool has_line = ir_language_of(tree, id)->line_based && ir_is_statement(tree, id);
    if (place.from && place.from != outer.from)
        add_written(tree, id,
                    (IrSpan){(has_line ? ir_lines_lead_start : ir_lead_start)(tree, place.from),
                             place.from},
                    false, out);
    add_added(tree, id, false, out);
    add_added(tree, id, true, out);
    if (!place.to || (place.to == outer.to && !ir_is_statement(tree, id))) return;
    uint32_t next = ir_skip_forward(tree, place.to);
    bool separated = ir_in_list(tree, id) && ir_text_base(tree)[next] == ',';
    add_written(tree, id, (IrSpan){place.to, ir_trail_end(tree, separated ? next + 1 : place.to)},
                true, out);
}

void ir_comments_within(IrTree *tree, IrId id, IrComments *out) {
    IrSpan span = ir_node(tree, id)->span;
    if (span.from && id == tree->root) span = ir_sources_find(&tree->sources, span.from)->span;
    add_written(tree, id, span, false, out);
}

static void note_change(IrTree *tree, IrId id) {
    ir_touch(tree, id);
    if (!ir_has(tree, id, IR_DRAFT)) ir_vec_push(&tree->changes, (IrChange){.parent = id});
}

static void attach(IrTree *tree, IrId id, IrText whole, bool trailing) {
    /* The statement may have to leave a line that it shares, which is its list's concern. */
    if (ir_language_of(tree, id)->line_based && ir_in_list(tree, id))
        ir_layout_remember(tree, ir_parent(tree, id), ir_field_of(tree, id)->holder);
    IrExtra *extra = ir_extra_for_writing(tree, id);
    ir_vec_push(&tree->added_comments,
                (IrAddedComment){ir_string(tree, whole), trailing, extra->comments});
    extra->comments = tree->added_comments.count;
    note_change(tree, id);
}

/* The length of the line end that `at` starts with, U+2028 and U+2029 included; or 0. */
static size_t line_end_length(IrText rest) {
    if (ir_text_starts(rest, "\r\n")) return 2;
    if (ir_text_starts(rest, "\xE2\x80\xA8") || ir_text_starts(rest, "\xE2\x80\xA9")) return 3;
    return ir_is_line_end(rest.data[0]);
}

/* Each line becomes a comment of its own, unless a block may span lines here. */
static void spell(IrTree *tree, IrId id, IrText text, bool block, bool trailing) {
    const IrLanguage *language = ir_language_of(tree, id);
    const char *closer = block ? language->block_comment[1] : "";
    bool spans_lines = block && ir_is_statement(tree, id);
    IrBuffer out = {};
    size_t at = 0;
    do {
        out.length = 0;
        ir_buffer_string(&out, block ? language->block_comment[0] : language->line_comment);
        for (; at < text.length; at++) {
            IrText rest = {text.data + at, text.length - at};
            if (!spans_lines && line_end_length(rest)) {
                at += line_end_length(rest);
                break;
            }
            ir_buffer_char(&out, (char)(rest.data[0] ? rest.data[0] : ' '));
            if (block && ir_text_starts(rest, closer)) ir_buffer_char(&out, ' ');
        }
        ir_buffer_string(&out, closer);
        attach(tree, id, ir_buffer_view(&out), trailing);
    } while (at < text.length);
    ir_buffer_free(&out);
}

/* Whether a line may end next to `id` without changing what is meant. */
static bool takes_line_comment(const IrTree *tree, IrId id, bool trailing) {
    const IrType *type = ir_type(tree, id);
    if (ir_is_statement(tree, id) || id == tree->root) return true;
    return !trailing && ir_in_list(tree, id) && !type->schema->language->line_based &&
           !(type->categories & type->schema->expression);
}

bool ir_comment_add(IrTree *tree, IrId id, IrText text, bool block, bool trailing, IrError *error) {
    const IrLanguage *language = ir_language_of(tree, id);
    if (!language->line_comment)
        return ir_fail(error, ir_location(tree, id), "%s has no comments", language->name);
    if (id == tree->root) {
        IrId first = ir_first_child(tree, id);
        if (first) id = trailing && ir_in_list(tree, first) ? ir_last(tree, first) : first;
    }
    if (language->block_comment[0]) {
        block = block || !takes_line_comment(tree, id, trailing);
    } else {
        block = false;
        while (ir_parent(tree, id) && ir_parent(tree, id) != tree->root &&
               !takes_line_comment(tree, id, trailing))
            id = ir_parent(tree, id);
    }
    spell(tree, id, text, block, trailing);
    return true;
}

void ir_comment_adopt(IrTree *tree, IrId id, const IrTrivia *trivia, bool trailing) {
    IrComment comment = describe(ir_language_of(tree, id), ir_span_text(tree, trivia->span));
    IrError unused;
    ir_comment_add(tree, id, comment.text, comment.block, trailing, &unused);
}

void ir_comments_settle(IrTree *tree, IrId id) {
    if (!ir_extra(tree, id)->comments || ir_language_of(tree, id)->block_comment[0] ||
        !ir_parent(tree, id))
        return;
    IrComments added = {};
    IrError unused;
    add_added(tree, id, false, &added);
    add_added(tree, id, true, &added);
    ir_extra_for_writing(tree, id)->comments = 0;
    for (uint32_t i = 0; i < added.count; i++)
        ir_comment_add(tree, id, added.items[i].text, false, added.items[i].trailing, &unused);
    ir_vec_free(&added);
}

void ir_comment_remove(IrTree *tree, IrId id, const IrComment *comment) {
    if (!comment->span.from) tree->added_comments.items[comment->index].text = IR_ABSENT;
    else if (ir_is_copied(tree, id)) tree->trivia.items[comment->index].removed_from_copies = true;
    else tree->trivia.items[comment->index].removed = true;
    note_change(tree, id);
}
