import type * as pb from "teahouse-client/pb";
import { Dice } from "./Dice";
import { rollName } from "./names";
import "./pieces.css";

export const CELEBRATION_MS = 3600;

/** Falls once, over the whole screen. */
export function Confetti({ pieces }: { pieces: number }) {
  return (
    <div class="confetti">
      {Array.from({ length: pieces }, (_, n) => (
        <i
          key={n}
          style={{
            left: `${(n * 61.8) % 100}%`,
            animationDelay: `${((n * 137) % 60) * pieces * 0.3}ms`,
            animationDuration: `${1300 + ((n * 271) % 1100)}ms`,
          }}
        />
      ))}
    </div>
  );
}

interface Props {
  title: string;
  name: string;
  roll: pb.Bobing_Roll;
  remark?: string;
}

/** A red and gold board for a 状元, sized by the font. */
export function Plaque({ title, name, roll, remark }: Props) {
  return (
    <div class="plaque">
      <h2>{title}</h2>
      <p class="plaque-name one-line">{name}</p>
      <Dice dice={roll.dice} />
      <p>
        {rollName(roll)}
        {remark && ` · ${remark}`}
      </p>
    </div>
  );
}

/** Lies over the top of whatever holds it, and takes no taps. */
export function Celebration(props: Props) {
  return (
    <div class="celebration">
      <Confetti pieces={60} />
      <Plaque {...props} />
    </div>
  );
}
