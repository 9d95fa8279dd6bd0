// Compares the code that javascript.check-unreachable warns of with ESLint's no-unreachable.
import { createRequire } from "node:module";
import { irhost, read } from "../javascript/judge.mjs";

const { Linter } = createRequire(import.meta.url)("eslint");

const LIST = `local names = require "javascript.lib.names"
return function(root)
  for _, dead in ipairs(root:unreachable()) do
    local at = not names.is_hoisted(dead) and dead:location()
    if at then print(at.file, at.line, at.column, at.end_line, at.end_column) end
  end
end`;

const isBefore = (line, column, at) => line < at.line || (line === at.line && column <= at.column);
const holds = (range, at) => isBefore(range.line, range.column, at) && !isBefore(range.endLine, range.endColumn, at);

// The two join runs of dead statements differently, so each must start inside one of the other's.
export function unreachableFaults(files) {
  const run = irhost(["-q", "-e", LIST, "--files-from", "-"], { input: files.join("\n") });
  const found = Object.fromEntries(files.map((file) => [file, []]));
  for (const [file, ...numbers] of run.stdout.split("\n").filter(Boolean).map((line) => line.split("\t"))) {
    const [line, column, endLine, endColumn] = numbers.map(Number);
    found[file].push({ line, column, endLine, endColumn });
  }
  const faults = run.status ? [run.stderr] : [];
  let count = 0;
  for (const file of files) {
    const lint = (sourceType) =>
      new Linter().verify(read(file), { languageOptions: { sourceType }, rules: { "no-unreachable": 1 } }, { allowInlineConfig: false });
    let theirs = lint("module");
    if (theirs[0]?.fatal) theirs = lint("script");
    const outside = (ranges) => (at) => !ranges.some((range) => holds(range, at));
    const missed = theirs.find(outside(found[file]));
    const odd = missed ?? found[file].find(outside(theirs));
    if (odd) faults.push(`${file}:${odd.line}:${odd.column}: only ${missed ? "ESLint" : "irhost"} finds it dead, after ${read(file).slice(Math.max(odd.column - 300, 0), odd.column + 20)}`);
    count += theirs.length;
  }
  return { faults, count };
}
