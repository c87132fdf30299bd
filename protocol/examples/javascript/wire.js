// Messages as plain objects: camelCase fields, enums by name, bytes as arrays, absent messages null.
// Each oneof also names its member that is set, as in `event.kind === "seat"`.
const PLAIN = { defaults: true, oneofs: true, enums: String, longs: Number, bytes: Array };

/** Reads the .proto files under `folder`, a path or URL that ends in "/", with protobuf.js. */
export async function loadWire(protobuf, folder) {
  const root = new protobuf.Root();
  root.resolvePath = (_importer, path) => folder + path;
  await root.load("teahouse_protocol/v1/envelope.proto");
  const client = root.lookupType("teahouse_protocol.v1.ClientMessage");
  const repeats = JSON.parse(await protobuf.util.fetch(`${folder}teahouse_protocol/v1/repeats.json`));
  return {
    /** Whether a request is safe to repeat, or else the fields that make it so. This client always sets them. */
    repeatRule: (name) => repeats[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)],
    encode: (message) => client.encode(client.fromObject(message)).finish(),
    decode(buffer, name = "ServerMessage") {
      const type = root.lookupType(`teahouse_protocol.v1.${name}`);
      return type.toObject(type.decode(new Uint8Array(buffer)), PLAIN);
    },
  };
}

/** Whether two messages, or parts of messages, are equal. */
export function same(a, b) {
  if (!(a instanceof Object && b instanceof Object)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}
