/* Names, and the places where each may stand (ECMA-262, 13.1). */
#include "lang/javascript/parser.h"

static inline IrId take_name(JsParser *p) {
    IrId id = ir_node_new(js_tree(p), &p->base.schema->types[JS_Identifier], js_token_span(p));
    JS(Identifier, js_tree(p), id)->name = p->token.name;
    js_next(p);
    return id;
}

/* IdentifierName: any word, as after a dot */
IrId js_parse_word(JsParser *p) {
    if (p->token.type < T_FIRST_WORD) js_expected(p, "a name");
    return take_name(p);
}

IrId js_parse_private_name(JsParser *p) {
    uint32_t start = p->token.from;
    IrAtom name = p->token.name;
    js_next(p);
    return JS_BUILD(p, PrivateIdentifier, start, name);
}

static void check_restricted(JsParser *p, IrSpan span, JsTokenType word, bool is_assigned) {
    const char *text = p->base.schema->language->words[word];
    bool is_reserved = word < T_FIRST_NAME;
    if (!is_reserved && js_may(p, JS_AMBIENT)) return;
    if (word == T_AWAIT) {
        is_reserved =
            !p->is_snippet && (p->is_module || js_may(p, JS_MAY_AWAIT | JS_IN_INITIALISER));
        p->context.last_await_name = span.from;
        p->needs_script = true;
    } else if (word == T_ARGUMENTS && js_may(p, JS_IN_INITIALISER)) {
        is_reserved = true;
    } else if (word == T_YIELD && js_may(p, JS_MAY_YIELD)) {
        is_reserved = true;
    } else if (!is_reserved && (is_assigned || (word != T_EVAL && word != T_ARGUMENTS))) {
        is_reserved = js_may(p, JS_STRICT);
        p->needs_script = true;
    }
    if (is_reserved) js_fail(p, span, "'%s' is reserved, and cannot be used as a name here", text);
}

void js_check_name(JsParser *p, IrId name, bool is_assigned) {
    JsTokenType word = ir_schema_word(p->base.schema, JS(Identifier, js_tree(p), name)->name);
    if (IR_UNLIKELY(word && word < T_NAME))
        check_restricted(p, js_span(p, name), word, is_assigned);
}

/* IdentifierReference, and LabelIdentifier */
IrId js_parse_reference(JsParser *p) {
    if (p->token.type < T_FIRST_NAME) js_expected(p, "a name");
    IrId name = take_name(p);
    js_check_name(p, name, false);
    return name;
}

/* BindingIdentifier */
IrId js_parse_binding_name(JsParser *p) {
    if (p->token.type < T_FIRST_NAME) js_expected(p, "a name");
    IrId name = take_name(p);
    js_check_name(p, name, true);
    return name;
}
