"""Backing the database up while the server runs, and watching its disk."""

import logging
import math
import shutil
from functools import partial
from pathlib import Path

from teahouse_server.backups import folder
from teahouse_server.lobby.services import Services
from teahouse_server.runtime.days import DAY_S
from teahouse_server.settings.schema import Backups
from teahouse_server.storage.engine.errors import UnusableDatabase
from teahouse_server.storage.engine.group_commit import Executor

log = logging.getLogger(__name__)

CHECK_EVERY_S = 60
RETRY_S = 3600


class DailyBackups:
    """All that touches a disk goes through `execute`, since a backup's may be slow or gone."""

    def __init__(self, services: Services, database: Path, settings: Backups, execute: Executor) -> None:
        self._services = services
        self._health = services.node.health
        self._database = database
        self._folder = folder.location(database, settings)
        self._days = settings.days
        self._execute = execute
        self._failed_at = -math.inf
        self._health.backs_up = settings.enabled

    async def check(self) -> None:
        if self._services.node.storage_failing:  # the file at that path may not be the database
            return
        health, now = self._health, self._services.epoch()
        was_low = health.disk_is_low
        health.database_bytes, health.disk_free_bytes = await self._execute(self._measure)
        if health.disk_is_low and not was_low:
            log.warning("The database's disk has only %d MB free", health.disk_free_bytes // 10**6)
        if not health.backs_up:
            await self._execute(partial(folder.drop_beside, self._database, now - self._days * DAY_S))
            return
        health.backed_up_at = max(await self._times(now), default=0)
        if now - health.backed_up_at < DAY_S:
            health.backup_failure = ""
        elif self._services.clock.seconds() - self._failed_at >= RETRY_S:
            await self._back_up(now)

    def _measure(self) -> tuple[int, int]:
        return self._database.stat().st_size, shutil.disk_usage(self._database).free

    async def _times(self, now: int) -> list[int]:
        """Without those that a wrong clock dated in the future."""
        copies = await self._execute(partial(folder.listed, self._database, self._folder))
        return [made_at for made_at in copies if made_at <= now]

    async def _back_up(self, now: int) -> None:
        try:
            made = await self._execute(partial(folder.add, self._database, self._folder, self._days, now))
        except UnusableDatabase as error:
            self._health.backup_failure, self._failed_at = str(error), self._services.clock.seconds()
            log.error("The backup failed, and will be tried again in an hour: %s", error)
            return
        self._health.backed_up_at, self._health.backup_failure = now, ""
        log.info("Backed the database up", extra={"path": str(made)})
        times = await self._times(now)
        if len({made_at // DAY_S for made_at in times}) >= self._days:  # the rotation has passed them
            await self._execute(partial(folder.drop_beside, self._database, min(times)))
