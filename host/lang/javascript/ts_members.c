/* Decorators, modifiers, parameters, and the members of object types. */
#include "lang/javascript/parser.h"

/* (`@` LeftHandSideExpression)* */
IrId ts_parse_decorators(JsParser *p) {
    IrId items = 0;
    while (js_at(p, T_AT)) {
        uint32_t start = js_expect(p, T_AT);
        ir_parser_enter(&p->base, start);
        IrId expression = js_parse_decorator_expression(p);
        ir_parser_leave(&p->base);
        ir_chain_append(js_tree(p), &items, TS_BUILD(p, Decorator, start, expression));
    }
    return items;
}

/* A word is a modifier if what it could modify follows on its line. */
static bool modifies(JsParser *p) {
    JsToken next = js_peek(p);
    if (js_at(p, T_STATIC)) return js_starts_key(next) || next.type == T_STAR;
    return !next.after_newline && (js_starts_key(next) || next.type == T_STAR);
}

TsModifiers ts_parse_modifiers(JsParser *p) {
    TsModifiers m = {.decorators = ts_parse_decorators(p)};
    for (;; js_next(p)) {
        bool is_access = js_at(p, T_PUBLIC) || js_at(p, T_PROTECTED) || js_at(p, T_PRIVATE);
        bool *flag = js_at(p, T_STATIC)     ? &m.is_static
                     : js_at(p, T_ABSTRACT) ? &m.is_abstract
                     : js_at(p, T_ACCESSOR) ? &m.is_accessor
                     : js_at(p, T_DECLARE)  ? &m.declare
                     : js_at(p, T_OVERRIDE) ? &m.override
                     : js_at(p, T_READONLY) ? &m.readonly
                                            : nullptr;
        if ((flag ? *flag : !is_access || m.accessibility) || !modifies(p)) return m;
        if (flag) *flag = true;
        else m.accessibility = p->token.name;
    }
}

/* Parameters. */

/* `...`? (Binding | `this`) `?`? Annotation? (`=` AssignmentExpression)? */
static IrId parse_plain_parameter(JsParser *p) {
    uint32_t start = p->token.from;
    bool is_rest = js_accept(p, T_ELLIPSIS);
    IrId id = js_at(p, T_THIS) ? js_parse_word(p) : js_parse_binding(p);
    if (is_rest) id = JS_BUILD(p, RestElement, start, id);
    TS(Identifier, js_tree(p), id)->optional = js_accept(p, T_QUESTION);
    ts_annotate(p, id);
    if (is_rest && !js_may(p, JS_AMBIENT) && !js_at(p, T_CLOSE_PAREN))
        js_expected_token(p, T_CLOSE_PAREN, 0);
    if (!js_accept(p, T_ASSIGN)) return id;
    IrId initial = js_parse_assignment(p, false);
    return JS_BUILD(p, AssignmentPattern, start, id, initial);
}

/* Decorator* Modifier* PlainParameter */
IrId ts_parse_parameter(JsParser *p) {
    uint32_t start = p->token.from;
    TsModifiers m = ts_parse_modifiers(p);
    if (m.is_static || m.is_abstract || m.is_accessor || m.declare)
        js_fail(p, ((IrSpan){start, p->last_end}), "a parameter cannot have this modifier");
    IrId id = parse_plain_parameter(p);
    if (m.accessibility || m.override || m.readonly)
        return TS_BUILD(p, TSParameterProperty, start, id, m.decorators, m.accessibility,
                        m.override, m.readonly);
    ir_node(js_tree(p), id)->span.from = start;
    return js_kind(p, id) == JS_AssignmentPattern
               ? TS_PUT(p, AssignmentPattern, id, decorators, m.decorators)
               : TS_PUT(p, Identifier, id, decorators, m.decorators);
}

IrId ts_parse_signature_parameters(JsParser *p) {
    unsigned outer = p->context.flags;
    p->context.flags |= JS_AMBIENT;
    IrId params = js_parse_binding_list(p, T_OPEN_PAREN, T_CLOSE_PAREN);
    p->context.flags = outer;
    return params;
}

/* Members of object types. */

static void parse_separator(JsParser *p) {
    if (!js_accept(p, T_COMMA)) js_parse_semicolon(p);
}

/* Whether `[`, a name and this token are next. */
static bool at_bracketed_name(JsParser *p, JsToken opener, JsTokenType after) {
    if (opener.type != T_OPEN_BRACKET) return false;
    JsToken name = ts_peek_after(p, opener);
    return name.type >= T_FIRST_NAME && ts_peek_after(p, name).type == after;
}

bool ts_at_index_signature(JsParser *p) { return at_bracketed_name(p, p->token, T_COLON); }

/* `[` Name Annotation `]` Annotation? */
IrId ts_parse_index_signature(JsParser *p, uint32_t start, TsModifiers modifiers) {
    uint32_t opener = js_expect(p, T_OPEN_BRACKET);
    if (modifiers.decorators || modifiers.accessibility)
        js_fail(p, ((IrSpan){start, opener}),
                "an index signature can only be 'static' or 'readonly'");
    IrId parameters = 0;
    ir_chain_append(js_tree(p), &parameters, js_parse_word(p));
    ts_annotate(p, parameters);
    js_accept(p, T_COMMA);
    js_close(p, T_CLOSE_BRACKET, opener);
    IrId annotation = ts_parse_annotation(p);
    parse_separator(p);
    return TS_BUILD(p, TSIndexSignature, start, parameters, annotation, modifiers.readonly,
                    modifiers.is_static);
}

/* TypeParameters? `(` Parameters `)` ReturnType? */
static TsTSCallSignatureDeclaration parse_call(JsParser *p) {
    IrId types = ts_parse_type_parameters(p), params = ts_parse_signature_parameters(p);
    IrId result = ts_parse_return_type(p, T_COLON);
    parse_separator(p);
    return (TsTSCallSignatureDeclaration){{}, types, params, result};
}

static bool starts_call(JsTokenType type) { return type == T_OPEN_PAREN || type == T_LESS; }

/* `new`? Call | `readonly`? (IndexSignature | Key `?`? Annotation?) | (`get` | `set`)? Key `?`?
 * Call */
static IrId parse_signature(JsParser *p) {
    uint32_t start = p->token.from, computed;
    bool constructs = js_at(p, T_NEW) && starts_call(js_peek(p).type) && js_accept(p, T_NEW);
    if (starts_call(p->token.type)) {
        TsTSCallSignatureDeclaration call = parse_call(p);
        return ir_parser_build(&p->base,
                               constructs ? JS_TSConstructSignatureDeclaration
                                          : JS_TSCallSignatureDeclaration,
                               (IrSpan){start, p->last_end}, &call, sizeof call);
    }
    bool readonly = js_at(p, T_READONLY) && modifies(p) && js_accept(p, T_READONLY);
    if (ts_at_index_signature(p))
        return ts_parse_index_signature(p, start, (TsModifiers){.readonly = readonly});
    JsTokenType kind = (js_at(p, T_GET) || js_at(p, T_SET)) && js_starts_key(js_peek(p))
                           ? p->token.type
                           : T_METHOD;
    if (kind != T_METHOD) js_next(p);
    IrId key = js_parse_key(p, &computed);
    bool optional = js_accept(p, T_QUESTION);
    if (kind != T_METHOD || starts_call(p->token.type)) {
        if (readonly) js_fail(p, js_span(p, key), "a method cannot be 'readonly'");
        TsTSCallSignatureDeclaration call = parse_call(p);
        return TS_BUILD(p, TSMethodSignature, start, key, call.typeParameters, call.params,
                        call.returnType, js_atom(p, kind), computed, optional);
    }
    IrId annotation = ts_parse_annotation(p);
    parse_separator(p);
    return TS_BUILD(p, TSPropertySignature, start, key, annotation, computed, optional, readonly);
}

IrId ts_parse_signatures(JsParser *p) {
    IrId items = 0;
    while (!js_at(p, T_CLOSE_BRACE) && !js_at(p, T_END))
        ir_chain_append(js_tree(p), &items, parse_signature(p));
    return items;
}

/* (`+` | `-`)? word: true, the sign, or nothing */
static IrAtom parse_signed(JsParser *p, JsTokenType word) {
    if (!js_at(p, T_PLUS) && !js_at(p, T_MINUS)) return js_accept(p, word) ? IR_TRUE : IR_ABSENT;
    IrAtom sign = js_atom(p, p->token.type);
    js_next(p);
    js_expect(p, word);
    return sign;
}

/* `readonly`? `[` Name `in` Type (`as` Type)? `]` `?`? (`:` Type)? `;`? `}` */
static IrId parse_mapped_type(JsParser *p, uint32_t start) {
    IrAtom readonly = parse_signed(p, T_READONLY);
    uint32_t opener = js_expect(p, T_OPEN_BRACKET);
    IrId key = js_parse_word(p);
    js_expect(p, T_IN);
    IrId constraint = ts_parse_type(p), name = js_accept(p, T_AS) ? ts_parse_type(p) : 0;
    js_close(p, T_CLOSE_BRACKET, opener);
    IrAtom optional = parse_signed(p, T_QUESTION);
    IrId type = js_accept(p, T_COLON) ? ts_parse_type(p) : 0;
    js_accept(p, T_SEMICOLON);
    js_close(p, T_CLOSE_BRACE, start);
    return TS_BUILD(p, TSMappedType, start, key, constraint, name, type, optional, readonly);
}

/* `{` (Signature* | MappedMember) `}` */
IrId ts_parse_object_type(JsParser *p) {
    uint32_t start = js_expect(p, T_OPEN_BRACE);
    if (js_at(p, T_PLUS) || js_at(p, T_MINUS) ||
        at_bracketed_name(p, js_at(p, T_READONLY) ? js_peek(p) : p->token, T_IN))
        return parse_mapped_type(p, start);
    IrId members = ts_parse_signatures(p);
    js_close(p, T_CLOSE_BRACE, start);
    return TS_BUILD(p, TSTypeLiteral, start, members);
}

/* (word (Name (`.` Name)* TypeArguments?),+)? */
IrId ts_parse_heritage(JsParser *p, JsTokenType word, JsKind kind) {
    IrId items = 0;
    for (bool more = js_accept(p, word); more; more = js_accept(p, T_COMMA)) {
        uint32_t start = p->token.from;
        IrId name = js_parse_reference(p);
        while (js_accept(p, T_DOT)) {
            IrId property = js_parse_word(p);
            name = JS_BUILD(p, MemberExpression, start, name, property);
        }
        IrId types = ts_parse_type_arguments(p);
        ir_chain_append(js_tree(p), &items,
                        TS_BUILD_AS(p, kind, TSClassImplements, start, name, types));
    }
    return items;
}
