/* The operations of MLIR 19's builtin, func, cf, scf, arith, math and memref dialects, and of
 * basicpy: their effects and their formats. docs/mlir.md explains the words. */
#include "lang/mlir/operations.h"

#define FAST "{ fastmath ~$fastmath:#arith.fastmath } "
#define OVERFLOW "{ overflow ~$overflowFlags:#arith.overflow } "
#define UNARY(flags) "%T " flags "attrs() : T => T"
#define BINARY(flags) "%T , %T " flags "attrs() : T => T"
#define CAST(flags) "%A " flags "attrs() : A to B => B"
#define YIELD "attrs() { %A* : A* }"
#define BRANCH(types) "^ { ~( %" types "* : " types "* ) } "
#define ELEMENT "%T ~[ %index* ] "
#define ALLOC "~( %index* ) { ~[ %index* ] } segments() attrs() : T => T"

/* clang-format off */
const MlirRow mlir_table[] = {
    {"builtin", "module", "global isolated graph", "{ $sym_name:symbol } attrs(attributes) body()"},
    {"builtin", "unrealized_conversion_cast", "pure", "{ %A* : A* } to R* attrs() => R*"},

    {"func", "func", "global isolated",
     "{ $sym_visibility:word(private,public,nested) } $sym_name:symbol ~signature() attrs(attributes) { region() }"},
    {"func", "return", "terminator", YIELD},
    {"func", "call", "global", "$callee ~( %A* ) attrs() : fn(A,R) => R*"},
    {"func", "call_indirect", "global", "%F ~( %A* ) attrs() : fn(A,R,F) => R*"},
    {"func", "constant", "pure", "attrs() $value : T => T"},

    {"cf", "assert", "trap", "%i1 , $msg attrs()"},
    {"cf", "br", "terminator", BRANCH("A") "attrs()"},
    {"cf", "cond_br", "terminator", "%i1 , " BRANCH("A") ", " BRANCH("B") "segments() attrs()"},
    {"cf", "switch", "terminator", "%T : T , switch(T) segments() attrs()"},

    {"scf", "for", "loop partial",
     "bind(I) = %I to %I step %I { iter_args ~( inits(R) ) -> types(R) } { : I=index } region(scf.yield) attrs() => R*"},
    {"scf", "while", "loop trap",
     "{ ( inits(A) ) } : fn(A,R) region() do region() attrs(attributes) => R*"},
    {"scf", "if", "regions",
     "%i1 { -> types(R) } region(scf.yield) { else region(scf.yield) } attrs() => R*"},
    {"scf", "index_switch", "regions", "%index attrs() { -> R* } cases() => R*"},
    {"scf", "execute_region", "regions", "{ -> types(R) } region() attrs() => R*"},
    {"scf", "parallel", "loop partial",
     "( bind(index*) ) = ( %index* ) to ( %index* ) step ( %index* ) { init ( %R* ) -> types(R) } region(scf.reduce) segments() attrs() => R*"},
    {"scf", "forall", "loop partial",
     "( bind(index*) ) bounds() { shared_outs ~( inits(R) ) -> types(R) } region(scf.forall.in_parallel) segments() attrs() => R*"},
    {"scf", "forall.in_parallel", "terminator regions", "body() attrs()"},
    {"scf", "yield", "terminator", YIELD},
    {"scf", "condition", "terminator", "~( %i1 ) " YIELD},
    {"scf", "reduce", "terminator loop", "{ ~( %A* : A* ) } regions() attrs()"},
    {"scf", "reduce.return", "terminator", "%T attrs() : T"},

    {"arith", "constant", "pure", "attrs() $value:T => T"},
    {"arith", "addi muli", "commutative", BINARY(OVERFLOW)},
    {"arith", "subi shli", "pure", BINARY(OVERFLOW)},
    {"arith", "andi ori xori maxsi maxui minsi minui", "commutative", BINARY("")},
    {"arith", "shrsi shrui", "pure", BINARY("")},
    {"arith", "divsi divui remsi remui ceildivsi ceildivui floordivsi", "partial", BINARY("")},
    {"arith", "addui_extended", "commutative", "%T , %T attrs() : T , B => T B"},
    {"arith", "mulsi_extended mului_extended", "commutative", "%T , %T attrs() : T => T T"},
    {"arith", "negf", "pure", UNARY(FAST)},
    {"arith", "addf mulf maximumf minimumf maxnumf minnumf", "commutative", BINARY(FAST)},
    {"arith", "subf divf remf", "pure", BINARY(FAST)},
    {"arith", "extsi extui trunci sitofp uitofp fptosi fptoui index_cast index_castui bitcast", "pure", CAST("")},
    {"arith", "extf", "pure", CAST(FAST)},
    {"arith", "truncf", "pure",
     CAST("{ $roundingmode:i32(to_nearest_even,downward,upward,toward_zero,to_nearest_away) } " FAST)},
    {"arith", "cmpi", "pure",
     "$predicate:i64(eq,ne,slt,sle,sgt,sge,ult,ule,ugt,uge) , %T , %T attrs() : T => bool(T)"},
    {"arith", "cmpf", "pure",
     "$predicate:i64(false,oeq,ogt,oge,olt,ole,one,ord,ueq,ugt,uge,ult,ule,une,uno,true) , %T , %T " FAST "attrs() : T => bool(T)"},
    {"arith", "select", "pure", "%C , %T , %T attrs() : { C=i1 , } T => T"},

    {"math", "absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf exp exp2 expm1 floor log log10 "
             "log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc", "pure", UNARY(FAST)},
    {"math", "absi ctlz cttz ctpop", "pure", UNARY("")},
    {"math", "atan2 copysign powf", "pure", BINARY(FAST)},
    {"math", "ipowi", "partial", BINARY("")},
    {"math", "fpowi", "pure", "%T , %I " FAST "attrs() : T , I => T"},
    {"math", "fma", "pure", "%T , %T , %T " FAST "attrs() : T => T"},

    {"memref", "alloc alloca", "allocate", ALLOC},
    {"memref", "realloc", "global", "%A { ~( %index ) } attrs() : A to B => B"},
    {"memref", "dealloc", "write(1)", "%T attrs() : T"},
    {"memref", "alloca_scope", "regions", "{ -> types(R) } region(memref.alloca_scope.return) attrs() => R*"},
    {"memref", "alloca_scope.return", "terminator", YIELD},
    {"memref", "load", "read(1) load partial", ELEMENT "attrs() : T => element(T)"},
    {"memref", "store", "write(2) store", "%element(T) , " ELEMENT "attrs() : T"},
    {"memref", "copy", "read(1) write(2)", "%A , %B attrs() : A to B"},
    {"memref", "atomic_rmw", "global",
     "$kind:i64(addf,addi,assign,maximumf,maxs,maxu,minimumf,mins,minu,mulf,muli,ori,andi,maxnumf,minnumf) %V , " ELEMENT "attrs() : fn(VT,R) => R*"},
    {"memref", "generic_atomic_rmw", "global", ELEMENT ": T region() attrs() => element(T)"},
    {"memref", "atomic_yield", "terminator", "%T attrs() : T"},
    {"memref", "prefetch", "global",
     ELEMENT ", $isWrite:bool(read,write) , locality ~< $localityHint:i32 > , $isDataCache:bool(instr,data) attrs() : T"},
    {"memref", "dma_start", "global",
     "%A ~[ %index* ] , %B ~[ %index* ] , %index , %C ~[ %index* ] { , %index , %index } attrs() : A , B , C"},
    {"memref", "dma_wait", "global", ELEMENT ", %index attrs() : T"},
    {"memref", "assume_alignment", "global", "%T , $alignment:i32 attrs() : T"},
    {"memref", "global", "global",
     "{ $sym_visibility:string } { $constant:unit } $sym_name:symbol : $type:type { = $initial_value:initial } attrs()"},
    {"memref", "get_global", "pure", "$name : T attrs() => T"},
    {"memref", "dim", "inspect partial", "attrs() %T , %index : T => index"},
    {"memref", "rank", "inspect", "%T attrs() : T => index"},
    {"memref", "cast memory_space_cast", "pure", CAST("")},
    {"memref", "extract_aligned_pointer_as_index extract_strided_metadata", "pure", "%T : T -> R* attrs() => R*"},
    {"memref", "view", "pure", "%A ~[ %index ] ~[ %index* ] attrs() : A to B => B"},
    {"memref", "subview", "pure",
     "%A ~$static_offsets:indices $static_sizes:indices $static_strides:indices segments() attrs() : A to B => B"},
    {"memref", "reinterpret_cast", "pure",
     "%A to offset ~: $static_offsets:indices , sizes ~: $static_sizes:indices , strides ~: $static_strides:indices segments() attrs() : A to B => B"},
    {"memref", "reshape", "read(2)", "%A ~( %S ) attrs() : fn(AS,R) => R*"},
    {"memref", "expand_shape", "pure",
     "%A $reassociation output_shape $static_output_shape:indices attrs() : A into B => B"},
    {"memref", "collapse_shape", "pure", "%A $reassociation attrs() : A into B => B"},
    {"memref", "transpose", "pure", "%A $permutation:map attrs() : A to B => B"},

    {"basicpy", "binary_expr binary_compare unary_expr call_builtin assert", "trap"},
    {"basicpy", "to_boolean unknown_cast str_constant singleton unbound", "pure"},
    {},
};
