package kitqueue.paper.arena;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kitqueue.paper.compat.Players;
import kitqueue.paper.compat.Stacks;
import kitqueue.venue.Kit;
import kitqueue.venue.Loadout;
import kitqueue.venue.Stash;
import kitqueue.venue.Stashes;
import kitqueue.venue.Venue;
import org.bukkit.Bukkit;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.entity.Player;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.player.PlayerDropItemEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.util.Vector;

/** Keeps a player's own things while they hold a kit, and brings them home from an arena. */
public final class Belongings implements Listener {
  /** At this attack speed every click is a blow of full strength, as it was before 1.9. */
  private static final double INSTANT_ATTACKS = 1024;

  private final Venue venue;
  private final Stashes stashes;
  private final Homecomings homecomings;

  /** What the server drops while a screen is being closed, for the player whose screen it is. */
  private final Map<Player, List<ItemStack>> spilled = new HashMap<>();

  public Belongings(Venue venue, Stashes stashes, Homecomings homecomings) {
    this.venue = venue;
    this.stashes = stashes;
    this.homecomings = homecomings;
  }

  /**
   * Closes the player's screen, without the items on the cursor or in a crafting grid falling to
   * the floor. Their own go into their inventory, or wait until they are back. A kit's vanish.
   */
  public void closeScreen(Player player) {
    List<ItemStack> loose = new ArrayList<>();
    spilled.put(player, loose);
    try {
      player.closeInventory();
    } finally {
      spilled.remove(player);
    }
    if (loose.isEmpty()) {
      return;
    }
    Stash stash = stashes.of(player.getUniqueId());
    if (stash.loadout == null) {
      loose.forEach(
          stack -> pocket(player, stack).forEach(rest -> stash.overflow.add(Stacks.packOne(rest))));
      stashes.save(player.getUniqueId(), stash);
    }
  }

  /** Only the server knows which slots of a screen are the player's, so we take what it drops. */
  @EventHandler(priority = EventPriority.MONITOR)
  public void onDrop(PlayerDropItemEvent event) {
    List<ItemStack> loose = spilled.get(event.getPlayer());
    if (loose != null) {
      loose.add(event.getItemDrop().getItemStack().clone());
      // The server would put a cancelled drop back as well, so this must have the last word.
      event.setCancelled(false);
      event.getItemDrop().remove();
    }
  }

  /** Puts the player's own things aside, unless that is done and what they hold is a kit. */
  public void keep(Player player) {
    closeScreen(player);
    Stash stash = stashes.of(player.getUniqueId());
    if (stash.loadout == null) {
      stash.loadout = Loadouts.of(player);
      stash.mode = player.getGameMode().name();
      stash.mayFly = player.getAllowFlight();
      stash.flying = player.isFlying();
      stash.health = player.getHealth();
      stash.food = player.getFoodLevel();
      stash.saturation = player.getSaturation();
      stash.level = player.getLevel();
      stash.experience = player.getExp();
      stashes.save(player.getUniqueId(), stash);
    }
  }

  /** Sets a kit's hit delay, until the player's own things are given back. */
  void changeHitDelay(Player player, int ticks) {
    Stash stash = stashes.of(player.getUniqueId());
    if (stash.hitDelayTicks == null) {
      stash.hitDelayTicks = Players.hitDelay(player);
      stash.attackSpeed = ticks < Kit.USUAL_HIT_DELAY_TICKS ? Players.attackSpeed(player) : null;
      stashes.save(player.getUniqueId(), stash);
    }
    Players.setHitDelay(player, ticks);
    if (stash.attackSpeed != null) {
      Players.setAttackSpeed(player, INSTANT_ATTACKS);
    }
  }

  /** Teleports a player to an arena, and notes where they must be brought back to. */
  boolean sendAway(Player player, Location arena) {
    Stash stash = stashes.of(player.getUniqueId());
    if (!stash.away) {
      stash.away = true;
      stash.origin = Spots.of(player.getLocation());
      stashes.save(player.getUniqueId(), stash);
    }
    return teleport(player, arena);
  }

  /** Undoes {@link #sendAway} and {@link #keep}, as far as either was done. */
  public void restore(Player player) {
    if (stashes.of(player.getUniqueId()).loadout != null) {
      closeScreen(player);
    }
    // The move comes first: a plugin with an inventory for each world swaps them on the way.
    bringHome(player);
    giveBack(player);
    handOverOverflow(player);
  }

  /** The part of {@link #restore} that may be done while a player is logging in. */
  public void recover(Player player) {
    Players.takeEmbeddedStash(player).ifPresent(old -> stashes.save(player.getUniqueId(), old));
    giveBack(player);
  }

  /** A player who is being removed must not change worlds. Their next login brings them back. */
  private void bringHome(Player player) {
    Stash before = stashes.of(player.getUniqueId());
    if (before.away && !Players.isQuitting(player) && teleport(player, home(before))) {
      homecomings.add(player.getUniqueId());
      Stash stash = stashes.of(player.getUniqueId());
      stash.away = false;
      stashes.save(player.getUniqueId(), stash);
    }
  }

  /** What still finds no room falls at their feet, as it would have had they closed the screen. */
  private void handOverOverflow(Player player) {
    Stash stash = stashes.of(player.getUniqueId());
    if (stash.overflow.isEmpty() || stash.away || Players.isQuitting(player)) {
      return;
    }
    for (Loadout stack : stash.overflow) {
      pocket(player, Stacks.unpackOne(stack))
          .forEach(rest -> player.getWorld().dropItem(player.getLocation(), rest));
    }
    player.saveData();
    stash.overflow.clear();
    stashes.save(player.getUniqueId(), stash);
  }

  /** Returns what did not fit. */
  private static Collection<ItemStack> pocket(Player player, ItemStack stack) {
    return player.getInventory().addItem(stack).values();
  }

  private void giveBack(Player player) {
    Stash stash = stashes.of(player.getUniqueId());
    if (stash.loadout == null) {
      return;
    }
    Loadouts.give(player, stash.loadout);
    player.setGameMode(GameMode.valueOf(stash.mode));
    player.setAllowFlight(stash.mayFly);
    player.setFlying(stash.mayFly && stash.flying);
    player.setHealth(Math.min(Math.max(1, stash.health), player.getMaxHealth()));
    player.setFoodLevel(stash.food);
    player.setSaturation(stash.saturation);
    player.setLevel(stash.level);
    player.setExp(stash.experience);
    if (stash.hitDelayTicks != null) {
      Players.setHitDelay(player, stash.hitDelayTicks);
    }
    if (stash.attackSpeed != null) {
      Players.setAttackSpeed(player, stash.attackSpeed);
    }
    // Or a crash could leave their file with the kit in it, and no way back.
    player.saveData();
    stash.loadout = null;
    stash.hitDelayTicks = null;
    stash.attackSpeed = null;
    stashes.save(player.getUniqueId(), stash);
  }

  private Location home(Stash stash) {
    Optional<Location> origin =
        Optional.ofNullable(stash.origin)
            .filter(spot -> !spot.world.equals(ScratchWorld.NAME))
            .flatMap(Spots::locate);
    return Spots.lobby(venue)
        .orElseGet(() -> origin.orElseGet(() -> Bukkit.getWorlds().get(0).getSpawnLocation()));
  }

  private static boolean teleport(Player player, Location to) {
    Players.revive(player);
    // A server refuses to teleport a player who carries a passenger.
    player.eject();
    player.setFallDistance(0);
    player.setFireTicks(0);
    player.setVelocity(new Vector());
    return player.teleport(to);
  }
}
