package kitqueue.paper.compat;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Optional;

/** Asks what the server has, and reaches what the API that we compile against has not. */
final class Reflect {
  private Reflect() {}

  static boolean hasClass(String name) {
    try {
      Class.forName(name, false, Reflect.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  static boolean has(Class<?> type, String name, Class<?>... parameters) {
    return method(type, name, parameters).isPresent();
  }

  static Optional<Method> method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return Optional.of(type.getMethod(name, parameters));
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }

  static Object call(Method method, Object target, Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot call " + method, e);
    }
  }

  /**
   * Calls a public getter. The answer is empty if the server lacks it or has not implemented it.
   */
  static Optional<Object> get(Class<?> type, Object target, String getter) {
    try {
      return Optional.ofNullable(type.getMethod(getter).invoke(target));
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }

  /** Reads a field, even a private one, if {@code type} declares it. */
  static Optional<Object> field(Class<?> type, Object target, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return Optional.ofNullable(field.get(target));
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }
}
