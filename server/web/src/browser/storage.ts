// What the browser remembers. Where it forbids storage, the page works and forgets everything on a reload.

/** Two servers under different paths of one host share a storage. One server's two pages share a prefix. */
const PREFIX = `teahouse:${new URL(".", location.href).pathname}:`;
const unsaved = new Map<string, string | null>();

/** The second is this tab's alone. */
type Place = "localStorage" | "sessionStorage";

export function load<T>(key: string, place: Place = "localStorage"): T | undefined {
  try {
    return JSON.parse((unsaved.has(key) ? unsaved.get(key) : window[place].getItem(PREFIX + key)) ?? "");
  } catch {
    return undefined;
  }
}

export function save(key: string, value: unknown, place: Place = "localStorage"): void {
  const text = value === undefined ? null : JSON.stringify(value);
  try {
    if (text === null) window[place].removeItem(PREFIX + key);
    else window[place].setItem(PREFIX + key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
}

/** False if the browser refused it. */
export const isSaved = (key: string) => !unsaved.has(key);
