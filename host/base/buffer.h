/* Text: borrowed slices, and a buffer that grows. */
#ifndef IR_BASE_BUFFER_H
#define IR_BASE_BUFFER_H

#include "base/memory.h"

#include <string.h>

/* Bytes that someone else owns. They need not end in a NUL. */
typedef struct {
    const char *data;
    size_t length;
} IrText;

/* The two arguments that "%.*s" takes. */
#define IR_TEXT_ARGS(text) (int)(text).length, (text).data

static inline IrText ir_text(const char *string) { return (IrText){string, strlen(string)}; }

static inline bool ir_text_equals(IrText a, IrText b) {
    return a.length == b.length && (!a.length || !memcmp(a.data, b.data, a.length));
}

static inline bool ir_text_is(IrText text, const char *string) {
    return ir_text_equals(text, ir_text(string));
}

static inline bool ir_text_starts(IrText text, const char *prefix) {
    return text.length >= strlen(prefix) && !memcmp(text.data, prefix, strlen(prefix));
}

/* All zeroes is an empty buffer. There is always room for a NUL after the text. */
typedef struct {
    char *data;
    size_t length, capacity;
} IrBuffer;

void ir_buffer_grow(IrBuffer *buffer, size_t more);

/* Room for `more` bytes at the end; the caller adds what it wrote to `length`. */
static inline char *ir_buffer_reserve(IrBuffer *buffer, size_t more) {
    if (IR_UNLIKELY(buffer->length + more >= buffer->capacity)) ir_buffer_grow(buffer, more);
    return buffer->data + buffer->length;
}

static inline void ir_buffer_add(IrBuffer *buffer, const char *data, size_t length) {
    if (length) memcpy(ir_buffer_reserve(buffer, length), data, length);
    buffer->length += length;
}

static inline void ir_buffer_char(IrBuffer *buffer, char c) {
    *ir_buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

static inline void ir_buffer_text(IrBuffer *buffer, IrText text) {
    ir_buffer_add(buffer, text.data, text.length);
}

static inline void ir_buffer_string(IrBuffer *buffer, const char *string) {
    ir_buffer_add(buffer, string, strlen(string));
}

/* The contents, with a NUL after them, valid until the buffer next changes. */
static inline IrText ir_buffer_view(IrBuffer *buffer) {
    *ir_buffer_reserve(buffer, 0) = '\0';
    return (IrText){buffer->data, buffer->length};
}

void ir_buffer_format(IrBuffer *buffer, const char *format, ...) IR_PRINTF(2, 3);
void ir_buffer_repeat(IrBuffer *buffer, IrText text, size_t times);
void ir_buffer_unsigned(IrBuffer *buffer, uint64_t number);
void ir_buffer_free(IrBuffer *buffer);

#endif
