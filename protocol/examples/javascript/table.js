// A TableSnapshot kept current: "Keeping a table" in docs/protocol.md.
import { same } from "./wire.js";

export class KeptTable {
  snapshot = null;
  /** "current"; "behind" from a missed update until the next snapshot; "ended" once no more updates follow. */
  state = "ended";

  /** Takes any ServerMessage. */
  receive({ snapshot, update }) {
    if (snapshot) Object.assign(this, { snapshot, state: "current" });
    if (!update || this.state !== "current") return;
    if (update.seq === this.snapshot.seq + 1) this.#apply(update);
    else this.state = "behind";
  }

  #apply({ events, decision, seq }) {
    const { yourSeat } = this.snapshot;
    for (const event of events) EVENTS[event.kind]?.(this.snapshot, event[event.kind]);
    Object.assign(this.snapshot, { decision, seq });
    if (yourSeat !== this.snapshot.yourSeat || events.some(({ closed }) => closed)) this.state = "ended";
  }
}

export function isMyMove({ decision, yourSeat, status }) {
  return Boolean(decision?.seats.includes(yourSeat)) && status.pause === "PAUSE_UNSPECIFIED";
}

/** The fields in which two snapshots differ, the running clock aside. */
export function differences(kept, fresh) {
  const [a, b] = [kept, fresh].map((table) => ({
    ...table,
    decision: table.decision && { ...table.decision, remainingMs: 0 },
  }));
  return Object.keys(b).filter((field) => !same(a[field], b[field]));
}

const EVENTS = {
  seat(table, seat) {
    const others = table.seats.filter(({ number }) => number !== seat.number);
    table.seats = [...others, seat].sort((a, b) => a.number - b.number);
  },
  vacated(table, { seat }) {
    table.seats = table.seats.filter(({ number }) => number !== seat);
    if (table.yourSeat === seat) table.yourSeat = 0;
  },
  nameErased(table, { accountId, name }) {
    for (const player of table.lastResult.game.participants) if (player.accountId === accountId) player.name = name;
  },
  status: (table, status) => Object.assign(table, { status }),
  game: (table, game) => Object.assign(table, { game }),
  view: (table, view) => Object.assign(table, { view }),
  action: (table, action) => ACTIONS[action.game]?.(table.view[action.game], action[action.game]),
  result: (table, lastResult) => Object.assign(table, { lastResult, game: null, view: null }),
};

const ACTIONS = {
  doudizhu: applyToTrick,
  classic(view, action) {
    applyToTrick(view, action);
    if (action.bid) view.bid = action.bid;
  },
  bobing(view, { deed, players, stock, leader, settled }) {
    view.history.push(deed);
    for (const player of players) {
      const place = view.players.findIndex(({ seat }) => seat === player.seat);
      view.players[place < 0 ? view.players.length : place] = player;
    }
    Object.assign(view, { stock, leader, settled });
  },
};

function applyToTrick(view, action) {
  view.history.push(action);
  if (action.played) {
    const hand = view.hands.find(({ seat }) => seat === action.seat);
    hand.count -= action.played.cards.length;
    // Two decks hold each card twice, so only one copy goes.
    for (const card of action.played.cards) {
      if (hand.cards.includes(card)) hand.cards.splice(hand.cards.indexOf(card), 1);
    }
    view.toBeat = action;
  }
  if (action.endsTrick) view.toBeat = null;
}
