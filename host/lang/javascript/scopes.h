/* What scopes.c, renames.c and ts_scopes.c share. */
#ifndef IR_LANG_JAVASCRIPT_SCOPES_H
#define IR_LANG_JAVASCRIPT_SCOPES_H

#include "analysis/scope_rules.h"
#include "lang/javascript/nodes.h"

/* Kinds of scope. A `var` belongs to the nearest of those up to FUNCTION. */
enum {
    PROGRAM,
    NAMESPACE,
    FUNCTION,
    PARAMETERS,
    FUNCTION_NAME,
    CLASS,
    BLOCK,
    CATCH,
    WITH,
    ENUM,
    TYPE
};

/* A role is what a pattern's names are: used in one of the ways up to UPDATED, or else declared. */
enum {
    READ,
    EXPORTED,
    ASSIGNED,
    UPDATED,
    PARAMETER,
    CAUGHT,
    IMPORT,
    CLASS_NAME,
    CONST,
    USING,
    LET,
    FUNCTION_DECLARED,
    VAR,
    ENUM_NAME,
    ENUM_MEMBER,
    NAMESPACE_NAME,
    INTERFACE,
    ALIAS,
    TYPE_PARAMETER,
    INITIALISED = 32
};

/* What a name may mean. In JavaScript it is always a value. */
enum { VALUES = 1, TYPES = 2, NAMESPACES = 4, ANY_SPACE = 7 };

static inline void schedule(IrCollector *c, IrId first, unsigned role) {
    ir_scope_schedule(c, first, c->scope, role);
}

static inline IrScopeId open_inside(IrCollector *c, IrId id, unsigned kind) {
    return ir_scope_open(c, id, c->scope, kind, 0);
}

static inline IrScopeId open_dynamic(IrCollector *c, IrId id, unsigned kind) {
    return ir_scope_open(c, id, c->scope, kind, IR_SCOPE_DYNAMIC);
}

/* The statement, function, class or type that declares a name. */
static inline IrId js_declaration_of(const IrTree *tree, IrId id) {
    while (ir_parent(tree, id) && !js_is(tree, id,
                                         JS_STATEMENT | JS_FUNCTION | JS_CLASS | JS_CLASS_ELEMENT |
                                             JS_TYPE | JS_TYPE_ELEMENT))
        id = ir_parent(tree, id);
    return id;
}

/* The `a` of `a.b.c`. */
static inline IrId ts_leftmost(const IrTree *tree, IrId name) {
    while (ir_kind(tree, name) == JS_TSQualifiedName || ir_kind(tree, name) == JS_MemberExpression)
        name = ir_slots(tree, name)[0];
    return name;
}

/* IrScopeRules.visit, for the kinds that only TypeScript has. */
bool ts_visit_names(IrCollector *c, IrId id, unsigned role);
/* Those of a parameter, which run outside its function. */
void ts_schedule_decorators(IrCollector *c, IrId first);
/* Completes a declaration with its spaces and pins. False if it declares nothing. */
bool ts_describe_declaration(const IrCollector *c, IrOccurrence *name);
/* Whether an enum or a namespace has another of its kind and name. */
bool ts_merges(IrScopes *scopes, const IrTree *tree, IrId declaration);

/* IrScopeRules.check_name and before_rename. */
bool js_check_rename(IrTree *tree, const IrSchema *schema, IrId node, IrAtom name, IrError *error);
void js_before_rename(IrTree *tree, IrId name);

#endif
