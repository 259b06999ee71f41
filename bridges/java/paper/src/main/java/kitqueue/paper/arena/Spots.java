package kitqueue.paper.arena;

import java.util.Optional;
import kitqueue.venue.Spot;
import kitqueue.venue.Venue;
import org.bukkit.Bukkit;
import org.bukkit.Location;
import org.bukkit.World;

/** Converts between the server's locations and those that are stored. */
public final class Spots {
  private Spots() {}

  public static Spot of(Location at) {
    return new Spot(
        at.getWorld().getName(), at.getX(), at.getY(), at.getZ(), at.getYaw(), at.getPitch());
  }

  public static Optional<Location> lobby(Venue venue) {
    return venue.lobby().flatMap(Spots::locate);
  }

  /** Returns the spot as a location, unless its world is not loaded. */
  static Optional<Location> locate(Spot spot) {
    return Optional.ofNullable(Bukkit.getWorld(spot.world)).map(world -> in(world, spot));
  }

  static Location in(World world, Spot spot) {
    return new Location(world, spot.x, spot.y, spot.z, spot.yaw, spot.pitch);
  }
}
