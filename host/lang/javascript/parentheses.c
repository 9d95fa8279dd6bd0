/* Where parentheses are needed: by precedence, and where a first token or an `in` would mislead. */
#include "lang/javascript/parentheses.h"
#include "base/scan.h"

JsPrecedence js_precedence_of(IrTree *tree, IrId id) {
    switch (ir_kind(tree, id)) {
    case JS_SequenceExpression: return JS_SEQUENCE;
    case JS_AssignmentExpression:
    case JS_ArrowFunctionExpression:
    case JS_YieldExpression: return JS_ASSIGNS;
    case JS_ConditionalExpression: return JS_CONDITION;
    case JS_BinaryExpression:
    case JS_LogicalExpression: return js_token_precedence[operator_of(tree, id)];
    case JS_TSAsExpression:
    case JS_TSSatisfiesExpression: return JS_RELATION;
    case JS_TSTypeAssertion:
    case JS_UnaryExpression:
    case JS_AwaitExpression: return JS_UNARY;
    case JS_UpdateExpression: return JS_UPDATE;
    case JS_JSXElement:
    case JS_JSXFragment: return js_is_typed(tree, id) ? JS_UPDATE : JS_PRIMARY; /* as tsc has it */
    case JS_NewExpression: return js_new_has_arguments(tree, id) ? JS_PRIMARY : JS_BARE_NEW;
    default: return JS_PRIMARY;
    }
}

/* The loosest expression that may stand at `id` without parentheses. */
static JsPrecedence loosest_at(IrTree *tree, IrId id) {
    IrId parent = ir_parent(tree, id);
    bool is_first = !ir_node(tree, id)->field;
    switch (ir_kind(tree, parent)) {
    case JS_BinaryExpression:
    case JS_LogicalExpression:
        if (operator_of(tree, parent) == T_POWER) return is_first ? JS_UPDATE : JS_POWER;
        return js_precedence_of(tree, parent) + !is_first;
    case JS_TSAsExpression:
    case JS_TSSatisfiesExpression: return JS_RELATION;
    case JS_TSTypeAssertion:
    case JS_UnaryExpression:
    case JS_AwaitExpression: return JS_UNARY;
    case JS_Decorator:
    case JS_UpdateExpression:
    case JS_TSNonNullExpression:
    case JS_TSInstantiationExpression: return JS_PRIMARY;
    case JS_AssignmentExpression:
    case JS_AssignmentPattern: return is_first ? JS_PRIMARY : JS_ASSIGNS;
    case JS_TSExportAssignment: return JS_ASSIGNS;
    case JS_ConditionalExpression: return is_first ? JS_OR : JS_ASSIGNS;
    case JS_MemberExpression: return is_first ? JS_PRIMARY : JS_SEQUENCE;
    case JS_CallExpression:
    case JS_TaggedTemplateExpression: return is_first ? JS_PRIMARY : JS_ASSIGNS;
    case JS_NewExpression:
        return !is_first                            ? JS_ASSIGNS
               : js_new_has_arguments(tree, parent) ? JS_PRIMARY
                                                    : JS_BARE_NEW;
    case JS_ClassDeclaration:
    case JS_ClassExpression: return JS_BARE_NEW;
    case JS_ForOfStatement:
    case JS_ExportDefaultDeclaration: return JS_ASSIGNS;
    case JS_TemplateLiteral:
    case JS_SwitchCase:
    case JS_JSXExpressionContainer:
    case JS_JSXSpreadChild: return JS_SEQUENCE;
    default: return js_is(tree, parent, JS_STATEMENT) ? JS_SEQUENCE : JS_ASSIGNS;
    }
}

IrId js_leading_child(const IrTree *tree, IrId id) {
    switch (ir_kind(tree, id)) {
    case JS_UpdateExpression:
        return JS(UpdateExpression, tree, id)->prefix ? 0 : ir_slots(tree, id)[0];
    case JS_BinaryExpression:
    case JS_LogicalExpression:
    case JS_ConditionalExpression:
    case JS_AssignmentExpression:
    case JS_SequenceExpression:
    case JS_MemberExpression:
    case JS_CallExpression:
    case JS_TaggedTemplateExpression:
    case JS_TSAsExpression:
    case JS_TSSatisfiesExpression:
    case JS_TSNonNullExpression:
    case JS_TSInstantiationExpression:
    case JS_ChainExpression: return ir_slots(tree, id)[0];
    default: return 0;
    }
}

/* `new a().b` calls `a`, so a call anywhere along the callee must be enclosed. */
static bool hides_call(Context c, IrId id) {
    for (; !is_enclosed(c, id); id = js_leading_child(c.tree, id)) {
        unsigned kind = ir_kind(c.tree, id);
        if (kind != JS_MemberExpression && kind != JS_TaggedTemplateExpression &&
            kind != JS_TSNonNullExpression)
            return kind == JS_CallExpression || kind == JS_ImportExpression;
    }
    return false;
}

static bool is_plain_integer(IrTree *tree, IrId id) {
    IrText raw = ir_kind(tree, id) == JS_Literal
                     ? ir_atom_text(tree, ir_value(tree, id, JS_FIELD(Literal, raw)))
                     : ir_text("");
    return raw.length && strspn(raw.data, "0123456789_") == raw.length;
}

/* Whether an operator would be taken for more of the operand before it. Babel and acorn read a `<`
 * after an element as the start of another. */
bool js_runs_into(const IrTree *tree, IrId id, JsTokenType operator) {
    switch (ir_kind(tree, id)) {
    case JS_JSXElement:
    case JS_JSXFragment: return operator == T_LESS;
    case JS_TSAsExpression:
    case JS_TSSatisfiesExpression:
        return operator == T_LESS || operator == T_BAR || operator == T_AMPERSAND;
    case JS_TSInstantiationExpression:
        return js_token_precedence[operator] >= JS_RELATION &&
               js_token_precedence[operator] <= JS_SUM;
    default: return false;
    }
}

static void guard_end(Context c, IrId id, JsTokenType operator) {
    while (id && !is_enclosed(c, id) && !js_runs_into(c.tree, id, operator)) {
        bool is_binary = ir_kind(c.tree, id) == JS_BinaryExpression;
        id = is_binary || js_precedence_of(c.tree, id) == JS_UNARY ? ir_slots(c.tree, id)[is_binary]
                                                                   : 0;
    }
    if (id) wrap(c, id);
}

/* Without parentheses, a decorator is a name, perhaps with members, and perhaps called. */
static bool is_plain_decorator(const IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_CallExpression) id = ir_slots(tree, id)[0];
    while (ir_kind(tree, id) == JS_TSNonNullExpression ||
           (ir_kind(tree, id) == JS_MemberExpression && !JS(MemberExpression, tree, id)->computed))
        id = ir_slots(tree, id)[0];
    return ir_kind(tree, id) == JS_Identifier;
}

bool js_needs_parentheses(Context c, IrId id) {
    IrTree *tree = c.tree;
    IrId parent = ir_parent(tree, id);
    unsigned kind = ir_kind(tree, id), outer = ir_kind(tree, parent);
    JsPrecedence own = js_precedence_of(tree, id);
    if (own < JS_PRIMARY && own < loosest_at(tree, id)) return true;
    if (outer == JS_Decorator) return !is_plain_decorator(tree, id);
    if (kind == JS_TSInstantiationExpression)
        return loosest_at(tree, id) >= JS_BARE_NEW &&
               !(outer == JS_CallExpression && js_is_optional_link(tree, parent));
    if (kind == JS_LogicalExpression && outer == JS_LogicalExpression)
        return (operator_of(tree, id) == T_COALESCE) != (operator_of(tree, parent) == T_COALESCE);
    if (ir_node(tree, id)->field) return false;
    if (outer == JS_NewExpression) return kind == JS_ChainExpression || hides_call(c, id);
    if (kind == JS_ChainExpression)
        return js_is_link(tree, parent) || outer == JS_TaggedTemplateExpression;
    /* In `1.x` the dot is the number's. Written with a space before the dot, it is left alone. */
    bool is_spaced = c.keeps_layout && !ir_has(tree, id, IR_DIRTY | IR_MOVED) &&
                     !ir_has(tree, parent, IR_NEW) &&
                     ir_is_space(ir_text_base(tree)[ir_node(tree, id)->span.to]);
    return outer == JS_MemberExpression && !JS(MemberExpression, tree, parent)->computed &&
           !is_spaced && is_plain_integer(tree, id);
}

enum { NO_BRACE = 1, NO_FUNCTION = 2, NO_LET_BRACKET = 4, NO_LET = 8 };

/* The rules that refuse `id` at the start. `first` is its leading child. */
static unsigned start_of(const IrTree *tree, IrId id, IrId first) {
    unsigned kind = ir_kind(tree, id);
    if (kind == JS_ObjectExpression || ir_kind(tree, first) == JS_ObjectPattern) return NO_BRACE;
    if (kind == JS_FunctionExpression || kind == JS_ClassExpression) return NO_FUNCTION;
    if (kind != JS_Identifier || js_word(tree, id, JS(Identifier, tree, id)->name) != T_LET)
        return 0;
    bool is_indexed = JS_IS_AT(tree, id, MemberExpression, object) &&
                      JS(MemberExpression, tree, ir_parent(tree, id))->computed;
    return is_indexed ? NO_LET_BRACKET | NO_LET : NO_LET;
}

/* Encloses what `id` starts with, if that would be read as the start of something else. */
static void guard_start(Context c, IrId id, unsigned refused) {
    IrTree *tree = c.tree;
    for (IrId first; id && !is_enclosed(c, id); id = first) {
        first = js_leading_child(tree, id);
        bool misleads = refused & start_of(tree, id, first);
        if (misleads || (first && js_needs_parentheses(c, first))) wrap(c, misleads ? id : first);
    }
}

/* Whether an `in` directly under `id` would still be in the head of the loop. */
static bool exposes(const IrTree *tree, IrId id) {
    switch (ir_kind(tree, ir_parent(tree, id))) {
    case JS_ConditionalExpression: return !JS_IS_AT(tree, id, ConditionalExpression, consequent);
    case JS_ArrowFunctionExpression: return JS_IS_AT(tree, id, ArrowFunctionExpression, body);
    case JS_VariableDeclaration:
    case JS_VariableDeclarator:
    case JS_BinaryExpression:
    case JS_LogicalExpression:
    case JS_AssignmentExpression:
    case JS_SequenceExpression:
    case JS_TSAsExpression:
    case JS_TSSatisfiesExpression:
    case JS_YieldExpression: return true;
    default: return false;
    }
}

static void guard_in(Context c, IrId head) {
    for (IrId id = head; id;) {
        bool is_exposed = (id == head || exposes(c.tree, id)) && !is_enclosed(c, id);
        if (is_exposed && operator_of(c.tree, id) == T_IN) wrap(c, id);
        id = ir_following(c.tree, head, id, is_exposed && !is_enclosed(c, id));
    }
}

static void guard_loop_head(Context c, IrId loop) {
    IrId head = ir_slots(c.tree, loop)[0];
    bool is_of = ir_kind(c.tree, loop) == JS_ForOfStatement;
    guard_start(c, head, is_of ? NO_LET : NO_LET_BRACKET);
    guard_in(c, head);
    if (is_of && !JS(ForOfStatement, c.tree, loop)->await &&
        ir_kind(c.tree, head) == JS_Identifier &&
        js_word(c.tree, head, JS(Identifier, c.tree, head)->name) == T_ASYNC)
        wrap(c, head);
}

IrId js_last_operand(const IrTree *tree, IrId id) {
    switch (ir_kind(tree, id)) {
    case JS_AssignmentExpression: return JS(AssignmentExpression, tree, id)->right;
    case JS_ConditionalExpression: return JS(ConditionalExpression, tree, id)->alternate;
    case JS_ArrowFunctionExpression: return JS(ArrowFunctionExpression, tree, id)->body;
    case JS_SequenceExpression: return ir_last(tree, JS(SequenceExpression, tree, id)->expressions);
    case JS_YieldExpression: return JS(YieldExpression, tree, id)->argument;
    default: return 0;
    }
}

/* Parentheses stay with a place, but not every node may stand in them. */
static bool may_be_enclosed(const IrTree *tree, IrId id) {
    if (js_is(tree, id, JS_TYPE)) return ir_kind(tree, id) != JS_TSTypePredicate;
    return (ir_categories(tree, id) & JS_EXPRESSION) &&
           !(ir_field_of(tree, id)->options & IR_TIGHT) &&
           ir_kind(tree, ir_parent(tree, id)) != JS_JSXAttribute;
}

static void enclose_if_needed(Context c, IrId id) {
    IrTree *tree = c.tree;
    if (ir_has(tree, id, IR_GROUPED | IR_WRAPPED) && !may_be_enclosed(tree, id)) {
        ir_ungroup(tree, id);
        ir_node(tree, id)->flags &= ~(unsigned)IR_WRAPPED;
    }
    if (ir_kind(tree, id) != JS_Identifier && js_is(tree, id, JS_EXPRESSION) &&
        !is_enclosed(c, id) && js_needs_parentheses(c, id))
        wrap(c, id);
}

void js_add_parentheses(IrTree *tree, IrId id, IrFormat format) {
    Context c = {tree, format == IR_FORMAT_KEEP};
    const IrType *type = ir_type(tree, id);
    for (unsigned i = 0; i < type->chain_count; i++)
        IR_EACH (child, tree, ir_slots(tree, id)[type->chains[i]]) enclose_if_needed(c, child);
    switch (ir_kind(tree, id)) {
    case JS_ExpressionStatement:
        guard_start(c, ir_slots(tree, id)[0], NO_BRACE | NO_FUNCTION | NO_LET_BRACKET);
        break;
    case JS_ExportDefaultDeclaration: guard_start(c, ir_slots(tree, id)[0], NO_FUNCTION); break;
    case JS_ArrowFunctionExpression:
        guard_start(c, JS(ArrowFunctionExpression, tree, id)->body, NO_BRACE);
        break;
    case JS_BinaryExpression:
        if (operator_of(tree, id) == T_LESS || js_is_typed(tree, id))
            guard_end(c, ir_slots(tree, id)[0], operator_of(tree, id));
        break;
    case JS_ForStatement:
    case JS_ForInStatement:
    case JS_ForOfStatement: guard_loop_head(c, id); break;
    default: break;
    }
    if (js_is_typed(tree, id)) ts_add_parentheses(c, id);
}
