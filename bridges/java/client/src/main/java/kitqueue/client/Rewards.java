package kitqueue.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;
import kitqueue.client.wire.Messages;

/**
 * Runs each of a season's console commands once, however often the daemon sends it.
 *
 * <p>A file is written before the command runs, and renamed after. One that a crash left between
 * the two is not run again, and the log says so.
 */
final class Rewards {
  private static final Duration KEPT = Duration.ofDays(90);

  private final Context context;
  private final Path folder;

  Rewards(Context context, Path folder) throws IOException {
    this.context = context;
    this.folder = folder;
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.done")) {
      for (Path file : files) {
        if (Files.getLastModifiedTime(file).toInstant().isBefore(Instant.now().minus(KEPT))) {
          Files.delete(file);
        }
      }
    }
  }

  void run(Messages.RunCommand order) {
    String key = order.key;
    String line = order.line;
    UUID name = UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8));
    Path begun = folder.resolve(name + ".begun");
    Path done = folder.resolve(name + ".done");
    try {
      if (Files.exists(begun)) {
        context.log.severe(
            "A crash may have stopped this reward. Check, and run it if so: " + line);
        Files.move(begun, done);
      } else if (!Files.exists(done)) {
        Consumer<String> console =
            context.platform.console().orElseThrow(IllegalStateException::new);
        Files.createDirectories(folder);
        DurableFiles.write(begun, line.getBytes(StandardCharsets.UTF_8));
        context.log.info("Running a reward: " + line);
        context.guard("running the reward " + line, () -> console.accept(line));
        Files.move(begun, done);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    context.send(new Messages.CommandDone(key));
  }
}
