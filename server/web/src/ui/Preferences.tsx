import { isMuted, setMuted } from "../browser/sound";
import { switchLanguage, t } from "../i18n";
import { Button } from "./Button";

export function LanguageButton({ look }: { look?: string }) {
  return (
    <Button look={look} onPress={switchLanguage}>
      {t.common.otherLanguage}
    </Button>
  );
}

export function SoundButton() {
  return <Button onPress={() => setMuted(!isMuted())}>{isMuted() ? t.common.unmute : t.common.mute}</Button>;
}
