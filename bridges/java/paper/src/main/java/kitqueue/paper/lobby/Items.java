package kitqueue.paper.lobby;

import java.util.stream.Collectors;
import kitqueue.client.Item;
import kitqueue.paper.compat.Stacks;
import org.bukkit.Material;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.meta.ItemMeta;

/** Turns the daemon's items into the server's. */
final class Items {
  private Items() {}

  static ItemStack draw(Item item) {
    ItemStack stack = Stacks.named(item.icon).orElseGet(() -> new ItemStack(Material.PAPER));
    ItemMeta meta = stack.getItemMeta();
    meta.setDisplayName(upright(item.name));
    meta.setLore(item.lore.stream().map(Items::upright).collect(Collectors.toList()));
    Stacks.makeIcon(meta, item.count, item.glow);
    stack.setItemMeta(meta);
    stack.setAmount(Math.max(1, item.count));
    return stack;
  }

  static ItemStack lobbyItem(Item item) {
    ItemStack stack = draw(item);
    ItemMeta meta = stack.getItemMeta();
    Stacks.markLobbyItem(meta);
    stack.setItemMeta(meta);
    return stack;
  }

  /** An item's text is in italics until its first colour. */
  private static String upright(String text) {
    return "§f" + text;
  }
}
