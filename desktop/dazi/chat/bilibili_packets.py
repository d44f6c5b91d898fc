"""The framing of Bilibili's live socket."""

import struct
import zlib
from collections.abc import Iterator

from dazi.chat.live import Dropped
from dazi.chat.web import LARGEST_ANSWER

HEARTBEAT, HEARTBEAT_REPLY, EVENT, AUTH, AUTH_REPLY = 2, 3, 5, 7, 8
_HEADER = struct.Struct(">IHHII")  # length, header's length, version, operation, sequence
_ZLIB = 2


def packet(operation: int, body: bytes = b"") -> bytes:
    return _HEADER.pack(_HEADER.size + len(body), _HEADER.size, 1, operation, 1) + body


def packets_in(frame: bytes, may_be_packed: bool = True) -> Iterator[tuple[int, bytes]]:
    """Each one's operation and body."""
    at = 0
    while at + _HEADER.size <= len(frame):
        length, header_length, version, operation, _ = _HEADER.unpack_from(frame, at)
        if not _HEADER.size <= header_length <= length <= len(frame) - at:
            raise Dropped("the server sent a damaged packet")
        body, at = frame[at + header_length : at + length], at + length
        if operation == EVENT and version == _ZLIB and may_be_packed:
            yield from packets_in(_unpacked(body), may_be_packed=False)
        else:
            yield operation, body
        if operation == HEARTBEAT_REPLY:  # What follows it is an echo, and no packet.
            return


def _unpacked(body: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        frame = unpacker.decompress(body, LARGEST_ANSWER)
    except zlib.error:
        frame = b""
    if not unpacker.eof:
        raise Dropped("the server sent a damaged packet")
    return frame
