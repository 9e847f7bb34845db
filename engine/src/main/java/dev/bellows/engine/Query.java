package dev.bellows.engine;

import dev.bellows.engine.plan.Input;
import dev.bellows.engine.sql.SqlWriter;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.TransferPair;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.duckdb.ProfilerPrintFormat;
import org.jspecify.annotations.Nullable;

/**
 * One query on one connection, and everything that must be freed with it. Only {@link #cancel} and
 * {@link #limitMemory} may be called while another call is under way.
 */
final class Query {
  /** All that DuckDB's driver says of an error that comes before the first batch. */
  private static final String LOST_ERROR = "Invalid result set";

  /** No metric that holds text: the driver cuts short a profile with an emoji in it. */
  private static final String PROFILING =
      "SET enable_profiling = 'no_output'; SET profiling_coverage = 'ALL'; SET tracked_metrics = "
          + "['operator.type', 'operator.intermediate_rows', 'operator.timing', 'io.total_bytes_read',"
          + " 'system.peak_buffer_memory', 'system.peak_temp_dir_size']";

  /**
   * One thread computes about a vector ahead, which is then still in the processor's cache. Several
   * need the default of 10 MiB to keep busy.
   */
  private static final String SHORT_BUFFER = "; SET streaming_buffer_size = '64KB'";

  private static final double ROOM_TO_GROW = 1.5;

  /** Nobody accounts for the freed memory that an idle thread keeps, so it must be little. */
  private static final double KEPT_SHARE_OF_LIMIT = 0.25;

  /** Takes back the database. An error may have disabled it, and its text does not always say. */
  interface Lender {
    void takeBack(Instance instance, boolean isSound) throws SQLException;
  }

  private final Request request;
  private final SqlWriter.Query sql;
  private final Instance instance;
  private final Lender lender;
  private final BufferAllocator allocator;
  private final DuckDBConnection connection;
  private final Callbacks callbacks;
  private final List<InputReader> readers = new ArrayList<>();
  private final List<ArrowArrayStream> streams = new ArrayList<>();
  private final List<OperatorProfile> steps = new ArrayList<>();
  private @Nullable Statement statement;
  private @Nullable ArrowReader result;
  private @Nullable OperatorProfile profile;
  private boolean isSound = true;
  private boolean isReturned;
  private long limit;
  private volatile boolean cancelled;

  Query(
      Request request,
      SqlWriter.Query sql,
      Instance instance,
      Lender lender,
      BufferAllocator allocator)
      throws SQLException {
    this.request = request;
    this.sql = sql;
    this.instance = instance;
    this.lender = lender;
    this.allocator = allocator;
    limit = request.memoryBytes();
    callbacks = instance.callbacks();
    callbacks.use(request.callbacks());
    instance.deletions().use(request.inputs());
    connection = instance.connect();
  }

  /** The next batch, which the taker closes. The first call starts the query. */
  Optional<VectorSchemaRoot> fetch() throws SQLException, IOException {
    isSound = false;
    if (result == null) {
      result = start();
    }
    Optional<VectorSchemaRoot> batch = Optional.empty();
    if (result.loadNextBatch()) {
      batch = Optional.of(moved(result.getVectorSchemaRoot()));
    } else {
      profile = lastProfile().after(steps);
    }
    isSound = true;
    return batch;
  }

  OperatorProfile profile() {
    return Objects.requireNonNull(profile, "the query has not ended");
  }

  /** Refuses to go below what the query uses, with room to grow. */
  synchronized boolean limitMemory(long bytes) {
    try {
      if (isReturned || (bytes < limit && bytes < ROOM_TO_GROW * instance.bytesInUse())) {
        return false;
      }
      instance.limitMemory(bytes);
      limit = bytes;
      return true;
    } catch (SQLException e) {
      // The old limit holds.
      return false;
    }
  }

  /** Waits for an input or a callback that is under way. */
  void cancel() {
    cancelled = true;
    try {
      // Nothing else stops a query whose result is being drained.
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException("the engine did not stop", e);
    }
  }

  private ArrowReader start() throws SQLException, IOException {
    statement = connection.createStatement();
    registerInputs();
    statement.execute(PROFILING + (request.cores() == Request.Cores.ONE ? SHORT_BUFFER : ""));
    for (String step : sql.steps()) {
      statement.execute(step);
      steps.add(lastProfile());
    }
    DuckDBResultSet rows = statement.executeQuery(sql.text()).unwrap(DuckDBResultSet.class);
    return (ArrowReader) rows.arrowExportStream(allocator, request.batchRows());
  }

  /** The reader would free these buffers when it loads its next batch. */
  private VectorSchemaRoot moved(VectorSchemaRoot batch) {
    List<FieldVector> columns = new ArrayList<>();
    for (FieldVector column : batch.getFieldVectors()) {
      TransferPair move = column.getTransferPair(allocator);
      move.transfer();
      columns.add((FieldVector) move.getTo());
    }
    return new VectorSchemaRoot(batch.getSchema(), columns, batch.getRowCount());
  }

  private OperatorProfile lastProfile() throws SQLException, IOException {
    return OperatorProfile.parse(connection.getProfilingInformation(ProfilerPrintFormat.JSON));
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

  EngineException failure(Throwable error) {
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

  @SuppressWarnings("try") // They are named only to be closed.
  void close() throws SQLException, IOException {
    boolean closedCleanly = false;
    try {
      try (connection;
          Statement open = statement;
          ArrowReader unread = result) {
        // Closed from the last to the first.
      }
      closedCleanly = true;
    } finally {
      streams.forEach(ArrowArrayStream::close);
      callbacks.use(List.of());
      instance.deletions().use(List.of());
      synchronized (this) {
        isReturned = true;
      }
      instance.thread().release();
      if (profile == null || profile.usage().peakMemory() > KEPT_SHARE_OF_LIMIT * limit) {
        instance.replaceThread();
      }
      lender.takeBack(instance, isSound && closedCleanly && !cancelled);
    }
  }
}
