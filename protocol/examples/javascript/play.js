// One game against bots, with a lost link on the way. Runs unchanged in a browser and under Node.
import { connect, verify } from "teahouse-client";

export async function play(urls, { room = "doudizhu-3", WebSocket, log }) {
  const client = await connect(urls, { WebSocket });
  try {
    client.listen((event) => {
      if (event.kind === "loggedIn") log(`Logged in as ${client.account.name}`);
      if (event.kind === "disconnected") log("Link lost; redialling");
      if (event.kind === "redirected") log(`Redirected to ${event.url}`);
    });
    await client.logInAsGuest();
    await client.sit(room, { alone: true });
    await client.fillWithBots({ fast: true });

    let turns = 0;
    const result = await client.playGame((_table, hints) => {
      if (++turns === 1) client.dropLink(); // the move is sent once the client has resumed
      return hints.moves[0];
    });

    if (!verify(result, client.receipt(result)).fair)
      throw new Error("The game does not follow from its seed");
    const { score } = result.shares.find(({ seat }) => seat === client.table.yourSeat);
    log(`Game ${result.game.id} verified, score ${score}`);
    await client.leave();
  } finally {
    client.close();
  }
}
