package kitqueue.client.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import kitqueue.testing.Checkout;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;

class VectorsTest {
  private static final HexFormat HEX = HexFormat.of();

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> messagesEncodeByteForByte() throws IOException {
    return each(
        section("messages"),
        vector ->
            assertEquals(text(vector, "frame"), HEX.formatHex(Frames.encode(message(vector)))));
  }

  @TestFactory
  Stream<DynamicTest> framesDecodeToTheirMessages() throws IOException {
    return each(
        Stream.concat(section("messages"), section("lenient")),
        vector -> {
          Message decoded = Frames.decode(bytes(vector, "frame"));
          // A lenient frame may leave out defaults and add fields; a plain one may do neither.
          Set<String> shared = new HashSet<>(message(vector).fields().keySet());
          if (vector.get("section").getAsString().equals("lenient")) {
            shared.retainAll(decoded.fields().keySet());
          } else {
            assertEquals(shared, decoded.fields().keySet());
          }
          assertTrue(shared.size() >= Math.min(2, message(vector).fields().size()));
          for (String key : shared) {
            assertEquals(byValue(message(vector).get(key)), byValue(decoded.get(key)), key);
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> badFramesAreRefused() throws IOException {
    return each(
        section("bad_frames")
            .filter(vector -> text(vector, "code").matches("bad-frame|frame-too-large")),
        vector -> assertThrows(IOException.class, () -> Frames.decode(bytes(vector, "bytes"))));
  }

  @TestFactory
  Stream<DynamicTest> handshakesMatchByteForByte() throws IOException {
    return each(
        section("handshakes"),
        vector -> {
          JsonArray frames = vector.getAsJsonArray("frames");
          String sent = shakeHands(vector, text(vector, "secret"));
          assertEquals(frames.get(0).getAsString() + frames.get(2).getAsString(), sent);
        });
  }

  @Test
  void aDaemonThatCannotProveTheSecretIsRefused() throws IOException {
    JsonObject vector = section("handshakes").findFirst().orElseThrow();
    Exception refusal = assertThrows(IOException.class, () -> shakeHands(vector, "another"));
    assertTrue(refusal.getMessage().contains("does not know the secret"));
  }

  @Test
  void damagedFramesFailOnlyAsBadInput() throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (JsonObject vector : section("messages").toList()) {
      for (int trial = 0; trial < 200; trial++) {
        byte[] frame = bytes(vector, "frame");
        frame[4 + random.nextInt(frame.length - 4)] = (byte) random.nextInt(256);
        try {
          assertNotNull(Frames.decode(frame).type());
        } catch (IOException expected) {
          refused++;
        }
      }
    }
    assertTrue(refused > 0);
  }

  private String shakeHands(JsonObject vector, String secret) throws IOException {
    Path file = Files.writeString(folder.resolve("secret"), secret);
    JsonArray frames = vector.getAsJsonArray("frames");
    byte[] replies = HEX.parseHex(frames.get(1).getAsString() + frames.get(3).getAsString());
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    new Handshake(text(vector, "server"), "", () -> file)
        .perform(
            new DataInputStream(new ByteArrayInputStream(replies)),
            sent,
            bytes(vector, "hello_nonce"));
    return HEX.formatHex(sent.toByteArray());
  }

  private static Stream<JsonObject> section(String name) throws IOException {
    String json = Files.readString(Checkout.ROOT.resolve("plugin_protocol/vectors.json"));
    JsonArray vectors = JsonParser.parseString(json).getAsJsonObject().getAsJsonArray(name);
    assertFalse(vectors.isEmpty());
    vectors.forEach(vector -> vector.getAsJsonObject().addProperty("section", name));
    return vectors.asList().stream().map(JsonElement::getAsJsonObject);
  }

  private static Stream<DynamicTest> each(
      Stream<JsonObject> vectors, ThrowingConsumer<JsonObject> test) {
    return DynamicTest.stream(vectors, it -> text(it, it.has("name") ? "name" : "server"), test);
  }

  private static String text(JsonObject vector, String key) {
    return vector.get(key).getAsString();
  }

  private static byte[] bytes(JsonObject vector, String key) {
    return HEX.parseHex(text(vector, key));
  }

  private static Message message(JsonObject vector) {
    return (Message) fromJson(vector.get("message"));
  }

  private static Object fromJson(JsonElement json) {
    if (json instanceof JsonArray array) {
      return array.asList().stream().map(VectorsTest::fromJson).toList();
    }
    if (json instanceof JsonObject object) {
      Message struct = Message.struct();
      object.asMap().forEach((key, value) -> struct.put(key, fromJson(value)));
      return struct.has("$bytes") ? HEX.parseHex(struct.text("$bytes")) : struct;
    }
    if (!(json instanceof JsonPrimitive value)) {
      return null;
    }
    if (value.isNumber()) {
      return value.getAsString().contains(".") ? (Object) value.getAsDouble() : value.getAsLong();
    }
    return value.isBoolean() ? value.getAsBoolean() : value.getAsString();
  }

  private static Object byValue(Object value) {
    if (value instanceof Message struct) {
      Map<String, Object> map = new HashMap<>();
      struct.fields().forEach((key, each) -> map.put(key, byValue(each)));
      return map;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(VectorsTest::byValue).toList();
    }
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    return value instanceof Number number ? (Object) number.doubleValue() : value;
  }
}
