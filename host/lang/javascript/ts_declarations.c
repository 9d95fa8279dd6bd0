/* The declarations that TypeScript adds. Most start with a word that may also be a variable, and is
 * one unless a name follows on its line. */
#include "lang/javascript/parser.h"

/* `interface` Name TypeParameters? (`extends` Heritage,+)? `{` Signature* `}` */
static IrId parse_interface(JsParser *p) {
    uint32_t start = js_expect(p, T_INTERFACE);
    IrId name = js_parse_word(p), types = ts_parse_type_parameters(p);
    IrId parents = ts_parse_heritage(p, T_EXTENDS, JS_TSInterfaceHeritage);
    uint32_t opener = js_expect(p, T_OPEN_BRACE);
    IrId members = ts_parse_signatures(p);
    js_close(p, T_CLOSE_BRACE, opener);
    IrId body = TS_BUILD(p, TSInterfaceBody, opener, members);
    return TS_BUILD(p, TSInterfaceDeclaration, start, name, types, parents, body);
}

/* `type` Name TypeParameters? `=` (Type | `intrinsic`) `;` */
static IrId parse_alias(JsParser *p) {
    uint32_t start = js_expect(p, T_TYPE);
    IrId name = js_parse_word(p), types = ts_parse_type_parameters(p);
    js_expect(p, T_ASSIGN);
    uint32_t from = p->token.from;
    bool is_intrinsic =
        js_at(p, T_INTRINSIC) && js_peek(p).type != T_DOT && js_accept(p, T_INTRINSIC);
    IrId type = is_intrinsic ? TS_BUILD(p, TSIntrinsicKeyword, from) : ts_parse_type(p);
    js_parse_semicolon(p);
    return TS_BUILD(p, TSTypeAliasDeclaration, start, name, types, type);
}

/* (Name | String) (`=` AssignmentExpression)? */
static IrId parse_enum_member(JsParser *p) {
    uint32_t start = p->token.from;
    IrId name = js_at(p, T_STRING) ? js_parse_literal(p) : js_parse_word(p);
    IrId value = js_accept(p, T_ASSIGN) ? js_parse_assignment(p, false) : 0;
    return TS_BUILD(p, TSEnumMember, start, name, value);
}

/* `const`? `enum` Name `{` EnumMember,* `}` */
static IrId parse_enum(JsParser *p) {
    uint32_t start = p->token.from;
    bool is_const = js_accept(p, T_CONST);
    js_expect(p, T_ENUM);
    IrId name = js_parse_binding_name(p), members = 0;
    uint32_t opener = js_expect(p, T_OPEN_BRACE);
    for (bool more = !js_at(p, T_CLOSE_BRACE); more; more = js_list_goes_on(p, T_CLOSE_BRACE))
        ir_chain_append(js_tree(p), &members, parse_enum_member(p));
    js_close(p, T_CLOSE_BRACE, opener);
    IrId body = TS_BUILD(p, TSEnumBody, opener, members);
    return TS_BUILD(p, TSEnumDeclaration, start, name, body, is_const);
}

static IrId parse_module_block(JsParser *p) {
    uint32_t start = js_expect(p, T_OPEN_BRACE);
    JsContext outer = js_enter_function(p, 0);
    ir_parser_enter(&p->base, start);
    IrId body = js_parse_statements(p, true, true);
    ir_parser_leave(&p->base);
    p->context = outer;
    js_close(p, T_CLOSE_BRACE, start);
    return TS_BUILD(p, TSModuleBlock, start, body);
}

/* ((`namespace` | `module`) EntityName | `global`) Block | `module` String (Block | `;`) */
static IrId parse_module(JsParser *p) {
    JsToken word = p->token;
    if (word.type != T_GLOBAL) js_next(p);
    IrId name = js_at(p, T_STRING) ? js_parse_literal(p) : ts_parse_entity_name(p);
    IrId body =
        js_kind(p, name) != JS_Literal || js_at(p, T_OPEN_BRACE) ? parse_module_block(p) : 0;
    if (!body) js_parse_semicolon(p);
    return TS_BUILD(p, TSModuleDeclaration, word.from, name, body, word.name);
}

/* Decorator* `abstract`? Class */
static IrId parse_class(JsParser *p, JsForm form) {
    uint32_t start = p->token.from;
    IrId decorators = ts_parse_decorators(p);
    bool is_abstract = form != JS_AS_EXPRESSION && js_accept(p, T_ABSTRACT);
    IrId id = js_parse_class(p, form);
    TS(ClassDeclaration, js_tree(p), id)->abstract = is_abstract;
    ir_node(js_tree(p), id)->span.from = start;
    return TS_PUT(p, ClassDeclaration, id, decorators, decorators);
}

static const IrField *declare_field(const IrTree *tree, IrId id) {
    return id ? ir_type_field(ir_type(tree, id), ir_text("declare")) : nullptr;
}

bool ts_is_erased(const IrTree *tree, IrId declaration) {
    const IrField *declare = declare_field(tree, declaration);
    return ir_kind(tree, declaration) == JS_TSInterfaceDeclaration ||
           ir_kind(tree, declaration) == JS_TSTypeAliasDeclaration ||
           (declare && ir_slots(tree, declaration)[declare->index]);
}

/* `declare` Declaration */
static IrId parse_ambient(JsParser *p) {
    uint32_t start = js_expect(p, T_DECLARE);
    unsigned outer = p->context.flags;
    p->context.flags |= JS_AMBIENT;
    IrId id = js_at(p, T_DECLARE) ? 0 : js_parse_declaration(p);
    p->context.flags = outer;
    if (!id) js_expected(p, "a declaration");
    const IrField *declare = declare_field(js_tree(p), id);
    if (!declare) js_fail(p, js_span(p, id), "a function after 'declare' cannot have a body");
    ir_slots(js_tree(p), id)[declare->index] = IR_TRUE;
    ir_node(js_tree(p), id)->span.from = start;
    return id;
}

IrId ts_parse_declaration(JsParser *p, JsForm form) {
    static const bool may_start[T_COUNT] = {
        [T_CONST] = true,     [T_ABSTRACT] = true, [T_INTERFACE] = true, [T_TYPE] = true,
        [T_NAMESPACE] = true, [T_MODULE] = true,   [T_GLOBAL] = true,    [T_DECLARE] = true};
    if (js_at(p, T_AT)) return parse_class(p, form);
    if (js_at(p, T_ENUM) && form == JS_AS_DECLARATION) return parse_enum(p);
    if (!may_start[p->token.type]) return 0;
    JsToken next = js_peek(p);
    bool word_follows = next.type >= T_FIRST_WORD && !next.after_newline;
    bool name_follows = word_follows && next.type >= T_FIRST_NAME;
    if (js_at(p, T_ABSTRACT))
        return word_follows && next.type == T_CLASS ? parse_class(p, form) : 0;
    if (js_at(p, T_INTERFACE)) return name_follows ? parse_interface(p) : 0;
    if (form != JS_AS_DECLARATION) return 0;
    switch (p->token.type) {
    case T_CONST: return next.type == T_ENUM ? parse_enum(p) : 0;
    case T_TYPE: return name_follows ? parse_alias(p) : 0;
    case T_GLOBAL: return next.type == T_OPEN_BRACE && js_may(p, JS_AMBIENT) ? parse_module(p) : 0;
    case T_DECLARE: return word_follows && !js_token_precedence[next.type] ? parse_ambient(p) : 0;
    default:
        return name_follows || (next.type == T_STRING && !next.after_newline) ? parse_module(p) : 0;
    }
}

/* Decorator+ (`export` `default`?)? Class */
IrId ts_parse_decorated_item(JsParser *p, bool is_top_level) {
    IrTree *tree = js_tree(p);
    uint32_t start = p->token.from;
    IrId decorators = ts_parse_decorators(p);
    bool is_exported = is_top_level && js_at(p, T_EXPORT);
    if (is_exported && !p->base.depth) js_only_module(p, js_token_span(p));
    IrId item = is_exported ? js_parse_export(p) : js_parse_declaration(p);
    IrId id = is_exported ? ir_slots(tree, item)[0] : item;
    if (js_kind(p, id) != JS_ClassDeclaration || TS(ClassDeclaration, tree, id)->decorators)
        js_fail(p, js_span(p, decorators), "a class must follow these decorators");
    TS(ClassDeclaration, tree, id)->holds_export = is_exported;
    TS(ClassDeclaration, tree, id)->holds_default = js_kind(p, item) == JS_ExportDefaultDeclaration;
    ir_node(tree, id)->span.from = ir_node(tree, item)->span.from = start;
    TS_PUT(p, ClassDeclaration, id, decorators, decorators);
    return item;
}

bool ts_at_alias(JsParser *p) {
    if (!p->is_typed || !js_at(p, T_IMPORT)) return false;
    JsToken sign = ts_peek_after(p, js_peek(p));
    return sign.type == T_ASSIGN && ts_peek_after(p, sign).type != T_REQUIRE;
}

/* Name `=` (`require` `(` String `)` | EntityName) `;` */
IrId ts_parse_import_equals(JsParser *p, uint32_t start, IrAtom kind) {
    IrId name = js_parse_binding_name(p), reference;
    js_expect(p, T_ASSIGN);
    if (js_at(p, T_REQUIRE) && js_peek(p).type == T_OPEN_PAREN) {
        uint32_t from = js_expect(p, T_REQUIRE), opener = js_expect(p, T_OPEN_PAREN);
        IrId source = js_parse_string(p);
        js_close(p, T_CLOSE_PAREN, opener);
        reference = TS_BUILD(p, TSExternalModuleReference, from, source);
    } else {
        reference = ts_parse_entity_name(p);
    }
    js_parse_semicolon(p);
    return TS_BUILD(p, TSImportEqualsDeclaration, start, name, reference, kind);
}

/* After `export`: (`=` AssignmentExpression | `as` `namespace` Name) `;` */
IrId ts_parse_export(JsParser *p, uint32_t start) {
    bool assigns = js_accept(p, T_ASSIGN);
    if (!assigns && !js_accept(p, T_AS)) return 0;
    if (!assigns) js_expect(p, T_NAMESPACE);
    IrId value = assigns ? js_parse_assignment(p, false) : js_parse_word(p);
    js_parse_semicolon(p);
    return assigns ? TS_BUILD(p, TSExportAssignment, start, value)
                   : TS_BUILD(p, TSNamespaceExportDeclaration, start, value);
}
