/* Compiling a pattern: parse it in each way that works, and find its holes. */
#include "ir/pattern.h"

#include "base/scan.h"
#include "ir/language.h"
#include "ir/trivia.h"

enum { LARGEST_MATCHABLE = 5000 }; /* bytes; matching recurses once for each node */

static bool is_name_part(char c, bool is_first) {
    return (c >= 'A' && c <= 'Z') || c == '_' || (!is_first && ir_is_digit(c));
}

const char *ir_scan_hole(const char *at) {
    if (*at != '$') return at;
    const char *name = at + (at[1] == '$' && at[2] == '$' ? 3 : 1), *end = name;
    while (is_name_part(*end, end == name)) end++;
    return end > at + 1 ? end : at;
}

bool ir_read_hole(IrText text, IrHole *hole) {
    while (text.length && ir_is_space(text.data[0])) text.data++, text.length--;
    *hole = (IrHole){.many = ir_text_starts(text, "$$$")};
    while (text.length && (ir_is_space(text.data[text.length - 1]) ||
                           (hole->many && text.data[text.length - 1] == ';')))
        text.length--;
    size_t sigil = hole->many ? 3 : 1;
    if (!ir_text_starts(text, "$") || text.length < 2) return false;
    hole->name = (IrText){text.data + sigil, text.length - sigil};
    for (size_t i = 0; i < hole->name.length; i++)
        if (!is_name_part(hole->name.data[i], !i)) return false;
    if (ir_text_is(hole->name, "_")) hole->name.length = 0;
    return true;
}

static bool is_graph(const IrPattern *pattern) {
    const IrPatternRules *rules = pattern->schema->language->patterns;
    return rules && rules->match;
}

static bool roles_differ(const IrHole *a, const IrHole *b) {
    return a->name.length && a->role && strcmp(a->role, b->role) != 0;
}

bool ir_pattern_add_hole(IrPattern *pattern, uint64_t key, IrHole hole, IrError *error) {
    uint32_t index = 0;
    for (; index < pattern->holes.count; index++) {
        const IrHole *known = &pattern->holes.items[index];
        if (!ir_text_equals(known->name, hole.name)) continue;
        if (roles_differ(known, &hole))
            return ir_fail(error, (IrSpan){}, "%s%.*s is used as %s and as %s",
                           ir_hole_sigil(&hole), IR_TEXT_ARGS(hole.name), known->role, hole.role);
        if (known->many == hole.many) break;
        if (hole.name.length)
            return ir_fail(error, (IrSpan){}, "$%.*s is also used as $$$%.*s",
                           IR_TEXT_ARGS(hole.name), IR_TEXT_ARGS(hole.name));
    }
    if (index == IR_NAME_LIMIT && !is_graph(pattern))
        return ir_fail(error, (IrSpan){}, "more than %d $NAMEs", IR_NAME_LIMIT);
    if (index == pattern->holes.count) ir_vec_push(&pattern->holes, hole);
    if (key) ir_map_set(&pattern->hole_at, key, index + 1);
    return true;
}

static bool is_hole(IrTree *tree, IrId id, IrHole *hole) {
    const IrType *type = ir_type(tree, id);
    if (!ir_read_hole(ir_span_text(tree, ir_node(tree, id)->span), hole)) return false;
    /* Text between the expressions of a template is not code. */
    if ((type->options & IR_VERBATIM) && ir_parent(tree, id) && ir_field_of(tree, id)->shared)
        return false;
    if (hole->many)
        return (ir_in_list(tree, id) || !ir_parent(tree, id)) &&
               !(type->chain_count == 1 && type->list_mask);
    /* The hole is rather the one child of a list, or of a node that is no more than its place. */
    return !(type->chain_count == 1 && (type->list_mask || (type->options & IR_SPECIFIC)));
}

static bool find_value_holes(IrTree *tree, IrPattern *pattern, IrId id, IrError *error) {
    const IrType *type = ir_type(tree, id);
    if (ir_parent(tree, id) && (ir_field_of(tree, id)->options & IR_KEYED)) return true;
    for (unsigned i = 0; i < type->field_count; i++) {
        const IrField *field = &type->fields[i];
        if (ir_field_holds_nodes(field)) continue;
        IrAtom value = ir_value(tree, id, i); /* now, since a pattern outlives each file's atoms */
        IrHole hole;
        bool is_name = field->kind == IR_STRING && !(field->options & IR_DERIVED) &&
                       !(type->options & IR_VERBATIM);
        /* A parser takes `$NAME` in the place of a number by making it the number's text. */
        bool is_number =
            field->kind != IR_FLAG && ir_atoms_kind(&tree->atoms, value) == IR_ATOM_NUMBER;
        if (!(is_name || is_number) || !ir_read_hole(ir_atom_text(tree, value), &hole)) continue;
        hole.is_number = is_number;
        if (hole.many)
            return ir_fail(error, (IrSpan){}, "$$$%.*s stands for list items, but is not in a list",
                           IR_TEXT_ARGS(hole.name));
        if (!ir_pattern_add_hole(pattern, ir_pair(id, i + 1), hole, error)) return false;
    }
    return true;
}

static bool find_holes(IrTree *tree, IrPattern *pattern, IrId root, IrError *error) {
    for (IrId id = root; id && !is_graph(pattern);) {
        IrHole hole;
        bool found = is_hole(tree, id, &hole);
        if (!(found ? ir_pattern_add_hole(pattern, ir_pair(id, 0), hole, error)
                    : find_value_holes(tree, pattern, id, error)))
            return false;
        id = ir_following(tree, root, id, !found);
    }
    return true;
}

/* Whether a reading only wraps the expression that an earlier one found. */
static bool only_wraps(const IrTree *tree, const IrPattern *pattern, IrId first) {
    IrId inner = ir_first_child(tree, first), expression = pattern->readings[0].first;
    if (!pattern->reading_count || !inner || ir_next(tree, first)) return false;
    IrSpan own = ir_node(tree, inner)->span, earlier = ir_node(tree, expression)->span;
    return own.from == earlier.from && own.to == earlier.to;
}

/* Adds the dialect's reading to those that are matched, unless it is no more than a hole. */
static bool add_dialect_reading(IrTree *tree, IrPattern *pattern, IrReading reading,
                                IrError *error) {
    IrHole hole;
    if (pattern->reading_count && is_hole(tree, reading.first, &hole)) return true;
    if (!find_holes(tree, pattern, reading.first, error)) return false;
    IrReading *place = &pattern->readings[pattern->matching_count++];
    memmove(place + 1, place, (++pattern->reading_count - pattern->matching_count) * sizeof *place);
    *place = reading;
    return true;
}

/* `$$$A | B` has no list as an expression, but has one as a type. */
static bool read_as_dialect(IrTree *tree, IrPattern *pattern, const IrSource *source,
                            IrError *error) {
    const IrLanguage *language = pattern->schema->language;
    IrReading reading = {0, language->dialect_goal};
    IrError unused;
    return reading.goal &&
           language->parse(tree, pattern->schema, source, reading.goal, &reading.first, &unused) &&
           add_dialect_reading(tree, pattern, reading, error);
}

static bool read_all(IrTree *tree, IrPattern *pattern, const IrSource *source, unsigned wanted,
                     IrError *error) {
    const IrLanguage *language = pattern->schema->language;
    if (!language->goals || !language->goals[IR_GOAL_EXPRESSION])
        return ir_fail(error, (IrSpan){}, "%s has no patterns", language->name);
    error->span = (IrSpan){};
    for (unsigned goal = IR_GOAL_EXPRESSION; language->goals[goal]; goal++) {
        if (wanted != IR_ANY_GOAL && goal != wanted) continue;
        IrMark mark = ir_tree_mark(tree);
        IrError failure;
        IrId first = 0;
        if (!language->parse(tree, pattern->schema, source, goal, &first, &failure)) {
            if (failure.span.from > error->span.from || !error->span.from) *error = failure;
            ir_tree_backtrack(tree, mark);
        } else if (goal == language->dialect_goal) {
            if (!add_dialect_reading(tree, pattern, (IrReading){first, goal}, error) &&
                !pattern->reading_count)
                return false;
        } else if (!only_wraps(tree, pattern, first) && pattern->reading_count < IR_READING_LIMIT) {
            bool right = true;
            IR_EACH (root, tree, first) right = right && find_holes(tree, pattern, root, error);
            if (!right && !pattern->reading_count)
                return wanted == IR_ANY_GOAL && read_as_dialect(tree, pattern, source, error);
            if (!right) continue;
            /* `a = 1` can be built as a class field, but a search for it means an assignment. */
            bool matches = goal < IR_FIRST_OWN_GOAL || !pattern->reading_count ||
                           pattern->readings[0].goal != IR_GOAL_EXPRESSION;
            pattern->readings[pattern->reading_count++] = (IrReading){first, goal};
            pattern->matching_count += matches;
            if (language->patterns) return language->patterns->study(tree, pattern, error);
            if (!first) break;
        }
    }
    return pattern->reading_count;
}

static void free_pattern(void *data) {
    IrPattern *pattern = data;
    ir_vec_free(&pattern->holes);
    ir_map_free(&pattern->hole_at);
    free(pattern);
}

/* A place in a snippet means nothing to the reader of a diagnostic, so the message quotes it. */
static void quote_text(IrTree *tree, IrText text, IrError *error) {
    IrError cause = *error;
    int shown = (int)IR_MIN(text.length, 120);
    if (!cause.span.from) {
        ir_fail(error, (IrSpan){}, "in '%.*s': %.300s", shown, text.data, cause.message);
        return;
    }
    IrPosition at = ir_sources_position(&tree->sources, cause.span.from);
    ir_fail(error, (IrSpan){}, "in '%.*s', at %u:%u: %.300s", shown, text.data, at.line, at.column,
            cause.message);
}

const IrPattern *ir_pattern(IrTree *tree, const IrSchema *schema, IrText text, unsigned goal,
                            IrError *error) {
    uint64_t key =
        ir_key(IR_KEY_PATTERN, (uint32_t)schema->base << 8 | goal, ir_string(tree, text));
    IrPattern *pattern = ir_tree_attachment(tree, key);
    if (pattern) return pattern;
    IrSource *source = ir_sources_add(&tree->sources, "(snippet)", text, error);
    if (!source) return nullptr;
    source->is_snippet = true;
    pattern = ir_alloc(sizeof *pattern);
    *pattern = (IrPattern){.schema = schema, .span = source->span};
    if (!read_all(tree, pattern, source, goal, error)) {
        quote_text(tree, text, error);
        free_pattern(pattern);
        return nullptr;
    }
    ir_tree_attach(tree, (IrAttachment){key, pattern, free_pattern});
    return pattern;
}

bool ir_pattern_check_matchable(const IrPattern *pattern, IrError *error) {
    const IrHole *first = ir_hole(pattern, pattern->readings[0].first);
    if (!pattern->readings[0].first) return ir_fail(error, (IrSpan){}, "the pattern is empty");
    if (pattern->unmatchable) return ir_fail(error, (IrSpan){}, "%s", pattern->unmatchable);
    if (first && first->many)
        return ir_fail(error, (IrSpan){}, "a pattern cannot start with $$$%.*s",
                       IR_TEXT_ARGS(first->name));
    return pattern->span.to - pattern->span.from <= LARGEST_MATCHABLE ||
           ir_fail(error, (IrSpan){}, "the pattern is too long: the limit is %d bytes",
                   LARGEST_MATCHABLE);
}

bool ir_pattern_check_binds(const IrPattern *pattern, const IrPattern *snippet, IrError *error) {
    for (uint32_t i = 0; i < snippet->holes.count; i++) {
        IrHole used = snippet->holes.items[i];
        const IrHole *bound = nullptr;
        for (uint32_t j = 0; j < pattern->holes.count; j++)
            if (ir_text_equals(pattern->holes.items[j].name, used.name))
                bound = &pattern->holes.items[j];
        const char *sigil = ir_hole_sigil(&used);
        if (used.is_local) continue;
        if (!used.name.length)
            return ir_fail(error, (IrSpan){},
                           "%s_ captures nothing, so a replacement cannot use it", sigil);
        if (!bound)
            return ir_fail(error, (IrSpan){},
                           "the replacement uses %s%.*s, which the pattern does not bind", sigil,
                           IR_TEXT_ARGS(used.name));
        if (bound->many != used.many)
            return ir_fail(
                error, (IrSpan){}, "the replacement uses %s%.*s, but the pattern binds %s%.*s",
                sigil, IR_TEXT_ARGS(used.name), bound->many ? "$$$" : "$", IR_TEXT_ARGS(used.name));
        if (roles_differ(bound, &used))
            return ir_fail(error, (IrSpan){},
                           "the replacement uses %s%.*s as %s, but the pattern binds it to %s",
                           sigil, IR_TEXT_ARGS(used.name), used.role, bound->role);
    }
    return true;
}

IrId ir_spelt_expression(IrTree *tree, const IrSchema *schema, IrText text, unsigned kind) {
    IrError unused;
    const IrPattern *pattern = ir_pattern(tree, schema, text, IR_GOAL_EXPRESSION, &unused);
    if (!pattern) return 0;
    IrId id = pattern->readings[0].first;
    IrSpan span = ir_node(tree, id)->span;
    bool is_whole = span.from == pattern->span.from && span.to == pattern->span.to;
    return is_whole && ir_kind(tree, id) == kind ? id : 0;
}
