package kitqueue.paper.arena;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import kitqueue.client.Arena;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.Referee;
import kitqueue.venue.ArenaPlan;
import kitqueue.venue.Kit;
import kitqueue.venue.Painter;
import kitqueue.venue.Region;
import kitqueue.venue.Venue;
import org.bukkit.Bukkit;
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
    int sides = match.sides().size();
    Kit kit = venue.kit(match.kit()).orElse(null);
    List<ArenaPlan> plans = venue.arenasFor(match.kit(), sides);
    if (world == null || kit == null || plans.isEmpty()) {
      String lack = "it needs a saved kit and an arena with " + sides + " spawns; see /kqsetup";
      CompletableFuture<Fight> refused = new CompletableFuture<>();
      refused.completeExceptionally(new IllegalStateException(lack));
      return refused;
    }
    ArenaPlan plan = plans.get(ThreadLocalRandom.current().nextInt(plans.size()));
    Optional<Copy> spare = findIdle(plan.region());
    Copy copy = spare.orElseGet(() -> place(plan.region()));
    idle.remove(copy);
    busy.add(copy);
    List<Location> spawns =
        plan.spawnsFor(sides).stream().map(copy::locate).collect(Collectors.toList());
    Arena arena = new PaperArena(this, belongings, copy, !spare.isPresent(), kit, spawns);
    // A spare is painted too: that undoes its last match, and picks up the owner's edits.
    return CompletableFuture.allOf(
            holds.hold(copy.sourceWorld, copy.source), holds.hold(world, copy.region))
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
    holds.release(copy.sourceWorld, copy.source);
    holds.release(world, copy.region);
  }

  private Optional<Copy> findIdle(Region source) {
    World loaded = Bukkit.getWorld(source.world);
    return idle.stream()
        .filter(it -> it.source.equals(source) && it.sourceWorld == loaded)
        .findAny();
  }

  private Copy place(Region source) {
    int index = idle.size() + busy.size();
    int x = (1 + index % COPIES_PER_ROW) * SPACING;
    int z = (1 + index / COPIES_PER_ROW) * SPACING;
    return new Copy(Bukkit.getWorld(source.world), source, world, x, z);
  }
}
