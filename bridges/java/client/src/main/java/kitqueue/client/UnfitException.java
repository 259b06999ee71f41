package kitqueue.client;

/**
 * Refuses one match that this server cannot host, such as a free-for-all with more sides than the
 * arena has spawns. Fail {@link Platform#host} with it. Any other failure there makes the daemon
 * avoid the whole server for a while.
 */
public final class UnfitException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The match's players are shown the {@code reason}. */
  public UnfitException(String reason) {
    super(reason);
  }
}
