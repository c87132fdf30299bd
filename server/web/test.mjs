// Bundles each test in tests/ and runs them with Node's own runner.
import { spawnSync } from "node:child_process";
import { build } from "esbuild";

const outdir = "node_modules/.cache/tests";
const { metafile } = await build({
  entryPoints: ["tests/*.test.ts"],
  outdir,
  outExtension: { ".js": ".mjs" },
  bundle: true,
  conditions: ["teahouse-source"],
  platform: "node",
  format: "esm",
  metafile: true,
});
const tests = Object.keys(metafile.outputs).filter((path) => path.endsWith(".mjs"));
process.exitCode = spawnSync(process.execPath, ["--test", ...tests], { stdio: "inherit" }).status;
