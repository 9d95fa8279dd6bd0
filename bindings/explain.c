/* What irhost/explain needs. */
#include "open.h"

#include "analysis/flow_rules.h"
#include "base/unicode.h"
#include "ir/copy.h"
#include "print/printer.h"

/* native.file_text(root): what would be written now, with the text around the root's own */
static int file_text(lua_State *L) {
    LhHost *host = lh_host(L);
    IrTree *tree = host->tree;
    IrId root = lh_node(L, 1);
    uint32_t from = ir_node(tree, root)->span.from;
    if (from && !ir_has(tree, root, IR_DIRTY | IR_LOOSE)) {
        lh_push_text(L, ir_span_text(tree, ir_sources_find(&tree->sources, from)->span));
        return 1;
    }
    /* Printing makes repairs, which later passes must not see, and which are no edits. */
    uint32_t changes = tree->changes.count;
    host->text.length = 0;
    bool done = ir_print_file(tree, ir_copy(tree, root), IR_FORMAT_KEEP, &host->text, &host->error);
    tree->changes.count = changes;
    lh_check(L, done);
    lh_push_text(L, ir_buffer_view(&host->text));
    return 1;
}

/* native.has_flow(node): whether a control-flow graph starts at it */
static int has_flow(lua_State *L) {
    const IrTree *tree = lh_tree(L);
    IrId id = lh_node(L, 1);
    const struct IrFlowRules *rules = ir_language_of(tree, id)->flow;
    lua_pushboolean(L, rules && (!ir_parent(tree, id) || rules->is_unit(tree, id)));
    return 1;
}

/* native.quote(text): as JSON */
static int quote(lua_State *L) {
    LhHost *host = lh_host(L);
    host->text.length = 0;
    ir_quote(&host->text, lh_text(L, 1), '"');
    lh_push_text(L, ir_buffer_view(&host->text));
    return 1;
}

/* native.explained(): the input's path, its text if it was read, and its diagnostics as
 * JSON lines */
static int explained(lua_State *L) {
    LhHost *host = lh_host(L);
    const char *path = host->options->paths.items[0];
    IrText text = ir_text("");
    if (!strcmp(path, "-")) path = "(stdin)";
    for (uint32_t i = 0; i < host->tree->sources.list.count && !text.length; i++)
        if (!strcmp(host->tree->sources.list.items[i]->name, path))
            text = ir_span_text(host->tree, host->tree->sources.list.items[i]->span);
    lua_pushstring(L, path);
    lh_push_text(L, text);
    lh_push_text(L, ir_buffer_view(&host->job->explained));
    return 3;
}

void lh_open_explain(lua_State *L) {
    static const luaL_Reg functions[] = {{"file_text", file_text},
                                         {"has_flow", has_flow},
                                         {"quote", quote},
                                         {"explained", explained},
                                         {}};
    luaL_setfuncs(L, functions, 0);
}
