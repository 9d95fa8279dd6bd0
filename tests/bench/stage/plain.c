/* The two jobs of jobs.lua, written in C for just that pattern and that query. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* .*th,[1-4]+9$ */
static bool matches_tail(const char *at, const char *end) {
    for (; end - at > 3; at++) {
        if (at[0] != 't' || at[1] != 'h' || at[2] != ',') continue;
        for (const char *digit = at + 3; digit < end && *digit >= '1' && *digit <= '4'; digit++)
            if (digit + 2 == end && digit[1] == '9') return true;
    }
    return false;
}

/* [a-m]+q, and the tail */
static bool matches(const char *start, const char *end) {
    for (; start < end; start++)
        for (const char *at = start; at < end && *at >= 'a' && *at <= 'm'; at++)
            if (at + 1 < end && at[1] == 'q' && matches_tail(at + 2, end)) return true;
    return false;
}

static const char *line_end(const char *at, const char *end) {
    while (at < end && *at != '\n') at++;
    return at;
}

static long matcher(const char *at, const char *end) {
    long count = 0;
    while (at < end) {
        const char *stop = line_end(at, end);
        count += matches(at, stop);
        at = stop + 1;
    }
    return count;
}

static long integer(const char *at, const char *end) {
    bool is_negative = at < end && *at == '-';
    long value = 0;
    for (at += is_negative; at < end; at++) {
        if (*at < '0' || *at > '9') abort();
        value = value * 10 + (*at - '0');
    }
    return is_negative ? -value : value;
}

static long query(const char *at, const char *end) {
    long count = 0, sum = 0;
    for (at = line_end(at, end) + 1; at < end; at = line_end(at, end) + 1) {
        const char *from[3], *to[3];
        for (int column = 0; column < 3; column++) {
            from[column] = at;
            while (at < end && *at != ',' && *at != '\n' && *at != '\r') at++;
            to[column] = at;
            if (at < end && *at == ',') at++;
        }
        if (to[1] - from[1] != 5 || memcmp(from[1], "north", 5) != 0) continue;
        long people = integer(from[2], to[2]);
        if (people > 1000) count++, sum += people;
    }
    return count + sum;
}

int main(int count, char **arguments) {
    enum { PASSES = 10 };
    static char text[1 << 24];
    FILE *file = count == 3 ? fopen(arguments[2], "rb") : nullptr;
    if (!file) return 2;
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    long (*volatile job)(const char *, const char *) =
        strcmp(arguments[1], "query") != 0 ? matcher : query;
    long answer = 0;
    clock_t start = clock();
    for (int pass = 0; pass < PASSES; pass++) answer = job(text, text + size);
    printf("%ld %f\n", answer, (double)(clock() - start) / CLOCKS_PER_SEC / PASSES);
    return 0;
}
