/* Parsing types. */
#include "lang/firrtl/parser.h"

/* Width: `<` int `>` */
IrId fir_parse_width(FirParser *p) {
    if (!fir_at(p, '<') || ir_is_one_of(p->now.at[1], "<=-")) return 0;
    uint32_t start = fir_expect(p, '<');
    IrAtom width = fir_take_count(p, "a width");
    fir_close(p, '>', start);
    return FIR_BUILD(p, IntWidth, start, width);
}

static IrId parse_any_width(FirParser *p) {
    IrId width = fir_parse_width(p);
    return width ? width : fir_build_leaf(p, FIR_UnknownWidth, fir_nothing(p));
}

/* `Fixed` Width? (`<` Width `>`)? */
static IrId parse_fixed(FirParser *p, uint32_t start) {
    IrId width = parse_any_width(p), point = 0;
    if (fir_at(p, '<')) {
        uint32_t opener = fir_expect(p, '<'), inner = fir_expect(p, '<');
        IrAtom digits = fir_take_integer(p);
        fir_close(p, '>', inner);
        point = FIR_BUILD(p, IntWidth, inner, digits);
        fir_close(p, '>', opener);
    }
    return FIR_BUILD(p, FixedType, start, width, point);
}

/* `Interval` ((`[` | `(`) bound `,` bound (`]` | `)`))? (`.` int)?, kept as written */
static IrId parse_interval(FirParser *p, uint32_t start) {
    uint32_t range = fir_here(p);
    const char *end = p->now.at + 1 + strspn(p->now.at + 1, "0123456789.+-eE?, ");
    bool has_bounds = ir_is_one_of(*p->now.at, "[(") && ir_is_one_of(*end, "])") &&
                      p->now.at + 1 + strspn(p->now.at + 1, "0123456789") < end;
    if (has_bounds) fir_advance(p, end + 1);
    if (fir_accept(p, '.')) fir_take_integer(p);
    IrAtom text = fir_here(p) > range ? fir_text_from(p, range) : IR_ABSENT;
    return FIR_BUILD(p, IntervalType, start, text);
}

/* Field: `flip`? name `:` Type */
IrId fir_parse_field(FirParser *p) {
    uint32_t start = fir_here(p);
    IrAtom name = fir_take_field_name(p);
    if (p->base.text[start] == '$' && !fir_at(p, ':')) return FIR_BUILD(p, Field, start, name);
    bool flip = name == fir_atom(p, W_flip) && !fir_at(p, ':');
    if (flip) name = fir_take_field_name(p);
    fir_expect(p, ':');
    IrId type = fir_parse_type(p);
    return FIR_BUILD(p, Field, start, name, flip, type);
}

/* `{` (Field (`,` Field)*)? `}` */
static IrId parse_bundle(FirParser *p) {
    uint32_t start = fir_expect(p, '{');
    IrId fields = 0;
    for (bool more = !fir_at(p, '}'); more; more = fir_goes_on(p, '}'))
        ir_chain_append(fir_tree(p), &fields, fir_parse_field(p));
    fir_close(p, '}', start);
    return FIR_BUILD(p, BundleType, start, fields);
}

/* Variant: name (`=` int)? (`:` Type)? */
static IrId parse_variant(FirParser *p) {
    uint32_t start = fir_here(p);
    IrAtom name = fir_take_field_name(p);
    IrAtom value = fir_accept(p, '=') ? fir_take_count(p, "a tag") : IR_ABSENT;
    IrId type = fir_accept(p, ':') ? fir_parse_type(p) : 0;
    return FIR_BUILD(p, Variant, start, name, value, type);
}

/* `{|` (Variant (`,` Variant)*)? `|}` */
IrId fir_parse_enum_type(FirParser *p) {
    uint32_t start = fir_expect(p, '{');
    fir_expect(p, '|');
    IrId variants = 0;
    for (bool more = !fir_at(p, '|'); more; more = fir_goes_on(p, '|'))
        ir_chain_append(fir_tree(p), &variants, parse_variant(p));
    fir_expect(p, '|');
    fir_close(p, '}', start);
    return FIR_BUILD(p, EnumType, start, variants);
}

/* (`Probe` | `RWProbe`) `<` Type (`,` layer)? `>` */
static IrId parse_probe(FirParser *p, FirKind kind, uint32_t start) {
    uint32_t opener = fir_expect(p, '<');
    IrId type = fir_parse_type(p);
    IrAtom color = fir_goes_on(p, '>') ? fir_take_path(p, "the name of a layer") : IR_ABSENT;
    fir_close(p, '>', opener);
    return FIR_BUILD_AS(p, kind, ProbeType, start, type, color);
}

/* `List` `<` Type `>` | `Inst` `<` name `>` */
static IrId parse_generic(FirParser *p, FirWord word, uint32_t start) {
    uint32_t opener = fir_expect(p, '<');
    uint32_t inner = word == W_List ? fir_parse_type(p) : fir_take_name(p, "the name of a class");
    fir_close(p, '>', opener);
    return word == W_List ? FIR_BUILD(p, SequencePropertyType, start, inner)
                          : FIR_BUILD(p, ClassPropertyType, start, inner);
}

static IrId parse_sized(FirParser *p, FirKind kind, uint32_t start) {
    IrId width = parse_any_width(p);
    return FIR_BUILD_AS(p, kind, UIntType, start, width);
}

static IrId parse_named_type(FirParser *p) {
    static const uint8_t plain[W_COUNT] = {
        [W_Clock] = FIR_ClockType,           [W_Reset] = FIR_ResetType,
        [W_AsyncReset] = FIR_AsyncResetType, [W_Integer] = FIR_IntegerPropertyType,
        [W_Double] = FIR_DoublePropertyType, [W_String] = FIR_StringPropertyType,
        [W_Bool] = FIR_BooleanPropertyType,  [W_Path] = FIR_PathPropertyType,
        [W_AnyRef] = FIR_AnyRefPropertyType};
    uint32_t start = fir_here(p);
    IrAtom name = fir_take_name(p, "a type");
    FirWord word = p->base.text[start] == '`' ? W_none : ir_schema_word(p->base.schema, name);
    if (plain[word]) return fir_build_leaf(p, plain[word], fir_span_from(p, start));
    bool is_old = p->version < FIR_VERSION(2, 0);
    switch (word) {
    case W_UInt: return parse_sized(p, FIR_UIntType, start);
    case W_SInt: return parse_sized(p, FIR_SIntType, start);
    case W_Analog: return parse_sized(p, FIR_AnalogType, start);
    case W_Probe: return parse_probe(p, FIR_ProbeType, start);
    case W_RWProbe: return parse_probe(p, FIR_RWProbeType, start);
    case W_List:
    case W_Inst: return parse_generic(p, word, start);
    case W_Domain:
        if (!fir_mid_line(p) || !fir_accept_word(p, W_of)) break;
        name = fir_take_name(p, "the name of a domain");
        return FIR_BUILD(p, DomainType, start, name);
    case W_Fixed:
        if (fir_at(p, '<')) fir_refuse_since(p, FIR_VERSION(2, 0), start, "'Fixed'");
        if (is_old) return parse_fixed(p, start);
        break;
    case W_Interval:
        if (is_old) return parse_interval(p, start);
        break;
    default: break;
    }
    return FIR_BUILD(p, AliasType, start, name);
}

/* Type: `const`? (Bundle | Enum | named) (`[` int `]`)* */
IrId fir_parse_type(FirParser *p) {
    uint32_t start = fir_here(p);
    bool is_const = fir_accept_word(p, W_const);
    if (is_const && fir_peek_word(p) == W_const) fir_expected(p, "a type that is not yet const");
    uint32_t inner = fir_here(p);
    ir_parser_enter(&p->base, start);
    IrId type = !fir_at(p, '{')       ? parse_named_type(p)
                : p->now.at[1] == '|' ? fir_parse_enum_type(p)
                                      : parse_bundle(p);
    ir_parser_leave(&p->base);
    while (fir_at(p, '[')) {
        uint32_t opener = fir_expect(p, '[');
        IrAtom size = fir_take_count(p, "a size");
        fir_close(p, ']', opener);
        type = FIR_BUILD(p, VectorType, inner, type, size);
    }
    return is_const ? FIR_BUILD(p, ConstType, start, type) : type;
}
