"""What an operator should know of this server. Whoever finds it out writes it, for metrics and admins."""

import logging
from dataclasses import dataclass

from teahouse_server.runtime.days import DAY_S

log = logging.getLogger(__name__)

CERTIFICATE_NOTICE_S = 14 * DAY_S
LOW_DISK_BYTES = 10**9


@dataclass(slots=True)
class Health:
    """Times are by the calendar's clock. A figure is 0 where it does not apply."""

    started_at: int = 0
    database_bytes: int = 0
    disk_free_bytes: int = 0
    backs_up: bool = False
    backed_up_at: int = 0
    backup_failure: str = ""
    certificate_expires_at: int = 0
    addresses_hidden: bool = False

    @property
    def disk_is_low(self) -> bool:
        """Too low for a backup and a migration."""
        return self.database_bytes > 0 and self.disk_free_bytes < max(LOW_DISK_BYTES, 3 * self.database_bytes)

    def certificate_ends_by(self, time: float) -> bool:
        return 0 < self.certificate_expires_at <= time

    def note_hidden_addresses(self, proxy: str) -> None:
        if not self.addresses_hidden:
            self.addresses_hidden = True
            log.warning(
                "Players come through a proxy, and share the limits of its address. Have it send"
                ' X-Forwarded-For, and set trusted_proxies = ["%s"]',
                proxy,
            )
