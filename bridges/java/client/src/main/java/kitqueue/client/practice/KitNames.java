package kitqueue.client.practice;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Which of a practice plugin's kits is meant by one of the daemon's. */
public final class KitNames {
  private final Map<String, String> renamed = new HashMap<>();

  /** Each of the {@code pairs} reads {@code nodebuff = Pot PvP}. */
  public KitNames(List<?> pairs) {
    for (Object pair : pairs) {
      String[] names = String.valueOf(pair).split("=", 2);
      if (!(pair instanceof String) || names.length < 2 || plain(names[0]).isEmpty()) {
        throw new IllegalArgumentException(
            "practice.kits has " + pair + ", but needs lines such as \"nodebuff = Pot PvP\"");
      }
      if (renamed.put(plain(names[0]), names[1].trim()) != null) {
        throw new IllegalArgumentException("practice.kits has " + names[0].trim() + " twice");
      }
    }
  }

  /** An exact name is preferred to one that differs in case, spaces or punctuation. */
  public Optional<String> find(String kit, List<String> offered) {
    String wanted = renamed.getOrDefault(plain(kit), kit);
    return offered.contains(wanted)
        ? Optional.of(wanted)
        : offered.stream()
            .filter(name -> !wanted.isEmpty() && plain(name).equals(plain(wanted)))
            .findFirst();
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }
}
