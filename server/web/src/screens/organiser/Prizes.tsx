import { useState } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { csv } from "../../browser/csv";
import { saveFile } from "../../browser/download";
import { Dice } from "../../games/bobing/Dice";
import { rollName } from "../../games/bobing/names";
import { PRIZES } from "../../games/bobing/position";
import { shownName } from "../../i18n/names";
import { staff } from "../../i18n/staff";
import { Button, useAction } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { FINAL, prizeLabel, rankName } from "../party/party";
import { nameOfTable, type TabProps, useSearch } from "./acts";

const Rank = pb.Party_Rank;

const countOf = (winnings: pb.Party_Winning[]) => winnings.reduce((sum, each) => sum + each.count, 0);
const handedOut = (winnings: pb.Party_Winning[]) => countOf(winnings.filter((each) => each.handedOut));
const diceOf = ({ rolls }: pb.Party_Winning) => rolls.map(({ dice }) => dice.join(""));

function leftOver({ games }: pb.Party, rank: pb.Party_Rank): number {
  const counted = games.filter((each) => !each.struck && (each.table === FINAL) === (rank === Rank.FINAL));
  return counted.reduce((sum, each) => sum + (each.leftOver?.[PRIZES[rank - 1] ?? "zhuangyuan"] ?? 0), 0);
}

function download(party: pb.Party): void {
  const rows = party.winnings.map((each) => [
    nameOfTable(party, each.table),
    shownName(each.name),
    rankName(each.rank),
    prizeLabel(party.setup, each.rank),
    each.count,
    each.rolls.map((roll) => `${rollName(roll)} ${roll.dice.join("")}`).join(" / "),
    each.handedOut ? staff.organiser.yes : staff.organiser.no,
  ]);
  saveFile(`${party.setup?.name}.csv`, csv([staff.organiser.headings, ...rows]), "text/csv");
}

export function Prizes({ party, act }: TabProps) {
  const words = staff.organiser;
  const [by, setBy] = useState("person");
  const [search, matches] = useSearch();
  const { winnings, setup } = party;
  if (!winnings.length) return <p class="state loading">{words.noPrizes}</p>;

  const groups = new Map<number, pb.Party_Winning[]>();
  for (const each of [...winnings].sort((a, b) => b.rank - a.rank)) {
    const key = by === "person" ? each.accountId : each.table;
    if (matches(each.name, nameOfTable(party, each.table)))
      groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  async function tickAll(group: pb.Party_Winning[], accountId: number) {
    for (const gameId of new Set(group.map((each) => each.gameId))) {
      await act({ case: "handOut", value: { gameId, accountId, handedOut: true } });
    }
  }
  return (
    <>
      <section class="panel stack">
        <table>
          <tr>
            {words.totals.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
          {[...(setup?.prizes ?? [])].reverse().map(({ rank, name }) => {
            const won = winnings.filter((each) => each.rank === rank);
            const counts = [countOf(won), handedOut(won), leftOver(party, rank)];
            return (
              counts.some(Boolean) && (
                <tr key={rank}>
                  {[`${rankName(rank)} ${name}`, ...counts].map((cell, place) => (
                    <td key={place}>{cell}</td>
                  ))}
                </tr>
              )
            );
          })}
        </table>
        <Button onPress={() => download(party)}>{words.download}</Button>
      </section>
      <Choices chosen={by} choices={words.by} onChoose={setBy} />
      {search}
      {!groups.size && <p class="state">{words.nobody}</p>}
      <div class="columns">
        {[...groups].map(([key, group]) => {
          const title = by === "person" ? shownName(group[0]?.name ?? "") : nameOfTable(party, key);
          const [done, all] = [handedOut(group), countOf(group)];
          return (
            <section class="panel rows" key={by + key} aria-label={title}>
              <header class="row">
                <h2 class="grow">{title}</h2>
                <span class="faint">
                  {done}/{all}
                </span>
                {by === "person" && (
                  <Button disabled={done === all} onPress={() => tickAll(group, key)}>
                    {words.tickAll}
                  </Button>
                )}
              </header>
              {group.map((each) => (
                <Winning
                  key={`${each.gameId} ${each.accountId} ${each.rank}`}
                  party={party}
                  act={act}
                  winning={each}
                  whose={by === "person" ? nameOfTable(party, each.table) : shownName(each.name)}
                />
              ))}
            </section>
          );
        })}
      </div>
    </>
  );
}

function Winning({ party, act, winning, whose }: TabProps & { winning: pb.Party_Winning; whose: string }) {
  const { gameId, accountId, rank, count, rolls, handedOut } = winning;
  const { run } = useAction();
  function tick(event: Event) {
    event.preventDefault(); // a tick is shown only once the server has it
    run(() => act({ case: "handOut", value: { gameId, accountId, rank, handedOut: !handedOut } }));
  }
  return (
    <label class="row">
      <input type="checkbox" checked={handedOut} onClick={tick} />
      <span class="grow">
        <span class="row">
          <b class={handedOut ? "grow struck" : "grow"}>
            <bdi>{prizeLabel(party.setup, rank)}</bdi> ×{count}
          </b>
          <bdi>{whose}</bdi>
        </span>
        <span class="row tabs faint">
          {rankName(rank)} {/* Drawing the thousand small rolls of a large party would slow a phone down. */}
          {rank < Rank.SANHONG
            ? diceOf(winning).join(" · ")
            : rolls.map(({ dice }, place) => <Dice key={place} dice={dice} />)}
        </span>
      </span>
    </label>
  );
}
