#include "print/dump.h"

#include "base/unicode.h"
#include "ir/language.h"
#include "ir/list.h"

enum { DEEPEST_INDENT = 200 }; /* keeps the dump of a long chain linear */

static void write_value(IrTree *tree, IrAtom value, IrFieldKind kind, IrBuffer *out) {
    if (ir_is_string(tree, value)) ir_quote(out, ir_atom_text(tree, value), '"');
    else if (value) ir_buffer_text(out, ir_atom_text(tree, value));
    else ir_buffer_string(out, kind == IR_FLAG ? "false" : "null");
}

static void write_line(IrTree *tree, IrId id, IrBuffer *out) {
    const IrType *type = ir_type(tree, id);
    if (ir_kind(tree, id) == IR_SCALAR) {
        write_value(tree, ir_slots(tree, id)[0], IR_ANY, out);
        return;
    }
    ir_buffer_string(out, ir_type_name(tree, id));
    IrSpan span = ir_location(tree, id);
    if (span.from) {
        IrPosition at = ir_sources_position(&tree->sources, span.from);
        ir_buffer_format(out, " %u:%u", at.line, at.column);
    }
    for (unsigned i = 0; i < type->field_count; i++) {
        const IrField *field = &type->fields[i];
        if (ir_field_holds_nodes(field) || (field->options & IR_HIDDEN) || !ir_value(tree, id, i))
            continue;
        ir_buffer_format(out, " %s=", field->name);
        write_value(tree, ir_value(tree, id, i), field->kind, out);
    }
}

/* Open fields are shown as scripts see them: with no glue, and no field that only gives
 * the type. */
static bool is_shown(IrTree *tree, IrId id) {
    const IrOpenFields *open = ir_language_of(tree, id)->open_fields;
    if (!open) return !(ir_field_of(tree, id)->options & IR_HIDDEN);
    if (open->role(tree, id) == IR_ROLE_GLUE) return ir_type(tree, id)->options & IR_LIST_VIEW;
    if (ir_kind(tree, id) != IR_SCALAR || ir_in_list(tree, id)) return true;
    IrId owner = ir_parent(tree, ir_parent(tree, id));
    return !owner || open->role(tree, owner) != IR_ROLE_NODE ||
           !ir_text_is(ir_atom_text(tree, open->name_of(tree, id)), "type");
}

static IrText place_name(const IrTree *tree, IrId id) {
    const IrOpenFields *open = ir_language_of(tree, id)->open_fields;
    IrAtom name = open && !ir_in_list(tree, id) ? open->name_of(tree, id) : IR_ABSENT;
    return name ? ir_atom_text(tree, name) : ir_text(ir_field_of(tree, id)->name);
}

/* The nearest ancestor that is shown. */
static IrId shown_parent(IrTree *tree, IrId root, IrId id) {
    do id = ir_parent(tree, id);
    while (id != root && ir_role(tree, id) == IR_ROLE_GLUE && !is_shown(tree, id));
    return id;
}

void ir_dump_tree(IrTree *tree, IrId root, IrBuffer *out) {
    IrIds path = {};
    ir_settle(tree, root);
    for (IrId id = root; id; id = ir_following(tree, root, id, true)) {
        if (id != root && !is_shown(tree, id)) continue;
        while (path.count && ir_vec_last(&path) != shown_parent(tree, root, id)) path.count--;
        ir_buffer_repeat(out, ir_text("  "), IR_MIN(path.count, DEEPEST_INDENT));
        if (id != root) ir_buffer_format(out, "%.*s: ", IR_TEXT_ARGS(place_name(tree, id)));
        write_line(tree, id, out);
        ir_buffer_char(out, '\n');
        ir_vec_push(&path, id);
    }
    ir_vec_free(&path);
}

typedef struct {
    IrId node, item;   /* `item` is the last that was written of an open list */
    unsigned field;    /* the next to write */
    const char *group; /* that is open */
} Open;

static void write_key(IrBuffer *out, const char *name) {
    ir_buffer_string(out, out->data[out->length - 1] == '{' ? "\"" : ", \"");
    ir_buffer_string(out, name);
    ir_buffer_string(out, "\": ");
}

/* Opens and closes the record of a group of fields. Returns whether the field is to be written. */
static bool enter_group(IrTree *tree, Open *open, const IrField *field, IrBuffer *out) {
    const char *group = field ? field->spec->group : nullptr;
    if (open->group && group && !strcmp(open->group, group)) return true;
    if (open->group) ir_buffer_char(out, '}');
    open->group = group && ir_value(tree, open->node, field->index) ? group : nullptr;
    if (open->group) {
        write_key(out, group);
        ir_buffer_char(out, '{');
    }
    return !group || open->group;
}

/* Writes up to the next child of a node and returns it; or writes the rest and returns 0. */
static IrId next_child(IrTree *tree, Open *open, IrBuffer *out) {
    if (open->item) {
        open->item = ir_list_next(tree, open->item);
        ir_buffer_string(out, open->item ? ", " : "]");
        if (open->item) return open->item;
    }
    const IrType *type = ir_type(tree, open->node);
    while (open->field < type->field_count) {
        const IrField *field = &type->fields[open->field++];
        if ((field->options & IR_HIDDEN) || !enter_group(tree, open, field, out)) continue;
        write_key(out, field->name);
        if (field->kind == IR_LIST) {
            open->item = ir_list_at(tree, open->node, field->index, 0);
            ir_buffer_string(out, open->item ? "[" : "[]");
            if (open->item) return open->item;
        } else if (field->kind == IR_CHILD && ir_slots(tree, open->node)[field->index]) {
            return ir_slots(tree, open->node)[field->index];
        } else {
            write_value(tree, ir_value(tree, open->node, field->index), field->kind, out);
        }
    }
    enter_group(tree, open, nullptr, out);
    return 0;
}

static void close_node(IrTree *tree, IrId id, IrBuffer *out) {
    IrSpan span = ir_node(tree, id)->span;
    const IrSource *source = span.from ? ir_sources_find(&tree->sources, span.from) : nullptr;
    ir_buffer_char(out, '}');
    if (source && !source->is_snippet) {
        if (ir_language_of(tree, id)->location) span = ir_location(tree, id);
        ir_buffer_string(out, ", \"span\": [");
        ir_buffer_unsigned(out, span.from - source->span.from);
        ir_buffer_string(out, ", ");
        ir_buffer_unsigned(out, span.to - source->span.from);
        ir_buffer_char(out, ']');
    }
    ir_buffer_char(out, '}');
}

static void open_node(IrTree *tree, IrId id, IrBuffer *out) {
    ir_buffer_string(out, "{\"type\": ");
    ir_quote(out, ir_text(ir_type_name(tree, id)), '"');
    ir_buffer_string(out, ", \"fields\": {");
}

static void dump_open_fields(IrTree *tree, IrId root, IrBuffer *out) {
    IrIds path = {};
    if (ir_role(tree, root) == IR_ROLE_GLUE) root = ir_first_child(tree, root);
    for (IrId id = root;; id = ir_following(tree, root, id, true)) {
        if (id && id != root && !is_shown(tree, id)) continue;
        while (path.count && (!id || ir_vec_last(&path) != shown_parent(tree, root, id))) {
            IrId last = ir_vec_pop(&path);
            if (ir_role(tree, last) == IR_ROLE_NODE) close_node(tree, last, out);
            else ir_buffer_char(out, ir_role(tree, last) == IR_ROLE_GLUE ? ']' : '}');
        }
        if (!id) break;
        if (id != root && !strchr("[{", out->data[out->length - 1])) ir_buffer_string(out, ", ");
        if (id != root && !ir_in_list(tree, id)) {
            ir_quote(out, place_name(tree, id), '"');
            ir_buffer_string(out, ": ");
        }
        if (ir_kind(tree, id) == IR_SCALAR) write_value(tree, ir_slots(tree, id)[0], IR_ANY, out);
        else if (ir_role(tree, id) == IR_ROLE_NODE) open_node(tree, id, out);
        else ir_buffer_char(out, ir_role(tree, id) == IR_ROLE_GLUE ? '[' : '{');
        if (ir_kind(tree, id) != IR_SCALAR) ir_vec_push(&path, id);
    }
    ir_buffer_char(out, '\n');
    ir_vec_free(&path);
}

void ir_dump_json(IrTree *tree, IrId root, IrBuffer *out) {
    IR_VEC(Open) stack = {};
    ir_settle(tree, root);
    if (ir_language_of(tree, root)->open_fields) {
        dump_open_fields(tree, root, out);
        return;
    }
    for (IrId id = root; id || stack.count;
         id = stack.count ? next_child(tree, &ir_vec_last(&stack), out) : 0) {
        if (!id) {
            close_node(tree, ir_vec_pop(&stack).node, out);
        } else if (ir_kind(tree, id) == IR_SCALAR) {
            write_value(tree, ir_slots(tree, id)[0], IR_ANY, out);
        } else {
            open_node(tree, id, out);
            ir_vec_push(&stack, (Open){.node = id});
        }
    }
    ir_buffer_char(out, '\n');
    ir_vec_free(&stack);
}
