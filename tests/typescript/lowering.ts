// A program that prints what strip-types must keep the same.
const log = (...values: unknown[]): void => console.log(JSON.stringify(values));

log(Early.B);
const enum Early { A, B }
declare const enum Ambient { A = 7 }
const prefix = "p";
enum Mixed { A, B = 5, C, D = B | C, E, F = "f", G = F, H = `${prefix}h`, I = prefix + "i", "j-k" = -1, L, M = "abc".length }
enum Mixed { N = C * 2, Mixed = 40, O = Mixed + 1 }
log(Mixed, Ambient.A);
function local() {
  enum Mixed { Z = 0.5, Y }
  return Mixed;
}
log(local());

namespace Counter {
  export let count = 0, unset: number;
  export const { a, b: [c = 3], ...rest } = { a: 1, b: [] as number[], d: 4 };
  const hidden = 10;
  /** Adds one. */
  export function next(step: number = 1) {
    count += step;
    return { count, hidden };
  }
  export class Box { value = count; }
  export enum Unit { One = 1 }
  export interface Shape {}
  export declare const missing: number;
  export namespace Inner { export const twice = () => count * 2; }
}
namespace Counter {
  const shadow = (count: number) => count;
  export const seen = [count, next().count, new Box().value, Unit.One, shadow(9), missing];
  export namespace Inner { export const again = twice(); }
}
Counter.count = 20;
log(Counter.next(), Counter);

namespace A.B.C { export const deep = 1; }
namespace A.B { export const sum = C.deep + 1; export import Deep = C.deep; }
namespace Same { export class Same { static self = 1; } export const value = Same.self; }
namespace Types { export type T = string; }
import Sum = A.B.sum;
import Unused = Types.T;
log(A, Same.value, Sum);

function merged() { return merged.extra; }
namespace merged { export const extra = 2; }
log(merged());

abstract class Base<T> implements Iterable<T> {
  abstract size: number;
  abstract kind(): string;
  declare later: string;
  optional?: string;
  protected static readonly made: number = 1;
  [key: string]: unknown;
  constructor(public readonly first: T, protected second = 2) {}
  *[Symbol.iterator](): Iterator<T> { yield this.first; }
}
class Derived extends Base<string> {
  size!: number;
  constructor(value: string);
  constructor(value: string, private third?: number) {
    const upper = value.toUpperCase();
    super(upper);
    this.size = this.third ?? 0;
  }
  override kind(this: Derived): string { return "derived"; }
}
log(Object.entries(new Derived("a")).map(([key, value]) => [key, value ?? null]), [...new Derived("b")], new Derived("c").kind());

let cast = <number>(<unknown>"1") + 1, maybe: { a?: { b: number } } = {}, definite!: number
type Between = number
(cast as number)++;
[definite as number] = [3];
const make = <T,>(value: T): { value: T } => <{ value: T }>{ value };
log(cast, definite, maybe.a?.b!.toFixed(), make<number>(1), (make<string>)("a"), (1 + 2 satisfies number) * 3, new Map<string, number>().size);
