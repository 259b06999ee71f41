"""Every command and config example in the guides works, in the order in which a page gives them."""

import json
from pathlib import Path

import pytest

from daemon.lab.network.player import player_id
from tests.cli.admin.conftest import kitqueue  # noqa: F401
from tests.guide.examples import Example, UnknownExampleError, examples_in
from tests.guide.owner import ROOT, Owner

PAGES = [*sorted((ROOT / "docs/guide").glob("*.md")), ROOT / "docs/moderating.md"]


@pytest.fixture
async def owner(tmp_path, monkeypatch, kitqueue):  # noqa: F811
    owner = Owner(tmp_path, kitqueue)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KITQUEUE_CONFIG", str(owner.site.config_file))
    monkeypatch.setenv("KITQUEUE_NEEDS_YES", "1")  # The plugin's `kqdaemon` sets both.
    await owner.start()
    yield owner
    await owner.stop()
    print(*owner.transcript, sep="\n")


async def old_plugin(_):
    ratings = {"Pot": 1500, "Sumo": 1450, "Soup": 1600}
    user = {"uuid": player_id("Vic"), "name": "Vic", "wins": 3, "losses": 1, "rating": ratings}
    file = Path("plugins/Duels/users", f"{user['uuid']}.json")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(user), encoding="utf-8")  # noqa: ASYNC240


async def cheated_match(owner):
    return await owner.lobby.play("Hax", "Vic", kit="sumo ranked")


async def open_match(owner):
    return (await owner.lobby.fight("Hax", "Vic", kit="sumo ranked")).match


async def entrants(owner):
    await owner.lobby.type("/tournament join", "Bob", "Hax", "Vic")


async def first_round(owner):
    await owner.lobby.started.get()


async def unpaid_reward(owner):
    prize = {"places": 1, "message": "Well done!"}
    owner.site.configure({"season": {"placement-matches": 1, "rewards": [prize]}})
    await owner.lobby.quit("Bob")
    for line in ("reload", "set-rating Bob sumo 1500 --yes", "season rotate --yes --wait"):
        await owner.follow(Example("terminal", f"kqdaemon {line}"))
    return (await owner.kitqueue("reward", "list", "--json")).json["items"][0]["id"]


NEEDS = {
    "kqdaemon import": old_plugin,
    "kqdaemon ban": cheated_match,
    "/kitqueue ban Hax 30d": cheated_match,
    "/kitqueue match ID": cheated_match,
    "/kitqueue void ID": cheated_match,
    "/kitqueue resolve ID": open_match,
    "/kitqueue reward cancel ID": unpaid_reward,
    "/tournament start": entrants,
    "/tournament advance": first_round,
}
"""What must have happened before a command makes sense. Each gives the ID, if one is needed."""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
async def test_a_reader_can_follow_the_page(page, owner):
    examples = list(examples_in(page.read_text(encoding="utf-8")))
    assert examples
    for kind, text in examples:
        for start, prepare in NEEDS.items():
            if text.startswith(start):
                text = text.replace(" ID", f" {await prepare(owner)}")
        await owner.follow(Example(kind, text))


async def test_an_example_that_does_not_work_is_found(owner):
    wrong = [
        "`kqdaemon backup --nightly`",
        "`kqdaemon stats Nobody`",
        "`/queue summo`",
        "`/kitqueue season rotate 1 --dry-run`",
        "`/kqsetup no-lobby`",
        "`kitqueue.admin.bann`",
        "```yaml\n# plugins/kitqueue/daemon/config.yml\nseason: {kep: 1}\n```",
        "```yaml\n# plugins/kitqueue/config.yml\npractice: {kit: []}\n```",
        "```yaml\n# plugins/kitqueue/config.yml\nmax-matches: none\n```",
        f"```markdown\n{'long ' * 401}\n```",
    ]
    for page in wrong:
        [example] = examples_in(page)
        with pytest.raises(AssertionError):
            await owner.follow(example)


@pytest.mark.parametrize("page", ["```sh\nls\n```", "    ls", "```yaml\nseason: {keep: 1}\n```"])
def test_a_block_that_cannot_be_tried_is_refused(page):
    with pytest.raises(UnknownExampleError):
        list(examples_in(page))
