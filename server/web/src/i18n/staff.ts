// The catalogues that only the staff page holds, in the current language.
import { language } from ".";
import { admin as adminEn } from "./en/admin";
import { organiser as organiserEn } from "./en/organiser";
import { admin as adminZh } from "./zh/admin";
import { organiser as organiserZh } from "./zh/organiser";

export const staff = {
  get admin() {
    return language === "zh" ? adminZh : adminEn;
  },
  get organiser() {
    return language === "zh" ? organiserZh : organiserEn;
  },
};
