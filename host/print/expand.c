/* What the names in a template stand for, and the pieces that a language's own gives for a node. */
#include "base/scan.h"
#include "ir/list.h"
#include "ir/trivia.h"
#include "print/state.h"

#include <stdio.h>

static inline IrFound find_declared(IrPrinter *printer, IrId node, const IrField *field) {
    IrTree *tree = printer->tree;
    if (!ir_field_holds_nodes(field)) {
        IrAtom value = ir_value(tree, node, field->index);
        return (IrFound){IR_FOUND_VALUE,
                         .value = field->kind == IR_FLAG && !value ? IR_FALSE : value,
                         .field = field};
    }
    IrId first = ir_slots(tree, node)[field->kind == IR_LIST ? field->holder : field->index];
    if (field->kind == IR_CHILD && printer->set && ir_kind(tree, first) == IR_SCALAR &&
        !ir_language_of(tree, node)->write_scalar)
        return (IrFound){IR_FOUND_VALUE, .value = ir_slots(tree, first)[0], .field = field};
    return (IrFound){field->kind == IR_LIST ? IR_FOUND_LIST : IR_FOUND_CHILD, .node = first,
                     .field = field};
}

/* What an open field or a place in a list holds. */
static inline IrFound find_held(const IrTree *tree, IrId held) {
    if (ir_kind(tree, held) == IR_SCALAR) {
        IrAtom value = ir_slots(tree, held)[0];
        return (IrFound){IR_FOUND_VALUE, .value = value, .is_blank = value == IR_NULL};
    }
    if (ir_type(tree, held)->options & IR_LIST_VIEW)
        return (IrFound){IR_FOUND_LIST, .node = ir_first_child(tree, held)};
    return (IrFound){IR_FOUND_CHILD, .node = held};
}

IrFound ir_find_field(IrPrinter *printer, IrId node, IrText name) {
    const IrType *type = ir_type(printer->tree, node);
    const IrOpenFields *open = type->schema->language->open_fields;
    IrId held = open ? open->get(printer->tree, node, name) : 0;
    const IrField *field = ir_type_field(type, name);
    /* An open field hides a declared one, but not the list that the open fields are in. */
    if (held && !(field && (field->options & IR_KEYED))) return find_held(printer->tree, held);
    if (field) return find_declared(printer, node, field);
    bool is_escaped = name.length > 1 && name.data[name.length - 1] == '_';
    return is_escaped ? ir_find_field(printer, node, (IrText){name.data, name.length - 1})
                      : (IrFound){};
}

static IrFound find_name(IrPrinter *printer, IrId node, IrText name) {
    IrTree *tree = printer->tree;
    IrFound found = ir_find_field(printer, node, name);
    if (found.kind) return found;
    if (ir_text_is(name, "type"))
        return (IrFound){IR_FOUND_VALUE,
                         .value = ir_string(tree, ir_text(ir_type_name(tree, node)))};
    return found;
}

/* An interleaved list shares its chain with another. */
IrId ir_found_first(const IrTree *tree, IrFound list) {
    while (list.node && list.field && ir_node(tree, list.node)->field != list.field->index)
        list.node = ir_next(tree, list.node);
    return list.node;
}

static IrFound number(IrTree *tree, uint32_t value) {
    char text[16];
    snprintf(text, sizeof text, "%u", value);
    return (IrFound){IR_FOUND_VALUE,
                     .value = ir_atoms_add(&tree->atoms, IR_ATOM_NUMBER, ir_text(text))};
}

/* `parent`, and `index`: the place of the node in the list that is being rendered. */
static IrFound find_surrounding(IrPrinter *printer, IrId node, IrText name) {
    if (ir_text_is(name, "parent"))
        return (IrFound){IR_FOUND_CHILD, .node = ir_visible_parent(printer->tree, node)};
    uint32_t depth = ir_text_is(name, "index") ? printer->frames.count : 0;
    if (!depth || ir_vec_last(&printer->frames).node != node) return (IrFound){};
    while (depth && printer->frames.items[depth - 1].node == node) depth--;
    uint32_t count = depth ? printer->frames.items[depth - 1].map.count : 0;
    return count ? number(printer->tree, count) : (IrFound){};
}

static IrFound find_in_list(IrTree *tree, IrFound list, IrText name) {
    IrId item = ir_found_first(tree, list);
    IrId owner = ir_parent(tree, item); /* a list from the context has none */
    uint32_t count = item != 0;
    if (owner && !ir_text_is(name, "first")) {
        count = ir_list_count(tree, owner, ir_node(tree, item)->field);
        item = ir_list_at(tree, owner, ir_node(tree, item)->field, count - 1);
    } else if (!ir_text_is(name, "first")) {
        for (; ir_next(tree, item); item = ir_next(tree, item)) count++;
    }
    if (ir_text_is(name, "length")) return number(tree, count);
    if (!ir_text_is(name, "first") && !ir_text_is(name, "last")) return (IrFound){};
    return item ? find_held(tree, item) : (IrFound){IR_FOUND_CHILD};
}

IrFound ir_find_path(IrPrinter *printer, IrId node, IrText path) {
    IrFound found = {IR_FOUND_CHILD, .node = node};
    for (const char *at = path.data, *end = at + path.length;; at++) {
        IrText name = {at, 0};
        for (; at < end && *at != '.'; at++) name.length++;
        if (found.kind == IR_FOUND_LIST) {
            found = find_in_list(printer->tree, found, name);
        } else if (found.kind == IR_FOUND_CHILD) {
            node = ir_real(printer->tree, found.node);
            found = find_name(printer, node, name);
            if (!found.kind && at < end && ir_type_has_record(ir_type(printer->tree, node), name))
                found = (IrFound){IR_FOUND_CHILD, .node = node};
            if (!found.kind && name.data == path.data && printer->context.look_up) {
                found = printer->context.look_up(printer->context.data, path);
                if (found.kind) return found;
            }
            if (!found.kind) found = find_surrounding(printer, node, name);
        } else {
            return (IrFound){};
        }
        if (at == end || found.is_blank || (found.kind == IR_FOUND_CHILD && !found.node))
            return found;
    }
}

static inline IrFound find_bound(IrPrinter *printer, IrId node, const IrOp *op, IrText path) {
    if (op->meaning.field) return find_declared(printer, node, op->meaning.field);
    if (!op->meaning.computed) return ir_find_path(printer, node, path);
    return (IrFound){IR_FOUND_COMPUTED, .node = node, .computed = op->meaning.computed};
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
    else if (piece->computed->test)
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
    const char *set = frame->mapping ? frame->mapping->owner->name : nullptr;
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

static inline IrAtom as_spelt(IrPrinter *printer, const IrField *field, IrAtom value) {
    const IrLanguage *language = printer->writer.language;
    bool is_asked =
        language->spelling && field && field->kind == IR_STRING && !(field->options & IR_DERIVED);
    return is_asked ? language->spelling(printer->tree, value) : value;
}

/* Most conditions only ask whether a flag is set or a child is there. */
static inline bool condition_holds(IrPrinter *printer, IrId node, const IrOp *op) {
    const IrField *field = op->meaning.field;
    if (field && !op->test.operand.data &&
        (field->kind == IR_FLAG || (field->kind == IR_CHILD && !printer->set))) {
        uint32_t slot = ir_slots(printer->tree, node)[field->index];
        if (slot != IR_LAZY) return (slot != 0) != op->test.negated;
    }
    return ir_found_passes(printer, find_bound(printer, node, op, op->test.path), &op->test);
}

bool ir_expand(IrPrinter *printer, const IrFrame *frame, IrId node) {
    const IrTemplate *template = frame->template;
    uint32_t first = printer->pieces.count;
    bool is_inline = false, skips_layout = false;
    ir_vec_reserve(&printer->pieces, (size_t)first + template->count);
    for (const IrOp *next = template->ops, *end = next + template->count; next < end;) {
        const IrOp *op = next++;
        IrPiece piece = {IR_PIECE_TEXT, op};
        switch (op->kind) {
        case IR_OP_JUMP: next = template->ops + op->target; continue;
        case IR_OP_UNLESS:
            if (!condition_holds(printer, node, op)) next = template->ops + op->target;
            continue;
        case IR_OP_INLINE: is_inline = true; continue;
        case IR_OP_SUPER: continue;
        case IR_OP_TEXT: break;
        case IR_OP_SPACE:
        case IR_OP_NEWLINE:
            if (skips_layout) continue;
            piece.kind = op->kind == IR_OP_SPACE || is_inline ? IR_PIECE_SPACE : IR_PIECE_NEWLINE;
            break;
        case IR_OP_FIELD: {
            IrFound found = find_bound(printer, node, op, op->text);
            if (!found.kind && !op->optional) return ir_refuse_name(printer, frame, op);
            if (found.kind == IR_FOUND_LIST) piece = list_piece(printer, op, found);
            else if (!found.node && !found.value) continue;
            else
                piece = (IrPiece){found.kind == IR_FOUND_CHILD ? IR_PIECE_CHILD : IR_PIECE_VALUE,
                                  op, found.computed,
                                  as_spelt(printer, op->meaning.field, found.value), found.node};
            piece.is_inline =
                is_inline || (piece.kind == IR_PIECE_LIST && is_on_one_line(printer, first, op));
        }
        }
        skips_layout =
            piece.kind == IR_PIECE_LIST && !piece.node && close_up(printer, first, node, op);
        printer->pieces.items[printer->pieces.count++] = piece;
    }
    return true;
}
