package kitqueue.client.wire;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.Map;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Proves the secret to the daemon, and has the daemon prove it too, without sending it. */
public final class Handshake {
  private static final long VERSION = 1;
  private static final int NONCE_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final String server;
  private final String software;
  private final Supplier<Path> secretFile;

  public Handshake(String server, String software, Supplier<Path> secretFile) {
    this.server = server;
    this.software = software;
    this.secretFile = secretFile;
  }

  /** Returns the daemon's {@code welcome}. */
  Messages.Welcome perform(DataInputStream in, OutputStream out) throws IOException {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    return perform(in, out, nonce);
  }

  Messages.Welcome perform(DataInputStream in, OutputStream out, byte[] ours) throws IOException {
    Path file = secretFile.get();
    byte[] secret = readSecret(file);
    Messages.Hello hello = new Messages.Hello(Collections.singletonList(VERSION), server, ours);
    hello.software = Message.line(software);
    byte[] theirs = exchange(in, out, hello, Messages.Challenge.class).nonce;
    Message auth = new Messages.Auth(proof(secret, "bridge", ours, theirs));
    Messages.Welcome welcome = exchange(in, out, auth, Messages.Welcome.class);
    byte[] expected = proof(secret, "daemon", ours, theirs);
    if (!MessageDigest.isEqual(expected, welcome.proof)) {
      throw new ProtocolException("it does not know the secret in " + file);
    }
    return welcome;
  }

  private byte[] proof(byte[] secret, String role, byte[] hello, byte[] challenge) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret, "HmacSHA256"));
      mac.update(role.getBytes(StandardCharsets.UTF_8));
      mac.update(hello);
      mac.update(challenge);
      return mac.doFinal(server.getBytes(StandardCharsets.UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has HmacSHA256", e);
    }
  }

  // The file is read at each attempt, so that an owner can put it right without a restart.
  private static byte[] readSecret(Path secretFile) throws IOException {
    if (!Files.isRegularFile(secretFile)) {
      throw new IOException(secretFile + " is missing: copy the daemon's bridge.secret there");
    }
    String text = new String(Files.readAllBytes(secretFile), StandardCharsets.UTF_8);
    String secret = text.replaceFirst("^\uFEFF", "").trim();
    if (secret.isEmpty()) {
      throw new IOException(secretFile + " is empty: copy the daemon's bridge.secret there");
    }
    return secret.getBytes(StandardCharsets.UTF_8);
  }

  private static <T extends Message> T exchange(
      DataInputStream in, OutputStream out, Message request, Class<T> expected) throws IOException {
    out.write(Frames.encode(request));
    out.flush();
    Map<String, Object> reply = Frames.read(in);
    if (Message.classOf(reply) == Messages.Error.class) {
      throw Connection.refusal(reply);
    }
    if (Message.classOf(reply) != expected) {
      throw new ProtocolException("it sent " + Message.typeOf(reply) + " during the handshake");
    }
    return Struct.read(expected, reply);
  }
}
