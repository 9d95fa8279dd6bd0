/* JSX (facebook.github.io/jsx). Inside a tag the tokens are JavaScript's, but for names with
 * dashes, strings, and `>`. A tag's `>` and a child's `}` are not passed, since text
 * follows them. */
#include "base/scan.h"
#include "ir/copy.h"
#include "ir/pattern.h"
#include "ir/trivia.h"
#include "lang/javascript/parser.h"

static IrId parse_element(JsParser *p);

static IrId parse_name_part(JsParser *p) {
    if (p->token.type < T_FIRST_WORD) js_expected(p, "a name");
    IrSpan span = js_token_span(p);
    if (p->base.text[span.to] == '-')
        while (ir_is_word(p->base.text[span.to]) || p->base.text[span.to] == '-') span.to++;
    js_resume(p, span.to);
    return JS_BUILD(p, JSXIdentifier, span.from,
                    ir_string(js_tree(p), ir_span_text(js_tree(p), span)));
}

/* Name | Name `:` Name | Name (`.` Name)+ */
static IrId parse_name(JsParser *p, bool of_element) {
    uint32_t start = p->token.from;
    IrId name = parse_name_part(p);
    if (js_accept(p, T_COLON)) {
        IrId local = parse_name_part(p);
        return JS_BUILD(p, JSXNamespacedName, start, name, local);
    }
    while (of_element && js_accept(p, T_DOT)) {
        IrId property = parse_name_part(p);
        name = JS_BUILD(p, JSXMemberExpression, start, name, property);
    }
    return name;
}

/* Ends the current node at a token of one character, which stays the current token. */
static void stop_at(JsParser *p, char c, JsTokenType type, uint32_t opener) {
    if (p->base.text[p->token.from] != c) js_expected_token(p, type, opener);
    p->last_end = p->token.to = p->token.from + 1;
}

/* `{` (`...`? Expression)? `}` */
static IrId parse_container(JsParser *p, uint32_t start, bool is_child) {
    js_resume(p, start + 1);
    bool spreads = is_child && js_accept(p, T_ELLIPSIS);
    IrId expression;
    if (is_child && !spreads && js_at(p, T_CLOSE_BRACE)) {
        p->last_end = p->token.from;
        expression = JS_BUILD(p, JSXEmptyExpression, start + 1);
    } else {
        expression = js_parse_expression(p, false);
    }
    stop_at(p, '}', T_CLOSE_BRACE, start);
    return spreads ? JS_BUILD(p, JSXSpreadChild, start, expression)
                   : JS_BUILD(p, JSXExpressionContainer, start, expression);
}

/* A string that may span lines and has no backslash escapes. */
static IrId parse_string(JsParser *p, uint32_t start) {
    const char *text = p->base.text,
               *end = memchr(text + start + 1, text[start], p->base.source->span.to - start - 1);
    if (!end) js_fail(p, ((IrSpan){start, start}), "this string has no closing quote");
    p->last_end = (uint32_t)(end + 1 - text);
    if (ir_count_line_ends(js_tree(p), (IrSpan){start, p->last_end}))
        js_note_literal(p, (IrSpan){start, p->last_end});
    return JS_BUILD(p, Literal, start, IR_LAZY, .raw = IR_LAZY, .in_jsx = true);
}

/* At the `=`: String | Container | Element */
static IrId parse_attribute_value(JsParser *p) {
    uint32_t start = js_skip_space(p, p->token.from + 1);
    char c = p->base.text[start];
    if (!ir_is_one_of(c, "\"'{<")) {
        js_resume(p, start);
        if (c == '$' && p->base.source->is_snippet) return parse_name_part(p);
        js_expected(p, "a string, '{' or an element");
    }
    p->token.from = start;
    IrId value = c == '{'   ? parse_container(p, start, false)
                 : c == '<' ? parse_element(p)
                            : parse_string(p, start);
    js_resume(p, p->last_end);
    return value;
}

/* `{` `...` AssignmentExpression `}` | Name (`=` Value)? */
static IrId parse_attribute(JsParser *p) {
    uint32_t start = p->token.from;
    if (js_accept(p, T_OPEN_BRACE)) {
        js_expect(p, T_ELLIPSIS);
        IrId argument = js_parse_assignment(p, false);
        js_close(p, T_CLOSE_BRACE, start);
        return JS_BUILD(p, JSXSpreadAttribute, start, argument);
    }
    IrId name = parse_name(p, false), value = js_at(p, T_ASSIGN) ? parse_attribute_value(p) : 0;
    return JS_BUILD(p, JSXAttribute, start, name, value);
}

/* `<` (Name TypeArguments? Attribute* `/`?)? `>` */
static IrId parse_opening(JsParser *p) {
    uint32_t start = p->token.from;
    js_resume(p, start + 1);
    IrId name = p->base.text[p->token.from] == '>' ? 0 : parse_name(p, true), attributes = 0;
    IrId types = ts_parse_type_arguments(p);
    while (name && (js_at(p, T_OPEN_BRACE) || p->token.type >= T_FIRST_WORD))
        ir_chain_append(js_tree(p), &attributes, parse_attribute(p));
    bool closes = name && js_accept(p, T_SLASH);
    stop_at(p, '>', T_GREATER, start);
    return name ? TS_PUT(p, JSXOpeningElement,
                         JS_BUILD(p, JSXOpeningElement, start, name, attributes, closes),
                         typeArguments, types)
                : JS_BUILD(p, JSXOpeningFragment, start);
}

/* `<` `/` Name? `>`, from after the slash */
static IrId parse_closing(JsParser *p, uint32_t start, uint32_t at, IrId opening) {
    js_resume(p, at);
    IrId name = p->base.text[p->token.from] == '>' ? 0 : parse_name(p, true);
    IrId wanted = js_kind(p, opening) == JS_JSXOpeningElement
                      ? JS(JSXOpeningElement, js_tree(p), opening)->name
                      : 0;
    if (name && wanted ? !ir_equals(js_tree(p), name, wanted, nullptr) : name != wanted)
        js_fail(p, ((IrSpan){start, p->token.to}), "expected '</%.*s>' to close the tag on line %u",
                IR_TEXT_ARGS(ir_span_text(js_tree(p), js_span(p, wanted))),
                ir_sources_position(&js_tree(p)->sources, js_span(p, opening).from).line);
    stop_at(p, '>', T_GREATER, start);
    return name ? JS_BUILD(p, JSXClosingElement, start, name)
                : JS_BUILD(p, JSXClosingFragment, start);
}

static void add_text(JsParser *p, IrId *children, uint32_t from, uint32_t to) {
    p->last_end = to;
    if (from < to)
        ir_chain_append(js_tree(p), children, JS_BUILD(p, JSXText, from, IR_LAZY, IR_LAZY));
}

/* Whether a stretch of a snippet's text is only there for its looks: it is blank, and breaks the
 * line or touches the tags around it. */
static bool is_layout(const JsParser *p, IrSpan span, bool is_at_edge) {
    IrText text = ir_span_text(js_tree(p), span);
    return strspn(text.data, " \t\r\n") >= text.length &&
           (is_at_edge || memchr(text.data, '\n', text.length));
}

/* Makes each `$NAME` in a snippet's text a child of its own, with the layout beside it. Returns
 * where the rest starts. */
static uint32_t split_holes(JsParser *p, IrId *children, IrSpan span) {
    const char *text = p->base.text;
    for (uint32_t at = span.from; at < span.to; at++) {
        uint32_t end = (uint32_t)(ir_scan_hole(text + at) - text);
        if (end == at || ir_is_word(text[at - 1]) || ir_is_word(text[end])) continue;
        if (is_layout(p, (IrSpan){span.from, at}, !*children)) at = span.from;
        if (is_layout(p, (IrSpan){end, span.to}, !strncmp(text + span.to, "</", 2))) end = span.to;
        add_text(p, children, span.from, at);
        add_text(p, children, at, end);
        span.from = end;
        at = end - 1;
    }
    return span.from;
}

static void parse_text(JsParser *p, IrId *children, IrId opening) {
    const char *text = p->base.text;
    IrSpan span = {p->last_end, p->last_end};
    for (; text[span.to] != '<' && text[span.to] != '{'; span.to++) {
        if (span.to == p->base.source->span.to)
            js_fail(p, js_span(p, opening), "this tag is never closed");
        if (text[span.to] == '>' || text[span.to] == '}')
            js_fail(p, ((IrSpan){span.to, span.to}), "JSX text cannot hold '%c'; write {'%c'}",
                    text[span.to], text[span.to]);
    }
    p->last_end = span.to;
    if (span.to == span.from) return;
    js_note_literal(p, span);
    if (p->base.source->is_snippet) span.from = split_holes(p, children, span);
    add_text(p, children, span.from, span.to);
}

static IrId parse_element(JsParser *p) {
    uint32_t start = p->token.from;
    ir_parser_enter(&p->base, start);
    IrId opening = parse_opening(p), children = 0, closing = 0;
    bool is_fragment = js_kind(p, opening) == JS_JSXOpeningFragment;
    while (!closing && (is_fragment || !JS(JSXOpeningElement, js_tree(p), opening)->selfClosing)) {
        parse_text(p, &children, opening);
        uint32_t at = p->token.from = p->last_end;
        uint32_t next = p->base.text[at] == '<' ? js_skip_space(p, at + 1) : 0;
        if (next && p->base.text[next] == '/') closing = parse_closing(p, at, next + 1, opening);
        else
            ir_chain_append(js_tree(p), &children,
                            next ? parse_element(p) : parse_container(p, at, true));
    }
    ir_parser_leave(&p->base);
    return is_fragment ? JS_BUILD(p, JSXFragment, start, opening, children, closing)
                       : JS_BUILD(p, JSXElement, start, opening, children, closing);
}

IrId js_parse_jsx(JsParser *p) {
    IrId element = parse_element(p);
    js_resume(p, p->last_end);
    return element;
}
