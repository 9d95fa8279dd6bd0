/* TypeScript's scopes. A name means a value, a type or a namespace, by where it stands, and passes
 * by the declarations that give it no such meaning. */
#include "lang/javascript/scopes.h"

static bool is_word(const IrTree *tree, IrId name, JsTokenType word) {
    return js_word(tree, name, JS(Identifier, tree, name)->name) == word;
}

/* Uses the first name of `a` or `a.b.c`. */
static void use(IrCollector *c, IrId name, unsigned alone, unsigned qualified) {
    IrId first = ts_leftmost(c->tree, name);
    if (ir_kind(c->tree, first) != JS_Identifier) schedule(c, first, READ);
    else if (!is_word(c->tree, first, T_CONST))
        ir_scope_use(c, (IrOccurrence){first, .flags = IR_READS,
                                       .spaces = (uint8_t)(first == name ? alone : qualified)});
}

/* Whether other code knows what is declared by this very name: as a property, or as a global. */
static bool is_known_outside(const IrTree *tree, IrId name, unsigned kind) {
    if (kind == PARAMETER) {
        if (ir_kind(tree, ir_parent(tree, name)) == JS_AssignmentPattern)
            name = ir_parent(tree, name);
        return ir_kind(tree, ir_parent(tree, name)) == JS_TSParameterProperty;
    }
    if (kind == ENUM_MEMBER || kind == TYPE_PARAMETER) return kind == ENUM_MEMBER;
    IrId declaration = js_declaration_of(tree, name), outer = ir_parent(tree, declaration);
    if (kind < INTERFACE && ts_is_erased(tree, declaration)) return true;
    if (ir_kind(tree, outer) == JS_ExportNamedDeclaration)
        return ir_kind(tree, ir_parent(tree, outer)) == JS_TSModuleBlock;
    while (ir_kind(tree, outer) == JS_TSModuleBlock ||
           ir_kind(tree, outer) == JS_ExportNamedDeclaration) {
        outer = ir_parent(tree, outer);
        if (ts_is_erased(tree, outer)) return true;
        if (ir_kind(tree, outer) == JS_TSModuleDeclaration) outer = ir_parent(tree, outer);
    }
    return false;
}

static bool is_exported(const IrTree *tree, const IrOccurrence *name) {
    return name->kind != PARAMETER && name->kind != TYPE_PARAMETER &&
           js_is(tree, ir_parent(tree, js_declaration_of(tree, name->node)), JS_MODULE_DECLARATION);
}

bool ts_describe_declaration(const IrCollector *c, IrOccurrence *name) {
    static const uint8_t spaces[INITIALISED] = {
        [IMPORT] = ANY_SPACE,    [CLASS_NAME] = VALUES | TYPES,
        [ENUM_NAME] = ANY_SPACE, [NAMESPACE_NAME] = VALUES | NAMESPACES,
        [INTERFACE] = TYPES,     [ALIAS] = TYPES,
        [TYPE_PARAMETER] = TYPES};
    name->spaces = spaces[name->kind] ? spaces[name->kind] : VALUES;
    if (name->kind == TYPE_PARAMETER) name->flags |= IR_EARLY;
    if (is_known_outside(c->tree, name->node, name->kind)) name->flags |= IR_PINS;
    if (is_exported(c->tree, name)) name->flags |= IR_JOINS;
    return !is_word(c->tree, name->node, T_THIS);
}

/* Declarations that merge see each other's members, which may hide any name from further out. */
bool ts_merges(IrScopes *scopes, const IrTree *tree, IrId declaration) {
    IrIds names = {};
    unsigned count = 0;
    IrId name = ts_leftmost(tree, ir_slots(tree, declaration)[0]);
    ir_binding_nodes(scopes, ir_binding_of(scopes, name), IR_DECLARATIONS, &names);
    for (uint32_t i = 0; i < names.count; i++)
        count +=
            ir_kind(tree, js_declaration_of(tree, names.items[i])) == ir_kind(tree, declaration);
    ir_vec_free(&names);
    return count > 1;
}

void ts_schedule_decorators(IrCollector *c, IrId first) {
    if (!first) return;
    const IrScope *own = ir_scope(c->scopes, c->scope);
    IrScopeId outside = own->kind == PARAMETERS ? ir_scope(c->scopes, own->parent)->parent : 0;
    ir_scope_schedule(c, first, outside ? outside : c->scope, READ);
}

/* The children of `id` but `name`, in a scope of their own. */
static void visit_generic(IrCollector *c, IrId id, IrId name) {
    IrScopeId inner = open_inside(c, id, TYPE);
    IR_EACH_CHILD (child, c->tree, id) {
        bool is_parameter =
            ir_in_list(c->tree, child) && (ir_field_of(c->tree, child)->categories & JS_PATTERN);
        if (child != name) ir_scope_schedule_one(c, child, inner, is_parameter ? PARAMETER : READ);
    }
}

/* What `infer` declares is seen from the `extends` part and the first branch. */
static void visit_conditional(IrCollector *c, IrId id) {
    const TsTSConditionalType *type = TS(TSConditionalType, c->tree, id);
    IrScopeId inner = open_inside(c, id, TYPE);
    schedule(c, type->checkType, READ);
    ir_scope_schedule(c, type->extendsType, inner, READ);
    ir_scope_schedule(c, type->trueType, inner, READ);
    schedule(c, type->falseType, READ);
}

static void visit_infer(IrCollector *c, IrId id) {
    const TsTSTypeParameter *parameter = TS(TSTypeParameter, c->tree, ir_slots(c->tree, id)[0]);
    while (id && !JS_IS_AT(c->tree, id, TSConditionalType, extendsType))
        id = ir_parent(c->tree, id);
    IrScopeId owner = c->scope;
    while (owner && ir_scope(c->scopes, owner)->node != ir_parent(c->tree, id))
        owner = ir_scope(c->scopes, owner)->parent;
    ir_scope_schedule(c, parameter->name, owner ? owner : c->scope, TYPE_PARAMETER);
    schedule(c, parameter->constraint, READ);
}

static void visit_mapped(IrCollector *c, IrId id) {
    const TsTSMappedType *type = TS(TSMappedType, c->tree, id);
    schedule(c, type->constraint, READ);
    c->scope = open_inside(c, id, TYPE);
    schedule(c, type->key, TYPE_PARAMETER);
    schedule(c, type->nameType, READ);
    schedule(c, type->typeAnnotation, READ);
}

bool ts_visit_names(IrCollector *c, IrId id, unsigned role) {
    const IrTree *tree = c->tree;
    const uint32_t *slots = ir_slots(tree, id);
    switch (ir_kind(tree, id)) {
    case JS_TSTypeReference:
    case JS_TSClassImplements:
    case JS_TSInterfaceHeritage:
        use(c, slots[0], TYPES, NAMESPACES), schedule(c, slots[1], READ);
        break;
    case JS_TSTypeQuery: use(c, slots[0], VALUES, VALUES), schedule(c, slots[1], READ); break;
    case JS_TSImportType: schedule(c, TS(TSImportType, tree, id)->typeArguments, READ); break;
    case JS_TSNamedTupleMember: schedule(c, slots[1], READ); break;
    case JS_TSTypeParameter:
        schedule(c, slots[0], TYPE_PARAMETER), schedule(c, slots[1], READ),
            schedule(c, slots[2], READ);
        break;
    case JS_TSConditionalType: visit_conditional(c, id); break;
    case JS_TSInferType: visit_infer(c, id); break;
    case JS_TSMappedType: visit_mapped(c, id); break;
    case JS_TSMethodSignature:
        if (TS(TSMethodSignature, tree, id)->computed) schedule(c, slots[0], READ);
        visit_generic(c, id, slots[0]);
        break;
    case JS_TSFunctionType:
    case JS_TSConstructorType:
    case JS_TSCallSignatureDeclaration:
    case JS_TSConstructSignatureDeclaration:
    case JS_TSIndexSignature:
    case JS_TSEmptyBodyFunctionExpression: visit_generic(c, id, 0); break;
    case JS_TSDeclareFunction:
        schedule(c, slots[0], FUNCTION_DECLARED), visit_generic(c, id, slots[0]);
        break;
    case JS_TSInterfaceDeclaration:
        schedule(c, slots[0], INTERFACE), visit_generic(c, id, slots[0]);
        break;
    case JS_TSTypeAliasDeclaration:
        schedule(c, slots[0], ALIAS), visit_generic(c, id, slots[0]);
        break;
    case JS_TSNonNullExpression: schedule(c, slots[0], role); break;
    case JS_TSAsExpression:
    case JS_TSSatisfiesExpression:
    case JS_TSTypeAssertion: schedule(c, slots[0], role), schedule(c, slots[1], READ); break;
    case JS_TSParameterProperty:
        schedule(c, slots[0], role), ts_schedule_decorators(c, slots[1]);
        break;
    case JS_TSEnumDeclaration:
        schedule(c, slots[0], ENUM_NAME);
        ir_scope_schedule(c, slots[1], open_dynamic(c, id, ENUM), READ);
        break;
    case JS_TSEnumMember: schedule(c, slots[0], ENUM_MEMBER), schedule(c, slots[1], READ); break;
    case JS_TSModuleDeclaration:
        if (js_word(tree, id, TS(TSModuleDeclaration, tree, id)->kind) != T_GLOBAL)
            schedule(c, ts_leftmost(tree, slots[0]), NAMESPACE_NAME);
        schedule(c, slots[1], READ);
        break;
    case JS_TSImportEqualsDeclaration:
        schedule(c, slots[0], IMPORT), use(c, slots[1], ANY_SPACE, VALUES | NAMESPACES);
        break;
    case JS_TSNamespaceExportDeclaration: break;
    default: return false;
    }
    return true;
}
