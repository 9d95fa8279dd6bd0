/* The built-in languages. */
#ifndef IR_LANG_LANGUAGES_H
#define IR_LANG_LANGUAGES_H

#include "ir/language.h"

/* Ended by null. */
extern const IrLanguage *const ir_languages[];

/* Null, with `error` set, if there is none of that name. */
const IrLanguage *ir_language_named(const char *name, IrError *error);
/* Whether the extension of `path`, in any case, is one of the language's. */
bool ir_language_takes(const IrLanguage *language, const char *path);
/* The language that takes `path`, or null. */
const IrLanguage *ir_language_for(const char *path);

#endif
