package kitqueue.paper.arena;

import java.util.ArrayList;
import kitqueue.paper.compat.Worlds;
import kitqueue.venue.Painter;
import kitqueue.venue.Region;
import kitqueue.venue.Spot;
import org.bukkit.Location;
import org.bukkit.World;
import org.bukkit.block.Block;
import org.bukkit.entity.Entity;
import org.bukkit.entity.Player;

/** One arena's place in the scratch world, and how to make it match the original again. */
final class Copy implements Painter.Canvas {
  private static final int AROUND_SPAWN = 2;

  final Original original;
  private final Region source;
  final World world;
  final Region region;
  private final int east;
  private final int south;

  /** The copy keeps the original's height, and begins at ({@code x}, {@code z}). */
  Copy(Original original, World world, int x, int z) {
    this.original = original;
    this.source = original.region();
    this.world = world;
    this.east = x - source.minX;
    this.south = z - source.minZ;
    this.region = source.moved(world.getName(), east, south);
  }

  Location locate(Spot inOriginal) {
    return Spots.in(world, inOriginal).add(east, 0, south);
  }

  /** Whether the block is the arena's own, and not one that a player put there. */
  boolean isOriginal(Block block) {
    return block.getType()
        == original.typeAt(block.getX() - east, block.getY(), block.getZ() - south);
  }

  @Override
  public int columns() {
    return region.width() * region.depth();
  }

  @Override
  public void paintColumn(int index) {
    int x = region.minX + index % region.width();
    int z = region.minZ + index / region.width();
    paint(x, z, region.minY, region.maxY);
  }

  /** Gives a player somewhere to stand while the rest is being painted. */
  void paintAround(Location spawn) {
    int y = spawn.getBlockY();
    for (int x = spawn.getBlockX() - 1; x <= spawn.getBlockX() + 1; x++) {
      for (int z = spawn.getBlockZ() - 1; z <= spawn.getBlockZ() + 1; z++) {
        if (region.contains(Spots.of(new Location(world, x, y, z)))) {
          paint(x, z, y - AROUND_SPAWN, y + AROUND_SPAWN);
        }
      }
    }
  }

  @Override
  public void finish() {
    original.copyContents(this::locate);
    removeEntities();
  }

  /** Removes entities in and around the copy, such as a pearl that would teleport its thrower. */
  void removeEntities() {
    Region surroundings = region.grown(ArenaPool.MARGIN);
    for (Entity entity : new ArrayList<>(world.getEntities())) {
      if (!(entity instanceof Player) && surroundings.contains(Spots.of(entity.getLocation()))) {
        entity.remove();
      }
    }
  }

  private void paint(int x, int z, int fromY, int toY) {
    int bottom = Math.max(Math.max(fromY, region.minY), Worlds.minHeight(world));
    int top = Math.min(Math.min(toY, region.maxY), world.getMaxHeight() - 1);
    for (int y = bottom; y <= top; y++) {
      original.paint(x - east, y, z - south, world.getBlockAt(x, y, z));
    }
  }
}
