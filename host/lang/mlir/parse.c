/* Files, snippets, regions, and operations in the generic syntax. */
#include "lang/mlir/parser.h"
#include "lang/mlir/patterns.h"

/* Blocks and regions. */

/* block-label: caret-id (`(` (value-id `:` type location?)* `)`)? `:` */
static IrId parse_block_label(MlirParser *p) {
    IrTree *tree = p->tree;
    uint32_t from = mlir_here(p);
    IrId block = mlir_parse_label(p, false);
    if (ir_parent(tree, block)) mlir_refuse_redefinition(p, mlir_since(p, from), block);
    mlir_adopt(tree, p->region, MLIR_FIELD(Region, blocks), block);
    uint32_t opener = mlir_here(p);
    if (mlir_accept(p, '(')) {
        for (bool more = *p->at != ')'; more; more = mlir_accept(p, ',')) {
            IrId argument = mlir_parse_argument_name(p);
            mlir_close_with(p, "':'", 0);
            MLIR(Value, tree, argument)->tpe = mlir_take_atom(p, mlir_scan_type);
            MLIR(Value, tree, argument)->loc = mlir_parse_optional_location(p);
            mlir_adopt(tree, block, MLIR_FIELD(Block, arguments), argument);
            mlir_define_value(p, argument);
        }
        mlir_close_with(p, "')'", opener);
    }
    mlir_close_with(p, "':'", 0);
    ir_node(tree, block)->span = mlir_since(p, from);
    return block;
}

static IrId add_entry_block(MlirParser *p, IrId arguments) {
    IrId block =
        mlir_add(p, p->region, MLIR_FIELD(Region, blocks), MLIR_Block, mlir_since(p, p->end));
    MLIR(Block, p->tree, block)->arguments = arguments;
    ir_adopt_children(p->tree, block, ir_type(p->tree, block));
    IR_EACH (argument, p->tree, arguments) mlir_define_value(p, argument);
    return block;
}

static IrId parse_operation(MlirParser *p, IrId parent, unsigned field);

/* region: `{` operation* (block-label operation*)* `}` */
IrId mlir_parse_region(MlirParser *p, IrId op, IrId arguments) {
    uint32_t opener = mlir_open_with(p, "'{'"), visible = p->visible.count;
    ir_parser_enter(&p->base, opener);
    IrId outer = p->region, block = 0;
    IrId region = p->region =
        mlir_add(p, op, MLIR_FIELD(Operation, regions), MLIR_Region, (IrSpan){});
    if (arguments && *p->at == '^')
        mlir_expected(p, "an operation: the arguments of this block are named above", 0);
    if (arguments || (*p->at != '}' && *p->at != '^')) block = add_entry_block(p, arguments);
    if (mlir_sees_run(p) && *mlir_scan_space(ir_scan_hole(p->at)) == '}')
        MLIR(Block, p->tree, block)->name = mlir_take_to(p, ir_scan_hole(p->at));
    while (*p->at && *p->at != '}') {
        if (*p->at == '^') block = parse_block_label(p);
        else parse_operation(p, block, MLIR_FIELD(Block, operations));
        if (p->base.source->is_snippet) mlir_accept(p, ';');
    }
    mlir_close_with(p, "'}'", opener);
    ir_node(p->tree, region)->span = mlir_since(p, opener);
    while (p->visible.count > visible)
        ir_map_set(&p->names, MLIR(Value, p->tree, ir_vec_pop(&p->visible))->name, 0);
    p->region = outer;
    ir_parser_leave(&p->base);
    return region;
}

/* Operations. */

static void parse_successors_and_regions(MlirParser *p, IrId op) {
    uint32_t opener = mlir_here(p);
    if (mlir_accept(p, '[')) {
        do mlir_parse_successor(p, op);
        while (mlir_accept(p, ','));
        mlir_close_with(p, "']'", opener);
    }
    if (*p->at == '<') mlir_parse_properties(p, op);
    opener = mlir_here(p);
    if (mlir_accept(p, '(')) {
        do mlir_parse_region(p, op, 0);
        while (mlir_accept(p, ','));
        mlir_close_with(p, "')'", opener);
    }
}

/* The function type after a generic operation, which an alias may stand for. */
static uint32_t parse_signature(MlirParser *p, uint32_t *inputs) {
    if (*p->at == '(') {
        *inputs = mlir_parse_result_types(p);
        mlir_expect(p, "->");
        return mlir_parse_result_types(p);
    }
    const char *start = p->at;
    IrText type = ir_atom_text(p->tree, mlir_resolve(p->tree, mlir_take_atom(p, mlir_scan_type))),
           item;
    if (type.data[0] != '(') p->at = start, mlir_expected(p, "a function type", 0);
    uint32_t first = p->types.count;
    for (IrText list = mlir_inside(type); mlir_take_item(&list, &item);)
        ir_vec_push(&p->types, ir_string(p->tree, item));
    *inputs = p->types.count - first;
    IrText results = mlir_function_results(type);
    while (mlir_take_item(&results, &item)) ir_vec_push(&p->types, ir_string(p->tree, item));
    return p->types.count - first - *inputs;
}

/* generic-operation: string `(` value-use* `)` successors? properties? regions? dictionary?
 *                    `:` function-type */
static uint32_t parse_generic(MlirParser *p, IrId op) {
    IrTree *tree = p->tree;
    if (p->at[1] == '"') mlir_expected(p, "the name of an operation", 0);
    IrText name = mlir_take(p, mlir_scan_string);
    MLIR(Operation, tree, op)->name =
        ir_atoms_add_padded(&tree->atoms, name.data + 1, name.length - 2);
    MLIR(Operation, tree, op)->generic = IR_TRUE;
    uint32_t opener = mlir_open_with(p, "'('"), inputs;
    MlirRun operands = {};
    for (bool more = *p->at != ')'; more; more = mlir_accept(p, ','))
        mlir_parse_operand(p, op, &operands, true);
    mlir_close_with(p, "')'", opener);
    parse_successors_and_regions(p, op);
    if (*p->at == '{') mlir_parse_dictionary(p, op, false);
    mlir_close_with(p, "':'", 0);
    uint32_t from = mlir_here(p), next = p->types.count, results = parse_signature(p, &inputs);
    bool are_any = mlir_are_any_types(p, next, inputs);
    if (inputs != operands.count && !are_any)
        ir_parser_fail(&p->base, mlir_since(p, from), "expected %u operand types, found %u",
                       operands.count, inputs);
    IR_EACH (operand, tree, MLIR(Operation, tree, op)->operands)
        mlir_resolve_operand(p, operand, p->types.items[are_any ? next : next++]);
    return results;
}

/* (value-id (`:` number)?)+ `=` */
static void parse_result_groups(MlirParser *p) {
    do {
        uint32_t from = mlir_here(p);
        IrAtom name = mlir_take_name(p, '%', "a value, such as %name");
        uint32_t count = mlir_accept(p, ':') ? mlir_take_count(p) : 1;
        if (!count)
            ir_parser_fail(&p->base, mlir_since(p, from), "a name stands for at least one result");
        ir_vec_push(&p->results, (MlirResultGroup){name, count, mlir_since(p, from)});
    } while (mlir_accept(p, ','));
    mlir_close_with(p, "'='", 0);
}

static IrId add_result(MlirParser *p, IrId op, IrAtom type, IrSpan span) {
    IrId result = mlir_add(p, op, MLIR_FIELD(Operation, results), MLIR_Value, span);
    MLIR(Value, p->tree, result)->tpe = type;
    return result;
}

/* The last `count` types are the results', which need have no names at all. */
static void define_results(MlirParser *p, IrId op, uint32_t first_group, uint32_t count) {
    const IrAtom *type = p->types.items + p->types.count - count;
    uint64_t named = 0;
    for (uint32_t i = first_group; i < p->results.count; i++) named += p->results.items[i].count;
    if (named && named != count)
        ir_parser_fail(&p->base, p->results.items[first_group].span,
                       "%.100s has %u results here, but the names are for %llu",
                       ir_type_name(p->tree, op), count, (unsigned long long)named);
    for (uint32_t i = 0; i < count && !named; i++) add_result(p, op, *type++, (IrSpan){});
    for (uint32_t i = first_group; i < p->results.count; i++) {
        MlirResultGroup group = p->results.items[i];
        for (uint32_t index = 0; index < group.count; index++) {
            IrId result = add_result(p, op, *type++, group.span);
            MLIR(Value, p->tree, result)->name = mlir_result_name(p, group.name, index);
            mlir_define_value(p, result);
        }
    }
}

/* operation: results? (generic-operation | custom-operation) location? */
static IrId parse_operation(MlirParser *p, IrId parent, unsigned field) {
    uint32_t from = mlir_here(p), types = p->types.count, groups = p->results.count;
    IrId op = mlir_add(p, parent, field, MLIR_Operation, (IrSpan){});
    if (mlir_is_value(p, p->at)) parse_result_groups(p);
    uint32_t count = *p->at == '"' ? parse_generic(p, op) : mlir_parse_custom(p, op);
    MLIR(Operation, p->tree, op)->loc = mlir_parse_optional_location(p);
    ir_node(p->tree, op)->span = mlir_since(p, from);
    define_results(p, op, groups, count);
    p->types.count = types;
    p->results.count = groups;
    return op;
}

/* Files. */

/* (`#` name `=` attribute) | (`!` name `=` type) */
static void parse_alias(MlirParser *p, IrId file) {
    uint32_t from = mlir_here(p);
    char sigil = *p->at;
    IrAtom name = mlir_take_name(p, sigil, "the name of an alias");
    if (ir_map_get(&p->names, name))
        ir_parser_fail(&p->base, mlir_since(p, from), "%.100s is already defined",
                       mlir_spelling(p, name));
    mlir_close_with(p, "'='", 0);
    IrAtom source = mlir_take_atom(p, sigil == '#' ? mlir_scan_attribute : mlir_scan_type);
    IrId alias = mlir_add(p, file, MLIR_FIELD(File, body), MLIR_Alias, mlir_since(p, from));
    MLIR(Alias, p->tree, alias)->name = name;
    MLIR(Alias, p->tree, alias)->source = source;
    ir_map_set(&p->names, name, alias);
    mlir_define_alias(p->tree, name, source);
}

static void parse_resources(MlirParser *p, IrId file) {
    uint32_t from = mlir_here(p);
    IrAtom source = mlir_take_atom(p, mlir_scan_brackets);
    IrText text = ir_atom_text(p->tree, source);
    if (strcmp(text.data + text.length - strlen("#-}"), "#-}") != 0)
        ir_parser_fail(&p->base, (IrSpan){p->end - 1, p->end},
                       "expected '#-}' to close the resources");
    IrId resources = mlir_add(p, file, MLIR_FIELD(File, body), MLIR_Resources, mlir_since(p, from));
    MLIR(Resources, p->tree, resources)->source = source;
}

static void parse_file(MlirParser *p, IrIds *out) {
    const IrSource *source = p->base.source;
    IrId file = p->region = mlir_add(p, 0, 0, MLIR_File, (IrSpan){source->start, source->span.to});
    mlir_advance(p, p->base.text + source->start);
    while (mlir_here(p) < source->span.to) {
        if (*p->at == '#' || *p->at == '!') parse_alias(p, file);
        else if (mlir_sees(p, "{-#")) parse_resources(p, file);
        else parse_operation(p, file, MLIR_FIELD(File, body));
    }
    mlir_check_forward(p);
    ir_vec_push(out, file);
}

/* Snippets. */

/* Whether values come next, and not the names of results. */
static bool sees_values(const MlirParser *p) {
    const char *at = p->at;
    while (mlir_is_value(p, at)) {
        at = mlir_scan_space(mlir_scan_suffix(at + 1));
        if (*at == '#') at = mlir_scan_space(mlir_scan_suffix(at + 1));
        if (*at != ',') return *at != '=' && *at != ':';
        at = mlir_scan_space(at + 1);
    }
    return false;
}

static void parse_values(MlirParser *p, IrIds *out) {
    IrId holder = mlir_add(p, 0, 0, MLIR_Operation, (IrSpan){});
    MlirRun run = {};
    do mlir_parse_operand(p, holder, &run, true);
    while (mlir_accept(p, ','));
    for (IrId operand; (operand = MLIR(Operation, p->tree, holder)->operands);) {
        mlir_resolve_operand(p, operand, ir_string(p->tree, ir_text(MLIR_DERIVED_TYPE)));
        ir_unlink(p->tree, operand);
        ir_vec_push(out, p->captures ? mlir_target(p->tree, operand) : operand);
    }
}

/* snippet: (operation `;`?)* (value-use (`,` value-use)*)? */
static void parse_snippet(MlirParser *p, IrIds *out) {
    const IrSource *source = p->base.source;
    uint32_t first = out->count;
    mlir_advance(p, p->base.text + source->start);
    for (; mlir_here(p) < source->span.to && !sees_values(p); mlir_accept(p, ';')) {
        p->dialect = mlir_sees(p, "module") ? "builtin" : "func";
        IrId op = parse_operation(p, 0, 0);
        ir_vec_push(out, op);
    }
    uint32_t end = out->count;
    if (mlir_here(p) < source->span.to) parse_values(p, out);
    if (mlir_here(p) < source->span.to) mlir_expected(p, "the end", 0);
    mlir_check_forward(p);
    for (uint32_t i = first; i < end && p->captures; i++) mlir_finish_operation(p, out->items[i]);
}

/* Entry points. */

static bool try_parse(MlirParser *p, IrIds *out) {
    if (setjmp(p->base.fail)) return false;
    if (p->scan.has_holes) parse_snippet(p, out);
    else parse_file(p, out);
    return true;
}

static bool run_parser(MlirParser *p, IrIds *out) {
    bool done = try_parse(p, out);
    ir_map_free(&p->names);
    ir_vec_free(&p->visible);
    ir_vec_free(&p->forward);
    ir_vec_free(&p->types);
    ir_vec_free(&p->results);
    ir_buffer_free(&p->text);
    ir_buffer_free(&p->more_text);
    ir_buffer_free(&p->filled);
    return done;
}

bool mlir_parse_snippet(IrTree *tree, const IrSchema *schema, const IrSource *source,
                        const IrCaptures *captures, IrIds *out, IrError *error) {
    MlirParser parser = {
        .tree = tree, .scan = {captures ? tree : nullptr, true}, .captures = captures};
    ir_parser_init(&parser.base, tree, schema, source, error);
    return run_parser(&parser, out);
}

bool mlir_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
                IrId *result, IrError *error) {
    bool is_file = goal == IR_GOAL_FILE;
    MlirParser parser = {
        .tree = tree, .scan = {is_file ? tree : nullptr, !is_file}, .dialect = "builtin"};
    ir_parser_init(&parser.base, tree, schema, source, error);
    IrIds items = {};
    bool done = run_parser(&parser, &items);
    *result = done && is_file ? items.items[0] : 0;
    for (uint32_t i = 0; i < items.count && !is_file; i++)
        ir_chain_append(tree, result, items.items[i]);
    ir_vec_free(&items);
    return done;
}
