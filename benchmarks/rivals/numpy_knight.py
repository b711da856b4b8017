"""A NumPy simulation of the knight alone: small integers, tables for the bands, and batches that fit the cache."""

import numpy as np

from benchmarks.rivals.by_hand import BAND_VIGOR

BATCH = 1 << 16
# By location, from the face to the foot.
PIECE = np.array([0, 0, 0, 1, 1, 3, 2, 2, 3, 3])
PROTECTION = np.array([4, 4, 4, 4, 4, 3, 3, 3, 3, 3], np.int8)
STAMINA = np.array([0, 0, 1, 1, 0, 0, 0, 0, 0, 0], bool)
TRUNK = np.array([0, 0, 0, 1, 1, 1, 0, 0, 0, 0], bool)
# By final severity. Blunt costs 1 more even when absorbed, and Catastrophic fells.
LOST = np.array([*(vigor + 1 for vigor in BAND_VIGOR[:12]), 30], np.int16)
WEAR = np.array([0] * 7 + [1] * 3 + [3] * 3, np.int8)


def endure(rounds, trials, seed):
    random = np.random.default_rng(seed)
    down = np.zeros(rounds, np.int64)
    for done in range(0, trials, BATCH):
        size = min(BATCH, trials - done)
        vigor, bleeding = np.full(size, 30, np.int16), np.zeros(size, np.int8)
        durability, firsts = np.tile(np.array([8, 8, 6, 6], np.int8), size), np.arange(size) * 4
        for number in range(rounds):
            location = random.integers(0, 10, size)
            slot = firsts + PIECE[location]
            left = durability[slot]
            raw = random.integers(2, 14, size, np.int8)
            severity = np.clip(raw - PROTECTION[location] * (left > 0), 0, 12)
            durability[slot] = left - WEAR.take(severity)
            bleeding += (severity >= 10) & TRUNK[location] & (bleeding < 3)
            vigor -= LOST.take(severity) + ((severity >= 7) & STAMINA[location]) + bleeding
            down[number] += np.count_nonzero(vigor <= 0)
    return (down / trials).tolist()
