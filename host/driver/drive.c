/* A whole run: load the steps, find the files, share them among workers, and print what each file
 * gave in the order of the files. */
#include "driver/depends.h"
#include "driver/files.h"
#include "driver/job.h"
#include "lang/languages.h"

#include <errno.h>
#include <gmp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DONE, FAILED, MISUSED };

enum {
    STACK_SIZE = 64 << 20, /* for a parser at IR_NESTING_LIMIT, even under a sanitizer */
    WINDOW = 256,          /* how far workers may get ahead of the output, which bounds memory */
};

typedef struct {
    IrOutcome outcome;
    bool is_ready;
} Slot;

typedef struct {
    IrPlan plan;
    IrOpenPipeline *open;
    IrInputs inputs;
    IrWorker first; /* the one that runs on the driver's own thread */
    int status;

    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t advanced;
    uint32_t taken, printed, changed, failed;
    Slot *slots; /* by an input's number, modulo WINDOW */
    IrBuffer collected, sarif_results;
    time_t progress_time;
    bool shows_progress, progress_is_shown;
} Run;

static bool is_coloured(int stream) {
    const char *no_color = getenv("NO_COLOR");
    return (!no_color || !*no_color) && isatty(stream);
}

static int misuse(const char *message) {
    fprintf(stderr, "irhost: error: %s\n", message);
    return MISUSED;
}

/* Printing. */

static void clear_progress(Run *run) {
    if (run->progress_is_shown) fputs("\r\033[K", stderr);
    run->progress_is_shown = false;
}

static void show_progress(Run *run) {
    if (!run->shows_progress || time(nullptr) <= run->progress_time) return;
    run->progress_time = time(nullptr);
    fflush(stdout);
    fprintf(stderr, "\r%u of %u files", run->printed, run->inputs.list.count);
    run->progress_is_shown = true;
}

static FILE *stream_for_records(const Run *run) {
    return ir_plan_takes_stdout(&run->plan) ? stderr : stdout;
}

static void print_sarif(Run *run) {
    IrBuffer log = {};
    ir_sarif_write(&log, ir_buffer_view(&run->sarif_results));
    fwrite(log.data, 1, log.length, stream_for_records(run));
    ir_buffer_free(&log);
}

static void print_outcome(Run *run, IrOutcome *outcome) {
    IrText records = {outcome->records.data, outcome->records.length};
    ir_buffer_text(run->plan.options->diagnostics == IR_AS_SARIF ? &run->sarif_results
                   : stream_for_records(run) == stderr           ? &outcome->error
                                                                 : &outcome->out,
                   records);
    if (outcome->out.length || outcome->error.length) clear_progress(run);
    if (outcome->error.length) {
        fflush(stdout);
        fwrite(outcome->error.data, 1, outcome->error.length, stderr);
    }
    if (outcome->out.length) fwrite(outcome->out.data, 1, outcome->out.length, stdout);
    ir_buffer_text(&run->collected, (IrText){outcome->collected.data, outcome->collected.length});
    if (outcome->failed || (outcome->changed && run->plan.options->check)) run->status = FAILED;
    ir_outcome_free(outcome);
}

static void gather_and_print(Run *run) {
    IrOutcome outcome = {};
    outcome.failed = ir_worker_gather(&run->first, &run->plan, &outcome);
    print_outcome(run, &outcome);
}

/* Workers. */

static void hand_in(Run *run, uint32_t index, IrOutcome outcome) {
    run->slots[index % WINDOW] = (Slot){outcome, true};
    for (Slot *slot; (slot = &run->slots[run->printed % WINDOW])->is_ready; run->printed++) {
        run->failed += slot->outcome.failed;
        run->changed += slot->outcome.changed;
        print_outcome(run, &slot->outcome);
        slot->is_ready = false;
    }
    show_progress(run);
    pthread_cond_broadcast(&run->advanced);
}

static void work(Run *run, IrWorker *worker) {
    pthread_mutex_lock(&run->lock);
    while (run->taken < run->inputs.list.count) {
        if (run->taken - run->printed == WINDOW) {
            pthread_cond_wait(&run->advanced, &run->lock);
            continue;
        }
        uint32_t index = run->taken++;
        pthread_mutex_unlock(&run->lock);
        IrOutcome outcome = {};
        ir_worker_run(worker, &run->plan, &run->inputs.list.items[index], 1, &outcome);
        pthread_mutex_lock(&run->lock);
        hand_in(run, index, outcome);
    }
    pthread_mutex_unlock(&run->lock);
}

/* The steps loaded once already. If they now do not, the other workers take the files. */
static void *help(void *data) {
    Run *run = data;
    IrWorker worker;
    IrOutcome unused = {};
    if (ir_worker_open(&worker, run->open, &run->plan, nullptr, &unused)) work(run, &worker);
    ir_worker_close(&worker);
    ir_outcome_free(&unused);
    return nullptr;
}

static bool start_thread(pthread_t *thread, void *(*function)(void *), void *data) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int failure = pthread_create(thread, &attributes, function, data);
    pthread_attr_destroy(&attributes);
    return !failure;
}

static void run_whole_program(Run *run) {
    IrOutcome outcome = {};
    ir_worker_run(&run->first, &run->plan, run->inputs.list.items, run->inputs.list.count,
                  &outcome);
    hand_in(run, 0, outcome);
}

static void run_files(Run *run) {
    cpu_set_t cores;
    uint32_t wanted = run->plan.is_single ? 1 : run->plan.options->workers, started = 0;
    if (!wanted)
        wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
    pthread_t *threads = ir_alloc(wanted * sizeof *threads);
    run->progress_time = time(nullptr) + 1;
    while (started + 1 < IR_MIN(wanted, run->inputs.list.count) &&
           start_thread(&threads[started], help, run))
        started++;
    work(run, &run->first);
    while (started) pthread_join(threads[--started], nullptr);
    free(threads);
    clear_progress(run);
}

/* Planning. */

static bool applies(void *data, const IrLanguage *language) {
    IrError unused;
    return ir_worker_prepare(data, language, false, &unused);
}

static bool check_some_language_applies(Run *run, IrError *error) {
    const IrLanguage *wanted = run->inputs.language;
    IrError later;
    if (wanted || run->inputs.list.count)
        return !wanted || ir_worker_prepare(&run->first, wanted, true, error);
    for (const IrLanguage *const *each = ir_languages; *each; each++)
        if (!(*each)->only_when_named &&
            ir_worker_prepare(&run->first, *each, false, each == ir_languages ? error : &later))
            return true;
    return false;
}

static bool check_named(Run *run, const IrInput *input, IrError *error) {
    bool is_stdin = !strcmp(input->path, "-");
    if (is_stdin && run->plan.options->write)
        return ir_fail(error, (IrSpan){}, "--write cannot replace standard input");
    if (input->language) return ir_worker_prepare(&run->first, input->language, true, error);
    if (!is_stdin && access(input->path, F_OK) != 0)
        return ir_fail(error, (IrSpan){}, "%.300s: %s", input->path, strerror(errno));
    return ir_fail(error, (IrSpan){}, "the language of %.300s is not known: give --language",
                   is_stdin ? "standard input" : input->path);
}

/* Under -o, two inputs must not become one output. */
static bool check_outputs_differ(Run *run, IrError *error) {
    IrAtoms names;
    ir_atoms_init(&names);
    bool differ = true, drops_extension = run->first.pipeline->emits || run->plan.options->dump;
    for (uint32_t i = 0; i < run->inputs.list.count && differ; i++) {
        const IrInput *input = &run->inputs.list.items[i];
        const char *name = input->path + input->relative,
                   *dot = drops_extension ? strrchr(name, '.') : nullptr;
        uint32_t known = names.records.count;
        differ =
            ir_atoms_add(&names, IR_ATOM_STRING,
                         dot ? (IrText){name, (size_t)(dot - name)} : ir_text(name)) >= known ||
            ir_fail(error, (IrSpan){},
                    "%.300s and an earlier input would have the same name under -o", input->path);
    }
    ir_atoms_free(&names);
    return differ;
}

static bool find_inputs(Run *run, IrError *error) {
    const IrOptions *options = run->plan.options;
    IrInputs *inputs = &run->inputs;
    for (uint32_t i = 0; i < options->paths.count; i++)
        if (!ir_inputs_add(inputs, options->paths.items[i], error)) return false;
    if (options->files_from && !ir_inputs_add_listed(inputs, options->files_from, error))
        return false;
    if (options->write ||
        !(run->plan.is_single || run->first.pipeline->is_readonly || options->output))
        ir_inputs_drop_repeats(inputs, !options->write);
    for (uint32_t i = 0; i < inputs->list.count; i++)
        if (inputs->list.items[i].is_named && !check_named(run, &inputs->list.items[i], error))
            return false;
    if (inputs->has_folder && !check_some_language_applies(run, error)) return false;
    return !options->output || check_outputs_differ(run, error);
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void plan_output(Run *run) {
    IrPlan *plan = &run->plan;
    const IrOptions *options = plan->options;
    const IrPipeline *pipeline = run->first.pipeline;
    bool is_other_text = options->dump || pipeline->emits;
    bool has_result = run->inputs.list.count && (is_other_text || !pipeline->is_readonly ||
                                                 options->format != IR_FORMAT_KEEP);
    bool by_default = has_result && !options->write && !options->check && !options->diff &&
                      !options->output && !options->quiet;
    plan->prints_result = by_default && ((plan->is_single && !options->watch) || is_other_text);
    plan->prints_diff = options->diff || (by_default && !plan->prints_result);
    plan->output_is_folder =
        options->output &&
        (!plan->is_single || is_folder(options->output) ||
         (*options->output && options->output[strlen(options->output) - 1] == '/'));
    run->shows_progress = !plan->is_single && !options->quiet && isatty(STDERR_FILENO);
}

static bool is_script(const char *name) {
    return strlen(name) > 4 && !strcmp(name + strlen(name) - 4, ".lua");
}

static int start(Run *run) {
    const IrOptions *options = run->plan.options;
    IrError error;
    const IrLanguage *wanted = nullptr;
    if (options->language && !is_script(options->language) &&
        !(wanted = ir_language_named(options->language, &error)))
        return misuse(error.message);
    run->plan.is_single =
        options->paths.count == 1 && !options->files_from &&
        (!strcmp(options->paths.items[0], "-") || !is_folder(options->paths.items[0]));
    if (options->is_interactive && !run->plan.is_single &&
        (options->paths.count || options->files_from))
        return misuse("--repl takes one file");
    if (ir_options_setting(options, "explain") && !run->plan.is_single)
        return misuse("--explain takes one file");

    IrOutcome outcome = {};
    const IrLanguage *likely =
        run->plan.is_single ? ir_language_of_named(options->paths.items[0], wanted) : nullptr;
    if (!ir_worker_open(&run->first, run->open, &run->plan, likely, &outcome)) {
        print_outcome(run, &outcome);
        return MISUSED;
    }
    if (run->first.pipeline->emits && (options->write || options->check || options->diff))
        return misuse("a map-set's output cannot take the input's place; use -o");
    if (run->first.pipeline->own_language) wanted = run->first.pipeline->own_language;
    run->inputs = (IrInputs){.language = wanted, .applies = applies, .data = &run->first};
    if (!find_inputs(run, &error)) return misuse(error.message);
    plan_output(run);
    return DONE;
}

static void finish(Run *run) {
    const IrOptions *options = run->plan.options;
    IrPipeline *pipeline = run->first.pipeline;
    bool has_many = !run->plan.is_single && (options->paths.count || options->files_from);
    pipeline->report(pipeline, ir_buffer_view(&run->collected), has_many);
    gather_and_print(run);
    fflush(stdout);
    IrError error;
    if (options->depfile && run->status == DONE && !ir_depends_write(options->depfile, &error)) {
        fprintf(stderr, "irhost: error: %s\n", error.message);
        run->status = FAILED;
    }
    bool has_records = options->diagnostics != IR_AS_TEXT && stream_for_records(run) == stderr;
    if (has_many && !options->quiet && !has_records && (!pipeline->is_readonly || run->failed))
        fprintf(stderr, "%u changed, %u unchanged, %u failed\n", run->changed,
                run->inputs.list.count - run->changed - run->failed, run->failed);
}

static void *drive(void *data) {
    Run *run = data;
    run->status = start(run);
    if (run->status == DONE) {
        run->slots = ir_alloc(IR_MIN(run->inputs.list.count + 1, WINDOW) * sizeof *run->slots);
        if (run->plan.is_single) {
            /* Scripts print as they go, now that it is known where. */
            gather_and_print(run);
            run->first.job.stream = ir_plan_takes_stdout(&run->plan) ? stderr : stdout;
        }
        if (run->first.pipeline->wants_all && run->inputs.list.count) run_whole_program(run);
        else run_files(run);
        finish(run);
    }
    if (run->plan.options->diagnostics == IR_AS_SARIF) print_sarif(run);
    /* Freeing would be a fortieth of a small run. With several inputs, leaks could add up, and so
     * must stay visible. */
    if (run->plan.is_single && run->first.pipeline && !IR_IS_SANITIZED)
        run->first.pipeline->abandon(run->first.pipeline);
    else if (run->first.job.tree) ir_worker_close(&run->first);
    free(run->slots);
    ir_inputs_free(&run->inputs);
    ir_buffer_free(&run->collected);
    ir_buffer_free(&run->sarif_results);
    return nullptr;
}

static void *resize_for_gmp(void *block, size_t, size_t size) { return ir_realloc(block, size); }

/* This spares a small run a thread. Sanitizers fix the main stack's size at the start. */
static bool enlarge_own_stack() {
    struct rlimit limit;
    if (IR_IS_SANITIZED || gettid() != getpid() || getrlimit(RLIMIT_STACK, &limit) != 0)
        return false;
    limit.rlim_cur = IR_MAX(limit.rlim_cur, STACK_SIZE);
    return setrlimit(RLIMIT_STACK, &limit) == 0;
}

int ir_drive(const IrOptions *options, IrOpenPipeline *open) {
    mp_set_memory_functions(ir_alloc, resize_for_gmp, nullptr);
    Run *run = ir_alloc(sizeof *run);
    run->plan = (IrPlan){options, .colour_out = is_coloured(STDOUT_FILENO),
                         .colour_error = is_coloured(STDERR_FILENO)};
    run->open = open;
    pthread_mutex_init(&run->lock, nullptr);
    pthread_cond_init(&run->advanced, nullptr);
    if (options->write || options->output) ir_files_guard_writes();
    if (options->depfile) ir_depends_keep();
    pthread_t thread;
    if (enlarge_own_stack()) drive(run);
    else if (start_thread(&thread, drive, run)) pthread_join(thread, nullptr);
    else ir_out_of_memory();
    int status = run->status;
    free(run);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fputs("irhost: error: cannot write to standard output\n", stderr);
    return FAILED;
}
