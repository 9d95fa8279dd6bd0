// One use of each built-in format.
!cell = memref<4x?xf32>
#same = affine_map<(i, j) -> (j, i)>
module @outer attributes {my.flag, "my.quoted key" = [1, {x = "a\0A"}]} {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8 : i64}
  memref.global @blank : memref<i64> = uninitialized
  memref.global "private" @elsewhere : memref<f32>
  func.func private @"odd name"(i32 {my.in}, f32) -> (i32 {my.out}, (i1) -> i1)
  func.func nested @nothing() attributes {my.note = 1.5e+00 : f32}

  func.func @numbers(%i: i32 loc("a.py":1:2), %f: f64, %v: vector<4xf32>) -> (i32, f64) {
    %yes = arith.constant true
    %k = arith.constant {my.tag} -0x10 : i32 loc(unknown)
    %dense = arith.constant dense<1.0> : vector<4xf32>
    %0 = arith.addi %i, %k overflow<nsw, nuw> : i32
    %1 = arith.shli %0, %i : i32
    %2 = arith.floordivsi %1, %i : i32
    %sum, %carry = arith.addui_extended %i, %2 : i32, i1
    %wide:2 = arith.mulsi_extended %sum, %i : i32
    %3 = arith.maxui %wide#0, %wide#1 : i32
    %4 = arith.negf %f fastmath<nnan,ninf> : f64
    %5 = arith.maximumf %4, %f : f64
    %6 = arith.truncf %5 downward : f64 to f32
    %7 = arith.extf %6 fastmath<fast> : f32 to f64
    %8 = arith.cmpf ult, %v, %dense : vector<4xf32>
    %9 = arith.select %8, %v, %dense : vector<4xi1>, vector<4xf32>
    %10 = arith.cmpi "sge", %3, %i : i32
    %11 = arith.select %10, %7, %f : f64
    %12 = math.fma %11, %f, %f : f64
    %13 = math.fpowi %12, %i : f64, i32
    %14 = math.atan2 %13, %f : f64
    %15 = math.ctpop %3 : i32
    %16 = math.ipowi %15, %i : i32
    %17 = builtin.unrealized_conversion_cast %9, %carry : vector<4xf32>, i1 to !my.pair<"a>b">
    %self = constant @numbers : (i32, f64, vector<4xf32>) -> (i32, f64)
    %18:2 = call_indirect %self(%16, %14, %v) : (i32, f64, vector<4xf32>) -> (i32, f64)
    call @nothing() : () -> ()
    return %18#0, %18#1 : i32, f64
  }

  func.func @branches(%i: i32, %c: i1) -> i32 {
    cf.assert %c, "must \"hold\""
    cf.cond_br %c, ^left(%i : i32), ^right
  ^left(%x: i32):  // a comment
    cf.switch %x : i32, [
      default: ^right,
      1: ^left(%i : i32),
      -2: ^done(%x, %c : i32, i1)
    ]
  ^right:
    cf.br ^done(%i, %c : i32, i1)
  ^done(%y: i32, %unused: i1):
    return %y : i32
  }

  func.func @structure(%n: index, %i: i32, %c: i1, %t: tensor<4xf32>) -> i32 {
    scf.for %k = %i to %i step %i : i32 {
    }
    %0 = scf.for %k = %n to %n step %n iter_args(%a = %i) -> i32 {
      scf.yield %a : i32
    } {my.unroll}
    scf.if %c {
      func.call @nothing() : () -> ()
    }
    %1 = scf.if %c -> (i32) {
      scf.yield %0 : i32
    } else {
      scf.yield %i : i32
    }
    %2 = scf.while (%a = %1) : (i32) -> i32 {
      scf.condition(%c) %a : i32
    } do {
    ^bb0(%b: i32):
      scf.yield %b : i32
    } attributes {my.note}
    %3 = scf.execute_region -> i32 {
      scf.yield %2 : i32
    }
    %4 = scf.index_switch %n -> i32
    case 2 {
      scf.yield %3 : i32
    }
    default {
      scf.yield %i : i32
    }
    %5 = scf.parallel (%p, %q) = (%n, %n) to (%n, %n) step (%n, %n) init (%4) -> i32 {
      scf.reduce(%i : i32) {
      ^bb0(%l: i32, %r: i32):
        scf.reduce.return %l : i32
      }
    }
    %6 = scf.forall (%p, %q) in (%n, 4) shared_outs(%o = %t) -> (tensor<4xf32>) {
    }
    scf.forall (%p) = (0) to (%n) step (2) {
      scf.forall.in_parallel {
      }
    }
    return %5 : i32
  }

  func.func @memory(%n: index, %f: f32, %bytes: memref<64xi8>, %shape: memref<1xindex>) {
    %m = memref.alloc(%n) {alignment = 16 : i64} : !cell
    %s = memref.alloca() : memref<8xf32>
    %0 = memref.load %m[%n, %n] {nontemporal = true} : memref<4 x ? x f32>
    memref.store %0, %s[%n] : memref<8xf32>
    %1 = memref.atomic_rmw maximumf %f, %s[%n] : (f32, memref<8xf32>) -> f32
    %2 = memref.generic_atomic_rmw %s[%n] : memref<8xf32> {
    ^bb0(%old: f32):
      memref.atomic_yield %old : f32
    }
    memref.prefetch %s[%n], write, locality<3>, data : memref<8xf32>
    memref.assume_alignment %s, 16 : memref<8xf32>
    memref.dma_start %s[%n], %s[%n], %n, %bytes[%n], %n, %n : memref<8xf32>, memref<8xf32>, memref<64xi8>
    memref.dma_wait %bytes[%n], %n : memref<64xi8>
    %3 = memref.get_global @table : memref<2xi32>
    %4 = memref.dim %m, %n : !cell
    %5 = memref.cast %s : memref<8xf32> to memref<*xf32>
    %6 = memref.rank %5 : memref<*xf32>
    %7 = memref.memory_space_cast %s : memref<8xf32> to memref<8xf32, 1>
    %8 = memref.extract_aligned_pointer_as_index %s : memref<8xf32> -> index
    %9:4 = memref.extract_strided_metadata %s : memref<8xf32> -> memref<f32>, index, index, index
    %10 = memref.view %bytes[%n][%n] : memref<64xi8> to memref<?xf32>
    %11 = memref.subview %s[%n] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    %12 = memref.reinterpret_cast %s to offset: [0], sizes: [%n], strides: [1] : memref<8xf32> to memref<?xf32>
    %13 = memref.reshape %s(%shape) : (memref<8xf32>, memref<1xindex>) -> memref<?xf32>
    %14 = memref.expand_shape %s [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
    %15 = memref.collapse_shape %14 [[0, 1]] : memref<2x4xf32> into memref<8xf32>
    %16 = memref.transpose %14 (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
    %17 = memref.realloc %10(%n) : memref<?xf32> to memref<?xf32>
    %18 = memref.alloca_scope -> (f32) {
      memref.alloca_scope.return %f : f32
    }
    memref.copy %s, %15 : memref<8xf32> to memref<8xf32>
    memref.dealloc %m : !cell
    "my.use"() {map = #same, set = affine_set<(i) : (i - 1 >= 0, i <= 9)>} : () -> ()
    return
  }
}
