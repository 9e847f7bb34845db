package dev.bellows.scan;

import com.google.common.collect.Range;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.interop.ParquetShim;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/** Decides by a slice's footer what the engine reads of it, and what must be done first. */
final class SliceRead {
  /** Checking this much costs less than a scan of its own for a part of a file. */
  private static final long MIN_SKIPPED_BYTES = 4L << 20;

  private static final int BLOOM_HEADER_BYTES = 32;

  /**
   * @param split empty if no row is needed
   * @param rowBytes the mean size of a row, in the row group where that is greatest
   * @param fetches fill the copy, if there is one
   * @param checks must pass, after the fetches, before the engine starts
   */
  record Prepared(
      Optional<ParquetSplit> split,
      long rowBytes,
      List<FetchOrCheck> fetches,
      List<FetchOrCheck> checks) {}

  private final Slice slice;
  private final Footer footer;
  private final Contents contents;
  private final Optional<CrcFile> sums;
  private final TrustedStatistics trusted;
  private final StoredValues values;

  private SliceRead(Slice slice) throws IOException {
    this.slice = slice;
    footer = Footer.read(slice.file());
    // The streams of other file systems verify what they give.
    sums =
        slice.file() instanceof StoredFile.Local local
            ? CrcFile.beside(local.path())
            : Optional.empty();
    for (FetchOrCheck check :
        sums.map(file -> file.checks(List.of(footer.bytes()))).orElse(List.of())) {
      check.run();
    }
    contents = footer.parse(slice.start(), slice.length());
    trusted = new TrustedStatistics(contents, slice.settings());
    values = new StoredValues(slice.columns(), contents);
  }

  static Prepared prepare(Slice slice, LocalCopies copies) throws IOException {
    return new SliceRead(slice).prepare(copies);
  }

  private Prepared prepare(LocalCopies copies) throws IOException {
    slice.columns().check(contents.schema());
    Prepared nothing = new Prepared(Optional.empty(), 0, List.of(), List.of());
    if (contents.groups().isEmpty()) {
      return nothing;
    }
    StoredColumns columns = new StoredColumns(slice.columns(), contents.schema());
    List<Leaf> leaves = columns.leaves();
    List<Leaf> wanted = leaves.stream().filter(leaf -> leaf.wanted() != null).toList();
    Annotations.check(contents, wanted);
    List<Leaf> doubted =
        wanted.stream()
            .filter(leaf -> any(contents.groups(), List.of(leaf), this::doubts))
            .toList();
    List<Group> groups = groups(leaves, !doubted.isEmpty());
    if (groups.isEmpty()) {
      return nothing;
    }
    groups.forEach(group -> wanted.forEach(leaf -> values.check(leaf, group.chunk(leaf))));
    Splits.Bounds bounds =
        new Splits.Bounds(
            doubted,
            wanted.stream()
                .filter(leaf -> !doubted.contains(leaf))
                .filter(
                    leaf ->
                        chunks(groups, List.of(leaf))
                            .allMatch(chunk -> StoredValues.holdsFiniteInstants(leaf, chunk)))
                .toList());
    if (slice.file() instanceof StoredFile.Local local
        && !any(groups, wanted, trusted::doubtsClaimOfOnlyNulls)) {
      StoredColumns.checkWaste(bytes(groups, wanted), bytes(groups, leaves));
      boolean whole =
          slice.start() == 0
              && slice.length() >= footer.fileLength()
              && groups.size() == contents.groups().size();
      return new Prepared(
          Optional.of(Splits.inPlace(local.path(), columns, groups, whole, slice, bounds)),
          rowBytes(groups, wanted),
          List.of(),
          checks(local.path(), groups, leaves));
    }
    SparseCopy sparse =
        new SparseCopy(
            footer,
            contents.schema(),
            groups.stream().map(Group::parsed).toList(),
            positions(wanted),
            positions(doubted));
    Path copy = copies.create(sparse);
    StoredColumns copied =
        new StoredColumns(
            slice.columns(),
            Footer.read(new StoredFile.Local(copy)).parse(0, Long.MAX_VALUE).schema());
    return new Prepared(
        Optional.of(Splits.copied(copy, copied, groups, slice, bounds)),
        rowBytes(groups, wanted),
        sparse.ranges().stream()
            .map(
                range ->
                    new FetchOrCheck(
                        range.length(), () -> LocalCopies.fill(copy, slice.file(), range)))
            .toList(),
        checks(
            slice.file() instanceof StoredFile.Local local ? local.path() : copy, groups, wanted));
  }

  private boolean doubts(Leaf leaf, Chunk chunk) {
    return !trusted.covers(leaf, chunk) || StoredValues.mayBeTruncated(leaf, chunk);
  }

  /** The engine skips row groups itself, but only by trusted statistics, and after the checks. */
  private List<Group> groups(List<Leaf> leaves, boolean hasDoubts) {
    List<Group> all = contents.groups();
    boolean local = slice.file() instanceof StoredFile.Local;
    boolean hasChecks =
        sums.isPresent()
            || slice.deletedRows().isPresent()
            || slice.settings().verifiesPages()
            || leaves.stream().anyMatch(SliceRead::isWantedInt96);
    if (local && !hasDoubts && !hasChecks) {
      return all;
    }
    Predicate<BlockMetaData> filter =
        slice.groupFilter().apply(contents.parsed().getFileMetaData());
    List<Leaf> unsure = leaves.stream().filter(leaf -> !trusted.allowsSkipping(leaf)).toList();
    List<Group> kept =
        all.stream().filter(group -> filter.test(group.withoutStatistics(unsure))).toList();
    return local && !kept.isEmpty() && bytes(all, leaves) - bytes(kept, leaves) < MIN_SKIPPED_BYTES
        ? all
        : kept;
  }

  private List<FetchOrCheck> checks(Path file, List<Group> groups, List<Leaf> leaves)
      throws IOException {
    List<FetchOrCheck> checks = new ArrayList<>();
    if (sums.isPresent()) {
      List<Range<Long>> bytes = new ArrayList<>();
      for (Chunk chunk : chunks(groups, leaves).toList()) {
        bytes.addAll(bytesRead(chunk));
      }
      checks.addAll(sums.get().checks(bytes));
    }
    if (slice.settings().verifiesPages()) {
      addChecks(
          checks,
          PassedRanges.of(Pages.class, file),
          chunks(groups, leaves),
          chunk -> Pages.verifyChecksums(file, chunk));
    }
    for (Leaf leaf : leaves.stream().filter(SliceRead::isWantedInt96).toList()) {
      long earliest = values.earliestInt96();
      addChecks(
          checks,
          PassedRanges.of(List.of(Int96Values.class, earliest), file),
          chunks(groups, List.of(leaf)),
          chunk -> Int96Values.check(file, leaf, chunk, earliest));
    }
    return checks;
  }

  private interface ChunkCheck {
    void run(Chunk chunk) throws IOException;
  }

  private static void addChecks(
      List<FetchOrCheck> checks, PassedRanges passed, Stream<Chunk> chunks, ChunkCheck check) {
    chunks
        .filter(chunk -> !passed.has(chunk.bytes()))
        .forEach(chunk -> checks.add(passed.check(chunk.bytes(), () -> check.run(chunk))));
  }

  /** The chunk, and the indexes that a filter on it reads. */
  private List<Range<Long>> bytesRead(Chunk chunk) throws IOException {
    List<Range<Long>> bytes = new ArrayList<>(List.of(chunk.bytes()));
    Stream.of(chunk.parsed().getColumnIndexReference(), chunk.parsed().getOffsetIndexReference())
        .filter(index -> index != null)
        .forEach(
            index ->
                bytes.add(
                    Range.closedOpen(index.getOffset(), index.getOffset() + index.getLength())));
    long bloom = chunk.raw().getBloom_filter_offset();
    if (bloom > 0) {
      // Only newer writers put its length into the footer.
      byte[] header = slice.file().read(bloom, BLOOM_HEADER_BYTES);
      int length = Util.readBloomFilterHeader(new ByteArrayInputStream(header)).getNumBytes();
      bytes.add(Range.closedOpen(bloom, bloom + BLOOM_HEADER_BYTES + length));
    }
    return bytes;
  }

  private static boolean isWantedInt96(Leaf leaf) {
    return leaf.wanted() != null && StoredTypes.isInt96(leaf.type());
  }

  private static boolean any(List<Group> groups, List<Leaf> leaves, BiPredicate<Leaf, Chunk> test) {
    return groups.stream()
        .anyMatch(group -> leaves.stream().anyMatch(leaf -> test.test(leaf, group.chunk(leaf))));
  }

  private static Stream<Chunk> chunks(List<Group> groups, List<Leaf> leaves) {
    return groups.stream().flatMap(group -> leaves.stream().map(group::chunk));
  }

  private static long bytes(List<Group> groups, List<Leaf> leaves) {
    return chunks(groups, leaves).mapToLong(chunk -> chunk.parsed().getTotalSize()).sum();
  }

  private long rowBytes(List<Group> groups, List<Leaf> leaves) throws IOException {
    long most = 0;
    for (Group group : groups) {
      long bytes = 0;
      for (Leaf leaf : leaves) {
        bytes += decodedBytes(group.chunk(leaf), group.rows());
      }
      most = Math.max(most, bytes / group.rows());
    }
    return most;
  }

  private long decodedBytes(Chunk chunk, long rows) throws IOException {
    long text = ParquetShim.decodedTextBytes(chunk.raw());
    if (text == 0 && slice.file() instanceof StoredFile.Local local) {
      text = Pages.meanDictionaryEntryBytes(local.path(), chunk) * chunk.raw().getNum_values();
    }
    // The elements of arrays may take next to nothing in a file, however many they are.
    return Math.max(chunk.raw().getTotal_uncompressed_size(), text)
        + Long.BYTES * Math.max(0, chunk.raw().getNum_values() - rows);
  }

  private static BitSet positions(List<Leaf> leaves) {
    BitSet positions = new BitSet();
    leaves.forEach(leaf -> positions.set(leaf.position()));
    return positions;
  }
}
