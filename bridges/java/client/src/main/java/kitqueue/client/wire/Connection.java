package kitqueue.client.wire;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One connection to a daemon. What is sent on it never reaches a later one, so nothing stale can
 * overtake a resync. {@link #send} and {@link #poll()} never block.
 */
public final class Connection {
  private static final int SILENT_HEARTBEATS = 3;
  private static final int MAX_UNREAD_MESSAGES = 4096;
  private static final int MAX_UNSENT_BYTES = 16 << 20;
  private static final byte[] PING = Frames.encode(new Messages.Ping());

  private final Socket socket = new Socket();
  private final BlockingQueue<Map<String, Object>> unread =
      new ArrayBlockingQueue<>(MAX_UNREAD_MESSAGES);
  private final BlockingQueue<byte[]> unsent = new LinkedBlockingQueue<>();
  private final AtomicInteger unsentBytes = new AtomicInteger();
  private final AtomicReference<String> closedBecause = new AtomicReference<>();
  private DataInputStream in;
  private OutputStream out;
  private long heartbeatMillis;

  Connection() {}

  public boolean isOpen() {
    return closedBecause.get() == null;
  }

  /** The next frame from the daemon, or null. */
  public Map<String, Object> poll() {
    return unread.poll();
  }

  /** The next frame from the daemon, or null if none comes in time. */
  public Map<String, Object> poll(long nanos) throws InterruptedException {
    return unread.poll(nanos, TimeUnit.NANOSECONDS);
  }

  /** A daemon that falls too far behind is dropped: the resync then restates what matters. */
  public void send(Message message) {
    enqueue(Frames.encode(message));
  }

  void open(Address address, Path certificate, Handshake handshake, int patienceMillis)
      throws IOException {
    socket.connect(new InetSocketAddress(address.host, address.port), patienceMillis);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(patienceMillis);
    Socket stream = address.tls ? Tls.wrap(socket, address, certificate) : socket;
    in = new DataInputStream(new BufferedInputStream(stream.getInputStream()));
    out = new BufferedOutputStream(stream.getOutputStream());
    double seconds = handshake.perform(in, out).heartbeatSeconds;
    heartbeatMillis = Math.max(1, Math.round(seconds * 1000));
    socket.setSoTimeout(Math.toIntExact(heartbeatMillis * SILENT_HEARTBEATS));
  }

  /** Reads on this thread, and writes on another, until the connection ends. */
  void serve() throws IOException, InterruptedException {
    Thread writer = Link.startThread("kitqueue-writer", this::write);
    try {
      while (isOpen()) {
        Map<String, Object> frame = Frames.read(in);
        Class<?> type = Message.classOf(frame);
        if (type == Messages.Ping.class) {
          send(new Messages.Pong());
        } else if (type == Messages.Error.class && Struct.read(Messages.Error.class, frame).fatal) {
          throw refusal(frame);
        } else if (type != Messages.Pong.class) {
          deliver(frame);
        }
      }
    } finally {
      writer.interrupt();
    }
  }

  /** Closes the connection, and returns the first reason that was given for that. */
  String close(String reason) {
    closedBecause.compareAndSet(null, reason);
    try {
      // This closes the plain socket, since closing the TLS one would wait for a stuck write.
      socket.close();
    } catch (IOException ignored) {
      // It is of no further use either way.
    }
    return closedBecause.get();
  }

  static IOException refusal(Map<String, Object> frame) {
    Messages.Error error = Struct.read(Messages.Error.class, frame);
    return new ProtocolException(error.message + " (" + error.code + ")");
  }

  private void deliver(Map<String, Object> frame) throws IOException, InterruptedException {
    if (!unread.offer(frame, heartbeatMillis * SILENT_HEARTBEATS, TimeUnit.MILLISECONDS)) {
      throw new IOException("this server has stopped ticking");
    }
  }

  private void enqueue(byte[] frame) {
    if (!isOpen()) {
      return;
    }
    if (unsentBytes.addAndGet(frame.length) > MAX_UNSENT_BYTES) {
      close("it has stopped reading");
    } else {
      unsent.add(frame);
    }
  }

  private void write() {
    long interval = TimeUnit.MILLISECONDS.toNanos(heartbeatMillis);
    long nextPing = System.nanoTime() + interval;
    try {
      while (isOpen()) {
        byte[] frame = unsent.poll(nextPing - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (frame == null) {
          out.write(PING);
          nextPing = System.nanoTime() + interval;
        } else {
          out.write(frame);
          unsentBytes.addAndGet(-frame.length);
        }
        if (unsent.isEmpty()) {
          out.flush();
        }
      }
    } catch (IOException e) {
      close(e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
