/* What the readers of the custom syntax share.
 *
 *   parse_custom.c      goes along the format; types, operands and regions
 *   parse_attributes.c  the attributes that a format spells
 *   parse_directives.c  the syntax that only one operation has */
#ifndef IR_LANG_MLIR_READING_H
#define IR_LANG_MLIR_READING_H

#include "lang/mlir/parser.h"
#include "lang/mlir/patterns.h"

typedef struct {
    uint32_t start, count; /* in the parser's types */
} Types;

typedef struct {
    MlirParser *p;
    IrTree *tree;
    IrId op;
    const MlirFormat *format;
    uint32_t from; /* where the element that is being read starts */
    MlirRun groups[MLIR_GROUP_LIMIT];
    Types variables[MLIR_VARIABLES];
    IrId arguments; /* a chain, for the next region; until then each one's `tpe` is its element's
                       index */
    bool are_typed;
} Reading;

static inline const char *spelling(const Reading *r, IrAtom atom) {
    return ir_atom_text(r->tree, atom).data;
}
static inline IrAtom atom_of(Reading *r, IrBuffer *text) {
    return ir_string(r->tree, ir_buffer_view(text));
}

static inline IrBuffer *start_text(IrBuffer *buffer, const char *text) {
    buffer->length = 0;
    ir_buffer_string(buffer, text);
    return buffer;
}

static inline void set(Reading *r, IrAtom name, IrAtom source) {
    mlir_add_attribute(r->p, r->op, name, source, true,
                       (IrSpan){r->from, IR_MAX(r->from, r->p->end)});
}

static inline void set_named(Reading *r, const char *name, IrAtom source) {
    set(r, ir_string(r->tree, ir_text(name)), source);
}

/* `array<type: ...>`, built by add_item(). */
static inline void add_item(IrBuffer *array, IrText item) {
    ir_buffer_string(
        array, memchr(array->data, ':', IR_MIN(array->length, sizeof "array<i64")) ? ", " : ": ");
    ir_buffer_text(array, item);
}

static inline void add_number(IrBuffer *array, uint32_t number) {
    add_item(array, ir_text(""));
    ir_buffer_unsigned(array, number);
}

static inline IrAtom close_array(Reading *r, IrBuffer *array) {
    ir_buffer_char(array, '>');
    return atom_of(r, array);
}

static inline void bind(Reading *r, unsigned variable, uint32_t count) {
    r->variables[variable] = (Types){r->p->types.count - count, count};
}

static inline void bind_one(Reading *r, unsigned variable, IrAtom type) {
    ir_vec_push(&r->p->types, type);
    bind(r, variable, 1);
}

static inline IrAtom derived_type(Reading *r) {
    return ir_string(r->tree, ir_text(MLIR_DERIVED_TYPE));
}

/* The type of the `index`th of `count` values that follow a rule. */
IrAtom mlir_type_by(Reading *r, MlirRule rule, uint32_t index, uint32_t count);
IrId mlir_read_operand(Reading *r, unsigned group);
IrText mlir_take_integer(MlirParser *p);
/* `[1, %i]`, or the same in parentheses. Returns how many. */
uint32_t mlir_read_indices(Reading *r, IrAtom name, unsigned group, const char *opener,
                           const char *closer);
/* `terminator` may be left out of it, unless that is 0. */
IrId mlir_read_region(Reading *r, IrAtom terminator);

/* parse_attributes.c. The position among an element's choices of the next word, or -1. */
int mlir_peek_choice(const Reading *r, const MlirElement *e, const char **end);
IrAtom mlir_read_attribute(Reading *r, const MlirElement *e);

/* parse_directives.c */
void mlir_read_signature(Reading *r);
void mlir_read_switch(Reading *r, const MlirElement *e);
void mlir_read_cases(Reading *r);
void mlir_read_bounds(Reading *r, const MlirElement *e);

#endif
