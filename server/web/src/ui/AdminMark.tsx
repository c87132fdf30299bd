import { t } from "../i18n";
import { Icon } from "./Icon";

/** It is drawn, and stands before the name, so no name or text can pass for it. */
export function AdminMark({ shown }: { shown: boolean | undefined }) {
  return shown ? (
    <span class="admin-mark" role="img" aria-label={t.common.admin} title={t.common.admin}>
      <Icon name="shield" />
      <span>{t.common.admin}</span>
    </span>
  ) : null;
}
