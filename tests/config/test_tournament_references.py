import pytest

KITS = "queue-types: {ranked: {}}\nkits: {sumo: {types: [ranked]}}\n"


def scheduled(keys):
    return KITS + "tournament: {schedule: [{at: '2030-01-01 18:00', " + keys + "}]}"


@pytest.mark.parametrize("kit", ["sumo", "Sumo", "'sumo:ranked'"])
def test_a_scheduled_tournament_names_a_kit_or_one_of_its_queues(load, kit):
    assert len(load(scheduled(f"kit: {kit}")).config.tournament.schedule) == 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (scheduled("kit: ranked"), "no kit called ranked"),
        (scheduled("kit: sumo, rewards: [{places: 1}]"), "gives nothing"),
        (KITS + "tournament: {rewards: [{places: 1}]}", "gives nothing"),
    ],
)
def test_a_tournaments_kit_and_rewards_are_checked(problems, text, said):
    (problem,) = problems(text)
    assert (problem.line, said in problem.message) == (3, True)
