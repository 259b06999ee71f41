package kitqueue.paper.compat;

import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** Glowstone has none of the classes that Adventure writes packets with, and no boss bar at all. */
final class GlowstoneHud extends AdventureHud {
  GlowstoneHud(Plugin plugin) {
    super(plugin);
  }

  @Override
  public void title(Player player, String title, String subtitle) {
    try {
      Class<?> type = Class.forName("org.github.paperspigot.Title");
      Object made =
          type.getConstructor(String.class, String.class, int.class, int.class, int.class)
              .newInstance(title, subtitle, 0, TITLE_STAY_TICKS, TITLE_FADE_TICKS);
      Player.class.getMethod("sendTitle", type).invoke(player, made);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot show a title", e);
    }
  }

  @Override
  public void actionBar(Player player, String text) {
    Reflect.method(player.getClass(), "sendActionBarMessage", String.class)
        .ifPresent(send -> Reflect.call(send, player, text));
  }
}
