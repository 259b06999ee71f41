"""A part that knows only the lifecycle can start matches and learn what became of them."""

from daemon.core.features.challenge.requests import SaveDuelsOff
from daemon.core.match.request import MatchRequest, friendly_terms
from daemon.core.model.events import MatchClosed, MatchFound, MatchStarted
from daemon.store.reads import ReadProfile
from tests.core.networks import network


def test_a_new_part_starts_a_match_hears_it_end_and_commits_with_its_result():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    core, heard = net.core, []
    for kind in MatchFound, MatchStarted, MatchClosed, SaveDuelsOff:
        core.env.events.on(kind, lambda event: heard.append(type(event)))
    core.matches.add_extra_writes(
        lambda _, after: (SaveDuelsOff(ann.id, True),) if after.state == "finished" else ()
    )
    kit, sides = core.settings.kits["sumo"], [[core.players.get(it.id)] for it in (ann, bob)]
    core.lifecycle.forming.request(MatchRequest("trial", kit, sides, friendly_terms(kit), "lobby"))
    assert heard == []  # No listener runs in the middle of the work that caused its event.
    net.advance(4)
    net.win(ann)
    assert heard == [MatchFound, MatchStarted, SaveDuelsOff, MatchClosed]
    assert net.store.query(ReadProfile(ann.id)).refuses_duels
    assert net.events_of(MatchClosed)[0].match.origin == "trial"
