package kitqueue.paper.compat;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import net.kyori.adventure.bossbar.BossBar;
import net.kyori.adventure.platform.bukkit.BukkitAudiences;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.event.ClickEvent;
import net.kyori.adventure.text.serializer.legacy.LegacyComponentSerializer;
import net.kyori.adventure.title.Title;
import net.kyori.adventure.util.Ticks;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** Draws through Adventure, for servers before 1.11. On 1.8 a boss bar is an unseen wither. */
class AdventureHud implements Hud {
  private static final Title.Times TIMES =
      Title.Times.times(
          Duration.ZERO, Ticks.duration(TITLE_STAY_TICKS), Ticks.duration(TITLE_FADE_TICKS));

  private final BukkitAudiences audiences;
  private final Map<UUID, BossBar> bars = new HashMap<>();

  AdventureHud(Plugin plugin) {
    audiences = BukkitAudiences.create(plugin);
  }

  @Override
  public void chat(Player player, String text, String link, String command) {
    Component line = parse(text);
    if (link != null) {
      line = line.clickEvent(ClickEvent.openUrl(link));
    } else if (command != null) {
      line = line.clickEvent(ClickEvent.runCommand(command));
    }
    audiences.player(player).sendMessage(line);
  }

  @Override
  public void title(Player player, String title, String subtitle) {
    audiences.player(player).showTitle(Title.title(parse(title), parse(subtitle), TIMES));
  }

  @Override
  public void actionBar(Player player, String text) {
    audiences.player(player).sendActionBar(parse(text));
  }

  @Override
  public void bossBar(Player player, String text) {
    UUID id = player.getUniqueId();
    if (text == null) {
      audiences.player(player).hideBossBar(bars.remove(id));
    } else if (bars.containsKey(id)) {
      bars.get(id).name(parse(text));
    } else {
      bars.put(id, BossBar.bossBar(parse(text), 1, BossBar.Color.YELLOW, BossBar.Overlay.PROGRESS));
      audiences.player(player).showBossBar(bars.get(id));
    }
  }

  @Override
  public void close() {
    audiences.close();
  }

  private static Component parse(String text) {
    return LegacyComponentSerializer.legacySection().deserialize(text);
  }
}
