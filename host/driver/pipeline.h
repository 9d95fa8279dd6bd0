/* What the driver runs on each file. It knows nothing else about passes, or about Lua. */
#ifndef IR_DRIVER_PIPELINE_H
#define IR_DRIVER_PIPELINE_H

#include "driver/options.h"
#include "print/origins.h"

typedef struct {
    char *extension;
    IrBuffer text;
    IrOrigins origins; /* for --source-map */
} IrEmitted;

/* What a pipeline works on and leaves behind. A worker has one, and empties it after each file.
 * The file's root, and diagnostics, are in the tree. */
typedef struct {
    IrTree *tree;
    const char *path;
    const IrLanguage *language;
    FILE *stream;             /* where scripts print; null: to `printed` */
    bool colour;              /* on standard output */
    IrBuffer printed, logged; /* the latter is for standard error */
    IrBuffer collected;       /* for the report; those of all files are joined in order */
    IrBuffer explained;       /* for --explain: every diagnostic so far, as JSON lines */
    IR_VEC(IrEmitted) emitted;
} IrJob;

typedef struct {
    const char *path;
    IrId root;
} IrParsed;

typedef struct IrPipeline IrPipeline;

/* Each worker opens its own pipeline. Functions that return false have reported to the tree. */
struct IrPipeline {
    bool is_readonly; /* no step can change a file */
    bool emits;       /* its result is what map-sets give, and not the program */
    bool wants_all;   /* it is to run once, on all files together */
                      /* The language that --language FILE.lua made, or null. */
    const IrLanguage *own_language;
    /* Readies the steps for a language; what it puts in the tree outlasts each file. False, with
     * `why` set, if a step (`every`) or all steps do not apply to it. */
    bool (*prepare)(IrPipeline *pipeline, const IrLanguage *language, bool every, IrError *why);
    /* Whether any step could do anything with this text of the job's language. */
    bool (*wants)(IrPipeline *pipeline, IrText text);
    /* `afresh`: the scripts must not remember having been loaded or run. */
    bool (*run)(IrPipeline *pipeline, const IrParsed *files, uint32_t count, bool afresh);
    /* Makes one of those files' results the tree's root, and renders it if the pipeline emits. */
    bool (*finish)(IrPipeline *pipeline, uint32_t index);
    bool (*report)(IrPipeline *pipeline, IrText collected, bool afresh);
    void (*close)(IrPipeline *pipeline);
    /* The same, less freeing memory, for a process that is about to end. */
    void (*abandon)(IrPipeline *pipeline);
};

/* Loads the steps. The job's language, if set, is that of the only input. Null on error. */
typedef IrPipeline *IrOpenPipeline(const IrOptions *options, IrJob *job);

/* Does what the options say, and returns the status with which the process should now end. */
int ir_drive(const IrOptions *options, IrOpenPipeline *open);

#endif
