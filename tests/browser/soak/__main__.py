"""Real browsers tap at random while they are frozen, cut off and reloaded, and the server is restarted."""

import argparse
import secrets
import sys
import tempfile
from pathlib import Path

from tests.browser.soak.party_soak import PartySoak
from tests.browser.soak.soak import Complaint, Soak
from tests.browser.soak.tournament_soak import TournamentSoak
from tests.support.browser.phone import chromium

parser = argparse.ArgumentParser(prog="python -m tests.browser.soak", description=__doc__)
parser.add_argument("--seconds", type=float, default=90)
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
parser.add_argument("--phones", type=int, default=4, choices=range(1, 10))
parser.add_argument("--party", action="store_true", help="one phone organises a party, and the rest attend")
parser.add_argument(
    "--tournament", action="store_true", help="the phones play a tournament, which one directs"
)
args = parser.parse_args()
print(f"Seed {args.seed}", flush=True)
with chromium() as browser:
    soak = (PartySoak if args.party else TournamentSoak if args.tournament else Soak)(
        browser, Path(tempfile.mkdtemp(prefix="teahouse-soak-")), args.seed, args.phones
    )
    try:
        soak.run(args.seconds)
    except Complaint as complaint:
        sys.exit(str(complaint))
    finally:
        print(", ".join(f"{name}: {count:,}" for name, count in sorted(soak.figures.items())))
print("No complaint")
