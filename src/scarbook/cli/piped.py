"""A file that is named, or for `-` whatever is piped or pasted in."""

import sys
from pathlib import Path

from scarbook.cli.output import can_ask
from scarbook.reading import MAX_FILE_BYTES, read_bytes


def named_or_piped(file: Path, piped_name: str) -> tuple[str, bytes]:
    """A name for it, and its contents. Its reader refuses the byte past the limit."""
    if str(file) != "-":
        return str(file), read_bytes(file)
    if can_ask():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"Paste it, and then on a new line press {keys}.", file=sys.stderr)
    return piped_name, sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if sys.stdin else b""
