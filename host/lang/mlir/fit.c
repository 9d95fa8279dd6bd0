/* Dividing an operation's operands, results and region arguments as its format does, and checking
 * their types against it. */
#include "lang/mlir/validity.h"

typedef struct {
    IrTree *tree;
    IrId op;
    const MlirFormat *format;
    MlirParts *parts;
    IrError *error;
    MlirFit fit;
    bool is_deriving; /* the second round, when all variables are bound */
} Fitting;

static bool refuse_count(Fitting *f, const char *what, uint32_t found) {
    f->fit = MLIR_INVALID;
    return ir_fail(f->error, ir_location(f->tree, f->op), "%s cannot have %u %s%s",
                   ir_type_name(f->tree, f->op), found, what, found == 1 ? "" : "s");
}

static bool needs_generic(Fitting *f) {
    f->fit = IR_MAX(f->fit, MLIR_NEEDS_GENERIC);
    return false;
}

static bool read_segments(Fitting *f, uint32_t *sizes) {
    IrId attribute = mlir_attribute(f->tree, f->op, f->format->segments);
    IrText text = ir_atom_text(f->tree, MLIR(Attribute, f->tree, attribute)->source), item;
    if (!attribute || !ir_text_starts(text, "array<i32:")) return false;
    IrText list = {text.data + strlen("array<i32:"), text.length - strlen("array<i32:>")};
    unsigned count = 0;
    for (; mlir_take_item(&list, &item); count++)
        if (count < MLIR_GROUP_LIMIT) sizes[count] = (uint32_t)strtoul(item.data, nullptr, 10);
    return count == f->format->group_count;
}

static bool divide_operands(Fitting *f) {
    const MlirFormat *format = f->format;
    IrId next = MLIR(Operation, f->tree, f->op)->operands;
    uint32_t sizes[MLIR_GROUP_LIMIT], total = mlir_count(f->tree, next);
    if (format->segments ? !read_segments(f, sizes) : __builtin_popcount(format->variadic) > 1)
        return needs_generic(f);
    uint32_t left = total;
    for (unsigned i = 0; i < format->group_count; i++) {
        bool is_variadic = format->variadic >> i & 1;
        if (!format->segments) sizes[i] = is_variadic ? total + 1 - format->group_count : 1;
        if (sizes[i] > left || (sizes[i] > 1 && !format->groups[i].many) ||
            (!sizes[i] && !is_variadic))
            return refuse_count(f, "operand", total);
        f->parts->groups[i] = mlir_take_run(f->tree, &next, sizes[i]);
        left -= sizes[i];
    }
    return !left || refuse_count(f, "operand", total);
}

static void expect_type(Fitting *f, IrId id, IrAtom wanted) {
    IrTree *tree = f->tree;
    IrAtom found = mlir_type_of(tree, id);
    if (wanted && mlir_same_text(tree, found, wanted)) return;
    needs_generic(f);
    if (!wanted || !mlir_types_differ(tree, found, wanted) || f->fit == MLIR_INVALID) return;
    f->fit = MLIR_INVALID;
    ir_fail(f->error, ir_location(tree, id), "this %s of %s must be %.150s, not %.150s",
            ir_kind(tree, id) == MLIR_Operand ? "operand"
            : ir_parent(tree, id) == f->op    ? "result"
                                              : "block argument",
            ir_type_name(tree, f->op), ir_atom_text(tree, wanted).data,
            ir_atom_text(tree, found).data);
}

/* The first run of a variable binds it, and the later ones must agree. */
static void unify(Fitting *f, MlirRule rule, MlirRun run) {
    MlirRun *variable = &f->parts->variables[rule.variable];
    bool is_bound = f->parts->bound >> rule.variable & 1;
    if (rule.how == MLIR_WRITTEN || (rule.how != MLIR_VARIABLE) != f->is_deriving) return;
    if (rule.how == MLIR_VARIABLE && !rule.many && !run.count) return;
    if (rule.how == MLIR_VARIABLE && !is_bound) {
        f->parts->bound |= 1U << rule.variable;
        *variable = run;
    } else if (rule.how == MLIR_VARIABLE && variable->count != run.count) {
        refuse_count(f, "carried value", run.count);
    } else {
        IrId model = rule.how == MLIR_FIXED ? 0 : variable->first;
        for (IrId id = run.first; run.count--; id = ir_next(f->tree, id)) {
            expect_type(f, id,
                        mlir_apply_rule(f->tree, rule, model ? mlir_type_of(f->tree, model) : 0));
            if (rule.how == MLIR_VARIABLE) model = ir_next(f->tree, model);
        }
    }
}

static bool unify_results(Fitting *f) {
    const MlirFormat *format = f->format;
    IrId next = MLIR(Operation, f->tree, f->op)->results;
    uint32_t total = mlir_count(f->tree, next), left = total;
    for (unsigned i = 0; i < format->result_count; i++) {
        uint32_t size = format->results[i].many ? left - (format->result_count - 1 - i) : 1;
        if (size > left) return refuse_count(f, "result", total);
        unify(f, format->results[i], mlir_take_run(f->tree, &next, size));
        left -= size;
    }
    return !left || refuse_count(f, "result", total);
}

/* How many arguments of the first region an element binds. */
static uint32_t bound_by(const Fitting *f, const MlirElement *e) {
    if (e->kind == MLIR_INITS) return f->parts->groups[e->group].count;
    return e->kind != MLIR_BIND ? 0 : e->rule.many ? f->parts->many_bound : 1;
}

static bool unify_arguments(Fitting *f) {
    const IrTree *tree = f->tree;
    const MlirElement *first = f->format->elements, *end = first + f->format->count;
    IrId region = MLIR(Operation, tree, f->op)->regions;
    if (!region) return true;
    IrId next = MLIR(Block, tree, MLIR(Region, tree, region)->blocks)->arguments;
    uint32_t total = mlir_count(tree, next), fixed = 0;
    bool binds = false, takes_rest = false;
    f->parts->many_bound = 0;
    for (const MlirElement *e = first; e < end; e++) {
        binds |= e->kind == MLIR_INITS || e->kind == MLIR_BIND;
        takes_rest |= e->kind == MLIR_BIND && e->rule.many;
        fixed += bound_by(f, e);
    }
    if (!binds) return true;
    if (total < fixed || (total > fixed && !takes_rest))
        return refuse_count(f, "block argument", total);
    f->parts->many_bound = total - fixed;
    f->parts->arguments = (MlirRun){next, total};
    for (const MlirElement *e = first; e < end; e++)
        if (bound_by(f, e)) unify(f, e->rule, mlir_take_run(tree, &next, bound_by(f, e)));
    return true;
}

static void check_typed_attributes(Fitting *f) {
    for (unsigned i = 0; i < f->format->count; i++) {
        const MlirElement *e = &f->format->elements[i];
        IrId attribute = e->kind == MLIR_TYPED ? mlir_attribute(f->tree, f->op, e->text) : 0;
        IrId typed = f->parts->variables[e->rule.variable].first;
        if (attribute && typed)
            expect_type(f, typed,
                        mlir_attribute_type(f->tree, MLIR(Attribute, f->tree, attribute)->source));
    }
}

MlirFit mlir_fit(IrTree *tree, IrId op, const MlirFormat *format, MlirParts *parts,
                 IrError *error) {
    Fitting f = {tree, op, format, parts, error};
    *parts = (MlirParts){};
    if (!divide_operands(&f)) return f.fit;
    for (int round = 0; round < 2; round++) {
        f.is_deriving = round;
        for (unsigned i = 0; i < format->group_count; i++)
            unify(&f, format->groups[i], parts->groups[i]);
        if (!unify_results(&f) || !unify_arguments(&f)) return f.fit;
    }
    check_typed_attributes(&f);
    return f.fit;
}

bool mlir_check_format(IrTree *tree, IrId op, IrError *error) {
    const MlirFormat *format = mlir_info(tree, op)->format;
    MlirParts parts;
    return !format || mlir_fit(tree, op, format, &parts, error) != MLIR_INVALID;
}
