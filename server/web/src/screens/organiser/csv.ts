// A file for a spreadsheet, in which users' text stays text.

const MONTH =
  "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?";
/** Nothing but the parts of numbers, amounts, dates and times. */
const VALUE = new RegExp(
  `^([\\p{Nd}\\p{P}\\p{Sc}\\s+年月日时分秒上下午]|\\d[et]|\\d ?[ap]m?|${MONTH})+$`,
  "iu",
);

export function asText(text: string): string {
  const plain = text.normalize("NFKC").trim();
  const risky =
    /^([-=+@'#]|(true|false)$|[〇一二三四五六七八九十]+[年月时][〇一二三四五六七八九十月日分]+$)/i.test(
      plain,
    ) ||
    (/\p{Nd}/u.test(plain) && VALUE.test(plain));
  // Some spreadsheets split cells at semicolons.
  return (risky ? "'" : "") + text.replace(/;(?=[\s"]*[-=+@＝＋－＠])/g, ";'");
}

export function csv(rows: (string | number)[][]): string {
  const cell = (value: string | number) => {
    const text = typeof value === "string" ? asText(value) : `${value}`;
    return /[",\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
  };
  return `\ufeff${rows.map((row) => `${row.map(cell).join()}\r\n`).join("")}`;
}
