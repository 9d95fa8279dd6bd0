/* Repairs to an edited tree, so that its text reads back as the same tree. Each edit here is known
 * to fit the schema. Parents come first, so a node may replace its children but never itself. */
#include "ir/copy.h"
#include "ir/edit.h"
#include "ir/list.h"
#include "lang/javascript/nodes.h"

IrId js_draft(IrTree *tree, IrId like, JsKind kind) {
    return ir_draft(tree, &ir_type(tree, like)->schema->types[kind]);
}

static IrAtom word_atom(const IrTree *tree, IrId like, JsTokenType word) {
    return ir_type(tree, like)->schema->word_atoms[word];
}

static void replace(IrTree *tree, IrId old, IrId fresh) {
    IrError unused;
    ir_replace(tree, old, (IrItems){&fresh, fresh != 0}, &unused);
}

static IrId added_block(IrTree *tree, IrId like) {
    IrId block = js_draft(tree, like, JS_BlockStatement);
    JS(BlockStatement, tree, block)->added = IR_TRUE;
    return block;
}

IrId js_enclose(IrTree *tree, const IrField *field, IrId parent, const IrId *items,
                uint32_t count) {
    IrId block = added_block(tree, parent);
    IrError unused;
    bool fits = ir_fits(tree, parent, field, block) &&
                ir_set_children(tree, block, 0, (IrItems){items, count}, &unused);
    return fits ? block : 0;
}

/* Statements. */

static bool ends_in_if_without_else(const IrTree *tree, IrId id) {
    for (;;) {
        unsigned kind = ir_kind(tree, id);
        if (kind == JS_IfStatement && !JS(IfStatement, tree, id)->alternate) return true;
        bool ends_in_body = kind == JS_IfStatement || kind == JS_WithStatement ||
                            kind == JS_LabeledStatement ||
                            (js_is(tree, id, JS_LOOP) && kind != JS_DoWhileStatement);
        if (!ends_in_body) return false;
        const IrType *type = ir_type(tree, id);
        id = ir_slots(tree, id)[type->chains[type->chain_count - 1]];
    }
}

static bool needs_block(const IrTree *tree, IrId id) {
    if (ir_in_list(tree, id) || !(ir_field_of(tree, id)->categories & JS_STATEMENT)) return false;
    if (ir_kind(tree, id) == JS_VariableDeclaration)
        return js_word(tree, id, JS(VariableDeclaration, tree, id)->kind) != T_VAR;
    if (js_is(tree, id, JS_DECLARATION)) return ir_has(tree, id, IR_MOVED | IR_EDITED);
    return JS_IS_AT(tree, id, IfStatement, consequent) &&
           JS(IfStatement, tree, ir_parent(tree, id))->alternate &&
           ends_in_if_without_else(tree, id);
}

static bool declares_nothing(const IrTree *tree, IrId id) {
    if (ir_kind(tree, id) == JS_ExportNamedDeclaration)
        id = JS(ExportNamedDeclaration, tree, id)->declaration;
    return ir_kind(tree, id) == JS_VariableDeclaration &&
           !JS(VariableDeclaration, tree, id)->declarations;
}

static bool is_string_statement(IrTree *tree, IrId id) {
    return ir_kind(tree, id) == JS_ExpressionStatement &&
           js_is_string(tree, JS(ExpressionStatement, tree, id)->expression);
}

static bool is_directive(IrTree *tree, IrId id) {
    return is_string_statement(tree, id) && JS(ExpressionStatement, tree, id)->directive;
}

/* A file's directives stay ahead of what is inserted, and no other string becomes one
 * by drifting. */
static void keep_directives(IrTree *tree, IrId body, IrFormat format) {
    IrId first_other = ir_slots(tree, body)[0];
    IrError unused;
    for (IrId id = first_other, next; id && (ir_has(tree, id, IR_MOVED) || is_directive(tree, id));
         id = next) {
        next = ir_next(tree, id);
        bool is_built = ir_has(tree, id, IR_NEW) && ir_has(tree, ir_slots(tree, id)[0], IR_NEW) &&
                        is_string_statement(tree, id);
        if (id == first_other && (is_directive(tree, id) || is_built)) {
            first_other = next;
        } else if (!ir_has(tree, id, IR_MOVED)) {
            replace(tree, id, 0);
            ir_insert(tree, body, 0, first_other, IR_ITEMS(id), &unused);
        }
    }
    if (is_string_statement(tree, first_other))
        ir_wrap(tree, JS(ExpressionStatement, tree, first_other)->expression,
                format == IR_FORMAT_KEEP);
}

/* Expressions. */

/* Parentheses would end an optional chain, so a place that has them loses them inside one. */
static void open_links(IrTree *tree, IrId chain) {
    IrId last_optional = 0;
    for (IrId id = ir_slots(tree, chain)[0]; js_is_link(tree, id); id = ir_slots(tree, id)[0])
        if (js_is_optional_link(tree, id)) last_optional = id;
    for (IrId id = chain; id != last_optional && last_optional;) {
        id = ir_slots(tree, id)[0];
        ir_ungroup(tree, id);
        ir_node(tree, id)->flags &= ~(unsigned)IR_WRAPPED;
    }
}

static void make_negation(IrTree *tree, IrId literal) {
    IrError unused;
    IrText digits = ir_atom_text(tree, JS(Literal, tree, literal)->value);
    IrId negation = js_draft(tree, literal, JS_UnaryExpression);
    JS(UnaryExpression, tree, negation)->operator = word_atom(tree, literal, T_MINUS);
    ir_set_value(
        tree, literal, JS_FIELD(Literal, value),
        ir_atoms_add(&tree->atoms, IR_ATOM_NUMBER, (IrText){digits.data + 1, digits.length - 1}),
        &unused);
    ir_enclose(tree, literal, negation, 0);
}

static bool is_negative(const IrTree *tree, IrId id) {
    IrAtom value = ir_kind(tree, id) == JS_Literal ? JS(Literal, tree, id)->value : IR_ABSENT;
    return ir_atoms_kind(&tree->atoms, value) == IR_ATOM_NUMBER &&
           ir_atom_text(tree, value).data[0] == '-';
}

/* Replaces a child that cannot be written as it is. Returns whether it did. */
static bool repair_child(IrTree *tree, IrId id) {
    unsigned kind = ir_kind(tree, id);
    IrId first = ir_first_child(tree, id);
    if (declares_nothing(tree, id)) {
        if (js_is_loop_head(tree, id) && !JS_IS_AT(tree, id, ForStatement, init)) return false;
        replace(tree, id, 0);
    } else if (needs_block(tree, id)) {
        ir_enclose(tree, id, added_block(tree, id), 0);
    } else if (is_negative(tree, id)) {
        make_negation(tree, id);
    } else if ((kind == JS_ChainExpression && !js_has_optional_link(tree, first)) ||
               (kind == JS_SequenceExpression && first && !ir_next(tree, first)) ||
               (kind == JS_TryStatement && !ir_next_child(tree, first))) {
        replace(tree, id, first);
    } else if (js_is_link(tree, id) && !js_is_inner_link(tree, id) &&
               js_has_optional_link(tree, id)) {
        /* What is assigned to cannot be a chain, but its object can. */
        IrId chain = js_draft(tree, id, JS_ChainExpression);
        bool is_target = (ir_categories(tree, id) & JS_PATTERN) ||
                         !ir_fits(tree, ir_parent(tree, id), ir_field_of(tree, id), chain);
        ir_enclose(tree, is_target ? ir_slots(tree, id)[0] : id, chain, 0);
        return !is_target;
    } else {
        return false;
    }
    return true;
}

static void repair_children(IrTree *tree, IrId parent) {
    for (IrId id = ir_first_child(tree, parent); id;) {
        IrId next = ir_next_child(tree, id), before = ir_prev(tree, id);
        unsigned field = ir_node(tree, id)->field;
        bool may_need_it = ir_has(tree, id, IR_DIRTY | IR_MOVED) || !ir_in_list(tree, id);
        /* What took its place may need a repair too. */
        IrId fresh = may_need_it && repair_child(tree, id)
                         ? (before ? ir_next(tree, before) : ir_slots(tree, parent)[field])
                         : 0;
        id = fresh && fresh != id ? fresh : next;
    }
}

/* Keys, methods and shorthands. */

static bool same_name(IrTree *tree, IrId a, IrId b) {
    if (ir_kind(tree, b) == JS_AssignmentPattern) b = JS(AssignmentPattern, tree, b)->left;
    return ir_kind(tree, a) == ir_kind(tree, b) && ir_kind(tree, a) == JS_Identifier &&
           ir_slots(tree, a)[0] == ir_slots(tree, b)[0];
}

static void repair_key(IrTree *tree, IrId id, IrId key) {
    const uint32_t *computed = js_computed_flag(tree, key);
    unsigned kind = ir_kind(tree, key);
    bool is_plain = kind == JS_Identifier || kind == JS_PrivateIdentifier;
    if (kind == JS_Literal && ir_kind(tree, id) != JS_MemberExpression)
        is_plain = JS(Literal, tree, key)->bigint ||
                   ir_value(tree, key, JS_FIELD(Literal, value)) >= IR_FIRST_ATOM;
    if (!is_plain && !*computed)
        ir_put_value(tree, id, (unsigned)(computed - ir_slots(tree, id)), IR_TRUE);
}

/* A method's `async` and `*` are its function's, but are written before its key. */
static void repair_method(IrTree *tree, IrId id, IrId value) {
    if (ir_kind(tree, value) != JS_FunctionExpression || !js_is_method(tree, value)) return;
    if (JS(FunctionExpression, tree, value)->id)
        replace(tree, JS(FunctionExpression, tree, value)->id, 0);
    unsigned written_early =
        1U << JS_FIELD(FunctionExpression, async) | 1U << JS_FIELD(FunctionExpression, generator);
    if (ir_has(tree, value, IR_MOVED) || (ir_extra(tree, value)->changed & written_early))
        ir_forget_text(tree, id);
}

static void repair_property(IrTree *tree, IrId id) {
    const JsProperty *property = JS(Property, tree, id);
    repair_key(tree, id, property->key);
    if (ir_kind(tree, property->value) != JS_FunctionExpression)
        ir_put_value(tree, id, JS_FIELD(Property, method), IR_ABSENT);
    repair_method(tree, id, property->value);
    if (!property->shorthand ||
        (!property->computed && same_name(tree, property->key, property->value) &&
         !ir_has(tree, property->value, IR_WRAPPED)))
        return;
    ir_put_value(tree, id, JS_FIELD(Property, shorthand), IR_ABSENT);
    /* `{__proto__}` makes a property, but `{__proto__: x}` would set the prototype. */
    if (ir_kind(tree, ir_parent(tree, id)) == JS_ObjectExpression &&
        ir_kind(tree, property->key) == JS_Identifier &&
        js_word(tree, id, JS(Identifier, tree, property->key)->name) == T_PROTO) {
        IrId key = js_draft(tree, id, JS_Literal);
        IrError unused;
        ir_set_value(tree, key, JS_FIELD(Literal, value), word_atom(tree, id, T_PROTO), &unused);
        replace(tree, property->key, key);
        ir_put_value(tree, id, JS_FIELD(Property, computed), IR_TRUE);
    }
}

static void repair_specifier(IrTree *tree, IrId id) {
    const uint32_t *names = ir_slots(tree, id);
    bool is_short = (names[JS_FIELD(ImportSpecifier, shorthand)] || ir_has(tree, id, IR_NEW) ||
                     ir_has(tree, names[0], IR_NEW | IR_EDITED) ||
                     ir_has(tree, names[1], IR_NEW | IR_EDITED)) &&
                    ir_equals(tree, names[0], names[1], nullptr);
    ir_put_value(tree, id, JS_FIELD(ImportSpecifier, shorthand), is_short);
}

static void put_default_first(IrTree *tree, IrId id) {
    IrId first = JS(ImportDeclaration, tree, id)->specifiers;
    IrError unused;
    IR_EACH (specifier, tree, ir_next(tree, first)) {
        if (ir_kind(tree, specifier) != JS_ImportDefaultSpecifier) continue;
        replace(tree, specifier, 0);
        ir_insert(tree, id, JS_FIELD(ImportDeclaration, specifiers), first, IR_ITEMS(specifier),
                  &unused);
        return;
    }
}

static IrText raw_of(IrTree *tree, IrId element) {
    return ir_atom_text(tree, ir_value(tree, element, JS_FIELD(TemplateElement, raw)));
}

/* Adds the texts that follow `element` to it, up to `most` of them. Returns how many. */
static uint32_t join_elements(IrTree *tree, IrId element, uint32_t most) {
    IrError unused;
    IrBuffer raw = {};
    uint32_t count = 0;
    ir_buffer_text(&raw, raw_of(tree, element));
    for (; count < most && ir_kind(tree, ir_next(tree, element)) == JS_TemplateElement; count++) {
        IrText more = raw_of(tree, ir_next(tree, element));
        if (raw.length && raw.data[raw.length - 1] == '$' && ir_text_starts(more, "{"))
            ir_buffer_char(&raw, '\\');
        ir_buffer_text(&raw, more);
        replace(tree, ir_next(tree, element), 0);
    }
    ir_set_value(tree, element, JS_FIELD(TemplateElement, raw),
                 ir_string(tree, ir_buffer_view(&raw)), &unused);
    ir_buffer_free(&raw);
    return count;
}

/* A template has one more text than it has expressions. */
static void repair_template(IrTree *tree, IrId id) {
    IrError unused;
    uint32_t texts = ir_list_count(tree, id, 0), wanted = ir_list_count(tree, id, 1) + 1;
    for (IrId item = ir_first_child(tree, id); item && texts > wanted; item = ir_next(tree, item))
        if (ir_kind(tree, item) == JS_TemplateElement)
            texts -= join_elements(tree, item, texts - wanted);
    while (ir_list_count(tree, id, 0) <= ir_list_count(tree, id, 1)) {
        IrId element = js_draft(tree, id, JS_TemplateElement);
        ir_set_value(tree, element, JS_FIELD(TemplateElement, raw), ir_string(tree, ir_text("")),
                     &unused);
        ir_insert(tree, id, 0, 0, IR_ITEMS(element), &unused);
    }
    ir_list_zip(tree, id);
}

/* Some nodes are written in two ways, and their text may be the other one than their
 * place needs. */
static void repair_spelling(IrTree *tree, IrId id) {
    if (ir_has(tree, id, IR_NEW) && ir_kind(tree, id) != JS_Literal) return;
    switch (ir_kind(tree, id)) {
    case JS_FunctionExpression:
        if (js_is_method(tree, id) != js_is_written_as_method(tree, id)) ir_forget_text(tree, id);
        break;
    case JS_VariableDeclaration:
        if (js_is_loop_head(tree, id) && ir_text_base(tree)[ir_node(tree, id)->span.to - 1] == ';')
            ir_forget_text(tree, id);
        break;
    case JS_Literal: {
        IrError unused;
        ir_set_value(tree, id, JS_FIELD(Literal, in_jsx), JS_IS_AT(tree, id, JSXAttribute, value),
                     &unused);
        break;
    }
    default: break;
    }
}

static void repair(IrTree *tree, IrId id) {
    repair_children(tree, id);
    switch (ir_kind(tree, id)) {
    case JS_ArrowFunctionExpression:
        JS(ArrowFunctionExpression, tree, id)->expression =
            ir_kind(tree, JS(ArrowFunctionExpression, tree, id)->body) != JS_BlockStatement;
        break;
    case JS_MemberExpression: repair_key(tree, id, JS(MemberExpression, tree, id)->property); break;
    case JS_MethodDefinition:
        repair_method(tree, id, JS(MethodDefinition, tree, id)->value);
        [[fallthrough]];
    case JS_AccessorProperty:
    case JS_TSAbstractAccessorProperty:
    case JS_TSAbstractMethodDefinition:
    case JS_TSAbstractPropertyDefinition:
    case JS_TSMethodSignature:
    case JS_TSPropertySignature:
    case JS_PropertyDefinition: repair_key(tree, id, ir_slots(tree, id)[0]); break;
    case JS_Property: repair_property(tree, id); break;
    case JS_ImportSpecifier:
    case JS_ExportSpecifier: repair_specifier(tree, id); break;
    case JS_ImportDeclaration: put_default_first(tree, id); break;
    case JS_ChainExpression: open_links(tree, id); break;
    case JS_TSTemplateLiteralType:
    case JS_TemplateLiteral: repair_template(tree, id); break;
    case JS_JSXElement:
    case JS_JSXFragment:
    case JS_JSXAttribute: js_normalise_jsx(tree, id); break;
    default: break;
    }
    IR_EACH_CHILD (child, tree, id) repair_spelling(tree, child);
}

/* What is as it was parsed needs no repair, but a format drops its parentheses. */
void js_normalise(IrTree *tree, IrId id, IrFormat format) {
    unsigned kind = ir_kind(tree, id);
    if (ir_has(tree, id, IR_DIRTY)) repair(tree, id);
    else if (!ir_type(tree, id)->chain_count) return;
    if (kind == JS_Program || kind == JS_TSModuleBlock ||
        (kind == JS_BlockStatement && js_is(tree, ir_parent(tree, id), JS_FUNCTION)))
        keep_directives(tree, id, format);
    js_add_parentheses(tree, id, format);
}
