/* Imports and exports (ECMA-262, 16.2). */
#include "lang/javascript/parser.h"

IrId js_parse_string(JsParser *p) {
    if (js_at_placeholder(p)) return js_parse_word(p);
    if (!js_at(p, T_STRING)) js_expected(p, "a string");
    return js_parse_literal(p);
}

/* ModuleExportName: IdentifierName | String */
static IrId parse_export_name(JsParser *p) {
    return js_at(p, T_STRING) ? js_parse_literal(p) : js_parse_word(p);
}

/* A second node for the name that a specifier gives only once. */
static IrId twin(JsParser *p, IrId name) {
    const IrNode *node = ir_node(js_tree(p), name);
    size_t size = js_kind(p, name) == JS_Literal ? sizeof(JsLiteral) : sizeof(JsIdentifier);
    return ir_parser_build(&p->base, js_kind(p, name), node->span, node, size);
}

/* In TypeScript, gives `id` its `importKind` or `exportKind`. */
static IrId with_kind(JsParser *p, IrId id, unsigned field, bool is_type) {
    if (p->is_typed) ir_slots(js_tree(p), id)[field] = js_atom(p, is_type ? T_TYPE : T_VALUE);
    return id;
}

/* Passes a specifier's `type`, unless that is its name: `type`, `type as a`, `type as as`. */
static bool accept_specifier_type(JsParser *p) {
    if (!js_at(p, T_TYPE)) return false;
    unsigned words = 0;
    for (JsToken next = js_peek(p);
         words < 3 && (next.type >= T_FIRST_WORD || next.type == T_STRING);
         next = ts_peek_after(p, next))
        words++;
    return words % 2 && js_accept(p, T_TYPE);
}

/* `{` item,* `}`, added to `items` */
static void parse_braced(JsParser *p, IrId (*parse_item)(JsParser *), IrId *items) {
    uint32_t opener = js_expect(p, T_OPEN_BRACE);
    for (bool more = !js_at(p, T_CLOSE_BRACE); more; more = js_list_goes_on(p, T_CLOSE_BRACE))
        ir_chain_append(js_tree(p), items, parse_item(p));
    js_close(p, T_CLOSE_BRACE, opener);
}

static IrId parse_attribute(JsParser *p) {
    uint32_t start = p->token.from;
    IrId key = parse_export_name(p);
    js_expect(p, T_COLON);
    IrId value = js_parse_string(p);
    return JS_BUILD(p, ImportAttribute, start, key, value);
}

/* (`with` `{` Attribute,* `}`)? `;` */
static IrId parse_attributes(JsParser *p) {
    IrId items = 0;
    if (js_accept(p, T_WITH) || (!p->token.after_newline && js_accept(p, T_ASSERT)))
        parse_braced(p, parse_attribute, &items);
    js_parse_semicolon(p);
    return items;
}

/* ModuleExportName `as` BindingIdentifier | BindingIdentifier */
static IrId parse_import_specifier(JsParser *p) {
    uint32_t start = p->token.from;
    bool is_type = accept_specifier_type(p);
    IrId imported = parse_export_name(p);
    bool is_short = !js_at(p, T_AS) && js_kind(p, imported) == JS_Identifier;
    if (is_short) js_check_name(p, imported, true);
    else js_expect(p, T_AS);
    IrId local = is_short ? twin(p, imported) : js_parse_binding_name(p);
    return with_kind(p, JS_BUILD(p, ImportSpecifier, start, imported, local, is_short),
                     JS_FIELD(ImportSpecifier, importKind), is_type);
}

/* Name | (Name `,`)? (`*` `as` Name | `{` ImportSpecifier,* `}`) */
static IrId parse_import_clause(JsParser *p) {
    uint32_t start = p->token.from;
    IrId items = 0;
    if (p->token.type >= T_FIRST_WORD) {
        IrId local = js_parse_binding_name(p);
        ir_chain_append(js_tree(p), &items, JS_BUILD(p, ImportDefaultSpecifier, start, local));
        if (!js_accept(p, T_COMMA)) return items;
    }
    start = p->token.from;
    if (js_accept(p, T_STAR)) {
        js_expect(p, T_AS);
        IrId local = js_parse_binding_name(p);
        ir_chain_append(js_tree(p), &items, JS_BUILD(p, ImportNamespaceSpecifier, start, local));
    } else {
        parse_braced(p, parse_import_specifier, &items);
    }
    return items;
}

/* Passes `type` or `defer` after `import`, unless that is the name of what is imported. */
static bool accept_import_word(JsParser *p, JsTokenType word) {
    if (!js_at(p, word)) return false;
    JsToken next = js_peek(p);
    bool is_name = next.type == T_COMMA || next.type == T_ASSIGN ||
                   (next.type == T_FROM && ts_peek_after(p, next).type == T_STRING);
    return !is_name && js_accept(p, word);
}

/* `import` ((`type` | `defer`)? ImportClause `from`)? String Attributes */
IrId js_parse_import(JsParser *p) {
    uint32_t start = js_expect(p, T_IMPORT);
    bool is_type = accept_import_word(p, T_TYPE),
         is_deferred = !is_type && accept_import_word(p, T_DEFER);
    if (p->is_typed && p->token.type >= T_FIRST_NAME && js_peek(p).type == T_ASSIGN)
        return ts_parse_import_equals(p, start, js_atom(p, is_type ? T_TYPE : T_VALUE));
    JsTokenType next = js_at_placeholder(p) ? js_peek(p).type : T_FROM;
    IrId specifiers = 0;
    if (!js_at(p, T_STRING) && (next == T_FROM || next == T_COMMA)) {
        specifiers = parse_import_clause(p);
        js_expect(p, T_FROM);
    }
    IrId source = js_parse_string(p), attributes = parse_attributes(p);
    IrId id = JS_BUILD(p, ImportDeclaration, start, specifiers, source, attributes);
    if (is_deferred) TS(ImportDeclaration, js_tree(p), id)->phase = js_atom(p, T_DEFER);
    return with_kind(p, id, JS_FIELD(ImportDeclaration, importKind), is_type);
}

/* ModuleExportName (`as` ModuleExportName)? */
static IrId parse_export_specifier(JsParser *p) {
    uint32_t start = p->token.from;
    bool is_type = accept_specifier_type(p);
    IrId local = parse_export_name(p);
    bool is_short = !js_accept(p, T_AS);
    IrId exported = is_short ? twin(p, local) : parse_export_name(p);
    return with_kind(p, JS_BUILD(p, ExportSpecifier, start, local, exported, is_short),
                     JS_FIELD(ExportSpecifier, exportKind), is_type);
}

/* `{` ExportSpecifier,* `}` (`from` String Attributes | `;`) */
static IrId parse_export_list(JsParser *p, uint32_t start) {
    IrId specifiers = 0;
    parse_braced(p, parse_export_specifier, &specifiers);
    if (js_accept(p, T_FROM)) {
        IrId source = js_parse_string(p), attributes = parse_attributes(p);
        return JS_BUILD(p, ExportNamedDeclaration, start, 0, specifiers, source, attributes);
    }
    IR_EACH (specifier, js_tree(p), specifiers) {
        IrId local = JS(ExportSpecifier, js_tree(p), specifier)->local;
        if (js_kind(p, local) == JS_Literal) js_expected_token(p, T_FROM, 0);
        js_check_name(p, local, false);
    }
    js_parse_semicolon(p);
    return JS_BUILD(p, ExportNamedDeclaration, start, 0, specifiers);
}

/* Function | Class | AssignmentExpression `;` */
static IrId parse_default_export(JsParser *p) {
    IrId typed = p->is_typed ? ts_parse_declaration(p, JS_AS_DEFAULT_EXPORT) : 0;
    if (typed) return typed;
    if (js_at(p, T_FUNCTION) || js_at_async_function(p))
        return js_parse_function(p, JS_AS_DEFAULT_EXPORT);
    if (js_at(p, T_CLASS)) return js_parse_class(p, JS_AS_DEFAULT_EXPORT);
    IrId value = js_parse_assignment(p, false);
    js_parse_semicolon(p);
    return value;
}

IrId js_parse_export(JsParser *p) {
    uint32_t start = js_expect(p, T_EXPORT);
    IrId typed = p->is_typed ? ts_parse_export(p, start) : 0;
    if (typed) return typed;
    JsTokenType next = js_at(p, T_TYPE) ? js_peek(p).type : T_END;
    bool is_type = (next == T_OPEN_BRACE || next == T_STAR) && js_accept(p, T_TYPE);
    if (js_at(p, T_OPEN_BRACE))
        return with_kind(p, parse_export_list(p, start),
                         JS_FIELD(ExportNamedDeclaration, exportKind), is_type);
    if (js_accept(p, T_DEFAULT)) {
        IrId declaration = parse_default_export(p);
        return JS_BUILD(p, ExportDefaultDeclaration, start, declaration);
    }
    if (js_accept(p, T_STAR)) {
        IrId exported = js_accept(p, T_AS) ? parse_export_name(p) : 0;
        js_expect(p, T_FROM);
        IrId source = js_parse_string(p), attributes = parse_attributes(p);
        return with_kind(p, JS_BUILD(p, ExportAllDeclaration, start, exported, source, attributes),
                         JS_FIELD(ExportAllDeclaration, exportKind), is_type);
    }
    IrId declaration = js_at(p, T_USING) || js_at(p, T_AWAIT) ? 0
                       : p->is_typed && js_at(p, T_IMPORT)    ? js_parse_import(p)
                                                              : js_parse_declaration(p);
    if (!declaration || !js_is(js_tree(p), declaration, JS_DECLARATION))
        js_expected(p, "a declaration, 'default', '*' or '{'");
    return with_kind(p, JS_BUILD(p, ExportNamedDeclaration, start, declaration),
                     JS_FIELD(ExportNamedDeclaration, exportKind),
                     p->is_typed && ts_is_erased(js_tree(p), declaration));
}
