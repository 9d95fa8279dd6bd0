#include "driver/trial.h"

#include "lang/languages.h"

static bool choose_language(IrWorker *worker, const IrOptions *options, IrInput *input,
                            IrError *error) {
    const IrLanguage *wanted = worker->pipeline->own_language;
    if (!wanted && options->language && !(wanted = ir_language_named(options->language, error)))
        return false;
    input->language = ir_language_of_named(input->path, wanted);
    if (!input->language)
        return ir_fail(error, (IrSpan){}, "the language of %.300s is not known", input->path);
    return ir_worker_prepare(worker, input->language, true, error);
}

void ir_trial(const IrOptions *options, IrOpenPipeline *open, IrText text, IrOutcome *outcome) {
    IrPlan plan = {options, .prints_result = true};
    IrInput input = {(char *)options->paths.items[0], .is_named = true, .text = text};
    IrWorker worker;
    IrError error;
    if (ir_worker_open(&worker, open, &plan, nullptr, outcome)) {
        if (choose_language(&worker, options, &input, &error)) {
            ir_worker_run(&worker, &plan, &input, 1, outcome);
            worker.pipeline->report(worker.pipeline, ir_buffer_view(&outcome->collected), true);
        } else {
            ir_report(worker.job.tree, IR_ERROR, error.span, error.message);
        }
        ir_worker_gather(&worker, &plan, outcome);
    }
    ir_worker_close(&worker);
}
