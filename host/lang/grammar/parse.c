/* A text that fails is matched once more, to learn what could have stood at the farthest place. */
#include "ir/edit.h"
#include "lang/grammar/matcher.h"

enum { REPEATS_PER_TOKEN = 16, SPARE_REPEATS = 4000000, LONGEST_LIST = 300 };

static bool is_at_end(const GrMatcher *m) { return m->tokens.items[m->at].kind == GR_END; }

static void start_afresh(GrMatcher *m) {
    memset(m->rules, 0, m->grammar->rule_count * sizeof *m->rules);
    ir_map_free(&m->memo_at);
    m->memo.count = 0;
    m->reach = 1;
    m->repeats_left = (int64_t)m->tokens.count * REPEATS_PER_TOKEN + SPARE_REPEATS;
}

/* Whether one of the goal's rules takes all the text. The captures are then its nodes. */
static bool match_goal(GrMatcher *m, unsigned goal) {
    bool is_run = goal == IR_GOAL_STATEMENTS;
    start_afresh(m);
    for (const GrOp *op = m->grammar->goals[goal]->first; op; op = op->next) {
        m->at = 1;
        m->captures.count = 0;
        bool matched = is_run || gr_match(m, op);
        for (uint32_t from = 0; is_run && !is_at_end(m) && m->at > from;) {
            from = m->at;
            gr_match(m, op);
        }
        if (matched && is_at_end(m)) return true;
        if (matched && m->at == m->report_at) m->expected[GR_END] = !m->base.source->is_snippet;
        m->reach = IR_MAX(m->reach, m->at);
    }
    return false;
}

/* Where line ends are tokens, the last may be missing. */
static bool match_with_line_end(GrMatcher *m, unsigned goal) {
    GrToken end = ir_vec_last(&m->tokens);
    if (!m->grammar->line_end || end.kind != GR_END || m->reach + 1 != m->tokens.count)
        return false;
    ir_vec_last(&m->tokens).kind = m->grammar->line_end;
    ir_vec_push(&m->tokens, end);
    if (match_goal(m, goal)) return true;
    m->reach = --m->tokens.count - 1;
    ir_vec_last(&m->tokens) = end;
    return false;
}

[[noreturn]] static void report(GrMatcher *m, unsigned goal) {
    uint32_t kinds = gr_lexer_kind_count(m->grammar->lexer), left = 0;
    m->report_at = m->reach;
    m->expected = ir_alloc(kinds);
    match_goal(m, goal);
    for (uint32_t kind = 0; kind < kinds; kind++) left += m->expected[kind] != 0;
    m->text.length = 0;
    for (uint32_t i = 1; i <= kinds && m->text.length < LONGEST_LIST; i++) {
        if (!m->expected[i % kinds]) continue; /* the end of the file comes last */
        if (m->text.length) ir_buffer_string(&m->text, left > 1 ? ", " : " or ");
        ir_buffer_string(&m->text, gr_lexer_name(m->grammar->lexer, i % kinds));
        left--;
    }
    if (left) ir_buffer_format(&m->text, " or one of %u more", left);
    if (!m->text.length) ir_buffer_string(&m->text, "something else");
    ir_parser_expected(&m->base, m->tokens.items[m->report_at].span, ir_buffer_view(&m->text).data,
                       0);
}

/* A snippet is the innermost node that has all its text. */
static IrId innermost(const IrTree *tree, IrId id) {
    for (IrId child; (child = ir_first_child(tree, id)); id = child) {
        IrSpan outer = ir_node(tree, id)->span, inner = ir_node(tree, child)->span;
        if (outer.from != inner.from || outer.to != inner.to || ir_kind(tree, child) == IR_SCALAR)
            break;
    }
    return id;
}

static IrId take_result(GrMatcher *m, unsigned goal) {
    IrTree *tree = m->base.tree;
    IrId first = 0;
    for (uint32_t i = 0; i < m->captures.count; i++) {
        GrCapture capture = m->captures.items[i];
        if (goal == IR_GOAL_EXPRESSION || goal == GR_GOAL_NODE)
            capture.node = innermost(tree, capture.node);
        IrId id = gr_claim(m, capture);
        gr_mend_parents(m, id);
        if (goal == IR_GOAL_STATEMENTS) ir_chain_append(tree, &first, id);
        else first = id;
    }
    /* The comments at either end of a file belong to the list in its root. */
    if (goal == IR_GOAL_FILE && ir_type(tree, first)->list_mask && !ir_has(tree, first, IR_GROUPED))
        ir_node(tree, first)->span = (IrSpan){m->base.source->start, m->base.source->span.to};
    return first;
}

static bool parse(GrMatcher *m, unsigned goal, IrId *result) {
    if (setjmp(m->base.fail)) return false;
    uint32_t start = m->base.source->start;
    ir_vec_push(&m->tokens, (GrToken){GR_BAD, {start, start}});
    gr_lex(m->grammar->lexer, &m->base, &m->tokens);
    if (m->tokens.count == 2 && (goal == IR_GOAL_EXPRESSION || goal == GR_GOAL_NODE))
        ir_parser_expected(&m->base, m->tokens.items[1].span, "some code", 0);
    bool is_whole = match_goal(m, goal);
    if (!is_whole && !match_with_line_end(m, goal)) report(m, goal);
    *result = take_result(m, goal);
    IrId last = ir_last(m->base.tree, *result);
    if (!is_whole && goal != IR_GOAL_FILE) /* its template supplies the line end */
        ir_forget_text(m->base.tree, last ? last : *result);
    return true;
}

bool gr_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
              IrId *result, IrError *error) {
    GrMatcher m = {.grammar = gr_grammar(schema)};
    ir_parser_init(&m.base, tree, schema, source, error);
    m.rules = ir_alloc(m.grammar->rule_count * sizeof *m.rules);
    bool parsed = parse(&m, goal, result);
    ir_vec_free(&m.tokens);
    ir_vec_free(&m.captures);
    ir_vec_free(&m.memo);
    ir_map_free(&m.memo_at);
    ir_buffer_free(&m.text);
    free(m.rules);
    free(m.expected);
    return parsed;
}
