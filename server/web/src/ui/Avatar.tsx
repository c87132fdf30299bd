import { erasedNames, type Player } from "../i18n/names";
import { Icon } from "./Icon";

const COLOURS = ["#a4452f", "#3f6f8f", "#7a5a9a", "#8a6414", "#3d7a5a", "#9a4a6a"];

/** Sized by the font of whatever holds it. */
export function Avatar({ player }: { player: Player }) {
  const { accountId, declaredBot } = player;
  const name = erasedNames.get(accountId) ?? player.name;
  return (
    <span
      class="avatar"
      aria-hidden="true"
      style={{ background: accountId ? COLOURS[accountId % COLOURS.length] : "#66706b" }}
    >
      {accountId && !declaredBot ? [...name][0]?.toUpperCase() : <Icon name="bot" />}
    </span>
  );
}
