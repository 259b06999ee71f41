"""What follows from every declared action in the game."""

import pytest

from daemon.core.features.catalog import ACTIONS
from daemon.core.features.challenge import actions as challenge
from daemon.core.model.arguments import build, read_line
from daemon.store.reads import ReadAudit
from plugin_protocol.messages import MAX_MATCH_PLAYERS
from tests.core.networks import network, said

TYPED = [action for action in ACTIONS if action.declared.under is not None]
NODES = {action.declared.node for action in TYPED} | {"kitqueue.admin.refund"}
REFUSAL = "permission"


def line_of(action):
    declared = action.declared
    return f"/{declared.under} {declared.name} {declared.example}".replace("/ ", "/")


@pytest.mark.parametrize("action", ACTIONS)
def test_its_example_is_a_valid_command(action):
    invented = {name: "k"} if (name := action.declared.invented) else {}
    assert isinstance(build(action, invented | read_line(action, action.declared.example)), action)


@pytest.mark.parametrize("action", TYPED)
def test_it_needs_its_own_permission_and_no_other_will_do(action):
    needed = {action.declared.node, *action.declared.option_permissions.values()}
    with network() as net:
        net.add_player("Mod", permissions=sorted(needed))
        lacking = [
            net.add_player(f"No{n}", permissions=sorted(NODES - {it}))
            for n, it in enumerate(needed)
        ]
        for name in ("Steve", *(player.name for player in lacking)):
            net.join(name).type(line_of(action))
            assert REFUSAL in said(net.players[name]), name
        assert net.store.query(ReadAudit(0, 9)) == ()

        net.join("Mod").type(line_of(action))
        answer = said(net.players["Mod"])
        assert REFUSAL not in answer
        assert "Usage" not in answer


def test_help_and_completion_offer_only_what_is_allowed():
    with network() as net:
        net.add_player("Mod", permissions=["kitqueue.help", "kitqueue.admin.reward.list"])
        net.add_player("Op", permissions=["kitqueue.help", *NODES])
        mod, op = net.join("Mod"), net.join("Op")
        assert net.complete(mod, "/kitqueue ") == ["reward"]
        assert net.complete(mod, "/kitqueue reward ") == ["list"]
        assert net.complete(op, "/kitqueue ban M") == ["Mod"]
        assert "7d" in net.complete(op, "/kitqueue refund Mod ")
        op.type("/kitqueue")
        listed = said(op)
        for action in (it for it in TYPED if it.declared.under):
            assert f"/kitqueue {action.declared.path[0]} - " in listed


def test_an_ordered_match_may_be_as_large_as_the_wire_allows():
    assert challenge.MOST_PLAYERS == MAX_MATCH_PLAYERS
