package kitqueue.client;

import kitqueue.client.wire.Messages;

/** What a player plays on. The {@code priority-score} mode never mixes these. */
public enum Device {
  PC(Messages.Platform.PC),
  MOBILE(Messages.Platform.MOBILE),
  CONSOLE(Messages.Platform.CONSOLE);

  final Messages.Platform wire;

  Device(Messages.Platform wire) {
    this.wire = wire;
  }
}
