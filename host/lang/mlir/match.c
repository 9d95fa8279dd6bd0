/* The last operation of a pattern is matched first, and then each earlier one against the
 * definition of what its result was bound to. Each function also matches all that remains after its
 * own part, so that a run can give items back. The captures are a stack. */
#include "ir/copy.h"
#include "lang/mlir/format.h"
#include "lang/mlir/patterns.h"

typedef struct {
    IrTree *tree;
    const IrPattern *pattern;
    IrCaptures *captures;
} Matcher;

typedef struct {
    IrId wanted, found;
} Pair;

/* Captures. */

static bool same_item(IrTree *tree, IrId a, IrId b) {
    unsigned kind = ir_kind(tree, a);
    if (kind == IR_SCALAR) return mlir_same_text(tree, ir_slots(tree, a)[0], ir_slots(tree, b)[0]);
    return a == b || (kind != MLIR_Block && ir_equals(tree, a, b, nullptr));
}

/* Binds a hole to `value`, or else to the captured nodes from `start` on. */
static bool bind(Matcher *m, IrHole hole, IrAtom value, uint32_t start) {
    IrCaptures *captures = m->captures;
    IrCapture fresh = {hole, value, start, captures->nodes.count - start};
    const IrCapture *known = ir_capture_named(captures, hole.name);
    if (!known && hole.name.length) ir_vec_push(&captures->list, fresh);
    if (!known) return true;
    if (value) return mlir_same_text(m->tree, value, known->value);
    const IrId *nodes = captures->nodes.items;
    for (uint32_t i = 0; i < fresh.count && fresh.count == known->count; i++)
        if (!same_item(m->tree, nodes[known->start + i], nodes[start + i])) return false;
    return fresh.count == known->count;
}

/* Types and attributes. */

/* Where a hole that starts at `at` ends: before `stop`, a comma or a closing bracket. */
static const char *end_of_piece(const char *at, char stop) {
    if (stop == 'x') return at + strspn(at, "0123456789?*[]");
    const char *end = at;
    while (at && *(at = mlir_scan_space(at)) && *at != stop && !ir_is_one_of(*at, ",)]}>"))
        end = at = *at == '"'                  ? mlir_scan_string(&(MlirScan){}, at)
                   : ir_is_one_of(*at, "<([{") ? mlir_scan_brackets(&(MlirScan){}, at)
                                               : at + 1 + (at[0] == '-' && at[1] == '>');
    return end;
}

static bool starts_float(const char *at) {
    return ir_is_digit(*at) && at[strspn(at, "0123456789")] == '.';
}

/* Takes one string, float or character off both texts, if they agree in it. */
static bool match_token(const char **wanted, const char **found) {
    char *wanted_end, *found_end;
    if (starts_float(*wanted) && starts_float(*found)) {
        bool same = strtod(*wanted, &wanted_end) == strtod(*found, &found_end);
        *wanted = wanted_end, *found = found_end;
        return same;
    }
    const char *end = **wanted == '"' ? mlir_scan_string(&(MlirScan){}, *wanted) : nullptr;
    size_t length = end ? (size_t)(end - *wanted) : 1;
    if (strncmp(*wanted, *found, length) != 0) return false;
    *wanted += length, *found += length;
    return true;
}

static bool match_pieces(Matcher *m, const char *wanted, const char *found) {
    while (found = mlir_scan_space(found), *(wanted = mlir_scan_space(wanted))) {
        const char *after = ir_scan_hole(wanted);
        IrHole hole;
        if (!ir_read_hole((IrText){wanted, (size_t)(after - wanted)}, &hole)) {
            if (!match_token(&wanted, &found)) return false;
            continue;
        }
        const char *end = end_of_piece(found, *mlir_scan_space(after));
        if (!end || end == found ||
            !bind(m, hole, ir_string(m->tree, (IrText){found, (size_t)(end - found)}), 0))
            return false;
        wanted = after, found = end;
    }
    return !*found;
}

/* An attribute with the type that it leaves out, as `2` and `true` do. */
static const char *with_type(IrTree *tree, IrAtom attribute) {
    const char *text = ir_atom_text(tree, mlir_resolve(tree, attribute)).data;
    IrAtom type = strchr(text, ':') ? 0 : mlir_attribute_type(tree, attribute);
    if (!type) return text;
    return ir_atom_text(tree, mlir_atom(tree, "%s : %s", text, ir_atom_text(tree, type).data)).data;
}

static bool match_text(Matcher *m, IrAtom wanted, IrAtom found) {
    IrTree *tree = m->tree;
    IrText text = ir_atom_text(tree, wanted);
    IrHole hole;
    if (ir_read_hole(text, &hole)) return bind(m, hole, found, 0);
    if (ir_text_is(text, MLIR_DERIVED_TYPE)) return true;
    if (!strchr(text.data, '$') && mlir_same_text(tree, wanted, found)) return true;
    return match_pieces(m, with_type(tree, wanted), with_type(tree, found));
}

static bool match_attributes(Matcher *m, Pair op) {
    IrTree *tree = m->tree;
    IR_EACH (id, tree, MLIR(Operation, tree, op.wanted)->attrs) {
        const MlirAttribute *wanted = MLIR(Attribute, tree, id);
        if (!mlir_is_run(tree, wanted->name)) {
            IrId found = mlir_attribute(tree, op.found, wanted->name);
            if (!found || !match_text(m, wanted->source, MLIR(Attribute, tree, found)->source))
                return false;
            continue;
        }
        uint32_t start = m->captures->nodes.count;
        IR_EACH (other, tree, MLIR(Operation, tree, op.found)->attrs)
            if (!mlir_attribute(tree, op.wanted, MLIR(Attribute, tree, other)->name))
                ir_vec_push(&m->captures->nodes, other);
        if (!bind(m, mlir_hole(tree, wanted->name), 0, start)) return false;
    }
    return true;
}

/* Results, operands, successors and regions. */

static IrId referent(const IrTree *tree, IrId id) {
    return ir_type(tree, id)->options & IR_REFERENCE ? mlir_target(tree, id) : ir_real(tree, id);
}

/* Whether the text of the pattern defines this name, which then stands for any. */
static bool is_local(const Matcher *m, IrHole hole) {
    for (uint32_t i = 0; i < m->pattern->holes.count; i++)
        if (ir_text_equals(m->pattern->holes.items[i].name, hole.name))
            return m->pattern->holes.items[i].is_local;
    return false;
}

static bool match_name(Matcher *m, IrAtom name, MlirRun run) {
    IrTree *tree = m->tree;
    IrHole hole = mlir_hole(tree, name);
    uint32_t start = m->captures->nodes.count;
    if (!*ir_hole_sigil(&hole) && !is_local(m, hole) &&
        MLIR(Value, tree, referent(tree, run.first))->name != name)
        return false;
    for (IrId id = run.first; run.count--; id = ir_next(tree, id))
        ir_vec_push(&m->captures->nodes, referent(tree, id));
    return bind(m, hole, 0, start);
}

static bool match_types(Matcher *m, IrAtom wanted, MlirRun run) {
    IrTree *tree = m->tree;
    IrHole hole = mlir_hole(tree, wanted);
    uint32_t start = m->captures->nodes.count;
    for (IrId id = run.first; run.count--; id = ir_next(tree, id)) {
        IrAtom type = mlir_type_of(tree, id);
        if (!hole.many && !match_text(m, wanted, type)) return false;
        IrId item =
            hole.many && hole.name.length ? ir_draft_scalar(tree, m->pattern->schema, type) : 0;
        if (item) ir_vec_push(&m->captures->nodes, item);
    }
    return !hole.many || bind(m, hole, 0, start);
}

/* Where an operation's operands are in segments, a stand-in's mark is its group + 1. */
static bool is_in_group(IrTree *tree, unsigned mark, MlirRun run) {
    if (!mark || !run.count) return true;
    IrId op = ir_parent(tree, run.first);
    MlirParts parts;
    mlir_fit(tree, op, mlir_info(tree, op)->format, &parts, &(IrError){});
    for (MlirRun group = parts.groups[mark - 1]; group.count >= run.count;
         group.count--, group.first = ir_next(tree, group.first))
        if (group.first == run.first) return true;
    return false;
}

static bool match_item(Matcher *m, IrId wanted, MlirRun run) {
    IrTree *tree = m->tree;
    if (ir_kind(tree, wanted) == MLIR_Region)
        return mlir_region_hole(tree, wanted) ? match_name(m, mlir_region_hole(tree, wanted), run)
                                              : !ir_first_child(tree, ir_real(tree, run.first));
    const MlirValue *value = MLIR(Value, tree, referent(tree, wanted));
    return is_in_group(tree, value->mark, run) && match_name(m, value->name, run) &&
           (ir_kind(tree, wanted) == MLIR_Successor || match_types(m, value->tpe, run));
}

static bool is_run(const IrTree *tree, IrId wanted) {
    const MlirValue *value = MLIR(Value, tree, referent(tree, wanted));
    unsigned kind = ir_kind(tree, wanted);
    return (kind == MLIR_Operand && mlir_is_run(tree, value->name)) ||
           (kind == MLIR_Value && mlir_is_run(tree, value->tpe) &&
            (!value->name || mlir_is_run(tree, value->name)));
}

static bool match_fields(Matcher *m, Pair op, unsigned field);

static bool match_items(Matcher *m, Pair op, unsigned field, IrId wanted, IrId found) {
    const IrTree *tree = m->tree;
    if (!wanted) return !found && match_fields(m, op, field + 1);
    IrId after = ir_next(tree, wanted);
    if (!is_run(tree, wanted))
        return found && match_item(m, wanted, (MlirRun){found, 1}) &&
               match_items(m, op, field, after, ir_next(tree, found));
    uint32_t captured = m->captures->list.count, nodes = m->captures->nodes.count;
    for (MlirRun run = {found};; run.count++, found = ir_next(tree, found)) {
        m->captures->list.count = captured, m->captures->nodes.count = nodes;
        if ((after || !found) && match_item(m, wanted, run) &&
            match_items(m, op, field, after, found))
            return true;
        if (!found) return false;
    }
}

/* Operations. */

static bool match_operation(Matcher *m, Pair op) {
    return ir_kind(m->tree, op.found) == MLIR_Operation &&
           MLIR(Operation, m->tree, op.wanted)->name == MLIR(Operation, m->tree, op.found)->name &&
           match_fields(m, op, MLIR_FIELD(Operation, results));
}

static bool match_definition(Matcher *m, IrId wanted) {
    const IrTree *tree = m->tree;
    IR_EACH (result, tree, MLIR(Operation, tree, wanted)->results) {
        const IrCapture *value =
            ir_capture_named(m->captures, mlir_hole(tree, MLIR(Value, tree, result)->name).name);
        if (value && value->count)
            return match_operation(
                m, (Pair){wanted, ir_parent(tree, m->captures->nodes.items[value->start])});
    }
    return false;
}

static bool match_fields(Matcher *m, Pair op, unsigned field) {
    const IrTree *tree = m->tree;
    if (field < MLIR_FIELD(Operation, attrs))
        return match_items(m, op, field, ir_slots(tree, op.wanted)[field],
                           ir_slots(tree, op.found)[field]);
    IrId earlier = ir_prev(tree, op.wanted);
    return match_attributes(m, op) && (!earlier || match_definition(m, earlier));
}

bool mlir_match(IrTree *tree, const IrPattern *pattern, IrId node, IrCaptures *captures) {
    captures->list.count = captures->nodes.count = 0;
    ir_vec_push(&captures->nodes, node);
    captures->matched = 1;
    return match_operation(&(Matcher){tree, pattern, captures},
                           (Pair){ir_last(tree, pattern->readings[0].first), node});
}
