/* JavaScript's scopes (ECMA-262, 8.2 and 9.1), for analysis/scope_rules.h. */
#include "lang/javascript/scopes.h"
#include "base/scan.h"

static const char *const scope_kinds[] = {"program",       "namespace", "function", "parameters",
                                          "function-name", "class",     "block",    "catch",
                                          "with",          "enum",      "type"};

static const char *const binding_kinds[] = {
    [PARAMETER] = "parameter",
    [CAUGHT] = "catch",
    [IMPORT] = "import",
    [CLASS_NAME] = "class",
    [CONST] = "const",
    [USING] = "using",
    [LET] = "let",
    [FUNCTION_DECLARED] = "function",
    [VAR] = "var",
    [ENUM_NAME] = "enum",
    [ENUM_MEMBER] = "enum-member",
    [NAMESPACE_NAME] = "namespace",
    [INTERFACE] = "interface",
    [ALIAS] = "type",
    [TYPE_PARAMETER] = "type-parameter",
};

static bool catches(const IrCollector *c, const IrScope *scope, IrAtom name) {
    IrId param = scope->kind == CATCH ? JS(CatchClause, c->tree, scope->node)->param : 0;
    return ir_kind(c->tree, param) == JS_Identifier && JS(Identifier, c->tree, param)->name == name;
}

/* `var` and a plain function belong to the nearest function, or to the program. */
static IrScopeId hoisted_scope(IrCollector *c, IrOccurrence *name) {
    IrScopeId id = c->scope;
    for (const IrScope *scope; (scope = ir_scope(c->scopes, id))->kind > FUNCTION;
         id = scope->parent) {
        /* In `catch (e) { var e = 1; }` the one name is two variables (B.3.4). */
        if (!catches(c, scope, JS(Identifier, c->tree, name->node)->name)) continue;
        ir_scope_use(c, (IrOccurrence){name->node, .flags = IR_PINS});
        name->flags |= IR_PINS;
    }
    return id;
}

static bool is_directive(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) == JS_ExpressionStatement &&
           JS(ExpressionStatement, tree, id)->directive;
}

enum { STRICT = IR_SCOPE_OWN };

/* STRICT, if the program or function makes itself so. */
static unsigned strictness_of(const IrTree *tree, IrId body) {
    unsigned kind = ir_kind(tree, body);
    if (kind == JS_Program && js_word(tree, body, JS(Program, tree, body)->sourceType) == T_MODULE)
        return STRICT;
    IR_EACH (id, tree,
             kind == JS_Program || kind == JS_BlockStatement ? ir_slots(tree, body)[0] : 0) {
        if (!is_directive(tree, id)) break;
        if (ir_text_is(ir_atom_text(tree, JS(ExpressionStatement, tree, id)->directive),
                       "use strict"))
            return STRICT;
    }
    return 0;
}

static bool is_strict(const IrCollector *c) {
    for (const IrScope *scope = ir_scope(c->scopes, c->scope); scope->node;
         scope = ir_scope(c->scopes, scope->parent))
        if (scope->kind == CLASS || (scope->options & STRICT)) return true;
    return false;
}

/* In sloppy code, a function in a block also sets a variable of its name around it, unless a block
 * between them declares that name (B.3.2). */
static void pin_block_function(IrCollector *c, IrOccurrence *name) {
    IrScopeId own = c->scope;
    if (ir_scope(c->scopes, own)->kind <= FUNCTION || is_strict(c)) return;
    IrScopeId hoisted = hoisted_scope(c, name);
    c->scope = ir_scope(c->scopes, own)->parent;
    if (c->scope != hoisted) ir_scope_use(c, (IrOccurrence){name->node, .flags = IR_PINS});
    c->scope = hoisted;
    ir_scope_use(c, (IrOccurrence){name->node, .flags = IR_PINS});
    c->scope = own;
    name->flags |= IR_PINS;
}

static inline void declare(IrCollector *c, IrOccurrence name, IrScopeId hoisted) {
    const IrScope *scope = ir_scope(c->scopes, c->scope);
    ir_scope_declare(c, name,
                     hoisted                     ? hoisted
                     : scope->kind == PARAMETERS ? scope->parent
                                                 : c->scope);
}

[[gnu::noinline]] static void declare_typed_or_hoisted(IrCollector *c, IrOccurrence name) {
    if (js_is_typed(c->tree, name.node) && !ts_describe_declaration(c, &name)) return;
    IrScopeId hoisted = name.kind == VAR ? hoisted_scope(c, &name) : 0;
    if (name.kind == FUNCTION_DECLARED &&
        ir_kind(c->tree, ir_parent(c->tree, name.node)) == JS_FunctionDeclaration)
        pin_block_function(c, &name);
    declare(c, name, hoisted);
}

static void visit_name(IrCollector *c, IrId id, unsigned role) {
    unsigned kind = role % INITIALISED;
    bool is_typed = js_is_typed(c->tree, id);
    if (kind == EXPORTED && is_typed) {
        ir_scope_use(c, (IrOccurrence){id, .flags = IR_READS | IR_JOINS, .spaces = ANY_SPACE});
        return;
    }
    if (kind <= UPDATED) {
        ir_scope_use(c, (IrOccurrence){id, .flags = kind == ASSIGNED  ? IR_WRITES
                                                    : kind == UPDATED ? IR_READS | IR_WRITES
                                                                      : IR_READS});
        return;
    }
    IrOccurrence name = {
        id, .flags = (role & INITIALISED ? IR_WRITES : 0) | (kind <= CAUGHT ? IR_EARLY : 0),
        .kind = (uint8_t)kind};
    /* Each function has an `arguments` of its own, which nothing declares. */
    if (js_word(c->tree, id, ir_slots(c->tree, id)[0]) == T_ARGUMENTS) name.flags |= IR_PINS;
    if (is_typed || kind == VAR || kind == FUNCTION_DECLARED) declare_typed_or_hoisted(c, name);
    else declare(c, name, 0);
}

static void visit_declarator(IrCollector *c, IrId id) {
    const IrTree *tree = c->tree;
    const JsVariableDeclarator *declarator = JS(VariableDeclarator, tree, id);
    IrId list = ir_parent(tree, id);
    JsTokenType word = js_word(tree, list, JS(VariableDeclaration, tree, list)->kind);
    unsigned role = word == T_VAR ? VAR : word == T_LET ? LET : word == T_CONST ? CONST : USING;
    if (declarator->init ||
        (js_is_loop_head(tree, list) && ir_kind(tree, ir_parent(tree, list)) != JS_ForStatement))
        role |= INITIALISED;
    ir_scope_schedule_one(c, declarator->id, c->scope, role);
    ir_scope_schedule_one(c, declarator->init, c->scope, READ);
}

static bool declares_in_block(const IrTree *tree, IrId id) {
    while (ir_kind(tree, id) == JS_LabeledStatement) id = JS(LabeledStatement, tree, id)->body;
    return js_is(tree, id, JS_DECLARATION) &&
           (ir_kind(tree, id) != JS_VariableDeclaration ||
            js_word(tree, id, JS(VariableDeclaration, tree, id)->kind) != T_VAR);
}

/* Most blocks declare nothing, and get no scope. */
static bool declares_in(const IrTree *tree, IrId first) {
    IR_EACH (id, tree, first)
        if (declares_in_block(tree, id)) return true;
    return false;
}

static void visit_loop(IrCollector *c, IrId id) {
    IrId head = ir_slots(c->tree, id)[0];
    if (declares_in(c->tree, head)) c->scope = open_inside(c, id, BLOCK);
    IR_EACH_CHILD (child, c->tree, id)
        schedule(c, child,
                 child == head && ir_kind(c->tree, id) != JS_ForStatement ? ASSIGNED : READ);
}

static void visit_class(IrCollector *c, IrId id) {
    IrId name = JS(ClassDeclaration, c->tree, id)->id;
    IrScopeId inner = open_inside(c, id, CLASS);
    IR_EACH_CHILD (child, c->tree, id)
        ir_scope_schedule_one(
            c, child,
            child == name && ir_kind(c->tree, id) == JS_ClassDeclaration ? c->scope : inner,
            child == name ? CLASS_NAME : READ);
}

/* All children but a key or property that is only a word. */
static void visit_keyed(IrCollector *c, IrId id, unsigned value_role) {
    IR_EACH_CHILD (child, c->tree, id) {
        const uint32_t *computed = js_computed_flag(c->tree, child);
        if (!computed || *computed)
            ir_scope_schedule_one(c, child, c->scope, computed ? READ : value_role);
    }
}

/* `<Name>` and `<name.x>` use a variable; `<name>` does not. */
static void visit_tag_name(IrCollector *c, IrId name) {
    IrId first = name;
    while (ir_kind(c->tree, first) == JS_JSXMemberExpression)
        first = JS(JSXMemberExpression, c->tree, first)->object;
    IrText text = ir_kind(c->tree, first) == JS_JSXIdentifier
                      ? ir_atom_text(c->tree, JS(JSXIdentifier, c->tree, first)->name)
                      : ir_text("-");
    bool is_intrinsic = first == name && text.data[0] >= 'a' && text.data[0] <= 'z';
    if (!is_intrinsic && !strchr(text.data, '-') && !ir_text_is(text, "this"))
        visit_name(c, first, READ);
}

static void pin_names(IrCollector *c, IrId id, const char *names) {
    for (size_t length; (length = strcspn(names, " ")); names += length + 1)
        ir_scope_use(c, (IrOccurrence){id, .flags = IR_PINS,
                                       .name = ir_string(c->tree, (IrText){names, length})});
}

/* A tag may be compiled to a call of `React.createElement`, or of what a comment names. */
static void visit_tag(IrCollector *c, IrId id) {
    const IrScope *top = ir_scope(c->scopes, c->scope);
    while (top->parent) top = ir_scope(c->scopes, top->parent);
    IrAtom named = ir_kind(c->tree, top->node) == JS_Program
                       ? ir_value(c->tree, top->node, JS_FIELD(Program, jsx_factories))
                       : IR_ABSENT;
    pin_names(c, id, "React ");
    if (named) pin_names(c, id, ir_atom_text(c->tree, named).data);
    IR_EACH_CHILD (child, c->tree, id) {
        if (child == ir_slots(c->tree, id)[0]) visit_tag_name(c, child);
        else ir_scope_schedule_one(c, child, c->scope, READ);
    }
}

static void schedule_annotations(IrCollector *c, IrId pattern) {
    if (!js_is_typed(c->tree, pattern)) return;
    ts_schedule_decorators(c, TS(Identifier, c->tree, pattern)->decorators);
    schedule(c, TS(Identifier, c->tree, pattern)->typeAnnotation, READ);
}

/* A default value sees the other parameters, but not what the body declares. */
static void schedule_parameter(IrCollector *c, IrId id, unsigned role) {
    bool is_plain = ir_kind(c->tree, id) == JS_Identifier && !ir_first_child(c->tree, id);
    ir_scope_schedule_one(
        c, id, is_plain ? c->scope : ir_scope_open(c, id, c->scope, PARAMETERS, IR_SCOPE_EARLY),
        role);
}

static void open_function(IrCollector *c, IrId id) {
    const IrTree *tree = c->tree;
    const JsFunctionExpression *function = JS(FunctionExpression, tree, id);
    if (function->id && ir_kind(tree, id) == JS_FunctionExpression) {
        c->scope = open_inside(c, id, FUNCTION_NAME);
        schedule(c, function->id, FUNCTION_DECLARED);
    }
    c->scope = ir_scope_open(c, id, c->scope, FUNCTION, strictness_of(tree, function->body));
    IR_EACH (param, tree, function->params) schedule_parameter(c, param, PARAMETER);
    schedule(c, TS_GET(FunctionExpression, tree, id, typeParameters), READ);
    IrId result = TS_GET(FunctionExpression, tree, id, returnType);
    if (result)
        ir_scope_schedule_one(c, result,
                              ir_scope_open(c, result, c->scope, PARAMETERS, IR_SCOPE_EARLY), READ);
    if (ir_kind(tree, function->body) == JS_BlockStatement)
        ir_scope_schedule_children(c, function->body, c->scope);
    else schedule(c, function->body, READ);
}

static bool visit(IrCollector *c, IrId id, unsigned role) {
    const IrTree *tree = c->tree;
    const uint32_t *slots = ir_slots(tree, id);
    switch (ir_kind(tree, id)) {
    case JS_Identifier:
        if (js_word(tree, id, slots[0]) == T_EVAL && JS_IS_AT(tree, id, CallExpression, callee))
            ir_scope_expose(c, id);
        visit_name(c, id, role);
        schedule_annotations(c, id);
        return true;
    case JS_MemberExpression:
        schedule(c, JS(MemberExpression, tree, id)->computed ? slots[1] : 0, READ);
        schedule(c, slots[0], READ);
        return true;
    case JS_Property:
    case JS_MethodDefinition:
    case JS_AccessorProperty:
    case JS_TSAbstractAccessorProperty:
    case JS_TSAbstractMethodDefinition:
    case JS_TSAbstractPropertyDefinition:
    case JS_TSPropertySignature:
    case JS_PropertyDefinition: visit_keyed(c, id, role); return true;
    case JS_ArrayPattern:
    case JS_ObjectPattern:
    case JS_RestElement:
        schedule(c, slots[0], role);
        schedule_annotations(c, id);
        return true;
    case JS_AssignmentPattern:
        schedule(c, slots[0], role > UPDATED ? role | INITIALISED : role);
        ts_schedule_decorators(c, TS_GET(AssignmentPattern, tree, id, decorators));
        schedule(c, slots[1], READ);
        return true;
    case JS_AssignmentExpression:
        schedule(c, slots[0],
                 js_word(tree, id, JS(AssignmentExpression, tree, id)->operator) == T_ASSIGN
                     ? ASSIGNED
                     : UPDATED);
        schedule(c, slots[1], READ);
        return true;
    case JS_UpdateExpression: schedule(c, slots[0], UPDATED); return true;
    case JS_VariableDeclarator: visit_declarator(c, id); return true;
    case JS_FunctionDeclaration:
        schedule(c, JS(FunctionDeclaration, tree, id)->id, FUNCTION_DECLARED);
        [[fallthrough]];
    case JS_FunctionExpression:
    case JS_ArrowFunctionExpression: open_function(c, id); return true;
    case JS_StaticBlock:
        ir_scope_schedule_children(c, id, open_inside(c, id, FUNCTION));
        return true;
    case JS_TSModuleBlock:
        ir_scope_schedule_children(c, id, open_dynamic(c, id, NAMESPACE));
        return true;
    case JS_ClassDeclaration:
    case JS_ClassExpression: visit_class(c, id); return true;
    case JS_BlockStatement:
        ir_scope_schedule_children(
            c, id, declares_in(tree, slots[0]) ? open_inside(c, id, BLOCK) : c->scope);
        return true;
    case JS_ForStatement:
    case JS_ForInStatement:
    case JS_ForOfStatement: visit_loop(c, id); return true;
    case JS_SwitchStatement:
        schedule(c, slots[0], READ);
        ir_scope_schedule(c, slots[1], open_inside(c, id, BLOCK), READ);
        return true;
    case JS_CatchClause: /* its body may not declare its parameter again, so they share a scope */
        c->scope = open_inside(c, id, CATCH);
        IR_EACH (param, tree, JS(CatchClause, tree, id)->param)
            schedule_parameter(c, param, CAUGHT);
        ir_scope_schedule_children(c, JS(CatchClause, tree, id)->body, c->scope);
        return true;
    case JS_WithStatement:
        schedule(c, slots[0], READ);
        ir_scope_schedule(c, slots[1], open_dynamic(c, id, WITH), READ);
        return true;
    case JS_LabeledStatement: schedule(c, JS(LabeledStatement, tree, id)->body, READ); return true;
    case JS_ImportSpecifier: schedule(c, JS(ImportSpecifier, tree, id)->local, IMPORT); return true;
    case JS_ImportDefaultSpecifier:
    case JS_ImportNamespaceSpecifier: schedule(c, slots[0], IMPORT); return true;
    case JS_ExportNamedDeclaration: return JS(ExportNamedDeclaration, tree, id)->source;
    case JS_ExportSpecifier:
        schedule(c, JS(ExportSpecifier, tree, id)->local, EXPORTED);
        return true;
    case JS_ExportDefaultDeclaration:
    case JS_TSExportAssignment:
        schedule(c, slots[0], ir_kind(tree, slots[0]) == JS_Identifier ? EXPORTED : READ);
        return true;
    case JS_JSXOpeningElement:
    case JS_JSXOpeningFragment:
    case JS_JSXClosingElement: visit_tag(c, id); return true;
    default: /* labels, `new.target` and the like are no variables */
        return ir_kind(tree, id) < JS_TSAnyKeyword || ts_visit_names(c, id, role);
    }
}

static const bool visited[JS_KIND_COUNT] = {
    [JS_Identifier] = true,
    [JS_MemberExpression] = true,
    [JS_Property] = true,
    [JS_MethodDefinition] = true,
    [JS_PropertyDefinition] = true,
    [JS_ArrayPattern] = true,
    [JS_ObjectPattern] = true,
    [JS_RestElement] = true,
    [JS_AssignmentPattern] = true,
    [JS_AssignmentExpression] = true,
    [JS_UpdateExpression] = true,
    [JS_Program] = true,
    [JS_VariableDeclarator] = true,
    [JS_FunctionDeclaration] = true,
    [JS_FunctionExpression] = true,
    [JS_ArrowFunctionExpression] = true,
    [JS_StaticBlock] = true,
    [JS_ClassDeclaration] = true,
    [JS_ClassExpression] = true,
    [JS_BlockStatement] = true,
    [JS_ForStatement] = true,
    [JS_ForInStatement] = true,
    [JS_ForOfStatement] = true,
    [JS_SwitchStatement] = true,
    [JS_CatchClause] = true,
    [JS_WithStatement] = true,
    [JS_LabeledStatement] = true,
    [JS_ImportSpecifier] = true,
    [JS_ImportDefaultSpecifier] = true,
    [JS_ImportNamespaceSpecifier] = true,
    [JS_ImportAttribute] = true,
    [JS_ExportSpecifier] = true,
    [JS_ExportNamedDeclaration] = true,
    [JS_JSXOpeningElement] = true,
    [JS_JSXOpeningFragment] = true,
    [JS_JSXClosingElement] = true,
    [JS_BreakStatement] = true,
    [JS_ContinueStatement] = true,
    [JS_MetaProperty] = true,
    [JS_ExportAllDeclaration] = true,
    [JS_ExportDefaultDeclaration] = true,
    [JS_TSTypeReference... JS_KIND_COUNT - 1] = true,
};

static const IrKeyedKind keyed[JS_KIND_COUNT] = {
    [JS_MemberExpression] = {JS_FIELD(MemberExpression, computed),
                             JS_FIELD(MemberExpression, object)},
    [JS_Property] = {JS_FIELD(Property, computed), JS_FIELD(Property, value)},
};

static void open_root(IrCollector *c, IrId id) {
    if (js_is(c->tree, id, JS_FUNCTION)) open_function(c, id);
    else
        ir_scope_schedule_children(c, id,
                                   ir_scope_open(c, id, 0, PROGRAM, strictness_of(c->tree, id)));
}

/* A directive concerns all of its function, and a block's first declaration gives it a scope. */
static bool keeps_scope(const IrCollector *c, IrId block, IrId statement) {
    const IrScope *scope = ir_scope(c->scopes, c->scope);
    IrId owner = ir_parent(c->tree, block);
    if (!owner || js_is(c->tree, owner, JS_FUNCTION))
        return scope->options == strictness_of(c->tree, block);
    return scope->node == block || ir_kind(c->tree, owner) == JS_CatchClause ||
           !declares_in_block(c->tree, statement);
}

static bool stands_alone(const IrCollector *c, IrId parent, const IrField *field, IrId child) {
    switch (ir_kind(c->tree, parent)) {
    case JS_Program:
    case JS_BlockStatement: return keeps_scope(c, parent, child);
    case JS_MemberExpression: return field->index == JS_FIELD(MemberExpression, object);
    case JS_ExportNamedDeclaration:
        return field->index == JS_FIELD(ExportNamedDeclaration, specifiers) &&
               !JS(ExportNamedDeclaration, c->tree, parent)->source;
    case JS_SwitchStatement:
    case JS_StaticBlock:
    case JS_TSModuleBlock:
    case JS_TSEnumBody:
    case JS_TSInterfaceBody:
    case JS_TSTypeLiteral:
    case JS_TSUnionType: return field->kind == IR_LIST;
    default: return false;
    }
}

static bool is_dynamic(IrScopes *scopes, IrTree *tree, IrScopeId id) {
    const IrScope *scope = ir_scope(scopes, id);
    if (scope->kind == NAMESPACE) return ts_merges(scopes, tree, ir_parent(tree, scope->node));
    return scope->kind == WITH || ts_merges(scopes, tree, scope->node);
}

const IrScopeRules js_scope_rules = {scope_kinds,
                                     binding_kinds,
                                     open_root,
                                     visited,
                                     visit,
                                     stands_alone,
                                     js_check_rename,
                                     js_before_rename,
                                     .is_dynamic = is_dynamic,
                                     .has_twins = true,
                                     .plain_name = JS_Identifier,
                                     .special_name = T_EVAL,
                                     .keyed = keyed};
