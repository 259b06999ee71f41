package kitqueue.client.practice;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import kitqueue.client.practice.Internals.Call;
import kitqueue.client.practice.Internals.Maker;

/** Hosts matches in Neptune. A bout is a duel or a party duel, neither of which Neptune rates. */
final class NeptuneAdapter implements Adapter {
  private final Object plugin;
  private final Object matches, kits, inLobby, spectating, ending;
  private final Class<?> permanentArena;
  private final Call<Collection<?>> allKits, arenasOf;
  private final Call<CompletableFuture<?>> acquireArena;
  private final Call<String> kitName;
  private final Call<Integer> points;
  private final Call<Boolean> allowsMatches, isEnabled, isSetup, isLoser, isDead, hasLeft, hasQuit;
  private final Call<Object> kitNamed, profileOf, stateOfProfile, matchOfProfile, stateOfMatch;
  private final Call<Object> removeArena, setInUse, startSolo, startTeams, setOpponents;
  private final Call<Object> idOf, participantOf, leave, removeSpectator;
  private final Maker newParticipant, newTeam;

  NeptuneAdapter(Object plugin, Internals in) {
    this.plugin = plugin;
    String root = "dev.lrxh.neptune.";
    Class<?> player = in.type(Occupancy.PLAYER);
    allowsMatches = in.method(boolean.class, in.type(root + "Neptune"), "isAllowMatches");
    idOf = in.method(player, "getUniqueId");

    Class<?> profile = in.type(root + "profile.impl.Profile");
    Class<?> state = in.type(root + "profile.data.ProfileState");
    profileOf = in.method(in.type(root + "API"), "getProfile", player);
    stateOfProfile = in.method(profile, "getState");
    matchOfProfile = in.method(profile, "getMatch");
    inLobby = in.constant(state, "IN_LOBBY");
    spectating = in.constant(state, "IN_SPECTATOR");

    Class<?> kit = in.type(root + "game.kit.Kit");
    kits = in.method(in.type(root + "game.kit.KitService"), "get").on(null);
    allKits = in.method(Collection.class, kits.getClass(), "getKits");
    kitNamed = in.method(kits.getClass(), "getKitByName", String.class);
    kitName = in.method(String.class, kit, "getName");
    arenasOf = in.method(Collection.class, kit, "getArenas");
    acquireArena = in.method(CompletableFuture.class, kit, "getRandomArena");

    Class<?> arena = in.type("dev.lrxh.api.arena.IArena");
    permanentArena = in.type(root + "game.arena.Arena");
    isEnabled = in.method(boolean.class, arena, "isEnabled");
    isSetup = in.method(boolean.class, arena, "isSetup");
    removeArena = in.method(arena, "remove");
    setInUse = in.method(permanentArena, "setInUse", boolean.class);

    Class<?> fighter = in.type(root + "game.match.impl.participant.Participant");
    Class<?> team = in.type(root + "game.match.impl.team.MatchTeam");
    newParticipant = in.constructor(fighter, player);
    points = in.method(int.class, fighter, "getPoints");
    isLoser = in.method(boolean.class, fighter, "isLoser");
    isDead = in.method(boolean.class, fighter, "isDead");
    hasLeft = in.method(boolean.class, fighter, "isLeft");
    hasQuit = in.method(boolean.class, fighter, "isDisconnected");
    newTeam = in.constructor(team, List.class);
    setOpponents = in.method(team, "setOpponentTeam", team);

    Class<?> match = in.type(root + "game.match.Match");
    Class<?> service = in.type(root + "game.match.MatchService");
    matches = in.method(service, "get").on(null);
    startSolo =
        in.method(service, "startMatch", fighter, fighter, kit, arena, boolean.class, int.class);
    startTeams = in.method(service, "startMatch", team, team, kit, arena);
    stateOfMatch = in.method(match, "getState");
    ending = in.constant(in.type(root + "game.match.impl.MatchState"), "ENDING");
    participantOf = in.method(match, "getParticipant", player);
    leave = in.method(match, "onLeave", fighter, boolean.class);
    removeSpectator = in.method(match, "removeSpectator", UUID.class, boolean.class);
  }

  @Override
  public List<String> kits() {
    return allKits.on(kits).stream()
        .filter(kit -> allowsMatches.on(plugin))
        .filter(kit -> arenasOf.on(kit).stream().anyMatch(a -> isEnabled.on(a) && isSetup.on(a)))
        .map(kitName::on)
        .collect(Collectors.toList());
  }

  @Override
  public CompletableFuture<Bout> book(String name, boolean teams) {
    Object kit = kitNamed.on(kits, name);
    return acquireArena.on(kit).thenApply(held -> held == null ? null : new Duel(kit, held, teams));
  }

  private Object ofProfile(Call<Object> getter, Object player) {
    Object profile = profileOf.on(null, player);
    return profile == null ? null : getter.on(profile);
  }

  private final class Duel implements Bout {
    private final Object kit, arena;
    private final boolean teams;
    private final List<Object> players = new ArrayList<>();
    private final List<List<Object>> sides = new ArrayList<>();
    private Object match;

    Duel(Object kit, Object arena, boolean teams) {
      this.kit = kit;
      this.arena = arena;
      this.teams = teams;
    }

    @Override
    public boolean hasRounds() {
      return !teams;
    }

    @Override
    public boolean isReadyFor(Object player) {
      return ofProfile(stateOfProfile, player) == inLobby;
    }

    @Override
    public boolean begin(List<List<Object>> lineUp, int roundsToWin) {
      for (List<Object> side : lineUp) {
        players.addAll(side);
        sides.add(side.stream().map(newParticipant::make).collect(Collectors.toList()));
      }
      if (teams) {
        Object red = newTeam.make(sides.get(0));
        Object blue = newTeam.make(sides.get(1));
        setOpponents.on(red, blue);
        setOpponents.on(blue, red);
        startTeams.on(matches, red, blue, kit, arena);
      } else {
        boolean unrated = true;
        startSolo.on(matches, leader(0), leader(1), kit, arena, unrated, roundsToWin);
      }
      match = ofProfile(matchOfProfile, players.get(0));
      return match != null;
    }

    @Override
    public int roundsWon(int side) {
      return points.on(leader(side));
    }

    @Override
    public Verdict verdict() {
      if (stateOfMatch.on(match) == ending) {
        return Verdict.ofLosers(hasLost(0), hasLost(1));
      }
      return isOver() ? Verdict.CANCELLED : Verdict.UNDECIDED;
    }

    @Override
    public boolean isOver() {
      return players.stream().noneMatch(player -> ofProfile(matchOfProfile, player) == match);
    }

    @Override
    public void remove(Object player) {
      if (ofProfile(matchOfProfile, player) != match) {
        return;
      }
      if (ofProfile(stateOfProfile, player) == spectating) {
        removeSpectator.on(match, idOf.on(player), false);
      } else {
        leave.on(match, participantOf.on(match, player), false);
      }
    }

    @Override
    public void unbook() {
      removeArena.on(arena);
      if (permanentArena.isInstance(arena)) {
        setInUse.on(arena, false);
      }
    }

    /** A team's own isLoser counts deaths, so it is wrong in a kit with respawns. */
    private boolean hasLost(int side) {
      return teams
          ? sides.get(side).stream().allMatch(p -> isDead.on(p) || hasLeft.on(p) || hasQuit.on(p))
          : isLoser.on(leader(side));
    }

    private Object leader(int side) {
      return sides.get(side).get(0);
    }
  }
}
