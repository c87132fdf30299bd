import { useEffect } from "preact/hooks";
import { askBeforeLeaving, href } from "../../browser/router";
import { t } from "../../i18n";
import { closeTopSheet } from "../../ui/Sheet";
import { toast } from "../../ui/toasts";

/** At a table, a phone's back button closes a sheet or says how to leave. Leaving the site could be an escape. */
export function useBackButtonStays(atTable: boolean, playing: boolean): void {
  useEffect(() => {
    if (!atTable) return;
    if (!history.state?.atTable) {
      history.replaceState({ beforeTable: true }, "", href());
      history.pushState({ atTable: true }, "", href());
    }
    function onBack() {
      if (!history.state?.beforeTable) return;
      history.forward(); // after a new entry with no tap, Chromium's next Back would skip this page altogether
      if (!closeTopSheet()) toast(t.table.howToLeave);
    }
    addEventListener("popstate", onBack);
    return () => removeEventListener("popstate", onBack);
  }, [atTable]);

  useEffect(() => {
    if (!atTable || !playing) return;
    addEventListener("beforeunload", askBeforeLeaving);
    return () => removeEventListener("beforeunload", askBeforeLeaving);
  }, [atTable, playing]);
}
