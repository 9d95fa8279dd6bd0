#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void ir_buffer_grow(IrBuffer *buffer, size_t more) {
    buffer->capacity = IR_MAX(buffer->capacity * 2, buffer->length + more + 64);
    buffer->data = ir_realloc(buffer->data, buffer->capacity);
}

void ir_buffer_format(IrBuffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(nullptr, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(ir_buffer_reserve(buffer, length), length + 1, format, arguments);
    va_end(arguments);
    buffer->length += length;
}

void ir_buffer_repeat(IrBuffer *buffer, IrText text, size_t times) {
    while (times--) ir_buffer_text(buffer, text);
}

void ir_buffer_unsigned(IrBuffer *buffer, uint64_t number) {
    char digits[20];
    size_t at = sizeof digits;
    do digits[--at] = (char)('0' + number % 10);
    while (number /= 10);
    ir_buffer_add(buffer, digits + at, sizeof digits - at);
}

void ir_buffer_free(IrBuffer *buffer) {
    free(buffer->data);
    *buffer = (IrBuffer){};
}
