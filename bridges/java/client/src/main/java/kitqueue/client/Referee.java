package kitqueue.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The built-in fight: a countdown, then the last side standing wins the round.
 *
 * <p>Deaths and quits are judged on the next tick. So players who fall in one tick fall together,
 * and nobody is teleported from inside the server's own damage event.
 */
public final class Referee implements Fight {
  private static final long TITLE_MILLIS = 1000;
  private static final long WARNING_MILLIS = 60_000;

  private final Match match;
  private final Arena arena;
  private final Context context;
  private final Set<UUID> standing = new HashSet<>();
  private final Set<UUID> fallen = new LinkedHashSet<>();
  private final Set<UUID> quitters = new LinkedHashSet<>();

  /**
   * For each side, the value of {@code judgements} when it went out for good. A side that lasted
   * longer places higher.
   */
  private final int[] lastedUntil;

  private int judgements;
  private int titlesLeft;
  private long nextTitle;
  private long startedAt;
  private long allowedMillis = Long.MAX_VALUE;
  private String lastMinuteText;
  private String timeUpText;
  private long pauseMillis;
  private long pauseEnds;

  /** What follows the pause after a kill, or null if there is no pause now. */
  private Runnable afterPause;

  public Referee(Match match, Arena arena) {
    this.match = match;
    this.arena = arena;
    this.context = match.context();
    this.lastedUntil = new int[match.sides().size()];
    Arrays.fill(lastedUntil, Integer.MAX_VALUE);
  }

  /**
   * Ends the match after that long. The sides that are left place by rounds won, so equal ones
   * draw.
   *
   * @param lastMinute told to the players a minute before, unless the limit is no longer than that
   */
  public Referee timeLimit(Duration allowed, String lastMinute, String timeUp) {
    allowedMillis = allowed.toMillis();
    lastMinuteText = allowedMillis > WARNING_MILLIS ? lastMinute : null;
    timeUpText = timeUp;
    return this;
  }

  /**
   * Waits that long after a kill that ends a round or the match, so that players see what happened.
   * The fallen are benched meanwhile, and nobody is fighting.
   */
  public Referee pauseAfterKill(Duration pause) {
    pauseMillis = pause.toMillis();
    return this;
  }

  public Match match() {
    return match;
  }

  public Arena arena() {
    return arena;
  }

  /** Whether a round's countdown is on. While it is, keep the players where they stand. */
  public boolean isCountingDown() {
    return titlesLeft > 0;
  }

  /** Whether the player may act and be hurt: the round is on, and they are still in it. */
  public boolean isFighting(UUID player) {
    return match.isRunning() && !isCountingDown() && standing.contains(player);
  }

  /** Whether both are fighting, on different sides. */
  public boolean mayHurt(UUID attacker, UUID victim) {
    return isFighting(attacker)
        && isFighting(victim)
        && match.sideOf(attacker) != match.sideOf(victim);
  }

  /** The player has lost this round, by death or by a rule of the kit. The killer may be null. */
  public void defeat(UUID player, UUID killer) {
    if (isFighting(player)) {
      standing.remove(player);
      fallen.add(player);
      match.reportDeath(player, killer);
      match.reportHealth(player, 0);
    }
  }

  @Override
  public boolean cloned() {
    return arena.cloned();
  }

  @Override
  public void start() {
    startedAt = context.now();
    beginRound();
  }

  @Override
  public void tick() {
    if (match.decided != null && !quitters.isEmpty()) {
      match.finish(match.decided);
    } else if (!fallen.isEmpty() || !quitters.isEmpty()) {
      judge();
    }
    if (match.isRunning() && afterPause != null && context.now() >= pauseEnds) {
      Runnable next = afterPause;
      afterPause = null;
      next.run();
    }
    if (match.isRunning() && afterPause == null) {
      countDown();
      standing.forEach(player -> match.reportHealth(player, arena.health(player)));
      watchClock();
    }
  }

  @Override
  public void quit(UUID player) {
    quitters.add(player);
    // A suspended match keeps the quitter on their feet, with the health that they left with.
    if (!match.suspendsOnQuit()) {
      defeat(player, null);
      standing.remove(player);
    } else if (standing.contains(player)) {
      match.reportHealth(player, arena.health(player));
    }
  }

  @Override
  public void release(UUID player) {
    arena.leave(player);
  }

  @Override
  public void close() {
    arena.close();
  }

  private void beginRound() {
    standing.clear();
    titlesLeft = 0;
    for (UUID player : match.players()) {
      standing.add(player);
      titlesLeft = Math.max(titlesLeft, match.countdown(player).size());
    }
    nextTitle = context.now();
    match.players().forEach(player -> arena.enter(player, match.sideOf(player)));
  }

  private void countDown() {
    if (isCountingDown() && context.now() >= nextTitle && arena.isReady()) {
      for (UUID player : match.players()) {
        List<String> titles = match.countdown(player);
        if (titlesLeft <= titles.size()) {
          context.display.title(player, titles.get(titles.size() - titlesLeft), "");
        }
      }
      titlesLeft--;
      nextTitle = context.now() + TITLE_MILLIS;
    }
  }

  private void watchClock() {
    long left = allowedMillis - (context.now() - startedAt);
    if (left <= 0) {
      announce(timeUpText);
      match.finish(placings());
    } else if (left <= WARNING_MILLIS && lastMinuteText != null) {
      announce(lastMinuteText);
      lastMinuteText = null;
    }
  }

  private void announce(String text) {
    match.players().forEach(player -> context.display.chat(player, text, null, null));
  }

  private void judge() {
    judgements++;
    Set<Integer> up = sidesOf(standing);
    boolean roundOver = !fallen.isEmpty() && up.size() <= 1;
    // With no side left up, nobody takes the round.
    int winner = roundOver && up.size() == 1 ? up.iterator().next() : -1;
    boolean suspended = match.suspendsOnQuit() && !quitters.isEmpty();
    Set<Integer> contending = suspended ? sidesOf(everyone()) : retireSides(up);
    if (winner >= 0) {
      match.reportRound(winner);
    }

    if (winner >= 0 && match.score(winner) >= match.roundsToWin()) {
      finish();
    } else if (suspended || match.players().isEmpty() && contending.isEmpty()) {
      match.interrupt();
    } else if (contending.size() <= 1) {
      finish();
    } else {
      carryOn(contending, roundOver);
    }
    fallen.clear();
    quitters.clear();
  }

  private void finish() {
    match.decided = placings();
    pauseThen(() -> match.finish(match.decided));
  }

  /** Runs {@code next} after the pause, or at once if the round ended by a quit. */
  private void pauseThen(Runnable next) {
    if (pauseMillis == 0 || !quitters.isEmpty()) {
      next.run();
      return;
    }
    standing.clear();
    benchFallen();
    afterPause = next;
    pauseEnds = context.now() + pauseMillis;
  }

  private void benchFallen() {
    match.players().stream().filter(fallen::contains).forEach(arena::bench);
  }

  private void nextRound() {
    arena.reset();
    beginRound();
  }

  /** Returns the sides that can still win. In a match of one round, a beaten side cannot. */
  private Set<Integer> retireSides(Set<Integer> up) {
    List<UUID> staying = match.players();
    staying.removeAll(quitters);
    Set<Integer> contending = match.roundsToWin() == 1 ? up : sidesOf(staying);
    for (int side = 0; side < lastedUntil.length; side++) {
      if (!contending.contains(side)) {
        lastedUntil[side] = Math.min(lastedUntil[side], judgements);
      }
    }
    return contending;
  }

  private void carryOn(Set<Integer> contending, boolean roundOver) {
    for (UUID player : everyone()) {
      if (quitters.contains(player) || !contending.contains(match.sideOf(player))) {
        match.eliminate(player);
      }
    }
    if (roundOver) {
      pauseThen(this::nextRound);
    } else {
      benchFallen();
    }
  }

  private List<Integer> placings() {
    Comparator<Integer> merit =
        Comparator.<Integer>comparingInt(side -> lastedUntil[side]).thenComparingInt(match::score);
    List<Integer> sides = new ArrayList<>(sidesOf(everyone()));
    List<Integer> placings = new ArrayList<>();
    for (int side : sides) {
      placings.add(
          1 + (int) sides.stream().filter(other -> merit.compare(other, side) > 0).count());
    }
    return placings;
  }

  private List<UUID> everyone() {
    return match.sides().stream().flatMap(List::stream).collect(Collectors.toList());
  }

  private Set<Integer> sidesOf(Collection<UUID> players) {
    return players.stream().map(match::sideOf).collect(Collectors.toCollection(TreeSet::new));
  }
}
