/* What scopes.c, renames.c and unbound.c share. */
#ifndef IR_LANG_PYTHON_SCOPES_H
#define IR_LANG_PYTHON_SCOPES_H

#include "analysis/scope_rules.h"
#include "lang/python/nodes.h"

/* Kinds of scope. */
enum { MODULE, FUNCTION, CLASS, COMPREHENSION, TYPE_PARAMETERS, ANNOTATIONS };

static inline bool is_private(IrText name) {
    return ir_text_starts(name, "__") && strcmp(name.data + name.length - 2, "__") != 0;
}

static inline IrId class_around(const IrScopes *scopes, IrScopeId id) {
    while (id && ir_scope(scopes, id)->kind != CLASS) id = ir_scope(scopes, id)->parent;
    return ir_scope(scopes, id)->node;
}

/* The manners of a mention. A callee's name is one too, and stands for `callee(name=...)`. */
enum { ATTRIBUTE = IR_TRUE, READ_IN_CLASS = IR_FALSE, STAR_IMPORT = IR_NULL };

/* A place that spells a name where no scope governs it is noted as a use of this, which no name can
 * be, so that all such places can be found. */
static inline IrAtom mention(IrTree *tree, IrAtom manner, IrAtom name) {
    IrAtom pair[] = {manner, name};
    return ir_atoms_add(&tree->atoms, IR_ATOM_CONSTANT, (IrText){(char *)pair, sizeof pair});
}

/* The name that an expression is or ends in; or IR_ABSENT. */
static inline IrAtom last_name(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) == PY_Name        ? PY(Name, tree, id)->id
           : ir_kind(tree, id) == PY_Attribute ? PY(Attribute, tree, id)->attr
                                               : IR_ABSENT;
}

/* renames.c: IrScopeRules.check_name and before_rename. */
bool py_check_rename(IrTree *tree, const IrSchema *schema, IrId id, IrAtom name, IrError *error);
void py_before_rename(IrTree *tree, IrId id);

/* unbound.c: IrScopeRules.find_doubt and builtins. */
IrId py_find_doubt(IrScopes *scopes, IrTree *tree, IrBindingId binding);
extern const char py_builtins[];

#endif
