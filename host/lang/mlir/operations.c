/* Declarations are attachments of the tree. A row of table.c becomes one when it is first needed.
 */
#include "lang/mlir/format.h"

#include <assert.h>

const char *const mlir_trait_names[] = {
    "allocate",   "read",        "write",    "global", "trap", "partial", "regions", "loop",
    "terminator", "commutative", "isolated", "graph",  "load", "store",   "inspect", nullptr};

/* An info, and its format if it does not share an earlier one's. */
typedef struct {
    MlirInfo info;
    MlirFormat *own_format;
} Declaration;

static void release(void *data) {
    free(((Declaration *)data)->own_format);
    free(data);
}

/* `read(1)`, `write(stdout)` */
static bool add_access(IrTree *tree, MlirInfo *info, bool writes, IrText resource, IrError *error) {
    if (info->access_count == MLIR_ACCESS_LIMIT)
        return ir_fail(error, (IrSpan){}, "an operation may name at most %d resources",
                       MLIR_ACCESS_LIMIT);
    uint32_t operand = (uint32_t)strtoul(resource.data, nullptr, 10);
    if (!resource.length || (!operand && ir_is_digit(resource.data[0])))
        return ir_fail(error, (IrSpan){}, "a resource is an operand's position, from 1, or a name");
    info->accesses[info->access_count++] =
        (MlirAccess){writes, operand, operand ? 0 : ir_string(tree, resource)};
    return true;
}

static bool read_traits(IrTree *tree, MlirInfo *info, const char *words, IrError *error) {
    info->traits = info->access_count = 0;
    for (IrText word; mlir_take_word(&words, &word);) {
        IrText name = {word.data, strcspn(word.data, "( ")};
        unsigned bit = 0;
        while (mlir_trait_names[bit] && !ir_text_is(name, mlir_trait_names[bit])) bit++;
        if (ir_text_is(word, "pure")) continue;
        if (!mlir_trait_names[bit])
            return ir_fail(error, (IrSpan){}, "there is no effect or trait '%.*s'",
                           IR_TEXT_ARGS(name));
        info->traits |= 1U << bit;
        if ((1U << bit & (MLIR_READ | MLIR_WRITE)) &&
            !add_access(tree, info, 1U << bit == MLIR_WRITE, mlir_inside(word), error))
            return false;
    }
    if (info->traits & MLIR_LOOP) info->traits |= MLIR_REGIONS;
    return true;
}

static const MlirInfo *attach(IrTree *tree, IrAtom name, MlirInfo info, const char *traits,
                              const char *format, IrError *error) {
    if (traits && !read_traits(tree, &info, traits, error)) return nullptr;
    if (format && !(info.format = mlir_format_compile(tree, format, error))) return nullptr;
    Declaration *declaration = ir_alloc(sizeof *declaration);
    *declaration = (Declaration){info, format ? info.format : nullptr};
    ir_tree_attach(tree, (IrAttachment){ir_key(IR_KEY_LANGUAGE, MLIR_KEY_OPERATION, name),
                                        declaration, release});
    return &declaration->info;
}

[[gnu::noinline]] static const MlirInfo *from_table(IrTree *tree, IrAtom name) {
    const char *text = ir_atom_text(tree, name).data, *dot = strchr(text, '.');
    const MlirRow *row = mlir_table;
    while (row->dialect &&
           !(dot && ir_text_is((IrText){text, (size_t)(dot - text)}, row->dialect) &&
             ir_words_have(row->names, ir_text(dot + 1))))
        row++;
    IrError error;
    const MlirInfo *info = attach(tree, name, (MlirInfo){.traits = MLIR_GLOBAL | MLIR_GRAPH},
                                  row->traits, row->format, &error);
    assert(info);
    return info;
}

const MlirInfo *mlir_info_named(IrTree *tree, IrAtom name) {
    const Declaration *known =
        ir_tree_attachment(tree, ir_key(IR_KEY_LANGUAGE, MLIR_KEY_OPERATION, name));
    return known ? &known->info : from_table(tree, name);
}

bool mlir_declare(IrTree *tree, IrAtom name, const char *traits, const char *format,
                  IrError *error) {
    return attach(tree, name, *mlir_info_named(tree, name), traits, format, error);
}
