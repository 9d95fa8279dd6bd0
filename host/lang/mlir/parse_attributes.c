/* The attributes that a format spells, each turned into its text in the generic syntax. */
#include "lang/mlir/reading.h"

/* A choice may be written bare or as a string. */
int mlir_peek_choice(const Reading *r, const MlirElement *e, const char **end) {
    const char *at = r->p->at, *start = at + (*at == '"'), *stop = mlir_scan_word(start);
    *end = stop + (*at == '"');
    return *at == '"' && *stop != '"'
               ? -1
               : mlir_choice(r->tree, e, (IrText){start, (size_t)(stop - start)});
}

static IrAtom read_choice(Reading *r, const MlirElement *e) {
    const char *start = r->p->at, *end;
    int choice = mlir_peek_choice(r, e, &end);
    if (choice < 0)
        mlir_expected(r->p,
                      spelling(r, mlir_atom(r->tree, "one of %.200s", spelling(r, e->choices))), 0);
    mlir_advance(r->p, end);
    if (e->kind == MLIR_ENUM) return mlir_enum_attribute(r->tree, e, choice);
    return mlir_atom(r->tree, *start == '"' ? "%.*s" : "\"%.*s\"", (int)(end - start), start);
}

static IrText take_brackets(MlirParser *p, const char *opener) {
    if (*p->at != *opener) mlir_expect(p, opener);
    return mlir_take(p, mlir_scan_brackets);
}

static IrAtom read_map(Reading *r) {
    MlirParser *p = r->p;
    const char *start = take_brackets(p, "(").data;
    if (*p->at == '[') take_brackets(p, "[");
    mlir_expect(p, "->");
    take_brackets(p, "(");
    IrAtom map =
        mlir_atom(r->tree, "affine_map<%.*s>", (int)(p->base.text + p->end - start), start);
    if (!p->captures) return map;
    return ir_string(r->tree, mlir_fill_text(p, ir_atom_text(r->tree, map), mlir_scan_attribute));
}

/* Elements whose type follows from the attribute before them. */
static IrAtom read_initial(Reading *r) {
    IrTree *tree = r->tree;
    if (mlir_accept_token(r->p, "uninitialized")) return ir_string(tree, ir_text("unit"));
    IrId type = ir_last(tree, MLIR(Operation, tree, r->op)->attrs);
    IrAtom tensor = mlir_tensor_like(tree, MLIR(Attribute, tree, type)->source);
    if (!tensor) mlir_expected(r->p, "no initial value, as the type is no memref", 0);
    const char *start = r->p->at;
    IrAtom elements = mlir_take_atom(r->p, mlir_scan_attribute);
    if (mlir_attribute_type(tree, elements)) return elements;
    elements = mlir_atom(tree, "%s : %s", spelling(r, elements), spelling(r, tensor));
    if (mlir_attribute_type(tree, elements)) return elements;
    r->p->at = start;
    mlir_expected(r->p, "elements, such as dense<0>", 0);
}

IrAtom mlir_read_attribute(Reading *r, const MlirElement *e) {
    MlirParser *p = r->p;
    const char *start = p->at;
    IrText text;
    if (mlir_is_hole(p, start) && e->kind != MLIR_TYPED)
        return mlir_take_atom(p, mlir_scan_untyped);
    switch (e->kind) {
    case MLIR_TYPED: {
        IrAtom source = mlir_take_atom(p, mlir_scan_attribute),
               type = mlir_attribute_type(r->tree, source);
        if (!type && mlir_is_open(p) && strpbrk(spelling(r, source), "$#")) type = derived_type(r);
        if (!type) p->at = start, mlir_expected(p, "an attribute with a type", 0);
        bind_one(r, e->rule.variable, type);
        return source;
    }
    case MLIR_SYMBOL:
        text = mlir_take(p, mlir_scan_symbol);
        return mlir_atom(r->tree, start[1] == '"' ? "%.*s" : "\"%.*s\"", (int)text.length - 1,
                         start + 1);
    case MLIR_WORD:
    case MLIR_ENUM: return read_choice(r, e);
    case MLIR_UNIT:
        return mlir_expect(p, spelling(r, e->text)), ir_string(r->tree, ir_text("unit"));
    case MLIR_INTEGER:
        text = mlir_take_integer(p);
        return mlir_atom(r->tree, "%.*s : %s", IR_TEXT_ARGS(text), spelling(r, e->detail));
    case MLIR_FLAGS:
        ir_buffer_text(start_text(&p->text, spelling(r, e->detail)), take_brackets(p, "<"));
        return atom_of(r, &p->text);
    case MLIR_STRING: return mlir_take_atom(p, mlir_scan_string);
    case MLIR_MAP: return read_map(r);
    case MLIR_INITIAL: return read_initial(r);
    case MLIR_TYPE_ATTRIBUTE: return mlir_take_atom(p, mlir_scan_type);
    default: return mlir_take_atom(p, mlir_scan_attribute);
    }
}
