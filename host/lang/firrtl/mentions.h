/* Nodes that spell a name and are no use of it, by that name. They would otherwise be searched at
 * each rename. All zeroes is an empty index. */
#ifndef IR_LANG_FIRRTL_MENTIONS_H
#define IR_LANG_FIRRTL_MENTIONS_H

#include "ir/tree.h"

/* A chain for each name: (name, 0) -> its first node, and (name, node) -> the next, or else itself.
 */
typedef IrMap FirMentions;

static inline void fir_mention(FirMentions *mentions, IrAtom name, IrId node) {
    IrId first = ir_map_get(mentions, ir_pair(name, 0));
    if (ir_map_get(mentions, ir_pair(name, node))) return;
    ir_map_set(mentions, ir_pair(name, node), first ? first : node);
    ir_map_set(mentions, ir_pair(name, 0), node);
}

/* Appends the nodes that have ever mentioned the name. */
static inline void fir_find_mentions(const FirMentions *mentions, IrAtom name, IrIds *out) {
    for (IrId node = 0, next; (next = ir_map_get(mentions, ir_pair(name, node))) != node;
         node = next)
        ir_vec_push(out, next);
}

#endif
