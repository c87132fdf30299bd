import { sayWhetherAwake } from "./awake";
import { trackClocks } from "./clocks";
import { trackChat } from "./screens/table/chatLog";
import "./ui/theme.css";
import "./ui/ui.css";
import { render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { useRedraws } from "./browser/redraw";
import { connect } from "./client";
import { t } from "./i18n";
import { Notices, trackWhatIsMissed } from "./screens/missed";
import { Remedy } from "./screens/Remedy";
import { ReportSheet } from "./screens/Report";
import { Screens, type StaffRoutes } from "./screens/Screens";
import { Trouble } from "./screens/Trouble";
import { useTurnSignal } from "./screens/turn";
import { watchAgainAfterReload } from "./seating";
import { Button } from "./ui/Button";
import { trackChanges } from "./ui/motion";
import { Sheet } from "./ui/Sheet";
import { Toasts } from "./ui/toasts";

function App({ staffRoutes }: { staffRoutes: StaffRoutes }) {
  useRedraws();
  useTurnSignal();
  const [crash] = useErrorBoundary(console.error);
  document.documentElement.lang = t.common.locale;
  if (crash) {
    return (
      <Sheet title={t.common.appName}>
        <p>{t.common.crashed}</p>
        <Button look="primary" onPress={() => location.replace(location.pathname)}>
          {t.common.reload}
        </Button>
      </Sheet>
    );
  }
  return (
    <>
      <Screens staffRoutes={staffRoutes} />
      <ReportSheet />
      <Remedy />
      <Notices />
      <Trouble />
      <Toasts />
    </>
  );
}

export function start(staffRoutes: StaffRoutes): void {
  trackClocks();
  trackChanges();
  trackChat();
  trackWhatIsMissed();
  sayWhetherAwake();
  watchAgainAfterReload();
  connect();
  render(<App staffRoutes={staffRoutes} />, document.getElementById("app") as HTMLElement);
}
