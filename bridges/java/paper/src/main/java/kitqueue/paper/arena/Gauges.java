package kitqueue.paper.arena;

import java.util.function.UnaryOperator;
import kitqueue.client.Bridge;
import kitqueue.paper.compat.Hud;
import kitqueue.venue.Hits;
import kitqueue.venue.Rule;
import org.bukkit.Bukkit;
import org.bukkit.Material;
import org.bukkit.entity.EnderPearl;
import org.bukkit.entity.Player;
import org.bukkit.event.Event;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.block.Action;
import org.bukkit.event.entity.ProjectileLaunchEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.projectiles.ProjectileSource;

/** Keeps the pearl cooldown, on the experience bar, and Boxing's hit count, on the action bar. */
public final class Gauges implements Listener {
  private static final int TICKS_PER_SECOND = 20;

  private final Bridge bridge;
  private final Hud hud;
  private final String hitCount;
  private final String pearlRefusal;

  /** {@code messages} gives the text of a key under {@code messages} in config.yml. */
  public Gauges(Bridge bridge, Hud hud, UnaryOperator<String> messages) {
    this.bridge = bridge;
    this.hud = hud;
    this.hitCount = messages.apply("hit-count");
    this.pearlRefusal = messages.apply("pearl-cooldown");
  }

  public void tick() {
    for (Player player : Bukkit.getOnlinePlayers()) {
      Fighter.of(bridge, player).ifPresent(this::draw);
    }
  }

  /** Refuses the click and not the throw, which on an old server has already used the pearl up. */
  @EventHandler(priority = EventPriority.HIGH)
  public void onUse(PlayerInteractEvent event) {
    boolean uses =
        event.getAction() == Action.RIGHT_CLICK_AIR
            || event.getAction() == Action.RIGHT_CLICK_BLOCK;
    if (!uses || event.getMaterial() != Material.ENDER_PEARL) {
      return;
    }
    Player player = event.getPlayer();
    long wait = Fighter.of(bridge, player).map(Gauges::ticksUntilPearl).orElse(0L);
    if (wait > 0) {
      event.setUseItemInHand(Event.Result.DENY);
      player.sendMessage(pearlRefusal.replace("{seconds}", String.valueOf(seconds(wait))));
      // An old client has already taken the pearl off its own screen.
      player.updateInventory();
    }
  }

  @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
  public void onThrow(ProjectileLaunchEvent event) {
    ProjectileSource thrower = event.getEntity().getShooter();
    if (event.getEntity() instanceof EnderPearl && thrower instanceof Player) {
      Fighter.of(bridge, (Player) thrower)
          .filter(it -> cooldownTicks(it) > 0)
          .ifPresent(it -> it.arena.nextPearl.put(it.id, it.arena.now() + cooldownTicks(it)));
    }
  }

  private void draw(Fighter fighter) {
    if (fighter.arena.nextPearl.containsKey(fighter.id)) {
      long wait = ticksUntilPearl(fighter);
      fighter.player.setLevel(seconds(wait));
      fighter.player.setExp((float) wait / cooldownTicks(fighter));
      if (wait == 0) {
        fighter.arena.nextPearl.remove(fighter.id);
      }
    }
    Hits hits = fighter.arena.hits;
    long now = fighter.arena.now();
    // An action bar fades, so it is drawn every second as well as after a hit.
    if (fighter.has(Rule.BOXING) && (now % TICKS_PER_SECOND == 0 || hits.landedSince(now - 1))) {
      hud.actionBar(
          fighter.player,
          hitCount
              .replace("{landed}", String.valueOf(hits.landedBy(fighter.id)))
              .replace("{taken}", String.valueOf(hits.takenBy(fighter.id)))
              .replace("{limit}", String.valueOf(CombatListener.BOXING_HITS)));
    }
  }

  private static long ticksUntilPearl(Fighter fighter) {
    return Math.max(0, fighter.arena.nextPearl.getOrDefault(fighter.id, 0L) - fighter.arena.now());
  }

  private static int cooldownTicks(Fighter fighter) {
    return fighter.arena.kit.pearlCooldownSeconds * TICKS_PER_SECOND;
  }

  private static int seconds(long ticks) {
    return (int) Math.ceil((double) ticks / TICKS_PER_SECOND);
  }
}
