// Parses a file with acorn and works out its scopes: node scopes.mjs PATH
import fs from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const tree = require("acorn").parse(fs.readFileSync(process.argv[2], "utf8"), { ecmaVersion: "latest", ranges: true });
console.log(require("eslint-scope").analyze(tree, { ecmaVersion: 2025 }).scopes.length);
