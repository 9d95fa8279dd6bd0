/* The tokens of a user's grammar: literals, and PCRE2 expressions. At each place the longest match
 * wins, then a literal, then the earlier expression. A lexer belongs to one thread. */
#ifndef IR_LANG_GRAMMAR_LEXER_H
#define IR_LANG_GRAMMAR_LEXER_H

#include "ir/parser.h"

/* A grammar's own kinds of token follow these, in the order in which they were added. */
enum { GR_END, GR_BAD, GR_HOLE, GR_HOLES, GR_FIRST_TOKEN };

typedef struct {
    uint32_t kind;
    IrSpan span;
} GrToken;

typedef IR_VEC(GrToken) GrTokens;

typedef struct GrLexer GrLexer;

GrLexer *gr_lexer_new();
void gr_lexer_free(GrLexer *lexer);

/* These keep `name` and `text`, which must outlive the lexer. */
void gr_lexer_add_literal(GrLexer *lexer, const char *name, IrText text);
bool gr_lexer_add_pattern(GrLexer *lexer, const char *name, IrText text, bool is_ignored,
                          IrError *error);

uint32_t gr_lexer_kind_count(const GrLexer *lexer);
/* What messages call a kind. */
const char *gr_lexer_name(const GrLexer *lexer, uint32_t kind);
/* The kind of `text` if it is exactly one token, and else GR_BAD. */
uint32_t gr_lexer_kind_of(GrLexer *lexer, IrText text);

/* Appends the tokens of the parser's source, up to GR_END or GR_BAD, and notes its comments. */
void gr_lex(GrLexer *lexer, IrParser *parser, GrTokens *tokens);

#endif
