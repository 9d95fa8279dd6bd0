/* Parsing the statements that are written as calls. */
#include "lang/firrtl/parser.h"

/* A command's fields so far. Each call of these functions adds the next, as its type
 * declares them. */
typedef struct {
    IrNode node;
    uint32_t fields[FIR_FIELD(Fprint, info) + 1];
    unsigned count;
} Command;

static void add(Command *command, uint32_t value) { command->fields[command->count++] = value; }

static void add_operands(FirParser *p, Command *command, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (i) fir_comma(p);
        add(command, fir_parse_expression(p));
    }
}

/* string (`,` Expression)*, up to a `)` or another string */
static void add_format(FirParser *p, Command *command) {
    IrAtom raw;
    add(command, fir_take_string(p, &raw));
    add(command, raw);
    IrId args = 0;
    while (fir_goes_on(p, ')') && !fir_at(p, '"'))
        ir_chain_append(fir_tree(p), &args, fir_parse_expression(p));
    add(command, args);
}

/* What follows the name's place: clock `,` enable, and the rest. */
static void add_clocked(FirParser *p, Command *command, FirKind kind) {
    add_operands(p, command, kind == FIR_Verification ? 3 : 2);
    if (kind == FIR_Flush && fir_at(p, ')')) {
        add(command, ir_string(fir_tree(p), ir_text("")));
        return;
    }
    fir_comma(p);
    if (kind == FIR_Stop) add(command, fir_take_count(p, "an exit code"));
    else add_format(p, command);
    if (kind == FIR_Fprint) add_format(p, command);
}

static IrId parse_intrinsic(FirParser *p, uint32_t start) {
    FirIntrinsicExpr call = fir_parse_intrinsic(p);
    IrAtom info = fir_take_lazy_info(p);
    return FIR_BUILD(p, IntrinsicStmt, start, call.intrinsic, call.params, call.tpe, call.args,
                     info);
}

/* word `(` ... `)` (`:` name)? info? */
IrId fir_parse_command(FirParser *p, FirWord word, uint32_t start) {
    static const uint8_t kinds[W_COUNT] = {[W_stop] = FIR_Stop,
                                           [W_printf] = FIR_Print,
                                           [W_fprintf] = FIR_Fprint,
                                           [W_fflush] = FIR_Flush,
                                           [W_assert] = FIR_Verification,
                                           [W_assume] = FIR_Verification,
                                           [W_cover] = FIR_Verification,
                                           [W_attach] = FIR_Attach,
                                           [W_force] = FIR_ProbeForce,
                                           [W_force_initial] = FIR_ProbeForceInitial,
                                           [W_release] = FIR_ProbeRelease,
                                           [W_release_initial] = FIR_ProbeReleaseInitial};
    FirKind kind = kinds[word];
    if (!kind) return word == W_intrinsic ? parse_intrinsic(p, start) : 0;
    unsigned info = p->base.schema->types[kind].field_count - 1U;
    bool has_name = kind >= FIR_Stop && kind <= FIR_Verification;
    Command command = {.count = has_name};
    uint32_t opener = fir_expect(p, '(');
    if (kind == FIR_Verification) add(&command, fir_atom(p, word));
    if (has_name) add_clocked(p, &command, kind);
    else if (kind == FIR_Attach) add(&command, fir_parse_expressions(p, ')'));
    else add_operands(p, &command, info);
    fir_close(p, ')', opener);
    if (has_name && fir_accept(p, ':')) command.fields[0] = fir_take_name(p, "a name");
    command.fields[info] = fir_take_lazy_info(p);
    return ir_parser_build(&p->base, kind, fir_span_from(p, start), &command,
                           sizeof(IrNode) + (info + 1) * sizeof *command.fields);
}
