package dev.bellows.write;

import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.delta.ColumnWithDefaultExprUtils;
import org.apache.spark.sql.delta.DeltaConfigs;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.DeltaOptions;
import org.apache.spark.sql.delta.DeltaOptions$;
import org.apache.spark.sql.delta.IcebergCompat$;
import org.apache.spark.sql.delta.MaterializePartitionColumnsTableFeature$;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.FileAction;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.constraints.Constraint;
import org.apache.spark.sql.delta.constraints.Constraints;
import org.apache.spark.sql.delta.files.DelayedCommitProtocol;
import org.apache.spark.sql.delta.files.DeltaFileFormatWriter;
import org.apache.spark.sql.delta.files.TransactionalWrite$;
import org.apache.spark.sql.delta.hooks.AutoCompact$;
import org.apache.spark.sql.delta.schema.InnerInvariantViolationException$;
import org.apache.spark.sql.delta.sources.DeltaSQLConf;
import org.apache.spark.sql.delta.stats.DeltaJobStatisticsTracker;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.datasources.BasicWriteJobStatsTracker;
import org.apache.spark.sql.execution.datasources.FileFormatWriter;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.WriteJobStatsTracker;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.SerializableConfiguration;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * One call of a transaction's {@code writeFiles}. Delta's version wraps the query in operators that
 * take rows, so this takes the same steps, each by Delta's own method, around a {@link DeltaQuery}
 * that gives batches.
 */
final class DeltaWrite {
  private final OptimisticTransaction transaction;
  private final Dataset<?> rows;
  private final Option<DeltaOptions> options;
  private final boolean compacts;
  private final SparkSession session;
  private final SQLConf conf;
  private final DeltaLog log;
  private final Metadata table;

  DeltaWrite(
      OptimisticTransaction transaction,
      Dataset<?> rows,
      Option<DeltaOptions> options,
      boolean compacts) {
    this.transaction = transaction;
    this.rows = rows;
    this.options = options;
    this.compacts = compacts;
    session = rows.sparkSession();
    conf = session.sessionState().conf();
    log = transaction.deltaLog();
    table = transaction.metadata();
  }

  /** Why Delta's own writer must do it, if it must. It has no side effects. */
  Optional<String> obstacle() {
    return unknownFeature().map(what -> "Bellows does not write " + what).or(this::encoderObstacle);
  }

  private Optional<String> unknownFeature() {
    if (rows.isStreaming() || rows.queryExecution().getClass() != QueryExecution.class) {
      return Optional.of("a stream to Delta");
    } else if (IcebergCompat$.MODULE$.isAnyEnabled(table)) {
      return Optional.of("a Delta table that is compatible with Iceberg");
    } else if (ColumnWithDefaultExprUtils.hasIdentityColumn(table.schema())) {
      return Optional.of("Delta's identity columns");
    } else if (!isOn(DeltaSQLConf.CONVERT_EMPTY_TO_NULL_FOR_STRING_PARTITION_COL())) {
      return Optional.of(
          "without " + DeltaSQLConf.CONVERT_EMPTY_TO_NULL_FOR_STRING_PARTITION_COL().key());
    } else if (binBytes().isPresent() && !DeltaQuery.canBalance(conf)) {
      return Optional.of("Delta's optimized writes unless AQE balances partitions");
    }
    String version = DeltaConfigs.PARQUET_FORMAT_VERSION().key();
    return Stream.of(
            DeltaOptions$.MODULE$.PARQUET_VERSION(),
            DeltaOptions$.MODULE$.PARQUET_OUTPUT_TIMESTAMP_TYPE(),
            version)
        .filter(key -> option(key).isPresent() || table.configuration().contains(key))
        .findFirst()
        .map(key -> "with the option " + key);
  }

  /** Delta may add columns of the table's to those that it was given. */
  private Optional<String> encoderObstacle() {
    List<Attribute> columns =
        new ArrayList<>(Scala.list(rows.queryExecution().analyzed().output()));
    columns.addAll(Scala.list(DataTypeUtils.toAttributes(table.schema())));
    return session.withActive(
        () ->
            ParquetWrites.obstacle(
                new WriteFilesExec(
                    new PlanLater(
                        LocalRelation$.MODULE$.fromExternalRows(
                            Scala.seq(columns), Scala.seq(List.of()))),
                    new ParquetFileFormat(),
                    Scala.seq(columns),
                    Option.empty(),
                    hadoopOptions(),
                    Scala.map(Map.of()))));
  }

  Seq<FileAction> run(Seq<Constraint> additional) {
    transaction.hasWritten_$eq(true);
    var withChanges = transaction.performCDCPartition(rows);
    var normalized = transaction.normalizeData(log, options, withChanges._1());
    Seq<Attribute> output = normalized._2();
    Seq<Attribute> partitions = transaction.getPartitioningColumns(withChanges._2(), output);
    Path folder = log.dataPath();
    DelayedCommitProtocol committer = transaction.getCommitter(folder);
    Optional<DeltaJobStatisticsTracker> statistics =
        Scala.optional(
            transaction
                .getOptionalStatsTrackerAndStatsCollection(
                    output, folder, withChanges._2(), withChanges._1())
                ._1());
    Seq<Constraint> constraints =
        Scala.seq(
            Stream.of(Constraints.getAll(table, session), normalized._3(), additional)
                .flatMap(Scala::stream)
                .toList());
    Constraints.validateCheckConstraints(session, constraints, log, table.schema());

    QueryExecution query = new DeltaQuery(normalized._1(), Scala.list(partitions), binBytes());
    SQLExecution.withNewExecutionId(
        query,
        Option.apply("deltaTransactionalWrite"),
        () -> {
          try {
            return DeltaFileFormatWriter.write(
                session,
                new DeltaWriteExec(query.executedPlan(), constraints),
                log.fileFormat(transaction.protocol(), table),
                committer,
                new FileFormatWriter.OutputSpec(folder.toString(), Scala.map(Map.of()), output),
                session.sessionState().newHadoopConfWithOptions(hadoopOptions()),
                partitions,
                Option.empty(),
                trackers(statistics),
                writerOptions(),
                0);
          } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            var violation = InnerInvariantViolationException$.MODULE$.unapply(e);
            if (violation.isDefined()) {
              throw violation.get();
            }
            throw e;
          }
        });
    return actions(committer, statistics);
  }

  private Seq<WriteJobStatsTracker> trackers(Optional<DeltaJobStatisticsTracker> statistics) {
    List<WriteJobStatsTracker> trackers = new ArrayList<>();
    statistics.ifPresent(trackers::add);
    if (isOn(DeltaSQLConf.DELTA_HISTORY_METRICS_ENABLED())) {
      BasicWriteJobStatsTracker counts =
          new BasicWriteJobStatsTracker(
              new SerializableConfiguration(log.newDeltaHadoopConf()),
              BasicWriteJobStatsTracker.metrics());
      transaction.registerSQLMetrics(session, counts.driverSideMetrics());
      trackers.add(counts);
    }
    return Scala.seq(trackers);
  }

  private Seq<FileAction> actions(
      DelayedCommitProtocol committer, Optional<DeltaJobStatisticsTracker> statistics) {
    List<FileAction> actions = new ArrayList<>();
    for (AddFile written : Scala.list(committer.addedStatuses())) {
      AddFile file = statistics.map(tracker -> withStatistics(written, tracker)).orElse(written);
      if (file.numLogicalRecords().forall(count -> (Long) count > 0)) {
        actions.add(file);
      }
    }
    if (!actions.isEmpty() && !compacts) {
      transaction.registerPostCommitHook(AutoCompact$.MODULE$);
    }
    actions.addAll(Scala.list(committer.changeFiles()));
    return Scala.seq(actions);
  }

  private static AddFile withStatistics(AddFile file, DeltaJobStatisticsTracker tracker) {
    return file.copy(
        file.path(),
        file.partitionValues(),
        file.size(),
        file.modificationTime(),
        file.dataChange(),
        tracker.recordedStats().apply(file.toPath().getName()),
        file.copy$default$7(),
        file.copy$default$8(),
        file.copy$default$9(),
        file.copy$default$10(),
        file.copy$default$11(),
        file.copy$default$12(),
        file.copy$default$13());
  }

  /** What one task of an optimized write takes, if this is one. */
  private OptionalLong binBytes() {
    boolean optimizes =
        Scala.optional(options)
            .flatMap(given -> Scala.optional(given.optimizeWrite()))
            .map(Boolean.class::cast)
            .orElseGet(() -> TransactionalWrite$.MODULE$.shouldOptimizeWrite(table, conf));
    return optimizes && !compacts
        ? OptionalLong.of((Long) conf.getConf(DeltaSQLConf.DELTA_OPTIMIZE_WRITE_BIN_SIZE()) << 20)
        : OptionalLong.empty();
  }

  private scala.collection.immutable.Map<String, String> writerOptions() {
    DeltaOptions$ keys = DeltaOptions$.MODULE$;
    Map<String, String> kept = new HashMap<>();
    for (String key : List.of(keys.MAX_RECORDS_PER_FILE(), keys.COMPRESSION())) {
      option(key).ifPresent(value -> kept.put(key, value));
    }
    boolean storesPartitions =
        transaction.protocol().isFeatureSupported(MaterializePartitionColumnsTableFeature$.MODULE$)
            || DeltaConfigs.WRITE_PARTITION_COLUMNS_TO_PARQUET()
                .fromMetaData(table)
                .forall(Boolean.TRUE::equals);
    kept.put(keys.WRITE_PARTITION_COLUMNS(), String.valueOf(storesPartitions));
    return Scala.map(kept);
  }

  private scala.collection.immutable.Map<String, String> hadoopOptions() {
    Map<String, String> all = new HashMap<>(Scala.map(table.configuration()));
    all.putAll(Scala.map(log.options()));
    return Scala.map(all);
  }

  private Optional<String> option(String key) {
    return Scala.optional(options).flatMap(given -> Scala.optional(given.options().get(key)));
  }

  private boolean isOn(ConfigEntry<Object> setting) {
    return (Boolean) conf.getConf(setting);
  }
}
