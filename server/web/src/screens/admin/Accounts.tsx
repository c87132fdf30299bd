import { useState } from "preact/hooks";
import * as pb from "teahouse-client/pb";
import { query } from "../../client";
import { t } from "../../i18n";
import { staff } from "../../i18n/staff";
import { AdminMark } from "../../ui/AdminMark";
import { Choices } from "../../ui/Choices";
import { Form } from "../../ui/Form";
import { LinkRow } from "../lobby/Link";
import type { Cursor } from "../lobby/Loaded";
import { Listing } from "../lobby/Loaded";
import { when } from "../records/wording";
import { kindOf, Restrictions } from "./details";

const { BANNED, MUTED } = pb.FindAccounts_Filter;
const FILTERS: Record<string, pb.FindAccounts_Filter> = { banned: BANNED, muted: MUTED };

/** Kept, so that coming back from an account returns to the same list. */
let latest = { text: "", filter: "all", count: 0 };

export function Accounts() {
  const words = staff.admin;
  const [{ text, filter, count }, setSearch] = useState(latest);
  function search(change: Partial<typeof latest>) {
    latest = { ...latest, ...change, count: count + 1 };
    setSearch(latest);
  }
  async function load(page: Cursor) {
    const value = { text, filter: FILTERS[filter], page };
    const { accounts, next } = await query({ case: "findAccounts", value }, "accountList");
    return { entries: accounts, next };
  }
  return (
    <>
      <Form inline action={words.search} onSubmit={(field) => search({ text: field("text").trim() })}>
        <input
          key={text}
          name="text"
          type="search"
          maxLength={64}
          autocomplete="off"
          defaultValue={text}
          placeholder={words.searchPrompt}
          aria-label={words.searchPrompt}
        />
      </Form>
      <Choices chosen={filter} choices={words.filters} onChoose={(filter) => search({ filter })} />
      <Listing key={count} load={load} empty={words.noAccounts}>
        {(details) => {
          const { account, createdAt } = details;
          return (
            account && (
              <LinkRow key={account.id} to={["inspect", account.name]}>
                <div class="grow">
                  <AdminMark shown={account.admin} />
                  <bdi class="name">{account.name}</bdi>
                  <p class="faint">
                    {kindOf(details)} · {words.joined(when(createdAt))}
                  </p>
                  <Restrictions details={details} />
                </div>
                <div class="faint balances">
                  <p>{t.common.points(Number(account.points))}</p>
                  <p>{t.common.coins(Number(account.coins))}</p>
                </div>
              </LinkRow>
            )
          );
        }}
      </Listing>
    </>
  );
}
