/* TypeScript's scopes. A name means a value, a type or a namespace, by where it stands, and passes
 * by the declarations that give it no such meaning. */
#include "lang/javascript/scopes.h"

static IrId leftmost(const IrTree *tree, IrId name) {
    while (ir_kind(tree, name) == JS_TSQualifiedName || ir_kind(tree, name) == JS_MemberExpression)
        name = ir_slots(tree, name)[0];
    return name;
}

static bool is_word(const IrTree *tree, IrId name, JsTokenType word) {
    return js_word(tree, name, JS(Identifier, tree, name)->name) == word;
}

/* Uses the first name of `a` or `a.b.c`. */
static void use(IrCollector *c, IrId name, unsigned alone, unsigned qualified) {
    IrId first = leftmost(c->tree, name);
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
    if (ir_kind(tree, outer) == JS_ExportNamedDeclaration)
        return ir_kind(tree, ir_parent(tree, outer)) == JS_TSModuleBlock;
    if (kind < INTERFACE && ts_is_erased(tree, declaration)) return true;
    while (ir_kind(tree, outer) == JS_TSModuleBlock ||
           ir_kind(tree, outer) == JS_ExportNamedDeclaration) {
        outer = ir_parent(tree, outer);
        if (ts_is_erased(tree, outer)) return true;
        if (ir_kind(tree, outer) == JS_TSModuleDeclaration) outer = ir_parent(tree, outer);
    }
    return false;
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
    return !is_word(c->tree, name->node, T_THIS);
}

static bool declares(const IrTree *tree, IrId statement, IrAtom name) {
    bool has_several = ir_kind(tree, statement) == JS_VariableDeclaration;
    IR_EACH (each, tree,
             js_is(tree, statement, JS_DECLARATION) ? ir_slots(tree, statement)[0] : 0) {
        IrId id = leftmost(tree, has_several ? ir_slots(tree, each)[0] : each);
        if (ir_kind(tree, id) == JS_Identifier && JS(Identifier, tree, id)->name == name)
            return true;
    }
    return false;
}

bool ts_is_exported_again(const IrTree *tree, IrId export, IrId name, bool *is_type) {
    *is_type = true;
    IR_EACH (each, tree, ir_first_child(tree, ir_parent(tree, export))) {
        IrId inner =
            ir_kind(tree, each) == JS_ExportNamedDeclaration ? ir_slots(tree, each)[0] : each;
        if (!declares(tree, inner, JS(Identifier, tree, name)->name)) continue;
        *is_type &= ir_kind(tree, inner) == JS_TSInterfaceDeclaration ||
                    ir_kind(tree, inner) == JS_TSTypeAliasDeclaration;
        if (each != export && inner != each) return !(*is_type = false);
    }
    return false;
}

static bool is_named(const IrTree *tree, IrId id, IrAtom name) {
    return ir_kind(tree, id) == JS_Identifier && JS(Identifier, tree, id)->name == name;
}

static bool exports(const IrTree *tree, IrId statement, IrAtom name) {
    IrId first = ir_slots(tree, statement)[0];
    if (!js_is(tree, statement, JS_MODULE_DECLARATION)) return false;
    if (ir_kind(tree, statement) != JS_ExportNamedDeclaration) return is_named(tree, first, name);
    const JsExportNamedDeclaration *list = JS(ExportNamedDeclaration, tree, statement);
    IR_EACH (each, tree, list->source ? 0 : list->specifiers)
        if (is_named(tree, JS(ExportSpecifier, tree, each)->local, name)) return true;
    return declares(tree, first, name);
}

/* An export stands for all that its name means, and so joins a type to the value beside it. */
bool ts_stands_apart(const IrTree *tree, IrId name) {
    IrId declaration = ir_parent(tree, name), list = ir_parent(tree, declaration);
    if (!js_is(tree, declaration, JS_DECLARATION) || !list) return true;
    if (js_is(tree, list, JS_MODULE_DECLARATION)) return false;
    IR_EACH_CHILD (each, tree, list)
        if (exports(tree, each, JS(Identifier, tree, name)->name)) return false;
    return true;
}

/* Declarations that merge see each other's members, which may hide any name from further out. */
unsigned ts_scope_options(const IrTree *tree, IrId declaration) {
    IrId name = leftmost(tree, ir_slots(tree, declaration)[0]), list = ir_parent(tree, declaration);
    if (ir_kind(tree, list) == JS_ExportNamedDeclaration) list = ir_parent(tree, list);
    if (!list || ir_kind(tree, name) != JS_Identifier) return 0;
    IR_EACH_CHILD (each, tree, list) {
        IrId other =
            ir_kind(tree, each) == JS_ExportNamedDeclaration ? ir_slots(tree, each)[0] : each;
        if (other != declaration && ir_kind(tree, other) == ir_kind(tree, declaration) &&
            declares(tree, other, JS(Identifier, tree, name)->name))
            return IR_SCOPE_DYNAMIC;
    }
    return 0;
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
    case JS_TSTypeAssertion:
    case JS_TSParameterProperty: schedule(c, slots[0], role), schedule(c, slots[1], READ); break;
    case JS_TSEnumDeclaration:
        schedule(c, slots[0], ENUM_NAME);
        ir_scope_schedule(c, slots[1],
                          ir_scope_open(c, id, c->scope, ENUM, ts_scope_options(tree, id)), READ);
        break;
    case JS_TSEnumMember: schedule(c, slots[0], ENUM_MEMBER), schedule(c, slots[1], READ); break;
    case JS_TSModuleDeclaration:
        if (js_word(tree, id, TS(TSModuleDeclaration, tree, id)->kind) != T_GLOBAL)
            schedule(c, leftmost(tree, slots[0]), NAMESPACE_NAME);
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
