package kitqueue.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.logging.Logger;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import kitqueue.client.DurableFiles;

/**
 * The daemon's two folders on the disk.
 *
 * <p>{@code runtime/} is ours. It is compared with the jar at every start, and unpacked again if it
 * differs, which covers an upgrade, a crash while unpacking and a careless copy alike. {@code
 * daemon/} is the owner's: their config and data. Only a missing config.yml is ever written there.
 */
final class Installation {
  private static final long MEGABYTE = 1_000_000;

  /** Room for Python's compiled files and a new database. */
  private static final long SPARE_BYTES = 30 * MEGABYTE;

  final Path config;
  private final Path jar;
  private final Path folder;
  private final Path runtime;
  private final Path scratch;
  private final Logger log;
  private volatile Path python;

  /** Tests replace these two, to be on another machine. */
  String platform = Bundle.platformOf(System.getProperty("os.name"), System.getProperty("os.arch"));

  ToLongFunction<File> freeBytes = File::getUsableSpace;

  Installation(Path jar, Path folder, Logger log) {
    this.jar = jar;
    this.folder = folder.toAbsolutePath().normalize();
    this.runtime = this.folder.resolve("runtime");
    this.scratch = runtime.resolve("tmp");
    this.config = this.folder.resolve("daemon").resolve("config.yml");
    this.log = log;
  }

  /** Makes the daemon ready to start. It reads or writes the whole runtime, so it is slow. */
  void prepare() throws LaunchException {
    try (Bundle bundle = new Bundle(jar)) {
      bundle.requirePlatform(platform);
      Path finished = runtime.resolve("unpacked-" + bundle.build);
      if (!Files.exists(finished) || !bundle.isWholeIn(runtime)) {
        unpack(bundle);
        Files.createFile(finished);
      }
      if (!Files.exists(config)) {
        Files.createDirectories(config.getParent());
        DurableFiles.write(config, bundle.config());
      }
      Files.createDirectories(scratch);
      Path interpreter = runtime.resolve(bundle.python);
      // This is done at every start, since FTP and panels' backups lose the permission.
      interpreter.toFile().setExecutable(true, false);
      python = interpreter;
    } catch (ZipException e) {
      throw new LaunchException(
          "%s is damaged: %s. Upload it again, and restart the server.", jar, e.getMessage());
    } catch (AccessDeniedException e) {
      throw new LaunchException(
          "The server's user may not write %s. Give it that right, and restart the server.",
          e.getFile());
    } catch (IOException e) {
      throw new LaunchException(
          "Cannot unpack the daemon into %s: %s. Make room on that disk, and restart the server.",
          folder, e.getMessage());
    }
  }

  boolean isPrepared() {
    return python != null;
  }

  /** Starts {@code kitqueue} in the server's own folder, with both of its outputs in one stream. */
  Process execute(List<String> arguments) throws LaunchException {
    // With -I, a Python that the machine has, or its settings, cannot affect ours.
    ProcessBuilder builder = new ProcessBuilder(python.toString(), "-I", "-u", "-X", "utf8");
    builder.command().add(runtime.resolve("kqdaemon").toString());
    builder.command().addAll(arguments);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("KITQUEUE_"));
    environment.put("KITQUEUE_CONFIG", config.toString());
    environment.put("KITQUEUE_NEEDS_YES", "1"); // A console cannot answer "Are you sure?".
    // Webhooks need this, as OpenSSL would look for certificates where it was built.
    environment.putIfAbsent("SSL_CERT_DIR", runtime.resolve("authorities").toString());
    environment.put("TMPDIR", scratch.toString()); // A panel's own /tmp is tiny.
    environment.remove("FORCE_COLOR");
    environment.put("COLUMNS", "120");
    environment.put("TYPER_USE_RICH", "0");
    try {
      return builder.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw Bundle.cannotExecute(e);
    }
  }

  private void unpack(Bundle bundle) throws IOException, LaunchException {
    boolean isAgain = Files.exists(runtime);
    delete(runtime);
    Files.createDirectories(folder);
    long needed = bundle.unpackedBytes() + SPARE_BYTES;
    long free = freeBytes.applyAsLong(folder.toFile());
    if (free < needed) {
      throw new LaunchException(
          "The daemon needs %d MB in %s, and that disk has %d MB free. Make room, and restart the"
              + " server.",
          needed / MEGABYTE, folder, free / MEGABYTE);
    }
    log.info(
        isAgain
            ? "Unpacking the daemon again, as "
                + runtime
                + " is from another version, unfinished or damaged. Your settings and data stay."
            : "Unpacking the daemon into " + runtime);
    try {
      bundle.unpackInto(runtime);
    } catch (IOException e) {
      delete(runtime); // If the disk is full, the server needs this room to save its worlds.
      throw e;
    }
  }

  private static void delete(Path tree) throws IOException {
    if (Files.exists(tree)) {
      try (Stream<Path> paths = Files.walk(tree)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toArray(Path[]::new)) {
          Files.delete(path);
        }
      }
    }
  }
}
