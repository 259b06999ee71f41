package kitqueue.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import kitqueue.client.wire.Messages;

/**
 * One attempt at a match: what the daemon ordered, and the {@link Fight}'s way to report on it.
 * Sides are numbered from 0. Main thread only. Reports do nothing unless {@link #isRunning()}.
 */
public final class Match {
  static final int MAX_PLAYERS = 128;

  private final Matches matches;
  private final Messages.ArenaOrder order;
  private final List<List<UUID>> sides = new ArrayList<>();
  private final Map<UUID, Integer> sideOf = new HashMap<>();
  private final Map<UUID, Messages.Fighter> fighters = new HashMap<>();
  Map<UUID, List<String>> countdowns = Collections.emptyMap();
  final Scorecard card;

  /** The players who have been taken in and not yet released. */
  final Set<UUID> inside = new LinkedHashSet<>();

  /** The players who have forfeited. */
  final Set<UUID> forfeits = new LinkedHashSet<>();

  final long leaseEnds;
  CompletableFuture<Fight> hosting;
  Fight fight;
  Stage stage = Stage.PREPARING;
  long nextProgress;

  /**
   * The placings of a match that is won but not yet reported, or null. An interruption uses them.
   */
  List<Integer> decided;

  enum Stage {
    PREPARING,
    AWAITING_PLAYERS,
    RUNNING,
    OVER
  }

  Match(Matches matches, Messages.ArenaOrder order, long now) {
    this.matches = matches;
    this.order = order;
    for (List<Messages.Fighter> side : order.sides) {
      for (Messages.Fighter fighter : side) {
        sideOf.put(fighter.player, sides.size());
        fighters.put(fighter.player, fighter);
      }
      sides.add(
          Collections.unmodifiableList(
              side.stream().map(each -> each.player).collect(Collectors.toList())));
    }
    card = new Scorecard(sides.size(), order.score);
    leaseEnds = now + Math.round(order.leaseSeconds * 1000);
  }

  public String id() {
    return order.match;
  }

  public int attempt() {
    return order.attempt;
  }

  public String kit() {
    return order.kit;
  }

  /**
   * The type of queue, such as {@code ranked}. It is empty in a challenge, and for a kit that has
   * no types.
   */
  public Optional<String> queueType() {
    return Optional.ofNullable(order.queueType);
  }

  public boolean isRated() {
    return order.rated;
  }

  public List<List<UUID>> sides() {
    return Collections.unmodifiableList(sides);
  }

  /** The number of the player's side, or -1 if they are not in this match. */
  public int sideOf(UUID player) {
    return sideOf.getOrDefault(player, -1);
  }

  public String nameOf(UUID player) {
    return fighters.containsKey(player) ? fighters.get(player).name : null;
  }

  /**
   * The players who are in the match now. There are none before its start, and those who are out or
   * gone are left out.
   */
  public List<UUID> players() {
    return new ArrayList<>(inside);
  }

  public int roundsToWin() {
    return (int) order.roundsToWin;
  }

  /** Rounds that a side has won. A resumed match does not begin at 0. */
  public int score(int side) {
    return card.score.get(side);
  }

  /** Whether to answer a quit with {@link #interrupt()}. If not, the player forfeits. */
  public boolean suspendsOnQuit() {
    // The daemon voids an unfinished match of more sides, so one quitter could undo it for all.
    return order.onQuit == Messages.OnQuit.SUSPEND && sides.size() == 2 && forfeits.isEmpty();
  }

  /** Titles to show before each round, a second apart. The round begins with the last. */
  public List<String> countdown(UUID player) {
    return countdowns.getOrDefault(player, Collections.emptyList());
  }

  public boolean isRunning() {
    return stage == Stage.RUNNING;
  }

  /** Each side's place once the match has been played out; otherwise empty. */
  public List<Integer> placings() {
    return card.placings;
  }

  /**
   * Reports a fighter's health, from 0 to 1. Call it as often as you like: the daemon hears at most
   * once a second.
   */
  public void reportHealth(UUID player, double fraction) {
    if (isRunning()) {
      card.setHealth(fighter(player), fraction);
    }
  }

  /** The first side's chance to win, for a game that score and health do not describe. */
  public void reportChance(double chance) {
    if (isRunning()) {
      card.setChance(chance);
    }
  }

  /**
   * Counts a death and a kill. The {@code killer} may be null, and only an opponent is credited.
   */
  public void reportDeath(UUID victim, UUID killer) {
    if (isRunning()) {
      boolean credited = sideOf(killer) >= 0 && sideOf(killer) != sideOf(victim);
      card.addDeath(fighter(victim), credited ? killer : null);
    }
  }

  public void reportRound(int winningSide) {
    if (isRunning()) {
      card.addRound(winningSide);
    }
  }

  /** The player is out for good: they are released, and may queue while the others fight on. */
  public void eliminate(UUID player) {
    if (isRunning() && card.out.add(fighter(player))) {
      matches.eliminate(this, player);
    }
  }

  /** Ends the match with each side's place: 1 is first, and equal numbers are a draw. */
  public void finish(List<Integer> placings) {
    if (placings.size() != sides.size()
        || placings.stream().anyMatch(place -> place < 1 || place > MAX_PLAYERS)) {
      throw new IllegalArgumentException(
          "Give each of the " + sides.size() + " sides a place from 1, not " + placings);
    }
    if (isRunning()) {
      card.placings = Collections.unmodifiableList(new ArrayList<>(placings));
      matches.end(
          this,
          card.withTotals(
              new Messages.MatchResult(id(), attempt(), context().nextId(), card.placings)));
    }
  }

  /**
   * Ends the attempt unfinished: its players may resume it, or it is resolved by chance. Before the
   * start, it withdraws the arena.
   */
  public void interrupt() {
    if (decided != null) {
      finish(decided);
    } else if (isRunning()) {
      matches.end(this, interruption());
    } else if (stage != Stage.OVER) {
      matches.refuse(this, "The arena was withdrawn", false);
      matches.end(this, null);
    }
  }

  /** The server that the player came from, or null if it is this one. */
  String homeOf(UUID player) {
    return fighters.get(player).home;
  }

  Messages.MatchInterrupted interruption() {
    return card.withPosition(new Messages.MatchInterrupted(id(), attempt(), context().nextId()));
  }

  Context context() {
    return matches.context;
  }

  private UUID fighter(UUID player) {
    if (sideOf(player) < 0) {
      throw new IllegalArgumentException(player + " is not in match " + id());
    }
    return player;
  }
}
