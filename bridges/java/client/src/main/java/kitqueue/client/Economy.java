package kitqueue.client;

import java.util.UUID;

/** The server's money, of which one buys one coin. Each call says whether it changed anything. */
public interface Economy {
  boolean has(UUID player, long amount);

  boolean take(UUID player, long amount);

  boolean give(UUID player, long amount);
}
