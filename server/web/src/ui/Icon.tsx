/** Strokes on a grid of 24. */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  leave: "M13 4h6v16h-6M14 12H4M8 8l-4 4 4 4",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  bot: "M5 9h14v10H5zM12 9V5M9 13v2M15 13v2",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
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
