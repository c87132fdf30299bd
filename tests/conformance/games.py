"""games.json: finished games. A verdict follows from how its case was made; no verifier is asked."""

from teahouse_protocol import pb
from tests.conformance import scenes as play
from tests.conformance.recording import Scene
from tests.conformance.tampering import TAMPERINGS

NO_DRAW_TO_CHECK = {"doudizhu-server-fault", "doudizhu-scripted", "bobing-scripted"}
ROOMS = {"doudizhu": "doudizhu-3", "classic": "classic", "bobing": "bobing-1"}


def game_cases(scenes):
    for name, scene in scenes.items():
        if scene.spectator.events("result") and scene.result.seed:
            verdict = "unverifiable" if name in NO_DRAW_TO_CHECK else "fair"
            yield _case(name, play.SCENES[name].__doc__, scene, verdict)
    scene = scenes["doudizhu-landlord-escapes"]
    about = "A spectator saw the hash, and added no bytes."
    yield _case("doudizhu-watched", about, scene, "fair", before=scene.spectator.before, entropy=b"")
    for game, room in ROOMS.items():
        yield from _broken_commitments(game, room)
    yield from _chosen_first_seats(scenes)
    for tamper, names in TAMPERINGS:
        for name in names:
            result = scenes[name].result
            tamper(result, getattr(result.view, scenes[name].game))
            assert result != scenes[name].result
            name_of_case = f"{name}-but-{tamper.__name__.replace('_', '-')}"
            yield _case(name_of_case, tamper.__doc__, scenes[name], "wrong_draw", result=result)


def _case(name, about, scene, verdict, **changed):
    seen = {"before": scene.viewer.before, "entropy": scene.viewer.entropy, "result": scene.result}
    return {"name": name, "about": about, "game": scene.game, **seen, **changed, "verdict": verdict}


def _short_game(room, seed=10, after=None):
    return Scene(room, seed=seed).start(after=after).play(4).administer(void_game=True).ended(pb.ENDING_VOID)


def _broken_commitments(game, room):
    scene, other = _short_game(room), _short_game(room, seed=11)
    other_seed, other_hash = scene.result, scene.result
    other_seed.seed, other_hash.game.seed_hash = other.result.seed, other.result.game.seed_hash
    about = "The revealed seed is not the one that was hashed."
    yield _case(f"{game}-other-seed", about, scene, "wrong_seed", result=other_seed)
    about = "The result states a hash that is not its seed's."
    yield _case(f"{game}-other-hash", about, scene, "wrong_seed", result=other_hash)
    about = "The result agrees with itself, but you were shown another hash beforehand."
    yield _case(f"{game}-other-hash-seen", about, scene, "wrong_seed", before=other.viewer.before)
    about = "The result agrees with itself, but the bytes at your seat are not those that you sent."
    yield _case(f"{game}-own-bytes-replaced", about, scene, "wrong_entropy", entropy=other.viewer.entropy)
    about = "The result agrees with itself, but your bytes were left out."
    seen = {"before": scene.players[1].before, "entropy": scene.viewer.entropy}  # seat 2 sent none
    yield _case(f"{game}-own-bytes-dropped", about, scene, "wrong_entropy", **seen)


def _chosen_first_seats(scenes):
    """The server really plays these, from the seat after the right one."""
    for game, later in (("doudizhu", play.doudizhu_later_deal), ("classic", play.classic_later_game)):
        drawn = play.first_seat(_short_game(ROOMS[game]).result)
        about = "The table's first game begins at another seat than the one drawn; all else follows."
        yield _case(
            f"{game}-first-seat-not-drawn", about, _short_game(ROOMS[game], after=drawn), "wrong_draw"
        )
        about = "A later game passes over the seat whose turn it is to begin; all else follows."
        yield _case(f"{game}-first-seat-out-of-turn", about, later(cheat=True), "wrong_draw")
    drawn = play.first_seat(scenes["doudizhu-after-a-server-fault"].result)
    about = "After a deal that left no view, the first drawer is not the one drawn; all else follows."
    scene = play.doudizhu_after_a_server_fault(after=drawn)
    yield _case("doudizhu-first-seat-not-drawn-after-a-fault", about, scene, "wrong_draw")
