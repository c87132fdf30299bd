import { query } from "../client";
import { t } from "../i18n";
import { explainError } from "../i18n/explain";
import { Button } from "../ui/Button";
import { dismissRemedy, remediable } from "../ui/remedy";
import { Sheet } from "../ui/Sheet";
import { toast } from "../ui/toasts";
import { RegisterForm } from "./account/passwords";

/** Puts a refusal right, and then tries again what was refused. */
export function Remedy() {
  if (!remediable) return null;
  const { error, retry } = remediable;
  function carryOn() {
    dismissRemedy();
    retry();
  }
  async function claim() {
    const { coins } = await query({ case: "claimRelief", value: {} }, "account");
    toast(t.account.relieved(t.common.coins(Number(coins))));
    carryOn();
  }
  return (
    <Sheet title={error.relief ? t.account.relief : t.account.register} onClose={dismissRemedy}>
      <p>{explainError(error)}</p>
      {error.relief ? (
        <Button look="primary" onPress={claim}>
          {t.account.claimRelief}
        </Button>
      ) : (
        <RegisterForm onDone={carryOn} />
      )}
    </Sheet>
  );
}
