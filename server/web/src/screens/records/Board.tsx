import { useRef, useState } from "preact/hooks";
import type * as pb from "teahouse-client/pb";
import { randomHex } from "../../browser/random";
import { ask, query, session } from "../../client";
import { t } from "../../i18n";
import { AdminMark } from "../../ui/AdminMark";
import { Button } from "../../ui/Button";
import { LineForm } from "../../ui/LineForm";
import { Page } from "../../ui/Page";
import { Link } from "../lobby/Link";
import { type Cursor, Listing } from "../lobby/Loaded";
import { when } from "./wording";

async function load(page: Cursor) {
  const { posts, next } = await query({ case: "readBoard", value: { page } }, "board");
  return { entries: posts, next };
}

export function Board() {
  const [posted, setPosted] = useState(0);
  /** The same text is tried again under the same key, so that it appears once. */
  const draft = useRef<{ key: string; text: string }>();
  async function post(text: string) {
    if (draft.current?.text !== text) draft.current = { key: randomHex(), text };
    await ask({ case: "writePost", value: draft.current });
    draft.current = undefined;
    setPosted((count) => count + 1);
  }
  const [removedId, setRemovedId] = useState<pb.Board_Post["id"]>();
  async function setRemoved(value: pb.Board_Post["id"], removed: boolean) {
    const act = { case: removed ? "removePost" : "restorePost", value } as const;
    await ask({ case: "administer", value: { key: randomHex(), act } });
    setRemovedId(removed ? value : undefined);
    setPosted((count) => count + 1);
  }
  return (
    <Page title={t.records.board}>
      <LineForm
        action={t.records.post}
        prompt={t.records.postPlaceholder}
        maxLength={session.greeting?.limits?.postCharacters}
        onSend={post}
      />
      {removedId !== undefined && (
        <Button onPress={() => setRemoved(removedId, false)}>{t.records.restorePost}</Button>
      )}
      <Listing key={posted} load={load} empty={t.records.noPosts}>
        {({ id, author, text, postedAt, admin }) => (
          <article key={id} class="post">
            <Link to={["player", author]} look="row">
              <AdminMark shown={admin} />
              <bdi class="grow one-line busy">{author}</bdi>
              <span class="faint">{when(postedAt)}</span>
            </Link>
            <p dir="auto">{text}</p>
            {session.account?.admin && (
              <Button look="quiet" onPress={() => setRemoved(id, true)}>
                {t.records.removePost}
              </Button>
            )}
          </article>
        )}
      </Listing>
    </Page>
  );
}
