/* Open addressing with linear probing. Slots are always filled in the order of the atoms, so
 * emptying them in the reverse order restores the table exactly. */
#include "base/atoms.h"

enum { FIRST_CAPACITY = 512, WORD = sizeof(uint64_t) };

static inline uint64_t load(const char *at) {
    uint64_t word;
    memcpy(&word, at, WORD);
    return word;
}

static inline uint64_t head_of(const char *padded, size_t length) {
    static const char masks[2 * WORD] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return load(padded) & load(masks + WORD - IR_MIN(length, WORD));
}

static inline uint32_t shape_of(IrAtomKind kind, size_t length) {
    return (uint32_t)length << 2 | kind;
}

static inline uint64_t mix(uint64_t hash) {
    hash *= 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static inline uint32_t hash_of(uint64_t head, const char *text, size_t length) {
    uint64_t hash = mix(head + length);
    if (length > WORD) {
        for (size_t at = WORD; at + WORD < length; at += WORD) hash = mix(hash ^ load(text + at));
        hash = mix(hash ^ load(text + length - WORD));
    }
    return (uint32_t)(mix(hash) >> 32);
}

static inline bool same_tail(const char *a, const char *b, size_t length) {
    for (size_t at = WORD; at + WORD < length; at += WORD)
        if (load(a + at) != load(b + at)) return false;
    return load(a + length - WORD) == load(b + length - WORD);
}

static void place(IrAtoms *atoms, IrAtom atom) {
    const IrAtomRecord *record = &atoms->records.items[atom];
    uint32_t at = record->hash & atoms->mask;
    while (atoms->slots[at].atom) at = (at + 1) & atoms->mask;
    atoms->slots[at] = (IrAtomSlot){head_of(atoms->text.base + record->offset, record->length),
                                    shape_of(record->kind, record->length), atom};
}

static void resize(IrAtoms *atoms, size_t capacity) {
    free(atoms->slots);
    atoms->slots = ir_alloc(capacity * sizeof *atoms->slots);
    atoms->mask = (uint32_t)(capacity - 1);
    for (IrAtom atom = IR_FIRST_ATOM; atom < atoms->records.count; atom++) place(atoms, atom);
}

static IrAtom record(IrAtoms *atoms, IrAtomKind kind, IrText text, uint32_t hash) {
    if (atoms->text_length + text.length + WORD >= atoms->text.size) ir_out_of_memory();
    char *copy = atoms->text.base + atoms->text_length;
    if (text.length) memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    ir_vec_push(&atoms->records,
                (IrAtomRecord){(uint32_t)atoms->text_length, (uint32_t)text.length, hash, kind});
    atoms->text_length += text.length + 1;
    return atoms->records.count - 1;
}

__attribute__((noinline)) static IrAtom insert(IrAtoms *atoms, IrAtomKind kind, IrText text,
                                               uint32_t hash) {
    IrAtom atom = record(atoms, kind, text, hash);
    if (atom > atoms->mask / 2) resize(atoms, ((size_t)atoms->mask + 1) * 2);
    else place(atoms, atom);
    return atom;
}

static inline IrAtom intern(IrAtoms *atoms, IrAtomKind kind, IrText text, uint64_t head) {
    uint32_t hash = hash_of(head, text.data, text.length), shape = shape_of(kind, text.length);
    for (uint32_t at = hash;; at++) {
        const IrAtomSlot *slot = &atoms->slots[at & atoms->mask];
        if (IR_UNLIKELY(!slot->atom)) return insert(atoms, kind, text, hash);
        if (slot->head != head || slot->shape != shape) continue;
        if (text.length <= WORD) return slot->atom;
        if (same_tail(ir_atoms_text(atoms, slot->atom).data, text.data, text.length))
            return slot->atom;
    }
}

IrAtom ir_atoms_add_padded(IrAtoms *atoms, const char *text, size_t length) {
    return intern(atoms, IR_ATOM_STRING, (IrText){text, length}, head_of(text, length));
}

IrAtom ir_atoms_add(IrAtoms *atoms, IrAtomKind kind, IrText text) {
    char head[WORD] = {0};
    if (text.length) memcpy(head, text.data, IR_MIN(text.length, WORD));
    return intern(atoms, kind, text, load(head));
}

void ir_atoms_init(IrAtoms *atoms) {
    static const char *const constants[IR_FIRST_ATOM] = {"", "true", "false", "null", ""};
    *atoms = (IrAtoms){.text = ir_region_reserve(UINT32_MAX)};
    for (size_t i = 0; i < IR_COUNT(constants); i++)
        record(atoms, IR_ATOM_CONSTANT, ir_text(constants[i]), 0);
    resize(atoms, FIRST_CAPACITY);
}

void ir_atoms_rewind(IrAtoms *atoms, uint32_t count) {
    while (atoms->records.count > count) {
        IrAtomRecord last = ir_vec_pop(&atoms->records);
        uint32_t at = last.hash & atoms->mask;
        while (atoms->slots[at].atom != atoms->records.count) at = (at + 1) & atoms->mask;
        atoms->slots[at] = (IrAtomSlot){0};
        atoms->text_length = last.offset;
    }
}

void ir_atoms_free(IrAtoms *atoms) {
    ir_vec_free(&atoms->records);
    free(atoms->slots);
    ir_region_free(atoms->text);
}
