import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { MessageInitShape } from "teahouse-client";
import type * as pb from "teahouse-client/pb";
import { randomHex } from "../../browser/random";
import { ask, session } from "../../client";
import { staff } from "../../i18n/staff";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Sheet } from "../../ui/Sheet";
import { toast } from "../../ui/toasts";

export type Act = MessageInitShape<typeof pb.AdministerSchema>["act"];

export function administer(act: Act, reason: string, player = ""): Promise<pb.Reply> {
  return ask({ case: "administer", value: { key: randomHex(), player, reason: reason.trim(), act } });
}

interface Props {
  label: string;
  /** Whom it would apply to. */
  subject: string;
  /** A string that it resolves to is told as the outcome. */
  onConfirm(field: (name: string) => string): Promise<unknown>;
  onDone(): void;
  children: ComponentChildren;
}

/** Asks for an act's details, and for a confirmation. */
export function ActButton({ label, subject, onConfirm, onDone, children }: Props) {
  const [open, setOpen] = useState(false);
  async function submit(field: (name: string) => string) {
    const outcome = await onConfirm(field);
    setOpen(false);
    toast(typeof outcome === "string" ? outcome : staff.admin.done);
    onDone();
  }
  return (
    <>
      <Button onPress={() => setOpen(true)}>{label}</Button>
      {open && (
        <Sheet title={`${label} · ${subject}`} onClose={() => setOpen(false)}>
          <Form action={staff.organiser.confirm} onSubmit={submit}>
            {children}
          </Form>
        </Sheet>
      )}
    </>
  );
}

export function Reason({ label = staff.admin.reason }: { label?: string }) {
  return (
    <label>
      {label}
      <input name="reason" autocomplete="off" maxLength={session.greeting?.limits?.chatCharacters} />
    </label>
  );
}
