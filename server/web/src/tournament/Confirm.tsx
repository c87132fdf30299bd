import { useState } from "preact/hooks";
import { t } from "../i18n";
import { Button } from "../ui/Button";
import { Sheet } from "../ui/Sheet";

interface Props {
  action: string;
  question: string;
  onConfirm(): Promise<unknown>;
  look?: string;
}

/** A button that asks first. */
export function Confirm({ action, question, onConfirm, look }: Props) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <Button look={look} onPress={() => setAsking(true)}>
        {action}
      </Button>
      {asking && (
        <Sheet title={action} onClose={close}>
          <p>{question}</p>
          <div class="row">
            <Button look="grow" onPress={close}>
              {t.common.cancel}
            </Button>
            <Button look="primary grow" onPress={() => onConfirm().finally(close)}>
              {action}
            </Button>
          </div>
        </Sheet>
      )}
    </>
  );
}
