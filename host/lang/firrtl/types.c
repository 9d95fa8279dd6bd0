/* The types and flows of expressions. A node's type is that of its value, which may name another
 * node, and so on without limit: so there is a stack of frames here, and no recursion. */
#include "lang/firrtl/typing.h"

/* What is remembered. */

static void consult(FirTyper *t, IrId declaration, IrAtom name) {
    ir_map_set(&t->consulted, ir_pair(name, 0), true);
    if (declaration) ir_map_set(&t->consulted, declaration, true);
}

IrId fir_consult(FirTyper *t, IrId from, IrAtom name, unsigned spaces) {
    IrId declaration = fir_look_up(t->scopes, from, name, spaces);
    consult(t, declaration, name);
    return declaration;
}

static void remember(FirTyper *t, IrId declaration, FirType type) {
    uint32_t number = ir_map_get(&t->known_at, declaration);
    if (number) {
        t->known.items[number - 1] = type;
        return;
    }
    ir_vec_push(&t->known, type);
    ir_map_set(&t->known_at, declaration, t->known.count);
}

static void forget_all(FirTyper *t) {
    ir_map_free(&t->known_at);
    ir_map_free(&t->consulted);
    t->known.count = 0;
}

static void free_typer(void *data) {
    FirTyper *t = data;
    forget_all(t);
    ir_map_free(&t->field_hints);
    ir_vec_free(&t->known);
    ir_vec_free(&t->frames);
    ir_vec_free(&t->operands);
    free(t);
}

/* One node's type, from those of its operands. */

/* The expression whose type a declaration takes, or 0. */
static IrId defining_expression(const IrTree *tree, IrId id) {
    IrId parent = ir_parent(tree, id), value;
    switch (ir_kind(tree, id)) {
    case FIR_DefNode: return FIR(DefNode, tree, id)->value;
    case FIR_CDefMPort: return FIR(CDefMPort, tree, id)->mem;
    case FIR_MatchCase: return parent ? FIR(Match, tree, parent)->expr : 0;
    case FIR_ContractResult:
        value = parent ? FIR(Contract, tree, parent)->values : 0;
        while ((id = ir_prev(tree, id))) value = ir_next(tree, value);
        return value;
    default: return 0;
    }
}

static FirType element_type(FirTyper *t, FirType vector) {
    return vector.kind == FIR_VectorType
               ? fir_read_type(t, FIR(VectorType, t->tree, vector.node)->tpe)
               : FIR_NO_TYPE;
}

static FirType variant_type(FirTyper *t, FirType type, IrAtom name) {
    IR_EACH (item, t->tree,
             type.kind == FIR_EnumType ? FIR(EnumType, t->tree, type.node)->variants : 0) {
        const FirVariant *variant = FIR(Variant, t->tree, ir_real(t->tree, item));
        if (variant->name == name)
            return variant->tpe ? fir_read_type(t, variant->tpe) : (FirType){FIR_UIntType, 0, 0};
    }
    return FIR_NO_TYPE;
}

/* A part of a probe is a probe of that part. */
static FirType selection_type(FirTyper *t, IrId id, FirType whole) {
    bool is_probe = whole.kind == FIR_ProbeType || whole.kind == FIR_RWProbeType, flipped;
    FirType inner =
        is_probe ? fir_read_type(t, FIR(ProbeType, t->tree, whole.node)->underlying) : whole;
    FirType part = ir_kind(t->tree, id) == FIR_SubField
                       ? fir_field_type(t, inner, fir_name(t->tree, id), &flipped)
                       : element_type(t, inner);
    if (!is_probe) return part;
    part = fir_type_around(t, id, whole.kind, part, 0);
    FIR(ProbeType, t->tree, part.node)->color = FIR(ProbeType, t->tree, whole.node)->color;
    return part;
}

static FirType plain(FirKind kind) { return (FirType){kind, FIR_UNKNOWN_WIDTH, 0}; }

static FirType instance_type(FirTyper *t, IrId id) {
    IrAtom name = FIR(DefInstance, t->tree, id)->module;
    if (ir_kind(t->tree, id) == FIR_DefObject) {
        IrId type = fir_draft(t->tree, id, FIR_ClassPropertyType);
        FIR(ClassPropertyType, t->tree, type)->name = name;
        return fir_read_type(t, type);
    }
    IrId module = fir_consult(t, t->circuit, name, FIR_MODULES);
    return module ? (FirType){FIR_BundleType, FIR_UNKNOWN_WIDTH, module} : FIR_NO_TYPE;
}

/* The type that a node has as one of its children. */
static FirType declared_type(FirTyper *t, IrId id) {
    const IrType *type = ir_type(t->tree, id);
    if (ir_kind(t->tree, id) >= FIR_UIntType && ir_kind(t->tree, id) <= FIR_UnknownType &&
        ir_kind(t->tree, id) != FIR_Field && ir_kind(t->tree, id) != FIR_Variant)
        return fir_read_type(t, id);
    const IrField *field = ir_type_field(type, ir_text("tpe"));
    return field ? fir_read_type(t, ir_slots(t->tree, id)[field->index]) : FIR_NO_TYPE;
}

static FirType type_from(FirTyper *t, IrId id, const FirType *operands, uint32_t count) {
    IrTree *tree = t->tree;
    FirType first = count ? operands[0] : FIR_NO_TYPE;
    FirWord op;
    switch (ir_kind(tree, id)) {
    case FIR_Reference:
    case FIR_DefNode:
    case FIR_ContractResult: return first;
    case FIR_SubField:
    case FIR_SubIndex:
    case FIR_SubAccess: return selection_type(t, id, first);
    case FIR_UIntLiteral:
    case FIR_SIntLiteral: return fir_literal_type(tree, id);
    case FIR_DoPrim: return fir_operation_type(tree, id, operands, count, t->version);
    case FIR_Mux: return fir_merge_types(t, id, operands[1], operands[2]);
    case FIR_ValidIf: return operands[1];
    case FIR_ProbeExpr: return fir_type_around(t, id, FIR_ProbeType, first, 0);
    case FIR_RWProbeExpr: return fir_type_around(t, id, FIR_RWProbeType, first, 0);
    case FIR_ProbeRead:
        if (first.kind != FIR_ProbeType && first.kind != FIR_RWProbeType) return FIR_NO_TYPE;
        return fir_read_type(t, FIR(ProbeType, tree, first.node)->underlying);
    case FIR_IntegerPropertyLiteral: return plain(FIR_IntegerPropertyType);
    case FIR_DoublePropertyLiteral: return plain(FIR_DoublePropertyType);
    case FIR_StringPropertyLiteral: return plain(FIR_StringPropertyType);
    case FIR_BooleanPropertyLiteral: return plain(FIR_BooleanPropertyType);
    case FIR_PathPropertyLiteral: return plain(FIR_PathPropertyType);
    case FIR_SequencePropertyValue:
        return fir_type_around(t, id, FIR_SequencePropertyType, declared_type(t, id), 0);
    case FIR_PropExpr:
        op = fir_word(tree, id, FIR(PropExpr, tree, id)->op);
        return op == W_prop_eq ? plain(FIR_BooleanPropertyType) : first;
    case FIR_DefInstance:
    case FIR_DefInstanceChoice:
    case FIR_DefObject: return instance_type(t, id);
    case FIR_DefMemory: return fir_memory_type(t, id);
    case FIR_CDefMemory:
        return fir_type_around(t, id, FIR_VectorType, declared_type(t, id),
                               FIR(CDefMemory, tree, id)->size);
    case FIR_CDefMPort: return element_type(t, first);
    case FIR_MatchCase: return variant_type(t, first, FIR(MatchCase, tree, id)->variant);
    default: return declared_type(t, id);
    }
}

/* The stack. */

static bool is_expression(const IrTree *tree, IrId id) {
    const IrType *type = ir_type(tree, id);
    return type->categories & type->schema->expression;
}

static IrId next_expression(const IrTree *tree, IrId child) {
    while (child && !is_expression(tree, ir_real(tree, child))) child = ir_next_child(tree, child);
    return child;
}

static void open_frame(FirTyper *t, IrId id) {
    IrTree *tree = t->tree;
    IrId operand;
    if (ir_kind(tree, id) == FIR_Reference) {
        operand = fir_declaration_of(tree, t->scopes, id);
        consult(t, operand, fir_name(tree, id));
    } else if (is_expression(tree, id)) {
        operand = next_expression(tree, ir_first_child(tree, id));
    } else {
        operand = defining_expression(tree, id);
    }
    ir_vec_push(&t->frames, (FirTypeFrame){id, operand, t->operands.count});
}

/* An attached declaration is unknown while it is open, which ends a cycle of nodes. */
static void push(FirTyper *t, IrId id) {
    bool is_kept = fir_declares_component(t->tree, id) && ir_use_of(t->scopes, id);
    uint32_t number = is_kept ? ir_map_get(&t->known_at, id) : 0;
    if (number) {
        ir_vec_push(&t->operands, t->known.items[number - 1]);
        return;
    }
    if (is_kept) remember(t, id, FIR_NO_TYPE);
    if (is_kept) consult(t, id, fir_name(t->tree, id));
    open_frame(t, id);
}

static FirType run(FirTyper *t) {
    const IrTree *tree = t->tree;
    while (t->frames.count) {
        FirTypeFrame *frame = &ir_vec_last(&t->frames);
        IrId id = frame->node, operand = frame->operand;
        if (operand) {
            bool has_more = is_expression(tree, id) && ir_kind(tree, id) != FIR_Reference &&
                            !fir_is_selection(tree, id);
            frame->operand = has_more ? next_expression(tree, ir_next_child(tree, operand)) : 0;
            push(t, ir_real(tree, operand));
            continue;
        }
        uint32_t first = ir_vec_pop(&t->frames).first_type, count = t->operands.count - first;
        FirType type = type_from(t, id, count ? t->operands.items + first : nullptr, count);
        t->operands.count = first;
        ir_vec_push(&t->operands, type);
        if (!is_expression(tree, id) && ir_map_get(&t->known_at, id)) remember(t, id, type);
    }
    return ir_vec_pop(&t->operands);
}

/* Keeping up with edits. */

static bool is_named_thing(const IrTree *tree, IrId id) {
    return fir_declares_component(tree, id) || fir_is_module(tree, id) ||
           ir_kind(tree, id) == FIR_DefTypeAlias;
}

static bool is_consulted(const FirTyper *t, IrId id) {
    return is_named_thing(t->tree, id) &&
           (ir_map_get(&t->consulted, id) ||
            ir_map_get(&t->consulted, ir_pair(fir_name(t->tree, id), 0)));
}

static bool holds_consulted(const FirTyper *t, IrId root) {
    for (IrId id = root; id; id = ir_following(t->tree, root, id, !is_expression(t->tree, id)))
        if (is_consulted(t, id)) return true;
    return false;
}

/* Whether what is remembered still holds. An edit of a node's value seldom changes its type. */
static bool survives(FirTyper *t, IrChange change) {
    const IrTree *tree = t->tree;
    if (ir_language_of(tree, change.parent) != &ir_firrtl) return true;
    if (holds_consulted(t, change.added ? change.added : change.removed)) return false;
    IrId owner = change.parent;
    while (owner && !ir_is_statement(tree, owner) && !is_named_thing(tree, owner))
        owner = ir_parent(tree, owner);
    FirKind kind = ir_kind(tree, owner);
    if (!owner || kind == FIR_Match || kind == FIR_Contract) return false;
    if (!is_consulted(t, owner)) return true;
    uint32_t number = ir_map_get(&t->known_at, owner);
    bool is_renamed = owner == change.parent && !change.added && !change.removed;
    if (kind != FIR_DefNode || is_renamed) return false;
    if (!number) return true;
    FirType before = t->known.items[number - 1];
    open_frame(t, owner);
    FirType now = run(t);
    return now.kind == before.kind && now.width == before.width &&
           (fir_is_integer(now) || now.node == before.node);
}

static FirTyper *typer_for(IrTree *tree, IrId id) {
    uint64_t key = ir_key(IR_KEY_LANGUAGE, FIR_KEY_TYPES, 0);
    FirTyper *t = ir_tree_attachment(tree, key);
    if (!t) ir_tree_attach(tree, (IrAttachment){key, t = ir_alloc(sizeof *t), free_typer});
    t->tree = tree;
    t->scopes = fir_scopes(tree, id);
    IrScopeId scope = ir_scope_of(t->scopes, id);
    IrId circuit = fir_circuit_of(tree, scope ? ir_scope(t->scopes, scope)->node : 0);
    if (circuit != t->circuit) forget_all(t);
    if (circuit != t->circuit || t->changes != tree->changes.count || !circuit)
        t->version = fir_version_of(tree, circuit);
    t->circuit = circuit;
    for (; t->changes < tree->changes.count && t->known.count; t->changes++)
        if (!survives(t, tree->changes.items[t->changes])) forget_all(t);
    t->changes = tree->changes.count;
    return t;
}

FirType fir_type_of(IrTree *tree, IrId id) {
    FirTyper *t = typer_for(tree, id);
    push(t, id);
    return run(t);
}

IrId fir_type_node(IrTree *tree, IrId from, FirType type) {
    bool is_declared =
        type.node && !fir_is_module(tree, type.node) && !ir_has(tree, type.node, IR_DRAFT);
    return is_declared ? type.node : fir_build_type(typer_for(tree, from), from, type);
}

bool fir_is_passive(IrTree *tree, IrId from, FirType type) {
    return fir_has_no_flip(typer_for(tree, from), type);
}

/* Flow. */

static FirFlow declared_flow(const IrTree *tree, IrId declaration) {
    FirWord direction;
    switch (ir_kind(tree, declaration)) {
    case IR_FREED: return FIR_UNKNOWN_FLOW;
    case FIR_DefWire:
    case FIR_DefRegister: return FIR_DUPLEX;
    case FIR_Port:
        return ir_kind(tree, FIR(Port, tree, declaration)->direction) == FIR_Input ? FIR_SOURCE
                                                                                   : FIR_DUPLEX;
    case FIR_CDefMPort:
        direction = fir_word(tree, declaration, FIR(CDefMPort, tree, declaration)->direction);
        return direction == W_read ? FIR_SOURCE : direction == W_write ? FIR_SINK : FIR_DUPLEX;
    default: return FIR_SOURCE;
    }
}

FirFlow fir_flow_of(IrTree *tree, IrId expression) {
    IrIds selections = {};
    for (; fir_is_selection(tree, expression);
         expression = ir_real(tree, ir_first_child(tree, expression)))
        ir_vec_push(&selections, expression);
    FirType type = fir_type_of(tree, expression);
    FirTyper *t = typer_for(tree, expression);
    FirFlow flow = ir_kind(tree, expression) == FIR_Reference
                       ? declared_flow(tree, fir_declaration_of(tree, t->scopes, expression))
                       : FIR_SOURCE;
    while (selections.count) {
        IrId id = ir_vec_pop(&selections);
        bool flipped = false;
        if (ir_kind(tree, id) == FIR_SubField)
            fir_field_type(t, type, fir_name(tree, id), &flipped);
        type = selection_type(t, id, type);
        if (type.kind == FIR_UnknownType) flow = FIR_UNKNOWN_FLOW;
        if (flipped && flow <= FIR_SINK) flow = flow == FIR_SINK ? FIR_SOURCE : FIR_SINK;
    }
    ir_vec_free(&selections);
    return flow;
}
