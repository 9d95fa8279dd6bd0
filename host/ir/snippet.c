/* Building from a pattern: copy it, and put the captures in the copy's holes. */
#include "ir/comments.h"
#include "ir/copy.h"
#include "ir/language.h"
#include "ir/pattern.h"
#include "ir/trivia.h"
#include "ir/verify.h"

typedef struct {
    IrTree *tree;
    const IrPattern *pattern;
    const IrCaptures *captures;
    IrError *error;
} Builder;

const IrCapture *ir_capture_for(const IrCaptures *captures, const IrHole *hole, IrError *error) {
    const IrCapture *capture = ir_capture_named(captures, hole->name);
    if (capture && (hole->many || capture->value || capture->count == 1)) return capture;
    if (capture)
        ir_fail(error, (IrSpan){}, "$%.*s takes one node, not a list; $$$%.*s takes a list",
                IR_TEXT_ARGS(hole->name), IR_TEXT_ARGS(hole->name));
    else
        ir_fail(error, (IrSpan){}, "no value is given for %s%.*s", ir_hole_sigil(hole),
                IR_TEXT_ARGS(hole->name));
    return nullptr;
}

static IrId only_child(const IrTree *tree, IrId id) {
    IrId child = ir_first_child(tree, id);
    return child && !ir_next_child(tree, child) ? child : 0;
}

/* A copy of the hole `model` in which each `$NAME` is `name`; or 0. */
static IrId with_name(const Builder *b, IrId model, IrAtom name) {
    if (!ir_check_complete(b->tree, model, b->error)) return 0; /* as a member with no key is not */
    IrId copy = ir_instantiate(b->tree, model);
    for (IrId id = copy; id; id = ir_following(b->tree, copy, id, true))
        if (ir_name_of(b->tree, id) && !ir_set_value(b->tree, id, 0, name, b->error)) return 0;
    return copy;
}

/* A copy of the hole `model` with `item` inside it, as an expression inside a statement; or 0. */
static IrId around(const Builder *b, IrId model, IrId item) {
    IrTree *tree = b->tree;
    unsigned depth = 1;
    IrId inner = only_child(tree, model);
    for (; inner && !ir_fits(tree, ir_parent(tree, inner), ir_field_of(tree, inner), item); depth++)
        inner = only_child(tree, inner);
    if (!inner || !ir_check_complete(tree, model, b->error)) return 0;
    IrId copy = inner = ir_instantiate(tree, model);
    while (depth--) inner = only_child(tree, inner);
    /* From its template, a statement gets its terminator. */
    if (ir_is_statement(tree, copy)) ir_forget_text(tree, copy);
    return ir_replace(tree, inner, IR_ITEMS(item), b->error) ? copy : 0;
}

/* The field, of those that share the chain of `hole`, that takes `item`; or null. An item
 * from another node of this type stays in the field that it has there. */
static const IrField *field_for(const IrTree *tree, IrId hole, IrId item) {
    IrId parent = ir_parent(tree, hole);
    const IrField *own = ir_field_of(tree, hole);
    const IrType *type = ir_type(tree, parent);
    IrId home = ir_parent(tree, item);
    if (home && ir_type(tree, home) == type && ir_field_of(tree, item)->holder == own->holder)
        return ir_field_of(tree, item);
    if (ir_fits(tree, parent, own, item)) return own;
    for (unsigned i = 0; own->shared && i < type->field_count; i++)
        if (type->fields[i].holder == own->holder && ir_fits(tree, parent, &type->fields[i], item))
            return &type->fields[i];
    return nullptr;
}

static bool have_same_text(const IrTree *tree, IrId a, IrId b) {
    IrSpan x = ir_node(tree, a)->span, y = ir_node(tree, b)->span;
    return x.from && x.from == y.from && x.to == y.to;
}

/* `item`, or what means the same and fits the hole; or 0. */
static IrId fitted(const Builder *b, IrId model, IrId item) {
    IrTree *tree = b->tree;
    for (IrId id = item; id;) {
        if (field_for(tree, model, id)) return id;
        IrId wrapped = around(b, model, id);
        if (wrapped) return wrapped;
        if (ir_name_of(tree, id)) return with_name(b, model, ir_name_of(tree, id));
        IrId inner = only_child(tree, id);
        bool is_all_of_it =
            inner && (ir_is_whole_statement(tree, inner) || have_same_text(tree, id, inner));
        id = is_all_of_it ? ir_real(tree, inner) : 0;
    }
    ir_check_child(tree, ir_parent(tree, model), ir_field_of(tree, model), item, b->error);
    return 0;
}

static uint64_t key_of(const IrTree *tree, IrId item) {
    return ir_pair(1, ir_slots(tree, ir_real(tree, item))[0]);
}

/* The keys that a run in an IR_KEYED list gives way to: those that the snippet writes itself, and
 * those of a later run. */
static IrMap overriding_keys(const Builder *b, IrId model) {
    IrMap keys = {};
    bool is_later = false;
    IR_EACH (other, b->tree,
             ir_slots(b->tree, ir_parent(b->tree, model))[ir_node(b->tree, model)->field]) {
        const IrHole *hole = ir_hole(b->pattern, other);
        const IrCapture *run =
            hole && is_later ? ir_capture_named(b->captures, hole->name) : nullptr;
        if (!hole) ir_map_set(&keys, key_of(b->tree, other), true);
        for (uint32_t i = 0; run && i < run->count; i++)
            ir_map_set(&keys, key_of(b->tree, b->captures->nodes.items[run->start + i]), true);
        is_later |= other == model;
    }
    return keys;
}

/* The items go in beside the hole, not in its stead, so that they keep their own places. */
static bool fill_run(const Builder *b, IrId model, IrId hole, const IrCapture *capture) {
    IrTree *tree = b->tree;
    IrId parent = ir_parent(tree, hole);
    if (capture->filling.from && !ir_prev(tree, hole) && !ir_next(tree, hole)) {
        IrExtra *extra = ir_extra_for_writing(tree, parent);
        extra->filling = capture->filling;
        extra->filled_field = ir_field_of(tree, hole)->holder;
    }
    IrMap overriding =
        ir_field_of(tree, model)->options & IR_KEYED ? overriding_keys(b, model) : (IrMap){};
    bool done = true;
    for (uint32_t i = 0; done && i < capture->count; i++) {
        IrId item = fitted(b, model, b->captures->nodes.items[capture->start + i]);
        if (item && overriding.count && ir_map_get(&overriding, key_of(tree, item))) continue;
        const IrField *field = item ? field_for(tree, hole, item) : nullptr;
        done = field && ir_insert(tree, parent, field->index, hole, IR_ITEMS(item), b->error);
    }
    ir_map_free(&overriding);
    return done && ir_replace(tree, hole, IR_NO_ITEMS, b->error);
}

static bool fill_hole(const Builder *b, IrId model, IrId hole, const IrHole *name) {
    const IrCapture *capture = ir_capture_for(b->captures, name, b->error);
    if (!capture) return false;
    if (name->many && !capture->value) return fill_run(b, model, hole, capture);
    IrId item = capture->value ? with_name(b, model, capture->value)
                               : fitted(b, model, b->captures->nodes.items[capture->start]);
    return item && ir_replace(b->tree, hole, IR_ITEMS(item), b->error);
}

static bool fill_values(const Builder *b, IrId model, IrId copy) {
    for (unsigned i = 0; i < ir_type(b->tree, model)->field_count; i++) {
        const IrHole *hole = ir_value_hole(b->pattern, model, i);
        if (!hole) continue;
        const IrCapture *capture = ir_capture_for(b->captures, hole, b->error);
        if (!capture) return false;
        IrAtom name = capture->value
                          ? capture->value
                          : ir_name_of(b->tree, b->captures->nodes.items[capture->start]);
        if (!name)
            return ir_fail(b->error, (IrSpan){}, "$%.*s must be a name here",
                           IR_TEXT_ARGS(hole->name));
        if (!ir_set_value(b->tree, copy, i, name, b->error)) return false;
    }
    return true;
}

/* Detaches the captures that moved into a draft which cannot be finished, so that none leads
 * to it. */
static IrId abandon(const Builder *b, IrId draft) {
    for (uint32_t i = 0; i < b->captures->nodes.count; i++) {
        IrId item = b->captures->nodes.items[i];
        if (ir_parent(b->tree, item) >= draft) ir_unlink(b->tree, item);
    }
    return 0;
}

static IrId build_one(const Builder *b, IrId root) {
    IrTree *tree = b->tree;
    IrId result = ir_instantiate(tree, root);
    for (IrId model = root, copy = result; model && b->pattern->holes.count;) {
        const IrHole *hole = ir_hole(b->pattern, model);
        IrId next = ir_following(tree, result, copy, !hole);
        if (!(hole ? fill_hole(b, model, copy, hole) : fill_values(b, model, copy)))
            return abandon(b, result);
        model = ir_following(tree, root, model, !hole);
        copy = next;
    }
    const IrPatternRules *rules = b->pattern->schema->language->patterns;
    if (rules && rules->filled) rules->filled(tree, result);
    /* Parentheses around a whole snippet go wherever it goes. */
    if (ir_has(tree, result, IR_GROUPED)) {
        ir_extra_for_writing(tree, result)->place = (IrSpan){};
        ir_node(tree, result)->flags &= ~(unsigned)IR_GROUPED;
        ir_wrap(tree, result, false);
    }
    return result;
}

/* A hole that is a whole item of the snippet gives the capture itself. */
static bool build_capture(const Builder *b, IrId model, const IrHole *hole, IrIds *out) {
    IrTree *tree = b->tree;
    const IrCapture *capture = ir_capture_for(b->captures, hole, b->error);
    if (!capture) return false;
    if (capture->value) {
        ir_vec_push(out, with_name(b, model, capture->value));
        return ir_vec_last(out);
    }
    bool wants_statements =
        ir_is_statement(tree, model) && (ir_next(tree, model) || ir_prev(tree, model));
    for (uint32_t i = 0; i < capture->count; i++) {
        IrId item = b->captures->nodes.items[capture->start + i];
        IrId wrapped =
            wants_statements && !ir_is_statement(tree, item) ? around(b, model, item) : 0;
        ir_vec_push(out, wrapped ? wrapped : item);
    }
    return true;
}

/* Comments around a snippet belong to its first and last nodes, not to their places. */
static void adopt_comments(const Builder *b, IrId model, IrId built, bool trailing) {
    IrTree *tree = b->tree;
    IrSpan own = ir_place(tree, model), whole = b->pattern->span;
    IrSpan outside = trailing ? (IrSpan){own.to, whole.to} : (IrSpan){whole.from, own.from};
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, tree, outside)
        if (ir_is_comment(trivia)) ir_comment_adopt(tree, built, trivia, trailing);
    if (!ir_hole(b->pattern, model) && ir_has(tree, built, IR_HAS_EXTRA)) {
        IrSpan *place = &ir_extra_for_writing(tree, built)->place;
        *(trailing ? &place->to : &place->from) = 0;
    }
}

bool ir_pattern_build(IrTree *tree, const IrPattern *pattern, const IrReading *reading,
                      const IrCaptures *captures, IrIds *out, IrError *error) {
    const IrPatternRules *rules = pattern->schema->language->patterns;
    if (rules && rules->build) return rules->build(tree, pattern, captures, out, error);
    Builder b = {tree, pattern, captures, error};
    IR_EACH (model, tree, reading->first) {
        const IrHole *hole = ir_hole(pattern, model);
        uint32_t start = out->count;
        if (hole && !build_capture(&b, model, hole, out)) return false;
        if (!hole) ir_vec_push(out, build_one(&b, model));
        if (out->count == start) continue;
        if (!ir_vec_last(out)) return false;
        if (model == reading->first) adopt_comments(&b, model, out->items[start], false);
        if (!ir_next(tree, model)) adopt_comments(&b, model, ir_vec_last(out), true);
    }
    return true;
}
