"""Rewrites the conformance kit: python -m tests.conformance"""

import logging

from tests.conformance.kit import FOLDER, generate

logging.disable()  # one scene breaks a game on purpose
for name, text in generate().items():
    print(f"{FOLDER / name}: {(FOLDER / name).write_bytes(text.encode()):,} bytes")
