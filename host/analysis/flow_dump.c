/* Control-flow graphs in Graphviz's language. A block shows the outermost of its nodes. */
#include "analysis/flow_rules.h"
#include "base/scan.h"
#include "base/unicode.h"

enum { WIDEST_LABEL = 60 };

static void write_node(const IrTree *tree, IrId node, IrBuffer *out) {
    IrText text = ir_has(tree, node, IR_DIRTY) ? ir_text(ir_type_name(tree, node))
                                               : ir_span_text(tree, ir_node(tree, node)->span);
    size_t at = 0;
    for (; at < text.length && !ir_is_line_end(text.data[at]) &&
           (at < WIDEST_LABEL || ir_utf8_is_tail(text.data[at]));
         at++) {
        if (ir_is_one_of(text.data[at], "\"\\")) ir_buffer_char(out, '\\');
        ir_buffer_char(out, (char)((uint8_t)text.data[at] < ' ' ? ' ' : text.data[at]));
        if (text.data[at] == '&') ir_buffer_string(out, "amp;");
    }
    ir_buffer_string(out, at < text.length ? " ...\\l" : "\\l");
}

static void write_label(const IrTree *tree, const IrFlow *flow, const IrBlock *block,
                        IrBuffer *out) {
    const IrId *nodes = flow->nodes.items + block->first_node;
    IrMap is_here = {};
    for (uint32_t i = 0; i < block->node_count; i++) ir_map_set(&is_here, nodes[i], 1);
    if (block->number == 1) ir_buffer_string(out, "entry\\l");
    if (block->number == flow->order.count) ir_buffer_string(out, "exit\\l");
    for (uint32_t i = 0; i < block->node_count; i++)
        if (!ir_map_get(&is_here, ir_parent(tree, nodes[i]))) write_node(tree, nodes[i], out);
    ir_map_free(&is_here);
}

static void write_unit(IrTree *tree, IrId unit, unsigned number, IrBuffer *out) {
    IrFlow flow;
    ir_flow_build(tree, unit, &flow);
    IrSpan span = ir_location(tree, unit);
    ir_buffer_format(out, "  subgraph cluster_%u {\n    label=\"%s, line %u\";\n", number,
                     ir_type_name(tree, unit),
                     span.from ? ir_sources_position(&tree->sources, span.from).line : 0);
    for (uint32_t i = 0; i < flow.order.count; i++) {
        const IrBlock *block = &flow.blocks.items[flow.order.items[i]];
        ir_buffer_format(out, "    b%u_%u [label=\"", number, block->number);
        write_label(tree, &flow, block, out);
        ir_buffer_string(out, block->is_reachable ? "\"];\n" : "\", style=dashed];\n");
        for (uint32_t j = 0; j < block->successors.count; j++)
            ir_buffer_format(out, "    b%u_%u -> b%u_%u;\n", number, block->number, number,
                             flow.blocks.items[block->successors.items[j]].number);
    }
    ir_buffer_string(out, "  }\n");
    ir_flow_free(&flow);
}

bool ir_flow_dump(IrTree *tree, IrId root, IrBuffer *out, IrError *error) {
    if (!ir_flow_unit(tree, root, error)) return false;
    unsigned count = 0;
    ir_buffer_string(out, "digraph {\n  node [shape=box, fontname=monospace];\n");
    for (IrId id = root; id; id = ir_following(tree, root, id, true))
        if (id == root || ir_language_of(tree, id)->flow->is_unit(tree, id))
            write_unit(tree, id, ++count, out);
    ir_buffer_string(out, "}\n");
    return true;
}
