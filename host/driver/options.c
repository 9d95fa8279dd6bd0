/* One table describes each option, to getopt_long and to --help alike. */
#include "driver/options.h"

#include <fnmatch.h>
#include <getopt.h>
#include <limits.h>
#include <unistd.h>

enum { MOST_WORKERS = 1024, FIRST_LONG_ONLY = UCHAR_MAX + 1 };

typedef enum { HEADING, STEP, FLAG, STRING, SETTING, WORKERS, CHOICE } Action;

typedef struct {
    Action action;
    char letter;
    const char *name, *value, *help;
    size_t offset;
} Option;

#define AT(field) offsetof(IrOptions, field)

/* clang-format off */
static const Option table[] = {
    {HEADING, .help = "Steps, run in the order given, except as `after` and `before` require"},
    {STEP, 's', "script", "FILE", "a Lua script"},
    {STEP, 0, "pass", "NAME", "a bundled pass: see --list-passes"},
    {STEP, 'e', "eval", "CODE", "Lua code, with `ir` set"},
    {STEP, 0, "rule", "FROM TO", "rewrite a pattern: --rule 'f($A)' 'g($A)'"},
    {STEP, 0, "find", "PATTERN", "list matches as path:line:column: text"},

    {HEADING, .help = "Input"},
    {STRING, 0, "language", "NAME", "the language of the input (default: by extension)", AT(language)},
    {SETTING, 0, "arg", "KEY=VALUE", "set ir.args.KEY"},
    {SETTING, 0, "externs", "FILE", "declarations that are read and never printed"},
    {STRING, 0, "files-from", "FILE", "more paths, one a line; - is standard input", AT(files_from)},
    {WORKERS, 'j', "jobs", "N", "files to work on at once (default: all cores)"},

    {HEADING, .help = "Output: one file goes to standard output; several default to --diff"},
    {FLAG, 0, "write", nullptr, "replace each file that changed", AT(write)},
    {FLAG, 0, "diff", nullptr, "print the changes, for git apply", AT(diff)},
    {FLAG, 0, "check", nullptr, "change nothing; exit with 1 if a file would change", AT(check)},
    {STRING, 'o', "output", "PATH", "write to this file, or into this folder", AT(output)},
    {FLAG, 'q', "quiet", nullptr, "print no program and no summary", AT(quiet)},
    {STEP, 0, "emit", "NAME|FILE.lua", "render through a map-set; may be repeated"},
    {CHOICE, 0, "format", "keep|pretty|compact", "keep the layout (default), or print afresh", AT(format)},
    {STRING, 0, "dump", "tree|json|cfg", "print the tree, or control flow for Graphviz", AT(dump)},
    {FLAG, 0, "source-map", nullptr, "with -o: write OUTPUT.map beside each output", AT(source_map)},
    {STRING, 0, "depfile", "FILE", "with -o: write what was read as a rule for make", AT(depfile)},
    {CHOICE, 0, "diagnostics", "text|json|sarif", "the form of errors and warnings", AT(diagnostics)},
    {FLAG, 0, "all-diagnostics", nullptr, "keep exact repeats", AT(all_diagnostics)},

    {HEADING, .help = "Working on a pass"},
    {SETTING, 0, "test", nullptr, "run the `tests` of each script or bundled pass named"},
    {FLAG, 0, "watch", nullptr, "run again whenever a script or an input is saved", AT(watch)},
    {STEP, 0, "repl", nullptr, "a Lua prompt, with `ir`, `root` and `file` set"},
    {SETTING, 0, "explain", "FILE.html", "write a page that shows what each pass did"},
    {SETTING, 0, "print-after", "NAME", "show the program after this pass, or after `all`"},
    {SETTING, 0, "time-passes", nullptr, "show the CPU time of each pass"},
    {SETTING, 0, "verify-each", nullptr, "check the tree and its text after each pass"},

    {HEADING, .help = "About"},
    {STEP, 0, "list-passes", nullptr, "list the bundled passes"},
    {STEP, 0, "schema", "LANGUAGE [TYPE]", "list node types and their fields"},
    {STEP, 0, "definitions", "FOLDER", "write LuaCATS definitions of the node types"},
    {FLAG, 'h', "help", nullptr, "print this", AT(help)},
    {FLAG, 0, "version", nullptr, "print the version", AT(version)},
};
/* clang-format on */

void ir_options_help(FILE *out) {
    fputs("Usage: irhost [STEP]... [OPTION]... [PATH]...\n"
          "Runs compiler passes, written in Lua, on source code.\n"
          "A PATH is a file, a folder, or - for standard input. With none, scripts simply run.\n",
          out);
    for (const Option *option = table; option < table + IR_COUNT(table); option++) {
        if (option->action == HEADING) {
            fprintf(out, "\n%s\n", option->help);
            continue;
        }
        int width =
            option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");
        width += fprintf(out, "--%s %s", option->name, option->value ? option->value : "");
        fprintf(out, "%*s %s\n", IR_MAX(35 - width, 1), "", option->help);
    }
    fputs("\nExit status: 0 done; 1 an error in some file, or --check found a change;\n"
          "2 bad usage, or a script that does not load.\n",
          out);
}

/* The position of `value` among an option's choices, `a|b|c`; or -1. */
static int choice(const Option *option, const char *value, IrError *error) {
    int index = 0;
    for (const char *at = option->value; *at; index++) {
        size_t length = strcspn(at, "|");
        if (ir_text_is((IrText){at, length}, value)) return index;
        at += length + (at[length] == '|');
    }
    ir_fail(error, (IrSpan){}, "--%s takes %s, not '%.100s'", option->name, option->value, value);
    return -1;
}

static bool take(IrOptions *options, const Option *option, int argc, char **argv, IrError *error) {
    void *field = (char *)options + option->offset;
    char *end;
    switch (option->action) {
    case STEP:
        ir_vec_push(&options->steps, (IrStepOption){option->name, optarg});
        if (!strcmp(option->name, "schema") && optind < argc && argv[optind][0] != '-')
            ir_vec_last(&options->steps).replacement = argv[optind++];
        if (strcmp(option->name, "rule") != 0) return true;
        if (optind == argc)
            return ir_fail(error, (IrSpan){}, "--rule takes a pattern and its replacement");
        ir_vec_last(&options->steps).replacement = argv[optind++];
        return true;
    case FLAG: return *(bool *)field = true;
    case STRING:
        *(const char **)field = optarg;
        return option->value[0] < 'a' || choice(option, optarg, error) >= 0;
    case SETTING:
        ir_vec_push(&options->settings, (IrSetting){option->name, optarg ? optarg : ""});
        return !optarg || !strchr(option->value, '=') || strchr(optarg, '=') ||
               ir_fail(error, (IrSpan){}, "--%s takes %s, not '%.100s'", option->name,
                       option->value, optarg);
    case WORKERS: {
        long count = strtol(optarg, &end, 10);
        options->workers = (unsigned)count;
        return (!*end && count >= 1 && count <= MOST_WORKERS) ||
               ir_fail(error, (IrSpan){}, "-j takes a number from 1 to %d", MOST_WORKERS);
    }
    default: return (*(int *)field = choice(option, optarg, error)) >= 0;
    }
}

static bool refuse(const char *argument, bool lacks_value, IrError *error) {
    if (lacks_value) return ir_fail(error, (IrSpan){}, "%.100s needs a value", argument);
    IrGuess guess = {.wrong = argument + strspn(argument, "-")};
    for (const Option *option = table; option < table + IR_COUNT(table); option++)
        if (option->name) ir_guess_offer(&guess, option->name);
    ir_fail(error, (IrSpan){}, "there is no option %.100s", argument);
    return ir_guess_suggest(&guess, error);
}

const char *ir_options_setting(const IrOptions *options, const char *name) {
    for (uint32_t i = options->settings.count; i--;)
        if (!strcmp(options->settings.items[i].name, name)) return options->settings.items[i].value;
    return nullptr;
}

static bool has_step(const IrOptions *options, const char *kind) {
    for (uint32_t i = 0; i < options->steps.count; i++)
        if (!strcmp(options->steps.items[i].kind, kind)) return true;
    return false;
}

static bool reads_stdin(const IrOptions *options) {
    for (uint32_t i = 0; i < options->paths.count; i++)
        if (!strcmp(options->paths.items[i], "-")) return true;
    return options->files_from && !strcmp(options->files_from, "-");
}

/* With --test the paths are what is tested: scripts, or bundled passes. */
static void take_paths_as_steps(IrOptions *options) {
    for (uint32_t i = 0; i < options->paths.count; i++) {
        const char *path = options->paths.items[i];
        bool is_file = access(path, F_OK) == 0 || strchr(path, '/') || strcasestr(path, ".lua");
        ir_vec_push(&options->steps, (IrStepOption){is_file ? "script" : "pass", path});
    }
    options->paths.count = 0;
}

/* What is wrong with the options for working on a pass, or null. */
static const char *check_workbench(const IrOptions *options) {
    bool has_repl = has_step(options, "repl");
    if (options->watch && (options->write || has_repl))
        return "--watch goes with neither --write nor --repl";
    if ((options->watch || has_repl) && reads_stdin(options))
        return "--watch and --repl need a file, not standard input";
    if (options->depfile && !options->output) return "--depfile needs -o";
    if (options->source_map && (!options->output || options->dump))
        return "--source-map needs -o, and does not go with --dump";
    const char *page = ir_options_setting(options, "explain");
    if (page && fnmatch("*.htm", page, FNM_CASEFOLD) && fnmatch("*.html", page, FNM_CASEFOLD))
        return "--explain takes the name of the page to write, which ends in .html";
    if (ir_options_setting(options, "test") && (options->files_from || has_repl))
        return "--test goes with neither --files-from nor --repl";
    return nullptr;
}

static bool check_together(const IrOptions *options, IrError *error) {
    const char *fault = check_workbench(options);
    if (fault) return ir_fail(error, (IrSpan){}, "%s", fault);
    bool emits = has_step(options, "emit");
    const char *compares = options->write   ? "--write"
                           : options->check ? "--check"
                           : options->diff  ? "--diff"
                                            : nullptr;
    const char *replaces = options->dump     ? "--dump"
                           : emits           ? "--emit"
                           : options->output ? "-o"
                                             : nullptr;
    if (options->write && options->check) replaces = "--check";
    if (options->dump && emits) compares = "--emit";
    if (compares && replaces)
        return ir_fail(error, (IrSpan){}, "%s and %s do not go together", compares, replaces);
    return options->steps.count || options->paths.count || options->files_from || options->help ||
           options->version || ir_fail(error, (IrSpan){}, "nothing to do: name a file or a script");
}

bool ir_options_parse(IrOptions *options, int argc, char **argv, IrError *error) {
    struct option names[IR_COUNT(table) + 1] = {{}}, *name = names;
    char letters[2 * IR_COUNT(table) + 3] = "-:", *letter = letters + 2;
    for (int i = 0; i < (int)IR_COUNT(table); i++) {
        if (table[i].name)
            *name++ = (struct option){table[i].name, table[i].value != nullptr, nullptr,
                                      FIRST_LONG_ONLY + i};
        if (table[i].letter) *letter++ = table[i].letter;
        if (table[i].letter && table[i].value) *letter++ = ':';
    }
    *options = (IrOptions){};
    optind = 0;
    for (int code, at = 1; (code = getopt_long(argc, argv, letters, names, nullptr)) != -1;
         at = optind) {
        if (code == '?' || code == ':') return refuse(argv[at], code == ':', error);
        if (code == 1) ir_vec_push(&options->paths, optarg);
        for (int i = 0; i < (int)IR_COUNT(table); i++)
            if ((code == table[i].letter || code == FIRST_LONG_ONLY + i) &&
                !take(options, &table[i], argc, argv, error))
                return false;
    }
    while (optind < argc) ir_vec_push(&options->paths, argv[optind++]);
    if (ir_options_setting(options, "test")) take_paths_as_steps(options);
    options->is_interactive = has_step(options, "repl");
    options->quiet |= options->is_interactive;
    return check_together(options, error);
}

void ir_options_free(IrOptions *options) {
    ir_vec_free(&options->steps);
    ir_vec_free(&options->paths);
    ir_vec_free(&options->settings);
}
