package dev.bellows.engine;

import dev.bellows.engine.sql.Sql;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * One in-memory DuckDB database, used by one run at a time. Threads, memory limit and optimizer
 * switches belong to a database, and a bad value can disable one, so runs never share it.
 */
final class Instance implements AutoCloseable {
  /** DuckDB's resident size runs about a fifth over its limit. */
  private static final double LIMIT_PER_BYTE = 0.8;

  private final DuckDBConnection database;
  private final Callbacks callbacks;
  private final Deletions deletions;
  private final List<String> optimizerRules = new ArrayList<>();
  private final Map<String, String> settings = new HashMap<>();
  private EngineThread thread = new EngineThread();

  Instance(int threads, Optional<Path> spillDirectory) throws SQLException {
    Properties options = new Properties();
    options.putAll(
        Map.of(
            "autoinstall_known_extensions", "false",
            "autoload_known_extensions", "false",
            "allow_persistent_secrets", "false",
            // Files change between queries, and the page cache already holds them.
            "enable_external_file_cache", "false",
            "threads", Integer.toString(threads),
            "async_threads", "0",
            "pin_threads", "off",
            "temp_directory", spillDirectory.map(Path::toString).orElse(""),
            // A result that is not streamed ignores the memory limit.
            "jdbc_stream_results", "true"));
    database = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
    set("TimeZone", "UTC");
    // It would encode again the bytes of a column that GeoParquet's metadata names.
    set("enable_geoparquet_conversion", "false");
    // Files are local. A page at a time stays in the processor's cache, and needs no fresh memory.
    set("disable_parquet_prefetching", "true");
    try (Statement statement = database.createStatement();
        ResultSet names = statement.executeQuery("SELECT name FROM duckdb_optimizers()")) {
      while (names.next()) {
        optimizerRules.add(names.getString(1));
      }
    }
    callbacks = new Callbacks(database);
    deletions = new Deletions(database);
  }

  EngineThread thread() {
    return thread;
  }

  /** Drops what earlier runs have left with the thread: freed memory and thread-local values. */
  void replaceThread() {
    thread.close();
    thread = new EngineThread();
  }

  Deletions deletions() {
    return deletions;
  }

  Callbacks callbacks() {
    return callbacks;
  }

  /** Every rule that this version of DuckDB has. */
  List<String> optimizerRules() {
    return optimizerRules;
  }

  /** Beyond this many resident bytes it spills. */
  void limitMemory(long bytes) throws SQLException {
    set("memory_limit", Math.round(bytes * LIMIT_PER_BYTE) + "B");
  }

  void allowOnly(Set<String> rules) throws SQLException {
    set(
        "disabled_optimizers",
        optimizerRules.stream()
            .filter(rule -> !rules.contains(rule))
            .collect(Collectors.joining(",")));
  }

  void set(String name, String value) throws SQLException {
    if (!value.equals(settings.get(name))) {
      try (Statement statement = database.createStatement()) {
        statement.execute("SET GLOBAL " + name + " = " + Sql.quote(value));
      }
      settings.put(name, value);
    }
  }

  DuckDBConnection connect() throws SQLException {
    return database.duplicate();
  }

  long bytesInUse() throws SQLException {
    try (Statement statement = database.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT sum(memory_usage_bytes + temporary_storage_bytes) FROM duckdb_memory()")) {
      result.next();
      return result.getLong(1);
    }
  }

  @Override
  public void close() throws SQLException {
    thread.close();
    database.close();
  }
}
