from tests.web.site import Site


async def test_reordered_types_keep_their_names_on_the_leaderboards(tmp_path):
    site = Site(tmp_path)
    types = {"ranked": {"name": "Ranked"}, "premium": {"name": "Premium"}}
    site.configure({"queue-types": types, "kits": {"sumo": {"types": ["ranked", "premium"]}}})

    async def board():
        found = await site.get("leaderboard", kit="sumo")
        return [kit["name"] for kit in found["kits"] if kit["id"] == "sumo"], found["total"]

    async with site.leading():
        await site.lobby.join("Ann", "Bob")
        await site.lobby.play("Ann", "Bob", kit="sumo ranked")
        site.configure({"kits": {"sumo": {"types": ["premium", "ranked"]}}})
        await site.post("reload")
        assert await board() == (["sumo (Ranked)"], 2)
    async with site.leading():
        assert await board() == (["sumo (Ranked)"], 2)
