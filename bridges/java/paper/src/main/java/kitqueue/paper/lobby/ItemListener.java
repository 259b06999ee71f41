package kitqueue.paper.lobby;

import java.util.Arrays;
import java.util.UUID;
import kitqueue.client.Bridge;
import kitqueue.paper.compat.Players;
import kitqueue.paper.compat.Stacks;
import org.bukkit.entity.Entity;
import org.bukkit.entity.HumanEntity;
import org.bukkit.entity.ItemFrame;
import org.bukkit.entity.Player;
import org.bukkit.event.Cancellable;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.block.Action;
import org.bukkit.event.entity.EntityDamageByEntityEvent;
import org.bukkit.event.entity.PlayerDeathEvent;
import org.bukkit.event.inventory.ClickType;
import org.bukkit.event.inventory.InventoryClickEvent;
import org.bukkit.event.inventory.InventoryCloseEvent;
import org.bukkit.event.inventory.InventoryDragEvent;
import org.bukkit.event.player.PlayerArmorStandManipulateEvent;
import org.bukkit.event.player.PlayerDropItemEvent;
import org.bukkit.event.player.PlayerInteractEntityEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.event.player.PlayerItemDamageEvent;
import org.bukkit.event.player.PlayerRespawnEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.PlayerInventory;
import org.bukkit.plugin.Plugin;

/** Menu clicks and the lobby items. Neither kind of item can be taken anywhere. */
public final class ItemListener implements Listener {
  private final Plugin plugin;
  private final Bridge bridge;
  private final PaperDisplay display;

  public ItemListener(Plugin plugin, Bridge bridge, PaperDisplay display) {
    this.plugin = plugin;
    this.bridge = bridge;
    this.display = display;
  }

  // At the highest priority, so that no other plugin can let the click through after all.
  @EventHandler(priority = EventPriority.HIGHEST)
  public void onClick(InventoryClickEvent event) {
    HumanEntity player = event.getWhoClicked();
    MenuHolder open = MenuHolder.of(event.getInventory());
    if (open == null) {
      ItemStack swapped =
          event.getHotbarButton() < 0
              ? null
              : player.getInventory().getItem(event.getHotbarButton());
      keep(event, event.getCurrentItem(), event.getCursor(), swapped);
      return;
    }
    event.setCancelled(true);
    // A double click arrives after the single clicks that make it up.
    boolean inMenu = event.getRawSlot() < open.getInventory().getSize();
    if (inMenu && event.getClick() != ClickType.DOUBLE_CLICK) {
      bridge.menuClicked(player.getUniqueId(), open.menu.id, event.getRawSlot());
    }
  }

  @EventHandler(priority = EventPriority.HIGHEST)
  public void onDrag(InventoryDragEvent event) {
    if (MenuHolder.of(event.getInventory()) != null) {
      event.setCancelled(true);
    }
  }

  @EventHandler
  public void onClose(InventoryCloseEvent event) {
    MenuHolder open = MenuHolder.of(event.getInventory());
    if (open != null) {
      bridge.menuClosed(event.getPlayer().getUniqueId(), open.menu.id);
    }
  }

  // A click on air arrives already cancelled, so cancelled events count too.
  @EventHandler
  public void onUse(PlayerInteractEvent event) {
    Action action = event.getAction();
    if ((action == Action.RIGHT_CLICK_AIR || action == Action.RIGHT_CLICK_BLOCK)
        && Stacks.isLobbyItem(event.getItem())) {
      event.setCancelled(true);
      UUID player = event.getPlayer().getUniqueId();
      display
          .lobbyItem(player, event.getItem())
          .ifPresent(it -> bridge.hotbarUsed(player, it.slot));
    }
  }

  /** A lobby item may look like a sword, but nobody earned it, so it hurts nothing. */
  @EventHandler
  public void onStrike(EntityDamageByEntityEvent event) {
    // The name covers ENTITY_SWEEP_ATTACK too, which old servers lack.
    if (event.getDamager() instanceof Player && event.getCause().name().endsWith("_ATTACK")) {
      PlayerInventory inventory = ((Player) event.getDamager()).getInventory();
      keep(event, inventory.getItem(inventory.getHeldItemSlot()));
    }
  }

  /** Item frames and allays would take it. */
  @EventHandler
  public void onGive(PlayerInteractEntityEvent event) {
    Entity taker = event.getRightClicked();
    if (taker instanceof ItemFrame || taker.getType().name().equals("ALLAY")) {
      keep(event, Players.held(event.getPlayer()).toArray(ItemStack[]::new));
    }
  }

  @EventHandler
  public void onDress(PlayerArmorStandManipulateEvent event) {
    keep(event, event.getPlayerItem());
  }

  @EventHandler
  public void onDrop(PlayerDropItemEvent event) {
    keep(event, event.getItemDrop().getItemStack());
  }

  @EventHandler
  public void onWear(PlayerItemDamageEvent event) {
    keep(event, event.getItem());
  }

  @EventHandler
  public void onDeath(PlayerDeathEvent event) {
    event.getDrops().removeIf(Stacks::isLobbyItem);
  }

  @EventHandler
  public void onRespawn(PlayerRespawnEvent event) {
    Player player = event.getPlayer();
    Arrivals.onceSettled(plugin, bridge, player, () -> display.redrawHotbar(player));
  }

  private static void keep(Cancellable event, ItemStack... moved) {
    if (Arrays.stream(moved).anyMatch(Stacks::isLobbyItem)) {
      event.setCancelled(true);
    }
  }
}
