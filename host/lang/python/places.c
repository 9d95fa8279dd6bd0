/* What a node's place makes of it: its categories, its `ctx`, and its position. */
#include "base/scan.h"
#include "ir/trivia.h"
#include "lang/python/nodes.h"

bool py_is_spec(const IrTree *tree, IrId id) {
    return py_is_replacement_field(ir_kind(tree, ir_parent(tree, id))) &&
           ir_node(tree, id)->field == PY_FIELD(FormattedValue, format_spec);
}

/* The pieces of an f-string, and a format specification, have no value of their own. */
IrCategories py_narrow(const IrTree *tree, IrId id) {
    return py_has_pieces(ir_kind(tree, ir_parent(tree, id))) || py_is_spec(tree, id)
               ? 0
               : PY_EXPRESSION;
}

PyWord py_context(const IrTree *tree, IrId id) {
    for (IrId parent; (parent = ir_parent(tree, id)); id = parent) {
        unsigned field = ir_node(tree, id)->field;
        switch (ir_kind(tree, parent)) {
        case PY_Tuple:
        case PY_List:
        case PY_Starred: continue;
        case PY_Delete: return T_Del;
        case PY_withitem: return field == PY_FIELD(withitem, optional_vars) ? T_Store : T_Load;
        case PY_Assign:
        case PY_AugAssign:
        case PY_AnnAssign:
        case PY_TypeAlias:
        case PY_For:
        case PY_AsyncFor:
        case PY_NamedExpr:
        case PY_comprehension: return field == 0 ? T_Store : T_Load; /* the target comes first */
        default: return T_Load;
        }
    }
    return T_Load;
}

static uint32_t after_decorators(const IrTree *tree, IrId id, IrSpan span) {
    IrId parsed = ir_has(tree, id, IR_EDITED) ? ir_extra(tree, id)->origin : id;
    IrId last = ir_last(tree, PY(FunctionDef, tree, parsed)->decorator_list);
    uint32_t end = last ? ir_place(tree, last).to : 0;
    return end > span.from && end < span.to ? ir_skip_forward(tree, end) : span.from;
}

/* CPython's last token of a suite may be a spare `;`. */
static uint32_t last_token_end(const IrTree *tree, uint32_t end) {
    const char *text = ir_text_base(tree);
    uint32_t at = ir_skip_back(tree, end), next = at;
    while (next < end && (ir_is_space(text[next]) || text[next] == '\\')) next++;
    return next < end && text[next] == ';' ? next + 1 : at;
}

/* CPython starts a definition after its decorators, ends a suite before its last comments, and
 * counts the parentheses of a call to the generator that fills them. */
IrSpan py_location(const IrTree *tree, IrId id) {
    IrSpan span = ir_node(tree, id)->span;
    unsigned kind = ir_kind(tree, id);
    if (py_is_definition(kind)) span.from = after_decorators(tree, id, span);
    if (py_is_compound(kind)) span.to = last_token_end(tree, span.to);
    if (kind == PY_GeneratorExp && PY(GeneratorExp, tree, id)->bare)
        span = (IrSpan){ir_skip_back(tree, span.from) - 1, ir_skip_forward(tree, span.to) + 1};
    return span;
}
