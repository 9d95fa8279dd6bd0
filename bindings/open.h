/* The parts of the module `irhost.native`. Each finds the module on top of the stack, and adds its
 * functions and methods. */
#ifndef IR_BINDINGS_OPEN_H
#define IR_BINDINGS_OPEN_H

#include "host.h"

#define LH_PARTS(X) \
    X(members) \
    X(open_fields) \
    X(nodes) \
    X(lists) \
    X(comments) \
    X(walks) \
    X(languages) \
    X(patterns) \
    X(scopes) \
    X(flow) \
    X(mapsets) \
    X(grammars) \
    X(compilers) \
    X(mlir) \
    X(mlir_worklist) \
    X(staging) \
    X(firrtl) \
    X(schemas) \
    X(explain) \
    X(workbench) \
    X(job)

#define LH_DECLARE_PART(name) void lh_open_##name(lua_State *L);
LH_PARTS(LH_DECLARE_PART)

#endif
