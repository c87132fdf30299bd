// Reading a view: the prizes in it, the order of play, and how things stood earlier.
import { create } from "teahouse-client";
import * as pb from "teahouse-client/pb";

/** From the least to the greatest. */
export const PRIZES = ["yixiu", "erju", "sijin", "sanhong", "duitang", "zhuangyuan"] as const;
export type Prize = (typeof PRIZES)[number];

export function prizesIn(cakes: pb.Bobing_Cakes | undefined): [Prize, number][] {
  return PRIZES.map((prize): [Prize, number] => [prize, cakes?.[prize] ?? 0]).filter(([, count]) => count);
}

/** The prizes of which the game had any. */
export function offered({ stock, players }: pb.Bobing_View): Prize[] {
  return PRIZES.filter((prize) => stock?.[prize] || players.some(({ cakes }) => cakes?.[prize]));
}

export function rollOf(deed: pb.Bobing_Deed | undefined): pb.Bobing_Roll | undefined {
  return deed?.what.case === "rolled" ? deed.what.value : undefined;
}

export const isClaim = (roll: pb.Bobing_Roll | undefined) => (roll?.kind ?? 0) >= pb.Bobing_Kind.FOUR_FOURS;

export const playerAt = (view: pb.Bobing_View, seat: number) =>
  view.players.find((each) => each.seat === seat);

/** In the order of play, beginning with this seat if it is in the game. */
export function playersFrom({ players }: pb.Bobing_View, seat: number): pb.Bobing_Player[] {
  const place = Math.max(
    0,
    players.findIndex((each) => each.seat === seat),
  );
  return [...players.slice(place), ...players.slice(0, place)];
}

/** The view after this many entries of its history. */
export function positionAt(final: pb.Bobing_View, step: number): pb.Bobing_View {
  if (step >= final.history.length) return final;
  const late = final.history.filter(({ what }) => what.case === "joined").map(({ seat }) => seat);
  const newPlayer = (seat: number) => create(pb.Bobing_PlayerSchema, { seat, cakes: {} });
  const view: pb.Bobing_View = {
    ...final,
    players: final.players.filter(({ seat }) => !late.includes(seat)).map(({ seat }) => newPlayer(seat)),
    stock: create(pb.Bobing_CakesSchema),
    history: final.history.slice(0, step),
    settled: false,
  };
  for (const cakes of [final.stock, ...final.players.map((each) => each.cakes)]) add(view.stock, cakes);
  // In a final, 插金花 is only the best claim. Any other game for 状元 alone ends with its first claim.
  const settles = offered(final).some((prize) => prize !== "zhuangyuan");
  let claimants: pb.Bobing_Player[] = []; // the earliest claim first
  const lostClaims = new Map<pb.Bobing_Player, pb.Bobing_Roll | undefined>();
  for (const deed of view.history) {
    const player = playerAt(view, deed.seat) ?? newPlayer(deed.seat);
    if (!view.players.includes(player)) view.players.push(player);
    const roll = rollOf(deed);
    if (isClaim(roll) && !view.settled) {
      player.claim = roll;
      view.settled = settles && roll?.kind === pb.Bobing_Kind.GOLDEN_FLOWER;
      claimants = [...claimants.filter((each) => each !== player), player];
      for (const { cakes } of view.settled ? view.players : []) {
        if (!cakes || !view.stock || cakes === player.cakes) continue;
        view.stock.duitang += cakes.duitang; // 插金花 takes those that others hold
        cakes.duitang = 0;
      }
    }
    add(player.cakes, deed.won);
    add(view.stock, deed.won, -1);
    if (deed.what.case === "wentOut") player.out = deed.what.value;
    if (roll?.kind === pb.Bobing_Kind.SIX_BLACK) player.out = pb.Bobing_Out.SIX_BLACK;
    if (deed.what.case === "returned") {
      player.out = pb.Bobing_Out.UNSPECIFIED;
      player.claim = lostClaims.get(player) ?? player.claim;
    } else if (player.out && !player.cakes?.zhuangyuan) {
      lostClaims.set(player, player.claim);
      player.claim = undefined;
    }
  }
  const strength = ({ claim }: pb.Bobing_Player) => (claim ? claim.kind * 100 + claim.rank : 0);
  const best = Math.max(1, ...claimants.map(strength));
  view.leader = claimants.find((each) => strength(each) === best)?.seat ?? 0;
  return view;
}

function add(cakes: pb.Bobing_Cakes | undefined, more: pb.Bobing_Cakes | undefined, sign = 1): void {
  if (cakes) for (const [prize, count] of prizesIn(more)) cakes[prize] += sign * count;
}
