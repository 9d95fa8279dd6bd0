/* What renaming a variable asks of JavaScript: that the name is one, and that exports keep theirs.
 */
#include "ir/edit.h"
#include "lang/javascript/scopes.h"
#include "lang/javascript/text.h"

bool js_check_rename(IrTree *tree, const IrSchema *schema, IrId node, IrAtom name, IrError *error) {
    IrText text = ir_atom_text(tree, name);
    JsTokenType word = ir_schema_word(schema, name);
    if (!js_is_name(text, false) || (word && word < T_NAME))
        return ir_fail(error, ir_location(tree, node), "'%.100s' cannot be the name of a variable",
                       text.data);
    if (node && js_word(tree, node, ir_slots(tree, node)[0]) == T_ARGUMENTS)
        return ir_fail(error, ir_location(tree, node),
                       "each function has an 'arguments' of its own");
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

/* In TypeScript a name may have several declarations, as an overloaded function does. */
static void find_namesakes(IrTree *tree, IrId name, IrIds *out) {
    IrError unused;
    IrScopes *scopes = ir_scopes(tree, name, &unused);
    ir_binding_nodes(scopes, ir_binding_of(scopes, name), IR_DECLARATIONS, out);
    ir_sort_by_location(tree, out);
}

typedef struct {
    bool is_exported_again, is_type;
} Namesakes;

static Namesakes survey(IrTree *tree, IrId export, IrId name) {
    IrIds names = {0};
    Namesakes found = {.is_type = true};
    find_namesakes(tree, name, &names);
    for (uint32_t i = 0; i < names.count; i++) {
        unsigned kind = ir_kind(tree, js_declaration_of(tree, names.items[i]));
        IrId other = export_of(tree, names.items[i]);
        found.is_type &= kind == JS_TSInterfaceDeclaration || kind == JS_TSTypeAliasDeclaration;
        found.is_exported_again |= other && other != export;
    }
    ir_vec_free(&names);
    return found;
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

/* A draft of `export { a, b }`, for the names that only this statement exports. */
static IrId list_of_exports(IrTree *tree, IrId export, IrId declaration) {
    IrId list = js_draft(tree, export, JS_ExportNamedDeclaration);
    for (IrId id = declaration; id;) {
        if (is_declared_by(tree, id, declaration)) {
            Namesakes namesakes = js_is_typed(tree, id) ? survey(tree, export, id) : (Namesakes){0};
            if (!namesakes.is_exported_again) add_specifier(tree, list, id);
            if (namesakes.is_type)
                TS(ExportNamedDeclaration, tree, list)->exportKind =
                    ir_type(tree, id)->schema->word_atoms[T_TYPE];
        }
        id = ir_following(
            tree, declaration, id,
            id == declaration ||
                !js_is(tree, id, JS_EXPRESSION | JS_STATEMENT | JS_TYPE | JS_TYPE_ELEMENT));
    }
    return list;
}

/* `export const a = 1` becomes `const a = 1; export { a }`, so that the export keeps its name.
 * Where a later declaration will do that, only a variable's may have other names to list. */
static void split_export(IrTree *tree, IrId export, bool is_last) {
    IrError unused;
    IrId declaration = JS(ExportNamedDeclaration, tree, export)->declaration;
    IrId list = is_last || ir_kind(tree, declaration) == JS_VariableDeclaration
                    ? list_of_exports(tree, export, declaration)
                    : 0;
    ir_replace(tree, export, IR_ITEMS(declaration), &unused);
    if (!list || !ir_first_child(tree, list)) return;
    while (ir_kind(tree, declaration) == JS_TSDeclareFunction && ir_next(tree, declaration) &&
           !ts_is_erased(tree, declaration))
        declaration = ir_next(tree, declaration); /* nothing may come between overloads */
    ir_insert_beside(tree, declaration, true, IR_ITEMS(list), &unused);
}

void js_before_rename(IrTree *tree, IrId name) {
    IrIds names = {0};
    if (export_of(tree, name)) find_namesakes(tree, name, &names);
    while (names.count && !export_of(tree, ir_vec_last(&names))) names.count--;
    for (uint32_t i = 0; i < names.count; i++) {
        IrId export = export_of(tree, names.items[i]);
        if (export) split_export(tree, export, i + 1 == names.count);
    }
    ir_vec_free(&names);
}
