// What the JavaScript suites share: running irhost, and comparing its trees with acorn's.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";

const require = createRequire(import.meta.url);
// Which names are declared is not the parser's concern in irhost, so acorn is not to check it.
const ignoringScopes = (Base) =>
  class extends Base {
    declareName() {}
    checkLocalExport() {}
    checkExport() {}
  };
const Parser = require("acorn").Parser.extend(require("acorn-jsx")(), ignoringScopes);

export const modules = path.join(process.env.IRHOST_CACHE, "javascript/node_modules");
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "irhost-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

export const read = (file) => fs.readFileSync(file, "utf8");

export function filesIn(folder, pattern = /\.[cm]?jsx?$/) {
  const names = fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return names.flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : filesIn(file, pattern);
    return pattern.test(entry.name) ? [file] : [];
  });
}

export function irhost(args, options = {}) {
  const run = spawnSync(process.env.IRHOST, args, { encoding: "utf8", maxBuffer: 2 ** 29, ...options });
  if (run.signal || run.error) throw new Error(`irhost ${args.join(" ")}: ${run.signal ?? run.error}`);
  return run;
}

export function parse(text, sourceType, options) {
  return Parser.parse(text, { ecmaVersion: "latest", sourceType, allowHashBang: true, ...options });
}

// See suites.mjs.
export const dialect = {
  modules,
  load: JSON.parse,
  parse(text, sourceType) {
    const comments = [];
    const tree = parse(text, sourceType, { onComment: comments, locations: true });
    if (text.startsWith("\ufeff")) tree.start = 1; // a BOM is no part of the program
    return { tree, comments };
  },
};

// For each UTF-16 offset of a text, its offset in UTF-8.
export function byteOffsets(text) {
  const offsets = new Uint32Array(text.length + 1);
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    offsets[i + 1] = offsets[i] + (unit < 0x80 ? 1 : unit < 0x800 || unit >> 11 === 0x1b ? 2 : 3);
  }
  return offsets;
}

// Spelling and what follows from the place, which edits and formats may change.
const DERIVED = new Set(["raw", "shorthand", "sourceType", "directive", "tail"]);
// acorn-jsx gives fragments fields that JSX does not, and takes text that ends in `n` for a BigInt.
const isExtra = (node, key) => node.type === "JSXOpeningFragment" || (node.type === "JSXText" && key === "bigint") || ["start", "end", "loc"].includes(key);

function expectedValue(node, key) {
  const isExotic = key === "value" && node.type === "Literal" && (node.regex || node.bigint);
  return isExotic ? null : (node[key] ?? null);
}

// The first difference between a node of `--dump json` and acorn's, or undefined. With `offsets`,
// spans and derived fields must agree too.
export function difference(ours, theirs, offsets) {
  const pending = [[ours, theirs, theirs]];
  while (pending.length) {
    const [a, b, around] = pending.pop();
    const fault = (what) => `${around.type} at offset ${around.start}: ${what}`;
    if (a === null || b === null || typeof a !== "object" || typeof b !== "object") {
      if (!Object.is(a, b)) return fault(`${JSON.stringify(a)?.slice(0, 80)} is not ${JSON.stringify(b)?.slice(0, 80)}`);
    } else if (!a.fields) {
      if (Object.keys(a).length !== Object.keys(b).length) return fault("the lengths differ");
      for (const key of Object.keys(a)) pending.push([a[key], b[key], around]);
    } else {
      if (a.type !== b.type) return fault(`${a.type} is not ${b.type}`);
      if (offsets && (a.span[0] !== offsets[b.start] || a.span[1] !== offsets[b.end]))
        return `${b.type} at offset ${b.start}: the span is ${a.span}`;
      for (const key of new Set([...Object.keys(a.fields), ...Object.keys(b)])) {
        if (key === "type" || isExtra(b, key) || (!offsets && DERIVED.has(key))) continue;
        pending.push([a.fields[key] ?? null, expectedValue(b, key), b]);
      }
    }
  }
}

// Prints a suite's result, and fails the process if it has faults.
export function conclude(what, faults) {
  console.log(`${what}: ${faults.length} faults`);
  for (const fault of faults.slice(0, 20)) console.log(`  ${fault}`);
  if (faults.length) process.exitCode = 1;
}
