/* Repairs to the statements of a module or a compound statement: `pass`, `elif` and docstrings. */
#include "ir/edit.h"
#include "lang/python/nodes.h"

static void insert(IrTree *tree, IrId owner, unsigned field, IrId next, IrId item) {
    IrError unused;
    ir_insert(tree, owner, field, next, IR_ITEMS(item), &unused);
}

static void take_out(IrTree *tree, IrId id) {
    IrError unused;
    ir_replace(tree, id, IR_NO_ITEMS, &unused);
}

/* An import or the like whose last name was removed. */
static bool is_emptied(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    return (kind == PY_Import || kind == PY_ImportFrom || kind == PY_Global ||
            kind == PY_Nonlocal || kind == PY_Delete) &&
           !ir_first_child(tree, id);
}

/* Docstrings. */

static bool is_from_file(const IrTree *tree, IrId id) {
    uint32_t from = ir_node(tree, id)->span.from;
    return from && !ir_sources_find(&tree->sources, from)->is_snippet;
}

static bool is_string_statement(IrTree *tree, IrId id) {
    return ir_kind(tree, id) == PY_Expr && py_is_string(tree, PY(Expr, tree, id)->value);
}

/* It was one in the source, or else a script wrote the string. */
static bool is_meant_as_docstring(IrTree *tree, IrId id) {
    return is_string_statement(tree, id) &&
           (PY(Expr, tree, id)->is_docstring || !is_from_file(tree, PY(Expr, tree, id)->value));
}

/* A docstring and `from __future__` stay ahead of what is inserted. */
static void keep_prologue(IrTree *tree, IrId owner, unsigned field) {
    IrId first = ir_slots(tree, owner)[field];
    bool has_docstring = is_meant_as_docstring(tree, first), all_are_new = true;
    IrId first_other = has_docstring ? ir_next(tree, first) : first;
    for (IrId id = first_other, next; id; id = next) {
        next = ir_next(tree, id);
        bool is_docstring = !has_docstring && is_string_statement(tree, id) &&
                            PY(Expr, tree, id)->is_docstring &&
                            (all_are_new || !ir_has(tree, id, IR_MOVED));
        if (!is_docstring && !py_is_future_import(tree, id)) {
            if (!ir_has(tree, id, IR_MOVED) && is_from_file(tree, id)) return;
            all_are_new &= !is_from_file(tree, id);
        } else if (id == first_other && !is_docstring) {
            first_other = next;
        } else {
            if (id == first_other) first_other = next;
            take_out(tree, id);
            insert(tree, owner, field, is_docstring ? ir_slots(tree, owner)[field] : first_other,
                   id);
            has_docstring |= is_docstring;
        }
    }
}

static void guard_docstring(IrTree *tree, IrId owner, unsigned field) {
    keep_prologue(tree, owner, field);
    IrId first = ir_slots(tree, owner)[field];
    if (is_string_statement(tree, first) && !is_meant_as_docstring(tree, first))
        insert(tree, owner, field, first, py_draft(tree, owner, PY_Pass));
}

/* `elif`. */

static bool had_no_else(const IrTree *tree, IrId id) {
    if (ir_has(tree, id, IR_EDITED)) return !PY(If, tree, ir_extra(tree, id)->origin)->orelse;
    return !ir_node(tree, id)->span.from;
}

/* An `if` that is alone in an `else` is written as it was, and as `elif` where that is new. */
static void choose_elif(IrTree *tree, IrId id) {
    IrId other = PY(If, tree, id)->orelse;
    bool has_elif =
        ir_kind(tree, other) == PY_If && !ir_next(tree, other) &&
        (PY(If, tree, id)->has_elif || PY(If, tree, other)->is_elif || had_no_else(tree, id));
    ir_put_value(tree, id, PY_FIELD(If, has_elif), has_elif);
}

static void spell_if(IrTree *tree, IrId id) {
    bool is_elif = PY_IS_AT(tree, id, If, orelse) && PY(If, tree, ir_parent(tree, id))->has_elif;
    ir_put_value(tree, id, PY_FIELD(If, is_elif), is_elif);
}

static bool needs_statement(const IrTree *tree, IrId id, const IrField *field) {
    if (!strcmp(field->name, "finalbody")) return !PY(Try, tree, id)->handlers;
    return !strcmp(field->name, "body") && ir_kind(tree, id) != PY_Module;
}

static void normalise_suite(IrTree *tree, IrId id, const IrField *field) {
    for (IrId item = ir_slots(tree, id)[field->index], next; item; item = next) {
        next = ir_next(tree, item);
        if (is_emptied(tree, item)) take_out(tree, item);
    }
    if (!ir_slots(tree, id)[field->index] && needs_statement(tree, id, field))
        insert(tree, id, field->index, 0, py_draft(tree, id, PY_Pass));
    if (ir_kind(tree, id) == PY_Module || py_is_definition(ir_kind(tree, id)))
        guard_docstring(tree, id, field->index);
}

void py_normalise_suites(IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    for (unsigned i = 0; i < type->field_count; i++)
        if (type->fields[i].categories & PY_STATEMENT) normalise_suite(tree, id, &type->fields[i]);
    if (ir_kind(tree, id) == PY_If) choose_elif(tree, id);
    IR_EACH_CHILD (child, tree, id)
        if (ir_kind(tree, child) == PY_If) spell_if(tree, child);
}
