/* Which nodes need parentheses: for their precedence, or because their text has several lines and
 * has left the brackets that it was in. */
#include "base/scan.h"
#include "ir/edit.h"
#include "ir/trivia.h"
#include "lang/python/nodes.h"
#include "lang/python/text.h"

enum { SHORT_TEXT = 256 }; /* bytes that are quicker to scan than to find the lines of */

/* A set of precedences. */
typedef uint32_t Levels;

enum {
    GENERATORS = 1 << PY_GENERATOR,
    YIELDS = 1 << PY_YIELD,
    TUPLES = 1 << PY_TUPLE,
    NAMED = 1 << PY_NAMED,
};

static Levels from(PyPrecedence lowest) { return UINT32_MAX << lowest; }

static PyPrecedence of_operator(const IrTree *tree, IrId id, IrAtom op) {
    return py_words[py_word(tree, id, op)].precedence;
}

static PyPrecedence precedence(const IrTree *tree, IrId id) {
    switch (ir_kind(tree, id)) {
    case PY_GeneratorExp: return PY(GeneratorExp, tree, id)->bare ? PY_GENERATOR : PY_PRIMARY;
    case PY_Yield:
    case PY_YieldFrom: return PY_YIELD;
    case PY_Tuple: return PY(Tuple, tree, id)->bare ? PY_TUPLE : PY_PRIMARY;
    case PY_NamedExpr: return PY_NAMED;
    case PY_Lambda:
    case PY_IfExp: return PY_TEST;
    case PY_BoolOp: return of_operator(tree, id, PY(BoolOp, tree, id)->op);
    case PY_UnaryOp: return of_operator(tree, id, PY(UnaryOp, tree, id)->op);
    case PY_BinOp: return of_operator(tree, id, PY(BinOp, tree, id)->op);
    case PY_Compare: return PY_COMPARISON;
    case PY_Await: return PY_AWAIT;
    case PY_MatchSequence: return PY(MatchSequence, tree, id)->bare ? PY_TUPLE : PY_PRIMARY;
    case PY_MatchAs: return PY(MatchAs, tree, id)->pattern ? PY_TEST : PY_PRIMARY;
    case PY_MatchOr: return PY_BIT_OR;
    default: return PY_PRIMARY;
    }
}

/* What places take. */

static bool is_index(const IrTree *tree, IrId id) { return PY_IS_AT(tree, id, Subscript, slice); }

static Levels taken_by_star(const IrTree *tree, IrId star) {
    IrId parent = ir_parent(tree, star);
    unsigned kind = ir_kind(tree, parent);
    bool in_index = kind == PY_Tuple && PY(Tuple, tree, parent)->bare && is_index(tree, parent);
    return from(kind == PY_Call || kind == PY_ClassDef || in_index ? PY_TEST : PY_BIT_OR);
}

static Levels taken_by_tuple(const IrTree *tree, IrId tuple) {
    bool is_open = PY(Tuple, tree, tuple)->bare && !is_index(tree, tuple) &&
                   !PY_IS_AT(tree, tuple, Match, subject);
    return from(is_open ? PY_TEST : PY_NAMED);
}

static Levels taken_by_operator(const IrTree *tree, IrId parent, bool is_left) {
    PyPrecedence own = precedence(tree, parent);
    if (own == PY_POWER) return from(is_left ? PY_AWAIT : PY_FACTOR);
    return from(own + !is_left);
}

/* `except A, B:` is new in 3.14, so it is only kept. */
static Levels taken_by_handler(const IrTree *tree, IrId id) {
    IrId handler = ir_parent(tree, id);
    bool is_kept = !ir_has(tree, id, IR_MOVED) && !PY(ExceptHandler, tree, handler)->name;
    return from(PY_TEST) | (is_kept ? TUPLES : 0);
}

static Levels taken_at(const IrTree *tree, IrId id) {
    IrId parent = ir_parent(tree, id);
    unsigned field = ir_node(tree, id)->field;
    Levels tests = from(PY_TEST), values = tests | TUPLES | YIELDS;
    switch (ir_kind(tree, parent)) {
    case PY_Expr:
    case PY_Assign:
    case PY_AugAssign:
    case PY_FormattedValue:
    case PY_Interpolation: return values;
    case PY_AnnAssign: return field == PY_FIELD(AnnAssign, value) ? values : tests;
    case PY_Return:
    case PY_For:
    case PY_AsyncFor:
    case PY_Yield: return tests | TUPLES;
    case PY_Match: return tests | TUPLES | NAMED;
    case PY_match_case: return tests | (field == PY_FIELD(match_case, pattern) ? TUPLES : NAMED);
    case PY_ExceptHandler: return taken_by_handler(tree, id);
    case PY_FunctionDef:
    case PY_AsyncFunctionDef:
        return field == PY_FIELD(FunctionDef, returns) ? tests : tests | NAMED;
    case PY_ClassDef:
    case PY_If:
    case PY_While:
    case PY_List:
    case PY_Set:
    case PY_ListComp:
    case PY_SetComp:
    case PY_GeneratorExp: return tests | NAMED;
    case PY_Tuple: return taken_by_tuple(tree, parent);
    case PY_Starred: return taken_by_star(tree, parent);
    case PY_Call:
        if (field == PY_FIELD(Call, func)) return from(PY_PRIMARY);
        return tests | NAMED | (ir_prev(tree, id) || ir_next(tree, id) ? 0 : GENERATORS);
    case PY_Subscript: return is_index(tree, id) ? tests | TUPLES | NAMED : from(PY_PRIMARY);
    case PY_Attribute:
    case PY_Await:
    case PY_MatchOr: return from(PY_PRIMARY);
    case PY_BinOp: return taken_by_operator(tree, parent, field == PY_FIELD(BinOp, left));
    case PY_UnaryOp: return from(precedence(tree, parent));
    case PY_BoolOp:
    case PY_Compare:
    case PY_MatchAs: return from(precedence(tree, parent) + 1);
    case PY_IfExp: return field == PY_FIELD(IfExp, orelse) ? tests : from(PY_OR);
    case PY_comprehension:
        return field == PY_FIELD(comprehension, target) ? tests | TUPLES : from(PY_OR);
    case PY_Dict:
        return field == PY_FIELD(Dict, values) && ir_kind(tree, ir_prev(tree, id)) == IR_SCALAR
                   ? from(PY_BIT_OR)
                   : tests;
    default: return tests;
    }
}

/* Special cases. */

/* In a replacement field, its colon would start a format specification. */
static bool shows_lambda(const IrTree *tree, IrId id, bool keeps_layout) {
    for (; id && !(keeps_layout && ir_has(tree, id, IR_GROUPED));) {
        unsigned kind = ir_kind(tree, id);
        if (precedence(tree, id) == PY_TUPLE)
            IR_EACH_CHILD (item, tree, id)
                if (precedence(tree, item) == PY_TEST && shows_lambda(tree, item, keeps_layout))
                    return true;
        if (kind == PY_IfExp) id = PY(IfExp, tree, id)->orelse;
        else if (precedence(tree, id) == PY_YIELD) id = ir_first_child(tree, id);
        else return kind == PY_Lambda;
    }
    return false;
}

/* `1.real` would be read as a float. */
static bool is_decimal_integer(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) != PY_Constant || py_is_string(tree, id)) return false;
    IrText raw = ir_atom_text(tree, ir_value(tree, id, PY_FIELD(Constant, raw)));
    return strspn(raw.data, "0123456789_") == raw.length;
}

/* `with (a, b):` would have two items. */
static bool is_lone_tuple_of_with(const IrTree *tree, IrId id) {
    IrId item = ir_parent(tree, id), statement = ir_parent(tree, item);
    return ir_kind(tree, id) == PY_Tuple && PY(Tuple, tree, id)->elts &&
           ir_kind(tree, item) == PY_withitem && !PY(withitem, tree, item)->optional_vars &&
           statement && !ir_prev(tree, item) && !ir_next(tree, item) &&
           !PY(With, tree, statement)->parenthesized;
}

bool py_needs_parentheses(IrTree *tree, IrId id, bool keeps_layout) {
    unsigned outer = ir_kind(tree, ir_parent(tree, id));
    bool is_as_written = keeps_layout && !ir_has(tree, id, IR_MOVED | IR_NEW) &&
                         !ir_has(tree, ir_parent(tree, id), IR_NEW);
    if (outer == PY_Attribute && !is_as_written && is_decimal_integer(tree, id)) return true;
    if (py_is_replacement_field(outer) && shows_lambda(tree, id, keeps_layout)) return true;
    /* `(x): int` declares no name. */
    if (PY_IS_AT(tree, id, AnnAssign, target) && ir_kind(tree, id) == PY_Name)
        return ir_has(tree, id, IR_GROUPED);
    PyPrecedence own = precedence(tree, id);
    return own != PY_PRIMARY && !(taken_at(tree, id) >> own & 1);
}

/* Lines. */

/* Whether the source has a line end that is in no brackets or string and follows no backslash. */
static bool has_open_line_end(const IrTree *tree, IrSpan span) {
    const char *at = ir_text_base(tree) + span.from, *end = at + (span.to - span.from);
    if (span.to - span.from > SHORT_TEXT && ir_sources_position(&tree->sources, span.from).line ==
                                                ir_sources_position(&tree->sources, span.to).line)
        return false;
    for (int depth = 0; at < end;) {
        if (ir_is_line_end(*at) && depth <= 0) return true;
        depth += ir_is_one_of(*at, "([{") - ir_is_one_of(*at, ")]}");
        if (*at == '"' || *at == '\'') at = py_skip_string(at);
        else if (*at == '#') at = ir_scan_to(at, 0, 0);
        else if (*at == '\\') at += 2 + (at[1] == '\r' && at[2] == '\n');
        else at++;
    }
    return false;
}

static bool encloses(const IrTree *tree, IrId parent, IrId child) {
    switch (ir_kind(tree, parent)) {
    case PY_Call:
    case PY_Subscript:
    case PY_MatchClass: return ir_node(tree, child)->field != 0;
    case PY_ClassDef: return ir_node(tree, child)->field != PY_FIELD(ClassDef, decorator_list);
    case PY_With:
    case PY_AsyncWith: return PY(With, tree, parent)->parenthesized;
    case PY_ImportFrom: return PY(ImportFrom, tree, parent)->parenthesized;
    case PY_arguments: return !PY(arguments, tree, parent)->bare;
    case PY_Tuple:
    case PY_MatchSequence: return precedence(tree, parent) == PY_PRIMARY;
    case PY_List:
    case PY_Set:
    case PY_Dict:
    case PY_ListComp:
    case PY_SetComp:
    case PY_DictComp:
    case PY_GeneratorExp:
    case PY_FormattedValue:
    case PY_Interpolation:
    case PY_MatchMapping: return true;
    default: return py_is(tree, child, PY_TYPE_PARAMETER);
    }
}

static bool is_in_brackets(const IrTree *tree, IrId id) {
    for (; ir_parent(tree, id) && !py_is(tree, id, PY_STATEMENT); id = ir_parent(tree, id))
        if (ir_has(tree, id, IR_GROUPED | IR_WRAPPED) || encloses(tree, ir_parent(tree, id), id))
            return true;
    return false;
}

static void keep_lines_together(IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    if (py_is(tree, id, PY_STATEMENT) || py_is_compound(kind) || ir_has(tree, id, IR_NEW) ||
        py_has_pieces(ir_kind(tree, ir_parent(tree, id))) ||
        !has_open_line_end(tree, ir_node(tree, id)->span) || is_in_brackets(tree, id))
        return;
    if (py_is(tree, id, PY_EXPRESSION | PY_PATTERN) && kind != PY_Starred && kind != PY_MatchStar)
        ir_wrap(tree, id, true);
    else ir_forget_text(tree, id);
}

void py_add_parentheses(IrTree *tree, IrId id, IrFormat format) {
    bool keeps_layout = format == IR_FORMAT_KEEP;
    unsigned kind = ir_kind(tree, id);
    if (is_lone_tuple_of_with(tree, id)) {
        ir_put_value(tree, id, PY_FIELD(Tuple, bare), IR_ABSENT);
        ir_wrap(tree, id, keeps_layout);
    }
    if (py_needs_parentheses(tree, id, keeps_layout)) ir_wrap(tree, id, keeps_layout);
    if (!keeps_layout || !(ir_has(tree, id, IR_MOVED) || ir_has(tree, ir_parent(tree, id), IR_NEW)))
        return;
    /* What these take depends on where they are, and they can have no parentheses of a place. */
    if (kind == PY_Starred || kind == PY_Tuple) ir_touch(tree, id);
    if (kind == PY_Starred || kind == PY_Slice || kind == PY_MatchStar) ir_ungroup(tree, id);
    keep_lines_together(tree, id);
}
