"""Picking cards on a page, and checking that they fit it."""

from tests.support.browser.phone import DESKTOP, LARGE, SIDEWAYS, SMALL, SMALLEST

LETTERS = "3456789TJQKA2SX"
_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
MISFITS = """() => {
  const problems = [];
  const boxes = [...document.querySelectorAll(
    '.plate, .laid > *, .notice, .counter, .kitty, .open-hand [role=img], .controls .button, .rank'
  )].map((element) => [element.className, element.getBoundingClientRect()]);
  boxes.forEach(([name, a], place) => {
    if (a.left < -0.5 || a.right > innerWidth + 0.5 || a.bottom > innerHeight + 0.5)
      problems.push(`${name} is clipped`);
    if (/^(rank|button)( |$)/.test(name) && Math.min(a.width, a.height) < 39.5)
      problems.push(`${name} is small`);
    for (const [other, b] of boxes.slice(place + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1) problems.push(`${name} overlaps ${other}`);
    }
  });
  for (const each of [document.documentElement, document.querySelector('.ddz-table')])
    if (each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth)
      problems.push('scrolls');
  return problems;
}"""


def ranks(letters):
    return [LETTERS.index(letter) + 3 for letter in letters]


def stack(player, letter):
    return player.page.locator(f'.rank[data-rank="{ranks(letter)[0]}"]')


def selects(player, letters):
    player.page.wait_for_function(
        """(wanted) => wanted.join() === [...document.querySelectorAll('.taken')]
             .map((card) => card.parentNode.dataset.rank).sort((a, b) => a - b).join()""",
        arg=sorted(ranks(letters)),
    )


def swipe(player, first, last):
    """One jump, as the fastest stroke is reported."""
    touch = player.context.new_cdp_session(player.page)
    for kind, letter in (("touchStart", first), ("touchMove", last)):
        box = stack(player, letter).bounding_box()
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def fits(player, name, sizes=(SMALLEST, SMALL, LARGE, SIDEWAYS, DESKTOP)):
    before, problems = player.page.viewport_size, {}
    player.page.emulate_media(reduced_motion="reduce")
    for width, height in sizes:
        player.page.set_viewport_size({"width": width, "height": height})
        player.page.wait_for_function("(width) => innerWidth === width", arg=width)
        player.page.evaluate(_TWO_FRAMES)  # in which the plays are fitted to their places
        player.photograph(f"{name}-{width}")
        if found := player.page.evaluate(MISFITS):
            problems[width] = found
    player.page.set_viewport_size(before)
    assert problems == {}, problems
