/* Many patterns at once. A node is tried only against those that start with its type and, where
 * the pattern holds a name, have that name at the same place. */
#ifndef IR_IR_RULES_H
#define IR_IR_RULES_H

#include "ir/sieve.h"

enum { IR_PATH_LIMIT = 7 };

/* From a node of `kind`, through first children of fields, to a string field. */
typedef struct {
    uint16_t kind;
    uint8_t length; /* 0: no name is asked for */
    uint8_t fields[IR_PATH_LIMIT];
} IrNamePath;

typedef struct {
    const IrPattern *pattern;
    const IrPattern *replacement; /* Null: the caller supplies one */
} IrRule;

typedef struct {
    uint32_t rule, next; /* `next` is an index + 1 */
} IrRuleLink;

/* All zeroes is an empty set. It must not outlive its patterns. */
typedef struct {
    IR_VEC(IrRule) rules;
    IR_VEC(IrNamePath) paths;
    IR_VEC(IrRuleLink) links;
    IrMap first_link; /* (path index + 1, name) -> index + 1 */
    IrSieve sieve;
    uint8_t wanted[IR_KIND_LIMIT]; /* for a walk: the moments to stop at */
} IrRules;

/* Checks the rule and adds it. Its patterns are tried at `moments` of a walk. */
bool ir_rules_add(IrRules *set, IrTree *tree, IrRule rule, unsigned moments, IrError *error);
void ir_rules_free(IrRules *set);

/* Begins a walk of a file that stops wherever a rule may match. */
void ir_rules_begin_walk(IrRules *set, IrWalk *walk, IrTree *tree, IrId root);

/* Finds the first rule, from `*index` on, that matches at `node`. */
bool ir_rules_match(const IrRules *set, IrTree *tree, IrId node, uint32_t *index,
                    IrCaptures *captures);

/* Replaces what was matched by `items`, or by a snippet. If it is an expression that makes up a
 * statement, statements or nothing may replace that. */
bool ir_rewrite(IrTree *tree, const IrCaptures *captures, IrItems items, IrError *error);
bool ir_rewrite_with(IrTree *tree, const IrCaptures *captures, const IrPattern *snippet,
                     IrError *error);

#endif
