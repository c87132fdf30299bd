"""Changes to an honest result, after which its cards or dice no longer follow from its draw."""

TAMPERINGS = []
"""Each change, which takes a result and its game's view, with the scenes that it is made to."""


def tampering(*scenes):
    return lambda change: TAMPERINGS.append((change, scenes))


def _swap(some, others):
    place = next(place for place, card in enumerate(others) if card != some[0])
    some[0], others[place] = others[place], some[0]
    some.sort()
    others.sort()


def _move_kitty(view, source, target):
    """Seat 0 is the table."""
    for hand in view.hands:
        for card in view.kitty:
            if hand.seat == source:
                hand.cards.remove(card)
            elif hand.seat == target:
                hand.cards.append(card)
        hand.cards.sort()
        hand.count = len(hand.cards)


@tampering("doudizhu-landlord-escapes", "classic-second-deal", "bobing-void")
def other_bytes_changed(result, view):
    """Another player's bytes are not those that went into the draw."""
    result.game.participants[2].entropy = b"other bytes"


@tampering("doudizhu-landlord-escapes", "doudizhu-four-seats-void-at-the-yield", "classic-second-deal")
def cards_swapped(result, view):
    """The last two seats have exchanged a card."""
    _swap(view.hands[-2].cards, view.hands[-1].cards)


@tampering("doudizhu-landlord-escapes", "classic-second-deal")
def played_card_changed(result, view):
    """One card of the first play has changed its suit."""
    cards = next(action.played.cards for action in view.history if action.HasField("played"))
    cards[0] ^= 1


@tampering("doudizhu-escape-at-the-grab", "classic-escape-at-the-bid")
def kitty_changed(result, view):
    """Nobody took the kitty, and one of its cards is wrong."""
    view.kitty[0] ^= 1
    view.kitty.sort()


@tampering("doudizhu-landlord-escapes")
def marked_card_changed(result, view):
    """The marked card is another of the same seat's."""
    view.marked_card = next(
        card for card in view.hands[view.marked_seat - 1].cards if card != view.marked_card
    )


@tampering("doudizhu-escape-at-the-grab")
def marked_seat_changed(result, view):
    """The marked seat is not the one that drew the marked card."""
    view.marked_seat = view.marked_seat % 3 + 1


@tampering("doudizhu-escape-at-the-grab")
def kitty_taken(result, view):
    """The marked seat holds the kitty, though the deal never reached the yield question."""
    _move_kitty(view, 0, view.marked_seat)


@tampering("doudizhu-escape-at-the-yield")
def kitty_withheld(result, view):
    """The deal reached the yield question, yet the marked seat does not hold the kitty."""
    _move_kitty(view, view.marked_seat, 0)


@tampering("classic-second-deal")
def passes_removed(result, view):
    """The second deal was played, though the history shows no three passes to end the first."""
    del view.history[:3]


@tampering("classic-nine-passes")
def landlord_changed(result, view):
    """The landlord, who holds the kitty, is not the seat that the bids chose."""
    before, view.landlord = view.landlord, view.landlord % 3 + 1
    _move_kitty(view, before, view.landlord)


@tampering("classic-escape-at-the-bid")
def bidder_changed(result, view):
    """The first bid was not made by the first bidder."""
    view.history[0].seat = view.first_bidder % 3 + 1


@tampering("bobing-void", "bobing-comings-and-goings")
def die_changed(result, view):
    """One die of the last roll is wrong."""
    dice = [deed.rolled.dice for deed in view.history if deed.HasField("rolled")][-1]
    dice[-1] = dice[-1] % 6 + 1


@tampering("bobing-void")
def roll_removed(result, view):
    """A seat's first roll is missing, so its second stands in that place."""
    del view.history[0]


@tampering("bobing-void")
def opening_dice_changed(result, view):
    """One of the opening dice is wrong, though their sum chooses the same seat."""
    view.opening_dice[0] = (view.opening_dice[0] + 2) % 6 + 1


@tampering("bobing-void")
def first_seat_changed(result, view):
    """The first seat is not the one that the opening dice chose."""
    view.first_seat = view.first_seat % 3 + 1


@tampering("doudizhu-scripted", "bobing-scripted")
def not_marked(result, view):
    """The server fixed the cards or dice, and does not say so."""
    result.game.scripted = False


@tampering("tournament-passed-out", "tournament-later-deal")
def other_table_changed(result, view):
    """The other table's digest is not the one that went into the draw."""
    result.game.duplicate.table_digests[1] = bytes(32)


@tampering("tournament-passed-out")
def digest_left_out(result, view):
    """This table's digest is not that of its players' bytes, so they had no part in the draw."""
    result.game.participants[2].entropy = b"other bytes"


@tampering("classic-escape-at-the-bid")
def called_one_deal(result, view):
    """The view says that the cards are never dealt again, in a game that is no tournament's."""
    view.one_deal = True
