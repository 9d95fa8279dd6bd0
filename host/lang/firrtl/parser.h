/* The parser. No word is reserved and the same bytes are different tokens in different places
 * (`a.0.0`, `<<8>>`, `data-type`), so there is no lexer: a rule looks at the bytes that it stands
 * before, and takes the token that it expects.
 *
 * A line end is white space, as it is to CIRCT. Indentation counts only where a statement or a
 * declaration starts: it belongs to the nearest header above that is indented less. */
#ifndef IR_LANG_FIRRTL_PARSER_H
#define IR_LANG_FIRRTL_PARSER_H

#include "base/scan.h"
#include "ir/parser.h"
#include "lang/firrtl/nodes.h"

enum { FIR_MID_LINE = -1 };

typedef struct {
    const char *at;       /* the next token */
    const char *last_end; /* of the token before */
    int indent; /* how many blanks stand before `at` if it starts a line; or FIR_MID_LINE */
} FirCursor;

/* The indentation of a line that others may belong to. */
typedef struct {
    const char *blanks;
    int indent;
} FirHeader;

typedef struct {
    IrParser base;
    FirCursor now;
    unsigned version; /* a snippet has 0, which allows every form */
    bool is_snippet, has_tabs;
    IrSpan reusable; /* the source whose statements need not be parsed again */
} FirParser;

#define fir_fail(p, ...) ir_parser_fail(&(p)->base, __VA_ARGS__)

static inline IrTree *fir_tree(const FirParser *p) { return p->base.tree; }
static inline uint32_t fir_here(const FirParser *p) { return (uint32_t)(p->now.at - p->base.text); }

static inline IrSpan fir_span_from(const FirParser *p, uint32_t start) {
    return (IrSpan){start, (uint32_t)(p->now.last_end - p->base.text)};
}

/* A node that runs from `start` to the last token. Its fields are given as for its struct. */
#define FIR_BUILD_AS(p, kind, Type, start, ...) \
    ir_parser_build(&(p)->base, kind, fir_span_from(p, start), &(Fir##Type){{}, __VA_ARGS__}, \
                    sizeof(Fir##Type))
#define FIR_BUILD(p, Type, start, ...) FIR_BUILD_AS(p, FIR_##Type, Type, start, __VA_ARGS__)

static inline IrId fir_build_leaf(FirParser *p, FirKind kind, IrSpan span) {
    return ir_node_new(fir_tree(p), &p->base.schema->types[kind], span);
}

/* The empty span just after the last token. */
static inline IrSpan fir_nothing(const FirParser *p) {
    uint32_t end = fir_span_from(p, 0).to;
    return (IrSpan){end, end};
}

/* tokens.c */
void fir_skip_space(FirParser *p);
/* Moves to the start of the text. */
void fir_begin(FirParser *p);
[[noreturn]] void fir_expected(FirParser *p, const char *what);
[[noreturn]] void fir_expected_byte(FirParser *p, char c, uint32_t opener);
/* Fails if the file's version is one that no longer has `what`. */
void fir_refuse_since(FirParser *p, unsigned version, uint32_t at, const char *what);
IrAtom fir_take_odd_name(FirParser *p, const char *what);
/* A name, or the digits that a field may also be called. */
IrAtom fir_take_field_name(FirParser *p);
/* Names with dots between them, as one string. */
IrAtom fir_take_path(FirParser *p, const char *what);
void fir_expect_word(FirParser *p, FirWord word);
void fir_expect_arrow(FirParser *p);
/* An integer of any size and radix; in a snippet, also a `$NAME`. */
IrAtom fir_take_integer(FirParser *p);
/* One that Lua can hold and that is not negative. */
IrAtom fir_take_count(FirParser *p, const char *what);
/* A quoted string: gives its value, and sets `raw` to its spelling. */
IrAtom fir_take_string(FirParser *p, IrAtom *raw);
/* A decimal fraction, as written. */
IrAtom fir_take_double(FirParser *p);
/* `@[...]`, if it is there. The lazy form is for a node whose first such token is its own. */
IrAtom fir_take_info(FirParser *p);
IrAtom fir_take_lazy_info(FirParser *p);
/* The text from `start` to the last token. */
IrAtom fir_text_from(FirParser *p, uint32_t start);
/* Whether a line follows that belongs to `header`. Fails if this line goes on instead. */
bool fir_in_block(FirParser *p, FirHeader header);

/* Takes the token that ends at `end`. */
static inline void fir_advance(FirParser *p, const char *end) {
    p->now = (FirCursor){end + (*end == ' '), end, FIR_MID_LINE};
    if ((uint8_t)*p->now.at <= ' ' || *p->now.at == ';') fir_skip_space(p);
}

static inline bool fir_at(const FirParser *p, char c) { return *p->now.at == c; }
static inline bool fir_mid_line(const FirParser *p) { return p->now.indent == FIR_MID_LINE; }
static inline bool fir_at_hole(const FirParser *p) { return p->is_snippet && fir_at(p, '$'); }
static inline bool fir_starts_name(char c) { return ir_is_letter(c) || c == '_'; }

static inline bool fir_at_integer(const FirParser *p) {
    return ir_is_digit(*p->now.at) || fir_at(p, '-') || fir_at(p, '+');
}

/* The line that the next token starts. */
static inline FirHeader fir_header(const FirParser *p) {
    return (FirHeader){p->now.at - p->now.indent, p->now.indent};
}

static inline bool fir_accept(FirParser *p, char c) {
    if (!fir_at(p, c)) return false;
    fir_advance(p, p->now.at + 1);
    return true;
}

/* Takes `c`, which closes `opener` unless that is 0. */
static inline void fir_close(FirParser *p, char c, uint32_t opener) {
    if (!fir_accept(p, c)) fir_expected_byte(p, c, opener);
}

/* Takes `c`, and returns where it stood. */
static inline uint32_t fir_expect(FirParser *p, char c) {
    uint32_t at = fir_here(p);
    fir_close(p, c, 0);
    return at;
}

/* Before version 4 a comma was white space. */
static inline void fir_comma(FirParser *p) {
    if (!fir_accept(p, ',') && (p->version >= FIR_VERSION(4, 0) || p->is_snippet))
        fir_expected_byte(p, ',', 0);
}

/* After an item of a list that `closer` ends: whether another follows. */
static inline bool fir_goes_on(FirParser *p, char closer) {
    if (fir_accept(p, ',')) return true;
    return p->version < FIR_VERSION(4, 0) && !p->is_snippet && !fir_at(p, closer) &&
           fir_mid_line(p);
}

static inline IrAtom fir_take_name(FirParser *p, const char *what) {
    const char *at = p->now.at;
    if (IR_UNLIKELY(!fir_starts_name(*at))) return fir_take_odd_name(p, what);
    const char *end = ir_scan_name(at, '$');
    fir_advance(p, end);
    return ir_atoms_add_padded(&fir_tree(p)->atoms, at, (size_t)(end - at));
}

/* Takes a name if one is next, and gives the word that it is; or W_none. */
static inline FirWord fir_take_word(FirParser *p) {
    return fir_starts_name(*p->now.at) ? ir_schema_word(p->base.schema, fir_take_name(p, nullptr))
                                       : W_none;
}

static inline FirWord fir_peek_word(FirParser *p) {
    FirCursor before = p->now;
    FirWord word = fir_take_word(p);
    p->now = before;
    return word;
}

static inline IrAtom fir_atom(const FirParser *p, FirWord word) {
    return p->base.schema->word_atoms[word];
}

static inline bool fir_accept_word(FirParser *p, FirWord word) {
    return fir_at(p, *ir_firrtl.words[word]) && fir_peek_word(p) == word && fir_take_word(p);
}

/* parse_types.c */
IrId fir_parse_type(FirParser *p);
IrId fir_parse_enum_type(FirParser *p);
IrId fir_parse_field(FirParser *p);
/* `<8>`, or 0 if that is not next. */
IrId fir_parse_width(FirParser *p);

/* expressions.c */
IrId fir_parse_expression(FirParser *p);
IrId fir_parse_reference(FirParser *p);
/* Expressions with commas between them, up to `closer`, which is not taken. */
IrId fir_parse_expressions(FirParser *p, char closer);
/* What follows the word `intrinsic`. */
FirIntrinsicExpr fir_parse_intrinsic(FirParser *p);
IrId fir_parse_parameter(FirParser *p, uint32_t start);

/* components.c and commands.c. Each is given the first word of a statement, which it has passed,
 * and returns 0 if it starts none of theirs. */
IrId fir_parse_component(FirParser *p, FirWord word, uint32_t start, FirHeader header);
IrId fir_parse_command(FirParser *p, FirWord word, uint32_t start);
IrId fir_parse_domains(FirParser *p);

/* statements.c */
IrId fir_parse_statements(FirParser *p, FirHeader header);
IrId fir_parse_block(FirParser *p, FirHeader header);
/* Whether the word just taken is the start of a reference, as in `reg <= w`. */
bool fir_word_is_reference(FirParser *p);

static inline IrAtom fir_has_statements(const FirParser *p, IrId block) {
    return FIR(Block, fir_tree(p), block)->stmts ? IR_TRUE : IR_ABSENT;
}

#endif
