// The link to the server, joined to the browser's storage. Screens read it, and ask through it.

import { useLayoutEffect, useRef } from "preact/hooks";
import { ignoring, type Move, type Receipt, Refusal, type Request, type SessionEvent } from "teahouse-client";
import { type Answers, Link } from "teahouse-client/internal/net/link";
import { shouldReconnect } from "teahouse-client/internal/net/socket";
import type { Login } from "teahouse-client/internal/session/session";
import * as pb from "teahouse-client/pb";
import { rememberedToken, rememberToken } from "./browser/login";
import { randomHex } from "./browser/random";
import { redraw } from "./browser/redraw";
import { isBigScreenRoute, reloadPage, replaceRoute } from "./browser/router";
import { load, save } from "./browser/storage";
import { onWaking } from "./browser/waking";

const LONGEST_WAIT_MS = 86_400_000;
const RELOAD_MS = 30_000;

type Listener = (event: SessionEvent) => void;

/** A big screen never logs in: that would take the account from the organiser's own tab. */
export const isBigScreen = isBigScreenRoute();

const listeners = new Set<Listener>();
let loginWaiter: { resolve(): void; reject(error: Error): void } | undefined;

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

const link = new Link([new URL("ws", location.href).href.replace(/^http/, "ws")], {
  WebSocket,
  randomHex,
  isHidden: () => document.hidden,
  receipts: { load: receipts, save: (all) => save("receipts", all) },
  event: onEvent,
  received: redraw,
  lost(code) {
    connection.lastClose = code;
    if (code !== undefined && !shouldReconnect(code)) connection.endedBy = code;
    if (code === pb.CloseCode.DELETED) forgetDeletedAccount();
    redraw();
  },
});
const { socket } = link;
export const { session } = link;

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

export function query<K extends keyof Answers>(request: Request, kind: K): Promise<Answers[K]> {
  return link.query(request, kind);
}

/** Answers the table's open decision. A second tap sends a copy, which the server knows for one. */
export async function makeMove(move: Move): Promise<void> {
  const { table } = session;
  if (!table?.decision) return;
  const value = { tableId: table.tableId, decisionId: table.decision.id, move };
  await ask({ case: "makeMove", value }).catch(ignoring(pb.ErrorCode.STALE_DECISION));
}

export const getReady = () => link.ready();
export const begin = () => link.begin();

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
      loginWaiter?.resolve();
      loginWaiter = undefined;
      break;
    case "loginRefused":
      onLoginRefused(event.error);
      break;
    case "gameEnded":
      ask({ case: "getAccount", value: {} }).catch(() => {}); // the balances shown are a convenience
      break;
    case "restricted":
      if (event.restricted.kind.case === "ban") connection.ban = event.restricted.kind.value;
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

onWaking(() => link.wake());
// The policy names a cluster's nodes as they were when the page was fetched, so a newer node needs a new page.
document.addEventListener("securitypolicyviolation", ({ violatedDirective }) => {
  if (violatedDirective.startsWith("connect-src")) reloadUnlessJustDone();
});

export function reloadUnlessJustDone(): void {
  if (Date.now() - (load<number>("reloaded") ?? 0) <= RELOAD_MS) return;
  save("reloaded", Date.now());
  reloadPage();
}
