"""Whole parties with random acts, races and crashes, under an auditor."""

from tests.simulation.evenings import main
from tests.simulation.party.evening import Evening

main("party", "--parties", __doc__, lambda seed, args: Evening(seed).run(args.rounds), rounds=200)
