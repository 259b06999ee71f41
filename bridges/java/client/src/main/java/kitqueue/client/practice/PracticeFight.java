package kitqueue.client.practice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.practice.Bout.Verdict;

/**
 * Plays a match as one {@link Bout} after another. Each is a race to the rounds that the leader
 * still needs, or a single round, so any plugin can play any length from any score.
 */
final class PracticeFight implements Fight {
  /**
   * How long players must have been ready. Plugins finish a login or a respawn a few ticks late,
   * which would undo an earlier start.
   */
  private static final int CALM_TICKS = 10;

  /** How long to wait for an arena and for the players before the match is left unfinished. */
  private static final int PATIENCE_TICKS = 15 * 20;

  /** How long a known result waits for the plugin to let its players go. */
  private static final int LINGER_TICKS = 60 * 20;

  private final PracticeHost host;
  private final Match match;
  private final boolean solo;

  /** The arena that is being reserved for the next bout, or null while a bout is on. */
  private CompletableFuture<Bout> booking;

  private int waited;
  private int calm;

  private Bout bout;
  private int race;
  private int[] counted;
  private Verdict verdict;

  /** Null until the match is decided. It is reported once the plugin lets the players go. */
  private List<Integer> placings;

  PracticeFight(PracticeHost host, Match match, Bout first) {
    this.host = host;
    this.match = match;
    this.solo = !PracticeHost.hasTeams(match);
    this.booking = CompletableFuture.completedFuture(first);
  }

  @Override
  public void start() {
    // A server may have died between the last round and its result.
    if (roundsLeft() <= 0) {
      match.finish(byScore());
    }
  }

  @Override
  public void tick() {
    if (bout == null) {
      awaitBout();
      return;
    }
    follow();
    if (verdict == Verdict.CANCELLED) {
      giveUp("it ended the fight with no result");
    } else if (verdict != Verdict.UNDECIDED && (bout.isOver() || ++waited >= LINGER_TICKS)) {
      bout = null;
      waited = 0;
      if (placings != null) {
        match.finish(placings);
      } else {
        booking = host.book(match);
      }
    }
  }

  @Override
  public void quit(UUID player) {
    settle();
    int side = match.sideOf(player);
    boolean opposed = !present(1 - side).isEmpty();
    if (match.suspendsOnQuit() || !opposed) {
      match.interrupt();
    } else if (match.isRunning()) {
      match.eliminate(player);
      if (present(side).isEmpty()) {
        match.finish(wonBy(1 - side));
      }
    }
  }

  @Override
  public void release(UUID player) {
    if (bout != null && verdict == Verdict.UNDECIDED && bout.verdict() == Verdict.UNDECIDED) {
      bout.remove(host.players.get(player));
    }
  }

  @Override
  public void close() {
    host.fights.remove(this);
    if (booking != null) {
      booking.thenAccept(Bout::unbook);
    }
  }

  /** Reports a decided match now, without waiting for the plugin's celebrations. */
  void settle() {
    if (bout != null) {
      follow();
    }
    if (placings != null) {
      match.finish(placings);
    }
  }

  private void awaitBout() {
    match.players().forEach(host.players::respawn);
    Bout next = booking.getNow(null);
    if (next == null && booking.isDone()) {
      booking = host.book(match);
    }
    boolean ready =
        next != null && match.players().stream().map(host.players::get).allMatch(next::isReadyFor);
    calm = ready ? calm + 1 : 0;
    if (calm >= CALM_TICKS) {
      begin(next);
    } else if (++waited >= PATIENCE_TICKS) {
      giveUp("its arenas or these players stayed busy");
    }
  }

  private void begin(Bout next) {
    race = next.hasRounds() ? roundsLeft() : 1;
    List<List<Object>> sides = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      sides.add(present(side).stream().map(host.players::get).collect(Collectors.toList()));
    }
    if (!next.begin(sides, race)) {
      giveUp("it refused to start the fight");
      return;
    }
    bout = next;
    booking = null;
    counted = new int[2];
    verdict = Verdict.UNDECIDED;
    waited = 0;
    calm = 0;
  }

  private void follow() {
    if (verdict != Verdict.UNDECIDED) {
      return;
    }
    verdict = bout.verdict();
    for (int side = 0; side < 2 && race > 1; side++) {
      while (counted[side] < bout.roundsWon(side)) {
        count(side);
      }
    }
    if (verdict == Verdict.FIRST_WON || verdict == Verdict.SECOND_WON) {
      win(verdict == Verdict.FIRST_WON ? 0 : 1);
    } else if (verdict == Verdict.DRAWN) {
      placings = byScore();
    } else if (verdict == Verdict.UNDECIDED && solo) {
      match.players().forEach(player -> match.reportHealth(player, host.players.health(player)));
    }
  }

  private void win(int side) {
    if (race == 1) {
      count(side);
    }
    boolean walkover = counted[side] < race;
    if (walkover || roundsLeft() <= 0) {
      placings = wonBy(side);
    }
  }

  private void count(int side) {
    counted[side]++;
    if (solo) {
      match.reportDeath(match.sides().get(1 - side).get(0), match.sides().get(side).get(0));
    }
    match.reportRound(side);
  }

  private void giveUp(String reason) {
    List<String> names = match.players().stream().map(match::nameOf).collect(Collectors.toList());
    host.log.warning(host.name + " left the match of " + names + " unfinished: " + reason);
    match.interrupt();
  }

  private List<UUID> present(int side) {
    List<UUID> players = match.players();
    players.retainAll(match.sides().get(side));
    return players;
  }

  private int roundsLeft() {
    return match.roundsToWin() - Math.max(match.score(0), match.score(1));
  }

  private List<Integer> byScore() {
    int lead = match.score(0) - match.score(1);
    return lead == 0 ? Arrays.asList(1, 1) : wonBy(lead > 0 ? 0 : 1);
  }

  private static List<Integer> wonBy(int side) {
    return Arrays.asList(1 + side, 2 - side);
  }
}
