#include "ir/schema.h"

#include "ir/language.h"

#include <assert.h>

static const IrTypeSpec builtin_types[IR_FIRST_KIND] = {
    [IR_FREED] = {"(freed)", "", 0, (const IrFieldSpec[]){{}}},
    [IR_SCALAR] = {"(value)", "", 0, (const IrFieldSpec[]){{.name = "value", .kind = IR_ANY}, {}}},
    [IR_BORROW] = {"(borrowed)", "", 0,
                   (const IrFieldSpec[]){{.name = "node", .kind = IR_NUMBER}, {}}},
};

bool ir_words_have(const char *words, IrText word) {
    while (words && *words) {
        size_t length = strcspn(words, " ");
        if (ir_text_equals(word, (IrText){words, length})) return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static IrCategories categories_among(const IrSchema *schema, const char *words) {
    IrCategories found = 0;
    for (const char *end; words && *words; words = end + (*end == ' ')) {
        end = strchrnul(words, ' ');
        found |= ir_schema_category(schema, (IrText){words, (size_t)(end - words)});
    }
    return found;
}

static void add_chain(IrType *type, const IrField *field) {
    unsigned at = type->chain_count++;
    if (field->spec->before) {
        unsigned later = ir_type_field(type, ir_text(field->spec->before))->index;
        for (at = 0; type->chains[at] != later;) at++;
        memmove(&type->chains[at + 1], &type->chains[at], type->chain_count - 1U - at);
    }
    type->chains[at] = field->index;
}

static void add_field(IrType *type, const IrFieldSpec *spec) {
    uint8_t index = type->field_count++;
    IrField *field = &type->fields[index];
    size_t length = strlen(spec->name);
    length -= spec->name[length - 1] == '_';
    *field = (IrField){.spec = spec,
                       .name = spec->name[length] ? ir_strndup(spec->name, length) : spec->name,
                       .owns_name = spec->name[length],
                       .name_length = (uint8_t)length,
                       .kind = spec->kind,
                       .options = spec->options,
                       .index = index,
                       .holder = index};
    if (!ir_field_holds_nodes(field)) return;
    field->categories = categories_among(type->schema, spec->accepts);
    if (field->kind == IR_LIST) type->list_mask |= 1U << index;
    if (spec->options & IR_MERGED) {
        field->holder = field[-1].holder;
        field->shared = field[-1].shared = true;
    } else {
        add_chain(type, field);
    }
}

static void add_type(IrSchema *schema, unsigned kind, const IrTypeSpec *spec) {
    IrType *type = &schema->types[kind];
    *type = (IrType){.schema = schema, .name = spec->name, .id = (uint16_t)(schema->base + kind)};
    if (!spec->name) return;
    type->options = spec->options;
    type->categories = categories_among(schema, spec->categories);
    size_t count = 0;
    while (spec->fields[count].name) count++;
    assert(count <= IR_FIELD_LIMIT);
    type->fields = ir_alloc(count * sizeof *type->fields);
    for (size_t i = 0; i < count; i++) add_field(type, &spec->fields[i]);
}

static void add_words(IrSchema *schema, IrAtoms *atoms) {
    const IrLanguage *language = schema->language;
    assert(language->word_count <= UINT8_MAX + 1);
    schema->word_atoms = ir_alloc(language->word_count * sizeof *schema->word_atoms);
    for (uint32_t i = 1; i < language->word_count; i++)
        if (language->words[i])
            schema->word_atoms[i] =
                ir_atoms_add(atoms, IR_ATOM_STRING, ir_text(language->words[i]));
    schema->atom_word_count = atoms->records.count;
    schema->atom_words = ir_alloc(schema->atom_word_count);
    for (uint32_t i = 1; i < language->word_count; i++)
        if (language->words[i]) schema->atom_words[schema->word_atoms[i]] = (uint8_t)i;
}

IrSchema *ir_schema_new(const IrLanguage *language, uint16_t base, IrAtoms *atoms) {
    IrSchema *schema = ir_alloc(sizeof *schema);
    schema->language = language;
    schema->base = base;
    schema->type_count = IR_FIRST_KIND + language->type_count;
    assert(schema->type_count <= IR_KIND_LIMIT);
    schema->types = ir_alloc(schema->type_count * sizeof *schema->types);
    schema->templates = ir_alloc(schema->type_count * sizeof(void *));
    for (unsigned kind = 0; kind < schema->type_count; kind++)
        add_type(schema, kind,
                 kind < IR_FIRST_KIND ? &builtin_types[kind]
                                      : &language->types[kind - IR_FIRST_KIND]);
    schema->statement = ir_schema_category(schema, ir_text("Statement"));
    schema->expression = ir_schema_category(schema, ir_text("Expression"));
    add_words(schema, atoms);
    return schema;
}

void ir_schema_free(IrSchema *schema) {
    for (unsigned kind = 0; kind < schema->type_count; kind++) {
        IrType *type = &schema->types[kind];
        for (unsigned i = 0; i < type->field_count; i++)
            if (type->fields[i].owns_name) free((char *)type->fields[i].name);
        free(type->fields);
        free(schema->templates[kind]);
    }
    free(schema->templates);
    free(schema->types);
    free(schema->word_atoms);
    free(schema->atom_words);
    free(schema);
}

const IrType *ir_schema_type(const IrSchema *schema, IrText name) {
    for (unsigned kind = IR_FIRST_KIND; kind < schema->type_count; kind++) {
        const IrType *type = &schema->types[kind];
        if (type->name && type->name[0] == name.data[0] && ir_text_is(name, type->name))
            return type;
    }
    return nullptr;
}

IrCategories ir_schema_category(const IrSchema *schema, IrText name) {
    const char *const *names = schema->language->categories;
    for (unsigned i = 0; names && names[i]; i++)
        if (name.length && names[i][0] == name.data[0] && ir_text_is(name, names[i]))
            return 1U << i;
    return 0;
}

const IrField *ir_type_field(const IrType *type, IrText name) {
    for (unsigned i = 0; i < type->field_count; i++)
        if (ir_text_equals(name, (IrText){type->fields[i].name, type->fields[i].name_length}))
            return &type->fields[i];
    return nullptr;
}

bool ir_field_accepts(const IrField *field, const IrType *type) {
    return (field->categories & type->categories) ||
           ir_words_have(field->spec->accepts, ir_text(type->name)) ||
           ir_words_have(field->spec->accepts, ir_text("Node"));
}

bool ir_selector_resolve(const IrSchema *schema, const char *name, IrSelector *out,
                         IrError *error) {
    const IrLanguage *language = schema->language;
    *out = (IrSelector){.type = ir_schema_type(schema, ir_text(name))};
    if (!out->type) out->category = ir_schema_category(schema, ir_text(name));
    if (out->type || out->category || !strcmp(name, "Node")) return true;
    unsigned open_kind = language->open_kind ? language->open_kind(name) : 0;
    if (open_kind) {
        *out = (IrSelector){.type = &schema->types[open_kind], .open_name = name};
        return true;
    }
    IrGuess guess = {.wrong = name};
    for (unsigned kind = IR_FIRST_KIND; kind < schema->type_count; kind++)
        if (schema->types[kind].name) ir_guess_offer(&guess, schema->types[kind].name);
    for (unsigned i = 0; language->categories && language->categories[i]; i++)
        ir_guess_offer(&guess, language->categories[i]);
    ir_fail(error, (IrSpan){}, "%s has no node type or category '%s'", language->name, name);
    return ir_guess_suggest(&guess, error);
}

bool ir_type_has_record(const IrType *type, IrText name) {
    for (unsigned i = 0; i < type->field_count; i++)
        if (type->fields[i].spec->group && ir_text_is(name, type->fields[i].spec->group))
            return true;
    return false;
}
