"""Server-sent events: telling each device when what it may see has changed."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from fastapi import HTTPException, Request
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event

from scarbook.campaign import GM, Campaign, Unusable
from scarbook.errors import ScarbookError
from scarbook.web.server.network import is_remote

POLL_SECONDS = 0.04
"""How soon a change by another process is noticed. The table's own changes do not wait for it."""
PING_SECONDS = 15
MAX_STREAMS_A_KEY = 50


class _Listener:
    """One device. It is only ever owed the newest message, so a slow one holds nothing up."""

    def __init__(self, viewer: str, key: str, look: Callable[[], str], request: Request) -> None:
        self.viewer, self.key, self.look, self.remote = viewer, key, look, is_remote(request)
        self.topic = f"{viewer} {request.scope['path']}"
        self.looked_at: str | None = None
        self.message: str | None = None
        self.ended = False
        self.ready = asyncio.Event()

    def end(self) -> None:
        self.ended = True
        self.ready.set()


class Live:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._replacements_dismissed = 0
        self._listeners: list[_Listener] = []
        self._nudged = asyncio.Event()
        self._watcher: asyncio.Task[None] | None = None

    def viewers(self) -> set[str]:
        """Who has a page open."""
        return {listener.viewer for listener in list(self._listeners)}

    def stamp(self) -> str:
        """Changes whenever anything does, or a player comes or goes, so it is for the GM alone."""
        try:
            pulse = self._campaign.pulse()
        except Unusable:
            return "stopped"
        unsaved = frozenset(self.viewers() - {GM}), self._campaign.backups.problem(), self.replacement_to_tell()
        return "-".join(map(str, (*pulse, hash(unsaved))))

    def replacement_to_tell(self) -> int:
        """The number of the file's latest replacement, or 0 if there is none that the GM has yet to dismiss."""
        latest = self._campaign.replacements()
        return latest if latest > self._replacements_dismissed else 0

    def dismiss_replacement(self, number: int) -> None:
        """A page that had not heard of the latest one dismisses nothing."""
        if number == self._campaign.replacements():
            self._replacements_dismissed = number

    def nudge(self) -> None:
        """Look for changes now."""
        self._nudged.set()

    def hang_up(self, *, only_remote: bool = False) -> None:
        for listener in self._listeners:
            if listener.remote or not only_remote:
                listener.end()

    def stream(self, request: Request, viewer: str, key: str, look: Callable[[], str]) -> StreamingResponse:
        """Send what `look` returns: at once, and then whenever it differs, for as long as the key holds."""
        if sum(listener.viewer == viewer for listener in self._listeners) >= MAX_STREAMS_A_KEY:
            raise HTTPException(429, f"This link is open on {MAX_STREAMS_A_KEY} pages already: close some.")
        return StreamingResponse(self._events(_Listener(viewer, key, look, request)), media_type="text/event-stream")

    async def _events(self, listener: _Listener) -> AsyncIterator[bytes]:
        self._listeners.append(listener)
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        self.nudge()
        try:
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(listener.ready.wait(), PING_SECONDS)
                if listener.ended:
                    return
                if listener.ready.is_set():
                    listener.ready.clear()
                    yield format_sse_event(data_str=listener.message, retry=500)
                else:
                    yield format_sse_event(data_str="", event="ping")
        finally:
            self._listeners.remove(listener)

    async def _watch(self) -> None:
        loop = asyncio.get_running_loop()
        while self._listeners:
            self._nudged.clear()
            # A file that is busy or being restored is simply looked at again.
            with suppress(ScarbookError):
                await asyncio.to_thread(self._look, sorted(self._listeners, key=lambda one: one.viewer != GM), loop)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._nudged.wait(), POLL_SECONDS)

    def _look(self, listeners: list[_Listener], loop: asyncio.AbstractEventLoop) -> None:
        now = self.stamp()
        behind = [listener for listener in listeners if listener.looked_at != now]
        keys = self._campaign.keys.issued() if behind else {}
        # A link that is open on many pages is looked at once.
        messages: dict[str, str] = {}
        for listener in behind:
            message = None
            if keys.get(listener.viewer) == listener.key:
                with suppress(ScarbookError):
                    message = messages[listener.topic] = messages.get(listener.topic) or listener.look()
            listener.looked_at = now
            if message is None:
                loop.call_soon_threadsafe(listener.end)
            elif message != listener.message:
                listener.message = message
                loop.call_soon_threadsafe(listener.ready.set)
