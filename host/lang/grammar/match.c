/* A parsing expression grammar over tokens.
 *
 * Memoising makes it linear, but a table of every rule at every token would cost more than the
 * parse. So results are kept only for tokens that are being read a second time.
 *
 * A left-recursive rule first matches without itself. That is the seed, which a call of the rule at
 * the same place then gives; the recursive alternatives are tried again while one gets longer. */
#include "lang/grammar/matcher.h"

enum { DEEPEST = 100000 }; /* rules and groups under way */

static inline uint32_t next_kind(const GrMatcher *m) { return m->tokens.items[m->at].kind; }

static inline void go_back(GrMatcher *m, uint32_t at, uint32_t captures) {
    if (m->at > at && m->at > m->reach) m->reach = m->at;
    m->at = at;
    m->captures.count = captures;
}

static inline void capture(GrMatcher *m, const GrOp *op, IrId node, uint32_t from) {
    if (op->field >= 0)
        ir_vec_push(&m->captures, (GrCapture){node, (uint32_t)op->field, from, m->at});
}

/* Memoising does not cover a loop that is entered at each of its items in turn. */
static inline void count_repeat(GrMatcher *m) {
    if (IR_UNLIKELY(m->at < m->reach) && --m->repeats_left < 0)
        ir_parser_fail(&m->base, m->tokens.items[m->at].span,
                       "the grammar reads this text again and again: a long repetition is tried "
                       "from each of its items, and then given up");
}

__attribute__((noinline)) static void note_expected(GrMatcher *m, const char *tokens) {
    for (uint32_t kind = gr_lexer_kind_count(m->grammar->lexer); kind-- > GR_FIRST_TOKEN;)
        m->expected[kind] |= tokens[kind];
}

static inline bool may_start(GrMatcher *m, const GrOp *op) {
    if (op->starts[next_kind(m)]) return true;
    if (IR_UNLIKELY(m->at == m->report_at)) note_expected(m, op->starts);
    return false;
}

static bool match_rule(GrMatcher *m, const GrOp *op);
static bool match_group(GrMatcher *m, const GrOp *op);

static inline bool match(GrMatcher *m, const GrOp *op) {
    if (!may_start(m, op)) return false;
    if (op->code == GR_TOKEN) {
        capture(m, op, 0, m->at++);
        return true;
    }
    if (IR_UNLIKELY(++m->base.depth > DEEPEST))
        ir_parser_fail(&m->base, m->tokens.items[m->at].span,
                       "nested too deeply: the limit is %d rules and groups", DEEPEST);
    bool matched = op->code == GR_RULE ? match_rule(m, op) : match_group(m, op);
    m->base.depth--;
    return matched;
}

bool gr_match(GrMatcher *m, const GrOp *op) { return match(m, op); }

static bool match_group(GrMatcher *m, const GrOp *op) {
    uint32_t at = m->at, captures = m->captures.count, report_at = m->report_at;
    const GrOp *each = op->first;
    switch (op->code) {
    case GR_SEQUENCE:
        while (each && match(m, each)) each = each->next;
        if (each) go_back(m, at, captures);
        return !each;
    case GR_CHOICE:
        while (each && !match(m, each)) each = each->next;
        return each;
    case GR_OPTION: match(m, each); return true;
    case GR_REPEAT:
        while (match(m, each)) count_repeat(m);
        return true;
    default:
        if (op->code == GR_NOT) m->report_at = 0;
        bool matched = match(m, each);
        m->report_at = report_at;
        go_back(m, at, captures);
        return matched == (op->code == GR_AND);
    }
}

/* Rules. These leave the place where a match ends. */

static inline GrResult match_alternative(GrMatcher *m, const GrAlternative *alternative) {
    uint32_t at = m->at, first = m->captures.count;
    if (!match(m, alternative->body)) return (GrResult){0};
    IrId node = alternative->kind ? gr_build(m, alternative->kind, at, first)
                                  : m->captures.items[first].node;
    m->captures.count = first;
    return (GrResult){node, m->at};
}

/* `$NAME` may start many alternatives, so the longest is taken; or it stands for the whole rule. */
__attribute__((noinline)) static GrResult choose_at_hole(GrMatcher *m, const GrRule *rule) {
    uint32_t at = m->at;
    GrResult best = {0, at + 1};
    for (uint32_t i = 0; i < rule->count; i++) {
        GrResult result = match_alternative(m, &rule->alternatives[i]);
        if (result.end > best.end) best = result;
        go_back(m, at, m->captures.count);
    }
    m->at = best.end;
    return best.node ? best : (GrResult){gr_build_hole(m, at), best.end};
}

static inline GrResult choose(GrMatcher *m, const GrRule *rule) {
    if (IR_UNLIKELY(next_kind(m) == GR_HOLE)) return choose_at_hole(m, rule);
    for (const GrAlternative *each = rule->alternatives, *end = each + rule->count; each < end;
         each++) {
        if (each->needs_seed) continue;
        GrResult result = match_alternative(m, each);
        if (result.node) return result;
    }
    return (GrResult){0};
}

static inline bool may_grow(const GrMatcher *m, const GrRule *rule, uint32_t end) {
    return rule->grows[m->tokens.items[end].kind] || end == m->report_at;
}

static void grow(GrMatcher *m, const GrRule *rule, GrRuleState *state) {
    uint32_t at = state->seed_at;
    for (uint32_t i = 0; i < rule->count && may_grow(m, rule, state->seed.end);) {
        const GrAlternative *alternative = &rule->alternatives[i++];
        if (!alternative->recurs) continue;
        m->at = at;
        GrResult result = match_alternative(m, alternative);
        if (result.end <= state->seed.end) continue;
        state->seed = result;
        count_repeat(m);
        i = rule->grows_once ? rule->count : 0;
    }
    m->at = state->seed.end;
}

static inline GrResult choose_and_grow(GrMatcher *m, const GrRule *rule, GrRuleState *state) {
    uint32_t *cycle_at = &m->rules[rule->cycle - 1].cycle_at;
    uint32_t outer_cycle_at = *cycle_at, outer_at = state->seed_at;
    GrResult outer_seed = state->seed;
    bool outer_is_used = state->is_seed_used;
    *cycle_at = state->seed_at = m->at;
    state->seed = (GrResult){0};
    state->is_seed_used = rule->needs_seed;

    GrResult result = choose(m, rule);
    if (result.node && state->is_seed_used && may_grow(m, rule, result.end)) {
        state->seed = result;
        grow(m, rule, state);
        result = state->seed;
    }
    *cycle_at = outer_cycle_at;
    state->seed_at = outer_at;
    state->seed = outer_seed;
    state->is_seed_used = outer_is_used;
    return result;
}

static inline GrResult evaluate(GrMatcher *m, uint32_t index) {
    const GrRule *rule = &m->grammar->rules[index];
    GrRuleState *state = &m->rules[index];
    uint32_t at = m->at;
    if (state->seed_at == at) return state->is_seed_used = true, state->seed;
    /* Inside a cycle that is under way here, a result depends on the seeds. */
    bool is_lasting = !rule->cycle || m->rules[rule->cycle - 1].cycle_at != at;
    bool is_again = is_lasting && at < m->reach;
    if (is_lasting && state->last_at == at) return state->last;
    uint32_t known = IR_UNLIKELY(is_again) ? ir_map_get(&m->memo_at, ir_pair(index, at)) : 0;
    if (known) return m->memo.items[known - 1];

    GrResult result = rule->cycle ? choose_and_grow(m, rule, state) : choose(m, rule);
    /* A node with no text could end up in the tree twice. */
    if (!is_lasting || result.end == at) return result;
    state->last_at = at;
    state->last = result;
    if (IR_UNLIKELY(is_again)) {
        ir_vec_push(&m->memo, result);
        ir_map_set(&m->memo_at, ir_pair(index, at), m->memo.count);
    }
    return result;
}

static bool match_rule(GrMatcher *m, const GrOp *op) {
    uint32_t at = m->at;
    GrResult result = IR_UNLIKELY(next_kind(m) == GR_HOLES) && op->is_listed
                          ? (GrResult){gr_build_hole(m, at), at + 1}
                          : evaluate(m, op->rule);
    if (!result.node) return false;
    m->at = result.end;
    capture(m, op, result.node, at);
    return true;
}
