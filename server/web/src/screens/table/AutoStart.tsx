import { useEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import { toast } from "../../ui/toasts";

const WARNING_S = 10;

/** The server makes an idle player ready. This counts down to that, and warns even over another screen. */
export function AutoStart({ readyMs }: { readyMs: number }) {
  const [deadline] = useState(Date.now() + readyMs);
  const [seconds, setSeconds] = useState(Math.round(readyMs / 1000));
  const soon = seconds <= WARNING_S;
  useEffect(() => {
    const timer = setInterval(() => setSeconds(Math.max(0, Math.floor((deadline - Date.now()) / 1000))), 250);
    return () => clearInterval(timer);
  }, [deadline]);
  useEffect(() => {
    if (soon) toast(t.table.autoStart(WARNING_S));
  }, [soon]);
  return <p class="centred auto-start">{t.table.autoStart(seconds)}</p>;
}
