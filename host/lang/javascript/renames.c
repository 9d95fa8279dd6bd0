/* What renaming a variable asks of JavaScript: that the name is one, and that exports keep theirs.
 */
#include "ir/edit.h"
#include "lang/javascript/scopes.h"
#include "lang/javascript/text.h"

/* The parts of one interface or class must agree on the names of their type parameters. */
static bool is_shared_parameter(IrTree *tree, IrId name) {
    if (!js_is_typed(tree, name) || ir_kind(tree, ir_parent(tree, name)) != JS_TSTypeParameter)
        return false;
    IrId owner = ir_parent(tree, ir_parent(tree, ir_parent(tree, name)));
    unsigned kind = ir_kind(tree, owner);
    if (kind != JS_TSInterfaceDeclaration && kind != JS_ClassDeclaration) return false;
    IrError unused;
    IrScopes *scopes = ir_scopes(tree, name, &unused);
    IrId own = ir_slots(tree, owner)[0];
    return own && !ir_only_declaration(scopes, ir_binding_of(scopes, own), TYPES);
}

bool js_check_rename(IrTree *tree, const IrSchema *schema, IrId node, IrAtom name, IrError *error) {
    IrText text = ir_atom_text(tree, name);
    JsTokenType word = ir_schema_word(schema, name);
    if (!js_is_name(text, false) || (word && word < T_NAME))
        return ir_fail(error, ir_location(tree, node), "'%.100s' cannot be the name of a variable",
                       text.data);
    if (node && is_shared_parameter(tree, node))
        return ir_fail(error, ir_location(tree, node),
                       "another declaration of this type must give it the same name");
    bool is_tag = ir_kind(tree, node) == JS_JSXIdentifier &&
                  ir_kind(tree, ir_parent(tree, node)) != JS_JSXMemberExpression;
    return !is_tag || text.data[0] < 'a' || text.data[0] > 'z' ||
           ir_fail(error, ir_location(tree, node),
                   "a tag that starts with a small letter is no variable");
}

static bool is_declared_by(const IrTree *tree, IrId name, IrId declaration) {
    if (ir_kind(tree, declaration) != JS_VariableDeclaration)
        return ir_slots(tree, declaration)[0] == name;
    return ir_kind(tree, name) == JS_Identifier && ir_categories(tree, name) == JS_PATTERN;
}

/* The `export` before the declaration of a name, or 0. */
static IrId export_of(const IrTree *tree, IrId name) {
    IrId declaration = js_declaration_of(tree, name), outer = ir_parent(tree, declaration);
    return ir_kind(tree, outer) == JS_ExportNamedDeclaration &&
                   is_declared_by(tree, name, declaration)
               ? outer
               : 0;
}

/* The name after `id` that a declaration declares, or 0. Start with the declaration itself. */
static IrId next_declared(const IrTree *tree, IrId declaration, IrId id) {
    do
        id = ir_following(
            tree, declaration, id,
            id == declaration ||
                !js_is(tree, id, JS_EXPRESSION | JS_STATEMENT | JS_TYPE | JS_TYPE_ELEMENT));
    while (id && !is_declared_by(tree, id, declaration));
    return id;
}

#define EACH_DECLARED(name, tree, declaration) \
    for (IrId name = declaration; ((name) = next_declared(tree, declaration, name));)

/* The exports to split. One may declare several names, and a name may have several, as an
 * overloaded function does. All those of a name go together, and the last of them lists it. */
typedef struct {
    IrTree *tree;
    IrIds exports;
    IrMap marks; /* of exports and names */
} Plan;

enum { SEEN = 1, LISTED, LISTED_AS_TYPE };

static void plan_name(Plan *plan, IrId name) {
    IrTree *tree = plan->tree;
    if (ir_map_get(&plan->marks, name)) return;
    IrError unused;
    IrScopes *scopes = ir_scopes(tree, name, &unused);
    IrIds names = {};
    ir_binding_nodes(scopes, ir_binding_of(scopes, name), IR_DECLARATIONS, &names);
    ir_sort_by_location(tree, &names);
    bool is_type = true;
    for (uint32_t i = 0; i < names.count; i++) {
        IrId export = export_of(tree, names.items[i]);
        if (!export) continue;
        name = names.items[i];
        unsigned kind = ir_kind(tree, js_declaration_of(tree, name));
        is_type &= kind == JS_TSInterfaceDeclaration || kind == JS_TSTypeAliasDeclaration;
        if (!ir_map_get(&plan->marks, export)) ir_vec_push(&plan->exports, export);
        ir_map_set(&plan->marks, export, SEEN);
        ir_map_set(&plan->marks, name, SEEN);
    }
    ir_map_set(&plan->marks, name, is_type ? LISTED_AS_TYPE : LISTED);
    ir_vec_free(&names);
}

static void add_specifier(IrTree *tree, IrId list, IrId name) {
    IrError unused;
    IrId bare = js_draft(tree, name, JS_Identifier),
         specifier = js_draft(tree, name, JS_ExportSpecifier);
    JS(Identifier, tree, bare)->name = JS(Identifier, tree, name)->name;
    ir_set_children(tree, specifier, JS_FIELD(ExportSpecifier, local), IR_ITEMS(bare), &unused);
    ir_set_children(tree, specifier, JS_FIELD(ExportSpecifier, exported), IR_ITEMS(bare), &unused);
    ir_settle(tree, specifier);
    ir_insert(tree, list, JS_FIELD(ExportNamedDeclaration, specifiers), 0, IR_ITEMS(specifier),
              &unused);
}

/* `export const a = 1` becomes `const a = 1; export { a }`, so that the export keeps its name. */
static void split_export(const Plan *plan, IrId export) {
    IrTree *tree = plan->tree;
    IrError unused;
    IrId declaration = JS(ExportNamedDeclaration, tree, export)->declaration,
         list = js_draft(tree, export, JS_ExportNamedDeclaration);
    EACH_DECLARED (name, tree, declaration) {
        uint32_t mark = ir_map_get(&plan->marks, name);
        if (mark != SEEN) add_specifier(tree, list, name);
        if (mark == LISTED_AS_TYPE)
            TS(ExportNamedDeclaration, tree, list)->exportKind =
                ir_type(tree, name)->schema->word_atoms[T_TYPE];
    }
    ir_replace(tree, export, IR_ITEMS(declaration), &unused);
    if (!ir_first_child(tree, list)) return;
    while (ir_kind(tree, declaration) == JS_TSDeclareFunction && ir_next(tree, declaration) &&
           !ts_is_erased(tree, declaration))
        declaration = ir_next(tree, declaration); /* nothing may come between overloads */
    ir_insert_beside(tree, declaration, true, IR_ITEMS(list), &unused);
}

void js_before_rename(IrTree *tree, IrId renamed) {
    Plan plan = {tree};
    if (export_of(tree, renamed)) plan_name(&plan, renamed);
    for (uint32_t i = 0; i < plan.exports.count; i++) {
        IrId declaration = JS(ExportNamedDeclaration, tree, plan.exports.items[i])->declaration;
        EACH_DECLARED (name, tree, declaration) plan_name(&plan, name);
    }
    for (uint32_t i = 0; i < plan.exports.count; i++) split_export(&plan, plan.exports.items[i]);
    ir_vec_free(&plan.exports);
    ir_map_free(&plan.marks);
}
