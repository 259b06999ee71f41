package kitqueue.client.practice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import kitqueue.client.UnfitException;
import kitqueue.client.practice.Internals.Call;
import kitqueue.client.practice.Internals.Maker;

/**
 * Hosts matches in ZonePractice Pro, whose kits are "ladders". A bout is an unranked duel or party
 * duel.
 */
final class ZonePracticeAdapter implements Adapter {
  static final String ROOT = "dev.nandi0813.practice.manager.";

  private final Object ladders, profiles, parties, duelType, teamsType;
  private final Object inLobby, ended;
  private final List<Object> teamNames;
  private final Call<List<Object>> enabledLadders, arenasOf, freeArenas, typesOf, members, playing;
  private final Call<String> ladderName;
  private final Call<Integer> wonByPlayer, wonByTeam, duration, timeLimit;
  private final Call<Boolean> isLoaded, isFrozen, isBuild;
  private final Call<Object> ladderNamed, profileOf, statusOfProfile, partyOf, freeCopy;
  private final Call<Object> setAvailable, startMatch, statusOfMatch, winnerOf, removePlayer;
  private final Maker newDuel, newParty, newPartyDuel;

  ZonePracticeAdapter(Object plugin, Internals in) {
    Class<?> player = in.type(Occupancy.PLAYER);
    isLoaded = in.method(boolean.class, plugin.getClass(), "isFullyLoaded");

    Class<?> status = in.type(ROOT + "profile.enums.ProfileStatus");
    profiles = in.method(in.type(ROOT + "profile.ProfileManager"), "getInstance").on(null);
    profileOf = in.method(profiles.getClass(), "getProfile", player);
    statusOfProfile = in.method(in.type(ROOT + "profile.Profile"), "getStatus");
    inLobby = in.constant(status, "LOBBY");

    Class<?> party = in.type(ROOT + "party.Party");
    parties = in.method(in.type(ROOT + "party.PartyManager"), "getInstance").on(null);
    partyOf = in.method(parties.getClass(), "getParty", player);
    newParty = in.constructor(party, player);
    members = in.method(List.class, party, "getMembers");

    Class<?> ladder = in.type(ROOT + "ladder.abstraction.Ladder");
    Class<?> normalLadder = in.type(ROOT + "ladder.abstraction.normal.NormalLadder");
    ladders = in.method(in.type(ROOT + "ladder.LadderManager"), "getInstance").on(null);
    enabledLadders = in.method(List.class, ladders.getClass(), "getEnabledLadders");
    ladderNamed = in.method(ladders.getClass(), "getLadder", String.class);
    ladderName = in.method(String.class, ladder, "getName");
    isFrozen = in.method(boolean.class, normalLadder, "isFrozen");
    isBuild = in.method(boolean.class, ladder, "isBuild");
    typesOf = in.method(List.class, ladder, "getMatchTypes");
    timeLimit = in.method(int.class, ladder, "getMaxDuration");
    arenasOf = in.method(List.class, ladder, "getArenas");
    freeArenas = in.method(List.class, ladder, "getAvailableArenas");

    Class<?> arena = in.type(ROOT + "arena.arenas.Arena");
    Class<?> copy = in.type(ROOT + "arena.arenas.interfaces.NormalArena");
    freeCopy = in.method(arena, "getAvailableArena");
    setAvailable = in.method(copy, "setAvailable", boolean.class);

    String fight = ROOT + "fight.match.";
    Class<?> match = in.type(fight + "Match");
    Class<?> duel = in.type(fight + "type.duel.Duel");
    Class<?> partyDuel = in.type(fight + "type.playersvsplayers.partyvsparty.PartyVsParty");
    Class<?> team = in.type(fight + "enums.TeamEnum");
    duelType = in.constant(in.type(fight + "enums.MatchType"), "DUEL");
    teamsType = in.constant(in.type(fight + "enums.MatchType"), "PARTY_VS_PARTY");
    teamNames = Arrays.asList(in.constant(team, "TEAM1"), in.constant(team, "TEAM2"));
    ended = in.constant(in.type(fight + "enums.MatchStatus"), "END");
    newDuel = in.constructor(duel, ladder, arena, List.class, boolean.class, int.class);
    newPartyDuel = in.constructor(partyDuel, ladder, arena, party, party, List.class, int.class);
    startMatch = in.method(match, "startMatch");
    statusOfMatch = in.method(match, "getStatus");
    playing = in.method(List.class, match, "getPlayers");
    wonByPlayer = in.method(int.class, duel, "getWonRounds", player);
    wonByTeam = in.method(int.class, partyDuel, "getWonRounds", team);
    winnerOf = in.method(match, "getMatchWinner");
    duration = in.method(int.class, match, "getDuration");
    removePlayer = in.method(match, "removePlayer", player, boolean.class);
  }

  /** Ladders load on another thread, after the plugin is enabled. */
  @Override
  public List<String> kits() {
    if (!isLoaded.on(null)) {
      return Collections.emptyList();
    }
    return enabledLadders.on(ladders).stream()
        .filter(ladder -> !isFrozen.on(ladder) && !arenasOf.on(ladder).isEmpty())
        .map(ladderName::on)
        .collect(Collectors.toList());
  }

  @Override
  public CompletableFuture<Bout> book(String kit, boolean teams) {
    Object ladder = ladderNamed.on(ladders, kit);
    Object type = teams ? teamsType : duelType;
    if (!typesOf.on(ladder).contains(type)) {
      throw new UnfitException("The ladder " + kit + " lacks the match type " + type + ".");
    }
    List<Object> free = new ArrayList<>(freeArenas.on(ladder));
    Collections.shuffle(free);
    return CompletableFuture.completedFuture(
        free.isEmpty() ? null : new Duel(ladder, free.get(0), teams));
  }

  private final class Duel implements Bout {
    private final Object ladder, arena;
    private final boolean teams;
    private List<List<Object>> sides;
    private Object match;

    /** Null in a ladder without building, whose matches share an arena. */
    private Object heldCopy;

    Duel(Object ladder, Object arena, boolean teams) {
      this.ladder = ladder;
      this.arena = arena;
      this.teams = teams;
      if (isBuild.on(ladder)) {
        heldCopy = freeCopy.on(arena);
        setAvailable.on(heldCopy, false);
      }
    }

    @Override
    public boolean hasRounds() {
      return true;
    }

    /** ZonePractice never returns a fighter's items, so only players in its lobby are taken in. */
    @Override
    public boolean isReadyFor(Object player) {
      Object profile = profileOf.on(profiles, player);
      return profile != null
          && statusOfProfile.on(profile) == inLobby
          && partyOf.on(parties, player) == null;
    }

    @Override
    public boolean begin(List<List<Object>> sides, int rounds) {
      this.sides = sides;
      unbook();
      if (freeCopy.on(arena) == null) {
        return false;
      }
      List<Object> everyone = sides.stream().flatMap(List::stream).collect(Collectors.toList());
      boolean ranked = false;
      match =
          teams
              ? newPartyDuel.make(ladder, arena, party(0), party(1), everyone, rounds)
              : newDuel.make(ladder, arena, everyone, ranked, rounds);
      startMatch.on(match);
      return statusOfMatch.on(match) != null;
    }

    @Override
    public int roundsWon(int side) {
      return (teams ? wonByTeam : wonByPlayer).on(match, nameOf(side));
    }

    @Override
    public Verdict verdict() {
      if (statusOfMatch.on(match) != ended && !isOver()) {
        return Verdict.UNDECIDED;
      }
      Object winner = winnerOf.on(match);
      if (winner != null) {
        return winner == nameOf(0) ? Verdict.FIRST_WON : Verdict.SECOND_WON;
      }
      // It names no winner when a side leaves during the countdown.
      if (hasLeft(0) != hasLeft(1)) {
        return Verdict.ofLosers(hasLeft(0), hasLeft(1));
      }
      return duration.on(match) >= timeLimit.on(ladder) ? Verdict.DRAWN : Verdict.CANCELLED;
    }

    @Override
    public boolean isOver() {
      return playing.on(match).isEmpty();
    }

    @Override
    public void remove(Object player) {
      removePlayer.on(match, player, true);
    }

    @Override
    public void unbook() {
      if (heldCopy != null) {
        setAvailable.on(heldCopy, true);
        heldCopy = null;
      }
    }

    private boolean hasLeft(int side) {
      return Collections.disjoint(playing.on(match), sides.get(side));
    }

    /** What stands for a side in the plugin: its team, or its one player. */
    private Object nameOf(int side) {
      return teams ? teamNames.get(side) : sides.get(side).get(0);
    }

    /** A party that the plugin is not told of, so nothing is left to disband. */
    private Object party(int side) {
      List<Object> players = sides.get(side);
      Object party = newParty.make(players.get(0));
      members.on(party).addAll(players.subList(1, players.size()));
      return party;
    }
  }
}
