/* Reading the nodes of types, and building those that no declaration spells. What is built is a
 * draft that borrows nothing. */
#include "ir/copy.h"
#include "ir/parser.h"
#include "lang/firrtl/typing.h"

/* How a type is rebuilt: with the widths of another too, with no flips, or as a memory's mask. */
typedef enum { MERGED, PASSIVE, MASK } Purpose;

static bool has_width(FirKind kind) { return kind >= FIR_UIntType && kind <= FIR_FixedType; }
static bool is_instance(const FirTyper *t, FirType type) {
    return fir_is_module(t->tree, type.node);
}

FirType fir_read_type(FirTyper *t, IrId type) {
    IrTree *tree = t->tree;
    /* The limit ends a cycle of aliases. */
    for (unsigned steps = 0; type && steps < IR_NESTING_LIMIT; steps++) {
        type = ir_real(tree, type);
        FirKind kind = ir_kind(tree, type);
        if (kind == FIR_ConstType) {
            type = FIR(ConstType, tree, type)->underlying;
        } else if (kind == FIR_AliasType) {
            IrId alias = fir_consult(t, t->circuit, fir_name(tree, type), FIR_ALIASES);
            type = alias ? FIR(DefTypeAlias, tree, alias)->tpe : 0;
        } else {
            IrId width = has_width(kind) ? ir_real(tree, FIR(UIntType, tree, type)->width) : 0;
            bool is_one_bit = kind >= FIR_ClockType && kind <= FIR_AsyncResetType;
            return (FirType){kind,
                             ir_kind(tree, width) == FIR_IntWidth
                                 ? fir_count(tree, FIR(IntWidth, tree, width)->width)
                             : is_one_bit ? 1
                                          : FIR_UNKNOWN_WIDTH,
                             type};
        }
    }
    return FIR_NO_TYPE;
}

/* The Field of that name, or 0. A search that gets far into a bundle leaves a hint for each field.
 */
static IrId find_field(FirTyper *t, IrId bundle, IrAtom name) {
    enum { NEAR = 32 };
    const IrTree *tree = t->tree;
    IrId hint = ir_map_get(&t->field_hints, ir_pair(bundle, name)), found = 0;
    if (hint && ir_parent(tree, hint) == bundle && fir_name(tree, ir_real(tree, hint)) == name)
        return ir_real(tree, hint);
    unsigned count = 0;
    IR_EACH (item, tree, FIR(BundleType, tree, bundle)->fields) {
        IrAtom own = fir_name(tree, ir_real(tree, item));
        if (own == name && !found) found = ir_real(tree, item);
        if (++count > NEAR) ir_map_set(&t->field_hints, ir_pair(bundle, own), item);
        else if (found) break;
    }
    return found;
}

FirType fir_field_type(FirTyper *t, FirType bundle, IrAtom name, bool *flipped) {
    IrTree *tree = t->tree;
    IrId owner = bundle.kind == FIR_ClassPropertyType
                     ? fir_consult(t, t->circuit, fir_name(tree, bundle.node), FIR_MODULES)
                 : is_instance(t, bundle) ? bundle.node
                                          : 0;
    IrId port = owner ? fir_consult(t, owner, name, FIR_COMPONENTS) : 0;
    if (ir_kind(tree, port) == FIR_Port) {
        *flipped = ir_kind(tree, FIR(Port, tree, port)->direction) == FIR_Input;
        return fir_read_type(t, FIR(Port, tree, port)->tpe);
    }
    if (owner || bundle.kind != FIR_BundleType) return FIR_NO_TYPE;
    IrId field = find_field(t, bundle.node, name);
    if (!field) return FIR_NO_TYPE;
    *flipped = FIR(Field, tree, field)->flip;
    return fir_read_type(t, FIR(Field, tree, field)->tpe);
}

bool fir_has_no_flip(FirTyper *t, FirType type) {
    IrTree *tree = t->tree;
    IrIds pending = {};
    IrMap seen = {};
    bool passive = !is_instance(t, type) && type.kind != FIR_UnknownType;
    if (type.kind == FIR_BundleType || type.kind == FIR_VectorType)
        ir_vec_push(&pending, type.node);
    while (passive && pending.count) {
        IrId root = ir_vec_pop(&pending);
        for (IrId id = root; id && passive; id = ir_following(tree, root, id, true)) {
            unsigned kind = ir_kind(tree, id);
            passive = kind != FIR_Field || !FIR(Field, tree, id)->flip;
            if (kind != FIR_AliasType && kind != IR_BORROW) continue;
            IrId other = kind == IR_BORROW ? ir_real(tree, id) : fir_read_type(t, id).node;
            passive = other;
            if (!other || ir_map_get(&seen, other)) continue;
            ir_map_set(&seen, other, true);
            ir_vec_push(&pending, other);
        }
    }
    ir_vec_free(&pending);
    ir_map_free(&seen);
    return passive;
}

/* Building. */

IrId fir_draft_width(IrTree *tree, IrId like, int64_t width) {
    if (width < 0) return fir_draft(tree, like, FIR_UnknownWidth);
    IrId id = fir_draft(tree, like, FIR_IntWidth);
    mpz_t value;
    mpz_init_set_si(value, width);
    FIR(IntWidth, tree, id)->width = fir_integer_of(tree, value);
    mpz_clear(value);
    return id;
}

static void add_field(IrTree *tree, IrId bundle, IrAtom name, bool flip, IrId type) {
    IrId field = fir_draft(tree, bundle, FIR_Field);
    FIR(Field, tree, field)->name = name;
    FIR(Field, tree, field)->flip = flip;
    ir_link(tree, field, FIR_FIELD(Field, tpe), type, 0);
    ir_link(tree, bundle, FIR_FIELD(BundleType, fields), field, 0);
}

IrId fir_build_type(FirTyper *t, IrId like, FirType type) {
    IrTree *tree = t->tree;
    if (type.node && !is_instance(t, type)) return ir_copy(tree, type.node);
    IrId id = fir_draft(tree, like, type.kind);
    if (has_width(type.kind))
        ir_link(tree, id, FIR_FIELD(UIntType, width), fir_draft_width(tree, like, type.width), 0);
    IR_EACH (port, tree, type.node ? FIR(Module, tree, type.node)->ports : 0)
        add_field(tree, id, fir_name(tree, port),
                  ir_kind(tree, FIR(Port, tree, port)->direction) == FIR_Input,
                  ir_copy(tree, FIR(Port, tree, port)->tpe));
    return id;
}

static IrId build_around(IrTree *tree, FirKind kind, IrId inner, IrAtom size) {
    IrId id = fir_draft(tree, inner, kind);
    ir_link(tree, id, 0, inner, 0);
    if (kind == FIR_VectorType) FIR(VectorType, tree, id)->size = size;
    return id;
}

static FirType merge_ground(FirType a, FirType b) {
    if (a.kind != b.kind) return FIR_NO_TYPE;
    if (a.kind == FIR_FixedType || a.kind == FIR_IntervalType)
        return (FirType){a.kind, FIR_UNKNOWN_WIDTH, 0};
    return a.width < 0 || (b.width >= 0 && a.width >= b.width) ? a : b;
}

static IrId rebuild(FirTyper *t, IrId like, FirType a, FirType b, Purpose purpose, unsigned depth) {
    IrTree *tree = t->tree;
    t->is_endless = depth > IR_NESTING_LIMIT || (depth && t->is_endless);
    if (a.kind != b.kind || t->is_endless || is_instance(t, a) || is_instance(t, b))
        return fir_build_type(t, like, FIR_NO_TYPE);
    if (a.kind == FIR_VectorType) {
        IrId element =
            rebuild(t, like, fir_read_type(t, FIR(VectorType, tree, a.node)->tpe),
                    fir_read_type(t, FIR(VectorType, tree, b.node)->tpe), purpose, depth + 1);
        return build_around(tree, FIR_VectorType, element, FIR(VectorType, tree, a.node)->size);
    }
    if (a.kind != FIR_BundleType)
        return fir_build_type(t, like,
                              purpose == MASK ? (FirType){FIR_UIntType, 1, 0} : merge_ground(a, b));
    IrId bundle = fir_draft(tree, like, FIR_BundleType),
         other = FIR(BundleType, tree, b.node)->fields;
    IR_EACH (item, tree, FIR(BundleType, tree, a.node)->fields) {
        const FirField *field = FIR(Field, tree, ir_real(tree, item));
        FirType twin =
            other ? fir_read_type(t, FIR(Field, tree, ir_real(tree, other))->tpe) : FIR_NO_TYPE;
        add_field(tree, bundle, field->name, purpose == MERGED && field->flip,
                  rebuild(t, like, fir_read_type(t, field->tpe), twin, purpose, depth + 1));
        other = ir_next(tree, other);
    }
    return bundle;
}

FirType fir_merge_types(FirTyper *t, IrId like, FirType a, FirType b) {
    if (a.kind != FIR_BundleType && a.kind != FIR_VectorType) return merge_ground(a, b);
    if (a.kind == b.kind && (a.node == b.node || ir_equals(t->tree, a.node, b.node, nullptr)))
        return a;
    return fir_read_type(t, rebuild(t, like, a, b, MERGED, 0));
}

FirType fir_type_around(FirTyper *t, IrId like, FirKind kind, FirType inner, IrAtom size) {
    bool drops_flips =
        (kind == FIR_ProbeType || kind == FIR_RWProbeType) && !fir_has_no_flip(t, inner);
    IrId node =
        drops_flips ? rebuild(t, like, inner, inner, PASSIVE, 0) : fir_build_type(t, like, inner);
    return fir_read_type(t, build_around(t->tree, kind, node, size));
}

/* The specification's bundle for a port. An address has at least one bit. */
static IrId build_memory_port(FirTyper *t, IrId memory, FirWord kind) {
    static const char *const names[][3] = {
        {"data", nullptr, nullptr}, {nullptr, "data", "mask"}, {"rdata", "wdata", "wmask"}};
    IrTree *tree = t->tree;
    FirType data = fir_read_type(t, FIR(DefMemory, tree, memory)->dataType),
            bit = {FIR_UIntType, 1, 0}, address = bit;
    for (int64_t last = fir_count(tree, FIR(DefMemory, tree, memory)->depth) - 1; last > 1;
         last /= 2)
        address.width++;
    const char *const *own = names[kind == W_reader ? 0 : kind == W_writer ? 1 : 2];
    const struct {
        const char *name;
        FirType type;
    } fields[] = {{"addr", address},
                  {"en", bit},
                  {"clk", {FIR_ClockType, 1, 0}},
                  {own[0], data},
                  {kind == W_readwriter ? "wmode" : nullptr, bit},
                  {own[1], data}};
    IrId bundle = fir_draft(tree, memory, FIR_BundleType);
    for (size_t i = 0; i < IR_COUNT(fields); i++)
        if (fields[i].name)
            add_field(tree, bundle, ir_string(tree, ir_text(fields[i].name)), i == 3,
                      fir_build_type(t, memory, fields[i].type));
    if (own[2])
        add_field(tree, bundle, ir_string(tree, ir_text(own[2])), false,
                  rebuild(t, memory, data, data, MASK, 0));
    return bundle;
}

FirType fir_memory_type(FirTyper *t, IrId memory) {
    IrTree *tree = t->tree;
    IrId bundle = fir_draft(tree, memory, FIR_BundleType);
    IR_EACH (item, tree, FIR(DefMemory, tree, memory)->ports) {
        const FirMemoryPort *port = FIR(MemoryPort, tree, ir_real(tree, item));
        add_field(tree, bundle, port->name, true,
                  build_memory_port(t, memory, fir_word(tree, memory, port->kind)));
    }
    return fir_read_type(t, bundle);
}
