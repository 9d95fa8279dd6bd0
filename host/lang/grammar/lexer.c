/* Only the tokens that can start with the next byte are tried, so most take one match or none. */
#include "lang/grammar/lexer.h"

#include "base/scan.h"
#include "base/unicode.h"
#include "ir/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { FIRST_STACK = 32 << 10, LARGEST_STACK = 256 << 20, BYTE_VALUES = 256 };

typedef struct {
    const char *name;
    IrText literal;
    pcre2_code *pattern; /* Null for a literal */
    bool is_ignored, is_compiled;
} Kind;

struct GrLexer {
    IR_VEC(Kind) kinds;
    IR_VEC(uint32_t) starting[BYTE_VALUES]; /* the kinds that may start with each byte */
    pcre2_code *empty;                      /* matching it has PCRE2 check a text's UTF-8 */
    pcre2_general_context *memory;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    int failure; /* of the last match that PCRE2 gave up on, or 0 */
};

static void *allocate(size_t size, void *) { return ir_realloc(nullptr, size); }

static void release(void *block, void *) { free(block); }

static pcre2_code *compile(const GrLexer *lexer, IrText text, int *code, size_t *offset) {
    pcre2_compile_context *context = pcre2_compile_context_create(lexer->memory);
    pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
    pcre2_code *pattern =
        pcre2_compile((PCRE2_SPTR)text.data, text.length,
                      PCRE2_ANCHORED | PCRE2_UTF | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C, code,
                      offset, context);
    pcre2_compile_context_free(context);
    return pattern;
}

GrLexer *gr_lexer_new() {
    GrLexer *lexer = ir_alloc(sizeof *lexer);
    int code;
    size_t offset;
    lexer->memory = pcre2_general_context_create(allocate, release, nullptr);
    lexer->empty = compile(lexer, ir_text(""), &code, &offset);
    lexer->match = pcre2_match_data_create(1, lexer->memory);
    lexer->context = pcre2_match_context_create(lexer->memory);
    lexer->stack = pcre2_jit_stack_create(FIRST_STACK, LARGEST_STACK, nullptr);
    pcre2_jit_stack_assign(lexer->context, nullptr, lexer->stack);
    ir_vec_push(&lexer->kinds, (Kind){"the end of the file"});
    while (lexer->kinds.count < GR_FIRST_TOKEN) ir_vec_push(&lexer->kinds, (Kind){});
    return lexer;
}

void gr_lexer_free(GrLexer *lexer) {
    for (uint32_t i = 0; i < lexer->kinds.count; i++)
        pcre2_code_free(lexer->kinds.items[i].pattern);
    for (unsigned byte = 0; byte < BYTE_VALUES; byte++) ir_vec_free(&lexer->starting[byte]);
    ir_vec_free(&lexer->kinds);
    pcre2_code_free(lexer->empty);
    pcre2_match_data_free(lexer->match);
    pcre2_match_context_free(lexer->context);
    pcre2_jit_stack_free(lexer->stack);
    pcre2_general_context_free(lexer->memory);
    free(lexer);
}

void gr_lexer_add_literal(GrLexer *lexer, const char *name, IrText text) {
    ir_vec_push(&lexer->starting[(uint8_t)text.data[0]], lexer->kinds.count);
    ir_vec_push(&lexer->kinds, (Kind){name, text});
}

static uint32_t about(const pcre2_code *pattern, uint32_t what) {
    uint32_t value = 0;
    pcre2_pattern_info(pattern, what, &value);
    return value;
}

/* PCRE2 does not say whether a first code unit is caseless, so both cases are taken. */
static bool may_start_with(const pcre2_code *pattern, unsigned byte) {
    if (about(pattern, PCRE2_INFO_FIRSTCODETYPE) == 1) {
        uint32_t first = about(pattern, PCRE2_INFO_FIRSTCODEUNIT);
        return byte == first || (ir_is_letter((char)first) && byte == (first ^ 32)) || byte > 127;
    }
    const uint8_t *bitmap = nullptr;
    pcre2_pattern_info(pattern, PCRE2_INFO_FIRSTBITMAP, (void *)&bitmap);
    return !bitmap || (bitmap[byte / 8] >> byte % 8 & 1);
}

bool gr_lexer_add_pattern(GrLexer *lexer, const char *name, IrText text, bool is_ignored,
                          IrError *error) {
    int code;
    size_t offset;
    pcre2_code *pattern = compile(lexer, text, &code, &offset);
    if (!pattern) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(code, cause, sizeof cause);
        return ir_fail(error, (IrSpan){}, "token %.100s, at offset %zu: %s", name, offset, cause);
    }
    if (about(pattern, PCRE2_INFO_MATCHEMPTY) && !about(pattern, PCRE2_INFO_MINLENGTH)) {
        pcre2_code_free(pattern);
        return ir_fail(
            error, (IrSpan){},
            "token %.100s can match nothing: it must take at least one character, not be empty",
            name);
    }
    for (unsigned byte = 0; byte < BYTE_VALUES; byte++)
        if (may_start_with(pattern, byte)) ir_vec_push(&lexer->starting[byte], lexer->kinds.count);
    ir_vec_push(&lexer->kinds,
                (Kind){name, .pattern = pattern, .is_ignored = is_ignored,
                       .is_compiled = !pcre2_jit_compile(pattern, PCRE2_JIT_COMPLETE)});
    return true;
}

uint32_t gr_lexer_kind_count(const GrLexer *lexer) { return lexer->kinds.count; }

const char *gr_lexer_name(const GrLexer *lexer, uint32_t kind) {
    return lexer->kinds.items[kind].name;
}

/* Where a match from `at` ends, or 0. */
static inline size_t match_end(GrLexer *lexer, const Kind *kind, IrText text, size_t at) {
    if (!kind->pattern) {
        size_t length = kind->literal.length, same = 1;
        while (same < length && at + same < text.length &&
               text.data[at + same] == kind->literal.data[same])
            same++;
        return same == length ? at + length : 0;
    }
    int result = (kind->is_compiled ? pcre2_jit_match : pcre2_match)(
        kind->pattern, (PCRE2_SPTR)text.data, text.length, at, PCRE2_NO_UTF_CHECK, lexer->match,
        lexer->context);
    if (result < PCRE2_ERROR_NOMATCH) lexer->failure = result;
    return result >= 0 ? pcre2_get_ovector_pointer(lexer->match)[1] : 0;
}

static inline uint32_t longest(GrLexer *lexer, IrText text, size_t at, size_t *end) {
    uint32_t best = GR_BAD, count = lexer->starting[(uint8_t)text.data[at]].count;
    const uint32_t *candidates = lexer->starting[(uint8_t)text.data[at]].items;
    *end = at;
    for (uint32_t i = 0; i < count; i++) {
        const Kind *kind = &lexer->kinds.items[candidates[i]];
        size_t to = match_end(lexer, kind, text, at);
        if (to > *end || (to == *end && to > at && !kind->pattern)) best = candidates[i], *end = to;
    }
    return best;
}

static bool is_utf8(GrLexer *lexer, IrText text) {
    return pcre2_match(lexer->empty, (PCRE2_SPTR)text.data, text.length, 0, 0, lexer->match,
                       nullptr) >= 0;
}

uint32_t gr_lexer_kind_of(GrLexer *lexer, IrText text) {
    size_t end = 0;
    uint32_t kind = text.length && is_utf8(lexer, text) ? longest(lexer, text, 0, &end) : GR_BAD;
    return end == text.length ? kind : GR_BAD;
}

/* `$NAME` or `$$$NAME`, which a snippet may hold whatever the grammar's tokens are. */
static uint32_t hole_at(const char *text, size_t at, size_t *end) {
    const char *hole = text + at, *after = ir_scan_hole(hole);
    if (after == hole || ir_is_word(*after)) return GR_BAD;
    *end = (size_t)(after - text);
    return hole[1] == '$' ? GR_HOLES : GR_HOLE;
}

/* What is ignored and is not space is a comment. */
static inline void note_ignored(IrParser *parser, IrSpan span) {
    while (span.from < span.to && ir_is_space(parser->text[span.from])) span.from++;
    if (span.from == span.to) return;
    while (ir_is_space(parser->text[span.to - 1])) span.to--;
    const char *next = ir_scan_blanks(parser->text + span.to);
    bool ends_line = (!*next || ir_is_line_end(*next)) &&
                     !memchr(parser->text + span.from, '\n', span.to - span.from);
    ir_parser_trivia(parser, (IrTrivia){span, ends_line ? IR_LINE_COMMENT : IR_BLOCK_COMMENT});
}

static inline void note_if_on_lines(IrParser *parser, IrSpan span) {
    const char *text = parser->text;
    if (span.to - span.from > 2 && !ir_is_space(text[span.from]) &&
        memchr(text + span.from, '\n', span.to - span.from))
        ir_parser_trivia(parser, (IrTrivia){span, IR_LITERAL});
}

[[noreturn]] static void give_up(const GrLexer *lexer, IrParser *parser, uint32_t at) {
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(lexer->failure, cause, sizeof cause);
    ir_parser_fail(parser, (IrSpan){at, at}, "the token here cannot be read: %s", cause);
}

void gr_lex(GrLexer *lexer, IrParser *parser, GrTokens *tokens) {
    uint32_t base = parser->source->start, last = parser->source->span.to;
    IrText text = ir_span_text(parser->tree, (IrSpan){base, last});
    if (!is_utf8(lexer, text)) {
        uint32_t at = base + (uint32_t)pcre2_get_startchar(lexer->match);
        ir_parser_fail(parser, (IrSpan){at, at}, "this is not UTF-8; save the file as UTF-8");
    }
    lexer->failure = 0;
    for (size_t at = 0, end = 0; at < text.length; at = end) {
        uint32_t kind = GR_BAD;
        if (IR_UNLIKELY(text.data[at] == '$') && parser->source->is_snippet)
            kind = hole_at(text.data, at, &end);
        if (kind == GR_BAD) kind = longest(lexer, text, at, &end);
        /* A token for a line end also takes a CRLF. */
        if (kind == GR_BAD && text.data[at] == '\r' && text.data[at + 1] == '\n')
            kind = longest(lexer, text, at + 1, &end);
        IrSpan span = {base + (uint32_t)at, base + (uint32_t)end};
        if (IR_UNLIKELY(lexer->failure)) give_up(lexer, parser, span.from);
        if (IR_UNLIKELY(kind == GR_BAD)) {
            for (span.to = span.from + 1; ir_utf8_is_tail(parser->text[span.to]);) span.to++;
            ir_vec_push(tokens, (GrToken){GR_BAD, span});
            return;
        }
        if (lexer->kinds.items[kind].is_ignored) {
            note_ignored(parser, span);
        } else {
            if (lexer->kinds.items[kind].pattern) note_if_on_lines(parser, span);
            ir_vec_push(tokens, (GrToken){kind, span});
        }
    }
    ir_vec_push(tokens, (GrToken){GR_END, {last, last}});
}
