// A boardgame.io game whose whole state is the last move. Usage: node boardgame.cjs PORT [FOLDER]
const { FlatFile, Server } = require("boardgame.io/server");

const table = {
  name: "table",
  setup: () => ({ last: null }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    play: ({ G, playerID }, { tag, cards }) => {
      G.last = { seat: playerID, tag, cards };
    },
  },
};

// `port` goes to Node's listen() as it is, which is the only way to name a host.
const port = { port: Number(process.argv[2]), host: "127.0.0.1" };
const db = process.argv[3] && new FlatFile({ dir: process.argv[3] });
Server({ games: [table], origins: [], db }).run({ port }, () => console.log("boardgame.io is listening"));
