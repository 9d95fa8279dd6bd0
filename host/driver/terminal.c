#include "driver/terminal.h"

#include "driver/files.h"

#include <dlfcn.h>
#include <editline/readline.h>
#include <limits.h>
#include <locale.h>
#include <unistd.h>

enum { HISTORY_LINES = 1000 };

/* clang-format off */
#define SYMBOLS(X) \
    X(readline) X(add_history) X(read_history) X(write_history) X(stifle_history) X(using_history) \
    X(rl_completion_matches) X(rl_attempted_completion_function) X(rl_attempted_completion_over) \
    X(rl_completion_append_character) X(rl_basic_word_break_characters) X(rl_line_buffer) X(rl_point)
/* clang-format on */

static struct {
#define DECLARE(name) typeof(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    SYMBOLS(DECLARE)
    char history[PATH_MAX];
    IrCompleter completer;
    int offered;
} edit;

static char *next_offer(const char *, int is_later) {
    edit.offered = is_later ? edit.offered + 1 : 0;
    IrText line = {*edit.rl_line_buffer, (size_t)*edit.rl_point};
    const char *offer = edit.completer.offer(edit.completer.data, line, edit.offered);
    return offer ? ir_strdup(offer) : nullptr;
}

static char **complete(const char *word, int, int) {
    *edit.rl_attempted_completion_over = true; /* or names of files are offered */
    *edit.rl_completion_append_character = '\0';
    return edit.rl_completion_matches(word, next_offer);
}

bool ir_terminal_open(const char *history, IrError *error) {
    void *library = dlopen(IR_LIBEDIT, RTLD_LAZY);
    if (!library) return ir_fail(error, (IrSpan){}, "--repl needs libedit: %.300s", dlerror());
#define FIND(name) *(void **)&edit.name = dlsym(library, #name);
    SYMBOLS(FIND)
    setlocale(LC_CTYPE, "");
    *edit.rl_attempted_completion_function = complete;
    *edit.rl_basic_word_break_characters = " \t\n\"'.,:;=<>()[]{}+-*/%^#&|~";
    edit.using_history();
    edit.stifle_history(HISTORY_LINES);
    if (!history) return true;
    /* Where it cannot be made, lines last for this session. */
    if (access(history, F_OK) != 0) ir_file_write(history, nullptr, ir_text(""), error);
    snprintf(edit.history, sizeof edit.history, "%s", history);
    edit.read_history(history);
    return true;
}

char *ir_terminal_read(const char *prompt, IrCompleter completer) {
    edit.completer = completer;
    char *line = edit.readline(prompt);
    if (line && *line) {
        edit.add_history(line);
        if (*edit.history) edit.write_history(edit.history);
    }
    return line;
}
