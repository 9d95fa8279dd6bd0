/* Reading lines at a terminal, with libedit's editing, history and completion. libedit is loaded on
 * first use, and has one state for the process. */
#ifndef IR_DRIVER_TERMINAL_H
#define IR_DRIVER_TERMINAL_H

#include "base/error.h"

/* `offer` gives the `index`th word that could stand for the last word of `line`, or null after the
 * last. The word is good until the next call. */
typedef struct {
    const char *(*offer)(void *data, IrText line, int index);
    void *data;
} IrCompleter;

/* `history` is the file that keeps lines between sessions, or null. */
bool ir_terminal_open(const char *history, IrError *error);
/* A line without its end, for the caller to free; or null at the end of the input. */
char *ir_terminal_read(const char *prompt, IrCompleter completer);

#endif
