// How an account appears on several of the admin's screens.

import type * as pb from "teahouse-client/pb";
import { term } from "../../i18n/explain";
import { isDeleted, shownName } from "../../i18n/names";
import { staff } from "../../i18n/staff";
import { Link } from "../lobby/Link";

export function kindOf({ account, test }: pb.AccountDetails): string {
  return test ? staff.admin.test : account?.registered ? staff.admin.registered : staff.admin.guest;
}

export function Restrictions({ details }: { details: pb.AccountDetails }) {
  return (
    <>
      {(["ban", "mute"] as const).map((kind) => {
        const restriction = details[kind];
        return (
          restriction && (
            <p class="problem" key={kind}>
              <b>{staff.admin.restricted[kind]}</b> · {staff.admin.left(term(restriction.seconds))}
              {restriction.reason && " · "}
              <bdi>{restriction.reason}</bdi>
            </p>
          )
        );
      })}
    </>
  );
}

export function PlayerLink({ name }: { name: string }) {
  if (isDeleted(name)) return <span>{shownName(name)}</span>;
  return (
    <Link to={["inspect", name]} look="player-link">
      <bdi>{name}</bdi>
    </Link>
  );
}
