package dev.bellows.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.ValueType.Simple;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A small engine for each test, which must hold nothing when the test ends. */
abstract class EngineFixture {
  static final Relation NUMBERS = Relation.read(0, List.of(Simple.INT64));
  static final int BATCH_ROWS = 10_000;
  static final long MEMORY_BYTES = 80L << 20;

  @TempDir Path spillDirectory;
  Engine engine;

  @BeforeEach
  void open() throws EngineException {
    engine = Engine.open(new Engine.Resources(2, List.of(spillDirectory)));
  }

  @AfterEach
  void holdsNothing() throws EngineException {
    assertThat(engine.bytesHeld()).isZero();
    engine.close();
    assertThat(spillDirectory).isEmptyDirectory();
  }

  static Scalar number(long value) {
    return Scalar.of(new Constant(Simple.INT64, value));
  }

  /** The numbers from 0 up, made as they are read. */
  Input numbers(long count) {
    return new Input.Batches(
        NUMBERS.types(),
        () ->
            LongStream.iterate(0, first -> first < count, first -> first + BATCH_ROWS)
                .mapToObj(first -> numbers(first, (int) Math.min(BATCH_ROWS, count - first)))
                .iterator(),
        count,
        Long.BYTES);
  }

  private ArrowRecordBatch numbers(long first, int rows) {
    BigIntVector vector = new BigIntVector("n", engine.allocator());
    for (int row = 0; row < rows; row++) {
      vector.setSafe(row, first + row);
    }
    return batchOf(vector, rows);
  }

  static ArrowRecordBatch batchOf(FieldVector vector, int rows) {
    vector.setValueCount(rows);
    try (VectorSchemaRoot root = VectorSchemaRoot.of(vector)) {
      return new VectorUnloader(root).getRecordBatch();
    }
  }

  static Request request(Relation relation, Input... inputs) {
    return new Request(
        relation.toPlan(),
        List.of(inputs),
        List.of(),
        Request.Cores.ONE,
        Tactic.OPTIMISTIC,
        MEMORY_BYTES,
        BATCH_ROWS,
        () -> false);
  }

  /** Each row as its values joined by commas. */
  List<String> rows(Relation relation, Input... inputs) throws EngineException {
    return rows(request(relation, inputs));
  }

  List<String> rows(Request request) throws EngineException {
    List<String> rows = new ArrayList<>();
    run(
        request,
        batch -> {
          for (int row = 0; row < batch.getRowCount(); row++) {
            List<String> values = new ArrayList<>();
            for (FieldVector column : batch.getFieldVectors()) {
              values.add(String.valueOf(column.getObject(row)));
            }
            rows.add(String.join(",", values));
          }
        });
    return rows;
  }

  OperatorProfile run(Request request, Consumer<VectorSchemaRoot> reader) throws EngineException {
    try (ResultStream result = engine.start(request)) {
      while (true) {
        try (VectorSchemaRoot batch = result.next()) {
          if (batch == null) {
            return result.profile();
          }
          reader.accept(batch);
        }
      }
    }
  }
}
