/* Runs a user's template. It has no source to align with and no layout to choose, so it writes as
 * it goes, and stops only to have a child opened. */
#include "ir/list.h"
#include "print/filters.h"
#include "print/state.h"

static void truncate_output(IrPrinter *p, size_t length) {
    IrWriter *w = &p->writer;
    w->out.length = length;
    if (p->trace) ir_trace_cut(p);
    w->scanned_to = IR_MIN(w->scanned_to, length);
    if (w->line_start > length) w->scanned_to = w->line_start = 0;
    w->line_indent = 0;
}

static void write_filtered(IrPrinter *p, const IrOp *op) {
    ir_filters_apply(op->filters, &p->value, 0);
    if (ir_filters_quote(op->filters))
        ir_add_keeping_lines(&p->writer.out, ir_buffer_view(&p->value));
    else ir_write_lines(&p->writer, ir_buffer_view(&p->value));
}

static void write_found(IrPrinter *p, const IrOp *op, IrFound found) {
    IrText text = ir_atom_text(p->tree, found.value);
    if (!ir_is_string(p->tree, found.value) && ir_filters_keep_literals(op->filters)) {
        ir_buffer_text(&p->writer.out, text);
    } else if (op->filters[0]) {
        p->value.length = 0;
        if (!found.is_blank) ir_buffer_text(&p->value, text);
        write_filtered(p, op);
    } else if (!found.is_blank && found.field && (found.field->options & IR_TOKEN)) {
        ir_add_keeping_lines(&p->writer.out, text);
    } else if (!found.is_blank) {
        ir_write_lines(&p->writer, text);
    }
}

/* A child that is to be filtered starts on a line of its own, where it takes no indentation. */
static IrId begin_child(IrPrinter *p, IrMapState *state, IrId child) {
    if (state->op->filters[0]) {
        ir_buffer_char(&p->writer.out, '\n');
        state->filtered = p->writer.out.length;
    }
    return child;
}

static void end_filtered_child(IrPrinter *p, IrMapState *state) {
    IrWriter *w = &p->writer;
    p->value.length = 0;
    ir_buffer_add(&p->value, w->out.data + state->filtered, w->out.length - state->filtered);
    truncate_output(p, state->filtered - 1);
    state->filtered = 0;
    write_filtered(p, state->op);
}

/* The first item from `item` on that passes the placeholder's test. Nested lists are flattened. */
static IrId wanted_from(IrPrinter *p, const IrMapState *state, IrId item, bool passes_over) {
    const IrTree *tree = p->tree;
    for (; item; passes_over = true) {
        if (passes_over) {
            while (!ir_next(tree, item) && ir_parent(tree, item) != state->list_owner)
                item = ir_parent(tree, item);
            if (!(item = ir_list_next(tree, item))) break;
        }
        while (ir_role(tree, item) == IR_ROLE_GLUE && ir_first_child(tree, item))
            item = ir_first_child(tree, item);
        if (ir_role(tree, item) == IR_ROLE_GLUE) continue;
        if (!state->op->test.path.length ||
            ir_map_test_holds(p, ir_real(tree, item), &state->op->test))
            break;
    }
    return item;
}

static void write_separator(IrPrinter *p, const IrFrame *frame) {
    IrWriter *w = &p->writer;
    const IrOp *op = frame->map.op;
    const char *at = op->separator.data, *end = at + op->separator.length, *feed;
    for (; (feed = memchr(at, '\n', (size_t)(end - at))); at = feed + 1) {
        ir_buffer_add(&w->out, at, (size_t)(feed - at));
        ir_write_newlines(w, 1, frame->map.list_indent);
    }
    ir_buffer_add(&w->out, at, (size_t)(end - at));
}

/* Writes up to the next item that is a node, and returns it; or writes the rest and returns 0. */
static IrId next_item(IrPrinter *p, IrFrame *frame) {
    IrMapState *state = &frame->map;
    while (state->item) {
        IrId item = ir_real(p->tree, state->item);
        state->item = wanted_from(p, state, state->item, true);
        if (state->count++) write_separator(p, frame);
        if (ir_kind(p->tree, item) != IR_SCALAR) return begin_child(p, state, item);
        IrAtom value = ir_slots(p->tree, item)[0];
        write_found(
            p, state->op,
            (IrFound){IR_FOUND_VALUE, .value = value, .is_blank = value == IR_NULL,
                      .field = ir_parent(p->tree, item) ? ir_field_of(p->tree, item) : nullptr});
    }
    return 0;
}

bool ir_map_test_holds(IrPrinter *p, IrId node, const IrTest *test) {
    IrFound found = ir_find_path(p, node, test->path);
    if (found.kind == IR_FOUND_LIST) found.node = ir_found_first(p->tree, found);
    return ir_found_passes(p, found, test);
}

/* Writes a value, returns a child, or readies a list. */
static IrId begin_placeholder(IrPrinter *p, IrFrame *frame, const IrOp *op) {
    IrMapState *state = &frame->map;
    state->op = op;
    state->start = p->writer.out.length;
    state->count = 0;
    if (op->kind == IR_OP_SUPER) return begin_child(p, state, frame->node);
    IrFound found = ir_find_path(p, frame->node, op->text);
    if (found.kind == IR_FOUND_LIST) {
        IrId first = ir_found_first(p->tree, found);
        state->list_owner = ir_parent(p->tree, first);
        state->item = wanted_from(p, state, first, false);
        if (ir_next(p->tree, state->item) || ir_parent(p->tree, state->item) != state->list_owner)
            state->list_indent = ir_writer_deeper(&p->writer, frame->indent, op->indent, false);
    } else if (found.kind == IR_FOUND_CHILD) {
        return found.node ? begin_child(p, state, ir_real(p->tree, found.node)) : 0;
    } else if (found.value) {
        write_found(p, op, found);
    } else if (!found.kind && !op->optional) {
        ir_refuse_name(p, frame, op);
    }
    return 0;
}

/* A placeholder that has a line to itself takes the line away if it gives nothing. */
static void end_placeholder(IrPrinter *p, IrFrame *frame) {
    IrMapState *state = &frame->map;
    const IrOp *op = state->op;
    state->op = nullptr;
    if (!op->is_alone || p->writer.out.length != state->start) return;
    truncate_output(p, state->start - op->indent.length);
    if (state->next < frame->template->count) state->next++;
    else if (state->line_end) truncate_output(p, state->line_end - 1);
}

IrId ir_step_map(IrPrinter *p, IrFrame *frame) {
    IrWriter *w = &p->writer;
    IrMapState *state = &frame->map;
    if (state->filtered) end_filtered_child(p, state);
    if (p->frames.count > p->most_frames)
        p->failed = !ir_fail(&p->error, ir_location(p->tree, frame->node),
                             "the map for %s renders a node inside itself", frame->mapping->key);
    IrId child = 0;
    while (!child && !p->failed) {
        if (state->op) {
            if ((child = next_item(p, frame))) break;
            end_placeholder(p, frame);
        }
        if (state->next == frame->template->count) break;
        const IrOp *op = &frame->template->ops[state->next++];
        switch (op->kind) {
        case IR_OP_TEXT: ir_buffer_text(&w->out, op->text); break;
        case IR_OP_NEWLINE:
            ir_write_newlines(w, 1, frame->indent);
            state->line_end = w->out.length - ir_atom_text(p->tree, frame->indent).length;
            break;
        case IR_OP_JUMP: state->next = op->target; break;
        case IR_OP_UNLESS:
            if (!ir_map_test_holds(p, frame->node, &op->test)) state->next = op->target;
            break;
        default: child = begin_placeholder(p, frame, op);
        }
    }
    return child;
}
