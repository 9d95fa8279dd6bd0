/* What is known about an operation, by its name: its effects, and its custom syntax. table.c
 * declares those of the built-in dialects, and scripts add more. docs/mlir.md describes the words
 * of both. */
#ifndef IR_LANG_MLIR_OPERATIONS_H
#define IR_LANG_MLIR_OPERATIONS_H

#include "lang/mlir/nodes.h"

/* In the order of mlir_trait_names. */
enum {
    MLIR_ALLOCATE = 1 << 0,
    MLIR_READ = 1 << 1,
    MLIR_WRITE = 1 << 2,
    MLIR_GLOBAL = 1 << 3,  /* may do anything, but to memory that it cannot reach */
    MLIR_TRAP = 1 << 4,    /* may stop the program, or never end */
    MLIR_PARTIAL = 1 << 5, /* undefined for some operands, so it must not be run on speculation */
    MLIR_EFFECTS = (1 << 6) - 1,
    MLIR_REGIONS = 1 << 6, /* runs its regions where it stands, and has their effects */
    MLIR_LOOP = 1 << 7,
    MLIR_TERMINATOR = 1 << 8,
    MLIR_COMMUTATIVE = 1 << 9,
    MLIR_ISOLATED = 1 << 10, /* its regions use no value from outside */
    MLIR_GRAPH = 1 << 11,    /* a use in its region may come before the definition */
    MLIR_LOAD = 1 << 12,     /* gives what a store with the same later operands put there */
    MLIR_STORE = 1 << 13,
    MLIR_INSPECT = 1 << 14, /* looks only at the shape of its operands */
};

extern const char *const mlir_trait_names[]; /* ended by null */

/* The memory that an operand, counted from 1, refers to; or else a resource with a name. */
typedef struct {
    bool writes;
    uint32_t operand;
    IrAtom name;
} MlirAccess;

enum { MLIR_ACCESS_LIMIT = 16 };

typedef struct MlirFormat MlirFormat;

typedef struct {
    unsigned traits;
    unsigned access_count;
    MlirAccess accesses[MLIR_ACCESS_LIMIT];
    MlirFormat *format; /* Null: it has only the generic syntax */
} MlirInfo;

/* Never null: an operation that is not declared is MLIR_GLOBAL and MLIR_GRAPH. */
const MlirInfo *mlir_info_named(IrTree *tree, IrAtom name);

static inline const MlirInfo *mlir_info(IrTree *tree, IrId op) {
    return mlir_info_named(tree, MLIR(Operation, tree, op)->name);
}

/* Until the tree is rewound. A null `traits` or `format` leaves that as it was. */
bool mlir_declare(IrTree *tree, IrAtom name, const char *traits, const char *format,
                  IrError *error);

/* table.c. One row serves all the `names`, separated by spaces, of a dialect. */
typedef struct {
    const char *dialect, *names, *traits, *format;
} MlirRow;

extern const MlirRow mlir_table[]; /* ended by one with no dialect */

#endif
