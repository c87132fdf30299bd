import { redraw } from "../browser/redraw";
import { type Language, language } from "../i18n";

const MOST_AT_ONCE = 2;

let shown: { id: number; text: string; language: Language }[] = [];
let lastId = 0;

/** Shows a few words for long enough to read them. It never takes a tap. */
export function toast(text: string): void {
  const id = ++lastId;
  shown = [...shown.filter((each) => each.text !== text), { id, text, language }].slice(-MOST_AT_ONCE);
  redraw();
  setTimeout(
    () => {
      shown = shown.filter((each) => each.id !== id);
      redraw();
    },
    Math.min(8000, 2500 + 60 * text.length),
  );
}

export function Toasts() {
  return (
    <div class="toasts" role="alert">
      {shown
        .filter((each) => each.language === language)
        .map(({ id, text }) => (
          <p class="toast" key={id}>
            {text}
          </p>
        ))}
    </div>
  );
}
