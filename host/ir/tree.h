/* The tree: every node, name and byte of text that one job holds.
 *
 * Nodes lie one after another in an array of 32-bit words, and a node's id is its index there; 0 is
 * "none". A node is a header, then one word per field: a child's id, the first item of a list, or
 * an atom. Nothing moves or is freed before ir_tree_rewind(), so pointers to nodes stay valid.
 * A tree belongs to one thread. */
#ifndef IR_IR_TREE_H
#define IR_IR_TREE_H

#include "base/diagnostics.h"
#include "ir/schema.h"

typedef uint32_t IrId;
typedef IR_VEC(IrId) IrIds;

enum {
    IR_NEW = 1 << 0,       /* has no text: it prints from its template */
    IR_EDITED = 1 << 1,    /* has text, but its own fields changed since */
    IR_DIRTY = 1 << 2,     /* it, or something under it, cannot simply be copied */
    IR_MOVED = 1 << 3,     /* is not where its text was */
    IR_GROUPED = 1 << 4,   /* its place has parentheses in the source */
    IR_WRAPPED = 1 << 5,   /* the printer adds parentheses */
    IR_DRAFT = 1 << 6,     /* built, and not yet attached to anything that was parsed */
    IR_LOOSE = 1 << 7,     /* there may be an IR_BORROW or a draft under it */
    IR_DISPLACED = 1 << 8, /* taken out by the edit that is under way */
    IR_HAS_EXTRA = 1 << 9,
    IR_HAS_INDEX = 1 << 10, /* one of its lists has an IrListIndex */
};

typedef struct {
    uint16_t type;      /* IrType.id */
    unsigned field : 5; /* where it is in its parent */
    unsigned flags : 11;
    IrId parent;
    IrId next;
    IrId prev; /* the first item's is the last item */
    IrSpan span;
} IrNode;

enum { IR_HEADER_WORDS = sizeof(IrNode) / sizeof(uint32_t) };

/* What few nodes need, kept apart so that the rest stay small. */
typedef struct {
    /* Its place in the source, which decides the layout and comments around it: where the text
     * before the place ends and the text after it starts. Either may be 0. */
    IrSpan place;
    IrSpan inside;    /* IR_GROUPED: the part of `place` within the parentheses */
    IrSpan location;  /* for messages, if its own text is none or a snippet's */
    IrId origin;      /* IR_EDITED: a copy of it as parsed, with an IR_BORROW for each child */
    uint32_t changed; /* IR_EDITED: a bit for each field */
    IrSpan filling;   /* the items of a whole list elsewhere, which now fill `filled_field` */
    uint8_t filled_field;
    bool is_copy;
    uint32_t comments; /* the last that a pass added, as an index into added_comments, plus 1 */
} IrExtra;

/* Neighbours' extras are chained, and so lie close. A hash table would miss the cache each time. */
typedef struct {
    IrId node;
    uint32_t earlier; /* an index into `extras`, plus 1 */
    IrExtra extra;
} IrExtraLink;

typedef enum {
    IR_LINE_COMMENT,
    IR_BLOCK_COMMENT,
    IR_FILLER,  /* text between nodes that means no more than a space, such as a spare `;` */
    IR_GUARD,   /* a statement's terminator that stands on a later line, before the next one */
    IR_LITERAL, /* a token of several lines, which must not be re-indented */
} IrTriviaKind;

/* Text that the printer must know about and no node describes. */
typedef struct {
    IrSpan span;
    uint8_t kind;
    bool pinned;              /* a comment that stays at the top of the file, such as `#!` */
    bool removed;             /* by a pass */
    bool removed_from_copies; /* of the node that it is in, but not from that node */
} IrTrivia;

typedef struct {
    IrAtom text; /* with its delimiters; 0 once removed */
    bool trailing;
    uint32_t earlier; /* like IrExtra.comments */
} IrAddedComment;

/* One step of an edit: `parent` lost `removed`, gained `added`, or (neither) had a value set. */
typedef struct {
    IrId parent, removed, added;
    uint8_t field; /* that lost a node and gained none */
} IrChange;

/* Something that lives as long as the nodes made before it, such as a compiled pattern. */
typedef struct {
    uint64_t key;
    void *data;
    void (*free)(void *data);
    uint32_t hidden; /* the tree's own: the earlier attachment with this key, as an index + 1 */
} IrAttachment;

enum { IR_LANGUAGE_LIMIT = 1 << (16 - IR_KIND_BITS) };

typedef struct {
    uint32_t *words;
    uint32_t top, limit;
    IrRegion region;
    const IrType *types_of[IR_LANGUAGE_LIMIT]; /* each schema's `types` */
    IrSchema *schemas[IR_LANGUAGE_LIMIT];
    uint32_t schema_count;
    IrAtoms atoms;
    IrSources sources;
    IR_VEC(IrTrivia) trivia; /* in the order of the text */
    uint32_t last_trivia;    /* a hint for ir_trivia_index(), which sets it even in a const tree */
    IR_VEC(IrExtraLink) extras;
    IR_VEC(uint32_t) last_extras; /* for each stretch of ids, like IrExtraLink.earlier */
    IR_VEC(IrAttachment) attachments;
    IrMap attachment_of;
    IR_VEC(IrChange) changes; /* every edit to what is not a draft, in order */
    IrIds borrows;            /* each IR_BORROW that an edit made */
    IrMap vacated;            /* (list's owner, place) -> the item that was removed from there */
    IR_VEC(IrAddedComment) added_comments;
    IrDiagnostics diagnostics;
    uint32_t generation; /* how often it was rewound: ids and atoms may be reused after that */
    IrId root;           /* of the file being worked on: new code follows its style */
    bool hides_dialect;  /* the running pass is for the language that the file's extends */
} IrTree;

IrTree *ir_tree_new();
void ir_tree_free(IrTree *tree);

/* Rewinding to a mark forgets all that was made since, and every change and diagnostic. Nodes from
 * before the mark must not have been edited. */
typedef struct {
    uint32_t top, schemas, atoms, sources, trivia, extras, attachments;
} IrMark;

IrMark ir_tree_mark(const IrTree *tree);
void ir_tree_rewind(IrTree *tree, IrMark mark);
/* Forgets only the nodes and trivia since `mark`, for a parser that tries again. */
void ir_tree_backtrack(IrTree *tree, IrMark mark);

/* Loads the language on first use. Null if IR_LANGUAGE_LIMIT others are loaded. */
const IrSchema *ir_tree_schema(IrTree *tree, const IrLanguage *language);

/* The tree calls `attachment.free` when it is rewound past this moment. Keys are not 0. */
void ir_tree_attach(IrTree *tree, IrAttachment attachment);
void *ir_tree_attachment(const IrTree *tree, uint64_t key);

/* The high byte of an attachment's key tells its user. */
typedef enum {
    IR_KEY_PATTERN = 1,
    IR_KEY_LIST_INDEX,
    IR_KEY_UNMAPPED,
    IR_KEY_ANALYSIS,
    IR_KEY_TRACE,
    IR_KEY_LANGUAGE
} IrKeyUser;

static inline uint64_t ir_key(IrKeyUser user, uint32_t detail, uint32_t subject) {
    return ir_pair((uint32_t)user << 24 | detail, subject);
}

/* Reading nodes. */

static inline IrNode *ir_node(const IrTree *tree, IrId id) { return (IrNode *)(tree->words + id); }

static inline uint32_t *ir_slots(const IrTree *tree, IrId id) {
    return tree->words + id + IR_HEADER_WORDS;
}

static inline unsigned ir_kind(const IrTree *tree, IrId id) {
    return ir_node(tree, id)->type & (IR_KIND_LIMIT - 1);
}

static inline const IrType *ir_type(const IrTree *tree, IrId id) {
    return &tree->types_of[ir_node(tree, id)->type >> IR_KIND_BITS][ir_kind(tree, id)];
}

static inline IrId ir_parent(const IrTree *tree, IrId id) { return ir_node(tree, id)->parent; }
static inline IrId ir_next(const IrTree *tree, IrId id) { return ir_node(tree, id)->next; }

static inline IrId ir_prev(const IrTree *tree, IrId id) {
    IrId prev = ir_node(tree, id)->prev;
    return prev && ir_next(tree, prev) ? prev : 0;
}

/* The last item of the list that starts with `first`, which may be 0. */
static inline IrId ir_last(const IrTree *tree, IrId first) { return ir_node(tree, first)->prev; }

static inline bool ir_has(const IrTree *tree, IrId id, unsigned flags) {
    return ir_node(tree, id)->flags & flags;
}

/* The field of its parent that holds `id`, which must be attached. */
static inline const IrField *ir_field_of(const IrTree *tree, IrId id) {
    return &ir_type(tree, ir_parent(tree, id))->fields[ir_node(tree, id)->field];
}

static inline bool ir_in_list(const IrTree *tree, IrId id) { return ir_node(tree, id)->prev; }

static inline bool ir_is_statement(const IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    return type->categories & type->schema->statement;
}

/* The node that a child stands for: itself, unless it is an IR_BORROW. */
static inline IrId ir_real(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) == IR_BORROW ? ir_slots(tree, id)[0] : id;
}

/* For a loop over a long list that skips what its items hold. Each step would miss the cache, as
 * the processor sees no pattern, but parsed items do lie in order. `direction` is 1 or -1. */
static inline void ir_read_ahead(const IrTree *tree, IrId item, int direction) {
    enum { AHEAD = 768, LINE = 16, LINES = 4 }; /* words */
    for (int i = 0; i < LINES; i++)
        __builtin_prefetch(tree->words + item + (ptrdiff_t)direction * (AHEAD + i * LINE));
}

/* The same for a loop over every node, which needs only one line for each. */
static inline void ir_read_next_line(const IrTree *tree, IrId id, int direction) {
    __builtin_prefetch(tree->words + id + (ptrdiff_t)direction * 1024);
}

/* Runs over a list, or over a child as a list of at most one. */
#define IR_EACH(item, tree, first) for (IrId item = (first); item; (item) = ir_next(tree, item))

/* `type` is that of `id`. */
static inline bool ir_has_children(const IrTree *tree, IrId id, const IrType *type) {
    for (unsigned i = 0; i < type->chain_count; i++)
        if (ir_slots(tree, id)[type->chains[i]]) return true;
    return false;
}

/* A node's children in source order; 0 after the last. */
IrId ir_first_child(const IrTree *tree, IrId parent);
IrId ir_next_child(const IrTree *tree, IrId child);
/* The node after `id` under `root`, parents first, passing over the children of `id` unless
 * `descend`. For reading only: walk.h copes with edits. */
IrId ir_following(const IrTree *tree, IrId root, IrId id, bool descend);

#define IR_EACH_CHILD(child, tree, parent) \
    for (IrId child = ir_first_child(tree, parent); child; (child) = ir_next_child(tree, child))

/* Whether `id` is `ancestor` or lies under it. Takes the lesser of its depth and that size. */
bool ir_is_within(const IrTree *tree, IrId id, IrId ancestor);

/* A scalar field, decoded if need be. */
IrAtom ir_value(IrTree *tree, IrId id, unsigned field);
const char *ir_type_name(const IrTree *tree, IrId id);
/* Its categories where it stands. */
IrCategories ir_categories(const IrTree *tree, IrId id);
bool ir_selects(const IrTree *tree, const IrSelector *selector, IrId id);

/* Where a message about `id` points: its text, what it replaced, or else an ancestor's. */
IrSpan ir_location(const IrTree *tree, IrId id);

/* These pointers last until the next extra is made. A node with none reads as all zeroes. */
const IrExtra *ir_extra(const IrTree *tree, IrId id);
IrExtra *ir_extra_for_writing(IrTree *tree, IrId id);

/* Text and atoms. */

static inline IrText ir_span_text(const IrTree *tree, IrSpan span) {
    return ir_sources_text(&tree->sources, span);
}

static inline const char *ir_text_base(const IrTree *tree) { return tree->sources.region.base; }

static inline IrText ir_atom_text(const IrTree *tree, IrAtom atom) {
    return ir_atoms_text(&tree->atoms, atom);
}

static inline IrAtom ir_string(IrTree *tree, IrText text) {
    return ir_atoms_add(&tree->atoms, IR_ATOM_STRING, text);
}

static inline bool ir_is_string(const IrTree *tree, IrAtom atom) {
    return ir_atoms_kind(&tree->atoms, atom) == IR_ATOM_STRING;
}

void ir_report(IrTree *tree, IrLevel level, IrSpan span, const char *message);

/* Making nodes. These check nothing and record nothing: they are for parsers and for edit.c. */

enum { IR_WRITE_AHEAD = 256 }; /* words */

static inline IrId ir_node_new(IrTree *tree, const IrType *type, IrSpan span) {
    IrId id = tree->top;
    tree->top += IR_HEADER_WORDS + type->field_count;
    if (IR_UNLIKELY(tree->top > tree->limit)) ir_out_of_memory();
    __builtin_prefetch(tree->words + id + IR_WRITE_AHEAD, 1);
    *ir_node(tree, id) = (IrNode){.type = type->id, .span = span};
    return id;
}

/* Adds `item` to the end of the chain that starts at `*first`. */
static inline void ir_chain_append(IrTree *tree, IrId *first, IrId item) {
    if (*first) {
        IrId last = ir_last(tree, *first);
        ir_node(tree, last)->next = item;
        ir_node(tree, item)->prev = last;
    } else {
        *first = item;
    }
    ir_node(tree, *first)->prev = item;
}

/* Puts the detached `child` in a field: in a list, before `next`, or last if that is 0. */
void ir_link(IrTree *tree, IrId parent, unsigned field, IrId child, IrId next);
void ir_unlink(IrTree *tree, IrId child);

#endif
