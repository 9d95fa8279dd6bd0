/* Parsing the statements that declare a name. */
#include "lang/firrtl/parser.h"

/* Takes a one-line statement's info, and builds it. */
#define FINISH_AS(p, kind, Type, ...) \
    (info = fir_take_lazy_info(p), FIR_BUILD_AS(p, kind, Type, start, __VA_ARGS__, .info = info))
#define FINISH(p, Type, ...) FINISH_AS(p, FIR_##Type, Type, __VA_ARGS__)

static IrId parse_declared_type(FirParser *p) {
    fir_expect(p, ':');
    return fir_parse_type(p);
}

/* (`domains` `[` name,* `]`)? */
IrId fir_parse_domains(FirParser *p) {
    if (!fir_mid_line(p) || !fir_accept_word(p, W_domains)) return 0;
    uint32_t opener = fir_expect(p, '[');
    IrId domains = fir_parse_expressions(p, ']');
    fir_close(p, ']', opener);
    return domains;
}

static void parse_reset_pair(FirParser *p, FirDefRegister *reg) {
    reg->reset = fir_parse_expression(p);
    fir_comma(p);
    reg->init = fir_parse_expression(p);
}

/* `with` `:` `(`? `reset` `=>` `(` Expression `,` Expression `)` `)`? */
static void parse_with(FirParser *p, FirDefRegister *reg) {
    fir_expect(p, ':');
    uint32_t outer = fir_at(p, '(') ? fir_expect(p, '(') : 0;
    fir_expect_word(p, W_reset);
    fir_expect_arrow(p);
    uint32_t inner = fir_expect(p, '(');
    parse_reset_pair(p, reg);
    fir_close(p, ')', inner);
    if (outer) {
        reg->info = fir_take_lazy_info(p);
        fir_close(p, ')', outer);
    }
}

/* `reg` name `:` Type `,` clock With? | `regreset` name `:` Type `,` clock `,` reset `,` init */
static IrId parse_register(FirParser *p, FirWord word, IrAtom name, uint32_t start) {
    FirDefRegister reg = {.name = name, .tpe = parse_declared_type(p)};
    fir_comma(p);
    reg.clock = fir_parse_expression(p);
    uint32_t with = fir_here(p);
    if (word == W_regreset) {
        fir_comma(p);
        parse_reset_pair(p, &reg);
    } else if (fir_mid_line(p) && fir_accept_word(p, W_with)) {
        fir_refuse_since(p, FIR_VERSION(3, 0), with, "'reg ... with'");
        reg.legacy = IR_TRUE;
        parse_with(p, &reg);
    }
    if (fir_take_lazy_info(p)) reg.info = IR_LAZY;
    return ir_parser_build(&p->base, FIR_DefRegister, fir_span_from(p, start), &reg, sizeof reg);
}

static IrAtom take_read_under_write(FirParser *p) {
    FirWord word = fir_peek_word(p);
    if (word < W_old || word > W_undefined) fir_expected(p, "'old', 'new' or 'undefined'");
    return fir_take_name(p, nullptr);
}

/* Takes `key =>` for a field that may be given once. */
static bool accept_key(FirParser *p, const char *key, uint32_t known) {
    size_t length = strlen(key);
    if (strncmp(p->now.at, key, length) != 0 || ir_is_word(p->now.at[length])) return false;
    uint32_t at = fir_here(p);
    if (known) fir_fail(p, (IrSpan){at, at + (uint32_t)length}, "'%s' is given twice", key);
    fir_advance(p, p->now.at + length);
    fir_expect_arrow(p);
    return true;
}

/* (`reader` | `writer` | `readwriter`) `=>` name+ */
static void parse_memory_ports(FirParser *p, IrId *ports) {
    uint32_t start = fir_here(p);
    FirWord word = fir_peek_word(p);
    if (word < W_reader || word > W_readwriter) fir_expected(p, "a field or a port of the memory");
    IrAtom kind = fir_take_name(p, nullptr);
    fir_expect_arrow(p);
    do {
        IrAtom name = fir_take_name(p, "the name of a port");
        ir_chain_append(fir_tree(p), ports, FIR_BUILD(p, MemoryPort, start, name, kind));
        start = fir_here(p);
    } while (fir_mid_line(p));
}

/* `mem` name `:` info? and then a line `key => value` for each field and port */
static IrId parse_memory(FirParser *p, IrAtom name, uint32_t start, FirHeader header) {
    fir_expect(p, ':');
    FirDefMemory mem = {.name = name, .info = fir_take_info(p)};
    while (fir_in_block(p, header)) {
        if (accept_key(p, "data-type", mem.dataType)) mem.dataType = fir_parse_type(p);
        else if (accept_key(p, "depth", mem.depth)) mem.depth = fir_take_count(p, "a depth");
        else if (accept_key(p, "read-latency", mem.readLatency))
            mem.readLatency = fir_take_count(p, "a latency");
        else if (accept_key(p, "write-latency", mem.writeLatency))
            mem.writeLatency = fir_take_count(p, "a latency");
        else if (accept_key(p, "read-under-write", mem.readUnderWrite))
            mem.readUnderWrite = take_read_under_write(p);
        else parse_memory_ports(p, &mem.ports);
    }
    const char *missing = !mem.dataType       ? "data-type"
                          : !mem.depth        ? "depth"
                          : !mem.readLatency  ? "read-latency"
                          : !mem.writeLatency ? "write-latency"
                                              : nullptr;
    if (missing) fir_fail(p, (IrSpan){start, start + 3}, "this memory has no '%s'", missing);
    return ir_parser_build(&p->base, FIR_DefMemory, fir_span_from(p, start), &mem, sizeof mem);
}

/* (`cmem` | `smem`) name `:` Type `[` int `]` (`,` read-under-write)? */
static IrId parse_chirrtl_memory(FirParser *p, FirWord word, IrAtom name, uint32_t start) {
    IrId whole = parse_declared_type(p);
    if (ir_kind(fir_tree(p), whole) != FIR_VectorType) fir_expected_byte(p, '[', 0);
    FirVectorType vector = *FIR(VectorType, fir_tree(p), whole);
    ir_unlink(fir_tree(p), vector.tpe);
    bool has_more = word == W_smem && (fir_accept(p, ',') || (fir_mid_line(p) && fir_peek_word(p)));
    IrAtom collision = has_more ? take_read_under_write(p) : IR_ABSENT, info;
    return FINISH(p, CDefMemory, name, vector.tpe, vector.size, word == W_smem, collision);
}

/* (`infer` | `read` | `write` | `rdwr`) `mport` name `=` name `[` Expression `]` `,` clock */
static IrId parse_memory_port(FirParser *p, FirWord word, uint32_t start) {
    fir_expect_word(p, W_mport);
    IrAtom name = fir_take_name(p, "a name"), info;
    fir_expect(p, '=');
    IrId memory = fir_parse_reference(p);
    uint32_t opener = fir_expect(p, '[');
    IrId index = fir_parse_expression(p);
    fir_close(p, ']', opener);
    fir_comma(p);
    IrId clock = fir_parse_expression(p);
    return FINISH(p, CDefMPort, name, fir_atom(p, word), memory, index, clock);
}

/* After `instchoice` name `of` module: `,` option `:` info? and then lines of case `=>` module */
static IrId parse_choice(FirParser *p, FirDefInstanceChoice choice, uint32_t start,
                         FirHeader header) {
    fir_comma(p);
    choice.option = fir_take_name(p, "the name of an option");
    fir_expect(p, ':');
    choice.info = fir_take_info(p);
    while (fir_in_block(p, header)) {
        uint32_t at = fir_here(p);
        IrAtom name = fir_take_name(p, "a case of the option");
        fir_expect_arrow(p);
        IrAtom module = fir_take_name(p, "the name of a module");
        ir_chain_append(fir_tree(p), &choice.choices,
                        FIR_BUILD(p, InstanceChoice, at, name, module));
    }
    return ir_parser_build(&p->base, FIR_DefInstanceChoice, fir_span_from(p, start), &choice,
                           sizeof choice);
}

/* (`inst` | `object` | `instchoice` | `domain`) name `of` name ... */
static IrId parse_instance(FirParser *p, FirWord word, IrAtom name, uint32_t start,
                           FirHeader header) {
    fir_expect_word(p, W_of);
    IrAtom module = fir_take_name(p, "a name"), info;
    if (word == W_instchoice)
        return parse_choice(p, (FirDefInstanceChoice){.name = name, .module = module}, start,
                            header);
    if (word != W_domain)
        return FINISH_AS(p, word == W_inst ? FIR_DefInstance : FIR_DefObject, DefInstance, name,
                         module);
    IrId args = 0;
    if (fir_at(p, '(')) {
        uint32_t opener = fir_expect(p, '(');
        args = fir_parse_expressions(p, ')');
        fir_close(p, ')', opener);
    }
    return FINISH(p, DefDomain, name, module, args);
}

IrId fir_parse_component(FirParser *p, FirWord word, uint32_t start, FirHeader header) {
    if (word >= W_infer && word <= W_rdwr) return parse_memory_port(p, word, start);
    IrAtom name, info;
    IrId child;
    switch (word) {
    case W_node:
        name = fir_take_name(p, "a name");
        fir_expect(p, '=');
        child = fir_parse_expression(p);
        return FINISH(p, DefNode, name, child);
    case W_wire: {
        name = fir_take_name(p, "a name");
        child = parse_declared_type(p);
        IrId domains = fir_parse_domains(p);
        return FINISH(p, DefWire, name, child, domains);
    }
    case W_reg:
    case W_regreset: return parse_register(p, word, fir_take_name(p, "a name"), start);
    case W_mem: return parse_memory(p, fir_take_name(p, "a name"), start, header);
    case W_cmem:
    case W_smem: return parse_chirrtl_memory(p, word, fir_take_name(p, "a name"), start);
    case W_inst:
    case W_object:
    case W_instchoice:
    case W_domain: return parse_instance(p, word, fir_take_name(p, "a name"), start, header);
    default: return 0;
    }
}
