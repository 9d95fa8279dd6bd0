/* A parsing expression grammar over tokens.
 *
 * Memoising makes it linear, but a table of every rule at every token would cost more than the
 * parse. So results are kept only for tokens that are being read a second time.
 *
 * A left-recursive rule first matches without itself. That is the seed, which a call of the rule at
 * the same place then gives; the recursive alternatives are tried again while one gets longer. */
#include "lang/grammar/matcher.h"

enum {
    DEEPEST = 100000,    /* rules and groups under way */
    CHEAP_TO_REPEAT = 2, /* tokens */
};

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

[[gnu::noinline]] static void note_expected(GrMatcher *m, const char *tokens) {
    for (uint32_t kind = gr_lexer_kind_count(m->grammar->lexer); kind-- > GR_FIRST_TOKEN;)
        m->expected[kind] |= tokens[kind];
}

static inline bool may_start(GrMatcher *m, const GrOp *op) {
    if (op->starts[next_kind(m)]) return true;
    if (IR_UNLIKELY(m->at == m->report_at)) note_expected(m, op->starts);
    return false;
}

static inline bool match_rule(GrMatcher *m, const GrOp *op);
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
    if (!match(m, alternative->body)) return (GrResult){};
    IrId node = alternative->kind ? gr_build(m, alternative->kind, at, first)
                                  : m->captures.items[first].node;
    m->captures.count = first;
    return (GrResult){node, m->at};
}

/* `$NAME` may start many alternatives, so the longest is taken; or it stands for the whole rule. */
[[gnu::noinline]] static GrResult choose_at_hole(GrMatcher *m, const GrRule *rule) {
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
    return (GrResult){};
}

static inline bool may_grow(const GrMatcher *m, const GrRule *rule, uint32_t end) {
    return rule->grows[m->tokens.items[end].kind] || end == m->report_at;
}

static inline GrResult grow(GrMatcher *m, const GrRule *rule, GrSeed *seed) {
    for (uint32_t i = 0; i < rule->count && may_grow(m, rule, seed->longest.end);) {
        const GrAlternative *alternative = &rule->alternatives[i++];
        if (!alternative->recurs) continue;
        m->at = seed->at;
        GrResult result = match_alternative(m, alternative);
        if (result.end <= seed->longest.end) continue;
        seed->longest = result;
        count_repeat(m);
        i = rule->grows_once ? rule->count : 0;
    }
    m->at = seed->longest.end;
    return seed->longest;
}

/* With no `first` match yet, it finds that too. */
static GrResult match_recursive(GrMatcher *m, uint32_t index, uint32_t at, GrResult first) {
    const GrRule *rule = &m->grammar->rules[index];
    GrRuleState *state = &m->rules[index];
    uint32_t *cycle_at = &m->rules[rule->cycle - 1].cycle_at, outer_cycle_at = *cycle_at;
    GrSeed outer = state->seed;
    *cycle_at = at;
    state->seed = (GrSeed){at, .is_used = rule->needs_seed};
    GrResult result = state->seed.longest = first.node ? first : choose(m, rule);
    if (result.node && state->seed.is_used) result = grow(m, rule, &state->seed);
    *cycle_at = outer_cycle_at;
    state->seed = outer;
    return result;
}

/* Goes straight to the tightest of several levels of precedence, and then back up to those whose
 * operator follows. That takes a third off the time of a typical parse. */
static inline GrResult match_levels(GrMatcher *m, const GrRule *rule) {
    uint32_t at = m->at;
    GrResult result = match_alternative(m, rule->operand);
    for (uint32_t i = 0; i < rule->level_count && result.node; i++)
        if (may_grow(m, &m->grammar->rules[rule->levels[i]], result.end))
            result = match_recursive(m, rule->levels[i], at, result);
    return result;
}

/* A node with no text could end up in the tree twice, so each use gets its own. */
static GrResult unshared(GrMatcher *m, GrResult result, uint32_t at) {
    return result.end == at ? (GrResult){gr_copy_empty(m, result.node), at} : result;
}

[[gnu::noinline]] static GrResult evaluate(GrMatcher *m, uint32_t index) {
    const GrRule *rule = &m->grammar->rules[index];
    GrRuleState *state = &m->rules[index];
    uint32_t at = m->at;
    /* Inside a cycle that is under way here, a result depends on the seeds. */
    bool is_lasting = !rule->cycle || m->rules[rule->cycle - 1].cycle_at != at;
    bool is_again = is_lasting && at + CHEAP_TO_REPEAT < m->reach;
    if (is_lasting && state->last_at == at) return state->last;
    uint32_t known = IR_UNLIKELY(is_again) ? ir_map_get(&m->memo_at, ir_pair(index, at)) : 0;
    if (known) return unshared(m, m->memo.items[known - 1], at);

    GrResult result = rule->level_count && is_lasting && next_kind(m) != GR_HOLE
                          ? match_levels(m, rule)
                      : rule->cycle ? match_recursive(m, index, at, (GrResult){})
                                    : choose(m, rule);
    if (!is_lasting) return result;
    if (result.end != at) state->last_at = at, state->last = result;
    if (IR_UNLIKELY(is_again)) {
        ir_vec_push(&m->memo, unshared(m, result, at));
        ir_map_set(&m->memo_at, ir_pair(index, at), m->memo.count);
    }
    return result;
}

static inline bool match_rule(GrMatcher *m, const GrOp *op) {
    uint32_t at = m->at;
    GrSeed *seed = &m->rules[op->rule].seed;
    GrResult result;
    if (seed->at == at) result = seed->longest, seed->is_used = true;
    else if (IR_UNLIKELY(next_kind(m) == GR_HOLES) && op->is_listed)
        result = (GrResult){gr_build_hole(m, at), at + 1};
    else result = evaluate(m, op->rule);
    if (!result.node) return false;
    m->at = result.end;
    capture(m, op, result.node, at);
    return true;
}
