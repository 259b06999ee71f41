package kitqueue.client;

import java.util.UUID;

/**
 * The server's money. One unit of it buys one coin. {@code take} and {@code give} return whether
 * they did so.
 */
public interface Economy {
  boolean has(UUID player, long amount);

  boolean take(UUID player, long amount);

  boolean give(UUID player, long amount);
}
