package kitqueue.client;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import kitqueue.client.wire.Messages;

/** Turns the daemon's messages into calls on the {@link Display}, for those who are online. */
final class Screens {
  private final Context context;
  private final Display display;
  private final Roster roster;
  private final Map<String, Messages.Teaser> teasers = new HashMap<>();

  Screens(Context context, Roster roster) {
    this.context = context;
    this.display = context.display;
    this.roster = roster;
  }

  void chat(Messages.Chat chat) {
    if (chat.player.equals(Bridge.NOBODY)) {
      console(chat.text);
    } else {
      roster.ifOnline(chat.player, to -> display.chat(to.id, chat.text, chat.link, chat.command));
    }
  }

  void console(String text) {
    context.log.info(text.replaceAll("§.", ""));
  }

  void title(OnlinePlayer to, Messages.Title title) {
    display.title(to.id, title.title, title.subtitle);
  }

  void actionBars(Messages.ActionBars message) {
    message.bars.forEach((id, text) -> roster.ifOnline(id, to -> display.actionBar(id, text)));
  }

  void hotbar(OnlinePlayer to, Messages.Hotbar hotbar) {
    to.hotbar = new Hotbar(hotbar);
    roster.drawHotbar(to);
  }

  void menu(OnlinePlayer to, Messages.Menu message) {
    Menu menu = new Menu(message);
    if (!menu.refresh || menu.id == to.menu) {
      // The server reports the old menu closed as the new one opens. That must not be passed on.
      to.menu = OnlinePlayer.NO_MENU;
      display.menu(to.id, menu);
      to.menu = menu.id;
    }
  }

  void closeMenu(OnlinePlayer player) {
    if (player.menu != OnlinePlayer.NO_MENU) {
      player.menu = OnlinePlayer.NO_MENU;
      display.closeMenu(player.id);
    }
  }

  void teaser(Messages.Teaser teaser) {
    teasers.put(teaser.bar, teaser);
    for (UUID id : teaser.remove) {
      OnlinePlayer player = roster.get(id);
      if (player != null && teaser.bar.equals(player.teaser)) {
        player.teaser = null;
      }
    }
    teaser.add.forEach(id -> roster.ifOnline(id, player -> player.teaser = teaser.bar));
    roster.all().forEach(this::drawBossBar);
  }

  /** Hides the boss bars and closes the menus, which would go stale without the daemon. */
  void clear() {
    teasers.clear();
    roster.all().forEach(this::forget);
  }

  void forget(OnlinePlayer player) {
    player.teaser = null;
    context.guard("hiding a boss bar", () -> drawBossBar(player));
    context.guard("closing a menu", () -> closeMenu(player));
  }

  private void drawBossBar(OnlinePlayer player) {
    Messages.Teaser teaser = teasers.get(player.teaser);
    String due = teaser == null || player.id.equals(teaser.featured) ? null : teaser.text;
    if (!Objects.equals(due, player.bossBar)) {
      player.bossBar = due;
      display.bossBar(player.id, due);
    }
  }
}
