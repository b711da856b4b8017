"""Starting the table."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scarbook.campaign import Campaign
from scarbook.cli.output import printable
from scarbook.cli.session import campaign_path

if TYPE_CHECKING:
    from scarbook.web.server.run import Server

app = typer.Typer()

PORT = 7227
"""SCAR, on a telephone's keys."""

Lan = Annotated[bool, typer.Option("--lan", help="Let phones on the same network join.")]
NoOpen = Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")]


@app.command()
def serve(
    ctx: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = PORT,
    lan: Lan = False,
    no_open: NoOpen = False,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="A website, such as a virtual tabletop, that may call the API with a key."),
    ] = None,
) -> None:
    """Run the table: the GM's screen and the players' pages. The first line printed is the GM's link."""
    from scarbook.campaign.safety.backups import backups_of
    from scarbook.web.server.network import listening, origin_of
    from scarbook.web.server.run import Server

    path, origins = campaign_path(ctx), [origin_of(url) for url in allow_origin or ()]
    with listening(port, lan) as listener:
        new = not path.exists()
        with Campaign.create(path, title="My campaign") if new else Campaign.open(path, even_damaged=True) as campaign:
            about = f"A new campaign is started in {path}." if new else f"The campaign is in {path}."
            campaign.backups.awaited = False
            if new and backups_of(path):
                about += " The Files page has the backups of one that was there before."
            _run(Server(campaign, listener, lan=lan, origins=origins), about, no_open)


@app.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="Any free port, unless given.", show_default=False)] = 0,
    lan: Lan = False,
    no_open: NoOpen = False,
) -> None:
    """Open the table on a sample of both games, with a guide for newcomers. Nothing is kept."""
    from tempfile import TemporaryDirectory

    from scarbook.web.demo import TITLE, stage
    from scarbook.web.server.network import listening
    from scarbook.web.server.run import Server

    with (
        listening(port, lan) as listener,
        TemporaryDirectory(prefix="scarbook-demo-") as folder,
        Campaign.create(Path(folder) / "demo.scarbook", title=TITLE) as campaign,
    ):
        campaign.backups.wanted = False
        stage(campaign, with_preview=False)
        server = Server(campaign, listener, lan=lan)
        server.table.guided = True
        _run(server, "This is a sample, and is thrown away when it stops.", no_open)


def _run(server: "Server", about: str, no_open: bool) -> None:
    import signal
    import webbrowser
    from threading import Thread

    link = server.link()
    reach = "Phones on this network can join" if server.table.lan else "Only this computer can join for now"
    # Being told to terminate closes the campaign and clears up, just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(link, "That is the GM's link: keep it to yourself.", printable(about), sep="\n")
        print(f"{reach}: see Invite. Ctrl-C stops the table.", flush=True)
        if not no_open:
            # A browser that runs in the terminal does not return until it is closed.
            Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.serve_until_stopped()
