// Seeded random programs, dense in jumps, constants and shadowed names: ESLint finds the same dead
// code, and each behaves as before once it is optimised, renamed and compacted.
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import { conclude, irhost, read, scratch } from "../javascript/judge.mjs";
import { unreachableFaults } from "./unreachable.mjs";

// ESLint judges the half of the programs that avoid its faults. It loses track of a break or continue
// that passes through a `finally`. In a `catch` it takes the end of any `while` or `switch` to be
// reachable, and knows of no exception but that of a `throw`.
let isForEslint;
let catches = 0;
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pick = (...choices) => choices[below(choices.length)];
const name = () => pick("one", "two", "three", "four");

function expression(depth) {
  const inner = () => `(${expression(depth - 1)})`;
  if (depth <= 0) return pick("0", "1", "-1", "2.5", "31", "4294967295", '""', '"7"', "true", "null", "undefined", "NaN", name(), name());
  return pick(
    () => `${inner()} ${pick(..."+ + - * / % < >= == === != & | ^ << >> >>> && || ??".split(" "))} ${inner()}`,
    () => `${inner()} ${pick("+", "*", "&&", "||")} ${inner()}`,
    () => `${pick("-", "+", "!", "~", "typeof ", "void ")}${inner()}`,
    () => `${inner()} ? ${inner()} : ${inner()}`,
    () => `log(${expression(depth - 1)})`,
    () => `(() => ${inner()})()`,
    () => pick(`${name()} = ${inner()}`, `[${inner()}, { ${name()} }]`),
    () => expression(0),
  )();
}

function block(depth, jumps) {
  const declared = new Set();
  const lexical = () => {
    const own = name();
    if (declared.has(own)) return `log(${own});`;
    declared.add(own);
    return `${pick("const", "const", "let")} ${own} = ${expression(below(2))};`;
  };
  return `{ ${Array.from({ length: below(4) + 1 }, () => (below(4) ? statement(depth - 1, jumps) : lexical())).join(" ")} }`;
}

function statement(depth, jumps) {
  const body = (...more) => block(depth, [...jumps, ...more]);
  const loop = () => `{ tick(); ${body("break", "continue")} }`;
  const guarded = () => block(depth, isForEslint ? jumps.slice(0, 2) : jumps);
  const handler = (inside) => {
    catches++;
    const text = `catch { if (log(0)) throw 0; ${inside()} }`;
    catches--;
    return text;
  };
  const outsideCatch = (make) => (isForEslint && catches ? body : make);
  const label = `l${depth}`;
  if (depth <= 0) return pick(`log(${expression(2)});`, `log(${expression(1)});`, `(${expression(2)});`, `var v${below(2)} = log(v0);`, `${pick(...jumps)};`);
  return pick(
    () => `if (${expression(1)}) ${body()}${pick("", ` else ${body()}`)}`,
    outsideCatch(() => `while (${pick("true", "0", "log(1)")}) ${loop()}`),
    () => `do ${loop()} while (${pick("1", "false")});`,
    () => `${label}: for (let ${name()} of [1, 2]) ${body("break", `continue ${label}`, `break ${label}`)}`,
    outsideCatch(() => `switch (${expression(1)}) { case 1: ${body("break")} ${pick("default", "case 0")}: ${body("break")} }`),
    () => `try { log(0); ${body()} } ${handler(body)}`,
    () => `try { log(0); ${guarded()} } ${pick("", handler(guarded))} finally ${body()}`,
    () => `log((function (${name()}) { ${block(depth, ["return 1", "throw 2"])} })(3));`,
    () => statement(0, jumps),
  )();
}

function behaviour(text) {
  const seen = [];
  const show = (value) => (Object.is(value, -0) ? "-0" : `${typeof value} ${JSON.stringify(value)} ${value}`);
  let ticks = 0;
  const tick = () => {
    if (++ticks > 20) throw ticks;
  };
  const log = (value) => (seen.length < 300 && seen.push(show(value)), value);
  try {
    seen.push(show(vm.runInNewContext(`${text}\nmain(5)`, { log, tick }, { timeout: 200 })));
  } catch (error) {
    seen.push(error?.name ?? show(error));
  }
  return seen.join("\n");
}

fs.mkdirSync(path.join(scratch, "in"));
const files = Array.from({ length: Number(process.env.PROGRAMS ?? 1500) }, (_, index) => {
  const file = path.join(scratch, "in", `${index}.js`);
  isForEslint = index % 2 === 0;
  const body = block(3, ["return one", "throw two"]);
  fs.writeFileSync(file, `function main(one) { const two = 2; let three = "s", four = 4; ${body} return v0; var v0; }\n`);
  return file;
});

const dead = unreachableFaults(files.filter((_, index) => index % 2 === 0));
conclude(`unreachable code, ${dead.count} runs in ${files.length / 2} random programs`, dead.faults);

const passes = ["--pass", "javascript.optimize", "--pass", "javascript.rename-locals", "--format", "compact"];
const run = irhost([...passes, "-q", "-o", path.join(scratch, "out"), path.join(scratch, "in")]);
const optimised = (file) => read(path.join(scratch, "out", path.basename(file)));
const changed = run.status ? [] : files.filter((file) => behaviour(read(file)) !== behaviour(optimised(file)));
changed.sort((a, b) => read(a).length - read(b).length);
conclude(`behaviour of ${files.length} optimised programs`, run.status ? [run.stderr] : changed.map((file) => read(file) + optimised(file)));
