// What the browser remembers. Where it forbids storage, the page works and forgets everything on a reload.

/** Two servers under different paths of one host share a storage. One server's two pages share a prefix. */
const PREFIX = `teahouse:${new URL(".", location.href).pathname}:`;
const unsaved = new Map<string, string | null>();

export function load<T>(key: string): T | undefined {
  try {
    return JSON.parse((unsaved.has(key) ? unsaved.get(key) : localStorage.getItem(PREFIX + key)) ?? "");
  } catch {
    return undefined;
  }
}

export function save(key: string, value: unknown): void {
  const text = value === undefined ? null : JSON.stringify(value);
  try {
    if (text === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, text);
  } catch {
    unsaved.set(key, text);
  }
}
