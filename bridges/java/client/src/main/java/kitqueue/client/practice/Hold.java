package kitqueue.client.practice;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A booking in a plugin that cannot reserve an arena. It keeps kitqueue's own matches apart, and
 * moves when one of the plugin's takes its arena.
 */
final class Hold {
  private final Set<Object> held;
  private final Supplier<List<?>> freeArenas;
  private Object arena;

  /** All of an adapter's holds share {@code held}. */
  Hold(Set<Object> held, Supplier<List<?>> freeArenas) {
    this.held = held;
    this.freeArenas = freeArenas;
  }

  /** Picks one of the arenas that are free now, and returns whether there was one. */
  boolean renew() {
    release();
    List<?> free =
        freeArenas.get().stream().filter(each -> !held.contains(each)).collect(Collectors.toList());
    if (!free.isEmpty()) {
      arena = free.get(ThreadLocalRandom.current().nextInt(free.size()));
      held.add(arena);
    }
    return arena != null;
  }

  /** Returns the arena that was held, or null. */
  Object release() {
    Object released = arena;
    held.remove(released);
    arena = null;
    return released;
  }
}
