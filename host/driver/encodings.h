/* Files that declare an encoding. A tree's text is always UTF-8. */
#ifndef IR_DRIVER_ENCODINGS_H
#define IR_DRIVER_ENCODINGS_H

#include "ir/language.h"

/* `file` as UTF-8: itself, unless it declares something else. Null on error. */
const IrSource *ir_decode_file(IrSources *sources, const IrLanguage *language, const IrSource *file,
                               IrError *error);
/* Converts `text`, in place, to the encoding that it declares. Fails if that would respell a part
 * of the `original` file, as where two codes stand for one character. */
bool ir_encode_file(const IrLanguage *language, IrBuffer *text, IrText original, IrError *error);

#endif
