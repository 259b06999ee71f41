package kitqueue.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kitqueue.client.wire.Frames;
import kitqueue.client.wire.Message;
import kitqueue.client.wire.Messages;
import kitqueue.client.wire.Messages.MatchInterrupted;
import kitqueue.client.wire.Messages.MatchReport;
import kitqueue.client.wire.Messages.MatchResult;
import kitqueue.client.wire.Struct;

/** Keeps each match's ending in a file, and sends it again until the daemon has stored it. */
final class Outbox {
  private static final String SUFFIX = ".result";
  private static final long RESEND_MILLIS = 5000;
  private static final long CLOSE_SECONDS = 5;

  private final Context context;
  private final Path folder;
  private final Consumer<String> onAnswered;
  private final Map<Long, Ending> endings = new LinkedHashMap<>();

  /**
   * Has one thread, so that a file is never deleted before it is written. Each ending queues at
   * most two tasks.
   */
  private final ExecutorService disk =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread thread = new Thread(work, "kitqueue-outbox");
            thread.setDaemon(true);
            return thread;
          });

  /** {@code onAnswered} is given the match of each ending that needs no more sending. */
  Outbox(Context context, Path folder, Consumer<String> onAnswered) throws IOException {
    this.onAnswered = onAnswered;
    this.context = context;
    this.folder = Files.createDirectories(folder);
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().collect(Collectors.toList())) {
        if (file.toString().endsWith(SUFFIX)) {
          load(file);
        }
      }
    }
  }

  int size() {
    return endings.size();
  }

  /** The attempts that a {@code sync} must name. */
  List<Messages.Attempt> attempts() {
    return endings.values().stream()
        .map(ending -> new Messages.Attempt(ending.report.match, ending.report.attempt))
        .collect(Collectors.toList());
  }

  void add(MatchReport report) {
    // The time keeps the files in order. The match's id might not be a legal file name.
    Path file = folder.resolve(System.currentTimeMillis() + "-" + UUID.randomUUID() + SUFFIX);
    byte[] frame = Frames.encode(report);
    disk.execute(() -> write(file, frame, report));
    send(keep(report, file));
  }

  void resend() {
    endings.values().forEach(this::send);
  }

  void tick() {
    long now = context.now();
    for (Ending ending : endings.values()) {
      if (now >= ending.resendAt) {
        send(ending);
      }
    }
  }

  void acknowledge(long id) {
    Ending ending = endings.remove(id);
    if (ending != null) {
      disk.execute(() -> delete(ending.file));
      onAnswered.accept(ending.report.match);
    }
  }

  /** Returns whether the error was for one of these endings. */
  boolean refuse(Messages.Error error) {
    Ending ending = endings.get(error.id);
    if (ending != null && !error.retry) {
      context.log.warning("The daemon refused " + ending.report + ": " + error.message);
      acknowledge(error.id);
    }
    return ending != null;
  }

  /** Waits until every ending has been written to the disk. */
  void close() {
    disk.shutdown();
    try {
      if (!disk.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS)) {
        context.log.severe("Results are still being written to " + folder);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Ending keep(MatchReport report, Path file) {
    Ending ending = new Ending(report, file);
    endings.put(
        report instanceof MatchResult ? ((MatchResult) report).id : ((MatchInterrupted) report).id,
        ending);
    return ending;
  }

  private void send(Ending ending) {
    ending.resendAt = context.now() + RESEND_MILLIS;
    context.send(ending.report);
  }

  private void load(Path file) throws IOException {
    byte[] frame = Files.readAllBytes(file);
    try {
      Map<String, Object> stored = Frames.decode(frame);
      // Request ids start again with each run of the server, so a stored ending gets a new one.
      stored.put("id", context.nextId());
      boolean isResult = Message.classOf(stored) == MatchResult.class;
      keep(
          isResult
              ? Struct.read(MatchResult.class, stored)
              : Struct.read(MatchInterrupted.class, stored),
          file);
    } catch (IOException | IllegalArgumentException e) {
      Path aside = file.resolveSibling(file.getFileName() + ".damaged");
      Files.move(file, aside, StandardCopyOption.REPLACE_EXISTING);
      context.log.severe("A result could not be read, and is now " + aside + ": " + e);
    }
  }

  private void write(Path file, byte[] frame, Message report) {
    try {
      DurableFiles.write(file, frame);
    } catch (IOException e) {
      context.log.severe("Cannot write " + file + ", so only memory holds " + report + ": " + e);
    }
  }

  private void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      context.log.warning("Cannot delete " + file + ", which the daemon already has: " + e);
    }
  }

  private static final class Ending {
    final MatchReport report;
    final Path file;
    long resendAt;

    Ending(MatchReport report, Path file) {
      this.report = report;
      this.file = file;
    }
  }
}
