/* The types of literals and primitive operations, by the specification's tables. A width that
 * depends on an unknown one is unknown; so is a type whose arguments break the tables. */
#include "lang/firrtl/analysis.h"

#include <stdckdint.h>

enum { UNKNOWN = FIR_UNKNOWN_WIDTH, WIDEST_SHIFT = 60 };

static FirType ground(FirKind kind, int64_t width) {
    return (FirType){kind, width < 0 ? UNKNOWN : width, 0};
}

static int64_t sum(int64_t a, int64_t b) {
    int64_t result;
    return a < 0 || b < 0 || ckd_add(&result, a, b) ? UNKNOWN : result;
}

static int64_t wider(int64_t a, int64_t b) { return a < 0 || b < 0 ? UNKNOWN : IR_MAX(a, b); }

FirType fir_literal_type(IrTree *tree, IrId literal) {
    bool is_signed = ir_kind(tree, literal) == FIR_SIntLiteral;
    FirKind kind = is_signed ? FIR_SIntType : FIR_UIntType;
    IrId width = ir_real(tree, FIR(UIntLiteral, tree, literal)->width);
    if (ir_kind(tree, width) == FIR_IntWidth)
        return ground(kind, fir_count(tree, FIR(IntWidth, tree, width)->width));
    mpz_t value;
    mpz_init_set_str(value, ir_atom_text(tree, FIR(UIntLiteral, tree, literal)->value).data, 10);
    if (mpz_sgn(value) < 0) mpz_com(value, value);
    int64_t bits = mpz_sgn(value) ? (int64_t)mpz_sizeinbase(value, 2) + is_signed : 1;
    mpz_clear(value);
    return ground(kind, bits);
}

static FirType concatenation(const FirType *args, uint32_t count) {
    int64_t width = 0;
    for (uint32_t i = 0; i < count; i++) width = sum(width, args[i].width);
    return ground(FIR_UIntType, width);
}

/* The operations whose result is of the kind of their first argument, which is an integer. */
static int64_t arithmetic_width(FirWord op, FirType a, int64_t other, int64_t n, unsigned version) {
    int64_t w = a.width;
    bool is_signed = a.kind == FIR_SIntType;
    if (w < 0) return UNKNOWN;
    switch (op) {
    case W_add:
    case W_sub: return sum(wider(w, other), 1);
    case W_mul: return sum(w, other);
    case W_div: return sum(w, is_signed);
    case W_rem: return IR_MIN(w, other);
    case W_pad: return wider(w, n);
    case W_shl: return sum(w, n);
    case W_shr: return IR_MAX(w - n, is_signed || version < FIR_VERSION(4, 0));
    case W_dshl:
        return other < 0 || other > WIDEST_SHIFT ? UNKNOWN : sum(w, ((int64_t)1 << other) - 1);
    case W_dshlw:
    case W_dshr: return w;
    default: return UNKNOWN;
    }
}

FirType fir_operation_type(IrTree *tree, IrId id, const FirType *args, uint32_t count,
                           unsigned version) {
    FirWord op = fir_word(tree, id, FIR(DoPrim, tree, id)->op);
    int64_t n[3] = {};
    uint32_t integers = 0;
    IR_EACH (scalar, tree, FIR(DoPrim, tree, id)->consts)
        if (integers < IR_COUNT(n))
            n[integers++] = fir_count(tree, ir_slots(tree, ir_real(tree, scalar))[0]);
    if (op == W_cat) return concatenation(args, count);
    if (op == W_asInterval) return ground(FIR_IntervalType, UNKNOWN);
    if (op == W_unsafe_domain_cast && count) return args[0];
    if (!count || count != fir_arities[op].arguments || integers != fir_arities[op].integers)
        return FIR_NO_TYPE;
    FirType a = args[0];
    int64_t other = args[count - 1].width;
    if (op == W_asFixedPoint) return ground(FIR_FixedType, a.width);
    if (op < W_asFixedPoint && (n[0] < 0 || n[1] < 0)) return FIR_NO_TYPE;
    switch (op) {
    case W_lt:
    case W_leq:
    case W_gt:
    case W_geq:
    case W_eq:
    case W_neq:
    case W_andr:
    case W_orr:
    case W_xorr: return ground(FIR_UIntType, 1);
    case W_asUInt:
    case W_not: return ground(FIR_UIntType, a.width);
    case W_asSInt: return ground(FIR_SIntType, a.width);
    case W_asClock: return ground(FIR_ClockType, 1);
    case W_asAsyncReset: return ground(FIR_AsyncResetType, 1);
    case W_asReset: return ground(FIR_ResetType, 1);
    case W_cvt: return ground(FIR_SIntType, sum(a.width, a.kind == FIR_UIntType));
    case W_neg: return ground(FIR_SIntType, sum(a.width, 1));
    case W_and:
    case W_or:
    case W_xor: return ground(FIR_UIntType, wider(a.width, other));
    case W_bits:
        return n[0] < n[1] || (a.width >= 0 && n[0] >= a.width)
                   ? FIR_NO_TYPE
                   : ground(FIR_UIntType, sum(n[0] - n[1], 1));
    case W_head: return a.width >= 0 && n[0] > a.width ? FIR_NO_TYPE : ground(FIR_UIntType, n[0]);
    case W_tail:
        return a.width >= 0 && n[0] > a.width ? FIR_NO_TYPE : ground(FIR_UIntType, a.width - n[0]);
    case W_tagExtract: return ground(FIR_UIntType, UNKNOWN);
    default: break;
    }
    if (a.kind == FIR_FixedType || a.kind == FIR_IntervalType) return ground(a.kind, UNKNOWN);
    return fir_is_integer(a) ? ground(a.kind, arithmetic_width(op, a, other, n[0], version))
                             : FIR_NO_TYPE;
}
