/* Turns a language's nodes.def into C. The file lists each type as
 *
 *     NODE(IfStatement, "Statement", 0,
 *          CHILD(test, "Expression")
 *          FIELD(alternate, IR_CHILD, "Statement", .options = IR_OPTIONAL))
 *
 * with its categories, its options and its fields. To use it, define NODE, define FIELD as one of
 * the forms below, and include the file: lang/javascript/nodes.h and schema.c show how. */
#ifndef IR_IR_DECLARE_H
#define IR_IR_DECLARE_H

#include "ir/tree.h"

#define IR_FIELD_AS_MEMBER(name, ...) uint32_t name;
#define IR_FIELD_AS_KIND(name, kind, ...) kind,
#define IR_FIELD_AS_SPEC(field, of_kind, ...) \
    {.name = #field, .kind = of_kind, .accepts = __VA_ARGS__},

#define IR_NODE_AS_SPEC(name, categories, options, fields) \
    {#name, categories, options, (const IrFieldSpec[]){fields{}}},

#define CHILD(name, accepts) FIELD(name, IR_CHILD, accepts)
#define MAYBE(name, accepts) FIELD(name, IR_CHILD, accepts, .options = IR_OPTIONAL)
#define LIST(name, accepts) FIELD(name, IR_LIST, accepts)
#define STRING(name) FIELD(name, IR_STRING, nullptr)
#define MAYBE_STRING(name) FIELD(name, IR_STRING, nullptr, .options = IR_OPTIONAL)
#define ONE_OF(name, values) FIELD(name, IR_STRING, values)
#define FLAG(name) FIELD(name, IR_FLAG, nullptr)
#define HIDDEN_FLAG(name) FIELD(name, IR_FLAG, nullptr, .options = IR_DERIVED | IR_HIDDEN)

/* The index of a field, from the struct that was made for its type. */
#define IR_FIELD_INDEX(Struct, field) \
    ((unsigned)((offsetof(Struct, field) - sizeof(IrNode)) / sizeof(uint32_t)))

#endif
