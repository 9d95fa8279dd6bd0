/* What the printer asks about the text between tokens, list items and statements. */
#include "base/scan.h"
#include "ir/trivia.h"
#include "lang/python/nodes.h"

bool py_would_join(IrText before, IrText next) {
    char last = before.data[before.length - 1];
    bool is_mark = ir_text_is(before, "\xEF\xBB\xBF");
    return ir_is_word(last) && ir_is_word(next.data[0]) && !is_mark;
}

static bool had_one_item(const IrTree *tree, IrId id) {
    if (!ir_has(tree, id, IR_EDITED)) return false;
    IrId first = ir_first_child(tree, ir_extra(tree, id)->origin);
    return first && !ir_next(tree, first);
}

/* A comma makes a tuple of one, and is no longer wanted when that grows. */
IrLastSeparator py_last_separator(const IrTree *tree, IrId item) {
    IrId parent = ir_parent(tree, item);
    const PyMatchSequence *sequence = PY(MatchSequence, tree, parent);
    bool is_tuple =
        ir_kind(tree, parent) == PY_Tuple ||
        (ir_kind(tree, parent) == PY_MatchSequence && (sequence->bare || sequence->parenthesized));
    if (is_tuple && !ir_prev(tree, item)) return IR_LAST_ALWAYS;
    if (!is_tuple || !had_one_item(tree, parent)) return IR_LAST_AS_WRITTEN;
    IrSpan span = ir_node(tree, parent)->span;
    return ir_count_line_ends(tree, span) ? IR_LAST_AS_WRITTEN : IR_LAST_NEVER;
}

static const char *joint_of_parameters(const IrTree *tree, IrId previous, IrId item) {
    switch (ir_node(tree, item)->field) {
    case PY_FIELD(arguments, vararg):
    case PY_FIELD(arguments, kwarg): return "";
    case PY_FIELD(arguments, defaults):
    case PY_FIELD(arguments, kw_defaults):
        if (ir_kind(tree, item) == IR_SCALAR) return "";
        return ir_kind(tree, previous) == PY_arg && PY(arg, tree, previous)->annotation ? " = "
                                                                                        : "=";
    default: return nullptr;
    }
}

static const char *changed_operator(const IrTree *tree, IrId id) {
    IrAtom op = PY(BoolOp, tree, id)->op;
    if (!ir_has(tree, id, IR_EDITED) || PY(BoolOp, tree, ir_extra(tree, id)->origin)->op == op)
        return nullptr;
    return py_word(tree, id, op) == T_And ? " and " : " or ";
}

const char *py_joint(const IrTree *tree, IrId previous, IrId item) {
    unsigned field = ir_node(tree, item)->field;
    bool follows_scalar = ir_kind(tree, previous) == IR_SCALAR;
    switch (ir_kind(tree, ir_parent(tree, item))) {
    case PY_Dict: return field != PY_FIELD(Dict, values) ? nullptr : follows_scalar ? "" : ": ";
    case PY_MatchMapping: return field == PY_FIELD(MatchMapping, patterns) ? ": " : nullptr;
    case PY_MatchClass: return field == PY_FIELD(MatchClass, kwd_patterns) ? "=" : nullptr;
    case PY_BoolOp: return changed_operator(tree, ir_parent(tree, item));
    case PY_arguments: return joint_of_parameters(tree, previous, item);
    case PY_FunctionDef:
    case PY_AsyncFunctionDef:
    case PY_ClassDef: return follows_scalar ? "" : nullptr; /* after `@` */
    default: return nullptr;
    }
}

bool py_shares_line(const IrTree *tree, IrId item) {
    return py_is(tree, item, PY_STATEMENT) && !py_is_compound(ir_kind(tree, item));
}
