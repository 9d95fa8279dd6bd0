// Every form of TypeScript's syntax. It need not pass the type checker.
import type Default from "a";
import type { A, B as C } from "a";
import type * as Types from "a";
import { type D, type E as F, type, type as, type as as as1, type as G } from "a";
import type, { H } from "a";
import type from "a";
import type {} from "a";
import json from "a" with { type: "json" };
import old from "a" assert { type: "json" };
import fs = require("fs");
import type path = require("path");
import Alias = Outer.Inner;
export import Shared = Outer.Inner;
export type { A, C as I };
export { type D, type F as J };
export type * from "a";
export type * as All from "a";
export as namespace Library;

type Keywords = any | bigint | boolean | never | null | number | object | string | symbol | undefined | unknown | void | this;
type Upper<S extends string> = intrinsic;
type Literals = 1 | -1 | 1n | -1n | "a" | true | false | `a` | `a${string}b${number | 1}`;
type Led =
  | "a" // first
  | "b"
  | (& A & B);
type Only = | A;
type Lists = readonly A[][] | (A | B)[] | A["b"][number] | (keyof A)[] | typeof a[] | unique symbol;
type Tuple = [a: A, b?: B, ...rest: C[]] | [A, B?, ...C[]] | [] | [(A | B)?,] | [new: A];
type Query = typeof a.b.c | typeof this.a | typeof this | typeof f<A> | typeof import("a") | typeof import("a").b<C>;
type Imported = import("a").B.C<D> | import("a", { with: { "resolution-mode": "import" } }).B;
type Functions = (() => void) | (<T>(a: T, b?: B, ...c: C[]) => T) | (new (a) => A) | (abstract new () => A) | (({ a }, [b]: B) => C);
type Guards = [(a) => a is A, (a) => asserts a, (a) => asserts a is A, () => this is A, (this: A, public: B) => asserts this, (asserts) => asserts is A];
type Condition<T> = T extends (infer U extends string)[] ? U : T extends infer V extends A ? V : T extends () => infer R ? R : never;
type Nested<T> = (T extends A ? B : C) extends (D extends E ? F : G) ? [infer U extends A ? B : C] : (() => A) extends B ? 1 : 0;
type Mapped = { [K in keyof T]: T[K] } | { readonly [K in A as `get${K}`]?: B; } | { -readonly [K in A]-?: B } | { +readonly [K in A]+? };
type Generic<in T, out U, in out V, out = A<B<C<D>>>> = A<<T>() => T>;
type Parenthesized = ((A)) | ({ a: A }) | ([A]) | (A);

interface Members<T = A> extends A<B>, C.D {
  a; b?: A, readonly c: A
  [key: string]: A
  readonly [key: number]: A;
  [Symbol.iterator]?<T>(): A;
  (a: A): B
  <T>(a: T): T;
  new (a: A): B;
  new<T>(): T;
  new?: A;
  get d(): A;
  set d(value: A);
  get(): A;
  readonly: A;
  "quoted"?: A;
  0: A;
  delete(arguments: A, eval: B): void;
}

enum Empty {}
const enum Constant { A, B = 1 << 2, "c-d" = B | 1, }
declare const enum Ambient { A }
export declare enum Exported { A = "a" }
namespace Outer.Inner.Most { export const a = 1; export namespace B {} import c = a.b; export type D = E; }
module Old { export function f() {} }
declare module "a" { const a: A; export default a; export * from "b"; import b from "b"; global { var c: C; } }
declare module "b";
declare module "c" { export = a; }
declare global { interface Window { a: A } }
declare var v: A, w;
declare let l: A;
declare const c: A, d = 1;
declare function ambient<T>(a: T, ...rest: A[],): T;
declare class Ambient2 extends A { constructor(a: A); a(): void; static b: B; get c(): C; }
declare abstract class Ambient3 {}
declare type T1 = A;
declare interface I1 {}
export declare function exported(): void;
export interface I2 {}
export type T2 = A;
export default interface I3 {}

function overloaded(a: A): B;
function overloaded(a: B): A
function overloaded<const T extends A = B>(this: A, a?: A, { b }: B = {}, [c]?: C, ...d: D[]): asserts a is A {}
async function* generator<T,>(): AsyncGenerator<T> {}
let definite!: A, annotated: A<B>= 1, { destructured }: A = a;
try {} catch (error: unknown) {}
for (let i: number = 0; i < n; i++) {}
for (const key in a as B) {}
for (using r of a!) {}

@sealed @a.b.c(1) @(list[0])
abstract class Shape<T> extends Base<T> implements A, B.C<D> {
  a: A;
  b?: B = 1;
  c!: C;
  private static readonly d = 1;
  protected override e?(): void;
  declare f: F;
  private declare readonly g: G;
  public abstract h: H;
  abstract i<T>(a: T): T;
  abstract get j(): J;
  abstract accessor k: K;
  accessor l = 1;
  static accessor #m: M;
  [key: string]: any;
  static readonly [key: number]: any;
  @field @other() n = 1;
  @field ["o"]() {}
  readonly; static; declare = 1; abstract?: A; accessor() {} public<T>() {}
  static {}
  static async *p<T>(@inject() a: A, @inject b = 1, @inject { c }: C): A {}
  get q(): Q { return 1; }
  set q(this: A, value: Q) {}
  constructor(a: A);
  constructor(@inject private a: A, public readonly b = 1, override c?: C, readonly?: A) { super(); }
}
@sealed export class Before {}
export @sealed class After {}
@sealed
export default abstract class<T> implements A {}
class Split extends Base<T>
  implements A {}
const expression = @sealed class<T> {};

a = b as A as B satisfies C, [1] as const, <A>b, <A<B>>(<C>d), -<A>b, (a as A).b, (<A>a)();
a!, a!.b!.c![0]!(), a?.b!.c, a?.b!, (a?.b)!.c, a! + 1, a! = 1, a!++, new a!.b();
(a as A) = 1; (<A>a) += 1; [a as A, b!] = c; ({ a: b as B, c: (d as D) = 1 } = e);
f<A>(), f<A, B>`t`, f?.<A>(), a?.b<A>(), new F<A>(), new F<A>, f<<T>() => T>(), f<A<B>>(c);
a = f<A>, b = a?.f<A>, (f<A>).b, f<A>?.(), f<A> ?? b, f<A> as B;
a < b > c, a < b || c > d, a < b >> c, a < (b), a < b >= c, a < b > -c, f(a < b, c > d);
a = a << b > c;
a = <T>(a: T) => a, <T,>(a) => a, <const T extends A>(a): T => a, async <T>(a: T): Promise<T> => a;
a = (a): A => a, (a?: A, b?) => a, ({ a }: A, [b]: B = []): a is A => a, (...a: A[]) => a, async (a: A) => a, (): (() => A) => a;
a = b ? (c) : d, b ? (c) : d => e, b ? (c): d => e : f, b ? (c, d) => e : f, b ? (c = 1) : (d) => e, b ? async (c) : d;
a = b ? c => (d) : e => f, (a ? b : c), ({ a: 1 }), ([a]), (a = 1), async(a), async<A>(b), async as A;
a = { b<T>(c: T): T {}, async *d<T>() {}, get e(): E {}, set e(f: F) {} };
type = declare, namespace = abstract, module.exports = global, is = asserts, satisfies = as;
type
A
declare
var x
abstract
class X {}
switch (a) { case (b): c; case d as D: (e); }
