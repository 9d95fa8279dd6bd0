/* One pass over the text serves any number of patterns. It samples a few bytes (a gram) at steps so
 * short that it cannot miss a pattern's longest name, and looks closer only at a gram of one. */
#include "ir/sieve.h"

#include "base/scan.h"
#include "ir/language.h"

/* Whether each reading has a node that is this name, so that any match must spell it. */
static bool is_required(IrTree *tree, const IrPattern *pattern, IrAtom name) {
    for (uint32_t i = 1; i < pattern->matching_count; i++) {
        bool found = false;
        IR_EACH (root, tree, pattern->readings[i].first)
            for (IrId id = root; id; id = ir_following(tree, root, id, true))
                found = found || ir_name_of(tree, id) == name;
        if (!found) return false;
    }
    return true;
}

static void add_names(IrSieve *sieve, IrTree *tree, const IrPattern *pattern, IrId id,
                      uint32_t start) {
    const IrType *type = ir_type(tree, id);
    for (unsigned i = 0; i < type->field_count; i++) {
        const IrField *field = &type->fields[i];
        if (field->kind != IR_STRING || field->spec->accepts || (field->options & IR_DERIVED) ||
            (type->options & IR_VERBATIM))
            continue;
        IrAtom atom = ir_value(tree, id, i);
        IrText name = ir_atom_text(tree, atom), own = ir_span_text(tree, ir_node(tree, id)->span);
        size_t plain = 0;
        while (plain < name.length && ir_is_word(name.data[plain]) && name.data[plain] > 0) plain++;
        if (!plain || plain < name.length || ir_value_hole(pattern, id, i)) continue;
        if (!memmem(own.data, own.length, name.data, name.length) ||
            !is_required(tree, pattern, atom))
            continue;
        ir_vec_push(&sieve->names, name);
        if (name.length > sieve->names.items[start].length) {
            ir_vec_last(&sieve->names) = sieve->names.items[start];
            sieve->names.items[start] = name;
        }
    }
}

/* Only its last word is sure to be written: `func.return` may be `return`. */
static void add_type_name(IrSieve *sieve, IrText name) {
    const char *end = name.data + name.length, *word = end;
    while (word > name.data && word[-1] > 0 && ir_is_word(word[-1])) word--;
    if (word < end) ir_vec_push(&sieve->names, (IrText){word, (size_t)(end - word)});
}

void ir_sieve_add(IrSieve *sieve, IrTree *tree, const IrPattern *pattern) {
    uint32_t start = sieve->names.count;
    if (pattern->type_name) add_type_name(sieve, ir_atom_text(tree, pattern->type_name));
    IR_EACH (root, tree, pattern->schema->language->patterns ? 0 : pattern->readings[0].first)
        for (IrId id = root; id; id = ir_following(tree, root, id, !ir_hole(pattern, id)))
            if (!ir_hole(pattern, id)) add_names(sieve, tree, pattern, id, start);
    if (sieve->names.count == start) {
        sieve->passes_all = true;
        return;
    }
    size_t longest = sieve->names.items[start].length;
    sieve->shortest = sieve->patterns.count ? IR_MIN(sieve->shortest, longest) : longest;
    ir_vec_push(&sieve->patterns, (IrSieveEntry){start, sieve->names.count - start});
    sieve->is_indexed = false;
}

static inline uint32_t load(const char *at, size_t length) {
    uint32_t gram = 0;
    memcpy(&gram, at, length);
    return gram;
}

static inline uint32_t hash(uint32_t gram) { return gram * 0x9E3779B1U >> (32 - IR_SIEVE_BITS); }

static bool holds_all(const IrSieve *sieve, IrSieveEntry entry, IrText text) {
    for (uint32_t i = 1; i < entry.count; i++) {
        IrText name = sieve->names.items[entry.start + i];
        if (!memmem(text.data, text.length, name.data, name.length)) return false;
    }
    return true;
}

/* Whether some pattern not yet `tried` has its longest name at `at`, and its others anywhere. */
static bool passes_at(const IrSieve *sieve, IrText text, size_t at, bool *tried) {
    for (uint32_t i = 0; i < sieve->patterns.count; i++) {
        IrSieveEntry entry = sieve->patterns.items[i];
        IrText name = sieve->names.items[entry.start];
        if (name.data[0] != text.data[at] || tried[i] || name.length > text.length - at) continue;
        if (memcmp(text.data + at, name.data, name.length) != 0) continue;
        tried[i] = true;
        if (holds_all(sieve, entry, text)) return true;
    }
    return false;
}

bool ir_sieve_passes(IrSieve *sieve, const IrLanguage *language, IrText text) {
    if (sieve->passes_all) return true;
    /* Each gram's entry has a bit for each offset that it has in some name. */
    size_t width = IR_MIN(sieve->shortest, sizeof(uint32_t)),
           step = IR_MIN(sieve->shortest - width + 1, 8);
    for (uint32_t i = 0; !sieve->is_indexed && i < sieve->patterns.count; i++)
        for (size_t offset = 0; offset < step; offset++)
            sieve->grams[hash(load(sieve->names.items[sieve->patterns.items[i].start].data + offset,
                                   width))] |= 1U << offset;
    sieve->is_indexed = true;

    bool *tried = ir_alloc(sieve->patterns.count), passes = false;
    uint32_t mask = load("\xFF\xFF\xFF\xFF", width);
    for (size_t at = 0; at < text.length && !passes; at += step) {
        unsigned offsets = sieve->grams[hash(load(text.data + at, sizeof mask) & mask)];
        for (size_t offset = 0; offsets && offset <= at && !passes; offsets >>= 1, offset++)
            passes = (offsets & 1) && passes_at(sieve, text, at - offset, tried);
    }
    free(tried);
    return passes || (language->may_hide_names && language->may_hide_names(text));
}

void ir_sieve_free(IrSieve *sieve) {
    ir_vec_free(&sieve->names);
    ir_vec_free(&sieve->patterns);
}
