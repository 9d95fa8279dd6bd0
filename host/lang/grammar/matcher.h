/* What the parts of a grammar's parser share.
 *
 *   parse.c  runs a goal, and words errors
 *   match.c  matches rules against the tokens
 *   build.c  makes nodes of what was matched
 *
 * A place is the index of a token, from 1. */
#ifndef IR_LANG_GRAMMAR_MATCHER_H
#define IR_LANG_GRAMMAR_MATCHER_H

#include "lang/grammar/grammar.h"

typedef struct {
    IrId node; /* 0: no match */
    uint32_t end;
} GrResult;

/* A node or, if that is 0, a token; and the places that it lies between, brackets included. */
typedef struct {
    IrId node;
    uint32_t field, from, to;
} GrCapture;

/* A left-recursive rule that is under way. */
typedef struct {
    uint32_t at;
    GrResult longest;
    bool is_used;
} GrSeed;

typedef struct {
    uint32_t last_at; /* where the rule last ended a match or failed */
    GrResult last;
    GrSeed seed;
    uint32_t cycle_at; /* where the cycle of this number is under way */
} GrRuleState;

typedef struct {
    IrParser base;
    const GrGrammar *grammar;
    GrTokens tokens;
    uint32_t at;
    uint32_t reach; /* the farthest place that was gone back from */
    IR_VEC(GrCapture) captures;
    GrRuleState *rules;
    IrMap memo_at; /* (rule, place) -> an index + 1 */
    IR_VEC(GrResult) memo;
    int64_t repeats_left;
    bool has_copies;    /* some nodes' parents are stale */
    uint32_t report_at; /* what could have stood here is added to the set `expected` */
    char *expected;
    IrBuffer text;
} GrMatcher;

/* match.c. On failure it leaves the place and the captures as they were. */
bool gr_match(GrMatcher *m, const GrOp *op);

/* build.c. A node for the tokens from `from` to here, which takes the captures from `first` on. */
IrId gr_build(GrMatcher *m, unsigned kind, uint32_t from, uint32_t first);
/* A node for the `$NAME` at `at`. */
IrId gr_build_hole(GrMatcher *m, uint32_t at);
/* A detached node for a capture of one. */
IrId gr_claim(GrMatcher *m, GrCapture capture);
/* A copy of a node that has no tokens. */
IrId gr_copy_empty(GrMatcher *m, IrId model);
/* Makes each node under `root` the parent of its children again, if need be. */
void gr_mend_parents(const GrMatcher *m, IrId root);

#endif
