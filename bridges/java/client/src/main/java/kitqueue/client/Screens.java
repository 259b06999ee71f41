package kitqueue.client;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import kitqueue.client.wire.Message;

/** Turns the daemon's messages into calls on the {@link Display}, for those who are online. */
final class Screens {
  private final Context context;
  private final Display display;
  private final Roster roster;
  private final Map<String, Teaser> teasers = new HashMap<>();

  Screens(Context context, Roster roster) {
    this.context = context;
    this.display = context.display;
    this.roster = roster;
  }

  void chat(Message chat) {
    UUID to = chat.uuid("player");
    if (to.equals(Bridge.NOBODY)) {
      console(chat.text("text"));
    } else if (roster.get(to) != null) {
      display.chat(to, chat.text("text"), chat.text("link", null), chat.text("command", null));
    }
  }

  void console(String text) {
    context.log.info(text.replaceAll("§.", ""));
  }

  void title(OnlinePlayer to, Message title) {
    display.title(to.id, title.text("title"), title.text("subtitle", ""));
  }

  void actionBars(Message message) {
    message
        .map("bars", String.class)
        .forEach(
            (id, text) ->
                roster.ifOnline(UUID.fromString(id), player -> display.actionBar(player.id, text)));
  }

  void hotbar(OnlinePlayer to, Message hotbar) {
    to.hotbar = new Hotbar(hotbar);
    roster.drawHotbar(to);
  }

  void menu(OnlinePlayer to, Message message) {
    Menu menu = new Menu(message);
    if (!menu.refresh || menu.id == to.menu) {
      // A server reports the old window closed as the new one opens; that is not the player's
      // doing.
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

  void teaser(Message message) {
    String bar = message.text("bar");
    teasers.put(bar, new Teaser(message));
    for (String id : message.list("remove", String.class)) {
      OnlinePlayer player = roster.get(UUID.fromString(id));
      if (player != null && bar.equals(player.teaser)) {
        player.teaser = null;
      }
    }
    for (String id : message.list("add", String.class)) {
      roster.ifOnline(UUID.fromString(id), player -> player.teaser = bar);
    }
    roster.all().forEach(this::drawBossBar);
  }

  /** Takes down what only a live daemon keeps true. */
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
    Teaser teaser = teasers.get(player.teaser);
    String due = teaser == null || player.id.equals(teaser.featured) ? null : teaser.text;
    if (!Objects.equals(due, player.bossBar)) {
      player.bossBar = due;
      display.bossBar(player.id, due);
    }
  }

  private static final class Teaser {
    final String text;
    final UUID featured;

    Teaser(Message message) {
      text = message.text("text", null);
      featured = message.has("featured") ? message.uuid("featured") : null;
    }
  }
}
