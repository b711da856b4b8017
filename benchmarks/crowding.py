"""What one player's phone can do to the GM's screen, by sending all that it can on sixty connections."""

import multiprocessing
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from benchmarks.harness import Figure, duration, long_campaign, seconds
from benchmarks.table import Browser, serving
from scarbook import Campaign

CONNECTIONS = 60


def keep_asking(link, path, fields):
    phone = Browser(link)
    while True:
        with suppress(AssertionError):
            phone.fetch(path, fields)


def crowd(link, path, fields):
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        for _ in range(CONNECTIONS):
            threads.submit(keep_asking, link, path, fields)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        file = shutil.copy(long_campaign(200), Path(folder, "crowded.scarbook"))
        with Campaign.open(file) as campaign:
            player = campaign.character("Knight").id
            home = f"/play/{campaign.keys.key_for(player)}"
        with serving(file) as (_, link):
            gm = Browser(link)

            def screen():
                return seconds(lambda: gm.fetch("/"), 41, before=lambda: time.sleep(0.03))

            for doing, path, fields in (
                ("loading their page", home, None),
                ("asking after a request", f"{home}/fate", {"request": "lost"}),
                ("loading a script", "/static/forms.js", None),
            ):
                quiet = screen()
                phone = multiprocessing.Process(target=crowd, args=(link.partition("/gm/")[0] + home, path, fields))
                phone.start()
                time.sleep(1.5)
                crowded = screen()
                phone.kill()
                phone.join()
                against = f"{duration(quiet)} with none: {crowded / quiet:.1f}×"
                work = f"the Fight screen, with {CONNECTIONS} connections {doing}"
                yield Figure(work, duration(crowded), against, "at most 2×", crowded <= 2 * quiet)
