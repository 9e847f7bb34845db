package dev.bellows.engine;

import dev.bellows.engine.plan.Input;
import dev.bellows.engine.sql.SqlWriter;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.duckdb.ProfilerPrintFormat;
import org.jspecify.annotations.Nullable;

/** One query on one connection, and everything that must be freed with it. */
final class Run implements AutoCloseable {
  private static final long CANCEL_POLL_MILLIS = 20;

  /** DuckDB recurses over the plan, and overrunning the stack there kills the process. */
  private static final long STACK_BYTES = 64L << 20;

  /** All that DuckDB's driver says of an error that comes before the first batch. */
  private static final String LOST_ERROR = "Invalid result set";

  /** No metric that holds text: the driver cuts short a profile with an emoji in it. */
  private static final String PROFILING =
      "SET enable_profiling = 'no_output'; SET profiling_coverage = 'ALL'; SET tracked_metrics = "
          + "['operator.type', 'operator.intermediate_rows', 'operator.timing', 'io.total_bytes_read',"
          + " 'system.peak_buffer_memory', 'system.peak_temp_dir_size']";

  private final Request request;
  private final BufferAllocator allocator;
  private final DuckDBConnection connection;
  private final Callbacks callbacks;
  private final List<InputReader> readers = new ArrayList<>();
  private final List<ArrowArrayStream> streams = new ArrayList<>();
  private volatile @Nullable RuntimeException sinkFailure;

  Run(Request request, Instance instance, BufferAllocator allocator) throws SQLException {
    this.request = request;
    this.allocator = allocator;
    callbacks = instance.callbacks();
    callbacks.use(request.callbacks());
    connection = instance.connect();
  }

  /** Runs the query on a thread of its own, while the caller watches for a cancellation. */
  OperatorProfile execute(SqlWriter.Query sql, BatchSink sink)
      throws EngineException, SQLException {
    FutureTask<OperatorProfile> query = new FutureTask<>(() -> drain(sql, sink));
    Thread thread = new Thread(null, query, "bellows-engine", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    boolean interrupted = false;
    boolean stopped = false;
    try {
      while (true) {
        try {
          return query.get(CANCEL_POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException | TimeoutException e) {
          interrupted |= e instanceof InterruptedException;
          if (interrupted || request.cancelled().getAsBoolean()) {
            stopped = true;
            // Nothing else stops a query whose result is being drained.
            connection.close();
          }
        }
      }
    } catch (ExecutionException e) {
      if (stopped) {
        throw new CancellationException("the run was cancelled");
      }
      if (sinkFailure != null) {
        throw sinkFailure;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw failure(Objects.requireNonNull(e.getCause()));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private OperatorProfile drain(SqlWriter.Query sql, BatchSink sink)
      throws SQLException, IOException {
    try (Statement statement = connection.createStatement()) {
      registerInputs();
      statement.execute(PROFILING);
      List<OperatorProfile> steps = new ArrayList<>();
      for (String step : sql.steps()) {
        statement.execute(step);
        steps.add(profile());
      }
      DuckDBResultSet result = statement.executeQuery(sql.text()).unwrap(DuckDBResultSet.class);
      try (ArrowReader reader =
          (ArrowReader) result.arrowExportStream(allocator, request.batchRows())) {
        while (reader.loadNextBatch()) {
          deliver(reader.getVectorSchemaRoot(), sink);
        }
      }
      return profile().after(steps);
    }
  }

  private OperatorProfile profile() throws SQLException, IOException {
    return OperatorProfile.parse(connection.getProfilingInformation(ProfilerPrintFormat.JSON));
  }

  private void deliver(VectorSchemaRoot batch, BatchSink sink) {
    try {
      sink.accept(batch);
    } catch (RuntimeException e) {
      sinkFailure = e;
      throw e;
    }
  }

  private void registerInputs() {
    for (int number = 0; number < request.inputs().size(); number++) {
      if (request.inputs().get(number) instanceof Input.Batches batches) {
        InputReader reader = new InputReader(batches, allocator);
        ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
        readers.add(reader);
        streams.add(stream);
        Data.exportArrayStream(allocator, reader, stream);
        connection.registerArrowStream(SqlWriter.streamName(number), stream);
      }
    }
  }

  private EngineException failure(Throwable error) {
    Throwable cause =
        Stream.concat(
                readers.stream().map(InputReader::failure), Stream.ofNullable(callbacks.failure()))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(error);
    String message =
        Objects.requireNonNullElse(cause.getMessage(), cause.toString())
            .lines()
            .findFirst()
            .orElse("");
    return new EngineException(
        message.contains(LOST_ERROR)
            ? "an overflow, a zero divisor, invalid UTF-8 or too little memory stopped the engine"
            : message,
        cause);
  }

  @Override
  public void close() throws SQLException {
    try {
      connection.close();
    } finally {
      streams.forEach(ArrowArrayStream::close);
      callbacks.use(List.of());
    }
  }
}
