package kitqueue.paper.lobby;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import kitqueue.client.Display;
import kitqueue.client.Item;
import kitqueue.client.Menu;
import kitqueue.paper.compat.Hud;
import kitqueue.paper.compat.Players;
import kitqueue.paper.compat.Stacks;
import org.bukkit.Material;
import org.bukkit.entity.Player;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.PlayerInventory;

/** Draws the daemon's messages. */
public final class PaperDisplay implements Display {
  private final Hud hud;
  private final Map<UUID, Item> lobbyItems = new HashMap<>();

  public PaperDisplay(Hud hud) {
    this.hud = hud;
  }

  @Override
  public void chat(UUID player, String text, String link, String command) {
    hud.chat(Players.byId(player), text, link, command);
  }

  @Override
  public void title(UUID player, String title, String subtitle) {
    hud.title(Players.byId(player), title, subtitle);
  }

  @Override
  public void actionBar(UUID player, String text) {
    hud.actionBar(Players.byId(player), text);
  }

  @Override
  public void bossBar(UUID player, String text) {
    hud.bossBar(Players.byId(player), text);
  }

  @Override
  public void menu(UUID id, Menu menu) {
    Player player = Players.byId(id);
    MenuHolder open = MenuHolder.of(Stacks.openTo(player));
    if (open != null && open.fits(menu)) {
      open.draw(menu.items);
    } else if (open != null || !menu.refresh) {
      MenuHolder next = new MenuHolder(menu);
      next.draw(menu.items);
      player.openInventory(next.getInventory());
    }
  }

  @Override
  public void closeMenu(UUID id) {
    Player player = Players.byId(id);
    if (MenuHolder.of(Stacks.openTo(player)) != null) {
      player.closeInventory();
    }
  }

  @Override
  public void hotbar(UUID player, Item item) {
    lobbyItems.compute(player, (same, old) -> item);
    redrawHotbar(Players.byId(player));
  }

  /** It never takes the place of a player's own item. With no room, they go without. */
  void redrawHotbar(Player player) {
    Item item = lobbyItems.get(player.getUniqueId());
    PlayerInventory inventory = player.getInventory();
    for (int slot = 0; slot < inventory.getSize(); slot++) {
      if (Stacks.isLobbyItem(inventory.getItem(slot))) {
        inventory.clear(slot);
      }
    }
    if (item != null) {
      ItemStack there = inventory.getItem(item.slot);
      int slot =
          there == null || there.getType() == Material.AIR ? item.slot : inventory.firstEmpty();
      if (slot >= 0) {
        inventory.setItem(slot, Items.lobbyItem(item));
      }
    }
  }
}
