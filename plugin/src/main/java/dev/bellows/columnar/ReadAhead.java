package dev.bellows.columnar;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Lets a step gather its input into batches without failing early. An error of the input is thrown
 * only when all that came before it has been taken, so {@code take(1)} never meets a later row's.
 */
public final class ReadAhead<T> implements Iterator<T> {
  private final Iterator<T> input;
  private @Nullable T next;
  private @Nullable Exception failure;

  private ReadAhead(Iterator<T> input) {
    this.input = input;
  }

  public static <T, U> Iterator<U> through(
      Iterator<T> input, Function<Iterator<T>, Iterator<U>> step) {
    ReadAhead<T> guarded = new ReadAhead<>(input);
    Iterator<U> output = step.apply(guarded);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        boolean more = output.hasNext();
        if (!more && guarded.failure != null) {
          Platform.throwException(guarded.failure);
        }
        return more;
      }

      @Override
      public U next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return output.next();
      }
    };
  }

  @Override
  public boolean hasNext() {
    try {
      if (next == null && failure == null && input.hasNext()) {
        next = input.next();
      }
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      if (e instanceof FetchFailedException) {
        throw e;
      }
      failure = e;
    }
    return next != null;
  }

  @Override
  public T next() {
    T item = hasNext() ? next : null;
    if (item == null) {
      throw new NoSuchElementException();
    }
    next = null;
    return item;
  }
}
