// The session joined to a socket and to the browser's storage. Screens read it, and ask through it.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { hexToBytes } from "@noble/hashes/utils.js";
import { useLayoutEffect, useRef } from "preact/hooks";
import { rememberedToken, rememberToken } from "./browser/login";
import { randomHex } from "./browser/random";
import { redraw } from "./browser/redraw";
import { isBigScreenRoute, reloadPage, replaceRoute } from "./browser/router";
import { ReconnectingSocket, shouldReconnect } from "./browser/socket";
import { load, save } from "./browser/storage";
import { onWaking } from "./browser/waking";
import * as pb from "./pb";
import { Refusal, type SessionEvent } from "./session/events";
import { draftFor, observe, type Receipt } from "./session/receipts";
import { type Login, type Request, Session } from "./session/session";

const RETRY_MS = 1000;
const LONGEST_WAIT_MS = 86_400_000;
const RELOAD_MS = 30_000;

type Answers = { [R in pb.Reply["result"] as NonNullable<R["case"]>]: R["value"] };
type Listener = (event: SessionEvent) => void;

/** A big screen never logs in: that would take the account from the organiser's own tab. */
export const isBigScreen = isBigScreenRoute();

const listeners = new Set<Listener>();
let loginWaiter: { resolve(): void; reject(error: Error): void } | undefined;
let retryTimer = 0;

export const connection = {
  /** The close code after which it will not reconnect by itself. */
  endedBy: undefined as number | undefined,
  /** The last close code, which may say why reconnecting fails. */
  lastClose: undefined as number | undefined,
  /** Why the remembered account could not log in. */
  refusal: undefined as pb.Error | undefined,
  /** The ban that ended the connection. */
  ban: undefined as pb.Restriction | undefined,
};

export const session: Session = new Session((data) => socket.send(data), onEvent);

const socket = new ReconnectingSocket(new URL("ws", location.href).href.replace(/^http/, "ws"), {
  received(data) {
    session.receive(data);
    if (session.phase === "anonymous" && !session.identified) socket.settled();
    redraw();
  },
  lost(code) {
    session.disconnected();
    connection.lastClose = code;
    if (code !== undefined && !shouldReconnect(code)) connection.endedBy = code;
    if (code === pb.CloseCode.DELETED) forgetDeletedAccount();
    redraw();
  },
  ping: () => session.ping(),
});

/** Connects, as the remembered account if there is one. Also after `endedBy`, when the player asks. */
export function connect(): void {
  const token = rememberedToken();
  connection.endedBy = connection.refusal = connection.ban = undefined;
  socket.start();
  if (token && !isBigScreen) session.logIn({ method: { case: "token", value: token } });
  redraw();
}

/** In place of any account that is logged in, which is remembered until this succeeds. */
export function logIn(login: Login): Promise<void> {
  if (session.identified || connection.endedBy) {
    connection.endedBy = undefined;
    socket.start();
    session.forget();
  }
  return new Promise((resolve, reject) => {
    loginWaiter = { resolve, reject };
    session.logIn(login);
  });
}

/** The same until a login succeeds, so that an answer which is lost makes no second account. */
export function loginKey(): string {
  const key = load<string>("loginKey") ?? randomHex();
  save("loginKey", key);
  return key;
}

export async function logOut(): Promise<void> {
  await ask({ case: "logout", value: {} });
  forgetAccount();
}

export function forgetAccount(): void {
  rememberToken(undefined);
  connection.refusal = undefined;
  redraw();
}

export function forgetDeletedAccount(): void {
  session.forget();
  rememberToken(undefined);
  for (const key of ["receipts", "seen", "told"]) save(key, undefined);
  replaceRoute();
}

/** Rejects with a `Refusal`, or with `Interrupted`. */
export function ask(request: Request): Promise<pb.Reply> {
  return session.request(request);
}

/** Returns the answer of the kind that this request has. */
export async function query<K extends keyof Answers>(request: Request, kind: K): Promise<Answers[K]> {
  const { result } = await ask(request);
  if (result.case !== kind) throw new Error(`${request.case} was answered by ${result.case}`);
  return result.value as Answers[K];
}

/** Answers the table's open decision. A second tap sends a copy, which the server knows for one. */
export async function makeMove(move: MessageInitShape<typeof pb.GameMoveSchema>): Promise<void> {
  const { table } = session;
  if (!table?.decision) return;
  const value = { tableId: table.tableId, decisionId: table.decision.id, move };
  await ask({ case: "makeMove", value }).catch(ignoring(pb.ErrorCode.STALE_DECISION));
}

/** Gets ready for the next game, adding this browser's bytes to its draw. */
export async function getReady(): Promise<void> {
  const draft = session.table && draftFor(receipts(), session.table);
  const value = draft ? { entropy: hexToBytes(draft.entropy), seedHash: hexToBytes(draft.seedHash) } : {};
  await ask({ case: "ready", value }).catch(ignoring(pb.ErrorCode.GAME_IN_PROGRESS, pb.ErrorCode.STALE_SEED));
}

/** For `catch`: these refusals only mean that the table has moved on. */
export function ignoring(...codes: pb.ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof Refusal && codes.includes(error.error.code))) throw error;
    return undefined;
  };
}

export function receipts(): Receipt[] {
  return load<Receipt[]>("receipts") ?? [];
}

export function onSessionEvent(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useSessionEvent(listener: Listener): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => onSessionEvent((event) => latest.current(event)), []);
}

function onEvent(event: SessionEvent): void {
  switch (event.kind) {
    case "loggedIn":
      rememberToken(session.token);
      save("loginKey", undefined);
      connection.refusal = connection.lastClose = undefined;
      socket.settled();
      loginWaiter?.resolve();
      loginWaiter = undefined;
      break;
    case "loginRefused":
      onLoginRefused(event.error);
      break;
    case "synced":
    case "updated":
      keepReceipts(event.table);
      break;
    case "gameEnded":
      ask({ case: "getAccount", value: {} }).catch(() => {}); // the balances shown are a convenience
      break;
    case "restricted":
      if (event.restricted.kind.case === "ban") connection.ban = event.restricted.kind.value;
      break;
    case "redirected":
      socket.redirect(event.url);
      break;
    case "deferred":
      clearTimeout(retryTimer);
      retryTimer = window.setTimeout(() => session.retry(), RETRY_MS);
      break;
  }
  for (const listener of [...listeners]) listener(event);
}

function onLoginRefused(error: pb.Error): void {
  const waiter = loginWaiter;
  loginWaiter = undefined;
  if (!waiter) {
    connection.refusal = error;
    const waitMs = 1000 * Number(error.waitSeconds);
    if (waitMs && waitMs < LONGEST_WAIT_MS)
      setTimeout(() => connection.refusal === error && connect(), waitMs);
    return;
  }
  save("loginKey", undefined);
  waiter.reject(new Refusal(error));
  const token = rememberedToken();
  if (token && !connection.refusal) session.logIn({ method: { case: "token", value: token } });
}

function keepReceipts(table: pb.TableSnapshot): void {
  const before = receipts();
  const after = table.yourSeat ? observe(before, table, () => randomHex(32)) : before;
  if (after !== before) save("receipts", after);
}

onWaking(() => {
  socket.wake();
  session.refresh();
});
// The policy names a cluster's nodes as they were when the page was fetched, so a newer node needs a new page.
document.addEventListener("securitypolicyviolation", ({ violatedDirective }) => {
  if (violatedDirective.startsWith("connect-src")) reloadUnlessJustDone();
});

export function reloadUnlessJustDone(): void {
  if (Date.now() - (load<number>("reloaded") ?? 0) <= RELOAD_MS) return;
  save("reloaded", Date.now());
  reloadPage();
}
