// Seeded documents, most of them damaged. irhost must accept just those that JSON.parse does, print
// them back unchanged, and keep their meaning through the compact format and through an edit.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const COUNT = Number(process.env.MUTATIONS ?? 20000);

let seed = 1;
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const pick = (items) => items[below(items.length)];
const several = (make) => Array.from({ length: below(4) }, make);

const SCALARS = String.raw`0 -0 12 -1.50 1e5 2E-3 1.0e+400 18446744073709551615 true false null "" "a"
  "é😀" "\u00e9\ud83d\ude00" "\ud800" "\"\\\/\b\f\n\r\t" "\u0000" "{x}"`.split(/\s+/);
const KEYS = String.raw`"type" "fields" "span" "a" "b" "" "\u0061"`.split(" ");
const DAMAGE = [...`{}[],:"\\/'-+.eE019tnu \t\n\r\f\v\0\x1f\x7f\u00a0\u2028*xé`];
const space = () => pick(["", "", " ", "\n  ", "\r\n\t"]);

function value(depth) {
  const kind = depth ? below(4) : 3;
  const item = () => space() + value(depth - 1) + space();
  if (kind === 0) return `[${several(item)}]`;
  if (kind < 3) return `{${several(() => `${space()}${pick(KEYS)}${space()}:${item()}`)}}`;
  return pick(SCALARS);
}

function mutated(text) {
  const characters = [...text];
  for (let count = below(3); count > 0; count--) {
    characters.splice(below(characters.length + 1), below(2), ...(below(3) ? [pick(DAMAGE)] : []));
  }
  return characters.join("");
}

function meaning(text) {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return undefined;
  }
}

const EDIT = `return { JSONObject = function(object) object.b = nil; object.added = { "\\"", 1 } end }`;

// Only a wrapper's "fields" gets a new member in the place of the wrapper itself.
function withoutEdits(data) {
  if (Array.isArray(data)) return data.map(withoutEdits);
  if (!data || typeof data !== "object") return data;
  const kept = Object.entries(data).filter(([key]) => key !== "b" && key !== "added");
  return Object.fromEntries(kept.map(([key, item]) => [key, withoutEdits(item)]));
}

const folder = mkdtempSync(join(tmpdir(), "irhost-json-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, "in"));
const texts = Array.from({ length: COUNT }, () => mutated(value(3)));
texts.forEach((text, index) => writeFileSync(join(folder, "in", `${index}.json`), text));

function run(name, ...options) {
  const words = ["--language", "json", ...options, "-o", join(folder, name), join(folder, "in")];
  const result = spawnSync(process.env.IRHOST, words, { encoding: "utf8", maxBuffer: 1 << 30 });
  assert.ok(result.status <= 1 && !result.signal, result.stderr.slice(-2000));
  return (index) => {
    const path = join(folder, name, `${index}.json`);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  };
}

const kept = run("kept");
const compact = run("compact", "--format", "compact");
const edited = run("edited", "-e", EDIT);
let accepted = 0;
texts.forEach((text, index) => {
  const expected = meaning(text);
  const shown = JSON.stringify(text);
  assert.equal(kept(index), expected && text, `accepts or changes ${shown}`);
  if (!expected) return;
  accepted++;
  assert.deepEqual(meaning(compact(index)), expected, `compact ${shown}`);
  assert.deepEqual(withoutEdits(meaning(edited(index))), withoutEdits(expected), `edited ${shown}`);
  if (text.trimStart().startsWith("{")) assert.match(edited(index), /"added"/, `unedited ${shown}`);
});
console.log(`${COUNT} texts: agrees with JSON.parse on all, of which ${accepted} are JSON`);
