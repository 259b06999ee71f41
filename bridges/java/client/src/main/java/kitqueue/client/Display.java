package kitqueue.client;

import java.util.List;
import java.util.UUID;

/**
 * Draws what the daemon sends. Text is ready to show, with {@code §} codes. Every call is on the
 * main thread, for a player who is online.
 */
public interface Display {
  /**
   * Shows a line of chat. A click on it opens {@code link} or runs {@code command}; either may be
   * null.
   */
  void chat(UUID player, String text, String link, String command);

  void title(UUID player, String title, String subtitle);

  /** Shows text above the hotbar. An empty text clears it. */
  void actionBar(UUID player, String text);

  /** Shows a full boss bar, or changes its text. Null hides it. */
  void bossBar(UUID player, String text);

  /** Opens a chest menu, or with {@link Menu#refresh} redraws the one that is open. */
  void menu(UUID player, Menu menu);

  void closeMenu(UUID player);

  /** Gives the lobby item in place of any earlier one. Null takes it away. */
  void hotbar(UUID player, Item item);

  /** Gives more lobby items, such as "leave the queue", in place of the earlier extras. */
  default void hotbarExtras(UUID player, List<Item> items) {}
}
