import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { irhost, require } from "./support.mjs";

const example = (name) => readFileSync(new URL(`../../../examples/workbench/${name}`, import.meta.url));

const browser = await require("playwright-core").chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync"],
});
after(() => browser.close());

// The page must throw nothing, and ask for nothing but itself.
async function open(t, files, ...words) {
  const url = `file://${irhost(t, files, "--explain", "out.html", ...words).folder}/out.html`;
  const page = await browser.newPage({ viewport: { width: 1440, height: 660 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  return page;
}

const text = async (page, selector) => (await page.locator(selector).allTextContents()).join("");

test("source, tree, graph, changes and diagnostics lead to each other", async (t) => {
  const files = { "cart.js": example("cart.js"), "tidy.lua": example("tidy.lua") };
  const page = await open(t, files, "-s", "tidy.lua", "cart.js");
  await page.locator("#source span", { hasText: /^coupon$/ }).first().hover();
  assert.equal(await text(page, "#tree .marked"), 'params: Identifier name="coupon"');
  await page.locator("#graph text", { hasText: "item.price == null" }).hover();
  assert.equal(await text(page, "#source .marked"), "item.price == null");
  assert.equal(await page.locator("#graph .back").count(), 2);

  await page.getByRole("button", { name: /no-debugger[\d. ]+ms/ }).click();
  assert.equal(await text(page, "#diff .removed"), "-  debugger;");
  await page.locator("#diagnostics div").click();
  assert.equal(await text(page, "#source .marked"), "debugger;");

  await page.getByRole("button", { name: /use-logger/ }).click();
  await page.locator("#tree div", { hasText: "CallExpression" }).hover();
  assert.equal(await text(page, "#source .marked"), 'logger.debug("adding", item.name)');
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
});

test("markup in the program, its name or a message stays text", async (t) => {
  const markup = "</script><!--<script><b id=made>{{DATA}} %1 &amp;";
  const code = `f("😀${markup}", last);\n`;
  const script = "return { Literal = function(n) n:warn(n.value) end }";
  const page = await open(t, { "<i id=made>.js": `\uFEFF${code.replace("\n", "\r\n")}` }, "-e", script, "<i id=made>.js");
  assert.equal(await text(page, "#source"), code);
  assert.ok((await text(page, "#diagnostics")).includes(markup));
  assert.equal(await page.locator("#made").count(), 0);
  await page.locator("#tree div").last().hover();
  assert.equal(await text(page, "#source .marked"), "last");
});

test("a file that does not parse still gets a page", async (t) => {
  const page = await open(t, { "a.js": "f(;" }, "a.js");
  await page.locator("#diagnostics div").click();
  assert.equal(await text(page, "#source .marked"), ";");
});

test("a long chain is cut short", async (t) => {
  const page = await open(t, { "a.js": `x = ${"a + ".repeat(25000)}a;` }, "-q", "a.js");
  assert.match(await page.locator("#tree div").first().textContent(), /cut short/);
});
