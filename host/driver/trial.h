/* A whole run on one text in memory, as --test needs. */
#ifndef IR_DRIVER_TRIAL_H
#define IR_DRIVER_TRIAL_H

#include "driver/job.h"

/* Runs the steps of `options` in a pipeline of their own, on `text` as the contents of the one path
 * of `options`. The result is left in `outcome->out`, and what scripts printed in `error`. */
void ir_trial(const IrOptions *options, IrOpenPipeline *open, IrText text, IrOutcome *outcome);

#endif
