"""Short ways to set up a virtual network and to ask what happened in it."""

from daemon.config import settings_from
from daemon.core.model.events import JoinRefused, MatchFound
from daemon.core.model.storage import ReadStats
from daemon.lab.network import Network

KITS = {"sumo": {"name": "Sumo"}, "boxing": {"name": "Boxing"}}
RESULT_IS_KEPT = (
    "Your match is over, and its result is kept. You will be told it as soon as it can be saved."
)
NO_REMATCH_WAIT = {"anti-boost": {"recent-opponent-seconds": 0}}


def config(kits=KITS, **sections):
    return settings_from({"kits": kits, **sections})


def network(kits=KITS, **sections):
    return Network(config(kits, **sections))


def queue(kit, *players):
    for player in players:
        player.type(f"/queue {kit}")


def fight(net, kit, *players):
    """Queues them and waits for the start."""
    queue(kit, *players)
    net.advance(3)
    assert all(player.fight for player in players)
    for player in players:
        player.read_chat()
    return players[0].fight


def party(leader, *members):
    for member in members:
        leader.type(f"/party invite {member.name}")
        member.type(f"/party accept {leader.name}")


def kits_of(net, player):
    return list(net.core.players.by_id[player.id].tickets)


def matches(net):
    return [{each.name for each in found.match.participants} for found in net.events_of(MatchFound)]


def refusals(net):
    return [event.reason for event in net.events_of(JoinRefused)]


def ratings(net, player, season=1):
    """As stored, by kit."""
    rows = net.store.query(ReadStats(player.id, season))
    return {row.kit: row.rating for row in rows if row.kit and row.rating is not None}


def coins(net, player):
    return net.core.players.by_id[player.id].profile.coins


def said(player):
    return "\n".join(player.read_chat())
