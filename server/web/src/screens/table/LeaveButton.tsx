import { useState } from "preact/hooks";
import { ignoring } from "teahouse-client";
import * as pb from "teahouse-client/pb";
import { ask, session, useSessionEvent } from "../../client";
import { partyTable } from "../../games/bobing/offer";
import { t } from "../../i18n";
import { costOf, signed } from "../../i18n/names";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";

/** Leaves at once where that is free. An escape (逃跑) is quoted by the server, and must be confirmed, as must leaving an assigned seat. */
export function LeaveButton() {
  const [quote, setQuote] = useState<pb.Quote>();
  const [asking, setAsking] = useState(false);
  const { table } = session;
  useSessionEvent(({ kind }) => kind === "gameEnded" && setQuote(undefined));
  async function leave(accept?: pb.Quote) {
    const reply = await ask({ case: "leave", value: { accept } }).catch(ignoring(pb.ErrorCode.NOT_SEATED));
    setQuote(reply?.result.case === "quote" ? reply.result.value : undefined);
  }
  const view = table?.game && table.view?.game.case === "bobing" ? table.view.game.value : undefined;
  const leads = Boolean(table?.yourSeat && view?.leader === table.yourSeat && !view.settled);
  const inTournament = Boolean(table?.room?.tournament);
  const atParty = leads ? t.party.leaveLead : table?.game ? t.party.leaveGame : t.party.leaveSeat;
  const cost = quote ? costOf(quote) : "";
  return (
    <>
      <Button
        look="quiet"
        label={t.table.leave}
        onPress={() =>
          inTournament || (partyTable() && table?.yourSeat) || (leads && table?.room?.party)
            ? setAsking(true)
            : leave()
        }
      >
        <Icon name="leave" />
      </Button>
      {asking && (
        <Sheet title={t.table.leave} onClose={() => setAsking(false)}>
          <p>{inTournament ? t.table.leaveTournament : atParty}</p>
          <div class="row">
            <Button look="grow" onPress={() => leave()}>
              {t.table.escapeYes}
            </Button>
            <Button look="primary grow" onPress={() => setAsking(false)}>
              {t.party.stay}
            </Button>
          </div>
        </Sheet>
      )}
      {quote && (
        <Sheet title={t.table.escapeTitle} onClose={() => setQuote(undefined)}>
          <p>
            {quote.score && !cost ? t.table.escapeScores(signed(-quote.score)) : t.table.escapeQuestion(cost)}
          </p>
          <div class="row">
            <Button look="grow" onPress={() => leave(quote)}>
              {t.table.escapeYes}
            </Button>
            <Button look="primary grow" onPress={() => setQuote(undefined)}>
              {t.table.escapeNo}
            </Button>
          </div>
        </Sheet>
      )}
    </>
  );
}
