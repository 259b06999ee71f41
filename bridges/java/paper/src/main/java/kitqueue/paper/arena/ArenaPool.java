package kitqueue.paper.arena;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import kitqueue.client.Arena;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.Referee;
import kitqueue.client.UnfitException;
import kitqueue.venue.Kit;
import kitqueue.venue.Layout;
import kitqueue.venue.Painter;
import kitqueue.venue.Venue;
import org.bukkit.Location;
import org.bukkit.World;
import org.bukkit.block.Block;
import org.bukkit.plugin.Plugin;

/** Hands each match a copy of an arena: an idle one, or a new clone when all are busy. */
public final class ArenaPool {
  /** Blocks from one copy's start to the next one's: too far to see, at any view distance. */
  private static final int SPACING = 1024;

  /** Blocks around a copy that are nobody else's. */
  static final int MARGIN = 256;

  private static final int COPIES_PER_ROW = 64;

  final Painter painter = new Painter(System::nanoTime);
  private final Venue venue;
  private final Belongings belongings;
  private final World world;
  private final ChunkHolds holds;
  private final BiFunction<Match, Arena, Referee> referees;
  private final List<Copy> idle = new ArrayList<>();
  private final Set<Copy> busy = new HashSet<>();
  private long ticks;

  /** The {@code world} is null on a server that hosts no matches. */
  public ArenaPool(
      Plugin plugin,
      Venue venue,
      Belongings belongings,
      World world,
      BiFunction<Match, Arena, Referee> referees) {
    this.referees = referees;
    this.venue = venue;
    this.belongings = belongings;
    this.world = world;
    this.holds = new ChunkHolds(plugin);
  }

  public void tick() {
    ticks++;
    painter.tick();
  }

  public CompletionStage<Fight> host(Match match) {
    Kit kit = venue.kit(match.kit()).orElse(null);
    if (world == null || kit == null) {
      throw new IllegalStateException("This server does not host " + match.kit());
    }
    Layout layout = choose(venue.arenasFor(match.kit()), match.sides().size());
    Original original = Original.of(layout);
    Optional<Copy> spare = idle.stream().filter(it -> it.original.equals(original)).findAny();
    Copy copy = spare.orElseGet(() -> place(original));
    idle.remove(copy);
    busy.add(copy);
    Arena arena =
        new PaperArena(
            this, belongings, copy, !spare.isPresent(), kit, spawns(match, layout, copy));
    // A spare is painted too: that undoes its last match, and picks up the owner's edits.
    return CompletableFuture.allOf(original.hold(holds), holds.hold(world, copy.region))
        .thenCompose(loaded -> painter.paint(copy, false))
        .<Fight>thenApply(painted -> referees.apply(match, arena))
        .whenComplete(
            (fight, failure) -> {
              if (failure != null) {
                giveBack(copy);
              }
            });
  }

  /** Whether a block is in the scratch world but in no match's arena, where nothing is undone. */
  boolean isBetweenArenas(Block block) {
    return block.getWorld().equals(world)
        && busy.stream().noneMatch(copy -> copy.region.contains(Spots.of(block.getLocation())));
  }

  /** Game ticks since the start. */
  long now() {
    return ticks;
  }

  void giveBack(Copy copy) {
    busy.remove(copy);
    idle.add(copy);
    copy.removeEntities();
    copy.original.release(holds);
    holds.release(world, copy.region);
  }

  private static Layout choose(List<Layout> layouts, int sides) {
    List<Layout> fitting =
        layouts.stream().filter(it -> it.maxSides() >= sides).collect(Collectors.toList());
    if (fitting.isEmpty()) {
      int most = layouts.stream().mapToInt(Layout::maxSides).max().orElse(0);
      throw new UnfitException(
          "This kit's arenas have " + most + " spawns at most, and the match needs " + sides + ".");
    }
    return fitting.get(ThreadLocalRandom.current().nextInt(fitting.size()));
  }

  private static Map<UUID, Location> spawns(Match match, Layout layout, Copy copy) {
    Map<UUID, Location> spawns = new HashMap<>();
    int sides = match.sides().size();
    for (int side = 0; side < sides; side++) {
      List<UUID> team = match.sides().get(side);
      for (int member = 0; member < team.size(); member++) {
        spawns.put(team.get(member), copy.locate(layout.spawn(side, sides, member, team.size())));
      }
    }
    return spawns;
  }

  private Copy place(Original original) {
    int index = idle.size() + busy.size();
    int x = (1 + index % COPIES_PER_ROW) * SPACING;
    int z = (1 + index / COPIES_PER_ROW) * SPACING;
    return new Copy(original, world, x, z);
  }
}
