package kitqueue.paper.compat;

import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** Draws chat, titles and bars over the game. Text has {@code §} codes. */
public interface Hud {
  int TITLE_STAY_TICKS = 30;

  /** There is no fade in: a countdown's titles follow each other too closely. */
  int TITLE_FADE_TICKS = 10;

  static Hud of(Plugin plugin) {
    if (Reflect.has(
        Player.class, "sendTitle", String.class, String.class, int.class, int.class, int.class)) {
      return new SpigotHud();
    }
    return Servers.isGlowstone() ? new GlowstoneHud(plugin) : new AdventureHud(plugin);
  }

  /** A click opens {@code link} or runs {@code command}; either may be null. */
  void chat(Player player, String text, String link, String command);

  void title(Player player, String title, String subtitle);

  void actionBar(Player player, String text);

  /** Shows a full bar, or changes its text. Null hides the one that is shown. */
  void bossBar(Player player, String text);

  default void close() {}
}
