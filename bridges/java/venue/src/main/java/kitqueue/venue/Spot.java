package kitqueue.venue;

import java.util.Objects;

/** A location that can be stored, and kept while its world is not loaded. */
public final class Spot {
  public final String world;
  public final double x;
  public final double y;
  public final double z;
  public final float yaw;
  public final float pitch;

  public Spot(String world, double x, double y, double z, float yaw, float pitch) {
    this.world = world;
    this.x = x;
    this.y = y;
    this.z = z;
    this.yaw = yaw;
    this.pitch = pitch;
  }

  void check() {
    Objects.requireNonNull(world, "a place has no world");
  }
}
