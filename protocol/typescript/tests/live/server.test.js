// Against the development server at TEAHOUSE_URL, which tests/e2e/test_typescript.py starts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cardsOf, connect, pb, toJson, verify } from "teahouse-client";
import { WebSocket } from "ws";

const firstHint = (_table, hints) => hints.moves[0];

async function opened(context, options) {
  const client = await connect(process.env.TEAHOUSE_URL, { WebSocket, ...options });
  context.after(() => client.close());
  return client;
}

async function guest(context, options) {
  const client = await opened(context, options);
  await client.logInAsGuest();
  return client;
}

function timeless(table) {
  const json = toJson(pb.TableSnapshotSchema, table);
  delete json.decision?.remainingMs;
  return json;
}

for (const game of ["doudizhu", "classic", "bobing"]) {
  test(`two games of ${game} through faults, with the table always equal to a fresh one`, async (context) => {
    const client = await guest(context);
    await client.openPrivate(game);
    await client.fillWithBots({ fast: true, players: 3 });
    let turns = 0;
    const faults = {
      1: () => client.dropLink(),
      2: () => client.request({ case: "provoke", value: { fault: { case: "missedUpdate", value: true } } }),
      3: () => client.request({ case: "provoke", value: { fault: { case: "redirect", value: true } } }),
    };
    for (let count = 0; count < 2; count++) {
      const result = await client.playGame(async (table, hints) => {
        const kept = timeless(table);
        await client.request({ case: "getSnapshot", value: {} });
        if (client.table.seq === kept.seq) assert.deepEqual(kept, timeless(client.table));
        await faults[++turns]?.();
        return hints.moves[0];
      });
      const checks = { seed: true, seen: true, ownBytes: true, draw: true };
      assert.deepEqual(verify(result, client.receipt(result)), { checks, consistent: true, fair: true });
      assert.deepEqual([verify(result).consistent, verify(result).fair], [true, false]);
    }
    assert.ok(turns >= 3);
    assert.equal(await client.leave(), undefined);
    assert.equal(client.table, undefined);
  });
}

test("a reloaded page takes its game up again, and can still check the draw", async (context) => {
  let stored = "[]";
  const receipts = {
    load: () => JSON.parse(stored),
    save(all) {
      stored = JSON.stringify(all);
    },
  };
  const first = await guest(context, { receipts });
  await first.sit("classic", { alone: true });
  await first.fillWithBots({ fast: true });
  await first.ready();
  await first.decision();

  const second = await opened(context, { receipts });
  await second.logInWithToken(first.token);
  await assert.rejects(
    first.until(() => false),
    { name: "Closed", code: pb.CloseCode.REPLACED },
  );
  const result = await second.playGame(firstHint);
  assert.equal(result.game.id, first.table.game.id);
  assert.ok(verify(result, second.receipt(result)).fair);
});

test("friends meet by a code, chat, and are watched", async (context) => {
  const [host, friend, watcher] = [await guest(context), await guest(context), await guest(context)];
  const { code } = await host.openPrivate("bobing");
  await friend.joinPrivate(code);
  await watcher.watch({ code });
  const heard = new Promise((resolve) =>
    friend.listen((event) => event.kind === "chat" && resolve(event.chat.text)),
  );
  await host.say("中秋快乐");
  assert.equal(await heard, "中秋快乐");
  const [ours, theirs] = await Promise.all([host.playGame(firstHint), friend.playGame(firstHint)]);
  assert.deepEqual(ours, theirs);
  await watcher.until(() => watcher.table.lastResult);
  assert.ok(watcher.watching);
});

test("a refused login may be tried again, and an account comes back by its password", async (context) => {
  const client = await opened(context);
  await assert.rejects(client.logInAsGuest("<Ada>"), { name: "Refusal" });
  const login = client.logInAsGuest("Ada");
  await assert.rejects(client.logInAsGuest("Ada"), /under way/);
  await login;
  await assert.rejects(client.logInAsGuest("Bea"), /logged in already/);
  await assert.rejects(client.sit("mahjong"), { code: pb.ErrorCode.NO_SUCH_ROOM });
  await assert.rejects(client.playGame(firstHint), { code: pb.ErrorCode.NOT_SEATED });
  await client.register("green tea leaves");
  await client.logOut();
  assert.equal(client.account, undefined);
  await client.logInWithPassword("Ada", "green tea leaves");
  assert.equal((await client.profile()).account.name, "Ada");
  assert.ok((await client.rooms()).some(({ room }) => room.id === "classic"));
});

test("leaving a game for points is quoted first", async (context) => {
  const players = [await guest(context), await guest(context), await guest(context)];
  const [first] = players;
  const { tableId } = await first.sit("classic", { alone: true });
  for (const player of players.slice(1)) await player.sit(tableId);
  await Promise.all(players.map((player) => player.ready()));
  await first.until(() => first.table.game);
  const quote = await first.leave();
  assert.ok(quote.points > 0 && first.table);
  assert.equal(await first.leave(quote), undefined);
  assert.equal(first.table, undefined);
});

test("a hint's cards are those that the server takes for it", async (context) => {
  const client = await guest(context);
  await client.sit("doudizhu-3", { alone: true });
  await client.fillWithBots({ fast: true });
  const meant = [];
  const result = await client.playGame((table, { moves }) => {
    meant.push(...cardsOf(table, moves[0]).sort());
    return moves[0];
  });
  const own = result.view.game.value.history.filter(({ seat }) => seat === client.table.yourSeat);
  assert.deepEqual(
    meant,
    own.flatMap(({ deed }) => (deed.case === "played" ? deed.value.cards.sort() : [])),
  );
});
