#include "ir/parser.h"

#include "base/scan.h"
#include "base/unicode.h"
#include "ir/trivia.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_QUOTED_TOKEN = 30 };

void ir_parser_init(IrParser *parser, IrTree *tree, const IrSchema *schema, const IrSource *source,
                    IrError *error) {
    parser->tree = tree;
    parser->schema = schema;
    parser->source = source;
    parser->text = ir_text_base(tree);
    parser->error = error;
    parser->depth = 0;
    parser->model = source->printed_from;
    parser->model_is_reused = false;
}

void ir_parser_fail(IrParser *parser, IrSpan span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->error->message, sizeof parser->error->message, format, arguments);
    va_end(arguments);
    parser->error->span = span;
    longjmp(parser->fail, 1);
}

void ir_parser_expected(IrParser *parser, IrSpan token, const char *what, uint32_t opener) {
    char closing[64] = "";
    if (opener)
        snprintf(closing, sizeof closing, " to close '%c' on line %u", parser->text[opener],
                 ir_sources_position(&parser->tree->sources, opener).line);
    const char *text = parser->text + token.from;
    if (token.from >= parser->source->span.to || ir_is_line_end(*text))
        ir_parser_fail(parser, token, "expected %s%s, found the end of the %s", what, closing,
                       ir_is_line_end(*text)        ? "line"
                       : parser->source->is_snippet ? "text"
                                                    : "file");
    uint32_t whole = token.to - token.from, shown = 0;
    while (shown < whole && (uint8_t)text[shown] >= ' ' &&
           (shown < LONGEST_QUOTED_TOKEN || ir_utf8_is_tail(text[shown])))
        shown++;
    ir_parser_fail(parser, token, "expected %s%s, found '%.*s%s'", what, closing, (int)shown, text,
                   shown < whole ? "..." : "");
}

void ir_parser_late_trivia(IrParser *parser, IrTrivia trivia) {
    IrTree *tree = parser->tree;
    uint32_t index = ir_trivia_index(tree, trivia.span.from), count = tree->trivia.count;
    if (index < count && tree->trivia.items[index].span.from == trivia.span.from) return;
    ir_vec_push(&tree->trivia, trivia);
    IrTrivia *items = tree->trivia.items;
    memmove(&items[index + 1], &items[index], (count - index) * sizeof *items);
    items[index] = trivia;
}

void ir_parser_group(IrParser *parser, IrId id, IrSpan outer) {
    IrExtra *extra = ir_extra_for_writing(parser->tree, id);
    extra->place = outer;
    extra->inside = ir_node(parser->tree, id)->span;
    ir_node(parser->tree, id)->flags |= IR_GROUPED;
}

IrId ir_parser_next_model(IrParser *parser, bool (*is_unit)(const IrTree *tree, IrId id)) {
    for (bool descend = !parser->model_is_reused; parser->model; descend = true) {
        parser->model =
            ir_following(parser->tree, parser->source->printed_from, parser->model, descend);
        if (is_unit(parser->tree, parser->model)) break;
    }
    parser->model_is_reused = false;
    return parser->model;
}

IrId ir_parser_reuse(IrParser *parser, uint32_t at) {
    IrTree *tree = parser->tree;
    IrText text = ir_span_text(tree, ir_node(tree, parser->model)->span);
    if (ir_has(tree, parser->model, IR_DIRTY) || text.length > parser->source->span.to - at ||
        memcmp(parser->text + at, text.data, text.length) != 0)
        return 0;
    IrId id = ir_node_new(tree, &parser->schema->types[IR_BORROW],
                          (IrSpan){at, at + (uint32_t)text.length});
    ir_slots(tree, id)[0] = parser->model;
    parser->model_is_reused = true;
    ir_read_ahead(tree, parser->model, 1);
    return id;
}

IrId ir_parser_scalar(IrParser *parser, IrSpan span, IrAtom value) {
    IrId id = ir_node_new(parser->tree, &parser->schema->types[IR_SCALAR], span);
    ir_slots(parser->tree, id)[0] = value;
    return id;
}

/* Arrays that start near the size that real code needs are spared their copies and page faults. */
static void make_room(IrTree *tree, uint32_t bytes) {
    enum { LARGE = 1 << 20, BYTES_PER_ITEM = 320, FIRST_NODES = 512 << 10 };
    if (bytes < LARGE) return;
    ir_atoms_reserve(&tree->atoms, bytes / BYTES_PER_ITEM);
    ir_vec_reserve(&tree->trivia, tree->trivia.count + bytes / BYTES_PER_ITEM * 2);
    ir_vec_reserve(&tree->extras, tree->extras.count + bytes / BYTES_PER_ITEM);
    ir_vec_reserve(&tree->last_extras, bytes / 32);
    ir_region_touch(tree->region, FIRST_NODES);
}

IrId ir_parse(IrTree *tree, const IrLanguage *language, const IrSource *source, IrError *error) {
    const IrSchema *schema = ir_tree_schema(tree, language);
    if (!schema) return ir_fail(error, (IrSpan){}, "more than %d languages", IR_LANGUAGE_LIMIT);
    make_room(tree, source->span.to - source->span.from);
    IrId root = 0;
    return language->parse(tree, schema, source, IR_GOAL_FILE, &root, error) ? root : 0;
}
