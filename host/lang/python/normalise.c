/* Repairs to an edited tree, so that its text reads back as the same tree. Each edit here is known
 * to fit the schema. Parents come first, so a node may replace its children but never itself. */
#include "ir/edit.h"
#include "lang/python/nodes.h"
#include "lang/python/text.h"

IrId py_draft(IrTree *tree, IrId like, PyKind kind) {
    return ir_draft(tree, &ir_type(tree, like)->schema->types[kind]);
}

/* Constants. */

static bool is_negative(IrTree *tree, IrId id) {
    IrAtom value = PY(Constant, tree, id)->value;
    return ir_atoms_kind(&tree->atoms, value) == IR_ATOM_NUMBER &&
           ir_atom_text(tree, value).data[0] == '-';
}

static void make_negation(IrTree *tree, IrId constant) {
    IrText digits = ir_atom_text(tree, PY(Constant, tree, constant)->value);
    IrId negation = py_draft(tree, constant, PY_UnaryOp);
    PY(UnaryOp, tree, negation)->op = py_word_atom(tree, constant, T_USub);
    PY(Constant, tree, constant)->value =
        ir_atoms_add(&tree->atoms, IR_ATOM_NUMBER, (IrText){digits.data + 1, digits.length - 1});
    py_spell(tree, constant, nullptr);
    ir_enclose(tree, constant, negation, PY_FIELD(UnaryOp, operand));
}

/* Puts adjacent strings on one line. Lines within them end as those of the output do. */
static void join_strings(IrTree *tree, IrId id, IrFormat format) {
    IrText raw = ir_atom_text(tree, ir_value(tree, id, PY_FIELD(Constant, raw)));
    unsigned prefix;
    if (PY(Constant, tree, id)->is_piece || !py_read_opening(raw.data, &prefix) ||
        !strpbrk(raw.data, "\r\n"))
        return;
    IrBuffer joined = {};
    for (const char *at = raw.data, *end; *at; at = py_skip_to_string(end)) {
        end = py_skip_string(at);
        if (joined.length) ir_buffer_char(&joined, ' ');
        py_unescape(&joined, (IrText){at, (size_t)(end - at)}, PY_RAW);
    }
    ir_forget_text(tree, id);
    PY(Constant, tree, id)->raw = format == IR_FORMAT_KEEP
                                      ? py_take_raw(tree, &joined)
                                      : ir_string(tree, ir_buffer_view(&joined));
    ir_buffer_free(&joined);
}

void py_flatten(IrTree *tree, IrId root) {
    for (IrId id = root; id; id = ir_following(tree, root, id, true)) {
        if (ir_kind(tree, id) == PY_Constant) join_strings(tree, id, IR_FORMAT_KEEP);
        ir_forget_text(tree, id);
        if (id != root) ir_forget_place(tree, id);
        if (ir_has(tree, id, IR_HAS_EXTRA)) ir_extra_for_writing(tree, id)->filling = (IrSpan){};
    }
}

/* Children whose form depends on their place. */

bool py_has_slice(const IrTree *tree, IrId tuple) {
    IR_EACH (item, tree, PY(Tuple, tree, tuple)->elts)
        if (ir_kind(tree, ir_real(tree, item)) == PY_Slice) return true;
    return false;
}

static void fit_tuple(IrTree *tree, IrId id) {
    if (!ir_has(tree, id, IR_DIRTY | IR_MOVED)) return;
    bool is_index = PY_IS_AT(tree, id, Subscript, slice);
    if (is_index && (!ir_node(tree, id)->span.from || py_has_slice(tree, id)))
        ir_put_value(tree, id, PY_FIELD(Tuple, bare), IR_TRUE);
    if (is_index && py_has_slice(tree, id)) ir_ungroup(tree, id);
    if (!PY(Tuple, tree, id)->elts) ir_put_value(tree, id, PY_FIELD(Tuple, bare), IR_ABSENT);
}

static void fit_parameters(IrTree *tree, IrId id) {
    bool is_bare = ir_kind(tree, ir_parent(tree, id)) == PY_Lambda;
    if (PY(arguments, tree, id)->bare == is_bare) return;
    ir_forget_text(tree, id);
    PY(arguments, tree, id)->bare = is_bare;
}

/* `{}` would be a dict, so an empty set is `{*()}`. */
static void fill_set(IrTree *tree, IrId set) {
    IrId star = py_draft(tree, set, PY_Starred);
    IrError unused;
    ir_set_children(tree, star, 0, IR_ITEMS(py_draft(tree, set, PY_Tuple)), &unused);
    ir_set_children(tree, set, 0, IR_ITEMS(star), &unused);
}

/* The one operand that is left of an `and`, an `or`, a comparison or a `|` of patterns; or 0. */
static IrId lone_operand(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    if (kind != PY_BoolOp && kind != PY_Compare && kind != PY_MatchOr) return 0;
    IrId first = ir_first_child(tree, id);
    return first && !ir_next_child(tree, first) ? first : 0;
}

static void fit_child(IrTree *tree, IrId id) {
    IrError unused;
    for (IrId operand; (operand = lone_operand(tree, id)); id = operand)
        ir_replace(tree, id, IR_ITEMS(operand), &unused);
    IrId parent = ir_parent(tree, id);
    bool is_piece = py_has_pieces(ir_kind(tree, parent));
    switch (ir_kind(tree, id)) {
    case PY_Constant:
        if (!is_piece && PY(Constant, tree, id)->is_piece) py_spell(tree, id, "\"");
        if (is_negative(tree, id)) make_negation(tree, id);
        break;
    case PY_FormattedValue:
        if (!is_piece) ir_enclose(tree, id, py_draft(tree, id, PY_JoinedStr), 0);
        break;
    case PY_JoinedStr:
        if (py_is_spec(tree, id) !=
            (py_word(tree, id, PY(JoinedStr, tree, id)->opening) == T_COLON))
            ir_forget_text(tree, id);
        break;
    case PY_GeneratorExp:
        if (!ir_node(tree, id)->span.from) PY(GeneratorExp, tree, id)->bare = IR_TRUE;
        break;
    case PY_ExceptHandler:
        ir_put_value(tree, id, PY_FIELD(ExceptHandler, is_star),
                     ir_kind(tree, parent) == PY_TryStar);
        break;
    case PY_MatchSequence:
        if (!PY(MatchSequence, tree, id)->patterns)
            ir_put_value(tree, id, PY_FIELD(MatchSequence, bare), IR_ABSENT);
        break;
    case PY_Tuple: fit_tuple(tree, id); break;
    case PY_arguments: fit_parameters(tree, id); break;
    default: break;
    }
}

void py_normalise(IrTree *tree, IrId id, IrFormat format) {
    unsigned kind = ir_kind(tree, id);
    if (kind == PY_Constant && format != IR_FORMAT_KEEP) join_strings(tree, id, format);
    if (kind == PY_Set && !PY(Set, tree, id)->elts) fill_set(tree, id);
    if (kind == PY_Module || py_is_compound(kind)) py_normalise_suites(tree, id);
    if (py_has_pieces(kind)) py_normalise_pieces(tree, id, format);
    if (ir_has(tree, id, IR_NEW | IR_EDITED)) py_order_items(tree, id);
    for (IrId child = ir_first_child(tree, id), next; child; child = next) {
        next = ir_next_child(tree, child);
        fit_child(tree, child);
    }
    IR_EACH_CHILD (child, tree, id) py_add_parentheses(tree, child, format);
    if (py_is_replacement_field(kind)) py_normalise_replacement_field(tree, id, format);
}
