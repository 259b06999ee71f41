from daemon.config import settings_from
from daemon.lab.simulation.learning import Course, learn

TYPES = {"unranked": {"rated": False}, "ranked": {}}


def course(kits, cheats=False, **sections):
    queues = settings_from({"kits": kits, **sections}).config.kits.values()
    return Course(tuple(queues), 2, 150, 6000, 0.0, cheats, seed=1)


def test_skill_makes_fewer_lopsided_matches_and_the_ladder_still_sorts():
    plan = course({"a": {}, "b": {}, "c": {}, "teams": {"players": 4, "team-size": 2}})
    by_rating, by_skill = learn(plan, "rating"), learn(plan, "skill")
    assert by_skill.lopsided < 0.7 * by_rating.lopsided
    assert by_skill.ladder > by_rating.ladder - 0.02 > 0.5
    assert by_skill == learn(plan, "skill")


def test_throwing_unranked_matches_gains_no_rating():
    plan = course({"a": {"types": list(TYPES)}}, cheats=True, **{"queue-types": TYPES})
    assert learn(plan, "skill").gains["thrower"] < 5
