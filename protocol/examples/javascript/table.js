// A Dou Dizhu TableSnapshot kept current: "Keeping a table" in docs/protocol.md.
import { same } from "./wire.js";

/** Applies the TableUpdate that comes next after `table`. */
export function applyUpdate(table, { events, decision, seq }) {
  for (const event of events) EVENTS[event.kind]?.(table, event[event.kind]);
  Object.assign(table, { decision, seq });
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
  status: (table, status) => Object.assign(table, { status }),
  game: (table, game) => Object.assign(table, { game }),
  view: (table, view) => Object.assign(table, { view }),
  action: (table, action) => applyAction(table.view.doudizhu, action.doudizhu),
  result: (table, lastResult) => Object.assign(table, { lastResult, game: null, view: null }),
};

function applyAction(view, action) {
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
