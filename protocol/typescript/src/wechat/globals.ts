// What the libraries expect of a platform and a mini-program lacks. The build puts these in its bundle alone.

export class TextEncoder {
  encode(text: string): Uint8Array {
    const wellFormed = text.replace(/[\ud800-\udfff]/gu, "\ufffd");
    return Uint8Array.from(unescape(encodeURIComponent(wellFormed)), (byte) => byte.charCodeAt(0));
  }
}

export class TextDecoder {
  decode(bytes: Uint8Array): string {
    return decodeURIComponent(escape(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
  }
}

export const bundledGlobals = { TextEncoder, TextDecoder };
