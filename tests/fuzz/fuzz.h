/* The properties that libFuzzer tries to break. Each function aborts if its own does not hold. */
#ifndef IR_TESTS_FUZZ_H
#define IR_TESTS_FUZZ_H

#include "ir/language.h"

void fuzz_demand(bool holds, const char *what, const IrError *error);

/* Whatever parses verifies, comes back byte for byte through the printer, and prints afresh as the
 * same tree, unless the printer `may_refuse` to. */
void fuzz_file(IrTree *tree, const IrLanguage *language, IrText text, bool may_refuse);

/* A pattern with no holes matches its own copy. */
void fuzz_pattern(IrTree *tree, const IrLanguage *language, IrText text);

/* A template is refused or renders, and once it is escaped it renders as itself. */
void fuzz_template(IrTree *tree, IrText text);

/* A grammar, as grammars.lua writes it, is refused in words meant for its author, or makes a
 * language of which fuzz_file() holds. */
void fuzz_grammar(IrText text);

#endif
