package dev.bellows.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Unchecked access to memory by its address. Arrow's own differs between the versions that Spark
 * brings, and its buffers' checks cost more than most kernels do.
 */
final class RawMemory {
  private static final Object UNSAFE = constant("theUnsafe");
  private static final long ARRAY_OFFSET = (Integer) constant("ARRAY_BYTE_BASE_OFFSET");

  private static final MethodHandle GET_BYTE = find("getByte", byte.class, long.class);
  private static final MethodHandle PUT_BYTE = find("putByte", void.class, long.class, byte.class);
  private static final MethodHandle GET_SHORT = find("getShort", short.class, long.class);
  private static final MethodHandle PUT_SHORT =
      find("putShort", void.class, long.class, short.class);
  private static final MethodHandle GET_INT = find("getInt", int.class, long.class);
  private static final MethodHandle PUT_INT = find("putInt", void.class, long.class, int.class);
  private static final MethodHandle GET_LONG = find("getLong", long.class, long.class);
  private static final MethodHandle PUT_LONG = find("putLong", void.class, long.class, long.class);
  private static final MethodHandle COPY =
      find(
          "copyMemory", void.class, Object.class, long.class, Object.class, long.class, long.class);

  private RawMemory() {}

  static byte getByte(long address) {
    try {
      return (byte) GET_BYTE.invokeExact(address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putByte(long address, byte value) {
    try {
      PUT_BYTE.invokeExact(address, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static short getShort(long address) {
    try {
      return (short) GET_SHORT.invokeExact(address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putShort(long address, short value) {
    try {
      PUT_SHORT.invokeExact(address, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static int getInt(long address) {
    try {
      return (int) GET_INT.invokeExact(address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putInt(long address, int value) {
    try {
      PUT_INT.invokeExact(address, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long getLong(long address) {
    try {
      return (long) GET_LONG.invokeExact(address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void putLong(long address, long value) {
    try {
      PUT_LONG.invokeExact(address, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void copy(long from, long to, int length) {
    copy(null, from, to, length);
  }

  static void copyFromArray(byte[] bytes, int from, long to, int length) {
    Objects.checkFromIndexSize(from, length, bytes.length);
    copy(bytes, ARRAY_OFFSET + from, to, length);
  }

  private static void copy(@Nullable Object base, long offset, long to, int length) {
    try {
      COPY.invokeExact(base, offset, (Object) null, to, (long) length);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
  }

  private static Object constant(String name) {
    try {
      Field field = Class.forName("sun.misc.Unsafe").getDeclaredField(name);
      field.setAccessible(true);
      return field.get(null);
    } catch (ReflectiveOperationException e) {
      throw unchecked(e);
    }
  }

  private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(UNSAFE.getClass(), name, MethodType.methodType(result, List.of(parameters)))
          .bindTo(UNSAFE);
    } catch (ReflectiveOperationException e) {
      throw unchecked(e);
    }
  }
}
