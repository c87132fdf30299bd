import { Face } from "./Dice";
import "./pieces.css";

interface Props {
  dice: number[];
  /** Each number lays the dice out differently, and starts a tumble afresh. */
  throwNumber?: number;
  tumbling?: boolean;
}

/** Fills whatever holds it. */
export function Bowl({ dice, throwNumber = 0, tumbling }: Props) {
  return (
    <svg
      class={tumbling ? "bowl tumbling" : "bowl"}
      viewBox="-124 -106 248 244"
      role="img"
      aria-label={dice.join(" ")}
    >
      <radialGradient id="bowl-inside" cy=".6" r=".62">
        <stop offset=".3" stop-color="#dc4632" />
        <stop offset=".72" stop-color="#b5241b" />
        <stop offset="1" stop-color="#74110e" />
      </radialGradient>
      <linearGradient id="bowl-outside">
        <stop stop-color="#6d0f0c" />
        <stop offset=".3" stop-color="#c93326" />
        <stop offset="1" stop-color="#5c0b09" />
      </linearGradient>
      <ellipse cy="108" rx="82" ry="29" opacity=".22" />
      <ellipse cy="110" rx="50" ry="22" fill="#5c0b09" stroke="#d9b562" stroke-width="2" />
      <path d="M-119 0C-117 62-72 123 0 123S117 62 119 0" fill="url(#bowl-outside)" />
      <ellipse rx="118" ry="98" fill="url(#bowl-inside)" stroke="#f1d58c" stroke-width="4" />
      <g fill="none" stroke="#f1d58c">
        <ellipse cy="1" rx="109" ry="89" stroke-width="4" stroke-dasharray="1.5 3 8 3" opacity=".6" />
        <ellipse cy="2" rx="103" ry="83" opacity=".5" />
        <ellipse cy="10" rx="52" ry="42" opacity=".25" />
        <path
          d="M91 30A98 78 0 0 1 44 73"
          stroke="#fff"
          stroke-width="5"
          stroke-linecap="round"
          opacity=".2"
        />
      </g>
      {dice.map((face, place) => {
        const scatter = (throwNumber * 37 + place * 53) % 90;
        const angle = throwNumber * 2.4 + (place * 2 * Math.PI) / Math.min(5, dice.length) + scatter / 500;
        const reach = place < 5 ? 1 : 0;
        const [x, y] = [60 * reach * Math.cos(angle), 4 + 51 * reach * Math.sin(angle)];
        return (
          <g
            key={`${throwNumber}:${place}`}
            class="orbit"
            style={{ animationDuration: `${440 + scatter}ms` }}
          >
            <g transform={`translate(${x} ${y})`}>
              <g class="spin">
                <rect
                  x="-19"
                  y="-19"
                  width="38"
                  height="38"
                  rx="9"
                  opacity=".3"
                  transform={`translate(1 4)rotate(${scatter})`}
                />
                <g transform={`rotate(${scatter})`}>
                  <Face face={face} />
                  {tumbling &&
                    [380, 260, 130].map((ms, turn) => (
                      <g key={ms} class="passing-face" style={{ animationDuration: `${ms}ms` }}>
                        <Face face={((scatter + turn * 5) % 6) + 1} />
                      </g>
                    ))}
                </g>
              </g>
            </g>
          </g>
        );
      })}
    </svg>
  );
}
