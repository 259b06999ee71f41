package kitqueue.client;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import kitqueue.client.Match.Stage;
import kitqueue.client.wire.Message;
import kitqueue.client.wire.Messages;

/** Takes each match from the daemon's order to its ending, whatever {@link Fight} runs it. */
final class Matches {
  /** The most running matches and unacknowledged endings, together, that a sync can name. */
  private static final int MAX_OPEN = 10_000;

  private static final long PROGRESS_MILLIS = 1000;

  final Context context;
  private final Roster roster;
  private final Screens screens;
  private final Outbox outbox;
  private final Stranded stranded;
  private final Map<String, Match> open = new LinkedHashMap<>();

  /** Arenas whose match ended while they were being built. Each is freed once it is ready. */
  private final List<CompletableFuture<Fight>> abandoned = new ArrayList<>();

  private boolean hasSynced;

  Matches(Context context, Roster roster, Screens screens, Outbox outbox, Stranded stranded) {
    this.context = context;
    this.roster = roster;
    this.screens = screens;
    this.outbox = outbox;
    this.stranded = stranded;
  }

  void order(Messages.ArenaOrder order) {
    Match match = new Match(this, order, context.now());
    Match earlier = open.get(match.id());
    if (earlier != null && earlier.attempt() >= match.attempt() && earlier.isRunning()) {
      return;
    }
    if (earlier != null) {
      end(earlier, null);
    }
    if (open.size() + abandoned.size() + outbox.size() >= MAX_OPEN) {
      refuse(match, MAX_OPEN + " matches are already open or unacknowledged", false);
      return;
    }
    try {
      match.hosting = context.platform.host(match).toCompletableFuture();
    } catch (RuntimeException e) {
      refuse(match, e);
      return;
    }
    open.put(match.id(), match);
  }

  void start(Messages.MatchStart start) {
    Match match = find(start.match, start.attempt);
    if (match == null) {
      // The lease ran out as the start was on its way. Silence would leave its players claimed.
      outbox.add(new Messages.MatchInterrupted(start.match, start.attempt, context.nextId()));
    } else if (match.stage == Stage.AWAITING_PLAYERS && hasClaimedPlayer(match)) {
      end(match, match.interruption());
    } else if (match.stage == Stage.AWAITING_PLAYERS) {
      match.countdowns = start.countdown;
      match.stage = Stage.RUNNING;
      run(match, () -> takeIn(match));
    }
  }

  void cancel(Messages.MatchCancel cancel) {
    Match match = find(cancel.match, cancel.attempt);
    if (match != null) {
      end(match, null);
    }
  }

  void quit(OnlinePlayer player) {
    Match match = player.match;
    if (match != null) {
      run(match, () -> match.fight.quit(player.id));
      release(match, player.id);
    }
  }

  void tick() {
    for (Match match : all()) {
      if (match.isRunning()) {
        run(match, () -> advance(match));
        boolean due = match.card.changed && context.now() >= match.nextProgress;
        if (due || match.card.urgent) {
          reportProgress(match);
        }
      } else if (match.stage == Stage.PREPARING && match.hosting.isDone()) {
        answer(match);
      } else if (context.now() >= match.leaseEnds) {
        end(match, null);
      }
    }
    abandoned.removeIf(this::closeIfBuilt);
  }

  /** Names every match that is running, or whose ending the daemon has not acknowledged. */
  Messages.Sync sync() {
    Messages.Sync sync = new Messages.Sync();
    sync.first = !hasSynced;
    hasSynced = true;
    sync.matches = new ArrayList<>(outbox.attempts());
    for (Match match : all()) {
      if (match.isRunning()) {
        sync.matches.add(new Messages.Attempt(match.id(), match.attempt()));
      }
    }
    return sync;
  }

  void resync() {
    outbox.resend();
    all().forEach(this::reportProgress);
  }

  /** Ends the matches that have not started, since no start can arrive. Running fights go on. */
  void disconnected() {
    for (Match match : all()) {
      if (!match.isRunning()) {
        stranded.beforeFight(match);
        end(match, null);
      }
    }
  }

  void close() {
    disconnected();
    all().forEach(Match::interrupt);
    abandoned.removeIf(this::closeIfBuilt);
  }

  void eliminate(Match match, UUID player) {
    match.card.setHealth(player, 0);
    reportProgress(match);
    if (!context.isConnected() && match.inside.contains(player)) {
      stranded.afterFight(match, player);
    }
    release(match, player);
  }

  /**
   * Ends a match. The daemon hears the {@code ending}, if any, before it hears that the players are
   * free.
   */
  void end(Match match, Messages.MatchReport ending) {
    if (!open.remove(match.id(), match)) {
      return;
    }
    boolean started = match.isRunning();
    match.stage = Stage.OVER;
    if (ending != null) {
      outbox.add(ending);
      match.inside.forEach(player -> stranded.afterFight(match, player));
    }
    match.players().forEach(player -> release(match, player));
    if (!closeIfBuilt(match.hosting)) {
      abandoned.add(match.hosting);
    }
    if (started) {
      context.guard("announcing a match's end", () -> context.platform.matchEnded(match));
    }
  }

  private void advance(Match match) {
    List<UUID> leaving = new ArrayList<>(match.forfeits);
    leaving.retainAll(match.inside);
    leaving.stream().filter(id -> match.isRunning()).forEach(match.fight::quit);
    if (match.isRunning()) {
      match.fight.tick();
    }
    leaving.forEach(id -> dismiss(match, id));
  }

  /** Takes out a player who has forfeited, in case their fight reacts only to a logout. */
  private void dismiss(Match match, UUID player) {
    int side = match.sideOf(player);
    boolean hasMates =
        match.sides().get(side).stream()
            .anyMatch(id -> !id.equals(player) && match.inside.contains(id));
    if (hasMates || match.sides().size() > 2) {
      match.eliminate(player);
    } else {
      match.finish(side == 0 ? Arrays.asList(2, 1) : Arrays.asList(1, 2));
    }
  }

  private void answer(Match match) {
    try {
      match.fight = match.hosting.join();
      Messages.ArenaReady ready = new Messages.ArenaReady(match.id(), match.attempt());
      ready.cloned = match.fight.cloned();
      context.send(ready);
      match.stage = Stage.AWAITING_PLAYERS;
    } catch (RuntimeException e) {
      refuse(match, e instanceof CompletionException ? e.getCause() : e);
      end(match, null);
    }
  }

  private void refuse(Match match, Throwable cause) {
    String reason = cause.getMessage() == null ? cause.toString() : cause.getMessage();
    refuse(match, reason, cause instanceof UnfitException);
  }

  void refuse(Match match, String reason, boolean unfit) {
    context.log.warning("No arena for a " + match.kit() + " match: " + reason);
    Messages.ArenaFailed failed = new Messages.ArenaFailed(match.id(), match.attempt());
    failed.reason = Message.line(reason);
    failed.unfit = unfit;
    context.send(failed);
  }

  /** Another plugin may have started a fight of its own while the start was on its way. */
  private boolean hasClaimedPlayer(Match match) {
    return match.sides().stream()
        .flatMap(List::stream)
        .map(roster::get)
        .anyMatch(
            player ->
                player != null && player.match == null && player.info.state == PlayerState.CLAIMED);
  }

  private void takeIn(Match match) {
    List<UUID> absent = new ArrayList<>();
    for (List<UUID> side : match.sides()) {
      for (UUID id : side) {
        OnlinePlayer player = roster.get(id);
        if (player == null || player.match != null) {
          absent.add(id);
        } else {
          player.match = match;
          match.inside.add(id);
          stranded.forget(id);
          screens.closeMenu(player);
          roster.refresh(player);
        }
      }
    }
    match.fight.start();
    if (match.isRunning()) {
      context.guard("announcing a match's start", () -> context.platform.matchStarted(match));
    }
    absent.stream().filter(id -> match.isRunning()).forEach(match.fight::quit);
  }

  private void release(Match match, UUID id) {
    if (match.inside.remove(id)) {
      OnlinePlayer player = roster.get(id);
      player.match = null;
      context.guard("releasing " + match.nameOf(id), () -> match.fight.release(id));
      context.guard("describing " + match.nameOf(id), () -> roster.refresh(player));
    }
  }

  private void reportProgress(Match match) {
    if (match.isRunning()) {
      Scorecard card = match.card;
      Messages.MatchProgress progress = new Messages.MatchProgress(match.id(), match.attempt());
      progress.out = new ArrayList<>(card.out);
      context.send(card.withPosition(progress));
      card.changed = false;
      card.urgent = false;
      match.nextProgress = context.now() + PROGRESS_MILLIS;
    }
  }

  /** A fight that throws is not the players' fault, so their match is left unfinished. */
  private void run(Match match, Runnable step) {
    if (!context.guard("running a match", step)) {
      match.interrupt();
    }
  }

  private boolean closeIfBuilt(CompletableFuture<Fight> hosting) {
    boolean done = hosting.isDone();
    if (done && !hosting.isCompletedExceptionally()) {
      context.guard("freeing an arena", () -> hosting.join().close());
    }
    return done;
  }

  private Match find(String id, int attempt) {
    Match match = open.get(id);
    return match != null && match.attempt() == attempt ? match : null;
  }

  private List<Match> all() {
    return new ArrayList<>(open.values());
  }
}
