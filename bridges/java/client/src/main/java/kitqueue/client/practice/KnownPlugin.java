package kitqueue.client.practice;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import kitqueue.client.practice.Adapter.Refusal;

/** The plugins that have an adapter, and the versions whose source each was checked against. */
public enum KnownPlugin {
  DUELS("Duels", DuelsAdapter::new, "3.5"),
  NEPTUNE("Neptune", NeptuneAdapter::new, "2.4", "2.5"),
  ZONE_PRACTICE("ZonePracticePro", ZonePracticeAdapter::new, "7.5");

  private final String pluginName;
  private final BiFunction<Object, Internals, Adapter> adapter;
  private final List<String> versions;

  KnownPlugin(String name, BiFunction<Object, Internals, Adapter> adapter, String... versions) {
    this.pluginName = name;
    this.adapter = adapter;
    this.versions = Arrays.asList(versions);
  }

  public static Optional<KnownPlugin> named(String name) {
    return Arrays.stream(values()).filter(known -> known.pluginName.equals(name)).findFirst();
  }

  /** The owner vouches for the versions in {@code alsoTry}. Throws a {@link Refusal}. */
  public Adapter adapt(
      Object plugin, Internals internals, String version, Collection<String> alsoTry) {
    Adapter adapted;
    try {
      adapted = adapter.apply(plugin, internals);
    } catch (Internals.Missing e) {
      throw new Refusal(knownVersions() + ", and this one has no " + e.getMessage());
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

  /** 3.5 stands for 3.5.3 and 3.5-SNAPSHOT, but not for 3.50. */
  boolean knows(String version) {
    return versions.stream().anyMatch(known -> version.matches(Pattern.quote(known) + "(\\D.*)?"));
  }

  private String knownVersions() {
    return "kitqueue has been checked with its version " + String.join(" and ", versions);
  }
}
