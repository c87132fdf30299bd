// Generates the messages, and builds dist/: modules with their types, and one file each for a browser and WeChat.
import { execSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { NOTICES } from "./notices.mjs";

const run = (command) => execSync(`npm exec --no -- ${command}`, { stdio: "inherit" });

run("buf generate ..");
const repeats = readFileSync("../teahouse_protocol/v1/repeats.json", "utf8");
writeFileSync(
  "src/generated/repeats.ts",
  `export const REPEATS: Record<string, boolean | string[]> = ${repeats}`,
);

rmSync("dist", { recursive: true, force: true });
run("tsc");

const BUNDLE = { bundle: true, minify: true, legalComments: "none", banner: { js: `/*\n${NOTICES}*/` } };
await build({
  ...BUNDLE,
  entryPoints: ["src/index.ts"],
  outfile: "dist/browser.js",
  format: "esm",
  target: "es2020",
});
await build({
  ...BUNDLE,
  entryPoints: ["src/index.ts"],
  outfile: "dist/miniprogram/index.js",
  format: "cjs",
  target: "es2017",
  inject: ["src/wechat/globals.ts"],
  define: { globalThis: "bundledGlobals" },
  logOverride: { bigint: "silent" },
});
