package kitqueue.client;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kitqueue.client.wire.Message;

/** A player's lobby items, and the command that each one runs. */
final class Hotbar {
  static final Hotbar EMPTY = new Hotbar(Message.struct());

  /** The main item, or null. */
  final Item item;

  final List<Item> extras = new ArrayList<>();
  private final Map<Item, String> commands = new LinkedHashMap<>();

  Hotbar(Message hotbar) {
    item = hotbar.has("item") ? add(hotbar) : null;
    hotbar.list("extras", Message.class).forEach(extra -> extras.add(add(extra)));
  }

  /** The item in that slot, or null. */
  Item at(int slot) {
    return commands.keySet().stream().filter(each -> each.slot == slot).findFirst().orElse(null);
  }

  String commandOf(Item used) {
    return commands.get(used);
  }

  private Item add(Message entry) {
    Item added = new Item(entry.struct("item"));
    commands.put(added, entry.text("command", ""));
    return added;
  }
}
