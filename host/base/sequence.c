/* A splay tree (Sleator and Tarjan, 1985) whose nodes know the size of their subtrees. Each call
 * lifts its node to the root, so a loop that stays in a few places stays near the top. */
#include "base/sequence.h"

enum { LEFT, RIGHT };

static void set_child(IrSequenceNode *nodes, uint32_t parent, int side, uint32_t child) {
    const uint32_t *children = nodes[parent].children;
    nodes[parent].children[side] = child;
    nodes[parent].size = nodes[children[LEFT]].size + 1 + nodes[children[RIGHT]].size;
    nodes[child].parent = parent;
}

static int side_of(const IrSequenceNode *nodes, uint32_t id) {
    return nodes[nodes[id].parent].children[RIGHT] == id ? RIGHT : LEFT;
}

/* Swaps a node with its parent, and keeps the order. */
static void rotate(IrSequenceNode *nodes, uint32_t id) {
    uint32_t parent = nodes[id].parent, above = nodes[parent].parent;
    int side = side_of(nodes, id);
    if (above) nodes[above].children[side_of(nodes, parent)] = id;
    set_child(nodes, parent, side, nodes[id].children[!side]);
    set_child(nodes, id, !side, parent);
    nodes[id].parent = above;
}

static uint32_t lift(IrSequence *sequence, uint32_t id) {
    IrSequenceNode *nodes = sequence->nodes.items;
    for (uint32_t parent; (parent = nodes[id].parent); rotate(nodes, id))
        if (nodes[parent].parent)
            rotate(nodes, side_of(nodes, id) == side_of(nodes, parent) ? parent : id);
    return sequence->root = id;
}

void ir_sequence_insert(IrSequence *sequence, uint32_t previous, uint32_t value) {
    if (!sequence->nodes.count) ir_vec_push(&sequence->nodes, (IrSequenceNode){});
    uint32_t id = sequence->nodes.count, left = 0, right = sequence->root;
    ir_vec_push(&sequence->nodes, (IrSequenceNode){value});
    ir_map_set(&sequence->node_of, value, id);
    IrSequenceNode *nodes = sequence->nodes.items;
    if (previous) {
        left = lift(sequence, ir_map_get(&sequence->node_of, previous));
        right = nodes[left].children[RIGHT];
        set_child(nodes, left, RIGHT, 0);
    }
    set_child(nodes, id, LEFT, left);
    set_child(nodes, id, RIGHT, right);
    sequence->root = id;
}

void ir_sequence_remove(IrSequence *sequence, uint32_t value) {
    IrSequenceNode *nodes = sequence->nodes.items;
    uint32_t id = lift(sequence, ir_map_get(&sequence->node_of, value));
    uint32_t left = nodes[id].children[LEFT], right = nodes[id].children[RIGHT];
    nodes[left].parent = nodes[right].parent = 0;
    sequence->root = left ? left : right;
    if (!left) return;
    ir_sequence_at(sequence, nodes[left].size - 1); /* a root with nothing to its right */
    set_child(nodes, sequence->root, RIGHT, right);
}

void ir_sequence_replace(IrSequence *sequence, uint32_t old, uint32_t value) {
    uint32_t id = ir_map_get(&sequence->node_of, old);
    sequence->nodes.items[id].value = value;
    ir_map_set(&sequence->node_of, value, id);
}

uint32_t ir_sequence_at(IrSequence *sequence, uint32_t position) {
    const IrSequenceNode *nodes = sequence->nodes.items;
    for (uint32_t id = sequence->root;;) {
        uint32_t before = nodes[nodes[id].children[LEFT]].size;
        if (position == before) return nodes[lift(sequence, id)].value;
        id = nodes[id].children[position > before ? RIGHT : LEFT];
        if (position > before) position -= before + 1;
    }
}

void ir_sequence_free(IrSequence *sequence) {
    ir_vec_free(&sequence->nodes);
    ir_map_free(&sequence->node_of);
    sequence->root = 0;
}
