/* What `{field|filter}` does to the text of a field. */
#ifndef IR_PRINT_FILTERS_H
#define IR_PRINT_FILTERS_H

#include "base/error.h"

/* A filter's number, from 1; or 0, with `error` set. */
uint8_t ir_filter_named(IrText name, IrError *error);
/* Applies filters, ended by 0, to what `buffer` holds from `start` on. */
void ir_filters_apply(const uint8_t *filters, IrBuffer *buffer, size_t start);

#endif
