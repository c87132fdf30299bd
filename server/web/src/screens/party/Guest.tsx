// The party as a guest sees it: the way in, the prizes, their winnings, and what to do without a seat.
import { useLayoutEffect } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { redraw } from "../../browser/redraw";
import { session } from "../../client";
import { Bowl } from "../../games/bobing/Bowl";
import { Cake } from "../../games/bobing/Cake";
import { Dice } from "../../games/bobing/Dice";
import { prizeName } from "../../games/bobing/names";
import { giftName, inFinal, own, partyTable, quantity } from "../../games/bobing/offer";
import { PRIZES } from "../../games/bobing/position";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { watch } from "../../seating";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { Link } from "../lobby/Link";
import { join, joining } from "./joining";
import { isRefusal, prizeLabel, rankName, tableName, useInvitation, useParty } from "./party";
import "./party.css";

/** Keeps `own` current. */
export function FollowParty() {
  const { party, refresh } = useParty(pb.GetParty_Detail.GUEST);
  useLayoutEffect(() => {
    Object.assign(own, { party, refresh });
    redraw();
    return () => {
      own.party = own.refresh = undefined;
    };
  }, [party]);
  return null;
}

export function nameOfTable(number = partyTable()): string {
  return tableName(own.party?.tables.find((each) => each.number === number) ?? { number });
}

export function DoorCodeField() {
  return (
    <label>
      {t.party.doorCode}
      <input name="code" required maxLength={32} autocomplete="off" />
    </label>
  );
}

/** For the lobby. */
export function PartyCard() {
  const name = useInvitation()?.setup?.name;
  return name ? (
    <section class="game-card festive party-card">
      <div class="row">
        <h2 class="grow">{name}</h2>
        <div class="game-emblem">
          <Bowl dice={[4, 4, 1, 4, 4, 1]} />
        </div>
      </div>
      <div class="row">
        <Link to={["party"]} look="button gold grow">
          {t.party.join}
        </Link>
        {session.account?.admin && (
          <Link to={["organise"]} look="button grow">
            {t.party.organise}
          </Link>
        )}
      </div>
    </section>
  ) : null;
}

/** For someone who has no seat. */
export function OwnPage() {
  const { party } = own;
  const invitation = useInvitation();
  const [guest] = party?.guests ?? [];
  const table = party?.tables.find(({ number }) => number === guest?.table);
  const { problem } = joining;
  const { BAD_DOOR_CODE, TABLE_FULL, NO_SUCH_TABLE } = pb.ErrorCode;
  function step() {
    if (guest?.removed) return <p>{t.party.removed}</p>;
    if (table?.status === pb.Party_Status.PLAYING) {
      return (
        <>
          <p>{t.party.late}</p>
          <Button look="primary" onPress={() => watch({ case: "tableId", value: table.tableId })}>
            {t.lobby.watch}
          </Button>
        </>
      );
    }
    const anyTable = isRefusal(problem, TABLE_FULL, NO_SUCH_TABLE);
    const askCode =
      !guest &&
      !session.account?.admin &&
      invitation?.needsDoorCode &&
      (!joining.doorCode || isRefusal(problem, BAD_DOOR_CODE));
    function submit(field: (name: string) => string) {
      if (askCode) joining.doorCode = field("code").trim();
      return join(guest || anyTable ? 0 : joining.table).catch((refusal) => {
        joining.problem = refusal;
        redraw();
      });
    }
    const unasked = askCode && !joining.doorCode;
    return (
      <Form action={anyTable ? t.party.anyTable : t.table.sitDown} onSubmit={submit}>
        {guest && <p>{party?.over ? t.party.over : t.party.unseated}</p>}
        {askCode && <DoorCodeField />}
        {problem && !unasked ? (
          <p class="problem" role="alert">
            {explain(problem)}
          </p>
        ) : null}
      </Form>
    );
  }
  return (
    <Page title={invitation?.setup?.name ?? t.bobing.title}>
      <section class="panel stack">
        {table && !guest?.removed && <h2>{tableName(table)}</h2>}
        {step()}
        {session.account?.admin && (
          <Link to={["organise"]} look="button">
            {t.party.organise}
          </Link>
        )}
      </section>
      {party?.winnings.length ? <OwnWinnings /> : null}
    </Page>
  );
}

/** At a party's table, between games. */
export function TableCard() {
  return (
    <section class="panel festive stack">
      <header class="centred">
        <p>{own.party?.setup?.name}</p>
        <h2>{nameOfTable()}</h2>
      </header>
      {own.party?.over && !inFinal() && <p role="status">{t.party.over}</p>}
      {inFinal() && <p>{t.bobing.finalRule}</p>}
      <ul aria-label={t.party.prizes}>
        {[...PRIZES]
          .reverse()
          .filter(quantity)
          .map((prize) => (
            <li key={prize} class="row offer">
              <Cake prize={prize} />
              {prizeName(prize)}
              <b class="grow">{giftName(prize)}</b>×{quantity(prize)}
            </li>
          ))}
      </ul>
    </section>
  );
}

/** `bare` is for a sheet, which has its own title. */
export function OwnWinnings({ bare }: { bare?: boolean }) {
  const { winnings = [], setup } = own.party ?? {};
  return (
    <section class="panel stack own-winnings">
      {!bare && <h2>{t.party.winnings}</h2>}
      {!winnings.length && <p class="faint">{t.party.noWinnings}</p>}
      {[...winnings]
        .sort((a, b) => b.rank - a.rank)
        .map(({ gameId, rank, count, rolls, handedOut }) => (
          <div key={gameId + rank}>
            <p class="row">
              <b class="grow">
                {prizeLabel(setup, rank)} ×{count}
              </b>
              <span class={handedOut ? "is-ready" : "faint"}>
                {handedOut ? t.party.collected : t.party.toCollect}
              </span>
            </p>
            <p class="row faint">
              {rankName(rank)}
              {rolls.map(({ dice }, place) => (
                <Dice key={place} dice={dice} />
              ))}
            </p>
          </div>
        ))}
    </section>
  );
}
