package kitqueue.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import kitqueue.client.BridgeConfig;

/**
 * Unpacks the daemon that a jar carries, and keeps it running as a child of this server.
 *
 * <p>All the work is done on a thread of its own, so no method waits for the daemon. The daemon
 * ends when its standard input closes. The system does that however this JVM ends, so the daemon
 * never outlives the server.
 */
public final class Launcher implements AutoCloseable {
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;
  private static final long STEADY_NANOS = TimeUnit.SECONDS.toNanos(60);
  private static final long LAST_WAIT_SECONDS = 2;

  /** The exit code after SIGKILL, which is how a container deals with too much memory in use. */
  private static final int KILLED = 137;

  private final Installation installation;
  private final Logger log;
  private final CommandLine commandLine;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread atExit = new Thread(this::closeAndWait, "kitqueue-daemon-exit");
  private volatile Process process;
  private volatile String address;
  private volatile Path secretFile;
  private long startedAt;
  private String lastFailure;

  /**
   * @param jar a jar for which {@link #isIn} holds
   * @param folder gains {@code runtime/}, and {@code daemon/} with the daemon's config and data
   * @param log is told of the daemon's warnings, and of whatever keeps it from running
   */
  public Launcher(Path jar, Path folder, Logger log) {
    this(new Installation(jar, folder, log), log);
  }

  Launcher(Installation installation, Logger log) {
    this.installation = installation;
    this.log = log;
    this.commandLine = new CommandLine(installation, log);
  }

  /** Whether this jar carries a daemon, for any platform. */
  public static boolean isIn(Path jar) throws IOException {
    return Bundle.isIn(jar);
  }

  /** Starts the daemon for the server of this name, and points that server's config at it. */
  public void start(String server, BridgeConfig config) {
    config.daemon(() -> address, () -> secretFile);
    startedAt = System.nanoTime();
    Runtime.getRuntime().addShutdownHook(atExit);
    Children.inBackground("kitqueue-daemon", () -> supervise(server));
  }

  /**
   * Runs {@code kitqueue} with these arguments on the daemon's files, and logs what it prints. It
   * can read and write any of the server's files, so offer it to the console alone.
   */
  public void command(String arguments) {
    commandLine.run(arguments);
  }

  /** Tells the daemon to stop. It stores what it has received, and is gone within 2 s. */
  @Override
  public void close() {
    closed.countDown();
    commandLine.cancel();
    if (process != null) {
      Children.closeInput(process);
    }
  }

  private void supervise(String server) {
    try {
      installation.prepare();
      long pause = 0;
      while (!closed.await(pause, TimeUnit.MILLISECONDS)) {
        long began = System.nanoTime();
        startedAt = pause == 0 ? startedAt : began; // The first start includes the unpacking.
        runOnce(server);
        boolean wasSteady = System.nanoTime() - began > STEADY_NANOS;
        pause = Math.min(LONGEST_PAUSE_MILLIS, (wasSteady ? 0 : 2 * pause) + FIRST_PAUSE_MILLIS);
      }
    } catch (LaunchException e) {
      log.severe("There is no matchmaking. " + e.getMessage());
    } catch (InterruptedException e) {
      close();
    } finally {
      forgetExitHook();
    }
  }

  private void runOnce(String server) throws LaunchException, InterruptedException {
    DaemonOutput output = new DaemonOutput(log, this::attached);
    process = installation.execute(Arrays.asList("run", "--attached", server));
    if (!isOpen()) {
      close(); // It was closed while the process was being made.
    }
    // After close(), a server may have shut the jar that the classes for reading come from.
    int exitCode =
        Children.follow(
            process,
            line -> {
              if (isOpen()) {
                output.read(line);
              }
            });
    boolean wasAttached = address != null;
    address = null;
    if (isOpen()) {
      reportEnd(exitCode, wasAttached, output.lastWords());
    }
  }

  private void attached(DaemonOutput.Entry invitation) {
    secretFile = Paths.get(invitation.secretFile);
    address = invitation.address;
    double seconds = (System.nanoTime() - startedAt) / 1e9;
    String text = "The daemon started in %.1f s, as process %d. Its settings are in %s";
    log.info(String.format(Locale.ROOT, text, seconds, invitation.pid, installation.config));
  }

  /** A failure that repeats at every attempt is reported once. */
  private void reportEnd(int exitCode, boolean wasAttached, String lastWords) {
    String cause = "It ended with exit code " + exitCode + ".";
    if (exitCode == KILLED) {
      cause = "It was killed. If memory ran out, lower the server's -Xmx by 200 MB.";
    } else if (!lastWords.isEmpty()) {
      cause = "It says:\n" + lastWords;
    }
    if (wasAttached && (lastWords.isEmpty() || !cause.equals(lastFailure))) {
      log.warning("The daemon has stopped, and is being started again. " + cause);
    } else {
      Level level = cause.equals(lastFailure) ? Level.FINE : Level.SEVERE;
      log.log(level, "The daemon cannot start, and is tried again every few seconds. " + cause);
    }
    lastFailure = cause;
  }

  private boolean isOpen() {
    return closed.getCount() > 0;
  }

  /** A container ends with its JVM, which would kill a daemon that is still stopping. */
  private void closeAndWait() {
    try {
      // On a signal, the server's own hook runs beside this one, and closes its bridge first.
      closed.await(LAST_WAIT_SECONDS, TimeUnit.SECONDS);
      close();
      if (process != null) {
        process.waitFor(LAST_WAIT_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void forgetExitHook() {
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException alreadyExiting) {
      // The hook is running, and has nothing left to wait for.
    }
  }
}
