package kitqueue.client;

import java.util.Collections;
import java.util.List;
import java.util.UUID;
import kitqueue.client.wire.Messages;

/** What the bridge holds for one player, from login to logout. */
final class OnlinePlayer {
  static final long NO_MENU = -1;

  final UUID id;
  PlayerInfo info;
  List<String> permissions = Collections.emptyList();

  /** The facts that can change, as the daemon last heard them. */
  Messages.PlayerJoin reported;

  boolean leaving;
  byte[] memo;
  Match match;
  long menu = NO_MENU;
  String teaser;
  String bossBar;

  /** The lobby items that the daemon last sent. */
  Hotbar hotbar = Hotbar.EMPTY;

  /** The lobby items that the player holds now, which is none unless they are available. */
  Hotbar drawnHotbar = Hotbar.EMPTY;

  OnlinePlayer(UUID id) {
    this.id = id;
  }
}
