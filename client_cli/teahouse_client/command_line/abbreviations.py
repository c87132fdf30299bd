"""argparse takes any unique prefix of a flag. These were unique in a release, and scripts may use them."""

from collections.abc import Sequence

_RELEASED = {
    "play": {"--no": "--no-seat", "--no-": "--no-seat", "--w": "--watch", "--t": "--trace"},
    "load": {"--c": "--ca", "--sea": "--seats", "--max-p9": "--max-p99-ms", "--max-p99": "--max-p99-ms"},
}


def spelled_out(words: Sequence[str]) -> list[str]:
    """`words` begin with the subcommand."""
    flags = _RELEASED.get(words[0], {}) if words else {}
    parts = (word.partition("=") for word in words)
    return [flags.get(name, name) + sign + value for name, sign, value in parts]
