import { useState } from "preact/hooks";
import { replaceRoute } from "../../browser/router";
import { t } from "../../i18n";
import { staff } from "../../i18n/staff";
import { Button } from "../../ui/Button";
import { QrCode, ShareLink } from "../../ui/ShareLink";
import { Sheet } from "../../ui/Sheet";
import { guestLink, screenLink, tableName } from "../party/party";
import { OneTimeLink, type TabProps } from "./acts";

export function Invite({ party }: TabProps) {
  const words = staff.organiser;
  const { setup } = party;
  const [moving, setMoving] = useState(false);
  return (
    <>
      <div class="columns">
        <section class="panel">
          <ShareLink url={guestLink(setup)} />
        </section>
        <section class="panel stack">
          <h2>{words.arrived(party.guests.filter((each) => !each.removed).length)}</h2>
          <p>{words.inviteAdvice}</p>
          {/* By this page's own address, which this browser is known to reach. */}
          <a class="button gold" href={`#${screenLink(setup).split("#")[1]}`} target="_blank" rel="noopener">
            {words.openScreen}
          </a>
          <Button onPress={() => print()}>{words.printCards}</Button>
          <Button onPress={() => setMoving(true)}>{words.toPhone}</Button>
          <Button look="primary" onPress={() => replaceRoute("organise", "tables")}>
            {words.toTables}
          </Button>
        </section>
      </div>
      <div class="table-cards">
        {setup?.tables.map((table) => (
          <section class="panel stack centred" key={table.number}>
            <p>{setup.name}</p>
            <h2>{tableName(table)}</h2>
            <QrCode text={guestLink(setup, table.number)} />
            <p class="faint">{t.common.scanAdvice}</p>
          </section>
        ))}
      </div>
      {moving && (
        <Sheet title={words.toPhone} onClose={() => setMoving(false)}>
          <OneTimeLink party={party} />
        </Sheet>
      )}
    </>
  );
}
