// The party on a projector. It never logs in, so it displaces nobody.

import * as pb from "teahouse-client/pb";
import { replaceRoute } from "../../browser/router";
import { Cake } from "../../games/bobing/Cake";
import { Celebration, Plaque } from "../../games/bobing/Celebration";
import { Dice } from "../../games/bobing/Dice";
import { rollName } from "../../games/bobing/names";
import { PRIZES, prizesIn } from "../../games/bobing/position";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { shownName } from "../../i18n/names";
import { Form } from "../../ui/Form";
import { Projected } from "../../ui/Projected";
import { QrCode } from "../../ui/ShareLink";
import { Splash } from "../account/Welcome";
import { DoorCodeField } from "./Guest";
import { useNews } from "./news";
import { FINAL, guestLink, isRefusal, prizeLabel, tableName, useParty } from "./party";
import "./bigScreen.css";

const { WAITING, PLAYING, FINISHED } = pb.Party_Status;

export function BigScreen({ id: doorCode }: { id: string }) {
  const { party, error } = useParty(pb.GetParty_Detail.SCREEN, doorCode);
  if (isRefusal(error, pb.ErrorCode.BAD_DOOR_CODE)) {
    return (
      <Splash>
        <Form action={t.party.show} onSubmit={(field) => replaceRoute("screen", field("code").trim())}>
          <DoorCodeField />
          {doorCode && <p class="problem">{explain(error)}</p>}
        </Form>
      </Splash>
    );
  }
  return party ? <Board party={party} /> : <Splash>{error ? explain(error) : null}</Splash>;
}

function Board({ party }: { party: pb.Party }) {
  const { setup } = party;
  const { ticker, celebrated } = useNews(party);
  const final = party.tables.find(({ number }) => number === FINAL);
  const unused = ({ status, guests }: pb.Party_Table) => status === WAITING && guests < 2;
  const used = party.tables.filter((each) => !unused(each));
  const closing = used.length > 0 && used.every(({ status }) => status === FINISHED);
  const tables = (closing ? used : party.tables).filter((each) => each !== final);
  const count = tables.length;
  const columns = count > 12 ? 4 : count > 6 ? 3 : count > 2 ? 2 : 1;
  const width = final ? 58 : party.open ? 68 : 96;
  const size = Math.min(7.4 / Math.ceil(count / columns), width / columns / 11.6, 4.4);
  const link = guestLink(setup);
  return (
    <Projected look="festive">
      <header class="row">
        <i class="moon" />
        <h1 class="grow one-line">{setup?.name}</h1>
        {closing && <h2>{t.party.closing}</h2>}
      </header>
      <div class="row">
        {final ? (
          <aside class="stack final">
            <h2>{t.party.final}</h2>
            <b>{setup?.prizes.find(({ rank }) => rank === pb.Party_Rank.FINAL)?.name}</b>
            {final.claim ? (
              <Plaque
                title={final.status === PLAYING ? t.party.ahead : t.party.winner}
                name={shownName(final.leader)}
                roll={final.claim}
              />
            ) : (
              <p>{t.bobing.finalRule}</p>
            )}
            <b class="one-line">{final.onTurn ? t.bobing.turnOf(final.onTurn) : state(final)}</b>
          </aside>
        ) : (
          party.open && (
            <aside class="stack">
              <h2>{t.party.scan}</h2>
              <QrCode text={link} />
              <b>{link.replace(/^http:\/\/|\/?#.*/g, "")}</b>
              {setup?.doorCode && (
                <b>
                  {t.party.doorCode} {setup.doorCode}
                </b>
              )}
              <p>{t.common.scanAdvice}</p>
            </aside>
          )
        )}
        <ul class="grow" style={{ fontSize: `${size}em`, gridTemplateColumns: `repeat(${columns},1fr)` }}>
          {tables.map((table) => (
            <Tile key={table.number} table={table} setup={setup} roomy={count === 1} />
          ))}
        </ul>
      </div>
      <footer class="row">
        {closing || !ticker.length ? (
          <h2 class="grow centred">{t.party.greeting}</h2>
        ) : (
          ticker.map(
            ({ key, table, big: { name, roll } }) =>
              roll && (
                <p key={key} class="row">
                  <span class="grow one-line">
                    <bdi>{shownName(name)}</bdi> <small>{tableName(table)}</small>
                  </span>
                  <b>{rollName(roll)}</b>
                </p>
              ),
          )
        )}
      </footer>
      {celebrated?.claim && (
        <Celebration
          key={celebrated}
          title={celebrated.status === PLAYING ? t.bobing.claimed : titleAt(celebrated)}
          name={celebrated.leader}
          roll={celebrated.claim}
          remark={tableName(celebrated)}
        />
      )}
    </Projected>
  );
}

const titleAt = ({ number }: pb.Party_Table) => (number === FINAL ? t.party.final : t.bobing.champion);
const left = ({ stock }: pb.Party_Table) => prizesIn(stock).reduce((sum, [, count]) => sum + count, 0);

function state(table: pb.Party_Table): string {
  if (table.status === WAITING) return t.party.guests(table.guests);
  if (table.status === FINISHED) return t.party.finished;
  return table.paused ? t.party.paused : t.party.left(left(table));
}

function Tile({ table, setup, roomy }: { table: pb.Party_Table; setup?: pb.Party_Setup; roomy: boolean }) {
  const { status, claim, leader, onTurn } = table;
  const quantity = (place: number) => setup?.prizes.find(({ rank }) => rank === place + 1)?.quantity ?? 0;
  const all = PRIZES.reduce((sum, _, place) => sum + quantity(place), 0);
  const done = status === PLAYING ? 1 - left(table) / all : status === WAITING ? 0 : 1;
  const vacant = status === WAITING ? t.party.waiting : onTurn ? t.party.noClaim : t.bobing.noChampion;
  return (
    <li class={status === FINISHED ? "finished" : ""}>
      <p class="row">
        <b class="grow one-line">{tableName(table)}</b>
        <small>{state(table)}</small>
      </p>
      <h3 class={claim ? "one-line" : "one-line vacant"}>{claim ? shownName(leader) : vacant}</h3>
      <small class="row">
        {claim && <Dice dice={claim.dice} />}
        <span class="one-line">{claim ? rollName(claim) : onTurn && t.bobing.turnOf(onTurn)}</span>
      </small>
      {roomy && (
        <div>
          {PRIZES.map(
            (prize, place) =>
              quantity(place) > 0 && (
                <p key={prize} class="row">
                  <Cake prize={prize} count={table.stock?.[prize] ?? quantity(place)} />
                  <span class="prize-name">{prizeLabel(setup, place + 1)}</span>
                </p>
              ),
          )}
        </div>
      )}
      <i style={{ width: `${100 * done}%` }} />
    </li>
  );
}
