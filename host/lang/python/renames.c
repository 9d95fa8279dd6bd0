/* What renaming asks of Python. It is refused where the name is also spelt in a way that no scope
 * governs: as an attribute, as the keyword of a call, or by Python itself. */
#include "ir/edit.h"
#include "lang/python/scopes.h"
#include "lang/python/text.h"

static bool is_mentioned(IrTree *tree, IrScopes *scopes, const IrUse *use, IrAtom manner,
                         IrAtom name) {
    return ir_scope_mentions(scopes, use->scope, mention(tree, manner, name), nullptr);
}

static bool is_passed_by_keyword(IrTree *tree, IrScopes *scopes, const IrUse *use) {
    IrId function = ir_scope(scopes, use->scope)->node, owner = ir_parent(tree, function);
    if (!PY_IS_AT(tree, use->node, arguments, args) &&
        !PY_IS_AT(tree, use->node, arguments, kwonlyargs))
        return false;
    IrAtom callee = ir_kind(tree, function) != PY_Lambda ? PY(FunctionDef, tree, function)->name
                    : ir_kind(tree, owner) == PY_Assign  ? last_name(tree, ir_slots(tree, owner)[0])
                                                         : IR_ABSENT;
    bool constructs = ir_kind(tree, owner) == PY_ClassDef &&
                      ir_words_have("__init__ __new__", ir_atom_text(tree, callee));
    return is_mentioned(tree, scopes, use, callee, use->name) ||
           (constructs &&
            is_mentioned(tree, scopes, use, PY(ClassDef, tree, owner)->name, use->name));
}

/* Why an occurrence must keep its name, or null. */
static const char *obstacle(IrTree *tree, IrScopes *scopes, const IrUse *use, IrText name) {
    IrAtom old = ir_slots(tree, use->node)[use->field];
    IrText spelling = ir_atom_text(tree, old);
    const IrScope *home = ir_scope(scopes, ir_binding(scopes, use->binding)->scope);
    if ((home->kind == CLASS || home->kind == MODULE) && ir_text_starts(spelling, "__") &&
        !is_private(spelling))
        return "Python and its tools know such a name by its spelling";
    if (is_private(name) && class_around(scopes, use->scope))
        return "within a class, that name would be mangled";
    if (ir_kind(tree, use->node) == PY_alias && strchr(spelling.data, '.'))
        return "it is the first part of a dotted import";
    if (home->kind == CLASS && is_mentioned(tree, scopes, use, ATTRIBUTE, old))
        return "the file uses an attribute of that name";
    bool is_field = home->kind == CLASS && /* as of a dataclass */
                    is_mentioned(tree, scopes, use, PY(ClassDef, tree, home->node)->name, old);
    return is_field || is_passed_by_keyword(tree, scopes, use) ? "a call passes it by keyword"
                                                               : nullptr;
}

bool py_check_rename(IrTree *tree, const IrSchema *schema, IrId id, IrAtom name, IrError *error) {
    IrText text = ir_atom_text(tree, name);
    if (!text.length ||
        py_skip_name(text.data, text.data + text.length) != text.data + text.length ||
        py_is_keyword(ir_schema_word(schema, name)))
        return ir_fail(error, ir_location(tree, id), "'%.100s' is not a name", text.data);
    if (py_is(tree, id, PY_PATTERN) && ir_schema_word(schema, name) == T_WILDCARD)
        return ir_fail(error, ir_location(tree, id), "in a pattern, '_' binds nothing");
    IrScopes *scopes = id ? ir_scopes(tree, id, error) : nullptr;
    const IrUse *use = scopes ? ir_use_of(scopes, id) : nullptr;
    const char *why = use ? obstacle(tree, scopes, use, text) : nullptr;
    return !why || ir_fail(error, ir_location(tree, id), "%s", why);
}

/* `import a` becomes `import a as b`. */
void py_before_rename(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == PY_alias && !PY(alias, tree, id)->asname)
        ir_put_value(tree, id, PY_FIELD(alias, asname), PY(alias, tree, id)->name);
}
