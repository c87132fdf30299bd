import "./pieces.css";

/** For each face, its pips' places on a grid of three by three. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];
const RADII = [0, 8, 4.2, 3.7, 4.3, 3.5, 3.3];

/** For use inside an SVG: 36 wide, around the origin. */
export function Face({ face }: { face: number }) {
  return (
    <>
      <rect
        x="-18"
        y="-18"
        width="36"
        height="36"
        rx="8"
        fill="#fffdf6"
        stroke="#cdbd9c"
        stroke-width="1.2"
      />
      {[...(PIPS[face] ?? "")].map(Number).map((place) => (
        <circle
          key={place}
          cx={((place % 3) - 1) * 8}
          cy={(Math.floor(place / 3) - 1) * (face === 6 ? 9 : 8)}
          r={RADII[face]}
          fill={face === 1 || face === 4 ? "#cf2318" : "#1d2a44"}
        />
      ))}
    </>
  );
}

/** A row of dice, sized by the font, with the most frequent face first. A 0 is a die that does not matter. */
export function Dice({ dice }: { dice: number[] }) {
  const weight = (face: number) => face && dice.filter((each) => each === face).length;
  const sorted = [...dice].sort((a, b) => weight(b) - weight(a) || a - b);
  return (
    <svg
      class="dice"
      viewBox={`-20 -20 ${40 * dice.length} 40`}
      style={{ width: `${1.5 * dice.length}em` }}
      role="img"
      aria-label={sorted.filter(Boolean).join(" ")}
    >
      {sorted.map((face, place) => (
        <g key={place} transform={`translate(${40 * place})`} opacity={face ? 1 : 0.45}>
          <Face face={face} />
        </g>
      ))}
    </svg>
  );
}
