package kitqueue.minestom;

import java.util.UUID;
import kitqueue.client.Referee;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.entity.EntityDamageEvent;
import net.minestom.server.event.player.PlayerDeathEvent;
import net.minestom.server.event.player.PlayerMoveEvent;

/** Holds fighters to the referee's rules. How damage is dealt is the server's own business. */
record FightEvents(MinestomBridge host, Venue venue) {
  void listen(EventNode<Event> events) {
    events.addListener(EntityDamageEvent.class, this::damaged);
    events.addListener(PlayerMoveEvent.class, this::moved);
    events.addListener(PlayerDeathEvent.class, event -> defeat(event.getPlayer(), null));
  }

  private void damaged(EntityDamageEvent event) {
    if (!(event.getEntity() instanceof Player victim)) {
      return;
    }
    UUID id = victim.getUuid();
    Referee referee = host.bridge().refereeOf(id).orElse(null);
    if (referee == null) {
      if (host.bridge().isSheltered(id)) {
        event.setCancelled(true);
      }
      return;
    }
    UUID attacker = event.getDamage().getAttacker() instanceof Player by ? by.getUuid() : null;
    boolean byAnother = attacker != null && !attacker.equals(id);
    if (byAnother ? !referee.mayHurt(attacker, id) : !referee.isFighting(id)) {
      event.setCancelled(true);
    } else if (event.getDamage().getAmount() >= victim.getHealth() + victim.getAdditionalHearts()) {
      // A lost round, with no death screen.
      event.setCancelled(true);
      defeat(victim, attacker);
    }
  }

  private void moved(PlayerMoveEvent event) {
    Player player = event.getPlayer();
    Referee referee = host.bridge().refereeOf(player.getUuid()).orElse(null);
    Pos from = player.getPosition();
    Pos to = event.getNewPosition();
    if (referee == null) {
      if (host.bridge().isSheltered(player.getUuid()) && player.getInstance().isInVoid(to)) {
        player.teleport(venue.lobbySpawn());
      }
    } else if (referee.isCountingDown()) {
      event.setNewPosition(to.withX(from.x()).withZ(from.z()));
    } else if (player.getInstance().isInVoid(to)) {
      defeat(player, null);
    }
  }

  private void defeat(Player player, UUID killer) {
    UUID id = player.getUuid();
    host.submit(bridge -> bridge.refereeOf(id).ifPresent(referee -> referee.defeat(id, killer)));
  }
}
