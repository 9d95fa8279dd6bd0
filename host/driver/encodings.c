#include "driver/encodings.h"

#include "base/unicode.h"

#include <errno.h>
#include <iconv.h>

static unsigned line_at(IrText text, const char *at) {
    unsigned line = 1;
    for (const char *each = text.data; each < at; each++) line += *each == '\n';
    return line;
}

static bool refuse(IrText text, const char *at, const char *name, bool decodes, IrError *error) {
    if (decodes)
        return ir_fail(error, (IrSpan){},
                       "the file declares the encoding '%.60s', which has no byte 0x%02X as on "
                       "line %u",
                       name, (uint8_t)*at, line_at(text, at));
    unsigned line = line_at(text, at);
    return ir_fail(error, (IrSpan){},
                   "the file declares the encoding '%.60s', which cannot hold the U+%04X on line "
                   "%u of the result, so nothing is written",
                   name, (unsigned)ir_utf8_next(&at, text.data + text.length), line);
}

static bool convert(IrText text, const char *name, bool decodes, IrBuffer *out, IrError *error) {
    iconv_t converter = decodes ? iconv_open("UTF-8", name) : iconv_open(name, "UTF-8");
    if ((intptr_t)converter == -1 && errno == ENOMEM) ir_out_of_memory();
    if ((intptr_t)converter == -1)
        return ir_fail(error, (IrSpan){}, "the file declares the unknown encoding '%.60s'", name);
    char *at = (char *)text.data;
    size_t left = text.length, status;
    bool is_last;
    do { /* the last call, with no text, ends a shift sequence */
        size_t room = left * 2 + 16;
        char *to = ir_buffer_reserve(out, room);
        is_last = !left;
        status = iconv(converter, is_last ? nullptr : &at, &left, &to, &room);
        out->length = (size_t)(to - out->data);
    } while (!is_last && (status != (size_t)-1 || errno == E2BIG));
    iconv_close(converter);
    return !left || refuse(text, at, name, decodes, error);
}

/* Leaves `out` empty if `text` declares no other encoding than UTF-8. */
static bool recode(const IrLanguage *language, IrText text, bool decodes, IrBuffer *out,
                   IrError *error) {
    IrBuffer name = {};
    bool done = !language->declared_encoding ||
                (language->declared_encoding(text, &name, error) &&
                 (!name.length || convert(text, ir_buffer_view(&name).data, decodes, out, error)));
    ir_buffer_free(&name);
    return done;
}

const IrSource *ir_decode_file(IrSources *sources, const IrLanguage *language, const IrSource *file,
                               IrError *error) {
    IrBuffer text = {};
    if (!recode(language, ir_sources_text(sources, file->span), true, &text, error)) file = nullptr;
    else if (text.length) file = ir_sources_add(sources, file->name, ir_buffer_view(&text), error);
    ir_buffer_free(&text);
    return file;
}

static bool check_reversible(const IrLanguage *language, IrText original, IrError *error) {
    IrBuffer decoded = {}, again = {};
    bool done = recode(language, original, true, &decoded, error) &&
                recode(language, ir_buffer_view(&decoded), false, &again, error) &&
                (!again.length || ir_text_equals(ir_buffer_view(&again), original) ||
                 ir_fail(error, (IrSpan){},
                         "its encoding would not give back the bytes that no pass touched, so "
                         "nothing is written; save it as UTF-8"));
    ir_buffer_free(&decoded);
    ir_buffer_free(&again);
    return done;
}

bool ir_encode_file(const IrLanguage *language, IrBuffer *text, IrText original, IrError *error) {
    IrBuffer encoded = {};
    bool done = recode(language, ir_buffer_view(text), false, &encoded, error);
    if (done && encoded.length) {
        done = check_reversible(language, original, error);
        text->length = 0;
        ir_buffer_text(text, ir_buffer_view(&encoded));
    }
    ir_buffer_free(&encoded);
    return done;
}
