package kitqueue.client;

import kitqueue.client.wire.Messages.State;

/** What a player is doing outside kitqueue's matches, from the most free to the least. */
public enum PlayerState {
  AVAILABLE(State.AVAILABLE),
  /** Free to queue, but with no lobby item. */
  PVP_ZONE(State.PVP_ZONE),
  EDITING_KIT(State.EDITING_KIT),
  SPECTATING(State.SPECTATING),
  /** Held by another plugin. */
  CLAIMED(State.CLAIMED);

  final State wire;

  PlayerState(State wire) {
    this.wire = wire;
  }
}
