package dev.bellows.optimizer.store;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.bellows.interop.AdaptiveShim;
import dev.bellows.interop.Columns;
import dev.bellows.interop.CteShim;
import dev.bellows.interop.OptimizerShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.SessionShim;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.estimate.PlanCost;
import dev.bellows.plan.Notes;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.translate.OrderSensitivity;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/** Reads a CTE from the store, and first writes it there if its query is about to run. */
public final class CteMaterialization extends Rule<LogicalPlan> {
  private static final Logger LOG = LoggerFactory.getLogger(CteMaterialization.class);
  private static final String TITLE = "CTE materialization";

  /** With these, Parquet gives back every value as it was. */
  private static final Map<String, String> WRITE_SETTINGS =
      Map.of(
          OptimizerSettings.LOCATION_KEY,
          "",
          "spark.sql.parquet.outputTimestampType",
          "TIMESTAMP_MICROS",
          "spark.sql.parquet.datetimeRebaseModeInWrite",
          "CORRECTED",
          "spark.sql.parquet.writeLegacyFormat",
          "false");

  /** Results that could not be written, so that not every query pays for a try. */
  private final Cache<Path, String> refused =
      CacheBuilder.newBuilder().maximumSize(1000).expireAfterWrite(10, TimeUnit.MINUTES).build();

  private final SparkSession session;

  public CteMaterialization(SparkSession session) {
    this.session = session;
  }

  /** Frees the results that this application has read for eviction. */
  public static void shutdown() {
    Lease.releaseAll();
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    Optional<String> location = OptimizerSettings.storeLocation(session.sessionState().conf());
    if (location.isEmpty() || !plan.containsPattern(TreePattern.CTE()) || plan.isStreaming()) {
      return plan;
    }
    return session.withActive(
        () ->
            plan.transformDown(
                Scala.rule(
                    node ->
                        node instanceof WithCTE query ? withStored(query, location.get()) : node)));
  }

  /** A CTE that only a stored one reads is not needed. */
  private LogicalPlan withStored(WithCTE query, String location) {
    List<CTERelationDef> definitions = new ArrayList<>(Scala.list(query.cteDefs()));
    Set<Long> needed = references(query.plan());
    for (int i = definitions.size() - 1; i >= 0; i--) {
      CTERelationDef cte = definitions.get(i);
      if (needed.contains(cte.id())) {
        LogicalPlan body = stored(cte, definitions.subList(0, i), location);
        definitions.set(i, (CTERelationDef) cte.withNewChildren(Scala.seq(List.of(body))));
        needed.addAll(references(body));
      }
    }
    return new WithCTE(query.plan(), Scala.seq(definitions));
  }

  private static Set<Long> references(LogicalPlan plan) {
    return Stream.concat(Stream.of(plan), Scala.list(plan.subqueriesAll()).stream())
        .flatMap(root -> Trees.nodes(root).stream())
        .filter(CTERelationRef.class::isInstance)
        .map(reference -> ((CTERelationRef) reference).cteId())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private LogicalPlan stored(CTERelationDef cte, List<CTERelationDef> earlier, String location) {
    try {
      LogicalPlan body = standalone(cte, earlier);
      LogicalPlan optimized = optimized(body);
      check(body, optimized);
      String key = ResultKey.of(optimized, conf());
      ResultStore store =
          new ResultStore(
              location,
              Objects.requireNonNullElseGet(
                  CurrentUserContext.CURRENT_USER().get(), Utils::getCurrentUserName),
              session.sessionState().newHadoopConf());
      Optional<ResultStore.Held> found = store.find(key);
      return found.isPresent()
          ? read(found.get(), cte, "a stored result is read")
          : read(write(body, key, store), cte, "a result is stored and read");
    } catch (Unstorable e) {
      return unstored(cte, String.valueOf(e.getMessage()));
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      if (isCancellation(e)) {
        Platform.throwException(e);
      }
      LOG.warn("Bellows computes a CTE without its store in {}: {}", location, e.toString());
      return unstored(cte, "of " + e.getClass().getSimpleName());
    }
  }

  private LogicalPlan optimized(LogicalPlan body) {
    return session
        .sessionState()
        .optimizer()
        .execute(OptimizerShim.withCachedData(session, body.clone()));
  }

  /** Without the projection, Spark would keep the original for being equal to the noted copy. */
  private static LogicalPlan unstored(CTERelationDef cte, String reason) {
    return Notes.addThroughout(
        new Project(Scala.seq(Scala.list(cte.output())), cte.child()),
        TITLE,
        "not stored, because " + reason);
  }

  private static boolean isCancellation(Exception failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause -> cause instanceof InterruptedException || AdaptiveShim.isCancelledJob(cause));
  }

  /** With the CTEs that it reads written out. */
  private static LogicalPlan standalone(CTERelationDef cte, List<CTERelationDef> earlier) {
    LogicalPlan whole = new WithCTE(cte.child(), Scala.seq(earlier));
    Set<Long> outside = references(whole);
    Trees.nodes(whole).stream()
        .filter(CTERelationDef.class::isInstance)
        .forEach(inner -> outside.remove(((CTERelationDef) inner).id()));
    if (!outside.isEmpty()) {
      throw new Unstorable("it is recursive, or reads a CTE of an outer query");
    }
    Set<Long> read = references(cte.child());
    for (int i = earlier.size() - 1; i >= 0; i--) {
      CTERelationDef other = earlier.get(i);
      if (read.contains(other.id())) {
        // Its other readers would get another run of it than this one has stored.
        if (!OrderSensitivity.isRepeatable(other.child())) {
          throw new Unstorable("it reads a CTE whose rows could differ in a second run");
        }
        read.addAll(references(other.child()));
      }
    }
    return CteShim.withCtesInlined(whole);
  }

  private static void check(LogicalPlan body, LogicalPlan optimized) {
    if (body.containsPattern(TreePattern.CURRENT_LIKE()) || !body.deterministic()) {
      throw new Unstorable("its result is not deterministic");
    } else if (Trees.nodes(optimized).stream()
        .allMatch(
            node ->
                node instanceof Project
                    || node instanceof Filter
                    || (node.children().isEmpty() && !PlanCost.isText(node)))) {
      throw new Unstorable("it is as quick to compute as to read");
    } else if (optimized.outputOrdering().nonEmpty()) {
      throw new Unstorable("its rows are in an order");
    } else if (body.schema()
        .existsRecursively(
            type -> type instanceof StringType && !type.equals(DataTypes.StringType))) {
      throw new Unstorable("Parquet would lose a collation");
    }
  }

  private ResultStore.Held write(LogicalPlan body, String key, ResultStore store)
      throws IOException {
    String refusal = refused.getIfPresent(store.folderOf(key));
    if (refusal != null || !isAboutToRun()) {
      throw new Unstorable(Objects.requireNonNullElse(refusal, "its query is not being run"));
    }
    SparkSession writer = SessionShim.classic(session).cloneSession();
    WRITE_SETTINGS.forEach(writer.conf()::set);
    ResultStore.Held held = store.begin(key);
    String failure = "computing or writing all of it failed";
    try {
      SessionShim.rows(writer, body)
          .toDF(schema(body).fieldNames())
          .write()
          .parquet(held.data().toString());
      failure = "its files changed meanwhile";
      // Delta chooses its snapshot each time that a plan is optimized.
      if (ResultKey.of(optimized(body), conf()).equals(key)) {
        failure =
            store.publish(held, OptimizerSettings.storeBytes(conf()))
                ? null
                : "the store has no room for it";
      }
    } finally {
      if (failure != null) {
        refused.put(store.folderOf(key), failure);
        store.discard(held);
      }
    }
    if (failure != null) {
      throw new Unstorable(failure);
    }
    return held;
  }

  /** Not so for {@code explain()}, nor for EXPLAIN, whose query is no child of its command. */
  private boolean isAboutToRun() {
    String id = session.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    QueryExecution running = id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
    return running != null && running.analyzed().containsPattern(TreePattern.CTE());
  }

  private LogicalPlan read(ResultStore.Held held, CTERelationDef cte, String note) {
    StructType schema = schema(cte);
    FileIndex listing =
        new InMemoryFileIndex(
            session,
            Scala.seq(List.of(held.data())),
            Scala.map(Map.of()),
            Option.apply(schema),
            NoopCache$.MODULE$,
            Option.empty(),
            Option.empty());
    held.lease().keepWhileReachable(listing);
    LogicalPlan table =
        LogicalRelation$.MODULE$.apply(
            new HadoopFsRelation(
                listing,
                new StructType(),
                schema,
                Option.empty(),
                new ParquetFileFormat(),
                Scala.map(Map.of()),
                session),
            false);
    List<NamedExpression> columns =
        IntStream.range(0, schema.size())
            .mapToObj(i -> Columns.inPlaceOf(table.output().apply(i), cte.output().apply(i)))
            .toList();
    return Notes.addThroughout(new Project(Scala.seq(columns), table), TITLE, note);
  }

  /** Columns are stored by position, since the key knows no names. */
  private static StructType schema(LogicalPlan plan) {
    StructField[] fields = plan.schema().fields();
    return new StructType(
        IntStream.range(0, fields.length)
            .mapToObj(
                i ->
                    DataTypes.createStructField(
                        "c" + i, fields[i].dataType(), fields[i].nullable()))
            .toArray(StructField[]::new));
  }
}
