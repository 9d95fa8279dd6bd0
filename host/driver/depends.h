/* What a run reads and writes, for --depfile and --watch. There is one record for the process, and
 * any thread may add to it. */
#ifndef IR_DRIVER_DEPENDS_H
#define IR_DRIVER_DEPENDS_H

#include "base/error.h"

typedef enum { IR_READS_FILE, IR_LISTS_FOLDER, IR_WRITES_FILE } IrUse;

/* Called for one use at a time. */
typedef void IrUseListener(void *data, IrUse use, const char *path);

/* These two are called before there are threads. */
void ir_depends_listen(IrUseListener *listener, void *data);
void ir_depends_keep();

/* Call it before reading, so that a change during the read is not missed. */
void ir_depends_note(IrUse use, const char *path);

/* Writes what was kept as a rule for make or Ninja. */
bool ir_depends_write(const char *path, IrError *error);

#endif
