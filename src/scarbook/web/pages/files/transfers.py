"""What the routes need to move a file between the browser and a worker."""

import re
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import UploadFile

from scarbook.campaign import Campaign
from scarbook.errors import BadInput, StorageError
from scarbook.web.forms import Form
from scarbook.web.server.background import Backroom
from scarbook.web.server.keys import AsGMRegardless, table_of


class Upload:
    """A file that was posted, and the rest of its form. Past a megabyte, the file waits on disk."""

    def __init__(self, file: UploadFile, form: Form) -> None:
        self.name = re.split(r"[/\\]", file.filename or "")[-1][-120:]
        self.file, self.form = file.file, form


async def _upload(request: Request, _: AsGMRegardless) -> AsyncIterator[Upload]:
    async with request.form(max_files=1, max_fields=20) as sent:
        file = sent.get("file")
        if not isinstance(file, UploadFile) or not file.filename:
            raise BadInput("Choose a file first.", remedy="file")
        yield Upload(file, Form((name, text) for name, text in sent.multi_items() if isinstance(text, str)))


def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="scarbook-") as folder:
        yield Path(folder) / "file"


def _backroom(request: Request) -> Backroom:
    return table_of(request).backroom


Uploaded = Annotated[Upload, Depends(_upload)]
Scratch = Annotated[Path, Depends(_scratch)]
"""A path that is cleared away once the answer has been sent."""
Back = Annotated[Backroom, Depends(_backroom)]


def path_of(campaign: Campaign) -> Path:
    """Where a worker can open the campaign."""
    if campaign.path is None:
        raise StorageError("This campaign is only in memory, and this needs one that is in a file.")
    return campaign.path.resolve()
