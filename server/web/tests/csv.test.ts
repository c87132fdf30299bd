import assert from "node:assert/strict";
import { test } from "node:test";
import { asText, csv } from "../src/browser/csv";

test("text that could be a formula, a number or a date is marked", () => {
  const formulas = ["=1+1", "+86", "-2", "@SUM(A1)", "＝1", " =1", "'x", "#N/A"];
  const values = [
    "007",
    "1e5",
    "３-４",
    "TRUE",
    "May 5",
    "Mar2",
    "3 pm",
    "50%",
    "¥100",
    "十月一日",
    "10月1日",
  ];
  for (const text of [...formulas, ...values]) assert.equal(asText(text), `'${text}`);
  assert.equal(asText("a;=1+1"), "a;'=1+1");
});

test("harmless names stay as they are", () => {
  for (const text of ["Mark2", "小梅", "Mei 2", "May", "Trueman", "a=b", "七妹", "1 号桌", "3M", "E5"]) {
    assert.equal(asText(text), text);
  }
});

test("a file has a byte order mark, CRLF and quotes where it needs them", () => {
  assert.equal(
    csv([
      ["a,b", 2],
      ['5" pan', "2"],
    ]),
    '\ufeff"a,b",2\r\n"5"" pan",\'2\r\n',
  );
});
