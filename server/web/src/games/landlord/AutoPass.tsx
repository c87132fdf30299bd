// The player's choice to pass by themselves when nothing beats the play.
import { redraw } from "../../browser/redraw";
import { load, save } from "../../browser/storage";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";

export const passesByItself = () => load<boolean>("autoPass") === true;

export function AutoPassButton() {
  function toggle() {
    save("autoPass", !passesByItself());
    redraw();
  }
  return <Button onPress={toggle}>{t.doudizhu.autoPass(passesByItself())}</Button>;
}
