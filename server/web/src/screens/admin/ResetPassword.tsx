import { useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { href } from "../../browser/router";
import { query } from "../../client";
import { t } from "../../i18n";
import { staff } from "../../i18n/staff";
import { linkTo, ShareLink } from "../../ui/ShareLink";
import { Sheet } from "../../ui/Sheet";
import { ActButton } from "./ActButton";

export function ResetPassword({ subject }: { subject: string }) {
  const words = staff.admin;
  const [made, setMade] = useState<pb.LoginCode>();
  const reset = async () =>
    setMade(await query({ case: "resetPassword", value: { player: subject } }, "loginCode"));
  return (
    <>
      <ActButton label={words.resetPassword} subject={subject} onConfirm={reset} onDone={() => {}}>
        <p>{words.resetAdvice}</p>
      </ActButton>
      {made && (
        <Sheet title={`${words.resetPassword} · ${subject}`} onClose={() => setMade(undefined)}>
          <p>{words.resetLink(t.common.duration(made.seconds))}</p>
          <ShareLink url={linkTo(href("login", made.code, "password"))} />
        </Sheet>
      )}
    </>
  );
}
