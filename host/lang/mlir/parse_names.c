/* The names of values and blocks. One that is used before it is defined has a stand-in, with no
 * parent, until then. */
#include "lang/mlir/parser.h"
#include "lang/mlir/patterns.h"
#include "lang/mlir/uses.h"

/* Values. */

IrAtom mlir_result_name(MlirParser *p, IrAtom name, uint32_t index) {
    return index ? mlir_atom(p->tree, "%s#%u", mlir_spelling(p, name), index) : name;
}

static void check_type(MlirParser *p, IrSpan use, IrAtom used_as, IrId value) {
    const MlirValue *known = MLIR(Value, p->tree, value);
    if (IR_UNLIKELY(p->captures)) {
        if (!mlir_same_text(p->tree, used_as, known->tpe) &&
            strcmp(mlir_spelling(p, used_as), MLIR_DERIVED_TYPE) != 0)
            ir_parser_fail(&p->base, use, "%.60s is used as %.150s, but it is %.150s",
                           known->name ? mlir_spelling(p, known->name) : "a value",
                           mlir_spelling(p, used_as), mlir_spelling(p, known->tpe));
        return;
    }
    if (IR_UNLIKELY(used_as != known->tpe) && mlir_types_differ(p->tree, used_as, known->tpe))
        ir_parser_fail(&p->base, use, "%.60s is used as %.150s, but on line %u it is %.150s",
                       mlir_spelling(p, known->name), mlir_spelling(p, used_as),
                       ir_sources_position(&p->tree->sources, known->node.span.from).line,
                       mlir_spelling(p, known->tpe));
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
    IrAtom name = mlir_take_name(p, '%', "a value, such as %name");
    if (p->at[0] == '#' && ir_is_digit(p->at[1])) {
        p->at++;
        name = mlir_result_name(p, name, mlir_take_count(p));
    }
    if (IR_UNLIKELY(p->captures) && mlir_fill_operands(p, op, name, run)) return;
    MLIR(Operand, p->tree, mlir_add_operand(p, op, run, mlir_since(p, from)))->target = name;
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

[[noreturn]] void mlir_refuse_redefinition(MlirParser *p, IrSpan span, IrId earlier) {
    const MlirValue *other = MLIR(Value, p->tree, earlier);
    ir_parser_fail(&p->base, span, "%.100s is already defined on line %u",
                   mlir_spelling(p, other->name),
                   ir_sources_position(&p->tree->sources, other->node.span.from).line);
}

void mlir_define_value(MlirParser *p, IrId id) {
    IrTree *tree = p->tree;
    MlirValue *value = MLIR(Value, tree, id);
    IrId earlier = ir_map_get(&p->names, value->name);
    if (IR_UNLIKELY(earlier)) {
        MlirValue *stand_in = MLIR(Value, tree, earlier);
        if (stand_in->node.parent) mlir_refuse_redefinition(p, value->node.span, earlier);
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
    IrAtom name = mlir_take_name(p, '%', "the name of an argument, such as %name");
    return add_stand_in(p, MLIR_Value, mlir_since(p, from), name, 0);
}

/* Blocks. */

IrId mlir_parse_label(MlirParser *p, bool is_use) {
    uint32_t from = mlir_here(p);
    if (mlir_sees_run(p)) mlir_expected(p, "one block, such as $NAME", 0);
    IrAtom name = mlir_take_name(p, '^', "a block, such as ^name");
    if (is_use && mlir_is_open(p)) return add_stand_in(p, MLIR_Block, mlir_since(p, from), name, 0);
    IrId block = is_use && p->captures ? mlir_fill_successor(p, name) : 0;
    if (!block) block = ir_map_get(&p->names, ir_pair(p->region, name));
    if (block) return block;
    block = add_stand_in(p, MLIR_Block, mlir_since(p, from), name, 0);
    ir_map_set(&p->names, ir_pair(p->region, name), block);
    ir_vec_push(&p->forward, block);
    return block;
}

void mlir_parse_successor(MlirParser *p, IrId op) {
    uint32_t from = mlir_here(p);
    IrId block = mlir_parse_label(p, true);
    mlir_link_use(
        p->tree,
        mlir_add(p, op, MLIR_FIELD(Operation, successors), MLIR_Successor, mlir_since(p, from)),
        block);
}

void mlir_check_forward(MlirParser *p) {
    for (uint32_t i = 0; i < p->forward.count; i++) {
        const MlirValue *used = MLIR(Value, p->tree, p->forward.items[i]);
        if (used->uses && !used->node.parent)
            ir_parser_fail(&p->base, used->node.span, "%.100s is not defined here",
                           mlir_spelling(p, used->name));
    }
}
