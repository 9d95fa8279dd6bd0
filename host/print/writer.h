/* The printer's output: new tokens and copied source, kept apart and indented. It notes where each
 * comment went and each statement was left open, for patches.c to put right at the end. */
#ifndef IR_PRINT_WRITER_H
#define IR_PRINT_WRITER_H

#include "ir/language.h"

/* How copied lines are re-indented. Indentations are interned. All zeroes changes nothing. */
typedef struct {
    IrAtom from, to;
    IrSource *foreign; /* if the text is not the file's: its steps and line ends are converted */
} IrShift;

typedef struct {
    uint32_t trivia;
    bool in_copy;
    size_t start, end; /* in the output */
} IrPrintedComment;

typedef struct {
    IrTree *tree;
    const IrLanguage *language;
    IrFormat format;
    IrSource *home; /* the source whose style is followed, or null */
    const char *newline;
    IrText step;
    IrBuffer out;

    uint32_t copied_to;   /* where the source that the output ends with ended; or 0 */
    bool tight;           /* no space may be put before what comes next */
    bool in_line_comment; /* so the line must end first */
    bool in_copy;         /* what is being printed is a second use of its text */
    bool is_open;         /* the last token ended a statement that has no terminator */

    size_t indented_to; /* the end of indentation that nothing follows yet */
    size_t scanned_to, line_start;
    IrAtom line_indent; /* of the line at `line_start`, or 0 */
    /* These spare most indentations their interning, a twentieth of a format's instructions. */
    IrAtom last_indent; /* that a line was given */
    struct {
        IrAtom indent, deeper; /* by one step */
    } steps[16];
    IrBuffer scratch;

    IR_VEC(IrPrintedComment) comments;
    IR_VEC(size_t) open_ends;
} IrWriter;

void ir_writer_init(IrWriter *writer, IrTree *tree, IrId root, IrFormat format);
void ir_writer_free(IrWriter *writer);

/* A token, with a space before it if it would otherwise join the last. */
void ir_write_token(IrWriter *writer, IrText text);
/* Text as it is, but that its later lines take the indentation of the current one. */
void ir_write_lines(IrWriter *writer, IrText text);
/* Layout, which the compact format drops. */
void ir_write_space(IrWriter *writer);
void ir_write_newlines(IrWriter *writer, uint32_t count, IrAtom indent);
/* Takes back the spaces and line ends at the end, which must not be those of a comment. */
void ir_unwrite_layout(IrWriter *writer);
void ir_write_source(IrWriter *writer, IrSpan span, IrShift shift);
/* One comment, moved to the current line's indentation. */
void ir_write_comment(IrWriter *writer, const IrTrivia *comment);
/* Notes that a statement with no terminator just ended. */
void ir_write_open_end(IrWriter *writer);
/* Ends the statement that was just written with a `;`. */
void ir_write_terminator(IrWriter *writer);

IrAtom ir_writer_indentation(IrWriter *writer);
bool ir_writer_at_line_start(IrWriter *writer);
/* `indent`, and then `blanks`: as they are, or as steps of the file if they are a
 * soft template's. */
IrAtom ir_writer_deeper(IrWriter *writer, IrAtom indent, IrText blanks, bool soft);
/* The shift that gives the source line of `at` the indentation `to`. */
IrShift ir_writer_shift(IrWriter *writer, uint32_t at, IrAtom to);
/* What a shift makes of the indentation of the source line of `at`. */
IrAtom ir_writer_shifted(IrWriter *writer, IrShift shift, uint32_t at);

#endif
