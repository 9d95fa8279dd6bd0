/* A format describes an operation's custom syntax as a row of elements. parse_custom.c reads by it
 * and print_custom.c writes by it; verify.c holds operations to the types that it implies. */
#ifndef IR_LANG_MLIR_FORMAT_H
#define IR_LANG_MLIR_FORMAT_H

#include "lang/mlir/operations.h"
#include "lang/mlir/syntax.h"

#define MLIR_DYNAMIC "-9223372036854775808" /* in a list of indices: an operand stands here */

/* How a type follows from the format's variables, which are the letters A to Z. */
typedef struct {
    enum { MLIR_WRITTEN, MLIR_FIXED, MLIR_VARIABLE, MLIR_ELEMENT_OF, MLIR_BOOL_LIKE } how;
    uint8_t variable;
    bool many;
    IrAtom fixed; /* for a variable: its type if none is written */
} MlirRule;

typedef enum {
    MLIR_LITERAL,       /* `text` */
    MLIR_OPTIONAL,      /* the elements before `end`, or none of them */
    MLIR_OPERANDS,      /* `group` */
    MLIR_INITS,         /* `%argument = %operand, ...` */
    MLIR_BIND,          /* arguments of the first region, typed by `rule` */
    MLIR_TYPE,          /* `rule` */
    MLIR_RESULT_TYPES,  /* one type, or a list in parentheses */
    MLIR_FUNCTION_TYPE, /* `text` has the variables of its inputs, `rule` of its results, and
                           `detail` its own */
    MLIR_SUCCESSOR,
    MLIR_REGION, /* `text` names the terminator that may be left out */
    MLIR_BODY,   /* a region that always has a block */
    MLIR_REGION_LIST,
    MLIR_DICTIONARY, /* after the keyword `text`, if any */
    MLIR_SIGNATURE,  /* of func.func */
    MLIR_SWITCH,     /* the targets of cf.switch: two groups */
    MLIR_CASES,      /* the regions of scf.index_switch */
    MLIR_BOUNDS,     /* of scf.forall: three groups */
    /* The attribute that `text` names. */
    MLIR_ATTRIBUTE,
    MLIR_STRING,
    MLIR_TYPED,   /* whose type is `rule` */
    MLIR_SYMBOL,  /* a string, written as `@name` */
    MLIR_WORD,    /* a string, written as one of `choices` */
    MLIR_UNIT,    /* written as its name */
    MLIR_INTEGER, /* of the type `detail` */
    MLIR_ENUM,    /* the same or a boolean, written as one of `choices` */
    MLIR_FLAGS,   /* written without the `#dialect.name` in `detail` */
    MLIR_MAP,     /* written without `affine_map<>` */
    MLIR_TYPE_ATTRIBUTE,
    MLIR_INITIAL, /* the value of memref.global */
    MLIR_INDICES, /* `[1, %i]`: a group too */
} MlirElementKind;

typedef struct {
    MlirElementKind kind;
    bool glued; /* no space goes before it */
    uint8_t end, group;
    MlirRule rule;
    IrAtom text, detail, choices;
} MlirElement;

enum { MLIR_ELEMENT_LIMIT = 64, MLIR_GROUP_LIMIT = 12, MLIR_VARIABLES = 26 };

struct MlirFormat {
    unsigned count, group_count, result_count, name_count;
    unsigned variadic; /* a bit for each group whose size may be other than 1 */
    IrAtom segments;   /* `operandSegmentSizes`, if that holds the sizes of the groups */
    MlirRule groups[MLIR_GROUP_LIMIT], results[MLIR_GROUP_LIMIT];
    IrAtom names[MLIR_ELEMENT_LIMIT]; /* of the attributes that it spells */
    MlirElement elements[MLIR_ELEMENT_LIMIT];
};

/* Released with free(). Null on error. */
MlirFormat *mlir_format_compile(IrTree *tree, const char *text, IrError *error);
bool mlir_format_spells(const MlirFormat *format, IrAtom attribute);
/* Takes the next run of characters that are not spaces. */
bool mlir_take_word(const char **text, IrText *word);
/* The position of `word` among an element's choices, or -1. */
int mlir_choice(const IrTree *tree, const MlirElement *element, IrText word);
/* The attribute that an enumeration's choice stands for. */
IrAtom mlir_enum_attribute(IrTree *tree, const MlirElement *element, int choice);
/* The type that a rule gives when its variable is `type`; or 0. */
IrAtom mlir_apply_rule(IrTree *tree, MlirRule rule, IrAtom type);

/* The dialect that may be left out of the names in the regions of a custom operation; or null. */
const char *mlir_default_dialect(IrText operation);

/* fit.c: an operation's parts, as a format divides them. */

/* Some neighbours in a list of operands or values. */
typedef struct {
    IrId first;
    uint32_t count;
} MlirRun;

/* All from `first` to the end of its list. */
static inline MlirRun mlir_run_from(const IrTree *tree, IrId first) {
    return (MlirRun){first, mlir_count(tree, first)};
}

/* Takes `count` items from `*next` on, and moves that past them. */
static inline MlirRun mlir_take_run(const IrTree *tree, IrId *next, uint32_t count) {
    MlirRun run = {*next, count};
    while (count--) *next = ir_next(tree, *next);
    return run;
}

typedef struct {
    MlirRun groups[MLIR_GROUP_LIMIT], variables[MLIR_VARIABLES];
    uint32_t bound;      /* a bit for each variable */
    MlirRun arguments;   /* of the first region, if the format binds them */
    uint32_t many_bound; /* how many of them `bind(type*)` takes */
} MlirParts;

typedef enum { MLIR_FITS, MLIR_NEEDS_GENERIC, MLIR_INVALID } MlirFit;

/* Sets `error` for MLIR_INVALID. */
MlirFit mlir_fit(IrTree *tree, IrId op, const MlirFormat *format, MlirParts *parts, IrError *error);

#endif
