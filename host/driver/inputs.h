/* Finding the files to work on. */
#ifndef IR_DRIVER_INPUTS_H
#define IR_DRIVER_INPUTS_H

#include "base/map.h"
#include "ir/language.h"

typedef struct {
    char *path;
    size_t relative;            /* where the part of `path` under the named folder starts */
    const IrLanguage *language; /* Null: no language takes its extension */
    bool is_named;              /* outright, and not found in a folder */
    int failure;                /* why it could not be listed, as an errno; or 0 */
    IrText text;                /* its contents, if it is no file */
    uint64_t inode;             /* as its folder lists it; or 0 */
} IrInput;

typedef struct {
    IR_VEC(IrInput) list;
    bool has_folder;
    /* Set by the caller. */
    const IrLanguage *language; /* that was asked for, or null */
    bool (*applies)(void *data, const IrLanguage *language);
    void *data;
} IrInputs;

/* The language of a file that is named outright: `wanted` or a dialect of it, if that is
 * not null. */
const IrLanguage *ir_language_of_named(const char *path, const IrLanguage *wanted);

/* Adds a file, or in order of name the files in a folder that are of a language that applies, less
 * symbolic links, `node_modules` and what git ignores. */
bool ir_inputs_add(IrInputs *inputs, const char *path, IrError *error);
/* The same for each line of a file, or each part if it has NULs. */
bool ir_inputs_add_listed(IrInputs *inputs, const char *list, IrError *error);
/* Keeps only the first name of a file that has several. A patch must change each hard link. */
void ir_inputs_drop_repeats(IrInputs *inputs, bool keeps_hard_links);
void ir_inputs_free(IrInputs *inputs);

#endif
