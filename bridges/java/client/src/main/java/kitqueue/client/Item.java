package kitqueue.client;

import java.util.List;
import kitqueue.client.wire.Messages;

/** An item in a menu or the hotbar. */
public final class Item {
  public final int slot;

  /** A modern item id in lower case, such as {@code diamond_sword}. Draw paper if it is unknown. */
  public final String icon;

  public final String name;
  public final List<String> lore;
  public final int count;
  public final boolean glow;

  Item(Messages.Item item) {
    slot = (int) item.slot;
    icon = item.icon;
    name = item.name;
    lore = item.lore;
    count = (int) item.count;
    glow = item.glow;
  }
}
