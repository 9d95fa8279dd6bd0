// The peer's form of `OBJECT.METHOD($$$A)` to `CALLEE($$$A)`, in place: oxc.mjs OBJECT.METHOD CALLEE FOLDER
import fs from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { parseSync, Visitor } = require("oxc-parser");
const MagicString = require("magic-string").default;

const [old, fresh, folder] = process.argv.slice(2);
const [object, method] = old.split(".");
let found;
const visitor = new Visitor({
  CallExpression({ callee }) {
    if (callee.type === "MemberExpression" && !callee.computed && callee.object.name === object && callee.property.name === method)
      found.push(callee);
  },
});

for (const name of fs.readdirSync(folder, { recursive: true }).filter((each) => /\.tsx?$/.test(each))) {
  const file = `${folder}/${name}`;
  const bytes = fs.readFileSync(file);
  if (!bytes.includes(object) || !bytes.includes(method)) continue;
  const text = bytes.toString();
  found = [];
  visitor.visit(parseSync(file, text, { rawTransfer: true }).program);
  if (!found.length) continue;
  const out = new MagicString(text);
  for (const callee of found) out.update(callee.start, callee.end, fresh);
  fs.writeFileSync(file, out.toString());
}
