/* How each type is printed (see print/template.h), and the names that these templates work out. */
#include "ir/trivia.h"
#include "lang/javascript/nodes.h"

#define BRACED(list) "{\n  {" list "}\n}"
#define KEY "{if computed}[{endif}{key}{if computed}]{endif}"
#define FUNCTION_HEAD "{if async}async {endif}function{if generator}*{endif} {id}"
#define METHOD_HEAD "{if value.async}async {endif}{if value.generator}*{endif}"
#define ACCESSOR "{if is_accessor}{kind} {endif}"
#define CLASS "class{if id} {id}{endif}{if superClass} extends {superClass}{endif} {body}"
#define ATTRIBUTES "{if attributes} with { {attributes:, } }{endif}"

const char *const js_maps[JS_KIND_COUNT] = {
    [JS_Program] = "{body}",
    [JS_ExpressionStatement] = "{expression};",
    [JS_BlockStatement] = "{if fits_a_line}{inline}{endif}" BRACED("body"),
    [JS_EmptyStatement] = ";",
    [JS_DebuggerStatement] = "debugger;",
    [JS_WithStatement] = "with ({object}) {body}",
    [JS_ReturnStatement] = "return{if argument} {argument}{endif};",
    [JS_LabeledStatement] = "{label}: {body}",
    [JS_BreakStatement] = "break{if label} {label}{endif};",
    [JS_ContinueStatement] = "continue{if label} {label}{endif};",
    [JS_IfStatement] = "if ({test}) {consequent}{if alternate} else {alternate}{endif}",
    [JS_SwitchStatement] = "switch ({discriminant}) " BRACED("cases"),
    [JS_SwitchCase] = "{if test}case {test}{else}default{endif}:\n  {consequent}",
    [JS_ThrowStatement] = "throw {argument};",
    [JS_TryStatement] =
        "try {block}{if handler} {handler}{endif}{if finalizer} finally {finalizer}{endif}",
    [JS_CatchClause] = "catch{if param} ({param}){endif} {body}",
    [JS_WhileStatement] = "while ({test}) {body}",
    [JS_DoWhileStatement] = "do {body} while ({test});",
    [JS_ForStatement] = "for ({init};{if test} {test}{endif};{if update} {update}{endif}) {body}",
    [JS_ForInStatement] = "for ({left} in {right}) {body}",
    [JS_ForOfStatement] = "for{if await} await{endif} ({left} of {right}) {body}",

    [JS_VariableDeclaration] = "{kind} {declarations:, }{if not is_loop_head};{endif}",
    [JS_VariableDeclarator] = "{id}{if init} = {init}{endif}",
    [JS_FunctionDeclaration] = FUNCTION_HEAD "({params:, }) {body}",
    [JS_ClassDeclaration] = CLASS,
    [JS_ClassBody] = BRACED("body"),
    [JS_MethodDefinition] = "{if static}static {endif}" ACCESSOR METHOD_HEAD KEY "{value}",
    [JS_PropertyDefinition] = "{if static}static {endif}" KEY "{if value} = {value}{endif};",
    [JS_StaticBlock] = "static " BRACED("body"),

    [JS_ImportDeclaration] =
        "import {if has_clause}{if has_default}{specifiers where type == ImportDefaultSpecifier:, }"
        "{if has_more}, {endif}{endif}{if has_namespace}{specifiers where type == "
        "ImportNamespaceSpecifier:, }"
        "{elseif has_more}{ {specifiers where type == ImportSpecifier:, } }{endif} from "
        "{endif}{source}" ATTRIBUTES ";",
    [JS_ImportSpecifier] = "{if not shorthand}{imported} as {endif}{local}",
    [JS_ImportDefaultSpecifier] = "{local}",
    [JS_ImportNamespaceSpecifier] = "* as {local}",
    [JS_ImportAttribute] = "{key}: {value}",
    [JS_ExportNamedDeclaration] = "export {if declaration}{declaration}{else}{ {specifiers:, } "
                                  "}{if source} from {source}{endif}" ATTRIBUTES ";{endif}",
    [JS_ExportSpecifier] = "{if not shorthand}{local} as {endif}{exported}",
    [JS_ExportDefaultDeclaration] =
        "export default {declaration}{if not declaration is Declaration};{endif}",
    [JS_ExportAllDeclaration] =
        "export *{if exported} as {exported}{endif} from {source}" ATTRIBUTES ";",

    [JS_Identifier] = "{name}",
    [JS_PrivateIdentifier] = "#{name}",
    [JS_Literal] = "{raw}",
    [JS_ThisExpression] = "this",
    [JS_Super] = "super",
    [JS_ArrayExpression] = "[{elements:, }]",
    [JS_ObjectExpression] = "{if fits_a_line}{inline}{endif}" BRACED("properties:,\n"),
    [JS_Property] = "{if is_method}" ACCESSOR METHOD_HEAD "{endif}{if not shorthand}" KEY
                    "{if not is_method}: {endif}{endif}{value}",
    [JS_SpreadElement] = "...{argument}",
    [JS_FunctionExpression] = "{if not is_method}" FUNCTION_HEAD "{endif}({params:, }) {body}",
    [JS_ArrowFunctionExpression] = "{if async}async {endif}{if not is_bare}({endif}{params:, }{if "
                                   "not is_bare}){endif} => {body}",
    [JS_ClassExpression] = CLASS,
    [JS_TemplateLiteral] = "`{quasis:$\\{|\\}}`",
    [JS_TemplateElement] = "{raw}",
    [JS_TaggedTemplateExpression] = "{tag}{quasi}",
    [JS_MemberExpression] = "{object}{access}{if computed}[{endif}{property}{if computed}]{endif}",
    [JS_CallExpression] = "{callee}{if optional}?.{endif}({arguments:, })",
    [JS_NewExpression] = "new {callee}{if has_arguments}({arguments:, }){endif}",
    [JS_ChainExpression] = "{expression}",
    [JS_ImportExpression] = "import({source}{if options}, {options}{endif})",
    [JS_MetaProperty] = "{meta}.{property}",
    [JS_UpdateExpression] =
        "{if prefix}{operator}{endif}{argument}{if not prefix}{operator}{endif}",
    [JS_UnaryExpression] = "{operator}{if is_word} {endif}{argument}",
    [JS_AwaitExpression] = "await {argument}",
    [JS_BinaryExpression] = "{left} {operator} {right}",
    [JS_LogicalExpression] = "{left} {operator} {right}",
    [JS_ConditionalExpression] = "{test} ? {consequent} : {alternate}",
    [JS_AssignmentExpression] = "{left} {operator} {right}",
    [JS_YieldExpression] = "yield{if delegate}*{endif}{if argument} {argument}{endif}",
    [JS_SequenceExpression] = "{expressions:, }",

    [JS_ArrayPattern] = "[{elements:, }]",
    [JS_ObjectPattern] = "{ {properties:, } }",
    [JS_RestElement] = "...{argument}",
    [JS_AssignmentPattern] = "{left} = {right}",

    [JS_JSXElement] = "{openingElement}{children:}{closingElement}",
    [JS_JSXFragment] = "{openingFragment}{children:}{closingFragment}",
    [JS_JSXOpeningElement] = "<{name} {attributes: }{if selfClosing} /{endif}>",
    [JS_JSXClosingElement] = "</{name}>",
    [JS_JSXOpeningFragment] = "<>",
    [JS_JSXClosingFragment] = "</>",
    [JS_JSXAttribute] = "{name}{if value}={value}{endif}",
    [JS_JSXSpreadAttribute] = "{...{argument}}",
    [JS_JSXIdentifier] = "{name}",
    [JS_JSXMemberExpression] = "{object}.{property}",
    [JS_JSXNamespacedName] = "{namespace}:{name}",
    [JS_JSXExpressionContainer] = "{{expression}}",
    [JS_JSXEmptyExpression] = "",
    [JS_JSXSpreadChild] = "{...{expression}}",
    [JS_JSXText] = "{raw}",
};

static bool has_text(const IrTree *tree, IrId id) { return !ir_has(tree, id, IR_NEW); }
static char first_character(const IrTree *tree, IrId id) {
    return ir_text_base(tree)[ir_node(tree, id)->span.from];
}

/* The node as it was parsed, if it has been edited. */
static IrId as_written(const IrTree *tree, IrId id) {
    return ir_has(tree, id, IR_EDITED) ? ir_extra(tree, id)->origin : id;
}

/* Whether there is little under `root`, and nothing that spans lines. */
static bool is_small(const IrTree *tree, IrId root, unsigned most_nodes) {
    for (IrId id = ir_first_child(tree, root); id; id = ir_following(tree, root, id, true)) {
        IrSpan span = ir_node(tree, id)->span;
        bool is_body = ir_kind(tree, id) == JS_BlockStatement ||
                       ir_kind(tree, id) == JS_ClassBody || ir_kind(tree, id) == JS_SwitchStatement;
        if (!most_nodes-- || (is_body && ir_first_child(tree, id)) || span.to - span.from > 200)
            return false;
        if (ir_parent(tree, id) != root) continue;
        /* The line ends between items count, but not those around the whole. */
        IrSpan place = ir_place(tree, id);
        if (place.from && ir_prev(tree, id))
            span = (IrSpan){ir_skip_back(tree, place.from), IR_MAX(place.to, place.from)};
        if (ir_count_line_ends(tree, span)) return false;
    }
    return true;
}

/* Braces that were added around statements stay on their line, and so does a small object. */
static bool fits_a_line(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_ObjectExpression) return is_small(tree, id, 24);
    return JS(BlockStatement, tree, id)->added && is_small(tree, id, 60);
}

bool js_is_written_as_method(const IrTree *tree, IrId function) {
    return first_character(tree, function) == '(';
}

static bool is_method(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_Property)
        return JS(Property, tree, id)->method ||
               js_word(tree, id, JS(Property, tree, id)->kind) != T_INIT;
    return has_text(tree, id) ? js_is_written_as_method(tree, id) : js_is_method(tree, id);
}

static bool is_accessor(IrTree *tree, IrId id) {
    IrAtom kind = ir_kind(tree, id) == JS_Property ? JS(Property, tree, id)->kind
                                                   : JS(MethodDefinition, tree, id)->kind;
    return js_word(tree, id, kind) == T_GET || js_word(tree, id, kind) == T_SET;
}

static bool is_loop_head(IrTree *tree, IrId id) { return js_is_loop_head(tree, id); }

static bool is_word(IrTree *tree, IrId id) {
    return js_word(tree, id, JS(UnaryExpression, tree, id)->operator) >= T_FIRST_WORD;
}

/* `x => x` stays without parentheses for as long as it can. */
static bool is_bare(IrTree *tree, IrId id) {
    IrId now = JS(ArrowFunctionExpression, tree, id)->params,
         then = JS(ArrowFunctionExpression, tree, as_written(tree, id))->params;
    if (!has_text(tree, id) || !then || !now || ir_next(tree, now) ||
        ir_kind(tree, ir_real(tree, now)) != JS_Identifier)
        return false;
    return ir_text_base(tree)[ir_skip_forward(tree, ir_node(tree, then)->span.to)] == '=';
}

bool js_new_has_arguments(IrTree *tree, IrId id) {
    IrId callee = JS(NewExpression, tree, as_written(tree, id))->callee;
    uint32_t callee_end = ir_has(tree, callee, IR_GROUPED) ? ir_place(tree, callee).to
                                                           : ir_node(tree, callee)->span.to;
    return JS(NewExpression, tree, id)->arguments || !has_text(tree, id) ||
           callee_end != ir_node(tree, id)->span.to;
}

static void write_access(IrTree *tree, IrId id, IrBuffer *out) {
    const JsMemberExpression *member = JS(MemberExpression, tree, id);
    ir_buffer_string(out, member->optional ? "?." : member->computed ? "" : ".");
}

/* Imports. The default specifier comes first. */

static unsigned specifier_kind(const IrTree *tree, IrId id, bool last) {
    IrId first = JS(ImportDeclaration, tree, id)->specifiers;
    return ir_kind(tree, ir_real(tree, last ? ir_last(tree, first) : first));
}

/* Whether the source has `{}` before `from`, and still has nothing to put in them. */
static bool has_empty_braces(const IrTree *tree, IrId id) {
    if (!has_text(tree, id)) return false;
    uint32_t before = ir_skip_back(
        tree, ir_node(tree, JS(ImportDeclaration, tree, as_written(tree, id))->source)->span.from);
    if (memcmp(ir_text_base(tree) + before - 4, "from", 4) != 0) return false;
    uint32_t closer = ir_skip_back(tree, before - 4) - 1;
    return ir_text_base(tree)[closer] == '}' &&
           ir_text_base(tree)[ir_skip_back(tree, closer) - 1] == '{';
}

static bool has_default(IrTree *tree, IrId id) {
    return specifier_kind(tree, id, false) == JS_ImportDefaultSpecifier;
}
static bool has_namespace(IrTree *tree, IrId id) {
    return specifier_kind(tree, id, true) == JS_ImportNamespaceSpecifier;
}

static bool has_more(IrTree *tree, IrId id) {
    return has_namespace(tree, id) || specifier_kind(tree, id, true) == JS_ImportSpecifier ||
           has_empty_braces(tree, id);
}

static bool has_clause(IrTree *tree, IrId id) {
    return has_default(tree, id) || has_more(tree, id);
}

const IrComputed js_computed[] = {
    {"access", NULL, write_access},
    {"fits_a_line", fits_a_line},
    {"has_arguments", js_new_has_arguments},
    {"has_clause", has_clause},
    {"has_default", has_default},
    {"has_more", has_more},
    {"has_namespace", has_namespace},
    {"is_accessor", is_accessor},
    {"is_bare", is_bare},
    {"is_loop_head", is_loop_head},
    {"is_method", is_method},
    {"is_word", is_word},
    {0},
};
