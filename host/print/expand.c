/* What the names in a template stand for, and the pieces that a language's own gives for a node. */
#include "base/scan.h"
#include "ir/list.h"
#include "ir/trivia.h"
#include "print/state.h"

static IrFound find_declared(IrPrinter *printer, IrId node, const IrField *field) {
    IrTree *tree = printer->tree;
    if (!ir_field_holds_nodes(field)) {
        IrAtom value = ir_value(tree, node, field->index);
        return (IrFound){IR_FOUND_VALUE,
                         .value = field->kind == IR_FLAG && !value ? IR_FALSE : value};
    }
    IrId first = ir_slots(tree, node)[field->kind == IR_LIST ? field->holder : field->index];
    if (field->kind == IR_CHILD && printer->set && ir_kind(tree, first) == IR_SCALAR &&
        !ir_language_of(tree, node)->write_scalar)
        return (IrFound){IR_FOUND_VALUE, .value = ir_slots(tree, first)[0]};
    return (IrFound){field->kind == IR_LIST ? IR_FOUND_LIST : IR_FOUND_CHILD, .node = first,
                     .field = field};
}

static IrFound find_open(const IrTree *tree, const IrOpenFields *open, IrId node, IrText name) {
    IrId held = open->get(tree, node, name);
    if (!held) return (IrFound){0};
    if (ir_kind(tree, held) == IR_SCALAR) {
        IrAtom value = ir_slots(tree, held)[0];
        return (IrFound){IR_FOUND_VALUE, .value = value, .is_blank = value == IR_NULL};
    }
    if (open->role(tree, held) != IR_ROLE_GLUE) return (IrFound){IR_FOUND_CHILD, .node = held};
    return (IrFound){IR_FOUND_LIST, .node = ir_first_child(tree, held)};
}

IrFound ir_find_field(IrPrinter *printer, IrId node, IrText name) {
    const IrType *type = ir_type(printer->tree, node);
    const IrOpenFields *open = type->schema->language->open_fields;
    IrFound found = open ? find_open(printer->tree, open, node, name) : (IrFound){0};
    if (found.kind) return found;
    const IrField *field = ir_type_field(type, name);
    if (field) return find_declared(printer, node, field);
    bool is_escaped = name.length > 1 && name.data[name.length - 1] == '_';
    return is_escaped ? ir_find_field(printer, node, (IrText){name.data, name.length - 1}) : found;
}

static IrFound find_name(IrPrinter *printer, IrId node, IrText name) {
    IrTree *tree = printer->tree;
    IrFound found = ir_find_field(printer, node, name);
    if (found.kind) return found;
    for (const IrComputed *each = ir_language_of(tree, node)->computed; each && each->name; each++)
        if (each->name[0] == name.data[0] && ir_text_is(name, each->name))
            return (IrFound){IR_FOUND_COMPUTED, .node = node, .computed = each};
    if (ir_text_is(name, "type"))
        return (IrFound){IR_FOUND_VALUE,
                         .value = ir_string(tree, ir_text(ir_type_name(tree, node)))};
    return found;
}

IrFound ir_find_path(IrPrinter *printer, IrId node, IrText path) {
    for (IrText rest = path;;) {
        size_t length = 0;
        while (length < rest.length && rest.data[length] != '.') length++;
        IrFound found = find_name(printer, node, (IrText){rest.data, length});
        if (!found.kind && rest.data == path.data && printer->context.look_up)
            return printer->context.look_up(printer->context.data, path);
        if (length == rest.length || found.is_blank ||
            (found.kind == IR_FOUND_CHILD && !found.node))
            return found;
        if (found.kind != IR_FOUND_CHILD) return (IrFound){0};
        node = ir_real(printer->tree, found.node);
        rest = (IrText){rest.data + length + 1, rest.length - length - 1};
    }
}

static bool is_of_type(const IrTree *tree, IrId node, IrText name) {
    return ir_text_is(name, ir_type_name(tree, node)) ||
           (ir_schema_category(ir_type(tree, node)->schema, name) & ir_categories(tree, node));
}

static bool is_true(IrPrinter *printer, IrFound found, const IrTest *test) {
    IrTree *tree = printer->tree;
    if (test->is_type)
        return found.kind == IR_FOUND_CHILD && found.node &&
               is_of_type(tree, ir_real(tree, found.node), test->operand);
    IrPiece piece = {IR_PIECE_VALUE, .computed = found.computed, .value = found.value,
                     .node = found.node};
    if (test->operand.data)
        return (found.value || (found.computed && found.computed->write)) &&
               ir_text_equals(ir_piece_text(printer, &piece), test->operand);
    if (found.computed)
        return found.computed->test ? found.computed->test(tree, found.node)
                                    : ir_piece_text(printer, &piece).length > 0;
    if (found.kind != IR_FOUND_VALUE) return found.node;
    return found.value != IR_FALSE && found.value != IR_NULL &&
           ir_atom_text(tree, found.value).length;
}

bool ir_found_passes(IrPrinter *printer, IrFound found, const IrTest *test) {
    return is_true(printer, found, test) != test->negated;
}

static bool holds(IrPrinter *printer, IrId node, const IrTest *test) {
    return ir_found_passes(printer, ir_find_path(printer, node, test->path), test);
}

IrText ir_piece_text(IrPrinter *printer, const IrPiece *piece) {
    if (piece->kind == IR_PIECE_TEXT) return piece->op->text;
    if (!piece->computed) return ir_atom_text(printer->tree, piece->value);
    printer->value.length = 0;
    if (piece->computed->write) piece->computed->write(printer->tree, piece->node, &printer->value);
    else
        ir_buffer_string(&printer->value,
                         piece->computed->test(printer->tree, piece->node) ? "true" : "false");
    return ir_buffer_view(&printer->value);
}

static void offer_fields(const IrTree *tree, IrId node, IrGuess *guess) {
    const IrType *type = ir_type(tree, node);
    const IrOpenFields *open = type->schema->language->open_fields;
    for (unsigned i = 0; !open && i < type->field_count; i++)
        ir_guess_offer(guess, type->fields[i].name);
    for (IrId id = open ? ir_first_child(tree, node) : 0; id;
         id = ir_following(tree, node, id, open->role(tree, id) == IR_ROLE_GLUE))
        if (open->name_of(tree, id))
            ir_guess_offer(guess, ir_atom_text(tree, open->name_of(tree, id)).data);
}

bool ir_refuse_name(IrPrinter *printer, const IrFrame *frame, const IrOp *op) {
    const char *type = ir_type_name(printer->tree, frame->node);
    const char *set = frame->mapping ? frame->mapping->owner->name : NULL;
    char *wrong = ir_strndup(op->text.data, op->text.length);
    IrGuess guess = {.wrong = wrong};
    offer_fields(printer->tree, frame->node, &guess);
    ir_fail(&printer->error, ir_location(printer->tree, frame->node),
            "the map for %.100s%s%.60s has {%.100s}, which names no field of this %.100s and "
            "nothing in the context",
            frame->mapping ? frame->mapping->key : type, set ? " in " : "", set ? set : "", wrong,
            type);
    ir_guess_suggest(&guess, &printer->error);
    free(wrong);
    printer->failed = true;
    return false;
}

static bool is_wanted(IrPrinter *printer, IrId item, const IrOp *op) {
    return !op->test.path.length || holds(printer, ir_real(printer->tree, item), &op->test);
}

/* `where` picks the first run of items that pass. */
static IrPiece list_piece(IrPrinter *printer, const IrOp *op, IrFound found) {
    IrPiece piece = {IR_PIECE_LIST, op, .node = found.node, .field = found.field->holder};
    if (!op->test.path.length) return piece;
    while (piece.node && !is_wanted(printer, piece.node, op))
        piece.node = ir_next(printer->tree, piece.node);
    for (piece.stop = piece.node; piece.stop && is_wanted(printer, piece.stop, op);)
        piece.stop = ir_next(printer->tree, piece.stop);
    return piece;
}

static bool follows_bracket(const IrPrinter *printer, uint32_t first) {
    if (printer->pieces.count == first) return false;
    const IrPiece *last = &ir_vec_last(&printer->pieces);
    return last->kind == IR_PIECE_TEXT && ir_is_one_of(last->op->text.data[0], "([{");
}

/* An empty list takes with it the layout before it; and that after it, if it is in brackets or
 * first. Returns whether it does the latter. */
static bool close_up(IrPrinter *printer, uint32_t first, IrId node, const IrOp *op) {
    const IrTree *tree = printer->tree;
    bool prints_comments = printer->writer.format == IR_FORMAT_PRETTY && !printer->set &&
                           memchr(op->separator.data, '\n', op->separator.length) &&
                           ir_type(tree, node)->chain_count == 1;
    if (prints_comments && ir_has_comment(tree, ir_node(tree, node)->span)) return false;
    while (printer->pieces.count > first && ir_vec_last(&printer->pieces).kind <= IR_PIECE_NEWLINE)
        printer->pieces.count--;
    return printer->pieces.count == first || follows_bracket(printer, first);
}

/* Where lines have meaning, a list breaks only within brackets of its own. */
static bool is_on_one_line(const IrPrinter *printer, uint32_t first, const IrOp *op) {
    return printer->writer.language->line_based && !follows_bracket(printer, first) &&
           !memchr(op->separator.data, '\n', op->separator.length);
}

bool ir_expand(IrPrinter *printer, const IrFrame *frame, IrId node) {
    const IrTemplate *template = frame->template;
    uint32_t first = printer->pieces.count;
    bool is_inline = false, skips_layout = false;
    for (uint32_t at = 0; at < template->count;) {
        const IrOp *op = &template->ops[at++];
        IrPiece piece = {IR_PIECE_TEXT, op};
        switch (op->kind) {
        case IR_OP_JUMP: at = op->target; continue;
        case IR_OP_UNLESS: at = holds(printer, node, &op->test) ? at : op->target; continue;
        case IR_OP_INLINE: is_inline = true; continue;
        case IR_OP_SUPER: continue;
        case IR_OP_TEXT: break;
        case IR_OP_SPACE:
        case IR_OP_NEWLINE:
            if (skips_layout) continue;
            piece.kind = op->kind == IR_OP_SPACE || is_inline ? IR_PIECE_SPACE : IR_PIECE_NEWLINE;
            break;
        case IR_OP_FIELD: {
            IrFound found = ir_find_path(printer, node, op->text);
            if (!found.kind && !op->optional) return ir_refuse_name(printer, frame, op);
            if (found.kind == IR_FOUND_LIST) piece = list_piece(printer, op, found);
            else if (!found.node && !found.value) continue;
            else
                piece = (IrPiece){found.kind == IR_FOUND_CHILD ? IR_PIECE_CHILD : IR_PIECE_VALUE,
                                  op, found.computed, found.value, found.node};
            piece.is_inline =
                is_inline || (piece.kind == IR_PIECE_LIST && is_on_one_line(printer, first, op));
        }
        }
        skips_layout =
            piece.kind == IR_PIECE_LIST && !piece.node && close_up(printer, first, node, op);
        ir_vec_push(&printer->pieces, piece);
    }
    return true;
}
