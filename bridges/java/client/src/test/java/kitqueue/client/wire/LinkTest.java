package kitqueue.client.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import kitqueue.testing.Await;
import kitqueue.testing.Checkout;
import kitqueue.testing.Logs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The socket's side, against a peer that misbehaves as no healthy daemon would. */
class LinkTest {
  @TempDir Path folder;
  private final List<String> logged = new CopyOnWriteArrayList<>();
  private ServerSocket listener;
  private volatile List<Address> addresses;
  private Link link;

  @BeforeEach
  void listen() throws IOException {
    listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    listener.setSoTimeout(60_000);
    Files.writeString(folder.resolve("secret"), "secret");
  }

  @AfterEach
  void hangUp() throws IOException {
    if (link != null) {
      link.close();
    }
    listener.close();
  }

  @Test
  void passesOverADeadAddressAndAFrozenOne() throws Exception {
    try (ServerSocket frozen = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      dial(Checkout.freePort(), frozen.getLocalPort(), listener.getLocalPort());
      try (Socket peer = welcome(60)) {
        peer.getOutputStream().write(Frames.encode(Frame.of("ping")));
        assertEquals("pong", read(peer).type());
        assertTrue(logged.get(1).contains(frozen.getLocalPort() + ": it does not answer"));
      }
    }
  }

  @Test
  void followsADaemonWhoseAddressIsKnownOnlyOnceItRuns() throws Exception {
    dial();
    nameDaemons(listener.getLocalPort());
    try (Socket peer = welcome(60)) {
      assertTrue(connection().isOpen() && peer.isConnected());
      assertEquals(1, logged.size(), logged::toString);
    }
  }

  @Test
  void pingsAndThenLeavesASilentDaemon() throws Exception {
    dial(listener.getLocalPort());
    try (Socket silent = welcome(0.3);
        Socket next = welcome(60)) {
      assertEquals("ping", read(silent).type());
      next.getOutputStream().write(Frames.encode(Frame.of("ack")));
      Await.until(() -> "the ack", () -> {}, () -> connection().poll() != null);
    }
  }

  @Test
  void dropsADaemonThatStopsReadingWithoutBlockingTheSender() throws Exception {
    dial(listener.getLocalPort());
    try (Socket deaf = welcome(600)) {
      Connection connection = connection();
      Message large = new Messages.Remember(null, new byte[500_000]);
      for (int count = 0; count < 200; count++) {
        connection.send(large);
      }
      assertFalse(connection.isOpen());
      assertEquals("remember", read(deaf).type());
      awaitLog("it has stopped reading");
    }
  }

  @Test
  void namesAMissingSecretAndUsesItOnceItIsThere() throws Exception {
    Files.move(folder.resolve("secret"), folder.resolve("elsewhere"));
    dial(listener.getLocalPort());
    awaitLog("secret is missing");
    Files.move(folder.resolve("elsewhere"), folder.resolve("secret"));
    try (Socket peer = welcome(60)) {
      peer.getOutputStream().write(Frames.encode(Frame.of("ping")));
      assertEquals("pong", read(peer).type());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "host", "host:0", "host:65536", "http://host:1", "::1:7477"})
  void refusesAMalformedAddress(String text) {
    Exception refusal = assertThrows(IllegalArgumentException.class, () -> new Address(text));
    assertTrue(refusal.getMessage().startsWith("'" + text + "'"));
  }

  @ParameterizedTest
  @CsvSource({"match_maker:1, match_maker, false", "tls://[::1]:1, ::1, true"})
  void readsAnAddress(String text, String host, boolean tls) {
    Address address = new Address(text);
    assertEquals(List.of(host, 1, tls), List.of(address.host, address.port, address.tls));
  }

  private void nameDaemons(int... ports) {
    addresses = Arrays.stream(ports).mapToObj(port -> new Address("127.0.0.1:" + port)).toList();
  }

  private void dial(int... ports) {
    nameDaemons(ports);
    Handshake handshake = new Handshake("lobby", "", () -> folder.resolve("secret"));
    link = new Link(() -> addresses, null, handshake, Logs.into(logged));
    link.start();
  }

  private Connection connection() {
    Await.until(logged::toString, () -> {}, () -> link.connection() != null);
    return link.connection();
  }

  private void awaitLog(String words) {
    Await.until(logged::toString, () -> {}, () -> logged.toString().contains(words));
  }

  /** Welcomes the next connection that gets as far as its proof. */
  private Socket welcome(double heartbeatSeconds) throws Exception {
    Socket peer = listener.accept();
    peer.setSoTimeout(60_000);
    byte[] nonce = new byte[32];
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec("secret".getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
    mac.update("daemon".getBytes(StandardCharsets.UTF_8));
    try {
      mac.update(read(peer).bytes("nonce"));
      peer.getOutputStream()
          .write(Frames.encode(Frame.of("challenge").put("version", 1).put("nonce", nonce)));
      assertEquals("auth", read(peer).type());
    } catch (IOException gaveUp) {
      peer.close();
      return welcome(heartbeatSeconds);
    }
    mac.update(nonce);
    Frame welcome =
        Frame.of("welcome")
            .put("proof", mac.doFinal("lobby".getBytes(StandardCharsets.UTF_8)))
            .put("scopes", List.of())
            .put("heartbeat_seconds", heartbeatSeconds);
    peer.getOutputStream().write(Frames.encode(welcome));
    return peer;
  }

  private static Frame read(Socket peer) throws IOException {
    return Frame.of(Frames.read(new DataInputStream(peer.getInputStream())));
  }
}
