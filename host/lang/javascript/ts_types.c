/* Types, type parameters and type arguments. TypeScript has no current specification, so the rules
 * are those of its compiler's parser, version 5.9. Object types are in ts_members.c. */
#include "lang/javascript/parser.h"

/* `no_condition`: after the `extends` of a conditional type, where a `?` belongs to that one. */
static IrId parse_type(JsParser *p, bool no_condition);

IrId ts_parse_type(JsParser *p) { return parse_type(p, false); }

static IrId parse_type_name(JsParser *p) {
    if (p->token.type < T_FIRST_NAME) js_expected(p, "a name");
    return js_parse_word(p);
}

static IrId parse_this(JsParser *p, JsKind kind) {
    uint32_t start = js_expect(p, T_THIS);
    return TS_BUILD_AS(p, kind, TSThisType, start, );
}

/* Angle brackets. The lexer may have joined one to what follows it. */

static IrId parse_angled(JsParser *p, JsKind kind, IrId (*parse_item)(JsParser *)) {
    uint32_t start = p->token.from;
    IrId items = 0;
    js_resume(p, start + 1);
    do ir_chain_append(js_tree(p), &items, parse_item(p));
    while (js_accept(p, T_COMMA) && p->base.text[p->token.from] != '>');
    if (p->base.text[p->token.from] != '>') js_expected_token(p, T_GREATER, start);
    js_resume(p, p->token.from + 1);
    return TS_BUILD_AS(p, kind, TSTypeParameterInstantiation, start, items);
}

/* `<` Type,+ `>` */
IrId ts_parse_type_arguments(JsParser *p) {
    return ts_at_angle(p) ? parse_angled(p, JS_TSTypeParameterInstantiation, ts_parse_type) : 0;
}

static IrId parse_type_arguments_on_line(JsParser *p) {
    return p->token.after_newline ? 0 : ts_parse_type_arguments(p);
}

/* `const`? `in`? `out`? Name (`extends` Type)? (`=` Type)? */
static IrId parse_type_parameter(JsParser *p) {
    uint32_t start = p->token.from;
    bool is_const = js_accept(p, T_CONST), in = js_accept(p, T_IN);
    bool out = js_at(p, T_OUT) && js_peek(p).type >= T_FIRST_NAME && js_accept(p, T_OUT);
    IrId name = parse_type_name(p), constraint = js_accept(p, T_EXTENDS) ? ts_parse_type(p) : 0;
    IrId initial = js_accept(p, T_ASSIGN) ? ts_parse_type(p) : 0;
    return TS_BUILD(p, TSTypeParameter, start, name, constraint, initial, is_const, in, out);
}

/* `<` TypeParameter,+ `>` */
IrId ts_parse_type_parameters(JsParser *p) {
    return ts_at_angle(p) ? parse_angled(p, JS_TSTypeParameterDeclaration, parse_type_parameter)
                          : 0;
}

/* `<` Type `>` UnaryExpression */
IrId ts_parse_type_assertion(JsParser *p) {
    uint32_t start = js_expect(p, T_LESS);
    ir_parser_enter(&p->base, start);
    IrId type = ts_parse_type(p);
    js_close(p, T_GREATER, start);
    IrId operand = js_parse_unary(p);
    ir_parser_leave(&p->base);
    return TS_BUILD(p, TSTypeAssertion, start, operand, type);
}

/* Annotations. */

/* `:` Type */
IrId ts_parse_annotation(JsParser *p) {
    uint32_t start = p->token.from;
    if (!js_accept(p, T_COLON)) return 0;
    IrId type = ts_parse_type(p);
    return TS_BUILD(p, TSTypeAnnotation, start, type);
}

void ts_annotate(JsParser *p, IrId pattern) {
    TS_PUT(p, Identifier, pattern, typeAnnotation, ts_parse_annotation(p));
    ir_node(js_tree(p), pattern)->span.to = p->last_end;
}

static bool is_subject(JsToken token) { return token.type >= T_FIRST_NAME || token.type == T_THIS; }

/* `asserts`? (Name | `this`) (`is` Type)?; or 0 */
static IrId parse_predicate(JsParser *p) {
    uint32_t start = p->token.from;
    JsToken next = is_subject(p->token) ? js_peek(p) : (JsToken){};
    bool asserts = js_at(p, T_ASSERTS) && is_subject(next) && next.type != T_IS;
    if (next.after_newline || (!asserts && next.type != T_IS)) return 0;
    if (asserts) js_next(p);
    IrId name = js_at(p, T_THIS) ? parse_this(p, JS_TSThisType) : js_parse_word(p), annotation = 0;
    if (!p->token.after_newline && js_accept(p, T_IS)) {
        uint32_t from = p->token.from;
        IrId type = ts_parse_type(p);
        annotation = TS_BUILD(p, TSTypeAnnotation, from, type);
    }
    return TS_BUILD(p, TSTypePredicate, start, name, annotation, asserts);
}

/* (`:` | `=>`) (Predicate | Type) */
IrId ts_parse_return_type(JsParser *p, JsTokenType lead) {
    uint32_t start = p->token.from;
    if (!js_accept(p, lead)) return 0;
    IrId type = parse_predicate(p);
    if (!type) type = ts_parse_type(p);
    return TS_BUILD(p, TSTypeAnnotation, start, type);
}

/* Primary types. */

/* (Name | `this`) (`.` Name)* */
IrId ts_parse_entity_name(JsParser *p) {
    uint32_t start = p->token.from;
    IrId name = js_at(p, T_THIS) ? parse_this(p, JS_ThisExpression) : js_parse_word(p);
    while (js_accept(p, T_DOT)) {
        IrId right = js_at(p, T_PRIVATE_NAME) ? js_parse_private_name(p) : js_parse_word(p);
        name = TS_BUILD(p, TSQualifiedName, start, name, right);
    }
    return name;
}

/* `import` `(` String (`,` Object)? `)` (`.` EntityName)? TypeArguments? */
static IrId parse_import_type(JsParser *p) {
    uint32_t start = js_expect(p, T_IMPORT), opener = js_expect(p, T_OPEN_PAREN);
    IrId source = js_parse_string(p), options = js_accept(p, T_COMMA) ? js_parse_object(p) : 0;
    js_close(p, T_CLOSE_PAREN, opener);
    IrId qualifier = js_accept(p, T_DOT) ? ts_parse_entity_name(p) : 0,
         types = parse_type_arguments_on_line(p);
    return TS_BUILD(p, TSImportType, start, source, options, qualifier, types);
}

/* `typeof` (ImportType | EntityName TypeArguments?) */
static IrId parse_query(JsParser *p) {
    uint32_t start = js_expect(p, T_TYPEOF);
    IrId name = js_at(p, T_IMPORT) ? parse_import_type(p) : ts_parse_entity_name(p);
    IrId types = parse_type_arguments_on_line(p);
    return TS_BUILD(p, TSTypeQuery, start, name, types);
}

/* Literal | `-` Number | Template */
static IrId parse_literal_type(JsParser *p) {
    uint32_t start = p->token.from;
    bool is_negative = js_accept(p, T_MINUS);
    if (is_negative && !js_at(p, T_NUMBER) && !js_at(p, T_BIGINT)) js_expected(p, "a number");
    IrId literal = js_at(p, T_BACKTICK) ? js_parse_template_type(p) : js_parse_literal(p);
    if (is_negative)
        literal = JS_BUILD(p, UnaryExpression, start, literal, js_atom(p, T_MINUS), true);
    return js_kind(p, literal) == JS_TSTemplateLiteralType
               ? literal
               : TS_BUILD(p, TSLiteralType, start, literal);
}

/* Name `?`? `:` Type | Type `?`? */
static IrId parse_tuple_member(JsParser *p) {
    uint32_t start = p->token.from;
    JsToken next = p->token.type >= T_FIRST_WORD ? js_peek(p) : (JsToken){};
    if (next.type == T_QUESTION) next = ts_peek_after(p, next);
    if (next.type != T_COLON) {
        IrId type = ts_parse_type(p);
        return js_accept(p, T_QUESTION) ? TS_BUILD(p, TSOptionalType, start, type) : type;
    }
    IrId label = js_parse_word(p);
    bool optional = js_accept(p, T_QUESTION);
    js_next(p);
    IrId type = ts_parse_type(p);
    return TS_BUILD(p, TSNamedTupleMember, start, label, type, optional);
}

/* `[` (`...`? TupleMember),* `]` */
static IrId parse_tuple(JsParser *p) {
    uint32_t start = js_expect(p, T_OPEN_BRACKET);
    IrId items = 0;
    for (bool more = !js_at(p, T_CLOSE_BRACKET); more; more = js_list_goes_on(p, T_CLOSE_BRACKET)) {
        uint32_t from = p->token.from;
        bool is_rest = js_accept(p, T_ELLIPSIS);
        IrId member = parse_tuple_member(p);
        ir_chain_append(js_tree(p), &items,
                        is_rest ? TS_BUILD(p, TSRestType, from, member) : member);
    }
    js_close(p, T_CLOSE_BRACKET, start);
    return TS_BUILD(p, TSTupleType, start, items);
}

static IrId parse_parenthesized(JsParser *p) {
    uint32_t start = js_expect(p, T_OPEN_PAREN);
    IrId type = ts_parse_type(p);
    js_close(p, T_CLOSE_PAREN, start);
    ir_parser_group(&p->base, type, (IrSpan){start, p->last_end});
    return type;
}

/* A keyword, or EntityName TypeArguments? */
static IrId parse_named(JsParser *p) {
    static const uint8_t keywords[T_COUNT] = {[T_ANY] = JS_TSAnyKeyword,
                                              [T_BIGINT_WORD] = JS_TSBigIntKeyword,
                                              [T_BOOLEAN] = JS_TSBooleanKeyword,
                                              [T_NEVER] = JS_TSNeverKeyword,
                                              [T_NULL] = JS_TSNullKeyword,
                                              [T_NUMBER_WORD] = JS_TSNumberKeyword,
                                              [T_OBJECT] = JS_TSObjectKeyword,
                                              [T_STRING_WORD] = JS_TSStringKeyword,
                                              [T_SYMBOL] = JS_TSSymbolKeyword,
                                              [T_THIS] = JS_TSThisType,
                                              [T_UNDEFINED] = JS_TSUndefinedKeyword,
                                              [T_UNKNOWN] = JS_TSUnknownKeyword,
                                              [T_VOID] = JS_TSVoidKeyword};
    uint32_t start = p->token.from;
    JsKind keyword = keywords[p->token.type];
    if (keyword && p->base.text[p->token.to] != '.') {
        js_next(p);
        return TS_BUILD_AS(p, keyword, TSAnyKeyword, start, );
    }
    if (p->token.type < T_FIRST_NAME && !js_at(p, T_CONST)) js_expected(p, "a type");
    IrId name = ts_parse_entity_name(p), types = parse_type_arguments_on_line(p);
    return TS_BUILD(p, TSTypeReference, start, name, types);
}

static IrId parse_primary(JsParser *p) {
    switch (p->token.type) {
    case T_NUMBER:
    case T_BIGINT:
    case T_STRING:
    case T_TRUE:
    case T_FALSE:
    case T_MINUS:
    case T_BACKTICK: return parse_literal_type(p);
    case T_OPEN_PAREN: return parse_parenthesized(p);
    case T_OPEN_BRACKET: return parse_tuple(p);
    case T_OPEN_BRACE: return ts_parse_object_type(p);
    case T_TYPEOF: return parse_query(p);
    case T_IMPORT: return parse_import_type(p);
    default: return parse_named(p);
    }
}

/* Operators. */

/* Primary (`[` Type? `]`)* */
static IrId parse_postfix(JsParser *p) {
    uint32_t start = p->token.from;
    IrId type = parse_primary(p);
    while (js_at(p, T_OPEN_BRACKET) && !p->token.after_newline) {
        uint32_t opener = js_expect(p, T_OPEN_BRACKET);
        IrId index = js_at(p, T_CLOSE_BRACKET) ? 0 : ts_parse_type(p);
        js_close(p, T_CLOSE_BRACKET, opener);
        type = index ? TS_BUILD(p, TSIndexedAccessType, start, type, index)
                     : TS_BUILD(p, TSArrayType, start, type);
    }
    return type;
}

static IrId parse_constraint(JsParser *p) {
    js_expect(p, T_EXTENDS);
    return parse_type(p, true);
}

static IrId parse_constraint_that_is_no_condition(JsParser *p) {
    IrId constraint = parse_constraint(p);
    return js_at(p, T_QUESTION) ? 0 : constraint;
}

/* `infer` Name (`extends` Type)? */
static IrId parse_infer(JsParser *p, bool no_condition) {
    uint32_t start = js_expect(p, T_INFER), from = p->token.from;
    IrId name = parse_type_name(p);
    IrId constraint = !js_at(p, T_EXTENDS) ? 0
                      : no_condition       ? parse_constraint(p)
                                           : ts_guess(p, parse_constraint_that_is_no_condition);
    IrId parameter = TS_BUILD(p, TSTypeParameter, from, name, constraint);
    return TS_BUILD(p, TSInferType, start, parameter);
}

/* (`keyof` | `readonly` | `unique`)* (Infer | Postfix) */
static IrId parse_prefixed(JsParser *p, bool no_condition) {
    if (js_at(p, T_INFER)) return parse_infer(p, no_condition);
    if (!js_at(p, T_KEYOF) && !js_at(p, T_READONLY) && !js_at(p, T_UNIQUE)) return parse_postfix(p);
    JsToken word = p->token;
    js_next(p);
    ir_parser_enter(&p->base, word.from);
    IrId operand = parse_prefixed(p, no_condition);
    ir_parser_leave(&p->base);
    return TS_BUILD(p, TSTypeOperator, word.from, operand, word.name);
}

/* `|`? Intersection (`|` Intersection)*, and the same with `&` */
static IrId parse_joined(JsParser *p, JsTokenType joiner, bool no_condition) {
    uint32_t start = p->token.from;
    bool is_joined = js_accept(p, joiner);
    IrId items = 0;
    do {
        IrId type = joiner == T_BAR ? parse_joined(p, T_AMPERSAND, no_condition)
                                    : parse_prefixed(p, no_condition);
        is_joined |= js_at(p, joiner);
        if (!is_joined) return type;
        ir_chain_append(js_tree(p), &items, type);
    } while (js_accept(p, joiner));
    return TS_BUILD_AS(p, joiner == T_BAR ? JS_TSUnionType : JS_TSIntersectionType, TSUnionType,
                       start, items);
}

/* (`abstract`? `new`)? TypeParameters? `(` Parameters `)`, up to the `=>` */
static IrId parse_function_head(JsParser *p) {
    uint32_t start = p->token.from;
    bool is_abstract = js_accept(p, T_ABSTRACT), constructs = js_accept(p, T_NEW);
    IrId types = ts_parse_type_parameters(p), params = ts_parse_signature_parameters(p);
    if (!js_at(p, T_ARROW)) js_expected_token(p, T_ARROW, 0);
    return constructs ? TS_BUILD(p, TSConstructorType, start, types, params, 0, is_abstract)
                      : TS_BUILD(p, TSFunctionType, start, types, params);
}

/* A function or constructor type; or 0. */
static IrId parse_function_type(JsParser *p) {
    bool is_sure =
        ts_at_angle(p) || js_at(p, T_NEW) || (js_at(p, T_ABSTRACT) && js_peek(p).type == T_NEW);
    TsAnswer answer = is_sure                  ? TS_YES
                      : js_at(p, T_OPEN_PAREN) ? ts_starts_parameters(p, p->token)
                                               : TS_NO;
    IrId type = answer == TS_YES     ? parse_function_head(p)
                : answer == TS_MAYBE ? ts_guess(p, parse_function_head)
                                     : 0;
    if (!type) return 0;
    TS_PUT(p, TSFunctionType, type, returnType, ts_parse_return_type(p, T_ARROW));
    ir_node(js_tree(p), type)->span.to = p->last_end;
    return type;
}

/* Union (`extends` Type `?` Type `:` Type)? */
static IrId parse_conditional(JsParser *p, bool no_condition) {
    uint32_t start = p->token.from;
    IrId check = parse_joined(p, T_BAR, no_condition);
    if (no_condition || p->token.after_newline || !js_at(p, T_EXTENDS)) return check;
    IrId bound = parse_constraint(p);
    js_expect(p, T_QUESTION);
    IrId if_true = ts_parse_type(p);
    js_expect(p, T_COLON);
    IrId if_false = ts_parse_type(p);
    return TS_BUILD(p, TSConditionalType, start, check, bound, if_true, if_false);
}

static IrId parse_type(JsParser *p, bool no_condition) {
    ir_parser_enter(&p->base, p->token.from);
    IrId type = parse_function_type(p);
    if (!type) type = parse_conditional(p, no_condition);
    ir_parser_leave(&p->base);
    return type;
}
