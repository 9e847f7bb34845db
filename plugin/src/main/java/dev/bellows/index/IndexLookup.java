package dev.bellows.index;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.bellows.columnar.BloomWords;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FileSourceMetadataAttribute;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.internal.SQLConf;

/** Asks a table's index which files have no row for a condition. */
public final class IndexLookup {
  /** Each key is a read from every segment. */
  private static final int MAX_KEYS = 1000;

  private static final Cache<FileVersion, Manifest> MANIFESTS =
      CacheBuilder.newBuilder().maximumSize(100).softValues().build();

  private final FileSystem storage;
  private final Path table;
  private final Manifest manifest;

  private IndexLookup(FileSystem storage, Path table, Manifest manifest) {
    this.storage = storage;
    this.table = table;
    this.manifest = manifest;
  }

  /** Empty if the table has no index. Throws if it is damaged. */
  public static Optional<IndexLookup> of(Path table, Configuration hadoop) throws IOException {
    FileSystem storage = table.getFileSystem(hadoop);
    FileStatus file;
    try {
      file = storage.getFileStatus(new Path(Manifest.folder(table), Manifest.FILE));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
    FileVersion version =
        new FileVersion(file.getPath().toString(), file.getLen(), file.getModificationTime());
    Manifest manifest = MANIFESTS.getIfPresent(version);
    if (manifest == null) {
      manifest = Manifest.read(storage, table);
      MANIFESTS.put(version, manifest);
    }
    return Optional.of(new IndexLookup(storage, table, manifest));
  }

  /** Whether an index could say anything of the condition. */
  public static boolean mayDecide(Expression condition) {
    return Trees.any(condition, part -> !keys(part).isEmpty());
  }

  /** Throws if the index is damaged. */
  public Set<FileVersion> filesWithout(Expression condition, SQLConf conf) throws IOException {
    if (condition instanceof And || condition instanceof Or) {
      Set<FileVersion> files = filesWithout(condition.children().head(), conf);
      Set<FileVersion> others = filesWithout(condition.children().last(), conf);
      var unused = condition instanceof And ? files.addAll(others) : files.retainAll(others);
      return files;
    }
    Set<FileVersion> indexed = new HashSet<>();
    List<Literal> keys = keys(condition);
    if (keys.isEmpty() || manifest.caseSensitive() != conf.caseSensitiveAnalysis()) {
      return indexed;
    }
    Attribute column = (Attribute) condition.references().head();
    // A scan has the fields of _metadata as columns, whose names a stored column may have too.
    if (FileSourceMetadataAttribute.isValid(column.metadata())) {
      return indexed;
    }
    List<String> names =
        manifest.columns().stream()
            .filter(known -> known.type().equals(column.dataType().json()))
            .map(Manifest.Column::name)
            .filter(name -> isSameColumn(name, column.name()))
            .toList();
    if (names.size() != 1) {
      return indexed;
    }
    List<Long> hashes =
        keys.stream()
            .map(key -> (Long) new XxHash64(Scala.seq(List.of(key)), BloomWords.SEED).eval(null))
            .toList();
    Set<FileVersion> possible = new HashSet<>();
    for (Segment segment : manifest.segments()) {
      if (names.contains(segment.column())) {
        indexed.addAll(segment.files());
        possible.addAll(segment.mayHold(storage, Manifest.folder(table), hashes));
      }
    }
    indexed.removeAll(possible);
    return indexed;
  }

  /** As Spark's Parquet reader decides it. */
  private boolean isSameColumn(String one, String other) {
    return manifest.caseSensitive()
        ? one.equals(other)
        : one.toLowerCase(Locale.ROOT).equals(other.toLowerCase(Locale.ROOT));
  }

  /**
   * The values that a test of one column accepts. A null has the hash that the index holds for
   * nulls.
   */
  private static List<Literal> keys(Expression test) {
    List<Expression> parts = Trees.children(test);
    if (test instanceof InSet in
        && in.child() instanceof Attribute column
        && in.hset().size() <= MAX_KEYS) {
      return Scala.stream(in.hset()).map(value -> new Literal(value, column.dataType())).toList();
    }
    List<Literal> literals =
        parts.stream().filter(Literal.class::isInstance).map(Literal.class::cast).toList();
    boolean compares =
        test instanceof EqualTo
            || test instanceof EqualNullSafe
            || (test instanceof In in && in.value() instanceof Attribute);
    return compares
            && literals.size() == parts.size() - 1
            && literals.size() <= MAX_KEYS
            && parts.stream().anyMatch(Attribute.class::isInstance)
        ? literals
        : List.of();
  }
}
