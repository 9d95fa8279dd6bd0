/* Coding declarations: https://peps.python.org/pep-0263/ */
#include "base/scan.h"
#include "lang/python/nodes.h"

#include <ctype.h>

static bool is_in_name(char c) {
    return ir_is_letter(c) || ir_is_digit(c) || ir_is_one_of(c, "-_.");
}

/* coding[:=][ \t]*([-_.a-zA-Z0-9]+) */
IrText py_coding_in(IrText comment) {
    const char *end = comment.data + comment.length;
    for (const char *at = comment.data; (at = memmem(at, (size_t)(end - at), "coding", 6));) {
        at += 6;
        if (*at != ':' && *at != '=') continue;
        IrText name = {at + 1 + strspn(at + 1, " \t"), 0};
        while (is_in_name(name.data[name.length])) name.length++;
        if (name.length) return name;
    }
    return (IrText){};
}

/* The second line counts only if the first has no code. */
static IrText declaration_in(const char *at) {
    for (int line = 0; line < 2; line++) {
        at += strspn(at, " \t\f");
        IrText comment = {at, *at == '#' ? strcspn(at, "\r\n") : 0}, name = py_coding_in(comment);
        at += comment.length;
        if (name.length || !ir_is_line_end(*at)) return name;
        at += 1 + (at[0] == '\r' && at[1] == '\n');
    }
    return (IrText){};
}

/* Whether `name` is `family`, or that with a suffix such as Emacs's "-unix". */
static bool is_in_family(IrText name, const char *family) {
    size_t length = strlen(family);
    return ir_text_starts(name, family) && (name.length == length || name.data[length] == '-');
}

/* Python's names that iconv spells in another way. */
static const char *name_for_iconv(IrText name) {
    static const char *const aliases[][2] = {{"latin", "latin1"},
                                             {"mac-roman", "macintosh"},
                                             {"macroman", "macintosh"},
                                             {"iso2022-jp", "iso-2022-jp"},
                                             {"iso2022-kr", "iso-2022-kr"},
                                             {"shift-jis", "cp932"},
                                             {"sjis", "cp932"},
                                             {"shiftjis", "cp932"}};
    if (is_in_family(name, "latin-1") || is_in_family(name, "iso-latin-1") ||
        is_in_family(name, "iso-8859-1"))
        return "latin1";
    for (size_t i = 0; i < IR_COUNT(aliases); i++)
        if (ir_text_is(name, aliases[i][0])) return aliases[i][1];
    return nullptr;
}

/* In these the declaration itself could not be read. */
static bool is_wide(IrText name) {
    const char *bits = name.data + strspn(name.data, "utf-");
    return ir_text_starts(name, "ucs") || !strncmp(bits, "16", 2) || !strncmp(bits, "32", 2);
}

bool py_declared_encoding(IrText text, IrBuffer *name, IrError *error) {
    bool has_mark = ir_text_starts(text, "\xEF\xBB\xBF");
    IrText declared = declaration_in(text.data + (has_mark ? 3 : 0));
    for (size_t i = 0; i < declared.length; i++)
        ir_buffer_char(name, (char)(declared.data[i] == '_' ? '-' : tolower(declared.data[i])));
    IrText own = ir_buffer_view(name);
    bool is_default = !own.length || is_in_family(own, "utf-8");
    if (has_mark && !is_default)
        return ir_fail(error, (IrSpan){},
                       "the file starts with the byte order mark of UTF-8, but declares '%.60s'",
                       own.data);
    if (is_wide(own))
        return ir_fail(error, (IrSpan){},
                       "a comment declares the encoding '%.60s', which Python cannot read",
                       own.data);
    const char *alias = is_default || ir_words_have("utf8 utf u8", own) ? "" : name_for_iconv(own);
    if (alias) {
        name->length = 0;
        ir_buffer_string(name, alias);
    }
    return true;
}
