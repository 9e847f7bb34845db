package org.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function over the bare memory of DuckDB's vectors. The driver's public functions refuse
 * binary values and decode every string, and its bindings to the C API are open only to its own
 * package, which is why this class is in it. Internal.
 */
public final class RawScalarFunction extends DuckDBScalarFunctionWrapper {
  /** Computes a result for each row of the arguments. */
  public interface Body {
    void apply(int rows, List<Vector> arguments, Vector result);
  }

  /** A logical type, which {@link #register} frees. */
  public record Type(ByteBuffer handle) {
    public static Type named(String name) {
      return new Type(
          DuckDBBindings.duckdb_create_logical_type(
              DuckDBBindings.CAPIType.valueOf("DUCKDB_TYPE_" + name).typeId));
    }

    /** Frees the element. */
    public static Type list(Type element) {
      Type list = new Type(DuckDBBindings.duckdb_create_list_type(element.handle));
      element.free();
      return list;
    }

    /** Frees the fields, which it names f0, f1 and so on. */
    public static Type struct(List<Type> fields) {
      Type struct =
          new Type(
              DuckDBBindings.duckdb_create_struct_type(
                  fields.stream().map(Type::handle).toArray(ByteBuffer[]::new),
                  IntStream.range(0, fields.size())
                      .mapToObj(i -> ("f" + i).getBytes(UTF_8))
                      .toArray(byte[][]::new)));
      fields.forEach(Type::free);
      return struct;
    }

    private void free() {
      DuckDBBindings.duckdb_destroy_logical_type(handle);
    }

    public static Type decimal(int precision, int scale) {
      return new Type(DuckDBBindings.duckdb_create_decimal_type(precision, scale));
    }
  }

  /** A flat vector. */
  public record Vector(ByteBuffer handle) {
    public ByteBuffer data(long bytes) {
      return DuckDBBindings.duckdb_vector_get_data(handle, bytes);
    }

    /** Null if no row is. */
    public @Nullable ByteBuffer validity(int rows) {
      return DuckDBBindings.duckdb_vector_get_validity(handle, rows);
    }

    public ByteBuffer writableValidity(int rows) {
      DuckDBBindings.duckdb_vector_ensure_validity_writable(handle);
      return DuckDBBindings.duckdb_vector_get_validity(handle, rows);
    }

    public Vector field(int position) {
      return new Vector(DuckDBBindings.duckdb_struct_vector_get_child(handle, position));
    }

    /** Those of all lists in this vector. */
    public Vector elements() {
      return new Vector(DuckDBBindings.duckdb_list_vector_get_child(handle));
    }

    public int elementCount() {
      return Math.toIntExact(DuckDBBindings.duckdb_list_vector_get_size(handle));
    }

    public void setElementCount(int count) {
      if (DuckDBBindings.duckdb_list_vector_reserve(handle, count) != 0
          || DuckDBBindings.duckdb_list_vector_set_size(handle, count) != 0) {
        throw new IllegalStateException("no room for " + count + " elements");
      }
    }

    /** Copies the bytes into memory that lives as long as the vector. */
    public void setString(int row, byte[] bytes) {
      DuckDBBindings.duckdb_vector_assign_string_element_len(handle, row, bytes);
    }
  }

  private final Body body;

  private RawScalarFunction(Body body) {
    super(null);
    this.body = body;
  }

  /** The function takes any arguments, and is called for nulls too. */
  public static void register(
      DuckDBConnection database, String name, Type result, boolean isVolatile, Body body)
      throws SQLException {
    ByteBuffer function = DuckDBBindings.duckdb_create_scalar_function();
    Type any = Type.named("ANY");
    try {
      DuckDBBindings.duckdb_scalar_function_set_name(function, name.getBytes(UTF_8));
      DuckDBBindings.duckdb_scalar_function_set_varargs(function, any.handle());
      DuckDBBindings.duckdb_scalar_function_set_return_type(function, result.handle());
      DuckDBBindings.duckdb_scalar_function_set_special_handling(function);
      if (isVolatile) {
        DuckDBBindings.duckdb_scalar_function_set_volatile(function);
      }
      DuckDBBindings.duckdb_scalar_function_set_extra_info(function, new RawScalarFunction(body));
      DuckDBBindings.duckdb_scalar_function_set_function(function);
      if (DuckDBBindings.duckdb_register_scalar_function(database.connRef, function) != 0) {
        throw new SQLException("the function " + name + " was refused");
      }
    } finally {
      DuckDBBindings.duckdb_destroy_scalar_function(function);
      any.free();
      result.free();
    }
  }

  @Override
  public void execute(ByteBuffer call, ByteBuffer input, ByteBuffer output) {
    try {
      int rows = (int) DuckDBBindings.duckdb_data_chunk_get_size(input);
      if (rows > 0) {
        List<Vector> arguments =
            LongStream.range(0, DuckDBBindings.duckdb_data_chunk_get_column_count(input))
                .mapToObj(
                    column ->
                        new Vector(DuckDBBindings.duckdb_data_chunk_get_vector(input, column)))
                .toList();
        body.apply(rows, arguments, new Vector(output));
      }
    } catch (Throwable e) { // Nothing may unwind into native code.
      DuckDBBindings.duckdb_scalar_function_set_error(call, "a callback failed".getBytes(UTF_8));
    }
  }
}
