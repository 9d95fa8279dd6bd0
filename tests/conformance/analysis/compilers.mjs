// TypeScript and acorn, optimised, renamed and compacted, give what they gave before.
import { createRequire } from "node:module";
import path from "node:path";
import { conclude, filesIn, irhost, modules, read, scratch } from "../javascript/judge.mjs";

const require = createRequire(import.meta.url);

// The package as it is, and as irhost leaves it.
function both(file) {
  const out = path.join(scratch, path.basename(file));
  const run = irhost(["--pass", "javascript.optimize", "--pass", "javascript.rename-locals", "--format", "compact", "-o", out, file]);
  if (run.status) throw new Error(run.stderr);
  console.log(`${path.basename(file)}: ${read(file).length} characters become ${read(out).length}`);
  return [require(file), require(out)];
}

const sources = filesIn(path.join(modules, "three/src/math"));

function compile(ts) {
  const options = { allowJs: true, checkJs: true, declaration: true, sourceMap: true, target: ts.ScriptTarget.ES5, lib: ["lib.es2020.d.ts"], types: [], outDir: "out" };
  const host = ts.createCompilerHost(options);
  const output = [];
  host.getDefaultLibLocation = () => path.join(modules, "typescript/lib");
  host.writeFile = (name, text) => output.push(name, text);
  const program = ts.createProgram(sources, options, host);
  program.emit();
  return [...output, ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host)];
}

const [before, after] = both(path.join(modules, "typescript/lib/typescript.js")).map(compile);
const differs = before.length < sources.length || JSON.stringify(before) !== JSON.stringify(after);
conclude(`TypeScript compiles ${sources.length} files to ${(before.length - 1) / 2}`, differs ? ["the output differs"] : []);

const parsers = both(path.join(modules, "acorn/dist/acorn.js"));
const inputs = filesIn(path.join(modules, "three/src"));
const trees = (file) => parsers.map((acorn) => JSON.stringify(acorn.parse(read(file), { ecmaVersion: "latest", sourceType: "module", locations: true })));
conclude(`acorn parses ${inputs.length} files`, inputs.filter((file) => new Set(trees(file)).size > 1));
