/* Parsing expressions, and the parameters that intrinsics share with modules. */
#include "lang/firrtl/parser.h"

IrId fir_parse_expressions(FirParser *p, char closer) {
    IrId first = 0;
    for (bool more = !fir_at(p, closer); more; more = fir_goes_on(p, closer))
        ir_chain_append(fir_tree(p), &first, fir_parse_expression(p));
    return first;
}

static IrId parse_next_argument(FirParser *p) {
    fir_comma(p);
    return fir_parse_expression(p);
}

/* Takes the `)` of a call, and builds its node, whose fields were parsed before. */
#define CLOSE_AS(p, kind, Type, ...) \
    (fir_close(p, ')', opener), FIR_BUILD_AS(p, kind, Type, start, __VA_ARGS__))
#define CLOSE(p, Type, ...) CLOSE_AS(p, FIR_##Type, Type, __VA_ARGS__)

/* (`UInt` | `SInt`) Width? `(` int `)` */
static IrId parse_literal(FirParser *p, FirKind kind, uint32_t start) {
    IrId width = fir_parse_width(p);
    uint32_t opener = fir_expect(p, '('), digits = fir_here(p);
    IrAtom value = fir_take_integer(p), raw = fir_text_from(p, digits);
    if (kind == FIR_UIntLiteral && ir_atom_text(fir_tree(p), value).data[0] == '-')
        fir_fail(p, fir_span_from(p, digits), "a UInt cannot be negative");
    return CLOSE_AS(p, kind, UIntLiteral, width, value, raw);
}

static bool at_run_hole(const FirParser *p) { return fir_at_hole(p) && p->now.at[1] == '$'; }

/* operation `(` Expression,* int,* `)`. In a pattern, the operation may be a hole. */
static IrId parse_operation(FirParser *p, IrAtom op, uint32_t start, uint32_t opener) {
    FirWord word = ir_schema_word(p->base.schema, op);
    FirArity arity = word ? fir_arities[word] : (FirArity){FIR_ANY_NUMBER, 0};
    IrId args = 0, consts = 0;
    for (unsigned i = 0; i < arity.arguments && arity.arguments != FIR_ANY_NUMBER; i++) {
        if (i) fir_comma(p);
        bool is_run = at_run_hole(p);
        ir_chain_append(fir_tree(p), &args, fir_parse_expression(p));
        if (is_run && fir_at(p, ')')) break;
    }
    if (arity.arguments == FIR_ANY_NUMBER) args = fir_parse_expressions(p, ')');
    for (unsigned i = 0; i < arity.integers; i++) {
        if (word == W_asInterval && i == 2 && fir_at(p, ')')) break; /* early files have no point */
        fir_comma(p);
        uint32_t at = fir_here(p);
        IrAtom value =
            word < W_asFixedPoint ? fir_take_count(p, "a count of bits") : fir_take_integer(p);
        ir_chain_append(fir_tree(p), &consts,
                        ir_parser_scalar(&p->base, fir_span_from(p, at), value));
    }
    return fir_is_property_operation(word) ? CLOSE(p, PropExpr, op, args)
                                           : CLOSE(p, DoPrim, op, args, consts);
}

/* Parameter: name `=` (int | double | string | raw string | `[`...`]` | `{`...`}`) */
IrId fir_parse_parameter(FirParser *p, uint32_t start) {
    IrAtom name = fir_take_name(p, "the name of a parameter"), raw, value;
    fir_expect(p, '=');
    const char *at = p->now.at;
    uint32_t from = fir_here(p);
    if (*at == '"') {
        value = fir_take_string(p, &raw);
        return FIR_BUILD(p, StringParam, start, name, value, raw);
    }
    if (ir_is_one_of(*at, "'[{")) {
        const char *end = *at == '\'' ? fir_string_end(at) : fir_brackets_end(at);
        if (!end) fir_fail(p, (IrSpan){from, from + 1}, "this %c is not closed", *at);
        IrSpan span = {from, from + (uint32_t)(end - at)};
        ir_parser_trivia(&p->base, (IrTrivia){span, IR_LITERAL});
        fir_advance(p, end);
        if (*at != '\'') return FIR_BUILD(p, AggregateParam, start, name, fir_text_from(p, from));
        value = ir_string(fir_tree(p), (IrText){at + 1, (size_t)(end - at - 2)});
        return FIR_BUILD(p, RawStringParam, start, name, value);
    }
    if (fir_at_integer(p) && ir_is_one_of(at[1 + strspn(at + 1, "0123456789")], ".eE")) {
        value = fir_take_double(p);
        return FIR_BUILD(p, DoubleParam, start, name, value);
    }
    value = fir_take_integer(p);
    return FIR_BUILD(p, IntParam, start, name, value, fir_text_from(p, from));
}

/* `(` name (`<` Parameter,* `>`)? (`:` Type)? (`,` Expression)* `)` */
FirIntrinsicExpr fir_parse_intrinsic(FirParser *p) {
    uint32_t opener = fir_expect(p, '(');
    FirIntrinsicExpr call = {.intrinsic = fir_take_name(p, "the name of an intrinsic")};
    if (fir_at(p, '<')) {
        uint32_t angle = fir_expect(p, '<');
        for (bool more = !fir_at(p, '>'); more; more = fir_goes_on(p, '>'))
            ir_chain_append(fir_tree(p), &call.params, fir_parse_parameter(p, fir_here(p)));
        fir_close(p, '>', angle);
    }
    if (fir_accept(p, ':')) call.tpe = fir_parse_type(p);
    while (fir_goes_on(p, ')')) ir_chain_append(fir_tree(p), &call.args, fir_parse_expression(p));
    fir_close(p, ')', opener);
    return call;
}

/* The literals of properties, after their `(`. */
static IrId parse_property(FirParser *p, FirWord word, uint32_t start, uint32_t opener) {
    uint32_t from = fir_here(p), value, raw;
    switch (word) {
    case W_Integer:
        value = fir_take_integer(p);
        raw = fir_text_from(p, from);
        return CLOSE(p, IntegerPropertyLiteral, value, raw);
    case W_Double: value = fir_take_double(p); return CLOSE(p, DoublePropertyLiteral, value);
    case W_String:
        value = fir_take_string(p, &raw);
        return CLOSE(p, StringPropertyLiteral, value, raw);
    case W_path: value = fir_take_string(p, &raw); return CLOSE(p, PathPropertyLiteral, value, raw);
    case W_Unknown: value = fir_parse_type(p); return CLOSE(p, UnknownPropertyValue, value);
    case W_Bool:
        value = fir_accept_word(p, W_true);
        if (!value && !fir_accept_word(p, W_false)) fir_expected(p, "'true' or 'false'");
        return CLOSE(p, BooleanPropertyLiteral, value);
    default: return 0;
    }
}

/* name `(` ... `)` */
static IrId parse_call(FirParser *p, IrAtom name, uint32_t start) {
    FirWord word = ir_schema_word(p->base.schema, name);
    if (word == W_intrinsic) {
        FirIntrinsicExpr call = fir_parse_intrinsic(p);
        return FIR_BUILD(p, IntrinsicExpr, start, call.intrinsic, call.params, call.tpe, call.args);
    }
    IrSpan callee = fir_span_from(p, start);
    uint32_t opener = fir_expect(p, '(');
    if (fir_is_primitive(word) || fir_is_property_operation(word) || p->base.text[start] == '$')
        return parse_operation(p, name, start, opener);
    IrId first, second, third;
    switch (word) {
    case W_mux:
        first = fir_parse_expression(p);
        second = parse_next_argument(p);
        third = parse_next_argument(p);
        return CLOSE(p, Mux, first, second, third);
    case W_validif:
        fir_refuse_since(p, FIR_VERSION(2, 0), start, "'validif'");
        first = fir_parse_expression(p);
        second = parse_next_argument(p);
        return CLOSE(p, ValidIf, first, second);
    case W_read: first = fir_parse_expression(p); return CLOSE(p, ProbeRead, first);
    case W_probe: first = fir_parse_expression(p); return CLOSE(p, ProbeExpr, first);
    case W_rwprobe: first = fir_parse_expression(p); return CLOSE(p, RWProbeExpr, first);
    default: first = parse_property(p, word, start, opener);
    }
    if (!first) ir_parser_expected(&p->base, callee, "an operation before '('", 0);
    return first;
}

/* `List` `<` Type `>` `(` Expression,* `)` */
static IrId parse_list(FirParser *p, uint32_t start) {
    uint32_t opener = fir_expect(p, '<');
    IrId type = fir_parse_type(p);
    fir_close(p, '>', opener);
    opener = fir_expect(p, '(');
    IrId values = fir_parse_expressions(p, ')');
    return CLOSE(p, SequencePropertyValue, type, values);
}

/* EnumType `(` name (`,` Expression)? `)` */
static IrId parse_enum_value(FirParser *p, uint32_t start) {
    IrId type = fir_parse_enum_type(p);
    uint32_t opener = fir_expect(p, '(');
    IrAtom variant = fir_take_field_name(p);
    IrId value = fir_goes_on(p, ')') ? fir_parse_expression(p) : 0;
    return CLOSE(p, EnumValue, type, variant, value);
}

static IrId parse_primary(FirParser *p, uint32_t start) {
    if (fir_at(p, '{')) return parse_enum_value(p, start);
    IrAtom name = fir_take_name(p, "an expression");
    if (fir_at(p, '(') || (fir_at(p, '<') && p->now.at[1] != '=' && p->now.at[1] != '-')) {
        FirWord word = ir_schema_word(p->base.schema, name);
        if (word == W_UInt) return parse_literal(p, FIR_UIntLiteral, start);
        if (word == W_SInt) return parse_literal(p, FIR_SIntLiteral, start);
        return word == W_List ? parse_list(p, start) : parse_call(p, name, start);
    }
    return FIR_BUILD(p, Reference, start, name);
}

IrId fir_parse_reference(FirParser *p) {
    uint32_t start = fir_here(p);
    IrAtom name = fir_take_name(p, "a name");
    return FIR_BUILD(p, Reference, start, name);
}

/* `[` (int | Expression) `]` */
static IrId parse_element(FirParser *p, IrId vector, uint32_t start) {
    uint32_t opener = fir_expect(p, '[');
    bool is_static = fir_at_integer(p) || fir_at(p, '"');
    uint32_t index = is_static ? fir_take_count(p, "an index") : fir_parse_expression(p);
    fir_close(p, ']', opener);
    return is_static ? FIR_BUILD(p, SubIndex, start, vector, index)
                     : FIR_BUILD(p, SubAccess, start, vector, index);
}

/* Expression: Primary (`.` name | Element)* */
IrId fir_parse_expression(FirParser *p) {
    uint32_t start = fir_here(p);
    ir_parser_enter(&p->base, start);
    IrId id = parse_primary(p, start);
    for (;;) {
        if (fir_accept(p, '.')) {
            IrAtom name = fir_take_field_name(p);
            id = FIR_BUILD(p, SubField, start, name, id);
        } else if (fir_at(p, '[')) {
            id = parse_element(p, id, start);
        } else {
            ir_parser_leave(&p->base);
            return id;
        }
    }
}
