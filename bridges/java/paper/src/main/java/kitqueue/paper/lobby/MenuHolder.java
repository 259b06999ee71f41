package kitqueue.paper.lobby;

import java.util.List;
import kitqueue.client.Item;
import kitqueue.client.Menu;
import kitqueue.paper.compat.Stacks;
import org.bukkit.Bukkit;
import org.bukkit.inventory.Inventory;
import org.bukkit.inventory.InventoryHolder;
import org.bukkit.inventory.ItemStack;

/** Marks an inventory as a menu. */
final class MenuHolder implements InventoryHolder {
  private static final int ROW = 9;

  final Menu menu;
  private final Inventory inventory;

  MenuHolder(Menu menu) {
    this.menu = menu;
    this.inventory = Bukkit.createInventory(this, menu.rows * ROW, Stacks.fitTitle(menu.title));
  }

  /** Returns the menu in {@code top}, the upper half of a screen, or null if it is no menu. */
  static MenuHolder of(Inventory top) {
    InventoryHolder holder = top == null ? null : Stacks.holderOf(top);
    return holder instanceof MenuHolder ? (MenuHolder) holder : null;
  }

  /** Whether {@code next} can be drawn in this window, which keeps the cursor where it is. */
  boolean fits(Menu next) {
    return next.id == menu.id && next.rows == menu.rows && next.title.equals(menu.title);
  }

  void draw(List<Item> items) {
    ItemStack[] contents = new ItemStack[inventory.getSize()];
    items.forEach(item -> contents[item.slot] = Items.draw(item));
    inventory.setContents(contents);
  }

  @Override
  public Inventory getInventory() {
    return inventory;
  }
}
