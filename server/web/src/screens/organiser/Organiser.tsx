import { t } from "../../i18n";
import { Page } from "../../ui/Page";

export function Organiser() {
  return <Page title={t.organiser.title}>{null}</Page>;
}
