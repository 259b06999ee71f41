package kitqueue.paper.arena;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import kitqueue.client.Arena;
import kitqueue.paper.compat.Players;
import kitqueue.venue.Hits;
import kitqueue.venue.Kit;
import kitqueue.venue.Rule;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.entity.Player;

/** A copy of an arena, for the length of one match. */
final class PaperArena implements Arena {
  private static final int FULL_FOOD = 20;
  private static final float SPAWN_SATURATION = 5;

  final Copy copy;
  final Kit kit;
  final Hits hits = new Hits();

  /** The tick from which each fighter may throw their next pearl. */
  final Map<UUID, Long> nextPearl = new HashMap<>();

  private final ArenaPool pool;
  private final Belongings belongings;
  private final boolean cloned;
  private final Map<UUID, Location> spawns;
  private CompletableFuture<Void> repainting = CompletableFuture.completedFuture(null);

  PaperArena(
      ArenaPool pool,
      Belongings belongings,
      Copy copy,
      boolean cloned,
      Kit kit,
      Map<UUID, Location> spawns) {
    this.pool = pool;
    this.belongings = belongings;
    this.copy = copy;
    this.cloned = cloned;
    this.kit = kit;
    this.spawns = spawns;
  }

  long now() {
    return pool.now();
  }

  @Override
  public boolean cloned() {
    return cloned;
  }

  @Override
  public void reset() {
    hits.clear();
    nextPearl.clear();
    copy.removeEntities();
    if (kit.has(Rule.BUILD) || kit.has(Rule.BREAK)) {
      spawns.values().forEach(copy::paintAround);
      repainting.cancel(false);
      repainting = pool.painter.paint(copy, true);
    }
  }

  @Override
  public boolean isReady() {
    return repainting.isDone();
  }

  @Override
  public void enter(UUID id, int side) {
    Player player = Players.byId(id);
    Players.revive(player);
    belongings.keep(player);
    if (!belongings.sendAway(player, spawns.get(id))) {
      throw new IllegalStateException("Another plugin stopped " + player.getName() + "'s teleport");
    }
    player.setGameMode(GameMode.SURVIVAL);
    player.setAllowFlight(false);
    Loadouts.give(player, kit.loadout);
    player.setHealth(player.getMaxHealth());
    player.setFoodLevel(FULL_FOOD);
    player.setSaturation(SPAWN_SATURATION);
    player.setLevel(0);
    player.setExp(0);
    if (kit.hitDelayTicks != Kit.USUAL_HIT_DELAY_TICKS) {
      belongings.changeHitDelay(player, kit.hitDelayTicks);
    }
  }

  @Override
  public void bench(UUID id) {
    Player player = Players.byId(id);
    Players.revive(player);
    belongings.closeScreen(player);
    Loadouts.strip(player);
    player.setGameMode(GameMode.SPECTATOR);
    if (!copy.region.isInOrAbove(Spots.of(player.getLocation()))) {
      player.teleport(spawns.get(id));
    }
  }

  @Override
  public double health(UUID id) {
    Player player = Players.byId(id);
    return player.getHealth() / player.getMaxHealth();
  }

  @Override
  public void leave(UUID id) {
    belongings.restore(Players.byId(id));
  }

  @Override
  public void close() {
    repainting.cancel(false);
    pool.giveBack(copy);
  }
}
