/* Parsing blocks, the statements that hold them, and connections. */
#include "lang/firrtl/parser.h"

static IrId parse_statement(FirParser *p, FirHeader header);

static bool is_model(const IrTree *tree, IrId id) {
    return ir_is_statement(tree, id) && ir_kind(tree, id) != FIR_Block;
}

IrId fir_parse_statements(FirParser *p, FirHeader header) {
    IrId first = 0;
    while (fir_in_block(p, header))
        ir_chain_append(fir_tree(p), &first, parse_statement(p, fir_header(p)));
    return first;
}

/* A block of the statements just parsed. An empty one stands right after its header. */
static IrId build_block(FirParser *p, IrId first) {
    if (!first) return fir_build_leaf(p, FIR_Block, fir_nothing(p));
    return FIR_BUILD(p, Block, ir_node(fir_tree(p), first)->span.from, first);
}

static IrId block_of_one(FirParser *p, IrId statement) {
    IrId first = 0;
    ir_chain_append(fir_tree(p), &first, statement);
    return build_block(p, first);
}

/* Block: indented lines, or one statement on the header's own line */
IrId fir_parse_block(FirParser *p, FirHeader header) {
    ir_parser_enter(&p->base, fir_here(p));
    IrId block = fir_mid_line(p) ? block_of_one(p, parse_statement(p, header))
                                 : build_block(p, fir_parse_statements(p, header));
    ir_parser_leave(&p->base);
    return block;
}

bool fir_word_is_reference(FirParser *p) {
    if (!fir_mid_line(p)) return false;
    if (fir_at(p, '.') || fir_at(p, '[') || fir_at(p, '<')) return true;
    FirCursor before = p->now;
    bool is_invalidated =
        fir_accept_word(p, W_is) && fir_mid_line(p) && fir_accept_word(p, W_invalid);
    p->now = before;
    return is_invalidated;
}

/* Takes a word that is a keyword here. */
static bool accept_keyword(FirParser *p, FirWord word) {
    FirCursor before = p->now;
    if (fir_accept_word(p, word) && !fir_word_is_reference(p)) return true;
    p->now = before;
    return false;
}

/* Expression `:` info? Block, as a node that lacks its `else` and its end */
static IrId parse_branch(FirParser *p, uint32_t start, FirHeader header) {
    IrId pred = fir_parse_expression(p);
    fir_expect(p, ':');
    IrAtom info = fir_take_info(p);
    IrId conseq = fir_parse_block(p, header);
    return FIR_BUILD(p, Conditionally, start, pred, conseq, fir_has_statements(p, conseq),
                     .info = info);
}

/* `when` Branch (`else` `when` Branch)* (`else` `:` info? Block)?
 * A chain may be of any length, so it is a loop. Until its end, each `when` has the one before it
 * as its parent. */
static IrId parse_when(FirParser *p, uint32_t start, FirHeader header) {
    IrTree *tree = fir_tree(p);
    IrId id = parse_branch(p, start, header), alt = 0;
    while (!alt && (fir_mid_line(p) || p->now.indent >= header.indent) &&
           accept_keyword(p, W_else)) {
        FirConditionally *when = FIR(Conditionally, tree, id);
        when->has_alt = IR_TRUE;
        start = fir_here(p);
        if (fir_accept_word(p, W_when)) {
            when->chained = IR_TRUE;
            if (p->base.model) ir_parser_next_model(&p->base, is_model);
            IrId next = parse_branch(p, start, header);
            ir_node(tree, next)->parent = id;
            id = next;
        } else {
            fir_expect(p, ':');
            when->else_info = fir_take_info(p);
            alt = fir_parse_block(p, header);
            when->has_alt = fir_has_statements(p, alt);
        }
    }
    for (alt = alt ? alt : build_block(p, 0);;) {
        IrId outer = ir_parent(tree, id);
        ir_link(tree, id, FIR_FIELD(Conditionally, alt), alt, 0);
        ir_node(tree, id)->span.to = fir_nothing(p).to;
        if (!outer) return id;
        alt = block_of_one(p, id);
        id = outer;
    }
}

/* variant (`(` name `)`)? `:` Block */
static IrId parse_case(FirParser *p) {
    uint32_t start = fir_here(p);
    FirHeader header = fir_header(p);
    IrAtom variant = fir_take_field_name(p), name = IR_ABSENT;
    if (fir_at(p, '(')) {
        uint32_t opener = fir_expect(p, '(');
        name = fir_take_name(p, "a name");
        fir_close(p, ')', opener);
    }
    fir_expect(p, ':');
    IrAtom info = fir_take_info(p);
    IrId body = fir_parse_block(p, header);
    return FIR_BUILD(p, MatchCase, start, name, variant, body, fir_has_statements(p, body), info);
}

/* `match` Expression `:` info? Case* */
static IrId parse_match(FirParser *p, uint32_t start, FirHeader header) {
    IrId subject = fir_parse_expression(p), cases = 0;
    fir_expect(p, ':');
    IrAtom info = fir_take_info(p);
    while (fir_in_block(p, header)) ir_chain_append(fir_tree(p), &cases, parse_case(p));
    return FIR_BUILD(p, Match, start, subject, cases, info);
}

/* (`layerblock` | `group`) name `:` info? Block */
static IrId parse_layer_block(FirParser *p, FirWord word, uint32_t start, FirHeader header) {
    if (word == W_group) fir_refuse_since(p, FIR_VERSION(3, 3), start, "'group'");
    IrAtom layer = fir_take_path(p, "the name of a layer");
    fir_expect(p, ':');
    IrAtom info = fir_take_info(p);
    IrId body = fir_parse_block(p, header);
    return FIR_BUILD(p, LayerBlock, start, layer, body, fir_has_statements(p, body),
                     word == W_group, info);
}

/* `contract` (name,+ `=` Expression,+)? `:` info? Block */
static IrId parse_contract(FirParser *p, uint32_t start, FirHeader header) {
    IrId results = 0, values = 0;
    for (bool more = !fir_at(p, ':'); more; more = fir_accept(p, ',')) {
        uint32_t at = fir_here(p);
        IrAtom name = fir_take_name(p, "a name");
        ir_chain_append(fir_tree(p), &results, FIR_BUILD(p, ContractResult, at, name));
    }
    if (results) {
        fir_expect(p, '=');
        values = fir_parse_expressions(p, ':');
    }
    fir_expect(p, ':');
    IrAtom info = fir_take_info(p);
    IrId body = fir_parse_block(p, header);
    return FIR_BUILD(p, Contract, start, results, values, body, fir_has_statements(p, body), info);
}

/* What a connection drives: a name, or a part of one. */
static IrId parse_sink(FirParser *p) {
    IrId sink = fir_parse_expression(p), base = sink;
    while (fir_is_selection(fir_tree(p), base)) base = ir_first_child(fir_tree(p), base);
    if (ir_kind(fir_tree(p), base) != FIR_Reference)
        ir_parser_expected(&p->base, ir_node(fir_tree(p), base)->span, "a reference", 0);
    return sink;
}

/* word sink (`,` | `=`) Expression */
static IrId parse_connection(FirParser *p, FirKind kind, uint32_t start) {
    IrId sink = parse_sink(p);
    if (kind == FIR_ProbeDefine || kind == FIR_DomainDefine) fir_expect(p, '=');
    else fir_comma(p);
    IrId value = fir_parse_expression(p);
    IrAtom info = fir_take_lazy_info(p);
    return kind == FIR_Connect ? FIR_BUILD(p, Connect, start, sink, value, .info = info)
                               : FIR_BUILD_AS(p, kind, PropAssign, start, sink, value, info);
}

static IrId finish_invalidation(FirParser *p, IrId sink, bool legacy, uint32_t start) {
    IrAtom info = fir_take_lazy_info(p);
    return FIR_BUILD(p, IsInvalid, start, sink, legacy, info);
}

/* sink (`<=` | `<-`) Expression | sink `is` `invalid`; in a snippet, also a hole */
static IrId parse_legacy_connection(FirParser *p, uint32_t start) {
    FirCursor before = p->now;
    bool is_name = fir_starts_name(*p->now.at) || fir_at(p, '`') || fir_at_hole(p);
    IrId sink = is_name ? fir_parse_expression(p) : 0;
    uint32_t at = fir_here(p);
    if (sink && fir_mid_line(p) && fir_accept_word(p, W_is)) {
        fir_refuse_since(p, FIR_VERSION(3, 0), at, "'is invalid'");
        fir_expect_word(p, W_invalid);
        return finish_invalidation(p, sink, true, start);
    }
    if (!sink || !fir_at(p, '<') || !ir_is_one_of(p->now.at[1], "=-")) {
        if (*before.at == '$' && ir_kind(fir_tree(p), sink) == FIR_Reference)
            return fir_build_leaf(p, FIR_EmptyStmt, fir_span_from(p, start));
        p->now = before;
        fir_expected(p, "a statement");
    }
    bool is_partial = p->now.at[1] == '-';
    fir_refuse_since(p, FIR_VERSION(is_partial ? 2 : 3, 0), at, is_partial ? "'<-'" : "'<='");
    fir_advance(p, p->now.at + 2);
    IrId value = fir_parse_expression(p);
    IrAtom info = fir_take_lazy_info(p);
    return is_partial ? FIR_BUILD(p, PartialConnect, start, sink, value, info)
                      : FIR_BUILD(p, Connect, start, sink, value, IR_TRUE, info);
}

/* `propassert` Expression `,` (string | Expression) */
static IrId parse_property_assertion(FirParser *p, uint32_t start) {
    IrId pred = fir_parse_expression(p), message;
    fir_comma(p);
    if (fir_at(p, '"')) {
        uint32_t at = fir_here(p);
        IrAtom raw, value = fir_take_string(p, &raw);
        message = FIR_BUILD(p, StringPropertyLiteral, at, value, raw, IR_TRUE);
    } else {
        message = fir_parse_expression(p);
    }
    IrAtom info = fir_take_lazy_info(p);
    return FIR_BUILD(p, PropAssert, start, pred, message, info);
}

/* The statement that starts with `word`, which is taken; or 0. */
static IrId parse_after_word(FirParser *p, FirWord word, uint32_t start, FirHeader header) {
    switch (word) {
    case W_connect: return parse_connection(p, FIR_Connect, start);
    case W_define: return parse_connection(p, FIR_ProbeDefine, start);
    case W_propassign: return parse_connection(p, FIR_PropAssign, start);
    case W_domain_define: return parse_connection(p, FIR_DomainDefine, start);
    case W_invalidate: return finish_invalidation(p, parse_sink(p), false, start);
    case W_propassert: return parse_property_assertion(p, start);
    case W_when: return parse_when(p, start, header);
    case W_match: return parse_match(p, start, header);
    case W_layerblock:
    case W_group: return parse_layer_block(p, word, start, header);
    case W_contract: return parse_contract(p, start, header);
    case W_skip: {
        IrAtom info = fir_take_lazy_info(p);
        return FIR_BUILD(p, EmptyStmt, start, info);
    }
    default: {
        IrId component = fir_parse_component(p, word, start, header);
        return component ? component : fir_parse_command(p, word, start);
    }
    }
}

/* When the output is checked, a statement of one line that has the same text in the same version
 * need not be parsed again, if what follows cannot continue it. That halves the cost of
 * the check. */
static IrId reuse_statement(FirParser *p) {
    IrTree *tree = fir_tree(p);
    IrId model = ir_parser_next_model(&p->base, is_model);
    uint32_t from = ir_node(tree, model)->span.from;
    if (from < p->reusable.from || from >= p->reusable.to || fir_has_lines(tree, model)) return 0;
    FirCursor before = p->now;
    IrId id = ir_parser_reuse(&p->base, fir_here(p));
    if (id) fir_advance(p, p->base.text + ir_node(tree, id)->span.to);
    if (id && !fir_mid_line(p) && fir_starts_name(*p->now.at)) return id;
    p->now = before;
    return 0;
}

/* `header` is the line that the statement starts on. */
static IrId parse_statement(FirParser *p, FirHeader header) {
    IrId reused = p->base.model ? reuse_statement(p) : 0;
    if (reused) return reused;
    FirCursor before = p->now;
    uint32_t start = fir_here(p);
    FirWord word = fir_take_word(p);
    IrId id = word && !fir_word_is_reference(p) ? parse_after_word(p, word, start, header) : 0;
    if (id) return id;
    p->now = before;
    return parse_legacy_connection(p, start);
}
