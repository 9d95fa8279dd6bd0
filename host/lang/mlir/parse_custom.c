/* Reading an operation by its format. Operands get their types at the end, and a region's arguments
 * when the region starts, since the variables that give them may be written later. */
#include "lang/mlir/parser.h"
#include "lang/mlir/patterns.h"

typedef struct {
    uint32_t start, count; /* in the parser's types */
} Types;

typedef struct {
    MlirParser *p;
    IrTree *tree;
    IrId op;
    const MlirFormat *format;
    uint32_t from; /* where the element that is being read starts */
    MlirRun groups[MLIR_GROUP_LIMIT];
    Types variables[MLIR_VARIABLES];
    IrId arguments; /* a chain, for the next region; until then each one's `tpe` is its element's
                       index */
    bool are_typed;
} Reading;

static const char *spelling(const Reading *r, IrAtom atom) {
    return ir_atom_text(r->tree, atom).data;
}
static IrAtom atom_of(Reading *r, IrBuffer *text) {
    return ir_string(r->tree, ir_buffer_view(text));
}

static IrBuffer *start_text(IrBuffer *buffer, const char *text) {
    buffer->length = 0;
    ir_buffer_string(buffer, text);
    return buffer;
}

static void set(Reading *r, IrAtom name, IrAtom source) {
    mlir_add_attribute(r->p, r->op, name, source, true,
                       (IrSpan){r->from, IR_MAX(r->from, r->p->end)});
}

static void set_named(Reading *r, const char *name, IrAtom source) {
    set(r, ir_string(r->tree, ir_text(name)), source);
}

/* `array<type: ...>`, built by add_item(). */
static void add_item(IrBuffer *array, IrText item) {
    ir_buffer_string(
        array, memchr(array->data, ':', IR_MIN(array->length, sizeof "array<i64")) ? ", " : ": ");
    ir_buffer_text(array, item);
}

static void add_number(IrBuffer *array, uint32_t number) {
    add_item(array, ir_text(""));
    ir_buffer_unsigned(array, number);
}

static IrAtom close_array(Reading *r, IrBuffer *array) {
    ir_buffer_char(array, '>');
    return atom_of(r, array);
}

/* Types. */

static void bind(Reading *r, unsigned variable, uint32_t count) {
    r->variables[variable] = (Types){r->p->types.count - count, count};
}

static void bind_one(Reading *r, unsigned variable, IrAtom type) {
    ir_vec_push(&r->p->types, type);
    bind(r, variable, 1);
}

static IrAtom derived_type(Reading *r) { return ir_string(r->tree, ir_text(MLIR_DERIVED_TYPE)); }

/* The type of the `index`th of `count` values that follow a rule. */
static IrAtom type_by(Reading *r, MlirRule rule, uint32_t index, uint32_t count) {
    Types types = r->variables[rule.variable];
    IrSpan span = {r->from, r->p->end};
    bool is_list = rule.how == MLIR_VARIABLE && rule.many;
    if (is_list && mlir_are_any_types(r->p, types.start, types.count))
        return r->p->types.items[types.start];
    if (rule.how >= MLIR_ELEMENT_OF && mlir_is_open(r->p)) return derived_type(r);
    if (rule.how != MLIR_FIXED && types.count != (is_list ? count : 1))
        ir_parser_fail(&r->p->base, span, "expected %u types, found %u", is_list ? count : 1,
                       types.count);
    IrAtom type =
        rule.how == MLIR_FIXED ? 0 : r->p->types.items[types.start + (is_list ? index : 0)];
    IrAtom result = mlir_apply_rule(r->tree, rule, type);
    if (!result)
        ir_parser_fail(&r->p->base, span, "expected a type with elements, found %.150s",
                       spelling(r, type));
    return result;
}

static void read_function_type(Reading *r, const MlirElement *e) {
    MlirParser *p = r->p;
    const char *start = p->at;
    if (*start != '(') mlir_expected(p, "a function type", 0);
    Types inputs = {p->types.count};
    inputs.count = mlir_parse_result_types(p);
    for (const char *letter = spelling(r, e->text); *letter; letter++) {
        uint32_t count = letter[1] ? IR_MIN(inputs.count, 1) : inputs.count;
        r->variables[*letter - 'A'] = (Types){inputs.start, count};
        inputs = (Types){inputs.start + count, inputs.count - count};
    }
    mlir_expect(p, "->");
    bind(r, e->rule.variable, mlir_parse_result_types(p));
    if (e->detail)
        bind_one(
            r, (unsigned)(*spelling(r, e->detail) - 'A'),
            p->scan.has_holes
                ? derived_type(r)
                : ir_string(r->tree, (IrText){start, (size_t)(p->base.text + p->end - start)}));
}

/* Operands and arguments. */

static IrId read_operand(Reading *r, unsigned group) {
    mlir_parse_operand(r->p, r->op, &r->groups[group], false);
    return ir_last(r->tree, MLIR(Operation, r->tree, r->op)->operands);
}

static void read_argument(Reading *r, const MlirElement *e) {
    IrId argument = mlir_parse_argument_name(r->p);
    MLIR(Value, r->tree, argument)->tpe = (IrAtom)(e - r->format->elements);
    ir_chain_append(r->tree, &r->arguments, argument);
}

static bool accept_comma_before_value(MlirParser *p) {
    return *p->at == ',' && mlir_is_value(p, mlir_scan_space(p->at + 1)) && mlir_accept(p, ',');
}

static void read_values(Reading *r, const MlirElement *e) {
    if (e->rule.many && !mlir_is_value(r->p, r->p->at)) return;
    do {
        if (e->kind != MLIR_OPERANDS) read_argument(r, e);
        if (e->kind == MLIR_INITS) mlir_expect(r->p, "=");
        if (e->kind != MLIR_BIND)
            mlir_parse_operand(r->p, r->op, &r->groups[e->group],
                               e->rule.many && e->kind == MLIR_OPERANDS);
    } while (e->rule.many && accept_comma_before_value(r->p));
}

static IrText take_integer(MlirParser *p) {
    const char *start = p->at, *end = start + (*start == '-');
    if (!ir_is_digit(*end)) mlir_expected(p, "an integer", 0);
    while (ir_digit_value(*end) < 16 || *end == 'x') end++;
    mlir_advance(p, end);
    return (IrText){start, (size_t)(end - start)};
}

/* `[1, %i]`, or the same in parentheses. Returns how many. */
static uint32_t read_indices(Reading *r, IrAtom name, unsigned group, const char *opener,
                             const char *closer) {
    MlirParser *p = r->p;
    IrBuffer *array = start_text(&p->text, "array<i64");
    uint32_t count = 0;
    mlir_expect(p, opener);
    for (bool more = *p->at != *closer; more; more = mlir_accept(p, ','), count++)
        add_item(array, mlir_is_value(p, p->at) ? (read_operand(r, group), ir_text(MLIR_DYNAMIC))
                                                : take_integer(p));
    mlir_expect(p, closer);
    set(r, name, close_array(r, array));
    return count;
}

/* Regions. */

static void type_arguments(Reading *r) {
    uint32_t index = 0, previous = MLIR_ELEMENT_LIMIT;
    IR_EACH (argument, r->tree, r->arguments) {
        IrAtom *type = &MLIR(Value, r->tree, argument)->tpe;
        const MlirElement *e = &r->format->elements[*type];
        index = *type == previous ? index + 1 : 0;
        previous = *type;
        *type = type_by(r, e->rule, index,
                        e->kind == MLIR_INITS
                            ? r->groups[e->group].count
                            : IR_MAX(index + 1, r->variables[e->rule.variable].count));
    }
}

static IrId ensure_block(MlirParser *p, IrId region, IrSpan nothing) {
    IrId block = ir_last(p->tree, MLIR(Region, p->tree, region)->blocks);
    return block ? block : mlir_add(p, region, MLIR_FIELD(Region, blocks), MLIR_Block, nothing);
}

static void ensure_terminator(MlirParser *p, IrId region, IrAtom name) {
    IrTree *tree = p->tree;
    IrSpan nothing = {p->end - 1, p->end - 1};
    IrId block = ensure_block(p, region, nothing),
         last = ir_last(tree, MLIR(Block, tree, block)->operations);
    if (last && (mlir_info(tree, last)->traits & MLIR_TERMINATOR)) return;
    IrId op = mlir_add(p, block, MLIR_FIELD(Block, operations), MLIR_Operation, nothing);
    MLIR(Operation, tree, op)->name = name;
    const MlirFormat *format = mlir_info(tree, op)->format;
    if (format && format->elements[0].kind == MLIR_BODY)
        ensure_block(p, mlir_add(p, op, MLIR_FIELD(Operation, regions), MLIR_Region, (IrSpan){0}),
                     nothing);
}

static IrId read_region(Reading *r, IrAtom terminator) {
    MlirParser *p = r->p;
    const char *outer = p->dialect;
    if (!r->are_typed) type_arguments(r);
    p->dialect = mlir_default_dialect(ir_atom_text(r->tree, MLIR(Operation, r->tree, r->op)->name));
    IrId region = mlir_parse_region(p, r->op, r->arguments);
    p->dialect = outer;
    r->arguments = 0;
    if (terminator) ensure_terminator(p, region, terminator);
    return region;
}

/* The syntax of single operations. */

/* Adds a type to `types`, and its dictionary to `dictionaries`. Returns whether that is not empty.
 */
static bool read_parameter(Reading *r, IrBuffer *types, IrBuffer *dictionaries, IrId argument) {
    MlirParser *p = r->p;
    IrAtom type = mlir_take_atom(p, mlir_scan_type);
    IrText dictionary = *p->at == '{' ? mlir_take(p, mlir_scan_attribute) : ir_text("{}");
    IrAtom loc = mlir_parse_optional_location(p);
    if (argument) {
        MLIR(Value, r->tree, argument)->tpe = type;
        MLIR(Value, r->tree, argument)->loc = loc;
        ir_chain_append(r->tree, &r->arguments, argument);
    }
    ir_buffer_format(types, "%s%s", types->length ? ", " : "", spelling(r, type));
    ir_buffer_format(dictionaries, "%s%.*s", dictionaries->length > 1 ? ", " : "",
                     IR_TEXT_ARGS(dictionary));
    return mlir_inside(dictionary).length;
}

/* `(` ((value-id `:`)? type dictionary? location?)* `)`. Returns the types, as text. */
static IrAtom read_parameters(Reading *r, const char *attribute, bool may_be_named) {
    MlirParser *p = r->p;
    IrBuffer *types = start_text(&p->text, ""), *dictionaries = start_text(&p->more_text, "[");
    mlir_expect(p, "(");
    bool is_named = may_be_named && *p->at == '%', has_attributes = false;
    for (bool more = *p->at != ')'; more; more = mlir_accept(p, ',')) {
        IrId argument = is_named ? mlir_parse_argument_name(p) : 0;
        if (is_named) mlir_expect(p, ":");
        has_attributes |= read_parameter(r, types, dictionaries, argument);
    }
    mlir_expect(p, ")");
    ir_buffer_char(dictionaries, ']');
    if (has_attributes) set_named(r, attribute, atom_of(r, dictionaries));
    return atom_of(r, types);
}

/* parameters (`->` (type | parameters))? */
static void read_signature(Reading *r) {
    MlirParser *p = r->p;
    IrAtom inputs = read_parameters(r, "arg_attrs", true), results = 0;
    if (mlir_accept_token(p, "->"))
        results = *p->at == '(' ? read_parameters(r, "res_attrs", false)
                                : mlir_take_atom(p, mlir_scan_type);
    IrText rest = ir_atom_text(r->tree, results), first;
    bool is_bare = mlir_take_item(&rest, &first) && !rest.length && first.data[0] != '(';
    set_named(r, "function_type",
              mlir_atom(r->tree, is_bare ? "(%s) -> %s" : "(%s) -> (%s)", spelling(r, inputs),
                        spelling(r, results)));
    r->are_typed = true;
}

/* `:` successor (`(` value-use* `:` type* `)`)? */
static uint32_t read_target(Reading *r, unsigned group) {
    MlirParser *p = r->p;
    mlir_expect(p, ":");
    mlir_parse_successor(p, r->op);
    if (!mlir_accept(p, '(')) return 0;
    MlirRun run = {read_operand(r, group), 1};
    for (; mlir_accept(p, ','); run.count++) read_operand(r, group);
    mlir_expect(p, ":");
    IR_EACH (operand, r->tree, run.first) {
        if (operand != run.first) mlir_expect(p, ",");
        mlir_resolve_operand(p, operand, mlir_take_atom(p, mlir_scan_type));
    }
    mlir_expect(p, ")");
    return run.count;
}

/* `[` `default` target (`,` integer target)* `]` */
static void read_switch(Reading *r, const MlirElement *e) {
    MlirParser *p = r->p;
    IrBuffer *values = start_text(&p->text, ""), *sizes = start_text(&p->more_text, "array<i32");
    uint32_t count = 0;
    mlir_expect(p, "[");
    mlir_expect(p, "default");
    read_target(r, e->group);
    for (; mlir_accept(p, ','); count++) {
        if (count) ir_buffer_string(values, ", ");
        ir_buffer_text(values, take_integer(p));
        add_number(sizes, read_target(r, e->group + 1U));
    }
    mlir_expect(p, "]");
    set_named(r, "case_operand_segments", close_array(r, sizes));
    if (count)
        set_named(r, "case_values",
                  mlir_atom(r->tree, "dense<[%s]> : vector<%ux%s>", ir_buffer_view(values).data,
                            count, spelling(r, type_by(r, e->rule, 0, 1))));
}

/* (`case` integer region)* `default` region, which becomes the first. */
static void read_cases(Reading *r) {
    MlirParser *p = r->p;
    uint32_t first = p->types.count; /* the values wait there, as the regions use the buffers */
    while (mlir_accept_token(p, "case")) {
        IrAtom value = ir_string(r->tree, take_integer(p));
        ir_vec_push(&p->types, value);
        read_region(r, 0);
    }
    mlir_expect(p, "default");
    IrId fallback = read_region(r, ir_string(r->tree, ir_text("scf.yield")));
    ir_unlink(r->tree, fallback);
    ir_link(r->tree, r->op, MLIR_FIELD(Operation, regions), fallback,
            MLIR(Operation, r->tree, r->op)->regions);
    IrBuffer *array = start_text(&p->text, "array<i64");
    for (uint32_t i = first; i < p->types.count; i++)
        add_item(array, ir_atom_text(r->tree, p->types.items[i]));
    set_named(r, "cases", close_array(r, array));
}

/* `in` indices | `=` indices `to` indices `step` indices */
static void read_bounds(Reading *r, const MlirElement *e) {
    static const char *const names[] = {"staticLowerBound", "staticUpperBound", "staticStep"};
    static const char *const words[] = {"=", "to", "step"};
    if (!mlir_accept_token(r->p, "in")) {
        for (unsigned i = 0; i < IR_COUNT(names); i++) {
            mlir_expect(r->p, words[i]);
            read_indices(r, ir_string(r->tree, ir_text(names[i])), e->group + i, "(", ")");
        }
        return;
    }
    uint32_t count =
        read_indices(r, ir_string(r->tree, ir_text(names[1])), e->group + 1U, "(", ")");
    for (unsigned value = 0; value < 2; value++) {
        IrBuffer *array = start_text(&r->p->text, "array<i64");
        for (uint32_t i = 0; i < count; i++) add_number(array, value);
        set_named(r, names[2 * value], close_array(r, array));
    }
}

/* Attributes. */

/* A choice may be written bare or as a string. */
static int peek_choice(const Reading *r, const MlirElement *e, const char **end) {
    const char *at = r->p->at, *start = at + (*at == '"'), *stop = mlir_scan_word(start);
    *end = stop + (*at == '"');
    return *at == '"' && *stop != '"'
               ? -1
               : mlir_choice(r->tree, e, (IrText){start, (size_t)(stop - start)});
}

static IrAtom read_choice(Reading *r, const MlirElement *e) {
    const char *start = r->p->at, *end;
    int choice = peek_choice(r, e, &end);
    if (choice < 0)
        mlir_expected(r->p,
                      spelling(r, mlir_atom(r->tree, "one of %.200s", spelling(r, e->choices))), 0);
    mlir_advance(r->p, end);
    if (e->kind == MLIR_ENUM) return mlir_enum_attribute(r->tree, e, choice);
    return mlir_atom(r->tree, *start == '"' ? "%.*s" : "\"%.*s\"", (int)(end - start), start);
}

static IrText take_brackets(MlirParser *p, const char *opener) {
    if (*p->at != *opener) mlir_expect(p, opener);
    return mlir_take(p, mlir_scan_brackets);
}

static IrAtom read_map(Reading *r) {
    MlirParser *p = r->p;
    const char *start = take_brackets(p, "(").data;
    if (*p->at == '[') take_brackets(p, "[");
    mlir_expect(p, "->");
    take_brackets(p, "(");
    IrAtom map =
        mlir_atom(r->tree, "affine_map<%.*s>", (int)(p->base.text + p->end - start), start);
    if (!p->captures) return map;
    return ir_string(r->tree, mlir_fill_text(p, ir_atom_text(r->tree, map), mlir_scan_attribute));
}

/* Elements whose type follows from the attribute before them. */
static IrAtom read_initial(Reading *r) {
    IrTree *tree = r->tree;
    if (mlir_accept_token(r->p, "uninitialized")) return ir_string(tree, ir_text("unit"));
    IrId type = ir_last(tree, MLIR(Operation, tree, r->op)->attrs);
    IrAtom tensor = mlir_tensor_like(tree, MLIR(Attribute, tree, type)->source);
    if (!tensor) mlir_expected(r->p, "no initial value, as the type is no memref", 0);
    IrAtom elements = mlir_take_atom(r->p, mlir_scan_attribute);
    if (mlir_attribute_type(tree, elements)) return elements;
    return mlir_atom(tree, "%s : %s", spelling(r, elements), spelling(r, tensor));
}

static IrAtom read_attribute(Reading *r, const MlirElement *e) {
    MlirParser *p = r->p;
    const char *start = p->at;
    IrText text;
    if (mlir_is_hole(p, start) && e->kind != MLIR_TYPED)
        return mlir_take_atom(p, mlir_scan_untyped);
    switch (e->kind) {
    case MLIR_TYPED: {
        IrAtom source = mlir_take_atom(p, mlir_scan_attribute),
               type = mlir_attribute_type(r->tree, source);
        if (!type && mlir_is_open(p) && strpbrk(spelling(r, source), "$#")) type = derived_type(r);
        if (!type) p->at = start, mlir_expected(p, "an attribute with a type", 0);
        bind_one(r, e->rule.variable, type);
        return source;
    }
    case MLIR_SYMBOL:
        text = mlir_take(p, mlir_scan_symbol);
        return mlir_atom(r->tree, start[1] == '"' ? "%.*s" : "\"%.*s\"", (int)text.length - 1,
                         start + 1);
    case MLIR_WORD:
    case MLIR_ENUM: return read_choice(r, e);
    case MLIR_UNIT:
        return mlir_expect(p, spelling(r, e->text)), ir_string(r->tree, ir_text("unit"));
    case MLIR_INTEGER:
        text = take_integer(p);
        return mlir_atom(r->tree, "%.*s : %s", IR_TEXT_ARGS(text), spelling(r, e->detail));
    case MLIR_FLAGS:
        ir_buffer_text(start_text(&p->text, spelling(r, e->detail)), take_brackets(p, "<"));
        return atom_of(r, &p->text);
    case MLIR_STRING: return mlir_take_atom(p, mlir_scan_string);
    case MLIR_MAP: return read_map(r);
    case MLIR_INITIAL: return read_initial(r);
    case MLIR_TYPE_ATTRIBUTE: return mlir_take_atom(p, mlir_scan_type);
    default: return mlir_take_atom(p, mlir_scan_attribute);
    }
}

/* The format. */

/* Whether the optional part that starts with `e` is written. */
static bool is_written(Reading *r, const MlirElement *e) {
    MlirParser *p = r->p;
    const char *end;
    switch (e->kind) {
    case MLIR_LITERAL:
    case MLIR_UNIT: return mlir_sees(p, spelling(r, e->text));
    case MLIR_OPERANDS:
    case MLIR_INITS:
    case MLIR_BIND: return mlir_is_value(p, p->at);
    case MLIR_SUCCESSOR: return *p->at == '^' || mlir_is_hole(p, p->at);
    case MLIR_REGION:
    case MLIR_BODY: return mlir_sees_brace(p);
    case MLIR_STRING: return *p->at == '"';
    case MLIR_SYMBOL: return *p->at == '@';
    case MLIR_WORD:
    case MLIR_ENUM: return peek_choice(r, e, &end) >= 0;
    case MLIR_INTEGER: return ir_is_digit(*p->at) || *p->at == '-';
    case MLIR_FLAGS: return *p->at == '<';
    case MLIR_INDICES: return *p->at == '[';
    case MLIR_TYPE:
        end = mlir_scan_type(&(MlirScan){.has_holes = p->scan.has_holes}, p->at);
        return end && (e[1].kind != MLIR_LITERAL || e[-1].end == e + 1 - r->format->elements ||
                       *mlir_scan_space(end) == *spelling(r, e[1].text));
    default: return !mlir_sees_brace(p) && mlir_scan_attribute(&(MlirScan){0}, p->at);
    }
}

static void leave_out(Reading *r, const MlirElement *e) {
    if (e->kind == MLIR_REGION)
        mlir_add(r->p, r->op, MLIR_FIELD(Operation, regions), MLIR_Region, (IrSpan){0});
    if (e->kind == MLIR_TYPE && e->rule.fixed) bind_one(r, e->rule.variable, e->rule.fixed);
}

static void read_element(Reading *r, const MlirElement *e) {
    MlirParser *p = r->p;
    r->from = mlir_here(p);
    switch (e->kind) {
    case MLIR_LITERAL: mlir_expect(p, spelling(r, e->text)); break;
    case MLIR_OPTIONAL: break;
    case MLIR_OPERANDS:
    case MLIR_INITS:
    case MLIR_BIND: read_values(r, e); break;
    case MLIR_TYPE:
        if (e->rule.many) bind(r, e->rule.variable, mlir_parse_types(p));
        else bind_one(r, e->rule.variable, mlir_take_atom(p, mlir_scan_type));
        break;
    case MLIR_RESULT_TYPES: bind(r, e->rule.variable, mlir_parse_result_types(p)); break;
    case MLIR_FUNCTION_TYPE: read_function_type(r, e); break;
    case MLIR_SUCCESSOR: mlir_parse_successor(p, r->op); break;
    case MLIR_REGION: read_region(r, e->text); break;
    case MLIR_BODY: ensure_block(p, read_region(r, 0), (IrSpan){r->from + 1, r->from + 1}); break;
    case MLIR_REGION_LIST:
        for (bool more = mlir_sees_brace(p); more; more = mlir_accept(p, ',')) read_region(r, 0);
        break;
    case MLIR_DICTIONARY:
        if (e->text ? mlir_accept_token(p, spelling(r, e->text)) : mlir_sees_brace(p))
            mlir_parse_dictionary(p, r->op, false);
        break;
    case MLIR_SIGNATURE: read_signature(r); break;
    case MLIR_SWITCH: read_switch(r, e); break;
    case MLIR_CASES: read_cases(r); break;
    case MLIR_BOUNDS: read_bounds(r, e); break;
    case MLIR_INDICES: read_indices(r, e->text, e->group, "[", "]"); break;
    default: set(r, e->text, read_attribute(r, e)); break;
    }
}

/* The sizes of a pattern's groups are not known, so each stand-in notes which it is in. */
static void mark_groups(Reading *r) {
    IrId operand = MLIR(Operation, r->tree, r->op)->operands;
    for (unsigned group = 0; group < r->format->group_count; group++)
        for (uint32_t i = 0; i < r->groups[group].count; i++, operand = ir_next(r->tree, operand))
            MLIR(Value, r->tree, mlir_target(r->tree, operand))->mark = group + 1;
}

static void resolve_operands(Reading *r) {
    IrBuffer *sizes = start_text(&r->p->text, "array<i32");
    for (unsigned group = 0; group < r->format->group_count; group++) {
        MlirRun run = r->groups[group];
        MlirRule rule = r->format->groups[group];
        if (r->format->segments) add_number(sizes, run.count);
        if (rule.how == MLIR_VARIABLE && rule.many && !run.count &&
            r->variables[rule.variable].count)
            type_by(r, rule, 0, 0);
        for (uint32_t i = 0; i < run.count && rule.how != MLIR_WRITTEN;
             i++, run.first = ir_next(r->tree, run.first))
            mlir_resolve_operand(r->p, run.first, type_by(r, rule, i, run.count));
    }
    if (r->format->segments && mlir_is_open(r->p)) mark_groups(r);
    else if (r->format->segments && !mlir_attribute(r->tree, r->op, r->format->segments))
        set(r, r->format->segments, close_array(r, sizes));
}

static uint32_t push_result_types(Reading *r) {
    uint32_t first = r->p->types.count;
    for (unsigned i = 0; i < r->format->result_count; i++) {
        MlirRule rule = r->format->results[i];
        uint32_t count = rule.many ? r->variables[rule.variable].count : 1;
        for (uint32_t index = 0; index < count; index++) {
            IrAtom type = type_by(r, rule, index, count);
            ir_vec_push(&r->p->types, type);
        }
    }
    return r->p->types.count - first;
}

static const MlirFormat *read_name(MlirParser *p, IrId op) {
    const char *end = mlir_scan_word(p->at);
    IrText name = {p->at, (size_t)(end - p->at)};
    if (!name.length) mlir_expected(p, "an operation", 0);
    MlirOperation *self = MLIR(Operation, p->tree, op);
    self->abbreviated = p->dialect && !memchr(name.data, '.', name.length);
    IrBuffer *whole = start_text(&p->text, self->abbreviated ? p->dialect : "");
    if (self->abbreviated) ir_buffer_char(whole, '.');
    ir_buffer_text(whole, name);
    self->name = ir_string(p->tree, ir_buffer_view(whole));
    const MlirFormat *format = mlir_info(p->tree, op)->format;
    if (!format)
        ir_parser_fail(&p->base, (IrSpan){mlir_here(p), mlir_here(p) + (uint32_t)name.length},
                       "the custom syntax of '%.*s' is not known here; get the generic form with "
                       "`mlir-opt --mlir-print-op-generic`, or give its format to mlir.declare",
                       (int)IR_MIN(name.length, 100), name.data);
    mlir_advance(p, end);
    return format;
}

uint32_t mlir_parse_custom(MlirParser *p, IrId op) {
    uint32_t from = mlir_here(p);
    Reading r = {p, p->tree, op, read_name(p, op)};
    for (unsigned i = 0; i < r.format->count; i++) {
        const MlirElement *e = &r.format->elements[i];
        if (e->kind != MLIR_OPTIONAL || is_written(&r, e + 1)) read_element(&r, e);
        else
            while (i + 1 < e->end) leave_out(&r, &r.format->elements[++i]);
    }
    r.from = from;
    resolve_operands(&r);
    return push_result_types(&r);
}
