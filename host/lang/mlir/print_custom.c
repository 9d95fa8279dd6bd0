/* Writing an operation by its format. Each element refuses what would not read back the same. An
 * operation with regions is first written without them, so that a refusal costs little. */
#include "lang/mlir/printer.h"

typedef struct {
    MlirPrinter *p;
    IrTree *tree;
    IrId op;
    const MlirFormat *format;
    MlirParts parts;
    bool is_trial, is_glued;
    bool hides_arguments;
    IrId argument, successor, region; /* the next of each */
} Writing;

static const char *spelling(const Writing *w, IrAtom atom) {
    return ir_atom_text(w->tree, atom).data;
}

/* Empty if there is none. */
static IrText attribute_text(const Writing *w, IrAtom name) {
    return ir_atom_text(w->tree,
                        MLIR(Attribute, w->tree, mlir_attribute(w->tree, w->op, name))->source);
}

static IrText named_text(const Writing *w, const char *name) {
    return attribute_text(w, ir_string(w->tree, ir_text(name)));
}

/* Takes a prefix and a suffix off `text`, which must be of one line: more may hold comments. */
static bool strip(IrText *text, const char *prefix, const char *suffix) {
    size_t before = strlen(prefix), after = strlen(suffix);
    if (text->length < before + after || !ir_text_starts(*text, prefix) ||
        memcmp(text->data + text->length - after, suffix, after) != 0 ||
        memchr(text->data, '\n', text->length))
        return false;
    *text = (IrText){text->data + before, text->length - before - after};
    return true;
}

/* The items of `array<type: ...>`. */
static bool strip_array(IrText *text, const char *prefix) {
    return strip(text, prefix, ">") && (!text->length || strip(text, ": ", ""));
}

static bool is_integer(IrText text) {
    size_t sign = text.length && text.data[0] == '-';
    return text.length > sign && strspn(text.data + sign, "0123456789") >= text.length - sign;
}

static void put_text(Writing *w, IrText text) { ir_buffer_text(w->p->out, text); }

/* Values and types. */

static bool write_arguments(Writing *w, const MlirElement *e) {
    MlirRun inits = e->kind == MLIR_INITS ? w->parts.groups[e->group] : (MlirRun){};
    uint32_t count = e->kind == MLIR_INITS ? inits.count : e->rule.many ? w->parts.many_bound : 1;
    w->hides_arguments = true;
    for (; count--; w->argument = ir_next(w->tree, w->argument)) {
        if (!w->argument || MLIR(Value, w->tree, w->argument)->loc) return false;
        mlir_print_name(w->p, w->argument);
        if (inits.first)
            mlir_put(w->p, " = "), mlir_print_names(w->p, mlir_take_run(w->tree, &inits.first, 1));
        if (count) mlir_put(w->p, ", ");
    }
    return true;
}

static bool write_function_type(Writing *w, const MlirElement *e) {
    MlirPrinter *p = w->p;
    size_t start = p->out->length;
    mlir_put(p, "(");
    for (const char *letter = spelling(w, e->text); *letter; letter++) {
        if (p->out->length > start + 1) mlir_put(p, ", ");
        mlir_print_types(p, w->parts.variables[*letter - 'A']);
    }
    mlir_put(p, ") -> ");
    mlir_print_result_types(p, w->parts.variables[e->rule.variable]);
    if (!e->detail) return true;
    IrId whole = w->parts.variables[*spelling(w, e->detail) - 'A'].first;
    return whole && mlir_same_text(
                        w->tree, mlir_type_of(w->tree, whole),
                        ir_string(w->tree, (IrText){p->out->data + start, p->out->length - start}));
}

static bool write_indices(Writing *w, IrText list, MlirRun operands, const char *opener,
                          const char *closer) {
    if (!strip_array(&list, "array<i64")) return false;
    mlir_put(w->p, opener);
    for (IrText item; mlir_take_item(&list, &item);) {
        if (!ir_text_is(item, MLIR_DYNAMIC)) put_text(w, item);
        else if (operands.count--)
            mlir_print_names(w->p, mlir_take_run(w->tree, &operands.first, 1));
        else return false;
        if (list.length) mlir_put(w->p, ", ");
    }
    mlir_put(w->p, closer);
    return !operands.count;
}

/* Regions. */

static bool write_region(Writing *w, IrId region, IrAtom terminator, bool implies_block) {
    IrTree *tree = w->tree;
    IrId block = ir_last(tree, MLIR(Region, tree, region)->blocks);
    IrId last = ir_last(tree, MLIR(Block, tree, block)->operations);
    if (!region || (implies_block && !block) ||
        (terminator && !(last && (mlir_info(tree, last)->traits & MLIR_TERMINATOR))))
        return false;
    MlirRegionForm form = {true, w->hides_arguments, implies_block,
                           last && MLIR(Operation, tree, last)->name == terminator};
    if (!w->is_trial) mlir_print_region(w->p, region, form);
    w->hides_arguments = false;
    return true;
}

static bool write_next_region(Writing *w, IrAtom terminator, bool implies_block) {
    return write_region(w, mlir_take_run(w->tree, &w->region, 1).first, terminator, implies_block);
}

/* The syntax of single operations. */

/* `types` with their dictionaries, and their names if there are `arguments`. */
static bool write_parameters(Writing *w, IrText types, const char *attribute, IrId arguments) {
    IrText dictionaries = named_text(w, attribute), type, dictionary;
    bool has_attributes = dictionaries.length, shows_attributes = false, is_named = arguments;
    if (has_attributes && !strip(&dictionaries, "[", "]")) return false;
    while (mlir_take_item(&types, &type)) {
        const MlirValue *argument = MLIR(Value, w->tree, arguments);
        if (is_named && !mlir_same_text(w->tree, argument->tpe, ir_string(w->tree, type)))
            return false;
        if (is_named) mlir_print_name(w->p, arguments), mlir_put(w->p, ": ");
        put_text(w, type);
        if (has_attributes &&
            (!mlir_take_item(&dictionaries, &dictionary) || dictionary.data[0] != '{'))
            return false;
        if (has_attributes && mlir_inside(dictionary).length)
            shows_attributes = true, mlir_put(w->p, " "), put_text(w, dictionary);
        if (argument->loc) mlir_put(w->p, " "), mlir_put_atom(w->p, argument->loc);
        if (types.length) mlir_put(w->p, ", ");
        arguments = ir_next(w->tree, arguments);
    }
    return !arguments && !dictionaries.length && has_attributes == shows_attributes;
}

static bool write_signature(Writing *w) {
    IrText type = named_text(w, "function_type");
    if (!strip(&type, "", "") || type.data[0] != '(') return false;
    IrText inputs = mlir_inside(type), results = mlir_function_results(type), rest = results, first;
    IrId entry = MLIR(Region, w->tree, w->region)->blocks,
         arguments = MLIR(Block, w->tree, entry)->arguments;
    bool is_single = mlir_take_item(&rest, &first) && !rest.length && first.data[0] != '(';
    if (is_single && first.data + first.length != type.data + type.length) return false;
    w->hides_arguments = true;
    mlir_put(w->p, "(");
    if ((entry && inputs.length && !arguments) ||
        !write_parameters(w, inputs, "arg_attrs", arguments))
        return false;
    mlir_put(w->p, ")");
    bool is_bare = !results.length || (is_single && !named_text(w, "res_attrs").length);
    if (results.length) mlir_put(w->p, is_bare ? " -> " : " -> (");
    if (!write_parameters(w, results, "res_attrs", 0)) return false;
    if (!is_bare) mlir_put(w->p, ")");
    return true;
}

static bool write_target(Writing *w, MlirRun operands) {
    if (!w->successor) return false;
    mlir_put(w->p, ": ");
    mlir_print_names(w->p, mlir_take_run(w->tree, &w->successor, 1));
    if (!operands.count) return true;
    mlir_put(w->p, "(");
    mlir_print_names(w->p, operands);
    mlir_put(w->p, " : ");
    mlir_print_types(w->p, operands);
    mlir_put(w->p, ")");
    return true;
}

static bool write_switch(Writing *w, const MlirElement *e) {
    IrText sizes = named_text(w, "case_operand_segments"), values = named_text(w, "case_values"),
           size, value;
    MlirRun operands = w->parts.groups[e->group + 1];
    IrAtom flag = mlir_type_of(w->tree, w->parts.variables[e->rule.variable].first);
    IrAtom suffix = mlir_atom(w->tree, "]> : vector<%ux%s>", mlir_count(w->tree, w->successor) - 1,
                              spelling(w, flag));
    if (!strip_array(&sizes, "array<i32") ||
        (values.length && !strip(&values, "dense<[", spelling(w, suffix))))
        return false;
    mlir_put(w->p, "[ default");
    if (!write_target(w, w->parts.groups[e->group])) return false;
    while (mlir_take_item(&sizes, &size)) {
        uint32_t count = (uint32_t)strtoul(size.data, nullptr, 10);
        if (!mlir_take_item(&values, &value) || !is_integer(value) || count > operands.count)
            return false;
        mlir_put(w->p, ", ");
        put_text(w, value);
        operands.count -= count;
        if (!write_target(w, mlir_take_run(w->tree, &operands.first, count))) return false;
    }
    mlir_put(w->p, " ]");
    return !values.length && !operands.count;
}

static bool write_cases(Writing *w) {
    IrText values = named_text(w, "cases"), value;
    IrId fallback = mlir_take_run(w->tree, &w->region, 1).first;
    if (!strip_array(&values, "array<i64")) return false;
    while (mlir_take_item(&values, &value)) {
        ir_buffer_format(w->p->out, "case %.*s ", IR_TEXT_ARGS(value));
        if (!write_next_region(w, 0, false)) return false;
        mlir_put(w->p, " ");
    }
    mlir_put(w->p, "default ");
    return write_region(w, fallback, ir_string(w->tree, ir_text("scf.yield")), false);
}

static bool write_bounds(Writing *w, const MlirElement *e) {
    const MlirRun *groups = &w->parts.groups[e->group];
    return write_indices(w, named_text(w, "staticLowerBound"), groups[0], "= (", ")") &&
           write_indices(w, named_text(w, "staticUpperBound"), groups[1], " to (", ")") &&
           write_indices(w, named_text(w, "staticStep"), groups[2], " step (", ")");
}

/* Attributes. */

/* Turns an enumeration's attribute into its word. */
static bool name_choice(Writing *w, const MlirElement *e, IrText *text) {
    IrText choices = ir_atom_text(w->tree, e->choices), source = *text;
    int choice = ir_text_is(source, "true") ? 1 : (int)strtol(source.data, nullptr, 10);
    if (choice < 0 || !ir_text_is(source, spelling(w, mlir_enum_attribute(w->tree, e, choice))))
        return false;
    while (mlir_take_item(&choices, text))
        if (!choice--) return true;
    return false;
}

static bool strip_initial(Writing *w, IrText *text) {
    if (ir_text_is(*text, "unit")) return *text = ir_text("uninitialized"), true;
    IrAtom tensor = mlir_tensor_like(w->tree, ir_string(w->tree, named_text(w, "type")));
    return tensor && strip(text, "", spelling(w, mlir_atom(w->tree, " : %s", spelling(w, tensor))));
}

/* Turns the text of an attribute into what the format shows of it. */
static bool shorten(Writing *w, const MlirElement *e, IrText *text) {
    IrText bare = *text;
    switch (e->kind) {
    case MLIR_SYMBOL:
        mlir_put(w->p, "@");
        if (!strip(&bare, "\"", "\"")) return false;
        if (bare.length && mlir_scan_word(bare.data) == bare.data + bare.length) *text = bare;
        return true;
    case MLIR_STRING: return strip(&bare, "\"", "\"");
    case MLIR_WORD: return strip(text, "\"", "\"") && mlir_choice(w->tree, e, *text) >= 0;
    case MLIR_UNIT: return *text = ir_atom_text(w->tree, e->text), ir_text_is(bare, "unit");
    case MLIR_INTEGER:
        return strip(text, "", spelling(w, e->detail)) && strip(text, "", " : ") &&
               is_integer(*text);
    case MLIR_ENUM: return name_choice(w, e, text);
    case MLIR_FLAGS: return strip(text, spelling(w, e->detail), "") && text->data[0] == '<';
    case MLIR_MAP: return strip(text, "affine_map<", ">");
    case MLIR_INITIAL: return strip_initial(w, text);
    default: return true;
    }
}

static bool write_attribute(Writing *w, const MlirElement *e) {
    IrText text = attribute_text(w, e->text);
    if (!text.length || !shorten(w, e, &text)) return false;
    put_text(w, text);
    return true;
}

static bool is_left_over(const MlirAttribute *attribute, const MlirFormat *format) {
    return !mlir_format_spells(format, attribute->name);
}

/* Whether each attribute has a place, and just one. */
static bool has_room_for_attributes(const Writing *w) {
    bool has_dictionary = false;
    for (unsigned i = 0; i < w->format->count; i++)
        has_dictionary |= w->format->elements[i].kind == MLIR_DICTIONARY;
    IR_EACH (id, w->tree, MLIR(Operation, w->tree, w->op)->attrs) {
        const MlirAttribute *attribute = MLIR(Attribute, w->tree, id);
        if (is_left_over(attribute, w->format)
                ? !has_dictionary || !*spelling(w, attribute->name)
                : mlir_attribute(w->tree, w->op, attribute->name) != id)
            return false;
    }
    return true;
}

/* The format. */

static bool has_content(const Writing *w, const MlirElement *e) {
    MlirRun variable = w->parts.variables[e->rule.variable];
    switch (e->kind) {
    case MLIR_OPERANDS:
    case MLIR_INITS: return w->parts.groups[e->group].count;
    case MLIR_BIND: return w->argument;
    case MLIR_TYPE:
    case MLIR_RESULT_TYPES:
        return variable.count && mlir_type_of(w->tree, variable.first) != e->rule.fixed;
    case MLIR_SUCCESSOR: return w->successor;
    case MLIR_REGION: return MLIR(Region, w->tree, w->region)->blocks;
    default: return e->kind >= MLIR_ATTRIBUTE && mlir_attribute(w->tree, w->op, e->text);
    }
}

static bool write_element(Writing *w, const MlirElement *e) {
    MlirPrinter *p = w->p;
    MlirRun variable = w->parts.variables[e->rule.variable];
    switch (e->kind) {
    case MLIR_LITERAL: return mlir_put_atom(p, e->text), true;
    case MLIR_OPERANDS:
        mlir_print_names(p, w->parts.groups[e->group]);
        return e->rule.many || w->parts.groups[e->group].count;
    case MLIR_INITS:
    case MLIR_BIND: return write_arguments(w, e);
    case MLIR_TYPE: return mlir_print_types(p, variable), variable.count;
    case MLIR_RESULT_TYPES:
        return mlir_put(p, "("), mlir_print_types(p, variable), mlir_put(p, ")"), true;
    case MLIR_FUNCTION_TYPE: return write_function_type(w, e);
    case MLIR_SUCCESSOR:
        return w->successor &&
               (mlir_print_names(p, mlir_take_run(w->tree, &w->successor, 1)), true);
    case MLIR_REGION: return write_next_region(w, e->text, false);
    case MLIR_BODY: return write_next_region(w, 0, true);
    case MLIR_REGION_LIST:
        while (write_next_region(w, 0, false))
            if (w->region) mlir_put(p, ", ");
        return true;
    case MLIR_DICTIONARY:
        mlir_print_attributes(
            p, w->op, is_left_over, w->format,
            e->text ? spelling(w, mlir_atom(w->tree, "%s {", spelling(w, e->text))) : "{", "}");
        return true;
    case MLIR_SIGNATURE: return write_signature(w);
    case MLIR_SWITCH: return write_switch(w, e);
    case MLIR_CASES: return write_cases(w);
    case MLIR_BOUNDS: return write_bounds(w, e);
    case MLIR_INDICES:
        return write_indices(w, attribute_text(w, e->text), w->parts.groups[e->group], "[", "]");
    default: return write_attribute(w, e);
    }
}

/* A space goes before each element that is not empty, glued, or after an opening bracket. */
static bool write_spaced(Writing *w, const MlirElement *e) {
    IrBuffer *out = w->p->out;
    size_t before = out->length;
    if (!e->glued && !w->is_glued) ir_buffer_char(out, ' ');
    size_t start = out->length;
    if (!write_element(w, e)) return false;
    if (out->length == start) out->length = before;
    else w->is_glued = e->kind == MLIR_LITERAL && ir_is_one_of(out->data[out->length - 1], "([<");
    return true;
}

static void write_name(Writing *w) {
    IrText name = ir_atom_text(w->tree, MLIR(Operation, w->tree, w->op)->name), rest = name;
    bool is_short = w->p->dialect && strip(&rest, w->p->dialect, "") && strip(&rest, ".", "") &&
                    !strchr(rest.data, '.');
    put_text(w, is_short ? rest : name);
}

static bool write_operation(Writing *w) {
    const MlirOperation *op = MLIR(Operation, w->tree, w->op);
    w->argument = w->parts.arguments.first;
    w->successor = op->successors;
    w->region = op->regions;
    w->is_glued = w->hides_arguments = false;
    write_name(w);
    const MlirElement *first = w->format->elements;
    for (const MlirElement *e = first; e < first + w->format->count; e++) {
        if (e->kind != MLIR_OPTIONAL) {
            if (!write_spaced(w, e)) return false;
            continue;
        }
        const MlirElement *end = first + e->end, *inner = e + 1;
        while (inner < end && !has_content(w, inner)) inner++;
        for (; inner == end && e + 1 < end; e++)
            if (e[1].kind == MLIR_REGION && !mlir_take_run(w->tree, &w->region, 1).first)
                return false;
    }
    return !w->successor && !w->region;
}

bool mlir_print_custom(MlirPrinter *p, IrId op) {
    Writing w = {p, p->tree, op, mlir_info(p->tree, op)->format};
    IrError unused;
    if (!w.format || mlir_fit(p->tree, op, w.format, &w.parts, &unused) != MLIR_FITS ||
        !has_room_for_attributes(&w))
        return false;
    size_t start = p->out->length;
    w.is_trial = MLIR(Operation, p->tree, op)->regions;
    bool done = write_operation(&w);
    if (!done || w.is_trial) p->out->length = start;
    if (!done || !w.is_trial) return done;
    w.is_trial = false;
    return write_operation(&w);
}
