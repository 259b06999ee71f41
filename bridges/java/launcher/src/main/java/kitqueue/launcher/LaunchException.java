package kitqueue.launcher;

/** The daemon cannot run. The message is for the owner, and gives the cause and the fix. */
final class LaunchException extends Exception {
  private static final long serialVersionUID = 1;

  LaunchException(String format, Object... values) {
    super(String.format(format, values));
  }
}
