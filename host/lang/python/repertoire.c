/* Keeps what is printed anew within what a file's declared encoding can hold.
 *
 * The tree may have characters that the file has not: the name `µ` is U+03BC once it is normalised,
 * and `"\u20ac"` has the value `€`. Latin-1 has neither. So in such a file a name is spelt as it is
 * there, and a character that is not there is escaped. */
#include "base/scan.h"
#include "base/unicode.h"
#include "lang/python/nodes.h"
#include "lang/python/text.h"

enum { KEY_REPERTOIRE = 'p' << 8 };

typedef struct {
    bool is_limited;  /* the file is not UTF-8; otherwise the maps are empty */
    IrMap characters; /* those past ASCII that the file has */
    IrMap spellings;  /* a name -> a word of the file whose normal form it is */
} Repertoire;

static void free_repertoire(void *data) {
    Repertoire *repertoire = data;
    ir_map_free(&repertoire->characters);
    ir_map_free(&repertoire->spellings);
    free(repertoire);
}

static bool is_ascii(IrText text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] & 0x80) return false;
    return true;
}

/* A word in a comment or a string will do as well as one in the code. */
static void note_words(IrTree *tree, IrText text, IrMap *spellings) {
    IrBuffer normal = {};
    for (const char *at = text.data, *end = at + text.length; at < end; at++) {
        IrText word = {at, (size_t)(py_skip_name(at, end) - at)};
        at += word.length;
        if (is_ascii(word)) continue;
        normal.length = 0;
        py_normalise_name(&normal, word);
        ir_map_set(spellings, ir_string(tree, ir_buffer_view(&normal)), ir_string(tree, word));
    }
    ir_buffer_free(&normal);
}

static void study(IrTree *tree, IrText text, Repertoire *repertoire) {
    IrBuffer encoding = {};
    IrError unused;
    repertoire->is_limited = py_declared_encoding(text, &encoding, &unused) && encoding.length;
    ir_buffer_free(&encoding);
    if (!repertoire->is_limited) return;
    for (const char *at = text.data, *end = at + text.length; (at = ir_scan_ascii(at)) < end;)
        ir_map_set(&repertoire->characters, (uint32_t)ir_utf8_next(&at, end), true);
    note_words(tree, text, &repertoire->spellings);
}

/* That of the file being worked on; null if it can hold anything. */
static const Repertoire *repertoire_of(IrTree *tree) {
    uint32_t at = ir_node(tree, tree->root)->span.from;
    if (!at || ir_language_of(tree, tree->root) != &ir_python) return nullptr;
    uint64_t key = ir_key(IR_KEY_LANGUAGE, KEY_REPERTOIRE, at);
    Repertoire *repertoire = ir_tree_attachment(tree, key);
    if (!repertoire) {
        repertoire = ir_alloc(sizeof *repertoire);
        study(tree, ir_span_text(tree, ir_sources_find(&tree->sources, at)->span), repertoire);
        ir_tree_attach(tree, (IrAttachment){key, repertoire, free_repertoire});
    }
    return repertoire->is_limited ? repertoire : nullptr;
}

IrAtom py_spelling(IrTree *tree, IrAtom name) {
    IrText text = ir_atom_text(tree, name);
    const Repertoire *repertoire = is_ascii(text) ? nullptr : repertoire_of(tree);
    if (!repertoire) return name;
    IrBuffer spelt = {};
    for (const char *at = text.data; at < text.data + text.length; at++) {
        IrText part = {at, strcspn(at, ".")};
        IrAtom own = ir_map_get(&repertoire->spellings, ir_string(tree, part));
        ir_buffer_text(&spelt, own ? ir_atom_text(tree, own) : part);
        at += part.length;
        if (*at) ir_buffer_char(&spelt, '.');
    }
    name = ir_string(tree, ir_buffer_view(&spelt));
    ir_buffer_free(&spelt);
    return name;
}

void py_escape_strangers(IrTree *tree, IrBuffer *text) {
    IrText old = ir_buffer_view(text);
    const Repertoire *repertoire = is_ascii(old) ? nullptr : repertoire_of(tree);
    if (!repertoire) return;
    IrBuffer escaped = {};
    for (const char *at = old.data, *end = at + old.length; at < end;) {
        int32_t c = ir_utf8_next(&at, end);
        if (c < 0x80 || ir_map_get(&repertoire->characters, (uint32_t)c)) ir_utf8_add(&escaped, c);
        else py_escape_character(&escaped, c);
    }
    ir_buffer_free(text);
    *text = escaped;
}
