package kitqueue.client.practice;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Lets one practice plugin host matches. Every call is on the main thread. */
public interface Adapter {
  /** The plugin cannot do what was asked. The message tells the owner why. */
  final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Refusal(String reason) {
      super(reason);
    }
  }

  /** The plugin's own names for the kits that have an arena, free or not. */
  List<String> kits();

  /** Reserves an arena for a match of two sides. The future gives null if none is free. */
  CompletableFuture<Bout> book(String kit, boolean teams);
}
