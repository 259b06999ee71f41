package kitqueue.paper.lobby;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import kitqueue.client.Bridge;
import org.bukkit.Bukkit;

/** Tab completion, which the server wants answered at once and only the daemon can answer. */
final class Completions {
  private static final long OFF_THREAD_MILLIS = 500;
  private static final long NANOS_PER_TICK = TimeUnit.MILLISECONDS.toNanos(10);

  private final Supplier<Bridge> bridge;

  /** Each player's unanswered question, which their next press of Tab may repeat. */
  private final Map<UUID, Question> late = new HashMap<>();

  private long nanosLeft = NANOS_PER_TICK;

  private static final class Question {
    final String line;
    final CompletableFuture<List<String>> reply;

    Question(String line, CompletableFuture<List<String>> reply) {
      this.line = line;
      this.reply = reply.exceptionally(unreachable -> Collections.emptyList());
    }
  }

  Completions(Supplier<Bridge> bridge) {
    this.bridge = bridge;
  }

  void tick() {
    nanosLeft = NANOS_PER_TICK;
    late.keySet().removeIf(id -> !id.equals(Bridge.NOBODY) && Bukkit.getPlayer(id) == null);
  }

  List<String> of(UUID player, String line) {
    try {
      return new ArrayList<>(
          Bukkit.isPrimaryThread()
              ? withinTheTick(player, line)
              : ask(player, line).reply.get(OFF_THREAD_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new ArrayList<>();
    } catch (ExecutionException | TimeoutException e) {
      return new ArrayList<>();
    }
  }

  /** All players together may hold the main thread up for {@link #NANOS_PER_TICK}. */
  private List<String> withinTheTick(UUID player, String line) throws InterruptedException {
    Question earlier = late.remove(player);
    Question question = earlier != null && earlier.line.equals(line) ? earlier : ask(player, line);
    long began = System.nanoTime();
    bridge.get().await(question.reply, Duration.ofNanos(nanosLeft));
    nanosLeft -= System.nanoTime() - began;
    if (!question.reply.isDone()) {
      late.put(player, question);
    }
    return question.reply.getNow(Collections.emptyList());
  }

  private Question ask(UUID player, String line) {
    return new Question(line, bridge.get().complete(player, line));
  }
}
