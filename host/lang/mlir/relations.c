/* The rules that tie one operation to another: terminators, branches, calls and symbols. */
#include "lang/mlir/validity.h"

typedef struct {
    IrTree *tree;
    IrId op;
    IrMap *symbols; /* (list's owner, name) -> operation; (owner, 0) once that list is in it */
    IrError *error;
} Check;

/* The types of some values, or else those in a text. */
typedef struct {
    MlirRun run;
    IrText text;
} Types;

static bool refuse(Check *c, const char *fault) {
    return ir_fail(c->error, ir_location(c->tree, c->op), "%.100s %.400s",
                   ir_type_name(c->tree, c->op), fault);
}

static const char *spelling(const Check *c, IrAtom atom) {
    return ir_atom_text(c->tree, atom).data;
}

static bool is_named(const IrTree *tree, IrId op, const char *name) {
    return ir_kind(tree, op) == MLIR_Operation && !strcmp(ir_type_name(tree, op), name);
}

/* Empty if there is none. */
static IrText attribute_of(IrTree *tree, IrId op, const char *name) {
    IrId attribute = mlir_attribute(tree, op, ir_string(tree, ir_text(name)));
    if (!attribute) return ir_text("");
    return ir_atom_text(tree, mlir_resolve(tree, MLIR(Attribute, tree, attribute)->source));
}

/* Types. */

static Types inputs_of(IrText type) { return (Types){.text = mlir_inside(type)}; }

static Types results_of(IrText type) {
    return (Types){.text = type.data[0] == '(' ? mlir_function_results(type) : ir_text("")};
}

static IrAtom take_type(IrTree *tree, Types *types) {
    IrText item;
    if (mlir_take_item(&types->text, &item)) return ir_string(tree, item);
    if (!types->run.count) return 0;
    IrId value = types->run.first;
    types->run = (MlirRun){ir_next(tree, value), types->run.count - 1};
    return mlir_type_of(tree, value);
}

static void write_types(IrTree *tree, IrBuffer *out, const char *before, Types types) {
    ir_buffer_format(out, "%s (", before);
    for (IrAtom type = take_type(tree, &types); type;) {
        ir_buffer_text(out, ir_atom_text(tree, type));
        if ((type = take_type(tree, &types))) ir_buffer_string(out, ", ");
    }
    ir_buffer_char(out, ')');
}

/* Fails with "WHAT (found), but WHOSE VERB (wanted)". */
static bool agree(Check *c, const char *what, Types found, const char *whose, const char *verb,
                  Types wanted) {
    Types a = found, b = wanted;
    IrAtom x, y;
    do x = take_type(c->tree, &a), y = take_type(c->tree, &b);
    while (x && y && !mlir_types_differ(c->tree, x, y));
    if (!x && !y) return true;
    IrBuffer text = {};
    write_types(c->tree, &text, what, found);
    ir_buffer_format(&text, ", but %s ", whose);
    write_types(c->tree, &text, verb, wanted);
    refuse(c, ir_buffer_view(&text).data);
    ir_buffer_free(&text);
    return false;
}

static Types operands_of(const Check *c, IrId op) {
    return (Types){mlir_run_from(c->tree, MLIR(Operation, c->tree, op)->operands)};
}

static Types values_of(const Check *c, IrId op) {
    return (Types){mlir_run_from(c->tree, MLIR(Operation, c->tree, op)->results)};
}

static Types arguments_of(const Check *c, IrId block) {
    return (Types){mlir_run_from(c->tree, MLIR(Block, c->tree, block)->arguments)};
}

/* Symbols. */

/* `@name`, from a symbol or from a string; or 0. */
static IrAtom symbol_in(IrTree *tree, IrId op, const char *attribute) {
    IrText text = attribute_of(tree, op, attribute);
    const char *quote = text.data + (text.data[0] == '@');
    if (*quote != '"') return text.data[0] == '@' ? ir_string(tree, text) : 0;
    IrBuffer name = {};
    ir_buffer_char(&name, '@');
    mlir_unquote(&name, (IrText){quote, (size_t)(mlir_scan_string(&(MlirScan){}, quote) - quote)});
    IrAtom atom = ir_string(tree, ir_buffer_view(&name));
    ir_buffer_free(&name);
    return atom;
}

static void index_symbols(Check *c, IrId owner) {
    if (ir_map_get(c->symbols, ir_pair(owner, 0))) return;
    ir_map_set(c->symbols, ir_pair(owner, 0), true);
    IR_EACH_CHILD (op, c->tree, owner) {
        IrAtom name =
            ir_kind(c->tree, op) == MLIR_Operation ? symbol_in(c->tree, op, "sym_name") : 0;
        if (!ir_map_get(c->symbols, ir_pair(owner, name)))
            ir_map_set(c->symbols, ir_pair(owner, name), op);
    }
}

/* The first operation of that name, in the nearest list that has one, up to a module. */
static IrId find_symbol(Check *c, IrAtom name) {
    IrId found = 0;
    for (IrId owner = ir_parent(c->tree, c->op);
         name && owner && !found && !is_named(c->tree, owner, "builtin.module");
         owner = ir_parent(c->tree, owner)) {
        index_symbols(c, owner);
        found = ir_map_get(c->symbols, ir_pair(owner, name));
    }
    return found;
}

/* Operations. */

static bool check_function(Check *c) {
    IrTree *tree = c->tree;
    IrAtom name = symbol_in(tree, c->op, "sym_name");
    IrText type = attribute_of(tree, c->op, "function_type");
    if (!name || !type.length) return refuse(c, "needs a sym_name and a function_type");
    if (ir_parent(tree, c->op) && find_symbol(c, name) != c->op)
        return refuse(c,
                      spelling(c, mlir_atom(tree, "defines %s a second time", spelling(c, name))));
    IrId entry = MLIR(Region, tree, MLIR(Operation, tree, c->op)->regions)->blocks;
    IrText visibility = attribute_of(tree, c->op, "sym_visibility");
    if (!entry && (!visibility.length || ir_text_is(visibility, "\"public\"")))
        return refuse(c, "has no body, so it cannot be public");
    return !entry || agree(c, "has the arguments", arguments_of(c, entry), "its type", "takes",
                           inputs_of(type));
}

static bool check_return(Check *c) {
    IrId function = mlir_owner(c->tree, c->op);
    if (!is_named(c->tree, function, "func.func"))
        return refuse(c, "must lie directly in a func.func");
    return agree(c, "returns", operands_of(c, c->op), "its function", "gives",
                 results_of(attribute_of(c->tree, function, "function_type")));
}

static bool agree_with_callee(Check *c, Types arguments, const char *callee, IrText type) {
    return agree(c, "passes", arguments, callee, "takes", inputs_of(type)) &&
           agree(c, "expects", values_of(c, c->op), callee, "gives", results_of(type));
}

static bool check_call(Check *c) {
    IrAtom name = symbol_in(c->tree, c->op, "callee");
    IrId callee = find_symbol(c, name);
    if (!is_named(c->tree, callee, "func.func"))
        return refuse(c, spelling(c, mlir_atom(c->tree, "calls %s, which is no function here",
                                               name ? spelling(c, name) : "no symbol")));
    return agree_with_callee(c, operands_of(c, c->op), spelling(c, name),
                             attribute_of(c->tree, callee, "function_type"));
}

static bool check_indirect_call(Check *c) {
    Types arguments = operands_of(c, c->op);
    IrAtom type = mlir_resolve(c->tree, take_type(c->tree, &arguments));
    return agree_with_callee(c, arguments, "its callee", ir_atom_text(c->tree, type));
}

static bool lies_in(const Check *c, const char *names) {
    IrId owner = mlir_owner(c->tree, c->op);
    return owner && ir_words_have(names, ir_text(ir_type_name(c->tree, owner)));
}

static bool check_yield(Check *c) {
    IrId owner = mlir_owner(c->tree, c->op);
    if (!lies_in(c, "scf.for scf.if scf.while scf.execute_region scf.index_switch"))
        return refuse(c, "must lie directly in an operation of scf that takes it");
    Types yielded = operands_of(c, c->op);
    if (is_named(c->tree, owner, "scf.while"))
        return agree(c, "yields", yielded, "the loop", "carries", operands_of(c, owner));
    return agree(c, "yields", yielded, ir_type_name(c->tree, owner), "gives", values_of(c, owner));
}

static bool check_condition(Check *c) {
    IrId owner = mlir_owner(c->tree, c->op);
    if (!lies_in(c, "scf.while")) return refuse(c, "must lie directly in an scf.while");
    Types passed = operands_of(c, c->op);
    take_type(c->tree, &passed);
    return agree(c, "passes on", passed, ir_type_name(c->tree, owner), "gives",
                 values_of(c, owner));
}

static bool check_choice(Check *c) {
    const IrTree *tree = c->tree;
    const MlirOperation *op = MLIR(Operation, tree, c->op);
    IR_EACH (region, tree, op->regions) {
        IrId entry = MLIR(Region, tree, region)->blocks;
        if (MLIR(Block, tree, entry)->arguments) return refuse(c, "gives its regions no arguments");
        if (!entry && op->results) return refuse(c, "has results, so no region may be empty");
    }
    return true;
}

/* Each group of operands after the flag goes to one successor; the last one of a switch,
 * to many. */
static bool check_branch(Check *c) {
    IrTree *tree = c->tree;
    const MlirFormat *format = mlir_info(tree, c->op)->format;
    MlirParts parts;
    mlir_fit(tree, c->op, format, &parts, c->error);
    bool is_switch = is_named(tree, c->op, "cf.switch");
    IrText cases = attribute_of(tree, c->op, "case_operand_segments"), size;
    const char *colon = strchr(cases.data, ':');
    cases = colon ? (IrText){colon + 1, strcspn(colon + 1, ">")} : ir_text("");
    IrId successor = MLIR(Operation, tree, c->op)->successors;
    unsigned group = format->group_count > 1, end = format->group_count - is_switch;
    for (; successor; successor = ir_next(tree, successor)) {
        Types passed = {parts.groups[group]};
        if (group < end) {
            group++;
        } else if (mlir_take_item(&cases, &size)) {
            MlirRun *rest = &parts.groups[group];
            uint32_t count = IR_MIN(rest->count, (uint32_t)strtoul(size.data, nullptr, 10));
            passed.run = mlir_take_run(tree, &rest->first, count);
            rest->count -= count;
        } else {
            break;
        }
        if (!agree(c, "passes", passed, "its successor", "takes",
                   arguments_of(c, mlir_target(tree, successor))))
            return false;
    }
    return (!successor && group == end && !cases.length) ||
           refuse(c, "has the wrong number of successors");
}

/* An operation that is not declared may be a terminator, or need none. */
static bool check_terminators(Check *c) {
    IrTree *tree = c->tree;
    unsigned traits = mlir_info(tree, c->op)->traits;
    if ((traits & MLIR_TERMINATOR) && ir_next(tree, c->op))
        return refuse(c, "must be the last operation of its block");
    if ((traits & MLIR_GRAPH) || is_named(tree, c->op, "scf.forall.in_parallel")) return true;
    IR_EACH (region, tree, MLIR(Operation, tree, c->op)->regions)
        IR_EACH (block, tree, MLIR(Region, tree, region)->blocks) {
            IrId last = ir_last(tree, MLIR(Block, tree, block)->operations);
            if (!last || !(mlir_info(tree, last)->traits & (MLIR_TERMINATOR | MLIR_GRAPH)))
                return refuse(c, "has a block that does not end in a terminator");
        }
    return true;
}

bool mlir_check_relations(IrTree *tree, IrId op, IrMap *symbols, IrError *error) {
    static const struct {
        const char *name;
        bool (*holds)(Check *c);
    } rules[] = {{"func.func", check_function},
                 {"func.return", check_return},
                 {"func.call", check_call},
                 {"func.call_indirect", check_indirect_call},
                 {"scf.yield", check_yield},
                 {"scf.condition", check_condition},
                 {"scf.if", check_choice},
                 {"scf.index_switch", check_choice},
                 {"scf.execute_region", check_choice},
                 {"cf.br", check_branch},
                 {"cf.cond_br", check_branch},
                 {"cf.switch", check_branch}};
    Check c = {tree, op, symbols, error};
    if (!check_terminators(&c)) return false;
    for (size_t i = 0; i < IR_COUNT(rules); i++)
        if (is_named(tree, op, rules[i].name)) return rules[i].holds(&c);
    return true;
}

static bool changes_function(const IrTree *tree, IrChange change) {
    IrId owner = ir_kind(tree, change.parent) == MLIR_Attribute ? ir_parent(tree, change.parent)
                                                                : change.parent;
    bool is_mlir = ir_language_of(tree, change.parent) == &ir_mlir;
    return is_mlir &&
           (is_named(tree, change.removed, "func.func") || is_named(tree, owner, "func.func"));
}

bool mlir_check_callers(IrTree *tree, IrId root, IrMap *symbols, IrError *error) {
    bool is_needed = false;
    for (uint32_t i = 0; i < tree->changes.count && !is_needed; i++)
        is_needed = changes_function(tree, tree->changes.items[i]);
    for (IrId id = root; id && is_needed; id = ir_following(tree, root, id, true))
        if (is_named(tree, id, "func.call") && !check_call(&(Check){tree, id, symbols, error}))
            return false;
    return true;
}
