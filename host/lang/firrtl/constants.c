/* The values of primitive operations on literals, of any width. */
#include "lang/firrtl/analysis.h"

enum { WIDEST_RESULT = 1 << 16 }; /* bits; a wider literal would be no simpler than its operation */

typedef struct {
    FirWord op;
    mpz_t a, b;
    mp_bitcnt_t width, n, low; /* of `a`; and the operation's integers */
} Operands;

/* The low `width` bits, as an unsigned number or in two's complement. */
static void wrap(mpz_t value, FirType type) {
    mp_bitcnt_t width = (mp_bitcnt_t)type.width;
    mpz_fdiv_r_2exp(value, value, width);
    if (type.kind == FIR_SIntType && width && mpz_tstbit(value, width - 1))
        mpz_cdiv_r_2exp(value, value, width);
}

static bool compares(FirWord op, int order) {
    switch (op) {
    case W_lt: return order < 0;
    case W_leq: return order <= 0;
    case W_gt: return order > 0;
    case W_geq: return order >= 0;
    default: return (order == 0) == (op == W_eq);
    }
}

static bool reduces(Operands *o) {
    mpz_fdiv_r_2exp(o->a, o->a, o->width);
    mp_bitcnt_t ones = mpz_popcount(o->a);
    return o->op == W_andr ? ones == o->width : o->op == W_orr ? ones > 0 : ones % 2;
}

/* Leaves in `a` a number whose low bits are the result. False if there is no one result. */
static bool compute(Operands *o) {
    mpz_ptr a = o->a, b = o->b;
    mp_bitcnt_t shift = mpz_cmp_ui(b, WIDEST_RESULT) < 0 ? mpz_get_ui(b) : WIDEST_RESULT;
    if ((o->op == W_div || o->op == W_rem) && !mpz_sgn(b)) return false;
    switch (o->op) {
    case W_add: mpz_add(a, a, b); break;
    case W_sub: mpz_sub(a, a, b); break;
    case W_mul: mpz_mul(a, a, b); break;
    case W_div: mpz_tdiv_q(a, a, b); break;
    case W_rem: mpz_tdiv_r(a, a, b); break;
    case W_lt:
    case W_leq:
    case W_gt:
    case W_geq:
    case W_eq:
    case W_neq: mpz_set_ui(a, compares(o->op, mpz_cmp(a, b))); break;
    case W_shl: mpz_mul_2exp(a, a, o->n); break;
    case W_shr: mpz_fdiv_q_2exp(a, a, o->n); break;
    case W_dshl:
    case W_dshlw: mpz_mul_2exp(a, a, shift); break;
    case W_dshr: mpz_fdiv_q_2exp(a, a, shift); break;
    case W_neg: mpz_neg(a, a); break;
    case W_not: mpz_com(a, a); break;
    case W_and: mpz_and(a, a, b); break;
    case W_or: mpz_ior(a, a, b); break;
    case W_xor: mpz_xor(a, a, b); break;
    case W_andr:
    case W_orr:
    case W_xorr: mpz_set_ui(a, reduces(o)); break;
    case W_bits: mpz_fdiv_q_2exp(a, a, o->low); break;
    case W_head: mpz_fdiv_q_2exp(a, a, o->width - o->n); break;
    case W_pad:
    case W_asUInt:
    case W_asSInt:
    case W_cvt:
    case W_tail:
    case W_cat: break;
    default: return false;
    }
    return true;
}

/* False if it is no literal, or one whose value does not fit its width. */
static bool read_literal(IrTree *tree, IrId id, mpz_t value, FirType *type) {
    *type = fir_literal_type(tree, id);
    if (type->width > WIDEST_RESULT) return false;
    mpz_t wrapped;
    mpz_set_str(value, ir_atom_text(tree, FIR(UIntLiteral, tree, id)->value).data, 10);
    mpz_init_set(wrapped, value);
    wrap(wrapped, *type);
    bool fits = !mpz_cmp(wrapped, value);
    mpz_clear(wrapped);
    return fits;
}

/* The arguments of `cat` are joined as they are read. */
static bool read_operands(IrTree *tree, IrId id, Operands *o) {
    FirType first = FIR_NO_TYPE, type;
    IR_EACH (arg, tree, FIR(DoPrim, tree, id)->args) {
        if (!read_literal(tree, ir_real(tree, arg), o->b, &type)) return false;
        bool is_amount = o->op >= W_dshl && o->op <= W_dshr;
        if (!ir_prev(tree, arg)) first = type, mpz_set(o->a, o->b);
        else if (type.kind != (is_amount ? FIR_UIntType : first.kind)) return false;
        else if (o->op == W_cat) {
            mpz_fdiv_r_2exp(o->b, o->b, (mp_bitcnt_t)type.width);
            mpz_mul_2exp(o->a, o->a, (mp_bitcnt_t)type.width);
            mpz_add(o->a, o->a, o->b);
        }
    }
    o->width = (mp_bitcnt_t)first.width;
    IR_EACH (scalar, tree, FIR(DoPrim, tree, id)->consts) {
        o->low = (mp_bitcnt_t)fir_count(tree, ir_slots(tree, ir_real(tree, scalar))[0]);
        if (!ir_prev(tree, scalar)) o->n = o->low;
    }
    return true;
}

static IrId build_literal(IrTree *tree, IrId like, FirType type, const mpz_t value) {
    IrId literal =
        fir_draft(tree, like, type.kind == FIR_SIntType ? FIR_SIntLiteral : FIR_UIntLiteral);
    ir_link(tree, literal, FIR_FIELD(UIntLiteral, width), fir_draft_width(tree, like, type.width),
            0);
    FIR(UIntLiteral, tree, literal)->value = fir_integer_of(tree, value);
    fir_value_changed(tree, literal, FIR_FIELD(UIntLiteral, value));
    return literal;
}

IrId fir_evaluate(IrTree *tree, IrId id) {
    if (ir_kind(tree, id) != FIR_DoPrim) return 0;
    IR_EACH (arg, tree, FIR(DoPrim, tree, id)->args) {
        FirKind kind = ir_kind(tree, ir_real(tree, arg));
        if (kind != FIR_UIntLiteral && kind != FIR_SIntLiteral) return 0;
    }
    FirType type = fir_type_of(tree, id);
    /* Scala FIRRTL has no literal of width 0. */
    if (!fir_is_integer(type) || type.width < 1 || type.width > WIDEST_RESULT) return 0;
    Operands o = {fir_word(tree, id, FIR(DoPrim, tree, id)->op)};
    mpz_inits(o.a, o.b, nullptr);
    IrId literal = 0;
    if (read_operands(tree, id, &o) && compute(&o)) {
        wrap(o.a, type);
        literal = build_literal(tree, id, type, o.a);
    }
    mpz_clears(o.a, o.b, nullptr);
    return literal;
}
