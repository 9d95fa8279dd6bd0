/* The syntax that only one operation has: signatures, switches and the bounds of scf.forall. */
#include "lang/mlir/reading.h"

/* Adds a type to `types`, and its dictionary to `dictionaries`. Returns whether that is
 * not empty. */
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
void mlir_read_signature(Reading *r) {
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
    MlirRun run = {mlir_read_operand(r, group), 1};
    for (; mlir_accept(p, ','); run.count++) mlir_read_operand(r, group);
    mlir_expect(p, ":");
    IR_EACH (operand, r->tree, run.first) {
        if (operand != run.first) mlir_expect(p, ",");
        mlir_resolve_operand(p, operand, mlir_take_atom(p, mlir_scan_type));
    }
    mlir_expect(p, ")");
    return run.count;
}

/* `[` `default` target (`,` integer target)* `]` */
void mlir_read_switch(Reading *r, const MlirElement *e) {
    MlirParser *p = r->p;
    IrBuffer *values = start_text(&p->text, ""), *sizes = start_text(&p->more_text, "array<i32");
    uint32_t count = 0;
    mlir_expect(p, "[");
    mlir_expect(p, "default");
    read_target(r, e->group);
    for (; mlir_accept(p, ','); count++) {
        if (count) ir_buffer_string(values, ", ");
        ir_buffer_text(values, mlir_take_integer(p));
        add_number(sizes, read_target(r, e->group + 1U));
    }
    mlir_expect(p, "]");
    set_named(r, "case_operand_segments", close_array(r, sizes));
    if (count)
        set_named(r, "case_values",
                  mlir_atom(r->tree, "dense<[%s]> : vector<%ux%s>", ir_buffer_view(values).data,
                            count, spelling(r, mlir_type_by(r, e->rule, 0, 1))));
}

/* (`case` integer region)* `default` region, which becomes the first. */
void mlir_read_cases(Reading *r) {
    MlirParser *p = r->p;
    uint32_t first = p->types.count; /* the values wait there, as the regions use the buffers */
    while (mlir_accept_token(p, "case")) {
        IrAtom value = ir_string(r->tree, mlir_take_integer(p));
        ir_vec_push(&p->types, value);
        mlir_read_region(r, 0);
    }
    mlir_expect(p, "default");
    IrId fallback = mlir_read_region(r, ir_string(r->tree, ir_text("scf.yield")));
    ir_unlink(r->tree, fallback);
    ir_link(r->tree, r->op, MLIR_FIELD(Operation, regions), fallback,
            MLIR(Operation, r->tree, r->op)->regions);
    IrBuffer *array = start_text(&p->text, "array<i64");
    for (uint32_t i = first; i < p->types.count; i++)
        add_item(array, ir_atom_text(r->tree, p->types.items[i]));
    set_named(r, "cases", close_array(r, array));
}

/* `in` indices | `=` indices `to` indices `step` indices */
void mlir_read_bounds(Reading *r, const MlirElement *e) {
    static const char *const names[] = {"staticLowerBound", "staticUpperBound", "staticStep"};
    static const char *const words[] = {"=", "to", "step"};
    if (!mlir_accept_token(r->p, "in")) {
        for (unsigned i = 0; i < IR_COUNT(names); i++) {
            mlir_expect(r->p, words[i]);
            mlir_read_indices(r, ir_string(r->tree, ir_text(names[i])), e->group + i, "(", ")");
        }
        return;
    }
    uint32_t count =
        mlir_read_indices(r, ir_string(r->tree, ir_text(names[1])), e->group + 1U, "(", ")");
    for (unsigned value = 0; value < 2; value++) {
        IrBuffer *array = start_text(&r->p->text, "array<i64");
        for (uint32_t i = 0; i < count; i++) add_number(array, value);
        set_named(r, names[2 * value], close_array(r, array));
    }
}
