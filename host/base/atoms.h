/* Interned values. Every scalar in a tree is an atom, so equal values have equal numbers. */
#ifndef IR_BASE_ATOMS_H
#define IR_BASE_ATOMS_H

#include "base/buffer.h"

typedef uint32_t IrAtom;

enum {
    IR_ABSENT, /* no value; also a flag that is off */
    IR_TRUE,   /* also a flag that is on */
    IR_FALSE,
    IR_NULL,
    IR_LAZY, /* not yet decoded from the node's text: ir_value() does it */
    IR_FIRST_ATOM,
};

/* Atoms of different kinds differ, even if their text is the same. A number's text is decimal. */
typedef enum { IR_ATOM_STRING, IR_ATOM_NUMBER, IR_ATOM_CONSTANT } IrAtomKind;

enum { IR_HEAD_WORDS = 3 };

typedef struct {
    uint64_t head[IR_HEAD_WORDS]; /* its first bytes, and then zeroes: all of most names */
    uint32_t shape;               /* its length times four, plus its kind */
    uint32_t offset;
} IrAtomRecord;

typedef struct {
    IR_VEC(IrAtomRecord) records;
    IrAtom *slots;
    uint32_t mask;
    IrRegion text;
    size_t text_length;
} IrAtoms;

void ir_atoms_init(IrAtoms *atoms);
void ir_atoms_free(IrAtoms *atoms);
/* Makes room for `more` atoms. */
void ir_atoms_reserve(IrAtoms *atoms, uint32_t more);
/* Forgets every atom from `count` on. */
void ir_atoms_rewind(IrAtoms *atoms, uint32_t count);

IrAtom ir_atoms_add(IrAtoms *atoms, IrAtomKind kind, IrText text);
/* The same for a string with 24 readable bytes after it, as all source text has. */
IrAtom ir_atoms_add_padded(IrAtoms *atoms, const char *text, size_t length);

/* The text ends in a NUL, and stays where it is until the atom is forgotten. */
static inline IrText ir_atoms_text(const IrAtoms *atoms, IrAtom atom) {
    const IrAtomRecord *record = &atoms->records.items[atom];
    return (IrText){atoms->text.base + record->offset, record->shape >> 2};
}

static inline IrAtomKind ir_atoms_kind(const IrAtoms *atoms, IrAtom atom) {
    return atoms->records.items[atom].shape & 3;
}

#endif
