import re
from pathlib import Path

import pytest

import daemon.core
from daemon.config import plain, settings_from
from daemon.core import reports
from daemon.core.model.events import Alert
from daemon.lab.network import Network
from plugin_protocol import messages as wire
from tests.core.networks import fight, kits_of, network, queue


def lore(player, name):
    item = next(item for item in player.menu.items if plain(item.name) == name)
    return [plain(line) for line in item.lore]


def test_the_menu_joins_leaves_and_stays_current():
    net = network()
    ann, bob, cid = net.join("Ann"), net.join("Bob"), net.join("Cid")
    ann.use_hotbar()
    ann.click("Duels")
    ann.click("Boxing")
    ann.click("Sumo")
    ann.click("Sumo")
    assert kits_of(net, ann) == ["boxing"]
    fight(net, "sumo", bob, cid)
    counts = ["Waiting: 0", "Fighting: 2", "Your rank: Gold I (1000)"]
    assert lore(ann, "Sumo") == [*counts, "Estimated wait: 1s", "Click to join"]
    assert lore(ann, "Boxing")[-1] == "Click to leave"
    queue("boxing", net.join("Dee"))
    net.advance(1)
    assert ann.menu is None


def test_a_click_on_an_older_menu_does_nothing():
    net = network()
    ann = net.join("Ann")
    ann.type("/q")
    ann.click("Duels")
    old = ann.menu
    ann.type("/q")
    ann.click("Duels")
    ann.host.send(wire.MenuClick(player=ann.id, menu=old.menu, slot=old.items[0].slot))
    assert kits_of(net, ann) == []


def test_a_long_category_has_pages():
    net = network({f"kit{number}": {} for number in range(50)})
    ann = net.join("Ann")
    ann.type("/q")
    for name in ("Duels", "Next page", "kit49"):
        ann.click(name)
    assert kits_of(net, ann) == ["kit49"]


def test_each_viewer_gets_their_language_and_colours_and_a_name_stays_text():
    net = network({"sumo": {"name": "&#ff8800Sumo"}})
    modern, old = net.join("New"), net.join("Old", client_version=47)
    german = net.join("Uwe", locale="de_de")
    queue("sumo", net.join("&c<red>§k{kits}"))
    assert plain(modern.teaser) == plain(old.teaser) == "&c<red>k{kits} is waiting in ▲ Sumo"
    assert ("§x§f§f§8§8§0§0" in modern.teaser, "§x" in old.teaser) == (True, False)
    assert plain(german.teaser) != plain(old.teaser)


def test_the_teaser_costs_one_message_for_all_who_share_a_language():
    net = network()
    players = [net.join(f"P{number}") for number in range(20)]
    sent = []
    net.on_message.append(lambda _, message: sent.append(message))
    queue("sumo", players[0])
    assert sum(isinstance(message, wire.Teaser) for message in sent) == 1
    assert [bool(player.teaser) for player in players] == [False] + [True] * 19


def test_leaving_clears_the_bar_at_once():
    net = network()
    ann = net.join("Ann")
    queue("sumo", ann)
    net.advance(3700)
    assert "1:01:40" in ann.action_bar
    ann.type("/lq")
    assert ann.action_bar == ""


def test_the_owner_is_told_once_of_one_ip_a_missing_spawn_and_an_unhosted_kit():
    net = network()
    net.add_server("lobby", kits=["sumo"])
    net.add_server("bare", lobby_spawn=False, capacity=0)
    queue("sumo", *(net.join(name, ip="127.0.0.1") for name in ("Ann", "Bob")))
    net.advance(30)
    codes = ["one-ip", "no-lobby-spawn", "kit-not-hosted"]
    assert [alert.code for alert in net.events_of(Alert)] == codes
    assert [alert.code for alert in reports.status(net.core).alerts] == codes
    explanation = reports.explain(net.core, "ann")
    assert (explanation.address, explanation.queues[0].other) == ("127.0.0.1", "Bob")


@pytest.mark.parametrize(
    "rest",
    ["", "x", "-1", "0 0 0", "9" * 400, "§c{kit} <red>", "rotate ²", "show 7", "invite", "kick x"],
)
def test_any_command_with_any_arguments_is_answered(rest):
    net = Network(settings_from({}))
    nodes = list(net.core.settings.permissions)
    op = net.join("Op", permissions=nodes)
    names = [spec.name for spec in op.host.setup.commands]
    for name in [*names, "nonsense", "kq season", "kq lock", "kq unlock", "kq reload"]:
        op.close_menu()
        op.type(f"/{name} {rest}")
        assert op.read_chat() or op.menu, name


def test_every_lang_key_that_the_core_spells_out_exists():
    english = settings_from({}).lang.texts["en"]
    sections = "|".join({key.partition(".")[0] for key in english})
    for path in Path(daemon.core.__file__).parent.rglob("*.py"):
        source = path.read_text("utf-8")
        keys = set(re.findall(rf'"((?:{sections})\.[a-z.-]+)"', source))
        keys |= {
            f"refused.{key}" for key in re.findall(r'(?:Refusal\(|_about\(kit, )"(.+?)"', source)
        }
        keys |= {
            f"admin.{key}"
            for key in re.findall(r'caller\.(?:done[(,] ?|fail\("\w+", )"(.+?)"', source)
        }
        assert path.name == "settings.py" or keys <= set(english), path
