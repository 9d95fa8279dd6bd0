/* Open addressing with linear probing, over records that lie in the order of their first use. Slots
 * are always filled in that order, so emptying them in the reverse restores the table exactly. */
#include "base/atoms.h"

enum {
    FIRST_CAPACITY = 1024,
    SLOTS_PER_ATOM = 4, /* at least: a collision costs a wrong guess and often a cache miss */
    WORD = sizeof(uint64_t),
    HEAD = IR_HEAD_WORDS * WORD,
    LONGEST = UINT32_MAX >> 2,
};

static inline uint64_t load(const char *at) {
    uint64_t word;
    memcpy(&word, at, WORD);
    return word;
}

/* A text's record, less its offset. Names are of all lengths, so no branch depends on that. */
static inline IrAtomRecord record_for(IrAtomKind kind, const char *padded, size_t length) {
    static const char masks[2 * HEAD] = {[0 ... HEAD - 1] = -1};
    const char *mask = masks + HEAD - IR_MIN(length, HEAD);
    return (IrAtomRecord){{load(padded) & load(mask), load(padded + WORD) & load(mask + WORD),
                           load(padded + HEAD - WORD) & load(mask + HEAD - WORD)},
                          (uint32_t)length << 2 | kind};
}

static inline bool is_alike(const IrAtomRecord *a, const IrAtomRecord *b) {
    return !((a->head[0] ^ b->head[0]) | (a->head[1] ^ b->head[1]) | (a->head[2] ^ b->head[2]) |
             (a->shape ^ b->shape));
}

static inline uint64_t mix(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)(a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD6E8FEB86659FD93U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint32_t hash_of(const IrAtomRecord *record, IrText text) {
    uint64_t hash = mix(record->head[0], record->head[1] + record->head[2] * 0xA0761D6478BD642FU);
    for (size_t at = HEAD; at < text.length; at += WORD)
        hash = mix(hash + text.length, load(text.data + IR_MIN(at, text.length - WORD)));
    return (uint32_t)hash;
}

/* The first slot on the path of `atom` that holds `content`. */
static IrAtom *slot_with(const IrAtoms *atoms, IrAtom atom, IrAtom content) {
    uint32_t at = hash_of(&atoms->records.items[atom], ir_atoms_text(atoms, atom));
    while (atoms->slots[at & atoms->mask] != content) at++;
    return &atoms->slots[at & atoms->mask];
}

static void resize(IrAtoms *atoms, size_t capacity) {
    if (capacity > UINT32_MAX) ir_out_of_memory();
    free(atoms->slots);
    atoms->slots = ir_alloc(capacity * sizeof *atoms->slots);
    atoms->mask = (uint32_t)(capacity - 1);
    for (IrAtom atom = IR_FIRST_ATOM; atom < atoms->records.count; atom++)
        *slot_with(atoms, atom, IR_ABSENT) = atom;
}

static IrAtom add_record(IrAtoms *atoms, IrAtomRecord record, IrText text) {
    if (text.length > LONGEST || atoms->text_length + text.length >= atoms->text.size)
        ir_out_of_memory();
    char *copy = atoms->text.base + atoms->text_length;
    if (text.length) memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    record.offset = (uint32_t)atoms->text_length;
    ir_vec_push(&atoms->records, record);
    atoms->text_length += text.length + 1;
    return atoms->records.count - 1;
}

[[gnu::noinline]] static IrAtom intern(IrAtoms *atoms, IrAtomKind kind, IrText text,
                                       const char *padded) {
    IrAtomRecord wanted = record_for(kind, padded, text.length);
    IrAtom *slot;
    for (uint32_t at = hash_of(&wanted, text); *(slot = &atoms->slots[at & atoms->mask]); at++)
        if (is_alike(&atoms->records.items[*slot], &wanted) &&
            (text.length <= HEAD || ir_text_equals(ir_atoms_text(atoms, *slot), text)))
            return *slot;
    IrAtom atom = *slot = add_record(atoms, wanted, text);
    if (atom > atoms->mask / SLOTS_PER_ATOM) resize(atoms, ((size_t)atoms->mask + 1) * 2);
    return atom;
}

/* An empty slot leads to the record of IR_ABSENT, which is like no string's. */
IrAtom ir_atoms_add_padded(IrAtoms *atoms, const char *text, size_t length) {
    if (length <= HEAD) {
        IrAtomRecord wanted = record_for(IR_ATOM_STRING, text, length);
        IrAtom atom = atoms->slots[hash_of(&wanted, (IrText){text, length}) & atoms->mask];
        if (is_alike(&atoms->records.items[atom], &wanted)) return atom;
    }
    return intern(atoms, IR_ATOM_STRING, (IrText){text, length}, text);
}

IrAtom ir_atoms_add(IrAtoms *atoms, IrAtomKind kind, IrText text) {
    char head[HEAD] = {};
    if (text.length) memcpy(head, text.data, IR_MIN(text.length, HEAD));
    return intern(atoms, kind, text, head);
}

void ir_atoms_init(IrAtoms *atoms) {
    static const char constants[IR_FIRST_ATOM][HEAD] = {"", "true", "false", "null", ""};
    *atoms = (IrAtoms){.text = ir_region_reserve(UINT32_MAX)};
    for (size_t i = 0; i < IR_COUNT(constants); i++) {
        IrText text = ir_text(constants[i]);
        add_record(atoms, record_for(IR_ATOM_CONSTANT, text.data, text.length), text);
    }
    resize(atoms, FIRST_CAPACITY);
}

void ir_atoms_reserve(IrAtoms *atoms, uint32_t more) {
    size_t count = (size_t)atoms->records.count + more, capacity = (size_t)atoms->mask + 1;
    ir_vec_reserve(&atoms->records, count);
    while (capacity < count * SLOTS_PER_ATOM) capacity *= 2;
    if (capacity > (size_t)atoms->mask + 1) resize(atoms, capacity);
}

void ir_atoms_rewind(IrAtoms *atoms, uint32_t count) {
    while (atoms->records.count > count) {
        IrAtom last = atoms->records.count - 1;
        *slot_with(atoms, last, last) = IR_ABSENT;
        atoms->text_length = ir_vec_pop(&atoms->records).offset;
    }
}

void ir_atoms_free(IrAtoms *atoms) {
    ir_vec_free(&atoms->records);
    free(atoms->slots);
    ir_region_free(atoms->text);
}
