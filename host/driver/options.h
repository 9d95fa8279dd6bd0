/* The command line. Strings point into `argv`. */
#ifndef IR_DRIVER_OPTIONS_H
#define IR_DRIVER_OPTIONS_H

#include "base/records.h"
#include "ir/language.h"

#include <stdio.h>

typedef struct {
    const char *kind; /* the option's name: "script", "pass", "rule"... */
    const char *text;
    const char *replacement; /* of a rule; or the type of --schema */
} IrStepOption;

/* An option that only the pipeline reads. A flag's value is empty. */
typedef struct {
    const char *name, *value;
} IrSetting;

typedef struct {
    IR_VEC(IrStepOption) steps;
    IR_VEC(IrSetting) settings;
    IR_VEC(const char *) paths;
    const char *language, *files_from, *output, *dump, *depfile;
    IrFormat format;
    IrDiagnosticFormat diagnostics;
    unsigned workers;
    bool write, diff, check, quiet, all_diagnostics, source_map, watch, help, version;
    bool is_interactive; /* a step is --repl */
} IrOptions;

bool ir_options_parse(IrOptions *options, int argc, char **argv, IrError *error);
/* The last value of a setting, or null. */
const char *ir_options_setting(const IrOptions *options, const char *name);
void ir_options_free(IrOptions *options);
void ir_options_help(FILE *out);

#endif
