package kitqueue.paper.hooks;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import kitqueue.client.Bridge;
import kitqueue.paper.api.Kitqueue;
import me.clip.placeholderapi.expansion.PlaceholderExpansion;
import org.bukkit.OfflinePlayer;

/**
 * {@code %kitqueue_NAME%}. Scoreboards ask often and on any thread, so answers come from a cache.
 */
public final class Placeholders extends PlaceholderExpansion {
  private static final long FRESH_SECONDS = 1;
  private static final long FORGOTTEN_SECONDS = 60;

  private final Kitqueue kitqueue;
  private final String version;
  private final Cache<UUID, Boolean> asked =
      CacheBuilder.newBuilder().expireAfterWrite(FRESH_SECONDS, TimeUnit.SECONDS).build();
  private final Cache<UUID, Map<String, String>> answers =
      CacheBuilder.newBuilder().expireAfterAccess(FORGOTTEN_SECONDS, TimeUnit.SECONDS).build();

  public Placeholders(Kitqueue kitqueue, String version) {
    this.kitqueue = kitqueue;
    this.version = version;
  }

  public static void install(Kitqueue kitqueue, String version) {
    new Placeholders(kitqueue, version).register();
  }

  @Override
  public String getIdentifier() {
    return "kitqueue";
  }

  @Override
  public String getAuthor() {
    return "kitqueue";
  }

  @Override
  public String getVersion() {
    return version;
  }

  @Override
  public boolean persist() {
    return true;
  }

  /** Empty until the daemon's first answer. Null leaves an unknown name as it was typed. */
  @Override
  public String onRequest(OfflinePlayer player, String name) {
    // A hologram asks for no player.
    boolean isPersonal = player != null && player.isOnline() && !name.startsWith("top_");
    UUID id = isPersonal ? player.getUniqueId() : Bridge.NOBODY;
    if (asked.asMap().putIfAbsent(id, true) == null) {
      kitqueue.placeholders(id).thenAccept(values -> answers.put(id, values));
    }
    Map<String, String> values = answers.getIfPresent(id);
    return values == null || values.isEmpty()
        ? ""
        : values.getOrDefault(name, isPersonal ? null : "");
  }
}
