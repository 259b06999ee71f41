package kitqueue.venue;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.logging.Logger;
import kitqueue.client.DurableFiles;

/** Files that are written off the main thread, in order, and read back as last written. */
public final class JsonFiles implements AutoCloseable {
  private static final Gson JSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  private final Logger log;
  private final ExecutorService disk = Executors.newSingleThreadExecutor();

  /** The writes that are still waiting. An empty one deletes its file. */
  private final Map<Path, Optional<byte[]>> unwritten = new ConcurrentHashMap<>();

  public JsonFiles(Logger log) {
    this.log = log;
  }

  /** Reads a file, if it exists. The {@code check} throws if something in it is missing. */
  <T> Optional<T> read(Path file, Class<T> type, Consumer<T> check) throws IOException {
    Optional<byte[]> bytes = unwritten.get(file);
    if (bytes == null) {
      bytes = Files.exists(file) ? Optional.of(Files.readAllBytes(file)) : Optional.empty();
    }
    if (!bytes.isPresent()) {
      return Optional.empty();
    }
    try {
      T value = JSON.fromJson(new String(bytes.get(), StandardCharsets.UTF_8), type);
      check.accept(Objects.requireNonNull(value, "it is empty"));
      return Optional.of(value);
    } catch (RuntimeException e) {
      throw new IOException(file + " is damaged; mend or remove it: " + e.getMessage(), e);
    }
  }

  /** Saves the value, or deletes the file if it is null. */
  void write(Path file, Object value) {
    Optional<byte[]> bytes =
        Optional.ofNullable(value).map(it -> JSON.toJson(it).getBytes(StandardCharsets.UTF_8));
    unwritten.put(file, bytes);
    disk.execute(() -> flush(file));
  }

  /** Waits for the disk. */
  @Override
  public void close() {
    CompletableFuture.runAsync(() -> {}, disk).join();
    disk.shutdown();
  }

  private void flush(Path file) {
    Optional<byte[]> bytes = unwritten.get(file);
    if (bytes == null) {
      return;
    }
    try {
      if (bytes.isPresent()) {
        Files.createDirectories(file.getParent());
        DurableFiles.write(file, bytes.get());
      } else {
        Files.deleteIfExists(file);
      }
      unwritten.remove(file, bytes);
    } catch (IOException e) {
      log.severe("Cannot save " + file + ", so a restart would undo this change: " + e);
    }
  }
}
