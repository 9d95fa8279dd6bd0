/* A language made from a user's grammar. passes-lua/irhost/grammar checks the grammar and works out
 * these tables, and bindings/grammars.c owns them.
 *
 * A set of tokens has a byte for each kind of token. */
#ifndef IR_LANG_GRAMMAR_GRAMMAR_H
#define IR_LANG_GRAMMAR_GRAMMAR_H

#include "lang/grammar/lexer.h"

typedef enum {
    GR_TOKEN,
    GR_RULE,
    GR_SEQUENCE,
    GR_CHOICE,
    GR_OPTION,
    GR_REPEAT,
    GR_NOT,
    GR_AND,
} GrCode;

typedef struct GrOp {
    GrCode code;
    int field;          /* that takes the token or the rule's node; or -1 */
    const char *starts; /* the tokens at which it may match: for GR_TOKEN, those that it takes */
    const struct GrOp *first, *next; /* its operands, and the next of its parent's */
    uint32_t rule;
    bool is_listed; /* its field is a list, so `$$$NAME` may stand for it */
} GrOp;

typedef struct {
    const GrOp *body;
    unsigned kind;   /* of the node that it builds; 0: it passes on the one node that it matches */
    bool recurs;     /* it may start with its own rule, */
    bool needs_seed; /* or must */
} GrAlternative;

typedef struct {
    const GrAlternative *alternatives;
    uint32_t count;
    uint32_t cycle;    /* numbers the rules that are left-recursive through each other; or 0 */
    const char *grows; /* the tokens before which such a rule may grow */
    bool grows_once;
    bool needs_seed; /* one of its alternatives does */
    /* If it is a level of precedence, such as `Add | Product`: those from the tightest up to
     * itself, and the alternative that gives the tightest its seed. */
    const uint32_t *levels;
    uint32_t level_count;
    const GrAlternative *operand;
} GrRule;

/* The nodes of a type that have one operator, or all of them. */
typedef struct {
    unsigned kind;
    const char *symbol;
    unsigned symbol_field;
    /* For each field of nodes, and each form of child: the brackets that it needs there, or 0. */
    const char *needs[IR_FIELD_LIMIT];
} GrForm;

typedef struct {
    uint32_t first_form, form_count;
    bool is_name;                       /* it is one token, which its one field holds */
    const char *tokens[IR_FIELD_LIMIT]; /* for each field of text, the tokens that fit; or null */
} GrType;

typedef struct {
    IrText open, close;
} GrBrackets;

enum { GR_GOAL_NODE = IR_FIRST_OWN_GOAL, GR_GOAL_COUNT };

typedef struct {
    IrLanguage language; /* its last type stands for `$NAME` */
    GrLexer *lexer;
    const GrRule *rules;
    uint32_t rule_count;
    const GrOp *goals[GR_GOAL_COUNT]; /* the operands of each are the rules to try */
    const GrType *types;              /* by kind */
    const GrForm *forms;
    const GrBrackets *brackets; /* the first are for those that a snippet asks for */
    uint32_t line_end;          /* the token that a line end is, or 0 */
    bool ignores_spaces;
} GrGrammar;

static inline const GrGrammar *gr_grammar(const IrSchema *schema) {
    return (const GrGrammar *)schema->language;
}

static inline unsigned gr_hole_kind(const IrSchema *schema) { return schema->type_count - 1; }

/* language.c. Sets the hooks of a grammar whose tables are filled in. */
void gr_grammar_complete(GrGrammar *grammar);

/* parse.c */
bool gr_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
              IrId *result, IrError *error);

#endif
