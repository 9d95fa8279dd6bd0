/* Parentheses in what a map-set renders. A child is an operand unless the template has brackets or
 * commas on both sides of it; the levels that the set declares then decide. */
#include "base/scan.h"
#include "print/state.h"

typedef enum { OPERAND_ON_LEFT = 1, OPERAND_ON_RIGHT = 2, SAME_PLACE = 4 } Side;

static const IrOperator *operator_of(IrPrinter *p, IrId node) {
    if (!ir_mapset_has_precedence(p->set)) return nullptr;
    IrFound found = ir_find_field(p, node, ir_text("operator"));
    if (!found.kind) found = ir_find_field(p, node, ir_text("op"));
    return ir_mapset_operator(p->set, p->tree, node, found.value);
}

/* The next character that the template writes, other than a space; 0 at its end. */
static char next_character(IrPrinter *p, const IrFrame *frame) {
    const IrMapState *state = &frame->map;
    IrText text = state->item ? state->op->separator : (IrText){};
    for (uint32_t at = state->next;;) {
        for (size_t i = 0; i < text.length; i++)
            if (!ir_is_space(text.data[i])) return text.data[i];
        if (state->item) return ' ';
        if (at == frame->template->count) return 0;
        const IrOp *op = &frame->template->ops[at++];
        text = op->kind == IR_OP_TEXT ? op->text : (IrText){};
        if (op->kind == IR_OP_FIELD || op->kind == IR_OP_SUPER) return ' ';
        if (op->kind == IR_OP_JUMP ||
            (op->kind == IR_OP_UNLESS && !ir_map_test_holds(p, frame->node, &op->test)))
            at = op->target;
    }
}

static unsigned side_in_template(IrPrinter *p, const IrFrame *frame) {
    size_t at = p->writer.out.length;
    while (at > frame->start && ir_is_space(p->writer.out.data[at - 1])) at--;
    char next = next_character(p, frame);
    if (at == frame->start && !next) return SAME_PLACE;
    bool is_opened = at == frame->start || ir_is_one_of(p->writer.out.data[at - 1], "([{,");
    bool is_closed = !next || ir_is_one_of(next, ")]},;");
    return (is_closed ? 0 : OPERAND_ON_LEFT) | (is_opened ? 0 : OPERAND_ON_RIGHT);
}

/* Where no template says, the order of the children does. Only the first few are looked at: a later
 * one counts as in the middle. */
static unsigned side_in_tree(const IrTree *tree, const IrOperator *outer, IrId parent, IrId child) {
    IrId children[4];
    unsigned count = 0;
    for (IrId id = ir_first_child(tree, parent); id && count < IR_COUNT(children);) {
        bool is_node = ir_role(tree, id) == IR_ROLE_NODE && ir_kind(tree, id) != IR_SCALAR;
        if (is_node) children[count++] = id;
        id = ir_following(tree, parent, id, !is_node);
    }
    if (outer->fixity == IR_PREFIX) return OPERAND_ON_RIGHT;
    if (count && child == children[0]) return OPERAND_ON_LEFT;
    if (outer->fixity == IR_POSTFIX && ir_is_within(tree, child, parent) && count &&
        !ir_is_within(tree, child, children[0]))
        return 0;
    bool is_last = count && count < IR_COUNT(children) && child == children[count - 1];
    return is_last ? OPERAND_ON_RIGHT : OPERAND_ON_LEFT | OPERAND_ON_RIGHT;
}

static bool binds_too_loosely(const IrOperator *inner, const IrOperator *outer, unsigned side) {
    if (!side || inner->level != outer->level) return side && inner->level < outer->level;
    /* Prefix operators are kept apart, lest `-` and `-` run together. */
    if (side == OPERAND_ON_LEFT) return outer->fixity != IR_LEFT && outer->fixity != IR_POSTFIX;
    return side != OPERAND_ON_RIGHT || outer->fixity != IR_RIGHT;
}

bool ir_map_needs_parentheses(IrPrinter *p, IrId node) {
    bool is_marked = ir_has(p->tree, node, IR_WRAPPED) && ir_mapset_language(p->set);
    const IrOperator *inner = operator_of(p, node), *outer = nullptr;
    if (!inner && !is_marked) return false;
    IrId parent = p->caller;
    for (uint32_t depth = p->frames.count; depth--;) {
        const IrFrame *frame = &p->frames.items[depth];
        if (frame->map.filtered) return false;
        outer = inner ? operator_of(p, frame->node) : nullptr;
        if (frame->template->soft) {
            parent = frame->node;
            break;
        }
        unsigned side = side_in_template(p, frame);
        if (side != SAME_PLACE) return outer ? binds_too_loosely(inner, outer, side) : is_marked;
    }
    outer = inner && parent ? operator_of(p, parent) : nullptr;
    if (!outer) return is_marked && parent;
    return binds_too_loosely(inner, outer, side_in_tree(p->tree, outer, parent, node));
}
