#include "ir/verify.h"

#include "ir/edit.h"
#include "ir/language.h"

bool ir_fits(const IrTree *tree, IrId parent, const IrField *field, IrId item) {
    const IrType *type = ir_type(tree, item);
    if (type->schema != ir_type(tree, parent)->schema) return false;
    if (ir_kind(tree, item) != IR_SCALAR) return ir_field_accepts(field, type);
    return (field->options & IR_SCALARS) ||
           ((field->options & IR_HOLES) && ir_slots(tree, item)[0] == IR_NULL);
}

/* Fails with "Type.field takes A, B or C, not FOUND". */
static bool refuse(const IrTree *tree, IrId id, const IrField *field, const char *wanted,
                   const char *found, IrError *error) {
    IrBuffer list = {};
    bool is_list = wanted == field->spec->accepts;
    for (const char *at = wanted; *at; at++) {
        if (*at != ' ' || !is_list) ir_buffer_char(&list, *at);
        else ir_buffer_string(&list, strchr(at + 1, ' ') ? ", " : " or ");
    }
    ir_fail(error, ir_location(tree, id), "%s.%s takes %s, not %.60s", ir_type_name(tree, id),
            field->name, ir_buffer_view(&list).data, found);
    ir_buffer_free(&list);
    return false;
}

bool ir_check_child(const IrTree *tree, IrId parent, const IrField *field, IrId item,
                    IrError *error) {
    if (ir_fits(tree, parent, field, item)) return true;
    if (ir_language_of(tree, item) != ir_language_of(tree, parent))
        return ir_fail(error, ir_location(tree, parent), "a %s node cannot go in a %s tree",
                       ir_language_of(tree, item)->name, ir_language_of(tree, parent)->name);
    return refuse(tree, parent, field, field->spec->accepts ? field->spec->accepts : "values",
                  ir_kind(tree, item) == IR_SCALAR ? "a plain value" : ir_type_name(tree, item),
                  error);
}

bool ir_check_value(const IrTree *tree, IrId id, const IrField *field, IrAtom value,
                    IrError *error) {
    IrAtomKind kind = ir_atoms_kind(&tree->atoms, value);
    const char *wanted = nullptr, *choices = field->spec->accepts;
    IrText text = ir_atom_text(tree, value);
    if (field->kind == IR_FLAG) wanted = value > IR_TRUE ? "a boolean" : nullptr;
    else if (!value && (field->options & IR_OPTIONAL)) wanted = nullptr;
    else if (field->kind == IR_NUMBER) wanted = kind != IR_ATOM_NUMBER ? "a number" : nullptr;
    else if (field->kind == IR_ANY) wanted = value ? nullptr : "a value";
    else if (kind != IR_ATOM_STRING) wanted = "a string";
    else if (choices && !ir_words_have(choices, text)) wanted = choices;
    return !wanted || refuse(tree, id, field, wanted, value ? text.data : "nil", error);
}

bool ir_check_complete(IrTree *tree, IrId id, IrError *error) {
    const IrType *type = ir_type(tree, id);
    for (unsigned i = 0; i < type->field_count; i++) {
        const IrField *field = &type->fields[i];
        bool may_be_empty = field->kind == IR_LIST || field->kind == IR_FLAG ||
                            (field->options & (IR_OPTIONAL | IR_DERIVED));
        if (!may_be_empty && !ir_slots(tree, id)[i])
            return ir_fail(error, ir_location(tree, id), "%s needs its field '%s'",
                           ir_type_name(tree, id), field->name);
    }
    return true;
}

static bool verify_chain(IrTree *tree, IrId id, const IrField *field, IrError *error) {
    if (field->holder != field->index) return true;
    IrId first = ir_slots(tree, id)[field->index], previous = ir_last(tree, first);
    IR_EACH (child, tree, first) {
        const IrNode *node = ir_node(tree, child);
        bool linked = node->parent == id && node->prev == previous &&
                      ir_field_of(tree, child)->holder == field->index &&
                      (field->kind == IR_LIST) == (node->prev != 0);
        if (!linked)
            return ir_fail(error, ir_location(tree, id), "the links of %s.%s are broken",
                           ir_type_name(tree, id), field->name);
        if (!ir_check_child(tree, id, ir_field_of(tree, child), ir_real(tree, child), error))
            return false;
        previous = child;
    }
    return true;
}

bool ir_verify(IrTree *tree, IrId root, IrError *error) {
    for (IrId id = root; id; id = ir_following(tree, root, id, true)) {
        if (ir_kind(tree, id) < IR_FIRST_KIND) continue;
        if (!ir_check_complete(tree, id, error)) return false;
        const IrType *type = ir_type(tree, id);
        for (unsigned i = 0; i < type->field_count; i++) {
            const IrField *field = &type->fields[i];
            bool right = ir_field_holds_nodes(field)
                             ? verify_chain(tree, id, field, error)
                             : (field->options & IR_DERIVED) ||
                                   ir_check_value(tree, id, field, ir_value(tree, id, i), error);
            if (!right) return false;
        }
    }
    return true;
}
