/** Strokes on a grid of 24. */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  leave: "M13 4h6v16h-6M14 12H4M8 8l-4 4 4 4",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  bot: "M5 9h14v10H5zM12 9V5M9 13v2M15 13v2",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  plus: "M12 5v14M5 12h14",
  code: "M5 9h15M4 15h15M10 4L8 20M16 4l-2 16",
  podium: "M9 20V5h6v15M3 20v-9h6M15 14h6v6H3",
  list: "M6 3h12v18H6zM10 8h4M10 12h4M10 16h2",
  flag: "M6 21V4h12l-3 4 3 4H6",
  shield: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6zM9 12l2 2 4-4",
  medal: "M12 3a6 6 0 100 12 6 6 0 000-12M9 15v6l3-2 3 2v-6",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path
        d={PATHS[name]}
        fill="none"
        stroke="currentColor"
        stroke-width="2"
        stroke-linecap="round"
        stroke-linejoin="round"
      />
    </svg>
  );
}
