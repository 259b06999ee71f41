package kitqueue.client;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import kitqueue.client.wire.Messages;

/** A chest menu. Its items must not be movable. */
public final class Menu {
  /** What to pass to {@link Bridge#menuClicked} and {@link Bridge#menuClosed}. */
  public final long id;

  public final String title;
  public final int rows;
  public final List<Item> items;

  /** True if the player already has this menu open. */
  public final boolean refresh;

  Menu(Messages.Menu menu) {
    id = menu.menu;
    title = menu.title;
    rows = (int) menu.rows;
    items =
        Collections.unmodifiableList(
            menu.items.stream().map(Item::new).collect(Collectors.toList()));
    refresh = menu.refresh;
  }
}
