package kitqueue.client;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kitqueue.client.wire.Messages;

/** A player's lobby items, and the command that each one runs. */
final class Hotbar {
  static final Hotbar EMPTY = new Hotbar(new Messages.Hotbar(null, null));

  /** The main item, or null. */
  final Item item;

  final List<Item> extras = new ArrayList<>();
  private final Map<Item, String> commands = new LinkedHashMap<>();

  Hotbar(Messages.Hotbar hotbar) {
    item = hotbar.item == null ? null : add(hotbar.item, hotbar.command);
    hotbar.extras.forEach(extra -> extras.add(add(extra.item, extra.command)));
  }

  /** The item in that slot, or null. */
  Item at(int slot) {
    return commands.keySet().stream().filter(each -> each.slot == slot).findFirst().orElse(null);
  }

  String commandOf(Item used) {
    return commands.get(used);
  }

  private Item add(Messages.Item sent, String command) {
    Item added = new Item(sent);
    commands.put(added, command);
    return added;
  }
}
