/* The core as a C library: `find_package(irhost)`, and link `irhost::core`.
 *
 * Make a tree, read a file into its sources, parse it, walk and edit it, print it, and check the
 * text. examples/c_pass does all of that. Each header below states its own contract; in all of
 * them a tree belongs to one thread, and a function that fails fills an IrError and changes
 * nothing. A parser recurses, so give a thread that reads deeply nested input a stack of 64 MiB. */
#ifndef IR_IRHOST_H
#define IR_IRHOST_H

#include "analysis/flow.h"
#include "analysis/scopes.h"
#include "driver/files.h"
#include "ir/copy.h"
#include "ir/edit.h"
#include "ir/list.h"
#include "ir/parser.h"
#include "ir/rules.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "lang/languages.h"
#include "print/check.h"
#include "print/dump.h"
#include "print/printer.h"

#endif
