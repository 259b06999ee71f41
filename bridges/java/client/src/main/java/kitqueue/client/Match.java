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
import kitqueue.client.wire.Message;

/**
 * One attempt at a match: what the daemon ordered, and the {@link Fight}'s way to report on it.
 * Sides are numbered from 0. Main thread only. Reports do nothing unless {@link #isRunning()}.
 */
public final class Match {
  static final int MAX_PLAYERS = 128;

  private final Matches matches;
  private final String id;
  private final int attempt;
  private final String kit;
  private final String queueType;
  private final boolean rated;
  private final int roundsToWin;
  private final boolean suspendsOnQuit;
  private final List<List<UUID>> sides = new ArrayList<>();
  private final Map<UUID, Integer> sideOf = new HashMap<>();
  private final Map<UUID, String> names = new HashMap<>();
  private final Map<UUID, String> homes = new HashMap<>();
  private final Map<UUID, List<String>> countdowns = new HashMap<>();
  final Scorecard card;

  /** Those who were taken in and not yet released. */
  final Set<UUID> inside = new LinkedHashSet<>();

  /** Those who have given up. */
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

  Match(Matches matches, Message order, long now) {
    this.matches = matches;
    id = order.text("match");
    attempt = order.number("attempt").intValue();
    kit = order.text("kit");
    queueType = order.text("queue_type", null);
    rated = order.flag("rated");
    roundsToWin = order.number("rounds_to_win").intValue();
    for (List<Message> fighters : order.lists("sides", Message.class)) {
      List<UUID> side = new ArrayList<>();
      for (Message fighter : fighters) {
        UUID player = fighter.uuid("player");
        side.add(player);
        sideOf.put(player, sides.size());
        names.put(player, fighter.text("name"));
        homes.put(player, fighter.text("home", null));
      }
      sides.add(Collections.unmodifiableList(side));
    }
    // The daemon voids an unfinished match of more sides, so one quitter could undo it for all.
    suspendsOnQuit = order.text("on_quit").equals("suspend") && sides.size() == 2;
    card = new Scorecard(sides.size(), order.list("score", Long.class));
    leaseEnds = now + Math.round(order.number("lease_seconds").doubleValue() * 1000);
  }

  public String id() {
    return id;
  }

  public int attempt() {
    return attempt;
  }

  public String kit() {
    return kit;
  }

  /** Such as {@code ranked}. Empty in a challenge, and for a kit that has no types. */
  public Optional<String> queueType() {
    return Optional.ofNullable(queueType);
  }

  public boolean isRated() {
    return rated;
  }

  public List<List<UUID>> sides() {
    return Collections.unmodifiableList(sides);
  }

  /** -1 for a player who is not in this match. */
  public int sideOf(UUID player) {
    return sideOf.getOrDefault(player, -1);
  }

  public String nameOf(UUID player) {
    return names.get(player);
  }

  /** Those who are in the match now: not before its start, and not once they are out or gone. */
  public List<UUID> players() {
    return new ArrayList<>(inside);
  }

  public int roundsToWin() {
    return roundsToWin;
  }

  /** Rounds that a side has won. A resumed match does not begin at 0. */
  public int score(int side) {
    return card.score.get(side);
  }

  /** If so, answer a quit with {@link #interrupt()}; otherwise the player forfeits. */
  public boolean suspendsOnQuit() {
    return suspendsOnQuit && forfeits.isEmpty();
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

  /** From 0 to 1. Call it as often as you like: the daemon hears at most once a second. */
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

  /** The {@code killer} may be null. Only an opponent is credited. */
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
      matches.end(this, message("match_result").putAll(card.totals()).put("placings", placings));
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
      matches.end(this, message("match_interrupted").putAll(card.position()));
    } else if (stage != Stage.OVER) {
      context().send(message("arena_failed").put("reason", "The arena was withdrawn"));
      matches.end(this, null);
    }
  }

  static Message attempt(String id, int attempt) {
    return Message.struct().put("match", id).put("attempt", attempt);
  }

  Message message(String type) {
    return Message.of(type).putAll(attempt(id, attempt));
  }

  void readCountdowns(Message start) {
    Message titles = start.struct("countdown");
    for (UUID player : sideOf.keySet()) {
      countdowns.put(player, titles.list(player.toString(), String.class));
    }
  }

  /** The server that the player came from, or null if it is this one. */
  String homeOf(UUID player) {
    return homes.get(player);
  }

  Context context() {
    return matches.context;
  }

  private UUID fighter(UUID player) {
    if (sideOf(player) < 0) {
      throw new IllegalArgumentException(player + " is not in match " + id);
    }
    return player;
  }
}
