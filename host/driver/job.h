/* One file, from its bytes to what is to be printed or written for it. */
#ifndef IR_DRIVER_JOB_H
#define IR_DRIVER_JOB_H

#include "driver/inputs.h"
#include "driver/pipeline.h"

/* What is done with each file, worked out once. */
typedef struct {
    const IrOptions *options;
    bool is_single;     /* there is one input, and it was named outright */
    bool prints_result; /* to standard output */
    bool prints_diff;
    bool output_is_folder;
    bool colour_out, colour_error;
} IrPlan;

/* What a file leaves to be printed in its turn. */
typedef struct {
    IrBuffer out, error, collected;
    bool changed, failed;
} IrOutcome;

typedef struct {
    IrJob job;
    IrPipeline *pipeline;
    IrMark mark; /* each file's part of the tree starts here */
    IR_VEC(const IrLanguage *) prepared;
} IrWorker;

/* Returns false, with the outcome saying why, if the steps do not load. Close it even so. */
bool ir_worker_open(IrWorker *worker, IrOpenPipeline *open, const IrPlan *plan,
                    const IrLanguage *language, IrOutcome *outcome);
/* See IrPipeline.prepare. Not while a file is being worked on. */
bool ir_worker_prepare(IrWorker *worker, const IrLanguage *language, bool every, IrError *why);
void ir_worker_run(IrWorker *worker, const IrPlan *plan, const IrInput *input, IrOutcome *outcome);
/* Moves what scripts printed and reported into `outcome`. */
void ir_worker_gather(IrWorker *worker, const IrPlan *plan, IrOutcome *outcome);
void ir_worker_close(IrWorker *worker);

static inline bool ir_plan_takes_stdout(const IrPlan *plan) {
    return plan->prints_result || plan->prints_diff;
}

#endif
