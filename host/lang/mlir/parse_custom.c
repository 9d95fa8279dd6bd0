/* Reading an operation by its format. Operands get their types at the end, and a region's arguments
 * when the region starts, since the variables that give them may be written later. */
#include "lang/mlir/reading.h"

/* Types. */

IrAtom mlir_type_by(Reading *r, MlirRule rule, uint32_t index, uint32_t count) {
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

IrId mlir_read_operand(Reading *r, unsigned group) {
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

IrText mlir_take_integer(MlirParser *p) {
    const char *start = p->at, *end = start + (*start == '-');
    if (!ir_is_digit(*end)) mlir_expected(p, "an integer", 0);
    while (ir_digit_value(*end) < 16 || *end == 'x') end++;
    mlir_advance(p, end);
    return (IrText){start, (size_t)(end - start)};
}

uint32_t mlir_read_indices(Reading *r, IrAtom name, unsigned group, const char *opener,
                           const char *closer) {
    MlirParser *p = r->p;
    IrBuffer *array = start_text(&p->text, "array<i64");
    uint32_t count = 0;
    mlir_expect(p, opener);
    for (bool more = *p->at != *closer; more; more = mlir_accept(p, ','), count++)
        add_item(array, mlir_is_value(p, p->at)
                            ? (mlir_read_operand(r, group), ir_text(MLIR_DYNAMIC))
                            : mlir_take_integer(p));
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
        *type = mlir_type_by(r, e->rule, index,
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
        ensure_block(p, mlir_add(p, op, MLIR_FIELD(Operation, regions), MLIR_Region, (IrSpan){}),
                     nothing);
}

IrId mlir_read_region(Reading *r, IrAtom terminator) {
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
    case MLIR_ENUM: return mlir_peek_choice(r, e, &end) >= 0;
    case MLIR_INTEGER: return ir_is_digit(*p->at) || *p->at == '-';
    case MLIR_FLAGS: return *p->at == '<';
    case MLIR_INDICES: return *p->at == '[';
    case MLIR_TYPE:
        end = mlir_scan_type(&(MlirScan){.has_holes = p->scan.has_holes}, p->at);
        return end && (e[1].kind != MLIR_LITERAL || e[-1].end == e + 1 - r->format->elements ||
                       *mlir_scan_space(end) == *spelling(r, e[1].text));
    default: return !mlir_sees_brace(p) && mlir_scan_attribute(&(MlirScan){}, p->at);
    }
}

static void leave_out(Reading *r, const MlirElement *e) {
    if (e->kind == MLIR_REGION)
        mlir_add(r->p, r->op, MLIR_FIELD(Operation, regions), MLIR_Region, (IrSpan){});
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
    case MLIR_REGION: mlir_read_region(r, e->text); break;
    case MLIR_BODY:
        ensure_block(p, mlir_read_region(r, 0), (IrSpan){r->from + 1, r->from + 1});
        break;
    case MLIR_REGION_LIST:
        for (bool more = mlir_sees_brace(p); more; more = mlir_accept(p, ','))
            mlir_read_region(r, 0);
        break;
    case MLIR_DICTIONARY:
        if (e->text ? mlir_accept_token(p, spelling(r, e->text)) : mlir_sees_brace(p))
            mlir_parse_dictionary(p, r->op, false);
        break;
    case MLIR_SIGNATURE: mlir_read_signature(r); break;
    case MLIR_SWITCH: mlir_read_switch(r, e); break;
    case MLIR_CASES: mlir_read_cases(r); break;
    case MLIR_BOUNDS: mlir_read_bounds(r, e); break;
    case MLIR_INDICES: mlir_read_indices(r, e->text, e->group, "[", "]"); break;
    default: set(r, e->text, mlir_read_attribute(r, e)); break;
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
            mlir_type_by(r, rule, 0, 0);
        for (uint32_t i = 0; i < run.count && rule.how != MLIR_WRITTEN;
             i++, run.first = ir_next(r->tree, run.first))
            mlir_resolve_operand(r->p, run.first, mlir_type_by(r, rule, i, run.count));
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
            IrAtom type = mlir_type_by(r, rule, index, count);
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
