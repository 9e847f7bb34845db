package dev.bellows.optimizer.store;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.bellows.cache.BatchCacheSerializer;
import dev.bellows.interop.LogicalPlanShim;
import dev.bellows.interop.Scala;
import dev.bellows.scan.TableRelation;
import dev.bellows.translate.OrderSensitivity;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.SparkBuildInfo;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.CollectMetrics;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;
import scala.Product;

/** Names a result by its plan, the settings and the versions of its files. */
final class ResultKey {
  /** Of Spark's SQL settings, only these are known to leave every result as it is. */
  private static final Pattern HARMLESS_SETTINGS =
      Pattern.compile(
          "spark\\.sql\\.(adaptive|shuffle|autoBroadcast|cbo|ui|warehouse|extensions|extendedExplain|files\\.(max|min|open)).*");

  /** Bellows sets this one itself. Keys of version 1 hold the name that its class had then. */
  private static final String CACHE_SETTING = "spark.sql.cache.serializer";

  private static final String OWN_CACHE = "dev.bellows.cache.CacheEncoder";

  private static final List<Class<?>> UNREPEATABLE =
      List.of(CollectMetrics.class, UserDefinedExpression.class, OuterReference.class);

  private final Hasher hasher = Hashing.sha256().newHasher();

  private ResultKey() {}

  /**
   * Throws {@link Unstorable} if a second run might give other rows. The plan must be optimized.
   */
  static String of(LogicalPlan plan, SQLConf conf) throws IOException {
    return of(plan, conf, SparkBuildInfo.spark_version(), ZoneId.systemDefault());
  }

  static String of(LogicalPlan plan, SQLConf conf, String sparkVersion, ZoneId systemZone)
      throws IOException {
    if (!plan.deterministic() || conf.ignoreCorruptFiles() || conf.ignoreMissingFiles()) {
      throw new Unstorable("its result is not deterministic");
    }
    ResultKey key = new ResultKey();
    key.add(plan.canonicalized());
    SortedMap<String, String> settings = new TreeMap<>(Scala.map(conf.getAllConfs()));
    settings
        .keySet()
        .removeIf(
            name -> !name.startsWith("spark.sql.") || HARMLESS_SETTINGS.matcher(name).matches());
    settings.replace(CACHE_SETTING, BatchCacheSerializer.class.getName(), OWN_CACHE);
    settings.forEach((name, value) -> key.text(name).text(value));
    key.text(sparkVersion)
        .text(conf.sessionLocalTimeZone())
        .text(systemZone.getId())
        .text("ansi " + conf.ansiEnabled());
    return key.hasher.hash().toString();
  }

  private ResultKey text(String text) {
    hasher.putInt(text.length()).putUnencodedChars(text);
    return this;
  }

  // Spark's own texts of a plan leave out or cut short some of what matters.
  private void add(@Nullable Object part) throws IOException {
    text(
        part == null
            ? "null"
            : part instanceof scala.collection.Seq<?> ? "list" : part.getClass().getName());
    if (UNREPEATABLE.stream().anyMatch(kind -> kind.isInstance(part))
        || (part instanceof Expression call && OrderSensitivity.of(call) == OrderSensitivity.CHOICE)
        || (part != null && LogicalPlanShim.isRecursion(part))) {
      throw new Unstorable(
          "it depends on " + ((TreeNode<?>) Objects.requireNonNull(part)).nodeName());
    } else if (part == null
        || part instanceof String
        || part instanceof Number
        || part instanceof Boolean
        || part instanceof Character
        || part instanceof Enum<?>
        || part instanceof Enumeration.Value
        || part instanceof Class<?>
        || part instanceof Metadata) {
      text(String.valueOf(part));
    } else if (part instanceof DataType type) {
      text(type.json());
    } else if (part instanceof ExprId id) {
      hasher.putLong(id.id());
    } else if (part instanceof Literal literal && !(literal.dataType() instanceof ObjectType)) {
      UnsafeRow bytes =
          InterpretedUnsafeProjection.createProjection(Scala.seq(List.of(literal)))
              .apply(InternalRow.empty());
      text(literal.dataType().json()).text(HexFormat.of().formatHex(bytes.getBytes()));
    } else if (part instanceof LogicalPlan leaf
        && leaf.children().isEmpty()
        && !(leaf instanceof OneRowRelation)) {
      addVersion(leaf);
    } else if (part instanceof scala.collection.Set<?> set) {
      Scala.stream(set).map(ResultKey::plain).sorted().forEach(this::text);
    } else if (part instanceof scala.collection.Iterable<?> items) {
      addAll(items.iterator());
    } else if (part instanceof Product fields
        && part.getClass().getName().matches("(org\\.apache\\.spark\\.sql|scala)\\..*")) {
      addAll(fields.productIterator());
      // Only now, so that a function that chooses is the one to be named.
      if (part instanceof LogicalPlan operator
          && OrderSensitivity.of(operator) == OrderSensitivity.CHOICE) {
        throw new Unstorable("it depends on " + operator.nodeName());
      }
    } else {
      throw new Unstorable("it holds a " + part.getClass().getSimpleName());
    }
  }

  private static String plain(@Nullable Object value) {
    if (value instanceof UTF8String text) {
      return HexFormat.of().formatHex(text.getBytes());
    } else if (value != null
        && !(value instanceof Number || value instanceof Decimal || value instanceof Boolean)) {
      throw new Unstorable("it holds a set of " + value.getClass().getSimpleName());
    }
    return String.valueOf(value);
  }

  private void addAll(scala.collection.Iterator<?> parts) throws IOException {
    while (parts.hasNext()) {
      add(parts.next());
    }
    text("end");
  }

  private void addVersion(LogicalPlan leaf) throws IOException {
    try {
      TableRelation.find(leaf)
          .orElseThrow(
              () -> new Unstorable("the version of its %s is unknown".formatted(leaf.nodeName())))
          .version()
          .forEach(this::text);
    } catch (TableRelation.UnknownVersion e) {
      throw new Unstorable(String.valueOf(e.getMessage()));
    }
  }
}
