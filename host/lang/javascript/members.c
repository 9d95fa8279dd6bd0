/* Object literals (ECMA-262, 13.2.5) and classes (15.7), whose members start alike. */
#include "lang/javascript/parser.h"

/* (`async` | `get` | `set`)? `*`? PropertyName */
typedef struct {
    IrId key;
    uint32_t computed;
    JsTokenType accessor; /* or 0 */
    unsigned flags;       /* for js_parse_method() */
    bool optional;
} Head;

/* PropertyName: IdentifierName | String | Number | `[` AssignmentExpression `]` */
IrId js_parse_key(JsParser *p, uint32_t *computed) {
    uint32_t opener = p->token.from;
    *computed = js_accept(p, T_OPEN_BRACKET);
    if (!*computed)
        return js_at(p, T_STRING) || js_at(p, T_NUMBER) || js_at(p, T_BIGINT) ? js_parse_literal(p)
                                                                              : js_parse_word(p);
    IrId key = js_parse_assignment(p, false);
    js_close(p, T_CLOSE_BRACKET, opener);
    return key;
}

bool js_starts_key(JsToken token) {
    return token.type >= T_FIRST_WORD || token.type == T_OPEN_BRACKET ||
           (token.type > T_END && token.type <= T_PRIVATE_NAME);
}

static Head parse_head(JsParser *p, bool in_class) {
    Head head = {};
    if (js_at(p, T_ASYNC) || js_at(p, T_GET) || js_at(p, T_SET)) {
        JsToken next = js_peek(p);
        if (!js_at(p, T_ASYNC)) head.accessor = js_starts_key(next) ? p->token.type : 0;
        else if (!next.after_newline && (js_starts_key(next) || next.type == T_STAR))
            head.flags = JS_MAY_AWAIT;
        if (head.accessor || head.flags) js_next(p);
    }
    if (js_accept(p, T_STAR)) head.flags |= JS_MAY_YIELD;
    head.key = in_class && js_at(p, T_PRIVATE_NAME) ? js_parse_private_name(p)
                                                    : js_parse_key(p, &head.computed);
    return head;
}

static bool is_named(JsParser *p, Head head, JsTokenType word) {
    if (head.computed || js_kind(p, head.key) == JS_PrivateIdentifier) return false;
    /* A name's and a literal's value is its first field. A string too short to spell it is not
     * decoded. */
    IrSpan span = js_span(p, head.key);
    return span.to - span.from >= strlen("__proto__") &&
           ir_value(js_tree(p), head.key, 0) == js_atom(p, word);
}

static IrId parse_method(JsParser *p, Head head) {
    IrId value = js_parse_method(p, head.flags),
         params = JS(FunctionExpression, js_tree(p), value)->params;
    /* TypeScript's `this` is no parameter. */
    if (js_kind(p, params) == JS_Identifier &&
        JS(Identifier, js_tree(p), params)->name == js_atom(p, T_THIS))
        params = ir_next(js_tree(p), params);
    bool has_one = params && !ir_next(js_tree(p), params) && js_kind(p, params) != JS_RestElement;
    if (head.accessor == T_GET && params && !p->is_snippet)
        js_fail(p, js_span(p, params), "a getter takes no parameters");
    if (head.accessor == T_SET && !has_one)
        js_fail(p, js_span(p, value), "a setter takes exactly one parameter");
    return value;
}

static bool is_method_head(const JsParser *p, Head head) {
    return head.accessor || head.flags || js_at(p, T_OPEN_PAREN) || ts_at_angle(p);
}

/* Objects. */

IrId js_parse_shorthand(JsParser *p, IrId key, bool is_assigned) {
    uint32_t start = js_span(p, key).from;
    js_check_name(p, key, is_assigned);
    IrId value = JS_BUILD(p, Identifier, start, JS(Identifier, js_tree(p), key)->name);
    if (js_accept(p, T_ASSIGN)) {
        IrId initial = js_parse_assignment(p, false);
        value = JS_BUILD(p, AssignmentPattern, start, value, initial);
    }
    return JS_BUILD(p, Property, start, key, value, js_atom(p, T_INIT), .shorthand = true);
}

/* PropertyDefinition: `...` value | Head Method | PropertyName `:` value | Name (`=` value)? */
IrId js_parse_property(JsParser *p) {
    uint32_t start = p->token.from;
    if (js_at(p, T_ELLIPSIS)) return js_parse_spread_or_assignment(p);
    Head head = parse_head(p, false);
    bool is_method = is_method_head(p, head);
    if (!is_method && !js_at(p, T_COLON) && !head.computed &&
        js_kind(p, head.key) == JS_Identifier) {
        bool has_default = js_at(p, T_ASSIGN);
        IrId property = js_parse_shorthand(p, head.key, false);
        if (has_default) ir_vec_push(&p->pattern_only, property);
        return property;
    }
    if (!is_method) js_expect(p, T_COLON);
    IrId value = is_method ? parse_method(p, head) : js_parse_assignment(p, false);
    return JS_BUILD(p, Property, start, head.key, value,
                    js_atom(p, head.accessor ? head.accessor : T_INIT), is_method && !head.accessor,
                    .computed = head.computed);
}

static bool sets_prototype(JsParser *p, IrId id) {
    const JsProperty *property = JS(Property, js_tree(p), id);
    return js_kind(p, id) == JS_Property &&
           is_named(p, (Head){property->key, property->computed}, T_PROTO) &&
           !property->shorthand && !property->method && property->kind == js_atom(p, T_INIT);
}

IrId js_parse_object(JsParser *p) {
    uint32_t start = js_expect(p, T_OPEN_BRACE), prototypes = 0;
    IrId items = 0;
    for (bool more = !js_at(p, T_CLOSE_BRACE); more; more = js_list_goes_on(p, T_CLOSE_BRACE)) {
        IrId property = js_parse_property(p);
        if (sets_prototype(p, property) && prototypes++) ir_vec_push(&p->pattern_only, property);
        ir_chain_append(js_tree(p), &items, property);
    }
    js_close(p, T_CLOSE_BRACE, start);
    return JS_BUILD(p, ObjectExpression, start, items);
}

/* Classes. */

static JsContext enter_initialiser(JsParser *p) {
    return js_enter_function(p, JS_IN_INITIALISER | JS_MAY_USE_SUPER | JS_MAY_USE_NEW_TARGET);
}

/* `static` `{` Statement* `}` */
static IrId parse_static_block(JsParser *p, uint32_t start) {
    JsContext outer = enter_initialiser(p);
    uint32_t opener = js_expect(p, T_OPEN_BRACE);
    IrId body = js_parse_statements(p, false, false);
    p->context = outer;
    js_close(p, T_CLOSE_BRACE, opener);
    return JS_BUILD(p, StaticBlock, start, body);
}

/* FieldDefinition: ClassElementName (`?` | `!`)? Annotation? (`=` AssignmentExpression)? `;` */
static IrId parse_field(JsParser *p, uint32_t start, Head head, const TsModifiers *m) {
    if (is_named(p, head, T_CONSTRUCTOR))
        js_fail(p, js_span(p, head.key), "a field cannot be named 'constructor'");
    bool definite = p->is_typed && !p->token.after_newline && js_accept(p, T_NOT);
    IrId annotation = p->is_typed ? ts_parse_annotation(p) : 0;
    JsContext outer = enter_initialiser(p);
    IrId value = js_accept(p, T_ASSIGN) ? js_parse_assignment(p, false) : 0;
    p->context = outer;
    js_parse_semicolon(p);
    if (!p->is_typed)
        return JS_BUILD(p, PropertyDefinition, start, head.key, value, head.computed, m->is_static);
    JsKind kind = m->is_abstract ? (m->is_accessor ? JS_TSAbstractAccessorProperty
                                                   : JS_TSAbstractPropertyDefinition)
                                 : (m->is_accessor ? JS_AccessorProperty : JS_PropertyDefinition);
    return TS_BUILD_AS(p, kind, PropertyDefinition, start, head.key, value, head.computed,
                       m->is_static, m->decorators, m->accessibility, m->override, head.optional,
                       annotation, m->declare, m->readonly, definite);
}

static IrId parse_member(JsParser *p, unsigned constructor_flags, unsigned *constructors) {
    uint32_t start = p->token.from;
    TsModifiers m = p->is_typed ? ts_parse_modifiers(p) : (TsModifiers){};
    JsToken next = js_at(p, T_STATIC) ? js_peek(p) : (JsToken){};
    if (js_starts_key(next) || next.type == T_STAR || next.type == T_OPEN_BRACE)
        m.is_static = js_accept(p, T_STATIC);
    if (next.type == T_OPEN_BRACE) return parse_static_block(p, start);
    if (p->is_typed && ts_at_index_signature(p)) return ts_parse_index_signature(p, start, m);
    bool is_static = m.is_static;
    Head head = parse_head(p, true);
    head.optional = p->is_typed && js_accept(p, T_QUESTION);
    if (is_static && is_named(p, head, T_PROTOTYPE))
        js_fail(p, js_span(p, head.key), "a static member cannot be named 'prototype'");
    if (!is_method_head(p, head)) return parse_field(p, start, head, &m);
    if (m.is_accessor || m.declare || m.readonly)
        js_fail(p, js_span(p, head.key), "a method cannot be 'accessor', 'declare' or 'readonly'");

    JsTokenType kind = head.accessor ? head.accessor : T_METHOD;
    if (!is_static && is_named(p, head, T_CONSTRUCTOR)) {
        if (head.accessor || head.flags)
            js_fail(p, js_span(p, head.key), "a constructor must be a plain method");
        head.flags = constructor_flags;
        kind = T_CONSTRUCTOR;
    }
    head.flags |= JS_MAY_LACK_BODY;
    IrId value = parse_method(p, head);
    if (kind == T_CONSTRUCTOR && js_kind(p, value) == JS_FunctionExpression && (*constructors)++)
        js_fail(p, js_span(p, head.key), "a class may have only one constructor");
    if (p->is_typed)
        return TS_BUILD_AS(p, m.is_abstract ? JS_TSAbstractMethodDefinition : JS_MethodDefinition,
                           MethodDefinition, start, head.key, value, js_atom(p, kind),
                           head.computed, is_static, m.decorators, m.accessibility, m.override,
                           head.optional);
    return JS_BUILD(p, MethodDefinition, start, head.key, value, js_atom(p, kind), head.computed,
                    is_static);
}

IrId js_parse_class_members(JsParser *p, unsigned constructor_flags) {
    IrId items = 0;
    unsigned constructors = 0;
    while (!js_at(p, T_CLOSE_BRACE) && !js_at(p, T_END)) {
        if (js_at(p, T_SEMICOLON))
            ir_parser_late_trivia(&p->base, (IrTrivia){js_token_span(p), IR_FILLER});
        if (!js_accept(p, T_SEMICOLON))
            ir_chain_append(js_tree(p), &items, parse_member(p, constructor_flags, &constructors));
    }
    return items;
}

/* `class` BindingIdentifier? TypeParameters? (`extends` LeftHandSideExpression TypeArguments?)?
 * (`implements` Heritage,+)? `{` ClassElement* `}` */
IrId js_parse_class(JsParser *p, JsForm form) {
    uint32_t start = js_expect(p, T_CLASS);
    unsigned outer_flags = p->context.flags;
    p->context.flags |= JS_STRICT;
    ir_parser_enter(&p->base, start);
    bool has_name = p->token.type >= T_FIRST_NAME && !(p->is_typed && js_at(p, T_IMPLEMENTS));
    IrId name = form == JS_AS_DECLARATION || has_name ? js_parse_binding_name(p) : 0;
    TsClassExpression fields = {.id = name, .typeParameters = ts_parse_type_parameters(p)};
    IrId parent = js_accept(p, T_EXTENDS) ? js_parse_left_hand_side(p) : 0;
    if (p->is_typed && parent)
        fields.superTypeArguments =
            ts_at_angle(p) ? ts_parse_type_arguments(p) : js_take_type_arguments(p, &parent);
    if (p->is_typed) fields.implements = ts_parse_heritage(p, T_IMPLEMENTS, JS_TSClassImplements);
    uint32_t opener = js_expect(p, T_OPEN_BRACE);
    IrId members = js_parse_class_members(p, parent ? JS_MAY_CALL_SUPER : 0);
    ir_parser_leave(&p->base);
    p->context.flags = outer_flags;
    js_close(p, T_CLOSE_BRACE, opener);
    fields.superClass = parent;
    fields.body = JS_BUILD(p, ClassBody, opener, members);
    return ir_parser_build(&p->base,
                           form == JS_AS_EXPRESSION ? JS_ClassExpression : JS_ClassDeclaration,
                           (IrSpan){start, p->last_end}, &fields,
                           p->is_typed ? sizeof fields : sizeof(JsClassExpression));
}
