/* What every hand-written parser shares: errors, the nesting limit, and building nodes. */
#ifndef IR_IR_PARSER_H
#define IR_IR_PARSER_H

#include "ir/language.h"

#include <setjmp.h>

enum { IR_NESTING_LIMIT = 5000 }; /* levels of brackets, blocks or prefix operators */

/* A language's parser starts with this. Its entry point calls setjmp(fail). */
typedef struct {
    IrTree *tree;
    const IrSchema *schema;
    const IrSource *source;
    const char *text; /* ir_text_base(): positions index it */
    IrError *error;
    uint32_t depth;
    IrId model;
    bool model_is_reused; /* see ir_parser_next_model() */
    jmp_buf fail;
} IrParser;

void ir_parser_init(IrParser *parser, IrTree *tree, const IrSchema *schema, const IrSource *source,
                    IrError *error);

[[noreturn]] void ir_parser_fail(IrParser *parser, IrSpan span, const char *format, ...)
    IR_PRINTF(3, 4);
/* Fails with "expected WHAT, found 'token'". If `opener` is not 0, adds "to close '(' on
 * line N". */
[[noreturn]] void ir_parser_expected(IrParser *parser, IrSpan token, const char *what,
                                     uint32_t opener);

/* Around each rule that can nest. */
static inline void ir_parser_enter(IrParser *parser, uint32_t at) {
    if (IR_UNLIKELY(++parser->depth > IR_NESTING_LIMIT))
        ir_parser_fail(parser, (IrSpan){at, at}, "nested too deeply: the limit is %d levels",
                       IR_NESTING_LIMIT);
}

static inline void ir_parser_leave(IrParser *parser) { parser->depth--; }

/* Notes trivia. A lexer that goes back may note the same again. */
static inline void ir_parser_trivia(IrParser *parser, IrTrivia trivia) {
    IrTree *tree = parser->tree;
    if (!tree->trivia.count || ir_vec_last(&tree->trivia).span.to <= trivia.span.from)
        ir_vec_push(&tree->trivia, trivia);
}

/* The same for trivia that is recognised only after later trivia was noted. */
void ir_parser_late_trivia(IrParser *parser, IrTrivia trivia);

/* Notes that `id` stands in parentheses, which `outer` includes. */
void ir_parser_group(IrParser *parser, IrId id, IrSpan outer);

/* Makes `parent` the parent of all that its fields hold. Items of an interleaved list must have
 * their `field` set already, if it is not the first of the two. */
static inline void ir_adopt_children(IrTree *tree, IrId parent, const IrType *type) {
    for (unsigned i = 0; i < type->chain_count; i++) {
        unsigned field = type->chains[i];
        IR_EACH (child, tree, ir_slots(tree, parent)[field]) {
            IrNode *node = ir_node(tree, child);
            node->parent = parent;
            if (!node->field) node->field = field;
        }
    }
}

/* A node from `size` bytes of a struct that declare.h made; fields past them are zero. */
static inline IrId ir_parser_build(IrParser *parser, unsigned kind, IrSpan span, const void *node,
                                   size_t size) {
    const IrType *type = &parser->schema->types[kind];
    IrId id = ir_node_new(parser->tree, type, span);
    memcpy(ir_slots(parser->tree, id), (const IrNode *)node + 1, size - sizeof(IrNode));
    ir_adopt_children(parser->tree, id, type);
    return id;
}

/* The same where the kinds of those fields are constants. The loop then unrolls, and what is left
 * is a store or two for each child: a twentieth of a parse less. */
[[gnu::always_inline]] static inline IrId ir_parser_build_known(IrParser *parser, unsigned kind,
                                                                IrSpan span, const void *node,
                                                                size_t size,
                                                                const uint8_t *field_kinds) {
    IrTree *tree = parser->tree;
    IrId id = ir_node_new(tree, &parser->schema->types[kind], span);
    uint32_t *words = tree->words;
#pragma GCC unroll 16
    for (unsigned i = 0; i < (size - sizeof(IrNode)) / sizeof(IrId); i++) {
        IrId child = words[id + IR_HEADER_WORDS + i] = ((const IrId *)node)[IR_HEADER_WORDS + i];
        for (IrNode *item; field_kinds[i] <= IR_LIST && child; child = item->next) {
            item = (IrNode *)(words + child);
            item->parent = id;
            if (i && !item->field) item->field = i;
            if (field_kinds[i] == IR_CHILD) break;
        }
    }
    return id;
}

/* When a printed file is parsed again to be checked, most of it is text that was parsed before. A
 * parser may skip a unit, such as a function's body, whose tree depends only on its own text and on
 * some context. At each unit it asks for the next one of the printed tree, which may be 0. If that
 * was parsed in the same context, ir_parser_reuse() gives an IR_BORROW of it, provided that it is
 * unedited and its very text is at `at`; or else 0. */
IrId ir_parser_next_model(IrParser *parser, bool (*is_unit)(const IrTree *tree, IrId id));
IrId ir_parser_reuse(IrParser *parser, uint32_t at);

/* An IR_SCALAR node. */
IrId ir_parser_scalar(IrParser *parser, IrSpan span, IrAtom value);

/* Parses a source as a file. Returns the root, or 0. */
IrId ir_parse(IrTree *tree, const IrLanguage *language, const IrSource *source, IrError *error);

#endif
