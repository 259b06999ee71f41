package kitqueue.client.practice;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import kitqueue.client.practice.Adapter.Refusal;

/**
 * The practice plugins that kitqueue knows. In each it can tell who is busy. Those with an adapter
 * can also host matches, in the versions that the adapter has been checked against.
 */
public enum KnownPlugin {
  DUELS("Duels", DuelsAdapter.ORIGINAL, Occupancy::ofDuels, DuelsAdapter::original, "3.5"),
  DUELS_FORK("Duels", DuelsAdapter.FORK, Occupancy::ofDuels, DuelsAdapter::fork, "7.5"),
  NEPTUNE("Neptune", "dev.lrxh.", Occupancy::ofNeptune, NeptuneAdapter::new, "2.4", "2.5"),
  ZONE_PRACTICE(
      "ZonePracticePro",
      "dev.nandi0813.",
      Occupancy::ofZonePractice,
      ZonePracticeAdapter::new,
      "7.5"),
  STRIKE_PRACTICE("StrikePractice", "ga.strikepractice.", Occupancy::ofStrikePractice, null),
  EDEN("Eden", "rip.diamond.", Occupancy::ofEden, null);

  private final String pluginName;
  private final String packagePrefix;
  private final BiFunction<Object, Internals, Occupancy> occupancy;
  private final BiFunction<Object, Internals, Adapter> adapter;
  private final List<String> versions;

  KnownPlugin(
      String name,
      String packagePrefix,
      BiFunction<Object, Internals, Occupancy> occupancy,
      BiFunction<Object, Internals, Adapter> adapter,
      String... versions) {
    this.pluginName = name;
    this.packagePrefix = packagePrefix;
    this.occupancy = occupancy;
    this.adapter = adapter;
    this.versions = Arrays.asList(versions);
  }

  /** The name alone is not enough, since many unrelated plugins are called Duels. */
  public static Optional<KnownPlugin> find(String name, String mainClass) {
    return Arrays.stream(values())
        .filter(known -> known.pluginName.equals(name) && mainClass.startsWith(known.packagePrefix))
        .findFirst();
  }

  public static boolean isKnownName(String name) {
    return Arrays.stream(values()).anyMatch(known -> known.pluginName.equals(name));
  }

  /** Throws {@link Internals.Missing} if this version has no known way to tell who is fighting. */
  public Occupancy occupancy(Object plugin, Internals internals) {
    return occupancy.apply(plugin, internals);
  }

  /** Whether it cancels all damage outside its own matches, in every world. */
  public boolean stopsOtherFights() {
    return this == NEPTUNE || this == EDEN;
  }

  public boolean hasAdapter() {
    return adapter != null;
  }

  /** Throws a {@link Refusal} for a version that is neither checked nor in {@code alsoTry}. */
  public Adapter adapt(
      Object plugin, Internals internals, String version, Collection<String> alsoTry) {
    Adapter adapted;
    try {
      adapted = adapter.apply(plugin, internals);
    } catch (Internals.Missing e) {
      throw new Refusal(knownVersions() + ", and this one differs: " + e.getMessage());
    }
    if (!knows(version) && !alsoTry.contains(version)) {
      throw new Refusal(
          knownVersions()
              + ". To try this one anyway, add \""
              + version
              + "\" to practice.try-versions in kitqueue's config.yml");
    }
    return adapted;
  }

  /**
   * A checked version covers its patches: 3.5 stands for 3.5.3 and 3.5-SNAPSHOT, but not for 3.50.
   */
  boolean knows(String version) {
    return versions.stream().anyMatch(known -> version.matches(Pattern.quote(known) + "(\\D.*)?"));
  }

  private String knownVersions() {
    return "kitqueue has been checked with its version " + String.join(" and ", versions);
  }
}
