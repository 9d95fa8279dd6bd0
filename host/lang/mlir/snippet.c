/* Building a snippet: what the parser does at a hole when it has captures, and what is left to do
 * once it has read an operation. */
#include "ir/copy.h"
#include "lang/mlir/parser.h"
#include "lang/mlir/patterns.h"
#include "lang/mlir/uses.h"

static const IrCapture *capture_for(MlirParser *p, const IrHole *hole) {
    const IrCapture *capture = ir_capture_for(p->captures, hole, p->base.error);
    if (!capture) longjmp(p->base.fail, 1);
    return capture;
}

[[noreturn]] static void refuse(MlirParser *p, const IrHole *hole, const char *wanted) {
    ir_parser_fail(&p->base, (IrSpan){}, "%s%.*s must be %s", ir_hole_sigil(hole),
                   IR_TEXT_ARGS(hole->name), wanted);
}

/* The nodes given for a hole, which must all be of one kind. */
static IrItems nodes_for(MlirParser *p, IrAtom name, unsigned kind, const char *wanted) {
    IrHole hole = mlir_hole(p->tree, name);
    const IrCapture *capture = capture_for(p, &hole);
    IrItems items = {p->captures->nodes.items + capture->start, capture->count};
    bool fits = !capture->value && (kind != MLIR_Region || items.count == 1);
    for (uint32_t i = 0; i < items.count; i++)
        fits = fits && ir_type(p->tree, items.ids[i]) == &p->base.schema->types[kind];
    if (!fits) refuse(p, &hole, wanted);
    return items;
}

/* Types and attributes. */

static IrText checked(MlirParser *p, IrAtom filled, MlirScanner *scanner) {
    IrText text = ir_atom_text(p->tree, filled);
    MlirScan scan = {.aliases = p->tree};
    const char *end = scanner(&scan, text.data);
    /* A boolean's type is never written. */
    bool is_boolean =
        end && ir_words_have("true false", (IrText){text.data, (size_t)(end - text.data)});
    if (is_boolean && mlir_same_text(p->tree, ir_string(p->tree, ir_text(end)),
                                     ir_string(p->tree, ir_text(": i1"))))
        return (IrText){text.data, (size_t)(end - text.data)};
    if (end != text.data + text.length)
        ir_parser_fail(&p->base, (IrSpan){}, "'%.200s' does not fit its place: expected %s",
                       text.data, end ? "only its first part" : scan.expected);
    return text;
}

IrText mlir_fill_text(MlirParser *p, IrText text, MlirScanner *scanner) {
    const char *at = text.data, *end = at + text.length, *next;
    p->filled.length = 0;
    for (; (next = mlir_next_hole(at, end)) < end; at = ir_scan_hole(next)) {
        IrHole hole;
        ir_read_hole((IrText){next, (size_t)(ir_scan_hole(next) - next)}, &hole);
        IrAtom value = capture_for(p, &hole)->value;
        if (!value) refuse(p, &hole, "the text of one type or attribute");
        ir_buffer_add(&p->filled, at, (size_t)(next - at));
        ir_buffer_text(&p->filled, ir_atom_text(p->tree, value));
    }
    if (at == text.data) return text;
    ir_buffer_add(&p->filled, at, (size_t)(end - at));
    return checked(p, ir_string(p->tree, ir_buffer_view(&p->filled)), scanner);
}

uint32_t mlir_fill_types(MlirParser *p, IrAtom name) {
    IrItems types = nodes_for(p, name, IR_SCALAR, "a list of types");
    for (uint32_t i = 0; i < types.count; i++) {
        IrAtom type = ir_slots(p->tree, types.ids[i])[0];
        checked(p, type, mlir_scan_type);
        ir_vec_push(&p->types, type);
    }
    return types.count;
}

/* Values and blocks. */

/* Whether a name is the snippet's own. Until it is defined, it may still be a captured one. */
static bool is_own(MlirParser *p, IrAtom name, uint64_t key) {
    return ir_map_get(&p->names, key) ||
           (ir_atom_text(p->tree, name).data[0] != '$' &&
            !ir_capture_named(p->captures, ir_atom_text(p->tree, name)));
}

bool mlir_fill_operands(MlirParser *p, IrId op, IrAtom name, MlirRun *run) {
    if (is_own(p, name, name)) return false;
    IrItems values = nodes_for(p, name, MLIR_Value, "a Value");
    for (uint32_t i = 0; i < values.count; i++) {
        IrId operand = mlir_add_operand(p, op, run, (IrSpan){});
        mlir_link_use(p->tree, operand, values.ids[i]);
    }
    return true;
}

IrId mlir_fill_successor(MlirParser *p, IrAtom name) {
    if (is_own(p, name, ir_pair(p->region, name))) return 0;
    return nodes_for(p, name, MLIR_Block, "a Block").ids[0];
}

/* Finishing. */

/* Those that the snippet writes itself come first. */
static void fill_attributes(MlirParser *p, IrId op) {
    IrTree *tree = p->tree;
    for (IrId id = MLIR(Operation, tree, op)->attrs, next; id; id = next) {
        next = ir_next(tree, id);
        IrAtom name = MLIR(Attribute, tree, id)->name;
        if (!mlir_is_run(tree, name)) continue;
        IrItems others = nodes_for(p, name, MLIR_Attribute, "a list of attributes");
        for (uint32_t i = 0; i < others.count; i++)
            if (!mlir_attribute(tree, op, MLIR(Attribute, tree, others.ids[i])->name))
                ir_link(tree, op, MLIR_FIELD(Operation, attrs), ir_copy(tree, others.ids[i]), id);
        ir_unlink(tree, id);
    }
}

static IrId fill_region(MlirParser *p, IrId hole) {
    IrTree *tree = p->tree;
    IrItems region = nodes_for(p, mlir_region_hole(tree, hole), MLIR_Region, "a Region");
    IrId copy = ir_copy(tree, region.ids[0]);
    ir_link(tree, ir_parent(tree, hole), MLIR_FIELD(Operation, regions), copy, hole);
    ir_unlink(tree, hole);
    return copy;
}

/* Only an operation keeps its span, which tells that it came from a snippet. A terminator that is
 * implied stays so. */
static void make_draft(IrTree *tree, IrId id) {
    IrNode *node = ir_node(tree, id);
    bool is_operation = ir_kind(tree, id) == MLIR_Operation;
    node->flags |= IR_DRAFT | IR_LOOSE;
    if (is_operation && node->span.from == node->span.to) return;
    node->flags |= IR_NEW | IR_DIRTY | IR_MOVED;
    if (!is_operation) node->span = (IrSpan){};
    IrAtom *name = ir_kind(tree, id) == MLIR_Value ? &MLIR(Value, tree, id)->name : nullptr;
    if (name && ir_atom_text(tree, *name).data[0] == '$') *name = 0;
}

void mlir_finish_operation(MlirParser *p, IrId op) {
    IrTree *tree = p->tree;
    for (IrId id = op; id;) {
        if (ir_kind(tree, id) == MLIR_Region && mlir_region_hole(tree, id)) id = fill_region(p, id);
        bool is_copy = ir_has(tree, id, IR_DRAFT);
        if (!is_copy) make_draft(tree, id);
        if (!is_copy && ir_kind(tree, id) == MLIR_Operation) fill_attributes(p, id);
        id = ir_following(tree, op, id, !is_copy);
    }
}

bool mlir_build(IrTree *tree, const IrPattern *pattern, const IrCaptures *captures, IrIds *out,
                IrError *error) {
    const IrSource *source = ir_sources_find(&tree->sources, pattern->span.from);
    if (mlir_parse_snippet(tree, pattern->schema, source, captures, out, error)) return true;
    error->span = (IrSpan){};
    return false;
}
