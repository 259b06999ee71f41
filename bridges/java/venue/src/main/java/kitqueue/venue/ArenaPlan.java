package kitqueue.venue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** An arena as the owner has marked it so far. */
public final class ArenaPlan implements Layout {
  public static final ArenaPlan BLANK =
      new ArenaPlan(Collections.emptyList(), Collections.emptyList(), Collections.emptySet());
  public static final int MAX_SPAWNS = 128;
  private static final int MAX_SIDE = 256;
  private static final int MAX_BLOCKS = 4_000_000;

  /** The two corners that were marked last. */
  private final List<Spot> corners;

  public final List<Spot> spawns;

  /** The kits that may use it. If there are none, any kit may. */
  public final Set<String> kits;

  private ArenaPlan(List<Spot> corners, List<Spot> spawns, Set<String> kits) {
    this.corners = corners;
    this.spawns = spawns;
    this.kits = kits;
  }

  public ArenaPlan withCorner(Spot corner) {
    List<Spot> latest =
        new ArrayList<>(corners.subList(Math.max(0, corners.size() - 1), corners.size()));
    latest.add(corner);
    return new ArenaPlan(latest, spawns, kits);
  }

  public ArenaPlan withSpawns(List<Spot> all) {
    return new ArenaPlan(corners, all, kits);
  }

  public ArenaPlan withKits(Set<String> allowed) {
    return new ArenaPlan(corners, spawns, allowed);
  }

  @Override
  public Region region() {
    return Region.between(corners.get(0), corners.get(1));
  }

  @Override
  public int maxSides() {
    return spawns.size();
  }

  /** Sides are spread through the list, so that few start far apart. Team-mates share a spawn. */
  @Override
  public Spot spawn(int side, int sides, int member, int members) {
    return spawns.get(side * spawns.size() / sides);
  }

  boolean allows(String kit, boolean onlyByName) {
    return kits.contains(Venue.key(kit)) || kits.isEmpty() && !onlyByName;
  }

  Optional<String> problem(Predicate<String> isLoaded) {
    if (corners.size() < 2) {
      return Optional.of("needs two opposite corners");
    }
    Region region = region();
    if (!corners.get(1).world.equals(region.world)) {
      return Optional.of("has its corners in different worlds");
    }
    if (!isLoaded.test(region.world)) {
      return Optional.of("is in " + region.world + ", which is not loaded");
    }
    if (Math.max(region.width(), region.depth()) > MAX_SIDE
        || (long) region.width() * region.height() * region.depth() > MAX_BLOCKS) {
      return Optional.of("is over " + MAX_SIDE + " blocks across, or " + MAX_BLOCKS + " in all");
    }
    if (!spawns.stream().allMatch(region::contains)) {
      return Optional.of("has a spawn outside its corners");
    }
    return spawns.size() < 2 ? Optional.of("needs at least two spawns") : Optional.empty();
  }

  void check() {
    Objects.requireNonNull(corners, "an arena has no corners").forEach(Spot::check);
    Objects.requireNonNull(spawns, "an arena has no spawns").forEach(Spot::check);
    Objects.requireNonNull(kits, "an arena has no kits");
  }
}
