package kitqueue.venue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.UUID;

/** A file for each player who is owed something, so that a crash does not cost it them. */
public final class Stashes {
  private final Path folder;
  private final JsonFiles files;

  public Stashes(Path folder, JsonFiles files) {
    this.folder = folder;
    this.files = files;
  }

  /** Returns a blank stash if nothing is owed. */
  public Stash of(UUID player) {
    try {
      return files.read(file(player), Stash.class, Stash::check).orElseGet(Stash::new);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  public void save(UUID player, Stash stash) {
    files.write(file(player), stash.isEmpty() ? null : stash);
  }

  private Path file(UUID player) {
    return folder.resolve(player + ".json");
  }
}
