"""The fifteen titles, which follow a player's points."""

_COMMONER = "庶民"
_MINIMUM_POINTS = {
    "皇帝": 8000,
    "王爷": 6700,
    "宰相": 5500,
    "一品大学士": 4500,
    "二品巡抚": 3700,
    "三品按察使": 2900,
    "四品知府": 2200,
    "五品知州": 1600,
    "六品通判": 1100,
    "七品知县": 700,
    "八品县丞": 400,
    "九品芝麻官": 200,
    "举人": 100,
    "秀才": 0,
}


def title(points: int) -> str:
    return next((name for name, minimum in _MINIMUM_POINTS.items() if points >= minimum), _COMMONER)


def next_title(points: int) -> tuple[str, int]:
    """With the points that are lacking for it. After the highest title, nothing and 0."""
    above = (
        (name, minimum - points) for name, minimum in reversed(_MINIMUM_POINTS.items()) if minimum > points
    )
    return next(above, ("", 0))
