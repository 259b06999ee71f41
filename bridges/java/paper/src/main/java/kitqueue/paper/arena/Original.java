package kitqueue.paper.arena;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import kitqueue.paper.compat.Worlds;
import kitqueue.venue.Blueprint;
import kitqueue.venue.Layout;
import kitqueue.venue.Region;
import kitqueue.venue.Spot;
import org.bukkit.Bukkit;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.World;
import org.bukkit.block.Block;
import org.bukkit.block.BlockState;

/** What a {@link Copy} is painted from. Equal originals can use each other's copies. */
abstract class Original {
  private final Region region;

  /** The world or the blueprint that has the blocks. */
  private final Object source;

  private Original(Region region, Object source) {
    this.region = region;
    this.source = source;
  }

  static Original of(Layout layout) {
    return layout instanceof Blueprint
        ? new Generated((Blueprint) layout)
        : new Built(layout.region(), Bukkit.getWorld(layout.region().world));
  }

  Region region() {
    return region;
  }

  abstract Material typeAt(int x, int y, int z);

  /** Makes {@code target} like the original's block at that place. */
  abstract void paint(int x, int y, int z, Block target);

  /** Copies chests' contents, signs' text and the like to where {@code inCopy} says. */
  void copyContents(Function<Spot, Location> inCopy) {}

  /** Completes once the blocks can be read without waiting for the disk. */
  CompletableFuture<Void> hold(ChunkHolds holds) {
    return CompletableFuture.completedFuture(null);
  }

  void release(ChunkHolds holds) {}

  @Override
  public boolean equals(Object other) {
    return other instanceof Original
        && ((Original) other).source == source
        && ((Original) other).region.equals(region);
  }

  @Override
  public int hashCode() {
    return region.hashCode();
  }

  private static final class Generated extends Original {
    private final Blueprint blueprint;

    Generated(Blueprint blueprint) {
      super(blueprint.region(), blueprint);
      this.blueprint = blueprint;
    }

    @Override
    Material typeAt(int x, int y, int z) {
      return Material.valueOf(blueprint.blockAt(x, y, z));
    }

    @Override
    void paint(int x, int y, int z, Block target) {
      Material type = typeAt(x, y, z);
      if (target.getType() != type) {
        target.setType(type, false);
      }
    }
  }

  private static final class Built extends Original {
    private final World world;

    Built(Region region, World world) {
      super(region, world);
      this.world = world;
    }

    @Override
    Material typeAt(int x, int y, int z) {
      return world.getBlockAt(x, y, z).getType();
    }

    @Override
    void paint(int x, int y, int z, Block target) {
      Block from = world.getBlockAt(x, y, z);
      // Most of an arena is air, which is cheaper to recognize than to compare.
      if (!(from.isEmpty() && target.isEmpty())) {
        Worlds.copyBlock(from, target);
      }
    }

    @Override
    void copyContents(Function<Spot, Location> inCopy) {
      Region region = region();
      region.forEachChunk(
          (x, z) -> {
            for (BlockState state : world.getChunkAt(x, z).getTileEntities()) {
              Spot place = Spots.of(state.getLocation());
              if (region.contains(place)) {
                Worlds.copyBlockEntity(state, inCopy.apply(place));
              }
            }
          });
    }

    @Override
    CompletableFuture<Void> hold(ChunkHolds holds) {
      return holds.hold(world, region());
    }

    @Override
    void release(ChunkHolds holds) {
      holds.release(world, region());
    }
  }
}
