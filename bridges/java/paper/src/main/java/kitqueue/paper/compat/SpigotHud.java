package kitqueue.paper.compat;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import net.md_5.bungee.api.ChatMessageType;
import net.md_5.bungee.api.chat.BaseComponent;
import net.md_5.bungee.api.chat.ClickEvent;
import net.md_5.bungee.api.chat.TextComponent;
import org.bukkit.Bukkit;
import org.bukkit.boss.BarColor;
import org.bukkit.boss.BarStyle;
import org.bukkit.boss.BossBar;
import org.bukkit.entity.Player;

/** Draws through Spigot's own API, which has all that we need from 1.11. */
final class SpigotHud implements Hud {
  private final Map<UUID, BossBar> bars = new HashMap<>();

  @Override
  public void chat(Player player, String text, String link, String command) {
    BaseComponent line = new TextComponent(TextComponent.fromLegacyText(text));
    if (link != null) {
      line.setClickEvent(new ClickEvent(ClickEvent.Action.OPEN_URL, link));
    } else if (command != null) {
      line.setClickEvent(new ClickEvent(ClickEvent.Action.RUN_COMMAND, command));
    }
    player.spigot().sendMessage(line);
  }

  @Override
  public void title(Player player, String title, String subtitle) {
    player.sendTitle(title, subtitle, 0, TITLE_STAY_TICKS, TITLE_FADE_TICKS);
  }

  @Override
  public void actionBar(Player player, String text) {
    player.spigot().sendMessage(ChatMessageType.ACTION_BAR, TextComponent.fromLegacyText(text));
  }

  @Override
  public void bossBar(Player player, String text) {
    UUID id = player.getUniqueId();
    if (text == null) {
      bars.remove(id).removeAll();
    } else if (bars.containsKey(id)) {
      bars.get(id).setTitle(text);
    } else {
      bars.put(id, Bukkit.createBossBar(text, BarColor.YELLOW, BarStyle.SOLID));
      bars.get(id).addPlayer(player);
    }
  }
}
