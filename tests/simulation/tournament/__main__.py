"""Whole tournaments with absences, late entries, an organiser's acts and crashes, under an auditor."""

from tests.simulation.evenings import main
from tests.simulation.tournament.evening import Evening

main("tournament", "--tournaments", __doc__, lambda seed, _: Evening(seed).run())
