package kitqueue.client.practice;

import java.util.UUID;
import kitqueue.client.PlayerState;

/** The server's players. Only those who are online are asked about. */
public interface Fighters {
  Object get(UUID id);

  /** From 0 to 1. */
  double health(UUID id);

  /** Takes a dead player off the death screen. Does nothing to the living. */
  void respawn(UUID id);

  /** Says what the player is doing in the practice plugin. */
  void claim(UUID id, PlayerState state);
}
