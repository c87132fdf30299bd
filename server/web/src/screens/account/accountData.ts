import { saveFile } from "../../browser/download";
import { protobufJson } from "../../browser/json";
import { query } from "../../client";

/** Saves all that the server keeps about an account, as one file. Only an admin may name a player. */
export async function downloadAccountData(player = ""): Promise<string> {
  const partFrom = (cursor: string) =>
    query({ case: "getAccountData", value: { player, cursor } }, "accountData");
  const data = await partFrom("");
  while (data.next) {
    const part = await partFrom(data.next);
    data.ledger.push(...part.ledger);
    data.results.push(...part.results);
    data.posts.push(...part.posts);
    data.reports.push(...part.reports);
    data.formerNames.push(...part.formerNames);
    data.next = part.next;
  }
  const text = JSON.stringify(protobufJson(data), null, 1);
  saveFile(`teahouse-account-${data.details?.account?.id}.json`, text, "application/json");
  return text;
}
