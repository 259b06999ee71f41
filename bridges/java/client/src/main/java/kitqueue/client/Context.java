package kitqueue.client;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import kitqueue.client.wire.Message;

/** What every part of one bridge shares: the server, the clock, and the way to the daemon. */
final class Context {
  final Platform platform;
  final Display display;
  final Logger log;
  private final LongSupplier nanoClock;
  private final AtomicLong lastId = new AtomicLong();
  private volatile Consumer<Message> daemon;

  Context(BridgeConfig config, Platform platform, Display display) {
    this.platform = platform;
    this.display = display;
    this.log = config.log;
    this.nanoClock = config.nanoClock;
  }

  /** Sets where messages are sent. Null means that there is no connection. */
  void connect(Consumer<Message> sink) {
    daemon = sink;
  }

  boolean isConnected() {
    return daemon != null;
  }

  /** Drops the message while there is no connection. The resync restates whatever must arrive. */
  void send(Message message) {
    Consumer<Message> sink = daemon;
    if (sink != null) {
      sink.accept(message);
    }
  }

  long nextId() {
    return lastId.incrementAndGet();
  }

  /** Milliseconds on a clock that never jumps. */
  long now() {
    return TimeUnit.NANOSECONDS.toMillis(nanoClock.getAsLong());
  }

  /** Runs the server's code, so that one failure there does not stop the rest of the tick. */
  boolean guard(String doing, Runnable work) {
    try {
      work.run();
      return true;
    } catch (RuntimeException | LinkageError e) {
      log.log(Level.SEVERE, "Failed while " + doing, e);
      return false;
    }
  }
}
