// Prints the licence of each package that esbuild bundled. The arguments are its metafiles.
import { readdirSync, readFileSync } from "node:fs";

const read = (path) => readFileSync(path, "utf8");

function notice(folder) {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|thirdparty)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  const texts = files.map((file) => read(`${folder}/${file}`).trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

const inputs = process.argv.slice(2).flatMap((path) => Object.keys(JSON.parse(read(path)).inputs));
const folders = inputs.flatMap(
  (input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const notices = new Set([...new Set(folders)].sort().map(notice));
console.log(
  ["CodeMend's extension bundles these packages.", ...notices].join(`\n\n${"-".repeat(80)}\n`),
);
