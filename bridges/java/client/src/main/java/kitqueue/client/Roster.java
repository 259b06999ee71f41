package kitqueue.client;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kitqueue.client.wire.Messages;

/** Who is online, and what the daemon has been told of them. */
final class Roster {
  private static final int PING_NOISE_MILLIS = 10;

  private final Context context;
  private final Map<UUID, OnlinePlayer> players = new LinkedHashMap<>();
  private final Map<UUID, Set<UUID>> parties = new LinkedHashMap<>();
  private Map<String, Boolean> nodes = Collections.emptyMap();

  Roster(Context context) {
    this.context = context;
  }

  /** Returns the player, or null if they are not on this server. */
  OnlinePlayer get(UUID id) {
    return players.get(id);
  }

  void ifOnline(UUID id, Consumer<OnlinePlayer> action) {
    OnlinePlayer player = players.get(id);
    if (player != null) {
      action.accept(player);
    }
  }

  /** Returns a copy, since a call into the server may kick a player during the loop. */
  List<OnlinePlayer> all() {
    return new ArrayList<>(players.values());
  }

  void setNodes(Map<String, Boolean> permissions) {
    nodes = permissions;
    for (OnlinePlayer player : all()) {
      context.guard("describing " + player.id, () -> refresh(player));
    }
  }

  void join(UUID id) {
    OnlinePlayer player = new OnlinePlayer(id);
    look(player);
    players.put(id, player);
    announce(player);
    // The daemon forgets a member who logs out; the other plugin's party may not have.
    parties.forEach(
        (leader, members) -> {
          if (leader.equals(id) || members.contains(id)) {
            announceParty(leader, members);
          }
        });
  }

  void quit(OnlinePlayer player) {
    player.leaving = true;
    // Otherwise the lobby items would be saved with their inventory.
    context.guard("taking the lobby item back", () -> drawHotbar(player));
    players.remove(player.id);
    parties.remove(player.id);
    context.send(new Messages.PlayerQuit(player.id));
  }

  void resync() {
    players.values().forEach(this::announce);
    parties.forEach(this::announceParty);
  }

  void setParty(OnlinePlayer leader, Collection<UUID> members) {
    Set<UUID> others = new LinkedHashSet<>(members);
    others.remove(leader.id);
    if (others.size() >= Match.MAX_PLAYERS) {
      throw new IllegalArgumentException("A party has " + Match.MAX_PLAYERS + " players at most");
    }
    parties.keySet().removeAll(others);
    for (Set<UUID> earlier : parties.values()) {
      earlier.removeAll(others);
      earlier.remove(leader.id);
    }
    parties.put(leader.id, others);
    parties.values().removeIf(Set::isEmpty);
    announceParty(leader.id, others);
  }

  /** Asks the server about a player, and passes on what has changed. */
  void refresh(OnlinePlayer player) {
    if (player.leaving) {
      return;
    }
    look(player);
    reportChanges(player);
    drawHotbar(player);
  }

  void drawHotbar(OnlinePlayer player) {
    boolean available = player.match == null && player.info.state == PlayerState.AVAILABLE;
    Hotbar due = available && !player.leaving ? player.hotbar : Hotbar.EMPTY;
    Hotbar drawn = player.drawnHotbar;
    player.drawnHotbar = due;
    if (due.item != drawn.item) {
      context.display.hotbar(player.id, due.item);
    }
    if (!due.extras.equals(drawn.extras)) {
      context.display.hotbarExtras(player.id, Collections.unmodifiableList(due.extras));
    }
  }

  private void look(OnlinePlayer player) {
    player.info = context.platform.describe(player.id);
    player.permissions =
        nodes.keySet().stream()
            .filter(node -> context.platform.hasPermission(player.id, node, nodes.get(node)))
            .collect(Collectors.toList());
  }

  private void announce(OnlinePlayer player) {
    player.reported = describe(player);
    context.send(player.reported);
  }

  private void announceParty(UUID leader, Set<UUID> members) {
    context.send(new Messages.SetParty(leader, new ArrayList<>(members)));
  }

  private void reportChanges(OnlinePlayer player) {
    Messages.PlayerJoin before = player.reported;
    Messages.PlayerJoin now = describe(player);
    if (Math.abs(now.ping - before.ping) < PING_NOISE_MILLIS) {
      now.ping = before.ping;
    }
    Messages.PlayerUpdate update = new Messages.PlayerUpdate(player.id);
    update.state = ifChanged(before.state, now.state);
    update.locale = ifChanged(before.locale, now.locale);
    update.level = ifChanged(before.level, now.level);
    update.ping = ifChanged(before.ping, now.ping);
    update.pings = ifChanged(before.pings, now.pings);
    update.permissions = ifChanged(before.permissions, now.permissions);
    player.reported = now;
    if (!update.toMap().equals(new Messages.PlayerUpdate(player.id).toMap())) {
      context.send(update);
    }
  }

  private static Messages.PlayerJoin describe(OnlinePlayer player) {
    PlayerInfo info = player.info;
    Messages.PlayerJoin join = new Messages.PlayerJoin(player.id, info.name);
    join.ip = info.ip;
    join.clientVersion = info.clientVersion;
    join.platform = info.device.wire;
    join.state = player.match == null ? info.state.wire : Messages.State.FIGHTING;
    join.locale = info.locale;
    join.level = info.level;
    join.ping = info.ping;
    join.pings = new HashMap<>(info.pings);
    join.permissions = player.permissions;
    join.memo = player.memo;
    return join;
  }

  private static <T> T ifChanged(T before, T now) {
    return now.equals(before) ? null : now;
  }
}
