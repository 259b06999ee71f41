package kitqueue.paper.arena;

import kitqueue.paper.compat.Players;
import kitqueue.venue.Stash;
import kitqueue.venue.Stashes;
import kitqueue.venue.Venue;
import org.bukkit.Bukkit;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.entity.Player;
import org.bukkit.util.Vector;

/** Keeps a player's own things while they hold a kit, and brings them home from an arena. */
public final class Belongings {
  private final Venue venue;
  private final Stashes stashes;

  public Belongings(Venue venue, Stashes stashes) {
    this.venue = venue;
    this.stashes = stashes;
  }

  /** Does nothing if they are already kept: what the player holds then is a kit. */
  public void keep(Player player) {
    Stash stash = stashes.of(player.getUniqueId());
    if (stash.loadout == null) {
      player.closeInventory();
      stash.loadout = Loadouts.of(player);
      stash.mode = player.getGameMode().name();
      stash.mayFly = player.getAllowFlight();
      stash.health = player.getHealth();
      stash.food = player.getFoodLevel();
      stash.saturation = player.getSaturation();
      stash.level = player.getLevel();
      stash.experience = player.getExp();
      stashes.save(player.getUniqueId(), stash);
    }
  }

  /** Teleports a player to an arena, and notes that they must be brought back. */
  boolean sendAway(Player player, Location arena) {
    setAway(player, true);
    return teleport(player, arena);
  }

  /** Undoes {@link #sendAway} and {@link #keep}, as far as either was done. */
  public void restore(Player player) {
    // The move comes first: a plugin with an inventory for each world swaps them on the way.
    bringHome(player);
    giveBack(player);
  }

  /** The part of {@link #restore} that may be done while a player is logging in. */
  public void recover(Player player) {
    Players.takeEmbeddedStash(player).ifPresent(old -> stashes.save(player.getUniqueId(), old));
    giveBack(player);
  }

  /** A player who is being removed must not change worlds. Their next login brings them back. */
  public void bringHome(Player player) {
    boolean isDue = !Players.isQuitting(player) && stashes.of(player.getUniqueId()).away;
    if (isDue && teleport(player, home())) {
      setAway(player, false);
    }
  }

  private void setAway(Player player, boolean away) {
    Stash stash = stashes.of(player.getUniqueId());
    if (stash.away != away) {
      stash.away = away;
      stashes.save(player.getUniqueId(), stash);
    }
  }

  private void giveBack(Player player) {
    Stash stash = stashes.of(player.getUniqueId());
    if (stash.loadout == null) {
      return;
    }
    Loadouts.give(player, stash.loadout);
    player.setGameMode(GameMode.valueOf(stash.mode));
    player.setAllowFlight(stash.mayFly);
    player.setHealth(Math.min(Math.max(1, stash.health), player.getMaxHealth()));
    player.setFoodLevel(stash.food);
    player.setSaturation(stash.saturation);
    player.setLevel(stash.level);
    player.setExp(stash.experience);
    // Or a crash could leave their file with the kit in it, and no way back.
    player.saveData();
    stash.loadout = null;
    stashes.save(player.getUniqueId(), stash);
  }

  private Location home() {
    return Spots.lobby(venue).orElseGet(() -> Bukkit.getWorlds().get(0).getSpawnLocation());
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
