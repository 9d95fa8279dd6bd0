/* The parser's entry: a circuit, its modules and its other declarations. */
#include "ir/trivia.h"
#include "lang/firrtl/parser.h"

/* Port: (`input` | `output`) name `:` Type Domains info?; or 0 if the line is none */
static IrId parse_port(FirParser *p) {
    FirCursor before = p->now;
    uint32_t start = fir_here(p);
    FirWord word = fir_take_word(p);
    if ((word != W_input && word != W_output) || fir_word_is_reference(p)) {
        p->now = before;
        return 0;
    }
    IrId direction =
        fir_build_leaf(p, word == W_input ? FIR_Input : FIR_Output, fir_span_from(p, start));
    IrAtom name = fir_take_name(p, "the name of a port");
    fir_expect(p, ':');
    IrId type = fir_parse_type(p), domains = fir_parse_domains(p);
    IrAtom info = fir_take_lazy_info(p);
    return FIR_BUILD(p, Port, start, name, direction, type, domains, info);
}

static IrId parse_ports(FirParser *p, FirHeader header) {
    IrId first = 0;
    for (IrId port; fir_in_block(p, header) && (port = parse_port(p));)
        ir_chain_append(fir_tree(p), &first, port);
    return first;
}

/* In a pattern, a `$$$NAME` that is the first of a module's lines, and not the last, is
 * its ports. */
static IrId parse_ports_hole(FirParser *p, FirHeader header) {
    FirCursor before = p->now;
    uint32_t start = fir_here(p);
    if (!fir_at_hole(p) || p->now.at[1] != '$' || fir_mid_line(p)) return 0;
    IrAtom name = fir_take_name(p, nullptr);
    if (fir_in_block(p, header)) {
        IrId first = 0;
        ir_chain_append(fir_tree(p), &first, FIR_BUILD(p, Port, start, name));
        return first;
    }
    p->now = before;
    return 0;
}

/* ((`enablelayer` | `knownlayer`) layer,+ | `requires` string,+)* */
static IrId parse_modifiers(FirParser *p) {
    IrId first = 0;
    for (FirWord word; (word = fir_peek_word(p)) >= W_enablelayer && word <= W_requires;) {
        uint32_t start = fir_here(p);
        IrAtom kind = fir_take_name(p, nullptr), unused;
        uint32_t values = fir_here(p);
        do {
            if (word == W_requires) fir_take_string(p, &unused);
            else fir_take_path(p, "the name of a layer");
        } while (fir_accept(p, ','));
        ir_chain_append(fir_tree(p), &first,
                        FIR_BUILD(p, Modifier, start, kind, fir_text_from(p, values)));
    }
    return first;
}

/* After `ref`: name (`.` name | `[` int `]`)* `is` string */
static IrId parse_ref(FirParser *p, uint32_t start) {
    IrAtom name = fir_take_name(p, "the name of a port"), raw;
    uint32_t from = fir_nothing(p).to;
    while (fir_at(p, '.') || fir_at(p, '[')) {
        if (fir_accept(p, '.')) {
            fir_take_field_name(p);
        } else {
            uint32_t opener = fir_expect(p, '[');
            fir_take_count(p, "an index");
            fir_close(p, ']', opener);
        }
    }
    IrAtom selection = fir_text_from(p, from);
    fir_expect_word(p, W_is);
    IrAtom path = fir_take_string(p, &raw);
    return FIR_BUILD(p, RefParam, start, name, selection, path, raw);
}

/* After the ports: ((`defname` | `intrinsic`) `=` name)? (`parameter` Parameter | `ref` Ref)* */
static void parse_external(FirParser *p, FirWord word, FirHeader header, FirExtModule *module) {
    FirWord key = word == W_intmodule ? W_intrinsic : W_defname;
    if (key == W_intrinsic && fir_peek_word(p) != key) fir_expect_word(p, key);
    if (fir_in_block(p, header) && fir_accept_word(p, key)) {
        fir_expect(p, '=');
        module->defname = fir_take_path(p, "a name");
    }
    while (fir_in_block(p, header)) {
        uint32_t start = fir_here(p);
        bool is_ref = fir_accept_word(p, W_ref);
        if (is_ref) fir_refuse_since(p, FIR_VERSION(4, 0), start, "'ref'");
        else fir_expect_word(p, W_parameter);
        ir_chain_append(fir_tree(p), &module->params,
                        is_ref ? parse_ref(p, start) : fir_parse_parameter(p, start));
    }
}

/* After its first words: name Modifiers `:` info? Port* and a body, parameters or nothing */
static IrId parse_module(FirParser *p, FirWord word, bool is_public, uint32_t start,
                         FirHeader header) {
    FirExtModule m = {.name = fir_take_name(p, "the name of a module")};
    m.modifiers = parse_modifiers(p);
    fir_expect(p, ':');
    m.info = fir_take_info(p);
    m.ports = parse_ports_hole(p, header);
    if (!m.ports) m.ports = parse_ports(p, header);
    if (word == W_extclass)
        return FIR_BUILD(p, ExtClass, start, m.name, m.modifiers, m.ports, m.info);
    if (word == W_extmodule || word == W_intmodule) {
        parse_external(p, word, header, &m);
        return ir_parser_build(&p->base, word == W_extmodule ? FIR_ExtModule : FIR_IntModule,
                               fir_span_from(p, start), &m, sizeof m);
    }
    IrId body = fir_parse_block(p, header);
    IrAtom has_body = fir_has_statements(p, body);
    if (word == W_class)
        return FIR_BUILD(p, DefClass, start, m.name, m.modifiers, m.ports, body, has_body, m.info);
    return FIR_BUILD(p, Module, start, m.name, m.modifiers, m.ports, body, has_body, is_public,
                     m.info);
}

/* (`layer` | `declgroup`) name `,` (`bind` | `inline`) (`,` string)? `:` info? Layer* */
static IrId parse_layer(FirParser *p, FirWord word, uint32_t start, FirHeader header) {
    if (word == W_declgroup) fir_refuse_since(p, FIR_VERSION(3, 3), start, "'declgroup'");
    FirLayer layer = {.name = fir_take_name(p, "the name of a layer"),
                      .legacy = word == W_declgroup};
    fir_comma(p);
    FirWord convention = fir_peek_word(p);
    if (convention != W_bind && convention != W_inline) fir_expected(p, "'bind' or 'inline'");
    layer.convention = fir_take_name(p, nullptr);
    layer.directory = fir_goes_on(p, ':') ? fir_take_string(p, &layer.directory_raw)
                                          : ir_string(fir_tree(p), ir_text(""));
    fir_expect(p, ':');
    layer.info = fir_take_info(p);
    ir_parser_enter(&p->base, start);
    while (fir_in_block(p, header)) {
        uint32_t at = fir_here(p);
        FirHeader inner = fir_header(p);
        fir_expect_word(p, word);
        ir_chain_append(fir_tree(p), &layer.layers, parse_layer(p, word, at, inner));
    }
    ir_parser_leave(&p->base);
    return ir_parser_build(&p->base, FIR_Layer, fir_span_from(p, start), &layer, sizeof layer);
}

static IrId parse_option_case(FirParser *p) {
    uint32_t start = fir_here(p);
    IrAtom name = fir_take_name(p, "a case of the option"), info = fir_take_info(p);
    return FIR_BUILD(p, DefOptionCase, start, name, info);
}

/* `option` name `:` info? Case* | `domain` name `:` info? Field* */
static IrId parse_listing(FirParser *p, FirKind kind, uint32_t start, FirHeader header) {
    IrAtom name = fir_take_name(p, "a name");
    fir_expect(p, ':');
    IrAtom info = fir_take_info(p);
    IrId items = 0;
    while (fir_in_block(p, header))
        ir_chain_append(fir_tree(p), &items,
                        kind == FIR_Domain ? fir_parse_field(p) : parse_option_case(p));
    return FIR_BUILD_AS(p, kind, DefOption, start, name, items, info);
}

/* (`formal` | `simulation`) name `of` name (`,` Parameter info? | `:` info? Parameter*) */
static IrId parse_test(FirParser *p, FirWord word, uint32_t start, FirHeader header) {
    FirFormalTest test = {.name = fir_take_name(p, "a name"), .kind = fir_atom(p, word)};
    fir_expect_word(p, W_of);
    test.module = fir_take_name(p, "the name of a module");
    test.legacy = fir_accept(p, ',');
    if (test.legacy)
        ir_chain_append(fir_tree(p), &test.params, fir_parse_parameter(p, fir_here(p)));
    else fir_expect(p, ':');
    test.info = fir_take_info(p);
    while (!test.legacy && fir_in_block(p, header))
        ir_chain_append(fir_tree(p), &test.params, fir_parse_parameter(p, fir_here(p)));
    return ir_parser_build(&p->base, FIR_FormalTest, fir_span_from(p, start), &test, sizeof test);
}

/* `type` name `=` Type info? */
static IrId parse_alias(FirParser *p, uint32_t start) {
    IrAtom name = fir_take_name(p, "the name of a type");
    fir_expect(p, '=');
    IrId type = fir_parse_type(p);
    IrAtom info = fir_take_info(p);
    return FIR_BUILD(p, DefTypeAlias, start, name, type, info);
}

static IrId parse_declaration(FirParser *p) {
    FirCursor before = p->now;
    FirHeader header = fir_header(p);
    uint32_t start = fir_here(p);
    FirWord word = fir_take_word(p);
    if (word == W_intmodule) fir_refuse_since(p, FIR_VERSION(4, 0), start, "'intmodule'");
    if (word >= W_module && word <= W_extclass) return parse_module(p, word, false, start, header);
    switch (word) {
    case W_public:
        fir_expect_word(p, W_module);
        return parse_module(p, W_module, true, start, header);
    case W_layer:
    case W_declgroup: return parse_layer(p, word, start, header);
    case W_type: return parse_alias(p, start);
    case W_option: return parse_listing(p, FIR_DefOption, start, header);
    case W_domain: return parse_listing(p, FIR_Domain, start, header);
    case W_formal:
    case W_simulation: return parse_test(p, word, start, header);
    default: p->now = before; fir_expected(p, "a module or another declaration");
    }
}

static IrId parse_declarations(FirParser *p, FirHeader header) {
    IrId first = 0;
    while (fir_in_block(p, header)) ir_chain_append(fir_tree(p), &first, parse_declaration(p));
    return first;
}

/* (`FIRRTL` `version` int `.` int `.` int)? */
static IrAtom parse_version(FirParser *p) {
    if (!fir_accept_word(p, W_FIRRTL)) return IR_ABSENT;
    fir_expect_word(p, W_version);
    IrText text = {p->now.at, strspn(p->now.at, "0123456789.")};
    if (!fir_read_version(text, &p->version)) fir_expected(p, "a version such as 4.0.0");
    fir_advance(p, text.data + text.length);
    return ir_string(fir_tree(p), text);
}

/* (`%[` JSON `]`)? */
static IrAtom parse_annotations(FirParser *p) {
    const char *at = p->now.at;
    if (strncmp(at, "%[", 2) != 0) return IR_ABSENT;
    const char *end = fir_brackets_end(at + 1);
    uint32_t start = fir_here(p);
    if (!end) fir_fail(p, (IrSpan){start, start + 2}, "these annotations are not closed");
    ir_parser_trivia(&p->base, (IrTrivia){{start, start + (uint32_t)(end - at)}, IR_LITERAL});
    fir_advance(p, end);
    return ir_string(fir_tree(p), (IrText){at + 2, (size_t)(end - at - 3)});
}

/* No node has the comments up to the end of this line, so they stay at the top in every format. */
static void pin_comments(FirParser *p) {
    IrSpan header = {p->base.source->start, ir_trail_end(fir_tree(p), fir_nothing(p).to)};
    IrTrivia *trivia;
    IR_EACH_TRIVIA (trivia, fir_tree(p), header) trivia->pinned = ir_is_comment(trivia);
}

/* Version `circuit` name `:` Annotations info? Declaration* */
static IrId parse_circuit(FirParser *p) {
    IrAtom version = parse_version(p);
    if (p->base.model) p->reusable = fir_own_text(fir_tree(p), p->base.model);
    FirHeader header = fir_mid_line(p) ? (FirHeader){} : fir_header(p);
    fir_expect_word(p, W_circuit);
    IrAtom main = fir_take_name(p, "the name of the circuit");
    fir_expect(p, ':');
    IrAtom annotations = parse_annotations(p), info = fir_take_info(p);
    pin_comments(p);
    IrId declarations = parse_declarations(p, header);
    IR_EACH (item, fir_tree(p), declarations)
        if (!fir_is_module(fir_tree(p), item))
            ir_node(fir_tree(p), item)->field = FIR_FIELD(Circuit, declarations);
    p->now.last_end = p->now.at;
    return FIR_BUILD(p, Circuit, p->base.source->start, main, version, annotations, declarations,
                     .info = info);
}

static IrId parse_goal(FirParser *p, unsigned goal) {
    const FirHeader outside = {nullptr, -1};
    switch (goal) {
    case IR_GOAL_FILE: return parse_circuit(p);
    case IR_GOAL_EXPRESSION: return fir_parse_expression(p);
    case IR_GOAL_STATEMENTS: return fir_parse_statements(p, outside);
    case FIR_GOAL_PORTS: return parse_ports(p, outside);
    case FIR_GOAL_TYPE: return fir_parse_type(p);
    default: return parse_declarations(p, outside);
    }
}

bool fir_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
               IrId *result, IrError *error) {
    FirParser p = {.is_snippet = source->is_snippet};
    ir_parser_init(&p.base, tree, schema, source, error);
    if (setjmp(p.base.fail)) return false;
    fir_begin(&p);
    *result = parse_goal(&p, goal);
    if (fir_here(&p) < source->span.to)
        fir_expected(&p, goal == IR_GOAL_FILE     ? "a declaration, indented under the circuit"
                         : goal == FIR_GOAL_PORTS ? "a port"
                                                  : "the end of the text");
    return true;
}
