/* What a TypeScript declaration owes to the statements beside it, which may merge with it or export
 * its name. A list is surveyed only while its unit is read, and once for all of its declarations,
 * so that costs no more than the reading. Findings are kept by node, and so outlast a rename. */
#include "lang/javascript/scopes.h"

enum { KEY_SURVEYS = 't' << 8 };
enum { MERGES = 1, IS_EXPORTED = 2 };

typedef struct {
    IrMap surveyed_at; /* by list: the tree's count of changes, plus 1 */
    IrMap findings;    /* by declaration */
} Surveys;

static IrAtom name_of(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) == JS_Identifier ? JS(Identifier, tree, id)->name : IR_ABSENT;
}

static IrId without_export(const IrTree *tree, IrId statement) {
    return ir_kind(tree, statement) == JS_ExportNamedDeclaration ? ir_slots(tree, statement)[0]
                                                                 : statement;
}

/* The first of a statement's declarators, or its one name; 0 if it is no declaration. */
static IrId first_declared(const IrTree *tree, IrId statement) {
    return js_is(tree, statement, JS_DECLARATION) ? ir_slots(tree, statement)[0] : 0;
}

static IrAtom declared_name(const IrTree *tree, IrId declared) {
    if (ir_kind(tree, declared) == JS_VariableDeclarator) declared = ir_slots(tree, declared)[0];
    return name_of(tree, ts_leftmost(tree, declared));
}

static bool declares(const IrTree *tree, IrId statement, IrAtom name) {
    IR_EACH (each, tree, first_declared(tree, statement))
        if (declared_name(tree, each) == name) return true;
    return false;
}

bool ts_is_exported_again(const IrTree *tree, IrId export, IrId name, bool *is_type) {
    *is_type = true;
    IR_EACH (each, tree, ir_first_child(tree, ir_parent(tree, export))) {
        IrId inner = without_export(tree, each);
        if (!declares(tree, inner, JS(Identifier, tree, name)->name)) continue;
        *is_type &= ir_kind(tree, inner) == JS_TSInterfaceDeclaration ||
                    ir_kind(tree, inner) == JS_TSTypeAliasDeclaration;
        if (each != export && inner != each) return !(*is_type = false);
    }
    return false;
}

/* Surveys. They count each name by the kind of statement that declares it, or as an export. */

enum { AS_EXPORT = 0 };

static void count(IrMap *counts, unsigned as, IrAtom name) {
    if (name) ir_map_set(counts, ir_pair(as, name), ir_map_get(counts, ir_pair(as, name)) + 1);
}

static void count_exports(const IrTree *tree, IrMap *counts, IrId statement) {
    IrId first = ir_slots(tree, statement)[0];
    if (ir_kind(tree, statement) != JS_ExportNamedDeclaration) {
        count(counts, AS_EXPORT, name_of(tree, first));
        return;
    }
    const JsExportNamedDeclaration *list = JS(ExportNamedDeclaration, tree, statement);
    IR_EACH (each, tree, list->source ? 0 : list->specifiers)
        count(counts, AS_EXPORT, name_of(tree, JS(ExportSpecifier, tree, each)->local));
    IR_EACH (each, tree, first_declared(tree, first))
        count(counts, AS_EXPORT, declared_name(tree, each));
}

static void survey(const IrTree *tree, IrMap *findings, IrId list) {
    IrMap counts = {0};
    IR_EACH_CHILD (each, tree, list) {
        IrId inner = without_export(tree, each);
        count(&counts, ir_kind(tree, inner), declared_name(tree, first_declared(tree, inner)));
        if (js_is(tree, each, JS_MODULE_DECLARATION)) count_exports(tree, &counts, each);
    }
    IR_EACH_CHILD (each, tree, list) {
        IrId inner = without_export(tree, each), declared = first_declared(tree, inner);
        IrAtom name = declared_name(tree, declared);
        if (!declared) continue;
        bool merges = name && ir_map_get(&counts, ir_pair(ir_kind(tree, inner), name)) > 1,
             is_exported = name && ir_map_get(&counts, ir_pair(AS_EXPORT, name));
        ir_map_set(findings, inner, (merges ? MERGES : 0) | (is_exported ? IS_EXPORTED : 0));
    }
    ir_map_free(&counts);
}

static uint64_t key_of(const IrTree *tree, IrId id) {
    return ir_key(IR_KEY_LANGUAGE, KEY_SURVEYS, ir_type(tree, id)->schema->base);
}

static void free_surveys(void *data) {
    Surveys *surveys = data;
    ir_map_free(&surveys->surveyed_at);
    ir_map_free(&surveys->findings);
    free(surveys);
}

void ts_survey(IrTree *tree, IrId declaration) {
    IrId list = ir_parent(tree, declaration);
    if (ir_kind(tree, list) == JS_ExportNamedDeclaration) list = ir_parent(tree, list);
    if (!list) return;
    Surveys *surveys = ir_tree_attachment(tree, key_of(tree, list));
    if (!surveys) {
        surveys = ir_alloc(sizeof *surveys);
        ir_tree_attach(tree, (IrAttachment){key_of(tree, list), surveys, free_surveys});
    }
    if (ir_map_get(&surveys->surveyed_at, list) == tree->changes.count + 1) return;
    ir_map_set(&surveys->surveyed_at, list, tree->changes.count + 1);
    survey(tree, &surveys->findings, list);
}

static unsigned findings_of(const IrTree *tree, IrId declaration) {
    const Surveys *surveys =
        declaration ? ir_tree_attachment(tree, key_of(tree, declaration)) : NULL;
    return surveys ? ir_map_get(&surveys->findings, declaration) : 0;
}

/* An export stands for all that its name means, and so joins a type to the value beside it. */
bool ts_stands_apart(IrTree *tree, IrId name) {
    IrId declaration = ir_parent(tree, name), list = ir_parent(tree, declaration);
    if (!js_is(tree, declaration, JS_DECLARATION) || !list) return true;
    if (js_is(tree, list, JS_MODULE_DECLARATION)) return false;
    ts_survey(tree, declaration);
    return !(findings_of(tree, declaration) & IS_EXPORTED);
}

/* Declarations that merge see each other's members, which may hide any name from further out. */
unsigned ts_scope_options(const IrTree *tree, IrId declaration) {
    return findings_of(tree, declaration) & MERGES ? IR_SCOPE_DYNAMIC : 0;
}
