/* Tokens, and what is read as text: attributes, types and locations. */
#include "lang/mlir/parser.h"
#include "lang/mlir/patterns.h"

enum { NEARBY_ATTRIBUTES = 64 }; /* a repeated name is looked for among so many */

/* Tokens. */

void mlir_skip_comments(MlirParser *p) {
    while (p->at[0] == '/' && p->at[1] == '/') {
        uint32_t from = mlir_here(p);
        p->at = ir_scan_to(p->at, 0, 0);
        ir_parser_trivia(&p->base, (IrTrivia){{from, mlir_here(p)}, IR_LINE_COMMENT});
        while (ir_is_space(*p->at)) p->at++;
    }
}

void mlir_expected(MlirParser *p, const char *what, uint32_t opener) {
    const char *end = p->at + (*p->at != 0);
    if (ir_is_word(*p->at) || ir_is_one_of(*p->at, "%^#!@$"))
        while (ir_is_word(*end) || *end == '.') end++;
    ir_parser_expected(&p->base, (IrSpan){mlir_here(p), (uint32_t)(end - p->base.text)}, what,
                       opener);
}

bool mlir_sees(const MlirParser *p, const char *token) {
    size_t length = strlen(token);
    return *p->at == *token && !strncmp(p->at, token, length) &&
           (!ir_is_word(*token) || mlir_scan_word(p->at) <= p->at + length);
}

bool mlir_accept_token(MlirParser *p, const char *token) {
    if (!mlir_sees(p, token)) return false;
    mlir_advance(p, p->at + strlen(token));
    return true;
}

void mlir_expect(MlirParser *p, const char *token) {
    if (!mlir_accept_token(p, token))
        mlir_expected(p, ir_atom_text(p->tree, mlir_atom(p->tree, "'%s'", token)).data, 0);
}

IrText mlir_take(MlirParser *p, MlirScanner *scanner) {
    const char *start = p->at, *end = scanner(&p->scan, start);
    if (IR_UNLIKELY(!end)) {
        p->at = p->scan.at;
        mlir_expected(p, p->scan.expected,
                      p->scan.opener ? (uint32_t)(p->scan.opener - p->base.text) : 0);
    }
    mlir_advance(p, end);
    IrText text = {start, (size_t)(end - start)};
    return IR_UNLIKELY(p->captures) ? mlir_fill_text(p, text, scanner) : text;
}

uint32_t mlir_take_count(MlirParser *p) {
    char *end;
    if (!ir_is_digit(*p->at)) mlir_expected(p, "a number", 0);
    unsigned long count = strtoul(p->at, &end, 10);
    mlir_advance(p, end);
    return (uint32_t)IR_MIN(count, UINT32_MAX);
}

IrId mlir_add(MlirParser *p, IrId parent, unsigned field, unsigned kind, IrSpan span) {
    IrId id = ir_node_new(p->tree, &p->base.schema->types[kind], span);
    if (parent) mlir_adopt(p->tree, parent, field, id);
    return id;
}

/* Attributes and types. */

void mlir_add_attribute(MlirParser *p, IrId op, IrAtom name, IrAtom source, bool inherent,
                        IrSpan span) {
    IrTree *tree = p->tree;
    IrId other = ir_last(tree, MLIR(Operation, tree, op)->attrs);
    for (int left = NEARBY_ATTRIBUTES; other && left; left--, other = ir_prev(tree, other))
        if (MLIR(Attribute, tree, other)->name == name &&
            MLIR(Attribute, tree, other)->inherent == inherent)
            ir_parser_fail(&p->base, span, "the attribute '%.100s' is given twice",
                           mlir_spelling(p, name));
    MlirAttribute *attribute =
        MLIR(Attribute, tree, mlir_add(p, op, MLIR_FIELD(Operation, attrs), MLIR_Attribute, span));
    attribute->name = name;
    attribute->source = source;
    attribute->inherent = inherent;
}

static IrAtom parse_attribute_name(MlirParser *p) {
    const char *end = mlir_sees_run(p) ? ir_scan_hole(p->at) : mlir_scan_word(p->at);
    if (end > p->at) return mlir_take_to(p, end);
    if (*p->at != '"' || p->at[1] == '"') mlir_expected(p, "the name of an attribute", 0);
    p->text.length = 0;
    mlir_unquote(&p->text, mlir_take(p, mlir_scan_string));
    return ir_string(p->tree, ir_buffer_view(&p->text));
}

/* dictionary: `{` ((bare-id | string) (`=` attribute)?)* `}` */
void mlir_parse_dictionary(MlirParser *p, IrId op, bool inherent) {
    uint32_t opener = mlir_open_with(p, "'{'");
    for (bool more = *p->at != '}'; more; more = mlir_accept(p, ',')) {
        uint32_t from = mlir_here(p);
        IrAtom name = parse_attribute_name(p);
        IrAtom source = mlir_accept(p, '=') ? mlir_take_atom(p, mlir_scan_attribute)
                                            : ir_string(p->tree, ir_text("unit"));
        mlir_add_attribute(p, op, name, source, inherent, mlir_since(p, from));
    }
    mlir_close_with(p, "'}'", opener);
}

void mlir_parse_properties(MlirParser *p, IrId op) {
    uint32_t opener = mlir_open_with(p, "'<'");
    if (*p->at == '{' && *mlir_scan_space(p->at + 1) != '}') {
        mlir_parse_dictionary(p, op, true);
    } else {
        IrAtom source = mlir_take_atom(p, mlir_scan_attribute);
        mlir_add_attribute(p, op, ir_string(p->tree, ir_text("")), source, true,
                           mlir_since(p, opener));
    }
    mlir_close_with(p, "'>'", opener);
}

/* Returns how many it pushes: a run may stand for any number. */
static inline uint32_t push_type(MlirParser *p) {
    if (mlir_sees_run(p) && p->captures)
        return mlir_fill_types(p, mlir_take_to(p, ir_scan_hole(p->at)));
    IrAtom type = mlir_take_atom(p, mlir_scan_type);
    ir_vec_push(&p->types, type);
    return 1;
}

uint32_t mlir_parse_types(MlirParser *p) {
    uint32_t count = 0;
    do count += push_type(p);
    while (mlir_accept(p, ','));
    return count;
}

uint32_t mlir_parse_result_types(MlirParser *p) {
    uint32_t opener = mlir_here(p);
    if (mlir_accept(p, '(')) {
        uint32_t count = *p->at == ')' ? 0 : mlir_parse_types(p);
        mlir_close_with(p, "')'", opener);
        return count;
    }
    return push_type(p);
}

bool mlir_are_any_types(const MlirParser *p, uint32_t start, uint32_t count) {
    if (!mlir_is_open(p) || count != 1) return false;
    IrHole hole = mlir_hole(p->tree, p->types.items[start]);
    return hole.many && !hole.name.length;
}

IrAtom mlir_parse_optional_location(MlirParser *p) {
    return *p->at == 'l' && mlir_sees(p, "loc") ? mlir_take_atom(p, mlir_scan_location) : 0;
}
