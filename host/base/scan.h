/* The byte scanning that all lexers share. Text must have IR_SCAN_PADDING readable bytes after its
 * closing NUL, as a tree's sources do. Every scan stops at a NUL. */
#ifndef IR_BASE_SCAN_H
#define IR_BASE_SCAN_H

#include "base/memory.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    IR_SCAN_PADDING = 32,
    IR_READ_AHEAD = 1024, /* bytes, for a prefetch */
};

static inline bool ir_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool ir_is_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
static inline bool ir_is_blank(char c) { return c == ' ' || c == '\t'; }
static inline bool ir_is_line_end(char c) { return c == '\n' || c == '\r'; }
static inline bool ir_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/* Not strchr(): the set is short and constant, so this becomes a few comparisons. */
static inline bool ir_is_one_of(char c, const char *set) {
    bool is_found = false;
    for (size_t i = 0; i < strlen(set); i++) is_found |= c == set[i];
    return is_found;
}

/* Whether `c` may be part of a name in some language. All bytes past ASCII may. */
static inline bool ir_is_word(char c) {
    return ir_is_letter(c) || ir_is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

/* The value of a digit in any base up to 36, or 36. */
static inline unsigned ir_digit_value(char c) {
    return (unsigned)(ir_is_digit(c) ? c - '0' : ir_is_letter(c) ? (c | 32) - 'a' + 10 : 36);
}

/* Sixteen bytes, compared all at once. The compiler picks the machine's vector instructions. */
typedef uint8_t IrBytes __attribute__((vector_size(16)));
typedef int8_t IrHits __attribute__((vector_size(16)));

static inline IrBytes ir_bytes_at(const char *at) {
    IrBytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* A bit for each hit. */
static inline uint32_t ir_hit_bits(IrHits hits) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)hits);
#else
    uint32_t bits = 0;
    for (unsigned i = 0; i < sizeof hits; i++) bits |= (hits[i] & 1U) << i;
    return bits;
#endif
}

/* The index of the first hit, or 16. */
static inline unsigned ir_first_hit(IrHits hits) {
    return (unsigned)__builtin_ctz(ir_hit_bits(hits) | 1U << sizeof hits);
}

/* Returns the first place from `at` on where `stop`, an expression of `bytes`, holds. */
#define IR_SCAN_UNTIL(at, stop) \
    for (;; (at) += sizeof(IrBytes)) { \
        IrBytes bytes = ir_bytes_at(at); \
        uint32_t bits = ir_hit_bits(stop); \
        if (bits) return (at) + (unsigned)__builtin_ctz(bits); \
    }

static inline uint32_t ir_name_bits(const char *at, uint8_t extra) {
    IrBytes bytes = ir_bytes_at(at);
    return ir_hit_bits(((IrHits)((bytes | 32) + (128 - 'a')) < -128 + 26) |
                       ((IrHits)(bytes + (128 - '0')) < -128 + 10) | (bytes == '_') |
                       (bytes == extra));
}

/* Past ASCII letters, digits, `_` and `extra`. */
[[gnu::always_inline]] static inline const char *ir_scan_name(const char *at, uint8_t extra) {
    for (;; at += 2 * sizeof(IrBytes)) {
        uint32_t others =
            ~(ir_name_bits(at, extra) | ir_name_bits(at + sizeof(IrBytes), extra) << 16);
        if (others) return at + (unsigned)__builtin_ctz(others);
    }
}

/* Past spaces and tabs. */
static inline const char *ir_scan_blanks(const char *at) {
    IR_SCAN_UNTIL(at, (bytes != ' ') & (bytes != '\t'))
}

/* To the next byte that is a NUL or past ASCII. */
static inline const char *ir_scan_ascii(const char *at) { IR_SCAN_UNTIL(at, (IrHits)bytes <= 0) }

/* To the next `a`, `b`, line end or NUL. */
static inline const char *ir_scan_to(const char *at, uint8_t a, uint8_t b) {
    IR_SCAN_UNTIL(at,
                  (bytes == a) | (bytes == b) | (bytes == '\n') | (bytes == '\r') | (bytes == 0))
}

#endif
