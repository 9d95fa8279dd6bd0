/* Joins the driver to the Lua pipeline. */
#include "host.h"

#include "driver/watch.h"

int main(int argc, char **argv) {
    IrOptions options;
    IrError error;
    int status = 0;
    ir_memory_tune();
    if (!ir_options_parse(&options, argc, argv, &error)) {
        fprintf(stderr, "irhost: error: %s\nSee irhost --help.\n", error.message);
        status = 2;
    } else if (options.help) {
        ir_options_help(stdout);
    } else if (options.version) {
        puts("irhost " IR_VERSION " (" LUA_RELEASE ")");
    } else {
        status = (options.watch ? ir_watch : ir_drive)(&options, lh_open_pipeline);
    }
    ir_options_free(&options);
    return status;
}
