/* Renaming a binding so that no name changes its meaning, and fresh names. */
#include "analysis/scope_state.h"
#include "ir/edit.h"

static const char *text_of(const IrScopes *s, IrAtom name) {
    return ir_atom_text(s->tree, name).data;
}

static IrSpan place_of(const IrScopes *s, IrBindingId id) {
    const IrBinding *binding = ir_binding(s, id);
    return ir_location(
        s->tree,
        s->uses.items[binding->first_declaration ? binding->first_declaration : binding->first_use]
            .node);
}

/* Whether a scope between a use and its binding's own gives `name` another meaning. */
static bool is_hidden(const IrScopes *s, const IrUse *use, IrScopeId own, IrAtom name) {
    bool is_own = true;
    for (IrScopeId at = use->scope; at && at != own; at = ir_scope(s, at)->parent) {
        const IrBinding *other = ir_binding(s, ir_binding_in(s, at, name));
        bool is_seen = is_own || !(ir_scope(s, at)->options & IR_SCOPE_OPAQUE);
        is_own = is_own && (ir_scope(s, at)->options & IR_SCOPE_EARLY);
        unsigned spaces = other->spaces | ir_binding(s, other->twin)->spaces;
        if (is_seen && ((spaces & use->spaces) || other->forward)) return true;
    }
    return false;
}

static bool check_meanings(IrScopes *s, IrBindingId id, IrAtom name, IrError *error) {
    IrBinding binding = *ir_binding(s, id);
    IR_EACH_NAMESAKE (other, s, binding.scope, name)
        if (ir_binding(s, other)->spaces || ir_binding(s, other)->forward)
            return ir_fail(error, place_of(s, other), "its scope has that name already");
    for (IrScopeId at = binding.scope; at; at = ir_scope(s, at)->parent)
        IR_EACH_NAMESAKE (other, s, at, name)
            if (ir_passes_through(s, other, binding.scope))
                return ir_fail(error, place_of(s, id), "it would capture a use of another '%.100s'",
                               text_of(s, name));
    for (int list = 0; list < 2; list++)
        IR_EACH_USE (use, s, list ? binding.first_use : binding.first_declaration) {
            if (is_hidden(s, use, binding.scope, name))
                return ir_fail(error, ir_location(s->tree, use->node),
                               "here that name means something else");
            if (s->rules->check_name &&
                !s->rules->check_name(s->tree, s->schema, use->node, name, error))
                return false;
        }
    return !ir_binding_is_pinned(s, id, error);
}

/* Whether the language lets `node` hold the name, which it may put in its usual form. */
static bool check_spelling(IrScopes *s, const IrUse *use, IrAtom *name, IrError *error) {
    const IrLanguage *language = s->schema->language;
    return !language->check_value ||
           language->check_value(s->tree, use->node, use->field, name, error);
}

static bool check_rename(IrScopes *s, IrBindingId id, IrAtom *name, IrError *error) {
    const IrBinding *binding = ir_binding(s, id);
    IrError cause;
    if (!binding->spaces) ir_fail(&cause, (IrSpan){}, "nothing declares it any more");
    else if (binding->name == *name ||
             (check_spelling(s, &s->uses.items[binding->first_declaration], name, &cause) &&
              (binding->name == *name || check_meanings(s, id, *name, &cause))))
        return true;
    return ir_fail(error, cause.span, "cannot rename '%.100s' to '%.100s': %.250s",
                   text_of(s, binding->name), text_of(s, *name), cause.message);
}

bool ir_binding_check_rename(IrScopes *s, IrBindingId id, IrAtom name, IrError *error) {
    return check_rename(s, id, &name, error);
}

static void prepare_declarations(IrScopes *s, IrBindingId id) {
    IrIds declarations = {};
    ir_binding_nodes(s, id, IR_DECLARATIONS, &declarations);
    for (uint32_t i = 0; i < declarations.count; i++)
        s->rules->before_rename(s->tree, declarations.items[i]);
    ir_vec_free(&declarations);
    ir_scopes_catch_up(s);
}

bool ir_binding_rename(IrScopes *s, IrBindingId id, IrAtom name, IrError *error) {
    if (!check_rename(s, id, &name, error)) return false;
    if (ir_binding(s, id)->name == name) return true;
    if (s->rules->before_rename) prepare_declarations(s, id);
    const IrBinding *binding = ir_binding(s, id);
    IrAtom old_name = binding->name;
    IrId declaration = s->uses.items[binding->first_declaration].node;
    bool has_free_uses = false; /* of the name in other spaces */
    for (int list = 0; list < 2; list++)
        IR_EACH_USE (use, s, list ? binding->first_use : binding->first_declaration) {
            has_free_uses |= !(use->spaces & binding->spaces);
            if (!(use->spaces & binding->spaces)) continue;
            if (!ir_set_value(s->tree, use->node, use->field, name, error)) return false;
            IrBindingId forwarder =
                use->flags & IR_FORWARDS ? ir_binding_in(s, use->scope, use->name) : 0;
            if (forwarder && forwarder != id) ir_name_binding(s, forwarder, name);
            use->name = name;
        }
    ir_name_binding(s, id, name);
    if (has_free_uses) ir_resolve_again(s, id);
    /* Every name still means what it did, but a word of the language may mean more, as `eval` does.
     */
    if (!s->rules->rereads_renamed && !ir_schema_word(s->schema, old_name) &&
        !ir_schema_word(s->schema, name))
        s->changes = s->tree->changes.count;
    if (s->rules->after_rename) s->rules->after_rename(s->tree, declaration, old_name);
    return true;
}

IrAtom ir_scopes_fresh(IrScopes *s, IrText prefix, IrError *error) {
    IrAtom base = ir_string(s->tree, prefix), name = IR_ABSENT;
    IrBuffer text = {};
    for (uint32_t suffix = ir_map_get(&s->next_suffix, base); !name; suffix++) {
        text.length = 0;
        ir_buffer_text(&text, prefix);
        if (suffix) ir_buffer_format(&text, "_%u", suffix);
        IrAtom candidate = ir_string(s->tree, ir_buffer_view(&text));
        ir_map_set(&s->next_suffix, base, suffix + 1);
        if (candidate < s->names.count && s->names.items[candidate].is_taken) continue;
        if (!s->rules->check_name || s->rules->check_name(s->tree, s->schema, 0, candidate, error))
            ir_take_name(s, name = candidate);
        else if (suffix) break;
    }
    ir_buffer_free(&text);
    return name;
}
