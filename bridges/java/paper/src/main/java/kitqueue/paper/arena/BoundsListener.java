package kitqueue.paper.arena;

import java.util.function.Predicate;
import java.util.stream.Stream;
import kitqueue.client.Bridge;
import kitqueue.paper.compat.Worlds;
import kitqueue.venue.Rule;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.block.Block;
import org.bukkit.entity.Entity;
import org.bukkit.entity.Player;
import org.bukkit.event.Cancellable;
import org.bukkit.event.Event;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.block.Action;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.block.BlockFromToEvent;
import org.bukkit.event.block.BlockPistonExtendEvent;
import org.bukkit.event.block.BlockPlaceEvent;
import org.bukkit.event.entity.EntityPortalEvent;
import org.bukkit.event.inventory.InventoryOpenEvent;
import org.bukkit.event.inventory.InventoryType;
import org.bukkit.event.player.PlayerBucketEmptyEvent;
import org.bukkit.event.player.PlayerBucketFillEvent;
import org.bukkit.event.player.PlayerCommandPreprocessEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.event.player.PlayerPortalEvent;
import org.bukkit.event.player.PlayerTeleportEvent;

/** Keeps fighters, their kits and their building inside their arena, and others out. */
public final class BoundsListener implements Listener {
  private static final String STAFF = "kitqueue.setup";

  private final Bridge bridge;
  private final ArenaPool pool;
  private final Predicate<String> allowedInMatch;
  private final String refusal;

  public BoundsListener(
      Bridge bridge, ArenaPool pool, Predicate<String> allowedInMatch, String refusal) {
    this.bridge = bridge;
    this.pool = pool;
    this.allowedInMatch = allowedInMatch;
    this.refusal = refusal;
  }

  @EventHandler(priority = EventPriority.HIGH, ignoreCancelled = true)
  public void onTeleport(PlayerTeleportEvent event) {
    Player player = event.getPlayer();
    // Otherwise /back, or a pearl still in flight, brings a player in with their own inventory.
    boolean intrudes =
        isScratch(event.getTo())
            && player.getGameMode() != GameMode.SPECTATOR
            && !player.hasPermission(STAFF);
    event.setCancelled(
        Fighter.of(bridge, player).map(it -> !it.mayBeAt(event.getTo())).orElse(intrudes));
  }

  @EventHandler(ignoreCancelled = true)
  public void onPortal(PlayerPortalEvent event) {
    event.setCancelled(isScratch(event.getFrom()));
  }

  @EventHandler(ignoreCancelled = true)
  public void onPortal(EntityPortalEvent event) {
    event.setCancelled(isScratch(event.getFrom()));
  }

  @EventHandler(priority = EventPriority.LOWEST, ignoreCancelled = true)
  public void onCommand(PlayerCommandPreprocessEvent event) {
    Player player = event.getPlayer();
    forbid(
        event,
        player,
        fighter -> !allowedInMatch.test(event.getMessage()) && !player.hasPermission(STAFF));
    if (event.isCancelled()) {
      player.sendMessage(refusal);
    }
  }

  @EventHandler(ignoreCancelled = true)
  public void onOpen(InventoryOpenEvent event) {
    boolean outlastsTheMatch = event.getInventory().getType() == InventoryType.ENDER_CHEST;
    forbid(event, event.getPlayer(), fighter -> outlastsTheMatch);
  }

  // A click on air arrives already cancelled, and would still throw a pearl.
  @EventHandler
  public void onInteract(PlayerInteractEvent event) {
    forbid(event, event.getPlayer(), fighter -> !fighter.isFighting());
    // A bed would move their spawn to an arena.
    if (event.getAction() == Action.RIGHT_CLICK_BLOCK
        && isScratch(event.getClickedBlock().getLocation())
        && event.getClickedBlock().getType().name().matches(".*_BED|BED_BLOCK")) {
      event.setUseInteractedBlock(Event.Result.DENY);
    }
  }

  @EventHandler(ignoreCancelled = true)
  public void onPlace(BlockPlaceEvent event) {
    forbid(event, event.getPlayer(), fighter -> !mayBuild(fighter, event.getBlock()));
  }

  @EventHandler(ignoreCancelled = true)
  public void onPour(PlayerBucketEmptyEvent event) {
    forbid(event, event.getPlayer(), fighter -> !mayBuild(fighter, Worlds.blockOf(event)));
  }

  @EventHandler(ignoreCancelled = true)
  public void onScoop(PlayerBucketFillEvent event) {
    forbid(event, event.getPlayer(), fighter -> !mayBuild(fighter, Worlds.blockOf(event)));
  }

  @EventHandler(ignoreCancelled = true)
  public void onBreak(BlockBreakEvent event) {
    forbid(event, event.getPlayer(), fighter -> !mayBreak(fighter, event.getBlock()));
  }

  @EventHandler(ignoreCancelled = true)
  public void onFlow(BlockFromToEvent event) {
    event.setCancelled(pool.isBetweenArenas(event.getToBlock()));
  }

  @EventHandler(ignoreCancelled = true)
  public void onPush(BlockPistonExtendEvent event) {
    event.setCancelled(
        Stream.concat(Stream.of(event.getBlock()), event.getBlocks().stream())
            .anyMatch(block -> pool.isBetweenArenas(block.getRelative(event.getDirection()))));
  }

  private void forbid(Cancellable event, Entity player, Predicate<Fighter> when) {
    if (Fighter.of(bridge, player).filter(when).isPresent()) {
      event.setCancelled(true);
    }
  }

  private static boolean isScratch(Location place) {
    return place.getWorld().getName().equals(ScratchWorld.NAME);
  }

  private static boolean mayBuild(Fighter fighter, Block block) {
    return fighter.isFighting()
        && fighter.has(Rule.BUILD)
        && fighter.arena.copy.region.contains(Spots.of(block.getLocation()));
  }

  private static boolean mayBreak(Fighter fighter, Block block) {
    return fighter.isFighting() && fighter.has(Rule.BREAK)
        || mayBuild(fighter, block) && !fighter.arena.copy.isOriginal(block);
  }
}
