#include "driver/job.h"

#include "analysis/flow.h"
#include "driver/depends.h"
#include "driver/diff.h"
#include "driver/encodings.h"
#include "driver/files.h"
#include "driver/source_map.h"
#include "ir/parser.h"
#include "print/check.h"
#include "print/dump.h"
#include "print/printer.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    IrWorker *worker;
    IrTree *tree;
    const IrPlan *plan;
    const IrInput *input;
    IrOutcome *outcome;
    IrText before;
    IrId parsed;
    bool is_changed;
    IrError error;
} Task;

/* Results. */

static IrBuffer output_path(const Task *task, const char *extension) {
    const char *output = task->plan->options->output,
               *name = task->input->path + task->input->relative;
    IrBuffer path = {};
    ir_buffer_string(&path, output);
    if (task->plan->output_is_folder) {
        if (!strcmp(name, "-")) name = "stdin";
        const char *dot = extension ? strrchr(name, '.') : nullptr;
        size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - name) : strlen(name);
        if (!path.length || path.data[path.length - 1] != '/') ir_buffer_char(&path, '/');
        ir_buffer_format(&path, "%.*s%s", (int)stem, name, extension ? extension : "");
    }
    return path;
}

static bool write_source_map(Task *task, IrBuffer *text, const IrOrigins *origins,
                             const char *extension) {
    if (!task->plan->options->source_map) return true;
    IrBuffer path = output_path(task, extension);
    bool written =
        ir_source_map_write(task->tree, ir_buffer_view(&path).data, text, origins, &task->error);
    ir_buffer_free(&path);
    return written;
}

static bool map_program(Task *task, IrBuffer *text, const char *extension) {
    if (!task->plan->options->source_map) return true;
    IrOrigins origins = {};
    ir_origins_of_program(task->tree, task->tree->root, ir_buffer_view(text), &origins);
    bool written = write_source_map(task, text, &origins, extension);
    ir_vec_free(&origins);
    return written;
}

static bool write_output(Task *task, IrText text, const char *extension) {
    IrBuffer path = output_path(task, extension);
    IrError cause;
    ir_depends_note(IR_WRITES_FILE, ir_buffer_view(&path).data);
    bool written = ir_file_write(ir_buffer_view(&path).data, nullptr, text, &cause) ||
                   ir_fail(&task->error, (IrSpan){}, "%.200s: %.200s", path.data, cause.message);
    ir_buffer_free(&path);
    return written;
}

/* `extension` is null if the text is in the input's own language. */
static bool deliver(Task *task, IrText text, const char *extension) {
    if (task->plan->options->output) return write_output(task, text, extension);
    if (!task->plan->prints_result) return true;
    /* Nothing else can be printing, and a large result is spared a copy. */
    if (task->plan->is_single) fwrite(text.data, 1, text.length, stdout);
    else ir_buffer_text(&task->outcome->out, text);
    return true;
}

/* A patch's paths are relative to where it is applied, and lead through no link and no `..`. */
static bool add_diff(Task *task, IrText after) {
    const char *path = task->worker->job.path;
    errno = 0;
    char *here = getcwd(nullptr, 0), *real = here ? realpath(task->input->path, nullptr) : nullptr;
    if (!real && errno == ENOMEM) ir_out_of_memory();
    if (real && ir_text_starts(ir_text(real), here) && real[strlen(here)] == '/')
        path = real + strlen(here);
    while (path[0] == '/' || ir_text_starts(ir_text(path), "./")) path++;
    bool done = ir_diff(&task->outcome->out, path, task->before, after, task->plan->colour_out,
                        &task->error);
    free(here);
    free(real);
    return done;
}

static bool deliver_program(Task *task, IrText after) {
    const IrOptions *options = task->plan->options;
    task->is_changed = after.data != task->before.data && !ir_text_equals(after, task->before);
    if (task->is_changed) {
        if (task->plan->prints_diff && !add_diff(task, after)) return false;
        if (options->check && !options->quiet)
            ir_buffer_format(&task->outcome->error, "would change %s\n", task->worker->job.path);
        if (options->write && !ir_file_write(task->input->path, &task->before, after, &task->error))
            return false;
    }
    return deliver(task, after, nullptr);
}

/* `parsed` is the root that the file had. */
static bool print_program(Task *task, IrId parsed) {
    const IrOptions *options = task->plan->options;
    IrTree *tree = task->tree;
    const IrLanguage *language = ir_language_of(tree, tree->root);
    if (tree->root == parsed && !ir_has(tree, parsed, IR_DIRTY) &&
        options->format == IR_FORMAT_KEEP && !options->source_map)
        return deliver_program(task, task->before);
    bool is_translated = language != ir_language_of(tree, parsed);
    if (is_translated && (options->write || options->check || task->plan->prints_diff))
        return ir_fail(&task->error, (IrSpan){},
                       "the result is %s, so it cannot take this file's place; use -o",
                       language->name);

    IrBuffer text = {};
    char *extension = ir_strndup(language->extensions, strcspn(language->extensions, " "));
    bool done = ir_print_file(tree, tree->root, options->format, &text, &task->error) &&
                ir_check_output(tree, tree->root, ir_buffer_view(&text), &task->error) &&
                map_program(task, &text, is_translated ? extension : nullptr) &&
                ir_encode_file(language, &text, task->before, &task->error);
    done = done && (is_translated ? deliver(task, ir_buffer_view(&text), extension)
                                  : deliver_program(task, ir_buffer_view(&text)));
    free(extension);
    ir_buffer_free(&text);
    return done;
}

static bool dump(Task *task) {
    bool is_json = !strcmp(task->plan->options->dump, "json"),
         is_graph = !strcmp(task->plan->options->dump, "cfg");
    IrBuffer text = {};
    if (!is_graph) (is_json ? ir_dump_json : ir_dump_tree)(task->tree, task->tree->root, &text);
    bool done = (!is_graph || ir_flow_dump(task->tree, task->tree->root, &text, &task->error)) &&
                deliver(task, ir_buffer_view(&text),
                        is_json    ? ".json"
                        : is_graph ? ".dot"
                                   : ".txt");
    ir_buffer_free(&text);
    return done;
}

static bool deliver_emitted(Task *task) {
    IrJob *job = &task->worker->job;
    if (job->emitted.count > 1 && task->plan->options->output && !task->plan->output_is_folder)
        return ir_fail(&task->error, (IrSpan){},
                       "there are several targets, so -o must name a folder: end it with /");
    for (uint32_t i = 0; i < job->emitted.count; i++)
        for (uint32_t j = 0; j < i && task->plan->output_is_folder; j++)
            if (!strcmp(job->emitted.items[i].extension, job->emitted.items[j].extension))
                return ir_fail(&task->error, (IrSpan){}, "two targets have the extension '%s'",
                               job->emitted.items[i].extension);
    for (uint32_t i = 0; i < job->emitted.count; i++) {
        IrEmitted *each = &job->emitted.items[i];
        if (!write_source_map(task, &each->text, &each->origins, each->extension) ||
            !deliver(task, ir_buffer_view(&each->text), each->extension))
            return false;
    }
    return true;
}

static IrSource *read_input(Task *task) {
    const char *name = task->worker->job.path;
    if (task->input->text.data)
        return ir_sources_add(&task->tree->sources, name, task->input->text, &task->error);
    ir_depends_note(IR_READS_FILE, task->input->path);
    return ir_file_read(&task->tree->sources, task->input->path, name, &task->error);
}

/* These return false if there is an error still to report. */

/* Leaves `parsed` 0 if no step could do anything with the file. */
static bool load(Task *task) {
    const IrOptions *options = task->plan->options;
    IrPipeline *pipeline = task->worker->pipeline;
    IrJob *job = &task->worker->job;
    if (task->input->failure)
        return ir_fail(&task->error, (IrSpan){}, "cannot list it: %s",
                       strerror(task->input->failure));
    const IrSource *source = read_input(task);
    if (!source || !ir_source_is_text(&task->tree->sources, source, &task->error)) return false;
    task->before = ir_span_text(task->tree, source->span);
    source = ir_decode_file(&task->tree->sources, job->language, source, &task->error);
    if (!source) return false;
    bool may_skip = options->format == IR_FORMAT_KEEP && !options->dump && !options->source_map &&
                    !pipeline->wants_all;
    if (may_skip && !pipeline->wants(pipeline, ir_span_text(task->tree, source->span))) return true;
    task->parsed = ir_parse(task->tree, job->language, source, &task->error);
    return task->parsed;
}

static bool conclude(Task *task, uint32_t index) {
    const IrOptions *options = task->plan->options;
    IrPipeline *pipeline = task->worker->pipeline;
    if (!task->parsed) return deliver_program(task, task->before);
    if (options->source_map) ir_trace_renderings(task->tree);
    if (!pipeline->finish(pipeline, index) || task->tree->diagnostics.errors) return true;
    if (options->dump) return dump(task);
    if (pipeline->emits) return deliver_emitted(task);
    bool is_wanted =
        ir_plan_takes_stdout(task->plan) || options->write || options->check || options->output;
    return !is_wanted || print_program(task, task->parsed);
}

/* Workers. */

void ir_outcome_free(IrOutcome *outcome) {
    ir_buffer_free(&outcome->out);
    ir_buffer_free(&outcome->error);
    ir_buffer_free(&outcome->collected);
    ir_buffer_free(&outcome->records);
}

bool ir_worker_open(IrWorker *worker, IrOpenPipeline *open, const IrPlan *plan,
                    const IrLanguage *language, IrOutcome *outcome) {
    *worker = (IrWorker){.job = {.tree = ir_tree_new(), .path = "irhost", .language = language}};
    worker->job.colour = plan->colour_out;
    worker->job.tree->diagnostics.keep_repeats = plan->options->all_diagnostics;
    if (!plan->options->paths.count && !plan->options->files_from) worker->job.stream = stdout;
    worker->pipeline = open(plan->options, &worker->job);
    worker->mark = ir_tree_mark(worker->job.tree);
    if (!worker->pipeline) ir_worker_gather(worker, plan, outcome);
    return worker->pipeline;
}

bool ir_worker_prepare(IrWorker *worker, const IrLanguage *language, bool every, IrError *why) {
    if (language) ir_tree_schema(worker->job.tree, language); /* before the mark, so only once */
    bool applies = worker->pipeline->prepare(worker->pipeline, language, every, why);
    worker->mark = ir_tree_mark(worker->job.tree);
    return applies;
}

bool ir_worker_gather(IrWorker *worker, const IrPlan *plan, IrOutcome *outcome) {
    IrJob *job = &worker->job;
    IrTree *tree = job->tree;
    ir_buffer_text(ir_plan_takes_stdout(plan) ? &outcome->error : &outcome->out,
                   ir_buffer_view(&job->printed));
    ir_buffer_text(&outcome->error, ir_buffer_view(&job->logged));
    for (uint32_t i = 0; i < tree->diagnostics.list.count; i++) {
        IrDiagnostic each = tree->diagnostics.list.items[i];
        IrText message = ir_atom_text(tree, each.message);
        if (ir_options_setting(plan->options, "explain"))
            ir_record_write(&job->explained, IR_AS_JSON, &tree->sources, job->path, each.level,
                            each.span, message);
        if (plan->options->diagnostics == IR_AS_TEXT)
            ir_diagnostic_write(&outcome->error, &tree->sources, job->path, each.level, each.span,
                                message, plan->colour_error);
        else
            ir_record_write(&outcome->records, plan->options->diagnostics, &tree->sources,
                            job->path, each.level, each.span, message);
    }
    bool has_errors = tree->diagnostics.errors;
    if (!has_errors) ir_buffer_text(&outcome->collected, ir_buffer_view(&job->collected));
    ir_diagnostics_clear(&tree->diagnostics);
    job->printed.length = job->logged.length = job->collected.length = 0;
    while (job->emitted.count) {
        IrEmitted last = ir_vec_pop(&job->emitted);
        free(last.extension);
        ir_buffer_free(&last.text);
        ir_vec_free(&last.origins);
    }
    return has_errors;
}

static void prepare_once(IrWorker *worker, const IrLanguage *language) {
    IrError unused;
    for (uint32_t i = 0; i < worker->prepared.count; i++)
        if (worker->prepared.items[i] == language) return;
    ir_vec_push(&worker->prepared, language);
    ir_worker_prepare(worker, language, false, &unused);
}

static void turn_to(IrWorker *worker, const IrInput *input) {
    worker->job.path = strcmp(input->path, "-") ? input->path : "(stdin)";
    worker->job.language =
        worker->pipeline->own_language ? worker->pipeline->own_language : input->language;
}

/* Returns whether the file is without errors. */
static bool settle(Task *task, bool done) {
    if (!done) ir_report(task->tree, IR_ERROR, task->error.span, task->error.message);
    return !ir_worker_gather(task->worker, task->plan, task->outcome);
}

void ir_worker_run(IrWorker *worker, const IrPlan *plan, const IrInput *inputs, uint32_t count,
                   IrOutcome *outcome) {
    IrJob *job = &worker->job;
    Task *tasks = ir_alloc(count * sizeof *tasks);
    IrParsed *files = ir_alloc(count * sizeof *files);
    for (uint32_t i = 0; i < count; i++) {
        turn_to(worker, &inputs[i]);
        if (job->language) prepare_once(worker, job->language);
    }
    if (!plan->is_single)
        job->printed.length = job->collected.length = 0; /* by the scripts' trial run */

    bool right = true;
    for (uint32_t i = 0; i < count; i++) {
        turn_to(worker, &inputs[i]);
        tasks[i] = (Task){worker, job->tree, plan, &inputs[i], outcome};
        right &= load(&tasks[i]) || settle(&tasks[i], false);
        files[i] = (IrParsed){job->path, tasks[i].parsed};
    }
    if (count > 1) job->path = "irhost";
    if (right && tasks->parsed)
        worker->pipeline->run(worker->pipeline, files, count, !plan->is_single);
    right = right && (!job->tree->diagnostics.errors || settle(tasks, true));
    outcome->failed = right ? 0 : count;
    for (uint32_t i = 0; i < count && right; i++) {
        turn_to(worker, &inputs[i]);
        bool is_done = settle(&tasks[i], conclude(&tasks[i], i));
        outcome->failed += !is_done;
        outcome->changed += is_done && tasks[i].is_changed;
    }
    free(tasks);
    free(files);
    job->path = "irhost";
    if (!plan->is_single) ir_tree_rewind(job->tree, worker->mark);
}

void ir_worker_close(IrWorker *worker) {
    if (worker->pipeline) worker->pipeline->close(worker->pipeline);
    ir_tree_free(worker->job.tree);
    ir_buffer_free(&worker->job.printed);
    ir_buffer_free(&worker->job.logged);
    ir_buffer_free(&worker->job.collected);
    ir_buffer_free(&worker->job.explained);
    ir_vec_free(&worker->job.emitted);
    ir_vec_free(&worker->prepared);
}
