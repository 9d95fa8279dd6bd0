/* The repairs that TypeScript needs besides those of normalise.c, and parentheses around types. */
#include "ir/edit.h"
#include "ir/trivia.h"
#include "lang/javascript/nodes.h"

static void clear(IrTree *tree, IrId id, unsigned field) {
    IrError unused;
    if (ir_slots(tree, id)[field]) ir_set_children(tree, id, field, IR_NO_ITEMS, &unused);
}

static bool text_starts_with(const IrTree *tree, IrId id, char c) {
    return !ir_has(tree, id, IR_NEW) && ir_text_base(tree)[ir_node(tree, id)->span.from] == c;
}

/* Types. */

typedef enum { FUNCTION, UNION, INTERSECTION, PREFIX, POSTFIX } Precedence;

static Precedence precedence_of(const IrTree *tree, IrId id) {
    switch (ir_kind(tree, id)) {
    case JS_TSFunctionType:
    case JS_TSConstructorType:
    case JS_TSConditionalType: return FUNCTION;
    case JS_TSUnionType: return UNION;
    case JS_TSIntersectionType: return INTERSECTION;
    case JS_TSTypeOperator: return PREFIX;
    case JS_TSInferType:
        return TS(TSTypeParameter, tree, ir_slots(tree, id)[0])->constraint ? FUNCTION : PREFIX;
    default: return POSTFIX;
    }
}

static Precedence loosest_at(const IrTree *tree, IrId id) {
    bool is_first = !ir_node(tree, id)->field;
    switch (ir_kind(tree, ir_parent(tree, id))) {
    case JS_TSConditionalType: return is_first ? UNION : FUNCTION;
    case JS_TSUnionType: return INTERSECTION;
    case JS_TSIntersectionType:
    case JS_TSTypeOperator: return PREFIX;
    case JS_TSArrayType:
    case JS_TSOptionalType:
    case JS_TSIndexedAccessType: return is_first ? POSTFIX : FUNCTION;
    default: return FUNCTION;
    }
}

static bool is_bound(const IrTree *tree, IrId id) {
    return JS_IS_AT(tree, id, TSConditionalType, extendsType) ||
           (JS_IS_AT(tree, id, TSTypeParameter, constraint) &&
            ir_kind(tree, ir_parent(tree, ir_parent(tree, id))) == JS_TSInferType);
}

/* Nor does tsc take a conditional type in the parameters of a function type that is a bound. */
static bool is_in_bound(const IrTree *tree, IrId id) {
    while (!is_bound(tree, id)) {
        IrId outer = ir_parent(tree, id);
        unsigned kind = ir_kind(tree, outer);
        bool is_signature = (kind == JS_TSFunctionType || kind == JS_TSConstructorType) &&
                            ir_node(tree, id)->field != JS_FIELD(TSFunctionType, returnType);
        if (!is_signature && kind != JS_TSTypeAnnotation && kind != JS_TSTypeParameter &&
            kind != JS_TSTypeParameterDeclaration &&
            !(js_is(tree, outer, JS_PATTERN) && !ts_is_cast(tree, outer)))
            return false;
        id = outer;
    }
    return true;
}

static bool needs_parentheses(const IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_TSConditionalType && is_in_bound(tree, id)) return true;
    /* As a return type, `infer A extends B` would take the `?` of a conditional type around it. */
    if (ir_kind(tree, id) == JS_TSInferType && JS_IS_AT(tree, id, TSTypeAnnotation, typeAnnotation))
        return precedence_of(tree, id) == FUNCTION &&
               is_bound(tree, ir_parent(tree, ir_parent(tree, id)));
    return precedence_of(tree, id) < loosest_at(tree, id);
}

/* Whether an edit has left a union or an intersection with one type. */
static bool is_lone(const IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    return (kind == JS_TSUnionType || kind == JS_TSIntersectionType) &&
           ir_has(tree, id, IR_NEW | IR_EDITED) && ir_slots(tree, id)[0] &&
           !ir_next(tree, ir_slots(tree, id)[0]);
}

bool ts_looks_like_tag(const IrTree *tree, IrId parameter) {
    const TsTSTypeParameter *own = TS(TSTypeParameter, tree, parameter);
    uint32_t from = ir_node(tree, tree->root)->span.from;
    return ir_kind(tree, ir_parent(tree, ir_parent(tree, parameter))) ==
               JS_ArrowFunctionExpression &&
           !ir_prev(tree, parameter) && !ir_next(tree, parameter) && !own->constraint &&
           !own->default_ && (!from || js_has_jsx(ir_sources_find(&tree->sources, from)));
}

/* Patterns. */

static bool is_parameter(const IrTree *tree, IrId id) {
    if (JS_IS_AT(tree, id, AssignmentPattern, left)) id = ir_parent(tree, id);
    if (!ir_parent(tree, id)) return true;
    const char *field = ir_field_of(tree, id)->name;
    return !strncmp(field, "param", strlen("param")) &&
           ir_kind(tree, ir_parent(tree, id)) != JS_TSTypePredicate;
}

/* A pass that takes a declared name to use it elsewhere does not mean its annotation too. */
static void repair_pattern(IrTree *tree, IrId id) {
    bool may_be_optional = is_parameter(tree, id);
    if (!may_be_optional) {
        clear(tree, id, JS_FIELD(Identifier, decorators));
        ir_put_value(tree, id, JS_FIELD(Identifier, optional), IR_ABSENT);
    }
    bool is_declared = JS_IS_AT(tree, id, VariableDeclarator, id);
    if (!may_be_optional && !is_declared) clear(tree, id, JS_FIELD(Identifier, typeAnnotation));
    IrId parent = ir_parent(tree, id), annotation = TS(Identifier, tree, id)->typeAnnotation;
    if (is_declared && (!annotation || TS(VariableDeclarator, tree, parent)->init))
        ir_put_value(tree, parent, JS_FIELD(VariableDeclarator, definite), IR_ABSENT);
    if (ir_kind(tree, id) != JS_Identifier || ir_has(tree, id, IR_NEW)) return;

    /* The `!` is the declarator's, but is in the text of the name. */
    IrText text = ir_span_text(tree, ir_node(tree, id)->span);
    size_t mark = 0;
    while (mark < text.length && text.data[mark] != ':' && text.data[mark] != '!') mark++;
    bool is_written = mark < text.length && text.data[mark] == '!';
    if (is_written != (is_declared && TS(VariableDeclarator, tree, parent)->definite))
        ir_forget_text(tree, id);
}

/* `x => x` needs parentheses for any type. */
static void repair_arrow(IrTree *tree, IrId id) {
    const TsArrowFunctionExpression *arrow = TS(ArrowFunctionExpression, tree, id);
    if (js_arrow_is_bare(tree, id) &&
        (arrow->typeParameters || arrow->returnType || ir_first_child(tree, arrow->params) ||
         TS(Identifier, tree, arrow->params)->optional))
        ir_forget_text(tree, id);
    IrId types = arrow->typeParameters;
    if (!ir_has(tree, types, IR_DIRTY | IR_MOVED) ||
        !ts_looks_like_tag(tree, ir_slots(tree, types)[0]))
        return;
    IrText text = ir_span_text(tree, ir_node(tree, types)->span);
    if (!memchr(text.data, ',', text.length)) ir_forget_text(tree, types);
}

/* Declarations. */

static void repair_export(IrTree *tree, IrId id) {
    IrId declaration = ir_slots(tree, id)[0];
    bool is_held = ir_kind(tree, declaration) == JS_ClassDeclaration &&
                   TS(ClassDeclaration, tree, declaration)->holds_export;
    if (!is_held && text_starts_with(tree, id, '@')) ir_forget_text(tree, id);
    if (declaration && ir_kind(tree, id) == JS_ExportNamedDeclaration)
        ir_put_value(tree, id, JS_FIELD(ExportNamedDeclaration, exportKind),
                     ir_type(tree, id)
                         ->schema->word_atoms[ts_is_erased(tree, declaration) ? T_TYPE : T_VALUE]);
}

/* Repairs a child, or puts another in its place. Returns the one that is there now. */
static IrId repair_child(IrTree *tree, IrId id) {
    IrError unused;
    while (is_lone(tree, id)) {
        IrId only = ir_slots(tree, id)[0];
        ir_replace(tree, id, IR_ITEMS(only), &unused);
        id = only;
    }
    switch (ir_kind(tree, id)) {
    case JS_Identifier:
    case JS_ArrayPattern:
    case JS_ObjectPattern:
    case JS_RestElement: repair_pattern(tree, id); break;
    case JS_TSTypeAnnotation: /* its place decides what it starts with */
        if (ir_has(tree, id, IR_MOVED)) ir_forget_text(tree, id);
        break;
    case JS_ClassDeclaration:
        if (!ir_has(tree, id, IR_MOVED)) break;
        ir_put_value(tree, id, JS_FIELD(ClassDeclaration, holds_export), IR_ABSENT);
        ir_put_value(tree, id, JS_FIELD(ClassDeclaration, holds_default), IR_ABSENT);
        break;
    case JS_PropertyDefinition: /* `declare` has no fixed place among the modifiers */
        if (ir_has(tree, id, IR_EDITED) &&
            TS(PropertyDefinition, tree, ir_extra(tree, id)->origin)->declare)
            ir_forget_text(tree, id);
        break;
    case JS_TSDeclareFunction: /* with no `;`, it would take a block for its body */
        if (ir_kind(tree, ir_next(tree, id)) == JS_BlockStatement && !ir_has(tree, id, IR_NEW) &&
            ir_text_base(tree)[ir_own_text(tree, id).to - 1] != ';')
            ir_forget_text(tree, id);
        break;
    case JS_TSTypeParameterDeclaration:
    case JS_TSTypeParameterInstantiation:
        if (!ir_slots(tree, id)[0] && ir_replace(tree, id, IR_NO_ITEMS, &unused)) return 0;
        break;
    default: break;
    }
    if (!js_is(tree, id, JS_TYPE) ||
        !ir_text_starts(ir_text(ir_field_of(tree, id)->spec->accepts), "TSTypeAnnotation"))
        return id;
    IrId annotation = js_draft(tree, id, JS_TSTypeAnnotation);
    ir_enclose(tree, id, annotation, 0);
    return annotation;
}

void ts_normalise(IrTree *tree, IrId id, IrFormat format) {
    bool is_edited = ir_has(tree, id, IR_DIRTY);
    for (IrId child = ir_first_child(tree, id), next; child; child = next) {
        next = ir_next_child(tree, child);
        if (is_edited) child = repair_child(tree, child);
        if (js_is(tree, child, JS_TYPE) && needs_parentheses(tree, child))
            ir_wrap(tree, child, format == IR_FORMAT_KEEP);
    }
    unsigned kind = ir_kind(tree, id);
    if (kind == JS_ArrowFunctionExpression) repair_arrow(tree, id);
    if (kind == JS_ExportNamedDeclaration || kind == JS_ExportDefaultDeclaration)
        repair_export(tree, id);
    js_normalise(tree, id, format);
}
