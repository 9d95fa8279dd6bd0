/* What a rule may not do, although the result would parse. */
#include "lang/javascript/nodes.h"

/* Whether `id` is `root`, or what that is a member of or calls, at any remove. */
static bool is_on_spine(const IrTree *tree, IrId id, IrId root) {
    while (id != root && js_is_inner_link(tree, id)) id = ir_parent(tree, id);
    return id == root;
}

/* The `a?.b` of `a?.b.c` is no value: where there is no `a`, the rest of the chain is skipped. */
bool js_check_rewrite(const IrTree *tree, IrId old, IrId item, IrError *error) {
    bool is_whole_chain = ir_kind(tree, ir_parent(tree, old)) == JS_ChainExpression;
    for (IrId id = item; id; id = ir_following(tree, item, id, ir_has(tree, id, IR_DRAFT))) {
        IrId real = ir_real(tree, id), next = ir_parent(tree, real);
        if (real != id && js_is_link(tree, real) && js_is_link(tree, next) &&
            js_is_inner_link(tree, real) && !js_is_optional_link(tree, next) &&
            !(is_whole_chain ? js_is_inner_link(tree, id) : is_on_spine(tree, id, item)) &&
            js_has_optional_link(tree, real))
            return ir_fail(error, ir_location(tree, old), "it would take an optional chain apart");
    }
    return true;
}
