package dev.bellows.optimizer.estimate;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Spelling;
import dev.bellows.interop.Trees;
import dev.bellows.scan.TableRelation;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.ColumnStat;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.math.BigInt;

/**
 * A leaf of a plan, from its footers, its catalog or its own statistics.
 *
 * @param known false if nothing tells its size, and the rows are a large guess
 */
record TableEstimate(double rows, boolean known, Function<Attribute, ColumnEstimate> columns) {
  private static final Logger LOG = LoggerFactory.getLogger(TableEstimate.class);
  private static final double GUESSED_ROWS = 1e9;
  private static final int MAX_FILTERS_PER_TABLE = 100;

  /**
   * By partition filter. Several rules ask, and AQE after each stage; a stale answer is only a
   * worse one.
   */
  private static final LoadingCache<Object, Cache<List<String>, Optional<TableEstimate>>> LISTINGS =
      CacheBuilder.newBuilder()
          .weakKeys()
          .expireAfterWrite(5, TimeUnit.MINUTES)
          .build(
              CacheLoader.from(
                  () -> CacheBuilder.newBuilder().maximumSize(MAX_FILTERS_PER_TABLE).build()));

  /** Only the partitions that these conditions keep are counted. */
  static TableEstimate of(LogicalPlan leaf, List<Expression> partitionFilters) {
    try {
      Optional<TableEstimate> listed = listed(leaf, partitionFilters);
      if (listed.isPresent()) {
        return leaf instanceof LogicalRelation table
                && table.catalogTable().isDefined()
                && table.catalogTable().get().stats().isDefined()
                && partitionFilters.isEmpty()
            ? listed
                .get()
                .with(table.catalogTable().get().stats().get().toPlanStats(leaf.output(), true))
            : listed.get();
      }
      Statistics statistics = leaf.stats();
      return statistics.sizeInBytes().toDouble() >= SQLConf.get().defaultSizeInBytes()
              && statistics.rowCount().isEmpty()
          ? withoutColumns(GUESSED_ROWS, false)
          : withoutColumns(statistics.sizeInBytes().toDouble() / rowBytes(leaf.schema()), true)
              .with(statistics);
    } catch (ExecutionException | RuntimeException | LinkageError e) {
      // If the query needs what cannot be read, Spark will say so.
      LOG.debug("No estimate for {}", leaf.nodeName(), e);
      return withoutColumns(GUESSED_ROWS, false);
    }
  }

  /** The conjuncts that choose among the partitions of a table of files. */
  static List<Expression> partitionFilters(LogicalPlan leaf, List<Expression> conjuncts) {
    Set<String> names =
        TableRelation.find(leaf)
            .map(table -> Set.of(table.partitionSchema().fieldNames()))
            .orElse(Set.of());
    return conjuncts.stream()
        .filter(
            test ->
                test.references().nonEmpty()
                    && test.references()
                        .forall(column -> names.contains(Spelling.asIn(leaf, column).name())))
        .filter(
            test ->
                test.deterministic()
                    && !Trees.any(
                        test,
                        part ->
                            part instanceof PlanExpression<?>
                                || part instanceof UserDefinedExpression))
        .toList();
  }

  private static Optional<TableEstimate> listed(LogicalPlan leaf, List<Expression> filters)
      throws ExecutionException {
    Optional<TableRelation> found = TableRelation.find(leaf);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    TableRelation table = found.get();
    return LISTINGS
        .getUnchecked(table.listingKey())
        .get(
            filters.stream().map(Expression::sql).toList(),
            () -> {
              Optional<TableRelation.Listing> listing =
                  table.list(filters.stream().map(test -> Spelling.asIn(leaf, test)).toList());
              return listing.isEmpty()
                  ? Optional.empty()
                  : Optional.of(of(listing.get(), table.partitionSchema()));
            });
  }

  private static TableEstimate of(TableRelation.Listing table, StructType partitionSchema)
      throws IOException {
    List<PartitionDirectory> partitions = table.partitions();
    List<FileStatus> files =
        partitions.stream()
            .flatMap(partition -> Scala.list(partition.files()).stream())
            .map(FileStatusWithMetadata::fileStatus)
            .toList();
    TableEstimate data;
    if (table.isParquet() && !files.isEmpty()) {
      FooterSample sample = new FooterSample(files, table.hadoop());
      Map<String, String> names = table.storedNames();
      data =
          new TableEstimate(
              sample.rows(),
              true,
              column -> sample.column(names.getOrDefault(column.name(), column.name())));
    } else {
      data =
          withoutColumns(
              files.stream().mapToLong(FileStatus::getLen).sum() / rowBytes(table.dataSchema()),
              true);
    }
    Map<String, ColumnEstimate> partitionColumns = new HashMap<>();
    for (StructField field : partitionSchema.fields()) {
      int position = partitionColumns.size();
      partitionColumns.put(
          field.name(),
          ofValues(
              partitions.stream()
                  .map(partition -> partition.values().get(position, field.dataType()))
                  .distinct()
                  .toList()));
    }
    return new TableEstimate(
        data.rows,
        true,
        column ->
            Objects.requireNonNullElseGet(
                partitionColumns.get(column.name()), () -> data.columns.apply(column)));
  }

  private static ColumnEstimate ofValues(List<@Nullable Object> values) {
    DoubleSummaryStatistics bounds =
        values.stream()
            .filter(Objects::nonNull)
            .mapToDouble(ColumnEstimate::position)
            .summaryStatistics();
    double distinct = Math.max(1, values.size());
    return new ColumnEstimate(distinct, distinct, true, 0, bounds.getMin(), bounds.getMax());
  }

  private static TableEstimate withoutColumns(double rows, boolean known) {
    double some = Math.max(1, rows);
    return new TableEstimate(some, known, column -> ColumnEstimate.unknown(some));
  }

  private static double rowBytes(StructType schema) {
    return Math.max(1, schema.defaultSize());
  }

  /** Takes what was counted in place of what was sampled or guessed. */
  private TableEstimate with(Statistics statistics) {
    double counted =
        Math.max(1, Scala.optional(statistics.rowCount()).map(BigInt::toDouble).orElse(rows));
    return new TableEstimate(
        counted,
        true,
        column -> {
          Optional<ColumnStat> analyzed =
              Scala.optional(statistics.attributeStats().get(column))
                  .filter(stat -> stat.distinctCount().isDefined());
          if (analyzed.isEmpty()) {
            ColumnEstimate sampled = columns.apply(column);
            return sampled.equals(ColumnEstimate.unknown(rows))
                ? ColumnEstimate.unknown(counted)
                : sampled.atMost(counted);
          }
          ColumnStat stat = analyzed.get();
          double distinct = Math.max(1, stat.distinctCount().get().toDouble());
          return new ColumnEstimate(
              distinct,
              distinct,
              true,
              Scala.optional(stat.nullCount()).map(BigInt::toDouble).orElse(0.0) / counted,
              ColumnEstimate.position(Scala.optional(stat.min()).orElse(null)),
              ColumnEstimate.position(Scala.optional(stat.max()).orElse(null)));
        });
  }
}
