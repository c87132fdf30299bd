import { erasedNames, type Player } from "../i18n/names";
import { Icon } from "./Icon";

const COLOURS = ["#a4452f", "#3f6f8f", "#7a5a9a", "#8a6414", "#3d7a5a", "#9a4a6a"];

/** The server's bots, on a grid of 20: a background, a hair colour, and the hair with any beard. */
const BOTS = [
  [
    "#7fa8c9",
    "#2a211a",
    "M4 11a6 6.5 0 0112 0c-2-1-3-2-4-4-2 2-5 3-8 4M1.5 6a2.3 2.3 0 104 1zM18.5 6a2.3 2.3 0 11-4 1z",
  ],
  [
    "#c98f6b",
    "#f4f1ea",
    "M4 12c-1-3 0-4 1.5-5v5zM16 12c1-3 0-4-1.5-5v5zM6 9h3v-1H6zM11 9h3v-1h-3zM6.5 15q3.5 1.5 7 0L10 21z",
  ],
  ["#8db889", "#3a2a1c", "M4 10a6 6 0 0112 0l-2-2.5H6zM6 14q2-2.5 4-1 2-1.5 4 1-2-.5-4 0-2-.5-4 0"],
  ["#c793b4", "#8d8d96", "M4 11a6 6 0 0112 0Q11 10 10 7q-1 3-6 4M7.5 3.5a2.5 2.5 0 115 0 2.5 2.5 0 01-5 0"],
];

/** Sized by the font of whatever holds it. A bot of the server's has its seat's face. */
export function Avatar({ player, seat = 0 }: { player: Player; seat?: number }) {
  const { accountId, declaredBot } = player;
  const name = erasedNames.get(accountId) ?? player.name;
  const [background, hairColour, hair] = BOTS[seat % BOTS.length] as string[];
  return accountId ? (
    <span class="avatar" aria-hidden="true" style={{ background: COLOURS[accountId % COLOURS.length] }}>
      {declaredBot ? <Icon name="bot" /> : [...name.replace(/^Guest-/, "")][0]?.toUpperCase()}
    </span>
  ) : (
    <svg class="avatar" aria-hidden="true" viewBox="0 0 20 20" style={{ background }}>
      <circle cx="10" cy="11" r="6" fill="#f6d5ae" />
      <path
        d="M7.7 10.7v.5m4.6-.5v.5M8.5 14.3q1.5 1 3 0"
        fill="none"
        stroke="#5a2a0c"
        stroke-linecap="round"
      />
      <path d={hair} fill={hairColour} />
    </svg>
  );
}
