package kitqueue.venue;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** A box of blocks. Both ends are inside it. */
public final class Region {
  public final String world;
  public final int minX;
  public final int minY;
  public final int minZ;
  public final int maxX;
  public final int maxY;
  public final int maxZ;

  Region(String world, int minX, int minY, int minZ, int maxX, int maxY, int maxZ) {
    this.world = world;
    this.minX = minX;
    this.minY = minY;
    this.minZ = minZ;
    this.maxX = maxX;
    this.maxY = maxY;
    this.maxZ = maxZ;
  }

  /** It takes in the block underfoot, so that standing on a floor's corner includes the floor. */
  static Region between(Spot one, Spot other) {
    return new Region(
        one.world,
        block(Math.min(one.x, other.x)),
        block(Math.min(one.y, other.y)) - 1,
        block(Math.min(one.z, other.z)),
        block(Math.max(one.x, other.x)),
        block(Math.max(one.y, other.y)),
        block(Math.max(one.z, other.z)));
  }

  public int width() {
    return maxX - minX + 1;
  }

  public int height() {
    return maxY - minY + 1;
  }

  public int depth() {
    return maxZ - minZ + 1;
  }

  public Region moved(String toWorld, int east, int south) {
    return new Region(toWorld, minX + east, minY, minZ + south, maxX + east, maxY, maxZ + south);
  }

  public Region grown(int by) {
    return new Region(world, minX - by, minY - by, minZ - by, maxX + by, maxY + by, maxZ + by);
  }

  /** Gives the x and z of each chunk that it touches. */
  public void forEachChunk(BiConsumer<Integer, Integer> action) {
    for (int x = minX >> 4; x <= maxX >> 4; x++) {
      for (int z = minZ >> 4; z <= maxZ >> 4; z++) {
        action.accept(x, z);
      }
    }
  }

  public boolean contains(Spot at) {
    return isInOrAbove(at) && block(at.y) <= maxY;
  }

  /** Whether a fighter may be there. A jump or a pearl can take them over the top. */
  public boolean isInOrAbove(Spot at) {
    return at.world.equals(world)
        && block(at.y) >= minY
        && block(at.x) >= minX
        && block(at.x) <= maxX
        && block(at.z) >= minZ
        && block(at.z) <= maxZ;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Region && bounds().equals(((Region) other).bounds());
  }

  @Override
  public int hashCode() {
    return bounds().hashCode();
  }

  private List<Object> bounds() {
    return Arrays.asList(world, minX, minY, minZ, maxX, maxY, maxZ);
  }

  private static int block(double coordinate) {
    return (int) Math.floor(coordinate);
  }
}
