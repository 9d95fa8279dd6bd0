/* Repairs to edited JSX: containers around expressions, one node for each run of text, and tags
 * that agree. See normalise.c. */
#include "ir/copy.h"
#include "ir/edit.h"
#include "lang/javascript/nodes.h"

static void contain(IrTree *tree, IrId id) {
    bool is_element = ir_kind(tree, id) == JS_JSXElement || ir_kind(tree, id) == JS_JSXFragment;
    if (js_is(tree, id, JS_EXPRESSION) && !is_element)
        ir_enclose(tree, id, js_draft(tree, id, JS_JSXExpressionContainer), 0);
}

/* Joins the texts that follow `id` to it, and returns the child after them. */
static IrId join_texts(IrTree *tree, IrId id) {
    IrError unused;
    IrBuffer raw = {};
    IrId next = ir_next(tree, id);
    ir_buffer_text(&raw, ir_atom_text(tree, ir_value(tree, id, JS_FIELD(JSXText, raw))));
    for (; ir_kind(tree, next) == JS_JSXText; next = ir_next(tree, id)) {
        ir_buffer_text(&raw, ir_atom_text(tree, ir_value(tree, next, JS_FIELD(JSXText, raw))));
        ir_replace(tree, next, IR_NO_ITEMS, &unused);
    }
    if (raw.length)
        ir_set_value(tree, id, JS_FIELD(JSXText, raw), ir_string(tree, ir_buffer_view(&raw)),
                     &unused);
    else ir_replace(tree, id, IR_NO_ITEMS, &unused);
    ir_buffer_free(&raw);
    return next;
}

/* The closing tag follows the opening one, unless only the closing one was edited. */
static void match_tags(IrTree *tree, IrId id) {
    const JsJSXElement *element = JS(JSXElement, tree, id);
    const JsJSXOpeningElement *opening = JS(JSXOpeningElement, tree, element->openingElement);
    IrError unused;
    if (element->children)
        ir_put_value(tree, element->openingElement, JS_FIELD(JSXOpeningElement, selfClosing),
                     IR_ABSENT);
    if (opening->selfClosing) {
        ir_set_children(tree, id, JS_FIELD(JSXElement, closingElement), IR_NO_ITEMS, &unused);
        return;
    }
    if (!element->closingElement)
        ir_set_children(tree, id, JS_FIELD(JSXElement, closingElement),
                        IR_ITEMS(js_draft(tree, id, JS_JSXClosingElement)), &unused);
    IrId name = JS(JSXClosingElement, tree, element->closingElement)->name;
    if (name && ir_equals(tree, name, opening->name, nullptr)) return;
    if (name && !ir_has(tree, element->openingElement, IR_DIRTY | IR_MOVED))
        ir_replace(tree, opening->name, IR_ITEMS(name), &unused);
    else ir_set_children(tree, element->closingElement, 0, IR_ITEMS(opening->name), &unused);
}

void js_normalise_jsx(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_JSXAttribute) {
        IrId value = JS(JSXAttribute, tree, id)->value;
        if (!js_is_string(tree, value)) contain(tree, value);
        return;
    }
    for (IrId child = JS(JSXElement, tree, id)->children, next; child; child = next) {
        bool is_text = ir_kind(tree, child) == JS_JSXText;
        next = is_text ? join_texts(tree, child) : ir_next(tree, child);
        if (!is_text) contain(tree, child);
    }
    if (ir_kind(tree, id) == JS_JSXElement) match_tags(tree, id);
}
