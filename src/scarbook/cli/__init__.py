"""The command line. It parses, calls the service and prints; no rule lives here."""

from scarbook.cli.app import main

__all__ = ["main"]
