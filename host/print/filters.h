/* What `{field|filter}` does to the text of a field. */
#ifndef IR_PRINT_FILTERS_H
#define IR_PRINT_FILTERS_H

#include "base/error.h"

/* A line end inside a literal is part of its value, so nothing may indent what follows. Until a
 * rendering is done, through any number of functions, it is these bytes, which no UTF-8 holds. */
#define IR_KEPT_LINE_END "\xFF\xFE\xFD"

/* Adds `text` with each line end as IR_KEPT_LINE_END. */
void ir_add_keeping_lines(IrBuffer *out, IrText text);

/* A filter's number, from 1; or 0, with `error` set. */
uint8_t ir_filter_named(IrText name, IrError *error);
/* Applies filters, ended by 0, to what `buffer` holds from `start` on. */
void ir_filters_apply(const uint8_t *filters, IrBuffer *buffer, size_t start);
/* Whether one of them puts the text in quotes. */
bool ir_filters_quote(const uint8_t *filters);
/* Whether they are just a quoting for a language that spells numbers, booleans and null as
 * we do. */
bool ir_filters_keep_literals(const uint8_t *filters);

#endif
