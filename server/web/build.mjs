// Bundles the client into two HTML files and the scripts that they fetch on need, with the hashes for their policies.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { NOTICES } from "../../protocol/typescript/notices.mjs";

const PAGES = [
  { entry: "src/players.ts", file: "index.html", policy: "inline-policy.txt", mostGzippedBytes: 130_000 },
  { entry: "src/staff.ts", file: "admin.html", policy: "admin-policy.txt", mostGzippedBytes: 150_000 },
];
/** Folders of `src/` that are scripts of their own. */
const LATER = ["rules", "study", "tournament", "qr"];
/** What they hold themselves, since the players' page has no other use for it. */
const NOT_SHARED = /^uqr$|\/csv$/;
const folder = process.argv[2] ?? "../teahouse_server/page";
const read = (path) => readFileSync(path, "utf8");
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const licence = (name) => `${name}\n\n${read(`node_modules/${name}/LICENSE`)}`;
const notices = [licence("preact"), licence("uqr"), NOTICES].join("\n\n");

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
  conditions: ["teahouse-source"],
  charset: "utf8",
  legalComments: "none",
  target: ["chrome84", "safari14.1", "firefox90"],
};

const scriptAndStyle = ({ outputFiles }) =>
  [".js", ".css"].map((end) => outputFiles.find(({ path }) => path.endsWith(end))?.text);

/** By module, the names that those scripts import from the page. Their folders are equally deep. */
const wanted = new Map();

async function buildLater(name) {
  const fromThePage = {
    name: "from-the-page",
    setup(bundler) {
      bundler.onResolve({ filter: /^[^.]|^[.][.]/ }, ({ path, kind }) =>
        kind === "entry-point" || NOT_SHARED.test(path) ? undefined : { path, external: true },
      );
    },
  };
  const settings = { ...OPTIONS, entryPoints: [`src/${name}/index.ts`], plugins: [fromThePage] };
  const [imports] = scriptAndStyle(await build({ ...settings, format: "esm", minify: false }));
  const use = (path, names) => wanted.set(path, new Set([...(wanted.get(path) ?? []), ...names]));
  for (const [, names, path] of imports.matchAll(/^import [{]([^}]*)[}] from "(.*)";$/gm)) {
    use(
      path,
      names.split(",").map((each) => each.trim().split(" ")[0]),
    );
  }
  for (const [, alias, path] of imports.matchAll(/^import [*] as (\w+) from "(.*)";$/gm)) {
    use(
      path,
      [...imports.matchAll(new RegExp(`\\b${alias}[.](\\w+)`, "g"))].map(([, each]) => each),
    );
  }
  const [code, style] = scriptAndStyle(await build({ ...settings, format: "cjs" }));
  const addStyle = `;document.head.append(Object.assign(document.createElement("style"),{textContent:${JSON.stringify(style)}}))`;
  const script = `(require=>{${code}})(path=>teahouseShared[path])${style ? addStyle : ""}\n`;
  writeFileSync(`${folder}/${name}.js`, script);
  return { script, style };
}

/** The source of a module that hands those scripts what they import. */
function sharing() {
  const lines = [...wanted].map(([path, names], place) => {
    const getters = [...names].map((name) => `get ${name}() { return m${place}.${name} }`);
    return `import * as m${place} from "${path}"; shared["${path}"] = { ${getters} };`;
  });
  return `const shared = (window.teahouseShared = {});\n${lines.join("\n")}`;
}

const hashes = (texts) => texts.filter(Boolean).map(hash).join(" ");

mkdirSync(folder, { recursive: true });
const later = [];
for (const name of LATER) later.push(await buildLater(name));
for (const { entry, file, policy, mostGzippedBytes } of PAGES) {
  const built = await build({
    ...OPTIONS,
    stdin: { contents: `import "../../${entry}";\n${sharing()}`, resolveDir: "src/study" },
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
    `script-src ${hashes([script, ...later.map((each) => each.script)])}; style-src ${hashes([style, ...later.map((each) => each.style)])}\n`,
  );
  console.log(`Built ${file}: ${size} bytes gzipped`);
}
