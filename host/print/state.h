/* What the parts of the printer share.
 *
 *   printer.c  has the tree repaired, and starts and ends the printing
 *   frames.c   keeps a frame for each open node, and chooses how to print it
 *   expand.c   turns a language's template and a node into pieces
 *   render.c   runs a user's template, and precedence.c says what needs parentheses there
 *   align.c    for an edited node, replaces the pieces that did not change by their source
 *   lists.c    prints the items of a list, and gaps.c what stands between them
 *   lines.c    tells those which statements may share a line
 *   habits.c   keeps the layout of the file where a snippet or a new node replaces its text
 *   patches.c  at the end, makes sure of each comment and each terminator
 *   origins.c  notes where the text came from, if a source map is wanted */
#ifndef IR_PRINT_STATE_H
#define IR_PRINT_STATE_H

#include "print/origins.h"
#include "print/printer.h"
#include "print/writer.h"

typedef enum {
    IR_PIECE_SPACE,
    IR_PIECE_NEWLINE,
    IR_PIECE_TEXT,
    IR_PIECE_VALUE,
    IR_PIECE_CHILD,
    IR_PIECE_LIST,
    IR_PIECE_SOURCE,
} IrPieceKind;

typedef struct {
    IrPieceKind kind;
    const IrOp *op;
    const IrComputed *computed; /* a value that is worked out from `node` */
    IrAtom value;
    IrId node;     /* a child, or a list's first item */
    IrId stop;     /* the item after a list's last */
    uint8_t field; /* that holds the list */
    bool is_inline;
    IrSpan span;        /* source to copy; for a list, the source that it takes the place of */
    IrId old, old_stop; /* the list's items in the origin */
} IrPiece;

/* How far a user's template has come. */
typedef struct {
    const IrOp *op;        /* the placeholder under way, or null */
    uint32_t next;         /* the operation after it */
    IrId item, list_owner; /* if it is a list: the next item, */
    uint32_t count;        /* how many came before, */
    IrAtom list_indent;    /* and the indentation of its lines */
    /* Places in the output, or 0: of the placeholder, of a child to be filtered, after a
     * line end. */
    size_t start, filtered, line_end;
} IrMapState;

typedef struct {
    IrId node;
    const IrTemplate *template; /* Null: the source between its children is copied */
    const IrMapping *mapping;   /* Null: the language's own */
    const IrOp *placeholder;    /* that it is printed for, or null */
    IrShift shift;
    IrAtom indent; /* of the line that it starts on */
    size_t start;  /* in the output */
    bool was_in_copy, is_wrapped, in_list, is_bare;
    /* Copying: the next child, and how far the source is done. */
    IrId child;
    uint32_t done;
    /* From a template: its pieces. */
    uint32_t first_piece, next_piece;
    IrMapState map;
} IrFrame;

typedef struct {
    IrId owner, item, stop, previous;
    const IrOp *op;
    IrText token; /* the separator, less its layout */
    bool is_soft, is_tight, is_inline;
    bool on_lines;  /* the template gives each item a line */
    bool breaks;    /* around here, so does the source */
    bool is_lines;  /* and the language gives those meaning: see lines.c */
    bool opens_up;  /* it was on the line of its header, and cannot stay there */
    bool is_spread; /* a snippet has it on one line, but its items come from lines of their own */
    bool has_tail;  /* the comments after `previous` are printed */
    bool started;   /* something is printed */
    uint32_t owed;  /* line ends that deleted items had before them */

    /* The source that the list had, if any. Its items' places are a part of IrPrinter.places. */
    IrSpan region, head_space;
    IrShift shift;
    uint32_t first_place, place_count, next_place;
    uint32_t indent_at;  /* the last of them that starts a line, or 0 */
    IrAtom indent;       /* if none does */
    IrAtom outer_indent; /* if it is spread: of the line that it opens on */
} IrListState;

/* Where a statement that has comments in its source went. */
typedef struct {
    IrSpan span;
    size_t start;
} IrAnchor;

typedef struct IrTrace IrTrace;

struct IrPrinter {
    IrTree *tree;
    IrWriter writer;
    IrMapSet *set; /* Null: the language's own templates */
    const IrMapSet *overridden;
    IrContext context;
    IrId caller;
    uint32_t most_frames;
    uint32_t changes;   /* how many the tree had when the caller was last asked for a text */
    IrId root, waiting; /* the root, and the node that is to be opened first */
    bool is_file, failed, is_calling;
    IrError error;
    IrBuffer value;
    IR_VEC(IrFrame) frames;
    IR_VEC(IrPiece) pieces;
    IR_VEC(IrListState) lists;
    IR_VEC(IrSpan) places;

    /* For patches.c. The maps go from a source position to an output position + 1. */
    IrMap before_node, before_statement, after_node;
    IrMap statement_starts; /* of the statements in `after_node` */
    IR_VEC(IrAnchor) anchors;
    IR_VEC(IrSpan) dropped; /* comments here go with a deleted statement */
    IR_VEC(struct IrPatch) patches;
    size_t statement_start;
    size_t commented_to; /* the end of the last comment that a pass added after a statement */

    /* For origins.c. */
    IrTrace *trace; /* Null: none are wanted */
    IrOrigins origins;
    uint32_t first_nested; /* of the renderings that the function being called has made */
};

static inline bool keeps_layout(const IrPrinter *p) { return p->writer.format == IR_FORMAT_KEEP; }

/* frames.c. Prints until all is done, the printer has failed, or the caller must render a node. */
void ir_frames_run(IrPrinter *printer);
/* Ends the innermost node. */
void ir_frame_close(IrPrinter *printer);

/* expand.c. Pushes the pieces of `node`, which may be an origin. False if a name is unknown. */
bool ir_expand(IrPrinter *printer, const IrFrame *frame, IrId node);
/* The text of a text or value piece, valid until the next call. */
IrText ir_piece_text(IrPrinter *printer, const IrPiece *piece);

IrFound ir_find_field(IrPrinter *printer, IrId node, IrText name);
IrFound ir_find_path(IrPrinter *printer, IrId node, IrText path);
IrId ir_found_first(const IrTree *tree, IrFound list);
bool ir_found_passes(IrPrinter *printer, IrFound found, const IrTest *test);
/* Fails the printer, for a placeholder that names nothing. Returns false. */
bool ir_refuse_name(IrPrinter *printer, const IrFrame *frame, const IrOp *op);

/* render.c. Prints up to the next node and returns it: the frame's own for {super}. 0 ends it. */
IrId ir_step_map(IrPrinter *printer, IrFrame *frame);
bool ir_map_test_holds(IrPrinter *printer, IrId node, const IrTest *test);

/* precedence.c. For a node that is about to be opened. */
bool ir_map_needs_parentheses(IrPrinter *printer, IrId node);

/* align.c. Pushes the pieces of an edited node. False if it must be printed afresh. */
bool ir_align(IrPrinter *printer, const IrFrame *frame);

/* lists.c. Each call of ir_list_step() prints up to the next item and returns it; 0 ends
 * the list. */
void ir_list_begin(IrPrinter *printer, const IrFrame *frame, const IrPiece *piece);
IrId ir_list_step(IrPrinter *printer);

/* lines.c. Whether `item` may follow the previous one after a `;`. */
bool ir_lines_may_join(const IrPrinter *printer, const IrListState *list, IrId item);
/* Whether a block that was on the line of its header now needs lines of its own. */
bool ir_lines_must_open(const IrPrinter *printer, const IrListState *list);
/* After a statement that has moved: prints the comments that ended its line and its block, where
 * they have no place to stay in. Returns whether it did. */
bool ir_lines_write_tail(IrPrinter *printer, IrId item, IrAtom indent);
/* Whether no more than a `;` and a comment follow `at` on its logical line. */
bool ir_line_ends_at(const IrTree *tree, uint32_t at);
/* For a block of a snippet that starts as one in the file did: prints the comment on that one's
 * header. */
void ir_lines_write_header_comment(IrPrinter *printer, const IrListState *list);

/* habits.c. Whether `node` is from a snippet, and replaces a statement that ended with a `;`. */
bool ir_replaces_terminated(const IrTree *tree, IrId node);
/* The next three are for a node that has moved. Before it: takes back the line end before a body
 * that belongs on its header's line. */
void ir_join_header(IrPrinter *printer, IrId node);
/* Before a capture that follows an operator in a snippet: breaks the line if the file did. */
void ir_write_operand_break(IrPrinter *printer, IrId node);
/* After a capture that a snippet goes on from with a `.`: breaks the line if the file did. */
void ir_write_chain_break(IrPrinter *printer, const IrFrame *frame);
/* Whether the list is to be spread over lines, and whether a separator then follows its
 * last item. */
bool ir_list_spreads(const IrPrinter *printer, const IrListState *list);
bool ir_list_had_last_separator(const IrPrinter *printer, const IrListState *list);

/* origins.c. But for the first, these are called only for a printer with a trace: when the text
 * turns to a node, has been cut short, has been given a function's result, and is done. */
IrTrace *ir_trace_of(const IrTree *tree);
void ir_trace_node(IrPrinter *printer, IrId node);
void ir_trace_cut(IrPrinter *printer);
void ir_trace_result(IrPrinter *printer, IrText text);
void ir_trace_end(IrPrinter *printer);

/* patches.c. */
typedef struct IrPatch {
    size_t start, end; /* the output that it replaces */
    IrAtom text;
    uint32_t order;
} IrPatch;

/* Called for a node that is printed away from the source around it, once it is printed. */
void ir_note_anchors(IrPrinter *printer, IrId node, size_t start);
void ir_patch_insert(IrPrinter *printer, size_t at, IrText text);
void ir_patches_apply(IrPrinter *printer);

#endif
