// Answers from the server, with their loading, empty and failed states.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { Button } from "../../ui/Button";

const REFRESH_MS = 5000;

const POLL_MS = 60_000;

/** For what is shown only if there is any: undefined until an answer comes, and silent if none does. */
export function usePolled<T>(load: () => Promise<T>): T | undefined {
  const [answer, setAnswer] = useState<T>();
  useEffect(() => {
    const look = () => load().then(setAnswer, () => {});
    const timer = setInterval(() => document.hidden || look(), POLL_MS);
    look();
    return () => clearInterval(timer);
  }, []);
  return answer;
}

interface Props<T> {
  /** Called on mounting: to ask something else, change the component's key. */
  load(): Promise<T>;
  /** Asks again every few seconds while the page is visible. */
  live?: boolean;
  /** Shown until the first answer. */
  initial?: T;
  /** Said meanwhile, if it takes long. */
  waiting?: string;
  children(answer: T): ComponentChildren;
}

export function Loaded<T>({ load, live, initial, waiting, children }: Props<T>) {
  const [{ answer, problem }, setState] = useState<{ answer?: T; problem?: unknown }>({ answer: initial });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let wanted = true;
    let timer = 0;
    async function refresh(first?: boolean) {
      if (first || !document.hidden) {
        const outcome = await load().then(
          (answer) => ({ answer }),
          (problem) => ({ problem }),
        );
        if (wanted) setState((old) => ({ ...old, ...outcome }));
      }
      if (wanted && live) timer = window.setTimeout(() => refresh(), REFRESH_MS);
    }
    refresh(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [attempt]);

  function retry() {
    setState({});
    setAttempt(attempt + 1);
  }
  if (answer) return <>{children(answer)}</>;
  return problem ? (
    <div class="state stack" role="alert">
      <p>{explain(problem)}</p>
      <Button onPress={retry}>{t.common.retry}</Button>
    </div>
  ) : (
    <p class="state loading" role="status">
      {waiting ?? t.common.loading}
    </p>
  );
}

export interface Cursor {
  cursor: string;
}

interface ListingProps<T> {
  load(page: Cursor): Promise<{ entries: T[]; next: string }>;
  live?: boolean;
  empty: string;
  children(item: T): ComponentChildren;
}

/** A list that comes in pages. */
export function Listing<T>(props: ListingProps<T>) {
  return (
    <div class="panel rows">
      <PagesFrom {...props} cursor="" />
    </div>
  );
}

/** A page of a search may be empty and not the last. */
function PagesFrom<T>(props: ListingProps<T> & Cursor & { anyBefore?: boolean }) {
  const { load, live, empty, children, cursor, anyBefore } = props;
  const [more, setMore] = useState(false);
  return (
    <Loaded load={() => load({ cursor })} live={live}>
      {({ entries, next }) => (
        <>
          {entries.map(children)}
          {!entries.length && !next && !anyBefore && <p class="state">{empty}</p>}
          {next && (more || !entries.length) && (
            <PagesFrom {...props} key={next} cursor={next} anyBefore={anyBefore || entries.length > 0} />
          )}
          {next && !more && entries.length > 0 && (
            <Button look="quiet" onPress={() => setMore(true)}>
              {t.common.more}
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
