"""Sending a file for the browser to save."""

from urllib.parse import quote

from fastapi import Response

from scarbook.formats.tables.markup import slug

OPAQUE = "application/octet-stream"
"""Whatever a download holds, a browser must never show it as one of the table's pages."""


def attachment(name: str) -> dict[str, str]:
    """The header that names a download. The name may hold anything that someone typed.

    >>> attachment('The "Salt" Road.json')
    {'content-disposition': "attachment; filename*=UTF-8''the-salt-road.json"}
    """
    stem, _, extension = name.rpartition(".")
    return {
        "content-disposition": f"attachment; filename*=UTF-8''{quote(f'{slug(stem).lower()}.{extension}', safe='')}"
    }


def download(name: str, content: str | bytes) -> Response:
    return Response(content, media_type=OPAQUE, headers=attachment(name))
