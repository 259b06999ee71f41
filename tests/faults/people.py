"""What players and admins do. They go by what they can see, and now and then by nothing at all."""

from functools import partial

from daemon.core import api
from daemon.core.model.records import Standing
from daemon.lab.network.player import FakePlayer
from plugin_protocol import messages as wire
from tests.faults.configs import EDITS, KITS

_STATES = ("available", "available", "pvp-zone", "editing-kit", "spectating", "claimed")
_STAFF = ["kitqueue.vip", "kitqueue.admin.lock", "kitqueue.admin.reload", "kitqueue.admin.season"]
_EVERYONE = ["kitqueue.queue", "kitqueue.party", "kitqueue.resume", "kitqueue.help"]
_EVERYONE += ["kitqueue.duel", "kitqueue.block"]
_OTHER_LINES = (
    *("/qq", "/qq", "/rq", "/rq", "/lq", "/queue why", "/queue decline", "/resume", "/coins"),
    *("/stats", "/history", "/lb", "/party list", "/party leave", "/party accept", "/kq unlock"),
    *(
        "/kq reload",
        "/kq season",
        "/party decline",
        "/q nonsense",
        "/q duel unranked",
        "/qq unranked",
    ),
)


def _habits(random, weights):
    """Each seed drops some habits and overdoes others, so that rare pairs of them meet."""
    return {habit: weight * random.choice((0, 1, 1, 3)) for habit, weight in weights.items()}


def _pick(random, habits):
    return random.choices(list(habits), list(habits.values()))[0]


class Crowd:
    def __init__(self, sim):
        self._sim, self._random = sim, sim.random
        self.players = [self._newcomer(number) for number in range(sim.random.randint(4, 10))]
        self.kits = sim.random.sample(list(KITS), sim.random.randint(1, 3))
        """This seed's favourites."""
        self._given_up = {}
        """Each name that is free again, with the id of the player who had it."""
        self._away = set()
        habits = {
            self._type_something: 4,
            self._use_menu: 2,
            self._make_party: 3,
            self._challenge: 3,
            self._announce_party: 0.5,
            self._change_state: 1.5,
            self._change_details: 1,
            self._ask_as_a_plugin: 0.5,
            self._wander: 1,
            FakePlayer.quit: 1,
        }
        self._habits = {self._queue: 5, **_habits(sim.random, habits)}

    def act(self):
        player = self._random.choice(self.players)
        if player.server is None:
            if player.id not in self._away:
                self.log_in(player)
        elif player.fight:
            self._fight(player)
        elif not player.action_bar and self._random.random() < 0.6:
            self._queue(player)
        else:
            self.fidget(player)

    def fidget(self, player):
        if player.server:
            _pick(self._random, self._habits)(player)

    def log_in(self, player):
        lobbies = [each for each in self._sim.servers.values() if each.status.lobby_spawn]
        self._random.choice(lobbies).arrive(player)

    def rename(self):
        """Someone logs out and takes another's old name, or a new one. They may not come back."""
        random, player = self._random, self._random.choice(self.players)
        if player.server:
            player.quit()
        free = [name for name, holder in self._given_up.items() if holder != player.id]
        self._given_up[player.name] = player.id
        if free:
            player.name = random.choice(free)
            del self._given_up[player.name]
        else:
            player.name = f"N{self._sim.tally['rename']}"
            if len(self._away) < 2 and random.random() < 0.5:
                self._away.add(player.id)

    def read_chat(self):
        """Most click on what they are offered: an invitation, a ready check or a resumption."""
        for player in self.players:
            offers = [line.command for line in player.chat if line.command]
            player.chat.clear()
            if offers and self._random.random() < 0.85:
                self._sim.clock.after(
                    self._random.random(), partial(self._type, player, offers[-1])
                )

    def _newcomer(self, number):
        random = self._random
        player = FakePlayer(
            f"P{number}",
            ip=f"10.0.0.{random.randint(1, 12)}",
            locale=random.choice(("en_us", "en_us", "de_de")),
            platform=random.choice(("pc", "pc", "pc", "mobile")),
            level=random.randint(0, 30),
            ping=random.randint(10, 90),
            pings={name: random.randint(10, 90) for name in self._sim.servers},
            permissions=None if number else [*_EVERYONE, *_STAFF],
        )
        past = {"duel": Standing(rating=random.uniform(700, 1300))} if number % 2 else {}
        self._sim.books.open_account(player, past, coins=random.choice((70, 130, 400)))
        return player

    def _type(self, player, line):
        if player.server:
            player.type(line)

    def _queue(self, player):
        queue_type = self._random.choice(("", "", "", "", "", " unranked", " ranked"))
        kit = self._random.choice(self.kits)
        player.type(f"/q {kit}{queue_type if kit in self._sim.edition.typed_kits else ''}")

    def _type_something(self, player):
        player.type(self._random.choice(_OTHER_LINES))

    def _use_menu(self, player):
        if player.menu is None:
            player.type("/queue")
        elif self._random.random() < 0.3:
            player.close_menu()
        else:
            player.click(self._random.choice(player.menu.items).slot)

    def _make_party(self, player):
        verb = self._random.choice(("invite", "invite", "invite", "kick"))
        player.type(f"/party {verb} {self._random.choice(self.players).name}")

    def _challenge(self, player):
        other, kit = self._random.choice(self.players).name, self._random.choice(self.kits)
        lines = [f"/duel {other} {kit}"] * 4 + [f"/party split {kit}", f"/party ffa {kit}"]
        lines += ["/rematch", "/rematch", "/duel decline", f"/block {other}", f"/unblock {other}"]
        player.type(self._random.choice(lines))

    def _announce_party(self, player):
        members = self._random.sample(self.players, self._random.randint(0, 2))
        player.host.send(wire.SetParty(leader=player.id, members=[each.id for each in members]))

    def _change_state(self, player):
        if not player.fight:
            player.set_state(self._random.choice(_STATES))
            self._sim.clock.after(self._random.uniform(0, 6), partial(self._come_back, player))

    def _come_back(self, player):
        if player.server and not player.fight and player.state != "available":
            player.set_state("available")

    def _change_details(self, player):
        random = self._random
        player.level, player.locale = random.randint(0, 30), random.choice(("en_us", "pt_br"))
        player.permissions = random.choice((_EVERYONE, [*_EVERYONE, *_STAFF]))
        details = {name: getattr(player, name) for name in ("level", "locale", "permissions")}
        player.host.send(wire.PlayerUpdate(player=player.id, **details))

    def _ask_as_a_plugin(self, player):
        random, server = self._random, player.host
        about = {"id": next(server.request_ids), "player": player.id}
        requests = (
            wire.MoveCoins(
                key=f"k{random.randint(1, 6)}", amount=random.choice((-60, 50)), **about
            ),
            wire.Complete(line=random.choice(("/party kick ", "/resume ", "/q ")), **about),
            wire.GetPlaceholders(**about),
        )
        server.send(*[random.choice(requests)] * random.randint(1, 2))

    def _wander(self, player):
        target = self._random.choice(list(self._sim.servers.values()))
        if target is not player.server and target.status.lobby_spawn:
            player.host.travel(player, target)

    def _fight(self, player):
        fight, server, luck = player.fight, player.host, self._random.random()
        side = fight.side_of(player.id)
        if luck < 0.3:
            fight.score[side] = min(fight.score[side] + 1, fight.order.rounds_to_win - 1)
            fight.health[player.id] = self._random.random()
            server.progress(fight)
        elif luck < 0.55:
            server.eliminate(fight, player.id)
        elif luck < 0.8:
            server.win(fight, player.id)
        elif luck < 0.85:
            server.finish(fight, [1] * len(fight.sides))
        else:
            server.interrupt(fight, self._random.choice((None, None, 0.75)))


class Admins:
    def __init__(self, sim):
        self._sim, self._random = sim, sim.random
        orders = {
            api.Lock: 1,
            api.RotateSeason: 0.4,
            api.Drain: 0.5,
            api.SetRating: 1,
            api.VoidMatch: 2,
            api.ResolveMatch: 2,
            api.Release: 2,
            api.Ban: 1,
            api.Refund: 2,
            api.UndoRefund: 1,
            api.Reset: 0.3,
            api.Erase: 2,
            api.Deposit: 2,
            api.StartMatch: 1,
            api.Reconfigure: 3,
        }
        self._habits = _habits(sim.random, orders) | {api.Refresh: 0.5}

    def act(self, match=None):
        """If they name a match, it is that one."""
        sim, random = self._sim, self._random
        kind, kit = _pick(random, self._habits), random.choice(sim.crowd.kits)
        if kind is api.Reconfigure:
            edit, is_reversed = random.choice(list(EDITS)), random.random() < 0.3
            sim.reload(sim.edition._replace(kit=kit, edit=edit, is_reversed=is_reversed))
            sim.clock.after(random.uniform(0, 8), lambda: sim.reload(sim.first_edition))
        elif kind is api.Refresh and sim.shell:
            sim.shell.handle(api.Refresh(None))
        elif kind is not api.Refresh:
            command, undo = self._command(kind, kit, match)
            sim.order(command)
            if undo:
                sim.clock.after(random.uniform(0, 5), partial(sim.order, undo))

    def lose_patience(self, match):
        """Sometimes resolves a match whose server is cut off, so that its result comes late."""
        if not self._sim.weather.is_calm and self._random.random() < 0.5:
            self._sim.clock.after(0, partial(self._sim.order, api.ResolveMatch(match)))

    def suspect(self, match):
        """Sometimes takes a winner for a cheater, since admins who act by habit seldom hit one."""
        sim, random = self._sim, self._random
        if not sim.weather.is_calm and random.random() < 0.2:
            kind = random.choice((api.Refund, api.Refund, api.Ban, api.Reset))
            command, undo = self._command(kind, None, match)
            sim.clock.after(delay := random.uniform(0, 10), partial(sim.order, command))
            if undo:
                sim.clock.after(delay + random.uniform(0, 5), partial(sim.order, undo))

    def look_back(self, match):
        """Sometimes voids a match of the season that has just ended, which habit seldom does."""
        sim, random = self._sim, self._random
        if not sim.weather.is_calm and random.random() < 0.5:
            sim.clock.after(random.uniform(0, 3), partial(sim.order, api.VoidMatch(match)))

    def meddle(self):
        """Sometimes acts at once, while only some of the players are in the next season."""
        if not self._sim.weather.is_calm and self._random.random() < 0.5:
            self._sim.clock.after(0, self.act)

    def _command(self, kind, kit, match):
        """With the command that undoes it, for those that would otherwise end the fun."""
        sim, random = self._sim, self._random
        name, other = (each.name for each in random.choices(sim.crowd.players, k=2))
        recent = sim.promises.found[-random.choice((4, 4, 1000)) :]
        match = match or random.choice(recent or ["none"])
        server, scope = random.choice(list(sim.servers)), random.choice((None, kit))
        offline = [each.name for each in sim.crowd.players if each.server is None]
        payment = random.choice((api.Withdraw, api.Deposit))
        winner, span = (
            random.choice([name, *sim.promises.winners[-3:]]),
            random.choice(("5s", "1d")),
        )
        duration, refund = random.choice((None, "3s")), random.choice((None, span))
        ban = api.Ban(winner, duration, "hacks", random.random() < 0.3, refund)
        return {
            api.Lock: (api.Lock(scope), api.Unlock(scope)),
            api.RotateSeason: (api.RotateSeason(random.choice((None, 0.0))), None),
            api.Drain: (api.Drain(server), api.Undrain(server)),
            api.SetRating: (api.SetRating(name, kit, random.uniform(700, 1300)), None),
            api.VoidMatch: (api.VoidMatch(match), None),
            api.ResolveMatch: (api.ResolveMatch(match), None),
            api.Refund: (api.Refund(winner, span), random.choice((None, api.UndoRefund(winner)))),
            api.UndoRefund: (api.UndoRefund(winner), None),
            api.Reset: (api.Reset(winner), None),
            api.Release: (api.Release(name), None),
            api.Ban: (ban, None if ban.duration else api.Unban(winner)),
            api.StartMatch: (api.StartMatch(kit, ((name,), (other,))), None),
            api.Erase: (api.Erase(random.choice(offline or [name])), None),
            api.Deposit: (payment(name, 70, f"k{random.randint(1, 9)}"), None),
        }[kind]
