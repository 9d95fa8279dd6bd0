/* FIRRTL's names. The specification gives a module one namespace, however deep in its body a name
 * is declared, so a module is one scope. */
#include "analysis/scope_rules.h"
#include "lang/firrtl/analysis.h"

enum { CIRCUIT_SCOPE, MODULE_SCOPE };

typedef enum {
    NONE,
    PORT,
    WIRE,
    REGISTER,
    NODE,
    INSTANCE,
    MEMORY,
    MEMORY_PORT,
    OBJECT,
    DOMAIN,
    COMMAND,
    MODULE,
    ALIAS
} Kind;

static const char *const scope_kinds[] = {"circuit", "module"};
static const char *const binding_kinds[] = {"",         "port",   "wire",  "register", "node",
                                            "instance", "memory", "mport", "object",   "domain",
                                            "command",  "module", "type"};

/* clang-format off */
#define COMPONENTS(X) \
    X(Port, PORT) X(DefWire, WIRE) X(DefRegister, REGISTER) X(DefNode, NODE) X(MatchCase, NODE) \
    X(ContractResult, NODE) X(DefInstance, INSTANCE) X(DefInstanceChoice, INSTANCE) \
    X(DefMemory, MEMORY) X(CDefMemory, MEMORY) X(CDefMPort, MEMORY_PORT) X(DefObject, OBJECT) \
    X(DefDomain, DOMAIN) X(Stop, COMMAND) X(Print, COMMAND) X(Fprint, COMMAND) X(Flush, COMMAND) \
    X(Verification, COMMAND)
/* clang-format on */
#define AS_KIND(type, kind) [FIR_##type] = (kind),
#define AS_VISITED(type, kind) [FIR_##type] = true,

static const uint8_t component_kinds[FIR_KIND_COUNT] = {COMPONENTS(AS_KIND)};

static const bool visited[FIR_KIND_COUNT] = {[FIR_Reference] = true,
                                             [FIR_AliasType] = true,
                                             [FIR_ClassPropertyType] = true,
                                             [FIR_InstanceChoice] = true,
                                             [FIR_FormalTest] = true,
                                             [FIR_DefTypeAlias] = true,
                                             [FIR_PathPropertyLiteral] = true,
                                             [FIR_Module... FIR_ExtClass] = true,
                                             COMPONENTS(AS_VISITED)};

bool fir_declares_component(const IrTree *tree, IrId id) {
    return component_kinds[ir_kind(tree, id)] && fir_name(tree, id);
}

static void use(IrCollector *c, IrId id, unsigned field, unsigned space) {
    ir_scope_use(c, (IrOccurrence){id, (uint8_t)field, IR_READS, .spaces = (uint8_t)space});
}

static void declare(IrCollector *c, IrId id, Kind kind, unsigned space) {
    ir_scope_declare(c, (IrOccurrence){id, .kind = (uint8_t)kind, .spaces = (uint8_t)space},
                     c->scope);
}

/* Whether the reference, or a part of it, is what a statement drives. */
static bool is_driven(const IrTree *tree, IrId id) {
    IrId parent = ir_parent(tree, id);
    for (; fir_is_selection(tree, parent) && !FIR_IS_AT(tree, id, SubAccess, index);
         parent = ir_parent(tree, id))
        id = parent;
    FirKind kind = ir_kind(tree, parent);
    return kind >= FIR_Connect && kind <= FIR_DomainDefine && !ir_node(tree, id)->field;
}

static bool visit(IrCollector *c, IrId id, unsigned) {
    if (fir_is_module(c->tree, id)) {
        declare(c, id, MODULE, FIR_MODULES);
        ir_scope_schedule_children(c, id, ir_scope_open(c, id, c->scope, MODULE_SCOPE, 0));
        return true;
    }
    switch (ir_kind(c->tree, id)) {
    case FIR_Reference:
        ir_scope_use(c, (IrOccurrence){id, .flags = is_driven(c->tree, id) ? IR_WRITES : IR_READS});
        return true;
    case FIR_AliasType: use(c, id, 0, FIR_ALIASES); break;
    case FIR_ClassPropertyType: use(c, id, 0, FIR_MODULES); break;
    case FIR_DefTypeAlias: declare(c, id, ALIAS, FIR_ALIASES); break;
    case FIR_PathPropertyLiteral: fir_note_path(c->tree, id); break;
    case FIR_DefInstance:
    case FIR_DefObject:
    case FIR_DefInstanceChoice:
    case FIR_InstanceChoice:
    case FIR_FormalTest: use(c, id, FIR_FIELD(DefInstance, module), FIR_MODULES); break;
    default: break;
    }
    /* Last, so that an instance stands for its own name and not for its module's. */
    if (fir_declares_component(c->tree, id))
        declare(c, id, component_kinds[ir_kind(c->tree, id)], FIR_COMPONENTS);
    return false;
}

static void open_circuit(IrCollector *c, IrId circuit) {
    c->scope = ir_scope_open(c, circuit, 0, CIRCUIT_SCOPE, 0);
    use(c, circuit, FIR_FIELD(Circuit, main), FIR_MODULES);
    ir_scope_schedule_children(c, circuit, c->scope);
}

const IrScopeRules fir_scope_rules = {
    .scope_kinds = scope_kinds,
    .binding_kinds = binding_kinds,
    .open = open_circuit,
    .visited = visited,
    .visit = visit,
    .check_name = fir_check_rename,
    .before_rename = fir_before_rename,
    .after_rename = fir_after_rename,
    .needs_file = true,
};

IrScopes *fir_scopes(IrTree *tree, IrId any) {
    IrError unused;
    return ir_scopes(tree, any, &unused);
}

IrId fir_look_up(IrScopes *scopes, IrId from, IrAtom name, unsigned spaces) {
    IrScopeId scope = from ? ir_scope_of(scopes, from) : 0;
    if (scope && spaces != FIR_COMPONENTS) scope = ir_scope(scopes, scope)->outermost;
    return scope ? ir_only_declaration(scopes, ir_scope_lookup(scopes, scope, name), spaces) : 0;
}

IrId fir_declaration_of(IrTree *tree, IrScopes *scopes, IrId reference) {
    while (fir_is_selection(tree, reference))
        reference = ir_real(tree, ir_first_child(tree, reference));
    if (ir_kind(tree, reference) != FIR_Reference) return 0;
    return ir_only_declaration(scopes, ir_binding_of(scopes, reference), FIR_COMPONENTS);
}
