// What flashes across the table after a notable play.
import "./moments.css";

export type MomentKind = "bomb" | "rocket" | "plane" | "run" | "spring";

/** On a grid of 24. */
const DRAWINGS: Partial<Record<MomentKind, string>> = {
  rocket: "M12 0q6 6 4 15l3 4h-5l-2 5-2-5H5l3-4Q6 6 12 0m0 6a2 2 0 10.1 0",
  plane: "M24 12q-1-2-9-2L9 2H7l2 8H4L2 7H0l1 5-1 5h2l2-3h5l-2 8h2l6-8q8 0 9-2",
  spring: "M12 9C6 0 18 0 12 9c9-7 13 4 2 3 10 5 0 13-2 2-2 11-12 3-2-2C-1 13 3 2 12 9",
};
const PETALS = [0, 1, 2, 3, 4, 5, 6];

export function Moment({ kind, word }: { kind: MomentKind; word: string }) {
  const drawing = DRAWINGS[kind];
  return (
    <div class={`moment of-${kind}`} aria-hidden="true">
      {drawing &&
        (kind === "spring" ? PETALS : [0]).map((place) => (
          <svg key={place} viewBox="0 0 24 24" style={{ "--place": place }} aria-hidden="true">
            <path d={drawing} fill-rule="evenodd" />
          </svg>
        ))}
      <b>{word}</b>
    </div>
  );
}
