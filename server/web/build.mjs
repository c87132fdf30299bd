// Bundles the client into two HTML files and a script that they fetch on need, with the hashes for their policies.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const PAGES = [
  { entry: "src/players.ts", file: "index.html", policy: "inline-policy.txt", mostGzippedBytes: 130_000 },
  { entry: "src/staff.ts", file: "admin.html", policy: "admin-policy.txt", mostGzippedBytes: 150_000 },
];
const folder = process.argv[2] ?? "../teahouse_server/page";
const read = (path) => readFileSync(path, "utf8");
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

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

/** Base64 hides the schema's words from gzip, so the page holds the bytes and encodes them as it starts. */
const plainDescriptors = {
  name: "plain-descriptors",
  setup(bundler) {
    bundler.onLoad({ filter: /_pb\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: read(path).replace(
        /fileDesc\("([^"]+)"/,
        (_, base64) => `fileDesc(btoa(${JSON.stringify(atob(base64))})`,
      ),
    }));
  },
};

const OPTIONS = {
  outdir: "out",
  write: false,
  bundle: true,
  minify: true,
  charset: "utf8",
  legalComments: "none",
  target: ["chrome84", "safari14.1", "firefox90"],
};

const scriptAndStyle = ({ outputFiles }) =>
  [".js", ".css"].map((end) => outputFiles.find(({ path }) => path.endsWith(end)).text);

/** Bundles `study/` alone. Returns it, and the source of a module that hands it what it imports from the page. */
async function buildStudy() {
  const wanted = new Map();
  const fromThePage = {
    name: "from-the-page",
    setup(bundler) {
      bundler.onResolve({ filter: /^[^.]|^\.\./ }, ({ path, kind }) =>
        kind === "entry-point" ? undefined : { path, external: true },
      );
    },
  };
  const settings = { ...OPTIONS, entryPoints: ["src/study/index.ts"], plugins: [fromThePage] };
  const [imports] = scriptAndStyle(await build({ ...settings, format: "esm", minify: false }));
  for (const [, names, path] of imports.matchAll(/^import \{([^}]*)\} from "(.*)";$/gm)) {
    const own = names.split(",").map((name) => name.trim().split(" ")[0]);
    wanted.set(path, new Set([...(wanted.get(path) ?? []), ...own]));
  }
  const lines = [...wanted].map(([path, names], place) => {
    const getters = [...names].map((name) => `get ${name}() { return m${place}.${name} }`);
    return `import * as m${place} from "${path}"; shared["${path}"] = { ${getters} };`;
  });
  const [code, style] = scriptAndStyle(await build({ ...settings, format: "cjs" }));
  const addStyle = `document.head.append(Object.assign(document.createElement("style"),{textContent:${JSON.stringify(style)}}))`;
  return {
    style,
    script: `(require=>{${code}})(path=>teahouseShared[path]);${addStyle}\n`,
    sharing: `const shared = (window.teahouseShared = {});\n${lines.join("\n")}`,
  };
}

mkdirSync(folder, { recursive: true });
const study = await buildStudy();
writeFileSync(`${folder}/study.js`, study.script);
for (const { entry, file, policy, mostGzippedBytes } of PAGES) {
  const built = await build({
    ...OPTIONS,
    stdin: { contents: `import "../../${entry}";\n${study.sharing}`, resolveDir: "src/study" },
    plugins: [plainDescriptors],
  });
  const [script, style] = scriptAndStyle(built);
  const parts = {
    ICON: `data:image/svg+xml,${encodeURIComponent(read("src/icon.svg").trim())}`,
    NOTICES: notices,
    STYLE: style,
    SCRIPT: script,
  };
  const page = read("src/index.html").replace(/\$\{(\w+)\}/g, (_, name) => parts[name]);
  const size = gzipSync(page, { level: 9 }).length;
  if (size > mostGzippedBytes) throw new Error(`${file} is ${size} bytes gzipped, over ${mostGzippedBytes}`);
  writeFileSync(`${folder}/${file}`, page);
  writeFileSync(
    `${folder}/${policy}`,
    `script-src ${hash(script)} ${hash(study.script)}; style-src ${hash(style)} ${hash(study.style)}\n`,
  );
  console.log(`Built ${file}: ${size} bytes gzipped`);
}
