/* JavaScript's control flow, for analysis/flow_rules.h. */
#include "analysis/flow_rules.h"
#include "lang/javascript/nodes.h"

static bool is_unit(const IrTree *tree, IrId id) {
    return js_is(tree, id, JS_FUNCTION) || ir_kind(tree, id) == JS_StaticBlock;
}

static bool may_throw(const IrTree *tree, IrId id) {
    switch (ir_kind(tree, id)) {
    case JS_Identifier: return ir_categories(tree, id) & JS_EXPRESSION;
    case JS_Literal:
    case JS_FunctionExpression:
    case JS_ArrowFunctionExpression:
    case JS_LogicalExpression:
    case JS_ConditionalExpression:
    case JS_TSAsExpression:
    case JS_TSSatisfiesExpression:
    case JS_TSTypeAssertion:
    case JS_TSNonNullExpression:
    case JS_TSInstantiationExpression:
    case JS_SequenceExpression: return false;
    case JS_Decorator:
    case JS_TSImportEqualsDeclaration: return true;
    case JS_ArrayExpression:
    case JS_ObjectExpression:
    case JS_UnaryExpression:
    case JS_BinaryExpression: /* on literals alone, these run no code of the program's */
        IR_EACH_CHILD (child, tree, id)
            if (ir_kind(tree, child) != JS_Literal || JS(Literal, tree, child)->bigint) return true;
        return ir_kind(tree, id) == JS_BinaryExpression &&
               js_word(tree, id, JS(BinaryExpression, tree, id)->operator) >= T_FIRST_WORD;
    default:
        return js_is(tree, id, JS_EXPRESSION | JS_PATTERN | JS_CLASS | JS_LOOP) ||
               ir_kind(tree, id) == JS_SpreadElement;
    }
}

/* Conditions. */

static bool test(IrFlowBuilder *b, IrTree *tree, IrId id, IrBlockId yes, IrBlockId no) {
    const uint32_t *slots = ir_slots(tree, id);
    if (ts_is_cast(tree, id)) {
        ir_flow_test(b, slots[0], yes, no);
        return true;
    }
    if (ir_kind(tree, id) == JS_UnaryExpression &&
        js_word(tree, id, JS(UnaryExpression, tree, id)->operator) == T_NOT) {
        ir_flow_test(b, slots[0], no, yes);
        return true;
    }
    JsTokenType operator = ir_kind(tree, id) == JS_LogicalExpression
                               ? js_word(tree, id, JS(LogicalExpression, tree, id)->operator)
                               : 0;
    if (operator != T_AND && operator != T_OR) return false;
    IrBlockId right = ir_flow_block(b);
    ir_flow_test(b, slots[0], operator == T_AND ? right : yes, operator == T_AND ? no : right);
    ir_flow_place(b, right);
    ir_flow_test(b, slots[1], yes, no);
    return true;
}

/* A loop whose test is missing, or is a literal that is true, ends only by an escape. */
static void test_loop(IrFlowBuilder *b, IrTree *tree, IrId id, IrBlockId again, IrBlockId done) {
    IrAtom value = ir_kind(tree, id) == JS_Literal ? ir_value(tree, id, JS_FIELD(Literal, value))
                   : id                            ? IR_FALSE
                                                   : IR_TRUE;
    IrText text = ir_atom_text(tree, value);
    if (value == IR_TRUE || (value >= IR_FIRST_ATOM && text.length &&
                             (ir_is_string(tree, value) || strtod(text.data, nullptr) != 0))) {
        ir_flow_visit(b, id);
        ir_flow_jump(b, again);
    } else {
        ir_flow_test(b, id, again, done);
    }
}

/* test, consequent, alternate */
static void visit_choice(IrFlowBuilder *b, const uint32_t *slots) {
    IrBlockId yes = ir_flow_block(b), done = ir_flow_block(b),
              no = slots[2] ? ir_flow_block(b) : done;
    ir_flow_test(b, slots[0], yes, no);
    ir_flow_place(b, yes);
    ir_flow_visit(b, slots[1]);
    if (slots[2]) {
        ir_flow_jump(b, done);
        ir_flow_place(b, no);
        ir_flow_visit(b, slots[2]);
    }
    ir_flow_place(b, done);
}

static void visit_perhaps(IrFlowBuilder *b, IrId id) {
    IrBlockId done = ir_flow_block(b);
    ir_flow_fork(b, done);
    ir_flow_visit(b, id);
    ir_flow_place(b, done);
}

/* Statements. */

/* The functions that a list declares have their names before any of it runs. */
static void hoist(IrFlowBuilder *b, const IrTree *tree, IrId first) {
    IR_EACH (statement, tree, first) {
        IrId id = statement;
        while (ir_kind(tree, id) == JS_LabeledStatement) id = JS(LabeledStatement, tree, id)->body;
        if (ir_kind(tree, id) == JS_ExportNamedDeclaration ||
            ir_kind(tree, id) == JS_ExportDefaultDeclaration)
            id = ir_first_child(tree, id);
        if (ir_kind(tree, id) == JS_FunctionDeclaration)
            ir_flow_visit(b, JS(FunctionDeclaration, tree, id)->id);
    }
}

static void visit_statements(IrFlowBuilder *b, const IrTree *tree, IrId first) {
    hoist(b, tree, first);
    ir_flow_visit_all(b, first);
}

static void visit_body(IrFlowBuilder *b, IrId body, IrBlockId next, IrBlockId done) {
    ir_flow_enter(b, (IrFlowRegion){done, next});
    ir_flow_visit(b, body);
    ir_flow_leave(b);
}

static void visit_loop(IrFlowBuilder *b, IrTree *tree, IrId init, IrId condition, IrId update,
                       IrId body) {
    IrBlockId head = ir_flow_block(b), inside = ir_flow_block(b), done = ir_flow_block(b),
              next = update ? ir_flow_block(b) : head;
    ir_flow_visit(b, init);
    ir_flow_place(b, head);
    test_loop(b, tree, condition, inside, done);
    ir_flow_place(b, inside);
    visit_body(b, body, next, done);
    if (update) ir_flow_place(b, next);
    ir_flow_visit(b, update);
    ir_flow_jump(b, head);
    ir_flow_place(b, done);
}

static void visit_do_while(IrFlowBuilder *b, IrTree *tree, const JsDoWhileStatement *loop) {
    IrBlockId head = ir_flow_block(b), next = ir_flow_block(b), done = ir_flow_block(b);
    ir_flow_place(b, head);
    visit_body(b, loop->body, next, done);
    ir_flow_place(b, next);
    test_loop(b, tree, loop->test, head, done);
    ir_flow_place(b, done);
}

/* The loop's own node stands for taking the next item. */
static void visit_for_each(IrFlowBuilder *b, IrId id, const JsForInStatement *loop) {
    IrBlockId head = ir_flow_block(b), done = ir_flow_block(b);
    ir_flow_visit(b, loop->right);
    ir_flow_place(b, head);
    ir_flow_emit(b, id);
    ir_flow_fork(b, done);
    ir_flow_visit(b, loop->left);
    visit_body(b, loop->body, head, done);
    ir_flow_jump(b, head);
    ir_flow_place(b, done);
}

static void visit_switch(IrFlowBuilder *b, const IrTree *tree, const JsSwitchStatement *node) {
    IrBlockId done = ir_flow_block(b), otherwise = done, body = done;
    ir_flow_visit(b, node->discriminant);
    IR_EACH (each, tree, node->cases) hoist(b, tree, JS(SwitchCase, tree, each)->consequent);
    IR_EACH (each, tree, node->cases) {
        IrBlockId own =
            ir_flow_block(b); /* blocks are numbered in turn, which finds them again below */
        ir_flow_visit(b, JS(SwitchCase, tree, each)->test);
        if (JS(SwitchCase, tree, each)->test) ir_flow_fork(b, own);
        else otherwise = own;
    }
    ir_flow_jump(b, otherwise);
    ir_flow_enter(b, (IrFlowRegion){done});
    IR_EACH (each, tree, node->cases) {
        ir_flow_place(b, ++body);
        ir_flow_visit_all(b, JS(SwitchCase, tree, each)->consequent);
    }
    ir_flow_leave(b);
    ir_flow_place(b, done);
}

static void visit_catching(IrFlowBuilder *b, const IrTree *tree, const JsTryStatement *node) {
    IrBlockId handler = ir_flow_block(b), done = ir_flow_block(b);
    ir_flow_enter(b, (IrFlowRegion){.on_throw = handler});
    ir_flow_fork(b, handler); /* a handler is not dead just because nothing here can throw yet */
    ir_flow_visit(b, node->block);
    ir_flow_leave(b);
    ir_flow_jump(b, done);
    ir_flow_place(b, handler);
    IR_EACH_CHILD (child, tree, node->handler) ir_flow_visit(b, child);
    ir_flow_place(b, done);
}

static void visit_try(IrFlowBuilder *b, const IrTree *tree, const JsTryStatement *node) {
    IrBlockId finally = node->finalizer ? ir_flow_block(b) : 0;
    if (finally) ir_flow_enter(b, (IrFlowRegion){.finally = finally});
    if (node->handler) visit_catching(b, tree, node);
    else ir_flow_visit(b, node->block);
    if (!finally) return;
    ir_flow_escape(b, IR_FALL_OUT, 0);
    ir_flow_leave(b);
    ir_flow_place(b, finally);
    ir_flow_visit(b, node->finalizer);
    ir_flow_resume(b, finally);
}

static void visit_labelled(IrFlowBuilder *b, const IrTree *tree, const JsLabeledStatement *node) {
    IrBlockId done = ir_flow_block(b);
    ir_flow_enter(b, (IrFlowRegion){done, .label = JS(Identifier, tree, node->label)->name});
    ir_flow_visit(b, node->body);
    ir_flow_leave(b);
    ir_flow_place(b, done);
}

static void visit_escape(IrFlowBuilder *b, const IrTree *tree, IrId id, IrEscape escape) {
    IrId operand = ir_slots(tree, id)[0];
    if (escape >= IR_RETURN) ir_flow_visit(b, operand);
    ir_flow_emit(b, id);
    ir_flow_escape(b, escape, escape < IR_RETURN ? JS(Identifier, tree, operand)->name : 0);
}

/* Expressions. */

static void visit_assignment(IrFlowBuilder *b, IrTree *tree, IrId id) {
    const JsAssignmentExpression *node = JS(AssignmentExpression, tree, id);
    JsTokenType operator = js_word(tree, id, node->operator);
    bool is_logical =
        operator == T_AND_ASSIGN || operator == T_OR_ASSIGN || operator == T_COALESCE_ASSIGN;
    bool is_member = ir_kind(tree, ts_without_casts(tree, node->left)) == JS_MemberExpression;
    if (is_member || operator != T_ASSIGN) ir_flow_visit(b, node->left);
    if (is_logical) visit_perhaps(b, node->right);
    else ir_flow_visit(b, node->right);
    if (!is_member && operator == T_ASSIGN) ir_flow_visit(b, node->left);
    ir_flow_emit(b, id);
}

/* What a member or call evaluates after its object or callee. */
static void finish_link(IrFlowBuilder *b, const IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_CallExpression)
        ir_flow_visit_all(b, JS(CallExpression, tree, id)->arguments);
    else if (ir_kind(tree, id) == JS_MemberExpression && JS(MemberExpression, tree, id)->computed)
        ir_flow_visit(b, JS(MemberExpression, tree, id)->property);
    ir_flow_emit(b, id);
}

static void visit_chain(IrFlowBuilder *b, const IrTree *tree, IrId chain) {
    IrBlockId done = ir_flow_block(b);
    IrId id = ir_slots(tree, chain)[0];
    while (js_is_link(tree, id)) id = ir_slots(tree, id)[0];
    ir_flow_visit(b, id);
    while ((id = ir_parent(tree, id)) != chain) {
        if (js_is_optional_link(tree, id)) ir_flow_fork(b, done);
        finish_link(b, tree, id);
    }
    ir_flow_place(b, done);
    ir_flow_emit(b, chain);
}

/* Types do not run. A statement that only declares one is a step that does nothing. */
static bool visit_typed(IrFlowBuilder *b, const IrTree *tree, IrId id) {
    const uint32_t *slots = ir_slots(tree, id);
    switch (ir_kind(tree, id)) {
    case JS_TSEnumBody:
    case JS_TSModuleBlock: visit_statements(b, tree, slots[0]); return true;
    case JS_TSEnumMember:
    case JS_TSEnumDeclaration:
    case JS_TSModuleDeclaration:
        if (!ts_is_erased(tree, id)) ir_flow_visit(b, slots[1]);
        ir_flow_emit(b, id);
        return true;
    case JS_Decorator:
    case JS_TSParameterProperty:
    case JS_TSExportAssignment: return false;
    default:
        if (js_is(tree, id, JS_STATEMENT)) ir_flow_emit(b, id);
        return !js_is(tree, id, JS_EXPRESSION);
    }
}

static bool visit(IrFlowBuilder *b, IrTree *tree, IrId id) {
    const uint32_t *slots = ir_slots(tree, id);
    switch (ir_kind(tree, id)) {
    case JS_BlockStatement: visit_statements(b, tree, slots[0]); break;
    case JS_IfStatement: visit_choice(b, slots); break;
    case JS_WhileStatement: visit_loop(b, tree, 0, slots[0], 0, slots[1]); break;
    case JS_ForStatement: visit_loop(b, tree, slots[0], slots[1], slots[2], slots[3]); break;
    case JS_DoWhileStatement: visit_do_while(b, tree, JS(DoWhileStatement, tree, id)); break;
    case JS_ForInStatement:
    case JS_ForOfStatement: visit_for_each(b, id, JS(ForInStatement, tree, id)); break;
    case JS_SwitchStatement: visit_switch(b, tree, JS(SwitchStatement, tree, id)); break;
    case JS_TryStatement: visit_try(b, tree, JS(TryStatement, tree, id)); break;
    case JS_LabeledStatement: visit_labelled(b, tree, JS(LabeledStatement, tree, id)); break;
    case JS_BreakStatement: visit_escape(b, tree, id, IR_BREAK); break;
    case JS_ContinueStatement: visit_escape(b, tree, id, IR_CONTINUE); break;
    case JS_ReturnStatement: visit_escape(b, tree, id, IR_RETURN); break;
    case JS_ThrowStatement: visit_escape(b, tree, id, IR_THROW); break;
    case JS_VariableDeclarator:
        ir_flow_visit(b, slots[1]), ir_flow_visit(b, slots[0]), ir_flow_emit(b, id);
        break;
    case JS_FunctionDeclaration:
        if (ir_kind(tree, ir_parent(tree, id)) == JS_IfStatement) ir_flow_visit(b, slots[0]);
        ir_flow_emit(b, id);
        break;
    case JS_AssignmentPattern: visit_perhaps(b, slots[1]), ir_flow_visit(b, slots[0]); break;
    case JS_AssignmentExpression: visit_assignment(b, tree, id); break;
    case JS_ConditionalExpression: visit_choice(b, slots), ir_flow_emit(b, id); break;
    case JS_LogicalExpression:
        ir_flow_visit(b, slots[0]), visit_perhaps(b, slots[1]), ir_flow_emit(b, id);
        break;
    case JS_ChainExpression: visit_chain(b, tree, id); break;
    case JS_MemberExpression: ir_flow_visit(b, slots[0]), finish_link(b, tree, id); break;
    case JS_Property:
    case JS_MethodDefinition:
    case JS_PropertyDefinition:
    case JS_AccessorProperty:
        if (ir_kind(tree, id) != JS_Property && js_is_typed(tree, id))
            ir_flow_visit_all(b, ir_kind(tree, id) == JS_MethodDefinition
                                     ? TS(MethodDefinition, tree, id)->decorators
                                     : TS(PropertyDefinition, tree, id)->decorators);
        if (*js_computed_flag(tree, slots[0])) ir_flow_visit(b, slots[0]);
        if (ir_kind(tree, id) == JS_PropertyDefinition || ir_kind(tree, id) == JS_AccessorProperty)
            visit_perhaps(b, slots[1]);
        else ir_flow_visit(b, slots[1]);
        ir_flow_emit(b, id);
        break;
    default: return ir_kind(tree, id) >= JS_TSAnyKeyword && visit_typed(b, tree, id);
    }
    return true;
}

static void open_unit(IrFlowBuilder *b, IrTree *tree, IrId id) {
    if (!js_is(tree, id, JS_FUNCTION)) {
        hoist(b, tree, ir_first_child(tree, id));
        IR_EACH_CHILD (child, tree, id) ir_flow_visit(b, child);
        return;
    }
    ir_flow_visit_all(b, JS(FunctionExpression, tree, id)->params);
    ir_flow_visit(b, JS(FunctionExpression, tree, id)->body);
}

const IrFlowRules js_flow_rules = {is_unit, open_unit, visit, test, may_throw};
