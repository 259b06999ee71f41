package kitqueue.venue.setup;

/** What was typed cannot be done; the message says why. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }
}
