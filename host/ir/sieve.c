/* One pass over the text serves any number of patterns. It samples a few bytes (a gram) at steps so
 * short that it cannot miss a pattern's longest name, and looks closer only at a gram of one. */
#include "ir/sieve.h"

#include "base/scan.h"
#include "ir/language.h"

enum { GRAM_BITS = 14 };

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
        if (ir_is_digit(name.data[0])) continue; /* a number has other spellings */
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
    free(sieve->grams);
    sieve->grams = nullptr;
}

static inline uint32_t load(const char *at, size_t length) {
    uint32_t gram = 0;
    memcpy(&gram, at, length);
    return gram;
}

static inline uint32_t hash(uint32_t gram) { return gram * 0x9E3779B1U >> (32 - GRAM_BITS); }

static bool holds_all(const IrSieve *sieve, IrSieveEntry entry, IrText text) {
    for (uint32_t i = 1; i < entry.count; i++) {
        IrText name = sieve->names.items[entry.start + i];
        if (!memmem(text.data, text.length, name.data, name.length)) return false;
    }
    return true;
}

/* The samples of one text. */
typedef struct {
    IrText text;
    size_t step, next; /* the place after the last sample */
    uint32_t mask;
    unsigned offsets; /* before that sample, where a name may start: a bit for each */
} Scan;

/* Each gram's entry has a bit for each offset that it has in some name. */
static Scan begin_scan(IrSieve *sieve, IrText text) {
    size_t width = IR_MIN(sieve->shortest, sizeof(uint32_t)),
           step = IR_MIN(sieve->shortest - width + 1, 8);
    if (!sieve->grams) {
        sieve->grams = ir_alloc(1 << GRAM_BITS);
        for (uint32_t i = 0; i < sieve->patterns.count; i++)
            for (size_t offset = 0; offset < step; offset++)
                sieve->grams[hash(load(
                    sieve->names.items[sieve->patterns.items[i].start].data + offset, width))] |=
                    1U << offset;
    }
    return (Scan){text, step, .mask = load("\xFF\xFF\xFF\xFF", width)};
}

/* The next place where the longest name of some pattern may start, or null. */
static inline const char *next_suspect(const IrSieve *sieve, Scan *scan) {
    for (;;) {
        for (; !scan->offsets; scan->next += scan->step) {
            if (scan->next >= scan->text.length) return nullptr;
            scan->offsets = sieve->grams[hash(
                load(scan->text.data + scan->next, sizeof scan->mask) & scan->mask)];
        }
        unsigned offset = 31 - (unsigned)__builtin_clz(scan->offsets);
        scan->offsets ^= 1U << offset;
        if (offset + scan->step <= scan->next)
            return scan->text.data + scan->next - scan->step - offset;
    }
}

static bool starts_at(const IrSieve *sieve, uint32_t pattern, IrText text, const char *at) {
    IrText name = sieve->names.items[sieve->patterns.items[pattern].start];
    return name.data[0] == *at && name.length <= (size_t)(text.data + text.length - at) &&
           !memcmp(at, name.data, name.length);
}

static bool may_hide_names(const IrLanguage *language, IrText text) {
    return language->may_hide_names && language->may_hide_names(text);
}

bool ir_sieve_passes(IrSieve *sieve, const IrLanguage *language, IrText text) {
    if (sieve->passes_all) return true;
    bool *tried = ir_alloc(sieve->patterns.count), passes = false;
    Scan scan = begin_scan(sieve, text);
    for (const char *at; !passes && (at = next_suspect(sieve, &scan));)
        for (uint32_t i = 0; i < sieve->patterns.count && !passes; i++) {
            if (tried[i] || !starts_at(sieve, i, text, at)) continue;
            tried[i] = true;
            passes = holds_all(sieve, sieve->patterns.items[i], text);
        }
    free(tried);
    return passes || may_hide_names(language, text);
}

void ir_sieve_guide(IrSieve *sieve, IrWalk *walk, IrSpan span) {
    IrText text = ir_span_text(walk->tree, span);
    if (sieve->passes_all || may_hide_names(walk->schema->language, text)) return;
    Scan scan = begin_scan(sieve, text);
    walk->searched = span;
    for (const char *at; (at = next_suspect(sieve, &scan));)
        ir_vec_push(&walk->clues, span.from + (uint32_t)(at - text.data));
}

void ir_sieve_free(IrSieve *sieve) {
    ir_vec_free(&sieve->names);
    ir_vec_free(&sieve->patterns);
    free(sieve->grams);
    sieve->grams = nullptr;
}
