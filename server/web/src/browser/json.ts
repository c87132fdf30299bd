/** A message as protobuf's JSON, with enums as numbers. The library's `toJson` would add 6 KB to the page. */
export function protobufJson(value: unknown): unknown {
  if (value instanceof Uint8Array) return btoa(String.fromCharCode(...value));
  if (Array.isArray(value)) return value.map(protobufJson);
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || !value) return value;
  const fields = Object.entries(value)
    .map(([name, field]) =>
      field?.constructor === Object && "case" in field ? [field.case, field.value] : [name, field],
    )
    .filter(([name]) => name && !name.startsWith("$"));
  return Object.fromEntries(fields.map(([name, field]) => [name, protobufJson(field)]));
}
