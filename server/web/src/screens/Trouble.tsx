// What stands between the player and the game: a banner while it will pass, and a sheet once they must act.

import * as pb from "teahouse-client/pb";
import { go, route } from "../browser/router";
import { connect, connection, forgetAccount, session } from "../client";
import { t } from "../i18n";
import { explainError, explainRestriction, term } from "../i18n/explain";
import { Button } from "../ui/Button";
import { Sheet } from "../ui/Sheet";

const SLOW_START_MS = 8000;

export function Trouble() {
  const { endedBy, refusal } = connection;
  if (endedBy === pb.CloseCode.REPLACED) {
    return (
      <Sheet title={t.common.openElsewhere}>
        <p>{t.common.openElsewhereAdvice}</p>
        <Button look="primary" onPress={connect}>
          {t.common.useHere}
        </Button>
      </Sheet>
    );
  }
  if (endedBy === pb.CloseCode.DELETED) {
    return (
      <Sheet title={t.account.deleted}>
        <Button look="primary" onPress={connect}>
          {t.common.ok}
        </Button>
      </Sheet>
    );
  }
  if (endedBy !== undefined) {
    return (
      <Sheet title={t.common.disconnected}>
        <p>{whyEnded(endedBy)}</p>
        <Button look="primary" onPress={connect}>
          {t.common.reconnect}
        </Button>
      </Sheet>
    );
  }
  if (refusal && route()[0] !== "login") return <CannotLogIn refusal={refusal} />;
  const text = passingTrouble();
  return text ? (
    <p class="banner" role="status" key={text}>
      {text}
    </p>
  ) : null;
}

/** A new name forgets the old login, so it is offered only when that is of no more use. */
function CannotLogIn({ refusal }: { refusal: pb.Error }) {
  const expired = refusal.code === pb.ErrorCode.BAD_TOKEN;
  const bannedForGood = refusal.code === pb.ErrorCode.BANNED && !term(refusal.waitSeconds);
  return (
    <Sheet title={t.common.cannotLogIn}>
      <p>{explainError(refusal)}</p>
      {!expired && (
        <Button look="primary" onPress={connect}>
          {t.common.retry}
        </Button>
      )}
      <Button look={expired ? "primary" : ""} onPress={() => go("login")}>
        {expired ? t.account.logIn : t.account.otherAccount}
      </Button>
      {(expired || bannedForGood) && <Button onPress={forgetAccount}>{t.common.startAfresh}</Button>}
    </Sheet>
  );
}

function whyEnded(code: number): string {
  const { KICKED, BANNED, BAD_ORIGIN } = pb.CloseCode;
  const known: Record<number, string> = {
    [KICKED]: t.common.kicked,
    [BANNED]: connection.ban ? explainRestriction("BANNED", connection.ban) : t.common.banned,
    [BAD_ORIGIN]: t.common.badOrigin,
  };
  return known[code] ?? t.common.closedWith(code);
}

function passingTrouble(): string | undefined {
  const { RESTARTING, SERVER_FULL, TOO_MANY_CONNECTIONS } = pb.CloseCode;
  const { lastClose } = connection;
  if (session.phase === "offline" || (session.identified && session.phase !== "online")) {
    if (lastClose === SERVER_FULL || lastClose === TOO_MANY_CONNECTIONS) return t.common.serverFull;
    if (lastClose === RESTARTING) return t.common.serverRestarting;
    if (session.status?.storageFailing) return t.common.storageFailing;
    if (!session.greeting && performance.now() > SLOW_START_MS) return t.common.cannotConnect;
    return session.account ? t.common.reconnecting : t.common.connecting;
  }
  if (session.status?.storageFailing) return t.common.storageFailing;
  switch (session.table?.status?.pause) {
    case pb.Pause.RECOVERY:
      return t.table.pausedForRecovery;
    case pb.Pause.ADMIN:
      return t.table.pausedByAdmin;
    case pb.Pause.DESERTED:
      return t.table.pausedDeserted;
  }
  return session.status?.draining && !session.table?.game ? t.common.draining : undefined;
}
