// Every reference in real packages resolves as in eslint-scope, and ESLint finds the same dead code.
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { conclude, filesIn, irhost, modules, parse, read } from "../javascript/judge.mjs";
import { unreachableFaults } from "./unreachable.mjs";

const { analyze } = createRequire(import.meta.url)("eslint-scope");
const here = path.dirname(fileURLToPath(import.meta.url));
const files = [
  path.join(modules, "typescript/lib/typescript.js"),
  ...["jquery/dist", "three/src", "three/examples/jsm", "lodash"].flatMap((folder) => filesIn(path.join(modules, folder))),
];

function theirReferences(text, sourceType) {
  const lines = text.split(/\r\n|[\r\n]/);
  const isWide = /[\uD800-\uDFFF]/.test(text);
  const place = ({ loc: { start } }) =>
    `${start.line}:${1 + (isWide ? Array.from(lines[start.line - 1].slice(0, start.column)).length : start.column)}`;
  const tree = parse(text, sourceType, { locations: true, ranges: true });
  const manager = analyze(tree, { ecmaVersion: 2025, sourceType, fallback: "iteration", optimistic: true });
  return new Set(
    manager.scopes.flatMap((scope) =>
      scope.references.map(({ identifier, resolved }) => {
        // It leaves a script's globals unresolved, since other scripts may declare them too.
        const declared = (resolved ?? manager.globalScope.set.get(identifier.name))?.identifiers[0];
        return `${place(identifier)}=${declared ? place(declared) : "-"}`;
      }),
    ),
  );
}

const run = irhost(["--script", path.join(here, "references.lua"), "--files-from", "-"], { input: files.join("\n") });
const faults = run.status ? [run.stderr] : [];
let count = 0;
for (const line of run.stdout.split("\n").filter(Boolean)) {
  const [file, sourceType, ...ours] = line.split(" ");
  const theirs = theirReferences(read(file).replace(/^\uFEFF/, ""), sourceType);
  const odd = ours.find((each) => !theirs.delete(each)) ?? [...theirs][0];
  if (odd) faults.push(`${file}: ${odd}, where eslint-scope has ${[...theirs].find((each) => each.startsWith(odd.split("=")[0]))}`);
  count += ours.length;
}
conclude(`scopes, ${count} references in ${files.length} files`, faults);
conclude(`unreachable code in ${files.length - 1} files`, unreachableFaults(files.slice(1)).faults);
