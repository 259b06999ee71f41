package kitqueue.client.practice;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * Another plugin's classes, reached by name. An adapter looks up all that it calls when it is made,
 * so a plugin that has changed is found out at start and not in a match.
 */
public final class Internals {
  private final ClassLoader loader;

  /** Something that an adapter needs is not in the plugin. */
  public static final class Missing extends RuntimeException {
    private static final long serialVersionUID = 1;

    Missing(String what, Throwable cause) {
      super("it has no " + what, cause);
    }
  }

  /** A method that is known to be there. A static one is called on null. */
  public interface Call<T> {
    T on(Object target, Object... arguments);
  }

  /** A constructor that is known to be there. */
  public interface Maker {
    Object make(Object... arguments);
  }

  private interface Reflective<T> {
    T get() throws ReflectiveOperationException;
  }

  public Internals(ClassLoader loader) {
    this.loader = loader;
  }

  public Class<?> type(String name) {
    return find("class " + name, () -> Class.forName(name, false, loader));
  }

  /** Finds a public method, or any that {@code owner} itself declares, whatever it returns. */
  public Call<Object> method(Class<?> owner, String name, Class<?>... parameters) {
    Method method = lookUp(owner, name, parameters);
    return (target, arguments) -> call(() -> method.invoke(target, arguments));
  }

  /** Finds such a method, and checks that it returns a {@code result}. */
  @SuppressWarnings("unchecked")
  public <T> Call<T> method(Class<? super T> result, Class<?> owner, String name, Class<?>... in) {
    if (!result.isAssignableFrom(lookUp(owner, name, in).getReturnType())) {
      throw new Missing(owner.getName() + "." + name + " that returns " + result.getName(), null);
    }
    return (Call<T>) method(owner, name, in);
  }

  public Class<?> returnType(Class<?> owner, String method) {
    return lookUp(owner, method).getReturnType();
  }

  public Maker constructor(Class<?> owner, Class<?>... parameters) {
    Constructor<?> constructor =
        find("fitting constructor of " + owner.getName(), () -> owner.getConstructor(parameters));
    return arguments -> call(() -> constructor.newInstance(arguments));
  }

  public Object constant(Class<?> owner, String name) {
    Field field = find(owner.getName() + "." + name, () -> owner.getField(name));
    return call(() -> field.get(null));
  }

  private static Method lookUp(Class<?> owner, String name, Class<?>... parameters) {
    return find(
        "fitting method " + owner.getName() + "." + name,
        () -> {
          try {
            return owner.getMethod(name, parameters);
          } catch (NoSuchMethodException notPublic) {
            Method method = owner.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
          }
        });
  }

  private static <T> T find(String what, Reflective<T> lookUp) {
    try {
      return lookUp.get();
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new Missing(what, e);
    }
  }

  private static Object call(Reflective<?> call) {
    try {
      return call.get();
    } catch (InvocationTargetException e) {
      throw new IllegalStateException("The plugin threw " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
