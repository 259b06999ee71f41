import re
from pathlib import Path

import jsonschema
import openapi_spec_validator

from daemon.web.server import Console

MANUAL = Path(__file__).parents[2] / "docs/http-api.md"


async def document(site):
    status, body = await site.call("GET", "/openapi.json", role=None)
    assert status == 200
    return body


def operations(openapi):
    return {(verb.upper(), path) for path, verbs in openapi["paths"].items() for verb in verbs}


async def test_it_is_valid_and_describes_all_that_the_router_serves_but_pages(site):
    openapi = await document(site)
    openapi_spec_validator.validate(openapi)

    console = Console(site.daemon)
    routed = {(route.method, route.resource.canonical) for route in console.app.router.routes()}
    await console.webhooks.close(0)
    pages = re.compile(r"/|/leaderboard/?|/static/.+")
    served = {(verb, path) for verb, path in routed if verb != "HEAD" and not pages.fullmatch(path)}
    assert operations(openapi) == served


async def test_the_manual_lists_every_route(site):
    listed = re.findall(r"^\| `(GET|POST) (\S+)`", MANUAL.read_text(encoding="utf-8"), re.M)
    assert set(listed) == operations(await document(site))


async def test_every_real_answer_fits_its_schema(site):
    site.configure({"http": {"public-leaderboard": True}})
    await site.post("reload")
    await site.lobby.join("Ann", "Bob")
    match = await site.lobby.play("Ann", "Bob")
    await site.post("players/Ann/deposit", amount=1, key="k")
    await site.lobby.type("/queue sumo", "Ann")
    values = {"player": "Ann", "kit": "sumo", "season": 1, "match": match, "state": "closed"}
    values["action"] = "void"
    await site.post("tournament/host", kit="sumo")
    values |= {"tournament": "latest", "search": "A"}

    openapi = await document(site)
    for path in (path for verb, path in operations(openapi) if verb == "GET"):
        operation = openapi["paths"][path]["get"]
        query = [each["name"] for each in operation["parameters"] if each["in"] == "query"]
        params = {name: values[name] for name in query if name in values}
        if path.endswith("granted-rewards"):
            params["state"] = "paid"
        status, body = await site.call("GET", path.format(**values), params=params)
        assert status == 200, (path, body)
        (content,) = operation["responses"]["200"]["content"].values()
        jsonschema.validate(body, content["schema"] | {"components": openapi["components"]})
