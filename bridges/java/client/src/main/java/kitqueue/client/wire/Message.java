package kitqueue.client.wire;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A whole message, which is one of {@link Messages}. Its {@code type} is its class's name. */
public abstract class Message extends Struct {
  static final String TYPE = "type";
  private static final int MAX_LINE = 512;
  private static final int MAX_COUNT = 1_000_000;
  private static final Map<String, Class<? extends Message>> CLASSES = new HashMap<>();

  static {
    for (Class<?> each : Messages.class.getClasses()) {
      if (Message.class.isAssignableFrom(each)) {
        CLASSES.put(snakeCase(each.getSimpleName()), each.asSubclass(Message.class));
      }
    }
  }

  /** The type that a decoded frame names, such as {@code arena_order}. */
  public static String typeOf(Map<String, Object> frame) {
    return (String) frame.get(TYPE);
  }

  /** The class of the message in a decoded frame, or null if this library does not know it. */
  public static Class<? extends Message> classOf(Map<String, Object> frame) {
    return CLASSES.get(typeOf(frame));
  }

  /** Cuts text to the wire's limit for a line, which is counted in code points. */
  public static String line(String text) {
    boolean fits = text.codePointCount(0, text.length()) <= MAX_LINE;
    return fits ? text : text.substring(0, text.offsetByCodePoints(0, MAX_LINE));
  }

  /** Clamps a number to the wire's range for a count. */
  public static int count(int value) {
    return Math.max(0, Math.min(MAX_COUNT, value));
  }

  /** Clamps a number to the range from 0 to 1. NaN becomes 0. */
  public static double fraction(double value) {
    return value > 0 ? Math.min(1, value) : 0;
  }

  @Override
  public Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    map.put(TYPE, snakeCase(getClass().getSimpleName()));
    map.putAll(super.toMap());
    return map;
  }
}
