/* Compiling a format. */
#include "lang/mlir/format.h"

typedef struct {
    IrTree *tree;
    MlirFormat *format;
    MlirElement *optional; /* that is open */
    const char *problem;
} Compiler;

bool mlir_take_word(const char **text, IrText *word) {
    while (ir_is_space(**text)) ++*text;
    *word = (IrText){*text, strcspn(*text, " \t\r\n")};
    *text += word->length;
    return word->length;
}

static IrText after(IrText text, size_t count) {
    return (IrText){text.data + count, text.length - count};
}
static IrText before(IrText text, char c) {
    const char *found = memchr(text.data, c, text.length);
    return (IrText){text.data, found ? (size_t)(found - text.data) : text.length};
}

static bool is_variable(IrText text) {
    return text.length && text.data[0] >= 'A' && text.data[0] <= 'Z' &&
           (text.length == 1 || text.data[1] == '*' || text.data[1] == '=');
}

static IrAtom fixed_type(Compiler *c, IrText text) {
    IrAtom type = ir_string(c->tree, text);
    if (!mlir_check_text(c->tree, MLIR_A_TYPE, &type, &(IrError){})) c->problem = "has no type";
    return type;
}

/* rule: (LETTER | LETTER `=` type | `element(` LETTER `)` | `bool(` LETTER `)` | type) `*`? */
static MlirRule read_rule(Compiler *c, IrText text) {
    MlirRule rule = {MLIR_VARIABLE, .many = text.length && text.data[text.length - 1] == '*'};
    text.length -= rule.many;
    if (ir_text_starts(text, "element(") || ir_text_starts(text, "bool(")) {
        rule.how = text.data[0] == 'e' ? MLIR_ELEMENT_OF : MLIR_BOOL_LIKE;
        text = mlir_inside(text);
    }
    if (!is_variable(text)) return (MlirRule){MLIR_FIXED, .many = rule.many, fixed_type(c, text)};
    rule.variable = (uint8_t)(text.data[0] - 'A');
    if (text.length > 1) rule.fixed = fixed_type(c, after(text, 2));
    return rule;
}

static MlirRule read_variable(Compiler *c, IrText text, bool many) {
    MlirRule rule = read_rule(c, text);
    if (rule.how != MLIR_VARIABLE) c->problem = "needs a variable, from A to Z";
    rule.many |= many;
    return rule;
}

static uint8_t add_group(Compiler *c, MlirRule rule) {
    MlirFormat *format = c->format;
    if (format->group_count == MLIR_GROUP_LIMIT) return c->problem = "is an operand too many", 0;
    if (rule.many || c->optional) format->variadic |= 1U << format->group_count;
    format->groups[format->group_count] = rule;
    return (uint8_t)format->group_count++;
}

static uint8_t add_indices(Compiler *c) { return add_group(c, read_rule(c, ir_text("index*"))); }

static void add_names(Compiler *c, const char *names) {
    for (IrText name; mlir_take_word(&names, &name);)
        if (c->format->name_count < MLIR_ELEMENT_LIMIT)
            c->format->names[c->format->name_count++] = ir_string(c->tree, name);
}

/* `$name` or `$name:kind` */
static void read_attribute(Compiler *c, MlirElement *e, IrText word) {
    static const struct {
        const char *name;
        MlirElementKind kind;
    } kinds[] = {{"", MLIR_ATTRIBUTE}, {"symbol", MLIR_SYMBOL},       {"word", MLIR_WORD},
                 {"unit", MLIR_UNIT},  {"i32", MLIR_INTEGER},         {"i64", MLIR_INTEGER},
                 {"bool", MLIR_ENUM},  {"type", MLIR_TYPE_ATTRIBUTE}, {"initial", MLIR_INITIAL},
                 {"map", MLIR_MAP},    {"string", MLIR_STRING},       {"indices", MLIR_INDICES}};
    IrText name = before(word, ':'), rest = after(word, IR_MIN(name.length + 1, word.length));
    IrText kind = before(rest, '(');
    e->text = ir_string(c->tree, name);
    e->detail = ir_string(c->tree, kind);
    e->choices = ir_string(c->tree, mlir_inside(rest));
    add_names(c, ir_atom_text(c->tree, e->text).data);
    if (ir_text_starts(kind, "#")) e->kind = MLIR_FLAGS;
    if (is_variable(kind)) e->kind = MLIR_TYPED, e->rule = read_rule(c, kind);
    for (size_t i = 0; i < IR_COUNT(kinds); i++)
        if (ir_text_is(kind, kinds[i].name)) e->kind = kinds[i].kind;
    if (e->kind == MLIR_INTEGER && kind.length < rest.length) e->kind = MLIR_ENUM;
    if (e->kind == MLIR_INDICES) e->group = add_indices(c);
    if (e->kind == MLIR_LITERAL || !name.length) c->problem = "is no kind of attribute";
}

/* fn(INPUTS,RESULTS) or fn(INPUTS,RESULTS,WHOLE) */
static void read_function_type(Compiler *c, MlirElement *e, IrText arguments) {
    IrText inputs = {}, results = {"", 0}, whole;
    mlir_take_item(&arguments, &inputs);
    mlir_take_item(&arguments, &results);
    for (size_t i = 0; i < inputs.length; i++)
        read_variable(c, (IrText){inputs.data + i, 1}, false);
    e->text = ir_string(c->tree, inputs);
    e->rule = read_variable(c, results, true);
    if (mlir_take_item(&arguments, &whole) && read_variable(c, whole, false).how == MLIR_VARIABLE)
        e->detail = ir_string(c->tree, whole);
}

static void read_directive(Compiler *c, MlirElement *e, IrText word) {
    static const struct {
        const char *name;
        MlirElementKind kind;
        const char *attributes;
    } directives[] = {
        {"inits", MLIR_INITS},
        {"bind", MLIR_BIND},
        {"types", MLIR_RESULT_TYPES},
        {"fn", MLIR_FUNCTION_TYPE},
        {"region", MLIR_REGION},
        {"body", MLIR_BODY},
        {"regions", MLIR_REGION_LIST},
        {"attrs", MLIR_DICTIONARY},
        {"signature", MLIR_SIGNATURE, "function_type arg_attrs res_attrs"},
        {"switch", MLIR_SWITCH, "case_values case_operand_segments"},
        {"cases", MLIR_CASES, "cases"},
        {"bounds", MLIR_BOUNDS, "staticLowerBound staticUpperBound staticStep"},
    };
    IrText argument = mlir_inside(word);
    for (size_t i = 0; i < IR_COUNT(directives); i++) {
        if (!ir_text_is(before(word, '('), directives[i].name)) continue;
        e->kind = directives[i].kind;
        if (directives[i].attributes) add_names(c, directives[i].attributes);
    }
    e->text = argument.length ? ir_string(c->tree, argument) : 0;
    switch (e->kind) {
    case MLIR_LITERAL: c->problem = "is no directive"; break;
    case MLIR_INITS: e->group = add_group(c, e->rule = read_variable(c, argument, true)); break;
    case MLIR_BIND: e->rule = read_rule(c, argument); break;
    case MLIR_RESULT_TYPES: e->rule = read_variable(c, argument, true); break;
    case MLIR_FUNCTION_TYPE: read_function_type(c, e, argument); break;
    case MLIR_SWITCH:
        e->rule = read_variable(c, argument, false);
        e->group = add_group(c, (MlirRule){MLIR_WRITTEN, .many = true});
        add_group(c, (MlirRule){MLIR_WRITTEN, .many = true});
        break;
    case MLIR_BOUNDS:
        e->group = add_indices(c);
        add_indices(c);
        add_indices(c);
        break;
    default: break;
    }
}

static void read_element(Compiler *c, IrText word) {
    MlirFormat *format = c->format;
    MlirElement *e = &format->elements[format->count++];
    e->glued = word.length > 1 && word.data[0] == '~';
    word = after(word, e->glued);
    if (ir_text_is(word, "{")) {
        if (c->optional) c->problem = "is inside another optional part";
        e->kind = MLIR_OPTIONAL;
        c->optional = e;
    } else if (ir_text_is(word, "^")) {
        e->kind = MLIR_SUCCESSOR;
    } else if (word.data[0] == '%') {
        e->kind = MLIR_OPERANDS;
        e->group = add_group(c, e->rule = read_rule(c, after(word, 1)));
    } else if (word.data[0] == '$') {
        read_attribute(c, e, after(word, 1));
    } else if (is_variable(word)) {
        e->kind = MLIR_TYPE;
        e->rule = read_rule(c, word);
    } else if (word.length > 1 && word.data[word.length - 1] == ')') {
        read_directive(c, e, word);
    } else {
        e->text = ir_string(c->tree, word);
        e->glued |= word.length == 1 && ir_is_one_of(word.data[0], ",)]>");
    }
}

static void read_word(Compiler *c, IrText word, bool *in_results) {
    MlirFormat *format = c->format;
    if (format->count == MLIR_ELEMENT_LIMIT || format->result_count == MLIR_GROUP_LIMIT) {
        c->problem = "is a word too many";
    } else if (*in_results) {
        format->results[format->result_count++] = read_rule(c, word);
    } else if (ir_text_is(word, "=>")) {
        *in_results = true;
    } else if (ir_text_is(word, "segments()")) {
        add_names(c, "operandSegmentSizes");
        format->segments = format->names[format->name_count - 1];
    } else if (!ir_text_is(word, "}")) {
        read_element(c, word);
    } else if (!c->optional || c->optional == &format->elements[format->count - 1]) {
        c->problem = "closes no optional part";
    } else {
        c->optional->end = (uint8_t)format->count;
        c->optional = nullptr;
    }
}

MlirFormat *mlir_format_compile(IrTree *tree, const char *text, IrError *error) {
    Compiler c = {tree, ir_alloc(sizeof *c.format)};
    bool in_results = false;
    IrText word;
    while (!c.problem && mlir_take_word(&text, &word)) read_word(&c, word, &in_results);
    if (!c.problem && c.optional) word = ir_text("{"), c.problem = "is never closed";
    if (!c.problem) return c.format;
    ir_fail(error, (IrSpan){}, "in this format, '%.*s' %s", IR_TEXT_ARGS(word), c.problem);
    free(c.format);
    return nullptr;
}

bool mlir_format_spells(const MlirFormat *format, IrAtom attribute) {
    for (unsigned i = 0; format && i < format->name_count; i++)
        if (format->names[i] == attribute) return true;
    return false;
}

int mlir_choice(const IrTree *tree, const MlirElement *element, IrText word) {
    IrText choices = ir_atom_text(tree, element->choices), choice;
    for (int index = 0; mlir_take_item(&choices, &choice); index++)
        if (ir_text_equals(choice, word)) return index;
    return -1;
}

IrAtom mlir_enum_attribute(IrTree *tree, const MlirElement *element, int choice) {
    IrText type = ir_atom_text(tree, element->detail);
    return ir_text_is(type, "bool") ? ir_string(tree, ir_text(choice ? "true" : "false"))
                                    : mlir_atom(tree, "%d : %s", choice, type.data);
}

IrAtom mlir_apply_rule(IrTree *tree, MlirRule rule, IrAtom type) {
    if (rule.how == MLIR_FIXED || !type) return rule.fixed;
    if (rule.how == MLIR_ELEMENT_OF) return mlir_element_type(tree, type);
    return rule.how == MLIR_BOOL_LIKE ? mlir_bool_like(tree, type) : type;
}

const char *mlir_default_dialect(IrText operation) {
    return ir_text_is(operation, "func.func")        ? "func"
           : ir_text_is(operation, "builtin.module") ? "builtin"
                                                     : nullptr;
}
