"""Checksums for cached bytes, in which a changed byte would be read as another number."""

import zlib


def sealed(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4) + content


def unsealed(entry: bytes) -> bytes:
    """The content that was sealed; empty if a byte of `entry` has changed."""
    content = entry[4:]
    return content if entry == sealed(content) else b""
