package kitqueue.venue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The lobby spawn, arenas and kits. What is set with /kqsetup is saved after every change, and
 * replaces the kits of kits.yml and the generated arenas.
 */
public final class Venue {
  /** The world that holds the arenas' copies. */
  public static final String SCRATCH_WORLD = "kitqueue_arenas";

  private final Path file;
  private final JsonFiles files;
  private final Predicate<String> isLoaded;
  private final Map<String, Kit> listed;
  private final Contents contents;

  private static final class Contents {
    Spot lobby;

    /** Null in a file of version 0.1.0, where a server without a lobby spawn was for fights. */
    Boolean fightsOnly;

    TreeMap<String, ArenaPlan> arenas = new TreeMap<>();
    TreeMap<String, SavedKit> kits = new TreeMap<>();

    void check() {
      Optional.ofNullable(lobby).ifPresent(Spot::check);
      arenas.values().forEach(ArenaPlan::check);
      kits.values().forEach(SavedKit::check);
    }
  }

  /** {@code listed} has the kits of kits.yml. {@code isLoaded} is asked about a world's name. */
  public Venue(Path file, JsonFiles files, Map<String, Kit> listed, Predicate<String> isLoaded)
      throws IOException {
    this.file = file;
    this.files = files;
    this.listed = listed;
    this.isLoaded = isLoaded;
    Optional<Contents> stored = files.read(file, Contents.class, Contents::check);
    this.contents = stored.orElseGet(Contents::new);
    if (contents.fightsOnly == null) {
      contents.fightsOnly = stored.isPresent() && contents.lobby == null;
    }
  }

  /** Names ignore letter case. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Whether players may wait and queue here. They may unless the owner has said otherwise. */
  public boolean isLobby() {
    return !contents.fightsOnly;
  }

  /** The spawn that the owner set. Empty if there is none, or its world is not loaded. */
  public Optional<Spot> lobby() {
    return Optional.ofNullable(contents.lobby).filter(spawn -> isLoaded.test(spawn.world));
  }

  public Map<String, ArenaPlan> arenas() {
    return Collections.unmodifiableMap(contents.arenas);
  }

  public Optional<Kit> kit(String name) {
    return saved(name).over(listed.get(key(name)));
  }

  /** Whether a part of the kit was set with /kqsetup. */
  public boolean isSaved(String kit) {
    return contents.kits.containsKey(key(kit));
  }

  /** Says what keeps an arena from use, as the end of a sentence that begins with its name. */
  public Optional<String> problemOf(ArenaPlan plan) {
    return plan.problem(isLoaded);
  }

  /** The owner's finished arenas that a kit may use or, if there are none, its generated one. */
  public List<Layout> arenasFor(String kit) {
    Blueprint generated = kit(kit).map(it -> it.blueprint).orElse(Blueprint.FIELD);
    // A kit that is won by a fall could never end in an arena that was built for swords.
    boolean onlyByName = generated == Blueprint.PLATFORM && saved(kit).rules == null;
    List<Layout> own =
        contents.arenas.values().stream()
            .filter(plan -> plan.allows(kit, onlyByName) && !problemOf(plan).isPresent())
            .collect(Collectors.toList());
    return own.isEmpty() ? Collections.singletonList(generated) : own;
  }

  public boolean canHost(String kit) {
    return kit(kit).isPresent();
  }

  /** Sets the lobby spawn. Null makes this a server for fights only. */
  public void setLobby(Spot spawn) {
    contents.lobby = spawn;
    contents.fightsOnly = spawn == null;
    files.write(file, contents);
  }

  /** Saves an arena, or deletes it if the plan is null. */
  public void setArena(String name, ArenaPlan plan) {
    contents.arenas.compute(key(name), (same, old) -> plan);
    files.write(file, contents);
  }

  public void setLoadout(String kit, Loadout loadout) {
    contents.kits.computeIfAbsent(key(kit), name -> new SavedKit()).loadout = loadout;
    files.write(file, contents);
  }

  public void setRules(String kit, Set<Rule> rules) {
    contents.kits.computeIfAbsent(key(kit), name -> new SavedKit()).rules = rules;
    files.write(file, contents);
  }

  /** Forgets what was set with /kqsetup, which leaves what kits.yml says. */
  public void forgetKit(String kit) {
    contents.kits.remove(key(kit));
    files.write(file, contents);
  }

  private SavedKit saved(String kit) {
    return contents.kits.getOrDefault(key(kit), new SavedKit());
  }
}
