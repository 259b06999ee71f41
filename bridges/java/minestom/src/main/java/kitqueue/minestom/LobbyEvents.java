package kitqueue.minestom;

import java.util.UUID;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.inventory.InventoryCloseEvent;
import net.minestom.server.event.inventory.InventoryPreClickEvent;
import net.minestom.server.event.item.ItemDropEvent;
import net.minestom.server.event.player.PlayerBlockPlaceEvent;
import net.minestom.server.event.player.PlayerDisconnectEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;
import net.minestom.server.event.player.PlayerSwapItemEvent;
import net.minestom.server.event.player.PlayerUseItemEvent;
import net.minestom.server.event.trait.CancellableEvent;
import net.minestom.server.inventory.click.Click;
import net.minestom.server.item.ItemStack;

/** Logins, the lobby item and menus. */
record LobbyEvents(MinestomBridge host, Players players) {
  void listen(EventNode<Event> events) {
    events.addListener(PlayerSpawnEvent.class, this::spawned);
    events.addListener(PlayerDisconnectEvent.class, this::disconnected);
    events.addListener(InventoryPreClickEvent.class, this::clicked);
    events.addListener(InventoryCloseEvent.class, this::closed);
    events.addListener(
        PlayerUseItemEvent.class,
        event -> {
          if (isLobbyItem(event.getItemStack())) {
            event.setCancelled(true);
            int slot = event.getItemStack().getTag(MinestomDisplay.LOBBY_ITEM);
            host.submit(bridge -> bridge.hotbarUsed(event.getPlayer().getUuid(), slot));
          }
        });
    events.addListener(ItemDropEvent.class, event -> keep(event, event.getItemStack()));
    events.addListener(PlayerSwapItemEvent.class, event -> keep(event, event.getOffHandItem()));
    events.addListener(
        PlayerBlockPlaceEvent.class,
        event -> keep(event, event.getPlayer().getItemInHand(event.getHand())));
  }

  private void spawned(PlayerSpawnEvent event) {
    if (event.isFirstSpawn()) {
      UUID id = event.getPlayer().getUuid();
      host.submit(
          bridge -> {
            bridge.playerQuit(id);
            players.add(event.getPlayer());
            bridge.playerJoined(id);
          });
    }
  }

  private void disconnected(PlayerDisconnectEvent event) {
    UUID id = event.getPlayer().getUuid();
    host.submit(
        bridge -> {
          // They may have logged in again before their old connection was noticed gone.
          if (players.get(id) == event.getPlayer()) {
            bridge.playerQuit(id);
            players.remove(id);
          }
        });
  }

  private void clicked(InventoryPreClickEvent event) {
    Player player = event.getPlayer();
    if (player.getOpenInventory() instanceof MenuInventory open) {
      event.setCancelled(true);
      if (event.getInventory() == open && !(event.getClick() instanceof Click.Double)) {
        host.submit(bridge -> bridge.menuClicked(player.getUuid(), open.menu, event.getSlot()));
      }
    } else if (event.getClick() instanceof Click.HotbarSwap swap) {
      keep(event, player.getInventory().getItemStack(swap.hotbarSlot()));
    }
    keep(event, event.getClickedItem());
  }

  private void closed(InventoryCloseEvent event) {
    if (event.getInventory() instanceof MenuInventory open) {
      host.submit(bridge -> bridge.menuClosed(event.getPlayer().getUuid(), open.menu));
    }
  }

  private static void keep(CancellableEvent event, ItemStack moved) {
    if (isLobbyItem(moved)) {
      event.setCancelled(true);
    }
  }

  private static boolean isLobbyItem(ItemStack item) {
    return item.hasTag(MinestomDisplay.LOBBY_ITEM);
  }
}
