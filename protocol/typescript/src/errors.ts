import type * as pb from "./pb.js";

/** The server refused a request, and nothing changed. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(readonly error: pb.Error) {
    super(error.message);
  }

  get code(): pb.ErrorCode {
    return this.error.code;
  }
}

/** Any failure of the connection or the session. `code` is the WebSocket's close code, if there was one. */
export class ClientError extends Error {
  constructor(
    message: string,
    readonly code?: number,
  ) {
    super(message);
  }
}

export class BadAddress extends ClientError {
  override name = "BadAddress";
}

/** No server answered. */
export class Unreachable extends ClientError {
  override name = "Unreachable";
}

/** The connection broke before the answer to a request that is not safe to send again. */
export class Interrupted extends ClientError {
  override name = "Interrupted";

  constructor() {
    super("The connection broke before the answer; the request may have been carried out.");
  }
}

/** The session is over. */
export class Closed extends ClientError {
  override name = "Closed";
}

/** For `catch`: lets a refusal with one of these codes pass, and throws anything else again. */
export function ignoring(...codes: pb.ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof Refusal && codes.includes(error.code))) throw error;
    return undefined;
  };
}
