// The benchmark's jobs, by the fastest means that oxc has: node oxc.mjs JOB PATH
import fs from "node:fs";
import { createRequire, enableCompileCache } from "node:module";

enableCompileCache(`${process.env.IRHOST_CACHE}/node-compile`);
const require = createRequire(import.meta.url);
const oxc = require("oxc-parser");
const [job, path] = process.argv.slice(2);
const editable = (text) => new (require("magic-string").default)(text);

const jobs = {
  hello() {
    const text = fs.readFileSync(path, "utf8");
    const out = editable(text);
    // A node does not know its parent, so the places outside a list are noted on the way down.
    const alone = new Set();
    const noting = (...fields) => (node) => fields.forEach((field) => node[field]?.type === "VariableDeclaration" && alone.add(node[field].start));
    const visitor = new (oxc.experimentalGetLazyVisitor())({
      ForStatement: noting("init", "body"),
      ForInStatement: noting("left", "body"),
      ForOfStatement: noting("left", "body"),
      IfStatement: noting("consequent", "alternate"),
      WhileStatement: noting("body"),
      VariableDeclaration: (node) => node.kind === "var" && !alone.has(node.start) && out.appendLeft(node.end, ' print("Hello World!");'),
    });
    oxc.parseSync(path, text, { experimentalLazy: true }).visit(visitor);
    process.stdout.write(out.toString());
  },

  count() {
    const counts = new Map();
    const count = ({ type }) => counts.set(type, (counts.get(type) ?? 0) + 1);
    const { program } = oxc.parseSync(path, fs.readFileSync(path, "utf8"), { rawTransfer: true, preserveParens: false });
    new oxc.Visitor(Object.fromEntries(Object.keys(oxc.visitorKeys).map((type) => [type, count]))).visit(program);
    console.log(counts);
  },

  // Rewrites each file of a folder that holds the word.
  rule() {
    const callees = [];
    const visitor = new oxc.Visitor({
      CallExpression: ({ callee }) => callee.object?.name === "console" && callee.property.name === "log" && callees.push(callee),
    });
    for (const file of fs.globSync(`${path}/**/*.{js,ts,tsx}`)) {
      const bytes = fs.readFileSync(file);
      if (!bytes.includes("console")) continue;
      const text = bytes.toString();
      visitor.visit(oxc.parseSync(file, text, { rawTransfer: true }).program);
      if (!callees.length) continue;
      const out = editable(text);
      for (const { start, end } of callees.splice(0)) out.update(start, end, "logger.debug");
      fs.writeFileSync(file, out.toString());
    }
  },

  // The parser's own JSON, which is never made into objects.
  dump() {
    const { parseSync } = require("oxc-parser/src-js/bindings.js");
    process.stdout.write(parseSync(path, fs.readFileSync(path, "utf8")).program);
  },

  // Prints the milliseconds of the parser's call alone: its first on the file, and the median of five more.
  parse() {
    const text = fs.readFileSync(path, "utf8");
    oxc.parseSync(path, "", { experimentalLazy: true }).dispose();
    const [first, ...later] = Array.from({ length: 6 }, () => {
      const start = performance.now();
      const result = oxc.parseSync(path, text, { experimentalLazy: true });
      const time = performance.now() - start;
      result.dispose();
      return time;
    });
    console.log(first, later.sort((a, b) => a - b)[2]);
  },
};

jobs[job]();
