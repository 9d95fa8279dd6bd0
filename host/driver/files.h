/* Reading files, and writing them so that each is always whole. Messages do not name the file. */
#ifndef IR_DRIVER_FILES_H
#define IR_DRIVER_FILES_H

#include "base/source.h"

/* Reads a file, or standard input for "-", as a source called `name`. Null on error. */
IrSource *ir_file_read(IrSources *sources, const char *path, const char *name, IrError *error);

/* Gives a file new contents, and keeps its mode, owner, attributes and links. If `old` is not null,
 * it fails unless the file still holds that; otherwise the file and its folders need not exist. */
bool ir_file_write(const char *path, const IrText *old, IrText text, IrError *error);

/* Makes the folders above `path`, as far as it can. */
void ir_make_folders(const char *path);

/* From now on Ctrl-C and the like end the process only between writes. */
void ir_files_guard_writes();

#endif
