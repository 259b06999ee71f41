package kitqueue.venue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder of the scratch world. A file in it says that it is the plugin's to empty. */
public final class ScratchFolder {
  private static final String MARKER = "deleted-at-every-start.txt";

  /** A file's time can lag behind the clock, by up to two seconds on FAT. */
  private static final Duration SLACK = Duration.ofSeconds(2);

  private final Path folder;

  public ScratchFolder(Path folder) {
    this.folder = folder;
  }

  public boolean exists() {
    return Files.exists(folder);
  }

  public boolean isMarked() {
    return Files.exists(folder.resolve(MARKER));
  }

  /** Whether it has a world's files from before then. */
  public boolean wasUsedBefore(Instant then) throws IOException {
    for (Path path : contents()) {
      Instant written = Files.getLastModifiedTime(path).toInstant();
      if (Files.isRegularFile(path) && written.isBefore(then.minus(SLACK))) {
        return true;
      }
    }
    return false;
  }

  public IOException notOurs() {
    return new IOException(folder + " was not made by kitqueue, which needs that name: move it");
  }

  public void mark() throws IOException {
    Files.createDirectories(folder);
    Files.write(
        folder.resolve(MARKER),
        Collections.singleton("kitqueue empties this world. Build nothing here."));
  }

  public void empty() throws IOException {
    for (Path path : contents()) {
      Files.delete(path);
    }
  }

  /** Lists everything but the marker, with each folder after what is in it. */
  private List<Path> contents() throws IOException {
    if (!exists()) {
      return Collections.emptyList();
    }
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.filter(path -> !path.equals(folder) && !path.equals(folder.resolve(MARKER)))
          .sorted(Comparator.reverseOrder())
          .collect(Collectors.toList());
    }
  }
}
