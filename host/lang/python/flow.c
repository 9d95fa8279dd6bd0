/* Python's control flow, for analysis/flow_rules.h.
 *
 * The body of a class and a comprehension run where they stand. A generator expression runs later,
 * so it is a unit like a function. Annotations and type parameters are left out. */
#include "analysis/flow_rules.h"
#include "lang/python/nodes.h"

static bool is_unit(const IrTree *tree, IrId id) {
    return py_is(tree, id, PY_FUNCTION) || ir_kind(tree, id) == PY_GeneratorExp;
}

static bool may_throw(const IrTree *tree, IrId id) {
    switch (ir_kind(tree, id)) {
    case PY_Name: return py_context(tree, id) != T_Store;
    case PY_Constant:
    case PY_Lambda:
    case PY_NamedExpr: return false;
    case PY_Tuple:
    case PY_List: return py_context(tree, id) == T_Store;
    case PY_alias:
    case PY_withitem:
    case PY_comprehension:
    case PY_AugAssign: return true;
    default:
        return py_is(tree, id, PY_EXPRESSION | PY_PATTERN | PY_LOOP) ||
               py_is_definition(ir_kind(tree, id));
    }
}

/* Conditions. */

static bool test(IrFlowBuilder *b, IrTree *tree, IrId id, IrBlockId yes, IrBlockId no) {
    if (ir_kind(tree, id) == PY_UnaryOp && py_word(tree, id, PY(UnaryOp, tree, id)->op) == T_Not) {
        ir_flow_test(b, PY(UnaryOp, tree, id)->operand, no, yes);
        return true;
    }
    if (ir_kind(tree, id) != PY_BoolOp || !PY(BoolOp, tree, id)->values) return false;
    bool is_and = py_word(tree, id, PY(BoolOp, tree, id)->op) == T_And;
    IR_EACH_CHILD (value, tree, id) {
        IrBlockId next = ir_next(tree, value) ? ir_flow_block(b) : 0;
        ir_flow_test(b, value, next && is_and ? next : yes, next && !is_and ? next : no);
        if (next) ir_flow_place(b, next);
    }
    return true;
}

/* Goes on only if `id` holds. */
static void require(IrFlowBuilder *b, IrId id, IrBlockId otherwise) {
    IrBlockId holds = ir_flow_block(b);
    ir_flow_test(b, id, holds, otherwise);
    ir_flow_place(b, holds);
}

/* The branches are chains. */
static void visit_choice(IrFlowBuilder *b, IrId condition, IrId body, IrId orelse) {
    IrBlockId done = ir_flow_block(b), no = orelse ? ir_flow_block(b) : done;
    require(b, condition, no);
    ir_flow_visit_all(b, body);
    if (orelse) {
        ir_flow_jump(b, done);
        ir_flow_place(b, no);
        ir_flow_visit_all(b, orelse);
    }
    ir_flow_place(b, done);
}

/* An `and`, an `or` or a comparison may stop after any operand from the `certain`th on. */
static void visit_operands(IrFlowBuilder *b, const IrTree *tree, IrId id, unsigned certain) {
    IrBlockId done = 0;
    IR_EACH_CHILD (operand, tree, id) {
        if (ir_kind(tree, operand) == IR_SCALAR) continue;
        if (certain) certain--;
        else ir_flow_fork(b, done = done ? done : ir_flow_block(b));
        ir_flow_visit(b, operand);
    }
    if (done) ir_flow_place(b, done);
    ir_flow_emit(b, id);
}

/* Loops. */

static bool is_always_true(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) != PY_Constant) return false;
    IrAtom value = ir_value(tree, id, PY_FIELD(Constant, value));
    IrText text = ir_atom_text(tree, value);
    return value == IR_TRUE || (value >= IR_FIRST_ATOM && text.length &&
                                (ir_is_string(tree, value) || strtod(text.data, nullptr) != 0));
}

static void finish_loop(IrFlowBuilder *b, IrId body, IrId orelse, IrBlockId head, IrBlockId ended) {
    IrBlockId done = orelse ? ir_flow_block(b) : ended;
    ir_flow_enter(b, (IrFlowRegion){done, head});
    ir_flow_visit_all(b, body);
    ir_flow_leave(b);
    ir_flow_jump(b, head);
    ir_flow_place(b, ended);
    ir_flow_visit_all(b, orelse);
    if (orelse) ir_flow_place(b, done);
}

static void visit_while(IrFlowBuilder *b, IrTree *tree, const PyWhile *loop) {
    IrBlockId head = ir_flow_block(b), ended = ir_flow_block(b);
    ir_flow_place(b, head);
    if (is_always_true(tree, loop->test)) ir_flow_visit(b, loop->test);
    else require(b, loop->test, ended);
    finish_loop(b, loop->body, loop->orelse, head, ended);
}

/* The node of a loop or a `for` clause stands for taking the next item. Returns the loop's head. */
static IrBlockId take_item(IrFlowBuilder *b, IrId id, IrId target, IrBlockId ended) {
    IrBlockId head = ir_flow_block(b);
    ir_flow_place(b, head);
    ir_flow_emit(b, id);
    ir_flow_fork(b, ended);
    ir_flow_visit(b, target);
    return head;
}

static void visit_for(IrFlowBuilder *b, IrId id, const PyFor *loop) {
    IrBlockId ended = ir_flow_block(b);
    ir_flow_visit(b, loop->iter);
    finish_loop(b, loop->body, loop->orelse, take_item(b, id, loop->target, ended), ended);
}

static IrId first_clause(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) == PY_DictComp ? PY(DictComp, tree, id)->generators
                                            : PY(ListComp, tree, id)->generators;
}

static void visit_first_iterable(IrFlowBuilder *b, const IrTree *tree, IrId id) {
    if (first_clause(tree, id))
        ir_flow_visit(b, PY(comprehension, tree, first_clause(tree, id))->iter);
}

/* All of a comprehension but its first iterable. */
static void visit_clauses(IrFlowBuilder *b, const IrTree *tree, IrId id) {
    IrBlockId done = ir_flow_block(b), head = done;
    IR_EACH (clause, tree, first_clause(tree, id)) {
        if (head != done) ir_flow_visit(b, PY(comprehension, tree, clause)->iter);
        head = take_item(b, clause, PY(comprehension, tree, clause)->target, head);
        IR_EACH (condition, tree, PY(comprehension, tree, clause)->ifs) require(b, condition, head);
    }
    IR_EACH_CHILD (element, tree, id)
        if (ir_kind(tree, element) != PY_comprehension) ir_flow_visit(b, element);
    ir_flow_jump(b, head);
    ir_flow_place(b, done);
}

/* Exceptions. */

/* A handler's own node stands for binding its name. */
static void visit_handlers(IrFlowBuilder *b, const IrTree *tree, IrId id, IrBlockId done) {
    bool may_go_on = ir_kind(tree, id) == PY_TryStar; /* several may each take part of a group */
    IR_EACH (handler, tree, PY(Try, tree, id)->handlers) {
        const PyExceptHandler *node = PY(ExceptHandler, tree, handler);
        IrBlockId next = ir_flow_block(b);
        ir_flow_visit(b, node->type);
        if (node->type) ir_flow_fork(b, next);
        ir_flow_emit(b, handler);
        ir_flow_visit_all(b, node->body);
        if (may_go_on) ir_flow_fork(b, next);
        ir_flow_jump(b, done);
        ir_flow_place(b, next);
    }
    ir_flow_escape(b, IR_THROW, 0);
}

static void visit_catching(IrFlowBuilder *b, const IrTree *tree, IrId id) {
    IrBlockId caught = ir_flow_block(b), done = ir_flow_block(b);
    ir_flow_enter(b, (IrFlowRegion){.on_throw = caught});
    ir_flow_fork(b, caught); /* a signal can raise anywhere */
    ir_flow_visit_all(b, PY(Try, tree, id)->body);
    ir_flow_leave(b);
    ir_flow_visit_all(b, PY(Try, tree, id)->orelse);
    ir_flow_jump(b, done);
    ir_flow_place(b, caught);
    visit_handlers(b, tree, id, done);
    ir_flow_place(b, done);
}

static void visit_try(IrFlowBuilder *b, const IrTree *tree, IrId id) {
    const PyTry *node = PY(Try, tree, id);
    IrBlockId finally = node->finalbody ? ir_flow_block(b) : 0;
    if (finally) ir_flow_enter(b, (IrFlowRegion){.finally = finally});
    if (node->handlers) visit_catching(b, tree, id);
    else ir_flow_visit_all(b, node->body);
    if (!finally) return;
    ir_flow_escape(b, IR_FALL_OUT, 0);
    ir_flow_leave(b);
    ir_flow_place(b, finally);
    ir_flow_visit_all(b, node->finalbody);
    ir_flow_resume(b, finally);
}

/* A context manager may swallow an exception. */
static void visit_with(IrFlowBuilder *b, const PyWith *node) {
    IrBlockId caught = ir_flow_block(b), done = ir_flow_block(b);
    ir_flow_visit_all(b, node->items);
    ir_flow_enter(b, (IrFlowRegion){.on_throw = caught});
    ir_flow_visit_all(b, node->body);
    ir_flow_leave(b);
    ir_flow_jump(b, done);
    ir_flow_place(b, caught);
    ir_flow_fork(b, done);
    ir_flow_escape(b, IR_THROW, 0);
    ir_flow_place(b, done);
}

static void visit_escape(IrFlowBuilder *b, const IrTree *tree, IrId id, IrEscape escape) {
    IR_EACH_CHILD (operand, tree, id) ir_flow_visit(b, operand);
    ir_flow_emit(b, id);
    ir_flow_escape(b, escape, 0);
}

static void visit_assert(IrFlowBuilder *b, IrId id, const PyAssert *node) {
    IrBlockId fails = ir_flow_block(b), done = ir_flow_block(b);
    ir_flow_test(b, node->test, done, fails);
    ir_flow_place(b, fails);
    ir_flow_visit(b, node->msg);
    ir_flow_escape(b, IR_THROW, 0);
    ir_flow_place(b, done);
    ir_flow_emit(b, id);
}

/* The rest. */

static bool is_irrefutable(const IrTree *tree, IrId pattern) {
    while (ir_kind(tree, pattern) == PY_MatchAs || ir_kind(tree, pattern) == PY_MatchOr) {
        IrId inner = ir_slots(tree, pattern)[0];
        if (!inner) return true;
        pattern = ir_in_list(tree, inner) ? ir_last(tree, inner) : inner;
    }
    return false;
}

/* A pattern that fails binds nothing. */
static void visit_match(IrFlowBuilder *b, const IrTree *tree, const PyMatch *node) {
    IrBlockId done = ir_flow_block(b);
    ir_flow_visit(b, node->subject);
    IR_EACH (id, tree, node->cases) {
        const Pymatch_case *each = PY(match_case, tree, id);
        IrBlockId next = ir_flow_block(b);
        if (!is_irrefutable(tree, each->pattern)) ir_flow_fork(b, next);
        ir_flow_visit(b, each->pattern);
        if (each->guard) require(b, each->guard, next);
        ir_flow_visit_all(b, each->body);
        ir_flow_jump(b, done);
        ir_flow_place(b, next);
    }
    ir_flow_place(b, done);
}

static void visit_parameters(IrFlowBuilder *b, const IrTree *tree, IrId function, bool inside) {
    IR_EACH_CHILD (item, tree, py_parameters_of(tree, function)) {
        if (inside && ir_kind(tree, item) == PY_arg) ir_flow_emit(b, item);
        if (!inside && py_is(tree, item, PY_EXPRESSION)) ir_flow_visit(b, item);
    }
}

static void visit_definition(IrFlowBuilder *b, const IrTree *tree, IrId id) {
    const PyClassDef *node = PY(ClassDef, tree, id);
    if (ir_kind(tree, id) != PY_Lambda) ir_flow_visit_all(b, node->decorator_list);
    if (ir_kind(tree, id) == PY_ClassDef)
        ir_flow_visit_all(b, node->bases), ir_flow_visit_all(b, node->body);
    else visit_parameters(b, tree, id, false);
    ir_flow_emit(b, id);
}

static void visit_binding(IrFlowBuilder *b, IrId id, IrId value, IrId targets) {
    ir_flow_visit(b, value);
    ir_flow_visit_all(b, targets);
    ir_flow_emit(b, id);
}

static bool visit(IrFlowBuilder *b, IrTree *tree, IrId id) {
    const uint32_t *slots = ir_slots(tree, id);
    switch (ir_kind(tree, id)) {
    case PY_If: visit_choice(b, slots[0], slots[1], slots[2]); break;
    case PY_IfExp: visit_choice(b, slots[1], slots[0], slots[2]), ir_flow_emit(b, id); break;
    case PY_While: visit_while(b, tree, PY(While, tree, id)); break;
    case PY_For:
    case PY_AsyncFor: visit_for(b, id, PY(For, tree, id)); break;
    case PY_With:
    case PY_AsyncWith: visit_with(b, PY(With, tree, id)); break;
    case PY_Try:
    case PY_TryStar: visit_try(b, tree, id); break;
    case PY_Match: visit_match(b, tree, PY(Match, tree, id)); break;
    case PY_Assert: visit_assert(b, id, PY(Assert, tree, id)); break;
    case PY_Break: visit_escape(b, tree, id, IR_BREAK); break;
    case PY_Continue: visit_escape(b, tree, id, IR_CONTINUE); break;
    case PY_Return: visit_escape(b, tree, id, IR_RETURN); break;
    case PY_Raise: visit_escape(b, tree, id, IR_THROW); break;
    case PY_FunctionDef:
    case PY_AsyncFunctionDef:
    case PY_Lambda:
    case PY_ClassDef: visit_definition(b, tree, id); break;
    case PY_Assign: visit_binding(b, id, PY(Assign, tree, id)->value, slots[0]); break;
    case PY_AnnAssign: visit_binding(b, id, PY(AnnAssign, tree, id)->value, slots[0]); break;
    case PY_NamedExpr: visit_binding(b, id, PY(NamedExpr, tree, id)->value, slots[0]); break;
    case PY_TypeAlias: visit_binding(b, id, 0, slots[0]); break;
    case PY_BoolOp: visit_operands(b, tree, id, 1); break;
    case PY_Compare: visit_operands(b, tree, id, 2); break;
    case PY_GeneratorExp: visit_first_iterable(b, tree, id), ir_flow_emit(b, id); break;
    case PY_ListComp:
    case PY_SetComp:
    case PY_DictComp:
        visit_first_iterable(b, tree, id), visit_clauses(b, tree, id), ir_flow_emit(b, id);
        break;
    default: return false;
    }
    return true;
}

static void open_unit(IrFlowBuilder *b, IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == PY_GeneratorExp) {
        visit_clauses(b, tree, id);
    } else if (py_is(tree, id, PY_FUNCTION)) {
        visit_parameters(b, tree, id, true);
        ir_flow_visit_all(b, ir_kind(tree, id) == PY_Lambda ? PY(Lambda, tree, id)->body
                                                            : PY(FunctionDef, tree, id)->body);
    } else {
        IR_EACH_CHILD (child, tree, id) ir_flow_visit(b, child);
    }
}

const IrFlowRules py_flow_rules = {is_unit, open_unit, visit, test, may_throw};
