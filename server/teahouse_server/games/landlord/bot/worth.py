"""What a bot plays for."""

from teahouse_server.games.landlord.search.course import Course
from teahouse_server.games.landlord.search.variant import Variant

_POINTS_SHARE = 0.15
_MOST_POINTS = 8


def worth(variant: Variant, course: Course, landlord_won: bool) -> float:
    """To the landlord: mostly the win or the loss, and partly its points. A plain win is 1."""
    points = max(-_MOST_POINTS, min(_MOST_POINTS, variant.points(course, landlord_won)))
    return (1 - _POINTS_SHARE) * (1 if landlord_won else -1) + _POINTS_SHARE * points
