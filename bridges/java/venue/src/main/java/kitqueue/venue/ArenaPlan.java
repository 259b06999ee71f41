package kitqueue.venue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An arena as the owner has marked it so far. */
public final class ArenaPlan {
  public static final ArenaPlan BLANK =
      new ArenaPlan(Collections.emptyList(), Collections.emptyList(), Collections.emptySet());
  public static final int MAX_SPAWNS = 128;
  private static final int MAX_SIDE = 256;
  private static final int MAX_BLOCKS = 4_000_000;

  /** The latest two. */
  private final List<Spot> corners;

  public final List<Spot> spawns;

  /** Those that may use it; empty is all. */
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

  public Region region() {
    return Region.between(corners.get(0), corners.get(1));
  }

  /** Evenly through the list, so that a few players in a ring of spawns start far apart. */
  public List<Spot> spawnsFor(int sides) {
    return IntStream.range(0, sides)
        .mapToObj(side -> spawns.get(side * spawns.size() / sides))
        .collect(Collectors.toList());
  }

  boolean allows(String kit) {
    return kits.isEmpty() || kits.contains(Venue.key(kit));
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
