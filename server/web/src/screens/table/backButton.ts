import { useEffect } from "preact/hooks";
import { href } from "../../browser/router";
import { t } from "../../i18n";
import { closeTopSheet } from "../../ui/Sheet";
import { toast } from "../../ui/toasts";

/** At a table, a phone's back button closes a sheet or says how to leave. Leaving the site could be an escape. */
export function useBackButtonStays(atTable: boolean): void {
  useEffect(() => {
    if (!atTable) return;
    const addEntry = () => history.pushState({ atTable: true }, "", href());
    if (!history.state?.atTable) {
      history.replaceState({ beforeTable: true }, "", href());
      addEntry();
    }
    function onBack() {
      if (!history.state?.beforeTable) return;
      addEntry();
      if (!closeTopSheet()) toast(t.table.howToLeave);
    }
    addEventListener("popstate", onBack);
    return () => removeEventListener("popstate", onBack);
  }, [atTable]);
}
