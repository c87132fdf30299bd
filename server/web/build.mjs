// Bundles the client into one HTML file inside the Python package, with the hashes that its policy needs.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MOST_GZIPPED_BYTES = 120_000;
const folder = process.argv[2] ?? "../teahouse_server/page";
const read = (path) => readFileSync(path, "utf8");

const { outputFiles } = await build({
  entryPoints: ["src/main.tsx"],
  outdir: "out",
  write: false,
  bundle: true,
  minify: true,
  charset: "utf8",
  legalComments: "none",
  target: ["chrome84", "safari14.1", "firefox90"],
});
const [script, style] = [".js", ".css"].map((end) => outputFiles.find(({ path }) => path.endsWith(end)).text);
const leadingComment = (path) =>
  read(path)
    .match(/^(\/\/.*\n)+/)[0]
    .replace(/^\/\/ ?/gm, "");
const notices = [
  ...["preact", "uqr", "@noble/hashes"].map((name) => `${name}\n\n${read(`node_modules/${name}/LICENSE`)}`),
  // This package has its licences only at the head of its files.
  ...["create.js", "wire/varint.js"].map(
    (file) => `@bufbuild/protobuf\n\n${leadingComment(`node_modules/@bufbuild/protobuf/dist/esm/${file}`)}`,
  ),
].join("\n\n");
const parts = {
  ICON: `data:image/svg+xml,${encodeURIComponent(read("src/icon.svg").trim())}`,
  NOTICES: notices,
  STYLE: style,
  SCRIPT: script,
};
const page = read("src/index.html").replace(/\$\{(\w+)\}/g, (_, name) => parts[name]);
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const size = gzipSync(page, { level: 9 }).length;
if (size > MOST_GZIPPED_BYTES)
  throw new Error(`The page is ${size} bytes gzipped, over ${MOST_GZIPPED_BYTES}`);
mkdirSync(folder, { recursive: true });
writeFileSync(`${folder}/index.html`, page);
writeFileSync(`${folder}/inline-policy.txt`, `script-src ${hash(script)}; style-src ${hash(style)}\n`);
console.log(`Built the page: ${size} bytes gzipped`);
