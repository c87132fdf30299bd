import type { Prize } from "./position";
import "./pieces.css";

const SCALLOPS = Array.from({ length: 13 }, (_, n) => {
  const angle = (n * Math.PI) / 6;
  return `${n ? "A5.4 5.4 0 0 1" : "M"}${17 * Math.cos(angle)} ${17 * Math.sin(angle)}`;
}).join("");

/** A mooncake in its prize's colour, stamped with a count and sized by the font. */
export function Cake({ prize, count }: { prize: Prize; count?: number }) {
  return (
    <span class={`cake ${prize}${count === 0 ? " none" : ""}`}>
      <svg viewBox="-20 -20 40 40" aria-hidden="true">
        <path d={SCALLOPS} />
        <circle r="14" />
      </svg>
      <b>{count}</b>
    </span>
  );
}
