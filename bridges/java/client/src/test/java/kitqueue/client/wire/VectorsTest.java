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
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
  Stream<DynamicTest> everyMessageIsReadAndWrittenAgainByteForByte() throws IOException {
    return each(
        section("messages"),
        vector -> assertEquals(text(vector, "frame"), HEX.formatHex(Frames.encode(read(vector)))));
  }

  /** A lenient frame leaves out defaults, or adds fields that the library does not know. */
  @TestFactory
  Stream<DynamicTest> framesDecodeToTheirMessages() throws IOException {
    return each(
        Stream.concat(section("messages"), section("lenient")),
        vector ->
            assertEquals(
                byValue(fromJson(vector.get("message"))),
                byValue(Frame.overTheWire(read(vector)))));
  }

  @Test
  void aFieldThatIsMissingOrWrongIsNamed() {
    Map<Map<String, Object>, String> problems =
        Map.of(
            Map.of("match", "m"), "`attempt` is missing",
            Map.of("match", 7L, "attempt", 1L), "`match` is wrong",
            Map.of("match", "m", "attempt", 1L << 40), "`attempt` is wrong");
    problems.forEach(
        (map, problem) -> {
          Exception refusal =
              assertThrows(
                  IllegalArgumentException.class,
                  () -> Struct.read(Messages.MatchCancel.class, map));
          assertTrue(refusal.getMessage().startsWith(problem), refusal::getMessage);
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
          assertNotNull(Message.typeOf(Frames.decode(frame)));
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

  private static Message read(JsonObject vector) throws IOException {
    Map<String, Object> frame = Frames.decode(bytes(vector, "frame"));
    return Struct.read(Message.classOf(frame), frame);
  }

  private static Object fromJson(JsonElement json) {
    if (json instanceof JsonArray array) {
      return array.asList().stream().map(VectorsTest::fromJson).toList();
    }
    if (json instanceof JsonObject object) {
      Frame struct = Frame.struct();
      object.asMap().forEach((key, value) -> struct.put(key, fromJson(value)));
      return object.has("$bytes") ? HEX.parseHex(struct.text("$bytes")) : struct;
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
    if (value instanceof Frame frame) {
      return byValue(frame.toMap());
    }
    if (value instanceof Map<?, ?> fields) {
      Map<Object, Object> map = new HashMap<>();
      fields.forEach((key, each) -> map.put(key, byValue(each)));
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
