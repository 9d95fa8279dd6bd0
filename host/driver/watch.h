/* --watch: a run, again and again. */
#ifndef IR_DRIVER_WATCH_H
#define IR_DRIVER_WATCH_H

#include "driver/pipeline.h"

/* Calls ir_drive() whenever something that it read is saved. Returns an exit status only if it
 * cannot watch. The process must have one thread. */
int ir_watch(const IrOptions *options, IrOpenPipeline *open);

#endif
