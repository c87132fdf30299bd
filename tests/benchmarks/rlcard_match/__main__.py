"""Plays the classic bot against RLCard's rule agent, through `teahouse arena`, which takes any other flags.

The first run installs RLCard in an environment of its own.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

REQUIREMENT = "rlcard==1.2.0"
HERE = Path(__file__).resolve().parent


def install(environment):
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", REQUIREMENT], check=True, stdout=sys.stderr)
    return python


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--environment", type=Path, default=HERE.parents[2] / ".rlcard_cache", metavar="DIR")
    parser.add_argument("--player", default="normal")
    args, flags = parser.parse_known_args()
    agent = [str(install(args.environment)), str(HERE / "agent.py")]
    subprocess.run([*agent, "--check"], check=True)
    arena = [sys.executable, "-m", "teahouse_command", "arena", "classic", "--player", args.player]
    sys.exit(subprocess.run([*arena, "--against", f"exec:{shlex.join(agent)}", *flags]).returncode)


if __name__ == "__main__":
    main()
