#include "lang/mlir/parser.h"
#include "lang/mlir/patterns.h"
#include "lang/mlir/uses.h"

enum { NEARBY_ATTRIBUTES = 64 }; /* a repeated name is looked for among so many */

/* Tokens. */

void mlir_skip_comments(MlirParser *p) {
    while (p->at[0] == '/' && p->at[1] == '/') {
        uint32_t from = mlir_here(p);
        p->at = ir_scan_to(p->at, 0, 0);
        ir_parser_trivia(&p->base, (IrTrivia){{from, mlir_here(p)}, IR_LINE_COMMENT});
        while (ir_is_space(*p->at)) p->at++;
    }
}

void mlir_expected(MlirParser *p, const char *what, uint32_t opener) {
    const char *end = p->at + (*p->at != 0);
    if (ir_is_word(*p->at) || ir_is_one_of(*p->at, "%^#!@$"))
        while (ir_is_word(*end) || *end == '.') end++;
    ir_parser_expected(&p->base, (IrSpan){mlir_here(p), (uint32_t)(end - p->base.text)}, what,
                       opener);
}

bool mlir_sees(const MlirParser *p, const char *token) {
    size_t length = strlen(token);
    return *p->at == *token && !strncmp(p->at, token, length) &&
           (!ir_is_word(*token) || mlir_scan_word(p->at) <= p->at + length);
}

bool mlir_accept_token(MlirParser *p, const char *token) {
    if (!mlir_sees(p, token)) return false;
    mlir_advance(p, p->at + strlen(token));
    return true;
}

void mlir_expect(MlirParser *p, const char *token) {
    if (!mlir_accept_token(p, token))
        mlir_expected(p, ir_atom_text(p->tree, mlir_atom(p->tree, "'%s'", token)).data, 0);
}

static inline uint32_t open_with(MlirParser *p, const char *quoted) {
    uint32_t opener = mlir_here(p);
    if (!mlir_accept(p, quoted[1])) mlir_expected(p, quoted, 0);
    return opener;
}

static inline void close_with(MlirParser *p, const char *quoted, uint32_t opener) {
    if (!mlir_accept(p, quoted[1])) mlir_expected(p, quoted, opener);
}

IrText mlir_take(MlirParser *p, MlirScanner *scanner) {
    const char *start = p->at, *end = scanner(&p->scan, start);
    if (IR_UNLIKELY(!end)) {
        p->at = p->scan.at;
        mlir_expected(p, p->scan.expected,
                      p->scan.opener ? (uint32_t)(p->scan.opener - p->base.text) : 0);
    }
    mlir_advance(p, end);
    IrText text = {start, (size_t)(end - start)};
    return IR_UNLIKELY(p->captures) ? mlir_fill_text(p, text, scanner) : text;
}

/* Takes the text up to `end`. */
static inline IrAtom take_to(MlirParser *p, const char *end) {
    IrAtom atom = ir_atoms_add_padded(&p->tree->atoms, p->at, (size_t)(end - p->at));
    mlir_advance(p, end);
    return atom;
}

static inline IrAtom take_name(MlirParser *p, char sigil, const char *what) {
    const char *end = *p->at == sigil ? mlir_scan_suffix(p->at + 1) : p->at;
    if (mlir_is_hole(p, p->at)) end = ir_scan_hole(p->at);
    if (end <= p->at + 1) mlir_expected(p, what, 0);
    return take_to(p, end);
}

static uint32_t take_count(MlirParser *p) {
    char *end;
    if (!ir_is_digit(*p->at)) mlir_expected(p, "a number", 0);
    unsigned long count = strtoul(p->at, &end, 10);
    mlir_advance(p, end);
    return (uint32_t)IR_MIN(count, UINT32_MAX);
}

static inline IrSpan since(const MlirParser *p, uint32_t from) { return (IrSpan){from, p->end}; }
static const char *spelling(const MlirParser *p, IrAtom atom) {
    return ir_atom_text(p->tree, atom).data;
}

static inline void adopt(IrTree *tree, IrId parent, unsigned field, IrId child) {
    ir_node(tree, child)->parent = parent;
    ir_node(tree, child)->field = field;
    ir_chain_append(tree, &ir_slots(tree, parent)[field], child);
}

IrId mlir_add(MlirParser *p, IrId parent, unsigned field, unsigned kind, IrSpan span) {
    IrId id = ir_node_new(p->tree, &p->base.schema->types[kind], span);
    if (parent) adopt(p->tree, parent, field, id);
    return id;
}

/* Attributes and types. */

void mlir_add_attribute(MlirParser *p, IrId op, IrAtom name, IrAtom source, bool inherent,
                        IrSpan span) {
    IrTree *tree = p->tree;
    IrId other = ir_last(tree, MLIR(Operation, tree, op)->attrs);
    for (int left = NEARBY_ATTRIBUTES; other && left; left--, other = ir_prev(tree, other))
        if (MLIR(Attribute, tree, other)->name == name &&
            MLIR(Attribute, tree, other)->inherent == inherent)
            ir_parser_fail(&p->base, span, "the attribute '%.100s' is given twice",
                           spelling(p, name));
    MlirAttribute *attribute =
        MLIR(Attribute, tree, mlir_add(p, op, MLIR_FIELD(Operation, attrs), MLIR_Attribute, span));
    attribute->name = name;
    attribute->source = source;
    attribute->inherent = inherent;
}

static IrAtom parse_attribute_name(MlirParser *p) {
    const char *end = mlir_sees_run(p) ? ir_scan_hole(p->at) : mlir_scan_word(p->at);
    if (end > p->at) return take_to(p, end);
    if (*p->at != '"' || p->at[1] == '"') mlir_expected(p, "the name of an attribute", 0);
    p->text.length = 0;
    mlir_unquote(&p->text, mlir_take(p, mlir_scan_string));
    return ir_string(p->tree, ir_buffer_view(&p->text));
}

/* dictionary: `{` ((bare-id | string) (`=` attribute)?)* `}` */
void mlir_parse_dictionary(MlirParser *p, IrId op, bool inherent) {
    uint32_t opener = open_with(p, "'{'");
    for (bool more = *p->at != '}'; more; more = mlir_accept(p, ',')) {
        uint32_t from = mlir_here(p);
        IrAtom name = parse_attribute_name(p);
        IrAtom source = mlir_accept(p, '=') ? mlir_take_atom(p, mlir_scan_attribute)
                                            : ir_string(p->tree, ir_text("unit"));
        mlir_add_attribute(p, op, name, source, inherent, since(p, from));
    }
    close_with(p, "'}'", opener);
}

static void parse_properties(MlirParser *p, IrId op) {
    uint32_t opener = open_with(p, "'<'");
    if (*p->at == '{' && *mlir_scan_space(p->at + 1) != '}') {
        mlir_parse_dictionary(p, op, true);
    } else {
        IrAtom source = mlir_take_atom(p, mlir_scan_attribute);
        mlir_add_attribute(p, op, ir_string(p->tree, ir_text("")), source, true, since(p, opener));
    }
    close_with(p, "'>'", opener);
}

/* Returns how many it pushes: a run may stand for any number. */
static inline uint32_t push_type(MlirParser *p) {
    if (mlir_sees_run(p) && p->captures) return mlir_fill_types(p, take_to(p, ir_scan_hole(p->at)));
    IrAtom type = mlir_take_atom(p, mlir_scan_type);
    ir_vec_push(&p->types, type);
    return 1;
}

uint32_t mlir_parse_types(MlirParser *p) {
    uint32_t count = 0;
    do count += push_type(p);
    while (mlir_accept(p, ','));
    return count;
}

uint32_t mlir_parse_result_types(MlirParser *p) {
    uint32_t opener = mlir_here(p);
    if (mlir_accept(p, '(')) {
        uint32_t count = *p->at == ')' ? 0 : mlir_parse_types(p);
        close_with(p, "')'", opener);
        return count;
    }
    return push_type(p);
}

bool mlir_are_any_types(const MlirParser *p, uint32_t start, uint32_t count) {
    if (!mlir_is_open(p) || count != 1) return false;
    IrHole hole = mlir_hole(p->tree, p->types.items[start]);
    return hole.many && !hole.name.length;
}

IrAtom mlir_parse_optional_location(MlirParser *p) {
    return *p->at == 'l' && mlir_sees(p, "loc") ? mlir_take_atom(p, mlir_scan_location) : 0;
}

/* Values. One that is used before it is defined has a stand-in, with no parent, until then. */

static IrAtom result_name(MlirParser *p, IrAtom name, uint32_t index) {
    return index ? mlir_atom(p->tree, "%s#%u", spelling(p, name), index) : name;
}

static void check_type(MlirParser *p, IrSpan use, IrAtom used_as, IrId value) {
    const MlirValue *known = MLIR(Value, p->tree, value);
    if (IR_UNLIKELY(p->captures)) {
        if (!mlir_same_text(p->tree, used_as, known->tpe) &&
            strcmp(spelling(p, used_as), MLIR_DERIVED_TYPE) != 0)
            ir_parser_fail(&p->base, use, "%.60s is used as %.150s, but it is %.150s",
                           known->name ? spelling(p, known->name) : "a value", spelling(p, used_as),
                           spelling(p, known->tpe));
        return;
    }
    if (IR_UNLIKELY(used_as != known->tpe) && mlir_types_differ(p->tree, used_as, known->tpe))
        ir_parser_fail(&p->base, use, "%.60s is used as %.150s, but on line %u it is %.150s",
                       spelling(p, known->name), spelling(p, used_as),
                       ir_sources_position(&p->tree->sources, known->node.span.from).line,
                       spelling(p, known->tpe));
}

IrId mlir_add_operand(MlirParser *p, IrId op, MlirRun *run, IrSpan span) {
    IrId operand = mlir_add(p, op, MLIR_FIELD(Operation, operands), MLIR_Operand, span);
    if (!run->count++) run->first = operand;
    return operand;
}

/* value-use: value-id (`#` number)? */
void mlir_parse_operand(MlirParser *p, IrId op, MlirRun *run, bool may_be_many) {
    uint32_t from = mlir_here(p);
    if (mlir_sees_run(p) && !may_be_many) mlir_expected(p, "one value, such as $NAME", 0);
    IrAtom name = take_name(p, '%', "a value, such as %name");
    if (p->at[0] == '#' && ir_is_digit(p->at[1])) {
        p->at++;
        name = result_name(p, name, take_count(p));
    }
    if (IR_UNLIKELY(p->captures) && mlir_fill_operands(p, op, name, run)) return;
    MLIR(Operand, p->tree, mlir_add_operand(p, op, run, since(p, from)))->target = name;
}

static IrId add_stand_in(MlirParser *p, unsigned kind, IrSpan span, IrAtom name, IrAtom type) {
    IrId id = mlir_add(p, 0, 0, kind, span);
    MLIR(Value, p->tree, id)->name = name;
    if (kind == MLIR_Value) MLIR(Value, p->tree, id)->tpe = type;
    return id;
}

void mlir_resolve_operand(MlirParser *p, IrId operand, IrAtom type) {
    IrTree *tree = p->tree;
    IrAtom name = mlir_target(tree, operand);
    IrSpan span = ir_node(tree, operand)->span;
    if (IR_UNLIKELY(MLIR(Operand, tree, operand)->next_use)) {
        check_type(p, span, type, mlir_target(tree, operand)); /* a captured value */
        return;
    }
    IrId value = IR_UNLIKELY(mlir_is_open(p)) ? add_stand_in(p, MLIR_Value, span, name, type)
                                              : ir_map_get(&p->names, name);
    if (IR_UNLIKELY(!value)) {
        value = add_stand_in(p, MLIR_Value, span, name, type);
        ir_map_set(&p->names, name, value);
        ir_vec_push(&p->forward, value);
    }
    check_type(p, span, type, value);
    mlir_link_use(tree, operand, value);
}

static _Noreturn void refuse_redefinition(MlirParser *p, IrSpan span, IrId earlier) {
    const MlirValue *other = MLIR(Value, p->tree, earlier);
    ir_parser_fail(&p->base, span, "%.100s is already defined on line %u", spelling(p, other->name),
                   ir_sources_position(&p->tree->sources, other->node.span.from).line);
}

static void define_value(MlirParser *p, IrId id) {
    IrTree *tree = p->tree;
    MlirValue *value = MLIR(Value, tree, id);
    IrId earlier = ir_map_get(&p->names, value->name);
    if (IR_UNLIKELY(earlier)) {
        MlirValue *stand_in = MLIR(Value, tree, earlier);
        if (stand_in->node.parent) refuse_redefinition(p, value->node.span, earlier);
        check_type(p, stand_in->node.span, stand_in->tpe, id);
        value->uses = stand_in->uses;
        stand_in->uses = 0;
        for (MlirOperand *use = MLIR(Operand, tree, value->uses); use->target != id;
             use = MLIR(Operand, tree, use->next_use))
            use->target = id;
    }
    ir_map_set(&p->names, value->name, id);
    ir_vec_push(&p->visible, id);
}

IrId mlir_parse_argument_name(MlirParser *p) {
    uint32_t from = mlir_here(p);
    IrAtom name = take_name(p, '%', "the name of an argument, such as %name");
    return add_stand_in(p, MLIR_Value, since(p, from), name, 0);
}

/* Blocks and regions. */

static IrId parse_label(MlirParser *p, bool is_use) {
    uint32_t from = mlir_here(p);
    if (mlir_sees_run(p)) mlir_expected(p, "one block, such as $NAME", 0);
    IrAtom name = take_name(p, '^', "a block, such as ^name");
    if (is_use && mlir_is_open(p)) return add_stand_in(p, MLIR_Block, since(p, from), name, 0);
    IrId block = is_use && p->captures ? mlir_fill_successor(p, name) : 0;
    if (!block) block = ir_map_get(&p->names, ir_pair(p->region, name));
    if (block) return block;
    block = add_stand_in(p, MLIR_Block, since(p, from), name, 0);
    ir_map_set(&p->names, ir_pair(p->region, name), block);
    ir_vec_push(&p->forward, block);
    return block;
}

void mlir_parse_successor(MlirParser *p, IrId op) {
    uint32_t from = mlir_here(p);
    IrId block = parse_label(p, true);
    mlir_link_use(
        p->tree, mlir_add(p, op, MLIR_FIELD(Operation, successors), MLIR_Successor, since(p, from)),
        block);
}

/* block-label: caret-id (`(` (value-id `:` type location?)* `)`)? `:` */
static IrId parse_block_label(MlirParser *p) {
    IrTree *tree = p->tree;
    uint32_t from = mlir_here(p);
    IrId block = parse_label(p, false);
    if (ir_parent(tree, block)) refuse_redefinition(p, since(p, from), block);
    adopt(tree, p->region, MLIR_FIELD(Region, blocks), block);
    uint32_t opener = mlir_here(p);
    if (mlir_accept(p, '(')) {
        for (bool more = *p->at != ')'; more; more = mlir_accept(p, ',')) {
            IrId argument = mlir_parse_argument_name(p);
            close_with(p, "':'", 0);
            MLIR(Value, tree, argument)->tpe = mlir_take_atom(p, mlir_scan_type);
            MLIR(Value, tree, argument)->loc = mlir_parse_optional_location(p);
            adopt(tree, block, MLIR_FIELD(Block, arguments), argument);
            define_value(p, argument);
        }
        close_with(p, "')'", opener);
    }
    close_with(p, "':'", 0);
    ir_node(tree, block)->span = since(p, from);
    return block;
}

static IrId add_entry_block(MlirParser *p, IrId arguments) {
    IrId block = mlir_add(p, p->region, MLIR_FIELD(Region, blocks), MLIR_Block, since(p, p->end));
    MLIR(Block, p->tree, block)->arguments = arguments;
    ir_adopt_children(p->tree, block, ir_type(p->tree, block));
    IR_EACH (argument, p->tree, arguments) define_value(p, argument);
    return block;
}

static IrId parse_operation(MlirParser *p, IrId parent, unsigned field);

/* region: `{` operation* (block-label operation*)* `}` */
IrId mlir_parse_region(MlirParser *p, IrId op, IrId arguments) {
    uint32_t opener = open_with(p, "'{'"), visible = p->visible.count;
    ir_parser_enter(&p->base, opener);
    IrId outer = p->region, block = 0;
    IrId region = p->region =
        mlir_add(p, op, MLIR_FIELD(Operation, regions), MLIR_Region, (IrSpan){0});
    if (arguments && *p->at == '^')
        mlir_expected(p, "an operation: the arguments of this block are named above", 0);
    if (arguments || (*p->at != '}' && *p->at != '^')) block = add_entry_block(p, arguments);
    if (mlir_sees_run(p) && *mlir_scan_space(ir_scan_hole(p->at)) == '}')
        MLIR(Block, p->tree, block)->name = take_to(p, ir_scan_hole(p->at));
    while (*p->at && *p->at != '}') {
        if (*p->at == '^') block = parse_block_label(p);
        else parse_operation(p, block, MLIR_FIELD(Block, operations));
    }
    close_with(p, "'}'", opener);
    ir_node(p->tree, region)->span = since(p, opener);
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
        close_with(p, "']'", opener);
    }
    if (*p->at == '<') parse_properties(p, op);
    opener = mlir_here(p);
    if (mlir_accept(p, '(')) {
        do mlir_parse_region(p, op, 0);
        while (mlir_accept(p, ','));
        close_with(p, "')'", opener);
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
    uint32_t opener = open_with(p, "'('"), inputs;
    MlirRun operands = {0};
    for (bool more = *p->at != ')'; more; more = mlir_accept(p, ','))
        mlir_parse_operand(p, op, &operands, true);
    close_with(p, "')'", opener);
    parse_successors_and_regions(p, op);
    if (*p->at == '{') mlir_parse_dictionary(p, op, false);
    close_with(p, "':'", 0);
    uint32_t from = mlir_here(p), next = p->types.count, results = parse_signature(p, &inputs);
    bool are_any = mlir_are_any_types(p, next, inputs);
    if (inputs != operands.count && !are_any)
        ir_parser_fail(&p->base, since(p, from), "expected %u operand types, found %u",
                       operands.count, inputs);
    IR_EACH (operand, tree, MLIR(Operation, tree, op)->operands)
        mlir_resolve_operand(p, operand, p->types.items[are_any ? next : next++]);
    return results;
}

/* (value-id (`:` number)?)+ `=` */
static void parse_result_groups(MlirParser *p) {
    do {
        uint32_t from = mlir_here(p);
        IrAtom name = take_name(p, '%', "a value, such as %name");
        uint32_t count = mlir_accept(p, ':') ? take_count(p) : 1;
        if (!count)
            ir_parser_fail(&p->base, since(p, from), "a name stands for at least one result");
        ir_vec_push(&p->results, (MlirResultGroup){name, count, since(p, from)});
    } while (mlir_accept(p, ','));
    close_with(p, "'='", 0);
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
                       "%.100s has %u results here, but %llu are named", ir_type_name(p->tree, op),
                       count, (unsigned long long)named);
    for (uint32_t i = 0; i < count && !named; i++) add_result(p, op, *type++, (IrSpan){0});
    for (uint32_t i = first_group; i < p->results.count; i++) {
        MlirResultGroup group = p->results.items[i];
        for (uint32_t index = 0; index < group.count; index++) {
            IrId result = add_result(p, op, *type++, group.span);
            MLIR(Value, p->tree, result)->name = result_name(p, group.name, index);
            define_value(p, result);
        }
    }
}

/* operation: results? (generic-operation | custom-operation) location? */
static IrId parse_operation(MlirParser *p, IrId parent, unsigned field) {
    uint32_t from = mlir_here(p), types = p->types.count, groups = p->results.count;
    IrId op = mlir_add(p, parent, field, MLIR_Operation, (IrSpan){0});
    if (mlir_is_value(p, p->at)) parse_result_groups(p);
    uint32_t count = *p->at == '"' ? parse_generic(p, op) : mlir_parse_custom(p, op);
    MLIR(Operation, p->tree, op)->loc = mlir_parse_optional_location(p);
    ir_node(p->tree, op)->span = since(p, from);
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
    IrAtom name = take_name(p, sigil, "the name of an alias");
    if (ir_map_get(&p->names, name))
        ir_parser_fail(&p->base, since(p, from), "%.100s is already defined", spelling(p, name));
    close_with(p, "'='", 0);
    IrAtom source = mlir_take_atom(p, sigil == '#' ? mlir_scan_attribute : mlir_scan_type);
    IrId alias = mlir_add(p, file, MLIR_FIELD(File, body), MLIR_Alias, since(p, from));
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
    IrId resources = mlir_add(p, file, MLIR_FIELD(File, body), MLIR_Resources, since(p, from));
    MLIR(Resources, p->tree, resources)->source = source;
}

static void check_forward(MlirParser *p) {
    for (uint32_t i = 0; i < p->forward.count; i++) {
        const MlirValue *used = MLIR(Value, p->tree, p->forward.items[i]);
        if (used->uses && !used->node.parent)
            ir_parser_fail(&p->base, used->node.span, "%.100s is not defined here",
                           spelling(p, used->name));
    }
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
    check_forward(p);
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
    IrId holder = mlir_add(p, 0, 0, MLIR_Operation, (IrSpan){0});
    MlirRun run = {0};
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
    check_forward(p);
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
        .tree = tree, .scan = {captures ? tree : NULL, true}, .captures = captures};
    ir_parser_init(&parser.base, tree, schema, source, error);
    return run_parser(&parser, out);
}

bool mlir_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
                IrId *result, IrError *error) {
    bool is_file = goal == IR_GOAL_FILE;
    MlirParser parser = {
        .tree = tree, .scan = {is_file ? tree : NULL, !is_file}, .dialect = "builtin"};
    ir_parser_init(&parser.base, tree, schema, source, error);
    IrIds items = {0};
    bool done = run_parser(&parser, &items);
    *result = done && is_file ? items.items[0] : 0;
    for (uint32_t i = 0; i < items.count && !is_file; i++)
        ir_chain_append(tree, result, items.items[i]);
    ir_vec_free(&items);
    return done;
}
