/* An allocator for libgit2 that never fails: when its own does, libgit2 1.5 crashes. */
#ifndef IR_DRIVER_LIBGIT2_MEMORY_H
#define IR_DRIVER_LIBGIT2_MEMORY_H

#include <git2.h>
#include <git2/sys/alloc.h>

extern const git_allocator ir_git_allocator;

#endif
