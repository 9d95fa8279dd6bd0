#include "driver/diff.h"

#include "driver/libgit2.h"

typedef struct {
    IrBuffer *out;
    bool colour;
} Patch;

static int add_line(const git_diff_delta *, const git_diff_hunk *, const git_diff_line *line,
                    void *data) {
    const Patch *patch = data;
    IrText text = {line->content, line->content_len};
    const char *colour = line->origin == GIT_DIFF_LINE_ADDITION   ? "32"
                         : line->origin == GIT_DIFF_LINE_DELETION ? "31"
                         : line->origin == GIT_DIFF_LINE_HUNK_HDR ? "36"
                         : line->origin == GIT_DIFF_LINE_FILE_HDR ? "1"
                                                                  : "0";
    /* The header's `index` line would give the file a mode that it may not have. */
    const char *names = line->origin == GIT_DIFF_LINE_FILE_HDR
                            ? memmem(text.data, text.length, "\n--- ", 5)
                            : nullptr;
    if (names) text = (IrText){names + 1, text.length - (size_t)(names + 1 - text.data)};
    if (patch->colour) ir_buffer_format(patch->out, "\033[%sm", colour);
    if (strchr("+- ", line->origin)) ir_buffer_char(patch->out, line->origin);
    ir_buffer_text(patch->out, text);
    if (patch->colour) ir_buffer_string(patch->out, "\033[0m");
    return 0;
}

bool ir_diff(IrBuffer *out, const char *path, IrText before, IrText after, bool colour,
             IrError *error) {
    if (!ir_git_load(error)) return false;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_FORCE_TEXT;
    git_patch *patch = nullptr;
    bool done = ir_git.patch_from_buffers(&patch, before.data, before.length, path, after.data,
                                          after.length, path, &options) == 0 &&
                ir_git.patch_print(patch, add_line, &(Patch){out, colour}) == 0;
    ir_git.patch_free(patch);
    return done || ir_git_fail(error, "make the diff");
}
