/* Repairs before printing: every body becomes one flat Block, with `skip` if a pass emptied it, on
 * lines of its own unless it still fits where it was written. */
#include "ir/edit.h"
#include "ir/trivia.h"
#include "lang/firrtl/nodes.h"

IrId fir_draft(IrTree *tree, IrId like, FirKind kind) {
    return ir_draft(tree, &ir_type(tree, like)->schema->types[kind]);
}

static void append(IrTree *tree, IrId block, IrItems items) {
    IrError unused;
    ir_insert(tree, block, FIR_FIELD(Block, stmts), 0, items, &unused);
}

static bool is_body(const IrField *field) {
    return field->kind == IR_CHILD && !strcmp(field->spec->accepts, "Statement");
}

IrId fir_enclose(IrTree *tree, const IrField *field, IrId parent, const IrId *items,
                 uint32_t count) {
    if (!is_body(field)) return 0;
    IrId block = fir_draft(tree, parent, FIR_Block);
    append(tree, block, (IrItems){items, count});
    return block;
}

/* Infos. */

static unsigned info_field(const IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    bool has_one = type->field_count && !strcmp(type->fields[type->field_count - 1].name, "info");
    return has_one ? type->field_count - 1U : IR_FIELD_LIMIT;
}

static bool is_made_by_pass(const IrTree *tree, IrId id) {
    uint32_t from = ir_node(tree, id)->span.from;
    return !from || ir_sources_find(&tree->sources, from)->is_snippet;
}

static void pass_on_info(IrTree *tree, IrAtom info, IrId fresh) {
    for (IrId id = fresh; id;) {
        bool is_new = is_made_by_pass(tree, id);
        unsigned field = info_field(tree, id);
        if (is_new && field != IR_FIELD_LIMIT && !ir_slots(tree, id)[field])
            ir_put_value(tree, id, field, info);
        id = ir_following(tree, fresh, id, is_new && ir_is_statement(tree, id));
    }
}

/* The only scalars that are nodes are an operation's integers. */
static bool check_scalars(IrTree *tree, IrId parent, unsigned field, IrItems items,
                          IrError *error) {
    if (!(ir_type(tree, parent)->fields[field].options & IR_SCALARS)) return true;
    for (uint32_t i = 0; i < items.count; i++) {
        IrId item = ir_real(tree, items.ids[i]);
        if (ir_kind(tree, item) != IR_SCALAR) continue;
        IrAtom value = ir_slots(tree, item)[0];
        if (!fir_check_value(tree, parent, field, &value, error)) return false;
        ir_slots(tree, item)[0] = value;
    }
    return true;
}

bool fir_splice(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
                IrError *error) {
    if (!check_scalars(tree, parent, field, items, error)) return false;
    unsigned own = old.count && items.count ? info_field(tree, old.ids[0]) : IR_FIELD_LIMIT;
    IrAtom info = own == IR_FIELD_LIMIT ? IR_ABSENT : ir_value(tree, old.ids[0], own);
    IrId before = info ? ir_prev(tree, old.ids[0]) : 0;
    if (!ir_splice(tree, parent, field, old, next, items, error)) return false;
    IrId item = before ? ir_next(tree, before)
                       : ir_slots(tree, parent)[ir_type(tree, parent)->fields[field].holder];
    for (uint32_t i = 0; info && item && i < items.count; i++, item = ir_next(tree, item))
        pass_on_info(tree, info, item);
    return true;
}

/* Bodies. */

static void flatten(IrTree *tree, IrId block) {
    IrIds items = {};
    IrError unused;
    for (IrId item = FIR(Block, tree, block)->stmts; item;) {
        IrId next = ir_next(tree, item);
        ir_read_ahead(tree, item, 1);
        if (ir_kind(tree, item) == FIR_Block) {
            items.count = 0;
            IR_EACH (inner, tree, FIR(Block, tree, item)->stmts) ir_vec_push(&items, inner);
            ir_replace(tree, item, IR_ITEMS_OF(&items), &unused);
            if (items.count) next = items.items[0];
        }
        item = next;
    }
    ir_vec_free(&items);
}

static IrId as_block(IrTree *tree, IrId owner, unsigned field) {
    IrId body = ir_slots(tree, owner)[field];
    if (body && ir_kind(tree, body) == FIR_Block) return body;
    IrId block = fir_draft(tree, owner, FIR_Block);
    IrError unused;
    if (body) ir_enclose(tree, body, block, FIR_FIELD(Block, stmts));
    else ir_set_children(tree, owner, field, IR_ITEMS(block), &unused);
    return block;
}

static IrId only_statement(const IrTree *tree, IrId block) {
    IrId first = FIR(Block, tree, block)->stmts;
    return first && !ir_next(tree, first) ? first : 0;
}

static bool fits_a_line(const IrTree *tree, IrId statement) {
    if (!statement || ir_extra(tree, statement)->comments) return false;
    return !ir_has(tree, statement, IR_DIRTY | IR_MOVED) || !fir_has_lines(tree, statement);
}

/* Whether the source has the block, or the one that it replaces, on its header's line. */
static bool was_on_one_line(const IrTree *tree, IrId block) {
    IrSpan place = ir_place(tree, block);
    return place.from && place.to > place.from && !ir_starts_line(tree, place.from);
}

/* An `else` with nothing under it is in the source, but not in the template. */
static bool has_empty_else(const IrTree *tree, IrId id) {
    const FirConditionally *when = FIR(Conditionally, tree, id);
    uint32_t conseq_end = ir_place(tree, when->conseq).to;
    return !when->has_alt && conseq_end && conseq_end < when->node.span.to;
}

/* The flag after a body says whether anything is printed for it. */
static void repair_body(IrTree *tree, IrId owner, unsigned field) {
    IrId block = as_block(tree, owner, field);
    if (!ir_has(tree, block, IR_DIRTY | IR_MOVED) && !ir_has(tree, owner, IR_NEW)) return;
    flatten(tree, block);
    IrSpan span = ir_node(tree, block)->span;
    bool is_else = FIR_IS_AT(tree, block, Conditionally, alt);
    bool is_empty = !FIR(Block, tree, block)->stmts;
    if (is_empty && !ir_has(tree, block, IR_DIRTY | IR_MOVED)) return;
    if (is_empty && !is_else) append(tree, block, IR_ITEMS(fir_draft(tree, owner, FIR_EmptyStmt)));
    if (span.from == span.to) ir_forget_text(tree, block);
    if (is_else && has_empty_else(tree, owner)) ir_forget_text(tree, owner);
    ir_put_value(tree, owner, field + 1, !(is_empty && is_else));

    IrId only = only_statement(tree, block);
    if (is_else && FIR(Conditionally, tree, owner)->chained) {
        if (ir_kind(tree, only) == FIR_Conditionally && !ir_extra(tree, only)->comments) return;
        ir_put_value(tree, owner, FIR_FIELD(Conditionally, chained), IR_ABSENT);
        ir_forget_text(tree, block);
    } else if (was_on_one_line(tree, block) && !fits_a_line(tree, only)) {
        ir_forget_text(tree, owner);
        ir_forget_text(tree, block);
    } else if (span.from && !only && !ir_starts_line(tree, span.from)) {
        ir_forget_text(tree, block);
    }
}

static void repair_bodies(IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    for (unsigned i = 0; i < type->field_count; i++)
        if (is_body(&type->fields[i])) repair_body(tree, id, i);
}

/* Other repairs. */

/* A memory's lines may stand in any order, which its template cannot be aligned with. */
static void repair_memory(IrTree *tree, IrId id) {
    bool changed = ir_has(tree, id, IR_EDITED);
    IR_EACH (port, tree, FIR(DefMemory, tree, id)->ports) changed |= ir_has(tree, port, IR_DIRTY);
    if (!changed) return;
    ir_forget_text(tree, id);
    IR_EACH (port, tree, FIR(DefMemory, tree, id)->ports) ir_forget_text(tree, port);
}

static void repair_register(IrTree *tree, IrId id) {
    IrId origin = ir_extra(tree, id)->origin;
    if (origin && !FIR(DefRegister, tree, origin)->reset != !FIR(DefRegister, tree, id)->reset)
        ir_forget_text(tree, id);
}

static void repair_width(IrTree *tree, IrId id, bool is_literal) {
    IrId width = FIR(UIntType, tree, id)->width;
    IrError unused;
    if (!width && !is_literal)
        ir_set_children(tree, id, 0, IR_ITEMS(fir_draft(tree, id, FIR_UnknownWidth)), &unused);
    else if (is_literal && ir_kind(tree, width) == FIR_UnknownWidth)
        ir_set_children(tree, id, 0, IR_NO_ITEMS, &unused);
}

void fir_normalise(IrTree *tree, IrId id, IrFormat) {
    if (!ir_has(tree, id, IR_DIRTY) && ir_parent(tree, id)) return;
    if (!ir_parent(tree, id)) fir_respell(tree, id);
    switch (ir_kind(tree, id)) {
    case FIR_Module:
    case FIR_DefClass:
    case FIR_Conditionally:
    case FIR_MatchCase:
    case FIR_LayerBlock:
    case FIR_Contract: repair_bodies(tree, id); break;
    case FIR_DefMemory: repair_memory(tree, id); break;
    case FIR_DefRegister: repair_register(tree, id); break;
    case FIR_UIntType:
    case FIR_SIntType:
    case FIR_AnalogType:
    case FIR_FixedType: repair_width(tree, id, false); break;
    case FIR_UIntLiteral:
    case FIR_SIntLiteral: repair_width(tree, id, true); break;
    default: break;
    }
}
