"""One archive of an installation, which any later version can restore on either database."""

from records.services.backups.archive import ArchiveError
from records.services.backups.restoring import restore
from records.services.backups.saving import back_up

__all__ = ["ArchiveError", "back_up", "restore"]
