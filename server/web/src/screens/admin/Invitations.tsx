import { useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { href } from "../../browser/router";
import { query } from "../../client";
import { needsInvitation } from "../../club";
import { t } from "../../i18n";
import { staff } from "../../i18n/staff";
import { Form } from "../../ui/Form";
import { linkTo, ShareLink } from "../../ui/ShareLink";

const MOST_USES = 1000;

export function Invitations() {
  const words = staff.admin;
  const [invitation, setInvitation] = useState<pb.Invitation>();
  async function create(field: (name: string) => string) {
    const value = { uses: Number(field("uses")), seconds: 86_400 * Number(field("days")) };
    setInvitation(await query({ case: "createInvitation", value }, "invitation"));
  }
  return (
    <div class="columns">
      <section class="panel stack">
        {!needsInvitation() && <p class="faint">{words.openToAll}</p>}
        <Form action={words.invite} onSubmit={create}>
          <label>
            {words.uses}
            <input
              name="uses"
              type="number"
              inputMode="numeric"
              required
              min={1}
              max={MOST_USES}
              defaultValue="1"
            />
          </label>
          <label>
            {words.lasts}
            <select name="days">
              {[7, 1, 30, 365].map((days) => (
                <option key={days} value={days}>
                  {words.days(days)}
                </option>
              ))}
            </select>
          </label>
        </Form>
      </section>
      {invitation && (
        <section class="panel stack">
          <p class="centred">
            <span class="faint">{t.account.invitation} </span>
            <b class="invitation-code">{invitation.code}</b>
          </p>
          <p>{words.invitation(invitation.uses, t.common.duration(invitation.seconds))}</p>
          <ShareLink url={linkTo(href("invite", invitation.code))} />
        </section>
      )}
    </div>
  );
}
