import { useEffect } from "preact/hooks";
import { secondsLeft } from "../../clocks";
import { t } from "../../i18n";
import { useTicking } from "../../ui/Clock";
import { toast } from "../../ui/toasts";

const WARNING_S = 10;

/** The server makes an idle player ready. This counts down to that, and warns even over another screen. */
export function AutoStart({ readyInMs }: { readyInMs: number }) {
  useTicking();
  const seconds = secondsLeft(readyInMs);
  const soon = seconds <= WARNING_S;
  useEffect(() => {
    if (soon) toast(t.table.autoStart(seconds));
  }, [soon]);
  return <p class="centred auto-start">{t.table.autoStart(seconds)}</p>;
}
