/* By Cooper, Harvey and Kennedy's iteration, over blocks numbered in postorder from 1. */
#include "lang/mlir/dominance.h"

typedef struct {
    IrId block;
    uint32_t dominator;  /* 0: not yet known */
    uint32_t size;       /* of its subtree */
    uint32_t next_place; /* in the output, for the next block that it dominates */
    uint32_t depth;
} Vertex;

typedef struct {
    const IrTree *tree;
    IR_VEC(Vertex) vertices;
    IrMap number_of;
} Graph;

static IrId first_successor(const IrTree *tree, IrId block) {
    return MLIR(Operation, tree, ir_last(tree, MLIR(Block, tree, block)->operations))->successors;
}

static void number_blocks(Graph *g, IrId region) {
    typedef struct {
        IrId block, successor;
    } Visit;
    const IrTree *tree = g->tree;
    IR_VEC(Visit) path = {0};
    ir_vec_push(&g->vertices, (Vertex){0});
    for (IrId block = MLIR(Region, tree, region)->blocks;;) {
        if (ir_parent(tree, block) == region && !ir_map_get(&g->number_of, block)) {
            ir_map_set(&g->number_of, block, UINT32_MAX);
            ir_vec_push(&path, (Visit){block, first_successor(tree, block)});
        }
        while (path.count && !ir_vec_last(&path).successor) {
            IrId done = ir_vec_pop(&path).block;
            ir_map_set(&g->number_of, done, g->vertices.count);
            ir_vec_push(&g->vertices, (Vertex){done, .size = 1});
        }
        if (!path.count) break;
        block = mlir_target(tree, ir_vec_last(&path).successor);
        ir_vec_last(&path).successor = ir_next(tree, ir_vec_last(&path).successor);
    }
    ir_vec_free(&path);
}

static uint32_t common_dominator(const Vertex *vertices, uint32_t a, uint32_t b) {
    while (a != b) {
        if (a < b) a = vertices[a].dominator;
        else b = vertices[b].dominator;
    }
    return a;
}

static bool improve(Graph *g) {
    Vertex *vertices = g->vertices.items;
    uint32_t entry = g->vertices.count - 1;
    bool changed = false;
    for (uint32_t from = entry; from; from--)
        IR_EACH (successor, g->tree, first_successor(g->tree, vertices[from].block)) {
            uint32_t to = ir_map_get(&g->number_of, mlir_target(g->tree, successor));
            if (!to || to == entry) continue;
            uint32_t known = vertices[to].dominator;
            vertices[to].dominator = known ? common_dominator(vertices, known, from) : from;
            changed |= vertices[to].dominator != known;
        }
    return changed;
}

void mlir_order_blocks(const IrTree *tree, IrId region, MlirBlockOrder *out) {
    IrId first = MLIR(Region, tree, region)->blocks;
    if (!ir_next(tree, first)) {
        if (first) ir_vec_push(out, (MlirDominated){first});
        return;
    }
    Graph g = {tree};
    number_blocks(&g, region);
    while (improve(&g)) continue;
    Vertex *vertices = g.vertices.items;
    uint32_t count = g.vertices.count - 1;
    for (uint32_t i = 1; i < count; i++) vertices[vertices[i].dominator].size += vertices[i].size;
    ir_vec_reserve(out, (size_t)out->count + count);
    vertices[0].next_place = out->count;
    for (uint32_t i = count; i; i--) {
        Vertex *parent = &vertices[vertices[i].dominator];
        out->items[parent->next_place] = (MlirDominated){vertices[i].block, parent->depth};
        vertices[i].depth = parent->depth + 1;
        vertices[i].next_place = parent->next_place + 1;
        parent->next_place += vertices[i].size;
    }
    out->count += count;
    ir_vec_free(&g.vertices);
    ir_map_free(&g.number_of);
}
