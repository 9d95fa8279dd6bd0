/* Parentheses that only TypeScript needs: where an expression would read as type arguments, or as
 * an arrow function with a return type. */
#include "ir/trivia.h"
#include "lang/javascript/parentheses.h"

static bool starts_like_arguments(Context c, IrId id) {
    for (; id; id = js_leading_child(c.tree, id))
        if (is_enclosed(c, id) || js_needs_parentheses(c, id) ||
            (JS_IS_AT(c.tree, id, BinaryExpression, left) &&
             js_runs_into(c.tree, id, operator_of(c.tree, ir_parent(c.tree, id)))) ||
            ir_kind(c.tree, id) == JS_TemplateLiteral ||
            (ir_kind(c.tree, id) == JS_Literal && JS(Literal, c.tree, id)->pattern))
            return true;
    return false;
}

static bool joins_types(const IrTree *tree, IrId id) {
    return operator_of(tree, id) == T_BAR || operator_of(tree, id) == T_AMPERSAND;
}

/* Whether a `<` is open at the end of `id`: in `a < b`, and in `a < b | c`. */
static bool ends_in_less(Context c, IrId id) {
    while (id && !is_enclosed(c, id) && operator_of(c.tree, id) != T_LESS) {
        const uint32_t *operands = ir_slots(c.tree, id);
        if (!joins_types(c.tree, id)) id = operator_of(c.tree, id) ? operands[1] : 0;
        else if (ends_in_less(c, operands[1])) return true;
        else id = operands[0];
    }
    return id && !is_enclosed(c, id);
}

static bool follows_line_end(const IrTree *tree, uint32_t at) {
    return at && ir_count_line_ends(tree, (IrSpan){ir_skip_back(tree, at), at});
}

static bool has_added_comment(const IrTree *tree, IrId id) {
    uint32_t number = ir_extra(tree, id)->comments;
    while (number && !tree->added_comments.items[number - 1].text)
        number = tree->added_comments.items[number - 1].earlier;
    return number;
}

/* The printer keeps the line end before an operand, or before the one that it replaced. */
static bool may_start_line(Context c, IrId id) {
    for (; id; id = js_leading_child(c.tree, id))
        if (has_added_comment(c.tree, id) || follows_line_end(c.tree, ir_place(c.tree, id).from) ||
            follows_line_end(c.tree, ir_node(c.tree, id)->span.from) ||
            follows_line_end(c.tree, ir_extra(c.tree, id)->location.from))
            return true;
    return false;
}

static bool may_close_type_arguments(Context c, IrId id) {
    if (operator_of(c.tree, id) != T_GREATER) return false;
    IrId right = JS(BinaryExpression, c.tree, id)->right;
    return starts_like_arguments(c, right) || may_start_line(c, right);
}

/* Whether guard_greater() has been over the items before this one. */
static bool has_guarded(Context c, IrId item) {
    for (; item && !is_enclosed(c, item); item = js_leading_child(c.tree, item))
        if ((!c.keeps_layout || ir_has(c.tree, item, IR_DIRTY)) &&
            may_close_type_arguments(c, item))
            return true;
    return false;
}

/* The largest expression, short of a list, that starts with the operation `id`; 0 if parentheses
 * come first. Only the first of a chain of like operators can follow a type, so a chain is climbed
 * once. */
static IrId started_by(Context c, IrId id) {
    IrTree *tree = c.tree;
    if (js_precedence_of(tree, ir_slots(tree, id)[0]) == js_precedence_of(tree, id)) return 0;
    while (!is_enclosed(c, id) && !ir_in_list(tree, id) && ir_parent(tree, id) &&
           js_leading_child(tree, ir_parent(tree, id)) == id)
        id = ir_parent(tree, id);
    return is_enclosed(c, id) ? 0 : id;
}

/* TypeScript reads type arguments in `a < b > (c)`, in `f(a < b, c > (d))`, in `a < b | c > (d)`,
 * and in each if a line ends after the `>`. */
static void guard_greater(Context c, IrId id) {
    const JsBinaryExpression *node = JS(BinaryExpression, c.tree, id);
    if (!may_close_type_arguments(c, id)) return;
    if (ends_in_less(c, node->left)) wrap(c, node->left);
    IrId whole = started_by(c, id);
    if (joins_types(c.tree, ir_parent(c.tree, whole))) wrap(c, id);
    for (IrId before = whole ? whole : id;
         !is_enclosed(c, id) && (before = ir_prev(c.tree, before));) {
        bool is_last = has_guarded(c, before);
        if (ends_in_less(c, before)) wrap(c, before);
        if (is_last) break;
    }
}

static bool is_right_shift(const IrTree *tree, IrId id) {
    return operator_of(tree, id) == T_RIGHT_SHIFT || operator_of(tree, id) == T_ZERO_SHIFT;
}

/* Whether an earlier item ends in a `<`. No list of types goes on past one that starts with a
 * shift, which keeps a list of shifts linear. */
static bool follows_less(Context c, IrId item) {
    while ((item = ir_prev(c.tree, item))) {
        if (ends_in_less(c, item)) return true;
        for (IrId id = item; id; id = js_leading_child(c.tree, id))
            if (is_right_shift(c.tree, id)) return false;
    }
    return false;
}

/* It reads two lists of them in `a < b < c >> (d)`, in `f(a < b, c < d >> (e))`, in
 * `f(a < b < c, d >> (e))` and in `a < b < c | d >> (e)`. */
static void guard_shift(Context c, IrId id) {
    if (!is_right_shift(c.tree, id)) return;
    IrId right = JS(BinaryExpression, c.tree, id)->right;
    if (!starts_like_arguments(c, right) && !may_start_line(c, right)) return;
    IrId whole = started_by(c, id), less = ir_parent(c.tree, whole);
    bool is_open = false;
    if (operator_of(c.tree, less) == T_LESS) {
        is_open = ends_in_less(c, ir_slots(c.tree, less)[0]);
        whole = started_by(c, less);
    }
    if (is_open || joins_types(c.tree, ir_parent(c.tree, whole)) || follows_less(c, whole))
        wrap(c, id);
}

/* An arrow's body that is an object is about to be enclosed. */
static bool ends_like_parameters(Context c, IrId id) {
    for (; id; id = js_last_operand(c.tree, id)) {
        IrText text = ir_span_text(c.tree, ir_node(c.tree, js_leading_child(c.tree, id))->span);
        if (is_enclosed(c, id) || js_needs_parentheses(c, id) ||
            (ir_kind(c.tree, id) == JS_ObjectExpression &&
             JS_IS_AT(c.tree, id, ArrowFunctionExpression, body)) ||
            (ir_kind(c.tree, id) == JS_CallExpression && ir_text_is(text, "async")))
            return true;
    }
    return false;
}

/* Where a `:` follows `a ? (b) : c => d`, TypeScript reads `c` as a return type. */
static void guard_before_colon(Context c, IrId operand) {
    for (IrId id = operand; id && !is_enclosed(c, id); id = js_last_operand(c.tree, id)) {
        const JsConditionalExpression *node = JS(ConditionalExpression, c.tree, id);
        if (ir_kind(c.tree, id) == JS_ConditionalExpression &&
            ir_kind(c.tree, node->alternate) == JS_ArrowFunctionExpression &&
            !is_enclosed(c, node->alternate) && ends_like_parameters(c, node->consequent)) {
            wrap(c, operand);
            return;
        }
    }
}

void ts_add_parentheses(Context c, IrId id) {
    switch (ir_kind(c.tree, id)) {
    case JS_BinaryExpression: guard_greater(c, id), guard_shift(c, id); break;
    case JS_ConditionalExpression:
        guard_before_colon(c, JS(ConditionalExpression, c.tree, id)->consequent);
        break;
    case JS_SwitchCase: guard_before_colon(c, JS(SwitchCase, c.tree, id)->test); break;
    default: break;
    }
}
