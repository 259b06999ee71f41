package kitqueue.client.wire;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * An object that travels as a msgpack map, with one entry for each public field.
 *
 * <p>A field's key is its name in snake case. Reading ignores unknown keys, and leaves a missing
 * field at its default unless it is {@link Required}. That is what lets either side be the newer.
 */
public abstract class Struct {
  /** Marks a field that has no default. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface Required {}

  /** Each class's fields by key, with the inherited ones first. */
  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<Map<String, Field>>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new LinkedHashMap<>();
          if (type.getSuperclass() != null) {
            fields.putAll(get(type.getSuperclass()));
          }
          for (Field field : type.getFields()) {
            field.setAccessible(true);
            fields.put(snakeCase(field.getName()), field);
          }
          return fields;
        }
      };

  /** Throws an {@link IllegalArgumentException} that names the field which does not fit. */
  public static <T extends Struct> T read(Class<T> type, Map<?, ?> map) {
    try {
      Constructor<T> blank = type.getDeclaredConstructor();
      blank.setAccessible(true);
      T struct = blank.newInstance();
      for (Map.Entry<String, Field> each : FIELDS.get(type).entrySet()) {
        readField(struct, each.getValue(), map, each.getKey());
      }
      return struct;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The fields by key. Their values are not converted or copied. */
  public Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, Field> each : FIELDS.get(getClass()).entrySet()) {
        map.put(each.getKey(), each.getValue().get(this));
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    return map;
  }

  @Override
  public String toString() {
    return toMap().toString();
  }

  static String snakeCase(String name) {
    return name.replaceAll("(?<!^)(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }

  /** An enum's constant as the wire spells it, such as {@code editing-kit}. */
  static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static void readField(Struct into, Field field, Map<?, ?> map, String key)
      throws IllegalAccessException {
    if (!map.containsKey(key)) {
      if (field.isAnnotationPresent(Required.class)) {
        throw new IllegalArgumentException("`" + key + "` is missing");
      }
      return;
    }
    try {
      Object value = map.get(key);
      field.set(into, value == null ? null : convert(value, field.getGenericType()));
    } catch (ClassCastException | IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException("`" + key + "` is wrong: " + e.getMessage(), e);
    }
  }

  private static Object convert(Object value, Type type) {
    if (type instanceof ParameterizedType) {
      Type[] inner = ((ParameterizedType) type).getActualTypeArguments();
      if (inner.length == 1) {
        List<Object> list = new ArrayList<>();
        ((List<?>) value).forEach(each -> list.add(convert(each, inner[0])));
        return Collections.unmodifiableList(list);
      }
      Map<Object, Object> map = new LinkedHashMap<>();
      ((Map<?, ?>) value)
          .forEach((key, each) -> map.put(convert(key, inner[0]), convert(each, inner[1])));
      return Collections.unmodifiableMap(map);
    }
    Class<?> target = (Class<?>) type;
    if (Struct.class.isAssignableFrom(target)) {
      return read(target.asSubclass(Struct.class), (Map<?, ?>) value);
    } else if (target.isEnum()) {
      return constant(target, value);
    } else if (target == UUID.class) {
      return UUID.fromString((String) value);
    } else if (target == int.class || target == Integer.class) {
      return Math.toIntExact((Long) value);
    } else if (target == double.class || target == Double.class) {
      return ((Number) value).doubleValue();
    }
    return target.isPrimitive() ? value : target.cast(value);
  }

  private static Object constant(Class<?> type, Object spelling) {
    for (Object each : type.getEnumConstants()) {
      if (spelling((Enum<?>) each).equals(spelling)) {
        return each;
      }
    }
    throw new IllegalArgumentException(spelling + " is unknown");
  }
}
