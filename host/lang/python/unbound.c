/* A name that is read before it is bound. In a function that is an error, but a class then reads
 * the module's name, and a module the builtin one: `class C: x = x`, or `open = wrap(open)`. */
#include "ir/list.h"
#include "lang/python/scopes.h"

const char py_builtins[] =
    "ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup "
    "BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError "
    "ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError "
    "DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception "
    "ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning "
    "GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError "
    "IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError "
    "NameError NotADirectoryError NotImplemented NotImplementedError OSError OverflowError "
    "PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError "
    "RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration "
    "StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError "
    "TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError "
    "UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning WindowsError "
    "ZeroDivisionError __build_class__ __builtins__ __debug__ __doc__ __file__ __import__ "
    "__loader__ __name__ __package__ __spec__ abs aiter all anext any ascii bin bool breakpoint "
    "bytearray bytes callable chr classmethod compile complex copyright credits delattr dict dir "
    "divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash "
    "help hex id input int isinstance issubclass iter len license list locals map max memoryview "
    "min next object oct open ord pow print property quit range repr reversed round set setattr "
    "slice sorted staticmethod str sum super tuple type vars zip";

/* The statement that is sure to bind a name by this declaration, or 0. */
static IrId binder_of(const IrTree *tree, IrId id) {
    if (py_is_definition(ir_kind(tree, id))) return id;
    IrId parent = ir_parent(tree, id);
    while (ir_kind(tree, parent) == PY_Tuple || ir_kind(tree, parent) == PY_List ||
           ir_kind(tree, parent) == PY_Starred || ir_kind(tree, parent) == PY_withitem)
        parent = ir_parent(tree, parent);
    if (ir_kind(tree, parent) == PY_AnnAssign)
        return PY(AnnAssign, tree, parent)->value ? parent : 0;
    bool reads = ir_kind(tree, parent) == PY_AugAssign || ir_kind(tree, parent) == PY_Delete;
    return py_is(tree, parent, PY_STATEMENT) && !reads ? parent : 0;
}

/* Where one name has a value. */
typedef struct {
    const IrTree *tree;
    IrId home; /* the class or module */
    /* (node, field) -> the first statement there that binds it, or else the node if that does. */
    IrMap first;
    bool is_bound_at_end;
    IrId deleter; /* the first statement of `home` that holds a `del` of it, or 0 */
} Reach;

static uint64_t place_of(const IrTree *tree, IrId id) {
    return ir_pair(ir_parent(tree, id), ir_node(tree, id)->field);
}

static IrId outermost_statement(const Reach *r, IrId id) {
    while (ir_parent(r->tree, id) && ir_parent(r->tree, id) != r->home) id = ir_parent(r->tree, id);
    return id;
}

static bool is_first(const Reach *r, IrId id, IrId other) {
    return !other ||
           (place_of(r->tree, id) == place_of(r->tree, other) && ir_precedes(r->tree, id, other));
}

static void note_declaration(Reach *r, IrId id) {
    const IrTree *tree = r->tree;
    if (ir_kind(tree, id) == PY_Name && py_context(tree, id) == T_Del &&
        is_first(r, outermost_statement(r, id), r->deleter))
        r->deleter = outermost_statement(r, id);
    IrId binder = binder_of(tree, id);
    bool is_loop = py_is(tree, binder, PY_LOOP);
    if (is_loop) ir_map_set(&r->first, ir_pair(binder, PY_FIELD(For, body)), binder);
    else if (ir_kind(tree, binder) == PY_With || ir_kind(tree, binder) == PY_AsyncWith)
        ir_map_set(&r->first, ir_pair(binder, PY_FIELD(With, body)), binder);
    if (!ir_parent(tree, binder) || is_loop) return;
    r->is_bound_at_end |= ir_parent(tree, binder) == r->home;
    if (is_first(r, binder, ir_map_get(&r->first, place_of(tree, binder))))
        ir_map_set(&r->first, place_of(tree, binder), binder);
}

static bool is_in_function_body(const IrTree *tree, IrId id) {
    return py_is(tree, ir_parent(tree, id), PY_FUNCTION) &&
           !strcmp(ir_field_of(tree, id)->name, "body");
}

static bool has_value(const Reach *r, IrId read) {
    const IrTree *tree = r->tree;
    bool is_bound = false;
    IrId id = read;
    for (;; id = ir_parent(tree, id)) {
        IrId binder = ir_map_get(&r->first, place_of(tree, id));
        is_bound |= binder && (binder == ir_parent(tree, id) || ir_precedes(tree, binder, id));
        /* A function is taken to be called once the module has run. */
        if (is_in_function_body(tree, id)) return (is_bound || r->is_bound_at_end) && !r->deleter;
        if (!ir_parent(tree, id) || ir_parent(tree, id) == r->home) break;
    }
    return is_bound &&
           (is_first(r, id, r->deleter) || (id == r->deleter && py_context(tree, read) == T_Del));
}

/* A read that may find the binding with no value, or 0. */
static IrId find_early_read(IrScopes *scopes, IrTree *tree, IrBindingId binding) {
    Reach reach = {tree, ir_scope(scopes, ir_binding(scopes, binding)->scope)->node};
    IrIds nodes = {};
    IrId found = 0;
    ir_binding_nodes(scopes, binding, IR_DECLARATIONS, &nodes);
    for (uint32_t i = 0; i < nodes.count; i++) note_declaration(&reach, nodes.items[i]);
    ir_binding_nodes(scopes, binding, IR_REFERENCES, &nodes);
    for (uint32_t i = 0; i < nodes.count && !found; i++) {
        const IrUse *use = ir_use_of(scopes, nodes.items[i]);
        if (use && (use->flags & IR_READS) && !has_value(&reach, use->node)) found = use->node;
    }
    ir_vec_free(&nodes);
    ir_map_free(&reach.first);
    return found;
}

/* A read in a class that may pass by the class's own name, and find the module's; or 0. */
static IrId find_class_read(IrScopes *scopes, IrTree *tree, const IrBinding *binding) {
    IrIds reads = {};
    IrId found = 0;
    IrError unused;
    ir_scope_mentions(scopes, binding->scope, mention(tree, READ_IN_CLASS, binding->name), &reads);
    for (uint32_t i = 0; i < reads.count && !found; i++) {
        IrBindingId own = ir_binding_of(scopes, reads.items[i]);
        if (ir_scope(scopes, ir_binding(scopes, own)->scope)->kind == CLASS &&
            ir_binding_is_pinned(scopes, own, &unused))
            found = reads.items[i];
    }
    ir_vec_free(&reads);
    return found;
}

IrId py_find_doubt(IrScopes *scopes, IrTree *tree, IrBindingId id) {
    const IrBinding *binding = ir_binding(scopes, id);
    unsigned kind = ir_scope(scopes, binding->scope)->kind;
    if (kind != MODULE) return kind == CLASS ? find_early_read(scopes, tree, id) : 0;
    bool hides =
        ir_scope_mentions(scopes, binding->scope, mention(tree, STAR_IMPORT, IR_ABSENT), nullptr) ||
        ir_scopes_have_builtin(scopes, binding->name);
    IrId early = hides ? find_early_read(scopes, tree, id) : 0;
    return early ? early : find_class_read(scopes, tree, binding);
}
