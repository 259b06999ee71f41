package kitqueue.paper.arena;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import kitqueue.paper.compat.Worlds;
import kitqueue.venue.Region;
import org.bukkit.World;
import org.bukkit.plugin.Plugin;

/** Keeps chunks loaded. A plugin has one ticket on a chunk at most, so the users are counted. */
final class ChunkHolds {
  private final Plugin plugin;

  /** How many users each chunk has. A key is the world's name, x and z. */
  private final Map<List<Object>, Integer> users = new HashMap<>();

  ChunkHolds(Plugin plugin) {
    this.plugin = plugin;
  }

  /** Completes on the main thread. */
  CompletableFuture<Void> hold(World world, Region region) {
    List<CompletableFuture<Void>> loading = new ArrayList<>();
    region.forEachChunk(
        (x, z) -> {
          List<Object> chunk = Arrays.asList(world.getName(), x, z);
          users.merge(chunk, 1, Integer::sum);
          loading.add(Worlds.hold(plugin, world, x, z, () -> users.containsKey(chunk)));
        });
    return CompletableFuture.allOf(loading.toArray(new CompletableFuture<?>[0]));
  }

  void release(World world, Region region) {
    region.forEachChunk(
        (x, z) -> {
          List<Object> chunk = Arrays.asList(world.getName(), x, z);
          if (users.compute(chunk, (same, count) -> count == 1 ? null : count - 1) == null) {
            Worlds.release(plugin, world, x, z);
          }
        });
  }
}
