/* Patterns and snippets: code in a language, read by its own parser, with holes in it.
 *
 * `$NAME` stands for one node, `$$$NAME` for a run of list items, and `$_` and `$$$_` for any.
 * The hole is the outermost node whose text is just that, or a string field with that value. */
#ifndef IR_IR_PATTERN_H
#define IR_IR_PATTERN_H

#include "ir/edit.h"

enum { IR_ANY_GOAL = 0xFF, IR_NAME_LIMIT = 64, IR_READING_LIMIT = 8 };

typedef struct {
    IrText name; /* without the `$`s; empty if it has none */
    bool many;
    bool is_number;   /* it stands where a number does */
    bool is_local;    /* the text defines it, so a snippet needs no value for it */
    const char *role; /* "a type", in a language that tells holes apart; else null */
} IrHole;

/* The end of the `$NAME` or `$$$NAME` that starts at `at`; or `at`. */
const char *ir_scan_hole(const char *at);
/* Whether `text` is just a hole. */
bool ir_read_hole(IrText text, IrHole *hole);

/* What a message writes before the name. A language's own names, as `%x`, keep their sigils. */
static inline const char *ir_hole_sigil(const IrHole *hole) {
    return hole->many ? "$$$" : hole->name.length && strchr("%^", hole->name.data[0]) ? "" : "$";
}

/* One way to parse the text: `function f() {}` is an expression and also a statement. */
typedef struct {
    IrId first; /* of a chain; 0 if the text is empty */
    unsigned goal;
} IrReading;

typedef struct {
    const IrSchema *schema;
    IrSpan span;
    IrReading readings[IR_READING_LIMIT];
    uint32_t reading_count;
    uint32_t matching_count; /* the first so many are used for matching; the rest only to build */
    IR_VEC(IrHole) holes;    /* each name once */
    IrMap hole_at;           /* (node, 0 or field + 1) -> index + 1 */
    /* From IrPatternRules.study. */
    IrAtom type_name;        /* of the IR_NAMED type that a match has, and that its file spells */
    const char *unmatchable; /* why it is only a snippet, or null */
} IrPattern;

/* Compiles `text`, or finds it compiled. The tree owns the result. Null on error. */
const IrPattern *ir_pattern(IrTree *tree, const IrSchema *schema, IrText text, unsigned goal,
                            IrError *error);
/* The expression of this kind that `text` spells, with nothing around it; or 0. */
IrId ir_spelt_expression(IrTree *tree, const IrSchema *schema, IrText text, unsigned kind);

/* Notes a hole, at `key` of `hole_at` unless that is 0. Fails if its name has another use. */
bool ir_pattern_add_hole(IrPattern *pattern, uint64_t key, IrHole hole, IrError *error);

/* The hole that a node of the pattern is, or that one of its string fields is; or null. */
static inline const IrHole *ir_hole(const IrPattern *pattern, IrId node) {
    uint32_t number = ir_map_get(&pattern->hole_at, ir_pair(node, 0));
    return number ? &pattern->holes.items[number - 1] : nullptr;
}

static inline const IrHole *ir_value_hole(const IrPattern *pattern, IrId node, unsigned field) {
    uint32_t number = ir_map_get(&pattern->hole_at, ir_pair(node, field + 1));
    return number ? &pattern->holes.items[number - 1] : nullptr;
}

/* Fails unless `pattern` can be matched; and unless it binds each name that `snippet` uses. */
bool ir_pattern_check_matchable(const IrPattern *pattern, IrError *error);
bool ir_pattern_check_binds(const IrPattern *pattern, const IrPattern *snippet, IrError *error);

typedef struct {
    IrHole hole;
    IrAtom value;          /* if a string was captured */
    uint32_t start, count; /* in IrCaptures.nodes */
    IrSpan filling;        /* if the run is a whole list: see IrExtra */
} IrCapture;

/* All zeroes is empty. It may be reused from match to match. */
typedef struct {
    IR_VEC(IrCapture) list;
    IrIds nodes;
    uint32_t matched; /* the first so many `nodes` are what the whole pattern matched */
} IrCaptures;

void ir_captures_free(IrCaptures *captures);
/* The capture of that name, or null. */
const IrCapture *ir_capture_named(const IrCaptures *captures, IrText name);
/* The same for a hole that is to be filled. Fails if none fits it. */
const IrCapture *ir_capture_for(const IrCaptures *captures, const IrHole *hole, IrError *error);

/* The last item of an IR_KEYED list that has the key of `like`; or 0. */
IrId ir_keyed_item(const IrTree *tree, IrId first, IrId like);

/* The string that a node is if it is no more than a name; or 0. */
IrAtom ir_name_of(IrTree *tree, IrId node);

/* Matches at `node`. A pattern of several statements goes on to its next siblings. */
bool ir_pattern_match(IrTree *tree, const IrPattern *pattern, IrId node, IrCaptures *captures);

/* Appends to `out` the drafts that a reading gives when its holes are filled. */
bool ir_pattern_build(IrTree *tree, const IrPattern *pattern, const IrReading *reading,
                      const IrCaptures *captures, IrIds *out, IrError *error);

/* What a language adds to all this. It has one reading of a text. Only `study` is required. */
typedef struct IrPatternRules {
    /* Completes a pattern that has been read. */
    bool (*study)(IrTree *tree, IrPattern *pattern, IrError *error);
    /* Whether two nodes are equal enough for one name to stand for both. */
    bool (*are_alike)(IrTree *tree, IrId a, IrId b);
    /* Brings derived fields up to date once a snippet's holes are filled. */
    void (*filled)(IrTree *tree, IrId root);
    /* Stands in for ir_replace_run() in a rule. */
    bool (*replace)(IrTree *tree, IrItems old, IrItems items, IrError *error);
    /* For a graph, whose holes are not nodes of a tree: `study` finds them, and these stand in for
     * ir_pattern_match() and ir_pattern_build(). */
    bool (*match)(IrTree *tree, const IrPattern *pattern, IrId node, IrCaptures *captures);
    bool (*build)(IrTree *tree, const IrPattern *pattern, const IrCaptures *captures, IrIds *out,
                  IrError *error);
} IrPatternRules;

#endif
