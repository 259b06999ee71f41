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
import kitqueue.client.wire.Messages;
import kitqueue.client.wire.Messages.Outcome;
import kitqueue.client.wire.Struct;

/**
 * Changes money into coins and back. The player pays before they are paid, so a crash never creates
 * money or coins.
 *
 * <p>A file names the step that is under way. The daemon's step has a key, and is repeated until it
 * is answered. The economy's cannot be, so one that a crash cut short is left for the owner.
 */
final class Exchanges {
  private static final long RETRY_MILLIS = 5000;

  /** The least time between one player's exchanges, since each one waits for the disk. */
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

  void begin(Messages.Exchange order) {
    Exchange it = new Exchange(UUID.randomUUID(), order.player, order.amount, false);
    Economy economy = context.platform.economy().orElse(null);
    if (economy == null || open.size() >= MAX_OPEN || pausedUntil.containsKey(it.player)) {
      tell(it, Outcome.FAILED);
      return;
    }
    pausedUntil.put(it.player, context.now() + PAUSE_MILLIS);
    if (it.amount > 0 && !economy.has(it.player, it.amount)) {
      tell(it, Outcome.INSUFFICIENT);
      return;
    }
    if (it.amount > 0) {
      save(it, Step.TAKING_MONEY);
      if (!economy.take(it.player, it.amount)) {
        end(it, Outcome.FAILED);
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
        requests
            .ask(
                id -> new Messages.MoveCoins(id, it.key.toString(), it.player, it.amount),
                Messages.Balance.class,
                reply -> reply)
            .whenComplete(
                (reply, error) -> context.guard("ending " + it, () -> answered(it, error)));
      }
    }
  }

  private void answered(Exchange it, Throwable error) {
    RequestException refusal = error == null ? null : (RequestException) error.getCause();
    // An earlier try may have moved the coins, so only a lack of coins proves that none moved.
    if (refusal != null && !refusal.code.equals("insufficient-coins")) {
      it.askAt = context.now() + RETRY_MILLIS;
      return;
    }
    open.remove(it);
    if (refusal != null || it.amount > 0) {
      end(it, refusal == null ? Outcome.DONE : Outcome.INSUFFICIENT);
      return;
    }
    save(it, Step.GIVING_MONEY);
    if (context.platform.economy().map(money -> money.give(it.player, -it.amount)).orElse(false)) {
      end(it, Outcome.DONE);
    } else {
      Exchange refund = new Exchange(UUID.randomUUID(), it.player, -it.amount, true);
      save(refund, Step.MOVING_COINS);
      open.add(refund);
      end(it, Outcome.FAILED);
    }
  }

  private void end(Exchange it, Outcome outcome) {
    try {
      Files.delete(fileOf(it));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tell(it, outcome);
  }

  private void tell(Exchange it, Outcome outcome) {
    if (!it.refund) {
      context.send(new Messages.Exchanged(it.player, it.amount, outcome));
    }
  }

  private void save(Exchange it, Step step) {
    it.type = step.name();
    try {
      Files.createDirectories(folder);
      DurableFiles.write(fileOf(it), Frames.encode(it));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot note " + it, e);
    }
  }

  private void load(Path file) {
    try {
      Exchange it = Struct.read(Exchange.class, Frames.decode(Files.readAllBytes(file)));
      if (Step.valueOf(it.type) == Step.MOVING_COINS) {
        open.add(it);
      } else {
        context.log.severe(
            "A crash cut short "
                + it
                + ". They may be "
                + Math.abs(it.amount)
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

  /** One exchange. Its public fields are what its file holds. */
  private static final class Exchange extends Struct {
    /** The name of the {@link Step} that is under way. */
    @Required public String type;

    @Required public UUID player;
    @Required public long amount;
    @Required public UUID key;
    public boolean refund;
    long askAt = Long.MIN_VALUE;

    private Exchange() {}

    Exchange(UUID key, UUID player, long amount, boolean refund) {
      this.key = key;
      this.player = player;
      this.amount = amount;
      this.refund = refund;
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
