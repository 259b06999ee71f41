package kitqueue.client.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** A message spelt key by key, so that tests check the wire and not the library's own types. */
public final class Frame extends Struct {
  private final Map<String, Object> fields = new LinkedHashMap<>();

  public static Frame struct() {
    return new Frame();
  }

  public static Frame of(String type) {
    return struct().put("type", type);
  }

  public static Frame of(Map<?, ?> decoded) {
    Frame frame = struct();
    decoded.forEach((key, value) -> frame.put((String) key, value));
    return frame;
  }

  /** What the other end would decode. */
  public static Frame overTheWire(Struct message) {
    try {
      return of(Frames.decode(Frames.encode(message)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Frame put(String key, Object value) {
    fields.put(key, value);
    return this;
  }

  public Object get(String key) {
    return fields.get(key);
  }

  public String type() {
    return text("type");
  }

  public String text(String key) {
    return (String) get(key);
  }

  public byte[] bytes(String key) {
    return (byte[]) get(key);
  }

  public Frame struct(String key) {
    return of((Map<?, ?>) get(key));
  }

  @Override
  public Map<String, Object> toMap() {
    return fields;
  }
}
