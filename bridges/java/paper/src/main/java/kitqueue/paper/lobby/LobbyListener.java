package kitqueue.paper.lobby;

import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import kitqueue.client.Bridge;
import kitqueue.client.PlayerState;
import kitqueue.paper.arena.Homecomings;
import kitqueue.paper.arena.Spots;
import kitqueue.paper.compat.Players;
import kitqueue.venue.Venue;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.World;
import org.bukkit.entity.Entity;
import org.bukkit.entity.LivingEntity;
import org.bukkit.entity.Player;
import org.bukkit.event.Cancellable;
import org.bukkit.event.EventHandler;
import org.bukkit.event.Listener;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.block.BlockBurnEvent;
import org.bukkit.event.block.BlockIgniteEvent;
import org.bukkit.event.block.BlockPlaceEvent;
import org.bukkit.event.entity.EntityChangeBlockEvent;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.event.entity.EntityExplodeEvent;
import org.bukkit.event.entity.FoodLevelChangeEvent;
import org.bukkit.event.hanging.HangingBreakByEntityEvent;
import org.bukkit.event.player.PlayerBucketEmptyEvent;
import org.bukkit.event.player.PlayerBucketFillEvent;
import org.bukkit.event.player.PlayerJoinEvent;
import org.bukkit.plugin.Plugin;

/**
 * Keeps waiting players safe. In a managed lobby they also arrive at its spawn, and its world keeps
 * its blocks. A lobby is managed once it has a spawn, unless {@code manage-lobby} is off. Fighters
 * who are just back from an arena, or wait to be sent to another server, are safe in any world.
 */
public final class LobbyListener implements Listener {
  private final Plugin plugin;
  private final Bridge bridge;
  private final Venue venue;
  private final Homecomings homecomings;
  private final boolean manages;
  private final Function<Player, PlayerState> states;

  public LobbyListener(
      Plugin plugin,
      Bridge bridge,
      Venue venue,
      Homecomings homecomings,
      boolean manages,
      Function<Player, PlayerState> states) {
    this.plugin = plugin;
    this.bridge = bridge;
    this.venue = venue;
    this.homecomings = homecomings;
    this.manages = manages;
    this.states = states;
  }

  @EventHandler
  public void onJoin(PlayerJoinEvent event) {
    Player player = event.getPlayer();
    Arrivals.onceSettled(plugin, bridge, player, () -> managedSpawn().ifPresent(player::teleport));
  }

  @EventHandler(ignoreCancelled = true)
  public void onDamage(EntityDamageEvent event) {
    Player attacker = Players.attacker(event);
    // Whoever cannot be hurt must not hurt others.
    event.setCancelled(attacker != null && isSheltered(attacker.getUniqueId()));
    if (isSafe(event.getEntity()) && !event.getCause().name().equals("KILL")) {
      event.setCancelled(true);
      if (event.getCause() == EntityDamageEvent.DamageCause.VOID) {
        Player player = (Player) event.getEntity();
        Location spawn = managedSpawn().orElseGet(player.getWorld()::getSpawnLocation);
        Arrivals.onceSettled(plugin, bridge, player, () -> player.teleport(spawn));
      }
    }
  }

  @EventHandler(ignoreCancelled = true)
  public void onHunger(FoodLevelChangeEvent event) {
    event.setCancelled(
        isSafe(event.getEntity())
            && event.getFoodLevel() < ((Player) event.getEntity()).getFoodLevel());
  }

  @EventHandler(ignoreCancelled = true)
  public void onBreak(BlockBreakEvent event) {
    keepBlocks(event, event.getPlayer());
  }

  @EventHandler(ignoreCancelled = true)
  public void onPlace(BlockPlaceEvent event) {
    keepBlocks(event, event.getPlayer());
  }

  @EventHandler(ignoreCancelled = true)
  public void onPour(PlayerBucketEmptyEvent event) {
    keepBlocks(event, event.getPlayer());
  }

  @EventHandler(ignoreCancelled = true)
  public void onScoop(PlayerBucketFillEvent event) {
    keepBlocks(event, event.getPlayer());
  }

  @EventHandler(ignoreCancelled = true)
  public void onUnhang(HangingBreakByEntityEvent event) {
    keepBlocks(event, event.getRemover());
  }

  /** This covers trampled fields, stripped logs and endermen, and lets sand fall. */
  @EventHandler(ignoreCancelled = true)
  public void onChange(EntityChangeBlockEvent event) {
    if (event.getEntity() instanceof LivingEntity) {
      keepBlocks(event, event.getEntity());
    }
  }

  @EventHandler(ignoreCancelled = true)
  public void onIgnite(BlockIgniteEvent event) {
    Player player = event.getPlayer();
    event.setCancelled(player == null ? isManaged(event.getBlock().getWorld()) : !mayBuild(player));
  }

  @EventHandler(ignoreCancelled = true)
  public void onBurn(BlockBurnEvent event) {
    event.setCancelled(isManaged(event.getBlock().getWorld()));
  }

  @EventHandler(ignoreCancelled = true)
  public void onExplode(EntityExplodeEvent event) {
    if (isManaged(event.getLocation().getWorld())) {
      event.blockList().clear();
    }
  }

  private void keepBlocks(Cancellable event, Entity changer) {
    event.setCancelled(
        changer instanceof Player
            ? !mayBuild((Player) changer)
            : changer != null && isManaged(changer.getWorld()));
  }

  /** A match or another plugin that holds the player has rules of its own. */
  private boolean mayBuild(Player player) {
    return !isManaged(player.getWorld())
        || player.getGameMode() == GameMode.CREATIVE
        || states.apply(player) == PlayerState.CLAIMED
        || bridge.matchOf(player.getUniqueId()).isPresent();
  }

  private boolean isSafe(Entity entity) {
    return entity instanceof Player
        && (isSheltered(entity.getUniqueId())
            || isManaged(entity.getWorld())
                && states.apply((Player) entity) == PlayerState.AVAILABLE
                && !bridge.matchOf(entity.getUniqueId()).isPresent());
  }

  private boolean isSheltered(UUID player) {
    return bridge.isSheltered(player)
        || homecomings.isJustBack(player) && !bridge.matchOf(player).isPresent();
  }

  private boolean isManaged(World world) {
    return manages && venue.lobby().filter(at -> at.world.equals(world.getName())).isPresent();
  }

  private Optional<Location> managedSpawn() {
    return manages ? Spots.lobby(venue) : Optional.empty();
  }
}
