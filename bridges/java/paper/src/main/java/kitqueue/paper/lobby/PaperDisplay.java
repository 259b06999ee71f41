package kitqueue.paper.lobby;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private final Map<UUID, List<Item>> extras = new HashMap<>();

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

  @Override
  public void hotbarExtras(UUID player, List<Item> items) {
    extras.compute(player, (same, old) -> items.isEmpty() ? null : items);
    redrawHotbar(Players.byId(player));
  }

  /** Finds the item that a stack was drawn for. It goes by name, as it may be in another slot. */
  Optional<Item> lobbyItem(UUID player, ItemStack stack) {
    String name = stack.getItemMeta().getDisplayName();
    return lobbyItemsOf(player).stream()
        .filter(item -> Items.lobbyItem(item).getItemMeta().getDisplayName().equals(name))
        .findFirst();
  }

  /** A lobby item never takes the place of a player's own. With no room, they go without. */
  void redrawHotbar(Player player) {
    PlayerInventory inventory = player.getInventory();
    for (int slot = 0; slot < inventory.getSize(); slot++) {
      if (Stacks.isLobbyItem(inventory.getItem(slot))) {
        inventory.clear(slot);
      }
    }
    for (Item item : lobbyItemsOf(player.getUniqueId())) {
      ItemStack there = inventory.getItem(item.slot);
      int slot =
          there == null || there.getType() == Material.AIR ? item.slot : inventory.firstEmpty();
      if (slot >= 0) {
        inventory.setItem(slot, Items.lobbyItem(item));
      }
    }
  }

  private List<Item> lobbyItemsOf(UUID player) {
    List<Item> items = new ArrayList<>(extras.getOrDefault(player, Collections.emptyList()));
    if (lobbyItems.containsKey(player)) {
      items.add(0, lobbyItems.get(player));
    }
    return items;
  }
}
