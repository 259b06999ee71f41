package kitqueue.paper.adapters;

import java.util.List;
import kitqueue.client.practice.KitNames;
import org.bukkit.configuration.Configuration;

/** The {@code practice} section of config.yml. */
public final class PracticeSettings {
  final boolean enabled;
  final KitNames kits;
  final List<String> tryVersions;

  public PracticeSettings(Configuration config) {
    enabled = config.getBoolean("practice.enabled");
    kits = new KitNames(config.getList("practice.kits"));
    tryVersions = config.getStringList("practice.try-versions");
  }
}
