import { useState } from "preact/hooks";
import { ask, forgetDeletedAccount, session } from "../../client";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { downloadAccountData } from "./accountData";
import { Password } from "./passwords";

export function DeleteAccount() {
  async function submit(field: (name: string) => string) {
    await ask({ case: "deleteAccount", value: { name: session.account?.name, password: field("current") } });
    forgetDeletedAccount();
  }
  return (
    <Page title={t.account.delete}>
      <p>{t.account.deleteAdvice}</p>
      <DownloadData />
      <Form action={t.account.deleteForGood} onSubmit={submit}>
        <NameToConfirm name={session.account?.name ?? ""} />
        {session.account?.registered && <Password kind="current" label={t.account.password} />}
      </Form>
    </Page>
  );
}

/** A browser inside another app may ignore a download without a word. */
export function DownloadData() {
  const [text, setText] = useState("");
  return (
    <>
      <Button onPress={() => downloadAccountData().then(setText)}>{t.account.download}</Button>
      {text && (
        <label>
          {t.account.copyData}
          <textarea readOnly rows={3} value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
        </label>
      )}
    </>
  );
}

/** Its form cannot be sent until the name has been typed. */
export function NameToConfirm({ name }: { name: string }) {
  const plain = (text: string) => text.normalize("NFKC").trim().toLowerCase().replace(/’/g, "'");
  const prompt = t.account.typeName(name);
  return (
    <label>
      {prompt}
      <input
        name="confirmation"
        required
        autocomplete="off"
        onInput={({ currentTarget: input }) =>
          input.setCustomValidity(plain(input.value) === plain(name) ? "" : prompt)
        }
      />
    </label>
  );
}
