"""A player's place in the log. It stands for an entry's number, which would let them count the secret entries."""

from hashlib import blake2b
from hmac import compare_digest

from scarbook.errors import Stale

_HALF = 8


class Bookmarks:
    """A bookmark is a signature of the number, and then the number under a mask that is made from that signature."""

    def __init__(self, secret: str) -> None:
        self._secret = blake2b(secret.encode()).digest()

    def at(self, number: int) -> str:
        signature = self._hashed(b"sign", number.to_bytes(_HALF))
        return (signature + (number ^ self._mask(signature)).to_bytes(_HALF)).hex()

    def number(self, bookmark: str) -> int:
        try:
            raw = bytes.fromhex(bookmark)
        except ValueError:
            raw = b""
        number = int.from_bytes(raw[_HALF : 2 * _HALF]) ^ self._mask(raw[:_HALF])
        if not compare_digest(raw, bytes.fromhex(self.at(number))):
            raise Stale("That place in the log is not known any more: start again from the newest.")
        return number

    def _mask(self, signature: bytes) -> int:
        return int.from_bytes(self._hashed(b"mask", signature))

    def _hashed(self, purpose: bytes, data: bytes) -> bytes:
        return blake2b(data, digest_size=_HALF, key=self._secret, person=purpose).digest()
