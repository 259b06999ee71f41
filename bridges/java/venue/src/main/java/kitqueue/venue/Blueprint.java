package kitqueue.venue;

/**
 * An arena that the plugin generates. It exists only as copies, so the owner's worlds are never
 * touched. Its middle is at x = 0 and z = 0, and its blocks have one name in every Minecraft.
 */
public enum Blueprint implements Layout {
  /** A square floor with glass walls. Barriers above them keep pearls and builders in. */
  FIELD(25, 0, 24, 18) {
    @Override
    public String blockAt(int x, int y, int z) {
      if (y == FLOOR) {
        return x % 5 == 0 || z % 5 == 0 ? "QUARTZ_BLOCK" : "SANDSTONE";
      }
      boolean isWall = Math.max(Math.abs(x), Math.abs(z)) == region().maxX;
      if (isWall && y <= FLOOR + 4) {
        return "GLASS";
      }
      return isWall || y == region().maxY ? "BARRIER" : "AIR";
    }
  },

  /** A round floor in the air. Whoever falls off it leaves the arena, and so loses. */
  PLATFORM(14, 3, 6, 4) {
    @Override
    public String blockAt(int x, int y, int z) {
      double fromMiddle = Math.hypot(x, z);
      if (y != FLOOR || fromMiddle > 7.5) {
        return "AIR";
      }
      return fromMiddle > 6.5 ? "QUARTZ_BLOCK" : "SANDSTONE";
    }
  };

  private static final int FLOOR = 64;
  private static final double BLOCKS_BETWEEN_MATES = 2;

  private final Region region;
  private final int spawnRadius;

  Blueprint(int halfWidth, int belowFloor, int aboveFloor, int spawnRadius) {
    this.region =
        new Region(
            name(),
            -halfWidth,
            FLOOR - belowFloor,
            -halfWidth,
            halfWidth,
            FLOOR + aboveFloor,
            halfWidth);
    this.spawnRadius = spawnRadius;
  }

  /** The name of the material at a place within the region. */
  public abstract String blockAt(int x, int y, int z);

  @Override
  public Region region() {
    return region;
  }

  @Override
  public int maxSides() {
    return Integer.MAX_VALUE;
  }

  /** The sides stand evenly around a circle and face its middle, with team-mates side by side. */
  @Override
  public Spot spawn(int side, int sides, int member, int members) {
    double sector = 2 * Math.PI / sides;
    double step = Math.min(BLOCKS_BETWEEN_MATES / spawnRadius, sector / 2 / members);
    double angle = side * sector + (member - (members - 1) / 2.0) * step;
    // At a yaw of 0, a player looks towards greater z.
    return new Spot(
        region.world,
        0.5 + spawnRadius * Math.sin(angle),
        FLOOR + 1,
        0.5 - spawnRadius * Math.cos(angle),
        (float) Math.toDegrees(angle),
        0);
  }
}
