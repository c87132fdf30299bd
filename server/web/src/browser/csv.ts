// A file for a spreadsheet, in which users' text stays text.

import { SPREADSHEET } from "../facts";

/** With an apostrophe before it, if a spreadsheet could take it for a formula, number or date. */
export function asText(text: string): string {
  const pattern = (name: keyof typeof SPREADSHEET) => new RegExp(SPREADSHEET[name], "gi");
  const narrow = text.normalize("NFKC");
  const misread =
    pattern("formula").test(narrow) || (pattern("figure").test(narrow) && pattern("value").test(narrow));
  return (misread ? "'" : "") + text.replace(pattern("inner_formula"), ";'"); // Excel may split at semicolons
}

export function csv(rows: (string | number)[][]): string {
  const cell = (value: string | number) => {
    const text = typeof value === "string" ? asText(value) : `${value}`;
    return /[",\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
  };
  return `\ufeff${rows.map((row) => `${row.map(cell).join()}\r\n`).join("")}`;
}
