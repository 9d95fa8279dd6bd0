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

/* What a file, or a whole program, leaves to be printed in its turn. */
typedef struct {
    IrBuffer out, error, collected;
    IrBuffer records;         /* diagnostics that are not text, a line each */
    uint32_t changed, failed; /* files */
} IrOutcome;

void ir_outcome_free(IrOutcome *outcome);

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
/* Works on one file, or on a whole program. An error in any of them leaves all without output. */
void ir_worker_run(IrWorker *worker, const IrPlan *plan, const IrInput *inputs, uint32_t count,
                   IrOutcome *outcome);
/* Moves what scripts printed and reported into `outcome`. Returns whether that held an error. */
bool ir_worker_gather(IrWorker *worker, const IrPlan *plan, IrOutcome *outcome);
void ir_worker_close(IrWorker *worker);

static inline bool ir_plan_takes_stdout(const IrPlan *plan) {
    return plan->prints_result || plan->prints_diff;
}

#endif
