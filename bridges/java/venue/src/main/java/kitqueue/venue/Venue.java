package kitqueue.venue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The lobby spawn, arenas and kits, saved after every change. */
public final class Venue {
  /** The world that holds the arenas' copies. */
  public static final String SCRATCH_WORLD = "kitqueue_arenas";

  private final Path file;
  private final JsonFiles files;
  private final Predicate<String> isLoaded;
  private final Contents contents;

  private static final class Contents {
    Spot lobby;
    TreeMap<String, ArenaPlan> arenas = new TreeMap<>();
    TreeMap<String, Kit> kits = new TreeMap<>();

    void check() {
      Optional.ofNullable(lobby).ifPresent(Spot::check);
      arenas.values().forEach(ArenaPlan::check);
      kits.values().forEach(Kit::check);
    }
  }

  /** {@code isLoaded} is asked about a world, by its name. */
  public Venue(Path file, JsonFiles files, Predicate<String> isLoaded) throws IOException {
    this.file = file;
    this.files = files;
    this.isLoaded = isLoaded;
    this.contents = files.read(file, Contents.class, Contents::check).orElseGet(Contents::new);
  }

  /** Names ignore letter case. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Empty while its world is not loaded. */
  public Optional<Spot> lobby() {
    return Optional.ofNullable(contents.lobby).filter(spawn -> isLoaded.test(spawn.world));
  }

  public Map<String, ArenaPlan> arenas() {
    return Collections.unmodifiableMap(contents.arenas);
  }

  public Optional<Kit> kit(String name) {
    return Optional.ofNullable(contents.kits.get(key(name)));
  }

  /** What keeps an arena from use, as the end of a sentence that begins with its name. */
  public Optional<String> problemOf(ArenaPlan plan) {
    return plan.problem(isLoaded);
  }

  /** The finished arenas that a kit may use, for a match of that many sides. */
  public List<ArenaPlan> arenasFor(String kit, int sides) {
    return contents.arenas.values().stream()
        .filter(plan -> plan.allows(kit) && plan.spawns.size() >= sides)
        .filter(plan -> !problemOf(plan).isPresent())
        .collect(Collectors.toList());
  }

  public boolean canHost(String kit) {
    return kit(kit).isPresent() && !arenasFor(kit, 2).isEmpty();
  }

  public void setLobby(Spot spawn) {
    contents.lobby = spawn;
    files.write(file, contents);
  }

  /** Null deletes it. */
  public void setArena(String name, ArenaPlan plan) {
    contents.arenas.compute(key(name), (same, old) -> plan);
    files.write(file, contents);
  }

  /** Null deletes it. */
  public void setKit(String name, Kit kit) {
    contents.kits.compute(key(name), (same, old) -> kit);
    files.write(file, contents);
  }
}
