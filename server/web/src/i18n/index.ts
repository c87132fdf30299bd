// `t` is the catalogue of the current language. Each Chinese file has the type of its English twin.
import { redraw } from "../browser/redraw";
import { load, save } from "../browser/storage";
import * as en from "./en";
import * as zh from "./zh";

export type Language = "zh" | "en";

export let language: Language = load<Language>("language") ?? (/^zh/i.test(navigator.language) ? "zh" : "en");
export let t: typeof en = language === "zh" ? zh : en;

export function switchLanguage(): void {
  language = language === "zh" ? "en" : "zh";
  t = language === "zh" ? zh : en;
  save("language", language);
  redraw();
}
