// Programs that typescript.strip-types made JavaScript of must behave as those that tsc compiled.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { conclude, filesIn, irhost, parse, read, scratch } from "../javascript/judge.mjs";
import { dialect, here, modules, require } from "./judge.mjs";

const ts = require("typescript");
const OPTIONS = { target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.CommonJS, jsx: ts.JsxEmit.Preserve, noCheck: true, noLib: true, types: [], esModuleInterop: true };

// For each package, a script that uses it as `lib` and prints what it sees.
const PROGRAMS = {
  "rxjs/src": `const seen = []; const subject = new lib.ReplaySubject(2);
    lib.range(1, 20).pipe(lib.filter((n) => n % 3), lib.bufferCount(2), lib.mergeMap((pair) => lib.from(pair)),
      lib.scan((a, b) => a + b), lib.distinct(), lib.materialize()).subscribe(subject);
    subject.subscribe((value) => seen.push(value));
    const scheduler = new lib.VirtualTimeScheduler();
    lib.interval(10, scheduler).pipe(lib.debounceTime(5, scheduler), lib.take(3), lib.timestamp(scheduler)).subscribe((value) => seen.push(value));
    scheduler.flush(); show(seen, lib.NotificationKind);`,
  "zod/src/v3": `const user = lib.object({ name: lib.string().min(2), tags: lib.array(lib.enum(["a", "b"])).optional(), age: lib.coerce.number().int() }).strict();
    show(user.safeParse({ name: "Al", age: "3" }), user.safeParse({ name: "", tags: ["c"], age: 1.5, more: 1 }).error.issues, lib.ZodFirstPartyTypeKind, Object.keys(lib.util));`,
  "zod/src/v4/classic": `const tree = lib.object({ id: lib.uuid(), size: lib.number().positive().default(1), kind: lib.union([lib.literal("a"), lib.null()]) });
    show(lib.toJSONSchema(tree), tree.safeParse({ id: "x", size: -1 }).error.issues);`,
  "@tanstack/query-core/src": `const client = new lib.QueryClient();
    client.fetchQuery({ queryKey: ["a", { b: 1 }], queryFn: async () => 42 }).then((value) => { show(value, client.getQueryData(["a", { b: 1 }]), lib.hashKey([{ z: 1, a: 2 }])); client.clear(); });`,
};

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

// Builds a folder both ways. Ours must be JavaScript to acorn, and only then is made CommonJS too.
function build(folder, files, faults) {
  const out = fs.mkdtempSync(path.join(scratch, "built-"));
  const names = files.map((file) => path.relative(folder, file));
  // In a copy, no package.json tells tsc what kind of module to make.
  for (const name of names) write(path.join(out, "in", name), read(path.join(folder, name)));
  ts.createProgram(names.map((name) => path.join(out, "in", name)), { ...OPTIONS, rootDir: `${out}/in`, outDir: `${out}/theirs` }).emit();
  const run = irhost(["--pass", "typescript.strip-types", "-q", "-o", `${out}/stripped/`, "--files-from", "-"], { cwd: folder, input: names.join("\n") });
  if (run.status) faults.push(run.stderr);
  for (const name of run.status ? [] : names) {
    const text = read(path.join(out, "stripped", name));
    const js = name.replace(/\.ts(x?)$/, ".js$1");
    try {
      parse(text, "module");
    } catch (error) {
      faults.push(`${name}: ${error.message}`);
    }
    write(path.join(out, "ours", js), ts.transpileModule(text, { fileName: js, compilerOptions: OPTIONS }).outputText);
    const requires = (side) => read(path.join(out, side, js)).match(/require\(["'].*?["']\)/g)?.join().replaceAll("'", '"');
    if (requires("ours") !== requires("theirs")) faults.push(`${name}: imports ${requires("ours")}, and tsc's ${requires("theirs")}`);
  }
  return out;
}

function compare(out, entry, script, faults) {
  const [ours, theirs] = ["ours", "theirs"].map((side) =>
    execFileSync(process.execPath, ["-e", `const lib = require(process.argv[1]), show = (...all) => console.log(JSON.stringify(all)); show(Object.keys(lib).sort()); ${script}`, path.join(out, side, entry)], { encoding: "utf8" }));
  if (ours !== theirs || ours.split("\n").length < 3) faults.push(`it prints\n${ours}\nand tsc's\n${theirs}`);
}

const sourcesIn = (folder) => filesIn(folder, dialect.pattern).filter((file) => !/\/(tests|benchmarks)\/|\.d\.ts$/.test(path.relative(folder, file).replace(/^/, "/")));

for (const [name, script] of [...Object.entries(PROGRAMS), ["react-native-paper/src"]]) {
  const folder = path.join(modules, name.replace(/\/classic$/, ""));
  const files = sourcesIn(folder);
  const faults = [];
  const out = build(folder, files, faults);
  if (script && !faults.length) compare(out, path.relative(folder, path.join(modules, name, "index.js")), script, faults);
  conclude(`strip-types, ${name}, ${files.length} files${script ? ", run" : ""}`, faults);
}

const faults = [];
const own = path.join(here, "../../typescript");
compare(build(own, [path.join(own, "lowering.ts")], faults), "lowering.js", "", faults);
conclude("strip-types, enums, namespaces and classes", faults);
