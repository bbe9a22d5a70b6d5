// node speedscope-import.cjs PACKAGE FILE: prints each stack that speedscope's importer finds.
// The package holds only the bundled page. It runs here without a browser, until its importer is loaded.
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const [speedscope, file] = process.argv.slice(2);
const release = path.join(speedscope, "dist/release");
const bundle = fs.readdirSync(release).find((name) => /^speedscope-.*\.js$/.test(name));
const print = console.log;
console.log = () => {};

let importer;
const define = Object.defineProperty;
Object.defineProperty = (exports, name, property) => {
  if (name === "importProfileGroupFromText") importer = exports;
  return define(exports, name, property);
};
const anything = new Proxy(function () {}, {
  get: (_, name) => (name === Symbol.toPrimitive ? () => "" : anything),
  apply: () => anything,
  construct: () => anything,
});
for (const name of ["window", "document", "navigator"]) define(globalThis, name, { value: anything });
try {
  vm.runInThisContext(fs.readFileSync(path.join(release, bundle), "utf8"));
} catch {
  // Its last statement draws the page.
}

setTimeout(async () => {
  // A name without the extension, so that the content must be recognised.
  const group = await importer.importProfileGroupFromText("profile", fs.readFileSync(file, "utf8"));
  for (const profile of group.profiles) {
    const names = [];
    profile.forEachCallGrouped(
      (node) => {
        names.push(node.frame.name);
        const weights = [node.getSelfWeight(), node.getTotalWeight()].map((weight) => profile.formatValue(weight));
        print(`${profile.getName()}: ${names.join(" > ")} ${weights.join(" ")}`);
      },
      () => names.pop(),
    );
  }
});
