package kitqueue.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import kitqueue.client.wire.Frames;
import kitqueue.client.wire.Message;

/**
 * Changes money into coins and back. Whatever is given up goes first, so a crash makes neither.
 *
 * <p>A file names the step that is under way. The daemon's step has a key, and is repeated until it
 * is answered. The economy's cannot be, so one that a crash cut short is left for the owner.
 */
final class Exchanges {
  private static final long RETRY_MILLIS = 5000;

  /** Between one player's exchanges, each of which waits for the disk. */
  private static final long PAUSE_MILLIS = 2000;

  private static final int MAX_OPEN = 1000;

  private final Context context;
  private final Requests requests;
  private final Path folder;
  private final List<Exchange> open = new ArrayList<>();
  private final Map<UUID, Long> pausedUntil = new HashMap<>();

  private enum Step {
    TAKING_MONEY,
    MOVING_COINS,
    GIVING_MONEY
  }

  Exchanges(Context context, Requests requests, Path folder) throws IOException {
    this.context = context;
    this.requests = requests;
    this.folder = folder;
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.exchange")) {
      for (Path file : files) {
        load(file);
      }
    }
  }

  void begin(Message order) {
    Exchange it =
        new Exchange(
            UUID.randomUUID(), order.uuid("player"), order.number("amount").longValue(), false);
    Economy economy = context.platform.economy().orElse(null);
    if (economy == null || open.size() >= MAX_OPEN || pausedUntil.containsKey(it.player)) {
      tell(it, "failed");
      return;
    }
    pausedUntil.put(it.player, context.now() + PAUSE_MILLIS);
    if (it.amount > 0 && !economy.has(it.player, it.amount)) {
      tell(it, "insufficient");
      return;
    }
    if (it.amount > 0) {
      save(it, Step.TAKING_MONEY);
      if (!economy.take(it.player, it.amount)) {
        end(it, "failed");
        return;
      }
    }
    save(it, Step.MOVING_COINS);
    open.add(it);
  }

  void tick() {
    long now = context.now();
    pausedUntil.values().removeIf(until -> until <= now);
    for (Exchange it : new ArrayList<>(open)) {
      if (now >= it.askAt && context.isConnected() && context.platform.economy().isPresent()) {
        it.askAt = Long.MAX_VALUE;
        Message move = Message.of("move_coins").put("key", it.key).put("player", it.player);
        requests
            .ask(move.put("amount", it.amount), reply -> reply)
            .whenComplete(
                (reply, error) -> context.guard("ending " + it, () -> answered(it, error)));
      }
    }
  }

  private void answered(Exchange it, Throwable error) {
    RequestException refusal = error == null ? null : (RequestException) error.getCause();
    // The first try may have moved them before the scope was lost, so that is no answer either.
    if (refusal != null && !refusal.code.equals("insufficient-coins")) {
      it.askAt = context.now() + RETRY_MILLIS;
      return;
    }
    open.remove(it);
    if (refusal != null || it.amount > 0) {
      end(it, refusal == null ? "done" : "insufficient");
      return;
    }
    save(it, Step.GIVING_MONEY);
    if (context.platform.economy().map(money -> money.give(it.player, -it.amount)).orElse(false)) {
      end(it, "done");
    } else {
      Exchange refund = new Exchange(UUID.randomUUID(), it.player, -it.amount, true);
      save(refund, Step.MOVING_COINS);
      open.add(refund);
      end(it, "failed");
    }
  }

  private void end(Exchange it, String outcome) {
    try {
      Files.delete(fileOf(it));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tell(it, outcome);
  }

  private void tell(Exchange it, String outcome) {
    if (!it.isRefund) {
      context.send(it.describe(Message.of("exchanged")).put("outcome", outcome));
    }
  }

  private void save(Exchange it, Step step) {
    Message state =
        it.describe(Message.of(step.name())).put("key", it.key).put("refund", it.isRefund);
    try {
      Files.createDirectories(folder);
      DurableFiles.write(fileOf(it), Frames.encode(state));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot note " + it, e);
    }
  }

  private void load(Path file) {
    try {
      Message state = Frames.decode(Files.readAllBytes(file));
      long amount = state.number("amount").longValue();
      Exchange it =
          new Exchange(state.uuid("key"), state.uuid("player"), amount, state.flag("refund"));
      if (Step.valueOf(state.type()) == Step.MOVING_COINS) {
        open.add(it);
      } else {
        context.log.severe(
            "A crash cut short "
                + it
                + ". They may be "
                + Math.abs(amount)
                + " money short: check the economy's log, repay them if so, and delete "
                + file);
      }
    } catch (IOException | IllegalArgumentException e) {
      context.log.severe("The exchange in " + file + " cannot be read: " + e);
    }
  }

  private Path fileOf(Exchange it) {
    return folder.resolve(it.key + ".exchange");
  }

  private static final class Exchange {
    final UUID key;
    final UUID player;
    final long amount;
    final boolean isRefund;
    long askAt = Long.MIN_VALUE;

    Exchange(UUID key, UUID player, long amount, boolean isRefund) {
      this.key = key;
      this.player = player;
      this.amount = amount;
      this.isRefund = isRefund;
    }

    Message describe(Message message) {
      return message.put("player", player).put("amount", amount);
    }

    @Override
    public String toString() {
      return (amount > 0 ? "a deposit of " : "a withdrawal of ")
          + Math.abs(amount)
          + " by "
          + player;
    }
  }
}
