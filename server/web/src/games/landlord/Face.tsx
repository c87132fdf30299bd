import type { Player } from "../../i18n/names";
import { Avatar } from "../../ui/Avatar";

/** Once the roles are known, the landlord wears a silk cap and the farmers straw hats. */
export function Face({ player, seat, landlord }: { player: Player; seat: number; landlord: number }) {
  return (
    <span class="face">
      <Avatar player={player} seat={seat} />
      {landlord > 0 && (
        <svg class="hat" viewBox="0 0 24 12" aria-hidden="true">
          {landlord === seat ? (
            <>
              <path d="M3 10a9 8 0 0118 0z" fill="#c22a20" />
              <path d="M2 8.5h20V12H2zM12 0a1.8 1.8 0 11-.1 0" fill="#f5c850" />
              <circle cx="12" cy="9.5" r="2" fill="#3d9a6a" />
            </>
          ) : (
            <path d="M12 3l12 7q-12 3-24 0z" fill="#d9bf86" stroke="#8a6414" stroke-width=".6" />
          )}
        </svg>
      )}
    </span>
  );
}
