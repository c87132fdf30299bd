"""What the critic is shown: every hand. It judges positions in training only, and is never shipped."""

from collections.abc import Sequence

import numpy as np

from teahouse_server.games.landlord.search.course import MOST_SEATS
from teahouse_server.games.landlord.weighing import inputs
from teahouse_server.games.landlord.weighing.batch import Batch, Floats, Plans, counts_array
from teahouse_server.games.landlord.weighing.counting import NO_PLAY, Counting, Hands, bodies_of
from teahouse_server.games.landlord.weighing.features import Outlook, stacked
from teahouse_training.deals import Deal


def critic_inputs(deals: Sequence[Deal], batch: Batch) -> Floats:
    """Hands come from the seat on turn, as in the batch."""
    packed, plans = [], []
    for deal, places in zip(deals, batch.places.tolist(), strict=True):
        hands = deal.hands + [0] * (MOST_SEATS - len(deal.hands))
        for place in places:
            packed.append(hands[place])
            plans.append(deal.planner.plan(hands[place] or hands[0], place == deal.course.void_place))
    count, seats = batch.places.shape
    cards = counts_array(packed)
    known = cards.reshape(count, seats, -1)
    bodies = bodies_of(batch.variant)
    counting = Counting(bodies, Hands(batch.sizes, known, 0 * batch.unseen, batch.passes, batch.is_void))
    seated = batch.sizes > 0
    opponents = (batch.is_landlord[:, :, None] != batch.is_landlord[:, None]) & seated[:, None]
    outlook = Outlook(counting, np.repeat(np.arange(count), seats), opponents.reshape(-1, seats).T)
    features = stacked(outlook.of_hands(cards, Plans(plans))[0]) * seated.reshape(-1, 1) / 2
    beats, goes_out = counting.of(np.arange(count), batch.to_beat)
    return inputs.side_by_side(
        inputs.of_table(batch),
        inputs.levels(known, bodies.copies),
        features.reshape(count, -1),
        beats.T,
        goes_out.T,
        counting.beats[:, :, NO_PLAY],
    )
