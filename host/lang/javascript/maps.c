/* The templates of maps.def and ts_maps.def, and the names that they work out. */
#include "ir/trivia.h"
#include "lang/javascript/nodes.h"

#define BRACED(list) "{\n  {" list "}\n}"
#define KEY "{if computed}[{endif}{key}{if computed}]{endif}"
#define WORD(flag) "{if " flag "}" flag " {endif}"
#define FUNCTION_HEAD "{if async}async {endif}function{if generator}*{endif} {id}"
#define PARAMETERS TYPED("{typeParameters}") "({params:, })" TYPED("{returnType}")
#define METHOD_HEAD "{if value.async}async {endif}{if value.generator}*{endif}"
#define ACCESSOR "{if is_accessor}{kind} {endif}"
#define ATTRIBUTES "{if attributes} with { {attributes:, } }{endif}"
#define OPTIONAL "{if optional}?{endif}"
#define ONLY_TYPE(kind) TYPED("{if " kind " == type}type {endif}")
#define DECORATED TYPED("{if decorators}{decorators}\n{endif}")
#define DECORATED_IN_LINE TYPED("{if decorators}{decorators: } {endif}")
#define DECLARED(text) \
    DECORATED_IN_LINE text TYPED(OPTIONAL "{if is_definite}!{endif}{typeAnnotation}")
#define ACCESS "{if accessibility}{accessibility} {endif}"
/* clang-format off */
#define CLASS \
    DECORATED TYPED("{if holds_export}export {endif}{if holds_default}default {endif}" WORD("declare") WORD("abstract")) \
    "class{if id} {id}{endif}" TYPED("{typeParameters}") \
    "{if superClass} extends {superClass}" TYPED("{superTypeArguments}") "{endif}" \
    TYPED("{if implements} implements {implements:, }{endif}") " {body}"
#define METHOD(abstract) \
    DECORATED TYPED(ACCESS) WORD("static") abstract TYPED(WORD("override")) ACCESSOR METHOD_HEAD KEY \
    TYPED(OPTIONAL) "{value}"
#define PROPERTY(abstract, accessor) \
    DECORATED TYPED(WORD("declare") ACCESS) WORD("static") abstract TYPED(WORD("override") WORD("readonly")) \
    accessor KEY TYPED(OPTIONAL "{if definite}!{endif}{typeAnnotation}") "{if value} = {value}{endif};"
/* clang-format on */

const char *const js_maps[JS_KIND_COUNT] = {
#define TYPED(text)
#include "lang/javascript/maps.def"
#undef TYPED
};

const char *const ts_maps[JS_KIND_COUNT] = {
#define TYPED(text) text
#include "lang/javascript/maps.def"
#include "lang/javascript/ts_maps.def"
#undef TYPED
};

static bool has_text(const IrTree *tree, IrId id) { return !ir_has(tree, id, IR_NEW); }
static char first_character(const IrTree *tree, IrId id) {
    return ir_text_base(tree)[ir_node(tree, id)->span.from];
}

/* The node as it was parsed, if it has been edited. */
static IrId as_written(const IrTree *tree, IrId id) {
    return ir_has(tree, id, IR_EDITED) ? ir_extra(tree, id)->origin : id;
}

/* Whether there is little under `root`, and nothing that spans or ends a line. */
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
    const IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, tree, ir_node(tree, root)->span)
        if (trivia->kind == IR_LINE_COMMENT) return false;
    return true;
}

/* Braces that were added around statements stay on their line, and so does a small object. */
static bool fits_a_line(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_ObjectExpression) return is_small(tree, id, 24);
    if (ir_kind(tree, id) == JS_TSTypeLiteral) return is_small(tree, id, 24);
    return JS(BlockStatement, tree, id)->added && is_small(tree, id, 60);
}

bool js_is_written_as_method(const IrTree *tree, IrId function) {
    return first_character(tree, function) == '(' || first_character(tree, function) == '<';
}

static bool is_method(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_Property)
        return JS(Property, tree, id)->method ||
               js_word(tree, id, JS(Property, tree, id)->kind) != T_INIT;
    return has_text(tree, id) ? js_is_written_as_method(tree, id) : js_is_method(tree, id);
}

static bool is_accessor(IrTree *tree, IrId id) {
    IrAtom kind = ir_kind(tree, id) == JS_TSMethodSignature ? TS(TSMethodSignature, tree, id)->kind
                                                            : JS(Property, tree, id)->kind;
    return js_word(tree, id, kind) == T_GET || js_word(tree, id, kind) == T_SET;
}

static bool is_loop_head(IrTree *tree, IrId id) { return js_is_loop_head(tree, id); }

static bool is_word(IrTree *tree, IrId id) {
    return js_word(tree, id, JS(UnaryExpression, tree, id)->operator) >= T_FIRST_WORD;
}

/* `x => x` stays without parentheses for as long as it can. */
bool js_arrow_is_bare(IrTree *tree, IrId id) {
    IrId now = JS(ArrowFunctionExpression, tree, id)->params,
         then = JS(ArrowFunctionExpression, tree, as_written(tree, id))->params;
    if (!has_text(tree, id) || !then || !now || ir_next(tree, now) ||
        ir_kind(tree, ir_real(tree, now)) != JS_Identifier)
        return false;
    return ir_text_base(tree)[ir_skip_forward(tree, ir_node(tree, then)->span.to)] == '=';
}

bool js_new_has_arguments(IrTree *tree, IrId id) {
    IrId callee = JS(NewExpression, tree, as_written(tree, id))->callee;
    IrId types = TS_GET(NewExpression, tree, as_written(tree, id), typeArguments);
    if (types) callee = types;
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
           has_empty_braces(tree, id) ||
           (!specifier_kind(tree, id, true) &&
            js_word(tree, id, TS_GET(ImportDeclaration, tree, id, importKind)) == T_TYPE);
}

static bool has_clause(IrTree *tree, IrId id) {
    return has_default(tree, id) || has_more(tree, id);
}

/* TypeScript. */

/* A declarator's `!` stands before the annotation of its name. */
static bool is_definite(IrTree *tree, IrId id) {
    return JS_IS_AT(tree, id, VariableDeclarator, id) &&
           TS(VariableDeclarator, tree, ir_parent(tree, id))->definite;
}

static bool follows_arrow(IrTree *tree, IrId id) {
    return js_is(tree, ir_parent(tree, id), JS_TYPE);
}

static bool follows_is(IrTree *tree, IrId id) {
    return ir_kind(tree, ir_parent(tree, id)) == JS_TSTypePredicate;
}

/* A `|` or `&` before the first type stays. */
static bool has_lead(IrTree *tree, IrId id) {
    return has_text(tree, id) &&
           first_character(tree, id) == (ir_kind(tree, id) == JS_TSUnionType ? '|' : '&');
}

const IrComputed js_computed[] = {
    {"access", nullptr, write_access},
    {"fits_a_line", fits_a_line},
    {"follows_arrow", follows_arrow},
    {"follows_is", follows_is},
    {"has_arguments", js_new_has_arguments},
    {"has_clause", has_clause},
    {"has_default", has_default},
    {"has_lead", has_lead},
    {"has_more", has_more},
    {"has_namespace", has_namespace},
    {"is_accessor", is_accessor},
    {"is_bare", js_arrow_is_bare},
    {"is_definite", is_definite},
    {"is_loop_head", is_loop_head},
    {"is_method", is_method},
    {"is_word", is_word},
    {},
};
