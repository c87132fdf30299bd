// What is new to a big screen, which is not told of every roll.
import { useEffect, useMemo, useState } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { CELEBRATION_MS } from "../../games/bobing/Celebration";

const TICKER_LENGTH = 3;

interface Item {
  key: string;
  table: pb.Party_Table;
  big: pb.Party_BigRoll;
}

/** The latest big rolls, newest first, and the table whose leader is being celebrated. */
export function useNews(party: pb.Party) {
  const [news] = useState({
    seen: new Set<string>(),
    ticker: [] as Item[],
    queue: [] as pb.Party_Table[],
    before: undefined as pb.Party | undefined,
  });
  const [, render] = useState({});
  useMemo(() => {
    for (const table of party.tables) {
      const was = news.before?.tables.find(({ gameId }) => gameId === table.gameId);
      let cheer = was?.status === pb.Party_Status.PLAYING && table.status === pb.Party_Status.FINISHED;
      for (const big of table.bigRolls) {
        const key = `${table.gameId}/${big.index}`;
        if (news.seen.has(key)) continue;
        news.seen.add(key);
        news.ticker.unshift({ key, table, big });
        cheer ||= big.name === table.leader && `${big.roll?.dice}` === `${table.claim?.dice}`;
      }
      // A table waits in the queue only once, so the screen never falls far behind.
      if (cheer && table.claim && news.before) {
        news.queue = [...news.queue.filter(({ number }, place) => !place || number !== table.number), table];
      }
    }
    const shown = ({ table }: Item) => party.tables.some(({ gameId }) => gameId === table.gameId);
    news.ticker = news.ticker.filter(shown).slice(0, TICKER_LENGTH);
    news.before = party;
  }, [party]);
  const [celebrated] = news.queue;
  useEffect(() => {
    const timer = celebrated && setTimeout(() => render({ done: news.queue.shift() }), CELEBRATION_MS);
    return () => clearTimeout(timer);
  }, [celebrated]);
  return { ticker: news.ticker, celebrated };
}
