// What an admin can do to one account.

import type * as pb from "teahouse-client/pb";
import { back } from "../../browser/router";
import { t } from "../../i18n";
import { signed } from "../../i18n/names";
import { staff } from "../../i18n/staff";
import { Button } from "../../ui/Button";
import { toast } from "../../ui/toasts";
import { downloadAccountData } from "../account/accountData";
import { NameToConfirm } from "../account/DeleteAccount";
import { ActButton, administer, Reason } from "./ActButton";
import { ResetPassword } from "./ResetPassword";

const DAY_S = 86_400;
const FOR_GOOD_S = 100 * 365 * DAY_S;
const MOST_AT_ONCE = 1_000_000;

interface Props {
  subject: string;
  onDone(): void;
}

export function AccountActs({ details, ...props }: Props & { details: pb.AccountDetails }) {
  const { subject } = props;
  return (
    <div class="halves">
      <Restrict {...props} kind="mute" inForce={details.mute !== undefined} />
      <Restrict {...props} kind="ban" inForce={details.ban !== undefined} />
      <Adjust {...props} kind="adjustPoints" />
      <Adjust {...props} kind="grantCoins" />
      <Reverse {...props} />
      {!details.account?.admin && <ResetPassword subject={subject} />}
      <Button onPress={() => downloadAccountData(subject)}>{staff.admin.download}</Button>
      <ActButton
        label={t.account.delete}
        subject={subject}
        onConfirm={() => administer({ case: "deleteAccount", value: true }, "", subject)}
        onDone={back}
      >
        <p>{t.account.deleteAdvice}</p>
        <NameToConfirm name={subject} />
      </ActButton>
    </div>
  );
}

function Restrict({ kind, inForce, ...props }: Props & { kind: "ban" | "mute"; inForce: boolean }) {
  const words = staff.admin;
  const restrict = (seconds: number, reason: string) =>
    administer({ case: `${kind}Seconds`, value: seconds }, reason, props.subject);
  async function lift() {
    await restrict(0, "");
    toast(words.done);
    props.onDone();
  }
  if (inForce)
    return (
      <Button look="gold" onPress={lift}>
        {words.lift[kind]}
      </Button>
    );
  return (
    <ActButton
      {...props}
      label={words.restrict[kind]}
      onConfirm={(field) => restrict(Number(field("seconds")), field("reason"))}
    >
      <p>{words.restrictAdvice[kind]}</p>
      <label>
        {words.term}
        <select name="seconds">
          {[600, 3600, 6 * 3600].map((seconds) => (
            <option key={seconds} value={seconds}>
              {t.common.duration(seconds)}
            </option>
          ))}
          {[1, 3, 7, 30].map((days) => (
            <option key={days} value={days * DAY_S}>
              {words.days(days)}
            </option>
          ))}
          <option value={FOR_GOOD_S}>{words.forGood}</option>
        </select>
      </label>
      <Reason />
    </ActButton>
  );
}

/** A phone's number pad may have no minus sign, so the direction is chosen apart. */
function Adjust({ kind, ...props }: Props & { kind: "adjustPoints" | "grantCoins" }) {
  const words = staff.admin;
  const adjust = (field: (name: string) => string) =>
    administer(
      { case: kind, value: Number(field("sign")) * Number(field("amount")) },
      field("reason"),
      props.subject,
    );
  return (
    <ActButton {...props} label={words.adjust[kind]} onConfirm={adjust}>
      <div class="halves">
        <select name="sign" aria-label={words.direction}>
          <option value={1}>{words.give}</option>
          <option value={-1}>{words.take}</option>
        </select>
        <input
          name="amount"
          type="number"
          inputMode="numeric"
          required
          min={1}
          max={MOST_AT_ONCE}
          placeholder={words.amount}
          aria-label={words.amount}
        />
      </div>
      <Reason />
    </ActButton>
  );
}

function Reverse(props: Props) {
  const words = staff.admin;
  async function reverse(field: (name: string) => string) {
    // Older Safari has no BigInt; the library takes a string as well.
    const value = String(Math.floor(new Date(field("since")).getTime() / 1000)) as unknown as bigint;
    let [games, points, coins, more] = [0, 0, 0, true];
    while (more) {
      const { result } = await administer({ case: "reverseSince", value }, field("reason"), props.subject);
      if (result.case !== "reversal") throw new Error(`reverseSince was answered by ${result.case}`);
      games += result.value.games;
      points += Number(result.value.points);
      coins += Number(result.value.coins);
      more = result.value.more;
    }
    return words.reversed(t.common.games(games), signed(points), signed(coins));
  }
  return (
    <ActButton {...props} label={words.reverse} onConfirm={reverse}>
      <p>{words.reverseAdvice}</p>
      <label>
        {words.since}
        <input
          name="since"
          type="datetime-local"
          required
          min="2000-01-01T00:00"
          defaultValue={startOfToday()}
        />
      </label>
      <Reason />
    </ActButton>
  );
}

function startOfToday(): string {
  const local = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
  return `${local.toISOString().slice(0, 10)}T00:00`;
}
