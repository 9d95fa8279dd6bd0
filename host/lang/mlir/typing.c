/* The types that the operations of arith and math take, and the indices of memref's: see their .td
 * files. */
#include "lang/mlir/validity.h"

enum { INTEGER = 1, INDEX = 2, FLOAT = 4, WHOLE = INTEGER | INDEX };

/* Of a scalar, or of the elements of a shaped type. */
typedef struct {
    unsigned kind; /* 0 for any other */
    long width;
    IrText shape; /* `vector<4x`; empty for a scalar */
} Number;

typedef enum { ANY_WIDTH, WIDENS, NARROWS, KEEPS_WIDTH, CHANGES_KIND } Change;

/* The kinds of the first operand and of the first result. The first row that fits counts. */
static const struct {
    const char *dialect, *names; /* Null: all others */
    unsigned from, to;           /* 0: any */
    Change change;
} rows[] = {
    {"arith.", "extsi extui", INTEGER, INTEGER, WIDENS},
    {"arith.", "trunci", INTEGER, INTEGER, NARROWS},
    {"arith.", "extf", FLOAT, FLOAT, WIDENS},
    {"arith.", "truncf", FLOAT, FLOAT, NARROWS},
    {"arith.", "sitofp uitofp", INTEGER, FLOAT},
    {"arith.", "fptosi fptoui", FLOAT, INTEGER},
    {"arith.", "index_cast index_castui", WHOLE, WHOLE, CHANGES_KIND},
    {"arith.", "bitcast", INTEGER | FLOAT, INTEGER | FLOAT, KEEPS_WIDTH},
    {"arith.", "negf addf subf mulf divf remf maximumf minimumf maxnumf minnumf cmpf", FLOAT},
    {"arith.", nullptr, WHOLE},
    {"math.", "absi ctlz cttz ctpop ipowi", WHOLE},
    {"math.", nullptr, FLOAT},
};

static Number number_of(IrTree *tree, IrAtom type, bool may_be_memref) {
    const char *whole = ir_atom_text(tree, mlir_resolve(tree, type)).data, *text = whole;
    IrAtom element = *whole != 'm' || may_be_memref ? mlir_element_type(tree, type) : 0;
    Number number = {.shape = {whole, 0}};
    if (element) {
        text = ir_atom_text(tree, mlir_resolve(tree, element)).data;
        number.shape.length = strcspn(whole, "<") + 1;
        number.shape.length += strspn(whole + number.shape.length, "0123456789x?*[] ");
    }
    if (*text == 'i') number.kind = ir_is_digit(text[1]) ? INTEGER : INDEX;
    if (*text == 'f' || (ir_is_one_of(*text, "bt") && text[1] == 'f')) number.kind = FLOAT;
    number.width = strtol(text + strcspn(text, "0123456789"), nullptr, 10);
    return number;
}

static bool changes_as(Change change, Number from, Number to) {
    switch (change) {
    case WIDENS: return from.width < to.width;
    case NARROWS: return from.width > to.width;
    case KEEPS_WIDTH: return from.width == to.width;
    case CHANGES_KIND: return from.kind != to.kind;
    default: return true;
    }
}

static bool check_numbers(IrTree *tree, IrId id, IrError *error) {
    const MlirOperation *op = MLIR(Operation, tree, id);
    IrText name = ir_atom_text(tree, op->name);
    for (size_t i = 0; i < IR_COUNT(rows); i++) {
        if (!ir_text_starts(name, rows[i].dialect) ||
            (rows[i].names && !ir_words_have(rows[i].names, ir_text(strchr(name.data, '.') + 1))))
            continue;
        IrAtom operand = mlir_type_of(tree, op->operands), result = mlir_type_of(tree, op->results);
        bool takes_memrefs = rows[i].change >= KEEPS_WIDTH;
        Number from = number_of(tree, operand, takes_memrefs);
        if (rows[i].from && !(from.kind & rows[i].from))
            return ir_fail(error, ir_location(tree, id), "%s does not take %.150s", name.data,
                           ir_atom_text(tree, operand).data);
        if (!rows[i].to) return true;
        Number to = number_of(tree, result, takes_memrefs);
        return ((to.kind & rows[i].to) && changes_as(rows[i].change, from, to) &&
                ir_text_equals(from.shape, to.shape)) ||
               ir_fail(error, ir_location(tree, id), "%s cannot turn %.150s into %.150s", name.data,
                       ir_atom_text(tree, operand).data, ir_atom_text(tree, result).data);
    }
    return true;
}

/* Whether a number's text suits its type. Hexadecimal gives the bits of any. */
static bool is_literal_of(const char *text, Number type) {
    const char *digits = text + (*text == '-');
    if (!ir_is_digit(*digits)) return true;
    bool is_hex = digits[0] == '0' && digits[1] == 'x';
    bool is_float = digits[strspn(digits, "0123456789")] == '.';
    if (type.kind == FLOAT) return is_hex || is_float;
    if (is_float || type.kind != INTEGER || type.width >= 64) return !is_float;
    uint64_t magnitude = strtoull(digits, nullptr, is_hex ? 16 : 10),
             limit = (uint64_t)1 << type.width;
    return digits == text ? magnitude < limit : magnitude <= limit / 2;
}

static bool check_constant(IrTree *tree, IrId op, IrError *error) {
    IrId attribute = mlir_attribute(tree, op, ir_string(tree, ir_text("value")));
    IrText text = ir_atom_text(tree, mlir_resolve(tree, MLIR(Attribute, tree, attribute)->source));
    Number type = number_of(tree, mlir_type_of(tree, MLIR(Operation, tree, op)->results), true);
    bool fits = text.data[0] != '"';
    if (ir_text_starts(text, "dense<"))
        fits = type.shape.length && (!type.kind || is_literal_of(mlir_inside(text).data, type));
    else if (ir_is_digit(text.data[0]) || text.data[0] == '-')
        fits = !type.shape.length && type.kind && is_literal_of(text.data, type);
    return fits || ir_fail(error, ir_location(tree, op),
                           "arith.constant %.200s is not a value of its type", text.data);
}

static bool check_select(IrTree *tree, IrId id, IrError *error) {
    const MlirOperation *op = MLIR(Operation, tree, id);
    IrAtom condition = mlir_type_of(tree, op->operands);
    return mlir_same_text(tree, condition, ir_string(tree, ir_text("i1"))) ||
           mlir_same_text(tree, condition, mlir_bool_like(tree, mlir_type_of(tree, op->results))) ||
           ir_fail(error, ir_location(tree, id), "arith.select cannot choose by %.150s",
                   ir_atom_text(tree, condition).data);
}

/* An access has an index for each dimension, and an allocation a size for each `?`. */
static bool check_dimensions(IrTree *tree, IrId op, const MlirFormat *format, IrError *error) {
    bool allocates = mlir_info(tree, op)->traits & MLIR_ALLOCATE;
    MlirParts parts;
    if (mlir_fit(tree, op, format, &parts, error) != MLIR_FITS) return true;
    IrId memref = parts.variables['T' - 'A'].first;
    if (!memref) return true; /* a script gave it another format */
    IrAtom type = mlir_type_of(tree, memref);
    IrText shape = number_of(tree, type, true).shape;
    uint32_t wanted = 0, found = parts.groups[allocates ? 0 : format->group_count - 1].count;
    for (size_t i = 0; i < shape.length; i++) wanted += shape.data[i] == (allocates ? '?' : 'x');
    return (ir_text_starts(shape, "memref") && wanted == found) ||
           ir_fail(error, ir_location(tree, op), "%s of %.150s cannot have %u %s",
                   ir_type_name(tree, op), ir_atom_text(tree, type).data, found,
                   allocates    ? found == 1 ? "size" : "sizes"
                   : found == 1 ? "index"
                                : "indices");
}

static bool check_attributes(IrTree *tree, IrId op, const MlirFormat *format, IrError *error) {
    for (unsigned i = 0; i < format->count; i++) {
        const MlirElement *e = &format->elements[i];
        if (e->kind == MLIR_OPTIONAL) i = e->end - 1U;
        else if (e->kind >= MLIR_ATTRIBUTE && !mlir_attribute(tree, op, e->text))
            return ir_fail(error, ir_location(tree, op), "%s needs the attribute '%s'",
                           ir_type_name(tree, op), ir_atom_text(tree, e->text).data);
    }
    return true;
}

static bool check_flags(IrTree *tree, IrId op, IrError *error) {
    IR_EACH (attribute, tree, MLIR(Operation, tree, op)->attrs) {
        IrText text = ir_atom_text(tree, MLIR(Attribute, tree, attribute)->source), flag;
        const char *known = ir_text_starts(text, "#arith.overflow<") ? "none nsw nuw"
                            : ir_text_starts(text, "#arith.fastmath<")
                                ? "none reassoc nnan ninf nsz arcp contract afn fast"
                                : nullptr;
        for (IrText flags = known ? mlir_inside(text) : ir_text(""); mlir_take_item(&flags, &flag);)
            if (!ir_words_have(known, flag))
                return ir_fail(error, ir_location(tree, op),
                               "%s has the flag '%.*s', which is none of: %s",
                               ir_type_name(tree, op), IR_TEXT_ARGS(flag), known);
    }
    return true;
}

bool mlir_check_alone(IrTree *tree, IrId op, IrError *error) {
    const MlirFormat *format = mlir_info(tree, op)->format;
    if (format && !(check_attributes(tree, op, format, error) && check_flags(tree, op, error)))
        return false;
    if (ir_words_have("memref.load memref.store memref.alloc memref.alloca",
                      ir_text(ir_type_name(tree, op))))
        return check_dimensions(tree, op, format, error);
    if (!format || !MLIR(Operation, tree, op)->results) return true;
    if (!strcmp(ir_type_name(tree, op), "arith.constant")) return check_constant(tree, op, error);
    if (!MLIR(Operation, tree, op)->operands) return true;
    if (!strcmp(ir_type_name(tree, op), "arith.select")) return check_select(tree, op, error);
    return check_numbers(tree, op, error);
}
