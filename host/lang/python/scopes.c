/* Python's scopes, for analysis/scope_rules.h:
 * https://docs.python.org/3.14/reference/executionmodel.html#naming-and-binding
 *
 * Whatever binds a name declares it. */
#include "lang/python/scopes.h"
#include "base/scan.h"
#include "lang/python/text.h"

static const char *const scope_kinds[] = {"module",        "function",        "class",
                                          "comprehension", "type-parameters", "annotations"};

enum { PARAMETER, TYPE_PARAMETER, IMPORT, CLASS_NAME, FUNCTION_NAME, VARIABLE };

static const char *const binding_kinds[] = {"parameter", "type-parameter", "import",
                                            "class",     "function",       "variable"};

/* Roles: what the strings in an expression hold. */
enum { TEXT, TYPES, EXPORTS };

/* Names. */

/* Within class `C`, `__x` is `_C__x`. */
static IrAtom mangle_private(const IrCollector *c, IrAtom name) {
    IrText text = ir_atom_text(c->tree, name);
    IrId owner = class_around(c->scopes, c->scope);
    if (!owner) return name;
    const char *prefix = ir_atom_text(c->tree, PY(ClassDef, c->tree, owner)->name).data;
    prefix += strspn(prefix, "_");
    IrBuffer whole = {};
    ir_buffer_format(&whole, "%s%s%s", *prefix ? "_" : "", prefix, text.data);
    name = ir_string(c->tree, ir_buffer_view(&whole));
    ir_buffer_free(&whole);
    return name;
}

static inline IrAtom mangled(const IrCollector *c, IrAtom name) {
    return IR_UNLIKELY(is_private(ir_atom_text(c->tree, name))) ? mangle_private(c, name) : name;
}

static inline IrOccurrence occurrence(const IrCollector *c, IrId id, unsigned field,
                                      unsigned flags) {
    return (IrOccurrence){id, (uint8_t)field, (uint8_t)flags,
                          .name = mangled(c, ir_slots(c->tree, id)[field])};
}

/* Every name is IR_EARLY, so that a scope of annotations sees those of the class around it. */
static void declare_in(IrCollector *c, IrOccurrence name, unsigned kind, IrScopeId owner) {
    name.kind = (uint8_t)kind;
    name.flags |= IR_EARLY;
    if (name.name) ir_scope_declare(c, name, owner);
}

static void declare(IrCollector *c, IrId id, unsigned field, unsigned kind) {
    declare_in(c, occurrence(c, id, field, IR_WRITES), kind, c->scope);
}

static void pin(IrCollector *c, IrId id, IrAtom name, IrScopeId scope) {
    IrCollector there = {c->tree, c->scopes, scope};
    ir_scope_use(&there, (IrOccurrence){id, .flags = IR_PINS, .name = name});
}

static IrScopeId module_scope(const IrCollector *c) {
    return ir_scope(c->scopes, c->scope)->outermost;
}

/* The same as one of the language's words; or 0. */
static PyWord last_word(const IrTree *tree, IrId id) {
    IrAtom name = last_name(tree, id);
    return name ? py_word(tree, id, name) : T_END;
}

static void note_mention(IrCollector *c, IrId id, IrAtom manner, IrAtom name) {
    pin(c, id, mention(c->tree, manner, name), module_scope(c));
}

static bool sees_class(const IrCollector *c) {
    const IrScope *scope = ir_scope(c->scopes, c->scope);
    while (scope->options & IR_SCOPE_EARLY) scope = ir_scope(c->scopes, scope->parent);
    return scope->kind == CLASS;
}

static void visit_name(IrCollector *c, IrId id) {
    const IrTree *tree = c->tree;
    PyWord context = py_context(tree, id);
    IrOccurrence name = occurrence(c, id, 0, context == T_Load ? IR_READS : IR_WRITES);
    IrId parent = ir_parent(tree, id);
    bool is_bare = PY_IS_AT(tree, id, AnnAssign, target) && !PY(AnnAssign, tree, parent)->value;
    if (context == T_Del || ir_kind(tree, parent) == PY_AugAssign) name.flags |= IR_READS;
    if ((name.flags & IR_READS) && sees_class(c)) note_mention(c, id, READ_IN_CLASS, name.name);
    if (context == T_Load || (is_bare && ir_has(tree, id, IR_GROUPED))) {
        ir_scope_use(c, name);
        return;
    }
    if (is_bare) name.flags = 0;
    IrScopeId owner = c->scope;
    while (ir_kind(tree, parent) == PY_NamedExpr &&
           ir_scope(c->scopes, owner)->kind == COMPREHENSION)
        owner = ir_scope(c->scopes, owner)->parent;
    declare_in(c, name, VARIABLE, owner);
}

/* `import a.b` binds `a`. */
static void visit_alias(IrCollector *c, IrId id) {
    const Pyalias *alias = PY(alias, c->tree, id);
    IrText path = ir_atom_text(c->tree, alias->name);
    IrOccurrence name = occurrence(c, id, alias->asname ? PY_FIELD(alias, asname) : 0, IR_WRITES);
    if (!alias->asname && strchr(path.data, '.'))
        name.name = mangled(c, ir_string(c->tree, (IrText){path.data, strcspn(path.data, ".")}));
    if (ir_text_is(path, "*")) note_mention(c, id, STAR_IMPORT, IR_ABSENT);
    else declare_in(c, name, IMPORT, c->scope);
}

static void forward_names(IrCollector *c, IrId id, IrScopeId target) {
    IR_EACH_CHILD (name, c->tree, id) ir_scope_forward(c, occurrence(c, name, 0, 0), target);
}

/* Names in strings. */

/* Pins each name that starts a dotted one. */
static void visit_string(IrCollector *c, IrId id, unsigned role) {
    if (role == TEXT || !py_is_string(c->tree, id)) return;
    IrText text = ir_atom_text(c->tree, ir_value(c->tree, id, PY_FIELD(Constant, value)));
    for (const char *at = text.data, *end = at + text.length; at < end; at++) {
        IrText name = {at, (size_t)(py_skip_name(at, end) - at)};
        if (name.length && (at == text.data || !ir_is_one_of(at[-1], ".'\"")))
            pin(c, id, ir_string(c->tree, name), c->scope);
        at += name.length;
    }
}

static void schedule_children(IrCollector *c, IrId id, IrScopeId scope, unsigned role) {
    IR_EACH_CHILD (child, c->tree, id) ir_scope_schedule_one(c, child, scope, role);
}

static void visit_subscript(IrCollector *c, const PySubscript *node, unsigned role) {
    PyWord generic = last_word(c->tree, node->value);
    if (generic == T_Literal) role = TEXT;
    else if (generic >= T_FIRST_GENERIC && generic <= T_LAST_GENERIC) role = TYPES;
    ir_scope_schedule_one(c, node->value, c->scope, TEXT);
    ir_scope_schedule_one(c, node->slice, c->scope, role);
}

static bool is_exports(const IrCollector *c, IrId id) {
    return ir_kind(c->tree, id) == PY_Name && last_word(c->tree, id) == T_ALL &&
           c->scope == module_scope(c);
}

static void visit_assignment(IrCollector *c, IrId id) {
    const IrTree *tree = c->tree;
    IrId annotation = ir_kind(tree, id) == PY_AnnAssign ? PY(AnnAssign, tree, id)->annotation : 0;
    unsigned role = is_exports(c, ir_slots(tree, id)[0])         ? EXPORTS
                    : last_word(tree, annotation) == T_TypeAlias ? TYPES
                                                                 : TEXT;
    IR_EACH_CHILD (child, tree, id)
        ir_scope_schedule_one(c, child, c->scope, child == annotation ? TYPES : role);
}

/* For `eval` and its like, whose second argument is the names that they are to see. */
static bool is_given_globals(IrTree *tree, const PyCall *call) {
    IrId second = ir_next(tree, call->args);
    unsigned kind = ir_kind(tree, second);
    return second && kind != PY_keyword && kind != PY_Starred && kind != PY_Constant;
}

static void visit_call(IrCollector *c, IrId id) {
    IrTree *tree = c->tree;
    const PyCall *call = PY(Call, tree, id);
    PyWord callee = last_word(tree, call->func);
    bool names_exports = ir_kind(tree, call->func) == PY_Attribute &&
                         is_exports(c, PY(Attribute, tree, call->func)->value);
    if (callee && ir_kind(tree, call->func) == PY_Name && !is_given_globals(tree, call)) {
        IrCollector outermost = {tree, c->scopes, module_scope(c)};
        if (call->args ? callee == T_EVAL || callee == T_EXEC
                       : callee == T_LOCALS || callee == T_VARS)
            ir_scope_expose(c, id);
        else if (callee == T_GLOBALS) ir_scope_expose(&outermost, id);
    }
    ir_scope_schedule_one(c, call->func, c->scope, TEXT);
    IR_EACH (item, tree, call->args) {
        bool is_type = callee == (item == call->args ? T_CAST : T_TypeVar);
        ir_scope_schedule_one(c, item, c->scope, names_exports ? EXPORTS : is_type ? TYPES : TEXT);
        if (ir_kind(tree, item) != PY_keyword) continue;
        /* The first argument may be who gets it, as in `partial(f, size=2)`. */
        IrAtom keyword = PY(keyword, tree, item)->arg, first = last_name(tree, call->args);
        note_mention(c, item, last_name(tree, call->func), keyword);
        if (first) note_mention(c, item, first, keyword);
    }
}

/* Scopes. */

/* The first iterable is evaluated outside. */
static void visit_comprehension(IrCollector *c, IrId id) {
    IrScopeId inner = ir_scope_open(c, id, c->scope, COMPREHENSION, 0);
    IR_EACH_CHILD (child, c->tree, id) {
        if (ir_kind(c->tree, child) != PY_comprehension || ir_prev(c->tree, child)) {
            ir_scope_schedule_one(c, child, inner, TEXT);
            continue;
        }
        IR_EACH_CHILD (part, c->tree, child)
            ir_scope_schedule_one(
                c, part, PY_IS_AT(c->tree, part, comprehension, iter) ? c->scope : inner, TEXT);
    }
}

static IrScopeId open_type_parameters(IrCollector *c, IrId id, IrId parameters) {
    if (!parameters) return c->scope;
    IrScopeId scope = ir_scope_open(c, id, c->scope, TYPE_PARAMETERS, IR_SCOPE_EARLY);
    ir_scope_schedule(c, parameters, scope, TEXT);
    return scope;
}

static void open_class(IrCollector *c, IrId id) {
    const PyClassDef *node = PY(ClassDef, c->tree, id);
    IrScopeId outer = open_type_parameters(c, id, node->type_params);
    if (node->type_params) ir_scope_schedule(c, node->bases, outer, TEXT);
    ir_scope_schedule(c, node->body, ir_scope_open(c, id, outer, CLASS, IR_SCOPE_OPAQUE), TEXT);
}

static void open_function(IrCollector *c, IrId id) {
    const IrTree *tree = c->tree;
    const PyFunctionDef *node = PY(FunctionDef, tree, id);
    bool is_lambda = ir_kind(tree, id) == PY_Lambda;
    IrScopeId outer = open_type_parameters(c, id, is_lambda ? 0 : node->type_params);
    IrScopeId annotations = ir_scope_open(c, id, outer, ANNOTATIONS, IR_SCOPE_EARLY);
    c->scope = ir_scope_open(c, id, outer, FUNCTION, 0);
    IR_EACH_CHILD (item, tree, py_parameters_of(tree, id)) {
        if (ir_kind(tree, item) != PY_arg) continue;
        declare(c, item, 0, PARAMETER);
        schedule_children(c, item, annotations, TYPES);
    }
    if (!is_lambda) ir_scope_schedule(c, node->returns, annotations, TYPES);
    ir_scope_schedule(c, is_lambda ? PY(Lambda, tree, id)->body : node->body, c->scope, TEXT);
}

static void open_scope(IrCollector *c, IrId id) {
    if (py_is(c->tree, id, PY_FUNCTION)) open_function(c, id);
    else if (ir_kind(c->tree, id) == PY_ClassDef) open_class(c, id);
    else schedule_children(c, id, ir_scope_open(c, id, c->scope, MODULE, 0), TEXT);
}

/* Parts of a function or class are evaluated where it stands. */
static void visit_definition(IrCollector *c, IrId id) {
    const IrTree *tree = c->tree;
    const PyClassDef *definition = PY(ClassDef, tree, id);
    bool is_class = ir_kind(tree, id) == PY_ClassDef;
    if (ir_kind(tree, id) != PY_Lambda) {
        declare(c, id, 0, is_class ? CLASS_NAME : FUNCTION_NAME);
        ir_scope_schedule(c, definition->decorator_list, c->scope, TEXT);
    }
    if (is_class && !definition->type_params)
        ir_scope_schedule(c, definition->bases, c->scope, TEXT);
    for (IrId item = is_class ? 0 : ir_first_child(tree, py_parameters_of(tree, id)); item;
         item = ir_next(tree, item))
        if (ir_kind(tree, item) != PY_arg) ir_scope_schedule_one(c, item, c->scope, TEXT);
    open_scope(c, id);
}

static bool visit(IrCollector *c, IrId id, unsigned role) {
    IrTree *tree = c->tree;
    switch (ir_kind(tree, id)) {
    case PY_Name: visit_name(c, id); return true;
    case PY_alias: visit_alias(c, id); return true;
    case PY_Constant: visit_string(c, id, role); return true;
    case PY_Call: visit_call(c, id); return true;
    case PY_Subscript: visit_subscript(c, PY(Subscript, tree, id), role); return true;
    case PY_Global: forward_names(c, id, module_scope(c)); return true;
    case PY_Nonlocal: forward_names(c, id, ir_scope(c->scopes, c->scope)->parent); return true;
    case PY_Assign:
    case PY_AugAssign:
    case PY_AnnAssign: visit_assignment(c, id); return true;
    case PY_Tuple:
    case PY_List:
    case PY_BinOp:
    case PY_keyword: schedule_children(c, id, c->scope, role); return true;
    case PY_ListComp:
    case PY_SetComp:
    case PY_DictComp:
    case PY_GeneratorExp: visit_comprehension(c, id); return true;
    case PY_FunctionDef:
    case PY_AsyncFunctionDef:
    case PY_Lambda:
    case PY_ClassDef: visit_definition(c, id); return true;
    case PY_TypeAlias:
        ir_scope_schedule_one(c, PY(TypeAlias, tree, id)->name, c->scope, TEXT);
        ir_scope_schedule_one(c, PY(TypeAlias, tree, id)->value,
                              open_type_parameters(c, id, PY(TypeAlias, tree, id)->type_params),
                              TYPES);
        return true;
    case PY_Attribute: note_mention(c, id, ATTRIBUTE, PY(Attribute, tree, id)->attr); return false;
    case PY_MatchClass:
        IR_EACH_CHILD (child, tree, id)
            if (ir_kind(tree, child) == IR_SCALAR)
                note_mention(c, id, ATTRIBUTE, ir_slots(tree, child)[0]);
        return false;
    case PY_ExceptHandler: declare(c, id, PY_FIELD(ExceptHandler, name), VARIABLE); return false;
    case PY_MatchAs: declare(c, id, PY_FIELD(MatchAs, name), VARIABLE); return false;
    case PY_MatchStar: declare(c, id, PY_FIELD(MatchStar, name), VARIABLE); return false;
    case PY_MatchMapping: declare(c, id, PY_FIELD(MatchMapping, rest), VARIABLE); return false;
    default: declare(c, id, 0, TYPE_PARAMETER); return false;
    }
}

static bool may_pass_role(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    return kind == PY_Tuple || kind == PY_List || kind == PY_BinOp || kind == PY_Subscript ||
           kind == PY_Constant;
}

static bool stands_alone(const IrCollector *c, IrId parent, const IrField *field, IrId child) {
    IrId outer = ir_parent(c->tree, parent);
    switch (ir_kind(c->tree, parent)) {
    case PY_Call:
        return field->kind == IR_LIST && ir_kind(c->tree, child) != PY_keyword &&
               (ir_prev(c->tree, child) ||
                ir_kind(c->tree, ir_last(c->tree, PY(Call, c->tree, parent)->args)) !=
                    PY_keyword) &&
               !may_pass_role(c->tree, child) &&
               !last_word(c->tree, PY(Call, c->tree, parent)->func);
    case PY_Tuple:
    case PY_List:
    case PY_BinOp:
        return !may_pass_role(c->tree, child) || (ir_kind(c->tree, outer) == PY_Assign &&
                                                  !is_exports(c, ir_slots(c->tree, outer)[0]));
    default: return field->categories & PY_STATEMENT;
    }
}

static const bool visited[PY_KIND_COUNT] = {[PY_Name] = true,          [PY_alias] = true,
                                            [PY_Constant] = true,      [PY_Call] = true,
                                            [PY_Subscript] = true,     [PY_Global] = true,
                                            [PY_Nonlocal] = true,      [PY_Assign] = true,
                                            [PY_AugAssign] = true,     [PY_AnnAssign] = true,
                                            [PY_Tuple] = true,         [PY_List] = true,
                                            [PY_BinOp] = true,         [PY_keyword] = true,
                                            [PY_ListComp] = true,      [PY_SetComp] = true,
                                            [PY_DictComp] = true,      [PY_GeneratorExp] = true,
                                            [PY_FunctionDef] = true,   [PY_AsyncFunctionDef] = true,
                                            [PY_Lambda] = true,        [PY_ClassDef] = true,
                                            [PY_TypeAlias] = true,     [PY_Attribute] = true,
                                            [PY_ExceptHandler] = true, [PY_MatchAs] = true,
                                            [PY_MatchStar] = true,     [PY_MatchMapping] = true,
                                            [PY_TypeVar] = true,       [PY_ParamSpec] = true,
                                            [PY_TypeVarTuple] = true,  [PY_MatchClass] = true};

const IrScopeRules py_scope_rules = {.scope_kinds = scope_kinds,
                                     .binding_kinds = binding_kinds,
                                     .open = open_scope,
                                     .visited = visited,
                                     .visit = visit,
                                     .stands_alone = stands_alone,
                                     .check_name = py_check_rename,
                                     .before_rename = py_before_rename,
                                     .find_doubt = py_find_doubt,
                                     .builtins = py_builtins,
                                     .rereads_renamed = true};
