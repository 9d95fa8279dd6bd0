/* What parentheses.c and ts_parentheses.c share. */
#ifndef IR_LANG_JAVASCRIPT_PARENTHESES_H
#define IR_LANG_JAVASCRIPT_PARENTHESES_H

#include "ir/edit.h"
#include "lang/javascript/nodes.h"

typedef struct {
    IrTree *tree;
    bool keeps_layout;
} Context;

static inline bool is_enclosed(Context c, IrId id) {
    return ir_has(c.tree, id, IR_WRAPPED | (c.keeps_layout ? IR_GROUPED : 0));
}
static inline void wrap(Context c, IrId id) { ir_wrap(c.tree, id, c.keeps_layout); }

static inline JsTokenType operator_of(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    bool has_one = kind == JS_BinaryExpression || kind == JS_LogicalExpression;
    return has_one ? js_word(tree, id, JS(BinaryExpression, tree, id)->operator) : 0;
}

JsPrecedence js_precedence_of(IrTree *tree, IrId id);
/* The child that the text of `id` starts with, or 0. */
IrId js_leading_child(const IrTree *tree, IrId id);
bool js_runs_into(const IrTree *tree, IrId id, JsTokenType operator);
bool js_needs_parentheses(Context c, IrId id);

/* Encloses what TypeScript would misread, in or just before `id`. */
void ts_add_parentheses(Context c, IrId id);

#endif
