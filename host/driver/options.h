/* The command line. Strings point into `argv`. */
#ifndef IR_DRIVER_OPTIONS_H
#define IR_DRIVER_OPTIONS_H

#include "ir/language.h"

#include <stdio.h>

typedef struct {
    const char *kind; /* the option's name: "script", "pass", "eval", "rule", "find" or "emit" */
    const char *text;
    const char *replacement; /* of a rule */
} IrStepOption;

/* An option that only the pipeline reads. A flag's value is empty. */
typedef struct {
    const char *name, *value;
} IrSetting;

typedef struct {
    IR_VEC(IrStepOption) steps;
    IR_VEC(IrSetting) settings;
    IR_VEC(const char *) paths;
    const char *language, *files_from, *output, *dump;
    IrFormat format;
    unsigned workers;
    bool write, diff, check, quiet, all_diagnostics, help, version;
} IrOptions;

bool ir_options_parse(IrOptions *options, int argc, char **argv, IrError *error);
void ir_options_free(IrOptions *options);
void ir_options_help(FILE *out);

#endif
