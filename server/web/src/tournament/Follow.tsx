import { useFollowing } from "./following";
import { OrganisersSheet } from "./Organiser";

/** It outlasts every deal, table and screen of its tournament. */
export function Follow({ id }: { id: string }) {
  useFollowing(id);
  return <OrganisersSheet />;
}
