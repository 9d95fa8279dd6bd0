/* Lists that share a chain: puts their items in the order in which they must be written, with the
 * marks that go among them. An edit only keeps the order within each list. */
#include "ir/edit.h"
#include "ir/list.h"
#include "lang/python/nodes.h"

static unsigned field_of(const IrTree *tree, IrId id) { return ir_node(tree, id)->field; }

static void move_before(IrTree *tree, IrId id, IrId next) {
    IrId parent = ir_parent(tree, id);
    ir_unlink(tree, id);
    ir_link(tree, parent, field_of(tree, id), id, next);
}

static IrId new_mark(IrTree *tree, IrId like, PyWord word) {
    return ir_draft_scalar(tree, ir_type(tree, like)->schema, py_word_atom(tree, like, word));
}

/* Plain arguments come before keywords, and `*items` before `**mapping`. */
static void order_arguments(IrTree *tree, IrId first, unsigned positional) {
    IrId keyword = 0, mapping = 0, late = 0;
    IR_EACH (item, tree, first) {
        bool is_mapping = ir_kind(tree, item) == PY_keyword && !PY(keyword, tree, item)->arg;
        if (field_of(tree, item) != positional) keyword = keyword ? keyword : item;
        else if (ir_kind(tree, item) == PY_Starred ? mapping : keyword) late = item;
        mapping = !mapping && is_mapping ? item : mapping;
    }
    for (IrId item = keyword, next; late; item = next) {
        next = ir_next(tree, item);
        if (field_of(tree, item) == positional) move_before(tree, item, keyword);
        if (item == late) return;
    }
}

static void mark_decorators(IrTree *tree, IrId id) {
    bool is_marked = false;
    for (IrId item = PY(FunctionDef, tree, id)->decorator_list, next; item; item = next) {
        next = ir_next(tree, item);
        bool is_mark = ir_kind(tree, item) == IR_SCALAR;
        if (is_mark && (!next || ir_kind(tree, next) == IR_SCALAR)) ir_unlink(tree, item);
        if (!is_mark && !is_marked)
            ir_link(tree, id, PY_FIELD(FunctionDef, marks), new_mark(tree, id, T_AT), item);
        is_marked = is_mark;
    }
    ir_list_forget(tree, id, PY_FIELD(FunctionDef, marks));
}

/* Parameters. */

#define LIST_OF(name) PY_FIELD(arguments, name)

/* The chain of an `arguments`, taken apart. */
typedef struct {
    IrTree *tree;
    IrId owner;
    IrId lists[LIST_OF(marks) + 1];
    uint32_t counts[LIST_OF(marks) + 1];
} Parameters;

static void take_apart(Parameters *all) {
    IrTree *tree = all->tree;
    IrId slash = 0;
    IR_EACH_CHILD (item, tree, all->owner)
        if (field_of(tree, item) == LIST_OF(marks) &&
            py_word(tree, item, ir_slots(tree, item)[0]) == T_SLASH)
            slash = item;
    for (IrId item; (item = ir_first_child(tree, all->owner));) {
        /* As in `def f(self, $$$REST)`, where the rest holds a `/`. */
        unsigned field = slash && field_of(tree, item) == LIST_OF(args) ? LIST_OF(posonlyargs)
                                                                        : field_of(tree, item);
        if (item == slash) slash = 0;
        ir_unlink(tree, item);
        ir_chain_append(tree, &all->lists[field], item);
        all->counts[field]++;
    }
}

/* Moves the first item of a list back to the chain. Returns whether there was one. */
static bool put_back(Parameters *all, unsigned field) {
    IrId item = all->lists[field];
    if (!item) return false;
    IrNode *node = ir_node(all->tree, item);
    all->lists[field] = node->next;
    node->next = node->prev = 0;
    ir_link(all->tree, all->owner, field, item, 0);
    return true;
}

/* A mark that was in the source keeps its place there. */
static void put_mark(Parameters *all, PyWord word) {
    IrId *marks = &all->lists[LIST_OF(marks)], found = *marks;
    while (found && py_word(all->tree, found, ir_slots(all->tree, found)[0]) != word)
        found = ir_next(all->tree, found);
    if (found) *marks = found;
    if (found) put_back(all, LIST_OF(marks));
    else ir_link(all->tree, all->owner, LIST_OF(marks), new_mark(all->tree, all->owner, word), 0);
}

/* As in CPython, the defaults belong to the last positional parameters. */
static void put_positional(Parameters *all) {
    uint32_t only = all->counts[LIST_OF(posonlyargs)], count = only + all->counts[LIST_OF(args)];
    for (uint32_t i = 0; i < count; i++) {
        put_back(all, i < only ? LIST_OF(posonlyargs) : LIST_OF(args));
        if (count - i <= all->counts[LIST_OF(defaults)]) put_back(all, LIST_OF(defaults));
        if (i + 1 == only) put_mark(all, T_SLASH);
    }
}

static void order_parameters(IrTree *tree, IrId id) {
    Parameters all = {tree, id};
    take_apart(&all);
    put_positional(&all);
    if (all.counts[LIST_OF(vararg)] || all.counts[LIST_OF(kwonlyargs)]) put_mark(&all, T_STAR);
    put_back(&all, LIST_OF(vararg));
    while (put_back(&all, LIST_OF(kwonlyargs)))
        if (!put_back(&all, LIST_OF(kw_defaults)))
            ir_link(tree, id, LIST_OF(kw_defaults),
                    ir_draft_scalar(tree, ir_type(tree, id)->schema, IR_NULL), 0);
    if (all.counts[LIST_OF(kwarg)]) put_mark(&all, T_POWER);
    put_back(&all, LIST_OF(kwarg));
    /* What is left has no parameter. It stays, so that the check of the output refuses it. */
    for (unsigned field = 0; field < LIST_OF(marks); field++) {
        while (put_back(&all, field)) continue;
        ir_list_forget(tree, id, field);
    }
}

void py_order_items(IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    if (py_is_definition(kind)) mark_decorators(tree, id);
    if (kind == PY_arguments) order_parameters(tree, id);
    if (kind == PY_Call) order_arguments(tree, PY(Call, tree, id)->args, PY_FIELD(Call, args));
    if (kind == PY_ClassDef)
        order_arguments(tree, PY(ClassDef, tree, id)->bases, PY_FIELD(ClassDef, bases));
    if (kind == PY_MatchClass)
        order_arguments(tree, PY(MatchClass, tree, id)->patterns, PY_FIELD(MatchClass, patterns));
    ir_list_zip(tree, id);
}
