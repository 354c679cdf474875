package statewalk.agent.loading;

import java.util.function.Function;

/** Caches what a function gives for each class. */
public final class PerClass<T> extends ClassValue<T> {
  private final Function<Class<?>, T> function;

  public PerClass(Function<Class<?>, T> function) {
    this.function = function;
  }

  @Override
  protected T computeValue(Class<?> type) {
    return function.apply(type);
  }
}
