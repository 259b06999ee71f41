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

/** Takes each match from the daemon's order to its ending, whatever {@link Fight} runs it. */
final class Matches {
  /** What one {@code sync} can name: running matches and unacknowledged endings together. */
  private static final int MAX_OPEN = 10_000;

  private static final long PROGRESS_MILLIS = 1000;

  final Context context;
  private final Roster roster;
  private final Screens screens;
  private final Outbox outbox;
  private final Stranded stranded;
  private final Map<String, Match> open = new LinkedHashMap<>();

  /** Given up while still being built, so their arenas must be freed once they are ready. */
  private final List<CompletableFuture<Fight>> abandoned = new ArrayList<>();

  Matches(Context context, Roster roster, Screens screens, Outbox outbox, Stranded stranded) {
    this.context = context;
    this.roster = roster;
    this.screens = screens;
    this.outbox = outbox;
    this.stranded = stranded;
  }

  void order(Message order) {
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

  void start(Message start) {
    Match match = find(start);
    if (match == null) {
      // The lease ran out as the start was on its way. Silence would leave its players claimed.
      Message attempt = Match.attempt(start.text("match"), start.number("attempt").intValue());
      outbox.add(Message.of("match_interrupted").putAll(attempt));
    } else if (match.stage == Stage.AWAITING_PLAYERS) {
      match.readCountdowns(start);
      match.stage = Stage.RUNNING;
      run(match, () -> takeIn(match));
    }
  }

  void cancel(Message cancel) {
    Match match = find(cancel);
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

  /** The attempts that a {@code sync} must name. */
  List<Message> attempts() {
    List<Message> attempts = new ArrayList<>(outbox.attempts());
    for (Match match : all()) {
      if (match.isRunning()) {
        attempts.add(Match.attempt(match.id(), match.attempt()));
      }
    }
    return attempts;
  }

  void resync() {
    outbox.resend();
    all().forEach(this::reportProgress);
  }

  /** Running fights go on without the daemon. The others would never hear their start. */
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

  /** The daemon hears the {@code ending}, if any, before it hears that the players are free. */
  void end(Match match, Message ending) {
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

  /** For a fight that does nothing until it sees a logout: a forfeit brings none. */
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
      context.send(match.message("arena_ready").put("cloned", match.fight.cloned()));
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

  private void refuse(Match match, String reason, boolean unfit) {
    context.log.warning("No arena for a " + match.kit() + " match: " + reason);
    context.send(
        match.message("arena_failed").put("reason", Message.line(reason)).put("unfit", unfit));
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
      context.send(match.message("match_progress").putAll(card.position()).put("out", card.out));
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

  private Match find(Message message) {
    Match match = open.get(message.text("match"));
    return match != null && match.attempt() == message.number("attempt").intValue() ? match : null;
  }

  private List<Match> all() {
    return new ArrayList<>(open.values());
  }
}
