package kitqueue.client.practice;

import java.util.UUID;

/** Gives access to the server's players without naming a Bukkit type. All of them are online. */
public interface Fighters {
  /** The server's own object for the player, to pass to the practice plugin. */
  Object get(UUID id);

  /** The player's health, from 0 to 1. */
  double health(UUID id);

  /** Takes a dead player off the death screen. Does nothing to the living. */
  void respawn(UUID id);
}
