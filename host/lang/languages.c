#include "lang/languages.h"

#include <ctype.h>

extern const IrLanguage ir_firrtl;
extern const IrLanguage ir_javascript;
extern const IrLanguage ir_typescript;
extern const IrLanguage ir_python;
extern const IrLanguage ir_json;
extern const IrLanguage ir_mlir;

const IrLanguage *const ir_languages[] = {
    &ir_javascript, &ir_typescript, &ir_python, &ir_json, &ir_mlir, &ir_firrtl, nullptr,
};

const IrLanguage *ir_language_named(const char *name, IrError *error) {
    IrGuess guess = {.wrong = name};
    for (const IrLanguage *const *each = ir_languages; *each; each++) {
        if (!strcmp((*each)->name, name)) return *each;
        ir_guess_offer(&guess, (*each)->name);
    }
    ir_fail(error, (IrSpan){}, "there is no language '%.100s'", name);
    ir_guess_suggest(&guess, error);
    return nullptr;
}

bool ir_language_takes(const IrLanguage *language, const char *path) {
    const char *dot = strrchr(path, '.');
    char extension[32];
    size_t length = dot ? strlen(dot) : 0;
    if (!length || length > sizeof extension) return false;
    for (size_t i = 0; i < length; i++) extension[i] = (char)tolower((uint8_t)dot[i]);
    return ir_words_have(language->extensions, (IrText){extension, length});
}

const IrLanguage *ir_language_for(const char *path) {
    const IrLanguage *const *each = ir_languages;
    while (*each && !ir_language_takes(*each, path)) each++;
    return *each;
}
