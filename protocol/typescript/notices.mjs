// The licences that must go with any bundle of this package.
import { readFileSync } from "node:fs";

const read = (path) => readFileSync(new URL(`node_modules/${path}`, import.meta.url), "utf8");
const leadingComment = (path) =>
  read(path)
    .match(/^(\/\/.*\n)+/)[0]
    .replace(/^\/\/ ?/gm, "");

export const NOTICES = [
  `@noble/hashes\n\n${read("@noble/hashes/LICENSE")}`,
  // This package has its licences only at the head of its files.
  ...["create.js", "wire/varint.js"].map(
    (file) => `@bufbuild/protobuf\n\n${leadingComment(`@bufbuild/protobuf/dist/esm/${file}`)}`,
  ),
].join("\n\n");
