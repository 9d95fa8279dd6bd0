/* All that the core knows about a language. Any hook may be null, except `parse`. */
#ifndef IR_IR_LANGUAGE_H
#define IR_IR_LANGUAGE_H

#include "ir/edit.h"

/* What a text is parsed as. A language may add goals of its own after these. */
enum { IR_GOAL_FILE, IR_GOAL_EXPRESSION, IR_GOAL_STATEMENTS, IR_FIRST_OWN_GOAL };

typedef enum { IR_FORMAT_KEEP, IR_FORMAT_PRETTY, IR_FORMAT_COMPACT } IrFormat;

/* Whether a separator follows the last item of a list. */
typedef enum { IR_LAST_AS_WRITTEN, IR_LAST_NEVER, IR_LAST_ALWAYS } IrLastSeparator;

/* A name that a language's own templates, and no user's, can use like a field: `test` in a
 * condition, `write` as a placeholder. The node is of a type whose template has the name. It may be
 * an origin (see IrExtra), so these read its children through ir_real(). */
typedef struct IrComputed {
    const char *name;
    bool (*test)(IrTree *tree, IrId node);
    void (*write)(IrTree *tree, IrId node, IrBuffer *out);
} IrComputed;

/* What a node is to scripts. A record has fields, but no type, and so is no `Node`. Glue only holds
 * what is under it: as a list, if its one field is a list. */
typedef enum { IR_ROLE_NODE, IR_ROLE_RECORD, IR_ROLE_GLUE } IrRole;

/* For a language whose nodes have whatever fields their text gives them. */
typedef struct {
    IrRole (*role)(const IrTree *tree, IrId id);
    /* What a field holds: a node, a record, a scalar or a list of glue. 0 if there is none. */
    IrId (*get)(const IrTree *tree, IrId node, IrText name);
    /* A `value` of 0 removes the field. */
    bool (*set)(IrTree *tree, IrId node, IrAtom name, IrId value, IrError *error);
    /* The name of the field that holds `id`, or IR_ABSENT. */
    IrAtom (*name_of)(const IrTree *tree, IrId id);
} IrOpenFields;

struct IrLanguage {
    const char *name;
    const char *extensions;    /* separated by spaces: ".js .mjs" */
    const IrLanguage *extends; /* the language whose passes apply to this one too */
    bool has_flat_expressions; /* no statement is ever under an expression */
    bool only_when_named;      /* its files are not picked up from folders */

    /* The schema. */
    const char *const
        *categories;         /* ended by null; of two that overlap, the narrower comes later */
    const IrTypeSpec *types; /* indexed by kind, less IR_FIRST_KIND */
    uint32_t type_count;
    const char *const *words; /* keywords and operators, interned once; the first is unused */
    uint32_t word_count;
    unsigned expression_statement; /* the kind of a statement that is only an expression, or 0 */
    /* The categories that a node of an IR_PLACED type has where it stands. */
    IrCategories (*narrow)(const IrTree *tree, IrId node);
    /* The position that users know a parsed node by, where that is not just its text. */
    IrSpan (*location)(const IrTree *tree, IrId node);
    /* The IR_NAMED type that stands for `name`, or 0 if there can be no type of that name. */
    unsigned (*open_kind)(const char *name);
    const IrOpenFields *open_fields;

    /* Reading. For IR_GOAL_FILE, `parse` returns the root. For other goals it returns the first of
     * a chain of detached nodes, and takes `$NAME` and `$$$NAME` wherever a name may stand. It
     * returns false, with `error` set, if the text is wrong. */
    bool (*parse)(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
                  IrId *result, IrError *error);
    /* Adds to `name` what iconv calls the encoding that a file declares, unless that is UTF-8. */
    bool (*declared_encoding)(IrText text, IrBuffer *name, IrError *error);
    /* The Lua function that builds a snippet for each goal, ended by null: "parse", "expr",
     * "stmt"... */
    const char *const *goals;
    /* The first goal that a dialect adds, or 0. A pattern is looked for as this even if it is also
     * an expression, as `A | B` is also a type. */
    unsigned dialect_goal;
    /* Where patterns mean more than the schema can say: see ir/pattern.h. */
    const struct IrPatternRules *patterns;
    /* The value of a field that the parser left as IR_LAZY. */
    IrAtom (*decode)(IrTree *tree, IrId node, unsigned field);
    /* Whether `name` could be spelt in `text` without appearing there, as by an escape. */
    bool (*may_hide_names)(IrText text);

    /* Editing. `check_value` refuses a scalar that cannot be written in that field, and may put it
     * in its usual form; `value_changed` then brings derived fields up to date. */
    bool (*check_value)(IrTree *tree, IrId node, unsigned field, IrAtom *value, IrError *error);
    void (*value_changed)(IrTree *tree, IrId node, unsigned field);
    /* Refuses what a rule would put in the place of `old`, for a reason that the schema cannot
     * give. A script's own edits are not asked, as they may pass through such states. */
    bool (*check_rewrite)(const IrTree *tree, IrId old, IrId item, IrError *error);
    /* One node that holds `items` (none, or several), for a field that takes just one; or 0. */
    IrId (*enclose)(IrTree *tree, const IrField *field, IrId parent, const IrId *items,
                    uint32_t count);

    /* Analysis: see analysis/scope_rules.h and analysis/flow_rules.h. */
    const struct IrScopeRules *scopes;
    const struct IrFlowRules *flow;

    /* Printing. */
    const char *const *maps;    /* for each kind, IR_SCALAR if need be: see print/template.h */
    const IrComputed *computed; /* ended by one with no name */
    const char *indent;         /* one step, where the file shows none */
    const char *line_comment;
    const char *block_comment[2];
    /* A comment with one of these speaks for its whole file, but only from the top. Ended by null.
     */
    const char *const *file_marks;
    const char *source_map_link; /* what starts the line that names a file's source map */
    bool line_based;             /* a statement's place on its line has meaning */
    /* Repairs `node` and its links to its children so that its text will read back as the same
     * tree, and marks with ir_wrap() what needs parentheses. Called parents first, on each node
     * that will not simply be copied, and again on what a repair adds. */
    void (*normalise)(IrTree *tree, IrId node, IrFormat format);
    /* What ir_wrap() puts around `node`, if not parentheses. */
    IrText (*bracket)(IrTree *tree, IrId node, bool closing);
    /* What to print for the value of a string field that is not derived, if not just that. */
    IrAtom (*spelling)(IrTree *tree, IrAtom value);
    /* Spells the value of a new IR_SCALAR, if not as it is. */
    void (*write_scalar)(IrTree *tree, IrAtom value, IrBuffer *out);
    /* Whether a space must come between the text so far and `next`. */
    bool (*would_join)(IrText before, IrText next);
    IrLastSeparator (*last_separator)(const IrTree *tree, IrId item);
    /* For lists that share a chain: the text that ties `item` to the one before it, as a value to
     * its key. Null where the list's own separator stands between them. */
    const char *(*joint)(const IrTree *tree, IrId previous, IrId item);
    /* If `line_based`: whether an item may stand before or after a `;`, or on its header's line. */
    bool (*shares_line)(const IrTree *tree, IrId item);
    /* Whether a body starts on its header's line, even in the place of one that did not. */
    bool (*joins_header)(const IrTree *tree, IrId body);
    /* For optional terminators. `is_open`: the text of `node`, just printed, lacks one.
     * `must_close`: it then needs one, for a reason that only the tree shows.
     * `terminator_at`: or else where one must go in `output`, from `end` on, or SIZE_MAX. */
    bool (*is_open)(const IrTree *tree, IrId node, IrText printed);
    bool (*must_close)(const IrTree *tree, IrId node);
    size_t (*terminator_at)(IrText output, size_t end);

    /* For a language whose trees are also graphs: see IR_REFERENCE. `splice` makes every edit of
     * children, by way of ir_splice(); `copied` mends the links of a new copy; `equals` stands in
     * for ir_equals(); and `print` for the templates, as names depend on the whole graph. */
    bool (*splice)(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
                   IrError *error);
    void (*copied)(IrTree *tree, IrId copy);
    bool (*equals)(IrTree *tree, IrId a, IrId b, IrId where[2]);
    bool (*print)(IrTree *tree, IrId node, IrFormat format, bool is_file, IrBuffer *out,
                  IrError *error);
};

static inline const IrLanguage *ir_language_of(const IrTree *tree, IrId id) {
    return ir_type(tree, id)->schema->language;
}

static inline IrRole ir_role(const IrTree *tree, IrId id) {
    const IrOpenFields *open = ir_language_of(tree, id)->open_fields;
    return open ? open->role(tree, id) : IR_ROLE_NODE;
}

/* The parent that scripts see. */
static inline IrId ir_visible_parent(const IrTree *tree, IrId id) {
    do id = ir_parent(tree, id);
    while (id && ir_role(tree, id) == IR_ROLE_GLUE);
    return id;
}

/* Whether `id` is an expression that makes up a whole statement. */
static inline bool ir_is_whole_statement(const IrTree *tree, IrId id) {
    IrId parent = ir_parent(tree, id);
    return parent && ir_kind(tree, parent) == ir_language_of(tree, id)->expression_statement;
}

/* Whether passes for `other` apply to `language`. */
static inline bool ir_language_is(const IrLanguage *language, const IrLanguage *other) {
    return language == other || language->extends == other;
}

#endif
