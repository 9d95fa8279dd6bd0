/* What the parts of the language `json` share. */
#ifndef IR_LANG_JSON_JSON_H
#define IR_LANG_JSON_JSON_H

#include "ir/declare.h"
#include "ir/language.h"
#include "ir/pattern.h"

enum {
    JSON_BEFORE_FIRST = IR_FIRST_KIND - 1,
#define NODE(name, ...) KIND_##name,
#include "lang/json/nodes.def"
#undef NODE
    JSON_KIND_COUNT,
};

#define FIELD IR_FIELD_AS_MEMBER
#define NODE(name, categories, options, fields) \
    typedef struct { \
        IrNode node; \
        fields \
    } name;
#include "lang/json/nodes.def"
#undef NODE
#undef FIELD

#define JSON(Type, tree, id) ((JSON##Type *)ir_node(tree, id))

static inline bool json_is_object(const IrTree *tree, IrId id) {
    return ir_kind(tree, id) == KIND_JSONObject;
}

/* In `{"type": ..., "fields": {...}}` the outer object is a wrapper, and the inner its fields. */
typedef enum { JSON_FLAT = IR_ABSENT, JSON_WRAPPER = IR_TRUE, JSON_FIELDS = IR_FALSE } JsonForm;

/* parse.c */
bool json_parse(IrTree *tree, const IrSchema *schema, const IrSource *source, unsigned goal,
                IrId *result, IrError *error);

/* fields.c */
extern const IrOpenFields json_open_fields;
/* Works out an object's type and form from its members. `type` and `fields` are the values of those
 * two, or 0. */
void json_classify(IrTree *tree, IrId object, IrId type, IrId fields);
/* The same, after its members changed. */
void json_reclassify(IrTree *tree, IrId object);

/* patterns.c */
extern const IrPatternRules json_patterns;

#endif
