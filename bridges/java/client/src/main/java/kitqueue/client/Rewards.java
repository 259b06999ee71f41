package kitqueue.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import kitqueue.client.wire.Messages;

/**
 * Runs each reward's console command once, however often the daemon sends it.
 *
 * <p>A file is written before the command runs, and renamed after. One that a crash left between
 * the two is not run again, and the log says so. The file holds the key, then the command.
 */
final class Rewards {
  private static final Duration KEPT = Duration.ofDays(90);
  private static final int MAX_RECENT = 1000;

  private final Context context;
  private final Path folder;

  /** The keys of the latest commands that have run, oldest first. */
  private final Deque<String> recent = new ArrayDeque<>();

  Rewards(Context context, Path folder) throws IOException {
    this.context = context;
    this.folder = folder;
    if (!Files.isDirectory(folder)) {
      return;
    }
    Map<String, Instant> ranAt = new HashMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.done")) {
      for (Path file : files) {
        Instant written = Files.getLastModifiedTime(file).toInstant();
        String key = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).split("\n", 2)[0];
        if (written.isBefore(Instant.now().minus(KEPT))) {
          Files.delete(file);
        } else if (file.endsWith(nameOf(key) + ".done")) {
          // The first release's files hold no key, and so fail this test.
          ranAt.put(key, written);
        }
      }
    }
    ranAt.keySet().stream().sorted(Comparator.comparing(ranAt::get)).forEach(this::remember);
  }

  /** Tells the daemon what has run here, so that a restored backup pays nobody twice elsewhere. */
  void resync() {
    recent.forEach(key -> context.send(new Messages.CommandDone(key)));
  }

  void run(Messages.RunCommand order) {
    String key = order.key;
    String line = order.line;
    String name = nameOf(key);
    Path begun = folder.resolve(name + ".begun");
    Path done = folder.resolve(name + ".done");
    try {
      if (Files.exists(begun)) {
        context.log.severe(
            "A crash may have stopped this reward. Check, and run it if so: " + line);
        Files.move(begun, done);
        remember(key);
      } else if (!Files.exists(done)) {
        Consumer<String> console =
            context.platform.console().orElseThrow(IllegalStateException::new);
        Files.createDirectories(folder);
        DurableFiles.write(begun, (key + "\n" + line).getBytes(StandardCharsets.UTF_8));
        context.log.info("Running a reward: " + line);
        context.guard("running the reward " + line, () -> console.accept(line));
        Files.move(begun, done);
        remember(key);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    context.send(new Messages.CommandDone(key));
  }

  private void remember(String key) {
    recent.addLast(key);
    if (recent.size() > MAX_RECENT) {
      recent.removeFirst();
    }
  }

  /** A key might not be a legal file name. */
  private static String nameOf(String key) {
    return UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8)).toString();
  }
}
