import "./ui/theme.css";
import "./ui/ui.css";
import { render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { useRedraws } from "./browser/redraw";
import { connect } from "./client";
import { t } from "./i18n";
import { Notices, trackWhatIsMissed } from "./screens/missed";
import { Screens } from "./screens/Screens";
import { Trouble } from "./screens/Trouble";
import { useTurnSignal } from "./screens/turn";
import { addBytesToEveryDraw } from "./seating";
import { Button } from "./ui/Button";
import { Sheet } from "./ui/Sheet";
import { Toasts } from "./ui/toasts";

function App() {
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
      <Screens />
      <Notices />
      <Trouble />
      <Toasts />
    </>
  );
}

trackWhatIsMissed();
addBytesToEveryDraw();
connect();
render(<App />, document.getElementById("app") as HTMLElement);
