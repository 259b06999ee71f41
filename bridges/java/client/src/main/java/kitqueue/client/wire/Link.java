package kitqueue.client.wire;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/** Keeps a connection open, on a thread of its own, trying each address in turn. */
public final class Link implements AutoCloseable {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 2000;
  // A frozen daemon still accepts connections, so patience starts short and grows.
  private static final int FIRST_PATIENCE_MILLIS = 1000;
  private static final int LONGEST_PATIENCE_MILLIS = 8000;
  private static final long STEADY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Supplier<List<Address>> addresses;
  private final Path certificate;
  private final Handshake handshake;
  private final Logger log;
  private final Map<String, String> loggedFailures = new HashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Connection attempt;
  private volatile Connection welcomed;
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private int patienceMillis = FIRST_PATIENCE_MILLIS;

  public Link(
      Supplier<List<Address>> addresses, Path certificate, Handshake handshake, Logger log) {
    this.addresses = addresses;
    this.certificate = certificate;
    this.handshake = handshake;
    this.log = log;
  }

  public void start() {
    startThread("kitqueue-link", this::run);
  }

  /** The open connection, or null. */
  public Connection connection() {
    Connection latest = welcomed;
    return latest != null && latest.isOpen() ? latest : null;
  }

  @Override
  public void close() {
    closed.countDown();
    if (attempt != null) {
      attempt.close("the bridge is closing");
    }
  }

  static Thread startThread(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private boolean isRunning() {
    return closed.getCount() > 0;
  }

  private void run() {
    try {
      while (isRunning()) {
        List<Address> known = addresses.get();
        loggedFailures
            .keySet()
            .retainAll(known.stream().map(Address::toString).collect(Collectors.toSet()));
        for (Address address : known) {
          use(address);
        }
        if (known.isEmpty()) {
          pauseMillis = FIRST_PAUSE_MILLIS;
        }
        // The jitter keeps a network's servers from all resyncing in the same instant.
        long pause = ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis);
        closed.await(pause, TimeUnit.MILLISECONDS);
        pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, pauseMillis * 2);
      }
    } catch (InterruptedException e) {
      close();
    }
  }

  private void use(Address address) throws InterruptedException {
    Connection connection = new Connection();
    attempt = connection;
    long began = System.nanoTime();
    try {
      if (isRunning()) {
        connection.open(address, certificate, handshake, patienceMillis);
        patienceMillis = FIRST_PATIENCE_MILLIS;
        log.info("Connected to the daemon at " + address);
        loggedFailures.remove(address.toString());
        welcomed = connection;
        connection.serve();
      }
    } catch (IOException | RuntimeException e) {
      connection.close(explain(e));
      if (e instanceof SocketTimeoutException && welcomed != connection) {
        patienceMillis = Math.min(LONGEST_PATIENCE_MILLIS, patienceMillis * 2);
      }
    } finally {
      report(address, connection.close("the bridge is closing"));
    }
    if (welcomed == connection && System.nanoTime() - began > STEADY_NANOS) {
      pauseMillis = FIRST_PAUSE_MILLIS;
    }
  }

  private void report(Address address, String reason) {
    if (isRunning() && !reason.equals(loggedFailures.put(address.toString(), reason))) {
      log.warning("Not connected to the daemon at " + address + ": " + reason + ". Still trying.");
    }
  }

  private static String explain(Exception failure) {
    if (failure instanceof EOFException) {
      return "it closed the connection";
    }
    if (failure instanceof SocketTimeoutException) {
      return "it does not answer";
    }
    if (failure instanceof UnknownHostException) {
      return "that host is unknown";
    }
    return failure.getMessage() == null ? failure.toString() : failure.getMessage();
  }
}
