package dev.bellows.lake.spark;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The source whose rows are the workers' replies. Spark makes it by its name. */
public final class RoundSource implements TableProvider {
  static final String SESSION = "session";

  /** Spark passes a source only text, so it finds its stream here. */
  static final Map<String, MicroBatchStream> STREAMS = new ConcurrentHashMap<>();

  private static final StructType REPLY = new StructType().add("reply", DataTypes.BinaryType);

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return REPLY;
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new Replies(requireNonNull(STREAMS.get(options.get(SESSION))));
  }

  private record Replies(MicroBatchStream stream) implements SupportsRead {
    @Override
    public String name() {
      return "bellows-ingest";
    }

    @Override
    @SuppressWarnings("deprecation") // Its successor needs Spark's own class for a column.
    public StructType schema() {
      return REPLY;
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.MICRO_BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return () ->
          new Scan() {
            @Override
            public StructType readSchema() {
              return REPLY;
            }

            @Override
            public MicroBatchStream toMicroBatchStream(String checkpoint) {
              return stream;
            }
          };
    }
  }
}
