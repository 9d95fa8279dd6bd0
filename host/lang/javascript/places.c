/* What a node's place makes of it: the `b` of `a.b` is no expression, and a declared name is a
 * pattern only. */
#include "lang/javascript/nodes.h"

const uint32_t *js_computed_flag(const IrTree *tree, IrId id) {
    IrId parent = ir_parent(tree, id);
    if (JS_IS_AT(tree, id, MemberExpression, property))
        return &JS(MemberExpression, tree, parent)->computed;
    if (JS_IS_AT(tree, id, Property, key)) return &JS(Property, tree, parent)->computed;
    if (JS_IS_AT(tree, id, MethodDefinition, key))
        return &JS(MethodDefinition, tree, parent)->computed;
    if (JS_IS_AT(tree, id, PropertyDefinition, key))
        return &JS(PropertyDefinition, tree, parent)->computed;
    return NULL;
}

bool js_is_method(const IrTree *tree, IrId function) {
    if (!JS_IS_AT(tree, function, Property, value))
        return JS_IS_AT(tree, function, MethodDefinition, value);
    const JsProperty *property = JS(Property, tree, ir_parent(tree, function));
    return property->method || js_word(tree, function, property->kind) != T_INIT;
}

bool js_is_loop_head(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, ir_parent(tree, id));
    return (kind == JS_ForStatement || kind == JS_ForInStatement || kind == JS_ForOfStatement) &&
           !ir_node(tree, id)->field;
}

static bool is_target(const IrTree *tree, IrId id) {
    if (JS_IS_AT(tree, id, Property, value))
        return ir_kind(tree, ir_parent(tree, ir_parent(tree, id))) == JS_ObjectPattern;
    return ir_field_of(tree, id)->categories & JS_PATTERN;
}

/* Whether the pattern that `id` is part of assigns to its names, and does not declare them. */
static bool is_assigned(const IrTree *tree, IrId id) {
    do id = ir_parent(tree, id);
    while (ir_kind(tree, id) == JS_Property || js_is(tree, id, JS_PATTERN));
    return ir_kind(tree, id) == JS_AssignmentExpression || js_is(tree, id, JS_LOOP);
}

IrCategories js_narrow(const IrTree *tree, IrId id) {
    IrCategories own = ir_type(tree, id)->categories,
                 others = own & ~(unsigned)(JS_EXPRESSION | JS_PATTERN);
    const uint32_t *computed = js_computed_flag(tree, id);
    if (computed) return *computed ? others | JS_EXPRESSION : others;
    if ((own & JS_PATTERN) && is_target(tree, id)) return is_assigned(tree, id) ? own : JS_PATTERN;
    IrId parent = ir_parent(tree, id);
    if (ir_kind(tree, parent) == JS_UpdateExpression) return JS_EXPRESSION;
    bool is_directive = ir_kind(tree, parent) == JS_ExpressionStatement &&
                        JS(ExpressionStatement, tree, parent)->directive;
    if (is_directive || js_is_method(tree, id) ||
        !(ir_field_of(tree, id)->categories & JS_EXPRESSION))
        return others;
    return others | JS_EXPRESSION;
}
