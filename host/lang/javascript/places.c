/* What a node's place makes of it: the `b` of `a.b` is no expression, and a declared name is a
 * pattern only. */
#include "lang/javascript/nodes.h"

const uint32_t *js_computed_flag(const IrTree *tree, IrId id) {
    IrId parent = ir_parent(tree, id);
    bool is_member = ir_kind(tree, parent) == JS_MemberExpression;
    if (ir_node(tree, id)->field != (is_member ? JS_FIELD(MemberExpression, property) : 0))
        return nullptr;
    switch (ir_kind(tree, parent)) {
    case JS_MemberExpression: return &JS(MemberExpression, tree, parent)->computed;
    case JS_Property: return &JS(Property, tree, parent)->computed;
    case JS_MethodDefinition:
    case JS_TSAbstractMethodDefinition: return &JS(MethodDefinition, tree, parent)->computed;
    case JS_PropertyDefinition:
    case JS_AccessorProperty:
    case JS_TSAbstractPropertyDefinition:
    case JS_TSAbstractAccessorProperty: return &JS(PropertyDefinition, tree, parent)->computed;
    case JS_TSPropertySignature: return &TS(TSPropertySignature, tree, parent)->computed;
    case JS_TSMethodSignature: return &TS(TSMethodSignature, tree, parent)->computed;
    default: return nullptr;
    }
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
    while (ts_is_cast(tree, ir_parent(tree, id))) id = ir_parent(tree, id);
    if (JS_IS_AT(tree, id, Property, value))
        return ir_kind(tree, ir_parent(tree, ir_parent(tree, id))) == JS_ObjectPattern;
    return ir_parent(tree, id) && (ir_field_of(tree, id)->categories & JS_PATTERN);
}

/* Whether the pattern that `id` is part of assigns to its names, and does not declare them. */
static bool is_assigned(const IrTree *tree, IrId id) {
    do id = ir_parent(tree, id);
    while (ir_kind(tree, id) == JS_Property || js_is(tree, id, JS_PATTERN));
    return ir_kind(tree, id) == JS_AssignmentExpression || js_is(tree, id, JS_LOOP);
}

/* The `1` of the type `-1`, and the `a` of `implements a.B`, are spelt like expressions. */
static bool is_part_of_type(const IrTree *tree, IrId id) {
    IrId outer = ir_parent(tree, id);
    if (ir_kind(tree, outer) == JS_UnaryExpression) outer = ir_parent(tree, outer);
    while (ir_kind(tree, id) == JS_Identifier && ir_kind(tree, outer) == JS_MemberExpression &&
           !JS(MemberExpression, tree, outer)->computed)
        outer = ir_parent(tree, outer);
    unsigned kind = ir_kind(tree, outer);
    return kind == JS_TSLiteralType || kind == JS_TSClassImplements ||
           kind == JS_TSInterfaceHeritage;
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
        (js_is_typed(tree, id) && is_part_of_type(tree, id)) ||
        !(ir_field_of(tree, id)->categories & JS_EXPRESSION))
        return others;
    return others | JS_EXPRESSION;
}
