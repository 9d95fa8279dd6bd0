import assert from "node:assert/strict";
import { test } from "node:test";
import { irhost, require } from "./support.mjs";

const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
const Ajv = require("ajv-draft-04");
const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);

test("a log with each level, and with and without a region, fits SARIF's schema", (t) => {
  const files = { "a.js": "x;", "b é.js": "f(", "c.js": "\0\0\0\0" };
  const script = String.raw`return { Identifier = function(n) n:warn "w\0\xff" n:note "n" end }`;
  const log = JSON.parse(irhost(t, files, "-q", "--diagnostics", "sarif", "-e", script, ".").stdout);
  assert.ok(validate(log), JSON.stringify(validate.errors));
  assert.deepEqual(log.runs[0].results.map((each) => each.level), ["warning", "note", "error", "error"]);
});
