/* Files, regions, blocks, and operations in the generic syntax or with their old text. */
#include "ir/copy.h"
#include "ir/parser.h"
#include "ir/trivia.h"
#include "lang/mlir/printer.h"

static bool has_text(const IrTree *tree, IrId id) {
    IrSpan span = ir_node(tree, id)->span;
    return span.from < span.to && !ir_has(tree, id, IR_NEW);
}

static bool any_is_dirty(const IrTree *tree, IrId first) {
    IR_EACH (item, tree, first)
        if (ir_has(tree, item, IR_DIRTY)) return true;
    return false;
}

/* Names, types and attributes. */

/* Only the text of a part of a tree has names that are not settled. */
static void put_definition(MlirPrinter *p, IrId id) {
    IrAtom name = MLIR(Value, p->tree, id)->name;
    if (name) mlir_put_atom(p, name);
    else ir_buffer_format(p->out, ir_kind(p->tree, id) == MLIR_Block ? "^b%u" : "%%v%u", id);
}

void mlir_print_name(MlirPrinter *p, IrId id) {
    const IrTree *tree = p->tree;
    IrId target = ir_kind(tree, id) == MLIR_Value ? id : mlir_target(tree, id);
    put_definition(p, target);
    if (mlir_follows_in_group(tree, ir_next(tree, target)) && !mlir_follows_in_group(tree, target))
        mlir_put(p, "#0");
}

void mlir_print_names(MlirPrinter *p, MlirRun run) {
    for (IrId id = run.first; run.count--; id = ir_next(p->tree, id)) {
        mlir_print_name(p, id);
        if (run.count) mlir_put(p, ", ");
    }
}

void mlir_print_types(MlirPrinter *p, MlirRun run) {
    for (IrId id = run.first; run.count--; id = ir_next(p->tree, id)) {
        mlir_put_atom(p, mlir_type_of(p->tree, id));
        if (run.count) mlir_put(p, ", ");
    }
}

void mlir_print_result_types(MlirPrinter *p, MlirRun run) {
    bool is_bare =
        run.count == 1 && ir_atom_text(p->tree, mlir_type_of(p->tree, run.first)).data[0] != '(';
    if (!is_bare) mlir_put(p, "(");
    mlir_print_types(p, run);
    if (!is_bare) mlir_put(p, ")");
}

static void print_location(MlirPrinter *p, IrAtom loc) {
    if (!loc) return;
    mlir_put(p, " ");
    mlir_put_atom(p, loc);
}

void mlir_print_attributes(MlirPrinter *p, IrId op, MlirAttributeFilter *wanted,
                           const MlirFormat *format, const char *opener, const char *closer) {
    bool is_open = false;
    IR_EACH (id, p->tree, MLIR(Operation, p->tree, op)->attrs) {
        const MlirAttribute *attribute = MLIR(Attribute, p->tree, id);
        IrText name = ir_atom_text(p->tree, attribute->name),
               source = ir_atom_text(p->tree, attribute->source);
        if (!wanted(attribute, format)) continue;
        if (!name.length) {
            ir_buffer_format(p->out, " <%s>", source.data);
            continue;
        }
        mlir_put(p, is_open ? ", " : opener);
        is_open = true;
        mlir_write_name(p->out, name);
        if (ir_text_is(source, "unit")) continue;
        mlir_put(p, " = ");
        ir_buffer_text(p->out, source);
    }
    if (is_open) mlir_put(p, closer);
}

/* Operations. */

static bool is_property(const MlirAttribute *attribute, const MlirFormat *) {
    return attribute->inherent;
}

static bool is_discardable(const MlirAttribute *attribute, const MlirFormat *format) {
    return !is_property(attribute, format);
}

static void print_generic(MlirPrinter *p, IrId id) {
    const IrTree *tree = p->tree;
    const MlirOperation *op = MLIR(Operation, tree, id);
    MlirRun operands = mlir_run_from(tree, op->operands);
    mlir_put(p, "\"");
    mlir_put_atom(p, op->name);
    mlir_put(p, "\"(");
    mlir_print_names(p, operands);
    mlir_put(p, ")");
    if (op->successors) {
        mlir_put(p, "[");
        mlir_print_names(p, mlir_run_from(tree, op->successors));
        mlir_put(p, "]");
    }
    mlir_print_attributes(p, id, is_property, nullptr, " <{", "}>");
    IR_EACH (region, tree, op->regions) {
        mlir_put(p, region == op->regions ? " (" : ", ");
        mlir_print_region(p, region, (MlirRegionForm){});
        if (!ir_next(tree, region)) mlir_put(p, ")");
    }
    mlir_print_attributes(p, id, is_discardable, nullptr, " {", "}");
    mlir_put(p, " : (");
    mlir_print_types(p, operands);
    mlir_put(p, ") -> ");
    mlir_print_result_types(p, mlir_run_from(tree, op->results));
}

static void print_results(MlirPrinter *p, IrId result) {
    const IrTree *tree = p->tree;
    /* Results that had no names in the source need none until they are given some. */
    if (!MLIR(Value, tree, result)->name && !ir_has(tree, result, IR_DIRTY)) return;
    while (result) {
        uint32_t count = 1;
        put_definition(p, result);
        while (mlir_follows_in_group(tree, result = ir_next(tree, result))) count++;
        if (count > 1) ir_buffer_format(p->out, ":%u", count);
        mlir_put(p, result ? ", " : " = ");
    }
}

/* A new operation is written as the one around it is. */
static bool prefers_generic(const IrTree *tree, IrId op) {
    while (op && !ir_node(tree, op)->span.from && !MLIR(Operation, tree, op)->generic)
        op = mlir_owner(tree, op);
    return MLIR(Operation, tree, op)->generic;
}

static void print_afresh(MlirPrinter *p, IrId op) {
    print_results(p, MLIR(Operation, p->tree, op)->results);
    if (prefers_generic(p->tree, op) || !mlir_print_custom(p, op)) print_generic(p, op);
    print_location(p, MLIR(Operation, p->tree, op)->loc);
}

static bool arguments_changed(const IrTree *tree, IrId block) {
    return (ir_extra(tree, block)->changed >> MLIR_FIELD(Block, arguments) & 1) ||
           any_is_dirty(tree, MLIR(Block, tree, block)->arguments);
}

/* Whether all of an operation's text still holds, but for its uses and the insides of
 * its regions. */
static bool can_patch(const MlirPrinter *p, IrId id) {
    const IrTree *tree = p->tree;
    const MlirOperation *op = MLIR(Operation, tree, id);
    if (p->format != IR_FORMAT_KEEP || !has_text(tree, id) || ir_has(tree, id, IR_EDITED))
        return false;
    if (op->abbreviated &&
        !(p->dialect && ir_text_starts(ir_atom_text(tree, op->name), p->dialect)))
        return false;
    if (any_is_dirty(tree, op->results) || any_is_dirty(tree, op->attrs)) return false;
    IR_EACH (region, tree, op->regions) {
        IrId entry = MLIR(Region, tree, region)->blocks;
        if (ir_has(tree, region, IR_DIRTY) &&
            (!has_text(tree, region) || ir_has(tree, region, IR_EDITED) ||
             !MLIR(Block, tree, entry)->operations || arguments_changed(tree, entry)))
            return false;
    }
    return true;
}

static int by_position(const void *a, const void *b, void *tree) {
    uint32_t x = ir_node(tree, *(const IrId *)a)->span.from,
             y = ir_node(tree, *(const IrId *)b)->span.from;
    return (x > y) - (x < y);
}

static void print_patched(MlirPrinter *p, IrId id) {
    IrTree *tree = p->tree;
    const MlirOperation *op = MLIR(Operation, tree, id);
    uint32_t first = p->patches.count, done = op->node.span.from;
    if (ir_has(tree, id, IR_DIRTY) || op->regions)
        IR_EACH_CHILD (child, tree, id)
            if (ir_kind(tree, child) == MLIR_Region
                    ? has_text(tree, child) && (!p->keeps_lines || ir_has(tree, child, IR_DIRTY))
                    : ir_has(tree, child, IR_DIRTY))
                ir_vec_push(&p->patches, child);
    uint32_t end = p->patches.count;
    if (end - first > 1)
        qsort_r(p->patches.items + first, end - first, sizeof(IrId), by_position, tree);
    for (uint32_t i = first; i < end; i++) {
        IrId child = p->patches.items[i];
        mlir_put_source(p, id, done, ir_node(tree, child)->span.from);
        done = ir_node(tree, child)->span.to;
        if (ir_kind(tree, child) != MLIR_Region) {
            mlir_print_name(p, child);
            continue;
        }
        IrSpan label = ir_node(tree, MLIR(Region, tree, child)->blocks)->span;
        mlir_print_region(p, child,
                          (MlirRegionForm){!op->generic, label.from == label.to, true, true});
    }
    mlir_put_source(p, id, done, op->node.span.to);
    p->patches.count = first;
}

static void print_item(MlirPrinter *p, IrId id) {
    IrTree *tree = p->tree;
    bool kept_lines = p->keeps_lines;
    p->keeps_lines &= !ir_has(tree, id, IR_MOVED);
    if (ir_kind(tree, id) == MLIR_Operation) {
        (can_patch(p, id) ? print_patched : print_afresh)(p, id);
    } else if (p->format == IR_FORMAT_KEEP && has_text(tree, id) && !ir_has(tree, id, IR_EDITED)) {
        mlir_put_source(p, id, ir_node(tree, id)->span.from, ir_node(tree, id)->span.to);
    } else {
        mlir_put_atom(p, ir_slots(tree, id)[0]);
        if (ir_kind(tree, id) == MLIR_Alias)
            mlir_put(p, " = "), mlir_put_atom(p, MLIR(Alias, tree, id)->source);
    }
    p->keeps_lines = kept_lines;
}

/* Blocks and regions. */

/* Whether the parser supplied this terminator, and would again. */
static bool is_implied(const IrTree *tree, IrId op) {
    IrSpan span = ir_node(tree, op)->span;
    return span.from == span.to && !ir_has(tree, op, IR_DIRTY | IR_MOVED) && !ir_next(tree, op) &&
           !ir_next(tree, ir_parent(tree, op));
}

static void print_items(MlirPrinter *p, IrId first, uint32_t steps, bool implies_terminator) {
    MlirIndent outer = p->indent;
    p->indent = mlir_indent_of(p, first, steps);
    IR_EACH (id, p->tree, first) {
        if (implies_terminator && is_implied(p->tree, id)) break;
        mlir_lead(p, id);
        print_item(p, id);
        mlir_trail(p, id);
    }
    p->indent = outer;
}

static void print_label(MlirPrinter *p, IrId id) {
    const IrTree *tree = p->tree;
    const MlirBlock *block = MLIR(Block, tree, id);
    if (p->format == IR_FORMAT_KEEP && has_text(tree, id) && !arguments_changed(tree, id) &&
        !(ir_extra(tree, id)->changed >> MLIR_FIELD(Block, name) & 1)) {
        mlir_put_source(p, id, block->node.span.from, block->node.span.to);
        return;
    }
    put_definition(p, id);
    IR_EACH (argument, tree, block->arguments) {
        mlir_put(p, argument == block->arguments ? "(" : ", ");
        put_definition(p, argument);
        mlir_put(p, ": ");
        mlir_put_atom(p, MLIR(Value, tree, argument)->tpe);
        print_location(p, MLIR(Value, tree, argument)->loc);
    }
    mlir_put(p, block->arguments ? "):" : ":");
}

static bool needs_label(const IrTree *tree, IrId id, MlirRegionForm form) {
    const MlirBlock *block = MLIR(Block, tree, id);
    if (ir_prev(tree, id)) return true;
    if (block->arguments) return !form.hides_arguments;
    return has_text(tree, id) || (!block->operations && (!form.implies_block || ir_next(tree, id)));
}

void mlir_print_region(MlirPrinter *p, IrId id, MlirRegionForm form) {
    IrTree *tree = p->tree;
    const MlirRegion *region = MLIR(Region, tree, id);
    if (p->depth == IR_NESTING_LIMIT) {
        p->too_deep = id;
        return;
    }
    const char *dialect = p->dialect;
    bool kept_lines = p->keeps_lines;
    if (form.is_custom)
        p->dialect = mlir_default_dialect(ir_text(ir_type_name(tree, ir_parent(tree, id))));
    p->keeps_lines &= !ir_has(tree, id, IR_MOVED);
    p->depth++;
    if (ir_has(tree, id, IR_DIRTY) || !MLIR(Block, tree, region->blocks)->name)
        mlir_name_blocks(tree, id);
    mlir_put(p, "{");
    mlir_trail_opener(p, id, region->node.span.from ? region->node.span.from + 1 : 0);
    IR_EACH (block, tree, region->blocks) {
        bool in_region = p->keeps_lines;
        p->keeps_lines &= !ir_has(tree, block, IR_MOVED);
        if (needs_label(tree, block, form)) {
            mlir_lead(p, block);
            print_label(p, block);
            mlir_trail(p, block);
        }
        print_items(p, MLIR(Block, tree, block)->operations, 1,
                    form.is_custom && form.implies_terminator);
        p->keeps_lines = in_region;
    }
    mlir_lead_closer(p, id, region->node.span.from ? region->node.span.to - 1 : 0);
    mlir_put(p, "}");
    p->depth--;
    p->keeps_lines = kept_lines;
    p->dialect = dialect;
}

/* Entry points. */

/* What stands before the first token stays at the top. */
static void print_file(MlirPrinter *p, IrId id) {
    const MlirFile *file = MLIR(File, p->tree, id);
    IrSpan span = file->node.span;
    if (p->keeps_lines && span.from) {
        p->header_end = ir_skip_forward(p->tree, span.from);
        mlir_put_source(p, id, ir_sources_find(&p->tree->sources, span.from)->span.from,
                        p->header_end);
        p->start = p->out->length;
    }
    print_items(p, file->body, 0, false);
    p->in_comment = false;
    if (!span.from || p->header_end < span.to) mlir_lead_closer(p, id, span.to);
}

static void print_node(MlirPrinter *p, IrId id) {
    const IrTree *tree = p->tree;
    switch (ir_kind(tree, id)) {
    case MLIR_File: print_file(p, id); break;
    case MLIR_Region: mlir_print_region(p, id, (MlirRegionForm){}); break;
    case MLIR_Block:
        print_label(p, id);
        print_items(p, MLIR(Block, tree, id)->operations, 1, false);
        break;
    case MLIR_Value:
    case MLIR_Operand:
    case MLIR_Successor: mlir_print_name(p, id); break;
    case MLIR_Attribute: mlir_put_atom(p, MLIR(Attribute, tree, id)->source); break;
    default:
        /* Its own text may leave out its dialect. */
        if (ir_kind(tree, id) == MLIR_Operation && MLIR(Operation, tree, id)->abbreviated &&
            ir_text_starts(ir_text(ir_type_name(tree, id)), "func."))
            p->dialect = "func";
        print_item(p, id);
    }
}

static bool has_borrowed(const IrTree *tree, IrId root) {
    for (IrId id = root; id; id = ir_following(tree, root, id, ir_has(tree, id, IR_LOOSE)))
        if (ir_kind(tree, id) == IR_BORROW) return true;
    return false;
}

static void follow_style(MlirPrinter *p, IrId node) {
    IrSources *sources = &p->tree->sources;
    uint32_t at = ir_node(p->tree, node)->span.from;
    if (!at) return;
    IrSource *home = ir_sources_find(sources, at);
    p->newline = ir_source_newline(sources, home);
    if (p->format != IR_FORMAT_KEEP || !ir_has(p->tree, node, IR_DIRTY)) return;
    if (ir_source_indent_step(sources, home).length) p->step = ir_source_indent_step(sources, home);
    if (ir_parent(p->tree, node)) p->indent.base = ir_sources_indentation(sources, at);
}

bool mlir_print(IrTree *tree, IrId node, IrFormat format, bool is_file, IrBuffer *out,
                IrError *error) {
    if (has_borrowed(tree, node)) node = ir_copy(tree, node);
    if (is_file && !mlir_verify(tree, node, true, error)) return false;
    bool is_whole =
        is_file || ir_kind(tree, node) == MLIR_File ||
        (ir_kind(tree, node) == MLIR_Operation && (mlir_info(tree, node)->traits & MLIR_ISOLATED));
    if (is_whole && ir_has(tree, node, IR_DIRTY)) mlir_name_values(tree, node);
    MlirPrinter printer = {tree,
                           out,
                           format,
                           "\n",
                           ir_text("  "),
                           .dialect = "builtin",
                           .keeps_lines = format == IR_FORMAT_KEEP};
    out->length = 0;
    IrSpan span = ir_node(tree, node)->span;
    if (is_file) ir_buffer_reserve(out, (span.to - span.from) * (size_t)9 / 8);
    follow_style(&printer, node);
    print_node(&printer, node);
    if (is_file && ir_kind(tree, node) != MLIR_File) mlir_put(&printer, printer.newline);
    ir_vec_free(&printer.comments);
    ir_vec_free(&printer.patches);
    return !printer.too_deep ||
           ir_fail(error, ir_location(tree, printer.too_deep),
                   "nested too deeply: the limit is %d levels", IR_NESTING_LIMIT);
}
