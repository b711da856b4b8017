"""What the last automatic backup found to be sound, so that the next audit need only follow the log from there."""

from contextlib import suppress
from pathlib import Path

from msgspec import Raw, Struct, json

from scarbook.campaign.entries import Standing
from scarbook.campaign.storage.copies import backups_folder, unfinished_in
from scarbook.campaign.storage.database import FORMAT
from scarbook.errors import StorageError

_FILE = f".checked-{FORMAT}"


class Checked(Struct, frozen=True):
    """A log that was replayed: each entry's standing, a checksum of all their bytes, and the records they led to."""

    standings: list[Standing] = []
    checksum: int = 0
    records: dict[str, Raw] = {}


NOTHING_CHECKED = Checked()


def last_checked(campaign: Path | None) -> Checked:
    """It may be of another version of the campaign, which an audit finds out for itself."""
    if campaign:
        with suppress(OSError, ValueError, RecursionError):
            return json.decode((backups_folder(campaign) / _FILE).read_bytes(), type=Checked)
    return NOTHING_CHECKED


def keep_checked(campaign: Path, checked: Checked) -> None:
    """It only saves time, so it is no fault if it cannot be kept."""
    with suppress(StorageError), unfinished_in(backups_folder(campaign)) as part:
        part.write_bytes(json.encode(checked))
        part.replace(part.with_name(_FILE))
