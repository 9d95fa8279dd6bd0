/* By Georgiadis's Semi-NCA, over blocks numbered in preorder from 1. Plain iteration is shorter,
 * but takes quadratic time where many blocks branch to one exit. */
#include "lang/mlir/dominance.h"

typedef struct {
    IrId block;
    uint32_t last_edge; /* that leads here */
    uint32_t dominator; /* at first, its parent in the search */
    uint32_t semidominator;
    uint32_t ancestor,
        lowest;          /* a shortcut up the search, and the least semidominator below that */
    uint32_t size;       /* of its subtree */
    uint32_t next_place; /* in the output, for the next block that it dominates */
    uint32_t depth;
} Vertex;

typedef struct {
    uint32_t from;
    uint32_t earlier; /* to the same vertex */
} Edge;

/* Vertex 0 and edge 0 stand for none. */
typedef struct {
    IR_VEC(Vertex) vertices;
    IR_VEC(Edge) edges;
    IR_VEC(uint32_t) postorder;
} Graph;

static IrId first_successor(const IrTree *tree, IrId block) {
    return MLIR(Operation, tree, ir_last(tree, MLIR(Block, tree, block)->operations))->successors;
}

static void search(Graph *g, const IrTree *tree, IrId region) {
    typedef struct {
        uint32_t vertex;
        IrId successor;
    } Visit;
    IR_VEC(Visit) path = {};
    IrMap number_of = {};
    ir_vec_push(&g->vertices, (Vertex){});
    ir_vec_push(&g->edges, (Edge){});
    uint32_t from = 0;
    for (IrId block = MLIR(Region, tree, region)->blocks;;) {
        uint32_t to = ir_map_get(&number_of, block);
        if (to) {
            ir_vec_push(&g->edges, (Edge){from, g->vertices.items[to].last_edge});
            g->vertices.items[to].last_edge = g->edges.count - 1;
        } else if (ir_parent(tree, block) == region) {
            ir_map_set(&number_of, block, g->vertices.count);
            ir_vec_push(&path, (Visit){g->vertices.count, first_successor(tree, block)});
            ir_vec_push(&g->vertices,
                        (Vertex){block, .dominator = from, .ancestor = from, .size = 1});
        }
        while (path.count && !ir_vec_last(&path).successor) {
            uint32_t done = ir_vec_pop(&path).vertex;
            ir_vec_push(&g->postorder, done);
        }
        if (!path.count) break;
        Visit *visit = &ir_vec_last(&path);
        from = visit->vertex;
        block = mlir_target(tree, visit->successor);
        visit->successor = ir_next(tree, visit->successor);
    }
    ir_vec_free(&path);
    ir_map_free(&number_of);
}

/* The least semidominator that the edge offers `to`. The path that it climbs is halved. */
static uint32_t offered(Vertex *vertices, uint32_t from, uint32_t to) {
    uint32_t lowest = from;
    for (; from > to; from = vertices[from].ancestor) {
        Vertex *v = &vertices[from];
        if (v->ancestor > to) {
            v->lowest = IR_MIN(v->lowest, vertices[v->ancestor].lowest);
            v->ancestor = vertices[v->ancestor].ancestor;
        }
        lowest = IR_MIN(lowest, v->lowest);
    }
    return lowest;
}

static void find_dominators(Graph *g) {
    Vertex *vertices = g->vertices.items;
    for (uint32_t to = g->vertices.count - 1; to > 1; to--) {
        uint32_t lowest = vertices[to].dominator;
        for (uint32_t e = vertices[to].last_edge; e; e = g->edges.items[e].earlier) {
            uint32_t candidate = offered(vertices, g->edges.items[e].from, to);
            lowest = IR_MIN(lowest, candidate);
        }
        vertices[to].semidominator = vertices[to].lowest = lowest;
    }
    for (Vertex *v = vertices + 2; v < vertices + g->vertices.count; v++)
        while (v->dominator > v->semidominator) v->dominator = vertices[v->dominator].dominator;
}

/* The blocks that one block dominates directly come in reverse postorder. */
static void lay_out(Graph *g, MlirBlockOrder *out) {
    Vertex *vertices = g->vertices.items;
    uint32_t count = g->postorder.count;
    for (uint32_t i = count; i > 1; i--) vertices[vertices[i].dominator].size += vertices[i].size;
    ir_vec_reserve(out, (size_t)out->count + count);
    vertices[0].next_place = out->count;
    for (uint32_t i = count; i--;) {
        Vertex *v = &vertices[g->postorder.items[i]], *parent = &vertices[v->dominator];
        out->items[parent->next_place] = (MlirDominated){v->block, parent->depth};
        v->depth = parent->depth + 1;
        v->next_place = parent->next_place + 1;
        parent->next_place += v->size;
    }
    out->count += count;
}

void mlir_order_blocks(const IrTree *tree, IrId region, MlirBlockOrder *out) {
    IrId first = MLIR(Region, tree, region)->blocks;
    if (!ir_next(tree, first)) {
        if (first) ir_vec_push(out, (MlirDominated){first});
        return;
    }
    Graph g = {};
    search(&g, tree, region);
    find_dominators(&g);
    lay_out(&g, out);
    ir_vec_free(&g.vertices);
    ir_vec_free(&g.edges);
    ir_vec_free(&g.postorder);
}
