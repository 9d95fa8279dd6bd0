/* Binding patterns (ECMA-262, 14.3.3), and expressions that turn out to be patterns (13.15.5). */
#include "ir/trivia.h"
#include "lang/javascript/parser.h"

/* BindingElement: Binding (`=` AssignmentExpression)? */
static IrId parse_element(JsParser *p) {
    uint32_t start = p->token.from;
    IrId left = js_parse_binding(p);
    if (!js_accept(p, T_ASSIGN)) return left;
    IrId right = js_parse_assignment(p, false);
    return JS_BUILD(p, AssignmentPattern, start, left, right);
}

/* `...` Binding, which must come last */
static IrId parse_rest(JsParser *p, JsTokenType closer) {
    uint32_t start = js_expect(p, T_ELLIPSIS);
    IrId argument = closer == T_CLOSE_BRACE ? js_parse_binding_name(p) : js_parse_binding(p);
    if (!js_at(p, closer)) js_expected_token(p, closer, 0);
    return JS_BUILD(p, RestElement, start, argument);
}

/* BindingProperty: Name (`=` AssignmentExpression)? | PropertyName `:` BindingElement */
static IrId parse_property(JsParser *p) {
    uint32_t start = p->token.from, computed;
    IrId key = js_parse_key(p, &computed);
    if (js_kind(p, key) == JS_Identifier && !computed && !js_at(p, T_COLON))
        return js_parse_shorthand(p, key, true);
    js_expect(p, T_COLON);
    IrId value = parse_element(p);
    return JS_BUILD(p, Property, start, key, value, js_atom(p, T_INIT), .computed = computed);
}

IrId js_parse_binding_list(JsParser *p, JsTokenType opener, JsTokenType closer) {
    uint32_t start = js_expect(p, opener);
    IrId items = 0;
    ir_parser_enter(&p->base, start);
    for (bool more = !js_at(p, closer); more; more = js_list_goes_on(p, closer)) {
        IrId item;
        if (p->is_typed && opener == T_OPEN_PAREN) item = ts_parse_parameter(p);
        else if (js_at(p, T_ELLIPSIS)) item = parse_rest(p, closer);
        else if (opener == T_OPEN_BRACE) item = parse_property(p);
        else item = opener == T_OPEN_BRACKET && js_at(p, T_COMMA) ? js_hole(p) : parse_element(p);
        ir_chain_append(js_tree(p), &items, item);
    }
    ir_parser_leave(&p->base);
    js_close(p, closer, start);
    return items;
}

/* BindingIdentifier | ArrayBindingPattern | ObjectBindingPattern */
IrId js_parse_binding(JsParser *p) {
    uint32_t start = p->token.from;
    if (js_at(p, T_OPEN_BRACKET)) {
        IrId elements = js_parse_binding_list(p, T_OPEN_BRACKET, T_CLOSE_BRACKET);
        return JS_BUILD(p, ArrayPattern, start, elements);
    }
    if (!js_at(p, T_OPEN_BRACE)) return js_parse_binding_name(p);
    IrId properties = js_parse_binding_list(p, T_OPEN_BRACE, T_CLOSE_BRACE);
    return JS_BUILD(p, ObjectPattern, start, properties);
}

/* Converting. */

static void retype(JsParser *p, IrId id, JsKind kind) {
    ir_node(js_tree(p), id)->type = p->base.schema->types[kind].id;
}

[[noreturn]] static void refuse(JsParser *p, IrId id, bool binds) {
    js_fail(p, js_span(p, id), binds ? "this cannot be a parameter" : "this cannot be assigned to");
}

void js_check_simple_target(JsParser *p, IrId id) {
    id = ts_without_casts(js_tree(p), id);
    if (js_kind(p, id) == JS_Identifier) js_check_name(p, id, true);
    else if (js_kind(p, id) != JS_MemberExpression) refuse(p, id, false);
}

static void to_rest(JsParser *p, IrId id, bool binds) {
    const IrTree *tree = js_tree(p);
    IrId argument = JS(SpreadElement, tree, id)->argument;
    if (p->base.text[ir_skip_forward(tree, js_span(p, id).to)] == ',')
        js_fail(p, js_span(p, id), "a rest element must come last, with no comma after it");
    js_to_pattern(p, argument, binds);
    if (js_kind(p, ir_parent(tree, id)) == JS_ObjectPattern &&
        js_kind(p, argument) != JS_Identifier)
        js_check_simple_target(p, argument);
    retype(p, id, JS_RestElement);
}

/* An item of a pattern or of an arrow's parameters, which may have a default or be a rest. */
void js_to_element(JsParser *p, IrId id, bool binds) {
    const IrTree *tree = js_tree(p);
    switch ((unsigned)js_kind(p, id)) {
    case IR_SCALAR: return;
    case JS_SpreadElement:
    case JS_RestElement: to_rest(p, id, binds); return;
    case JS_Property:
        if (JS(Property, tree, id)->method || JS(Property, tree, id)->kind != js_atom(p, T_INIT))
            refuse(p, id, binds);
        js_to_element(p, JS(Property, tree, id)->value, binds);
        return;
    case JS_AssignmentExpression:
        if (JS(AssignmentExpression, tree, id)->operator != js_atom(p, T_ASSIGN) ||
            ir_has(tree, id, IR_GROUPED))
            refuse(p, id, binds);
        JS(AssignmentExpression, tree, id)->operator = IR_ABSENT; /* where decorators would be */
        retype(p, id, JS_AssignmentPattern);
        [[fallthrough]];
    case JS_AssignmentPattern: {
        IrId left = JS(AssignmentPattern, tree, id)->left;
        if (binds || js_kind(p, left) == JS_Identifier) js_to_pattern(p, left, binds);
        return;
    }
    default: js_to_pattern(p, id, binds);
    }
}

void js_to_pattern(JsParser *p, IrId id, bool binds) {
    const IrTree *tree = js_tree(p);
    JsKind kind = js_kind(p, id);
    bool is_array = kind == JS_ArrayExpression || kind == JS_ArrayPattern;
    bool is_simple = !is_array && kind != JS_ObjectExpression && kind != JS_ObjectPattern;
    if ((binds || !is_simple) && ir_has(tree, id, IR_GROUPED))
        js_fail(p, js_span(p, id), "a pattern cannot be in parentheses");
    if (is_simple) {
        if (binds && kind != JS_Identifier) refuse(p, id, binds);
        js_check_simple_target(p, id);
        return;
    }
    retype(p, id, is_array ? JS_ArrayPattern : JS_ObjectPattern);
    IR_EACH (item, tree, ir_slots(tree, id)[0]) js_to_element(p, item, binds);
}
